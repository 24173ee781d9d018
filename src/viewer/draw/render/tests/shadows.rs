//! Tests that shadow maps are redrawn only in part, and that this never shows.

use std::f64::consts::FRAC_1_SQRT_2;

use serde_json::json;

use super::*;
use crate::viewer::testing::{Gltf, editor_of};

#[test]
fn a_near_map_that_moves_is_redrawn_only_in_bands_and_the_picture_is_that_of_a_fresh_start() {
    let mut editor = editor(&[
        include_str!("../../../../../assets/cloister.gltf"),
        include_str!("../../../../../assets/cloister.rail.json"),
    ]);
    let mut kept = renderer();
    let mut draw = |time: f64| {
        editor.apply(Command::Seek(TimelineTime(time)));
        let frame = frame(&mut editor, ViewKind::Fly, Quality::Full);
        (kept.picture(&frame).unwrap(), kept.shadows.redrawn, frame)
    };
    assert_eq!(draw(4.0).1, 2.0);
    // There and back again, so that the map moves each way.
    let times = [4.5, 5.0, 5.5, 6.0, 6.5, 7.0, 6.0, 5.0, 4.2];
    let drawn = times.map(&mut draw);
    let maps = drawn.each_ref().map(|own| own.1);
    assert!(maps.iter().filter(|&&share| share > 0.0 && share < 0.5).count() >= 4, "{maps:?}");
    for (picture, _, frame) in [&drawn[5], &drawn[8]] {
        assert!(*picture == Renderer::new(&kept.gpu).picture(frame).unwrap());
    }
}

#[test]
fn a_shadow_falls_in_its_place_wherever_the_near_map_wraps_round() {
    let level =
        |centre: DVec3, side: f64| [centre - DVec3::new(side, 0.0, side) / 2.0, DVec3::Z * side, DVec3::X * side];
    let mut renderer = renderer();
    for [x, z] in [[0.0, 0.0], [3.0, -7.0], [-11.0, 2.0], [17.0, 21.0], [-30.0, -9.0]] {
        let point =
            |time| json!({"timeSeconds": time, "location": [x * 100.0, z * 100.0, 400], "rotation": [-90, 0, 0]});
        let mut editor = editor(&[&json!({"points": [point(0), point(1)]}).to_string()]);
        // The floor is so large that a texel of the far map is half a metre. From 4 m up, a metre is 80 pixels.
        let roof = level(DVec3::new(x, 0.0, z) + toward_sun() * 10.0, 1.0);
        let scene = squares(DVec3::ZERO, &[level(DVec3::ZERO, 700.0), roof]);
        let picture = renderer.picture(&Frame { scene, ..frame(&mut editor, ViewKind::Fly, Quality::Full) }).unwrap();
        let lit = pixel(&picture, DVec2::new(420.0, 180.0))[0];
        let is_shaded = |[red, ..]: Colour| red < lit - 30;
        near(middle(&picture, PixelRect::whole(SIZE), is_shaded).distance(SIZE.size() / 2.0), 0.0, 3.0);
        near(pixels(&picture).filter(|own| is_shaded(own.1)).count() as f64, 80.0 * 80.0, 400.0);
    }
}

#[test]
fn only_the_shadows_of_what_moves_are_redrawn_and_the_picture_is_that_of_a_fresh_start() {
    // A floor of 60 m, and 2 m above it a small square that slides past a still one.
    let mut gltf = Gltf::square();
    let flat = |translation: [f64; 3], size: f64| json!({"mesh": 0, "translation": translation, "scale": [size, size, size], "rotation": [-FRAC_1_SQRT_2, 0, 0, FRAC_1_SQRT_2]});
    gltf.json["nodes"] = json!([flat([0.0; 3], 30.0), flat([0.0, 2.0, 0.0], 0.5), flat([0.0, 2.0, 0.7], 0.5)]);
    gltf.json["scenes"][0]["nodes"] = json!([0, 1, 2]);
    gltf.slide("Slide", 1, &[0.0, 3.0], &[[-1.5, 2.0, 0.0], [1.5, 2.0, 0.0]]);
    let point = |time| json!({"timeSeconds": time, "location": [100, 100, 400], "rotation": [-90, 0, 0]});
    let above = json!({"points": [point(0), point(3)]}).to_string();
    let (mut editor, mut kept) = (editor_of(&[&gltf.glb()[..], above.as_bytes()]), renderer());
    // The maps are left behind during the frame in draft quality.
    for (time, quality) in [(0.0, Quality::Full), (1.0, Quality::Full), (2.0, Quality::Draft), (2.5, Quality::Full)] {
        editor.apply(Command::Seek(TimelineTime(time)));
        let frame = frame(&mut editor, ViewKind::Fly, quality);
        let picture = kept.picture(&frame).unwrap();
        assert!(picture == Renderer::new(&kept.gpu).picture(&frame).unwrap(), "at {time}");
        // The floor has 80 pixels to a metre, with +X up and +Z to the right.
        for square in [DVec3::new(time - 1.5, 2.0, 0.0), DVec3::new(0.0, 2.0, 0.7)] {
            let on_floor = square - toward_sun() * 2.0 / toward_sun().y;
            let place = SIZE.size() / 2.0 + DVec2::new(on_floor.z - 1.0, 1.0 - on_floor.x) * 80.0;
            let is_shaded = pixel(&picture, place)[0] < pixel(&picture, DVec2::new(600.0, 300.0))[0] - 30;
            assert_eq!(is_shaded, quality == Quality::Full, "{square} at {time}");
        }
        assert_eq!(kept.shadows.redrawn, if time == 0.0 { 2.0 } else { 0.0 }, "at {time}");
        let wanted = match quality {
            Quality::Draft => 0.0..=0.0,
            Quality::Full if time == 0.0 => 2.0..=2.0,
            Quality::Full => 0.001..=0.1,
        };
        let share = kept.shadows.redrawn_with_movers;
        assert!(wanted.contains(&share), "{share} at {time}");
    }
}
