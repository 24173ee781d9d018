//! Undo and redo. Each step is a snapshot of the whole work, and snapshots share the data that an edit did not touch.

use super::edit::Edit;
use super::playhead::Direction;
use super::selection::Selection;
use crate::viewer::document::{Active, ItemId, Work};
use crate::viewer::math::TimelineTime;
use crate::viewer::motion::AnyPath;

/// The oldest steps are forgotten once all of them together hold more points than this, which is about 600 MB.
const MOST_POINTS: usize = 5_000_000;

/// A snapshot of the state before an edit (for undo) or after it (for redo).
#[derive(Clone, Debug)]
pub struct Step {
    /// The name of the edit, as the Edit menu shows it.
    pub name: &'static str,
    pub work: Work,
    pub active: Active,
    pub selection: Selection,
    pub selected_clip: Option<usize>,
}

/// A drag that is under way. Its edits become one step, or none if it is cancelled.
pub(super) struct Gesture {
    /// The state when the drag began. It has no name until the drag has made an edit.
    before: Step,
    /// The latest edit. A pointer that is held still sends it again in every frame.
    latest_edit: Option<Edit>,
    /// The move that the drag has made of a `.SPL`, before it was edited.
    made_move: Option<AnyPath>,
    cut: Option<TimelineTime>,
}

impl Gesture {
    pub fn before(&self) -> &Step {
        &self.before
    }

    /// The work as it was when the gesture began.
    pub(super) fn unedited_work(&self) -> &Work {
        &self.before.work
    }

    /// The path that has this id, as it was before the drag edited it.
    pub fn unedited_path(&self, id: ItemId) -> Option<&AnyPath> {
        self.before.work.path(id).map(|path| &path.content).or(self.made_move.as_ref())
    }

    pub fn note_made_move(&mut self, unedited: AnyPath) {
        self.made_move = Some(unedited);
    }

    pub fn has_made_move(&self) -> bool {
        self.made_move.is_some()
    }

    pub fn note_dragged_cut(&mut self, time: TimelineTime) {
        self.cut = Some(time);
    }

    pub fn has_edited(&self) -> bool {
        !self.before.name.is_empty()
    }

    pub fn into_step(self) -> Step {
        self.before
    }
}

#[derive(Default)]
pub struct History {
    undone: Vec<Step>,
    done: Vec<Step>,
    gesture: Option<Gesture>,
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

    /// The time of the cut that is being dragged.
    pub fn dragged_cut(&self) -> Option<TimelineTime> {
        self.gesture.as_ref()?.cut
    }

    pub(super) fn gesture(&self) -> Option<&Gesture> {
        self.gesture.as_ref()
    }

    pub(super) fn gesture_mut(&mut self) -> Option<&mut Gesture> {
        self.gesture.as_mut()
    }

    pub(super) fn begin_gesture(&mut self, now: Step) {
        let before = Step { name: "", ..now };
        self.gesture = Some(Gesture { before, latest_edit: None, made_move: None, cut: None });
    }

    pub(super) fn end_gesture(&mut self) -> Option<Gesture> {
        self.gesture.take()
    }

    /// Notes a command's edit, or that it has none. Returns whether a drag has only sent the same edit again.
    pub(super) fn is_repeated(&mut self, edit: Option<&Edit>) -> bool {
        let Some(gesture) = &mut self.gesture else { return false };
        if gesture.latest_edit.as_ref() == edit {
            return edit.is_some();
        }
        gesture.latest_edit = edit.cloned();
        false
    }

    /// Takes the step that undo (`Back`) or redo (`Forward`) goes to, and keeps the state `here` for the way back.
    pub(super) fn travel(&mut self, direction: Direction, mut here: Step) -> Option<Step> {
        let (from, to) = match direction {
            Direction::Back => (&mut self.done, &mut self.undone),
            Direction::Forward => (&mut self.undone, &mut self.done),
        };
        let step = from.pop()?;
        // After both undo and redo, the active path should be the one that was edited, or that the edit made.
        let made = here.active.path(&here.work).filter(|path| step.work.path(path.id).is_none());
        let edited = step.active.path(&step.work).filter(|path| here.work.path(path.id).is_some());
        if let Some(path) = made.or(edited) {
            here.active.set(path.id);
        }
        to.push(Step { name: step.name, ..here });
        Some(step)
    }

    /// Records an edit as an undo step, unless it changed nothing. During a drag, only the edit's name is noted.
    pub(super) fn record(&mut self, before: Step, now: &Work) {
        if let Some(gesture) = &mut self.gesture {
            gesture.before.name = before.name;
        } else if before.work != *now {
            self.undone.clear();
            self.done.push(before);
            let mut points = 0;
            let is_too_old = |step: &Step| {
                points += 100 + step.active.path(&step.work).map_or(0, |path| path.content.camera().point_count());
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
        if let Some(gesture) = &mut self.gesture {
            change(&mut gesture.before.work);
        }
        for steps in [&mut self.done, &mut self.undone] {
            let mut nearer = now.clone();
            steps.reverse();
            steps.retain_mut(|step| {
                change(&mut step.work);
                std::mem::replace(&mut nearer, step.work.clone()) != step.work
            });
            steps.reverse();
        }
    }
}
