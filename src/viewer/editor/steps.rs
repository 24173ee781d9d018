//! Makes each edit or whole drag one step of the history, and takes steps back.

use super::history::Step;
use super::refusal::{Outcome, Refusal};
use super::selection::Selection;
use super::spl_times::MADE_A_MOVE;
use super::{Editor, Notice};
use crate::diagnostic::Code;
use crate::viewer::motion::AnyPath;

impl Editor {
    pub(super) fn step(&self, name: &'static str) -> Step {
        Step {
            name,
            work: self.document.work().clone(),
            selection: self.selection.clone(),
            selected_clip: self.document.selected_clip(),
        }
    }

    /// Runs `perform` and records its changes as one undo step. If the edit is refused, shows the reason.
    pub(super) fn edit(&mut self, name: &'static str, perform: impl FnOnce(&mut Self) -> Outcome) {
        // Fix the eye in place first, or the view would keep reframing the path as the path changes.
        self.hold_eye();
        let before = self.step(name);
        match self.keeping_playhead_within(perform) {
            Ok(()) => self.record(before),
            // A drag passes through such states, so they get no notice that has to be dismissed.
            Err(Refusal::Blocked(blocked))
                if matches!(
                    blocked.issues.first().map(|issue| issue.code),
                    Some(Code::InvalidMove | Code::UnknownSubject | Code::InvalidClip)
                ) =>
            {
                self.remark = Some(format!("That cannot be done: {}.", blocked.issues[0].message))
            }
            Err(Refusal::Blocked(blocked)) => self.notice = Some(Notice::blocked("That change was not made", &blocked)),
            Err(refusal) => self.remark = Some(refusal.to_string()),
        }
        self.settle();
    }

    fn record(&mut self, before: Step) {
        let now = self.document.work();
        // A setting that is back at its original value does not count as changed.
        if now.has_settings != before.work.has_settings && now.is_like(&before.work) {
            self.document.change(|work| work.has_settings = before.work.has_settings);
        }
        self.history.record(before, self.document.work());
    }

    pub(super) fn commit(&mut self) {
        if let Some(before) = self.history.gesture.take().filter(|before| !before.name.is_empty()) {
            self.record(before);
            self.settle();
            if self.history.made_in_gesture.take().is_some() {
                self.remark.get_or_insert_with(|| MADE_A_MOVE.to_owned());
            }
        }
    }

    /// Restores the state in `step`, and returns the step that would bring back the present state.
    pub(super) fn restore(&mut self, step: Step) -> Step {
        let mut here = self.step(step.name);
        // After both undo and redo, the active path should be the one that was edited, or that the edit made.
        let made = here.work.active.filter(|&id| step.work.path(id).is_none());
        let edited = step.work.active().map(|path| path.id).filter(|&id| here.work.path(id).is_some());
        here.work.active = made.or(edited).or(here.work.active);
        self.hold_eye();
        self.keeping_playhead_within(|editor| editor.document.change(|work| *work = step.work));
        self.document.select_clip(step.selected_clip);
        self.selection = step.selection;
        self.settle();
        here
    }

    pub(super) fn undo_or_redo(&mut self, is_back: bool) {
        if self.history.is_in_gesture() {
            return;
        }
        let Some(step) = (if is_back { &mut self.history.done } else { &mut self.history.undone }).pop() else {
            self.remark = Some(format!("There is nothing to {}.", if is_back { "undo" } else { "redo" }));
            return;
        };
        let here = self.restore(step);
        self.remark = Some(format!("{} the {}.", if is_back { "Undid" } else { "Redid" }, here.name));
        (if is_back { &mut self.history.undone } else { &mut self.history.done }).push(here);
    }

    /// The selection as it was when the current drag began, or as it is now outside a drag. A drag may reorder a move's
    /// keys.
    pub(super) fn selection_before_gesture(&self) -> Selection {
        self.history.gesture.as_ref().map_or(&self.selection, |step| &step.selection).clone()
    }

    /// The active path as it was when the current drag began. Outside a drag, or if the number of points has changed
    /// since then, this is the active path as it is now.
    pub(super) fn path_before_gesture(&self) -> Option<&AnyPath> {
        let now = self.document.active()?;
        let before = self.history.gesture.as_ref().and_then(|step| {
            step.work.path(now.id).map(|path| &path.content).or(self.history.made_in_gesture.as_ref())
        });
        let is_alike = |before: &&AnyPath| {
            before.editable().camera().point_count() == now.content.editable().camera().point_count()
        };
        before.filter(is_alike).or(Some(&now.content))
    }
}
