//! Draws the triangles that egui produces for the panels.
//!
//! egui-wgpu manages the textures, but is not used for drawing. Its single shader contains every filtering and
//! dithering mode, and a software adapter runs them all for each pixel, at three times the cost of the 3D view.

use std::collections::HashMap;

use egui::epaint::{ClippedPrimitive, Primitive, Vertex};
use egui::{Rect, TextureId, TexturesDelta, Vec2};
use wgpu::BindingResource;

use super::damage::{Damage, Triangle};
use crate::split::Screen;
use crate::viewer::draw::render::{Gpu, PipelineRecipe, TEXTURE, UNIFORM, begin_pass, cleared};
use crate::viewer::ui::theme;

/// The texture id by which the panels refer to the 3D view.
pub const PICTURE: TextureId = TextureId::User(0);

const VERTICES: wgpu::VertexBufferLayout<'static> = wgpu::VertexBufferLayout {
    array_stride: size_of::<Vertex>() as u64,
    step_mode: wgpu::VertexStepMode::Vertex,
    attributes: &wgpu::vertex_attr_array![0 => Float32x2, 1 => Float32x2, 2 => Unorm8x4],
};

pub struct Painter {
    gpu: Gpu,
    textures: egui_wgpu::Renderer,
    picture: Option<wgpu::TextureView>,

    /// How many times each texture has changed.
    revisions: HashMap<TextureId, u64>,
    layout: wgpu::BindGroupLayout,
    sampler: wgpu::Sampler,
    panel_pipeline: wgpu::RenderPipeline,
    picture_pipeline: wgpu::RenderPipeline,
    /// The last frame's pixels, and the tile hashes of what was drawn in it.
    canvas: Option<(wgpu::TextureView, Damage)>,
}

impl Painter {
    pub fn new(gpu: &Gpu, format: wgpu::TextureFormat) -> Self {
        let module = gpu.shader(crate::viewer::draw::render::shaders::PANELS);
        let layout =
            gpu.group_layout(&[UNIFORM, TEXTURE, wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Filtering)]);
        let pipeline = |fragment, blend| {
            let groups = [Some(&layout)];
            let recipe = PipelineRecipe::new(&module, &groups, "panel_vertex");
            PipelineRecipe {
                fragment: Some(fragment),
                buffers: &[Some(VERTICES)],
                depth_compare: None,
                format: Some(format),
                blend,
                ..recipe
            }
            .build(gpu)
        };
        Self {
            gpu: gpu.clone(),
            textures: egui_wgpu::Renderer::new(&gpu.device, format, egui_wgpu::RendererOptions::default()),
            picture: None,

            revisions: HashMap::new(),
            sampler: gpu.sampler(wgpu::AddressMode::ClampToEdge, None),
            panel_pipeline: pipeline("panel_fragment", Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING)),
            picture_pipeline: pipeline("picture_fragment", None),
            layout,
            canvas: None,
        }
    }

    /// Sets the texture that holds the latest picture of the 3D view.
    pub fn set_picture(&mut self, picture: &wgpu::TextureView) {
        self.picture = Some(picture.clone());
        *self.revisions.entry(PICTURE).or_default() += 1;
    }

    /// Uploads the new and changed textures in `delta`. Call this before painting the frame that `delta` came with.
    pub fn add_textures(&mut self, delta: &mut TexturesDelta) {
        for (id, images) in delta.set.drain() {
            for image in images.iter() {
                self.textures.update_texture(&self.gpu.device, &self.gpu.queue, id, image);
            }
            *self.revisions.entry(id).or_default() += 1;
        }
    }

    /// Frees the textures that `delta` releases. Call this after painting the frame that `delta` came with.
    pub fn free_textures(&mut self, delta: &mut TexturesDelta) {
        for id in delta.free.drain() {
            self.textures.free_texture(&id);
        }
    }

    /// Paints `shapes` into `target`. If `target` can be copied to, only the changed regions are drawn, on a canvas
    /// that is kept between frames and then copied to `target`.
    pub fn paint(&mut self, target: &wgpu::Texture, shapes: &[ClippedPrimitive], pixels_per_point: f32) {
        let size = egui::vec2(target.width() as f32, target.height() as f32);
        let triangles = triangles(shapes, size, pixels_per_point);
        let mut encoder = self.gpu.device.create_command_encoder(&wgpu::CommandEncoderDescriptor::default());
        if target.usage().contains(wgpu::TextureUsages::COPY_DST) {
            let (canvas, mut damage) = self
                .canvas
                .take()
                .filter(|(canvas, _)| canvas.texture().size() == target.size())
                .unwrap_or_else(|| {
                    let usage = wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC;
                    (
                        self.gpu.texture(Screen::new(target.width(), target.height()), 1, 1, target.format(), usage),
                        Damage::default(),
                    )
                });
            let dirty = damage.update(size, &triangles, |id| self.revisions.get(&id).copied().unwrap_or(0));
            self.draw(&mut encoder, &canvas, &triangles, &dirty);
            encoder.copy_texture_to_texture(canvas.texture().as_image_copy(), target.as_image_copy(), target.size());
            self.canvas = Some((canvas, damage));
        } else {
            let view = target.create_view(&wgpu::TextureViewDescriptor::default());
            self.draw(&mut encoder, &view, &triangles, &[Rect::from_min_size(egui::Pos2::ZERO, size)]);
        }
        self.gpu.queue.submit([encoder.finish()]);
    }

    /// Draws `regions` afresh, and leaves the rest of `target` as it is.
    fn draw(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        target: &wgpu::TextureView,
        triangles: &[Triangle],
        regions: &[Rect],
    ) {
        let gpu = &self.gpu;
        let mut vertices = Vec::new();
        let mut draws = Vec::new();
        for &region in regions {
            let touching: Vec<_> =
                triangles.iter().filter(|triangle| triangle.bounds.intersect(region).is_positive()).collect();
            for run in touching.chunk_by(|a, b| (a.texture, a.clip) == (b.texture, b.clip)) {
                let first = vertices.len() as u32;
                vertices.extend(run.iter().flat_map(|triangle| triangle.corners));
                draws.push((run[0].texture, run[0].clip.intersect(region), first..vertices.len() as u32));
            }
        }
        let size = [target.texture().width() as f32, target.texture().height() as f32, 0.0, 0.0];
        let uniform = gpu.buffer(bytemuck::bytes_of(&size), wgpu::BufferUsages::UNIFORM);
        let mut attachment = cleared(target, wgpu::Color::BLACK);
        attachment.ops.load = wgpu::LoadOp::Load;
        let mut pass = begin_pass(encoder, Some(attachment), None);
        pass.set_vertex_buffer(0, gpu.buffer(bytemuck::cast_slice(&vertices), wgpu::BufferUsages::VERTEX).slice(..));
        let mut groups = HashMap::new();
        for run in draws.chunk_by(|a, b| a.0 == b.0) {
            let id = run[0].0;
            let Some(group) = groups.entry(id).or_insert_with(|| self.group(id, &uniform)) else { continue };
            pass.set_pipeline(if id == PICTURE { &self.picture_pipeline } else { &self.panel_pipeline });
            pass.set_bind_group(0, &*group, &[]);
            for (_, clip, range) in run {
                pass.set_scissor_rect(clip.min.x as u32, clip.min.y as u32, clip.width() as u32, clip.height() as u32);
                pass.draw(range.clone(), 0..1);
            }
        }
    }

    fn group(&self, id: TextureId, uniform: &wgpu::Buffer) -> Option<wgpu::BindGroup> {
        let image = match id {
            PICTURE => self.picture.clone()?,
            _ => self.textures.texture(&id)?.texture.as_ref()?.create_view(&wgpu::TextureViewDescriptor::default()),
        };
        let resources = [
            uniform.as_entire_binding(),
            BindingResource::TextureView(&image),
            BindingResource::Sampler(&self.sampler),
        ];
        Some(self.gpu.group(&self.layout, &resources))
    }
}

/// The triangles of the window's background, followed by every triangle of `shapes` that touches the window. `size` and
/// the results are in pixels.
fn triangles(shapes: &[ClippedPrimitive], size: Vec2, pixels_per_point: f32) -> Vec<Triangle> {
    let window = Rect::from_min_size(egui::Pos2::ZERO, size);
    let meshes = shapes.iter().filter_map(|shape| match &shape.primitive {
        Primitive::Mesh(mesh) => Some((shape.clip_rect, mesh)),
        // No panel produces either of these primitives.
        Primitive::Callback(_) | Primitive::Clear(_) => None,
    });
    // The 3D view is opaque and changes most often, so the background is drawn around it and not under it.
    let picture = meshes.clone().find(|(_, mesh)| mesh.texture_id == PICTURE);
    let hole = picture.map_or(Rect::ZERO, |(clip, mesh)| mesh.calc_bounds().intersect(clip).shrink(1.0));
    let hole = if hole.is_positive() { hole } else { Rect::ZERO };
    let whole = window / pixels_per_point;
    let beside = whole.with_min_y(hole.min.y).with_max_y(hole.max.y);
    let mut background = egui::Mesh::default();
    for part in [
        whole.with_max_y(hole.min.y),
        whole.with_min_y(hole.max.y),
        beside.with_max_x(hole.min.x),
        beside.with_min_x(hole.max.x),
    ] {
        background.add_colored_rect(part, theme::PANEL);
    }

    let mut triangles = Vec::new();
    for (clip, mesh) in [(whole, &background)].into_iter().chain(meshes) {
        let clip = clip * pixels_per_point;
        let clip = Rect::from_min_max(clip.min.round(), clip.max.round()).intersect(window);
        for indices in mesh.indices.as_chunks::<3>().0 {
            let corners = indices
                .map(|index| mesh.vertices[index as usize])
                .map(|corner| Vertex { pos: corner.pos * pixels_per_point, ..corner });
            let exact = Rect::from_points(&corners.map(|corner| corner.pos));
            let bounds = Rect::from_min_max(exact.min.floor(), exact.max.ceil()).intersect(clip);
            if bounds.is_positive() {
                triangles.push(Triangle { corners, texture: mesh.texture_id, clip, bounds });
            }
        }
    }
    triangles
}
