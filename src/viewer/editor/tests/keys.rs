//! Tests of the edits of a move, against worked values.

use super::*;
use crate::camera::Scalar;
use crate::diagnostic::Code;
use crate::rail::moves::{Aim, Key};
use crate::viewer::motion::moves::KeyChannel;
use crate::viewer::review::{ReviewInput, findings};

fn after(commands: impl IntoIterator<Item = Command>) -> Editor {
    let mut editor = editor(&[MOVE]);
    commands.into_iter().for_each(|command| editor.apply(command));
    assert_eq!(editor.messages.notice(), None);
    editor
}

fn keys(editor: &Editor) -> &[Key] {
    editor.document.active_move().unwrap().keys()
}

/// Each key's id and time. A floating key has a time of −1.
fn timed(editor: &Editor) -> Vec<(&str, f64)> {
    keys(editor).iter().map(|key| (key.id.as_str(), key.time_seconds.unwrap_or(-1.0))).collect()
}

fn select(index: usize) -> Command {
    Command::Select(Some(index))
}

fn dragged(held: usize, time_seconds: f64, ripples: bool) -> Command {
    TimeEdit::Move { held, time: PathTime(time_seconds), ripples, snaps: false }.into()
}

/// Where the shot at `time` shows a spot in a rail's axes, from (0, 0) at the top left to (1, 1).
fn in_picture(editor: &Editor, time: f64, spot: DVec3) -> DVec2 {
    let sample = editor.document.path().unwrap().sample(time);
    let way = spot - sample.position;
    let width = 2.0 * (sample.fov.to_radians() / 2.0).tan() * way.dot(sample.forward);
    DVec2::new(way.dot(sample.up.cross(sample.forward)) / width, -way.dot(sample.up) / (width * 9.0 / 16.0)) + 0.5
}

#[test]
fn flying_and_adding_six_views_gives_a_shot_with_nothing_to_mend() {
    let mut editor = editor(&["v 9e3 0 0\nv 9e3 1 0\nv 9e3 0 1\nf 1 2 3"]);
    editor.start_afresh();
    for (turn, seconds) in [(0.0, 0.0), (100.0, 0.02), (-900.0, 0.001), (0.0, 0.08), (300.0, 0.0), (50.0, 0.01)] {
        editor.apply(Command::Fly { look: DVec2::X * turn, travel: DVec3::X * seconds });
        editor.apply(ShapeEdit::AddFromView);
    }
    assert_eq!(keys(&editor).len(), 6);
    assert_eq!(findings(&ReviewInput::of(editor.document.timeline(), Screen::default())), []);
}

#[test]
fn a_key_passes_those_of_other_channels_but_not_of_its_own() {
    let editor = after([select(3), Command::Begin, dragged(3, 2.5, false), dragged(3, 1.0, false), Command::Commit]);
    assert_eq!(timed(&editor), [("gate", 0.0), ("zoom", 1.0), ("hall", 2.0), ("step", -1.0), ("exit", 4.0)]);
    assert_eq!(editor.selection.points(), [1]);
    assert_eq!(timed(&after([select(1), dragged(1, 9.0, false)]))[2], ("hall", 3.999));
    assert_eq!(timed(&after([select(3), dragged(3, 9.0, false)]))[3..], [("zoom", 4.0), ("exit", 4.0)]);
}

#[test]
fn a_ripple_takes_later_keys_along_and_only_a_dragged_key_stops_floating() {
    assert_eq!(
        timed(&after([select(1), dragged(1, 3.0, true)]))[1..],
        [("hall", 3.0), ("step", -1.0), ("zoom", 4.5), ("exit", 5.0)]
    );
    assert_eq!(timed(&after([select(2), dragged(2, 3.0, false)]))[2], ("step", 3.0));
    let pinned = after([select(4), ShapeEdit::Pin(true).into(), select(1), dragged(1, 3.0, true)]);
    assert_eq!(timed(&pinned)[3..], [("zoom", 3.75), ("exit", 4.0)]);
}

#[test]
fn a_hold_is_one_key_and_later_keys_cannot_be_dragged_into_it() {
    let mut editor = after([TimeEdit::Hold { index: 1, seconds: 1.5 }.into()]);
    assert_eq!((timed(&editor)[4], keys(&editor)[1].hold_seconds), (("exit", 5.5), 1.5));
    for time in [2.1, 2.75, 3.4] {
        near(editor.document.path().unwrap().sample(time).position.x, 400.0, 0.5);
    }
    times(&mut editor, [select(2), dragged(2, 0.0, false)]);
    assert_eq!(timed(&editor)[2], ("step", 3.501));
}

#[test]
fn landing_brings_the_whole_pose_to_the_marker_and_keeps_the_length() {
    for (now, target) in [(1.0, 1.25), (2.0, 1.5), (3.0, 1.0)] {
        let mut editor = after([Command::Seek(TimelineTime(now))]);
        let before = editor.sample().unwrap();
        editor.apply(TimeEdit::Land(TimelineTime(target)));
        let landed = editor.sample().unwrap();
        assert_eq!((landed.time_seconds, editor.document.duration_seconds()), (target, 4.0));
        near(landed.position.distance(before.position), 0.0, 2.0);
        near(landed.degrees_from(&before), 0.0, 0.2);
    }
}

#[test]
fn a_new_fov_zooms_from_the_key_before_even_within_the_last_hold() {
    let editor = after([
        TimeEdit::Hold { index: 4, seconds: 2.0 }.into(),
        Command::Seek(TimelineTime(6.0)),
        ShapeEdit::Insert.into(),
        ShapeEdit::SetScalar(Scalar::FOV, 30.0).into(),
    ]);
    let [start, middle, end] = [4.0, 5.0, 6.0].map(|time| editor.document.path().unwrap().sample(time));
    for (sample, fov) in [(start, 60.0), (middle, 45.0), (end, 30.0)] {
        near(sample.fov, fov, 0.1);
        near(sample.position.x, 1000.0, 1.0);
    }
    let mut moved = editor;
    times(&mut moved, [select(4), ShapeEdit::Move(DVec3::Z * 50.0).into()]);
    assert_eq!(keys(&moved)[5].location, Some(DVec3::new(1000.0, 0.0, 220.0)), "the end of the wait goes along");
}

#[test]
fn aiming_keeps_the_camera_on_a_spot_wherever_it_is_framed() {
    let spot = DVec3::new(1200.0, 900.0, 300.0);
    let aim = || Command::from(ShapeEdit::Aim(DVec3::new(12.0, 3.0, 9.0)));
    let at = DVec2::new(0.25, 0.7);
    let editor = after([
        aim(),
        KeyEdit::FrameTarget {
            like: crate::rail::moves::Aim::Place { location: spot, at: DVec2::splat(0.5), extras: Default::default() },
            at,
        }
        .into(),
    ]);
    for step in 0..=40 {
        near(in_picture(&editor, f64::from(step) / 10.0, spot).distance(at), 0.0, 0.003);
    }
    let from_one = after([select(1), aim()]);
    assert_eq!(
        keys(&from_one).iter().map(|key| key.spot().is_some()).collect::<Vec<_>>(),
        [false, true, true, false, false]
    );
    let turned = after([select(1), aim(), ShapeEdit::SetAngle(1, 5.0).into()]);
    assert_eq!(keys(&turned)[1].aim, None::<Aim>);
}

#[test]
fn a_speed_is_met_or_becomes_the_highest_that_can_be() {
    let speed_at_hall = |speed| {
        let editor = after([KeyEdit::Speed(1, speed).into()]);
        assert_eq!(editor.document.any_path().unwrap().warnings(), []);
        editor.document.active_move().unwrap().curve.speed_at(2.0)
    };
    near(speed_at_hall(Some(0.0)), 0.0, 1e-9);
    near(speed_at_hall(Some(123.0)), 123.0, 1e-9);
    // Three times the mean speed of the slower side, which goes 400 cm in 2 s.
    near(speed_at_hall(Some(5000.0)), 600.0, 0.02);
}

#[test]
fn keys_are_inserted_copied_and_deleted_without_losing_the_ends_or_an_event() {
    let inserted = after([Command::Seek(TimelineTime(1.0)), ShapeEdit::Insert.into()]);
    assert_eq!(
        Vec::from_iter(KeyChannel::all().filter(|&channel| keys(&inserted)[1].sets(channel))),
        [KeyChannel::Place]
    );
    assert_eq!(timed(&after([select(4), ShapeEdit::Duplicate.into()]))[5], ("k1", 6.0));
    let deleted = after([select(4), ShapeEdit::Delete.into()]);
    assert!(keys(&deleted)[3].location.is_some());
    assert!(deleted.document.duration_seconds() == 3.5);
    for editor in [inserted, deleted] {
        let with_events = editor
            .document
            .rail()
            .unwrap()
            .points
            .iter()
            .filter(|point| point.extras.iter().any(|(key, _)| key == "event"));
        assert_eq!(with_events.map(|point| point.id.as_str()).collect::<Vec<_>>(), ["hall"]);
    }
}

#[test]
fn a_stale_bake_plays_its_points_until_it_is_baked_again_or_dropped() {
    let baked = crate::format::write_rail(editor(&[MOVE]).document.rail().unwrap());
    let stale = baked.replacen("1000", "2000", 1);
    let end_after = |edits: &[KeyEdit]| {
        let mut editor = editor(&[&stale]);
        edits.iter().for_each(|edit| editor.apply(edit.clone()));
        let opened = editor.document.active().unwrap();
        (
            opened.content.camera().sample(4.0).position.x,
            opened.issues().iter().filter(|issue| issue.code == Code::StaleBake).count(),
        )
    };
    assert_eq!(end_after(&[]), (1000.0, 1));
    assert_eq!(end_after(&[KeyEdit::BakeAgain]), (2000.0, 0));
    assert_eq!(end_after(&[KeyEdit::DropMove]), (1000.0, 0));
}

#[test]
fn landing_the_last_key_takes_the_time_from_its_hold() {
    let editor = after([
        TimeEdit::Hold { index: 4, seconds: 3.0 }.into(),
        Command::Seek(TimelineTime(4.0)),
        TimeEdit::Land(TimelineTime(5.0)).into(),
    ]);
    assert_eq!((timed(&editor)[4], keys(&editor)[4].hold_seconds), (("exit", 5.0), 2.0));
    assert_eq!(editor.document.duration_seconds(), 7.0);
}
