//! A dismissal covers a finding only while that is about the same mesh, and lasts at most twice as long.

use serde_json::{Value, json};

use super::*;
use crate::viewer::editor::{Edit, Editor};
use crate::viewer::files::project::dismissals;
use crate::viewer::testing::editor_of_project;

/// The camera slides from 4 m on one side of a statue to 4 m on the other in 8 s, at 10 m from it. Halfway between the
/// two stands a pane of this `name` and `width` in metres, which so hides the statue for 2 s for each metre.
fn hidden_by(name: &str, width: f64, dismissed: &[Value]) -> Editor {
    let path = rail(LINEAR, &[(0.0, [0.0, -400.0, 100.0]), (8.0, [0.0, 400.0, 100.0])], &[]);
    let side = width / 2.0;
    let pane = format!("o {name}\nv 5 -9 -{side}\nv 5 9 -{side}\nv 5 9 {side}\nv 5 -9 {side}\nf 1 2 3 4\n");
    let project = json!({"levels": ["pane.obj"], "subjects": [{"subjectId": "statue", "location": [1000, 0, 0]}],
        "paths": [{"file": "a.json", "watch": ["statue"], "dismissed": dismissed}]});
    editor_of_project(&project.to_string(), &[("a.json", path.as_bytes()), ("pane.obj", pane.as_bytes())])
}

fn hidden(editor: &Editor) -> Finding {
    of_code(&ReviewInput::of(editor.document().timeline(), Screen::default()), Code::SubjectHidden).remove(0)
}

fn is_dismissed(editor: &Editor) -> bool {
    hidden(editor).is_dismissed(editor.document().timeline())
}

/// Dismisses the finding as the window does, and returns the dismissals as they are saved.
fn dismiss(mut editor: Editor) -> Vec<Value> {
    let finding = hidden(&editor);
    *editor.review.findings_mut() = vec![finding.clone()];
    editor.apply(Edit::Dismiss(finding.id, true));
    let dismissed = editor.document().work().paths[0].dismissed.iter();
    dismissed.map(|own| serde_json::from_str(&dismissals::write(own).finish()).unwrap()).collect()
}

#[test]
fn a_finding_comes_back_for_another_mesh_or_for_over_twice_as_long() {
    let saved = dismiss(hidden_by("pillar", 1.0, &[]));
    assert_eq!(saved[0]["mesh"], "pillar");
    near(saved[0]["seconds"].as_f64().unwrap(), 2.0, 0.1);
    for (name, width, stays) in
        [("pillar", 0.5, true), ("pillar", 1.9, true), ("pillar", 2.1, false), ("wall", 1.0, false)]
    {
        assert_eq!(is_dismissed(&hidden_by(name, width, &saved)), stays, "{name}, {width} m");
    }
}

#[test]
fn a_mesh_with_no_name_is_another_than_one_with_a_name() {
    let saved = dismiss(hidden_by("", 1.0, &[]));
    assert!(is_dismissed(&hidden_by("", 1.0, &saved)));
    assert!(!is_dismissed(&hidden_by("wall", 1.0, &saved)));
}

#[test]
fn a_dismissal_that_states_no_mesh_and_no_length_covers_any() {
    let old = json!({"code": "SubjectHidden", "point": "0", "subject": "statue"});
    let mut with_own_keys = old.clone();
    (with_own_keys["mesh"], with_own_keys["seconds"]) = (json!(7), json!([1, 2]));
    for dismissal in [old, with_own_keys] {
        assert!(is_dismissed(&hidden_by("wall", 9.0, &[dismissal])));
    }
}

#[test]
fn dismissing_what_has_come_back_replaces_the_dismissal_and_keeps_its_own_keys() {
    let old = json!({"code": "SubjectHidden", "point": "0", "subject": "statue", "mesh": "pillar", "seconds": "few", "by": "art"});
    let expected = json!({"code": "SubjectHidden", "point": "0", "player": "", "subject": "statue", "nth": 0,
        "mesh": "wall", "seconds": "few", "by": "art"});
    assert_eq!(dismiss(hidden_by("wall", 9.0, &[old])), [expected]);
}
