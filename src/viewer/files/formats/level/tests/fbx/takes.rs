//! The range of a take, its layers, and what a curve does beyond its keys.

use super::*;

const HEIGHT: [&str; 2] = ["Lcl Translation", "Y"];
/// Up by 100 in half a second, and halfway down again in the next.
const HOP: [[f64; 2]; 3] = [[2.0, 0.0], [2.5, 100.0], [3.0, 50.0]];

/// `kind` is the file's letter for it, and a `count` of −1 has no end.
fn beyond(kind: char, count: i32) -> String {
    ["Pre", "Post"].map(|side| format!("{side}-Extrapolation: {{\nType: {kind}\nRepetition: {count}\n}}\n")).concat()
}

fn bottom(placed: &PlacedLevel, time_seconds: f64) -> f64 {
    placed.extent_at(time_seconds).1.unwrap().min.y * 100.0
}

#[test]
fn every_kind_of_extrapolation_moves_a_mesh_and_a_camera_from_the_takes_start_to_its_end() {
    let times = [0.25, 1.25, 1.99, 3.01, 3.25, 4.25, 5.0];
    for (kind, count, heights) in [
        ('C', -1, [0.0, 0.0, 0.0, 50.0, 50.0, 50.0, 50.0]),
        ('R', -1, [50.0, 50.0, 51.0, 2.0, 50.0, 50.0, 50.0]),
        ('M', -1, [50.0, 75.0, 2.0, 51.0, 75.0, 50.0, 50.0]),
        ('M', 1, [50.0, 75.0, 2.0, 51.0, 75.0, 0.0, 0.0]),
        ('A', -1, [-50.0, 0.0, 1.0, 52.0, 100.0, 150.0, 150.0]),
        ('K', -1, [-350.0, -150.0, -2.0, 49.0, 25.0, -75.0, -150.0]),
    ] {
        let (mut fbx, [wall, _]) = Fbx::with_square();
        fbx.camera(wall, &[], &[("FieldOfView", "40")]);
        fbx.take("Hop", [0.0, 5.0]);
        fbx.curve(wall, HEIGHT, &HOP, &beyond(kind, count));
        let (placed, shot) = (fbx.placed(), fbx.shot());
        for (time, height) in times.into_iter().zip(heights) {
            let found = bottom(&placed, time);
            assert!((found - height).abs() < 1e-3, "{kind} {count} at {time}: {found}");
            near(shot.at(time).view.location.z, height, 1e-3);
        }
    }
}

#[test]
fn a_turn_a_lens_a_blend_shape_and_visibility_repeat_too() {
    let (mut fbx, [wall, mesh]) = Fbx::with_square();
    let [eye, lens] = fbx.camera(
        0,
        &[],
        &[("AspectWidth", "16"), ("AspectHeight", "9"), ("ApertureMode", "1"), ("FieldOfView", "40")],
    );
    let channel = fbx.blend_channel(mesh, &[(100, "0,0,400")]);
    fbx.take("Blink", [0.0, 4.0]);
    let repeats = beyond('R', -1);
    fbx.curve(eye, ["Lcl Rotation", "Z"], &[[0.0, 0.0], [1.0, 40.0]], &repeats);
    fbx.curve(lens, ["FieldOfView"; 2], &[[0.0, 40.0], [1.0, 80.0]], &repeats);
    fbx.curve(channel, ["DeformPercent"; 2], &[[0.0, 0.0], [1.0, 100.0]], &repeats);
    fbx.curve(wall, ["Visibility"; 2], &[[0.0, 1.0], [0.5, 0.0], [1.0, 0.0]], &repeats);
    let key = fbx.shot().at(2.25);
    near(key.view.rotation.pitch, 10.0, 1e-3);
    near(key.view.fov, 50.0, 1e-3);
    spans_at(&fbx, 2.25, [0.0; 3], [1.0; 3]);
    assert_eq!(fbx.placed().extent_at(2.75).0, 0);
}

#[test]
fn a_cycle_that_is_too_long_for_the_limit_on_keys_gives_a_warning() {
    let (mut fbx, [wall, _]) = Fbx::with_square();
    fbx.take("Hum", [0.0, 1e8]);
    fbx.curve(wall, HEIGHT, &HOP, &beyond('R', -1));
    let (_, warnings) = try_read(fbx.text(), &[]).unwrap();
    assert!(warnings[0].message.contains("over the limit"), "{warnings:?}");
}

#[test]
fn a_take_lasts_and_loops_over_its_own_range_and_a_camera_ends_with_it() {
    for keys in [&[[2.0, 200.0], [3.0, 300.0]][..], &[[0.0, 0.0], [9.0, 900.0]]] {
        let (mut fbx, [wall, _]) = Fbx::with_square();
        fbx.camera(wall, &[], &[("FieldOfView", "40")]);
        fbx.take("Second", [2.0, 3.0]);
        fbx.curve(wall, HEIGHT, keys, "");
        let mut placed = fbx.placed();
        assert_eq!(placed.level.animations[0].duration_seconds, 1.0);
        assert_eq!(placed.end_seconds(), 3.0);
        near(bottom(&placed, 2.25), 225.0, 1e-3);
        near(bottom(&placed, 8.0), 300.0, 1e-3);
        placed.clock.loops = true;
        for time in [0.25, 2.25, 3.25, 7.25] {
            near(bottom(&placed, time), 225.0, 1e-3);
        }
        assert_eq!(fbx.shot().first_seconds(), 2.0);
        assert_eq!(fbx.shot().duration_seconds(), 3.0);
    }
}

#[test]
fn a_take_that_outlasts_its_keys_holds_them_and_a_loop_waits_for_frame_1() {
    let mut fbx = Fbx::default();
    let [eye, _] = fbx.camera(0, &[], &[("FieldOfView", "40")]);
    fbx.square(&[eye]);
    fbx.take("Rise", [0.04, 5.0]);
    fbx.curve(eye, HEIGHT, &[[0.04, 0.0], [1.0, 100.0]], "");
    assert_eq!(fbx.shot().duration_seconds(), 5.0);
    let mut placed = fbx.placed();
    placed.clock.loops = true;
    near(bottom(&placed, 0.0), 0.0, 1e-3);
    near(bottom(&placed, 4.0), 100.0, 1e-3);
}

#[test]
fn a_muted_layer_does_not_play_and_neither_does_one_beside_a_solo_layer() {
    for (switches, height) in [(["Lock", "Lock"], 700.0), (["Mute", "Lock"], 500.0), (["Solo", "Lock"], 300.0)] {
        let (mut fbx, [wall, _]) = Fbx::with_square();
        let take = fbx.take("Rise", [0.0, 1.0]);
        fbx.curve(wall, HEIGHT, &[[0.0, 0.0], [1.0, 100.0]], "");
        for (switch, rise) in switches.into_iter().zip([200.0, 400.0]) {
            fbx.layer(take, &[(switch, "1"), ("Weight", "100"), ("BlendMode", "0")]);
            fbx.curve(wall, HEIGHT, &[[0.0, 0.0], [1.0, rise]], "");
        }
        near(bottom(&fbx.placed(), 1.0), height, 1e-3);
    }
}

#[test]
fn a_property_that_a_layer_states_without_a_curve_has_that_value() {
    let (mut fbx, [wall, _]) = Fbx::with_square();
    let film = [("ApertureMode", "3"), ("FilmWidth", "1"), ("FilmHeight", "1"), ("FocalLength", "50")];
    let [_, lens] = fbx.camera(0, &[], &film);
    let take = fbx.take("Zoom", [0.0, 2.0]);
    for (object, property, value) in [(wall, "Visibility", "1"), (lens, "FocalLength", "10")] {
        let channel = fbx.object("AnimationCurveNode", property, "", &properties(&[(&format!("d|{property}"), value)]));
        fbx.link(channel, fbx.layer.unwrap());
        fbx.plug(channel, object, property);
    }
    fbx.layer(take, &[("Weight", "50"), ("BlendMode", "0")]);
    fbx.curve(lens, ["FocalLength"; 2], &[[0.0, 0.0], [2.0, 10.8]], "");
    assert_eq!(fbx.placed().extent_at(1.0).0, 2);
    // The lens is then 12.7 mm, which is half the film's height.
    near((fbx.shot().at(1.0).view.fov / 2.0).to_radians().tan(), 16.0 / 9.0, 1e-6);
}

#[test]
fn a_property_follows_the_one_that_is_plugged_into_it() {
    let (mut fbx, [_, mesh]) = Fbx::with_square();
    let channel = fbx.blend_channel(mesh, &[(100, "0,0,400")]);
    writeln!(fbx.connections, "C: \"PP\",{mesh}, \"Bulge\",{channel}, \"DeformPercent\"").unwrap();
    fbx.animate(mesh, "Bulge", "Bulge", "0,100");
    spans_at(&fbx, 1.0, [0.0; 3], [1.0, 1.0, 2.0]);
}
