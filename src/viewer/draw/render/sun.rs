//! The direction of the sun, and the part of the scene that a shadow map covers.

use glam::{DAffine3, DMat3, DMat4, DVec2, DVec3};

use crate::split::PixelRect;
use crate::viewer::draw::frame::CameraView;
use crate::viewer::math::Bounds;
use crate::viewer::world::Scene;

/// `SHADOW_SIDE` in `common.wgsl`.
pub const SIDE: u32 = 2048;

/// An afternoon sun, off to one side of both the X and the Z axis. It is `SUN` in `common.wgsl`.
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

    /// How much the map's depth changes over the length of one texel.
    pub fn texel_depth(&self) -> f64 {
        self.texel * self.map_from_scene.row(2).truncate().length()
    }

    /// The texels that something within `bounds` may cover. `None` if there are none.
    pub fn texels_under(&self, bounds: Bounds) -> Option<PixelRect> {
        let Bounds { min, max } = bounds.moved(DAffine3::from_mat4(self.map_from_scene));
        let side = f64::from(SIDE);
        // The map's Y runs up, and its rows run down. The margin allows for the adapter's rounding.
        let texel = |x: f64, y: f64, margin: f64| {
            ((DVec2::new(x, -y) + 1.0) / 2.0 * side + margin).clamp(DVec2::ZERO, DVec2::splat(side)).as_uvec2()
        };
        let corner = texel(min.x, max.y, -2.0);
        let [width, height] = texel(max.x, min.y, 3.0).saturating_sub(corner).to_array();
        (width > 0 && height > 0).then_some(PixelRect { x: corner.x, y: corner.y, width, height })
    }

    /// The matrix of a view that has only these `texels` of the map.
    pub fn cropped(&self, texels: PixelRect) -> DMat4 {
        let side = f64::from(SIDE);
        let middle = (texels.min() + texels.max()) / side - 1.0;
        DMat4::from_scale((side / texels.screen().size()).extend(1.0))
            * DMat4::from_translation(DVec3::new(-middle.x, middle.y, 0.0))
            * self.map_from_scene
    }

    /// The near map of `view`, which is centred ahead of the camera. `whole` is the scene's box in the sun's axes.
    /// If that map would not be twice as sharp as the map of the whole scene, this returns the latter.
    pub fn near(scene: &Scene, view: &CameraView, whole: Bounds) -> Self {
        let focus = view.focus_metres / scene.unit_metres;
        let radius = focus.clamp(4.0, 1024.0).log2().ceil().exp2();
        if 4.0 * radius > whole.size().truncate().max_element() {
            return Self::of(whole);
        }
        let subject = scene.local(view.pose.position) + view.pose.forward * focus.max(0.6 * radius);
        let step = radius / 4.0;
        let middle: DVec2 = ((Self::sun_from_scene() * subject).truncate() / step).round() * step;
        Self::of(Bounds { min: (middle - radius).extend(whole.min.z), max: (middle + radius).extend(whole.max.z) })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::viewer::draw::render::shaders::SCENE;

    #[test]
    fn the_shaders_have_the_same_sun_and_the_same_size_of_map() {
        let DVec3 { x, y, z } = toward_sun();
        assert!(SCENE.contains(&format!("const SUN = vec3<f32>({x:.6}, {y:.6}, {z:.6});")), "{x} {y} {z}");
        assert!(SCENE.contains(&format!("const SHADOW_SIDE = {SIDE}.0;")));
    }
}
