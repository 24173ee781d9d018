use std::cell::Cell;
use std::fs;
use std::rc::Rc;

use super::*;
use crate::document::examples;
use crate::split::Screen;
use crate::testing::{RAIL, SPL, SPLIT, batch_in};

/// A session on `texts`, their folder, and how many system dialogs it has started.
fn session(texts: &[&str]) -> (Session, tempfile::TempDir, Rc<Cell<u32>>) {
    let (folder, dialogs) = (tempfile::tempdir().unwrap(), Rc::new(Cell::new(0)));
    let launch = Launch {
        batch: batch_in(folder.path(), texts),
        levels: Vec::new(),
        notice: None,
        options: LoadOptions::default(),
        view: None,
        quality: None,
        window_size: Screen::default(),
        paused_at: None,
    };
    let count = Rc::clone(&dialogs);
    (Session::new(launch, Box::new(move |_, _| count.set(count.get() + 1))).unwrap(), folder, dialogs)
}

fn retime(session: &mut Session) {
    session.handle(Request::Edit(Command::SetPointTime { index: 1, time_seconds: 2.5 }));
}

/// Says yes to the question on screen, and gives its text.
fn confirm(session: &mut Session) -> String {
    let Some(Dialog::Question { detail, mut answers, .. }) = session.panels.dialog.take() else {
        panic!("nothing was asked")
    };
    session.handle(answers.pop().unwrap().1);
    detail
}

#[test]
fn it_starts_playing_in_fly_or_with_a_split_in_split() {
    for (texts, view, title) in [
        (&[][..], ViewKind::Fly, "CAMERA.SPL - flyrail"),
        (&[SPLIT, SPL], ViewKind::Split, "1.json + 0.json - flyrail"),
    ] {
        let (session, ..) = session(texts);
        assert_eq!((session.editor.view, session.editor.playhead.playing, &*session.title()), (view, true, title));
    }
}

#[test]
fn files_that_fail_leave_what_was_open() {
    let (mut session, folder, _) = session(&[RAIL]);
    let [good, bad] = ["good.spl", "bad.spl"].map(|name| folder.path().join(name));
    fs::write(&good, SPL).and(fs::write(&bad, "2\n1 x")).unwrap();
    session.handle(Request::Open(vec![good.clone(), bad]));
    session.follow_loading(Duration::MAX);
    assert_eq!(session.title(), "0.json - flyrail");
    assert!(session.editor.notice.as_ref().unwrap().detail.contains("bad.spl:2:3"));
    session.answer(Purpose::Open, Answer::Chosen(vec![good]));
    session.follow_loading(Duration::MAX);
    assert_eq!((&*session.title(), &session.editor.notice), ("good.spl - flyrail", &None));
}

#[test]
fn every_example_opens_without_a_warning_and_its_players_views_differ() {
    let (mut session, ..) = session(&[]);
    for example in examples::PATHS.iter().chain(&examples::SPLITS) {
        session.handle(Request::OpenExample(example));
        let document = &session.editor.document;
        assert!([&document.active().unwrap().name, &document.split().name].contains(&&example.name.to_owned()));
        assert_eq!([document.active().unwrap().issues(), document.split().warnings.clone()], [[], []]);
        let views = document.evaluate_split(0.0, Screen::default()).unwrap().views;
        assert!(
            views.windows(2).all(|pair| pair[0].mode.location != pair[1].mode.location && pair[0].lens != pair[1].lens)
        );
    }
}

#[test]
fn save_as_writes_the_edit_with_the_unknown_keys_and_asks_before_it_loses_anything() {
    let (mut session, folder, _) = session(&[&RAIL.replacen('{', "// draft\n{\"take\": [1.50],", 1)]);
    retime(&mut session);
    assert_eq!(session.title(), "0.json* - flyrail");
    let file = folder.path().join("copy.json");
    fs::write(&file, "old").unwrap();
    session.handle(Request::Typed(Purpose::Save(Part::Rail), file.to_string_lossy().into_owned()));
    assert_eq!(fs::read_to_string(&file).unwrap(), "old");
    let question = confirm(&mut session);
    assert!(question.contains("will be replaced") && question.contains("comments"), "{question}");
    let saved = fs::read_to_string(&file).unwrap();
    assert!(saved.contains("\"take\": [1.50],") && saved.contains("\"hall\", \"timeSeconds\": 2.5,"), "{saved}");
    assert_eq!(session.title(), "copy.json - flyrail");
}

#[test]
fn a_failed_save_says_why_and_keeps_the_edits() {
    let (mut session, folder, _) = session(&[SPLIT]);
    session.handle(Request::Edit(Command::SetPlayerCount(3)));
    session.answer(Purpose::Save(Part::Split), Answer::Chosen(vec![folder.path().to_owned()]));
    assert!(session.editor.notice.as_ref().unwrap().detail.contains("it is a folder"));
    assert_eq!(session.title(), "0.json* - flyrail");
    session.answer(Purpose::Save(Part::Split), Answer::Chosen(vec![folder.path().join("3.json")]));
    assert!(fs::read_to_string(folder.path().join("3.json")).unwrap().contains("\"playerId\": \"P3\""));
    assert_eq!(session.editor.notice, None);
}

#[test]
fn a_blocked_split_is_saved_only_after_a_question_and_with_a_count_that_can_be_mended() {
    let (mut session, folder, _) = session(&[r#"{"players": [{}, {"active": false}]}"#]);
    session.handle(Request::Save(Part::Split, folder.path().join("1.json")));
    assert!(confirm(&mut session).contains("has an error"));
    assert!(fs::read_to_string(folder.path().join("1.json")).unwrap().contains("\"requestedPlayerCount\": 2"));
}

#[test]
fn edits_are_not_lost_without_a_question() {
    let (mut session, ..) = session(&[RAIL]);
    retime(&mut session);
    session.handle(Request::OpenExample(&examples::SPLITS[0]));
    assert_eq!(session.panels.dialog, None, "a split replaces no rail");
    session.handle(Request::Quit);
    assert!(!session.is_over && session.panels.dialog.take().is_some());
    session.handle(Request::OpenExample(&examples::PATHS[1]));
    assert!(session.title().starts_with("0.json*") && confirm(&mut session).contains("0.json"));
    assert!(session.title().starts_with("arrival.rail.json"));
    session.handle(Request::Quit);
    assert!(session.is_over);
}

#[test]
fn one_dialog_runs_at_a_time_and_a_missing_one_falls_back_to_typing() {
    let (mut session, _folder, dialogs) = session(&[RAIL]);
    session.handle_all(vec![Request::Browse(Purpose::Open); 2]);
    session.answer(Purpose::Open, Answer::Cancelled);
    assert_eq!((dialogs.get(), &session.panels.dialog), (1, &None));
    session.handle(Request::Browse(Purpose::Save(Part::Rail)));
    session.answer(Purpose::Save(Part::Rail), Answer::Unavailable);
    assert!(
        dialogs.get() == 2
            && matches!(&session.panels.dialog, Some(Dialog::Typing { text, .. }) if text.ends_with("0.json"))
    );
}

#[test]
fn a_level_alone_starts_in_orbit_others_join_it_and_a_path_flies_through_them() {
    let (mut session, folder, _) = session(&[]);
    let mut open = |name: &str, text: &str| {
        fs::write(folder.path().join(name), text).unwrap();
        session.handle(Request::Open(vec![folder.path().join(name)]));
        session.follow_loading(Duration::MAX);
        (session.title(), session.editor.view)
    };
    let floor = "v -9 0 -9\nv 20 0 0\nv -9 0 9\nf 1 2 3";
    assert_eq!(open("a.obj", floor), ("a.obj - flyrail".to_owned(), ViewKind::Orbit));
    assert_eq!([open("b.obj", floor).0, open("a.obj", floor).0], ["a.obj + b.obj - flyrail"; 2]);
    assert_eq!(open("c.json", RAIL), ("c.json + a.obj + b.obj - flyrail".to_owned(), ViewKind::Fly));
}

#[test]
fn a_cancelled_load_changes_nothing() {
    let (mut session, folder, _) = session(&[RAIL]);
    fs::write(folder.path().join("a.spl"), SPL).unwrap();
    session.loading = Some((Loading::start(vec![folder.path().join("a.spl")], LoadOptions::default()), false));
    session.handle(Request::CancelLoading);
    assert!(!session.follow_loading(Duration::MAX));
    assert_eq!((&*session.title(), session.status.loading, session.editor.notice), ("0.json - flyrail", None, None));
}

#[test]
fn edits_outlive_a_window_that_cannot_go_on() {
    let (mut session, folder, _) = session(&[RAIL, SPLIT]);
    fs::write(folder.path().join("rescued-1-0.json"), "earlier").unwrap();
    retime(&mut session);
    assert!(session.rescue().ends_with("rescued-2-0.json"));
    let text = |name| fs::read_to_string(folder.path().join(name)).unwrap();
    assert!(
        text("rescued-2-0.json").contains("\"timeSeconds\": 2.5")
            && text("0.json") == RAIL
            && text("rescued-1-0.json") == "earlier"
    );
}
