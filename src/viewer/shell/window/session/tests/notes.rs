//! Reviewers' notes in the window: opening their files, moving their clips, and sharing again.

use serde_json::{Value, json};

use super::disk::{frozen, is_saved_back_unchanged};
use super::*;
use crate::viewer::document::note::MOST_NOTES;
use crate::viewer::editor::{ClipEdit, Direction, NoteEdit};
use crate::viewer::ui::VideoSettings;

/// A session on `scene.flyrail`, whose clip `first` lasts from 0 to 2 s. Then `second` plays the same rail from its own
/// 1 s, at half speed. The path `spare.json` is in no clip.
fn scene() -> (Session, tempfile::TempDir) {
    let (mut session, folder, _) = session(&[]);
    let project = json!({"paths": ["walk.json", "spare.json"], "sequence": [
        {"clipId": "first", "path": "walk.json", "startSeconds": 0, "durationSeconds": 2},
        {"clipId": "second", "path": "walk.json", "startSeconds": 2, "fromSeconds": 1, "playRate": 0.5}]});
    for (name, text) in [("walk.json", RAIL), ("spare.json", RAIL), ("scene.flyrail", &project.to_string())] {
        fs::write(folder.path().join(name), text).unwrap();
    }
    open(&mut session, folder.path().join("scene.flyrail"));
    (session, folder)
}

fn on_second(id: &str) -> Value {
    json!({"noteId": id, "timeSeconds": 3, "endSeconds": 3.5, "clip": "second", "clipSeconds": 1.5, "text": "Hold"})
}

fn open_text(session: &mut Session, folder: &tempfile::TempDir, text: &str) {
    fs::write(folder.path().join("scene.notes.json"), text).unwrap();
    open(session, folder.path().join("scene.notes.json"));
}

fn open_notes(session: &mut Session, folder: &tempfile::TempDir, notes: Value) {
    open_text(session, folder, &json!({"version": 1, "notes": notes}).to_string());
}

fn spans(session: &Session) -> Vec<[f64; 2]> {
    session.editor.document().timeline().notes().iter().map(|placed| placed.span.in_seconds().ends()).collect()
}

fn texts(session: &Session) -> Vec<String> {
    session.editor.document().work().settings.notes.iter().map(|note| note.text.to_string()).collect()
}

#[test]
fn version_1_notes_open_whole() {
    let (mut session, folder) = frozen("notes.flyrail");
    assert_eq!(spans(&session), [[1.25, 1.25], [1.5, 2.5]]);
    assert_eq!(session.editor.document().work().project.as_ref().unwrap().warnings, []);
    is_saved_back_unchanged(&mut session, folder.path(), &["notes.flyrail"]);
    open(&mut session, folder.path().join("notes.notes.json"));
    assert_eq!(texts(&session), ["Slower,\nplease", "Too low", "Lovely"]);
}

#[test]
fn opening_notes_goes_to_the_first_and_is_one_unsaved_step_of_undo() {
    let (mut session, folder) = scene();
    session.editor.apply(Command::SetView(ViewKind::Orbit));
    open_notes(&mut session, &folder, json!([on_second("a")]));
    assert_eq!(session.editor.playhead().time, TimelineTime(3.0));
    assert!(!session.editor.playhead().playing);
    assert_eq!(session.editor.view.kind(), ViewKind::Fly);
    assert_eq!(session.editor.document().work().unsaved(), [Part::Project]);
    session.editor.apply(Command::Undo);
    assert!(texts(&session).is_empty());
    assert!(session.editor.document().work().is_all_saved());
}

#[test]
fn two_reviewers_merge_and_only_a_later_revision_changes_a_note() {
    let (mut session, folder) = scene();
    let note = |author: &str, revision: u32, text: &str| json!([{"noteId": "a", "timeSeconds": 1, "author": author, "revision": revision, "text": text}]);
    open_notes(&mut session, &folder, note("director", 0, "Lower"));
    session.editor.apply(NoteEdit::SetDone(0, true));
    open_notes(&mut session, &folder, note("producer", 0, "Higher"));
    open_notes(&mut session, &folder, note("director", 0, "Lower"));
    assert_eq!(session.status.message.as_deref(), Some("scene.notes.json has no note that the project lacks."));
    assert_eq!(texts(&session), ["Lower", "Higher"]);
    assert!(session.editor.document().work().settings.notes[0].is_done);

    open_notes(&mut session, &folder, note("director", 1, "Much lower"));
    open_notes(&mut session, &folder, note("director", 0, "Lower"));
    assert_eq!(texts(&session), ["Much lower", "Higher"]);
    assert!(!session.editor.document().work().settings.notes[0].is_done);
}

#[test]
fn a_note_that_is_signed_later_gains_its_author_and_stays_done() {
    let (mut session, folder) = scene();
    open_notes(&mut session, &folder, json!([{"noteId": "a", "timeSeconds": 1, "text": "Lower", "done": true}]));
    let signed = json!({"noteId": "a", "timeSeconds": 1, "text": "Lower", "author": "director", "revision": 1});
    open_notes(&mut session, &folder, json!([signed]));
    let [note] = &session.editor.document().work().settings.notes[..] else { panic!("{:?}", texts(&session)) };
    assert_eq!((note.author.as_str(), note.is_done), ("director", true));
}

#[test]
fn a_note_stays_on_its_picture_when_its_clip_is_moved_trimmed_renamed_saved_and_deleted() {
    let (mut session, folder) = scene();
    open_notes(&mut session, &folder, json!([on_second("a"), {"noteId": "b", "timeSeconds": 1}]));
    session.editor.apply(ClipEdit::Move(1, TimelineTime(4.0)));
    assert_eq!(spans(&session), [[1.0, 1.0], [5.0, 5.5]]);
    session.editor.apply(ClipEdit::Trim(1, Direction::Back, TimelineTime(4.5)));
    assert_eq!(spans(&session)[1], [5.0, 5.5]);

    let mut renamed = session.editor.document().work().clips[1].clone();
    (renamed.timing.id, renamed.timing.start_seconds) = ("close".to_owned(), 5.5);
    session.editor.apply(ClipEdit::Set(1, renamed.into()));
    session.handle(Request::SaveAll);
    let saved: Value = serde_json::from_slice(&fs::read(folder.path().join("scene.flyrail")).unwrap()).unwrap();
    assert_eq!(saved["notes"][0]["clip"], "close");
    assert_eq!(saved["notes"][0]["timeSeconds"], 6);

    session.editor.apply(ClipEdit::Delete(1));
    assert_eq!(spans(&session)[1], [6.0, 6.5]);
}

#[test]
fn notes_that_arrive_after_their_clip_has_moved_land_on_it() {
    let (mut session, folder) = scene();
    session.editor.apply(ClipEdit::Move(1, TimelineTime(4.0)));
    open_notes(&mut session, &folder, json!([on_second("a")]));
    assert_eq!(spans(&session), [[5.0, 5.5]]);
}

#[test]
fn a_note_on_a_path_that_played_alone_shows_only_with_that_path() {
    let (mut session, folder) = scene();
    open_notes(&mut session, &folder, json!([on_second("a"), {"noteId": "b", "timeSeconds": 1, "path": "spare.json"}]));
    assert_eq!(spans(&session), [[3.0, 3.5]]);
    session.editor.apply(Command::ShowNote(1));
    assert_eq!(session.editor.document().active().unwrap().name, "spare.json");
    assert_eq!(spans(&session), [[1.0, 1.0]]);
    assert_eq!(session.editor.playhead().time, TimelineTime(1.0));
}

#[test]
fn a_file_that_is_damaged_or_too_large_says_why_and_changes_nothing() {
    let (mut session, folder) = scene();
    open_notes(&mut session, &folder, json!([on_second("a")]));
    let with = |key: &str, value: Value| {
        let mut note = on_second("c");
        note[key] = value;
        json!({"notes": [on_second("b"), note]}).to_string()
    };
    let many = |count: usize| json!({"notes": Vec::from_iter((0..count).map(|id| on_second(&id.to_string())))});
    let whole = with("done", json!(true));
    for (text, words) in [
        (whole[..whole.len() / 2].to_owned(), "scene.notes.json:1:"),
        (String::new(), "scene.notes.json"),
        (r#"{"version": 1}"#.to_owned(), "\"notes\""),
        (r#"{"version": 2, "notes": []}"#.to_owned(), "version"),
        (with("timeSeconds", json!("soon")), "notes[1].timeSeconds"),
        (with("endSeconds", json!(2)), "notes[1].endSeconds is 2; it must be from 3"),
        (with("strokes", json!([[[0.5]]])), "notes[1].strokes[0][0] is [0.5]; it must be two numbers"),
        (with("strokes", json!([vec![[0, 0]; 5001]])), "at most 5000 points"),
        (with("text", json!("a".repeat(5001))), "at most 5000 letters"),
        (many(MOST_NOTES + 1).to_string(), "there are 2001 notes; the limit is 2000"),
        (many(MOST_NOTES).to_string(), "the project would have 2001 notes"),
        (whole.clone() + &" ".repeat(16 << 20), "larger than 16 MiB"),
    ] {
        open_text(&mut session, &folder, &text);
        let notice = session.editor.messages.dismiss_notice().unwrap_or_else(|| panic!("nothing said {words}"));
        assert!(notice.detail.contains(words), "{} lacks {words}", notice.detail);
        assert_eq!(texts(&session), ["Hold"]);
    }
}

#[test]
fn the_notes_of_another_project_are_added_only_if_the_user_insists() {
    let (mut session, folder) = scene();
    let elsewhere = json!({"noteId": "a", "timeSeconds": 1, "clip": "duel", "clipSeconds": 1});
    for (file, words) in [
        (json!({"project": "finale", "notes": [on_second("a")]}), "made on \"finale\", and not on \"scene\""),
        (json!({"notes": [elsewhere]}), "about the clips \"duel\", and \"scene\" has none of those"),
    ] {
        open_text(&mut session, &folder, &file.to_string());
        assert!(texts(&session).is_empty());
        let Some(Dialog::Question { detail, mut answers, .. }) = session.panels.dialog.take() else {
            panic!("{words}")
        };
        assert!(detail.contains(words), "{detail}");
        session.handle(answers.remove(0).1);
        assert_eq!(texts(&session).len(), 1);
        session.editor.apply(Command::Undo);
    }
}

#[test]
fn notes_that_are_opened_together_with_their_project_join_it() {
    let (_, folder) = scene();
    fs::write(folder.path().join("a.json"), json!({"project": "scene", "notes": [on_second("a")]}).to_string())
        .unwrap();
    let (mut session, ..) = session(&[SPL]);
    session.handle(Request::Open(["a.json", "scene.flyrail"].map(|name| folder.path().join(name)).into()));
    session.follow_loading(Duration::MAX);
    assert_eq!(spans(&session), [[3.0, 3.5]]);
}

#[test]
fn a_project_with_an_own_key_called_notes_keeps_it() {
    let (mut session, folder) = scene();
    let file = folder.path().join("own.flyrail");
    fs::write(&file, r#"{"paths": ["walk.json"], "notes": ["ask about the door"]}"#).unwrap();
    open(&mut session, file.clone());
    open_notes(&mut session, &folder, json!([{"noteId": "a", "timeSeconds": 1, "text": "Hold"}]));
    session.handle(Request::SaveAll);
    let saved: Value = serde_json::from_slice(&fs::read(file).unwrap()).unwrap();
    assert_eq!(saved["ownNotes"], json!(["ask about the door"]));
    assert_eq!(saved["notes"][0]["text"], "Hold");
}

/// Shares a small review page, and returns the data in it.
fn shared_page(session: &mut Session, folder: &tempfile::TempDir) -> Value {
    let settings = VideoSettings { size: Screen::new(32, 18), is_draft_quality: true, ..VideoSettings::default() };
    let name = folder.path().join("page").to_string_lossy().into_owned();
    session.handle(Request::Typed(Purpose::Video(settings.of_review_page()), name));
    session.follow_exports(Duration::MAX);
    assert_eq!(session.editor.messages.notice(), None);
    let page = fs::read_to_string(folder.path().join("page.html")).unwrap();
    serde_json::from_str(page.split_once("application/json\">").unwrap().1.split_once("</script>").unwrap().0).unwrap()
}

#[test]
fn sharing_from_orbit_shows_the_split_if_there_is_one() {
    let (mut session, folder, _) = session(&[RAIL, crate::viewer::testing::SPLIT]);
    session.editor.apply(Command::SetView(ViewKind::Orbit));
    session.editor.apply(Command::SetRange(Direction::Forward, Some(TimelineTime(0.2))));
    assert_eq!(shared_page(&mut session, &folder)["view"], "split");
}

#[test]
fn sharing_from_orbit_shows_the_shot_over_the_range_with_what_is_done() {
    let (mut session, folder) = scene();
    open_notes(&mut session, &folder, json!([on_second("a"), {"noteId": "outside", "timeSeconds": 0}]));
    session.editor.apply(NoteEdit::SetDone(0, true));
    session.editor.apply(Command::SetView(ViewKind::Orbit));
    session.editor.apply(Command::SetRange(Direction::Back, Some(TimelineTime(2.9))));
    session.editor.apply(Command::SetRange(Direction::Forward, Some(TimelineTime(3.1))));
    let data = shared_page(&mut session, &folder);
    assert_eq!(data["view"], "camera");
    assert_eq!(data["frames"], json!([87, 92]));
    assert_eq!(data["notes"].as_array().unwrap().len(), 1);
    assert_eq!(data["notes"][0]["done"], true);
}
