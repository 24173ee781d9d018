//! Undo and redo, by whole snapshots, which share whatever an edit did not touch.

use super::selection::Selection;
use crate::viewer::document::Work;

/// The oldest steps are forgotten once all of them together hold more points than this, which is about 600 MB.
const MOST_POINTS: usize = 5_000_000;

/// How things stood on the other side of an edit.
#[derive(Clone, Debug)]
pub struct Step {
    /// The edit's, as the Edit menu says it.
    pub name: &'static str,
    pub work: Work,
    pub selection: Selection,
}

#[derive(Default)]
pub struct History {
    pub(super) undone: Vec<Step>,
    pub(super) done: Vec<Step>,
    /// How things stood when the drag under way began. Its edits become one step, or none if it is cancelled.
    pub(super) gesture: Option<Step>,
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

    /// An edit that changed nothing is no step.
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

    /// Makes a change that is no edit, such as a save or an opened level, to every step, so that no undo takes it back.
    /// `now` already has it. Steps that it leaves with nothing to undo are dropped.
    pub(super) fn rebase(&mut self, now: &Work, change: impl Fn(&mut Work)) {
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
