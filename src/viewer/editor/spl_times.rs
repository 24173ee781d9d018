//! Retiming a part of a `.SPL`. That format has no times, so the edit is made on a move that takes its place.

use super::Editor;
use super::refusal::{Outcome, Refusal};
use super::time_edit::TimeEdit;
use crate::viewer::motion::AnyPath;
use crate::viewer::motion::key_edits::move_of_spl;
use crate::viewer::review::fix::Change;

impl Editor {
    /// Opens a move beside the active `.SPL`, and makes `edit` on that. Its keys have the indices of the points, so the
    /// selection and a drag carry on. If the edit is refused or changes nothing, no move is opened.
    pub(super) fn retime_as_move(&mut self, spl: &AnyPath, edit: TimeEdit) -> Outcome {
        if !self.document.is_shot_active() {
            return Err(Refusal::NoTimes);
        }
        let unedited = move_of_spl(spl)?;
        let before = (self.document.work().clone(), self.document.which_is_active());
        self.document.change_with_active(|work, active| Change::Path(unedited.clone()).apply(work, active));
        let outcome = self.retime(edit);
        if outcome.is_err() || self.document.any_path() == Some(&unedited) {
            self.document.change_with_active(|work, active| (*work, *active) = before);
            return outcome;
        }
        if let Some(gesture) = self.history.gesture_mut() {
            gesture.note_made_move(unedited);
        } else {
            self.messages.say_if_silent(MADE_A_MOVE);
        }
        Ok(())
    }
}

pub(super) const MADE_A_MOVE: &str =
    "A .SPL has no times, so this is now a move beside it. You can save that as a .SPL, which keeps its pace.";
