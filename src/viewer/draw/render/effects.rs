//! The effects of full quality that follow once a view's surfaces are drawn: contact shading, smooth edges and focus.
//!
//! Each is a few steps, and each step is one shader over the view's part of a texture. `contact.wgsl`, `edges.wgsl` and
//! `focus.wgsl` explain the methods. An effect's pipelines and textures are made when it is first needed.

use std::collections::HashMap;

use bytemuck::{Pod, Zeroable};
use glam::DVec2;
use wgpu::{BindingResource, TextureFormat, TextureView};

use super::gpu::Gpu;
use super::pipelines::{DARKENING, PipelineRecipe, TEXTURE, UNIFORM};
use super::shaders;
use super::target::{Target, begin_pass, kept};
use crate::split::{PixelRect, Screen};
use crate::viewer::document::view::Quality;
use crate::viewer::draw::frame::{CameraView, Frame, near_metres};

/// A surface shades those that are within about this distance.
const CONTACT_METRES: f64 = 0.9;
/// The least and the most that this distance may span, as shares of the view's height. The first keeps a level
/// readable from afar.
const CONTACT_SHARES: [f64; 2] = [0.05, 0.16];
/// The side of a cell, in pixels.
const CELL_PIXELS: u32 = 2;
/// A software adapter shades contacts in cells of twice that side, in a view that is at least this many pixels high.
/// The shade spans a share of the view's height, so it is then as fine as in a view of half the size.
const LEAST_ROWS_FOR_LARGE_CELLS: u32 = 640;
/// No effect reads further than this many pixels away, which limits the margin that a tile needs.
const MOST_REACH_PIXELS: f64 = 400.0;
/// Where effects read the depth of a draft, its near plane is this many times further away. That is on OpenGL, whose
/// depth is otherwise too coarse to tell which way a far wall faces.
pub const DRAFT_NEAR_FACTOR: f32 = 64.0;
/// How far `edges.wgsl` reads along an edge.
const EDGE_PIXELS: u32 = 12;
/// The side of a block in `focus.wgsl`.
const BLOCK_PIXELS: u32 = 16;
/// Cells, their patterns of three by three, and blocks all repeat after this many pixels.
const PERIOD_PIXELS: u32 = 48;

const BITS: wgpu::BindingType = wgpu::BindingType::Texture {
    sample_type: wgpu::TextureSampleType::Uint,
    view_dimension: wgpu::TextureViewDimension::D2,
    multisampled: false,
};

/// `Effect` in `effect.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Uniform {
    bounds: [f32; 4],
    across: [f32; 4],
    depth: [f32; 4],
    own: [f32; 4],
}

/// The side of a pixel, one metre ahead. In an orthographic view it is the same at any distance.
fn pixel_metres(view: &CameraView) -> f64 {
    let spread = view.orthographic_reach.map_or(1.0, |_| view.focus_metres);
    2.0 * view.lens.half_extent().y * spread / f64::from(view.rect.height.max(1))
}

/// `own` in `contact.wgsl`, if `view` has contact shading. The placeholder town has such shading painted on.
fn contact_settings(frame: &Frame, view: &CameraView) -> Option<[f64; 3]> {
    let [least, most] = CONTACT_SHARES.map(|share| (share * f64::from(view.rect.height)).clamp(4.0, MOST_REACH_PIXELS));
    (frame.quality == Quality::Full && !frame.scene.levels.is_empty()).then_some([least, most, CONTACT_METRES])
}

/// `own` in `focus.wgsl`, if `view` has a focus.
fn focus_settings(frame: &Frame, view: &CameraView) -> Option<[f64; 3]> {
    let blur = view.blur.filter(|_| frame.quality == Quality::Full)?;
    let [far, most] = [blur.far_slope, blur.most_slope].map(|slope| slope / 2.0 / pixel_metres(view));
    Some([blur.sharp_metres, far, most.min(MOST_REACH_PIXELS)])
}

/// The part of `frame` that has to be drawn so that the effects within `tile` find all that they read.
pub fn region_around(frame: &Frame, tile: PixelRect) -> PixelRect {
    let reach_of = |view: &CameraView| {
        let contact = contact_settings(frame, view).map_or(0.0, |[_, most, _]| most + 24.0);
        let edges = if frame.quality == Quality::Full { EDGE_PIXELS } else { 0 };
        contact.max(focus_settings(frame, view).map_or(0.0, |[.., most]| 1.3 * most + 8.0)) as u32 + edges
    };
    let Some(margin) = frame.views.iter().map(reach_of).max().filter(|&margin| margin > 0) else { return tile };
    let [x, y] = [tile.x, tile.y].map(|start| start.saturating_sub(margin) / PERIOD_PIXELS * PERIOD_PIXELS);
    let width = (tile.x + tile.width + margin).min(frame.size.width) - x;
    PixelRect { x, y, width, height: (tile.y + tile.height + margin).min(frame.size.height) - y }
}

/// The effects that one view has.
pub struct ViewEffects {
    /// In the pixels of the target.
    rect: PixelRect,
    contact: Option<Uniform>,
    edges: Option<Uniform>,
    focus: Option<Uniform>,
}

impl ViewEffects {
    /// `rect` is the part of `view` that is drawn, in the pixels of `region`.
    pub fn new(
        (gpu, frame): (&Gpu, &Frame),
        view: &CameraView,
        region: PixelRect,
        rect: PixelRect,
        haze_per_metre: f64,
    ) -> Self {
        let side = pixel_metres(view);
        let corner = (region.min() + 0.5 - view.rect.min().midpoint(view.rect.max())) * side;
        let depth = match view.orthographic_reach {
            None => [near_metres(&frame.scene).recip(), 0.0, 1.0, 0.0],
            Some(reach) => [0.0, 1.0, 2.0 * reach, 2.0 * reach],
        };
        let last = rect.max() - DVec2::ONE;
        let uniform = |[first, second, third]: [f64; 3], cell: u32| {
            (rect.width.min(rect.height) >= cell).then(|| Uniform {
                bounds: [rect.min().x, rect.min().y, last.x, last.y].map(|part| part as f32),
                across: [side, corner.x, corner.y, haze_per_metre].map(|part| part as f32),
                depth: depth.map(|part| part as f32),
                own: [first, second, third, cell.into()].map(|part| part as f32),
            })
        };
        let has_large_cells = !gpu.multisamples && view.rect.height >= LEAST_ROWS_FOR_LARGE_CELLS;
        let contact_cell = if has_large_cells { 2 * CELL_PIXELS } else { CELL_PIXELS };
        let texel = region.screen().size().recip().extend(0.0).to_array();
        Self {
            rect,
            contact: contact_settings(frame, view).and_then(|own| uniform(own, contact_cell)),
            edges: uniform(texel, 1).filter(|_| frame.quality == Quality::Full && !gpu.multisamples),
            focus: focus_settings(frame, view).and_then(|own| uniform(own, CELL_PIXELS)),
        }
    }

    pub fn has_contact(&self) -> bool {
        self.contact.is_some()
    }

    pub fn has_edges(&self) -> bool {
        self.edges.is_some()
    }

    pub fn has_focus(&self) -> bool {
        self.focus.is_some()
    }
}

/// A step that fills a texture for later ones.
struct Step {
    fragment: &'static str,
    format: TextureFormat,
    texel: Texel,
}

/// What one texel of a step's texture stands for.
enum Texel {
    Pixel,
    Cell,
    Block,
}

const CELL_DEPTH: Step = Step { fragment: "cell_depth_fragment", format: TextureFormat::R32Uint, texel: Texel::Cell };
const OCCLUSION: Step = Step { fragment: "occlusion_fragment", format: TextureFormat::Rgba32Uint, texel: Texel::Cell };
const AVERAGING: Step = Step { fragment: "averaging_fragment", ..OCCLUSION };
const SMOOTHING: Step = Step { fragment: "smoothing_fragment", ..OCCLUSION };
const PIXEL_BLUR: Step =
    Step { fragment: "pixel_blur_fragment", format: TextureFormat::Rgba32Uint, texel: Texel::Pixel };
const CELL_BLUR: Step = Step { fragment: "cell_blur_fragment", texel: Texel::Cell, ..PIXEL_BLUR };
const BLOCK_BLUR: Step = Step { fragment: "block_blur_fragment", format: TextureFormat::R32Uint, texel: Texel::Block };
const BLOCK_REACH: Step = Step { fragment: "block_reach_fragment", ..BLOCK_BLUR };
const GATHER: Step = Step { fragment: "gather_fragment", ..CELL_BLUR };
const FILLING: Step = Step { fragment: "filling_fragment", ..CELL_BLUR };

/// What the steps of an effect work on.
pub struct Canvas<'a> {
    pub gpu: &'a Gpu,
    pub encoder: &'a mut wgpu::CommandEncoder,
    pub target: &'a Target,
    /// The view's depth. It is that of `target`, if the adapter can read that.
    pub depth: &'a TextureView,
    pub view: &'a ViewEffects,
}

pub struct Effects {
    module: wgpu::ShaderModule,
    layout: wgpu::BindGroupLayout,
    sampler: wgpu::Sampler,
    /// It fills the slots that a step does not read.
    blank: TextureView,
    /// By the name of the fragment shader.
    pipelines: HashMap<&'static str, wgpu::RenderPipeline>,
    /// By the name of the fragment shader, and the side of a texel in pixels.
    textures: HashMap<(&'static str, u32), TextureView>,
}

impl Effects {
    pub fn new(gpu: &Gpu) -> Self {
        let multisampled = gpu.reads_samples && gpu.multisamples;
        let depth = wgpu::BindingType::Texture {
            sample_type: wgpu::TextureSampleType::Float { filterable: false },
            view_dimension: wgpu::TextureViewDimension::D2,
            multisampled,
        };
        let filtering = wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Filtering);
        Self {
            module: gpu.shader(if multisampled { shaders::EFFECTS } else { shaders::EFFECTS_BY_PIXEL }),
            layout: gpu.group_layout(&[UNIFORM, depth, TEXTURE, BITS, BITS, BITS, filtering]),
            sampler: gpu.sampler(wgpu::AddressMode::ClampToEdge, None),
            blank: gpu.image(1, TextureFormat::R32Uint, &[0; 4]),
            pipelines: HashMap::new(),
            textures: HashMap::new(),
        }
    }

    /// Darkens the view's corners.
    pub fn shade_contacts(&mut self, canvas: &mut Canvas<'_>) {
        let Some(uniform) = &canvas.view.contact else { return };
        let depths = self.run(canvas, uniform, &CELL_DEPTH, &[]);
        let cells = self.run(canvas, uniform, &OCCLUSION, &[&depths]);
        let cells = self.run(canvas, uniform, &AVERAGING, &[&cells]);
        let cells = self.run(canvas, uniform, &SMOOTHING, &[&cells]);
        self.finish(canvas, uniform, "contact_fragment", Some(DARKENING), &[&cells]);
    }

    /// Smooths the view's edges, unless multisampling has done so.
    pub fn smooth_edges(&mut self, canvas: &mut Canvas<'_>) {
        let Some(uniform) = canvas.view.edges else { return };
        canvas.target.resolve(canvas.encoder);
        self.finish(canvas, &uniform, "edges_fragment", None, &[]);
    }

    /// Blurs what is out of the view's focus.
    pub fn focus(&mut self, canvas: &mut Canvas<'_>) {
        let Some(uniform) = &canvas.view.focus else { return };
        canvas.target.resolve(canvas.encoder);
        let pixels = self.run(canvas, uniform, &PIXEL_BLUR, &[]);
        let cells = self.run(canvas, uniform, &CELL_BLUR, &[&pixels]);
        let blocks = self.run(canvas, uniform, &BLOCK_BLUR, &[&cells]);
        let blocks = self.run(canvas, uniform, &BLOCK_REACH, &[&blocks]);
        let gathered = self.run(canvas, uniform, &GATHER, &[&cells, &blocks]);
        let gathered = self.run(canvas, uniform, &FILLING, &[&cells, &gathered]);
        self.finish(canvas, uniform, "focus_fragment", None, &[&pixels, &cells, &gathered]);
    }

    /// Runs `step` on `inputs`, and gives the texture that it has filled.
    fn run(&mut self, canvas: &mut Canvas<'_>, uniform: &Uniform, step: &Step, inputs: &[&TextureView]) -> TextureView {
        let Canvas { gpu, target, view: &ViewEffects { rect, .. }, .. } = *canvas;
        let cell = uniform.own[3] as u32;
        let pixels = match step.texel {
            Texel::Pixel => 1,
            Texel::Cell => cell,
            Texel::Block => BLOCK_PIXELS,
        };
        let size = Screen::new(target.size.width.div_ceil(pixels), target.size.height.div_ceil(pixels));
        let fits = |own: &&TextureView| Screen::new(own.texture().width(), own.texture().height()) == size;
        let usage = wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::TEXTURE_BINDING;
        let output = self.textures.get(&(step.fragment, pixels)).filter(fits).cloned();
        let output = output.unwrap_or_else(|| gpu.texture(size, 1, 1, step.format, usage));
        self.textures.insert((step.fragment, pixels), output.clone());

        // A cell is in the view if its top left pixel is, and a block if any of its cells is.
        let first = |start: u32| start.next_multiple_of(pixels.min(cell)) / pixels;
        let (x, y) = (first(rect.x), first(rect.y));
        let [right, bottom] = [rect.x + rect.width, rect.y + rect.height].map(|end| end.div_ceil(pixels));
        let texels = PixelRect { x, y, width: right - x, height: bottom - y };
        self.draw(canvas, uniform, (step.fragment, None), inputs, (&output, texels));
        output
    }

    /// Runs the last step of an effect, which draws into the view itself.
    fn finish(
        &mut self,
        canvas: &mut Canvas<'_>,
        uniform: &Uniform,
        fragment: &'static str,
        blend: Option<wgpu::BlendState>,
        inputs: &[&TextureView],
    ) {
        self.draw(canvas, uniform, (fragment, blend), inputs, (canvas.target.drawn(), canvas.view.rect));
    }

    fn draw(
        &mut self,
        Canvas { gpu, encoder, target, depth, .. }: &mut Canvas<'_>,
        uniform: &Uniform,
        (fragment, blend): (&'static str, Option<wgpu::BlendState>),
        inputs: &[&TextureView],
        (output, texels): (&TextureView, PixelRect),
    ) {
        let pipeline = self.pipelines.entry(fragment).or_insert_with(|| {
            PipelineRecipe {
                fragment: Some(fragment),
                depth_compare: None,
                format: Some(output.texture().format()),
                blend,
                samples: output.texture().sample_count(),
                ..PipelineRecipe::new(&self.module, &[Some(&self.layout)], "effect_vertex")
            }
            .build(gpu)
        });
        let mut uniform = *uniform;
        if !gpu.reads_samples {
            uniform.depth[0] /= DRAFT_NEAR_FACTOR;
        }
        let uniform = gpu.buffer(bytemuck::bytes_of(&uniform), wgpu::BufferUsages::UNIFORM);
        let mut resources = vec![uniform.as_entire_binding(), BindingResource::TextureView(depth)];
        resources.push(BindingResource::TextureView(&target.colour));
        resources.extend((0..3).map(|slot| BindingResource::TextureView(inputs.get(slot).unwrap_or(&&self.blank))));
        resources.push(BindingResource::Sampler(&self.sampler));
        let mut pass = begin_pass(encoder, Some(kept(output)), None);
        super::confine(&mut pass, texels, texels);
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, &gpu.group(&self.layout, &resources), &[]);
        pass.draw(0..3, 0..1);
    }
}
