//! The gizmo, whose handles move and turn the selection. This module lays the handles out, finds the one under the
//! pointer, and turns a drag into an edit.

use std::f64::consts::TAU;

use glam::{DVec2, DVec3};

use super::projector::{Projector, eye_view};
use super::shape::{Colour, OverlayShape, palette};
use super::source::FrameSource;
use crate::camera::{Pose, Rotator};
use crate::viewer::document::view::ViewKind;
use crate::viewer::editor::{EditingAids, ShapeEdit, Tool};
use crate::viewer::math::rounded;

/// The length of an arrow, in points.
const REACH: f64 = 72.0;
/// How near the pointer has to be to a handle, in points.
const GRIP: f64 = 7.0;
const AXIS_COLOURS: [Colour; 3] = [[255, 95, 95, 255], [110, 225, 110, 255], [95, 155, 255, 255]];

/// The axes are the file's own, and a plane is named by the axis that it does not move along.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Handle {
    Axis(usize),
    Plane(usize),
    /// The ring for the pitch (0), the yaw (1) or the roll (2).
    Ring(usize),
}

/// The gizmo as it stands at one moment. A drag keeps the one that it began with.
pub struct Gizmo {
    projector: Projector,
    tool: Tool,
    /// The position of the selection's lead point in the world. `position` is the same in its file's coordinates.
    centre: DVec3,
    position: DVec3,
    rotator: Rotator,
    /// A step of one along each of the file's axes, in the world.
    axes: [DVec3; 3],
    reach_metres: f64,
    /// The unit vector from the centre toward the eye.
    toward_eye: DVec3,
    scale: f64,
}

impl Gizmo {
    /// `None` unless Orbit shows a selected point that can be moved.
    pub fn of(source: &FrameSource<'_>, scale: f64) -> Option<Self> {
        let (path, lead) = source.document.editable().zip(source.marks.selection.lead())?;
        if source.viewing.kind != ViewKind::Orbit || !source.viewing.display.overlay || path.is_pinned(lead) {
            return None;
        }
        let projector = eye_view(source).1;
        let centre = path.world_point(lead);
        let (eye, ray) = projector.ray(projector.point(centre)?.truncate());
        // No gizmo is shown on a point that the eye has almost reached, where it would be of no use.
        (eye.distance(centre) > 0.02 * source.document.scene().unit_metres).then_some(())?;
        Some(Self {
            tool: source.marks.gizmo?,
            centre,
            position: path.camera().point(lead).1,
            rotator: path.rotator(lead),
            axes: DVec3::AXES.map(|axis| path.camera().world_position(axis)),
            reach_metres: REACH * scale * projector.metres_per_pixel(centre),
            toward_eye: -ray,
            projector,
            scale,
        })
    }

    /// The axis that a ring turns about, directed so that a right-handed turn adds to its angle. Each ring changes only
    /// one of the rotator's angles.
    fn ring_axis(&self, part: usize) -> DVec3 {
        let level = Pose::turned(DVec3::ZERO, Rotator { roll: 0.0, ..self.rotator });
        [level.right(), DVec3::NEG_Y, level.forward][part]
    }

    /// The handles that can be used from where the eye is, with the corners of each in the world.
    fn outlines(&self) -> Vec<(Handle, Vec<DVec3>)> {
        let arm = |axis: usize| self.axes[axis % 3].normalize() * self.reach_metres;
        let facing = |axis: usize| self.axes[axis].normalize().dot(self.toward_eye).abs();
        let ring = |part: usize| {
            let (across, up) = self.ring_axis(part).any_orthonormal_pair();
            let radius = self.reach_metres * [0.85, 1.0, 0.7][part];
            let corner = |step: u32| DVec2::from_angle(TAU * f64::from(step) / 48.0) * radius;
            (Handle::Ring(part), (0..=48).map(corner).map(|at| self.centre + across * at.x + up * at.y).collect())
        };
        let plane = |axis: usize| {
            let corners = [[0.28, 0.28], [0.55, 0.28], [0.55, 0.55], [0.28, 0.55], [0.28, 0.28]];
            (Handle::Plane(axis), corners.map(|[a, b]| self.centre + arm(axis + 1) * a + arm(axis + 2) * b).into())
        };
        let arrow = |axis: usize| (Handle::Axis(axis), vec![self.centre + arm(axis) * 0.15, self.centre + arm(axis)]);
        if self.tool == Tool::Rotate {
            return (0..3).map(ring).collect();
        }
        (0..3)
            .filter(|&axis| facing(axis) > 0.2)
            .map(plane)
            .chain((0..3).filter(|&axis| facing(axis) < 0.985).map(arrow))
            .collect()
    }

    fn pixels(&self, outline: &[DVec3]) -> Vec<[DVec2; 2]> {
        outline
            .windows(2)
            .filter_map(|ends| self.projector.line(ends[0], ends[1]))
            .map(|ends| ends.map(DVec3::truncate))
            .collect()
    }

    /// Pixels all along the handles.
    pub(super) fn places(&self) -> Vec<DVec2> {
        let lines = self.outlines().into_iter().flat_map(|(_, outline)| self.pixels(&outline));
        lines.flat_map(|[from, to]| (0..=24).map(move |step| from.lerp(to, f64::from(step) / 24.0))).collect()
    }

    pub fn handle_at(&self, pixel: DVec2) -> Option<Handle> {
        let distance = |(handle, outline): (Handle, Vec<DVec3>)| {
            let lines = self.pixels(&outline);
            let sides = lines.iter().map(|&[from, to]| (to - from).perp_dot(pixel - from).signum()).sum::<f64>();
            let to_line = |&[from, to]: &[DVec2; 2]| {
                from.lerp(to, ((pixel - from).dot(to - from) / from.distance_squared(to).max(1e-9)).clamp(0.0, 1.0))
                    .distance(pixel)
            };
            let is_inside = matches!(handle, Handle::Plane(_)) && sides.abs() == 4.0;
            (if is_inside { 0.0 } else { lines.iter().map(to_line).fold(f64::MAX, f64::min) }, handle)
        };
        let near = self.outlines().into_iter().map(distance).filter(|near| near.0 <= GRIP * self.scale);
        near.min_by(|a, b| a.0.total_cmp(&b.0)).map(|near| near.1)
    }

    /// `lit` is the handle that is held, or under the pointer.
    pub fn shapes(&self, lit: Option<Handle>) -> Vec<OverlayShape> {
        let mut casings = Vec::new();
        let mut shapes = Vec::new();
        for (handle, outline) in self.outlines() {
            let own = match handle {
                Handle::Axis(axis) | Handle::Plane(axis) => AXIS_COLOURS[axis],
                Handle::Ring(part) => AXIS_COLOURS[[1, 2, 0][part]],
            };
            let (colour, width) = if lit == Some(handle) { ([255, 240, 110, 255], 3.5) } else { (own, 2.4) };
            let mut lines = self.pixels(&outline);
            if let (Handle::Axis(_), Some(&[from, tip])) = (handle, lines.first()) {
                let back = (from - tip).normalize_or_zero() * 10.0 * self.scale;
                lines.extend([-0.45, 0.45].map(|side| [tip, tip + back + back.perp() * side]));
            }
            for [from, to] in lines.into_iter().map(|ends| ends.map(|end| end.extend(1.0))) {
                casings.push(OverlayShape::Line { from, to, width: (width + 2.0) * self.scale, colour: palette::INK });
                shapes.push(OverlayShape::Line { from, to, width: width * self.scale, colour });
            }
        }
        [casings, shapes].concat()
    }

    /// From the centre to where the pointer is, on the plane through the centre that has this `normal`.
    fn on_plane(&self, normal: DVec3, pixel: DVec2) -> Option<DVec3> {
        let (eye, ray) = self.projector.ray(pixel);
        let distance = (self.centre - eye).dot(normal) / ray.dot(normal);
        // Near the plane's horizon, one pixel would stand for a huge distance, so far hits are rejected.
        (distance > 0.0 && distance < 50.0 * eye.distance(self.centre)).then(|| eye + ray * distance - self.centre)
    }

    /// What dragging `handle` between two pixels does. `steps` are for snapping.
    pub fn drag(&self, handle: Handle, [from, to]: [DVec2; 2], steps: Option<&EditingAids>) -> Option<ShapeEdit> {
        let along = |normal: DVec3| Some([self.on_plane(normal, from)?, self.on_plane(normal, to)?]);
        // Snapping puts the lead point on the grid, instead of only moving it by multiples of the step.
        let snapped = |old: f64, by: f64, step: Option<f64>| {
            step.map_or(by, |step| rounded(((old + by) / step).round() * step, 9) - old)
        };
        let (normal, moves) = match handle {
            Handle::Axis(axis) => (self.toward_eye.reject_from(self.axes[axis]), [0, 1, 2].map(|other| other == axis)),
            Handle::Plane(axis) => (self.axes[axis], [0, 1, 2].map(|other| other != axis)),
            Handle::Ring(part) => {
                let axis = self.ring_axis(part);
                let radians = if axis.dot(self.toward_eye).abs() > 0.25 {
                    let [from, to] = along(axis)?;
                    from.cross(to).dot(axis).atan2(from.dot(to))
                } else {
                    // A ring that is seen edge-on turns as if the pointer rolled its near side along.
                    let [from, to] = along(self.toward_eye)?;
                    (to - from).dot(axis.cross(self.toward_eye)) / self.reach_metres
                };
                let degrees = snapped(
                    self.rotator.to_array()[part],
                    rounded(radians.to_degrees(), 1),
                    steps.map(|aids| aids.angle_step),
                );
                return Some(ShapeEdit::Turn(part, degrees));
            }
        };
        let [from, to] = along(normal)?;
        let by = |axis: usize| {
            let units = (to - from).dot(self.axes[axis]) / self.axes[axis].length_squared();
            if moves[axis] { snapped(self.position[axis], units, steps.map(|aids| aids.grid_step)) } else { 0.0 }
        };
        Some(ShapeEdit::Move([0, 1, 2].map(by).into()))
    }
}
