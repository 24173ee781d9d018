//! Meshes that are far from the origin, and skins that their joints mirror.

use super::*;
use crate::viewer::document::{OpenLevel, Placement};
use crate::viewer::world::{PlacedLevel, Scenery};

const FAR: DVec3 = DVec3::new(500_125.57, 12.3, -5_400_456.71);

fn placed(gltf: &Gltf) -> PlacedLevel {
    OpenLevel { level: level(gltf).into(), placement: Placement::default() }.placed()
}

#[test]
fn an_obj_is_exact_at_map_coordinates_even_beside_a_face_at_the_origin() {
    let corners = [DVec3::ZERO, DVec3::X * 0.41, DVec3::Y * 0.37];
    let faces = [FAR, DVec3::ZERO, FAR + 1.0].map(|place| corners.map(|corner| corner + place));
    let face = |corners: [DVec3; 3]| corners.map(|own| format!("v {} {} {}\n", own.x, own.y, own.z)).concat();
    let (level, _) = try_read(faces.map(|corners| face(corners) + "f -3 -2 -1\n").concat(), &[]).unwrap();
    let found = triangles(&level);
    for corner in faces.as_flattened() {
        assert!(found.as_flattened().iter().any(|own| own.distance(*corner) < 1e-6), "{corner}: {found:?}");
    }
}

#[test]
fn an_obj_that_is_strewn_far_and_wide_does_not_get_a_mesh_for_each_face() {
    let text: String =
        (1..500).map(|step| format!("v {step}e6 0 0\nv {step}e6 1 0\nv {step}e6 0 1\nf -3 -2 -1\n")).collect();
    let (level, _) = try_read(text, &[]).unwrap();
    assert_eq!(level.triangle_count(), 499);
    assert_eq!(level.meshes.len(), 65);
}

#[test]
fn a_skin_is_exact_at_map_coordinates_at_rest_and_in_motion() {
    let mut gltf = Gltf::skinned_square(json!({"translation": FAR.to_array()}));
    spans(&level(&gltf), (FAR - DVec3::new(1.0, 1.0, 0.0)).into(), (FAR + DVec3::new(1.0, 1.0, 0.0)).into());
    gltf.slide("Nudge", 2, &[0.0, 1.0], &[[0.0; 3], [0.0, 0.0, 0.06]]);
    let placed = [placed(&gltf)];
    let spot = FAR + DVec3::Z * 0.03;
    near(Scenery::around(&placed, 0.5, spot, 0.01).nearest(spot, 0.01).unwrap().distance(spot), 0.0, 1e-6);
}

#[test]
fn a_morph_of_far_vertices_is_exact_and_so_is_their_node() {
    let mut gltf = Gltf::square();
    let corners = [[0_f32, 0.0], [2.0, 0.0], [2.0, 2.0], [0.0, 2.0]].map(|[x, y]| [x, y, -5e6]);
    gltf.primitive()["attributes"]["POSITION"] = gltf.accessor("VEC3", 5126, &corners).into();
    gltf.primitive()["targets"] = json!([{"POSITION": gltf.accessor("VEC3", 5126, &[[0_f32, 0.0, 0.1]; 4])}]);
    gltf.json["meshes"][0]["weights"] = json!([0.5]);
    spans(&level(&gltf), [0.0, 0.0, -4_999_999.95], [2.0, 2.0, -4_999_999.95]);
    gltf.slide("Rise", 0, &[0.0, 1.0], &[[0.0; 3], [0.0, 3.0, 0.0]]);
    let spot = DVec3::new(1.0, 4.5, -4_999_999.95);
    assert!(Scenery::around(&[placed(&gltf)], 1.0, spot, 1e-4).nearest(spot, 1e-4).is_some());
    gltf.animate("Swell", json!({"node": 0, "path": "weights"}), "LINEAR", &[0.0, 1.0], &[[0.0], [1.0]]);
    near(placed(&gltf).extent_at(0.25).1.unwrap().min.z, -4_999_999.975, 1e-6);
}

#[test]
fn a_skin_keeps_its_front_for_the_review_whenever_its_joints_mirror_it() {
    let has_its_front = |gltf: &Gltf, time: f64| {
        let placed = [placed(gltf)];
        let scenery = Scenery::at(&placed, time, None);
        let [front, back] = [1.0, -1.0].map(|z| DVec3::new(0.3, 0.1, z));
        assert_eq!(
            [(front, -DVec3::Z), (back, DVec3::Z)].map(|(from, way)| scenery.meets_a_back(from, way)),
            [false, true]
        );
        assert_eq!(
            [(front, back), (back, front)].map(|(from, to)| scenery.obstacle(from, to, None).is_some()),
            [true, false]
        );
    };
    let mut gltf = Gltf::skinned_square(json!({"scale": [-1, 1, 1]}));
    has_its_front(&gltf, 0.0);
    gltf.animate("Flip", json!({"node": 2, "path": "scale"}), "STEP", &[0.0, 1.0], &[[1.0; 3], [1.0, -1.0, 1.0]]);
    has_its_front(&gltf, 0.0);
    has_its_front(&gltf, 1.0);
}
