//! What each player sees and what that costs: `measure`'s players, the budget, and the `layouts` command.

use serde_json::{Value, json};

use crate::splits::{ASSETS, FAR_OFF, WALK, scene, wall};
use crate::{Folder, is_near, is_refused};

/// A floor of two triangles that every camera sees.
const FLOOR: &str = "o floor\nv -99 -1 -99\nv -99 -1 99\nv 99 -1 99\nv 99 -1 -99\nf -4 -3 -2 -1\n";

/// An object of one small triangle at the height of a head.
fn speck(name: &str, x_metres: f64, z_metres: f64) -> String {
    let (x, z) = (x_metres, z_metres);
    format!("o {name}\nv {x} 2 {z}\nv {x} 2.1 {z}\nv {x} 2 {}\nf -3 -2 -1\n", z + 0.1)
}

fn players_at(folder: &Folder, time: f64) -> Value {
    folder.json(&format!("measure p.flyrail --at {time}"))["samples"][0]["players"].clone()
}

#[test]
fn a_player_sees_ahead_until_their_way_is_hidden_or_leaves_the_viewport() {
    let players = players_at(&scene([WALK, FAR_OFF], Some(wall(3.1, 0.0)), json!({})), 0.0);
    assert_eq!([&players["P1"]["aheadSeconds"], &players["P2"]["aheadSeconds"]], [&json!(1.5), &json!(5)]);
    // After the corner the focus is 500 cos 15° + 130 sin 15° = 517 cm deep, so a half of the screen shows 258 cm of
    // it.
    let corner = [[0.0, 0.0, 0.0], [1.0, 100.0, 0.0], [11.0, 100.0, 1000.0]];
    assert_eq!(players_at(&scene([&corner, FAR_OFF], None, json!({})), 0.0)["P1"]["aheadSeconds"], 3.5);
}

#[test]
fn each_player_with_a_viewport_is_measured_and_only_a_follower_has_an_arm() {
    let changes = json!([{"timeSeconds": 9, "player": "P3", "weight": 1}]);
    let folder = scene([WALK, FAR_OFF], Some(wall(-2.0, 0.0)), json!({"changes": changes}));
    let printed = folder.json("measure p.flyrail --frames 3");
    let [first, middle, last] = [0, 1, 2].map(|index| &printed["samples"][index]);
    is_near(&first["players"]["P1"]["arm"], 175.0 / 400.0, 1e-6);
    assert_eq!(
        [&first["players"]["P2"]["arm"], &first["players"]["P3"], &first["speed"]],
        [&json!(1), &Value::Null, &Value::Null]
    );
    assert_eq!(middle["players"]["P3"], json!({"aheadSeconds": null, "arm": null, "triangles": 0, "meshes": 0}));
    assert_eq!(last["time"], 20);
    is_refused(&mut folder.command("measure p.flyrail --at 0 --format csv"), &["only JSON"]);
}

/// At first P1's camera is at x = −4 m, and sees half as far to each side as ahead.
fn with_specks() -> Folder {
    let specks = [("ahead", 16.0, 0.0), ("behind", -9.0, 0.0), ("edge", 16.0, 9.0), ("beyond", 16.0, 11.0)];
    let level = specks.iter().fold(FLOOR.to_owned(), |text, &(name, x, z)| text + &speck(name, x, z));
    scene([WALK, FAR_OFF], Some(level), json!({}))
}

#[test]
fn a_view_costs_the_meshes_whose_boxes_it_touches() {
    let players = players_at(&with_specks(), 0.0);
    let load_of = |id: &str| ["meshes", "triangles"].map(|key| players[id][key].as_u64().unwrap());
    assert_eq!(["P1", "P2"].map(load_of), [[3, 4], [1, 2]]);
}

#[test]
fn all_views_together_must_keep_to_a_budget_if_there_is_one() {
    let folder = with_specks();
    let over = |options: &str| {
        let printed = folder.json(&format!("check p.flyrail --format json{options}"));
        Vec::from_iter(
            printed["findings"].as_array().unwrap().iter().filter(|own| own["code"] == "OverBudget").cloned(),
        )
    };
    assert_eq!([over("").len(), over(" --max-triangles 6").len()], [0, 0]);
    let [finding] = &over(" --max-triangles 5")[..] else { panic!() };
    assert!(finding["message"].as_str().unwrap().contains("up to 6 triangles"), "{finding}");
    // The speck at the edge goes once it is under 18 m deep, which is 18.6 m ahead of a camera that looks 15° down.
    is_near(&finding["endTime"], (20.0 - 18.6) / 2.0, 0.05);
    let of_rail = folder.text("check a.json level.obj --max-triangles 1");
    assert!(of_rail.contains("OverBudget") && of_rail.contains("the view has up to"), "{of_rail}");
}

#[test]
fn every_layout_is_played_for_each_number_of_players_on_each_screen() {
    let bar = json!({"elementId": "bar", "offset": [130, 60], "size": [700, 40]});
    let folder = scene([WALK, FAR_OFF], Some(FLOOR.to_owned()), json!({"hud": {"elements": [bar]}}));
    let printed = folder.json("layouts p.flyrail --screen 1920x1080,3440x1440 --format json");
    let rows = printed["layouts"].as_array().unwrap();
    let of_three = ["Horizontal", "Vertical", "Grid", "FavorTop", "FavorBottom", "FavorLeft", "FavorRight"];
    let cases = [(2, &of_three[..2]), (3, &of_three[..])].into_iter().flat_map(|(players, layouts)| {
        ["1920x1080", "3440x1440"]
            .into_iter()
            .flat_map(move |screen| layouts.iter().map(move |own| json!([players, screen, own])))
    });
    assert_eq!(
        Vec::from_iter(rows.iter().map(|row| json!([row["players"], row["screen"], row["layout"]]))),
        Vec::from_iter(cases)
    );
    let in_use = rows.iter().filter(|row| row["inUse"] == true).map(|row| row["layout"].as_str().unwrap());
    assert_eq!(Vec::from_iter(in_use), ["Vertical", "Vertical", "Grid", "Grid"]);
    for row in rows {
        assert_eq!([&row["cost"], &row["aheadSeconds"]], [&row["players"], &json!(5)], "{row}");
    }
    // A FOV of 90° keeps a vertical half-tangent of 9/16.
    let across = |aspect: f64| 2.0 * (aspect * 9.0 / 16.0).atan().to_degrees();
    is_near(&rows[0]["narrowest"], across(1920.0 / 540.0), 1e-9);
    is_near(&rows[7]["narrowest"], across(960.0 / 540.0), 1e-9);
    is_near(&rows[7]["widest"], across(1920.0 / 540.0), 1e-9);
    // A third of 16:9 is 640 pixels of the design wide, and a third of 21:9 is 860. The bar ends at 830.
    assert_eq!(
        [1, 2, 5, 12].map(|row| &rows[row]["findings"]),
        [
            &json!([]),
            &json!(["WideView"]),
            &json!(["NarrowView", "HudOverlap", "HudUnsafe"]),
            &json!(["NarrowView", "HudUnsafe"])
        ]
    );
    assert!(folder.text("layouts p.flyrail").contains("* Vertical     53° across          5.0 s ahead  2.0× cost\n"));
}

#[test]
fn the_report_has_a_picture_of_each_layout_and_keeps_names_as_text() {
    let folder = Folder::new();
    let camera = json!({"location": [0, 0, 170]});
    let players = ["<script>", "b", "c"].map(|id| json!({"playerId": id, "baseCameraMode": camera}));
    folder.write("s&t.json", &json!({"players": players}).to_string());
    let printed = folder.json("layouts s&t.json --report out.html --format json");
    assert_eq!([&printed["layouts"][0]["cost"], &printed["layouts"][0]["aheadSeconds"]], [&Value::Null; 2]);
    let page = folder.read("out.html");
    assert_eq!([page.matches("data:image/jpeg").count(), page.matches("In use").count()], [2 + 7, 2]);
    assert!(page.contains("favours &#60;script&#62;") && page.contains("s&#38;t.json") && !page.contains("<script"));
    is_refused(&mut folder.command("layouts s&t.json --report s&t.json"), &["--overwrite"]);
    is_refused(&mut folder.command("layouts square.spl"), &["needs a split"]);
}

#[test]
fn a_scene_of_over_an_hour_is_refused() {
    let folder = scene([&[[0.0; 3], [3601.0, 100.0, 0.0]], FAR_OFF], None, json!({}));
    is_refused(&mut folder.command("layouts p.flyrail"), &["3601 s", "3600 s"]);
}

#[test]
fn the_layouts_of_the_example_have_no_findings_where_they_are_in_use() {
    let output = Folder::new().command("layouts --format json").arg(format!("{ASSETS}/coop.flyrail")).output().unwrap();
    let printed: Value = serde_json::from_slice(&output.stdout).unwrap();
    let (in_use, others): (Vec<_>, Vec<_>) =
        printed["layouts"].as_array().unwrap().iter().partition(|row| row["inUse"] == true);
    assert_eq!(Vec::from_iter(in_use.iter().map(|row| &row["findings"])), [&json!([]); 6]);
    assert!(others.iter().any(|row| row["findings"] != json!([])));
}
