//! Subjects and watches, as a project stores them. The `cast` module works out where each subject is.

use std::path::PathBuf;
use std::sync::Arc;

use glam::DVec3;

use crate::camera::Extras;
use crate::viewer::math::{PathTime, TimeSpan};
use crate::viewer::world::Level;

pub const MOST_SUBJECTS: usize = 64;
/// The most watches that one path may list.
pub const MOST_WATCHES: usize = 1000;
pub const MOST_SCREENS: usize = 16;
/// In centimetres.
pub const SUBJECT_HEIGHTS: std::ops::RangeInclusive<f64> = 0.001..=1e9;

/// What a shot is about. `R` is how a route's path is referred to: by its id while it is open, and by its file in a
/// project.
#[derive(Clone, Debug, PartialEq)]
pub struct Subject<R> {
    pub id: String,
    pub kind: SubjectKind<R>,
    /// The height of a figure, in centimetres. A node has it only if it has no meshes.
    pub height: f64,
    /// The share of its height at which a camera aims.
    pub focus: f64,
    pub extras: Extras,
}

#[derive(Clone, Debug, PartialEq)]
pub enum SubjectKind<R> {
    /// Where a figure's feet are, in a rail's axes and centimetres.
    Location(DVec3),
    /// The name or the path of a level's node.
    Node(String),
    /// The path that a figure walks, and the model that is drawn for it.
    Route(R, Option<Model>),
}

#[derive(Clone, Debug)]
pub struct Model {
    pub file: PathBuf,
    /// The animation that it plays in a loop. Without one, it plays those that a level would.
    pub animation: Option<String>,
    /// `None` if the file has not been read, or could not be.
    pub level: Option<Arc<Level>>,
}

impl PartialEq for Model {
    /// The level is not saved, so it does not count.
    fn eq(&self, other: &Self) -> bool {
        (&self.file, &self.animation) == (&other.file, &other.animation)
    }
}

impl<R> Subject<R> {
    pub const DEFAULT_HEIGHT: f64 = 180.0;
    pub const DEFAULT_FOCUS: f64 = 0.5;

    pub fn new(id: String, kind: SubjectKind<R>) -> Self {
        Self { id, kind, height: Self::DEFAULT_HEIGHT, focus: Self::DEFAULT_FOCUS, extras: Extras::default() }
    }

    pub fn route(&self) -> Option<&R> {
        if let SubjectKind::Route(route, _) = &self.kind { Some(route) } else { None }
    }

    pub fn model(&self) -> Option<&Model> {
        if let SubjectKind::Route(_, model) = &self.kind { model.as_ref() } else { None }
    }

    /// The same subject, with its route referred to in another way. It is `None` if `change` gives none.
    pub fn with_route<S>(&self, change: impl FnOnce(&R) -> Option<S>) -> Option<Subject<S>> {
        let kind = match &self.kind {
            SubjectKind::Location(location) => SubjectKind::Location(*location),
            SubjectKind::Node(name) => SubjectKind::Node(name.clone()),
            SubjectKind::Route(route, model) => SubjectKind::Route(change(route)?, model.clone()),
        };
        Some(Subject { id: self.id.clone(), kind, height: self.height, focus: self.focus, extras: self.extras.clone() })
    }
}

/// A stretch of a path in which a subject should be seen.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Watch {
    pub subject: String,
    /// The start and the end. Where one is missing, it is the path's own.
    pub ends: [Option<PathTime>; 2],
    pub extras: Extras,
}

impl Watch {
    /// When it is on a path that lasts `duration_seconds`.
    pub fn span(&self, duration_seconds: f64) -> TimeSpan<PathTime> {
        TimeSpan::new(self.ends[0].unwrap_or_default(), self.ends[1].unwrap_or(PathTime(duration_seconds)))
    }
}

/// Says that a player's camera chases a subject.
#[derive(Clone, Debug, PartialEq)]
pub struct Follow {
    pub player: String,
    pub subject: String,
}
