//! Tests of what makes a blockout readable: the grid of metres, contact shading, and the shadow under a figure.
//! At a FOV of 90°, a metre spans 320 pixels divided by its distance.

use super::*;
use crate::viewer::draw::frame::CameraView;
use crate::viewer::testing::{Gltf, editor_of, editor_of_project};

const FLOOR: &str = "v -200 0 -200\nv -200 0 200\nv 200 0 200\nv 200 0 -200\nf -4 -3 -2 -1\n";
/// It stands on the floor at x = 4, and its shadow falls away from the origin.
const WALL: &str = "v 4 0 -50\nv 4 0 50\nv 4 9 50\nv 4 9 -50\nf -4 -3 -2 -1\n";

/// A camera that stands at `location`, in a rail's centimetres, and is turned from +X by `pitch`.
fn rail([x, y, z]: [f64; 3], pitch: f64) -> String {
    let point =
        |time| format!(r#"{{"timeSeconds": {time}, "location": [{x}, {y}, {z}], "rotation": [{pitch}, 0, 0]}}"#);
    format!(r#"{{"points": [{}, {}]}}"#, point(0), point(1))
}

fn seen(level: &str, location: [f64; 3], pitch: f64) -> Frame {
    frame(&mut editor(&[level, &rail(location, pitch)]), ViewKind::Fly, Quality::Full)
}

/// The share by which each pixel of `picture` is darker than that of `plain`.
fn darkening(picture: &Picture, plain: &Picture) -> impl Fn(f64, f64) -> f64 + use<> {
    let pictures = [picture.clone(), plain.clone()];
    move |x, y| {
        let [own, plain] = pictures.each_ref().map(|picture| f64::from(pixel(picture, DVec2::new(x, y))[1]));
        1.0 - own / plain
    }
}

fn grid_of(renderer: &mut Renderer, frame: &Frame) -> impl Fn(f64, f64) -> f64 + use<> {
    let plain = renderer.picture(&Frame { has_grid: false, ..frame.clone() }).unwrap();
    darkening(&renderer.picture(frame).unwrap(), &plain)
}

/// Draft quality has the same light on a face that the sun reaches, and no contact shading.
fn contact_of(renderer: &mut Renderer, frame: &Frame) -> impl Fn(f64, f64) -> f64 + use<> {
    let plain = renderer.picture(&frame.in_draft_quality()).unwrap();
    darkening(&renderer.picture(&Frame { has_grid: false, ..frame.clone() }).unwrap(), &plain)
}

fn columns() -> impl Iterator<Item = f64> {
    (0..640).map(|x| f64::from(x) + 0.5)
}

#[test]
fn the_grid_has_a_line_at_each_metre_of_the_world_even_far_from_its_origin() {
    let mut renderer = renderer();
    for (far, culls_hidden) in [(0.0, true), (0.0, false), (5e6, true)] {
        renderer.culls_hidden = culls_hidden;
        let corners = [(-9.0, -9.0), (-9.0, 9.0), (9.0, 9.0), (9.0, -9.0)];
        let floor = corners.map(|(x, z)| format!("v {} 0 {}\n", far + x, far + z)).concat() + "f 1 2 3 4";
        // From 4 m above z = 0.25, the lines are 80 pixels apart, and one is 20 pixels left of the middle.
        let grid = grid_of(&mut renderer, &seen(&floor, [far * 100.0 + 50.0, far * 100.0 + 25.0, 400.0], -90.0));
        for x in columns() {
            let from_line = ((x - 300.0 + 40.0).rem_euclid(80.0) - 40.0).abs();
            match from_line {
                ..1.0 => assert!((0.05..0.2).contains(&grid(x, 180.0)), "{} at {x}", grid(x, 180.0)),
                3.0.. => assert_eq!(grid(x, 180.0), 0.0, "{x}"),
                _ => {}
            }
        }
    }
}

#[test]
fn a_line_keeps_its_weight_as_it_moves_and_far_lines_fade_out() {
    let mut renderer = renderer();
    // From 16 m up the line at z = 1 is 20 pixels right of the middle, and each step moves it by a fifth of a pixel.
    let weights = [0.0, 1.0, 2.0, 3.0, 4.0].map(|step| {
        let grid = grid_of(&mut renderer, &seen(FLOOR, [50.0, step, 1600.0], -90.0));
        (334..346).map(|x| grid(x.into(), 180.0)).sum::<f64>()
    });
    weights.iter().for_each(|&weight| near(weight, weights[0], 0.1 * weights[0]));
    assert!(weights[0] > 0.05, "{weights:?}");
    // From 100 m up, a metre spans 3.2 pixels, and only the lines at every tenth are left.
    let grid = grid_of(&mut renderer, &seen(FLOOR, [500.0, 0.0, 10_000.0], -90.0));
    assert!((323..349).all(|x| grid(x.into(), 180.0) == 0.0));
    assert!(grid(352.0, 180.0) > 0.03);
}

#[test]
fn there_is_no_grid_in_draft_quality_on_a_texture_or_on_what_moves() {
    let mut textured = Gltf::square();
    let texture = textured.texture(&crate::viewer::testing::image_file(image::ImageFormat::Png, &[[[200; 4]]]));
    textured.json["materials"][0] =
        serde_json::json!({"pbrMetallicRoughness": {"baseColorTexture": {"index": texture}}});
    let mut moving = Gltf::square();
    moving.slide("Slide", 0, &[0.0, 2.0], &[[0.0; 3], [1.0, 0.0, 0.0]]);
    let front = rail([0.0, 400.0, 0.0], 0.0).replace("[0, 0, 0]}", "[0, -90, 0]}");
    let mut renderer = renderer();
    for (gltf, quality, has_grid) in [
        (Gltf::square(), Quality::Full, true),
        (Gltf::square(), Quality::Draft, false),
        (textured, Quality::Full, false),
        (moving, Quality::Full, false),
    ] {
        let frame = frame(&mut editor_of(&[&gltf.glb()[..], front.as_bytes()]), ViewKind::Fly, quality);
        for culls_hidden in [false, true] {
            renderer.culls_hidden = culls_hidden;
            assert_eq!(grid_of(&mut renderer, &frame)(320.0, 150.0) > 0.0, has_grid, "{quality:?}");
        }
    }
}

#[test]
fn a_corner_is_shaded_and_open_ground_is_not() {
    // From 1 m up, the foot of the wall is 80 pixels below the middle.
    let frame = seen(&[FLOOR, WALL].concat(), [0.0, 0.0, 100.0], 0.0);
    for mut renderer in each_kind_of_renderer() {
        let contact = contact_of(&mut renderer, &frame);
        for x in [100.0, 320.0, 540.0] {
            assert!(contact(x, 257.0) > 0.15, "{} on the wall", contact(x, 257.0));
            assert!(contact(x, 262.0) > 0.1, "{} on the floor", contact(x, 262.0));
            near(contact(x, 150.0), 0.0, 0.01);
            near(contact(x, 350.0), 0.0, 0.01);
        }
    }
}

#[test]
fn a_view_of_twice_the_size_has_the_same_shade_and_no_seam_between_tiles() {
    let mut editor = editor(&[&[FLOOR, WALL].concat(), &rail([0.0, 0.0, 100.0], 0.0)]);
    let small = frame(&mut editor, ViewKind::Fly, Quality::Full);
    editor.view.viewing_mut().size = Screen::new(1280, 720);
    editor.view.viewing_mut().display.screen = Screen::new(1280, 720);
    let large = Frame::new(&FrameSource::of_editor(&editor), 1.0);
    let [mut renderer, ..] = each_kind_of_renderer();
    let [of_small, of_large] = [&small, &large].map(|frame| contact_of(&mut renderer, frame));
    for y in (150..350).map(f64::from).filter(|y| (y - 260.0).abs() > 1.0) {
        near(of_large(640.0, 2.0 * y), of_small(320.0, y), 0.02);
    }
    let tiled = renderer.pictures_in_tiles([large.clone()], 500).next().unwrap().unwrap();
    let darker = darkening(&tiled, &renderer.picture(&large).unwrap());
    (480..520).map(f64::from).for_each(|at| near(darker(at, at), 0.0, 0.015));
}

#[test]
fn a_near_post_has_no_halo_either_dark_or_pale() {
    // It floats 1 m from the camera, covers the columns from 310 to 330, and has its shadow out of sight.
    let post = "v 1 0.6 -0.03\nv 1 0.6 0.03\nv 1 1.4 0.03\nv 1 1.4 -0.03\nf -4 -3 -2 -1\n";
    let mut renderer = renderer();
    let [with, without] = [[FLOOR, WALL, post].concat(), [FLOOR, WALL].concat()]
        .map(|level| contact_of(&mut renderer, &seen(&level, [0.0, 0.0, 100.0], 0.0)));
    for x in columns().filter(|x| (x - 320.0).abs() > 11.0) {
        near(with(x, 120.0), 0.0, 0.01);
        near(with(x, 250.0), without(x, 250.0), 0.05);
    }
    near(with(320.0, 257.0), 0.0, 0.01);
}

#[test]
fn contact_shading_stays_still_as_the_camera_slides_along_a_corner() {
    // The corner looks the same from each place, so a change along it, or from one place to the next, would be grain.
    let mut renderer = renderer();
    let level = [FLOOR, WALL].concat();
    let first = contact_of(&mut renderer, &seen(&level, [0.0, 0.0, 100.0], 0.0));
    for (aside, higher) in [(0.7, 0.0), (1.9, 0.3), (3.1, 0.6)] {
        let contact = contact_of(&mut renderer, &seen(&level, [0.0, aside, 100.0 + higher], 0.0));
        for (x, y) in (300..340).flat_map(|x| (200..256).map(move |y| (f64::from(x), f64::from(y)))) {
            near(contact(x, y), first(320.0, y), 0.025);
        }
    }
}

#[test]
fn an_orthographic_view_has_both_and_what_is_cut_away_gives_no_shade() {
    // A slab floats 30 cm over the floor, from z = 2.5 on. The view has 40 pixels to a metre, from above.
    let slab = "v -9 0.3 2.5\nv -9 0.3 9\nv 9 0.3 9\nv 9 0.3 2.5\nf -4 -3 -2 -1\n";
    let mut frame = seen(&[FLOOR, slab].concat(), [50.0, 0.0, 800.0], -90.0);
    frame.views[0] = CameraView { focus_metres: 8.0, orthographic_reach: Some(400.0), ..frame.views[0].clone() };
    let mut renderer = renderer();
    for (cut_height, is_shaded) in [(5.0, true), (0.2, false)] {
        frame.views[0].cut_height = Some(cut_height);
        let (grid, contact) = (grid_of(&mut renderer, &frame), contact_of(&mut renderer, &frame));
        assert!(grid(280.0, 180.0) > 0.03, "{}", grid(280.0, 180.0));
        assert_eq!(grid(300.0, 180.0), 0.0);
        assert_eq!(contact(417.0, 180.0) > 0.1, is_shaded, "{}", contact(417.0, 180.0));
        near(contact(300.0, 180.0), 0.0, 0.01);
        near(contact(424.0, 180.0), 0.0, 0.01);
    }
}

#[test]
fn contact_shading_has_no_seam_between_tiles() {
    let (mut renderer, frame) = (renderer(), seen(&[FLOOR, WALL].concat(), [0.0, 0.0, 100.0], 0.0));
    let tiled = renderer.pictures_in_tiles([frame.clone()], 250).next().unwrap().unwrap();
    let darker = darkening(&tiled, &renderer.picture(&frame).unwrap());
    columns().for_each(|x| [240.0, 249.0, 250.0].into_iter().for_each(|y| near(darker(x, y), 0.0, 0.015)));
}

#[test]
fn a_figure_has_a_shadow_on_the_ground_under_it_even_in_draft_quality() {
    let project = r#"{"version": 1, "levels": ["floor.obj"], "paths": ["shot.json"],
        "subjects": [{"subjectId": "walker", "route": "route.json"}]}"#;
    let mut renderer = renderer();
    let mut shadow_at = |height: f64| {
        let (shot, route) = (rail([0.0, 0.0, 200.0], 0.0), rail([400.0, 0.0, height], 0.0));
        let files = [("floor.obj", FLOOR), ("shot.json", &shot), ("route.json", &route)];
        let mut editor = editor_of_project(project, &files.map(|(name, text)| (name, text.as_bytes())));
        editor.view.viewing_mut().display.overlay = false;
        let frame = frame(&mut editor, ViewKind::Fly, Quality::Draft);
        let plain = renderer.picture(&Frame { moving: Vec::new(), foot_shadows: Vec::new(), ..frame.clone() }).unwrap();
        let shadow = darkening(&renderer.picture(&frame).unwrap(), &plain);
        // The ground under the figure is 160 pixels below the middle. These are 25 cm and 1 m to its side.
        assert_eq!(shadow(400.0, 340.0), 0.0);
        shadow(340.0, 340.0)
    };
    let [standing, jumping, flying] = [0.0, 90.0, 300.0].map(&mut shadow_at);
    assert!(standing > 0.2, "{standing}");
    near(jumping, standing / 2.0, 0.02);
    assert_eq!(flying, 0.0);
}

#[test]
fn a_version_1_project_with_no_grid_opens_without_one() {
    let files = [("floor.obj", FLOOR.as_bytes())];
    let mut editor = editor_of_project(include_str!("../../../../../tests/saved/v1/no-grid.flyrail"), &files);
    assert!(!frame(&mut editor, ViewKind::Orbit, Quality::Full).has_grid);
}
