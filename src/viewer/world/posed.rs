//! The moving meshes of a level as they stand at one time.

use std::sync::Arc;

use glam::{DAffine3, DVec3};

use super::Derived;
use super::deformer::Deformer;
use super::level::Level;
use super::mesh::Mesh;
use super::mesh_space::MeshSpace;
use super::names::TriangleId;
use super::tree::Query;
use super::triangle::Triangle;
use super::vertex::LevelVertex;
use crate::viewer::cache::Cache;
use crate::viewer::math::Bounds;

/// A deformed mesh has no search tree, since that would have to be built for each pose. It has a box around each run of
/// this many triangles instead.
const RUN: usize = 32;

/// The pose of a mesh's joints and morph targets. Its vertices are moved only when they are first needed.
#[derive(Debug, PartialEq)]
pub struct Deformation {
    joints: Vec<DAffine3>,
    weights: Vec<f64>,
    /// The space of `bounds` and `vertices`.
    pub(super) space: MeshSpace,
    /// It holds every vertex, and may be somewhat larger than they need.
    bounds: Bounds,
    vertices: Derived<Vec<LevelVertex>>,
    runs: Derived<Vec<Bounds>>,
}

impl Deformation {
    pub(super) fn new(deformer: &Deformer, joints: Vec<DAffine3>, weights: Vec<f64>) -> Self {
        let (space, bounds) = deformer.space_for(&joints, &weights);
        // The vertices are rounded to `f32`.
        let bounds = bounds.widened(bounds.min.abs().max(bounds.max.abs()).max_element() * 1e-6);
        Self { joints, weights, space, bounds, vertices: Derived::default(), runs: Derived::default() }
    }

    /// `mesh` must be the mesh that this deforms.
    pub fn vertices<'a>(&'a self, mesh: &'a Mesh) -> &'a [LevelVertex] {
        let Some(deformer) = &mesh.deformer else { return &mesh.vertices };
        self.vertices.0.get_or_init(|| deformer.apply(self.space, &self.joints, &self.weights))
    }
}

/// One instance, in one pose.
#[derive(Clone, Debug, PartialEq)]
pub struct PosedMesh {
    pub instance: usize,
    pub level_from_mesh: DAffine3,
    pub deformation: Option<Arc<Deformation>>,
}

impl PosedMesh {
    pub fn at_rest(level: &Level, instance: usize) -> Self {
        Self { instance, level_from_mesh: level.instances[instance].level_from_mesh, deformation: None }
    }

    pub fn mesh<'a>(&self, level: &'a Level) -> &'a Mesh {
        &level.meshes[level.instances[self.instance].mesh]
    }

    /// Its vertices, in the mesh's own space.
    pub fn vertices<'a>(&'a self, level: &'a Level) -> &'a [LevelVertex] {
        let mesh = self.mesh(level);
        self.deformation.as_ref().map_or(&mesh.vertices, |deformation| deformation.vertices(mesh))
    }

    /// A box around it in the level's space, which is quick to find and not the smallest.
    pub fn bounds(&self, level: &Level) -> Bounds {
        self.deformation.as_ref().map_or(self.mesh(level).bounds, |own| own.bounds).moved(self.level_from_mesh)
    }

    /// The box around its vertices, in the level's space.
    pub fn tight_bounds(&self, level: &Level) -> Bounds {
        Bounds::around(
            self.vertices(level).iter().map(|vertex| self.level_from_mesh.transform_point3(vertex.position())),
        )
    }

    /// The box around those of its vertices that have these indices, in the level's space.
    pub(super) fn bounds_of(&self, level: &Level, indices: &[usize]) -> Bounds {
        let vertices = self.vertices(level);
        let chosen = indices.iter().filter_map(|&index| vertices.get(index));
        Bounds::around(chosen.map(|vertex| self.level_from_mesh.transform_point3(vertex.position())))
    }

    /// One of its triangles, in the world.
    pub fn triangle(&self, level: &Level, world_from_level: DAffine3, triangle: usize) -> Triangle {
        let vertices = self.vertices(level);
        let in_world =
            |position: DVec3| world_from_level.transform_point3(self.level_from_mesh.transform_point3(position));
        Triangle(self.mesh(level).triangles.at(triangle).map(|corner| in_world(vertices[corner as usize].position())))
    }

    pub fn search(&self, level: &Level, world_from_level: DAffine3, query: &mut impl Query) {
        let mesh = self.mesh(level);
        let world_from_mesh = world_from_level * self.level_from_mesh;
        let own_bounds = self.deformation.as_ref().map_or(mesh.bounds, |own| own.bounds);
        if query.rank(&own_bounds.moved(world_from_mesh)).is_none()
            || !query.enters(self.instance, world_from_mesh.matrix3.determinant() < 0.0)
        {
            return;
        }
        let vertices = self.vertices(level);
        let position = |corner: u32| vertices[corner as usize].position();
        let meet = |triangle: usize, query: &mut _| {
            let corners = mesh.triangles.at(triangle).map(|corner| world_from_mesh.transform_point3(position(corner)));
            Query::meet(query, Triangle(corners), TriangleId { instance: self.instance, triangle });
        };
        let Some(deformation) = &self.deformation else {
            return mesh.tree(Cache::usual()).search(mesh.bounds, world_from_mesh, query, meet);
        };
        let around = |run: &[[u32; 3]]| Bounds::around(run.as_flattened().iter().copied().map(position));
        let runs = deformation.runs.0.get_or_init(|| mesh.triangles.all().chunks(RUN).map(around).collect());
        for (run, bounds) in runs.iter().enumerate() {
            if query.rank(&bounds.moved(world_from_mesh)).is_some() {
                (run * RUN..mesh.triangles.len().min((run + 1) * RUN)).for_each(|triangle| meet(triangle, query));
            }
        }
    }
}

/// Some of a level's instances, each in a pose, and the level's place in the world.
#[derive(Clone, Debug)]
pub struct PosedLevel {
    pub level: Arc<Level>,
    pub world_from_level: DAffine3,
    pub meshes: Vec<PosedMesh>,
}

impl PartialEq for PosedLevel {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.level, &other.level)
            && (self.world_from_level, &self.meshes) == (other.world_from_level, &other.meshes)
    }
}
