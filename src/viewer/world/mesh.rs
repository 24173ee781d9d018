//! A level's mesh: triangles of one material, and their vertices.

use bytemuck::{Pod, Zeroable};
use glam::DVec3;

use super::deformer::Deformer;
use super::tree::Tree;
use crate::viewer::math::Bounds;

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

/// Triangles of one material. A mesh has at least one triangle, and no unused vertex.
#[derive(Clone, Debug, PartialEq)]
pub struct Mesh {
    pub vertices: Vec<LevelVertex>,
    pub triangles: Vec<[u32; 3]>,
    pub material: usize,
    pub bounds: Bounds,
    pub tree: Tree,
    /// How joints and morph targets move the vertices. Only a level with animations keeps this.
    pub deformer: Option<Box<Deformer>>,
}

impl Mesh {
    pub(super) fn corners(&self, triangle: usize) -> [DVec3; 3] {
        self.triangles[triangle].map(|vertex| self.vertices[vertex as usize].position())
    }

    pub fn new(vertices: Vec<LevelVertex>, triangles: Vec<[u32; 3]>, material: usize) -> Self {
        Self {
            bounds: Bounds::around(vertices.iter().map(LevelVertex::position)),
            vertices,
            triangles,
            material,
            tree: Tree::default(),
            deformer: None,
        }
    }
}
