//! Converts an FBX mesh's skin, and builds its deformer.
//!
//! An FBX gives weights and displacements for its control points. One control point becomes several vertices where
//! faces meet with different normals or texture coordinates.

use std::collections::HashMap;

use glam::{DAffine3, DVec3, Vec3};
use ufbx::{Mesh, Node, Scene};

use super::morphs::{self, Morph};
use super::{affine, index_of, vector};
use crate::viewer::world::rig::{Joint, Rig, Target};
use crate::viewer::world::{Deformer, Displacement, LevelVertex, MeshSpace};

/// How many joints move one vertex. If it has more, the lightest are left out.
pub const MOST_INFLUENCES: usize = 8;

pub struct Skin {
    /// The last one carries the vertices that no bone does.
    pub joints: Vec<Joint>,
    /// If the mesh's node moves it after the joints have, the transform into that node's space.
    pub node_from_skin: Option<DAffine3>,
}

/// The skin of the mesh on `node`, if it has one.
pub fn skin(scene: &Scene, rig: &Rig, node: &Node, mesh: &Mesh) -> Option<Skin> {
    let skin = mesh.skin_deformers.first().filter(|skin| skin.clusters.len() < usize::from(u16::MAX))?;
    let bound = bound_transform(scene, rig, node, mesh);
    let node_from_mesh = affine(&node.geometry_to_node);
    let root = index_of(&scene.root_node.element);
    let own = bound.map_or(Joint { node: index_of(&node.element), node_from_mesh }, |level_from_node| Joint {
        node: root,
        node_from_mesh: rig.nodes[root].at_rest.inverse() * level_from_node * node_from_mesh,
    });
    let bones = skin.clusters.iter().map(|cluster| {
        let node_from_mesh = affine(&cluster.geometry_to_bone);
        cluster.bone_node.as_ref().map_or(own, |bone| Joint { node: index_of(&bone.element), node_from_mesh })
    });
    Some(Skin { joints: bones.chain([own]).collect(), node_from_skin: bound.map(|own| own.inverse()) })
}

/// Where `node` stood when its skin was bound, if whatever has moved the node since then moves the mesh too.
///
/// That is so only in Maya. Riggers there cut a mesh loose from its parents so that it is not moved twice, and an FBX
/// does not record that. So it is assumed only for a node that has no parent, or that is animated or instanced itself.
fn bound_transform(scene: &Scene, rig: &Rig, node: &Node, mesh: &Mesh) -> Option<DAffine3> {
    let skin = mesh.skin_deformers.first().filter(|_| scene.metadata.latest_application.name == "Maya")?;
    let index = index_of(&node.element);
    let is_animated = || {
        let mut all = rig.animations.iter();
        all.any(|animation| animation.channels.binary_search_by_key(&Target::Part(index, 0), |own| own.0).is_ok())
    };
    let mut bones = skin.clusters.iter().filter_map(|cluster| cluster.bone_node.as_ref());
    let carries_bones = bones.any(|bone| rig.lineage(index_of(&bone.element)).any(|above| above == index));
    if carries_bones || !(node.node_depth == 1 || mesh.element.instances.len() > 1 || is_animated()) {
        return None;
    }
    // Each bone tells where the node stood. They disagree if the skin was bound in another program.
    let mut all = skin.clusters.iter().map(|own| affine(&own.bind_to_world) * affine(&own.mesh_node_to_bone));
    let first = all.next().filter(|first| first.inverse().is_finite())?;
    all.all(|other| other.abs_diff_eq(first, 1e-4)).then_some(first)
}

/// How many joints each vertex of a skinned mesh is given.
pub fn influence_count(mesh: &Mesh) -> usize {
    mesh.skin_deformers.first().map_or(0, |skin| skin.max_weights_per_vertex.clamp(1, MOST_INFLUENCES))
}

/// The deformer of `vertices`, which are in `space` and were made from the control points `points`. It has the morph
/// targets for which `has_morph` is true, and any others are left empty.
pub fn deformer(
    mesh: &Mesh,
    is_skinned: bool,
    has_morph: impl Fn(Morph<'_>) -> bool,
    space: MeshSpace,
    vertices: &[LevelVertex],
    points: &[u32],
) -> Deformer {
    let normal = |vertex: &LevelVertex| Vec3::from([0, 1, 2].map(|axis| f32::from(vertex.normal[axis]) / 127.0));
    let modelled = vertices.iter().map(|vertex| [vertex.position.into(), normal(vertex)]).collect();

    let mut made_from: HashMap<u32, Vec<u32>> = HashMap::new();
    for (vertex, &point) in (0..).zip(points).take_while(|_| !mesh.blend_deformers.is_empty()) {
        made_from.entry(point).or_default().push(vertex);
    }
    let displacements = |morph: Morph<'_>| {
        let Some(shape) = has_morph(morph).then(|| morph.shape()) else { return Vec::new() };
        let mut moves = Vec::new();
        for (nth, (point, &offset)) in shape.offset_vertices.iter().zip(&shape.position_offsets).enumerate() {
            // Blender can limit a shape to a group of vertices, each of which has a weight.
            let weight = shape.offset_weights.get(nth).copied().unwrap_or(1.0);
            let position = (vector(offset) * weight).as_vec3();
            let normal = shape.normal_offsets.get(nth).map_or(DVec3::ZERO, |&own| vector(own) * weight).as_vec3();
            let vertices = made_from.get(point).filter(|_| position.is_finite() && normal.is_finite());
            moves.extend(vertices.into_iter().flatten().map(|&vertex| Displacement { vertex, position, normal }));
        }
        moves
    };

    let mut influences = Vec::new();
    let mut dual_shares = Vec::new();
    if let Some(skin) = mesh.skin_deformers.first().filter(|_| is_skinned) {
        let count = influence_count(mesh);
        for &point in points {
            let end = influences.len() + count;
            let run = skin.vertices.get(point as usize);
            let weights =
                run.and_then(|run| skin.weights.get(run.weight_begin as usize..)?.get(..run.num_weights as usize));
            // `ufbx` puts the heaviest weights first.
            let weights = weights.unwrap_or_default().iter().take(count).filter(|own| own.weight > 0.0);
            influences.extend(weights.map(|own| (own.cluster_index as u16, own.weight.min(1e30) as f32)));
            if influences.len() + count == end {
                influences.push((skin.clusters.len() as u16, 1.0));
            }
            influences.resize(end, (0, 0.0));
        }
        if skin.vertices.iter().any(|own| own.dq_weight > 0.0) {
            let share = |&point: &u32| skin.vertices.get(point as usize).map(|own| own.dq_weight as f32);
            dual_shares.extend(
                points.iter().map(|point| share(point).filter(|&own| own > 0.0).map_or(0.0, |own| own.min(1.0))),
            );
        }
    }
    Deformer::new(space, modelled, morphs::of(mesh).map(displacements).collect(), influences)
        .with_dual_shares(dual_shares)
}
