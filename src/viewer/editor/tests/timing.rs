//! Tests of the edits that change the times of a rail's points.

use super::*;
use crate::rail::RailPath;
use crate::viewer::document::TimeGrid;

/// A cubic rail along X, with a metre between points at these times. A negative time is that of a pinned point.
pub(super) fn timed(times: &[f64]) -> Editor {
    let point = |(index, time): (usize, &f64)| {
        format!(r#"{{"timeSeconds": {}, "location": [{index}00.0, 0, 170], "pinned": {}}}"#, time.abs(), *time < 0.0)
    };
    let points: Vec<_> = times.iter().enumerate().map(point).collect();
    editor(&[&format!(r#"{{"points": [{}]}}"#, points.join(",")).replace("[000.0", "[0")])
}

pub(super) fn point_times(editor: &Editor) -> Vec<f64> {
    editor.document.rail().unwrap().points.iter().map(|point| point.time_seconds).collect()
}

/// Selects the `selected` points, applies `edit`, and returns the resulting times.
pub(super) fn after(times: &[f64], selected: &[usize], edit: TimeEdit) -> Vec<f64> {
    let mut editor = timed(times);
    editor.apply(Command::SetSelection(Selection::of(selected.iter().copied())));
    editor.apply(edit);
    point_times(&editor)
}

pub(super) const EVEN: [f64; 5] = [0.0, 1.0, 2.0, 3.0, 4.0];

fn moved(held: usize, time_seconds: f64, ripples: bool) -> TimeEdit {
    TimeEdit::Move { held, time: PathTime(time_seconds), ripples, snaps: true }
}

#[test]
fn a_group_moves_as_one_and_stops_a_frame_short_of_any_neighbour() {
    assert_eq!(after(&EVEN, &[1, 2], moved(1, 1.5, false)), [0.0, 1.5, 2.5, 3.0, 4.0]);
    assert_eq!(after(&EVEN, &[1, 2], moved(1, 9.0, false)), [0.0, 59.0 / 30.0, 89.0 / 30.0, 3.0, 4.0]);
    assert_eq!(after(&[1.0, 2.0, 3.0], &[0, 1], moved(1, -5.0, false)), [0.0, 1.0, 3.0]);
}

#[test]
fn a_ripple_takes_all_later_points_along_as_far_as_a_pin() {
    assert_eq!(after(&EVEN, &[1], moved(1, 9.0, true)), [0.0, 9.0, 10.0, 11.0, 12.0]);
    assert_eq!(after(&[0.0, 1.0, 2.0, -3.0, 4.0], &[1], moved(1, 2.0, true)), [0.0, 2.0, 2.5, 3.0, 4.0]);
    assert_eq!(after(&[0.0, -1.0, 2.0], &[1], moved(1, 1.5, false)), [0.0, 1.0, 2.0]);
}

#[test]
fn a_group_is_stretched_from_its_other_end() {
    let stretch =
        |edge, time_seconds| TimeEdit::Stretch { edge, time: PathTime(time_seconds), ripples: false, snaps: false };
    assert_eq!(after(&EVEN, &[2, 3, 4], stretch(Forward, 8.0)), [0.0, 1.0, 2.0, 5.0, 8.0]);
    assert_eq!(after(&EVEN, &[2, 3, 4], stretch(Back, 3.0)), [0.0, 1.0, 3.0, 3.5, 4.0]);
    assert!(after(&EVEN, &[1, 2, 3], stretch(Forward, 0.0)).is_sorted_by(|a, b| a < b));
}

#[test]
fn the_whole_rail_is_scaled_from_its_last_pin() {
    assert_eq!(after(&EVEN, &[], TimeEdit::ScaleTo(10.0)), [0.0, 2.5, 5.0, 7.5, 10.0]);
    assert_eq!(after(&[0.0, 1.0, -2.0, 3.0, 4.0], &[], TimeEdit::ScaleTo(10.0)), [0.0, 1.0, 2.0, 6.0, 10.0]);
    let mut tailed = editor(&[&RAIL.replacen('{', r#"{"durationSeconds": 5,"#, 1)]);
    tailed.apply(TimeEdit::ScaleTo(10.0));
    assert_eq!((point_times(&tailed), tailed.document.duration_seconds()), (vec![0.0, 4.0, 8.0], 10.0));
    let mut looped = editor(&[SPL]);
    looped.apply(TimeEdit::ScaleTo(10.0));
    assert_eq!(looped.document.any_path().unwrap().settings().segment_seconds, 2.5);
}

#[test]
fn a_landed_moment_comes_at_the_marker_and_far_points_stay() {
    for (times, now, marker, kept) in [
        (&EVEN[..], 1.25, 1.6, &[0, 3, 4][..]),
        (&EVEN, 2.0, 2.4, &[0, 1, 3, 4]),
        (&EVEN, 1.5, 3.5, &[0, 4]),
        (&EVEN, 0.5, 0.75, &[0, 2, 3, 4]),
        (&EVEN, 3.5, 3.25, &[0, 1, 2, 4]),
        (&EVEN, 4.0, 6.0, &[0]),
        (&EVEN, 2.5, 7.0, &[0]),
        (&[0.0, 4.0], 1.0, 2.0, &[0]),
        (&[0.0, -1.0, 2.0, -3.0], 1.5, 1.75, &[0, 1, 3]),
    ] {
        let mut editor = timed(times);
        let (moment, before) = (
            editor.document.timeline().at(TimelineTime(now), Screen::default()).camera.pose().position,
            point_times(&editor),
        );
        crate::viewer::editor::tests::times(
            &mut editor,
            [Command::Seek(TimelineTime(now)), TimeEdit::Land(TimelineTime(marker)).into()],
        );
        assert_eq!((editor.playhead.time.seconds(), editor.messages.remark()), (marker, None), "{times:?} {now}");
        near(
            editor
                .document
                .timeline()
                .at(TimelineTime(marker), Screen::default())
                .camera
                .pose()
                .position
                .distance(moment),
            0.0,
            1e-7,
        );
        assert!(kept.iter().all(|&index| point_times(&editor)[index] == before[index]), "{:?}", point_times(&editor));
    }
    let mut walled = timed(&[0.0, 1.0, -2.0, 3.0]);
    crate::viewer::editor::tests::times(
        &mut walled,
        [Command::Seek(TimelineTime(0.5)), TimeEdit::Land(TimelineTime(2.5)).into()],
    );
    assert!(walled.messages.remark().is_some());
    assert!(walled.history.undo_name().is_none());
}

#[test]
fn a_hold_stands_truly_still_and_no_f32_time_sees_the_spline_swing() {
    for index in 0..5 {
        let mut editor = timed(&EVEN);
        editor.apply(TimeEdit::Hold { index, seconds: 1.5 });
        let (path, start) = (editor.document.path().unwrap(), index as f64);
        assert_eq!((path.duration_seconds(), path.hold_seconds(index)), (5.5, Some(1.5)));
        // Narrow every time and the clock to `f32`, as a game engine would.
        let mut narrowed = editor.document.rail().unwrap().clone();
        narrowed.points.iter_mut().for_each(|point| point.time_seconds = f64::from(point.time_seconds as f32));
        let narrowed = RailPath::new(narrowed).unwrap();
        let ends = [(start as f32).max(1e-9).next_up(), (start as f32 + 1.5).next_down()].map(f64::from);
        for time in (0..=90).map(|frame| start + f64::from(frame) / 60.0).chain(ends) {
            for path in [path, &narrowed] {
                assert_eq!(path.sample(time).position.x, start * 100.0, "at {time}");
            }
        }
        let line = editor.document.line();
        assert!(line.speeds[1] < 200.0, "{:?} {}", line.speeds, line.length);
        assert!((line.length - 400.0).abs() < 1e-6, "{:?} {}", line.speeds, line.length);

        editor.apply(TimeEdit::Hold { index, seconds: 0.0 });
        assert!(!editor.document.active().unwrap().is_edited);
    }
}

#[test]
fn a_hold_stays_a_hold_when_it_is_retimed_or_moved() {
    let mut editor = timed(&EVEN);
    times(
        &mut editor,
        [TimeEdit::Hold { index: 1, seconds: 1.0 }.into(), TimeEdit::ScaleTo(50.0).into(), Command::Select(Some(3))],
    );
    assert_eq!(editor.selection.points(), [4], "an inner point stands for its end");
    times(&mut editor, [moved(4, 25.0, false).into(), ShapeEdit::Move(DVec3::Y * 50.0).into()]);
    let path = editor.document.path().unwrap();
    assert_eq!((path.hold_seconds(1), path.sample(17.0).position.y), (Some(15.0), 50.0));
}

#[test]
fn a_time_snaps_to_a_marker_then_a_beat_then_a_frame() {
    let mut editor = timed(&EVEN);
    let time_grid =
        TimeGrid { frames_per_second: 24.0, beats_per_minute: 100.0, first_beat_seconds: 0.05, markers: Vec::new() };
    times(&mut editor, [Edit::SetTimeGrid(time_grid).into(), Command::Seek(TimelineTime(1.3)), Edit::AddMarker.into()]);
    let snapped = [1.26, 0.62, 0.9].map(|time| editor.document.time_grid().snap(TimelineTime(time), 0.05));
    assert_eq!(snapped, [31.0 / 24.0, 0.65, 22.0 / 24.0].map(TimelineTime));
}

#[test]
fn a_drag_is_one_step_from_where_it_began_and_can_be_cancelled() {
    let mut editor = timed(&EVEN);
    let drag =
        |end| [Command::Select(Some(1)), Command::Begin, moved(1, 9.0, false).into(), moved(1, 1.5, false).into(), end];
    times(&mut editor, drag(Command::Abort));
    assert_eq!((point_times(&editor), editor.history.undo_name()), (EVEN.into(), None));
    times(&mut editor, drag(Command::Pause));
    assert_eq!(editor.ghost().unwrap().camera().point(1).0, 1.0);
    times(&mut editor, [Command::Commit, Command::Undo]);
    assert_eq!((point_times(&editor), editor.history.undo_name(), editor.ghost()), (EVEN.into(), None, None));
    editor.apply(Command::Redo);
    assert_eq!(point_times(&editor)[1], 1.5);
}

/// A rail as a sequence is baked to. It cuts at 2 s, and the points on both sides of the cut are there twice.
fn with_baked_cut() -> Editor {
    let tick = |ticks: i32| f64::from(f32::from_bits(2_f32.to_bits().wrapping_add_signed(ticks)));
    let times = [0.0, 1.0, tick(-2), tick(-1), 2.0, tick(1), 3.0, 4.0];
    let point = |(time, x): (f64, i32)| format!(r#"{{"timeSeconds": {time}, "location": [{x}, 0, 170]}}"#);
    let points: Vec<_> = times.into_iter().zip([0, 100, 200, 200, 900, 900, 1000, 1100]).map(point).collect();
    editor(&[&format!(r#"{{"points": [{}]}}"#, points.join(","))])
}

#[test]
fn the_four_points_of_a_baked_cut_stay_neighbours_after_each_edit_of_times() {
    let stretch = TimeEdit::Stretch { edge: Forward, time: PathTime(5.0), ripples: true, snaps: false };
    for (selected, edit, cut_seconds) in [
        (&[][..], TimeEdit::ScaleTo(20.0), 10.0_f32),
        (&[], TimeEdit::ScaleTo(1.3), 0.65),
        (&[], TimeEdit::Set { index: 2, time: PathTime(2.5) }, 2.5),
        (&[5], moved(5, 1.5, false), 1.5),
        (&[1], moved(1, 8.0, true), 9.0),
        (&[0, 1, 2, 3, 4, 5], stretch, 5.0),
    ] {
        let mut editor = with_baked_cut();
        editor.apply(Command::SetSelection(Selection::of(selected.iter().copied())));
        editor.apply(edit);
        let ticks: Vec<_> = point_times(&editor)[2..6].iter().map(|&time| (time as f32).to_bits()).collect();
        let tick = cut_seconds.to_bits();
        assert_eq!(ticks, [tick - 2, tick - 1, tick, tick + 1], "{edit:?}");
    }
}

#[test]
fn an_end_of_a_baked_cut_is_moved_and_deleted_with_its_repeat() {
    let mut editor = with_baked_cut();
    let xs =
        |editor: &Editor| Vec::from_iter(editor.document.rail().unwrap().points.iter().map(|point| point.location.x));
    editor.apply(Command::Select(Some(5)));
    editor.apply(ShapeEdit::SetPosition(0, 800.0));
    assert_eq!(xs(&editor), [0.0, 100.0, 200.0, 200.0, 800.0, 800.0, 1000.0, 1100.0]);
    editor.apply(ShapeEdit::Delete);
    assert_eq!(xs(&editor), [0.0, 100.0, 200.0, 200.0, 1000.0, 1100.0]);
}
