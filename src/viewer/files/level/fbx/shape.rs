//! Converts an FBX mesh's skin and blend shapes.
//!
//! An FBX gives weights and displacements for its control points. One control point becomes several vertices where
//! faces meet with different normals or texture coordinates.

use std::collections::HashMap;

use glam::{DVec3, Vec3};
use ufbx::{BlendChannel, Mesh, Node};

use super::{affine, index_of, vector};
use crate::viewer::world::rig::Joint;
use crate::viewer::world::{Deformer, Displacement, LevelVertex};

/// How many joints move one vertex. If it has more, the lightest are left out.
const MOST_INFLUENCES: usize = 8;

/// One channel for each of the mesh's morph targets.
pub fn morph_channels(mesh: &Mesh) -> impl Iterator<Item = &BlendChannel> {
    (&mesh.blend_deformers).into_iter().flat_map(|deformer| &deformer.channels)
}

/// The joints of the mesh on `node`, if it has a skin. The last is the node itself, which carries the vertices that no
/// bone does.
pub fn joints(node: &Node, mesh: &Mesh) -> Option<Vec<Joint>> {
    let own = Joint { node: index_of(&node.element), node_from_mesh: affine(&node.geometry_to_node) };
    let skin = mesh.skin_deformers.first().filter(|skin| skin.clusters.len() < usize::from(u16::MAX))?;
    let bones = skin.clusters.iter().map(|cluster| {
        let node_from_mesh = affine(&cluster.geometry_to_bone);
        cluster.bone_node.as_ref().map_or(own, |bone| Joint { node: index_of(&bone.element), node_from_mesh })
    });
    Some(bones.chain([own]).collect())
}

/// How many joints each vertex of a skinned mesh is given.
pub fn influence_count(mesh: &Mesh) -> usize {
    mesh.skin_deformers.first().map_or(0, |skin| skin.max_weights_per_vertex.clamp(1, MOST_INFLUENCES))
}

/// The deformer of `vertices`, which were made from the control points `points`. It has the morph targets for which
/// `has_morph` is true, and any others are left empty.
pub fn deformer(
    mesh: &Mesh,
    is_skinned: bool,
    has_morph: impl Fn(&BlendChannel) -> bool,
    vertices: &[LevelVertex],
    points: &[u32],
) -> Deformer {
    let normal = |vertex: &LevelVertex| Vec3::from([0, 1, 2].map(|axis| f32::from(vertex.normal[axis]) / 127.0));
    let modelled = vertices.iter().map(|vertex| [vertex.position.into(), normal(vertex)]).collect();

    let mut made_from: HashMap<u32, Vec<u32>> = HashMap::new();
    for (vertex, &point) in (0..).zip(points).take_while(|_| !mesh.blend_deformers.is_empty()) {
        made_from.entry(point).or_default().push(vertex);
    }
    let morph = |channel: &BlendChannel| {
        let Some(shape) = channel.target_shape.as_deref().filter(|_| has_morph(channel)) else { return Vec::new() };
        let mut moves = Vec::new();
        for (nth, (point, &offset)) in shape.offset_vertices.iter().zip(&shape.position_offsets).enumerate() {
            let position = vector(offset).as_vec3();
            let normal = shape.normal_offsets.get(nth).map_or(DVec3::ZERO, |&own| vector(own)).as_vec3();
            let vertices = made_from.get(point).filter(|_| position.is_finite() && normal.is_finite());
            moves.extend(vertices.into_iter().flatten().map(|&vertex| Displacement { vertex, position, normal }));
        }
        moves
    };

    let mut influences = Vec::new();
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
    }
    Deformer::new(modelled, morph_channels(mesh).map(morph).collect(), influences)
}
