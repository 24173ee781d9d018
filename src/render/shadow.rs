//! The sun's shadow maps: one of the whole scene, and a sharper one round each view's subject.
//!
//! A near map moves in whole steps, so it is redrawn only now and then and its edges never crawl.

use std::sync::{Arc, Weak};

use glam::{DMat3, DMat4, DVec2, DVec3};

use super::Gpu;
use super::brushes::{Canvas, Layer};
use super::geometry::{Culler, Geometry};
use super::level::Levels;
use super::pipelines::Pipelines;
use super::target::{DEPTH, begin_pass};
use super::view::Uniform;
use crate::editor::Quality;
use crate::frame::{Frame, View};
use crate::math::Bounds;
use crate::scene::{PlacedLevel, Role, Scene};
use crate::split::{MAX_PLAYERS, Screen};

const SIDE: u32 = 2048;
/// The far map, and one for each view of a split. Two splits that are compared get more.
const LAYERS: usize = 1 + MAX_PLAYERS;
/// A shadow's edge is blurred over about this many, so a caster may stray that many times as far as in a view.
const BLUR_TEXELS: f64 = 3.0;
const CASTERS: [Role; 2] = [Role::Waterside, Role::Inland];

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
    fn sun_from_scene() -> DMat3 {
        let across = DVec3::Y.cross(toward_sun()).normalize();
        DMat3::from_cols(across, toward_sun().cross(across), -toward_sun()).transpose()
    }

    /// The map of a box in the sun's axes.
    fn of(bounds: Bounds) -> Self {
        let fit = DMat4::from_scale(DVec3::new(2.0, 2.0, 1.0) / bounds.size())
            * DMat4::from_translation(-bounds.centre().with_z(bounds.min.z));
        let texel = bounds.size().truncate().max_element() / f64::from(SIDE);
        Self { map_from_scene: fit * DMat4::from_mat3(Self::sun_from_scene()), texel }
    }

    fn near(scene: &Scene, view: &View, whole: Bounds) -> Self {
        let focus = view.focus_metres / scene.unit_metres;
        let radius = focus.clamp(4.0, 1024.0).log2().ceil().exp2();
        let subject = scene.local(view.pose.position) + view.pose.forward * focus.max(0.6 * radius);
        let step = radius / 4.0;
        let middle: DVec2 = ((Self::sun_from_scene() * subject).truncate() / step).round() * step;
        Self::of(Bounds { min: (middle - radius).extend(whole.min.z), max: (middle + radius).extend(whole.max.z) })
    }
}

pub struct Shadows {
    texture: wgpu::TextureView,
    scene: Weak<Scene>,
    drawn: Vec<Option<ShadowMap>>,
    /// How many maps the last update drew.
    pub redrawn: usize,
}

impl Shadows {
    /// Until shadows are wanted, a texel stands in for each map.
    pub fn new(gpu: &Gpu) -> Self {
        Self { texture: Self::maps(gpu, 1, LAYERS), scene: Weak::new(), drawn: Vec::new(), redrawn: 0 }
    }

    fn maps(gpu: &Gpu, side: u32, layers: usize) -> wgpu::TextureView {
        let usage = wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::TEXTURE_BINDING;
        gpu.texture(Screen::new(side, side), layers as u32, 1, DEPTH, usage)
    }

    pub fn texture(&self) -> &wgpu::TextureView {
        &self.texture
    }

    /// Redraws the maps that have moved. Returns the far map and then each view's; none in draft quality.
    pub fn update(
        &mut self,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        pipelines: &Pipelines,
        geometry: &Geometry,
        levels: &mut Levels,
        frame: &Frame,
    ) -> Vec<ShadowMap> {
        self.redrawn = 0;
        if frame.quality == Quality::Draft {
            return Vec::new();
        }
        let layers = LAYERS.max(1 + frame.views.len());
        if self.drawn.len() < layers {
            (self.texture, self.drawn) = (Self::maps(gpu, SIDE, layers), vec![None; layers]);
        }
        if !self.scene.ptr_eq(&Arc::downgrade(&frame.scene)) {
            self.scene = Arc::downgrade(&frame.scene);
            self.drawn.fill(None);
        }
        let casters = frame.scene.chunks.iter().filter(|chunk| CASTERS.contains(&chunk.role));
        let of_levels = frame.scene.levels.iter().filter_map(PlacedLevel::bounds).flat_map(|bounds| bounds.corners());
        let corners =
            casters.flat_map(|chunk| chunk.bounds.corners()).chain(of_levels.map(|corner| frame.scene.local(corner)));
        let sun_from_scene = ShadowMap::sun_from_scene();
        let whole = Bounds::around(corners.map(|corner| sun_from_scene * corner));
        let whole = Bounds { min: whole.min - 0.5, max: whole.max + 0.5 };
        let near_maps = frame.views.iter().map(|view| ShadowMap::near(&frame.scene, view, whole));
        let maps: Vec<_> = [ShadowMap::of(whole)].into_iter().chain(near_maps).collect();

        for (layer, (map, drawn)) in (0..).zip(maps.iter().zip(&mut self.drawn)) {
            if drawn.replace(*map) == Some(*map) {
                continue;
            }
            self.redrawn += 1;
            let target = self.texture.texture().create_view(&wgpu::TextureViewDescriptor {
                dimension: Some(wgpu::TextureViewDimension::D2),
                base_array_layer: layer,
                array_layer_count: Some(1),
                ..Default::default()
            });
            let (uniform, culler) = (
                Uniform::of_sun(map.map_from_scene),
                Culler::new(map.map_from_scene, toward_sun() * 1e5, 0.0)
                    .with_leeway(map.texel * frame.stray_pixels * BLUR_TEXELS, 0.0),
            );
            let mut pass = begin_pass(encoder, None, Some((&target, 1.0)));
            pass.set_pipeline(pipelines.shadow(gpu));
            pass.set_bind_group(0, &pipelines.uniform(gpu, bytemuck::bytes_of(&uniform)), &[]);
            geometry.draw(gpu, &mut pass, &culler, &CASTERS);
            levels.draw(Canvas { gpu, shared: pipelines, pass: &mut pass, layer: Layer::Shadow }, &culler, DVec3::ZERO);
        }
        maps
    }
}
