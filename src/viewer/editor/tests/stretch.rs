//! Tests of stretching a group with a ripple, on a rail, a move and a `.SPL`.

use super::timing::{EVEN, after, point_times, timed};
use super::*;
use crate::rail::moves::Key;
use crate::spl::SplConfig;
use crate::viewer::motion::smoothing::{SmoothOptions, smooth_path};

fn stretch(edge: Direction, time_seconds: f64, ripples: bool) -> TimeEdit {
    TimeEdit::Stretch { edge, time: PathTime(time_seconds), ripples, snaps: true }
}

fn stretched(text: &str, group: &[usize], edit: TimeEdit) -> Editor {
    let mut editor = editor(&[text]);
    editor.apply(Command::SetSelection(Selection::of(group.iter().copied())));
    editor.apply(edit);
    editor
}

fn keys(editor: &Editor) -> &[Key] {
    editor.document.active_move().unwrap().keys()
}

fn key_times(editor: &Editor) -> Vec<f64> {
    editor.document.active_move().unwrap().curve.key_times.clone()
}

#[test]
fn a_rippled_stretch_keeps_the_gaps_after_the_group() {
    assert_eq!(after(&EVEN, &[0, 1, 2], stretch(Forward, 6.0, true)), [0.0, 3.0, 6.0, 7.0, 8.0]);
    assert_eq!(after(&EVEN, &[0, 1, 2], stretch(Forward, 1.0, true)), [0.0, 0.5, 1.0, 2.0, 3.0]);
}

#[test]
fn a_rippled_stretch_by_the_first_bracket_keeps_the_start_and_moves_what_is_later() {
    assert_eq!(after(&EVEN, &[1, 2, 3], stretch(Back, 0.0, true)), [0.0, 1.0, 2.5, 4.0, 5.0]);
}

#[test]
fn a_rippled_stretch_takes_along_the_points_within_the_group_and_fades_toward_a_pin() {
    assert_eq!(after(&EVEN, &[0, 2], stretch(Forward, 4.0, true)), [0.0, 2.0, 4.0, 5.0, 6.0]);
    assert_eq!(after(&[0.0, 1.0, 2.0, -3.0, 4.0], &[0, 1], stretch(Forward, 2.0, true)), [0.0, 2.0, 2.5, 3.0, 4.0]);
}

#[test]
fn a_rippled_stretch_keeps_a_later_hold_and_the_tail() {
    let mut editor = timed(&EVEN);
    editor.apply(TimeEdit::Hold { index: 3, seconds: 1.0 });
    let config = RailConfig { duration_seconds: 7.0, ..editor.document.rail().unwrap().config.clone() };
    editor.apply(Edit::SetRailConfig(config));
    times(&mut editor, [Command::SetSelection(Selection::of([0, 1])), stretch(Forward, 3.0, true).into()]);
    assert_eq!(point_times(&editor)[3], 5.0);
    assert_eq!(editor.document.path().unwrap().hold_seconds(3), Some(1.0));
    assert_eq!(editor.document.duration_seconds(), 9.0);
}

#[test]
fn a_cut_at_the_end_of_a_stretched_group_stays_a_cut() {
    let mut editor = timed(&[0.0, 1.0, 1.9999, 2.0, 3.0]);
    times(&mut editor, [Command::SetSelection(Selection::of([0, 1, 2])), stretch(Forward, 4.0, true).into()]);
    assert_eq!(point_times(&editor), [0.0, 2.0, 3.9999, 4.0, 5.0]);
}

#[test]
fn a_stretch_that_is_stopped_by_the_next_point_says_how_to_go_on() {
    for text in [RAIL, MOVE] {
        assert!(stretched(text, &[0, 1], stretch(Forward, 9.0, false)).messages.remark().unwrap().contains("Shift"));
        assert_eq!(stretched(text, &[0, 1], stretch(Forward, 2.5, false)).messages.remark(), None);
    }
}

#[test]
fn a_rippled_stretch_of_keys_moves_the_later_keys_of_every_channel() {
    let editor = stretched(MOVE, &[0, 1], stretch(Forward, 5.0, true));
    let times: Vec<_> = keys(&editor).iter().map(|key| key.time_seconds).collect();
    assert_eq!(times, [Some(0.0), Some(5.0), None, Some(6.5), Some(7.0)]);
}

#[test]
fn a_stretch_scales_the_holds_and_the_set_speeds_within_the_group() {
    let text = r#"{"move": {"keys": [{"timeSeconds": 0, "location": [0, 0, 170]},
        {"timeSeconds": 1, "location": [100, 0, 170], "speed": 120},
        {"timeSeconds": 2, "location": [200, 0, 170], "holdSeconds": 0.5},
        {"timeSeconds": 4, "location": [300, 0, 170], "holdSeconds": 0.5},
        {"timeSeconds": 6, "location": [400, 0, 170]}]}}"#;
    let editor = stretched(text, &[0, 1, 2, 3], stretch(Forward, 8.0, true));
    assert_eq!(key_times(&editor), [0.0, 2.0, 4.0, 8.0, 10.0]);
    assert_eq!(keys(&editor)[1].speed, Some(60.0));
    assert_eq!([2, 3].map(|index| keys(&editor)[index].hold_seconds), [1.0, 0.5]);
}

#[test]
fn the_end_of_a_group_that_stays_does_so_even_if_it_floats() {
    let before = key_times(&editor(&[MOVE]))[2];
    assert_eq!(key_times(&stretched(MOVE, &[2, 4], stretch(Forward, 8.0, true)))[2], before);
}

/// A `.SPL` of `count` points around a circle.
fn ring(count: u32) -> String {
    let point = |index: u32| {
        let (sin, cos) = (f64::from(index) / f64::from(count) * std::f64::consts::TAU).sin_cos();
        format!("{:.0} 200 {:.0} 0 {} 0\n", 5000.0 * cos, 5000.0 * sin, index % 7)
    };
    format!("{count}\n{}", String::from_iter((0..count).map(point)))
}

#[test]
fn three_segments_of_a_spl_are_slowed_together_through_the_same_points() {
    for count in [8, 60] {
        let editor = stretched(&ring(count), &[2, 3, 4, 5], stretch(Forward, 8.0, true));
        let expected: Vec<_> =
            [0.0, 1.0, 2.0, 4.0, 6.0].into_iter().chain((5..=count).map(|index| f64::from(index) + 3.0)).collect();
        assert_eq!(key_times(&editor), expected);
        let [spl, slowed] = [0, 1].map(|index| editor.document.paths()[index].content.camera());
        for (index, &time) in expected.iter().enumerate() {
            let [old, new] = [spl.pose(&spl.sample(index as f64)), slowed.pose(&slowed.sample(time))];
            // The baked points only approximate the move, here by centimetres in a ring of 10 km.
            near(old.position.distance(new.position), 0.0, 0.1);
            near(old.forward.distance(new.forward), 0.0, 1e-3);
        }
        assert!(slowed.is_looping());
        assert!(!editor.document.paths()[0].is_edited);
    }
}

#[test]
fn a_spl_becomes_the_move_that_make_smooth_gives() {
    let spl = editor(&[SPL]).document.any_path().unwrap().clone();
    let smooth = smooth_path(&spl, SmoothOptions::default()).unwrap().path;
    let own = crate::viewer::motion::key_edits::move_of_spl(&spl).unwrap();
    for time in [0.0, 0.3, 1.7, 3.9] {
        let [a, b] = [&smooth, &own].map(|path| path.camera().sample(time));
        near(a.position.distance(b.position), 0.0, 0.1);
        near(a.fov, b.fov, 1e-9);
    }
}

#[test]
fn a_spl_stays_as_it_is_if_no_time_changes() {
    assert_eq!(stretched(SPL, &[1, 2], stretch(Forward, 2.0, true)).document.paths().len(), 1);
    assert_eq!(stretched(SPL, &[1], stretch(Forward, 3.0, true)).document.paths().len(), 1);
}

#[test]
fn a_move_remembers_the_segment_seconds_of_its_spl() {
    let mut editor = editor(&[SPL, RAIL]);
    let [spl, rail] = [0, 1].map(|index| editor.document.paths()[index].id);
    let config = editor.document.any_path().unwrap().spl().unwrap().config().clone();
    editor.apply(Edit::SetSplConfig(SplConfig { segment_seconds: 0.5, ..config }));
    times(&mut editor, [Command::SetSelection(Selection::of([1, 2])), stretch(Forward, 3.0, true).into()]);
    let made = editor.document.active().unwrap().id;
    times(&mut editor, [Command::Undo, Command::Redo, Edit::ClosePath(spl).into()]);
    assert_eq!([made, rail].map(|id| editor.document.work().spl_segment_seconds(id)), [Some(0.5), None]);
}
