//! Tests of edits to a path whose clip starts late, so that its own times are not the timeline's.

use super::*;
use crate::viewer::testing::editor_of_project;

/// `path` in a clip that starts at 10.01 s, with a marker 2 s into that, and a subject who walks a route.
fn in_late_clip(path: &str) -> Editor {
    let project = r#"{"paths": ["a.json"], "sequence": [{"path": "a.json", "startSeconds": 10.01}],
        "markers": [{"timeSeconds": 12.01}], "subjects": [{"subjectId": "w", "route": "walk.json"}]}"#;
    editor_of_project(project, &[("a.json", path.as_bytes()), ("walk.json", RAIL.as_bytes())])
}

#[test]
fn a_key_is_on_a_marker_if_its_clip_shows_it_there() {
    let mut editor = in_late_clip(MOVE);
    editor.apply(TimeEdit::ScaleTo(8.0));
    assert!(editor.messages.remark().is_some_and(|remark| remark.contains("off its marker")));
}

#[test]
fn a_new_point_snaps_to_a_frame_of_the_timeline() {
    let mut editor = in_late_clip(RAIL);
    times(&mut editor, [Command::Select(Some(0)), ShapeEdit::Duplicate.into()]);
    // Halfway to the next point is 11.01 s, and the nearest frame is at 11 s.
    near(editor.document.path().unwrap().point(1).0, 0.99, 1e-9);
}

#[test]
fn a_watch_is_in_the_shots_own_time_even_while_a_route_is_edited() {
    let mut editor = in_late_clip(RAIL);
    editor.apply(Command::ActivatePath(editor.document.paths()[1].id));
    editor.apply(Command::SetRange(Back, Some(TimelineTime(11.01))));
    editor.apply(Command::SetRange(Forward, Some(TimelineTime(13.01))));
    editor.apply(SubjectEdit::Watch("w".to_owned()));
    assert_eq!(editor.document.paths()[0].watches[0].ends, [1.0, 3.0].map(|time| Some(PathTime(time))));
}
