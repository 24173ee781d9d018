//! `InsideLevel`: the solids that must raise it, and the free places that must not.

use glam::DVec3;
use serde_json::json;

use super::*;
use crate::viewer::review::repair::repair;
use crate::viewer::testing::{Gltf, editor_of, editor_of_project};

/// Quads in metres, with Y up. Each is wound counter-clockwise as seen from its front.
type Quads = Vec<[DVec3; 4]>;

/// The outward faces of a box, in the order −X, +X, −Y, +Y, −Z, +Z.
fn block(min: [f64; 3], max: [f64; 3]) -> Quads {
    let face = |nth: usize| {
        let (axis, is_high) = (nth / 2, nth % 2 == 1);
        let mut quad = [[false, false], [true, false], [true, true], [false, true]].map(|[u, v]| {
            let mut is_max = [is_high; 3];
            (is_max[(axis + 1) % 3], is_max[(axis + 2) % 3]) = (u, v);
            DVec3::select(is_max.into(), max.into(), min.into())
        });
        if !is_high {
            quad.reverse();
        }
        quad
    };
    (0..6).map(face).collect()
}

fn without(mut quads: Quads, face: usize) -> Quads {
    quads.remove(face);
    quads
}

fn flipped(quads: &Quads) -> Quads {
    quads.iter().map(|&[a, b, c, d]| [d, c, b, a]).collect()
}

/// A square that faces up.
fn sheet(half_width: f64, height: f64) -> Quads {
    vec![block([-half_width, height, -half_width], [half_width, height, half_width])[3]]
}

/// The outward faces of a ball around the origin.
fn ball(radius: f64) -> Quads {
    let corner = |column: i32, row: i32| {
        let [yaw, pitch] = [column, row].map(|steps| f64::from(steps * 15).to_radians());
        DVec3::new(yaw.cos() * pitch.cos(), pitch.sin(), yaw.sin() * pitch.cos()) * radius
    };
    let quad = |x, y| [corner(x, y), corner(x, y + 1), corner(x + 1, y + 1), corner(x + 1, y)];
    (0..24).flat_map(|x| (-6..6).map(move |y| quad(x, y))).collect()
}

fn tower() -> Quads {
    block([-5.0, 0.0, -5.0], [5.0, 12.0, 5.0])
}

fn ground() -> Quads {
    sheet(100.0, 0.0)
}

/// A level whose objects are named `part0`, `part1` and so on.
fn gltf(objects: &[Quads], material: serde_json::Value) -> Gltf {
    let mut gltf = Gltf::square();
    (gltf.json["nodes"], gltf.json["meshes"], gltf.json["materials"]) = (json!([]), json!([]), json!([material]));
    for (index, quads) in objects.iter().enumerate() {
        let corners = quads.iter().flat_map(|quad| [0, 1, 2, 0, 2, 3].map(|at| quad[at].as_vec3().to_array()));
        let position = gltf.accessor("VEC3", 5126, &Vec::from_iter(corners));
        let name = format!("part{index}");
        gltf.push(
            "meshes",
            json!({"name": name, "primitives": [{"attributes": {"POSITION": position}, "material": 0}]}),
        );
        gltf.push("nodes", json!({"name": name, "mesh": index}));
    }
    gltf.json["scenes"][0]["nodes"] = (0..objects.len()).collect();
    gltf
}

/// A straight rail of 2 s between two places in the level's axes.
fn line(from: [f64; 3], to: [f64; 3]) -> String {
    let location = |[x, y, z]: [f64; 3]| [x * 100.0, z * 100.0, y * 100.0];
    rail(LINEAR, &[(0.0, location(from)), (2.0, location(to))], &[])
}

/// A rail that drifts 1 m along X, at this height above the origin.
fn drift(height: f64) -> String {
    line([0.0, height, 0.0], [1.0, height, 0.0])
}

fn input_in(path: &str, level: &Gltf) -> ReviewInput {
    ReviewInput::of(editor_of(&[path.as_bytes(), &level.glb()]).document().timeline(), Screen::default())
}

/// The span of each `InsideLevel`, to a twentieth of a second.
fn spans(input: &ReviewInput) -> Vec<[f64; 2]> {
    let span = |finding: &Finding| finding.span.unwrap().in_seconds().ends().map(|time| (time * 20.0).round() / 20.0);
    of_code(input, Code::InsideLevel).iter().map(span).collect()
}

/// Checks a level both as it is drawn from the front only, and as it is drawn from both sides.
#[track_caller]
fn check(case: &str, objects: &[Quads], path: &str, expected: &[[f64; 2]]) {
    for is_two_sided in [false, true] {
        let level = gltf(objects, json!({"doubleSided": is_two_sided}));
        assert_eq!(spans(&input_in(path, &level)), expected, "{case}, two-sided: {is_two_sided}");
    }
}

const THROUGHOUT: &[[f64; 2]] = &[[0.0, 2.0]];

#[test]
fn a_camera_inside_a_solid_or_under_the_ground_is_found() {
    let row = [-3.0, -1.0, 1.0].map(|x| block([x + 0.5, 0.0, -1.0], [x + 2.5, 3.0, 1.0]));
    for (case, objects, height) in [
        ("a lone tower", vec![tower()], 5.0),
        ("a tower on the ground", vec![ground(), tower()], 1.7),
        ("a tower with no bottom", vec![ground(), without(tower(), 2)], 0.5),
        ("a sunken tower", vec![sheet(100.0, 1.0), tower()], 2.0),
        ("a tower that a wall runs into", vec![ground(), tower(), block([3.0, 0.0, -0.2], [20.0, 3.0, 0.2])], 1.7),
        ("a house that its roof sinks into", vec![ground(), tower(), block([-6.0, 11.9, -6.0], [6.0, 13.0, 6.0])], 9.0),
        ("a vast block", vec![ground(), block([-50.0, 0.0, -50.0], [50.0, 60.0, 50.0])], 20.0),
        ("a thin wall", vec![ground(), block([-20.0, 0.0, -0.1], [20.0, 3.0, 0.1])], 1.7),
        ("one of a row of blocks", [&[ground()], &row[..]].concat(), 1.7),
        ("a slab", vec![block([-100.0, -1.0, -100.0], [100.0, 0.0, 100.0])], -0.5),
        ("under the ground", vec![ground(), without(tower(), 2)], -2.0),
        ("under the ground, within a sky", vec![ground(), flipped(&ball(300.0))], -2.0),
        ("a tower under an outward sky", vec![ground(), tower(), ball(300.0)], 5.0),
    ] {
        check(case, &objects, &drift(height), THROUGHOUT);
    }
}

#[test]
fn free_space_is_never_inside() {
    let house = || block([10.0, 0.0, 10.0], [16.0, 5.0, 16.0]);
    let tunnel = without(without(block([-30.0, 0.0, -2.0], [30.0, 4.0, 2.0]), 0), 0);
    for (case, objects, heights) in [
        ("a room", vec![flipped(&tower())], [0.0, 1.7, 13.0]),
        ("a room of doubled faces", vec![tower(), flipped(&tower())], [0.1, 1.7, 11.9]),
        (
            "a room within a block",
            vec![flipped(&tower()), block([-6.0, -1.0, -6.0], [6.0, 13.0, 6.0])],
            [0.1, 6.0, 11.9],
        ),
        ("the ground", vec![ground()], [0.0, -1e-5, 1.7]),
        ("a ground that faces down", vec![flipped(&ground())], [0.1, 1.7, 50.0]),
        ("a canopy", vec![ground(), sheet(80.0, 4.0)], [0.1, 1.7, 3.9]),
        ("an open-sided hall", vec![flipped(&ground()), sheet(80.0, 4.0)], [0.1, 1.7, 3.9]),
        ("an inward sky", vec![ground(), house(), flipped(&ball(300.0))], [1.7, 100.0, 290.0]),
        ("an outward sky", vec![ground(), house(), ball(300.0)], [1.7, 100.0, 290.0]),
        ("an outward sky over bare ground", vec![ground(), ball(50.0)], [0.1, 1.7, 30.0]),
        ("an outward sky box", vec![ground(), block([-99.0, -9.0, -99.0], [99.0; 3])], [0.1, 1.7, 95.0]),
        ("a tunnel", vec![ground(), flipped(&tunnel)], [0.1, 1.7, 3.9]),
    ] {
        for height in heights {
            check(&format!("{case}, at {height} m"), &objects, &drift(height), &[]);
        }
    }
}

#[test]
fn a_two_sided_shell_is_a_room_if_it_has_a_door_or_holds_something() {
    let beside_door = [[-5.0, 0.0, -0.5, 12.0], [0.5, 0.0, 5.0, 12.0], [-0.5, 2.1, 0.5, 12.0]];
    let wall = beside_door.map(|[left, bottom, right, top]| block([5.0, bottom, left], [5.0, top, right])[1]);
    let hut = [without(tower(), 1), wall.to_vec()].concat();
    let table = block([2.0, 0.0, 2.0], [3.0, 0.8, 3.0]);
    let house = block([8.0, 0.0, 8.0], [12.0, 4.0, 12.0]);
    for objects in [vec![ground(), hut], vec![tower(), table], vec![ground(), house, ball(20.0)]] {
        assert_eq!(spans(&input_in(&drift(1.7), &gltf(&objects, json!({"doubleSided": true})))), [[0.0; 2]; 0]);
    }
}

#[test]
fn what_is_seen_through_encloses_nothing() {
    let glass = json!({"alphaMode": "BLEND", "pbrMetallicRoughness": {"baseColorFactor": [1, 1, 1, 0.3]}});
    assert_eq!(spans(&input_in(&drift(5.0), &gltf(&[tower()], glass))), [[0.0; 2]; 0]);
}

#[test]
fn a_mirrored_instance_keeps_its_inside() {
    for (quads, expected) in [(tower(), THROUGHOUT), (flipped(&tower()), &[])] {
        let mut level = gltf(&[quads], json!({}));
        level.json["nodes"][0]["scale"] = json!([-1, 1, 1]);
        assert_eq!(spans(&input_in(&drift(5.0), &level)), expected);
    }
}

#[test]
fn a_stay_that_starts_with_a_crossing_is_left_to_that() {
    let yard = [ground(), tower()];
    check("through", &yard, &line([-10.0, 2.0, 0.0], [10.0, 2.0, 0.0]), &[]);
    check("in", &yard, &line([-10.0, 2.0, 0.0], [0.0, 2.0, 0.0]), &[]);
    let annexe = [ground(), tower(), block([-4.0, 0.0, 0.1], [0.0, 11.0, 9.0])];
    check("in, past what hides the walls", &annexe, &line([-6.0, 2.0, 0.0], [4.5, 2.0, 0.0]), &[]);
    check("out", &yard, &line([0.0, 2.0, 0.0], [10.0, 2.0, 0.0]), &[[0.0, 1.0]]);
    let round = [(0.0, [0.0, 0.0, 200.0]), (1.0, [1000.0, 0.0, 200.0]), (2.0, [0.0, 0.0, 200.0])];
    check("round", &yard, &rail(&format!(r#"{LINEAR}, "loop": true"#), &round, &[]), &[]);
}

#[test]
fn a_cut_into_a_solid_starts_a_stay_and_a_cut_out_of_it_ends_one() {
    let points = [(0.0, 9.0), (0.9995, 10.0), (1.0, 0.0), (1.9995, 1.0), (2.0, 20.0), (3.0, 21.0)];
    let path = rail(LINEAR, &points.map(|(time, x)| (time, [x * 100.0, 0.0, 200.0])), &[]);
    check("cuts", &[ground(), tower()], &path, &[[1.0, 2.0]]);
}

#[test]
fn a_solid_that_moves_encloses_the_camera_only_while_it_is_there() {
    let mut level = gltf(&[ground(), tower()], json!({}));
    let places = [[50.0, 0.0, 0.0], [0.0; 3], [50.0, 0.0, 0.0]];
    level.animate("Appear", json!({"node": 1, "path": "translation"}), "STEP", &[0.0, 0.5, 1.25], &places);
    assert_eq!(spans(&input_in(&drift(2.0), &level)), [[0.5, 1.25]]);
    let mut level = gltf(&[ground(), tower()], json!({}));
    level.slide("Arrive", 1, &[0.0, 1.0], &places[..2]);
    assert_eq!(spans(&input_in(&drift(2.0), &level)), [[0.0; 2]; 0]);
}

#[test]
fn the_finding_says_what_the_camera_is_inside_or_under() {
    let level = gltf(&[ground(), block([-5.0, 1.0, -5.0], [5.0, 9.0, 5.0])], json!({}));
    for (height, mesh, place) in [(5.0, "part1", "inside"), (-2.0, "part0", "under")] {
        let finding = of_code(&input_in(&drift(height), &level), Code::InsideLevel).remove(0);
        assert_eq!(finding.mesh.as_deref(), Some(mesh));
        assert_eq!(
            finding.message.problem,
            format!("the camera is {place} the level's mesh \"{mesh}\" from 0 to 2 s, between point 0 and point 1")
        );
    }
}

#[test]
fn a_clip_that_is_inside_is_found_at_the_times_of_the_sequence() {
    let project = json!({"paths": ["free.json", "in.json"], "levels": ["yard.glb"], "sequence": [
        {"clipId": "free", "path": "free.json", "startSeconds": 0}, {"clipId": "in", "path": "in.json", "startSeconds": 2}]});
    let (free, inside, yard) = (drift(20.0), drift(5.0), gltf(&[ground(), tower()], json!({})).glb());
    let files = [("free.json", free.as_bytes()), ("in.json", inside.as_bytes()), ("yard.glb", &yard)];
    let input =
        ReviewInput::of(editor_of_project(&project.to_string(), &files).document().timeline(), Screen::default());
    assert_eq!(spans(&input), [[2.0, 4.0]]);
    assert_eq!(of_code(&input, Code::InsideLevel)[0].id.clip, "in");
}

#[test]
fn a_player_is_found_inside_and_a_shorter_offset_brings_them_out() {
    let split = json!({"players": [{"cameraOffset": [0, 0, -300], "offsetSpace": "world"},
        {"baseCameraMode": {"modeName": "fixed", "location": [0, 0, 500]}}]});
    let (path, yard) = (drift(14.0), gltf(&[ground(), tower()], json!({})).glb());
    let editor = editor_of(&[path.as_bytes(), &yard, split.to_string().as_bytes()]);
    let input = ReviewInput::of(editor.document().timeline(), Screen::default());
    let found = of_code(&input, Code::InsideLevel);
    assert_eq!(Vec::from_iter(found.iter().map(|finding| finding.player)), [Some(0), Some(1)]);
    let fixes = fix::for_finding(&input, &findings(&input), &found[0]).unwrap();
    assert_eq!(fixes[0].note, "It becomes (0, 0, -150) cm.");
}

#[test]
fn a_repair_names_the_key_that_is_inside() {
    let input = input_in(&drift(5.0), &gltf(&[ground(), tower()], json!({})));
    let refusal = repair(&input, input.path.as_ref().unwrap(), |_| true, 1, &|| true).unwrap_err().to_string();
    assert!(refusal.starts_with("the camera is inside the level's mesh"), "{refusal}");
    assert!(refusal.contains("the first key"), "{refusal}");
}

#[test]
fn a_repair_finds_its_way_under_a_sky_that_faces_outward() {
    let level = gltf(&[ground(), tower(), ball(300.0)], json!({"doubleSided": true}));
    let through = rail(LINEAR, &[(0.0, [-2500.0, 100.0, 200.0]), (12.0, [2500.0, 100.0, 200.0])], &[]);
    let input = input_in(&through, &level);
    let path = repair(&input, input.path.as_ref().unwrap(), |_| true, 1, &|| true).unwrap().remove(0).path;
    assert_eq!(faults(&ReviewInput { path: Some(path), ..input }), []);
}
