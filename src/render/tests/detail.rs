//! What is culled, and which versions of a level's parts are drawn.

use std::collections::HashMap;
use std::fmt::Write;

use serde_json::json;

use super::*;
use crate::testing::{Gltf, editor_of};

const SIDE: usize = 128;
const TRIANGLES: usize = 2 * SIDE * SIDE;
/// From 300 m above the hills down to 3 m, and then looking up.
const DESCENT: &str = r#"{"useCubicSpline": false, "points": [
    {"timeSeconds": 0, "location": [0, 0, 30000], "rotation": [-90, 0, 0]},
    {"timeSeconds": 1, "location": [2000, 2000, 300], "rotation": [-90, 0, 0]},
    {"timeSeconds": 2, "location": [2000, 2000, 300], "rotation": [90, 0, 0]}]}"#;

/// One connected OBJ, 64 m square. Every eighth row of its vertices is `stripe` grey, and the others white.
fn hills(height: f64, stripe: f64) -> String {
    let mut text = String::new();
    for (row, column) in (0..=SIDE).flat_map(|row| (0..=SIDE).map(move |column| (row, column))) {
        let [z, x] = [row, column].map(|step| step as f64 / 2.0 - 32.0);
        let (y, grey) = (height * (x / 3.0).sin() * (z / 4.0).cos(), if row % 8 == 0 { stripe } else { 1.0 });
        writeln!(text, "v {x} {y} {z} {grey} {grey} {grey}").unwrap();
    }
    for first in (0..SIDE).flat_map(|row| (1..=SIDE).map(move |column| row * (SIDE + 1) + column)) {
        writeln!(text, "f {first} {} {} {}", first + SIDE + 1, first + SIDE + 2, first + 1).unwrap();
    }
    text
}

/// The triangles that are drawn, and the picture.
fn drawn(level: &str, time: f64, full_detail: bool) -> (usize, Picture) {
    let (mut editor, mut renderer) = (editor_of(&[level, DESCENT]), renderer());
    editor.apply(Command::Seek(time));
    editor.display.full_detail = full_detail;
    let picture = renderer.picture(&frame(&mut editor, ViewKind::Fly, Quality::Draft)).unwrap();
    (renderer.triangles, picture)
}

#[test]
fn a_far_mesh_is_drawn_coarser_and_looks_the_same_and_parts_out_of_view_are_left_out() {
    for (level, time, least_saving) in [(hills(1.0, 1.0), 0.0, 8), (hills(0.0, 0.0), 0.8, 1)] {
        let [(few, coarse), (all, full)] = [false, true].map(|full_detail| drawn(&level, time, full_detail));
        assert!(all == TRIANGLES && few * least_saving < all, "{few} of {all}");
        let differing = coarse.rgba.chunks(4).zip(full.rgba.chunks(4)).filter(|(a, b)| a[1].abs_diff(b[1]) > 24);
        assert!(differing.count() * 100 <= coarse.rgba.len() / 4);
    }
    assert_eq!([1.0, 2.0].map(|time| drawn(&hills(1.0, 1.0), time, true).0), [TRIANGLES / 4, 0]);
}

#[test]
fn any_versions_of_the_parts_leave_no_edge_open_but_the_meshs_own() {
    let editor = editor_of(&[hills(1.0, 1.0)]);
    let level = &editor.document.levels()[0].content.level;
    let parts = &level.parts()[0];
    assert!(parts.len() > 1 && parts.iter().all(|part| part.version_within(0.5) >= 2));
    for turn in 0..3 {
        // An edge that two triangles share is gone along once each way.
        let mut edges = HashMap::<_, i32>::new();
        for (index, part) in parts.iter().enumerate() {
            let version = part.version_within([0.0, 0.05, f64::MAX][(index + turn) % 3]);
            for &[a, b, c] in part.triangles(&level.meshes[0], version).iter() {
                for (from, to) in [(a, b), (b, c), (c, a)] {
                    *edges.entry((from.min(to), from.max(to))).or_default() += if from < to { 1 } else { -1 };
                }
            }
        }
        assert_eq!(edges.values().filter(|&&ways| ways != 0).count(), 4 * SIDE);
    }
}

#[test]
fn a_plain_face_is_lit_at_its_corners_as_it_is_at_each_pixel() {
    let near = r#"{"points": [{"timeSeconds": 0, "location": [0, 400, 0], "rotation": [10, -60, 0]}, {"timeSeconds": 1, "location": [0, 0, 0]}]}"#;
    let picture = |has_normals: bool, mirror: f64| {
        let mut gltf = Gltf::square();
        (gltf.json["materials"][0], gltf.json["nodes"][0]["scale"]) = (json!({}), json!([50.0 * mirror, 50, 50]));
        if has_normals {
            gltf.primitive()["attributes"]["NORMAL"] = gltf.accessor("VEC3", 5126, &[[0.0_f32, 0.0, 1.0]; 4]).into();
        }
        let mut editor = editor_of(&[&gltf.glb()[..], near.as_bytes()]);
        renderer().picture(&frame(&mut editor, ViewKind::Fly, Quality::Draft)).unwrap().rgba
    };
    for mirror in [1.0, -1.0] {
        let differing =
            picture(true, mirror).into_iter().zip(picture(false, mirror)).filter(|(a, b)| a.abs_diff(*b) > 1);
        assert_eq!(differing.count(), 0);
    }
}
