//! Finding the triangles near a ray or a place, through trees of boxes that are built when they are first needed.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::{DAffine3, DMat3, DVec3, Vec3A};
use obvhs::aabb::Aabb;
use obvhs::bvh2::Bvh2;
use obvhs::bvh2::node::Bvh2Node;
use obvhs::ploc::{PlocBuilder, PlocSearchDistance, SortPrecision};

use super::{Derived, Level, Mesh, PlacedLevel, Scene, Triangle, TriangleId};
use crate::math::Bounds;

/// Each leaf of a tree holds this many neighbours, which makes the tree that much quicker to build.
const LEAF: usize = 8;

/// A question to the triangles, all in the world.
pub trait Query {
    /// `None` if nothing within `bounds` can matter. Of two boxes, the one of lower rank is searched first.
    fn rank(&self, bounds: &Bounds) -> Option<f64>;

    fn meet(&mut self, triangle: Triangle, id: TriangleId);
}

/// A bounding volume hierarchy.
pub type Tree = Derived<(Bvh2, Vec<u32>)>;

/// The items in Morton's order, and a tree over their runs of [`LEAF`].
fn build(count: usize, whole: Bounds, bounds_of: impl Fn(usize) -> Bounds) -> (Bvh2, Vec<u32>) {
    let cells_per_unit = 1023.0 / whole.size().max_element().max(f64::MIN_POSITIVE);
    let code = |index: usize| {
        let cell = ((bounds_of(index).centre() - whole.min) * cells_per_unit).as_uvec3();
        obvhs::ploc::morton::morton_encode_u64(cell.x, cell.y, cell.z) << 32 | index as u64
    };
    let mut order: Vec<_> = (0..count).map(code).collect();
    order.sort_unstable();
    let order: Vec<_> = order.into_iter().map(|code| code as u32).collect();
    let leaf = |run: &[u32]| {
        let bounds = run.iter().map(|&index| bounds_of(index as usize)).reduce(Bounds::union).unwrap_or(whole);
        // The tree is in `f32`, so it is kept about its own middle and within a unit, and rounded outward.
        let [min, max] =
            [bounds.min, bounds.max].map(|corner| Vec3A::from(((corner - whole.centre()) / span(whole)).as_vec3()));
        Aabb::new(min.map(f32::next_down), max.map(f32::next_up))
    };
    let leaves: Vec<_> = order.chunks(LEAF).map(leaf).collect();
    let indices = (0..leaves.len() as u32).collect();
    (PlocBuilder::new().build(PlocSearchDistance::VeryLow, &leaves, indices, SortPrecision::U64, 0), order)
}

/// The items of `leaf`, in a tree and an order from [`build`].
fn members<'a>(tree: &Bvh2, order: &'a [u32], leaf: &Bvh2Node) -> &'a [u32] {
    let first = tree.primitive_indices[leaf.first_index as usize] as usize * LEAF;
    &order[first..order.len().min(first + LEAF)]
}

fn span(whole: Bounds) -> f64 {
    whole.size().max_element().max(1e-30)
}

impl Tree {
    /// Gives `meet` the boxes of the tree and of its `items`, nearest to `eye` first, and with an item's box its number.
    /// What lies within a box that it answers `false` to is passed over.
    pub fn nearest_first(
        &self,
        (count, whole, bounds_of): (usize, Bounds, impl Fn(usize) -> Bounds),
        eye: DVec3,
        mut meet: impl FnMut(&Bounds, Option<usize>) -> bool,
    ) {
        let (tree, order) = self.0.get_or_init(|| build(count, whole, &bounds_of));
        let (centre, span) = (whole.centre(), span(whole));
        // The items are numbered after the nodes.
        let item_of = |entry: u32| (entry as usize).checked_sub(tree.nodes.len());
        let of_node = |aabb: &Aabb| {
            let [min, max] = [aabb.min, aabb.max].map(|corner| corner.as_dvec3() * span + centre);
            Bounds { min, max }
        };
        let of_entry = |entry| item_of(entry).map_or_else(|| of_node(tree.nodes[entry as usize].aabb()), &bounds_of);
        let ranked = |entry| Reverse(((of_entry(entry).distance_to(eye) as f32).to_bits(), entry));
        let mut waiting = BinaryHeap::from_iter((count > 0).then(|| ranked(0)));
        while let Some(Reverse((_, entry))) = waiting.pop() {
            if !meet(&of_entry(entry), item_of(entry)) {
                continue;
            }
            match tree.nodes.get(entry as usize) {
                Some(node) if node.is_leaf() => {
                    waiting
                        .extend(members(tree, order, node).iter().map(|item| ranked(item + tree.nodes.len() as u32)));
                }
                Some(node) => waiting.extend([node.first_index, node.first_index + 1].map(ranked)),
                None => {}
            }
        }
    }

    /// Gives `visit` each of `count` items whose leaf the query wants. All of them lie within `whole`.
    fn search<Q: Query>(
        &self,
        (count, whole, bounds_of): (usize, Bounds, impl Fn(usize) -> Bounds),
        world_from_items: DAffine3,
        query: &mut Q,
        mut visit: impl FnMut(usize, &mut Q),
    ) {
        let world_from_tree =
            world_from_items * DAffine3::from_mat3_translation(DMat3::IDENTITY * span(whole), whole.centre());
        if count == 0 || query.rank(&whole.moved(world_from_items)).is_none() {
            return;
        }
        let (tree, order) = self.0.get_or_init(|| build(count, whole, bounds_of));
        let in_world = |node: u32| {
            let aabb = tree.nodes[node as usize].aabb();
            (node, Bounds { min: aabb.min.as_dvec3(), max: aabb.max.as_dvec3() }.moved(world_from_tree))
        };
        let mut stack = vec![in_world(0)];
        while let Some((index, bounds)) = stack.pop() {
            let node = &tree.nodes[index as usize];
            // The query may have narrowed since the node was put on the stack.
            if query.rank(&bounds).is_none() {
                continue;
            } else if node.is_leaf() {
                members(tree, order, node).iter().for_each(|&item| visit(item as usize, query));
                continue;
            }
            let mut children =
                [0, 1].map(|child| in_world(node.first_index + child)).map(|child| (query.rank(&child.1), child));
            if children[0].0 < children[1].0 {
                children.reverse();
            }
            stack.extend(children.into_iter().filter(|child| child.0.is_some()).map(|child| child.1));
        }
    }
}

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
            let (mesh, world_from_mesh) =
                (&meshes[instances[index].mesh], self.world_from_level * instances[index].level_from_mesh);
            let items = (mesh.triangles.len(), mesh.bounds, |triangle| Bounds::around(mesh.corners(triangle)));
            mesh.tree.search(items, world_from_mesh, query, |triangle, query| {
                let corners = mesh.corners(triangle).map(|corner| world_from_mesh.transform_point3(corner));
                query.meet(Triangle(corners), TriangleId { instance: index, triangle });
            });
        });
    }
}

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

struct Nearest {
    place: DVec3,
    distance: f64,
    found: Option<(DVec3, TriangleId)>,
    /// Triangles that lie along this direction are passed over.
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
            (self.distance, self.found) = (nearest.distance(self.place), Some((nearest, id)));
        }
    }
}

/// The spot on `levels` that is nearest to `place`, if any is nearer than `within`.
pub fn nearest(levels: &[PlacedLevel], place: DVec3, within: f64) -> Option<DVec3> {
    nearest_triangle(levels, place, within, None).map(|(_, spot, _)| spot)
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
    let (mut query, mut nearest) = (Nearest { place, distance: within, found: None, across }, None);
    for placed in levels {
        placed.search(&mut query);
        nearest = query.found.take().map(|(spot, triangle)| (&*placed.level, spot, triangle)).or(nearest);
    }
    nearest
}

impl Scene {
    /// The first spot of a level or of the stand-in that a ray meets.
    pub fn cast(&self, from: DVec3, direction: DVec3) -> Option<DVec3> {
        let mut cast = Cast { from, direction, distance: f64::INFINITY };
        self.levels.iter().for_each(|level| level.search(&mut cast));
        // The stand-in is small, and its chunks are tree enough.
        let world_from_scene = DAffine3::from_mat3_translation(DMat3::IDENTITY * self.unit_metres, self.origin);
        let corner = |index: u32| {
            world_from_scene.transform_point3(self.vertices[index as usize].position.map(f64::from).into())
        };
        for chunk in &self.chunks {
            if cast.rank(&chunk.bounds.moved(world_from_scene)).is_some() {
                let indices = &self.indices[chunk.indices.start as usize..chunk.indices.end as usize];
                indices
                    .as_chunks::<3>()
                    .0
                    .iter()
                    .for_each(|triangle| cast.meet(Triangle(triangle.map(corner)), TriangleId::default()));
            }
        }
        // Its water and its farthest ground have no faces.
        if !self.chunks.is_empty() && direction.y < 0.0 && from.y > self.origin.y {
            cast.distance = cast.distance.min((self.origin.y - from.y) / direction.y);
        }
        cast.distance.is_finite().then(|| from + direction * cast.distance)
    }
}
