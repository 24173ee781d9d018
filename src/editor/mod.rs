//! The state of one sitting: the playhead, the eye and the selection, and the commands that change them.

mod command;
mod eye;
mod playhead;

use crate::camera::{Named, Pose, Rotator};
use crate::diagnostic::Blocked;
use crate::document::{Batch, Document, Mismatch};
use crate::math::Bounds;
use crate::scene::PlacedLevel;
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

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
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
    is_mismatch_dismissed: bool,
}

impl Editor {
    /// Paused at the start: in Split if a split was given, else in Fly, or for a level alone in Orbit.
    pub fn new(document: Document) -> Self {
        Self {
            view: match document.path() {
                _ if document.split().file.is_some() => ViewKind::Split,
                Some(_) => ViewKind::Fly,
                None => ViewKind::Orbit,
            },
            document,
            playhead: Playhead::default(),
            display: Display::default(),
            view_size: Screen::new(1280, 720),
            selection: None,
            notice: None,
            eye: None,
            is_mismatch_dismissed: false,
        }
    }

    /// Shows what `batch` holds: a path from its start, and a split in the Split view.
    pub fn open(&mut self, batch: Batch) {
        let had_camera = self.document.has_camera();
        if !batch.paths.is_empty() {
            self.restart();
            self.playhead.playing = true;
        }
        if batch.split.is_some() {
            self.view = ViewKind::Split;
        }
        self.document.open(batch);
        self.is_mismatch_dismissed = false;
        if !self.document.has_camera() {
            self.restart();
            self.view = ViewKind::Orbit;
        } else if self.document.path().is_none() {
            self.restart();
        } else if !had_camera && self.view == ViewKind::Orbit {
            self.view = ViewKind::Fly;
        }
    }

    /// What is amiss between the path and the levels, until the user says that it is meant.
    pub fn mismatch(&self) -> Option<&Mismatch> {
        self.document.mismatch().filter(|_| !self.is_mismatch_dismissed)
    }

    /// The pose and FOV that Fly looks through. For a level alone, that is the view of the whole of it.
    pub fn shot(&self) -> (Pose, f64) {
        if self.document.has_camera() {
            return self.document.shot(self.playhead.time_seconds);
        }
        let eye = self.overview();
        (eye.pose(), eye.fov)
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

    /// From the front, which for a glTF faces +Z.
    fn view_of_level(&self, bounds: Bounds) -> Eye {
        let unit_metres = self.document.scene().unit_metres.min(bounds.size().length().max(1e-9));
        Eye::framing(&bounds.corners(), Rotator::new(-28.0, -62.0, 0.0), unit_metres, self.view_size)
    }

    /// The eye that frames the whole path, or with none the levels.
    fn overview(&self) -> Eye {
        let scene = self.document.scene();
        let levels = scene.levels.iter().filter_map(PlacedLevel::bounds).reduce(Bounds::union);
        if let Some(bounds) = levels.filter(|_| self.document.path().is_none()) {
            return self.view_of_level(bounds);
        }
        let points: Vec<_> = self.document.track().stations.iter().map(|station| station.position).collect();
        Eye::framing(&points, Eye::slant_over(&points), scene.unit_metres, self.view_size)
    }
}

#[cfg(test)]
mod tests;
