//! One level's parts on the GPU. A version of a part is sent when it is first drawn, so most of the finest never are.

use std::collections::HashMap;

use super::Gpu;
use crate::scene::detail::{LARGEST_PART, Part, compacted};
use crate::scene::{Level, LevelVertex, Mesh};

/// A mesh, one of its parts, and a version of that.
pub type Version = (usize, usize, usize);

/// As much of a version as the adapter's buffers hold.
pub struct Piece {
    pub vertices: wgpu::Buffer,
    /// 16 bits each.
    pub indices: wgpu::Buffer,
    pub triangle_count: usize,
    pub has_normals: bool,
}

pub struct Parts {
    /// What is drawn until the level has made its own.
    plain: Option<Vec<Vec<Part>>>,
    sent: HashMap<Version, Vec<Piece>>,
}

fn piece(gpu: &Gpu, mesh: &Mesh, triangles: &[[u32; 3]]) -> Piece {
    let (used, indices) = compacted(triangles);
    let vertices: Vec<_> = used.iter().map(|&index| mesh.vertices[index as usize]).collect();
    let mut indices: Vec<_> = indices.into_iter().map(|index| index as u16).collect();
    // A buffer is written in whole words.
    indices.resize(indices.len().next_multiple_of(2), 0);
    Piece {
        vertices: gpu.buffer(bytemuck::cast_slice(&vertices), wgpu::BufferUsages::VERTEX),
        indices: gpu.buffer(bytemuck::cast_slice(&indices), wgpu::BufferUsages::INDEX),
        triangle_count: triangles.len(),
        has_normals: vertices.iter().all(|vertex| vertex.normal != [0; 4]),
    }
}

impl Parts {
    pub fn new(level: &Level) -> Self {
        let plain = || level.meshes.iter().map(|mesh| Part::plain(mesh, LARGEST_PART)).collect();
        Self { plain: level.parts_if_made().is_none().then(plain), sent: HashMap::new() }
    }

    /// Whether the level has made its own parts since.
    pub fn is_outdated(&self, level: &Level) -> bool {
        self.plain.is_some() && level.parts_if_made().is_some()
    }

    pub fn of<'a>(&'a self, level: &'a Level, mesh: usize) -> &'a [Part] {
        &self.plain.as_deref().unwrap_or_else(|| level.parts())[mesh]
    }

    pub fn pieces(&mut self, gpu: &Gpu, level: &Level, version: Version) -> &[Piece] {
        if !self.sent.contains_key(&version) {
            let mesh = &level.meshes[version.0];
            let triangles = self.of(level, version.0)[version.1].triangles(mesh, version.2);
            let runs = triangles.chunks(gpu.largest_buffer / size_of::<[LevelVertex; 3]>());
            let pieces = runs.map(|run| piece(gpu, mesh, run)).collect();
            self.sent.insert(version, pieces);
        }
        &self.sent[&version]
    }
}
