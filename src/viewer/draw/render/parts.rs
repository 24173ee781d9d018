//! One level's parts on the GPU. A version of a part is uploaded when it is first drawn, so most of the finest versions
//! are never uploaded.

use std::collections::HashMap;

use super::gpu::Gpu;
use crate::viewer::world::detail::{MeshPart, Patch};
use crate::viewer::world::{Deformation, Level, LevelVertex};

/// The indices of a mesh, of one of its parts, and of a version of that part.
pub type Version = (usize, usize, usize);

/// Triangles on the GPU: no more than the adapter's buffers hold.
pub struct GpuMesh {
    pub vertices: wgpu::Buffer,
    /// 16 bits each.
    pub indices: wgpu::Buffer,
    pub triangle_count: usize,
    pub has_normals: bool,
}

pub struct Parts {
    /// Unsimplified parts, which are drawn until the level has finished making its own.
    plain: Option<Vec<Vec<MeshPart>>>,
    sent: HashMap<Version, Vec<GpuMesh>>,
}

impl GpuMesh {
    pub fn new(gpu: &Gpu, vertices: &[LevelVertex], triangles: &[[u16; 3]]) -> Self {
        Self {
            vertices: gpu.buffer(bytemuck::cast_slice(vertices), wgpu::BufferUsages::VERTEX),
            indices: gpu.buffer(bytemuck::cast_slice(triangles), wgpu::BufferUsages::INDEX),
            triangle_count: triangles.len(),
            has_normals: vertices.iter().all(|vertex| vertex.normal != [0; 4]),
        }
    }
}

impl Parts {
    pub fn new(level: &Level) -> Self {
        let plain = || level.meshes.iter().map(MeshPart::plain).collect();
        Self { plain: level.parts_if_made().is_none().then(plain), sent: HashMap::new() }
    }

    /// Whether the level has finished making its own parts since these were made.
    pub fn is_outdated(&self, level: &Level) -> bool {
        self.plain.is_some() && level.parts_if_made().is_some()
    }

    pub fn of<'a>(&'a self, level: &'a Level, mesh: usize) -> &'a [MeshPart] {
        &self.plain.as_deref().unwrap_or_else(|| level.parts())[mesh]
    }

    pub fn pieces(&mut self, gpu: &Gpu, level: &Level, version: Version) -> &[GpuMesh] {
        if !self.sent.contains_key(&version) {
            let mesh = &level.meshes[version.0];
            let part = &self.of(level, version.0)[version.1];
            let pieces = send(gpu, &part.triangles(mesh, version.2), |index| part.vertex(mesh, version.2, index));
            self.sent.insert(version, pieces);
        }
        &self.sent[&version]
    }

    /// A part in full detail, in one pose. The caller keeps it for as long as that pose lasts.
    pub fn deformed_pieces(
        &self,
        gpu: &Gpu,
        level: &Level,
        (mesh, part, _): Version,
        deformation: &Deformation,
    ) -> Vec<GpuMesh> {
        let vertices = deformation.vertices(&level.meshes[mesh]);
        send(gpu, &self.of(level, mesh)[part].triangles(&level.meshes[mesh], 0), |index| vertices[index as usize])
    }
}

fn send(gpu: &Gpu, triangles: &[[u32; 3]], vertex: impl Fn(u32) -> LevelVertex) -> Vec<GpuMesh> {
    let piece = |run: &[[u32; 3]]| {
        let patch = Patch::new(run);
        GpuMesh::new(gpu, &Vec::from_iter(patch.vertices.iter().copied().map(&vertex)), &patch.triangles)
    };
    triangles.chunks(gpu.largest_buffer / size_of::<[LevelVertex; 3]>()).map(piece).collect()
}
