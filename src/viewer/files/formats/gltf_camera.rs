//! Writes a shot as a glTF or GLB file that has one camera and its animation.
//!
//! Going by its source, Unreal's glTF importer does not animate a lens, and recent versions take the vertical angle for
//! the horizontal one. So the manual sends Unreal's users another way.

use std::sync::Arc;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use glam::DQuat;
use serde_json::{Value, json};

use super::conversion::{Conversion, ConvertOptions, FAR_METRES, NEAR_METRES, Written, refusal};
use super::{export_mark, level};
use crate::camera::Lens;
use crate::diagnostic::Blocked;
use crate::format::rail::EXPORT_FINGERPRINT;
use crate::viewer::document::{OpenLevel, Placement};
use crate::viewer::motion::sampled_path::Keyframe;
use crate::viewer::motion::{Joining, SampledPath, events};

const POINTER: &str = "KHR_animation_pointer";

/// Whether a glTF names flyrail as the program that saved it last.
pub fn is_from_flyrail(bytes: &[u8]) -> bool {
    let compact: String = String::from_utf8_lossy(bytes).split_whitespace().collect();
    compact.contains(r#""generator":"flyrail""#)
}

pub fn write(shot: &Conversion, options: &ConvertOptions, extension: &str) -> Result<Written, Blocked> {
    let keys = shot.sampled.keys(Joining::Gltf, options.tolerance()).map_err(|cause| refusal(&shot.origin, cause))?;
    shot.check_count(keys.len())?;
    let events: Vec<Value> = serde_json::from_str(&events::list(shot.listable_events()?)).map_err(|cause| {
        refusal(&shot.origin, format_args!("a glTF cannot hold the own keys of its events: {cause}"))
    })?;
    let bytes = export_mark::fill_in(encode(&shot.sampled.name, &keys, &events, extension == "glb"));
    let level = level::read_alone(&bytes, level::gltf::read)?;
    let placed = OpenLevel { level: Arc::new(level), placement: Placement::default() }.placed();
    let (copy, _) = SampledPath::of_camera(&placed, 0, &[]).map_err(|cause| refusal(&shot.origin, cause))?;
    Ok(Written::new(bytes, copy))
}

fn encode(name: &str, keys: &[Keyframe], events: &[Value], is_binary: bool) -> Vec<u8> {
    let mut columns = [const { Vec::<f32>::new() }; 4];
    let mut last = DQuat::IDENTITY;
    for key in keys {
        let pose = key.view.pose();
        last = pose.gltf_rotation_near(last);
        columns[0].push(key.time_seconds as f32);
        columns[1].extend(pose.position.as_vec3().to_array());
        columns[2].extend(last.as_quat().to_array());
        columns[3].push(Lens::authored(key.view.fov).vertical_fov.to_radians() as f32);
    }
    let [times, translations, rotations, angles] = &columns;
    let zooms = angles.iter().any(|angle| (angle - angles[0]).abs() > 1e-6);
    let used = 3 + usize::from(zooms);

    let mut binary = Vec::new();
    let mut views = Vec::new();
    let mut accessors = Vec::new();
    for (view, (column, shape)) in columns.iter().zip(["SCALAR", "VEC3", "VEC4", "SCALAR"]).take(used).enumerate() {
        views.push(json!({"buffer": 0, "byteOffset": binary.len(), "byteLength": 4 * column.len()}));
        accessors.push(json!({"bufferView": view, "componentType": 5126, "count": keys.len(), "type": shape}));
        binary.extend(column.iter().flat_map(|number| number.to_le_bytes()));
    }
    accessors[0]["min"] = json!([times[0]]);
    accessors[0]["max"] = json!([times[times.len() - 1]]);
    let targets = [
        json!({"node": 0, "path": "translation"}),
        json!({"node": 0, "path": "rotation"}),
        json!({"path": "pointer", "extensions": {POINTER: {"pointer": "/cameras/0/perspective/yfov"}}}),
    ];
    let channels = (1..used).map(|output| json!({"sampler": output - 1, "target": targets[output - 1]}));
    let samplers = (1..used).map(|output| json!({"input": 0, "output": output, "interpolation": "LINEAR"}));
    let perspective =
        json!({"yfov": angles[0], "aspectRatio": 16.0 / 9.0, "znear": NEAR_METRES, "zfar": FAR_METRES as u32});
    let mut root = json!({
        "asset": {"version": "2.0", "generator": "flyrail", "extras": {EXPORT_FINGERPRINT: export_mark::BLANK}},
        "scene": 0,
        "scenes": [{"nodes": [0]}],
        "nodes": [{"name": name, "camera": 0, "translation": translations[..3], "rotation": rotations[..4]}],
        "cameras": [{"name": name, "type": "perspective", "perspective": perspective}],
        "animations": [{"name": name, "channels": Vec::from_iter(channels), "samplers": Vec::from_iter(samplers)}],
        "accessors": accessors,
        "bufferViews": views,
        "buffers": [{"byteLength": binary.len()}],
    });
    if !events.is_empty() {
        // Importers hand a node's extras on to their users, and a script of the game's finds the file's own most
        // easily.
        root["extras"] = json!({"events": events});
        root["nodes"][0]["extras"] = root["extras"].clone();
    }
    if zooms {
        root["extensionsUsed"] = json!([POINTER]);
    }
    if !is_binary {
        root["buffers"][0]["uri"] = format!("data:application/octet-stream;base64,{}", STANDARD.encode(binary)).into();
        return format!("{root:#}\n").into_bytes();
    }
    let mut text = root.to_string().into_bytes();
    text.resize(text.len().next_multiple_of(4), b' ');
    let [version, whole, of_text, of_binary] =
        [2, 28 + text.len() + binary.len(), text.len(), binary.len()].map(|word| (word as u32).to_le_bytes());
    [b"glTF", &version[..], &whole, &of_text, b"JSON", &text, &of_binary, b"BIN\0", &binary].concat()
}
