//! The sun's shadow maps: a far map of the whole scene, and a sharper near map around the place that each view looks
//! at.
//!
//! A shadow map is the scene's depth as seen from the sun. A surface is in shadow if the map holds something nearer to
//! the sun at its position. A near map moves in whole steps, so its edges never crawl, and only the band that it has
//! moved onto is drawn. Where things move, each map has a second one of only what stands still. The rectangle that
//! they have moved in is copied from that, and they alone are drawn again. Either way, each texel ends as it would in a
//! fresh start.

use super::geometry::{Culler, Geometry};
use super::gpu::Gpu;
use super::level::Levels;
use super::level_pipelines::{DrawTarget, Layer};
use super::pipelines::Pipelines;
use super::sun::{SIDE, ShadowMap, toward_sun};
use super::target::{DEPTH, begin_pass};
use super::view::Uniform;
use crate::split::{PixelRect, Screen};
use crate::viewer::document::view::Quality;
use crate::viewer::draw::frame::Frame;
use crate::viewer::math::Bounds;
use crate::viewer::world::{PlacedLevel, Role};

/// A shadow's edge is blurred over about this many texels, so a simplified shadow caster may have this many times the
/// error that is allowed in a view.
const BLUR_TEXELS: f64 = 3.0;
const CASTERS: [Role; 2] = [Role::Waterside, Role::Inland];
const USAGE: wgpu::TextureUsages = wgpu::TextureUsages::RENDER_ATTACHMENT.union(wgpu::TextureUsages::TEXTURE_BINDING);

pub struct Shadows {
    texture: wgpu::TextureView,
    /// For each layer of `texture`, the map of what stands still. It is empty until something in the scene moves.
    still: Vec<wgpu::TextureView>,
    /// What the maps were drawn from: which listing of the levels' still items, and with what limit on their error.
    source: (u64, f64),
    drawn: Vec<ShadowMap>,
    /// For how many maps the last update drew what stands still. A part of a map counts as its share.
    pub redrawn: f64,
    /// For how many it drew what moves, counted in the same way.
    pub redrawn_with_movers: f64,
}

impl Shadows {
    /// Until shadows are needed, each map is only one texel.
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            texture: Self::maps(gpu, 1, 2),
            still: Vec::new(),
            source: (0, 0.0),
            drawn: Vec::new(),
            redrawn: 0.0,
            redrawn_with_movers: 0.0,
        }
    }

    fn maps(gpu: &Gpu, side: u32, layers: usize) -> wgpu::TextureView {
        // On OpenGL, wgpu takes a single layer for a plain texture, and a multiple of six for a cube.
        let layers = layers + usize::from(layers == 1 || layers.is_multiple_of(6));
        gpu.texture(Screen::new(side, side), layers as u32, 1, DEPTH, USAGE)
    }

    pub fn texture(&self) -> &wgpu::TextureView {
        &self.texture
    }

    /// Redraws what has changed. Returns the far map and then each view's; none in draft quality.
    pub fn update(
        &mut self,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        pipelines: &Pipelines,
        geometry: &Geometry,
        levels: &mut Levels,
        frame: &Frame,
    ) -> Vec<ShadowMap> {
        (self.redrawn, self.redrawn_with_movers) = (0.0, 0.0);
        if frame.quality == Quality::Draft {
            return Vec::new();
        }
        let layers = 1 + frame.views.len();
        let texture = self.texture.texture();
        if texture.width() < SIDE || (texture.depth_or_array_layers() as usize) < layers {
            self.texture = Self::maps(gpu, SIDE, layers);
            self.drawn.clear();
        }
        if std::mem::replace(&mut self.source, (levels.still_revision, frame.stray_pixels)) != self.source {
            self.drawn.clear();
            self.still.retain(|_| levels.has_movers());
        }
        if (levels.has_movers() || !self.still.is_empty()) && self.still.len() < layers {
            self.still.resize_with(layers, || gpu.texture(Screen::new(SIDE, SIDE), 1, 1, DEPTH, USAGE));
            self.drawn.clear();
        }
        let maps = maps_of(frame);
        let drawn = std::mem::replace(&mut self.drawn, maps.clone());
        let disturbed = levels.disturbed.take();
        let mut painter = Painter { gpu, pipelines, geometry, levels, stray_pixels: frame.stray_pixels };
        for (layer, map) in maps.iter().enumerate().filter(|&(layer, map)| layer == 0 || *map != maps[0]) {
            let earlier = drawn.get(layer).filter(|earlier| map.overlaps(earlier));
            let mut pieces = earlier.map_or_else(|| map.pieces(), |earlier| map.pieces_beyond(earlier));
            let still = self.still.get(layer);
            let load = if earlier.is_some() { wgpu::LoadOp::Load } else { wgpu::LoadOp::Clear(1.0) };
            if !pieces.is_empty() {
                self.redrawn += share_of_a_map(&pieces);
                let target = still.cloned().unwrap_or_else(|| self.layer(layer));
                let pass = &mut begin_pass(encoder, None, Some((&target, load)));
                pieces.iter().for_each(|piece| painter.draw_still(pass, piece, earlier.is_some()));
            }
            let Some(still) = still else { continue };
            if let Some(bounds) = earlier.and(disturbed) {
                let under = |(page, texels): Piece| Some((page, page.texels_under(bounds)?.intersection(texels)?));
                pieces.extend(map.pieces().into_iter().filter_map(under));
            }
            if !pieces.is_empty() {
                self.redrawn_with_movers += share_of_a_map(&pieces);
                let pass = &mut begin_pass(encoder, None, Some((&self.layer(layer), load)));
                pieces.iter().for_each(|piece| painter.draw_movers(pass, piece, still));
            }
        }
        maps
    }

    fn layer(&self, layer: usize) -> wgpu::TextureView {
        self.texture.texture().create_view(&wgpu::TextureViewDescriptor {
            dimension: Some(wgpu::TextureViewDimension::D2),
            base_array_layer: layer as u32,
            array_layer_count: Some(1),
            ..Default::default()
        })
    }
}

/// The far map, and then the near map of each view.
fn maps_of(frame: &Frame) -> Vec<ShadowMap> {
    let casters = frame.scene.chunks.iter().filter(|chunk| CASTERS.contains(&chunk.role));
    let of_levels = frame.scene.levels.iter().filter_map(PlacedLevel::reach).flat_map(|bounds| bounds.corners());
    let corners =
        casters.flat_map(|chunk| chunk.bounds.corners()).chain(of_levels.map(|corner| frame.scene.local(corner)));
    let sun_from_scene = ShadowMap::sun_from_scene();
    let whole = Bounds::around(corners.map(|corner| sun_from_scene * corner));
    let whole = Bounds { min: whole.min - 0.5, max: whole.max + 0.5 };
    let near_maps = frame.views.iter().map(|view| ShadowMap::near(&frame.scene, view, whole));
    [ShadowMap::of(whole)].into_iter().chain(near_maps).collect()
}

/// A rectangle of texels, with the page that it belongs to.
type Piece = (ShadowMap, PixelRect);

fn share_of_a_map(pieces: &[Piece]) -> f64 {
    pieces.iter().map(|(_, texels)| texels.screen().size().element_product()).sum::<f64>() / f64::from(SIDE * SIDE)
}

/// Draws pieces of maps.
struct Painter<'a> {
    gpu: &'a Gpu,
    pipelines: &'a Pipelines,
    geometry: &'a Geometry,
    levels: &'a mut Levels,
    stray_pixels: f64,
}

impl Painter<'_> {
    fn draw_still(&mut self, pass: &mut wgpu::RenderPass<'_>, piece: &Piece, needs_wiping: bool) {
        let (gpu, pipelines, culler) = (self.gpu, self.pipelines, self.begin(pass, piece));
        if needs_wiping {
            pass.set_pipeline(&pipelines.shadow(gpu).wipe);
            pass.draw(0..3, 0..1);
        }
        pass.set_pipeline(&pipelines.shadow(gpu).surface);
        self.geometry.draw(gpu, pass, &culler, &CASTERS);
        self.levels.draw_shadows(DrawTarget { gpu, shared: pipelines, pass, layer: Layer::Shadow }, &culler, false);
    }

    /// Copies the piece from the `still` map, and adds what moves.
    fn draw_movers(&mut self, pass: &mut wgpu::RenderPass<'_>, piece: &Piece, still: &wgpu::TextureView) {
        let (gpu, pipelines, culler) = (self.gpu, self.pipelines, self.begin(pass, piece));
        let shadow = pipelines.shadow(gpu);
        pass.set_pipeline(&shadow.restore);
        pass.set_bind_group(1, &gpu.group(&shadow.restore_layout, &[wgpu::BindingResource::TextureView(still)]), &[]);
        pass.draw(0..3, 0..1);
        self.levels.draw_shadows(DrawTarget { gpu, shared: pipelines, pass, layer: Layer::Shadow }, &culler, true);
    }

    /// Confines `pass` to a piece, and gives the culler of the sun's view of it.
    fn begin(&self, pass: &mut wgpu::RenderPass<'_>, &(page, texels): &Piece) -> Culler {
        let uniform = Uniform::of_sun(page.map_from_scene);
        pass.set_scissor_rect(texels.x, texels.y, texels.width, texels.height);
        pass.set_bind_group(0, &self.pipelines.uniform(self.gpu, bytemuck::bytes_of(&uniform)), &[]);
        Culler::new(page.cropped(texels), toward_sun() * 1e5, 0.0)
            .with_leeway(page.texel * self.stray_pixels * BLUR_TEXELS, 0.0)
    }
}
