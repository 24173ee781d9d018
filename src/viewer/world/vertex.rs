//! One vertex of a level's mesh.

use bytemuck::{Pod, Zeroable};
use glam::{DVec3, Vec3A};

/// A vertex as a mesh stores it. The mesh keeps colours and texture coordinates apart, because many meshes need none.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
pub struct LevelVertex {
    pub position: [f32; 3],
    /// Zero for a face that is shaded flat.
    pub normal: [i8; 4],
}

/// A whole vertex, as it is read from a file and as it is sent to the GPU.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
pub struct TexturedVertex {
    pub vertex: LevelVertex,
    /// sRGB and opacity.
    pub colour: [u8; 4],
    /// The coordinates in the base colour texture and in the emissive texture, measured from the top left.
    pub uvs: [[f32; 2]; 2],
}

impl LevelVertex {
    #[inline]
    pub fn new(position: DVec3, normal: DVec3) -> Self {
        // The normal is scaled first, so that one of any length fits in `f32`.
        Self::of_floats(position.as_vec3a(), (normal * normal.abs().max_element().recip()).as_vec3a())
    }

    /// Its normal is in the direction of `normal`.
    #[inline]
    pub fn of_floats(position: Vec3A, normal: Vec3A) -> Self {
        // Adding 1.5 × 2²³ leaves each rounded part in the lowest bits, which is much quicker than rounding and
        // casting.
        let [x, y, z] = (normal.normalize_or_zero() * 127.0 + 12_582_912.0).to_array().map(|part| part.to_bits() as i8);
        Self { position: position.to_array(), normal: [x, y, z, 0] }
    }

    pub fn position(&self) -> DVec3 {
        self.position.map(f64::from).into()
    }
}

impl TexturedVertex {
    /// `colour` is sRGB and opacity, from 0 to 1.
    #[inline]
    pub fn new(position: DVec3, normal: DVec3, colour: [f64; 4], uvs: [[f32; 2]; 2]) -> Self {
        Self { vertex: LevelVertex::new(position, normal), colour: Self::colour_of(colour), uvs }
    }

    #[inline]
    pub fn colour_of(shares: [f64; 4]) -> [u8; 4] {
        shares.map(|share| (share * 255.0 + 0.5) as u8)
    }
}
