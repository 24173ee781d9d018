//! Tests that nothing is reviewed or measured across a cut, and that retiming preserves cuts.

use super::*;
use crate::diagnostic::Code;
use crate::viewer::editor::{Command, TimeEdit};
use crate::viewer::math::PathTime;
use crate::viewer::motion::{rates, retime};

/// 1 m/s along X, with a jump from 1 m to 20 m and a half turn that takes `seconds` and ends at 1 s.
fn with_jump(seconds: f64) -> String {
    let turned = r#""rotation": [0, 170, 0]"#;
    let points = along_x(&[(0.0, 0.0), (1.0 - seconds, 100.0 - 100.0 * seconds), (1.0, 2000.0), (2.0, 2100.0)]);
    rail(LINEAR, &points, &["", "", turned, turned])
}

fn cut_times(text: &str) -> Vec<f64> {
    input(&[text]).path.unwrap().camera().cut_times().collect()
}

#[test]
fn a_cut_is_under_a_millisecond_and_over_ten_times_as_fast_as_both_sides() {
    assert_eq!([0.0009, 0.001].map(|seconds| cut_times(&with_jump(seconds))), [vec![1.0], vec![]]);
    // The sides run at 100 and 200 cm/s.
    let step = |jump: f64| {
        rail(LINEAR, &along_x(&[(0.0, 0.0), (1.0, 100.0), (1.0005, 100.0 + jump), (2.0005, 300.0 + jump)]), &[])
    };
    assert_eq!([1.01, 0.99].map(|jump| cut_times(&step(jump)).len()), [1, 0]);
    let turn = rail(LINEAR, &along_x(&[(0.0, 0.0), (1.0, 0.0), (1.0005, 0.0)]), &["", "", r#""rotation": [0, 90, 0]"#]);
    assert_eq!(cut_times(&turn), [1.0005]);
}

#[test]
fn nothing_is_found_within_a_cut_but_both_shots_are_reviewed() {
    let players = r#"{"players": [{}, {"cameraOffset": [0, 300, 0], "offsetSpace": "camera"}]}"#;
    assert_eq!(findings(&input(&[&with_jump(0.0005), &walls(&[10.0]), players])), []);
    finds(&[&with_jump(0.0005), &walls(&[0.5, 10.0, 20.5])], Code::HitsLevel, &[[0.5; 2], [1.5; 2]]);
    let codes: Vec<_> = findings(&input(&[&with_jump(0.01), &walls(&[10.0])])).iter().map(|found| found.code).collect();
    assert!([Code::HitsLevel, Code::SpeedJump, Code::FastPan].iter().all(|code| codes.contains(code)), "{codes:?}");
    let aside = [(0.0, [0.0; 3]), (1.0, [100.0, 0.0, 0.0]), (1.0005, [0.0, 900.0, 0.0]), (2.0, [-100.0, 900.0, 0.0])];
    assert_eq!(findings(&input(&[&rail(&format!(r#"{LINEAR}, "orientToTangent": true"#), &aside, &[])])), []);
}

#[test]
fn no_curve_is_scaled_by_a_cut() {
    let editor = editor(&[&with_jump(0.0005)]);
    let (path, track) = (editor.document().path().unwrap(), editor.document().line());
    for time in [0.9995, 0.9997, 1.0] {
        let rates::Measures { speed, turn_rate, .. } = rates::measure(path, time);
        near(speed, 100.0, 1e-6);
        near(turn_rate, 0.0, 1e-6);
    }
    near(track.speeds[1], 100.0, 1e-6);
    near(track.length, 199.95, 1e-6);
    assert_eq!(track.line_points.iter().filter(|line_point| line_point.is_after_cut).count(), 1);
}

#[test]
fn a_cut_stays_as_short_through_each_retiming_and_has_no_constant_speed() {
    for seconds in [0.0005, f64::from(f32::EPSILON) / 2.0] {
        let width = |path: &AnyPath| {
            let cut = path.camera().segment(1);
            assert!(path.camera().is_cut(1), "{cut:?}");
            assert!(cut.is_between_ticks() == (seconds < 1e-6), "{cut:?}");
            cut.end_seconds
        };
        for (edit, end) in [
            (TimeEdit::ScaleTo(14.0), 7.0),
            (TimeEdit::Set { index: 2, time: PathTime(0.5) }, 0.5),
            (TimeEdit::Move { held: 1, time: PathTime(1.5), ripples: false, snaps: true }, 1.5),
        ] {
            let mut editor = editor(&[&with_jump(seconds)]);
            editor.apply(Command::Select(Some(1)));
            editor.apply(edit);
            near(width(editor.document().any_path().unwrap()), end, 1e-9);
        }
        let path = input(&[&with_jump(seconds)]).path.unwrap();
        let slower = AnyPath::new(retime::scaled(&path, 14.0).unwrap().into(), 1.0).unwrap();
        near(width(&slower), 7.0, 1e-9);
        for refusal in [retime::constant_speed(&path), retime::by_distance(&path), retime::eased(&path)] {
            assert!(refusal.err().unwrap().to_string().contains("cut at 1 s"));
        }
    }
}
