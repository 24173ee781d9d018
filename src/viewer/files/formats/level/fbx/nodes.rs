//! Converts an FBX's node hierarchy, and decides which of its meshes belong in the picture.

use std::collections::HashSet;

use glam::{DAffine3, DVec4};
use ufbx::{ElementType, Node, Scene};

use super::{index_of, number, vector};
use crate::diagnostic::{Issue, quoted};
use crate::viewer::files::formats::level::invalid;
use crate::viewer::world::rig::{self, Rig, RigNode};

/// The prefixes by which Unreal and its exporters mark a mesh as a collision shape.
const COLLISION_PREFIXES: [&str; 4] = ["UCX_", "UBX_", "USP_", "UCP_"];

/// The nodes at rest, with no skins, morph weights or animations yet.
pub fn rig(scene: &Scene) -> Result<Rig, Issue> {
    let on_hidden_layers = on_hidden_layers(scene);
    let convert = |node: &Node| {
        let parts = parts_of(node.local_transform);
        if !parts.iter().all(|part| part.is_finite()) {
            return Err(invalid(format!("the node {} has a transform that is not finite", quoted(name_of(node)))));
        }
        Ok(RigNode {
            name: node.element.name.to_string(),
            is_visible: number(&node.element, "Visibility") != Some(0.0)
                && !on_hidden_layers.contains(&index_of(&node.element)),
            inherits_visibility: number(&node.element, "Visibility Inheritance") != Some(0.0),
            skin: None,
            moves_mesh: true,
            weights: Vec::new(),
            parent: node.parent.as_ref().map(|parent| index_of(&parent.element)),
            at_rest: rig::transform(parts),
            parts,
        })
    };
    let mut order: Vec<_> = (0..scene.nodes.len()).collect();
    order.sort_by_key(|&node| scene.nodes[node].node_depth);
    let nodes = scene.nodes.iter().map(|node| convert(node)).collect::<Result<_, _>>()?;
    Ok(Rig { nodes, order, ..Rig::default() })
}

/// The nodes that a display layer hides, whatever their own visibility is.
pub fn on_hidden_layers(scene: &Scene) -> HashSet<usize> {
    let hidden = (&scene.display_layers).into_iter().filter(|layer| !layer.visible);
    hidden.flat_map(|layer| &layer.nodes).map(|node| index_of(&node.element)).collect()
}

/// A transform in the form of a [`RigNode`]'s parts.
pub fn parts_of(ufbx::Transform { translation, rotation, scale }: ufbx::Transform) -> [DVec4; 3] {
    [vector(translation).extend(0.0), quaternion_parts(rotation), vector(scale).extend(0.0)]
}

pub fn quaternion_parts(ufbx::Quat { x, y, z, w }: ufbx::Quat) -> DVec4 {
    DVec4::new(x, y, z, w)
}

/// The name that the user knows a node by. A node that `ufbx` has added to hold a scale goes by its parent's name.
pub fn name_of(node: &Node) -> &str {
    node.parent.as_deref().filter(|_| node.is_scale_helper).map_or(&node.element.name, |parent| &parent.element.name)
}

/// For each node, the transform from its space into the level's at rest, and whether it is shown.
pub fn at_rest(rig: &Rig) -> Vec<(DAffine3, bool)> {
    let mut all = vec![(DAffine3::IDENTITY, true); rig.nodes.len()];
    for &index in &rig.order {
        let node = &rig.nodes[index];
        let (above, is_shown) = node.parent.map_or((DAffine3::IDENTITY, true), |parent| all[parent]);
        all[index] = (above * node.at_rest, (is_shown || !node.inherits_visibility) && node.is_visible);
    }
    all
}

/// For each node, whether it only stands in for another mesh, as a collision shape or a coarser level of detail does.
pub fn stand_ins(scene: &Scene, rig: &Rig) -> Vec<bool> {
    let mut all = vec![false; rig.nodes.len()];
    for &index in &rig.order {
        let node = &scene.nodes[index];
        let Some(parent) = node.parent.as_deref() else { continue };
        let is_first = parent.children.first().is_some_and(|first| index_of(&first.element) == index);
        all[index] = all[index_of(&parent.element)]
            || (parent.attrib_type == ElementType::LodGroup && !is_first)
            || (node.mesh.is_some() && COLLISION_PREFIXES.iter().any(|prefix| name_of(node).starts_with(prefix)));
    }
    all
}
