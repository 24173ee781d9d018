//! The document: the paths, split, levels and markers that are open, and the scene and path lines derived from them.

mod actor;
mod batch;
mod blend;
mod box_track;
mod cast;
mod clip;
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
mod playing;
pub mod project;
mod save_state;
mod sequence;
mod soundtrack;
mod stacks;
pub mod subject;
pub mod view;
mod viewing;
mod work;

use std::sync::Arc;

use glam::DVec3;

use crate::camera::CameraPath;
use crate::rail::Rail;
use crate::split::Split;
use crate::viewer::film::Film;
use crate::viewer::math::Bounds;
use crate::viewer::motion::AnyPath;
use crate::viewer::motion::moves::{MovePath, OnChange};
use crate::viewer::world::{PlaceholderTown, Scene, Setting};

pub use actor::Actor;
pub use batch::{Batch, level_files, model_files};
pub use blend::Blend;
pub use cast::{Cast, node_name, watched_by};
pub use clip::{ClipPath, SequenceClip, first_clip, free_clip_id};
pub use eye::Eye;
pub use id::ItemId;
pub use level::{Mismatch, OpenLevel, Placement, Remedy, UpAxis};
pub use limits::{FindingId, LIMITS, Limit, Limits};
pub use markers::{FRAME_RATE_RANGE, MAX_TEMPO, Marker, TimeGrid, frame_count};
pub use moment::{Cameras, Moment};
pub use opened::{FileVersion, Opened, Storable, name_of};
pub use path_line::PathLine;
pub use save_state::Part;
pub use soundtrack::Soundtrack;
pub use stacks::{Shown, Stacks};
pub use view::Preferences;
pub use viewing::Viewing;
pub use work::{Played, Stored, Work};

/// The user's [`Work`], together with the data that is derived from it.
#[derive(Clone)]
pub struct Document {
    work: Work,
    /// A counter that increases with each change.
    revision: u64,
    /// One line for each path. If no path is open, there is a single line made from the players' positions.
    lines: Vec<Arc<PathLine>>,
    scene: Arc<Scene>,
    /// `None` while a level is open.
    placeholder: Option<Arc<PlaceholderTown>>,
    mismatch: Option<Mismatch>,
}

/// The paths that the scene is built around. With a sequence that is all of them, so that choosing a clip changes
/// nothing.
fn staged_paths(work: &Work) -> impl Iterator<Item = &Opened<AnyPath>> {
    let shot = work.shot().map(|shot| shot.id);
    work.shots().filter(move |path| !work.clips.is_empty() || Some(path.id) == shot)
}

/// Returns the values that the scene depends on. The scene is rebuilt when they change.
fn scene_inputs(work: &Work) -> impl PartialEq + use<> {
    let levels = work.levels.iter().map(|level| (Arc::as_ptr(&level.content.level), level.content.placement.clone()));
    let paths: Vec<_> = staged_paths(work).map(|path| (path.id, path.content.camera().scale())).collect();
    let path = Some(paths).filter(|paths| !paths.is_empty()).ok_or((work.split.id, work.routes().count()));
    (levels.collect::<Vec<_>>(), path)
}

/// Whether `work` carries on from the `earlier` paths, given with their scales, so that the town that stands should stay.
/// It does if any of them is still open and none has been scaled, or if its first path has just been made in the town.
fn is_same_shot(earlier: &[(ItemId, f64)], work: &Work) -> bool {
    let is_new = |path: &Opened<AnyPath>| path.saved.is_none() && path.import_summary.is_none();
    let kept: Vec<_> =
        earlier.iter().filter_map(|&(id, scale)| Some(work.path(id)?.content.camera().scale() == scale)).collect();
    if earlier.is_empty() { work.paths.first().is_some_and(is_new) } else { !kept.is_empty() && !kept.contains(&false) }
}

impl Document {
    pub fn new(mut work: Work) -> Self {
        work.recast(OnChange::KeepPoints);
        let scene = Arc::new(Scene::of_levels(Vec::new(), Bounds::around([]), None));
        let mut document = Self { work, revision: 0, lines: Vec::new(), scene, placeholder: None, mismatch: None };
        document.measure(&[]);
        document.stage();
        document
    }

    /// Applies `change` to the work, and updates the derived data that it affects. See also [`settle`](Self::settle).
    pub fn change(&mut self, change: impl FnOnce(&mut Work)) {
        let before = scene_inputs(&self.work);
        let paths = Vec::from_iter(self.work.paths.iter().map(|path| path.content.clone()));
        let scales: Vec<_> = self.work.paths.iter().map(|path| (path.id, path.content.camera().scale())).collect();
        change(&mut self.work);
        self.work.recast(OnChange::BakeAgain);
        self.revision += 1;
        self.measure(&paths);
        if before != scene_inputs(&self.work) {
            self.placeholder.take_if(|_| !is_same_shot(&scales, &self.work));
            self.stage();
        }
    }

    /// Makes the updates that are too slow or too distracting during a drag. It clears a way through the placeholder
    /// town if that now blocks the path, and checks again whether a reported mismatch still applies.
    pub fn settle(&mut self) {
        if self.mismatch.is_some()
            || self.placeholder.as_ref().is_some_and(|placeholder| !placeholder.admits(&self.town_route()))
        {
            self.stage();
        }
    }

    /// Builds a [`PathLine`] for each path that has changed. A path that is among the `earlier` ones keeps its line.
    fn measure(&mut self, earlier: &[AnyPath]) {
        let work = &self.work;
        let line = |path: &Opened<AnyPath>| match earlier.iter().position(|old| old.is_copy_of(&path.content)) {
            Some(index) => Arc::clone(&self.lines[index]),
            None => Arc::new(PathLine::of(path.content.camera())),
        };
        self.lines = work.paths.iter().map(line).collect();
        if self.lines.is_empty() {
            self.lines.push(Arc::new(PathLine::of_players(work.cameras(Default::default()))));
        }
    }

    /// The lines of the paths that the scene is built around.
    fn staged_lines(&self) -> Vec<&PathLine> {
        staged_paths(&self.work).filter_map(|path| self.line_of(path.id)).collect()
    }

    pub fn line_of(&self, id: ItemId) -> Option<&PathLine> {
        self.work.paths.iter().zip(&self.lines).find(|(path, _)| path.id == id).map(|(_, line)| &**line)
    }

    /// The positions that the placeholder town leaves room for: those of the shot, or else those of the routes. A route
    /// is on the ground, so it is taken at the height of a walker's chest.
    fn town_route(&self) -> Vec<DVec3> {
        let of_routes = || self.lines.iter().flat_map(|line| &line.route).map(|feet| feet + DVec3::Y * 1.3).collect();
        let lines = self.staged_lines();
        if lines.is_empty() { of_routes() } else { lines.iter().flat_map(|line| &line.route).copied().collect() }
    }

    /// Builds the scene from the levels, and checks that they fit the path. If no level is open, it keeps the
    /// placeholder town if it can, and otherwise builds one.
    fn stage(&mut self) {
        if self.work.levels.is_empty() {
            let setting = if self.paths().iter().any(|path| !path.content.kind().is_in_rail_space) {
                Setting::Canal
            } else {
                Setting::Square
            };
            let route = self.town_route();
            // A rail that was made from a `.SPL` is still in that one's units, so a canal outlasts the `.SPL`.
            let old = self.placeholder.take().filter(|old| [setting, Setting::Canal].contains(&old.setting()));
            let placeholder = old.as_ref().and_then(|old| old.with_room_for(&route)).unwrap_or_else(|| {
                let lookouts = path_line::lookouts(self.work.cameras(Default::default()));
                Arc::new(PlaceholderTown::build(&route, &lookouts, old.map_or(setting, |old| old.setting())))
            });
            self.scene = Arc::clone(&placeholder.scene);
            self.placeholder = Some(placeholder);
            self.mismatch = None;
            return;
        }
        let lines = Some(self.staged_lines()).filter(|lines| !lines.is_empty()).unwrap_or(vec![self.line()]);
        let route: Vec<_> =
            lines.iter().flat_map(|line| &line.line_points).map(|line_point| line_point.position).collect();
        let all = || self.work.levels.iter().map(|opened| &opened.content);
        let visible: Vec<_> = all().filter(|level| level.placement.is_visible).collect();
        // Two kinds of path are not checked for a mismatch. A new rail is being drawn in the level itself, so its size
        // so far means nothing. An imported camera may be the level's own, which must fit it.
        let established = self.work.shot().filter(|path| path.saved.is_some() && path.import_summary.is_none());
        let mismatch = established.and_then(|_| level::mismatch(&route, &visible));
        let path = Bounds::around(route);
        // Hidden levels count toward the bounds too, so that hiding a level does not move anything.
        let bounds = level::bounds(all(), |placement| placement).unwrap_or(path);
        let placed = visible.into_iter().map(OpenLevel::placed).collect();
        let scene = Scene::of_levels(placed, bounds, self.work.shot().map(|_| path.size().length()));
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

    /// The world height of the placeholder town's ground. It is `None` for a level, which has no single ground height.
    pub fn ground(&self) -> Option<f64> {
        self.placeholder.as_ref().map(|placeholder| placeholder.scene.origin.y)
    }

    pub fn levels(&self) -> &[Opened<OpenLevel>] {
        &self.work.levels
    }

    pub fn time_grid(&self) -> &TimeGrid {
        &self.work.settings.time_grid
    }

    pub fn film(&self) -> Film {
        self.work.settings.film
    }

    pub fn mismatch(&self) -> Option<&Mismatch> {
        self.mismatch.as_ref()
    }

    /// Whether there is a shot to show, which needs a path, a split that was opened from a file, or a follower.
    pub fn has_camera(&self) -> bool {
        self.path().is_some() || self.shows_players()
    }

    /// Whether the split is the user's reason for opening these files.
    pub fn shows_players(&self) -> bool {
        self.work.split.file.is_some() || !self.work.settings.follows.is_empty()
    }

    /// Whether the active path is a camera's, and not a route.
    pub fn is_shot_active(&self) -> bool {
        self.active().is_some() && self.work.active_walker().is_none()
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

    /// The path whose points are selected and edited. For a move, those are its keys.
    pub fn editable(&self) -> Option<&AnyPath> {
        self.any_path().map(AnyPath::editable)
    }

    /// The active path, if it is a move.
    pub fn active_move(&self) -> Option<&MovePath> {
        self.any_path()?.as_move()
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
        self.work.blend().filter(|blend| blend.gameplay.active && self.work.stacks().is_none())
    }

    /// The time at which playback ends: the end of the sequence, or of the path, or of the blend back to
    /// the gameplay camera. Without a shot, it is the end of the routes, of the levels' animations and of the sound.
    pub fn end_seconds(&self) -> f64 {
        let sequence = self.work.sequence.stacks.as_ref().filter(|_| self.work.played != Played::PathAlone);
        // A path that is in no clip plays alone, but playback still reaches each place where it might be cut in.
        let alone = self.work.stacks().is_none().then(|| self.end_without_sequence());
        let sound =
            self.work.settings.sound.as_ref().filter(|_| self.work.shot().is_none()).map(Soundtrack::end_seconds);
        [sequence.map(Stacks::end_seconds), alone, sound].into_iter().flatten().fold(0.0, f64::max)
    }

    fn end_without_sequence(&self) -> f64 {
        if !self.is_shot_active() {
            return self
                .work
                .shot()
                .map_or(0.0, |shot| shot.content.camera().duration_seconds())
                .max(self.work.action_end_seconds());
        }
        let blend = self.shown_blend().filter(|blend| blend.gameplay.blend_seconds > 0.0);
        blend.map_or(self.path_end_seconds(), |blend| blend.end_seconds())
    }

    /// The path's last time. On a loop this is just before the duration, because the duration itself wraps to the
    /// start.
    pub fn path_end_seconds(&self) -> f64 {
        if self.path().is_none() {
            return self.work.action_end_seconds();
        }
        let duration = self.duration_seconds();
        if self.path().is_some_and(|path| path.is_looping()) { duration.next_down() } else { duration }
    }

    /// Whether playback ends at the seam of a loop. That is so for a loop with no blend back to the gameplay camera.
    pub fn ends_where_it_loops(&self) -> bool {
        self.work.stacks().is_none() && self.end_seconds() < self.duration_seconds()
    }

    pub fn split(&self) -> &Opened<Split> {
        &self.work.split
    }

    /// The line of the active path.
    pub fn line(&self) -> &PathLine {
        &self.lines[self.work.active_index()]
    }

    /// Returns each path except the active one, together with its line.
    pub fn other_lines(&self) -> impl Iterator<Item = (&Opened<AnyPath>, &PathLine)> {
        let active = self.work.active_index();
        let all = self.work.paths.iter().zip(&self.lines).enumerate();
        all.filter(move |(index, _)| *index != active).map(|(_, (path, line))| (path, &**line))
    }

    pub fn scene(&self) -> &Arc<Scene> {
        &self.scene
    }
}
