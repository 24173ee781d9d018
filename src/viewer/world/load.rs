//! Counts the meshes and the triangles of the levels that an engine would send to the GPU for one view.

use std::ops::Add;

use super::level::Level;
use super::mesh_groups::{DrawLoad, Frustum, MeshGroup};
use super::names::TriangleId;
use super::placed::PlacedLevel;
use crate::camera::{Lens, Pose};
use crate::viewer::math::Bounds;

/// The meshes that an engine would see in one instance. In an OBJ of very many objects, some share an instance.
fn meshes_of(level: &Level, instance: usize) -> Vec<MeshGroup> {
    let (mesh, level_from_mesh) =
        (&level.meshes[level.instances[instance].mesh], level.instances[instance].level_from_mesh);
    let mut objects = Vec::new();
    let mut first = 0;
    while first < mesh.triangles.len() {
        let next = level.mesh_names.span_of(TriangleId { instance, triangle: first }).end;
        let end =
            if next.instance == instance { next.triangle.min(mesh.triangles.len()) } else { mesh.triangles.len() };
        let around_corners = || Bounds::around((first..end).flat_map(|triangle| mesh.corners(triangle)));
        let bounds = if end - first == mesh.triangles.len() { mesh.bounds } else { around_corners() };
        objects.push(MeshGroup::one(bounds.moved(level_from_mesh), end - first));
        first = end;
    }
    objects
}

/// Levels as they stand at one time.
pub struct LoadCounter<'a> {
    /// Each level, with its meshes that move.
    levels: Vec<(&'a PlacedLevel, Vec<MeshGroup>)>,
}

impl<'a> LoadCounter<'a> {
    pub fn at(levels: &'a [PlacedLevel], time_seconds: f64) -> Self {
        let with_movers = |placed: &'a PlacedLevel| {
            let (level, posed) = (&*placed.level, placed.posed(0..placed.moving.mover_count(), time_seconds));
            let movers =
                posed.meshes.iter().map(|own| MeshGroup::one(own.bounds(level), own.mesh(level).triangles.len()));
            (placed, movers.collect())
        };
        Self { levels: levels.iter().map(with_movers).collect() }
    }

    pub fn load_of(&self, pose: Pose, lens: Lens) -> DrawLoad {
        let of_level = |(placed, movers): &(&PlacedLevel, Vec<MeshGroup>)| {
            let frustum = Frustum::new(pose, lens, placed.world_from_level.inverse());
            let still = placed.hidden.still_meshes.get_or_init(|| {
                MeshGroup::of(placed.still_instances().flat_map(|(index, _)| meshes_of(&placed.level, index)).collect())
            });
            still.iter().chain(movers).map(|group| group.load_in(&frustum)).fold(DrawLoad::default(), Add::add)
        };
        self.levels.iter().map(of_level).fold(DrawLoad::default(), Add::add)
    }
}
