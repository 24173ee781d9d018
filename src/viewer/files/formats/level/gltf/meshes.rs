//! Builds the meshes of a glTF's scene, and an instance for each node that shows one. The materials are read first,
//! and then the meshes on all cores.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use glam::DAffine3;
use rayon::prelude::*;

use super::data::Data;
use super::layout::Node;
use super::material::{Materials, Paint};
use super::nodes::{self, NodeTree};
use super::primitive::{self, Rest};
use super::within;
use crate::diagnostic::{Code, Issue};
use crate::viewer::files::formats::level::limits::DeformBudget;
use crate::viewer::files::formats::level::{Reading, invalid};
use crate::viewer::parallel::apart_from_frames;
use crate::viewer::world::rig::Attachment;
use crate::viewer::world::{Instance, Level, TriangleId};

struct Builder<'a, 'b> {
    data: &'a Data<'a>,
    tree: &'a NodeTree,
    level: &'a mut Level,
    reading: &'a mut Reading<'b>,
    materials: Materials,
    budget: DeformBudget,
}

/// What is needed to build the primitives of one of the file's meshes.
struct Plan<'a> {
    mesh: usize,
    rest: Rest<'a>,
    /// One for each primitive.
    paints: Vec<Paint>,
}

/// The shares of the whole load at which the materials and the meshes are begun and finished.
const MATERIALS_STAGE: [f32; 2] = [0.1, 0.5];
const MESHES_STAGE: [f32; 2] = [0.5, 1.0];

pub fn add(data: &Data<'_>, tree: &NodeTree, level: &mut Level, reading: &mut Reading<'_>) -> Result<(), Issue> {
    let gltf = data.gltf;
    let mut builder =
        Builder { data, tree, level, reading, materials: Materials::default(), budget: DeformBudget::default() };
    // A node with its own skin or weights has its own meshes. All others share them.
    let plan_id = |index, node: &Node, mesh| (mesh, (node.skin.is_some() || node.weights.is_some()).then_some(index));
    let mut plan_of = HashMap::new();
    let mut plans = Vec::new();
    for (done, (index, node, mesh)) in tree.drawn(gltf).enumerate() {
        if *plan_of.entry(plan_id(index, node, mesh)).or_insert(plans.len()) == plans.len() {
            plans.push(builder.plan(index, node, mesh, done)?);
        }
    }
    let built = builder.build(&plans)?;
    for (index, node, mesh) in tree.drawn(gltf) {
        builder.reading.progress.step(MESHES_STAGE, 1, 1)?;
        let meshes = built[plan_of[&plan_id(index, node, mesh)]].clone();
        builder.place(index, node, mesh, meshes).map_err(within(format_args!("nodes[{index}]")))?;
    }
    Ok(())
}

fn primitive_name(mesh: usize, number: usize) -> String {
    format!("meshes[{mesh}].primitives[{number}]")
}

impl<'a> Builder<'a, '_> {
    /// Plans the mesh `mesh_index` as the node `index` has it at rest, and reads its materials. `done` counts the nodes
    /// so far.
    fn plan(&mut self, index: usize, node: &'a Node, mesh_index: usize, done: usize) -> Result<Plan<'a>, Issue> {
        let gltf = self.data.gltf;
        let mesh = &gltf.meshes[mesh_index];
        let skin = node
            .skin
            .map(|skin| nodes::joints(self.data, skin))
            .transpose()
            .map_err(within(format_args!("nodes[{index}]")))?;
        let joints = skin.as_ref().map(|skin| {
            skin.iter().map(|joint| self.tree.level_from_node[joint.node] * joint.node_from_mesh).collect()
        });
        let may_deform = self.may_deform(index, node, skin.as_ref().map_or(0, Vec::len));
        let rest = Rest { weights: node.weights.as_ref().unwrap_or(&mesh.weights), joints, may_deform };
        self.level.rig.nodes[index].skin = skin.map(Arc::from);
        let mut paints = Vec::new();
        for (number, primitive) in mesh.primitives.iter().enumerate() {
            self.reading.progress.step(MATERIALS_STAGE, done, gltf.nodes.len())?;
            let paint = self.materials.get(self.data, primitive.material, self.level, self.reading);
            paints.push(paint.map_err(within(primitive_name(mesh_index, number)))?);
        }
        Ok(Plan { mesh: mesh_index, rest, paints })
    }

    /// Adds a mesh for each primitive that has triangles. Returns the indices of each plan's meshes.
    fn build(&mut self, plans: &[Plan<'_>]) -> Result<Vec<Range<usize>>, Issue> {
        let (data, progress) = (self.data, self.reading.progress);
        let done = AtomicUsize::new(0);
        let total = plans.iter().map(|plan| plan.paints.len()).sum();
        let build_all = |plan: &Plan<'_>| {
            let build_one = |(primitive, paint)| {
                progress.step(MESHES_STAGE, done.fetch_add(1, Ordering::Relaxed), total)?;
                primitive::mesh(data, primitive, &plan.rest, paint)
            };
            data.gltf.meshes[plan.mesh].primitives.par_iter().zip(&plan.paints).map(build_one).collect()
        };
        // Every result is kept, so that the error that is reported is always the file's first.
        let results: Vec<Vec<_>> = apart_from_frames(|| plans.par_iter().map(build_all).collect());
        let mut ranges = Vec::new();
        for (plan, results) in plans.iter().zip(results) {
            let first = self.level.meshes.len();
            for (number, result) in results.into_iter().enumerate() {
                let name = primitive_name(plan.mesh, number);
                let (mesh, flaw) = result.map_err(within(&name))?.unzip();
                if let Some(Issue { message, .. }) = flaw.flatten() {
                    let message = format_args!("{name} keeps its shape at rest: {message}");
                    self.reading.warnings.add(Code::BadAnimation, message);
                }
                self.level.meshes.extend(mesh);
            }
            ranges.push(first..self.level.meshes.len());
        }
        Ok(ranges)
    }

    /// Whether the node's mesh has a shape that an animation may change, and is within the limits for that.
    fn may_deform(&mut self, index: usize, node: &Node, joints: usize) -> bool {
        let gltf = self.data.gltf;
        let morphs = nodes::morph_count(gltf, node);
        if gltf.animations.is_empty() || joints + morphs == 0 {
            return false;
        }
        let primitives = node.mesh.iter().flat_map(|&mesh| &gltf.meshes[mesh].primitives);
        let sizes = primitives.map(|primitive| {
            let vertices = primitive
                .attributes
                .get("POSITION")
                .and_then(|&own| gltf.accessors.get(own))
                .map_or(0, |own| own.count);
            let joint_sets = primitive.attributes.keys().filter(|name| name.starts_with("JOINTS_")).count();
            vertices.saturating_mul(1 + primitive.targets.len() + joint_sets)
        });
        let Err(Issue { message: cause, .. }) = self.budget.spend(joints, morphs, sizes.fold(0, usize::saturating_add))
        else {
            return true;
        };
        self.reading
            .warnings
            .add(Code::BadAnimation, format_args!("the mesh of nodes[{index}] keeps its shape at rest: {cause}"));
        false
    }

    /// Adds an instance of each of `meshes`, for each copy that the node has.
    fn place(&mut self, index: usize, node: &Node, mesh_index: usize, meshes: Range<usize>) -> Result<(), Issue> {
        let gltf = self.data.gltf;
        let level = &mut *self.level;
        let name = node.name.as_ref().or(gltf.meshes[mesh_index].name.as_ref());
        let first = TriangleId { instance: level.instances.len(), triangle: 0 };
        level.mesh_names.push(first, &name.cloned().unwrap_or_else(|| format!("node {index}")));
        if level.meshes[meshes.clone()].iter().any(|mesh| mesh.deformer.is_some()) {
            let weights = node.weights.as_ref().unwrap_or(&gltf.meshes[mesh_index].weights).iter().copied();
            level.rig.nodes[index].weights =
                weights.chain(std::iter::repeat(0.0)).take(nodes::morph_count(gltf, node)).collect();
        }
        // The vertices of a skinned mesh are placed by its joints, so the node's own transform is ignored.
        let level_from_node = if node.skin.is_some() { DAffine3::IDENTITY } else { self.tree.level_from_node[index] };
        for node_from_mesh in nodes::copies(self.data, node)? {
            let level_from_mesh = level_from_node * node_from_mesh;
            if !level_from_mesh.is_finite() {
                return Err(invalid("its transform is not finite"));
            }
            let attachment = Attachment {
                node: index,
                node_from_mesh: (node_from_mesh != DAffine3::IDENTITY).then(|| node_from_mesh.into()),
            };
            level.instances.extend(meshes.clone().map(|mesh| Instance::new(&level.meshes, mesh, level_from_mesh)));
            level.rig.attachments.extend(std::iter::repeat_n(attachment, meshes.len()));
            level.hidden_count += if self.tree.is_hidden(index) { meshes.len() } else { 0 };
        }
        Ok(())
    }
}
