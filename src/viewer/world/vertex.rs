//! One vertex of a level's mesh, as it is sent to the GPU.

use bytemuck::{Pod, Zeroable};
use glam::DVec3;

#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
pub struct LevelVertex {
    pub position: [f32; 3],
    /// Zero for a face that is shaded flat.
    pub normal: [i8; 4],
    /// sRGB and opacity.
    pub colour: [u8; 4],
    /// The coordinates in the base colour texture and in the emissive texture, measured from the top left.
    pub uvs: [[f32; 2]; 2],
}

impl LevelVertex {
    /// `colour` is sRGB and opacity, from 0 to 1.
    pub fn new(position: DVec3, normal: DVec3, colour: [f64; 4], uvs: [[f32; 2]; 2]) -> Self {
        Self {
            position: position.as_vec3().to_array(),
            normal: normal.normalize_or_zero().extend(0.0).to_array().map(|part| (part * 127.0).round() as i8),
            colour: colour.map(|part| (part * 255.0).round() as u8),
            uvs,
        }
    }

    pub fn position(&self) -> DVec3 {
        self.position.map(f64::from).into()
    }
}
