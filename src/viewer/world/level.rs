//! A designer's own level: its meshes, the instances that place them, and their materials.

use std::sync::Arc;

use glam::DAffine3;
use rayon::prelude::*;

use super::Derived;
use super::detail::{self, MeshPart};
use super::image::Image;
use super::material::Material;
use super::mesh::Mesh;
use super::moving_parts::RecentParts;
use super::names::{MeshNames, TriangleId};
use super::node_list::NodeList;
use super::rig::{LevelCamera, Rig};
use super::tree::Tree;
use crate::viewer::cache::Cache;
use crate::viewer::math::Bounds;
use crate::viewer::memory::release_freed;
use crate::viewer::parallel::apart_from_frames;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Instance {
    pub mesh: usize,
    pub level_from_mesh: DAffine3,
}

impl Instance {
    /// An instance of one of `meshes`. `level_from_file` places the coordinates that the mesh has in its file.
    pub fn new(meshes: &[Mesh], mesh: usize, level_from_file: DAffine3) -> Self {
        Self { mesh, level_from_mesh: level_from_file * meshes[mesh].space.outer_from_mesh() }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct SceneInfo {
    pub name: String,
    pub has_camera: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct AnimationInfo {
    pub name: String,
    /// The time at which it begins, and to which it returns when it loops.
    pub start_seconds: f64,
    pub duration_seconds: f64,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Level {
    pub meshes: Vec<Mesh>,
    pub instances: Vec<Instance>,
    /// How many of the last instances are hidden until an animation shows them.
    pub hidden_count: usize,
    pub materials: Vec<Material>,
    pub images: Vec<Arc<Image>>,
    pub cameras: Vec<LevelCamera>,
    pub rig: Rig,
    pub mesh_names: MeshNames,
    /// All the scenes of a glTF, whether or not they are shown.
    pub scenes: Vec<SceneInfo>,
    pub animations: Vec<AnimationInfo>,
    /// The index of the scene that is shown, if that is not the file's default.
    pub chosen_scene: Option<usize>,
    /// The features of the file that flyrail does not show.
    pub skipped: Vec<String>,
    /// The box around every vertex that is drawn, once [`measure`](Self::measure) has run. `None` if nothing is drawn.
    pub bounds: Option<Bounds>,
    pub tree: Tree,
    pub detail: Derived<Vec<Vec<MeshPart>>>,
    pub recent_parts: Derived<RecentParts>,
    pub listed: Derived<NodeList>,
}

impl Level {
    /// The instances that are drawn when no animation plays.
    pub fn at_rest(&self) -> &[Instance] {
        &self.instances[..self.instances.len() - self.hidden_count]
    }

    /// The number of triangles at rest, counting a mesh once for each of its instances.
    pub fn triangle_count(&self) -> usize {
        self.at_rest().iter().map(|instance| self.meshes[instance.mesh].triangles.len()).sum()
    }

    pub(super) fn material_of(&self, triangle: TriangleId) -> &Material {
        &self.materials[self.meshes[self.instances[triangle.instance].mesh].material]
    }

    pub fn measure(&mut self) {
        self.bounds = self.bounds_of(self.at_rest().iter().copied());
    }

    /// The box around every vertex of `instances`.
    pub(super) fn bounds_of(&self, instances: impl Iterator<Item = Instance>) -> Option<Bounds> {
        let mut whole: Option<Bounds> = None;
        for Instance { mesh, level_from_mesh } in instances {
            let (mesh, rough) = (&self.meshes[mesh], self.meshes[mesh].bounds.moved(level_from_mesh));
            // The transformed box is larger than the transformed mesh. If it already lies within the bounds, the mesh
            // cannot enlarge them, and its vertices are skipped.
            if whole.is_none_or(|whole| whole.union(rough) != whole) {
                let own = Bounds::around(
                    mesh.vertices.iter().map(|vertex| level_from_mesh.transform_point3(vertex.position())),
                );
                whole = Some(whole.map_or(own, |whole| whole.union(own)));
            }
        }
        whole
    }

    /// The parts of each mesh. The first call makes them, and others wait for it.
    pub fn parts(&self) -> &[Vec<MeshPart>] {
        self.detail.0.get_or_init(|| {
            apart_from_frames(|| {
                let parts_of = |mesh: &Mesh| {
                    let material = &self.materials[mesh.material];
                    let parts = detail::cut(mesh, material);
                    parts.par_iter().with_max_len(1).map(|part| part.refined(mesh, material)).collect()
                };
                let parts = detail::cached::parts((&self.meshes, &self.materials), Cache::usual(), parts_of);
                release_freed();
                parts
            })
        })
    }

    /// The first call makes the list, and others wait for it.
    pub fn node_list(&self) -> &NodeList {
        self.listed.get_or_init(|| NodeList::new(&self.rig, &self.mesh_names))
    }

    pub fn parts_if_made(&self) -> Option<&[Vec<MeshPart>]> {
        self.detail.0.get().map(Vec::as_slice)
    }
}
