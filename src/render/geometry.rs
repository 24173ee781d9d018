//! A scene on the GPU, and the choice of which chunks a camera draws.

use std::sync::Arc;

use glam::{DMat4, DVec3, DVec4};

use super::Gpu;
use crate::math::Bounds;
use crate::scene::{Role, Scene};

/// What a camera can see, in the scene's own coordinates.
pub struct Culler {
    sides: [DVec4; 4],
    eye: DVec3,
}

impl Culler {
    pub fn new(clip_from_scene: DMat4, eye: DVec3) -> Self {
        let [x, y, w] = [0, 1, 3].map(|row| clip_from_scene.row(row));
        Self { sides: [w + x, w - x, w + y, w - y], eye }
    }

    pub fn sees(&self, bounds: &Bounds) -> bool {
        let innermost = |side: &DVec4| DVec3::select(side.truncate().cmpgt(DVec3::ZERO), bounds.max, bounds.min);
        self.sides.iter().all(|side| side.dot(innermost(side).extend(1.0)) >= 0.0)
    }
}

pub struct Geometry {
    pub scene: Arc<Scene>,
    vertices: wgpu::Buffer,
    indices: wgpu::Buffer,
}

impl Geometry {
    pub fn new(gpu: &Gpu, scene: &Arc<Scene>) -> Self {
        Self {
            scene: Arc::clone(scene),
            vertices: gpu.buffer(bytemuck::cast_slice(&scene.vertices), wgpu::BufferUsages::VERTEX),
            indices: gpu.buffer(bytemuck::cast_slice(&scene.indices), wgpu::BufferUsages::INDEX),
        }
    }

    /// Draws the chunks of `roles` that are in view, nearest first, so that few hidden pixels are shaded.
    pub fn draw(&self, pass: &mut wgpu::RenderPass<'_>, culler: &Culler, roles: &[Role]) {
        let seen = self.scene.chunks.iter().filter(|chunk| roles.contains(&chunk.role) && culler.sees(&chunk.bounds));
        let mut chunks: Vec<_> = seen.map(|chunk| (chunk, chunk.bounds.centre().distance(culler.eye))).collect();
        chunks.sort_by(|a, b| (a.0.role == Role::Ground).cmp(&(b.0.role == Role::Ground)).then(a.1.total_cmp(&b.1)));
        pass.set_vertex_buffer(0, self.vertices.slice(..));
        pass.set_index_buffer(self.indices.slice(..), wgpu::IndexFormat::Uint32);
        for (chunk, _) in chunks {
            pass.draw_indexed(chunk.indices.clone(), 0, 0..1);
        }
    }
}
