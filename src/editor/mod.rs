//! The state of one sitting: the playhead, the eye and the selection, and the commands that change them.

mod command;
mod eye;
mod playhead;

use crate::camera::Named;
use crate::diagnostic::Blocked;
use crate::document::{Batch, Document};
use crate::split::Screen;

pub use command::{Command, Direction};
pub use eye::Eye;
pub use playhead::{FRAMES_PER_SECOND, MAX_RATE, Playhead};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ViewKind {
    Fly,
    Orbit,
    Split,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quality {
    Full,
    /// No anti-aliasing and no shadows.
    Draft,
}

impl Named for Quality {
    const NAMES: &'static [(Self, &'static str)] = &[(Self::Full, "full"), (Self::Draft, "draft")];
}

/// How things are shown.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Display {
    pub quality: Quality,
    /// Whether even triangles too small to see are drawn.
    pub full_detail: bool,
    /// The path, its labels, the inset, and the players' borders and names.
    pub overlay: bool,
    pub inset: bool,
    pub safe_areas: bool,
    /// The players' screen, which the Split view shows to scale.
    pub screen: Screen,
}

impl Default for Display {
    fn default() -> Self {
        Self {
            quality: Quality::Full,
            full_detail: false,
            overlay: true,
            inset: true,
            safe_areas: false,
            screen: Screen::default(),
        }
    }
}

/// Something that went wrong, which stays on screen until it is dismissed.
#[derive(Clone, Debug, PartialEq)]
pub struct Notice {
    pub title: String,
    pub detail: String,
}

impl Notice {
    pub fn not_opened(blocked: &Blocked) -> Self {
        Self::blocked("The file was not opened", blocked)
    }

    pub fn blocked(title: &str, blocked: &Blocked) -> Self {
        Self { title: title.to_owned(), detail: format!("{blocked:#}") }
    }
}

pub struct Editor {
    pub document: Document,
    pub playhead: Playhead,
    pub view: ViewKind,
    pub display: Display,
    /// The size of the 3D view, in pixels.
    pub view_size: Screen,
    /// The index of a point of the active path.
    pub selection: Option<usize>,
    pub notice: Option<Notice>,
    /// `None` until the user moves it, so that it frames the path at whatever size the view has.
    eye: Option<Eye>,
}

impl Editor {
    /// Paused at the start, in Fly, or in Split if there is no path.
    pub fn new(document: Document) -> Self {
        Self {
            view: if document.path().is_some() { ViewKind::Fly } else { ViewKind::Split },
            document,
            playhead: Playhead::default(),
            display: Display::default(),
            view_size: Screen::new(1280, 720),
            selection: None,
            notice: None,
            eye: None,
        }
    }

    /// Shows what `batch` holds: a path from its start, and a split in the Split view.
    pub fn open(&mut self, batch: Batch) {
        if !batch.paths.is_empty() {
            self.restart();
            self.playhead.playing = true;
        }
        if batch.split.is_some() {
            self.view = ViewKind::Split;
        }
        self.document.open(batch);
    }

    fn restart(&mut self) {
        self.playhead =
            Playhead { playing: self.playhead.playing, repeat: self.playhead.repeat, ..Playhead::default() };
        (self.selection, self.eye) = (None, None);
    }

    /// Moves playback on by the clock.
    pub fn tick(&mut self, elapsed_seconds: f64) {
        self.playhead.advance(elapsed_seconds, self.end_seconds());
    }

    /// The last time that the playhead can stand at. A loop's duration itself would be its start.
    pub fn end_seconds(&self) -> f64 {
        let duration = self.document.duration_seconds();
        if self.document.path().is_some_and(|path| path.is_looping()) { duration.next_down() } else { duration }
    }

    /// The eye of the Orbit view.
    pub fn eye(&self) -> Eye {
        self.eye.unwrap_or_else(|| self.overview())
    }

    /// The eye that frames the whole path.
    fn overview(&self) -> Eye {
        let points = self.document.track().stations.iter().map(|station| station.position);
        Eye::framing(&points.collect::<Vec<_>>(), self.document.scene().unit_metres, self.view_size)
    }
}

#[cfg(test)]
mod tests;
