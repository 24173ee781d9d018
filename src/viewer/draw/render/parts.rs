//! One level's parts on the GPU. A version of a part is uploaded when it is first drawn, so most of the finest versions
//! are never uploaded.

use std::collections::HashMap;

use super::gpu::Gpu;
use crate::viewer::world::detail::MeshPart;
use crate::viewer::world::patch::Patch;
use crate::viewer::world::{Level, LevelVertex, Material, TexturedVertex};

/// The indices of a mesh, of one of its parts, and of a version of that part.
pub type Version = (usize, usize, usize);

/// An uploaded level, with its parts.
pub type Source<'a> = (&'a Level, &'a Parts);
/// Each uploaded level that is still open.
pub type Sources<'a> = [Option<Source<'a>>];

/// The length of a vertex without its texture coordinates.
pub const BARE_VERTEX_BYTES: usize = std::mem::offset_of!(TexturedVertex, uvs);

/// Vertices as they are sent to the GPU. Those of a material with no texture go without their texture coordinates, and
/// so are little more than half as long.
pub struct Vertices {
    bytes: Vec<u8>,
    is_textured: bool,
}

impl Vertices {
    pub fn new(material: &Material) -> Self {
        Self { bytes: Vec::new(), is_textured: material.textures != [None; 2] }
    }

    pub fn count(&self) -> usize {
        self.bytes.len() / if self.is_textured { size_of::<TexturedVertex>() } else { BARE_VERTEX_BYTES }
    }

    #[inline]
    pub fn push(&mut self, vertex: TexturedVertex) {
        let bytes = bytemuck::bytes_of(&vertex);
        // Two copies of known lengths are quicker than one of either length.
        if self.is_textured {
            self.bytes.extend_from_slice(bytes);
        } else {
            self.bytes.extend_from_slice(&bytes[..BARE_VERTEX_BYTES]);
        }
    }
}

/// Triangles on the GPU: no more than the adapter's buffers hold.
pub struct GpuMesh {
    /// The vertices, and from `indices_start` on the 16-bit indices. They share a buffer, because making one is slow.
    pub buffer: wgpu::Buffer,
    pub indices_start: u64,
    pub triangle_count: usize,
    pub has_normals: bool,
}

pub struct Parts {
    /// Unsimplified parts, which are drawn until the level has finished making its own.
    plain: Option<Vec<Vec<MeshPart>>>,
    sent: HashMap<Version, Vec<GpuMesh>>,
}

impl GpuMesh {
    /// How many vertices fit in a buffer, with as many triangles.
    pub fn most_vertices(gpu: &Gpu) -> usize {
        gpu.largest_buffer / (size_of::<TexturedVertex>() + size_of::<[u16; 3]>())
    }

    pub fn new(gpu: &Gpu, vertices: &Vertices, triangles: &[[u16; 3]], has_normals: bool) -> Self {
        let usage = wgpu::BufferUsages::VERTEX | wgpu::BufferUsages::INDEX;
        Self {
            buffer: gpu.joined_buffer(&[&vertices.bytes, bytemuck::cast_slice(triangles)], usage),
            indices_start: vertices.bytes.len() as u64,
            triangle_count: triangles.len(),
            has_normals,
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
            let pieces = self.send(gpu, level, version, &level.meshes[version.0].vertices);
            self.sent.insert(version, pieces);
        }
        &self.sent[&version]
    }

    /// Uploads a version of a part, which the caller keeps. `shape` is its mesh's vertices, at rest or deformed.
    pub fn send(
        &self,
        gpu: &Gpu,
        level: &Level,
        (mesh, part, version): Version,
        shape: &[LevelVertex],
    ) -> Vec<GpuMesh> {
        let (part, mesh) = (&self.of(level, mesh)[part], &level.meshes[mesh]);
        let piece = |run: &[[u32; 3]]| {
            let patch = Patch::new(run);
            let mut vertices = Vertices::new(&level.materials[mesh.material]);
            patch.vertices.iter().for_each(|&index| vertices.push(part.vertex(mesh, shape, version, index)));
            GpuMesh::new(gpu, &vertices, &patch.triangles, part.has_normals(version))
        };
        part.triangles(mesh, version).chunks(GpuMesh::most_vertices(gpu) / 3).map(piece).collect()
    }
}
