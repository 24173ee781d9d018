//! A project: which files are open, how they are placed and played, and what they are timed against.

use std::path::PathBuf;

use super::level::Placement;
use super::limits::{FindingId, Limits};
use super::markers::TimeGrid;
use super::opened::Storable;
use super::view::ViewSettings;
use crate::camera::{CameraMode, Extras};
use crate::split::Split;
use crate::viewer::motion::PathSettings;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Project {
    pub levels: Vec<Entry<Placement>>,
    pub paths: Vec<Entry<PathSettings>>,
    pub active: usize,
    pub split: Option<Entry<()>>,
    pub time_grid: TimeGrid,
    pub limits: Limits,
    pub gameplay: Option<CameraMode>,
    pub view: ViewSettings,
    /// Only in a recovery file: the project that was open, which is a new one if none was.
    pub recovery_of: Option<Entry<()>>,
    /// Only in a recovery file.
    pub kept_split: Option<Split>,
    pub extras: Extras,
}

impl Project {
    /// Whether any scale, placement or limit is not the default.
    pub fn has_settings(&self) -> bool {
        self.limits != Limits::default()
            || self.paths.iter().any(|path| path.settings != PathSettings::default())
            || self.levels.iter().any(|level| level.settings != Placement::default())
    }
}

impl Storable for Project {
    /// Looking around is not work, so the view and the active path do not count.
    fn is_stored_like(&self, other: &Self) -> bool {
        (&self.levels, &self.paths, &self.split, &self.time_grid)
            == (&other.levels, &other.paths, &other.split, &other.time_grid)
            && (&self.limits, &self.gameplay) == (&other.limits, &other.gameplay)
    }
}

/// One of a project's files.
#[derive(Clone, Debug, PartialEq)]
pub struct Entry<T> {
    pub file: PathBuf,
    pub settings: T,
    pub dismissed: Vec<FindingId>,
    /// Only in a recovery file.
    pub unsaved: Option<Unsaved>,
    pub extras: Extras,
}

impl<T> Entry<T> {
    pub fn new(file: PathBuf, settings: T) -> Self {
        Self { file, settings, dismissed: Vec::new(), unsaved: None, extras: Extras::default() }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Unsaved {
    /// What a save would have written.
    pub text: String,
    /// Of the version of the file that was edited.
    pub stamp: Option<String>,
    /// Whether there was no file, but only a name.
    pub is_new: bool,
}
