//! Poses of animated levels, against values that are worked out from the glTF rules.

use glam::DVec3;
use serde_json::json;

use crate::diagnostic::Code;
use crate::viewer::document::{OpenLevel, Opened};
use crate::viewer::testing::{Gltf, work_in};

fn open(gltf: &Gltf) -> Opened<OpenLevel> {
    work_in(tempfile::tempdir().unwrap().path(), &[gltf.glb()]).levels.remove(0)
}

#[track_caller]
fn has_bounds(level: &Opened<OpenLevel>, time_seconds: f64, min: [f64; 3], max: [f64; 3]) {
    let bounds = level.content.placed().extent_at(time_seconds).1.unwrap();
    assert!(bounds.min.abs_diff_eq(min.into(), 1e-5), "{bounds:?}");
    assert!(bounds.max.abs_diff_eq(max.into(), 1e-5), "{bounds:?}");
}

/// A quarter turn about Z.
const QUARTER: [f32; 4] = [0.0, 0.0, std::f32::consts::FRAC_1_SQRT_2, std::f32::consts::FRAC_1_SQRT_2];

#[test]
fn each_animation_plays_once_unless_an_earlier_one_moves_the_same_thing() {
    let mut gltf = Gltf::square();
    gltf.slide("Right", 0, &[1.0, 3.0], &[[0.0; 3], [4.0, 0.0, 0.0]]);
    gltf.slide("Up", 0, &[0.0, 1.0], &[[0.0; 3], [0.0, 8.0, 0.0]]);
    gltf.animate("Grow", json!({"node": 0, "path": "scale"}), "STEP", &[0.0, 2.5], &[[1.0; 3], [2.0; 3]]);
    let mut level = open(&gltf);
    has_bounds(&level, 0.0, [-1.0, -1.0, 0.0], [1.0, 1.0, 0.0]);
    has_bounds(&level, 2.0, [1.0, -1.0, 0.0], [3.0, 1.0, 0.0]);
    has_bounds(&level, 99.0, [2.0, -2.0, 0.0], [6.0, 2.0, 0.0]);

    level.content.placement.animations = Some(vec!["Up".to_owned()]);
    level.content.placement.clock.start_seconds = 2.0;
    level.content.placement.clock.loops = true;
    has_bounds(&level, 5.25, [-1.0, 1.0, 0.0], [1.0, 3.0, 0.0]);
}

#[test]
fn a_skin_follows_its_joints_by_their_weights_and_ignores_its_own_node() {
    let mut gltf = Gltf::square();
    gltf.json["nodes"] = json!([{"mesh": 0, "skin": 0, "translation": [50, 0, 0]}, {"children": [2]}, {}]);
    gltf.json["scenes"][0]["nodes"] = json!([0, 1]);
    gltf.json["skins"] = json!([{"joints": [1, 2]}]);
    let joints = gltf.accessor("VEC4", 5121, &[[0_u8, 1, 0, 0]; 4]);
    let weights = gltf.accessor(
        "VEC4",
        5126,
        &[[1_f32, 0.0, 0.0, 0.0], [1.0, 0.0, 0.0, 0.0], [0.0, 1.0, 0.0, 0.0], [0.5, 0.5, 0.0, 0.0]],
    );
    gltf.primitive()["attributes"]["JOINTS_0"] = json!(joints);
    gltf.primitive()["attributes"]["WEIGHTS_0"] = json!(weights);
    gltf.slide("Lift", 1, &[0.0, 1.0], &[[0.0; 3], [0.0, 0.0, 3.0]]);
    gltf.animate(
        "Bend",
        json!({"node": 2, "path": "rotation"}),
        "LINEAR",
        &[0.0, 1.0],
        &[[0.0, 0.0, 0.0, 1.0], QUARTER],
    );
    let level = open(&gltf);
    let placed = level.content.placed();
    let posed = placed.whole_at(1.0);
    let mesh = &posed.meshes[0];
    let corners =
        mesh.vertices(&placed.level).iter().map(|vertex| mesh.level_from_mesh.transform_point3(vertex.position()));
    // The third corner turns fully. The fourth lies halfway between (-1, 1) and its turned place, (-1, -1).
    let expected = [[-1.0, -1.0, 3.0], [1.0, -1.0, 3.0], [-1.0, 1.0, 3.0], [-1.0, 0.0, 3.0]].map(DVec3::from);
    let corners: Vec<_> = corners.collect();
    assert!(
        expected.iter().all(|expected| corners.iter().any(|corner| corner.abs_diff_eq(*expected, 1e-4))),
        "{corners:?}"
    );
}

#[test]
fn morph_targets_add_up_by_their_weights() {
    let mut gltf = Gltf::square();
    let targets =
        [[0_f32, 0.0, 4.0], [8.0, 0.0, 0.0]].map(|shift| json!({"POSITION": gltf.accessor("VEC3", 5126, &[shift; 4])}));
    gltf.primitive()["targets"] = json!(targets);
    gltf.json["meshes"][0]["weights"] = json!([0.5, 0]);
    gltf.animate("Morph", json!({"node": 0, "path": "weights"}), "LINEAR", &[0.0, 2.0], &[[0.0], [0.0], [1.0], [0.5]]);
    let level = open(&gltf);
    has_bounds(&level, 1.0, [1.0, -1.0, 2.0], [3.0, 1.0, 2.0]);
    assert_eq!(level.content.level.bounds.unwrap().max, DVec3::new(1.0, 1.0, 2.0));
}

#[test]
fn a_hidden_node_and_its_children_appear_when_an_animation_shows_them() {
    let mut gltf = Gltf::square();
    gltf.json["nodes"] =
        json!([{"mesh": 0}, {"children": [2], "extensions": {"KHR_node_visibility": {"visible": false}}}, {"mesh": 0}]);
    gltf.json["scenes"][0]["nodes"] = json!([0, 1]);
    let pointer = json!({"KHR_animation_pointer": {"pointer": "/nodes/1/extensions/KHR_node_visibility/visible"}});
    gltf.animate("Show", json!({"path": "pointer", "extensions": pointer}), "STEP", &[0.0, 1.0], &[[0.0], [1.0]]);
    let level = open(&gltf).content;
    assert_eq!(
        [level.level.triangle_count(), level.placed().extent_at(0.9).0, level.placed().extent_at(1.0).0],
        [2, 2, 4]
    );
}

#[test]
fn a_broken_animation_warns_and_leaves_its_node_at_rest() {
    for (times, x, cause) in [([1.0, 0.0], 4.0, "times must run forward"), ([0.0, 1.0], f32::NAN, "not finite")] {
        let mut gltf = Gltf::square();
        gltf.slide("Bad", 0, &times, &[[x, 0.0, 0.0]; 2]);
        let level = open(&gltf);
        let [warning] = &level.warnings[..] else { panic!("{:?}", level.warnings) };
        assert!(warning.code == Code::BadAnimation);
        assert!(["Bad", "animations[0].channels[0]", cause].iter().all(|words| warning.message.contains(words)));
        has_bounds(&level, 0.5, [-1.0, -1.0, 0.0], [1.0, 1.0, 0.0]);
    }
}

#[test]
fn nodes_of_one_name_are_told_apart_by_their_paths() {
    let mut gltf = Gltf::square();
    gltf.json["nodes"] = json!([{"name": "Depot", "children": [1]}, {"name": "Truck", "mesh": 0}, {"name": "Road", "children": [3, 4]}, {"name": "Truck"}, {"name": "Truck"}]);
    gltf.json["scenes"][0]["nodes"] = json!([0, 2]);
    let level = open(&gltf).content.level;
    assert_eq!((level.rig.find("Truck").len(), level.rig.find("Depot/Truck")), (3, vec![1]));
    assert_eq!([0, 1, 4].map(|node| level.rig.unique_name(node)), ["Depot", "Depot/Truck", "#4"]);
}
