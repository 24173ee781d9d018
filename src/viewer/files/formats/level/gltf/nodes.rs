//! Resolves a glTF's node hierarchy: the transform of each node, and which nodes are in the scene and visible.

use glam::{DAffine3, DMat4, DVec3, DVec4};

use super::accessor::Elements;
use super::data::Data;
use super::layout::{Gltf, Node, Scene};
use super::{item, within};
use crate::diagnostic::Issue;
use crate::viewer::files::formats::level::invalid;
use crate::viewer::world::SceneInfo;
use crate::viewer::world::rig::{self, Joint, RigNode};

pub struct NodeTree {
    pub level_from_node: Vec<DAffine3>,
    pub parents: Vec<Option<usize>>,
    /// Every node, each after its parent.
    pub order: Vec<usize>,
    is_in_scene: Vec<bool>,
    /// Whether `KHR_node_visibility` hides the node or one of its ancestors. This hides meshes, but does not affect
    /// cameras.
    is_hidden: Vec<bool>,
    /// Whether the meshes of hidden nodes are read too, because an animation may show them.
    pub keeps_hidden: bool,
}

fn parts(translation: [f64; 3], rotation: Option<[f64; 4]>, scale: Option<[f64; 3]>) -> [DVec4; 3] {
    let vector = |parts| DVec3::from(parts).extend(0.0);
    [vector(translation), rotation.map_or(DVec4::W, DVec4::from), vector(scale.unwrap_or([1.0; 3]))]
}

fn at_rest(node: &Node) -> DAffine3 {
    node.matrix.as_ref().map_or_else(|| rig::transform(parts(node.translation, node.rotation, node.scale)), affine)
}

/// The number of morph targets that a node's mesh has.
pub fn morph_count(gltf: &Gltf, node: &Node) -> usize {
    let mesh = node.mesh.and_then(|mesh| gltf.meshes.get(mesh));
    mesh.and_then(|mesh| mesh.primitives.first()).map_or(0, |primitive| primitive.targets.len())
}

/// A node at rest, without its skin and its morph weights.
pub fn rig_node(node: &Node, parent: Option<usize>) -> RigNode {
    RigNode {
        name: node.name.clone().unwrap_or_default(),
        is_visible: node.extensions.visibility.visible != Some(false),
        inherits_visibility: true,
        skin: None,
        moves_mesh: node.skin.is_none(),
        weights: Vec::new(),
        parent,
        at_rest: at_rest(node),
        parts: parts(node.translation, node.rotation, node.scale),
    }
}

pub fn scene_names(gltf: &Gltf) -> impl Iterator<Item = String> {
    gltf.scenes.iter().enumerate().map(|(index, scene)| scene.name.clone().unwrap_or_else(|| format!("scene {index}")))
}

fn affine(columns: &[f64; 16]) -> DAffine3 {
    DAffine3::from_mat4(DMat4::from_cols_array(columns))
}

impl NodeTree {
    /// Builds the tree for `scene`, or for the file's default scene if it is `None`.
    pub fn new(gltf: &Gltf, scene: Option<usize>) -> Result<Self, Issue> {
        let count = gltf.nodes.len();
        let mut parents = vec![None; count];
        for (index, &child) in gltf
            .nodes
            .iter()
            .enumerate()
            .flat_map(|(index, node)| node.children.iter().map(move |child| (index, child)))
        {
            item(&gltf.nodes, "nodes", child).map_err(within(format_args!("nodes[{index}].children")))?;
            if let Some(other) = parents[child].replace(index) {
                let message = format!(
                    "nodes[{child}] is a child of nodes[{other}] and of nodes[{index}]; nodes must form a tree, with no cycle"
                );
                return Err(invalid(message));
            }
        }
        let mut tree = Self {
            level_from_node: vec![DAffine3::IDENTITY; count],
            is_in_scene: vec![gltf.scenes.is_empty(); count],
            is_hidden: gltf.nodes.iter().map(|node| node.extensions.visibility.visible == Some(false)).collect(),
            parents: parents.clone(),
            order: Vec::new(),
            keeps_hidden: false,
        };
        if !gltf.scenes.is_empty() {
            let scene = scene.or(gltf.scene).unwrap_or(0);
            for &root in &item(&gltf.scenes, "scenes", scene).map_err(within("scene"))?.nodes {
                item(&gltf.nodes, "nodes", root).map_err(within(format_args!("scenes[{scene}]")))?;
                tree.is_in_scene[root] = true;
            }
        }

        // Visit parents before their children. A node that is not reached from any root is in a cycle, or below one.
        let mut waiting: Vec<_> = (0..count).filter(|&index| parents[index].is_none()).collect();
        while let Some(index) = waiting.pop() {
            let node = &gltf.nodes[index];
            tree.level_from_node[index] = at_rest(node);
            tree.order.push(index);
            if let Some(parent) = parents[index].take() {
                tree.level_from_node[index] = tree.level_from_node[parent] * tree.level_from_node[index];
                tree.is_in_scene[index] |= tree.is_in_scene[parent];
                tree.is_hidden[index] |= tree.is_hidden[parent];
            }
            waiting.extend(&node.children);
        }
        match parents.iter().position(Option::is_some) {
            Some(index) => Err(invalid(format!("nodes[{index}] has no root above it, since its parents form a cycle"))),
            None => Ok(tree),
        }
    }

    pub fn in_scene<'a>(&self, gltf: &'a Gltf) -> impl Iterator<Item = (usize, &'a Node)> {
        gltf.nodes.iter().enumerate().filter(|&(index, _)| self.is_in_scene[index])
    }

    /// The nodes of the scene, each after its parent.
    pub fn scene_order(&self) -> Vec<usize> {
        self.order.iter().copied().filter(|&node| self.is_in_scene[node]).collect()
    }

    pub fn is_hidden(&self, node: usize) -> bool {
        self.is_hidden[node]
    }

    /// Lists the nodes of the scene that may show a mesh, each as (node index, node, mesh index). Those that are hidden
    /// at rest come last.
    pub fn drawn<'a>(&self, gltf: &'a Gltf) -> impl Iterator<Item = (usize, &'a Node, usize)> {
        let those =
            move |is_hidden: bool| self.in_scene(gltf).filter(move |&(index, _)| self.is_hidden[index] == is_hidden);
        let all = those(false).chain(those(true).take_while(|_| self.keeps_hidden));
        all.filter_map(|(index, node)| Some((index, node, node.mesh?)))
    }

    /// The number of meshes that are never shown.
    pub fn hidden_mesh_count(&self, gltf: &Gltf) -> usize {
        self.in_scene(gltf)
            .filter(|&(index, node)| node.mesh.is_some() && self.is_hidden[index] && !self.keeps_hidden)
            .count()
    }

    /// Every scene of the file.
    pub fn scenes(&self, gltf: &Gltf) -> Vec<SceneInfo> {
        let mut holds_camera: Vec<_> = gltf.nodes.iter().map(|node| node.camera.is_some()).collect();
        for &node in self.order.iter().rev() {
            if let Some(parent) = self.parents[node] {
                holds_camera[parent] |= holds_camera[node];
            }
        }
        let info = |(scene, name): (&Scene, String)| SceneInfo {
            name,
            has_camera: scene.nodes.iter().any(|&root| holds_camera.get(root) == Some(&true)),
        };
        gltf.scenes.iter().zip(scene_names(gltf)).map(info).collect()
    }
}

pub fn joints(data: &Data<'_>, skin: usize) -> Result<Vec<Joint>, Issue> {
    let skin = item(&data.gltf.skins, "skins", skin)?;
    let binds = skin.inverse_bind_matrices.map(|index| Elements::of(data, index, 16, skin.joints.len())).transpose()?;
    let joint = |(number, &node): (usize, &usize)| {
        item(&data.gltf.nodes, "nodes", node)?;
        Ok(Joint {
            node,
            node_from_mesh: binds.as_ref().map_or(DAffine3::IDENTITY, |binds| affine(&binds.get(number))),
        })
    };
    skin.joints.iter().enumerate().map(joint).collect()
}

/// Returns the transform of each copy of a node's mesh, relative to the node. Without `EXT_mesh_gpu_instancing`, there
/// is one copy with the identity transform.
pub fn copies(data: &Data<'_>, node: &Node) -> Result<Vec<DAffine3>, Issue> {
    let instancing = node.extensions.instancing.as_ref().map(|instancing| &instancing.attributes);
    let Some((attributes, &first)) = instancing.and_then(|attributes| Some((attributes, attributes.values().next()?)))
    else {
        return Ok(vec![DAffine3::IDENTITY]);
    };
    let count = Elements::of(data, first, 1, 0)?.count;
    let part =
        |name: &str, width| attributes.get(name).map(|&index| Elements::of(data, index, width, count)).transpose();
    let translations = part("TRANSLATION", 3)?;
    let rotations = part("ROTATION", 4)?;
    let scales = part("SCALE", 3)?;
    let copy = |index| {
        let translation = translations.as_ref().map_or([0.0; 3], |all| all.get(index));
        rig::transform(parts(
            translation,
            rotations.as_ref().map(|all| all.get(index)),
            scales.as_ref().map(|all| all.get(index)),
        ))
    };
    Ok((0..count).map(copy).collect())
}
