//! Keeps unsaved work in a recovery file, and offers to restore the work that a crashed window left in one.

use std::io;
use std::path::PathBuf;
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use super::Session;
use crate::diagnostic::printable;
use crate::viewer::editor::Notice;
use crate::viewer::files::{LoadOptions, disk, open_project};
use crate::viewer::shell::platform::state::{self, Slot};
use crate::viewer::ui::Request;

/// The delay between an edit and writing the recovery file. The write also includes any edits made in the meantime.
const DELAY: Duration = Duration::from_secs(1);

#[derive(Default)]
pub struct Recovery {
    slot: Option<Slot>,
    /// The document's revision when it was last written to the recovery file, or found to have no unsaved work.
    revision: u64,
    due: Option<Instant>,
    writer: Option<JoinHandle<io::Result<()>>>,
    /// Whether the last write failed. A failure is reported once, and again only after a write has succeeded.
    has_failed: bool,
    offered: Option<Slot>,
}

fn ago(age: Duration) -> String {
    match age.as_secs() {
        ..120 => "a moment".to_owned(),
        seconds @ ..7200 => format!("{} minutes", seconds / 60),
        seconds @ ..172_800 => format!("{} hours", seconds / 3600),
        seconds => format!("{} days", seconds / 86_400),
    }
}

impl Session {
    /// Writes the recovery file when it is due, or removes it once everything is saved. Returns when to call this
    /// again.
    pub(super) fn keep_recovery(&mut self, now: Instant) -> Option<Instant> {
        let soon = Some(now + Duration::from_millis(50));
        if self.recovery.writer.as_ref().is_some_and(|writer| !writer.is_finished()) {
            return soon;
        }
        self.await_writer();
        let own = &mut self.recovery;
        let document = self.editor.document();
        if own.revision == document.revision() {
            return None;
        } else if document.work().is_all_saved() {
            own.slot.take().into_iter().for_each(Slot::remove);
            own.revision = document.revision();
            own.due = None;
            return None;
        } else if *own.due.get_or_insert(now + DELAY) > now {
            return own.due;
        }
        self.start_writer();
        soon
    }

    fn start_writer(&mut self) {
        let own = &mut self.recovery;
        let document = self.editor.document();
        own.revision = document.revision();
        own.due = None;
        let folder = self.host.state_folder.as_deref().ok_or_else(|| io::Error::other("the user has no home folder"));
        let slot = own.slot.take().map_or_else(|| Slot::create(folder?), Ok);
        let file = slot.map(|slot| own.slot.insert(slot).file.clone());
        let work = document.work_to_save();
        let view = self.editor.view_settings();
        own.writer =
            Some(std::thread::spawn(move || disk::write_bytes(&file?, &open_project::recovery_text(&work, view)?)));
    }

    fn await_writer(&mut self) {
        let Some(outcome) = self.recovery.writer.take().and_then(|writer| writer.join().ok()) else { return };
        if let (false, Err(error)) = (std::mem::replace(&mut self.recovery.has_failed, outcome.is_err()), outcome) {
            let folder =
                self.host.state_folder.as_ref().map(|folder| format!("{}: ", folder.display())).unwrap_or_default();
            let detail = printable(&format!(
                "{folder}{error}. Your changes are still here, but a crash would lose them, so save often."
            ));
            self.editor.messages.report(Notice { title: "The recovery file cannot be written".to_owned(), detail });
        }
    }

    pub(super) fn finish_recovery(&mut self, is_given_up: bool) {
        self.await_writer();
        if is_given_up || self.editor.document().work().is_all_saved() {
            self.recovery.slot.take().into_iter().for_each(Slot::remove);
        } else {
            self.start_writer();
            self.await_writer();
        }
    }

    pub(super) fn offer_recovery(&mut self) {
        let Some(slot) = self.host.state_folder.as_deref().and_then(Slot::abandoned) else { return };
        let what = match open_project::recoverable(&slot.file) {
            Ok(names) => format!("changes to {}", names.join(" and ")),
            Err(_) => format!("changes, in {},", slot.file.display()),
        };
        let when = ago(state::age(&slot.file));
        let detail = printable(&format!(
            "flyrail ended {when} ago with {what} that were not saved. Cancel leaves them for the next start."
        ));
        self.ask(
            "Recover your unsaved work?",
            detail,
            vec![("Recover", Request::Recover(true)), ("Delete them", Request::Recover(false))],
        );
        self.recovery.offered = Some(slot);
    }

    pub(super) fn recover(&mut self, is_wanted: bool) {
        if let Some(slot) = self.recovery.offered.take_if(|_| !is_wanted) {
            slot.remove();
            self.offer_recovery();
        } else if let Some(slot) = &self.recovery.offered {
            self.start_loading(Request::Open(vec![slot.file.clone()]), LoadOptions::default(), false);
        }
    }

    /// Makes the file that was just recovered this window's own recovery file, so that the work is never without one.
    pub(super) fn adopt_recovery(&mut self, opened: &[PathBuf]) {
        if let Some(slot) = self.recovery.offered.take_if(|slot| opened.contains(&slot.file)) {
            self.await_writer();
            self.recovery.slot.replace(slot).into_iter().for_each(Slot::remove);
        }
    }
}
