//! The clip in which the active path is edited, and the clock that this gives it.

use super::Document;
use super::clip::{SequenceClip, first_clip};
use crate::viewer::math::PathClock;

impl Document {
    pub fn selected_clip(&self) -> Option<usize> {
        self.selected_clip
    }

    /// Selects a clip of the active path, or none.
    pub fn select_clip(&mut self, index: Option<usize>) {
        self.revision += u64::from(index != self.selected_clip);
        self.selected_clip = index.filter(|&index| index < self.work().clips.len());
    }

    /// The clip in which the active path is edited, while the sequence plays: the selected one, or else its first.
    pub fn active_clip(&self) -> Option<usize> {
        let clips = &self.work().clips;
        let active = self.active().filter(|_| self.timeline.stacks().is_some())?.id;
        let is_usable = |clip: &SequenceClip| clip.path_id() == Some(active) && clip.clock().is_some();
        self.selected_clip.filter(|&index| is_usable(&clips[index])).or_else(|| first_clip(clips, active))
    }

    /// Turns the playhead's time into the active path's own.
    pub fn clock(&self) -> PathClock {
        self.active_clip().and_then(|index| self.work().clips[index].clock()).unwrap_or(PathClock::OWN)
    }
}
