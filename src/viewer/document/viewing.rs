//! How a document is looked at: in which view, at what size, and from where.

use glam::DVec3;

use super::Document;
use super::eye::{Eye, FOV};
use super::moment::Moment;
use super::view::{Display, ViewKind, ViewSettings};
use crate::camera::{Pose, Rotator};
use crate::split::Screen;
use crate::stack::View;
use crate::viewer::math::Bounds;
use crate::viewer::world::PlacedLevel;

/// The state of one view of a document. The window has one, and so does each picture or video that is made without the
/// window.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Viewing {
    pub kind: ViewKind,
    /// In pixels.
    pub size: Screen,
    pub display: Display,
    /// The eye of Orbit. `None` to frame the whole path, at whatever size the view has.
    pub eye: Option<Eye>,
}

impl Viewing {
    /// How `document` is first shown: as its project was left, or else in the view that suits what is open.
    pub fn first_of(document: &Document) -> Self {
        let display = Display { players: document.shows_players(), ..Display::default() };
        let viewing = Self { kind: document.suited_view(), size: Screen::new(1280, 720), display, eye: None };
        let project = document.work().project.as_ref();
        project.map_or(viewing, |project| viewing.with_settings(&project.content.view, document))
    }

    /// Applies the view settings from a project. The quality is not changed, because it depends on the machine.
    pub fn with_settings(self, settings: &ViewSettings, document: &Document) -> Self {
        let Display { quality, full_detail, frame_edges, .. } = self.display;
        Self {
            kind: settings.kind.unwrap_or_else(|| document.suited_view()),
            size: self.size,
            display: Display { quality, full_detail, frame_edges, ..settings.display },
            eye: settings.eye.map(Eye::at),
        }
    }

    pub fn eye(&self, document: &Document) -> Eye {
        self.eye.unwrap_or_else(|| document.overview(self.size))
    }

    /// The camera that Fly looks through. If there is no shot to show, it looks from the eye.
    pub fn fly_camera(&self, document: &Document, moment: &Moment) -> View {
        if document.has_camera() { moment.camera } else { self.eye(document).camera() }
    }
}

impl Document {
    /// Chooses the first view: Split if a split file is open, otherwise Fly if a path is open, and otherwise Orbit.
    pub fn suited_view(&self) -> ViewKind {
        match self.path() {
            _ if self.shows_players() => ViewKind::Split,
            Some(_) => ViewKind::Fly,
            None => ViewKind::Orbit,
        }
    }

    /// The view that is shared with a reviewer or an editor, by someone who is in the view `own`. Orbit is for working
    /// on a scene, and they want to see it played.
    pub fn view_to_share(&self, own: ViewKind) -> ViewKind {
        if own == ViewKind::Orbit { self.suited_view() } else { own }
    }

    /// Returns an eye that looks at the world position `place` from a short distance. It tries 18 directions around
    /// `heading`, and takes the one with the most free space.
    pub fn eye_on(&self, time_seconds: f64, place: DVec3, heading: DVec3, size: Screen) -> Eye {
        let scene = self.scene();
        let yaw = heading.z.atan2(heading.x).to_degrees();
        let wanted =
            (self.overview(size).distance_metres / 2.0).min(2.5 * scene.unit_metres).max(0.6 * scene.unit_metres);
        let room = |rotator: &Rotator| {
            let back = -Pose::turned(place, *rotator).forward;
            // Start the ray a little away from `place`, because `place` may lie on a surface.
            let hit = scene.cast(time_seconds, place + back * wanted * 0.01, back);
            hit.map_or(wanted, |spot| (spot.distance(place) * 0.85).min(wanted))
        };
        let sides = [-25.0, -8.0, -60.0].into_iter().flat_map(|pitch| {
            [50.0, -50.0, 15.0, -15.0, 130.0, -130.0].map(|turn| Rotator::new(pitch, yaw + turn, 0.0))
        });
        let best =
            sides.map(|rotator| (room(&rotator), rotator)).min_by(|a, b| b.0.total_cmp(&a.0)).unwrap_or_default();
        Eye::from_shot(Pose::turned(place, best.1), FOV, 1.0).close_on(place, best.0.max(wanted * 0.1))
    }

    /// The eye that frames a level from its front, which for a glTF faces +Z.
    pub fn view_of_level(&self, bounds: Bounds, size: Screen) -> Eye {
        let unit_metres = self.scene().unit_metres.min(bounds.size().length().max(1e-9));
        Eye::framing(&bounds.corners(), Rotator::new(-28.0, -62.0, 0.0), unit_metres, size)
    }

    /// The box around the levels at rest.
    pub fn level_bounds(&self) -> Option<Bounds> {
        self.scene().levels.iter().filter_map(PlacedLevel::bounds).reduce(Bounds::union)
    }

    /// Places along the whole path, or along all paths of a sequence.
    pub fn staged_points(&self) -> Vec<DVec3> {
        let lines = self.staged_lines().into_iter().chain([self.line()]);
        lines.flat_map(|line| &line.line_points).map(|line_point| line_point.position).collect()
    }

    /// Returns the eye that frames the whole path, all paths of a sequence, or the levels if no path is open.
    pub fn overview(&self, size: Screen) -> Eye {
        if let Some(bounds) = self.level_bounds().filter(|_| self.path().is_none()) {
            return self.view_of_level(bounds, size);
        }
        let points = self.staged_points();
        Eye::framing_above_corners(&points, Eye::slant_over(&points), self.scene().unit_metres, size)
    }
}
