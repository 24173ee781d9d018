//! What is open: paths, a split, levels, and the scene that they make.

pub mod examples;
mod level;
mod path;
mod track;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::camera::{CameraPath, Pose};
use crate::diagnostic::{Blocked, Issue};
use crate::math::Bounds;
use crate::rail::Rail;
use crate::scene::Scene;
use crate::split::{Screen, Split, SplitEvaluation};
use crate::standin::{Setting, Standin};

pub use level::{Mismatch, OpenLevel, Placement, Remedy, UpAxis};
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
    /// As just read from `file`, with nothing to say about it.
    pub fn new(content: T, file: &Path) -> Self {
        let name = file.file_name().unwrap_or(file.as_os_str()).to_string_lossy().into_owned();
        Self { content, name, file: Some(file.to_owned()), warnings: Vec::new(), has_comments: false, is_edited: false }
    }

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
    pub levels: Vec<Opened<OpenLevel>>,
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
    levels: Vec<Opened<OpenLevel>>,
    track: Track,
    scene: Arc<Scene>,
    /// `None` while a level is open.
    standin: Option<Standin>,
    mismatch: Option<Mismatch>,
}

impl Document {
    pub fn new(paths: Vec<Opened<AnyPath>>, split: Opened<Split>, levels: Vec<Opened<OpenLevel>>) -> Self {
        let scene = Arc::new(Scene::of_levels(Vec::new(), Bounds::around([]), None));
        let mut document =
            Self { paths, active: 0, split, levels, track: Track::default(), scene, standin: None, mismatch: None };
        document.activate(0);
        document
    }

    /// The batch's paths replace the open ones, and its split the open one. Its levels join the open ones.
    pub fn open(&mut self, batch: Batch) {
        if !batch.levels.is_empty() {
            // A bundled path was made for no level of the user's.
            self.paths.retain(|path| path.file.is_some());
        }
        if !batch.paths.is_empty() {
            (self.paths, self.active) = (batch.paths, 0);
        }
        if let Some(split) = batch.split {
            self.split = split;
        }
        for mut level in batch.levels {
            match self.levels.iter_mut().find(|open| open.file == level.file) {
                Some(open) => {
                    level.content.placement = open.content.placement;
                    *open = level;
                }
                None => self.levels.push(level),
            }
        }
        self.activate(self.active);
    }

    pub fn activate(&mut self, index: usize) {
        (self.active, self.standin) = (index.min(self.paths.len().saturating_sub(1)), None);
        self.follow_path();
        self.stage_levels();
    }

    /// Measures the active path. With no level, it also builds a stand-in unless the one that there is has room.
    fn follow_path(&mut self) {
        let (track, route, lookouts) = track::follow(self.path(), &self.split.content);
        self.track = track;
        if self.levels.is_empty() && !self.standin.as_ref().is_some_and(|standin| standin.admits(&route)) {
            let is_spl = self.path().is_some() && self.rail().is_none();
            let standin = self.standin.insert(Standin::build(
                &route,
                &lookouts,
                if is_spl { Setting::Canal } else { Setting::Square },
            ));
            self.scene = Arc::clone(&standin.scene);
        }
    }

    /// Makes the scene of the levels, if any are open, and sees whether they suit the path.
    fn stage_levels(&mut self) {
        let route: Vec<_> = self.track.stations.iter().map(|station| station.position).collect();
        let all = || self.levels.iter().map(|opened| &opened.content);
        let visible: Vec<_> = all().filter(|level| level.placement.is_visible).collect();
        self.mismatch = self.path().and_then(|_| level::mismatch(&route, &visible));
        if !self.levels.is_empty() {
            // The hidden ones count too, so that hiding one moves nothing.
            let path = Bounds::around(route);
            let bounds = level::bounds(all(), |placement| placement).unwrap_or(path);
            let placed = visible.into_iter().map(OpenLevel::placed).collect();
            self.scene = Arc::new(Scene::of_levels(placed, bounds, self.path().map(|_| path.size().length())));
        }
    }

    /// The height of the stand-in's ground in the world. A level has no one such height.
    pub fn ground(&self) -> Option<f64> {
        self.standin.as_ref().map(|standin| standin.scene.origin.y)
    }

    pub fn levels(&self) -> &[Opened<OpenLevel>] {
        &self.levels
    }

    pub fn mismatch(&self) -> Option<&Mismatch> {
        self.mismatch.as_ref()
    }

    /// `change` gets each level's index and placement.
    pub fn place_levels(&mut self, change: impl Fn(usize, Placement) -> Placement) {
        for (index, opened) in self.levels.iter_mut().enumerate() {
            opened.content.placement = change(index, opened.content.placement);
        }
        self.stage_levels();
    }

    pub fn close_level(&mut self, index: usize) {
        if index < self.levels.len() {
            self.levels.remove(index);
            self.activate(self.active);
        }
    }

    /// False for a level alone, which has no shot of its own to show.
    pub fn has_camera(&self) -> bool {
        self.levels.is_empty() || self.path().is_some() || self.split.file.is_some()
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
        &self.scene
    }

    /// Puts an edited path in the active one's place. The scene stays, unless it would be in the way.
    pub fn replace_path(&mut self, path: AnyPath) {
        let Some(opened) = self.paths.get_mut(self.active) else { return };
        let is_rescaled = path.camera().scale() != opened.content.camera().scale();
        opened.is_edited |= path.rail() != opened.content.rail();
        opened.content = path;
        if is_rescaled {
            self.activate(self.active);
        } else {
            self.follow_path();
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
