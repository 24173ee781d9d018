//! What is open: paths, a split, and the scene around them.

pub mod examples;
mod path;
mod track;

use std::path::PathBuf;
use std::sync::Arc;

use crate::camera::{CameraPath, Pose};
use crate::diagnostic::{Blocked, Issue};
use crate::rail::Rail;
use crate::scene::Scene;
use crate::split::{Screen, Split, SplitEvaluation};
use crate::standin::{Setting, Standin};

pub use path::AnyPath;
pub use track::Track;

/// A path or a split, and where it came from.
#[derive(Clone, Debug)]
pub struct Opened<T> {
    pub content: T,
    /// The file's name, without its folder.
    pub name: String,
    /// `None` for a bundled example.
    pub file: Option<PathBuf>,
    /// What the reader had to say.
    pub warnings: Vec<Issue>,
    pub has_comments: bool,
    /// Whether it has changes that its file could hold, and does not.
    pub is_edited: bool,
}

impl<T> Opened<T> {
    pub fn holding<U>(self, content: U) -> Opened<U> {
        let Self { name, file, warnings, has_comments, is_edited, .. } = self;
        Opened { content, name, file, warnings, has_comments, is_edited }
    }

    /// The file as the user named it.
    pub fn origin(&self) -> String {
        self.file.as_ref().map_or_else(|| self.name.clone(), |file| file.to_string_lossy().into_owned())
    }

    /// Whether closing it would lose the user's work. Trying out an example is not work.
    pub fn is_unsaved(&self) -> bool {
        self.is_edited && self.file.is_some()
    }

    fn saved_as(&mut self, file: PathBuf) {
        self.name = file.file_name().unwrap_or_default().to_string_lossy().into_owned();
        (self.file, self.is_edited, self.has_comments) = (Some(file), false, false);
    }
}

impl Opened<AnyPath> {
    /// The reader's and the evaluator's issues that hold at every time.
    pub fn issues(&self) -> Vec<Issue> {
        let own = self.content.warnings().iter().map(|issue| issue.clone().in_file(&self.origin()));
        self.warnings.iter().cloned().chain(own).collect()
    }
}

impl Opened<Split> {
    /// [`Split::evaluate`], with the reader's issues too, and the file's name on each.
    pub fn evaluate(
        &self,
        path: Option<&dyn CameraPath>,
        time_seconds: f64,
        screen: Screen,
    ) -> Result<SplitEvaluation, Blocked> {
        let all = |own: Vec<Issue>| {
            self.warnings.iter().cloned().chain(own.into_iter().map(|issue| issue.in_file(&self.origin()))).collect()
        };
        match self.content.evaluate(path, time_seconds, screen) {
            Ok(evaluation) => Ok(SplitEvaluation { issues: all(evaluation.issues), ..evaluation }),
            Err(blocked) => Err(Blocked { issues: all(blocked.issues) }),
        }
    }
}

/// Files that were opened together.
#[derive(Clone, Debug, Default)]
pub struct Batch {
    pub paths: Vec<Opened<AnyPath>>,
    pub split: Option<Opened<Split>>,
}

/// One of the two things that can be saved.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    Rail,
    Split,
}

pub struct Document {
    paths: Vec<Opened<AnyPath>>,
    active: usize,
    split: Opened<Split>,
    track: Track,
    standin: Standin,
}

impl Document {
    pub fn new(paths: Vec<Opened<AnyPath>>, split: Opened<Split>) -> Self {
        let (track, standin) = survey(paths.first(), &split.content);
        Self { paths, active: 0, split, track, standin }
    }

    /// The batch's paths replace the open ones, and its split the open one.
    pub fn open(&mut self, batch: Batch) {
        if !batch.paths.is_empty() {
            (self.paths, self.active) = (batch.paths, 0);
        }
        if let Some(split) = batch.split {
            self.split = split;
        }
        self.activate(self.active);
    }

    pub fn activate(&mut self, index: usize) {
        self.active = index.min(self.paths.len().saturating_sub(1));
        (self.track, self.standin) = survey(self.active(), &self.split.content);
    }

    pub fn paths(&self) -> &[Opened<AnyPath>] {
        &self.paths
    }

    pub fn active_index(&self) -> usize {
        self.active
    }

    pub fn active(&self) -> Option<&Opened<AnyPath>> {
        self.paths.get(self.active)
    }

    pub fn path(&self) -> Option<&dyn CameraPath> {
        self.active().map(|opened| opened.content.camera())
    }

    /// The active path, if it is a rail.
    pub fn rail(&self) -> Option<&Rail> {
        self.active()?.content.rail()
    }

    pub fn has_comments(&self, part: Part) -> bool {
        match part {
            Part::Rail => self.active().is_some_and(|path| path.has_comments),
            Part::Split => self.split.has_comments,
        }
    }

    /// The active path's duration, or 0 without one.
    pub fn duration_seconds(&self) -> f64 {
        self.path().map_or(0.0, CameraPath::duration_seconds)
    }

    pub fn split(&self) -> &Opened<Split> {
        &self.split
    }

    pub fn evaluate_split(&self, time_seconds: f64, screen: Screen) -> Result<SplitEvaluation, Blocked> {
        self.split.evaluate(self.path(), time_seconds, screen)
    }

    /// The pose and FOV of the one camera that Fly looks through: the path's, or else the first player's.
    pub fn shot(&self, time_seconds: f64) -> (Pose, f64) {
        match self.path() {
            Some(path) => {
                let sample = path.sample(time_seconds);
                (path.pose(&sample), sample.fov)
            }
            None => track::player_cameras(&self.split.content, None).swap_remove(0),
        }
    }

    pub fn track(&self) -> &Track {
        &self.track
    }

    pub fn scene(&self) -> &Arc<Scene> {
        &self.standin.scene
    }

    /// Puts an edited path in the active one's place. The scene stays, unless it would be in the way.
    pub fn replace_path(&mut self, path: AnyPath) {
        let Some(opened) = self.paths.get_mut(self.active) else { return };
        let is_rescaled = path.camera().scale() != opened.content.camera().scale();
        opened.is_edited |= path.rail() != opened.content.rail();
        opened.content = path;
        let (track, route, lookouts) = track::follow(self.path(), &self.split.content);
        self.track = track;
        if is_rescaled || !self.standin.admits(&route) {
            self.standin = Standin::build(&route, &lookouts, setting(self.active()));
        }
    }

    pub fn replace_split(&mut self, split: Split) {
        self.split.is_edited |= split != self.split.content;
        self.split.content = split;
    }

    pub fn saved_as(&mut self, part: Part, file: PathBuf) {
        match (part, self.paths.get_mut(self.active)) {
            (Part::Rail, Some(opened)) => opened.saved_as(file),
            (Part::Rail, None) => {}
            (Part::Split, _) => self.split.saved_as(file),
        }
    }

    /// The names of the files whose edits would be lost by opening `batch`, or with `None` by quitting.
    pub fn unsaved(&self, batch: Option<&Batch>) -> Vec<(Part, String)> {
        let (paths_go, split_goes) = batch.map_or((true, true), |new| (!new.paths.is_empty(), new.split.is_some()));
        let paths =
            self.paths.iter().filter(|path| paths_go && path.is_unsaved()).map(|path| (Part::Rail, path.name.clone()));
        paths.chain((split_goes && self.split.is_unsaved()).then(|| (Part::Split, self.split.name.clone()))).collect()
    }
}

fn setting(path: Option<&Opened<AnyPath>>) -> Setting {
    match path.map(|opened| &opened.content) {
        Some(AnyPath::Spl(_)) => Setting::Canal,
        _ => Setting::Square,
    }
}

fn survey(path: Option<&Opened<AnyPath>>, split: &Split) -> (Track, Standin) {
    let (track, route, lookouts) = track::follow(path.map(|opened| opened.content.camera()), split);
    (track, Standin::build(&route, &lookouts, setting(path)))
}
