//! One vertex of a level's mesh.

use bytemuck::{Pod, Zeroable};
use glam::{DVec3, Vec3A};

/// A vertex as a mesh stores it. The mesh keeps texture coordinates apart, because many meshes need none.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
pub struct LevelVertex {
    pub position: [f32; 3],
    /// Zero for a face that is shaded flat.
    pub normal: [i8; 4],
    /// sRGB and opacity.
    pub colour: [u8; 4],
}

/// A whole vertex, as it is read from a file and as it is sent to the GPU.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
pub struct TexturedVertex {
    pub vertex: LevelVertex,
    /// The coordinates in the base colour texture and in the emissive texture, measured from the top left.
    pub uvs: [[f32; 2]; 2],
}

impl LevelVertex {
    pub fn position(&self) -> DVec3 {
        self.position.map(f64::from).into()
    }

    /// This vertex with another position, and with a normal in the direction of `normal`.
    #[inline]
    pub fn moved(self, position: Vec3A, normal: Vec3A) -> Self {
        let normal = normal.normalize_or_zero() * 127.0;
        // `round` is a function call on x86-64, and would take much of the time.
        let normal = normal + Vec3A::splat(0.5).copysign(normal);
        Self { position: position.to_array(), normal: [normal.x as i8, normal.y as i8, normal.z as i8, 0], ..self }
    }
}

impl TexturedVertex {
    /// `colour` is sRGB and opacity, from 0 to 1.
    #[inline]
    pub fn new(position: DVec3, normal: DVec3, colour: [f64; 4], uvs: [[f32; 2]; 2]) -> Self {
        let unplaced = LevelVertex { colour: colour.map(|part| (part * 255.0 + 0.5) as u8), ..Zeroable::zeroed() };
        // The normal is scaled first, so that one of any length fits in `f32`.
        Self { vertex: unplaced.moved(position.as_vec3a(), (normal / normal.abs().max_element()).as_vec3a()), uvs }
    }
}
