//! Tests that work is never lost without a warning.

use super::*;
use crate::viewer::files::project::read_file;

const FLOOR: &str = "v -9 0 -9\nv 20 0 0\nv -9 0 9\nf 1 2 3";

/// Ends `session` as a crash would, calls `meanwhile`, and recovers its work in a new one.
fn recovered(mut session: Session, folder: &Path, meanwhile: impl FnOnce()) -> Session {
    session.finish();
    drop(session);
    meanwhile();
    let mut next = session_in(folder, load::nothing().unwrap(), Rc::default());
    choose(&mut next, "Recover");
    next
}

#[test]
fn a_file_that_changes_while_a_question_is_showing_is_asked_about_again() {
    let (mut session, folder, _) = session(&[&format!("// a note\n{RAIL}")]);
    let (file, theirs) = (folder.path().join("0.json"), RAIL.replace("walk", "theirs"));
    retime(&mut session);
    session.handle(Request::SaveAll);
    fs::write(&file, &theirs).unwrap();
    assert!(choose(&mut session, "Save").contains("comments"));
    assert_eq!(fs::read_to_string(&file).unwrap(), theirs);
    assert!(choose(&mut session, "Save").contains("has changed on the disk"));
    assert!(fs::read_to_string(&file).unwrap().contains("2.5"));

    let export = folder.path().join("a.csv");
    fs::write(&export, "old").unwrap();
    session.handle(Request::Export(export.clone(), Exported::Shot));
    fs::write(&export, "newer").unwrap();
    choose(&mut session, "Replace");
    session.follow_exports(Duration::MAX);
    assert!(session.panels.dialog.is_some());
    assert!(fs::read_to_string(&export).unwrap() == "newer");
}

#[test]
fn files_that_were_missing_at_a_recovery_stay_in_the_project() {
    let (mut session, folder, _) = session(&[RAIL, RAIL, SPLIT, FLOOR, FLOOR]);
    let file = folder.path().join("a.flyrail");
    let levels = r#"[{"file": "3.json", "scale": 2, "artist": "north"}, "4.json"]"#;
    fs::write(
        &file,
        format!(r#"{{"paths": ["0.json", "1.json"], "activePath": 1, "split": "2.json", "levels": {levels}}}"#),
    )
    .unwrap();
    let saved = || read_file(&file).unwrap().content;
    let before = saved();
    open(&mut session, file.clone());
    retime(&mut session);
    let remove =
        || ["0.json", "2.json", "3.json"].iter().for_each(|name| fs::remove_file(folder.path().join(name)).unwrap());
    let next = recovered(session, folder.path(), remove);
    assert!(next.editor.messages.notice().unwrap().detail.contains("3.json"));

    let mut last = recovered(next, folder.path(), || {});
    last.handle(Request::SaveAll);
    assert_eq!(
        (saved().levels, saved().paths, saved().active, saved().split),
        (before.levels, before.paths, 1, before.split)
    );
    last.editor.apply(Edit::ForgetMissing(folder.path().join("3.json")));
    last.handle(Request::SaveAll);
    assert_eq!(saved().levels.len(), 1);
}

#[test]
fn closing_an_edited_path_asks_first() {
    for (answer, is_saved) in [("Save", true), ("Discard", false)] {
        let (mut session, folder, _) = session(&[RAIL, SPL]);
        let [rail, spl] = [0, 1].map(|index| session.editor.document().paths()[index].id);
        retime(&mut session);
        session.handle_all(vec![Request::ClosePath(spl), Request::ClosePath(rail)]);
        assert_eq!(session.title(), "0.json* - flyrail");
        assert!(choose(&mut session, answer).contains("0.json"));
        assert!(session.editor.document().paths().is_empty());
        assert_eq!(fs::read_to_string(folder.path().join("0.json")).unwrap().contains("2.5"), is_saved);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn recovered_work_is_saved_in_a_folder_of_any_name() {
    use std::os::unix::ffi::OsStrExt;
    for name in [&b"a\\b 50%41"[..], b"caf\xE9"] {
        let (mut session, folder, _) = session(&[]);
        let own = folder.path().join(std::ffi::OsStr::from_bytes(name));
        fs::create_dir(&own).and(fs::write(own.join("a.json"), RAIL)).unwrap();
        open(&mut session, own.join("a.json"));
        retime(&mut session);
        let mut next = recovered(session, folder.path(), || {});
        next.handle(Request::SaveAll);
        assert!(fs::read_to_string(own.join("a.json")).unwrap().contains("2.5"), "{:?}", next.editor.messages.notice());
        next.handle(Request::Typed(Purpose::Save(Part::Project), own.join("b").to_string_lossy().into_owned()));
        assert!(own.join("b.flyrail").exists());
    }
}

#[test]
fn saving_over_a_file_that_is_not_utf_8_asks_first() {
    let (mut session, folder, _) = session(&[]);
    let file = folder.path().join("old.json");
    fs::write(&file, encoding_rs::SHIFT_JIS.encode(&RAIL.replace("gate", "入口")).0).unwrap();
    open(&mut session, file);
    retime(&mut session);
    session.handle(Request::SaveAll);
    assert!(choose(&mut session, "Save").contains("is not UTF-8"));
    session.editor.apply(Command::Undo);
    session.handle(Request::SaveAll);
    assert_eq!((&session.panels.dialog, &*session.title()), (&None, "old.json - flyrail"));
}
