//! Generates the JSON Schemas in `docs/schemas` from the types, and checks that those are current.
//!
//! To write them again, run the tests with `FLYRAIL_WRITE_SCHEMAS=1`.

use glam::DVec3;
use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde_json::{Value, json};

use super::{write_rail, write_split};
use crate::camera::CameraMode;
use crate::rail::{PINNED, Rail, RailConfig, RailPoint};
use crate::split::{Player, Split, SplitConfig};

const REQUIRED: [&str; 3] = ["points", "players", "timeSeconds"];
/// The schema gives these JSON keys no default, because their defaults depend on the file.
const WITHOUT_DEFAULT: [&str; 6] =
    ["railId", "playerId", "modeId", "requestedPlayerCount", "baseCameraMode", "version"];

/// Copies the defaults from `saved` into `schema`. `saved` is the writer's output for a new value, and it must have the
/// same JSON keys as the schema.
fn complete(schema: &mut Value, saved: &Value) {
    match saved {
        Value::Array(items) => complete(&mut schema["items"], &items[0]),
        Value::Object(members) => {
            let properties = schema["properties"].as_object_mut().unwrap();
            assert!(properties.keys().eq(members.keys()), "the types and the writer differ: {properties:?}");
            let is_point = members.contains_key("timeSeconds");
            let is_required = |key: &&String| REQUIRED.contains(&key.as_str()) || (is_point && *key == "location");
            for (key, property) in properties {
                complete(property, &members[key]);
                if !is_required(&key) && !WITHOUT_DEFAULT.contains(&key.as_str()) {
                    property["default"] = members[key].clone();
                }
            }
            schema["required"] = json!(members.keys().filter(is_required).collect::<Vec<_>>());
        }
        _ => {
            let choices = schema["oneOf"].as_array();
            assert!(
                choices.is_none_or(|choices| choices.iter().any(|choice| choice["const"] == *saved)),
                "{saved} in {schema}"
            );
        }
    }
}

fn check<T: JsonSchema>(name: &str, saved: &str) {
    let settings = SchemaSettings::draft07().with(|settings| settings.inline_subschemas = true);
    let mut schema = settings.into_generator().into_root_schema_for::<T>().to_value();
    schema["title"] = json!(format!("flyrail {name}"));
    schema["description"] = json!("The form that flyrail saves. It reads looser forms too, and keeps unknown keys.");
    schema["properties"]["version"] = json!({"type": "integer", "minimum": 1, "maximum": super::json::VERSION});
    complete(&mut schema, &serde_json::from_str(saved).unwrap());
    schema["properties"]["$schema"] = json!({"type": "string"});
    if let Some(point) = schema.pointer_mut("/properties/points/items/properties") {
        let description = "Keeps the point's time and pose from being changed. It is written only when true.";
        point[PINNED] = json!({"type": "boolean", "default": false, "description": description});
    }

    let text = serde_json::to_string_pretty(&schema).unwrap().replace("`None`", "leave it out") + "\n";
    let file = format!("{}/docs/schemas/{name}.schema.json", env!("CARGO_MANIFEST_DIR"));
    if std::env::var_os("FLYRAIL_WRITE_SCHEMAS").is_some() {
        std::fs::write(&file, &text).unwrap();
    }
    assert!(std::fs::read_to_string(&file).unwrap() == text, "{file} is out of date; see the top of this module");
}

#[test]
fn the_published_schemas_match_the_types() {
    check::<Rail>("rail", &write_rail(&Rail::new(RailConfig::new(""), vec![RailPoint::new(0.0, DVec3::ZERO)])));
    let player = Player { base_camera_mode: Some(CameraMode::new("")), ..Player::new("") };
    check::<Split>("split", &write_split(&Split::new(SplitConfig::default(), vec![player])));
}
