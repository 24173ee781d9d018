//! What is open: paths, a split, levels and markers, and the scene that they make.

mod blend;
pub mod examples;
pub mod eye;
mod id;
mod level;
mod limits;
mod markers;
mod missing;
mod moment;
mod opened;
mod path_line;
pub mod project;
pub mod view;
mod viewing;
mod work;

use std::sync::Arc;

use crate::camera::CameraPath;
use crate::rail::Rail;
use crate::split::Split;
use crate::viewer::math::Bounds;
use crate::viewer::motion::AnyPath;
use crate::viewer::world::{PlaceholderTown, Scene, Setting};

pub use blend::Blend;
pub use eye::Eye;
pub use id::ItemId;
pub use level::{Mismatch, OpenLevel, Placement, Remedy, UpAxis};
pub use limits::{FindingId, LIMITS, Limit, Limits};
pub use markers::{FRAME_RATE_RANGE, MAX_TEMPO, Marker, TimeGrid, frame_count};
pub use moment::{Cameras, Moment};
pub use opened::{FileVersion, Opened, Storable, name_of};
pub use path_line::PathLine;
pub use view::Preferences;
pub use viewing::Viewing;
pub use work::{Batch, Part, Stored, Work, level_files};

/// The user's [`Work`], and what is worked out from it.
#[derive(Clone)]
pub struct Document {
    work: Work,
    /// It goes up with each change.
    revision: u64,
    /// One for each path; with none, one for the players.
    lines: Vec<Arc<PathLine>>,
    scene: Arc<Scene>,
    /// `None` while a level is open.
    placeholder: Option<Arc<PlaceholderTown>>,
    mismatch: Option<Mismatch>,
}

/// What the scene is built for. While this stays the same, so does the scene.
fn scene_inputs(work: &Work) -> impl PartialEq + use<> {
    let levels = work.levels.iter().map(|level| (Arc::as_ptr(&level.content.level), level.content.placement));
    let path = work.active().map(|path| (path.id, path.content.camera().scale())).ok_or(work.split.id);
    (levels.collect::<Vec<_>>(), path)
}

impl Document {
    pub fn new(work: Work) -> Self {
        let scene = Arc::new(Scene::of_levels(Vec::new(), Bounds::around([]), None));
        let mut document = Self { work, revision: 0, lines: Vec::new(), scene, placeholder: None, mismatch: None };
        document.measure(&[]);
        document.stage();
        document
    }

    /// Changes the work, and brings up to date whatever that touched. See also [`settle`](Self::settle).
    pub fn change(&mut self, change: impl FnOnce(&mut Work)) {
        let before = scene_inputs(&self.work);
        let paths = Vec::from_iter(self.work.paths.iter().map(|path| path.content.clone()));
        change(&mut self.work);
        self.revision += 1;
        self.measure(&paths);
        if before != scene_inputs(&self.work) {
            self.stage();
        }
    }

    /// Does what is too slow or too startling for the middle of a drag: builds the stand-in again if it is now in the
    /// way, and takes back advice that no longer holds.
    pub fn settle(&mut self) {
        if self.mismatch.is_some()
            || self.placeholder.as_ref().is_some_and(|placeholder| !placeholder.admits(&self.line().route))
        {
            self.stage();
        }
    }

    /// Makes a track for each path that is not among the `earlier` ones.
    fn measure(&mut self, earlier: &[AnyPath]) {
        let work = &self.work;
        let line = |path: &Opened<AnyPath>| match earlier.iter().position(|old| old.is_copy_of(&path.content)) {
            Some(index) => Arc::clone(&self.lines[index]),
            None => Arc::new(PathLine::of(path.content.camera())),
        };
        self.lines = work.paths.iter().map(line).collect();
        if self.lines.is_empty() {
            self.lines.push(Arc::new(PathLine::of_players(&work.split.content)));
        }
    }

    /// Makes the scene of the levels and sees whether they suit the path, or with none builds a stand-in.
    fn stage(&mut self) {
        if self.work.levels.is_empty() {
            let setting = if self.any_path().is_some_and(|path| !path.kind().is_in_rail_space) {
                Setting::Canal
            } else {
                Setting::Square
            };
            let placeholder = PlaceholderTown::build(
                &self.line().route,
                &path_line::lookouts(self.path(), &self.work.split.content),
                setting,
            );
            self.scene = Arc::clone(&placeholder.scene);
            self.placeholder = Some(Arc::new(placeholder));
            self.mismatch = None;
            return;
        }
        let route: Vec<_> = self.line().line_points.iter().map(|line_point| line_point.position).collect();
        let all = || self.work.levels.iter().map(|opened| &opened.content);
        let visible: Vec<_> = all().filter(|level| level.placement.is_visible).collect();
        // A new rail is drawn in the level itself, and its size so far says nothing. Nor can a level miss its own camera.
        let established = self.active().filter(|path| path.saved.is_some() && path.import_summary.is_none());
        let mismatch = established.and_then(|_| level::mismatch(&route, &visible));
        let path = Bounds::around(route);
        // The hidden ones count too, so that hiding one moves nothing.
        let bounds = level::bounds(all(), |placement| placement).unwrap_or(path);
        let placed = visible.into_iter().map(OpenLevel::placed).collect();
        let scene = Scene::of_levels(placed, bounds, self.path().map(|_| path.size().length()));
        self.scene = Arc::new(scene);
        self.placeholder = None;
        self.mismatch = mismatch;
    }

    pub fn work(&self) -> &Work {
        &self.work
    }

    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// The height of the stand-in's ground in the world. A level has no one such height.
    pub fn ground(&self) -> Option<f64> {
        self.placeholder.as_ref().map(|placeholder| placeholder.scene.origin.y)
    }

    pub fn levels(&self) -> &[Opened<OpenLevel>] {
        &self.work.levels
    }

    pub fn time_grid(&self) -> &TimeGrid {
        &self.work.settings.time_grid
    }

    pub fn mismatch(&self) -> Option<&Mismatch> {
        self.mismatch.as_ref()
    }

    /// False with no path and no split of the user's, when there is no shot to show.
    pub fn has_camera(&self) -> bool {
        self.path().is_some() || self.work.split.file.is_some()
    }

    pub fn paths(&self) -> &[Opened<AnyPath>] {
        &self.work.paths
    }

    pub fn active(&self) -> Option<&Opened<AnyPath>> {
        self.work.active()
    }

    pub fn any_path(&self) -> Option<&AnyPath> {
        self.active().map(|opened| &opened.content)
    }

    pub fn path(&self) -> Option<&dyn CameraPath> {
        self.any_path().map(AnyPath::camera)
    }

    /// The active path, if it is a rail.
    pub fn rail(&self) -> Option<&Rail> {
        self.any_path()?.rail()
    }

    /// The active path's duration, or 0 without one.
    pub fn duration_seconds(&self) -> f64 {
        self.path().map_or(0.0, CameraPath::duration_seconds)
    }

    /// Whether a path is open whose points have times of their own.
    pub fn has_point_times(&self) -> bool {
        self.any_path().is_some_and(|path| path.kind().has_times)
    }

    /// The blend from the gameplay camera, while that camera is active.
    pub fn shown_blend(&self) -> Option<Blend<'_>> {
        self.work.blend().filter(|blend| blend.gameplay.active)
    }

    /// The last time that the playhead can stand at: the path's, or that of the blend back from it.
    pub fn end_seconds(&self) -> f64 {
        let blend = self.shown_blend().filter(|blend| blend.gameplay.blend_seconds > 0.0);
        blend.map_or(self.path_end_seconds(), |blend| blend.end_seconds())
    }

    /// The path's last time. On a loop that is just short of its duration, which would be its start again.
    pub fn path_end_seconds(&self) -> f64 {
        let duration = self.duration_seconds();
        if self.path().is_some_and(|path| path.is_looping()) { duration.next_down() } else { duration }
    }

    /// Whether the last time is also the first again, as it is on a loop with no blend back.
    pub fn ends_where_it_loops(&self) -> bool {
        self.end_seconds() < self.duration_seconds()
    }

    pub fn split(&self) -> &Opened<Split> {
        &self.work.split
    }

    /// The active path's.
    pub fn line(&self) -> &PathLine {
        &self.lines[self.work.active_index()]
    }

    /// Each path but the active one, with its track.
    pub fn other_lines(&self) -> impl Iterator<Item = (&Opened<AnyPath>, &PathLine)> {
        let active = self.work.active_index();
        let all = self.work.paths.iter().zip(&self.lines).enumerate();
        all.filter(move |(index, _)| *index != active).map(|(_, (path, line))| (path, &**line))
    }

    pub fn scene(&self) -> &Arc<Scene> {
        &self.scene
    }
}
