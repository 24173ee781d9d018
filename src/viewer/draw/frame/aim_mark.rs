//! The mark that Fly puts on the spot that a move aims at. Dragging it sets where in the picture the spot stays.

use glam::{DVec2, DVec3};

use super::projector::Projector;
use super::shape::{Shape, palette};
use super::source::FrameSource;
use super::{View, guides, near_metres};
use crate::split::PixelRect;
use crate::viewer::document::view::ViewKind;
use crate::viewer::editor::KeyEdit;
use crate::viewer::math::rounded;

/// The radius of the mark, in points.
const RADIUS: f64 = 11.0;
/// The mark snaps to the middle and the thirds of the picture from this many points away.
const PULL: f64 = 9.0;
const SNAPS: [f64; 3] = [0.333, 0.5, 0.667];

/// The mark as it stands at one moment. A drag keeps the one that it began with.
pub struct AimMark {
    /// The spot, in the file's axes and units.
    spot: DVec3,
    pixel: DVec2,
    /// The top left corner and the size of the shot's 16:9 frame, in pixels.
    corner: DVec2,
    size: DVec2,
    scale: f64,
}

impl AimMark {
    /// `None` unless Fly shows a move that aims at a spot at this time.
    pub fn of(source: &FrameSource<'_>, scale: f64) -> Option<Self> {
        let viewing = &source.viewing;
        (source.marks.shows_aim && viewing.kind == ViewKind::Fly && viewing.display.overlay).then_some(())?;
        let spot = source.document.active_move()?.aim_at(source.moment.sample?.time_seconds)?.place()?;
        let rect = PixelRect::whole(viewing.size);
        let projector = Projector::new(&View::of_shot(source, rect, scale), near_metres(source.document.scene()));
        let pixel = projector.point(source.document.path()?.world_position(spot))?.truncate();
        let size = guides::frame_size(&viewing.display, rect);
        Some(Self { spot, pixel, corner: (viewing.size.size() - size) / 2.0, size, scale })
    }

    pub fn is_at(&self, pixel: DVec2) -> bool {
        self.pixel.distance(pixel) <= (RADIUS + 5.0) * self.scale
    }

    pub fn shapes(&self) -> Vec<Shape> {
        crosshair(self.pixel, RADIUS * self.scale, self.scale)
    }

    /// What dragging the mark between two pixels does.
    pub fn drag(&self, [from, to]: [DVec2; 2], snaps: bool) -> KeyEdit {
        let free = (self.pixel + to - from - self.corner) / self.size;
        let part = |axis: usize| {
            let is_near = |snap: &f64| snaps && (snap - free[axis]).abs() * self.size[axis] <= PULL * self.scale;
            SNAPS.into_iter().find(is_near).unwrap_or(rounded(free[axis].clamp(0.02, 0.98), 3))
        };
        KeyEdit::FrameSpot { spot: self.spot, at: DVec2::new(part(0), part(1)) }
    }
}

/// A ring of `radius` pixels with four ticks, in front of everything.
pub(super) fn crosshair(centre: DVec2, radius: f64, scale: f64) -> Vec<Shape> {
    const SIDES: u32 = 20;
    let at = |side: u32, reach: f64| {
        centre + DVec2::from_angle(std::f64::consts::TAU * f64::from(side) / f64::from(SIDES)) * radius * reach
    };
    let ring = (0..SIDES).map(|side| [at(side, 1.0), at(side + 1, 1.0)]);
    let lines: Vec<_> = ring.chain((0..4).map(|tick| [0.45, 1.45].map(|reach| at(tick * SIDES / 4, reach)))).collect();
    let stroke = |(width, colour): (f64, _)| {
        lines.iter().map(move |[from, to]| Shape::Line {
            from: from.extend(1.0),
            to: to.extend(1.0),
            width: width * scale,
            colour,
        })
    };
    [(3.8, palette::INK), (1.8, palette::SELECTED)].into_iter().flat_map(stroke).collect()
}
