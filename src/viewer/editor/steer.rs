//! Moves the eye, which is the user's viewpoint in Orbit: orbiting, flying, zooming and framing.

use glam::{DVec2, DVec3};

use super::Editor;
use crate::camera::{Pose, Rotator};
use crate::stack::View;
use crate::viewer::document::view::ViewKind;
use crate::viewer::document::{Eye, ItemId};
use crate::viewer::math::Bounds;
use crate::viewer::motion::polyline;
use crate::viewer::world::{PlacedLevel, Scene, Scenery};

/// How far ahead of the camera the eye's pivot is when a drag leaves Fly, in scene units.
const PIVOT_AHEAD: f64 = 2.0;
/// How fast the eye flies beside a level's surfaces, in metres a second, unless the level is tiny.
const JOGGING_METRES_PER_SECOND: f64 = 4.0;

impl Editor {
    /// The eye of the Orbit view.
    pub fn eye(&self) -> Eye {
        self.view.viewing().eye(&self.document)
    }

    /// The camera that Fly looks through.
    pub fn fly_camera(&self) -> View {
        self.view.viewing().fly_camera(&self.document, &self.moment())
    }

    /// The camera of the current view. Split has several cameras, so in Split this is the eye's camera.
    pub fn viewpoint(&self) -> View {
        if self.view.kind() == ViewKind::Fly { self.fly_camera() } else { self.eye().camera() }
    }

    /// In Orbit, fixes the eye where it is, so that it no longer reframes the path automatically.
    pub(super) fn hold_eye(&mut self) {
        self.view.hold_eye(&self.document);
    }

    /// Changes the eye and switches to Orbit. Coming from Fly, the eye starts at the camera that Fly was showing.
    pub(super) fn move_eye(&mut self, change: impl FnOnce(Eye, &Scene) -> Eye) {
        let scene = self.document.scene();
        let eye = if self.view.kind() == ViewKind::Fly && !self.document.has_camera() {
            self.document.overview(self.view.size())
        } else if self.view.kind() == ViewKind::Fly {
            let shot = self.fly_camera();
            Eye::from_shot(shot.pose(), shot.fov, PIVOT_AHEAD * scene.unit_metres)
        } else {
            self.eye()
        };
        self.view.look_from(Some(change(eye, scene)));
    }

    /// The lowest height that the eye may reach. A level may be seen from below, but the placeholder town's ground has
    /// no underside.
    fn floor(&self) -> f64 {
        self.document.ground().map_or(f64::MIN, |ground| ground + 0.03 * self.document.scene().unit_metres)
    }

    pub(super) fn orbit(&mut self, drag: DVec2) {
        let floor = self.floor();
        self.move_eye(|eye, _| eye.orbit(drag, floor));
    }

    /// Flies the eye. It flies faster when it is further from any surface, so that one setting suits both a landscape
    /// and a doorway.
    pub(super) fn fly(&mut self, look: DVec2, travel: DVec3) {
        let floor = self.floor();
        let ground = self.document.ground();
        let pace = self.aids.flying_pace;
        let now = self.playhead.time.seconds();
        self.move_eye(|eye, scene| {
            let from = eye.pose().position;
            let farthest = 100.0 * scene.unit_metres;
            let speed = match ground {
                Some(ground) => (from.y - ground).max(scene.unit_metres),
                None => {
                    let room = Scenery::at(&scene.levels, now, None)
                        .nearest(from, farthest)
                        .map_or(farthest, |spot| spot.distance(from));
                    room.max(JOGGING_METRES_PER_SECOND.min(2.0 * scene.unit_metres))
                }
            };
            let eye = eye.fly(look, travel * speed * pace, floor);
            // Move the pivot to the surface that the eye now looks at. Otherwise the next orbit would be about a spot
            // that is far behind or far ahead.
            let Pose { position, forward, .. } = eye.pose();
            let ahead = scene.cast(now, position, forward).map_or(f64::MAX, |spot| spot.distance(position));
            eye.pivoting_at(ahead.clamp(0.25 * speed, 4.0 * speed))
        });
    }

    pub(super) fn frame(&mut self) {
        let selected = self.selection_bounds().map(|bounds| {
            let near = (self.document.overview(self.view.size()).distance_metres / 2.0)
                .min(5.0 * self.document.scene().unit_metres);
            self.eye().close_on(bounds.centre(), near.max(1.6 * bounds.size().length()))
        });
        self.view.toggle_framing(selected);
    }

    /// Brings the drafts that are on offer into Orbit's sight, with their subject. The eye keeps its heading.
    pub(super) fn frame_drafts(&mut self) {
        let lines = self.drafts().flat_map(|path| polyline::line_points(path.camera(), 32));
        let mut points: Vec<_> = lines.map(|line_point| line_point.position).collect();
        let actor = self.drafted_subject().and_then(|id| self.document.timeline().cast.actor(id));
        let Some(actor) = actor.filter(|_| !points.is_empty()) else { return };
        points.extend(actor.bounds(self.playhead.time.seconds()).corners());
        let rotator = Rotator::new(-40.0, self.viewpoint().pose().rotator().yaw, 0.0);
        let size_metres = Bounds::around(points.iter().copied()).size().length();
        self.view.look_from(Some(Eye::framing_above_corners(&points, rotator, size_metres / 4.0, self.view.size())));
    }

    /// Zooms about the pointer. In a level, zooming in pushes the pivot ahead of the eye, because the eye would
    /// otherwise stop at the pivot in mid-air.
    pub(super) fn zoom(&mut self, factor: f64, pointer: DVec2) {
        let now = self.playhead.time.seconds();
        let gives_way = factor < 1.0 && self.selection.lead().is_none();
        self.move_eye(|eye, scene| {
            let place = eye.pose().position;
            let surface =
                gives_way.then(|| Scenery::at(&scene.levels, now, None).nearest(place, f64::INFINITY)).flatten();
            let least_metres = surface.map_or(0.0, |surface| 0.3 * surface.distance(place));
            eye.with_pivot_beyond(least_metres).zoom(factor, pointer, scene.unit_metres)
        });
    }

    /// If only levels are open and their detailed part is tiny beside their whole extent (such as a house on a large
    /// ground plane), frames that part.
    pub fn look_at_detail(&mut self) {
        if self.document.has_camera() {
            return;
        }
        let levels = &self.document.scene().levels;
        self.view.suggest_eye(|size| {
            let [detail, whole] = [PlacedLevel::detail_bounds, PlacedLevel::bounds]
                .map(|bounds| levels.iter().filter_map(bounds).reduce(Bounds::union));
            let (detail, whole) = detail.zip(whole)?;
            let size_metres = detail.size().length();
            let is_tiny = (1e-4..0.2).contains(&(size_metres / whole.size().length()));
            is_tiny.then(|| Eye::framing(&detail.corners(), Rotator::new(-28.0, -62.0, 0.0), size_metres / 30.0, size))
        });
    }

    pub(super) fn frame_level(&mut self, id: ItemId) {
        let bounds = self.document.work().level(id).and_then(|opened| opened.content.placed().bounds());
        self.view.look_from(bounds.map(|bounds| self.document.view_of_level(bounds, self.view.size())));
    }
}
