//! Each finding fires just outside its limit, and stays quiet just inside it.

mod advice;
mod bakes;
mod brute_force;
mod cuts;
mod dismissals;
mod fixes;
mod inside;
mod moves;
mod moving_levels;
mod retiming;
mod subjects;
mod timelines;

use super::*;
use crate::diagnostic::Code;
use crate::viewer::document::Limit;
use crate::viewer::testing::{DESCENT, MOVE, SPL, editor, near};

/// A rail with these settings, and a point for each time and location. `more` holds extra JSON keys for the first
/// points.
fn rail(settings: &str, points: &[(f64, [f64; 3])], more: &[&str]) -> String {
    let point = |(index, (time, location)): (usize, &(f64, [f64; 3]))| {
        format!(r#"{{"timeSeconds": {time}, "location": {location:?}, {}}}"#, more.get(index).unwrap_or(&""))
    };
    format!(r#"{{"points": [{}], {settings}}}"#, points.iter().enumerate().map(point).collect::<Vec<_>>().join(","))
}

/// Points on the X axis, each a time and a place.
fn along_x(points: &[(f64, f64)]) -> Vec<(f64, [f64; 3])> {
    points.iter().map(|&(time, x)| (time, [x, 0.0, 0.0])).collect()
}

/// A rail with these settings, and a move of these keys.
fn moving(settings: &str, keys: &[&str]) -> String {
    let keys: Vec<_> = keys.iter().map(|key| format!("{{{key}}}")).collect();
    format!(r#"{{"move": {{"keys": [{}]}}, {settings}}}"#, keys.join(","))
}

const LINEAR: &str = r#""useCubicSpline": false"#;

/// Walls across the X axis, each 20 m square, at these places in metres. The axis runs through each one's diagonal.
fn walls(places: &[f64]) -> String {
    places.iter().map(|x| format!("v {x} -10 -10\nv {x} 10 -10\nv {x} 10 10\nv {x} -10 10\nf -4 -3 -2 -1\n")).collect()
}

/// A floor at a height in metres, from x = 4 to 6.
fn floor(height: f64) -> String {
    format!("v 4 {height} -10\nv 6 {height} -10\nv 6 {height} 10\nv 4 {height} 10\nf 4 3 2 1\n")
}

fn input(texts: &[&str]) -> ReviewInput {
    // A distant triangle serves as a level, because the placeholder town is slow to build and causes no findings.
    let editor = editor(&[texts, &["v 9e5 9e5 9e5\nv 9e5 9e5 8e5\nv 8e5 9e5 9e5\nf 1 2 3"]].concat());
    ReviewInput::of(editor.document().timeline(), Screen::default())
}

/// The findings that are not advice.
fn faults(input: &ReviewInput) -> Vec<Finding> {
    findings(input).into_iter().filter(|finding| !finding.is_advice()).collect()
}

fn of_code(input: &ReviewInput, code: Code) -> Vec<Finding> {
    findings(input).into_iter().filter(|finding| finding.code == code).collect()
}

/// Asserts that the findings of `code` have these time spans, to within a few milliseconds.
#[track_caller]
fn finds(texts: &[&str], code: Code, expected: &[[f64; 2]]) -> Vec<Finding> {
    finds_within(&input(texts), code, expected, 0.003)
}

/// Asserts that the findings of `code` have these time spans, to `within` seconds.
#[track_caller]
fn finds_within(input: &ReviewInput, code: Code, expected: &[[f64; 2]], within: f64) -> Vec<Finding> {
    let found = of_code(input, code);
    assert_eq!(found.len(), expected.len(), "{found:#?}");
    for (finding, expected) in found.iter().zip(expected) {
        finding
            .span
            .unwrap()
            .ends()
            .into_iter()
            .zip(expected)
            .for_each(|(time, &expected)| near(time.seconds(), expected, within));
    }
    found
}

#[test]
fn a_curve_swings_through_a_wall_that_every_point_clears() {
    let swing = rail("", &along_x(&[(0.0, 0.0), (1.0, 100.0), (2.0, 100.0), (3.0, 100.0)]), &[]);
    finds(&[&swing, &walls(&[1.05])], Code::HitsLevel, &[[1.133; 2], [1.587; 2]]);
    finds(&[&swing, &walls(&[1.05])], Code::NearLevel, &[]);
    // It peaks at 107.407.
    assert_eq!(of_code(&input(&[&swing, &walls(&[1.074])]), Code::HitsLevel).len(), 2);
    finds(&[&swing, &walls(&[1.0741])], Code::HitsLevel, &[]);
    let drift = finds(&[&swing], Code::Overshoot, &[[1.0209, 1.8463]]);
    near(drift[0].moment.seconds(), 4.0 / 3.0, 1e-9);
    assert!(
        drift[0].message.to_string().contains("7.41 cm between point 1 and point 2"),
        "{}",
        drift[0].message.to_string()
    );
}

#[test]
fn each_face_of_a_thin_wall_is_one_crossing_at_any_speed() {
    let bullet = rail(LINEAR, &along_x(&[(0.0, -1e6), (0.01, 1e6)]), &[]);
    // The last two lie on each other.
    let found = finds(&[&bullet, &walls(&[5.0, 5.0001, 7.0, 7.0])], Code::HitsLevel, &[[0.005; 2]; 3]);
    near(found[1].place.x, 5.0001, 1e-6);
}

#[test]
fn a_point_on_a_wall_is_a_crossing_only_if_the_camera_goes_on_through() {
    for (places, crossings) in [
        (&[0.0, 105.0, 200.0][..], 1),
        (&[0.0, 105.0, 105.0, 200.0], 1),
        (&[0.0, 105.0, 0.0], 0),
        (&[200.0, 105.0, 200.0], 0),
        (&[0.0, 105.0], 0),
    ] {
        let points: Vec<_> = (0..).map(f64::from).zip(places.iter().copied()).collect();
        let input = input(&[&rail(LINEAR, &along_x(&points), &[]), &walls(&[1.05])]);
        assert_eq!(
            [Code::HitsLevel, Code::NearLevel].map(|code| of_code(&input, code).len()),
            [crossings, 1 - crossings],
            "{places:?}"
        );
    }
    let round = [
        (0.0, [0.0; 3]),
        (1.0, [100.0, 50.0, 0.0]),
        (2.0, [0.0, 5000.0, 0.0]),
        (3.0, [-100.0, 50.0, 0.0]),
        (4.0, [0.0; 3]),
    ];
    let looped = rail(&format!(r#"{LINEAR}, "loop": true"#), &round, &[]);
    finds(&[&looped, &walls(&[0.0])], Code::HitsLevel, &[[0.0; 2]]);
    finds(&[&looped, &walls(&[0.0])], Code::NearLevel, &[]);
}

#[test]
fn near_level_is_within_20_cm_of_the_scaled_world() {
    let walk = rail(LINEAR, &along_x(&[(0.0, 0.0), (10.0, 1000.0)]), &[]);
    // 12 cm over the floor, it is 20 cm from an edge when it is 16 cm beyond it.
    assert!(
        finds(&[&walk, &floor(-0.12)], Code::NearLevel, &[[3.84, 6.16]])[0]
            .message
            .to_string()
            .contains("within 12 cm")
    );
    assert_eq!(
        [-0.199, -0.2, -0.201].map(|height| of_code(&input(&[&walk, &floor(height)]), Code::NearLevel).len()),
        [1, 0, 0]
    );
    finds(&[&walk, &floor(0.0)], Code::HitsLevel, &[]);
    let mut doubled = input(&[&walk, &floor(-0.12)]);
    doubled.path = Some(AnyPath::new(doubled.path.unwrap().unchecked(), 2.0).unwrap());
    assert!(findings(&doubled)[0].message.to_string().contains("within 6 cm of the level from 1.92 to 3.08 s"));
}

#[test]
fn a_speed_jump_is_over_a_quarter_of_the_larger_speed() {
    let uneven = along_x(&[(0.0, 0.0), (1.0, 10.0), (5.0, 50.0), (6.0, 60.0)]);
    assert!(
        finds(&[&rail("", &uneven, &[])], Code::SpeedJump, &[[1.0; 2], [5.0; 2]])[0]
            .message
            .to_string()
            .contains("from 25 to 6.25 cm/s (75% of the larger)")
    );
    finds(&[&rail(r#""splineKnots": "time""#, &uneven, &[])], Code::SpeedJump, &[]);
    let slowing = |to: f64| rail(LINEAR, &along_x(&[(0.0, 0.0), (1.0, 100.0), (2.0, 100.0 + to)]), &[]);
    finds(&[&slowing(74.9)], Code::SpeedJump, &[[1.0; 2]]);
    finds(&[&slowing(75.0)], Code::SpeedJump, &[]);
    let square = |times: [f64; 5]| {
        rail(
            r#""loop": true"#,
            &times
                .into_iter()
                .zip([[0.0; 3], [100.0, 0.0, 0.0], [100.0, 100.0, 0.0], [0.0, 100.0, 0.0], [0.0; 3]])
                .collect::<Vec<_>>(),
            &[],
        )
    };
    finds(&[&square([0.0, 1.0, 2.2, 3.6, 5.3])], Code::SpeedJump, &[[0.0; 2]]);
    assert_eq!(findings(&input(&[&square([0.0, 1.0, 2.0, 3.0, 4.0])])), []);
}

#[test]
fn a_fast_pan_is_over_one_width_a_second() {
    let pan = |yaw: f64, fovs: [f64; 2]| {
        let more = [format!(r#""fov": {}"#, fovs[0]), format!(r#""fov": {}, "rotation": [0, {yaw}, 170]"#, fovs[1])];
        rail("", &along_x(&[(1.0, 0.0), (2.0, 100.0)]), &more.each_ref().map(String::as_str))
    };
    finds(&[&pan(60.1, [60.0; 2])], Code::FastPan, &[[1.0, 2.0]]);
    finds(&[&pan(60.0, [60.0; 2])], Code::FastPan, &[]);
    // The FOV falls below the 70°/s three quarters of the way.
    finds(&[&pan(70.0, [100.0, 60.0])], Code::FastPan, &[[1.75, 2.0]]);
    let mut filmic = input(&[&pan(10.0, [60.0; 2])]);
    filmic.limits[Limit::Pan] = 1.0 / 7.0;
    assert_eq!(faults(&filmic).len(), 1);
}

#[test]
fn an_overshoot_is_over_both_a_centimetre_and_half_a_percent() {
    // The second segment is 1 long and starts with a tangent of 6, so it peaks at 1.3155 and is 0.3155 too far.
    let swing = |scale: f64| rail("", &along_x(&[(0.0, -11.0 * scale), (1.0, 0.0), (2.0, scale), (3.0, 0.0)]), &[]);
    let peak = (0..=1000)
        .map(|step| f64::from(step) / 1000.0)
        .map(|u| 6.0 * u - 9.0 * u * u + 4.0 * u * u * u - 1.0)
        .fold(0.0, f64::max);
    assert_eq!(
        [1.01, 0.99].map(|past| of_code(&input(&[&swing(past / peak)]), Code::Overshoot)
            .iter()
            .filter(|found| found.point == Some(1))
            .count()),
        [1, 0]
    );
    let mut long = input(&[&swing(1000.0)]);
    for (share, count) in [(peak * 99.0, 1), (peak * 101.0, 0)] {
        long.limits[Limit::OvershootShare] = share;
        assert_eq!(of_code(&long, Code::Overshoot).len(), count);
    }
    // Between two points in one place it drifts 2/27 of the way that it came.
    let drift = |way: f64| rail("", &along_x(&[(0.0, 0.0), (1.0, way), (2.0, way)]), &[]);
    assert_eq!([13.6, 13.4].map(|way| of_code(&input(&[&drift(way)]), Code::Overshoot).len()), [1, 0]);
}

#[test]
fn a_long_way_spin_is_over_a_half_turn_as_written() {
    assert!(finds(&[SPL], Code::LongWaySpin, &[[0.0, 1.0], [2.0, 3.0]])[0].message.to_string().contains("write 190"));
    finds(&["2\n0 0 0 0 0 0\n9 0 0 0 0 180.1"], Code::LongWaySpin, &[[0.0, 1.0], [1.0, 2.0]]);
    finds(&["2\n0 0 0 0 0 0\n9 0 0 0 0 180"], Code::LongWaySpin, &[]);
}

#[test]
fn a_loop_is_cut_by_over_a_centimetre_or_a_degree() {
    for (gap, roll, count) in [(1.01, 0.0, 1), (0.99, 0.99, 0), (0.0, 1.01, 1), (0.0, 360.0, 0)] {
        let looped = rail(
            r#""loop": true"#,
            &along_x(&[(0.0, 0.0), (1.0, 100.0), (2.0, gap)]),
            &["", "", &format!(r#""rotation": [0, 0, {roll}]"#)],
        );
        finds(&[&looped], Code::LoopCut, &[[2.0; 2]][..count]);
    }
}

#[test]
fn an_orientation_flip_is_over_a_right_angle_at_once() {
    let oriented = |settings: &str, places: [[f64; 3]; 3]| {
        rail(
            &format!(r#""orientToTangent": true, {settings}"#),
            &[0.0, 1.0, 2.0].into_iter().zip(places).collect::<Vec<_>>(),
            &[],
        )
    };
    let corner = |x: f64| oriented(LINEAR, [[0.0; 3], [100.0, 0.0, 0.0], [x, 100.0, 0.0]]);
    finds(&[&corner(99.0)], Code::OrientationFlip, &[[1.0; 2]]);
    finds(&[&corner(100.0)], Code::OrientationFlip, &[]);
    let back = oriented("", [[0.0; 3], [100.0, 0.0, 0.0], [0.0; 3]]);
    assert!(finds(&[&back], Code::OrientationFlip, &[[1.0; 2]])[0].message.to_string().contains("180° at once"));
    finds(&[&back], Code::FastPan, &[]);
    let over = oriented("", [[0.0; 3], [100.0, 0.0, 100.0], [0.0, 0.0, 200.0]]);
    assert!(
        finds(&[&over], Code::OrientationFlip, &[[1.0; 2]])[0].message.to_string().contains("through the vertical")
    );
    finds(&[&oriented("", [[0.0; 3], [100.0, 60.0, 0.0], [0.0, 120.0, 0.0]])], Code::OrientationFlip, &[]);
}

#[test]
fn points_are_cut_by_a_shorter_duration_and_nothing_after_it_is_reviewed() {
    let lasting = |seconds: f64| {
        rail(
            &format!(r#"{LINEAR}, "durationSeconds": {seconds}"#),
            &along_x(&[(0.0, 0.0), (1.0, 100.0), (2.0, 900.0)]),
            &[],
        )
    };
    finds(&[&lasting(1.999)], Code::PointsCut, &[[1.999, 2.0]]);
    finds(&[&lasting(2.0)], Code::PointsCut, &[]);
    assert_eq!(findings(&input(&[&lasting(0.9), &walls(&[5.0])])).len(), 1);
}

#[test]
fn a_players_view_is_judged_by_its_real_angle_at_its_worst() {
    let codes = |texts: &[&str]| {
        findings(&input(texts)).iter().map(|finding| (finding.code, finding.span, finding.player)).collect::<Vec<_>>()
    };
    let pair = |fov: f64| {
        format!(
            r#"{{"aspectConstraint": "MaintainX", "players": [{{}}, {{"useCustomFov": true, "customFov": {fov}}}]}}"#
        )
    };
    assert_eq!(
        [49.9, 50.0, 130.0, 130.1].map(|fov| codes(&[&pair(fov)])),
        [vec![(Code::NarrowView, None, Some(1))], vec![], vec![], vec![(Code::WideView, None, Some(1))]]
    );
    // Side by side, a FOV of 80 gives 45.5°.
    let zoom = rail("", &along_x(&[(0.0, 0.0), (1.0, 100.0), (2.0, 200.0)]), &["", r#""fov": 80"#]);
    let found = faults(&input(&[&zoom, r#"{"players": [{}, {"timeOffsetSeconds": 1.8}]}"#]));
    assert!(found.len() == 1, "{found:?}");
    assert!(found[0].moment.seconds() == 1.0, "{found:?}");
    assert!(found[0].message.to_string().contains("45.5° across"), "{found:?}");
}

#[test]
fn each_player_is_tested_along_their_own_way() {
    // It looks along +Y, so a player's own left is +X.
    let walk = rail(LINEAR, &along_x(&[(0.0, 0.0), (4.0, 400.0)]), &[r#""rotation": [0, 90, 0]"#; 2]);
    let split = r#"{"players": [{}, {"cameraOffset": [200, 0, 0], "timeOffsetSeconds": 1}, {"cameraOffset": [0, -150, 0], "offsetSpace": "camera"},
        {"baseCameraMode": {"location": [490, 0, 0]}}]}"#;
    let texts = [&walk[..], split, &walls(&[5.0])];
    let players: Vec<_> =
        finds(&texts, Code::HitsLevel, &[[2.0; 2], [3.5; 2]]).into_iter().map(|finding| finding.id.player).collect();
    let fixed = of_code(&input(&texts), Code::NearLevel);
    assert!(players == ["P2", "P3"]);
    assert!(fixed.len() == 1);
    assert!((fixed[0].span, fixed[0].player) == (None, Some(3)));
}

#[test]
fn a_camera_offset_is_followed_round_a_turn() {
    // Two metres ahead of a camera that turns half round on the spot, and so through x = 1 at 60°.
    let turn = rail("", &along_x(&[(0.0, 0.0), (3.0, 0.0)]), &["", r#""rotation": [0, 180, 0]"#]);
    finds(
        &[&turn, r#"{"players": [{}, {"cameraOffset": [200, 0, 0], "offsetSpace": "camera"}]}"#, &walls(&[1.0])],
        Code::HitsLevel,
        &[[1.0; 2]],
    );
}

#[test]
fn a_player_who_rides_behind_is_reviewed_only_while_the_shot_lasts() {
    let walk = rail(LINEAR, &along_x(&[(0.0, 0.0), (4.0, 400.0)]), &[]);
    let split = r#"{"players": [{}, {"cameraOffset": [0, 0, 10], "timeOffsetSeconds": -2}]}"#;
    // The path meets both walls. The player reaches the first at 3 s, and would reach the second at 5.
    let found = finds(&[&walk, split, &walls(&[1.0, 3.0])], Code::HitsLevel, &[[1.0; 2], [3.0; 2], [3.0; 2]]);
    assert_eq!(found.iter().filter(|finding| finding.player.is_some()).count(), 1);
    // They wait 10 cm from this one, until they have gone 10 cm more.
    let near = of_code(&input(&[&walk, split, &walls(&[-0.1])]), Code::NearLevel);
    assert!(near.iter().any(|finding| finding.player.is_some() && finding.when() == "from 0 to 2.1 s"), "{near:?}");
}

/// A closed box from 1 to 2 m along a rail's X, Y and Z, in an object of its own.
const CRATE: &str = "o Crate\nv 1 1 1\nv 2 1 1\nv 2 2 1\nv 1 2 1\nv 1 1 2\nv 2 1 2\nv 2 2 2\nv 1 2 2\n\
    f 1 4 3 2\nf 5 6 7 8\nf 1 2 6 5\nf 4 8 7 3\nf 1 5 8 4\nf 2 3 7 6\n";

#[test]
fn touching_a_convex_edge_or_corner_is_near_and_going_in_by_one_is_a_hit() {
    let floor = "o Floor\nv -9 1 -9\nv 30 1 -9\nv -9 1 30\nf -3 -2 -1\n";
    for (places, more, hits) in [
        (&[[0.0, 200.0, 150.0], [200.0, 0.0, 150.0]][..], "", 0),
        (&[[0.0, 200.0, 100.0], [200.0, 0.0, 300.0]], "", 0),
        (&[[0.0, 0.0, 150.0], [100.0, 100.0, 150.0], [200.0, 90.0, 150.0]], "", 0),
        (&[[0.0, 150.0, 200.0], [300.0, 150.0, 200.0]], "", 0),
        (&[[0.0, 200.1, 150.0], [200.1, 0.0, 150.0]], "", 2),
        (&[[0.0, 0.0, 150.0], [300.0, 300.0, 150.0]], "", 2),
        (&[[0.0; 3], [300.0; 3]], "", 2),
        (&[[0.0, 150.0, 100.0], [300.0, 150.0, 100.0]], floor, 2),
    ] {
        let points: Vec<_> = (0..).map(f64::from).zip(places.iter().copied()).collect();
        let input = input(&[&rail(LINEAR, &points, &[]), &format!("{CRATE}{more}")]);
        let [hit, near] = [Code::HitsLevel, Code::NearLevel].map(|code| of_code(&input, code));
        assert_eq!((hit.len(), near.len()), (hits, usize::from(hits == 0)), "{places:?}");
        assert!(
            hit.iter().chain(&near).all(|finding| finding.message.to_string().contains("mesh \"Crate\"")),
            "{hit:?}"
        );
    }
}
