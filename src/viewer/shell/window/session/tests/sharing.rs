//! Tests of a project that several people share: what a save rewrites, and what each person's window remembers.

use serde_json::{Value, json};

use super::*;
use crate::viewer::files::project::read_file;
use crate::viewer::math::TimelineTime;

/// A session with `project` open as `a.flyrail`, beside two rails and a split that are named `0.json` to `2.json`.
fn with_project(project: &Value) -> (Session, tempfile::TempDir, PathBuf) {
    let (mut session, folder, _) = session(&[RAIL, RAIL, SPLIT]);
    let file = folder.path().join("a.flyrail");
    fs::write(&file, project.to_string()).unwrap();
    open(&mut session, file.clone());
    (session, folder, file)
}

fn two_rails() -> Value {
    json!({"paths": ["0.json", "1.json"], "view": {"kind": "camera", "timeSeconds": 1}})
}

fn look_elsewhere(session: &mut Session) {
    session.editor.apply(Command::ActivatePath(session.editor.document().paths()[1].id));
    session.editor.apply(Command::SetView(ViewKind::Orbit));
    session.editor.apply(Command::Seek(TimelineTime(3.0)));
}

/// The view, the playhead and the active path with which the person whose state is in `home` sees `file`.
fn seen_from(home: &Path, file: &Path) -> (ViewKind, f64, usize) {
    let mut session = session_in(home, load::nothing().unwrap(), Rc::default());
    open(&mut session, file.to_owned());
    (session.editor.view.kind(), session.editor.playhead().time.seconds(), session.editor.document().active_index())
}

#[test]
fn saving_leaves_a_projects_view_alone_and_each_person_keeps_their_own() {
    let (mut session, folder, file) = with_project(&two_rails());
    let teammate = tempfile::tempdir().unwrap();
    look_elsewhere(&mut session);
    retime(&mut session);
    session.handle(Request::SaveAll);
    assert!(fs::read_to_string(folder.path().join("1.json")).unwrap().contains("2.5"));
    assert_eq!(fs::read_to_string(&file).unwrap(), two_rails().to_string());

    session.editor.apply(Edit::AddMarker);
    session.handle(Request::SaveAll);
    assert_eq!(read_file(&file).unwrap().content.settings.time_grid.markers.len(), 1);
    session.finish();
    assert_eq!(seen_from(folder.path(), &file), (ViewKind::Orbit, 3.0, 1));
    assert_eq!(seen_from(teammate.path(), &file), (ViewKind::Fly, 1.0, 0));
}

#[test]
fn a_view_that_is_saved_in_the_project_reaches_someone_who_had_their_own() {
    let (mut session, _folder, file) = with_project(&two_rails());
    let teammate = tempfile::tempdir().unwrap();
    let mut theirs = session_in(teammate.path(), load::nothing().unwrap(), Rc::default());
    open(&mut theirs, file.clone());
    theirs.editor.apply(Command::Seek(TimelineTime(0.5)));
    theirs.finish();
    assert_eq!(seen_from(teammate.path(), &file), (ViewKind::Fly, 0.5, 0));

    look_elsewhere(&mut session);
    session.handle(Request::SaveView);
    assert_eq!(seen_from(teammate.path(), &file), (ViewKind::Orbit, 3.0, 1));
}

#[test]
fn a_save_that_fails_at_its_last_file_changes_none() {
    let (mut session, folder, file) = with_project(&two_rails());
    retime(&mut session);
    look_elsewhere(&mut session);
    retime(&mut session);
    session.editor.apply(Edit::AddMarker);
    let writable = file.metadata().unwrap().permissions();
    let mut read_only = writable.clone();
    read_only.set_readonly(true);
    fs::set_permissions(&file, read_only).unwrap();
    let files = || fs::read_dir(folder.path()).unwrap().count();
    let count = files();

    session.handle(Request::SaveAll);
    let rails = || ["0.json", "1.json"].map(|name| fs::read_to_string(folder.path().join(name)).unwrap());
    assert_eq!(rails(), [RAIL; 2]);
    assert_eq!(files(), count, "nothing that was written aside is left");
    assert_eq!(session.editor.document().work().unsaved().len(), 3);
    assert!(session.editor.messages.dismiss_notice().unwrap().detail.contains("every file is as it was"));

    fs::set_permissions(&file, writable).unwrap();
    session.handle(Request::SaveAll);
    assert_eq!(rails().map(|text| text.contains("2.5")), [true; 2]);
    assert_eq!(session.editor.document().work().unsaved(), []);
}

#[test]
fn the_own_keys_of_a_dismissal_an_eye_and_a_renamed_entry_are_saved() {
    let dismissal =
        json!({"code": "HitsLevel", "point": "gate", "by": "art", "place": {"x": 1, "y": 2, "z": 3, "w": 4}});
    let eye = json!({"location": {"x": 0, "y": 0, "z": 900, "w": 5}, "bookmark": "roof"});
    let (mut session, folder, file) = with_project(
        &json!({"paths": [{"file": "0.json", "dismissed": [dismissal], "take": 3}], "view": {"eye": eye}}),
    );
    session.answer(path_of(&session), Answer::Chosen(vec![folder.path().join("renamed.json")]));
    session.handle(Request::SaveView);
    let saved: Value = serde_json::from_str(&fs::read_to_string(file).unwrap()).unwrap();
    for (pointer, value) in [
        ("/paths/0/file", json!("renamed.json")),
        ("/paths/0/take", json!(3)),
        ("/paths/0/dismissed/0/by", json!("art")),
        ("/paths/0/dismissed/0/place/w", json!(4)),
        ("/view/eye/bookmark", json!("roof")),
        ("/view/eye/location/w", json!(5)),
    ] {
        assert_eq!(saved.pointer(pointer), Some(&value), "{pointer}");
    }
}

/// A project whose level, first path, split and route are missing. It names each by way of another folder.
fn with_missing_files() -> (Session, tempfile::TempDir, PathBuf) {
    let (session, folder, file) = with_project(&json!({
        "levels": [{"file": "art/../hall.obj", "scale": 2}],
        "paths": [{"file": "art/../gone.json", "scale": 3}, "0.json"],
        "sequence": [{"path": "0.json"}, {"path": "art/../gone.json", "startSeconds": 2}],
        "subjects": [{"subjectId": "guard", "route": "art/../route.json", "height": 150}],
        "split": {"file": "art/../none.json", "dismissed": [{"code": "NarrowView"}]}}));
    fs::create_dir(folder.path().join("art")).unwrap();
    (session, folder, file)
}

#[test]
fn a_project_opens_without_its_missing_files_and_takes_each_back_with_its_settings() {
    let (mut session, folder, file) = with_missing_files();
    let missing = |session: &Session| Vec::from_iter(session.editor.document().work().missing.files().map(name_of));
    assert_eq!(missing(&session), ["hall.obj", "gone.json", "route.json", "none.json"]);
    assert!(session.editor.messages.dismiss_notice().unwrap().detail.contains("hall.obj"));
    session.editor.apply(Edit::AddMarker);
    session.handle(Request::SaveAll);
    assert_eq!(read_file(&file).unwrap().content.levels[0].settings.scale, 2.0);

    let floor = "v -9 0 -9\nv 20 0 0\nv -9 0 9\nf 1 2 3";
    for (name, text) in [("hall.obj", floor), ("gone.json", RAIL), ("route.json", RAIL), ("none.json", SPLIT)] {
        fs::write(folder.path().join(name), text).unwrap();
        open(&mut session, folder.path().join(name));
    }
    assert_eq!(missing(&session), [""; 0]);
    assert_eq!(session.editor.document().work().unsaved(), [], "the open work is again what the project's file has");
    assert_eq!(session.editor.document().levels()[0].content.placement.scale, 2.0);
    assert_eq!(session.editor.document().timeline().check_entries(), Ok(()));
}

#[test]
fn a_sequence_that_lacks_a_shot_is_not_exported() {
    let (mut session, folder, _) = with_missing_files();
    for (name, exported) in [("out.glb", Exported::Shot), ("out.gif", Exported::Video(Default::default()))] {
        session.handle(Request::Export(folder.path().join(name), exported));
        session.follow_exports(Duration::MAX);
        assert!(session.editor.messages.dismiss_notice().unwrap().detail.contains("would lack a shot"), "{name}");
        assert!(!folder.path().join(name).exists());
    }
}
