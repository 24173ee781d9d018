//! How joints and morph targets move a mesh's vertices.
//!
//! First, each morph target adds its displacement, multiplied by its weight. Then a skinned vertex is moved by linear
//! blend skinning: the transforms of its joints are averaged by their weights, and the result is applied to it. The
//! vertex therefore lies between the places to which each of its joints alone would take it. That gives a box around
//! the mesh without moving any vertex: it is the box around each joint's own vertices, as that joint moves them.
//!
//! Linear blending makes a bent or twisted limb thinner, so an FBX may ask for dual quaternions, which keep its volume.
//! The vertex is first scaled by the average of its joints' scales. Let the rotation `qᵢ` and the translation of joint
//! `i` then take it to `pᵢ`, and let `wᵢ` be the joint's weight. Blending the joints' dual quaternions takes it to the
//! vector part of `(Σ wᵢ pᵢ qᵢ) / (Σ wᵢ qᵢ)`. That follows the arc between the `pᵢ` instead of the chord. To hold it,
//! the box also takes in the origin from which the vertex is scaled, and is widened by its own size.

use std::collections::BTreeMap;

use glam::{DAffine3, DMat4, DVec3, Quat, Vec3, Vec3A, Vec4};

use super::mesh_space::MeshSpace;
use super::rig::quaternion;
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
    /// The space of `modelled`, which is not mirrored.
    space: MeshSpace,
    /// The position and the normal of each vertex, as it was modelled.
    modelled: Vec<[Vec3; 2]>,
    /// For each morph target, the vertices that it moves, and the box around its displacements.
    morphs: Vec<(Vec<Displacement>, Bounds)>,
    /// Joints and their weights, in a run of equal length for each vertex. A run's weights add up to 1, or else to 0.
    influences: Vec<(u16, f32)>,
    /// For each vertex, how far it goes from linear blending to dual quaternions. It is empty for a linear skin.
    dual_shares: Vec<f32>,
    /// For each joint, the box around its modelled vertices and the sum of their weights. `None` stands for the
    /// vertices that no joint moves.
    boxes: Vec<(Option<usize>, (Bounds, f64))>,
}

impl Deformer {
    /// `modelled` is in `space`. The weights of a vertex's `influences` need not add up to 1.
    pub fn new(
        space: MeshSpace,
        modelled: Vec<[Vec3; 2]>,
        morphs: Vec<Vec<Displacement>>,
        mut influences: Vec<(u16, f32)>,
    ) -> Self {
        let per_vertex = influences.len() / modelled.len().max(1);
        let mut boxes = BTreeMap::new();
        for (vertex, [position, _]) in modelled.iter().enumerate() {
            let own = &mut influences[vertex * per_vertex..][..per_vertex];
            let total: f32 = own.iter().map(|&(_, weight)| weight).sum();
            own.iter_mut().filter(|_| total > 0.0).for_each(|(_, weight)| *weight /= total);
            let joints =
                own.iter().filter(|own| own.1 > 0.0).map(|&(joint, weight)| (Some(usize::from(joint)), weight));
            let point = Bounds::around([position.as_dvec3()]);
            for (joint, weight) in joints.chain((total == 0.0).then_some((None, 1.0))) {
                let (bounds, sum) = boxes.entry(joint).or_insert((point, 0.0));
                *bounds = bounds.union(point);
                *sum += f64::from(weight);
            }
        }
        let with_box = |moves: Vec<Displacement>| {
            let bounds = Bounds::around(moves.iter().map(|own| own.position.as_dvec3()).chain([DVec3::ZERO]));
            (moves, bounds)
        };
        Self {
            space,
            modelled,
            morphs: morphs.into_iter().map(with_box).collect(),
            influences,
            dual_shares: Vec::new(),
            boxes: boxes.into_iter().collect(),
        }
    }

    /// Gives each vertex a share, from 0 to 1, of skinning by dual quaternions.
    pub fn with_dual_shares(self, dual_shares: Vec<f32>) -> Self {
        Self { dual_shares, ..self }
    }

    /// The vertices that have at least half of their weight on the joints for which `is_chosen` holds.
    pub fn mostly_moved_by(&self, is_chosen: impl Fn(usize) -> bool) -> Vec<usize> {
        let per_vertex = self.influences.len() / self.modelled.len().max(1);
        let share = |vertex: usize| -> f32 {
            let own = self.influences[vertex * per_vertex..][..per_vertex].iter();
            own.filter(|&&(joint, _)| is_chosen(joint.into())).map(|&(_, weight)| weight).sum()
        };
        (0..self.modelled.len()).filter(|&vertex| share(vertex) >= 0.5).collect()
    }

    /// A box around the deformed mesh, for any morph weights within `weights`. `moved` says where the joint with an
    /// index may take a box.
    pub fn bounds(&self, weights: impl Iterator<Item = [f64; 2]>, moved: impl Fn(usize, Bounds) -> Bounds) -> Bounds {
        let mut shift = Bounds::around([]);
        for ((_, bounds), [low, high]) in self.morphs.iter().zip(weights) {
            let own = Bounds::around([bounds.min * low, bounds.min * high, bounds.max * low, bounds.max * high]);
            shift = Bounds { min: shift.min + own.min, max: shift.max + own.max };
        }
        let boxes = self.boxes.iter().map(|&(joint, (own, _))| {
            let own = Bounds { min: own.min + shift.min, max: own.max + shift.max };
            let own = if self.dual_shares.is_empty() { own } else { own.union(Bounds::around([DVec3::ZERO])) };
            let own = own.moved(self.space.outer_from_mesh());
            joint.map_or(own, |joint| moved(joint, own))
        });
        let whole = boxes.reduce(Bounds::union).unwrap_or(Bounds::around([]));
        if self.dual_shares.is_empty() { whole } else { whole.widened(whole.size().length()) }
    }

    /// The space in which to keep the vertices of one pose, and a box around them in that space.
    pub fn space_for(&self, joints: &[DAffine3], weights: &[f64]) -> (MeshSpace, Bounds) {
        let bounds = self.bounds(weights.iter().map(|&weight| [weight; 2]), |joint, own| own.moved(joints[joint]));
        let carriers = self.boxes.iter().filter_map(|&(joint, (_, weight))| Some((joints[joint?].matrix3, weight)));
        let space = MeshSpace::around([bounds.min, bounds.max]).under(carriers);
        (space, bounds.moved(space.mesh_from_outer()))
    }

    /// The vertices, with the positions and normals in `space` that these joints and morph weights give them.
    pub fn apply(&self, space: MeshSpace, joints: &[DAffine3], weights: &[f64]) -> Vec<LevelVertex> {
        let mut morphed = self.modelled.clone();
        for ((moves, _), &weight) in self.morphs.iter().zip(weights).filter(|&(_, &weight)| weight != 0.0) {
            for own in moves {
                let [position, normal] = &mut morphed[own.vertex as usize];
                *position += own.position * weight as f32;
                *normal += own.normal * weight as f32;
            }
        }
        let in_space = |joint: &DAffine3| space.mesh_from_outer() * *joint * self.space.outer_from_mesh();
        let matrix = |joint: &DAffine3| DMat4::from(in_space(joint)).as_mat4();
        let split = |joint: &DAffine3| {
            let (scale, turn, slide) = in_space(joint).to_scale_rotation_translation();
            SplitJoint { scale: scale.as_vec3a(), turn: quaternion(turn.into()).as_quat(), slide: slide.as_vec3a() }
        };
        let split: Vec<_> = joints.iter().take_while(|_| !self.dual_shares.is_empty()).map(split).collect();
        let joints: Vec<_> = joints.iter().map(matrix).collect();
        let unskinned = matrix(&DAffine3::IDENTITY);
        let per_vertex = self.influences.len() / morphed.len().max(1);
        let moved = |(index, [position, normal]): (usize, [Vec3; 2])| {
            let own = self.influences[index * per_vertex..][..per_vertex].iter().filter(|&&(_, weight)| weight > 0.0);
            let own = own.map(|&(joint, weight)| (usize::from(joint), weight));
            let skin = own.clone().map(|(joint, weight)| joints[joint] * weight).reduce(|sum, next| sum + next);
            let skin = skin.unwrap_or(unskinned);
            let mut place = skin.transform_point3a(position.into());
            if let Some(&share) = self.dual_shares.get(index) {
                let own = own.map(|(joint, weight)| (&split[joint], weight));
                place += dual_offset(position.into(), place, own) * share;
            }
            LevelVertex::of_floats(place, skin.transform_vector3a(normal.into()))
        };
        morphed.into_iter().enumerate().map(moved).collect()
    }
}

/// A joint's transform as a scale, a rotation and a translation.
struct SplitJoint {
    scale: Vec3A,
    turn: Quat,
    slide: Vec3A,
}

/// How far from `linear` dual quaternions take a vertex at `position`. Each joint comes with its weight.
fn dual_offset<'a>(
    position: Vec3A,
    linear: Vec3A,
    joints: impl Iterator<Item = (&'a SplitJoint, f32)> + Clone,
) -> Vec3A {
    let scaled = position * joints.clone().map(|(joint, weight)| joint.scale * weight).sum::<Vec3A>();
    let mut turn = Quat::from_vec4(Vec4::ZERO);
    let mut shift = turn;
    for (joint, weight) in joints {
        // A rotation has two quaternions. The one that is nearer to the others gives the shorter arc.
        let own = joint.turn * weight.copysign(joint.turn.dot(turn));
        shift += Quat::from_vec4((joint.turn * scaled + joint.slide - linear).extend(0.0)) * own;
        turn += own;
    }
    Vec3A::from((shift * turn.conjugate()).xyz()) / turn.length_squared().max(f32::MIN_POSITIVE)
}
