//! Turns one view of a frame into the matrices and uniforms that the shaders read.

use bytemuck::{Pod, Zeroable};
use glam::{DAffine2, DMat4, DVec2, DVec3, DVec4};

use super::effects::{DRAFT_NEAR_FACTOR, ViewEffects};
use super::geometry::Culler;
use super::gpu::Gpu;
use super::sun::ShadowMap;
use super::target::mirror_size;
use crate::split::{PixelRect, Viewport};
use crate::viewer::draw::frame::{Cutout, Frame, near_metres};

/// The grid on untextured surfaces repeats after this distance, so the shaders need only the eye's place within it.
const GRID_PERIOD_METRES: f64 = 10.0;

/// `View` in `common.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Uniform {
    clip_from_eye: [f32; 16],
    near_map_from_scene: [f32; 16],
    far_map_from_scene: [f32; 16],
    rays: [[f32; 4]; 3],
    mirror_bounds: [f32; 4],
    cutout_line: [f32; 4],
    cutout_bounds: [f32; 4],
    eye: [f32; 3],
    haze_per_unit: f32,
    mirror_per_pixel: [f32; 2],
    height_over_water: f32,
    near_map_address: f32,
    shadow_texel_depths: [f32; 2],
    ripple_drift: [f32; 2],
    eye_in_grid: [f32; 3],
    unit_metres: f32,
    cut_over_eye: f32,
    fade: f32,
    padding: [f32; 2],
}

impl Uniform {
    /// The sun's view, of which only the matrix is read.
    pub fn of_sun(map_from_scene: DMat4) -> Self {
        Self { clip_from_eye: map_from_scene.as_mat4().to_cols_array(), ..Self::zeroed() }
    }
}

pub struct GpuCamera {
    /// In the pixels of the texture that it draws into.
    pub rect: PixelRect,
    pub clip_from_eye: DMat4,
    pub uniform: Uniform,
    pub culler: Culler,
    pub has_cutout: bool,
    pub is_orthographic: bool,
}

impl GpuCamera {
    /// The uniform for a draft that is drawn only for its depth.
    pub fn uniform_of_depth_draft(&self) -> Uniform {
        let mut clip_from_eye = self.clip_from_eye.as_mat4();
        if !self.is_orthographic {
            clip_from_eye.w_axis.z *= DRAFT_NEAR_FACTOR;
        }
        Uniform { clip_from_eye: clip_from_eye.to_cols_array(), ..self.uniform }
    }

    /// Adds a view's cutout. `texel_from_pixel` leads from the frame's pixels to those of the texture that is drawn
    /// into.
    fn without(mut self, cutout: Option<Cutout>, texel_from_pixel: DAffine2) -> Self {
        let Some(Cutout { point, normal, within }) = cutout else { return self };
        let normal = texel_from_pixel.matrix2.inverse().transpose() * normal;
        let offset = -normal.dot(texel_from_pixel.transform_point2(point));
        let [a, b] = [within.min(), within.max()].map(|corner| texel_from_pixel.transform_point2(corner));
        self.uniform.cutout_line = [normal.x, normal.y, offset, 0.0].map(|part| part as f32);
        self.uniform.cutout_bounds = [a.x.min(b.x), a.y.min(b.y), a.x.max(b.x), a.y.max(b.y)].map(|part| part as f32);
        Self { has_cutout: true, ..self }
    }
}

/// The part of a view that falls within the region being drawn.
pub struct VisibleView {
    pub index: usize,
    pub covers_others: bool,
    pub sees_water: bool,
    pub direct: GpuCamera,
    /// The view mirrored in the water's surface, for drawing the reflection. `None` if there is no water to see.
    pub mirrored: Option<GpuCamera>,
    pub effects: ViewEffects,
}

impl VisibleView {
    /// `maps` has the far shadow map and then each view's near one, or in draft quality none. A near map that is the
    /// same as the far one has not been drawn.
    pub fn new((gpu, frame): (&Gpu, &Frame), index: usize, region: PixelRect, maps: &[ShadowMap]) -> Option<Self> {
        let scene = &frame.scene;
        let view = &frame.views[index];
        let shown = view.cutout.map_or(Some(view.rect), |cutout| cutout.rest_of(view.rect))?.intersection(region)?;
        let rect = PixelRect { x: shown.x - region.x, y: shown.y - region.y, ..shown };
        let eye = scene.local(view.origin());
        let reach = view.orthographic_reach.map(|metres| metres / scene.unit_metres);
        let cut_height = view.cut_height.map(|height| (height - scene.origin.y) / scene.unit_metres);
        // An orthographic view has no horizon, so a plain dark backdrop takes the place of the sky and the water.
        let height_over_water =
            scene.water_level.filter(|_| reach.is_none()).map_or(0.0, |level| (eye.y - level).max(0.0));

        // The middle and the half size of what is shown, one unit in front of the eye. In an orthographic view they are
        // the same at any distance.
        let spread = reach.map_or(1.0, |_| view.focus_metres / scene.unit_metres);
        let per_pixel = view.lens.half_extent() * spread / view.rect.screen().size();
        let middle = (shown.min() + shown.max() - view.rect.min() - view.rect.max()) * per_pixel;
        let half = shown.screen().size() * per_pixel;
        let forward = view.pose.forward;
        let right = view.pose.right();
        let up = view.pose.up;
        let (rays, rows) = match reach {
            // Reverse-Z with no far plane: depth is the near distance over the distance ahead.
            None => (
                [forward + right * middle.x - up * middle.y, right * half.x, up * half.y],
                [
                    ((right - forward * middle.x) / half.x).extend(0.0),
                    ((up + forward * middle.y) / half.y).extend(0.0),
                    DVec4::W * near_metres(scene) / scene.unit_metres,
                    forward.extend(0.0),
                ],
            ),
            // Depth falls evenly from 1 to 0 over the view's reach.
            Some(reach) => (
                [DVec3::NEG_Y, DVec3::ZERO, DVec3::ZERO],
                [
                    right.extend(-middle.x) / half.x,
                    up.extend(middle.y) / half.y,
                    (-forward / (2.0 * reach)).extend(1.0),
                    DVec4::W,
                ],
            ),
        };
        let clip_from_eye = DMat4::from_cols(rows[0], rows[1], rows[2], rows[3]).transpose();

        let size = region.screen().size();
        let mirror = mirror_size(region.screen());
        let border = 1.0 / mirror.size();
        let low = rect.min() / size + border;
        let high = rect.max() / size - border;
        // The maps hold the shadows of what is cut away too. A view that is cut has none: it reads every place as being
        // at the sun's own depth.
        let unshaded = cut_height.map(|_| ShadowMap::unshaded());
        let [near_map, far_map] = [index + 1, 0].map(|layer| unshaded.or(maps.get(layer).copied()).unwrap_or_default());
        let focus = reach.map_or(view.focus_metres / scene.unit_metres, |reach| 10.0 * reach);
        let haze_per_unit = scene.haze_units.max(5.0 * focus).recip();
        let uniform = Uniform {
            near_map_from_scene: near_map.map_from_scene.as_mat4().to_cols_array(),
            far_map_from_scene: far_map.map_from_scene.as_mat4().to_cols_array(),
            rays: rays.map(|ray| ray.as_vec3().extend(0.0).to_array()),
            mirror_bounds: [low.x, low.y, high.x.max(low.x), high.y.max(low.y)].map(|share| share as f32),
            haze_per_unit: haze_per_unit as f32,
            ripple_drift: DVec2::from_angle(frame.ripple_phase * std::f64::consts::TAU).as_vec2().to_array(),
            mirror_per_pixel: size.recip().as_vec2().to_array(),
            height_over_water: height_over_water as f32,
            near_map_address: near_map.address(if near_map == far_map { 0 } else { index + 1 }),
            shadow_texel_depths: [near_map.texel_depth() as f32, far_map.texel_depth() as f32],
            eye_in_grid: view.origin().rem_euclid(DVec3::splat(GRID_PERIOD_METRES)).as_vec3().to_array(),
            unit_metres: scene.unit_metres as f32,
            fade: view.fade as f32,
            ..Uniform::zeroed()
        };
        // A pixel covers the smallest solid angle at the view's corners.
        let least_solid_angle = 4.0 * per_pixel.x * per_pixel.y / view.lens.half_extent().extend(1.0).length().powi(3);
        let pixel = 2.0 * per_pixel.min_element();
        let stray = pixel * frame.stray_pixels;
        let camera = |rect: PixelRect, clip_from_eye: DMat4, eye: DVec3, least_pixels: f64| GpuCamera {
            rect,
            clip_from_eye,
            uniform: Uniform {
                clip_from_eye: clip_from_eye.as_mat4().to_cols_array(),
                eye: eye.as_vec3().to_array(),
                cut_over_eye: cut_height.map_or(0.0, |height| (height - eye.y) * haze_per_unit) as f32,
                ..uniform
            },
            culler: {
                let culler =
                    Culler::new(clip_from_eye * DMat4::from_translation(-eye), eye, least_solid_angle * least_pixels);
                let culler = culler.cut_above(cut_height);
                if reach.is_some() {
                    culler.along(forward).with_leeway(stray, 0.0).with_pixel(pixel, 0.0, 0.0)
                } else {
                    culler.with_leeway(0.0, stray).with_pixel(
                        0.0,
                        pixel,
                        view.lens.half_extent().extend(1.0).length_recip(),
                    )
                }
            },
            has_cutout: false,
            is_orthographic: reach.is_some(),
        };
        let texel_from_pixel = DAffine2::from_translation(-region.min());

        // Turning the picture over as well as the scene keeps every face's winding, and so one pipeline serves both.
        let flip = DMat4::from_scale(DVec3::new(1.0, -1.0, 1.0));
        let turned = |x: u32, y: u32| DVec2::new(x.into(), (region.height - y).into()) / size;
        let mirror_rect =
            Viewport { min: turned(rect.x, rect.y + rect.height), max: turned(rect.x + rect.width, rect.y) };
        let mirror_rect = mirror_rect.pixels(mirror);
        let per_texel = mirror.size() / size * DVec2::new(1.0, -1.0);
        let mirror_from_texel = DAffine2::from_scale_angle_translation(per_texel, 0.0, mirror.size().with_x(0.0));
        let mirrored = (height_over_water > 0.0 && mirror_rect.aspect().is_some()).then(|| {
            camera(
                mirror_rect,
                flip * clip_from_eye * flip,
                eye - DVec3::Y * 2.0 * height_over_water,
                12.0 * frame.least_pixels,
            )
            .without(view.cutout, mirror_from_texel * texel_from_pixel)
        });
        Some(Self {
            index,
            covers_others: frame.views[..index].iter().any(|other| other.rect.intersection(shown).is_some()),
            sees_water: height_over_water > 0.0,
            direct: camera(rect, clip_from_eye, eye, frame.least_pixels).without(view.cutout, texel_from_pixel),
            mirrored,
            effects: ViewEffects::new((gpu, frame), view, region, rect, haze_per_unit / scene.unit_metres),
        })
    }
}
