//! Undo and redo. Each step is a snapshot of the whole work, and snapshots share the data that an edit did not touch.

use super::edit::Edit;
use super::selection::Selection;
use crate::viewer::document::Work;
use crate::viewer::motion::AnyPath;

/// The oldest steps are forgotten once all of them together hold more points than this, which is about 600 MB.
const MOST_POINTS: usize = 5_000_000;

/// A snapshot of the state before an edit (for undo) or after it (for redo).
#[derive(Clone, Debug)]
pub struct Step {
    /// The name of the edit, as the Edit menu shows it.
    pub name: &'static str,
    pub work: Work,
    pub selection: Selection,
    pub selected_clip: Option<usize>,
}

#[derive(Default)]
pub struct History {
    pub(super) undone: Vec<Step>,
    pub(super) done: Vec<Step>,
    /// The state when the current drag began. The drag's edits become one step, or none if it is cancelled.
    pub(super) gesture: Option<Step>,
    /// The current drag's latest edit. A pointer that is held still sends it again in every frame.
    pub(super) latest_of_gesture: Option<Edit>,
    /// The move that the current drag has made of a `.SPL`, before it was edited.
    pub(super) made_in_gesture: Option<AnyPath>,
}

impl History {
    pub fn undo_name(&self) -> Option<&'static str> {
        self.done.last().map(|step| step.name)
    }

    pub fn redo_name(&self) -> Option<&'static str> {
        self.undone.last().map(|step| step.name)
    }

    pub fn is_in_gesture(&self) -> bool {
        self.gesture.is_some()
    }

    /// Records an edit as an undo step, unless it changed nothing. During a drag, only the edit's name is noted.
    pub(super) fn record(&mut self, before: Step, now: &Work) {
        if let Some(gesture) = &mut self.gesture {
            gesture.name = before.name;
        } else if !before.work.is_like(now) {
            self.undone.clear();
            self.done.push(before);
            let mut points = 0;
            let is_too_old = |step: &Step| {
                points += 100 + step.work.active().map_or(0, |path| path.content.camera().point_count());
                points > MOST_POINTS
            };
            if let Some(last_forgotten) = self.done.iter().rposition(is_too_old) {
                self.done.drain(..=last_forgotten);
            }
        }
    }

    /// Applies a change that is not an edit, such as saving or opening a level, to every step, so that undo cannot
    /// revert it. `now` must already include the change. Steps that are left with nothing to undo are dropped.
    pub(super) fn rebase(&mut self, now: &Work, mut change: impl FnMut(&mut Work)) {
        for step in self.gesture.iter_mut() {
            change(&mut step.work);
        }
        for steps in [&mut self.done, &mut self.undone] {
            let mut nearer = now.clone();
            steps.reverse();
            steps.retain_mut(|step| {
                change(&mut step.work);
                !std::mem::replace(&mut nearer, step.work.clone()).is_like(&step.work)
            });
            steps.reverse();
        }
    }
}
