//! Ray casts and nearest-point searches on the scenery. A level has one search tree over its instances, and each mesh
//! has one over its triangles; the `tree` module explains how they work.

use glam::{DAffine3, DMat3, DVec3};

use super::Scene;
use super::level::{Level, PlacedLevel};
use super::mesh::Mesh;
use super::names::TriangleId;
use super::tree::Query;
use super::triangle::Triangle;
use crate::viewer::math::Bounds;

impl Mesh {
    fn corners(&self, triangle: usize) -> [DVec3; 3] {
        self.triangles[triangle].map(|vertex| self.vertices[vertex as usize].position())
    }
}

impl PlacedLevel {
    pub fn search(&self, query: &mut impl Query) {
        let Level { meshes, instances, bounds: Some(whole), tree, .. } = &*self.level else { return };
        let bounds_of = |index: usize| meshes[instances[index].mesh].bounds.moved(instances[index].level_from_mesh);
        tree.search((instances.len(), *whole, bounds_of), self.world_from_level, query, |index, query| {
            let mesh = &meshes[instances[index].mesh];
            let world_from_mesh = self.world_from_level * instances[index].level_from_mesh;
            let items = (mesh.triangles.len(), mesh.bounds, |triangle| Bounds::around(mesh.corners(triangle)));
            mesh.tree.search(items, world_from_mesh, query, |triangle, query| {
                let corners = mesh.corners(triangle).map(|corner| world_from_mesh.transform_point3(corner));
                query.meet(Triangle(corners), TriangleId { instance: index, triangle });
            });
        });
    }
}

/// The query for the first triangle that a ray hits. `distance` shrinks with each nearer hit.
struct Cast {
    from: DVec3,
    direction: DVec3,
    distance: f64,
}

impl Query for Cast {
    fn rank(&self, bounds: &Bounds) -> Option<f64> {
        bounds.entry(self.from, self.direction, self.distance)
    }

    fn meet(&mut self, triangle: Triangle, _: TriangleId) {
        self.distance =
            triangle.ray_distance(self.from, self.direction).map_or(self.distance, |found| found.min(self.distance));
    }
}

/// The query for the triangle nearest to `place`. `distance` shrinks with each nearer triangle.
struct Nearest {
    place: DVec3,
    distance: f64,
    found: Option<(DVec3, TriangleId)>,
    /// Triangles that are parallel to this direction are ignored.
    across: Option<DVec3>,
}

impl Query for Nearest {
    fn rank(&self, bounds: &Bounds) -> Option<f64> {
        Some(bounds.distance_to(self.place)).filter(|&distance| distance < self.distance)
    }

    fn meet(&mut self, triangle: Triangle, id: TriangleId) {
        let nearest = triangle.nearest_to(self.place);
        let lies_along = |direction: DVec3| triangle.normal().is_none_or(|normal| normal.dot(direction).abs() < 1e-5);
        if nearest.distance(self.place) < self.distance && !self.across.is_some_and(lies_along) {
            self.distance = nearest.distance(self.place);
            self.found = Some((nearest, id));
        }
    }
}

/// The spot on `levels` that is nearest to `place`, if any is nearer than `within`.
pub fn nearest(levels: &[PlacedLevel], place: DVec3, within: f64) -> Option<DVec3> {
    nearest_triangle(levels, place, within, None).map(|(_, spot, _)| spot)
}

/// Whether a ray hits any of `levels` within `metres`. Its `direction` has a length of 1.
pub fn is_hit_within(levels: &[PlacedLevel], from: DVec3, direction: DVec3, metres: f64) -> bool {
    let mut cast = Cast { from, direction, distance: metres };
    levels.iter().any(|level| {
        level.search(&mut cast);
        cast.distance < metres
    })
}

/// The name of the mesh that is nearest to `place`, if it has one. With a direction to go `across`, only a surface that
/// this direction would cross counts.
pub fn name_of_nearest(levels: &[PlacedLevel], place: DVec3, across: Option<DVec3>) -> Option<&str> {
    let (level, _, triangle) = nearest_triangle(levels, place, f64::INFINITY, across)?;
    level.mesh_names.of(triangle)
}

fn nearest_triangle(
    levels: &[PlacedLevel],
    place: DVec3,
    within: f64,
    across: Option<DVec3>,
) -> Option<(&Level, DVec3, TriangleId)> {
    let mut query = Nearest { place, distance: within, found: None, across };
    let mut nearest = None;
    for placed in levels {
        placed.search(&mut query);
        nearest = query.found.take().map(|(spot, triangle)| (&*placed.level, spot, triangle)).or(nearest);
    }
    nearest
}

impl Scene {
    /// The first point at which a ray hits a level or the placeholder town.
    pub fn cast(&self, from: DVec3, direction: DVec3) -> Option<DVec3> {
        let mut cast = Cast { from, direction, distance: f64::INFINITY };
        for level in self.levels.iter() {
            level.search(&mut cast);
        }
        // The placeholder town is small, so testing its chunks' boxes is fast enough without a tree.
        let world_from_scene = DAffine3::from_mat3_translation(DMat3::IDENTITY * self.unit_metres, self.origin);
        let corner = |index: u32| {
            world_from_scene.transform_point3(self.vertices[index as usize].position.map(f64::from).into())
        };
        for chunk in &self.chunks {
            if cast.rank(&chunk.bounds.moved(world_from_scene)).is_some() {
                let indices = &self.indices[chunk.indices.start as usize..chunk.indices.end as usize];
                for triangle in indices.as_chunks::<3>().0.iter() {
                    cast.meet(Triangle(triangle.map(corner)), TriangleId::default());
                }
            }
        }
        // The town's water and its farthest ground have no triangles, so the ray is also tested against the ground
        // plane.
        if !self.chunks.is_empty() && direction.y < 0.0 && from.y > self.origin.y {
            cast.distance = cast.distance.min((self.origin.y - from.y) / direction.y);
        }
        cast.distance.is_finite().then(|| from + direction * cast.distance)
    }
}
