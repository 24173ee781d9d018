//! How joints and morph targets move a mesh's vertices.
//!
//! First, each morph target adds its displacement, multiplied by its weight. Then a skinned vertex is moved by linear
//! blend skinning: the transforms of its joints are averaged by their weights, and the result is applied to it. The
//! vertex therefore lies between the places to which each of its joints alone would take it. That gives a box around
//! the mesh without moving any vertex: it is the box around each joint's own vertices, as that joint moves them.

use std::collections::BTreeMap;

use glam::{DAffine3, DMat4, DVec3, Mat4, Vec3};

use super::vertex::LevelVertex;
use crate::viewer::math::Bounds;

/// What one morph target does to one vertex, at a weight of 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Displacement {
    pub vertex: u32,
    pub position: Vec3,
    pub normal: Vec3,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Deformer {
    /// The position and the normal of each vertex, as it was modelled.
    modelled: Vec<[Vec3; 2]>,
    /// For each morph target, the vertices that it moves, and the box around its displacements.
    morphs: Vec<(Vec<Displacement>, Bounds)>,
    /// Joints and their weights, in a run of equal length for each vertex. A run's weights add up to 1, or else to 0.
    influences: Vec<(u16, f32)>,
    /// The box around the modelled vertices of each joint. `None` stands for the vertices that no joint moves.
    boxes: Vec<(Option<usize>, Bounds)>,
}

impl Deformer {
    /// The weights of a vertex's `influences` need not add up to 1.
    pub fn new(modelled: Vec<[Vec3; 2]>, morphs: Vec<Vec<Displacement>>, mut influences: Vec<(u16, f32)>) -> Self {
        let per_vertex = influences.len() / modelled.len().max(1);
        let mut boxes = BTreeMap::new();
        for (vertex, [position, _]) in modelled.iter().enumerate() {
            let own = &mut influences[vertex * per_vertex..][..per_vertex];
            let total: f32 = own.iter().map(|&(_, weight)| weight).sum();
            own.iter_mut().filter(|_| total > 0.0).for_each(|(_, weight)| *weight /= total);
            let joints = own.iter().filter(|&&(_, weight)| weight > 0.0).map(|&(joint, _)| Some(usize::from(joint)));
            let point = Bounds::around([position.as_dvec3()]);
            for joint in joints.chain((total == 0.0).then_some(None)) {
                boxes.entry(joint).and_modify(|bounds: &mut Bounds| *bounds = bounds.union(point)).or_insert(point);
            }
        }
        let with_box = |moves: Vec<Displacement>| {
            let bounds = Bounds::around(moves.iter().map(|own| own.position.as_dvec3()).chain([DVec3::ZERO]));
            (moves, bounds)
        };
        Self {
            modelled,
            morphs: morphs.into_iter().map(with_box).collect(),
            influences,
            boxes: boxes.into_iter().collect(),
        }
    }

    /// The box around each joint's vertices before that joint moves them, for any morph weights within `weights`.
    pub fn boxes(&self, weights: impl Iterator<Item = [f64; 2]>) -> impl Iterator<Item = (Option<usize>, Bounds)> {
        let mut shift = Bounds::around([]);
        for ((_, bounds), [low, high]) in self.morphs.iter().zip(weights) {
            let own = Bounds::around([bounds.min * low, bounds.min * high, bounds.max * low, bounds.max * high]);
            shift = Bounds { min: shift.min + own.min, max: shift.max + own.max };
        }
        self.boxes
            .iter()
            .map(move |&(joint, own)| (joint, Bounds { min: own.min + shift.min, max: own.max + shift.max }))
    }

    /// `vertices`, with the positions and normals that these joints and morph weights give them.
    pub fn apply(&self, vertices: &[LevelVertex], joints: &[DAffine3], weights: &[f64]) -> Vec<LevelVertex> {
        let mut morphed = self.modelled.clone();
        for ((moves, _), &weight) in self.morphs.iter().zip(weights).filter(|&(_, &weight)| weight != 0.0) {
            for own in moves {
                let [position, normal] = &mut morphed[own.vertex as usize];
                *position += own.position * weight as f32;
                *normal += own.normal * weight as f32;
            }
        }
        let joints: Vec<_> = joints.iter().map(|&joint| DMat4::from(joint).as_mat4()).collect();
        let per_vertex = self.influences.len() / vertices.len().max(1);
        let moved = |(index, (vertex, [position, normal])): (usize, (&LevelVertex, [Vec3; 2]))| {
            let own = self.influences[index * per_vertex..][..per_vertex].iter().filter(|&&(_, weight)| weight > 0.0);
            let skin = own.map(|&(joint, weight)| joints[usize::from(joint)] * weight).reduce(|sum, next| sum + next);
            let skin = skin.unwrap_or(Mat4::IDENTITY);
            vertex.moved(skin.transform_point3a(position.into()), skin.transform_vector3a(normal.into()))
        };
        vertices.iter().zip(morphed).enumerate().map(moved).collect()
    }
}
