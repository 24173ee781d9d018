//! Tests that each fix clears its finding without causing an error, and that unsafe fixes are refused.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use super::*;
use crate::diagnostic::Code;
use crate::viewer::review::fix::{self, Change, Offer};

pub(super) fn offer(input: &ReviewInput, code: Code) -> Offer {
    let found = findings(input);
    fix::for_finding(
        input,
        &found,
        found.iter().find(|finding| finding.code == code).unwrap_or_else(|| panic!("no {code} in {found:#?}")),
    )
}

/// The review's input after applying the fix named `title`, which must leave no finding of `code` and no error.
#[track_caller]
pub(super) fn fixed(texts: &[&str], code: Code, title: &str) -> ReviewInput {
    let input = input(texts);
    let fixes = offer(&input, code).unwrap();
    let fixed = match fixes
        .iter()
        .find(|fix| fix.kind.title() == title)
        .unwrap_or_else(|| panic!("{:?}", fixes.iter().map(|fix| fix.kind.title()).collect::<Vec<_>>()))
        .change
        .clone()
    {
        Change::Path(path) => ReviewInput { path: Some(path), ..input },
        Change::Split(split) => ReviewInput { split: Some(split), ..input },
        other => panic!("{other:?} is for a sequence"),
    };
    let left = findings(&fixed);
    assert!(left.iter().all(|finding| finding.code != code && !finding.is_error()), "{left:#?}");
    fixed
}

fn times(input: &ReviewInput) -> Vec<f64> {
    input.path.as_ref().unwrap().rail().unwrap().points.iter().map(|point| point.time_seconds).collect()
}

fn lurch(more: &[&str]) -> String {
    rail("", &along_x(&[(0.0, 0.0), (1.0, 300.0), (4.0, 600.0)]), more)
}

#[test]
fn a_speed_jump_is_smoothed_or_paced_away_and_only_time_knots_are_our_addition() {
    assert_eq!(times(&fixed(&[&lurch(&[])], Code::SpeedJump, "Smooth the speed here")), [0.0, 2.0, 4.0]);
    assert!(times(&fixed(&[&lurch(&[])], Code::SpeedJump, "Constant speed, with new points")).len() > 20);
    assert_eq!(times(&fixed(&[&lurch(&[])], Code::SpeedJump, "Use time knots")), [0.0, 1.0, 4.0]);
    let straight = rail(LINEAR, &along_x(&[(0.0, 0.0), (1.0, 100.0), (2.0, 200.0), (3.0, 600.0), (4.0, 800.0)]), &[]);
    assert_eq!(
        times(&fixed(&[&straight], Code::SpeedJump, "Constant speed, with the same points")),
        [0.0, 0.5, 1.0, 3.0, 4.0]
    );
    for fix in offer(&input(&[&lurch(&[])]), Code::SpeedJump).unwrap() {
        let Change::Path(path) = fix.change else { panic!("{}", fix.kind.title()) };
        assert_eq!(
            path.rail().unwrap().config.spline_knots != Default::default(),
            fix.note.contains("flyrail's addition")
        );
    }
}

#[test]
fn no_fix_moves_a_pin_and_where_none_can_clear_the_finding_it_says_so() {
    let pinned = input(&[&lurch(&["", r#""pinned": true, "pointId": "beat""#])]);
    for fix in offer(&pinned, Code::SpeedJump).unwrap() {
        let Change::Path(path) = fix.change else { panic!("{}", fix.kind.title()) };
        assert!(
            path.rail().unwrap().points.contains(&pinned.path.as_ref().unwrap().rail().unwrap().points[1]),
            "{}",
            fix.kind.title()
        );
    }
    let straight = rail(LINEAR, &along_x(&[(0.0, 0.0), (1.0, 300.0), (4.0, 600.0)]), &["", r#""pinned": true"#]);
    assert!(offer(&input(&[&straight]), Code::SpeedJump).unwrap_err().to_string().contains("no safe fix"));
    assert!(offer(&input(&[&lurch(&[]), &walls(&[2.0, 2.1])]), Code::HitsLevel).is_err());
}

#[test]
fn a_fast_pan_is_given_time_or_spread() {
    let turned = r#""rotation": [0, 150, 0]"#;
    let whip = |last: &str| {
        rail(
            "",
            &along_x(&[(0.0, 0.0), (1.0, 100.0), (2.0, 200.0), (3.0, 300.0), (4.0, 400.0), (8.0, 800.0)]),
            &["", "", turned, turned, turned, &format!("{turned}, {last}")],
        )
    };
    let slowed = times(&fixed(&[&whip("")], Code::FastPan, "Give the turn more time"));
    near(slowed[2] - slowed[1], 1.7, 1e-5);
    assert_eq!(times(&fixed(&[&whip(r#""pinned": true"#)], Code::FastPan, "Give the turn more time"))[5], 8.0);
    assert_eq!(times(&fixed(&[&whip("")], Code::FastPan, "Spread the turn")), [0.0, 1.0, 2.0, 3.0, 4.0, 8.0]);
}

#[test]
fn angles_are_unwound_only_where_the_loop_still_closes() {
    let path = fixed(&[SPL], Code::LongWaySpin, "Unwind the angles").path.unwrap();
    assert_eq!([0, 1, 2, 3].map(|index| path.angles(index)[1]), [170.0, 190.0, 190.0, 170.0]);
    let oval = "4\n0 0 0 0 0 0\n9 0 0 0 90 0\n9 0 9 0 180 0\n0 0 9 0 270 0";
    assert!(offer(&input(&[oval]), Code::LongWaySpin).unwrap_err().to_string().contains("ay goes right round"));
}

#[test]
fn a_loop_is_closed_but_not_through_a_wall() {
    let open = rail(
        r#""loop": true"#,
        &[
            (0.0, [-300.0, 0.0, 0.0]),
            (1.0, [-300.0, 3000.0, 0.0]),
            (2.0, [300.0, 3000.0, 0.0]),
            (3.0, [300.0, 0.0, 0.0]),
        ],
        &[],
    );
    assert_eq!(times(&fixed(&[&open], Code::LoopCut, "Add a closing point")), [0.0, 1.0, 2.0, 3.0, 4.0]);
    assert!(fixed(&[&open], Code::LoopCut, "End on the first pose").path.unwrap().is_closed_rail());
    let walled = offer(&input(&[&open, &walls(&[0.0])]), Code::LoopCut);
    assert!(walled.unwrap_or_default().iter().all(|fix| fix.kind.title() != "Add a closing point"));
}

#[test]
fn an_overshoot_is_guided_or_made_a_hold_which_also_keeps_it_out_of_a_wall() {
    let swing = rail("", &along_x(&[(0.0, 0.0), (1.0, 1000.0), (2.0, 1020.0), (3.0, 2000.0)]), &[]);
    assert_eq!(findings(&fixed(&[&swing], Code::Overshoot, "Space the points out")), []);
    let guided = times(&fixed(&[&swing], Code::Overshoot, "Add points to guide the curve"));
    assert!([0.0, 1.0, 2.0, 3.0].iter().all(|time| guided.contains(time)));
    let drift = rail("", &along_x(&[(0.0, 0.0), (1.0, 100.0), (2.0, 100.0), (3.0, 100.0)]), &[]);
    let held = fixed(&[&drift, &walls(&[1.05])], Code::HitsLevel, "Make it a hold");
    assert_eq!(held.path.unwrap().camera().sample(4.0 / 3.0).position.x, 100.0);
    fixed(&["4\n0 0 0 0 0 0\n9 0 0 0 0 0\n9 0 0 0 0 0\n5 0 9 0 0 0"], Code::Overshoot, "Remove a point");
}

#[test]
fn a_path_is_pushed_clear_of_a_floor_that_it_grazes_or_dips_through() {
    let dip = |more: &[&str]| {
        rail("", &[(0.0, [0.0, 0.0, 90.0]), (1.0, [500.0, 0.0, 0.0]), (2.0, [1000.0, 0.0, 90.0])], more)
    };
    for (height, code) in [(-0.05, Code::NearLevel), (0.02, Code::HitsLevel)] {
        let pushed = fixed(&[&dip(&[]), &floor(height)], code, "Push the path clear");
        let lifted = pushed.path.as_ref().unwrap().world_point(1).y - height;
        assert!((0.2..0.3).contains(&lifted), "{lifted}");
        assert!(findings(&pushed).is_empty(), "{lifted}");
    }
    assert!(offer(&input(&[&dip(&["", r#""pinned": true"#]), &floor(-0.05)]), Code::NearLevel).is_err());
}

#[test]
fn a_player_gets_a_comfortable_view_or_a_shorter_offset() {
    for (direction, fov, code, across) in
        [("Vertical", 60, Code::NarrowView, 60.0), ("Horizontal", 110, Code::WideView, 120.0)]
    {
        let split = format!(
            r#"{{"splitDirection": "{direction}", "players": [{{"baseCameraMode": {{"fov": {fov}}}}}, {{}}]}}"#
        );
        let split = fixed(&[&split], code, "Give the player a comfortable FOV").split.unwrap();
        near(split.evaluate(None, 0.0, Screen::default()).unwrap().views[0].lens.horizontal_fov, across, 0.5);
    }
    let split = r#"{"players": [{}, {"cameraOffset": [200, 0, 0]}]}"#;
    assert_eq!(
        fixed(&[&lurch(&[]), split, &walls(&[7.5])], Code::HitsLevel, "Shorten the player's offset")
            .split
            .unwrap()
            .players[1]
            .camera_offset
            .x,
        100.0
    );
}

#[test]
fn cut_points_are_played_and_a_flip_is_aimed_by_hand() {
    let cut = rail(r#""durationSeconds": 1"#, &along_x(&[(0.0, 0.0), (2.0, 100.0), (4.0, 200.0)]), &[]);
    assert_eq!(
        fixed(&[&cut], Code::PointsCut, "Play to the last point").path.unwrap().camera().duration_seconds(),
        4.0
    );
    assert_eq!(times(&fixed(&[&cut], Code::PointsCut, "Fit the points into the duration")), [0.0, 0.5, 1.0]);
    let back = rail(r#""orientToTangent": true"#, &along_x(&[(0.0, 0.0), (3.0, 100.0), (6.0, 0.0)]), &[]);
    assert_eq!(faults(&fixed(&[&back], Code::OrientationFlip, "Aim the points along the path")), []);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 12, rng_seed: RngSeed::Fixed(6), failure_persistence: None, ..ProptestConfig::default() })]

    /// The values come from small sets, so that standstills, reversals and points on the wall occur often.
    #[test]
    fn any_fix_of_any_shot_leaves_a_valid_path_with_its_pins_and_no_more_errors(
        keys in prop::collection::vec((select(vec![0.1, 1.0, 3.0]), prop::array::uniform3(select(vec![0.0, 0.0, 10.0, 500.0])), select(vec![0, 170, -170]), any::<u8>()), 2..6),
        flags in any::<[bool; 4]>(),
        duration in select(vec![0.0, 0.0, 1.0, 20.0]),
    ) {
        let points: Vec<_> = keys.iter().scan(-0.1, |time, key| { *time += key.0; Some((*time, key.1)) }).collect();
        let more: Vec<_> = keys.iter().map(|key| format!(r#""rotation": [0, {}, 0], "pinned": {}"#, key.2, key.3 < 50)).collect();
        let settings = format!(r#""loop": {}, "useCubicSpline": {}, "orientToTangent": {}, "durationSeconds": {duration}"#, flags[0], flags[1], flags[2]);
        let rows: String = keys.iter().map(|(_, [x, y, z], yaw, _)| format!("{} {} {} 0 {yaw} 0\n", x / 100.0, y / 100.0, z / 100.0)).collect();
        let text = if flags[3] && flags[0] { format!("{}\n{rows}", keys.len()) } else { rail(&settings, &points, &more.iter().map(String::as_str).collect::<Vec<_>>()) };
        let input = input(&[&text, &walls(&[0.1]), &floor(-0.1)]);
        let found = findings(&input);
        let errors = |found: &[Finding]| found.iter().filter(|finding| finding.is_error()).count();
        let pins = |path: &AnyPath| Vec::from_iter(path.rail().into_iter().flat_map(|rail| rail.points.clone()).filter(|point| point.is_pinned()));
        // Laying points is slow, and the same for each speed jump and lurch.
        let targets = found.iter().filter(|finding| ![Code::SpeedJump, Code::Lurch].contains(&finding.code)).map(|finding| fix::for_finding(&input, &found, finding));
        for fix in targets.chain([fix::for_whole_path(&input, &found)]).flatten().flatten() {
            let Change::Path(path) = fix.change else { panic!("{}", fix.kind.title()) };
            let old_pins = pins(input.path.as_ref().unwrap());
if let Some(own) = path.as_move() {
let is_kept = |pin: &crate::rail::RailPoint| own.keys().iter().any(|key| key.is_pinned() && key.time_seconds == Some(pin.time_seconds));
prop_assert!(old_pins.iter().all(is_kept), "{:?}", own.keys());
} else {
prop_assert_eq!(pins(&path), old_pins);
}
            let now = findings(&ReviewInput { path: Some(path), ..input.clone() });
            prop_assert!(errors(&now) <= errors(&found));
        }
    }
}

#[test]
fn a_stretch_in_the_open_between_two_in_the_ground_is_not_pushed_under() {
    let heights = [300.0, -300.0, -300.0, -20.0, 15.0, -20.0, -300.0, -300.0, 300.0];
    let points: Vec<_> =
        (0..).zip(heights).map(|(nth, z)| (f64::from(nth), [420.0 + f64::from(nth) * 20.0, 0.0, z])).collect();
    let input = input(&[&rail(LINEAR, &points, &[]), &floor(0.0)]);
    let found = findings(&input);
    let crossings: Vec<_> = found.iter().filter(|finding| finding.is_error()).collect();
    assert_eq!(crossings.len(), 4);
    assert!(fix::for_finding(&input, &found, crossings[1]).is_err());
}

#[test]
fn a_move_whose_keys_no_longer_match_its_points_is_not_smoothed_over() {
    let stale = r#"{"move": {"keys": [{"timeSeconds": 0, "location": [0, 0, 0]}, {"timeSeconds": 1, "location": [50, 0, 0]}]},
        "points": [{"timeSeconds": 0, "location": [0, 0, 0]}, {"timeSeconds": 1, "location": [90, 0, 0]}]}"#;
    let refusal = crate::viewer::review::fix::for_smoothing(&input(&[stale]), &[]).unwrap_err().to_string();
    assert!(refusal.contains("Bake again to keep the keys, or Drop the move"), "{refusal}");
}
