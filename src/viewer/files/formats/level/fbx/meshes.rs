//! Builds an FBX's meshes, and an instance for each node that shows one.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{DAffine3, DVec3};
use rayon::prelude::*;
use ufbx::{Node, SceneRoot};

use super::materials::{Materials, Paint};
use super::morphs::Morph;
use super::nodes::{self, name_of};
use super::nurbs::Surfaces;
use super::{affine, index_of, morphs, shape, vector};
use crate::diagnostic::{Code, Issue, quoted};
use crate::math::is_usable;
use crate::viewer::files::formats::level::limits::{DeformBudget, MAX_BYTES, check_triangles, too_large};
use crate::viewer::files::formats::level::{Reading, invalid};
use crate::viewer::world::rig::{Attachment, Target};
use crate::viewer::world::{Instance, Level, Mesh, MeshSpace, TexturedVertex, TriangleId};

/// What is needed to build the level's meshes for one FBX mesh. Nodes that differ only in their place share one.
struct Recipe {
    /// The first node that uses it.
    node: usize,
    /// One for each of the mesh's material parts.
    paints: Vec<Paint>,
    /// The transform of each joint at rest, if the mesh has a skin.
    joints: Option<Vec<DAffine3>>,
    /// Whether an animation may change the mesh's shape.
    may_deform: bool,
}

pub fn add(scene: &SceneRoot, surfaces: &Surfaces, level: &mut Level, reading: &mut Reading<'_>) -> Result<(), Issue> {
    let at_rest = nodes::at_rest(&level.rig);
    let drawn = drawn(scene, surfaces, &at_rest, level);
    check_triangles(drawn.iter().map(|(_, (_, mesh))| mesh.num_triangles as u64).sum())?;

    let mut materials = Materials::new(scene, reading);
    let mut budget = DeformBudget::default();
    let mut recipes = Vec::new();
    let mut known = HashMap::new();
    let mut uses = Vec::new();
    let mut bytes = 0;
    for &(node, (id, mesh)) in &drawn {
        let index = index_of(&node.element);
        let (joints, node_from_skin) =
            shape::skin(scene, &level.rig, node, mesh).map(|skin| (skin.joints, skin.node_from_skin)).unzip();
        let used: Vec<_> = node.materials.iter().map(|material| index_of(&material.element)).collect();
        let recipe = *known.entry((id, used, joints.is_some().then_some(index))).or_insert(recipes.len());
        if recipe == recipes.len() {
            // A mesh has at least one vertex for each control point that it uses.
            bytes += mesh.num_triangles * 12 + mesh.num_vertices.min(mesh.num_indices) * size_of::<TexturedVertex>();
            let material_of = |part: &ufbx::MeshPart| {
                let all = if node.mesh.is_some() { &node.materials } else { &mesh.materials };
                all.get(part.index as usize).map(|own| &**own)
            };
            let paints = mesh.material_parts.iter().map(|part| materials.get(material_of(part), level, reading));
            recipes.push(Recipe {
                node: index,
                paints: paints.collect::<Result<_, _>>()?,
                joints: joints
                    .as_ref()
                    .map(|all| all.iter().map(|own| at_rest[own.node].0 * own.node_from_mesh).collect()),
                may_deform: !level.rig.animations.is_empty() && may_deform(node, mesh, &mut budget, reading),
            });
        }
        bytes += (mesh.material_parts.len() + 1) * size_of::<Instance>();
        if bytes as u64 > MAX_BYTES {
            return Err(too_large("its meshes are"));
        }
        if recipes[recipe].may_deform {
            level.rig.nodes[index].weights = morphs::of(mesh).map(Morph::weight_at_rest).collect();
        }
        level.rig.nodes[index].skin = joints.map(Arc::from);
        let node_from_mesh =
            node_from_skin.unwrap_or_else(|| node.has_geometry_transform.then(|| affine(&node.geometry_to_node)));
        level.rig.nodes[index].moves_mesh = node_from_skin != Some(None);
        uses.push((recipe, Attachment { node: index, node_from_mesh: node_from_mesh.map(Box::new) }));
    }

    let progress = reading.progress;
    let build_each = |recipe: &Recipe| {
        progress.step([0.8; 2], 0, 1)?;
        let node = &scene.nodes[recipe.node];
        let within = |issue: Issue| invalid(format!("the mesh {}: {}", quoted(name_of(node)), issue.message));
        surfaces.mesh_on(node).map_or(Ok(Vec::new()), |(_, mesh)| build(mesh, recipe).map_err(within))
    };
    let mut ranges = Vec::new();
    for meshes in recipes.par_iter().map(build_each).collect::<Vec<_>>() {
        let first = level.meshes.len();
        level.meshes.extend(meshes?);
        ranges.push(first..level.meshes.len());
    }

    for (&(node, _), (recipe, attachment)) in drawn.iter().zip(uses) {
        let (level_from_node, is_shown) = at_rest[attachment.node];
        let carried = attachment.node_from_mesh.as_deref().map_or(level_from_node, |own| level_from_node * *own);
        let level_from_mesh = if level.rig.nodes[attachment.node].moves_mesh { carried } else { DAffine3::IDENTITY };
        if !level_from_mesh.is_finite() {
            return Err(invalid(format!("the node {} has a transform that is not finite", quoted(name_of(node)))));
        }
        let meshes = ranges[recipe].clone();
        level.mesh_names.push(TriangleId { instance: level.instances.len(), triangle: 0 }, name_of(node));
        level.rig.attachments.extend(std::iter::repeat_n(attachment, meshes.len()));
        level.hidden_count += if is_shown { 0 } else { meshes.len() };
        level.instances.extend(meshes.map(|mesh| Instance::new(&level.meshes, mesh, level_from_mesh)));
    }
    Ok(())
}

/// Lists the nodes that may show a mesh, each with that mesh and its id. Those that are hidden at rest come last. The
/// others are noted in `level`.
fn drawn<'a>(
    scene: &'a SceneRoot,
    surfaces: &'a Surfaces,
    at_rest: &[(DAffine3, bool)],
    level: &mut Level,
) -> Vec<(&'a Node, (u32, &'a ufbx::Mesh))> {
    let stand_ins = nodes::stand_ins(scene, &level.rig);
    let mut channels = level.rig.animations.iter().flat_map(|animation| &animation.channels);
    let keeps_hidden = channels.any(|channel| matches!(channel.0, Target::Visible(_)));
    let is_shown = |node: &Node| at_rest[index_of(&node.element)].1;

    let mut all: Vec<_> = (&scene.nodes).into_iter().filter_map(|node| Some((node, surfaces.mesh_on(node)?))).collect();
    let mut leave_out = |what: &str, is_left_out: &dyn Fn(&Node) -> bool| {
        let count = all.extract_if(.., |(node, _)| is_left_out(node)).count();
        level.skipped.extend((count > 0).then(|| format!("{what}: {count}")));
    };
    leave_out("collision shapes and coarser levels of detail", &|node| stand_ins[index_of(&node.element)]);
    leave_out("meshes on hidden nodes", &|node| !keeps_hidden && !is_shown(node));
    all.sort_by_key(|(node, _)| !is_shown(node));
    all
}

/// Whether the mesh has a skin or morph targets, and is within the limits for those.
fn may_deform(node: &Node, mesh: &ufbx::Mesh, budget: &mut DeformBudget, reading: &mut Reading<'_>) -> bool {
    let joints = mesh.skin_deformers.first().map_or(0, |skin| skin.clusters.len());
    let morphs = morphs::of(mesh).count();
    let size = mesh.num_vertices.saturating_mul(1 + morphs + shape::influence_count(mesh).div_ceil(4));
    let warn = |issue: &Issue| {
        let message = format_args!("the mesh {} keeps its shape at rest: {}", quoted(name_of(node)), issue.message);
        reading.warnings.add(Code::BadAnimation, message);
    };
    joints + morphs > 0 && budget.spend(joints, morphs, size).inspect_err(warn).is_ok()
}

/// Builds a mesh for each material part that has triangles.
fn build(mesh: &ufbx::Mesh, recipe: &Recipe) -> Result<Vec<Mesh>, Issue> {
    let mut welder = Welder { latest: vec![None; mesh.num_vertices], ..Welder::default() };
    let mut corners = vec![0; 3 * mesh.max_face_triangles];
    let weights: Vec<_> = morphs::of(mesh).map(Morph::weight_at_rest).collect();
    let used = mesh.vertex_indices.iter().filter_map(|&point| mesh.vertices.get(point as usize));
    let model_space = MeshSpace::around(used.copied().map(vector));
    let mut meshes = Vec::new();
    for (part, paint) in mesh.material_parts.iter().zip(&recipe.paints).filter(|(part, _)| part.num_triangles > 0) {
        let source = VertexSource::new(mesh, model_space, paint);
        let mut triangles = Vec::with_capacity(part.num_triangles);
        for face in part.face_indices.iter().filter_map(|&face| mesh.faces.get(face as usize)) {
            let count = mesh.triangulate_face(&mut corners, *face) as usize;
            for triangle in &corners.as_chunks::<3>().0[..count] {
                let [a, b, c] = triangle.map(|corner| source.vertex(corner as usize).map(|own| welder.add(own)));
                triangles.push([a?, b?, c?]);
            }
        }
        let (mut vertices, points) = welder.finish();
        let mut deformer = None;
        let mut space = model_space;
        if recipe.may_deform || recipe.joints.is_some() || weights.iter().any(|&weight| weight != 0.0) {
            let has_morph = |morph: Morph<'_>| recipe.may_deform || morph.weight_at_rest() != 0.0;
            let modelled: Vec<_> = vertices.iter().map(|own| own.vertex).collect();
            let own = shape::deformer(mesh, recipe.joints.is_some(), has_morph, model_space, &modelled, &points);
            let joints = recipe.joints.as_deref().unwrap_or_default();
            space = own.space_for(joints, &weights).0;
            let at_rest = own.apply(space, joints, &weights);
            for (textured, vertex) in vertices.iter_mut().zip(at_rest) {
                textured.vertex = vertex;
            }
            deformer = recipe.may_deform.then(|| Box::new(own));
        }
        let mut positions = vertices.iter().map(|own| own.vertex.position());
        if let Some(position) = positions.find(|position| !position.to_array().into_iter().all(is_usable)) {
            return Err(invalid(format!("a vertex is at {position}; it must be finite")));
        }
        let built = Mesh::new(vertices.into_iter().collect(), triangles, paint.material);
        meshes.extend((!built.triangles.is_empty()).then(|| built.in_space(space).with_deformer(deformer)));
    }
    Ok(meshes)
}

/// Makes the vertex at each corner of a mesh's faces.
struct VertexSource<'a> {
    mesh: &'a ufbx::Mesh,
    space: MeshSpace,
    paint: &'a Paint,
    /// The coordinates for the base colour texture and for the emissive texture.
    uv_sets: [&'a ufbx::VertexVec2; 2],
}

impl<'a> VertexSource<'a> {
    fn new(mesh: &'a ufbx::Mesh, space: MeshSpace, paint: &'a Paint) -> Self {
        let uv_sets = paint.mappings.each_ref().map(|mapping| {
            let named = mapping.as_ref().and_then(|own| mesh.uv_sets.iter().find(|set| *set.name == own.uv_set));
            named.map_or(&mesh.vertex_uv, |set| &set.vertex_uv)
        });
        Self { mesh, space, paint, uv_sets }
    }

    /// Returns the corner's control point and its vertex.
    fn vertex(&self, corner: usize) -> Result<(u32, TexturedVertex), Issue> {
        fn value<T: Copy>(values: &[T], indices: &[u32], corner: usize) -> Option<T> {
            values.get(*indices.get(corner)? as usize).copied()
        }
        let ufbx::Mesh { vertices, vertex_indices, vertex_normal: normals, vertex_color: colours, .. } = self.mesh;
        let position = value(vertices, vertex_indices, corner)
            .ok_or_else(|| invalid(format!("a face names a vertex beyond the {} that it has", vertices.len())))?;
        let normal = value(&normals.values, &normals.indices, corner).map_or(DVec3::ZERO, vector);
        // Beside a texture, a game's vertex colours are nearly always masks for its own shaders.
        let colour = value(&colours.values, &colours.indices, corner).filter(|_| self.paint.mappings[0].is_none());
        let uvs = [0, 1].map(|slot| {
            let uv = value(&self.uv_sets[slot].values, &self.uv_sets[slot].indices, corner);
            self.paint.mappings[slot].as_ref().zip(uv).map_or([0.0; 2], |(mapping, uv)| mapping.apply(uv))
        });
        let colour = colour.map_or([1.0; 4], |own| [own.x, own.y, own.z, 1.0]);
        Ok((vertex_indices[corner], TexturedVertex::new(self.space.position(vector(position)), normal, colour, uvs)))
    }
}

/// Lets the corners of faces share a vertex where they agree in everything.
#[derive(Default)]
struct Welder {
    vertices: Vec<TexturedVertex>,
    /// The control point of each vertex.
    points: Vec<u32>,
    /// For each control point, the latest vertex that was made from it.
    latest: Vec<Option<u32>>,
    /// For each vertex, the one that was made from the same control point before it.
    earlier: Vec<Option<u32>>,
}

impl Welder {
    /// How many of a control point's vertices are compared. The tip of a cone can have any number.
    const MOST_COMPARED: usize = 8;

    fn add(&mut self, (point, vertex): (u32, TexturedVertex)) -> u32 {
        let latest = &mut self.latest[point as usize];
        let mut known = std::iter::successors(*latest, |&own| self.earlier[own as usize]).take(Self::MOST_COMPARED);
        if let Some(same) = known.find(|&own| self.vertices[own as usize] == vertex) {
            return same;
        }
        let index = self.vertices.len() as u32;
        self.earlier.push(latest.replace(index));
        self.vertices.push(vertex);
        self.points.push(point);
        index
    }

    /// Returns the vertices and their control points, and starts afresh.
    fn finish(&mut self) -> (Vec<TexturedVertex>, Vec<u32>) {
        for &point in &self.points {
            self.latest[point as usize] = None;
        }
        self.earlier.clear();
        self.vertices.shrink_to_fit();
        (std::mem::take(&mut self.vertices), std::mem::take(&mut self.points))
    }
}
