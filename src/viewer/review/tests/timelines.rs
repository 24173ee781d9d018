//! The review covers all that a timeline shows: its blends, its followers, and each of its levels.

use super::*;
use crate::viewer::editor::{Command, Editor, Verdict};
use crate::viewer::review::fix::Change;
use crate::viewer::testing::{Gltf, editor_of_project};

/// A project with the path `a.json`, which stands at x = 10 m for 4 s and has a blend of 2 s. `more` holds its further
/// JSON keys. `walls.obj` is a wall at x = 2.5 m, and `route.json` goes from x = −12 m to 20 m in 16 s.
fn project(more: &str) -> Editor {
    let standing = rail(r#""blendSeconds": 2,"#, &along_x(&[(0.0, 1000.0), (4.0, 1000.0)]), &[]);
    let route = rail(LINEAR, &along_x(&[(0.0, -1200.0), (16.0, 2000.0)]), &[]);
    let files = [
        ("a.json", standing),
        ("route.json", route),
        ("walls.obj", walls(&[2.5])),
        ("far.obj", walls(&[900.0])),
        ("two.json", r#"{"players": [{}, {}]}"#.to_owned()),
    ];
    let files = files.each_ref().map(|(name, text)| (*name, text.as_bytes()));
    editor_of_project(&format!(r#"{{"paths": ["a.json"], {more}}}"#), &files)
}

fn input_of(editor: &Editor) -> ReviewInput {
    ReviewInput::of(editor.document().timeline(), Screen::default())
}

/// The time of each pass through a wall, to a hundredth of a second.
fn hits(editor: &Editor) -> Vec<f64> {
    of_code(&input_of(editor), Code::HitsLevel)
        .iter()
        .map(|finding| (finding.moment.seconds() * 100.0).round() / 100.0)
        .collect()
}

const GAMEPLAY: &str = r#""levels": ["walls.obj"], "gameplayCamera": {"location": [0, 0, 0], "blendSeconds": 4}"#;
const FOLLOWER: &str = r#""levels": ["walls.obj"], "subjects": [{"subjectId": "hero", "route": "route.json"}],
    "split": {"file": "two.json", "follows": {"P2": "hero"}, "chase": {"avoidWalls": false}}"#;

#[test]
fn the_blends_of_a_lone_path_are_reviewed_as_those_of_one_clip() {
    // The wall is a quarter of the way from the gameplay camera to the path.
    assert_eq!(hits(&project(GAMEPLAY)), [0.5, 7.0]);
    assert_eq!(
        hits(&project(&format!(r#"{GAMEPLAY}, "sequence": [{{"clipId": "a", "path": "a.json"}}]"#))),
        [0.5, 7.0]
    );
    assert_eq!(hits(&project(&GAMEPLAY.replace(r#""blendSeconds""#, r#""active": false, "blendSeconds""#))), [0.0; 0]);
}

#[test]
fn each_blend_of_a_lone_path_can_be_made_a_cut() {
    let input = input_of(&project(GAMEPLAY));
    let found = findings(&input);
    let changes = of_code(&input, Code::HitsLevel).into_iter();
    let changes: Vec<_> = changes.map(|hit| fix::for_finding(&input, &found, &hit).unwrap().remove(0).change).collect();
    let Change::Path(path) = &changes[0] else { panic!("{changes:?}") };
    assert_eq!(path.rail().unwrap().config.blend_seconds, 0.0);
    assert_eq!(changes[1], Change::BlendBack(0.0));
}

#[test]
fn a_follower_is_played_and_reviewed_to_the_end_of_their_route_whatever_is_active() {
    let mut editor = project(FOLLOWER);
    for id in Vec::from_iter(editor.document().paths().iter().map(|path| path.id)) {
        editor.apply(Command::ActivatePath(id));
        assert_eq!(editor.document().end().seconds(), 16.0);
        // The camera is 4 m behind a subject that walks at 2 m/s, so it has 18.5 m to go.
        assert_eq!(hits(&editor), [9.25]);
    }
}

#[test]
fn a_subject_is_watched_during_a_blend_if_both_sides_watch_it() {
    // The two cameras stand 5 m to each side of the subject, and face it. Halfway, the view faces past it.
    let facing = |x: f64, yaw: f64| {
        let point =
            |time| format!(r#"{{"timeSeconds": {time}, "location": [{x}, 100, 90], "rotation": [0, {yaw}, 0]}}"#);
        format!(r#"{{"points": [{}, {}]}}"#, point(0), point(4))
    };
    let (west, east) = (facing(-500.0, 1.0), facing(500.0, 179.0));
    for (first_watches, expected) in [(r#""hero""#, 1), ("", 0)] {
        let project = format!(
            r#"{{"paths": [{{"file": "w.json", "watch": [{first_watches}]}}, {{"file": "e.json", "watch": ["hero"]}}],
            "subjects": [{{"subjectId": "hero", "location": [0, 0, 0]}}], "sequence": [{{"clipId": "w", "path": "w.json"}},
            {{"clipId": "e", "path": "e.json", "startSeconds": 4, "blendSeconds": 2}}]}}"#
        );
        let editor = editor_of_project(&project, &[("w.json", west.as_bytes()), ("e.json", east.as_bytes())]);
        let found = of_code(&input_of(&editor), Code::SubjectOutOfFrame);
        assert_eq!(found.len(), expected, "{found:#?}");
        found.iter().for_each(|finding| near(finding.moment.seconds(), 5.0, 0.01));
    }
}

#[test]
fn the_verdict_names_a_level_that_is_hidden_or_was_not_opened() {
    let mut editor = project(r#""levels": ["walls.obj", "far.obj"]"#);
    let verdict = |editor: &mut Editor| {
        editor.receive_findings(Some(Default::default()));
        editor.verdict()
    };
    assert_eq!(verdict(&mut editor), Verdict::Complete);
    editor.rebase(|work| work.levels[0].content.placement.is_visible = false);
    let hidden = "a level is hidden in the project, so it was not tested for collisions";
    assert_eq!(verdict(&mut editor), Verdict::LevelLeftOut(hidden));
    editor.rebase(|work| {
        let level = work.levels.remove(0);
        work.missing
            .levels
            .push((0, crate::viewer::document::project::Entry::new(level.name.into(), level.content.placement)));
    });
    let missing = "a level of the project was not opened, so it was not tested for collisions";
    assert_eq!(verdict(&mut editor), Verdict::LevelLeftOut(missing));
}

#[test]
fn a_player_who_rides_a_path_beside_a_sequence_is_reviewed_while_they_see_it() {
    // The clip shows only the path's first second, to P1. P2 rides on, and meets the wall at 2.5 s.
    let through = rail(LINEAR, &along_x(&[(0.0, 0.0), (4.0, 400.0)]), &[]);
    for (seconds, expected) in [(3.0, &[2.5][..]), (2.0, &[])] {
        let project = format!(
            r#"{{"paths": ["a.json"], "levels": ["walls.obj"], "split": "two.json", "sequence": [{{"clipId": "a",
            "path": "a.json", "playRate": 0.25, "durationSeconds": {seconds}, "players": ["P1"]}}]}}"#
        );
        let wall = walls(&[2.5]);
        let files =
            [("a.json", through.as_bytes()), ("walls.obj", wall.as_bytes()), ("two.json", br#"{"players": [{}, {}]}"#)];
        assert_eq!(hits(&editor_of_project(&project, &files)), expected);
    }
}

#[test]
fn a_rider_who_waits_for_a_follower_is_hit_by_a_level_that_moves() {
    // A square of 2 m sweeps along Z through the origin at 6 s, when the path of 4 s has ended there.
    let mut level = Gltf::square();
    level.slide("sweep", 0, &[0.0, 12.0], &[[0.0, 0.0, -6.0], [0.0, 0.0, 6.0]]);
    let standing = rail("", &along_x(&[(0.0, 0.0), (4.0, 0.0)]), &[]);
    let route = rail(LINEAR, &along_x(&[(0.0, 5000.0), (10.0, 6000.0)]), &[]);
    let project = format!(r#"{{"paths": ["a.json"], {}}}"#, FOLLOWER.replace("walls.obj", "door.glb"));
    let (glb, split) = (level.glb(), br#"{"players": [{}, {}]}"#);
    let files =
        [("a.json", standing.as_bytes()), ("route.json", route.as_bytes()), ("door.glb", &glb), ("two.json", split)];
    assert_eq!(hits(&editor_of_project(&project, &files)), [6.0]);
}
