//! Projects points and lines from the world to a view's pixels, and pixels back to rays, in `f64`.

use glam::{DVec2, DVec3};

use super::source::FrameSource;
use super::{CameraView, near_metres};
use crate::camera::Pose;
use crate::split::PixelRect;
use crate::viewer::document::Eye;

/// Lines are cut off this far outside the view, as a multiple of its size.
const GUARD: f64 = 1.1;

pub struct Projector {
    pose: Pose,
    half_extent: DVec2,
    rect: PixelRect,
    near_metres: f64,
}

impl Projector {
    pub fn new(view: &CameraView, near_metres: f64) -> Self {
        Self { pose: view.pose, half_extent: view.lens.half_extent(), rect: view.rect, near_metres }
    }

    /// Right, down and ahead, scaled so that the view's edges are at ± the distance ahead.
    fn view_from_world(&self, world: DVec3) -> DVec3 {
        let offset = world - self.pose.position;
        let across = DVec2::new(offset.dot(self.pose.right()), -offset.dot(self.pose.up)) / self.half_extent;
        across.extend(offset.dot(self.pose.forward))
    }

    fn pixel_from_view(&self, view: DVec3) -> DVec3 {
        let share = (view.truncate() / view.z + 1.0) / 2.0;
        (self.rect.min() + share * self.rect.screen().size()).extend(self.near_metres / view.z)
    }

    /// How far inside the near plane and each side a point is.
    fn margins(&self, view: DVec3) -> [f64; 5] {
        let reach = view.z * GUARD;
        [view.z - 2.0 * self.near_metres, reach - view.x, reach + view.x, reach - view.y, reach + view.y]
    }

    /// A point's pixel and depth, if it is in view.
    pub fn point(&self, world: DVec3) -> Option<DVec3> {
        let view = self.view_from_world(world);
        let pixel = self.pixel_from_view(view);
        (self.margins(view)[0] >= 0.0 && self.rect.contains(pixel.truncate())).then_some(pixel)
    }

    /// The ends of the part of a line that is in view.
    pub fn line(&self, from: DVec3, to: DVec3) -> Option<[DVec3; 2]> {
        let from = self.view_from_world(from);
        let to = self.view_from_world(to);
        let mut enter = 0_f64;
        let mut leave = 1_f64;
        for (start, end) in self.margins(from).into_iter().zip(self.margins(to)) {
            match (start >= 0.0, end >= 0.0) {
                (true, true) => {}
                (false, true) => enter = enter.max(start / (start - end)),
                (true, false) => leave = leave.min(start / (start - end)),
                (false, false) => return None,
            }
        }
        let ends = [enter, leave].map(|share| self.pixel_from_view(from.lerp(to, share)));
        (enter <= leave && ends.iter().all(|end| end.is_finite() && end.z > 0.0)).then_some(ends)
    }

    /// Where the line through `pixel` starts, and its direction, of length 1.
    pub fn ray(&self, pixel: DVec2) -> (DVec3, DVec3) {
        let across = ((pixel - self.rect.min()) / self.rect.screen().size() * 2.0 - 1.0) * self.half_extent;
        (self.pose.position, (self.pose.forward + self.pose.right() * across.x - self.pose.up * across.y).normalize())
    }

    /// The length in the world that spans one pixel at `world`.
    pub fn metres_per_pixel(&self, world: DVec3) -> f64 {
        2.0 * self.half_extent.y * world.distance(self.pose.position) / f64::from(self.rect.height.max(1))
    }
}

pub(super) fn eye_view(source: &FrameSource<'_>) -> (CameraView, Projector) {
    let eye = source.viewing.eye(source.document);
    let view = CameraView {
        rect: PixelRect::whole(source.viewing.size),
        cutout: None,
        pose: eye.pose(),
        lens: Eye::lens(eye.fov, source.viewing.size),
        focus_metres: eye.distance_metres,
        marks: Vec::new(),
        labels: Vec::new(),
    };
    let projector = Projector::new(&view, near_metres(source.document.scene()));
    (view, projector)
}
