//! Each kind of advice is given just outside its limit, and not just inside it, and has a fix.

use super::fixes::{fixed, offer};
use super::*;
use crate::viewer::review::fix::{self, Change};

/// A linear rail that goes 1 m a second along +X, with a point for each time and its further JSON keys.
fn steady(points: &[(f64, String)]) -> String {
    let places: Vec<_> = points.iter().map(|&(time, _)| (time, time * 100.0)).collect();
    rail(LINEAR, &along_x(&places), &points.iter().map(|(_, more)| more.as_str()).collect::<Vec<_>>())
}

fn turning(points: &[(f64, [f64; 3])]) -> String {
    steady(&points.iter().map(|(time, angles)| (*time, format!(r#""rotation": {angles:?}"#))).collect::<Vec<_>>())
}

/// The yaw changes at each of two rates for one second.
fn yawing(before: f64, after: f64) -> String {
    turning(&[(0.0, [0.0; 3]), (1.0, [0.0, before, 0.0]), (2.0, [0.0, before + after, 0.0])])
}

#[test]
fn a_turn_jumps_by_over_a_quarter_of_its_rate_and_a_twentieth_of_the_view() {
    finds(&[&yawing(40.0, 30.1)], Code::TurnJump, &[]);
    near(finds(&[&yawing(40.0, 29.9)], Code::TurnJump, &[[1.0; 2]])[0].amount, 10.1, 1e-3);
    // A twentieth of a view of 90° is 4.5°.
    finds(&[&yawing(0.0, 4.4)], Code::TurnJump, &[]);
    finds(&[&yawing(0.0, 4.6)], Code::TurnJump, &[[1.0; 2]]);
    let about_another_axis = turning(&[(0.0, [0.0; 3]), (1.0, [0.0, 20.0, 0.0]), (2.0, [20.0, 20.0, 0.0])]);
    near(finds(&[&about_another_axis], Code::TurnJump, &[[1.0; 2]])[0].amount, 20.0 * 2_f64.sqrt(), 0.01);
}

#[test]
fn jumps_under_half_a_second_apart_are_one_piece_of_advice() {
    let zigzag =
        |gap: f64| turning(&[(0.0, [0.0; 3]), (1.0, [0.0; 3]), (1.0 + gap, [0.0, 10.0, 0.0]), (3.0, [0.0, 10.0, 0.0])]);
    finds(&[&zigzag(0.49)], Code::TurnJump, &[[1.0, 1.49]]);
    finds(&[&zigzag(0.5)], Code::TurnJump, &[[1.0; 2], [1.5; 2]]);
}

#[test]
fn a_quick_but_steady_easing_is_no_jump_where_the_points_are_dense() {
    // At 400°/s², the rate changes by 8°/s from one point to the next at 50 a second, and by 10°/s at 40.
    let easing = |per_second: f64| {
        let point =
            |index: u32| (f64::from(index) / per_second, [0.0, 200.0 * (f64::from(index) / per_second).powi(2), 0.0]);
        turning(&(0..20).map(point).collect::<Vec<_>>())
    };
    finds(&[&easing(50.0)], Code::TurnJump, &[]);
    assert_eq!(of_code(&input(&[&easing(40.0)]), Code::TurnJump).len(), 1);
    let kink = |index: u32| (f64::from(index) / 60.0, [0.0, f64::from(index.saturating_sub(30)) / 3.0, 0.0]);
    finds(&[&turning(&(0..60).map(kink).collect::<Vec<_>>())], Code::TurnJump, &[[0.5; 2]]);
}

#[test]
fn a_zoom_jumps_by_the_rate_of_the_pictures_growth() {
    // At 90°, ln tan(FOV / 2) changes by as much as the FOV does in radians, and 0.05 of those is 2.865°.
    let zooming = |to: f64| steady(&[(0.0, String::new()), (1.0, String::new()), (2.0, format!(r#""fov": {to}"#))]);
    finds(&[&zooming(87.2)], Code::ZoomJump, &[]);
    finds(&[&zooming(87.1)], Code::ZoomJump, &[[1.0; 2]]);
}

#[test]
fn a_lurch_is_half_the_top_speed_within_a_quarter_second_away_from_the_ends() {
    let slowing = |time: f64, speed: f64| {
        rail(LINEAR, &along_x(&[(0.0, 0.0), (time, time * 100.0), (3.0, time * 100.0 + (3.0 - time) * speed)]), &[])
    };
    finds(&[&slowing(1.0, 50.1)], Code::Lurch, &[]);
    near(finds(&[&slowing(1.0, 49.9)], Code::Lurch, &[[1.0; 2]])[0].amount, 50.1, 1e-6);
    finds(&[&slowing(0.24, 10.0)], Code::Lurch, &[]);
    finds(&[&slowing(2.76, 10.0)], Code::Lurch, &[]);
    // Three steps of 20 cm/s each, which lie within a quarter of a second, or just outside one.
    let stepping = |gap: f64| {
        let points = [
            (0.0, 0.0),
            (1.0, 100.0),
            (1.0 + gap, 100.0 + 80.0 * gap),
            (1.0 + 2.0 * gap, 100.0 + 140.0 * gap),
            (2.0 + 2.0 * gap, 140.0 + 140.0 * gap),
        ];
        rail(LINEAR, &along_x(&points), &[])
    };
    finds(&[&stepping(0.12)], Code::Lurch, &[[1.0, 1.24]]);
    finds(&[&stepping(0.13)], Code::Lurch, &[]);
}

fn rolling(degrees: f64) -> String {
    turning(&[(0.0, [0.0; 3]), (1.0, [0.0; 3]), (2.0, [0.0, 0.0, degrees])])
}

#[test]
fn a_roll_is_fast_at_over_90_degrees_a_second() {
    finds(&[&rolling(89.9)], Code::FastRoll, &[]);
    near(finds(&[&rolling(90.1)], Code::FastRoll, &[[1.0, 2.0]])[0].amount, 90.1, 1e-3);
    finds(&[&yawing(170.0, 170.0)], Code::FastRoll, &[]);
}

/// A camera that waits for `seconds`, and looks along +X with a narrow lens.
fn staring(seconds: f64) -> String {
    rail(r#""defaultFov": 10"#, &along_x(&[(0.0, 0.0), (seconds, 0.0)]), &[])
}

#[test]
fn a_view_is_blocked_by_near_surfaces_that_fill_over_half_of_it_for_long_enough() {
    finds(&[&staring(2.0), &walls(&[0.99])], Code::BlockedView, &[[0.0, 2.0]]);
    finds(&[&staring(2.0), &walls(&[1.01])], Code::BlockedView, &[]);
    finds(&[&staring(2.0), &walls(&[-0.5])], Code::BlockedView, &[]);
    finds(&[&staring(0.24), &walls(&[0.5])], Code::BlockedView, &[]);
    // At half a metre the picture is 0.0875 m wide, so an edge 0.005 m from its middle leaves 56% on one side.
    let screen = |edge: f64| format!("v 0.5 -1 -1\nv 0.5 1 -1\nv 0.5 1 {edge}\nv 0.5 -1 {edge}\nf 1 2 3 4\n");
    finds(&[&staring(2.0), &screen(0.005)], Code::BlockedView, &[[0.0, 2.0]]);
    finds(&[&staring(2.0), &screen(-0.005)], Code::BlockedView, &[]);
}

#[test]
fn each_kind_of_advice_has_a_fix() {
    for code in [Code::TurnJump, Code::ZoomJump] {
        let path = fixed(&[DESCENT], code, "Make smooth").path.unwrap();
        assert_eq!(path.as_move().unwrap().keys().len(), 6);
    }
    let lurching = rail(LINEAR, &along_x(&[(0.0, 0.0), (2.0, 800.0), (2.3, 820.0), (6.0, 1000.0)]), &[]);
    fixed(&[&lurching], Code::Lurch, "Make smooth, at an even pace");
    fixed(&[&rolling(120.0)], Code::FastRoll, "Roll less");
    fixed(&[&rolling(120.0)], Code::FastRoll, "Give the turn more time");
    let nearing = rail(r#""defaultFov": 40"#, &along_x(&[(0.0, 0.0), (4.0, 150.0)]), &[]);
    fixed(&[&nearing, &walls(&[2.0])], Code::BlockedView, "Move back from the surfaces");
}

#[test]
fn a_harsh_fix_for_a_plain_rail_says_so_and_comes_after_make_smooth() {
    let input = input(&[DESCENT]);
    let fixes = fix::for_whole_path(&input, &findings(&input)).unwrap();
    assert_eq!(fixes[0].kind.title(), "Make smooth");
    let new_points = fixes.iter().find(|fix| fix.kind.title() == "Constant speed, with new points").unwrap();
    assert!(new_points.note.contains("It raises the peak turn rate from 24"), "{}", new_points.note);
    let cut_short = rail(r#""durationSeconds": 3.5"#, &along_x(&[(0.0, 0.0), (2.0, 100.0), (4.0, 200.0)]), &[]);
    let gentle = offer(&super::input(&[&cut_short]), Code::PointsCut).unwrap();
    assert!(
        gentle.iter().all(|fix| matches!(&fix.change, Change::Path(path) if path.as_move().is_none())),
        "{gentle:?}"
    );
}
