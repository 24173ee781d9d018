//! Draws egui's triangles.
//!
//! egui-wgpu keeps the textures, but does not draw: its one shader holds every way of filtering and
//! dithering, and a software adapter runs them all for each pixel, at thrice the cost of the 3D view.

use egui::epaint::{ClippedPrimitive, Primitive, Vertex};
use egui::{TextureId, TexturesDelta};

use crate::render::{Gpu, Recipe, TEXTURE, UNIFORM, begin_pass, cleared};
use crate::ui::theme;

/// How the panels name the 3D view.
pub const PICTURE: TextureId = TextureId::User(0);

const VERTICES: wgpu::VertexBufferLayout<'static> = wgpu::VertexBufferLayout {
    array_stride: size_of::<Vertex>() as u64,
    step_mode: wgpu::VertexStepMode::Vertex,
    attributes: &wgpu::vertex_attr_array![0 => Float32x2, 1 => Float32x2, 2 => Unorm8x4],
};

pub struct Painter {
    gpu: Gpu,
    textures: egui_wgpu::Renderer,
    layout: wgpu::BindGroupLayout,
    sampler: wgpu::Sampler,
    panels: wgpu::RenderPipeline,
    picture: wgpu::RenderPipeline,
}

impl Painter {
    pub fn new(gpu: &Gpu, format: wgpu::TextureFormat) -> Self {
        let module = gpu.shader(include_str!("../../shaders/panels.wgsl"));
        let layout =
            gpu.group_layout(&[UNIFORM, TEXTURE, wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Filtering)]);
        let pipeline = |fragment, blend| {
            let groups = [Some(&layout)];
            let recipe = Recipe::new(&module, &groups, "panel_vertex");
            Recipe {
                fragment: Some(fragment),
                buffers: &[Some(VERTICES)],
                depth_compare: None,
                format,
                blend,
                ..recipe
            }
            .build(gpu)
        };
        Self {
            gpu: gpu.clone(),
            textures: egui_wgpu::Renderer::new(&gpu.device, format, egui_wgpu::RendererOptions::default()),
            sampler: gpu.sampler(wgpu::AddressMode::ClampToEdge, None),
            panels: pipeline("panel_fragment", Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING)),
            picture: pipeline("picture_fragment", None),
            layout,
        }
    }

    /// To be called before the frame that `delta` came with is painted.
    pub fn add_textures(&mut self, delta: &mut TexturesDelta) {
        for (id, images) in delta.set.drain() {
            images.iter().for_each(|image| self.textures.update_texture(&self.gpu.device, &self.gpu.queue, id, image));
        }
    }

    /// To be called after it.
    pub fn free_textures(&mut self, delta: &mut TexturesDelta) {
        delta.free.drain().for_each(|id| self.textures.free_texture(&id));
    }

    pub fn paint(
        &self,
        target: &wgpu::Texture,
        shapes: &[ClippedPrimitive],
        picture: &wgpu::TextureView,
        pixels_per_point: f32,
    ) {
        let gpu = &self.gpu;
        let size = egui::vec2(target.width() as f32, target.height() as f32);
        let size_in_points = [size.x, size.y, 0.0, 0.0].map(|pixels| pixels / pixels_per_point);
        let uniform = gpu.buffer(bytemuck::bytes_of(&size_in_points), wgpu::BufferUsages::UNIFORM);
        let meshes = shapes.iter().filter_map(|shape| match &shape.primitive {
            Primitive::Mesh(mesh) => Some((shape.clip_rect, mesh)),
            // No panel makes either.
            Primitive::Callback(_) | Primitive::Clear(_) => None,
        });
        let mut all = egui::Mesh::default();
        let mut draws = Vec::new();
        for (clip, mesh) in meshes {
            let (first_vertex, first_index) = (all.vertices.len() as u32, all.indices.len() as u32);
            all.vertices.extend(&mesh.vertices);
            all.indices.extend(mesh.indices.iter().map(|index| index + first_vertex));
            draws.push((mesh.texture_id, clip * pixels_per_point, first_index..all.indices.len() as u32));
        }

        let mut encoder = gpu.device.create_command_encoder(&wgpu::CommandEncoderDescriptor::default());
        let view = target.create_view(&wgpu::TextureViewDescriptor::default());
        let [r, g, b, a] = theme::PANEL.to_normalized_gamma_f32().map(f64::from);
        let mut pass = begin_pass(&mut encoder, Some(cleared(&view, wgpu::Color { r, g, b, a })), None);
        pass.set_vertex_buffer(
            0,
            gpu.buffer(bytemuck::cast_slice(&all.vertices), wgpu::BufferUsages::VERTEX).slice(..),
        );
        let indices = gpu.buffer(bytemuck::cast_slice(&all.indices), wgpu::BufferUsages::INDEX);
        pass.set_index_buffer(indices.slice(..), wgpu::IndexFormat::Uint32);
        for run in draws.chunk_by(|a, b| a.0 == b.0) {
            let (pipeline, image) = match self.textures.texture(&run[0].0).and_then(|kept| kept.texture.as_ref()) {
                Some(texture) => (&self.panels, texture.create_view(&wgpu::TextureViewDescriptor::default())),
                None => (&self.picture, picture.clone()),
            };
            let resources = [
                uniform.as_entire_binding(),
                wgpu::BindingResource::TextureView(&image),
                wgpu::BindingResource::Sampler(&self.sampler),
            ];
            pass.set_pipeline(pipeline);
            pass.set_bind_group(0, &gpu.group(&self.layout, &resources), &[]);
            for (_, clip, indices) in run {
                let [min, max] =
                    [clip.min, clip.max].map(|corner| corner.to_vec2().round().clamp(egui::Vec2::ZERO, size));
                if min.x < max.x && min.y < max.y {
                    pass.set_scissor_rect(min.x as u32, min.y as u32, (max.x - min.x) as u32, (max.y - min.y) as u32);
                    pass.draw_indexed(indices.clone(), 0, 0..1);
                }
            }
        }
        drop(pass);
        gpu.queue.submit([encoder.finish()]);
    }
}
