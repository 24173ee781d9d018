//! The direction of the sun, and the part of the scene that a shadow map covers.

use glam::{DMat3, DMat4, DVec2, DVec3};

use crate::viewer::draw::frame::View;
use crate::viewer::math::Bounds;
use crate::viewer::world::Scene;

pub const SIDE: u32 = 2048;

/// An afternoon sun, off to one side of both the X and the Z axis.
pub fn toward_sun() -> DVec3 {
    DVec3::new(-0.56, 0.6, -0.57).normalize()
}

#[derive(Clone, Copy, Default, PartialEq)]
pub struct ShadowMap {
    pub map_from_scene: DMat4,
    /// The size of a texel, in scene units.
    pub texel: f64,
}

impl ShadowMap {
    /// Axes in which Z runs away from the sun.
    pub fn sun_from_scene() -> DMat3 {
        let across = DVec3::Y.cross(toward_sun()).normalize();
        DMat3::from_cols(across, toward_sun().cross(across), -toward_sun()).transpose()
    }

    /// The map of a box in the sun's axes.
    pub fn of(bounds: Bounds) -> Self {
        let fit = DMat4::from_scale(DVec3::new(2.0, 2.0, 1.0) / bounds.size())
            * DMat4::from_translation(-bounds.centre().with_z(bounds.min.z));
        let texel = bounds.size().truncate().max_element() / f64::from(SIDE);
        Self { map_from_scene: fit * DMat4::from_mat3(Self::sun_from_scene()), texel }
    }

    /// The near map of `view`, which is centred ahead of the camera. `whole` is the scene's box in the sun's axes.
    pub fn near(scene: &Scene, view: &View, whole: Bounds) -> Self {
        let focus = view.focus_metres / scene.unit_metres;
        let radius = focus.clamp(4.0, 1024.0).log2().ceil().exp2();
        let subject = scene.local(view.pose.position) + view.pose.forward * focus.max(0.6 * radius);
        let step = radius / 4.0;
        let middle: DVec2 = ((Self::sun_from_scene() * subject).truncate() / step).round() * step;
        Self::of(Bounds { min: (middle - radius).extend(whole.min.z), max: (middle + radius).extend(whole.max.z) })
    }
}
