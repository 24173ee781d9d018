//! A level's mesh: triangles of one material.

use glam::DVec3;

use super::deformer::Deformer;
use super::tree::Tree;
use super::vertex::LevelVertex;
use crate::viewer::math::Bounds;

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
