//! The mark that Fly puts on the spot or the subject that a move aims at. Dragging it, or the subject's box, sets where
//! in the picture that stays.

use glam::DVec2;

use super::projector::Projector;
use super::shape::{OverlayShape, palette};
use super::source::FrameSource;
use super::{CameraView, guides, near_metres};

use crate::rail::moves::Aim;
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
    aim: Aim,
    pixel: DVec2,
    /// The corners of the rectangle around a subject's box, in pixels. For a spot, both are `pixel`.
    outline: [DVec2; 2],
    /// The top left corner and the size of the shot's 16:9 frame, in pixels.
    corner: DVec2,
    size: DVec2,
    scale: f64,
}

impl AimMark {
    /// `None` unless Fly shows a move that aims at a spot or a subject at this time.
    pub fn of(source: &FrameSource<'_>, scale: f64) -> Option<Self> {
        let viewing = &source.viewing;
        (source.marks.shows_aim && viewing.kind == ViewKind::Fly && viewing.display.overlay).then_some(())?;
        let time = source.sample.filter(|_| source.document.is_shot_active())?.time_seconds;
        // In a sequence, Fly may be showing another shot.
        source
            .moment
            .shown
            .is_none_or(|shown| shown.clip == source.document.active_clip() && shown.blend == 1.0)
            .then_some(())?;
        let now = source.moment.time_seconds;
        let path = source.document.active_move()?;
        let camera = source.document.path()?;
        let aim = path.aim_at(time)?.clone();
        let actor = aim.subject().and_then(|id| source.document.timeline().cast.actor(id));
        let spot = path.curve.tracked_place(time).or(aim.place()).map(|spot| camera.world_position(spot));
        let spot = spot.or(actor.map(|actor| actor.focus_of(&actor.bounds(now))))?;
        let rect = PixelRect::whole(viewing.size);
        let projector = Projector::new(&CameraView::of_shot(source, rect, scale), near_metres(source.document.scene()));
        let pixel = projector.point(spot)?.truncate();
        let corners = actor
            .into_iter()
            .flat_map(|actor| actor.bounds(now).corners())
            .filter_map(|corner| projector.line(spot, corner));
        let outline =
            corners.fold([pixel; 2], |[min, max], [_, end]| [min.min(end.truncate()), max.max(end.truncate())]);
        let size = guides::frame_size(&viewing.display, rect);
        Some(Self { aim, outline, pixel, corner: (viewing.size.size() - size) / 2.0, size, scale })
    }

    pub fn is_at(&self, pixel: DVec2) -> bool {
        self.pixel.distance(pixel) <= (RADIUS + 5.0) * self.scale
            || pixel.clamp(self.outline[0], self.outline[1]) == pixel
    }

    pub fn shapes(&self) -> Vec<OverlayShape> {
        crosshair(self.pixel, RADIUS * self.scale, self.scale)
    }

    /// What dragging the mark between two pixels does.
    pub fn drag(&self, [from, to]: [DVec2; 2], snaps: bool) -> KeyEdit {
        let free = (self.pixel + to - from - self.corner) / self.size;
        let part = |axis: usize| {
            let is_near = |snap: &f64| snaps && (snap - free[axis]).abs() * self.size[axis] <= PULL * self.scale;
            SNAPS.into_iter().find(is_near).unwrap_or(rounded(free[axis].clamp(0.02, 0.98), 3))
        };
        KeyEdit::FrameTarget { like: self.aim.clone(), at: DVec2::new(part(0), part(1)) }
    }
}

/// A ring of `radius` pixels with four ticks, in front of everything.
pub(super) fn crosshair(centre: DVec2, radius: f64, scale: f64) -> Vec<OverlayShape> {
    const SIDES: u32 = 20;
    let at = |side: u32, reach: f64| {
        centre + DVec2::from_angle(std::f64::consts::TAU * f64::from(side) / f64::from(SIDES)) * radius * reach
    };
    let ring = (0..SIDES).map(|side| [at(side, 1.0), at(side + 1, 1.0)]);
    let lines: Vec<_> = ring.chain((0..4).map(|tick| [0.45, 1.45].map(|reach| at(tick * SIDES / 4, reach)))).collect();
    let stroke = |(width, colour): (f64, _)| {
        lines.iter().map(move |[from, to]| OverlayShape::Line {
            from: from.extend(1.0),
            to: to.extend(1.0),
            width: width * scale,
            colour,
        })
    };
    [(3.8, palette::INK), (1.8, palette::SELECTED)].into_iter().flat_map(stroke).collect()
}
