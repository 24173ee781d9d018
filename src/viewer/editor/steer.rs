//! Moving the eye about the scene.

use glam::{DVec2, DVec3};

use super::Editor;
use crate::camera::{Pose, Rotator};
use crate::viewer::document::view::ViewKind;
use crate::viewer::document::{Eye, FOV};
use crate::viewer::math::Bounds;
use crate::viewer::world::{PlacedLevel, Scene, search};

/// How far ahead of the camera the eye's pivot is when a drag leaves Fly, in scene units.
const PIVOT_AHEAD: f64 = 2.0;
/// How fast the eye flies beside a level's surfaces, in metres a second, unless the level is tiny.
const JOGGING: f64 = 4.0;

impl Editor {
    /// The eye of the Orbit view.
    pub fn eye(&self) -> Eye {
        self.eye.unwrap_or_else(|| self.overview())
    }

    /// The pose and FOV that Fly looks through. With no camera, that is the view of the whole scene.
    pub fn shot(&self) -> (Pose, f64) {
        if let Some(blend) = self.document.shown_blend() {
            return blend.shot(self.playhead.time_seconds);
        } else if self.document.has_camera() {
            return self.document.shot(self.playhead.time_seconds);
        }
        let eye = self.overview();
        (eye.pose(), eye.fov)
    }

    /// The pose and FOV of the present view. Split has several, so there it is Orbit's.
    pub fn viewpoint(&self) -> (Pose, f64) {
        if self.view == ViewKind::Fly { self.shot() } else { (self.eye().pose(), self.eye().fov) }
    }

    /// Keeps an eye that is in use from following the path any longer.
    pub(super) fn hold_eye(&mut self) {
        if self.view == ViewKind::Orbit {
            self.eye = Some(self.eye());
        }
    }

    /// From Fly, the eye starts as the very camera that was looked through.
    pub(super) fn move_eye(&mut self, change: impl FnOnce(Eye, &Scene) -> Eye) {
        let scene = self.document.scene();
        let eye = if self.view == ViewKind::Fly && !self.document.has_camera() {
            self.overview()
        } else if self.view == ViewKind::Fly {
            let (pose, fov) = self.shot();
            Eye::from_shot(pose, fov, PIVOT_AHEAD * scene.unit_metres)
        } else {
            self.eye()
        };
        (self.eye, self.view) = (Some(change(eye, scene)), ViewKind::Orbit);
    }

    /// A level may be looked at from below, but the stand-in's ground has no underside.
    fn floor(&self) -> f64 {
        self.document.ground().map_or(f64::MIN, |ground| ground + 0.03 * self.document.scene().unit_metres)
    }

    pub(super) fn orbit(&mut self, drag: DVec2) {
        let floor = self.floor();
        self.move_eye(|eye, _| eye.orbit(drag, floor));
    }

    /// The eye flies faster the more room it has, so that one speed serves for a landscape and for a doorway.
    pub(super) fn fly(&mut self, look: DVec2, travel: DVec3) {
        let (floor, ground, pace) = (self.floor(), self.document.ground(), self.aids.flying_pace);
        self.move_eye(|eye, scene| {
            let (from, farthest) = (eye.pose().position, 100.0 * scene.unit_metres);
            let speed = match ground {
                Some(ground) => (from.y - ground).max(scene.unit_metres),
                None => {
                    let room =
                        search::nearest(&scene.levels, from, farthest).map_or(farthest, |spot| spot.distance(from));
                    room.max(JOGGING.min(2.0 * scene.unit_metres))
                }
            };
            let eye = eye.fly(look, travel * speed * pace, floor);
            // It orbits what it is looking at afterwards, and not a spot that it has left far behind or ahead.
            let Pose { position, forward, .. } = eye.pose();
            let ahead = scene.cast(position, forward).map_or(f64::MAX, |spot| spot.distance(position));
            eye.pivoting_at(ahead.clamp(0.25 * speed, 4.0 * speed))
        });
    }

    pub(super) fn frame(&mut self) {
        let selected = self.selection_bounds().map(|bounds| {
            let near = (self.overview().distance_metres / 2.0).min(5.0 * self.document.scene().unit_metres);
            self.eye().close_on(bounds.centre(), near.max(1.6 * bounds.size().length()))
        });
        // Framing a selection that is already framed shows the whole path again.
        (self.eye, self.view) =
            (selected.filter(|&eye| self.view != ViewKind::Orbit || self.eye != Some(eye)), ViewKind::Orbit);
    }

    /// In a level, the pivot gives way before the eye, which would otherwise come to a halt in mid-air.
    pub(super) fn zoom(&mut self, factor: f64, pointer: DVec2) {
        let gives_way = factor < 1.0 && self.selection.lead().is_none();
        self.move_eye(|eye, scene| {
            let place = eye.pose().position;
            let surface = gives_way.then(|| search::nearest(&scene.levels, place, f64::INFINITY)).flatten();
            let least_metres = surface.map_or(0.0, |surface| 0.3 * surface.distance(place));
            eye.with_pivot_beyond(least_metres).zoom(factor, pointer, scene.unit_metres)
        });
    }

    /// A level alone that is a speck on its own ground is shown from closer by.
    pub fn look_at_detail(&mut self) {
        let levels =
            || self.document.scene().levels.iter().filter(|_| self.eye.is_none() && !self.document.has_camera());
        let [detail, whole] = [PlacedLevel::detail_bounds, PlacedLevel::bounds]
            .map(|bounds| levels().filter_map(bounds).reduce(Bounds::union));
        if let Some((detail, _)) = detail
            .zip(whole)
            .filter(|(detail, whole)| (1e-4..0.2).contains(&(detail.size().length() / whole.size().length())))
        {
            self.eye = Some(Eye::framing(
                &detail.corners(),
                Rotator::new(-28.0, -62.0, 0.0),
                detail.size().length() / 30.0,
                self.view_size,
            ));
        }
    }

    /// Looks at a place of the world from a few steps off, and from a side on which nothing is in the way.
    pub(super) fn look_at(&mut self, place: DVec3, heading: DVec3) {
        let scene = self.document.scene();
        let (yaw, wanted) = (
            heading.z.atan2(heading.x).to_degrees(),
            (self.overview().distance_metres / 2.0).min(2.5 * scene.unit_metres).max(0.6 * scene.unit_metres),
        );
        let room = |rotator: &Rotator| {
            let back = -Pose::turned(place, *rotator).forward;
            // From a little way out, since the place may be on a surface.
            let hit = scene.cast(place + back * wanted * 0.01, back);
            hit.map_or(wanted, |spot| (spot.distance(place) * 0.85).min(wanted))
        };
        let sides = [-25.0, -8.0, -60.0].into_iter().flat_map(|pitch| {
            [50.0, -50.0, 15.0, -15.0, 130.0, -130.0].map(|turn| Rotator::new(pitch, yaw + turn, 0.0))
        });
        let best =
            sides.map(|rotator| (room(&rotator), rotator)).min_by(|a, b| b.0.total_cmp(&a.0)).unwrap_or_default();
        let eye = Eye::from_shot(Pose::turned(place, best.1), FOV, 1.0).close_on(place, best.0.max(wanted * 0.1));
        (self.eye, self.view) = (Some(eye), ViewKind::Orbit);
    }

    pub(super) fn frame_level(&mut self, index: usize) {
        let bounds = self.document.levels().get(index).and_then(|opened| opened.content.placed().bounds());
        (self.eye, self.view) = (bounds.map(|bounds| self.view_of_level(bounds)), ViewKind::Orbit);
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
        let points: Vec<_> = self.document.line().line_points.iter().map(|line_point| line_point.position).collect();
        Eye::framing(&points, Eye::slant_over(&points), scene.unit_metres, self.view_size)
    }
}
