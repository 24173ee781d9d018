//! The banners that ask a question above the view, and which of them the user has answered.

use crate::diagnostic::Code;
use crate::viewer::document::{Document, Mismatch, Work};
use crate::viewer::sound::Beat;

/// A banner that was dismissed stays away until files are opened, which may give it a new cause.
#[derive(Default)]
pub struct Banners {
    is_mismatch_dismissed: bool,
    is_late_start_dismissed: bool,
    is_stale_bake_dismissed: bool,
    is_beat_offered: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Banner {
    /// The path and the levels seem to be in different spaces.
    Mismatch,
    /// An imported camera stands still before its first key.
    LateStart,
    /// A move's points are not those that its keys would give.
    StaleBake,
    /// A sound has been opened, and the tempo could be taken from it.
    Beat,
}

impl Banners {
    pub(super) fn dismiss(&mut self, banner: Banner) {
        match banner {
            Banner::Mismatch => self.is_mismatch_dismissed = true,
            Banner::LateStart => self.is_late_start_dismissed = true,
            Banner::StaleBake => self.is_stale_bake_dismissed = true,
            Banner::Beat => self.is_beat_offered = false,
        }
    }

    /// Brings back every banner for the `new` work. A beat is offered for a new sound, and an offer that has not been
    /// answered stands until the paths are replaced.
    pub(super) fn note_opening(&mut self, new: &Work, replaces_paths: bool) {
        let is_beat_offered = new.named_sound().is_some() || (self.is_beat_offered && !replaces_paths);
        *self = Self { is_beat_offered, ..Self::default() };
    }

    /// Another program may have changed a move's points again.
    pub(super) fn note_reload(&mut self) {
        self.is_stale_bake_dismissed = false;
    }

    /// The mismatch between the path and the levels, if there is one and the user has not dismissed it.
    pub fn mismatch<'a>(&self, document: &'a Document) -> Option<&'a Mismatch> {
        document.mismatch().filter(|_| !self.is_mismatch_dismissed)
    }

    /// How long an imported camera stands still before its first key. This is `None` once the late start has been fixed
    /// or dismissed.
    pub fn late_start_seconds(&self, document: &Document) -> Option<f64> {
        let path = document.active().filter(|_| !self.is_late_start_dismissed)?;
        path.issues().iter().any(|issue| issue.code == Code::LateStart).then(|| path.content.camera().point(0).0)
    }

    pub fn warns_of_stale_bake(&self) -> bool {
        !self.is_stale_bake_dismissed
    }

    /// The beat of a sound that has just been opened, until the user has answered. The inner `None` means that it has
    /// none.
    pub fn offered_beat(&self, document: &Document) -> Option<Option<Beat>> {
        Some(document.work().settings.sound.as_ref().filter(|_| self.is_beat_offered)?.sound.as_ref()?.beat)
    }
}
