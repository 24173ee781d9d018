//! The search tree: a bounding volume hierarchy over triangles, instances or parts of meshes.
//!
//! Testing a ray or a point against every triangle of a level would be too slow. So the items are put in a binary tree,
//! in which each node has a box that encloses all the items under it. A search starts at the root, and skips every node
//! whose box cannot hold an answer. It enters the more promising child first, because an early answer, such as a near
//! hit, rules out more of the other boxes. The result is the same as that of testing every item, since no item reaches
//! outside its node's box.
//!
//! The tree is built when it is first searched, in three steps:
//!
//! 1. The items are sorted by the Morton code of their centres. That code interleaves the bits of X, Y and Z, so items
//!    that are close in the order are usually close in space.
//! 2. Each run of eight items becomes a leaf.
//! 3. `obvhs` joins the leaves from the bottom up by locally-ordered clustering (PLOC). It keeps pairing nearby nodes
//!    whose joint box is smallest, until only the root is left.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::{DAffine3, DMat3, DVec3, Vec3A};
use obvhs::aabb::Aabb;
use obvhs::bvh2::node::Bvh2Node;
use obvhs::ploc::{PlocBuilder, PlocSearchDistance, SortPrecision};

use super::Derived;
use super::names::TriangleId;
use super::triangle::Triangle;
use crate::viewer::cache::{Cache, Key, Reader, Writer};
use crate::viewer::math::Bounds;

/// The number of items in each leaf. The tree is built over the leaves, which is about this many times quicker than
/// building it over single items.
const LEAF: usize = 8;

/// A search among triangles, such as a ray cast. The boxes and triangles that it is given are in world space.
pub trait Query {
    /// `None` if nothing within `bounds` can matter. Of two boxes, the one of lower rank is searched first.
    fn rank(&self, bounds: &Bounds) -> Option<f64>;

    /// Called before the triangles of an instance are met. Returning `false` skips them. A mirrored instance has its
    /// front faces wound clockwise.
    fn enters(&mut self, _instance: usize, _is_mirrored: bool) -> bool {
        true
    }

    /// Tests one triangle. The query may narrow as a result, so that `rank` rejects more boxes.
    fn meet(&mut self, triangle: Triangle, id: TriangleId);
}

/// A [`Hierarchy`] that is built when it is first needed.
pub type Tree = Derived<Hierarchy>;

/// A bounding volume hierarchy.
#[derive(Clone)]
pub struct Hierarchy {
    /// The root is the first.
    nodes: Vec<Bvh2Node>,
    /// For each leaf, which run of [`LEAF`] items in `order` it has.
    runs: Vec<u32>,
    /// The items' indices in Morton order.
    order: Vec<u32>,
}

/// Returns what gives the Morton code of a place within `whole`, with this many `bits` for each axis. Places that are
/// close in the order of their codes are usually close in space.
pub fn morton_coder(whole: Bounds, bits: u32) -> impl Fn(DVec3) -> u64 {
    let cells_per_unit = f64::from((1 << bits) - 1) / whole.size().max_element().max(f64::MIN_POSITIVE);
    move |place| {
        let cell = ((place - whole.min) * cells_per_unit).as_uvec3();
        obvhs::ploc::morton::morton_encode_u64(cell.x, cell.y, cell.z)
    }
}

impl Hierarchy {
    /// There are `count` items, and all of them lie within `whole`.
    pub(super) fn new(count: usize, whole: Bounds, bounds_of: impl Fn(usize) -> Bounds) -> Self {
        let code_of = morton_coder(whole, 10);
        let code = |index: usize| code_of(bounds_of(index).centre()) << 32 | index as u64;
        let mut order: Vec<_> = (0..count).map(code).collect();
        order.sort_unstable();
        let order: Vec<_> = order.into_iter().map(|code| code as u32).collect();
        let leaf = |run: &[u32]| {
            let bounds = run.iter().map(|&index| bounds_of(index as usize)).reduce(Bounds::union).unwrap_or(whole);
            // The tree is in `f32`. To keep precision, its boxes are centred on the origin and scaled to a size of 1.
            // They are rounded outward, so that they still enclose their items.
            let [min, max] =
                [bounds.min, bounds.max].map(|corner| Vec3A::from(((corner - whole.centre()) / span(whole)).as_vec3()));
            Aabb::new(min.map(f32::next_down), max.map(f32::next_up))
        };
        let leaves: Vec<_> = order.chunks(LEAF).map(leaf).collect();
        let indices = (0..leaves.len() as u32).collect();
        let tree = PlocBuilder::new().build(PlocSearchDistance::VeryLow, &leaves, indices, SortPrecision::U64, 0);
        Self { nodes: tree.nodes, runs: tree.primitive_indices, order }
    }

    /// The hierarchy that `cache` has for the items with this key, or else the one that `build` gives.
    pub(super) fn cached(cache: &Cache, items: Key, build: impl FnOnce() -> Self) -> Self {
        let read =
            |reader: &mut Reader<'_>| Some(Self { nodes: reader.list()?, runs: reader.list()?, order: reader.list()? });
        let write = |own: &Self, writer: &mut Writer| {
            writer.list(&own.nodes);
            writer.list(&own.runs);
            writer.list(&own.order);
        };
        // The version stands for `obvhs`.
        let key = items.and(include_bytes!("tree.rs")).and(env!("CARGO_PKG_VERSION").as_bytes());
        cache.read_or_make(key, read, build, write)
    }

    fn members(&self, leaf: &Bvh2Node) -> &[u32] {
        let first = self.runs[leaf.first_index as usize] as usize * LEAF;
        &self.order[first..self.order.len().min(first + LEAF)]
    }

    /// Calls `visit` with the index of each item in every leaf that `query` does not reject. `whole` is the box that
    /// the hierarchy was built with.
    pub(super) fn search<Q: Query>(
        &self,
        whole: Bounds,
        world_from_items: DAffine3,
        query: &mut Q,
        mut visit: impl FnMut(usize, &mut Q),
    ) {
        let world_from_tree =
            world_from_items * DAffine3::from_mat3_translation(DMat3::IDENTITY * span(whole), whole.centre());
        let in_world = |node: u32| {
            let aabb = self.nodes[node as usize].aabb();
            (node, Bounds { min: aabb.min.as_dvec3(), max: aabb.max.as_dvec3() }.moved(world_from_tree))
        };
        let mut stack = vec![in_world(0)];
        while let Some((index, bounds)) = stack.pop() {
            let node = &self.nodes[index as usize];
            // The query may have narrowed since the node was put on the stack.
            if query.rank(&bounds).is_none() {
                continue;
            } else if node.is_leaf() {
                for &item in self.members(node) {
                    visit(item as usize, query);
                }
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

fn span(whole: Bounds) -> f64 {
    whole.size().max_element().max(1e-30)
}

impl Tree {
    /// Calls `meet` with the boxes of the nodes and of the items, nearest to `eye` first. An item's box comes with the
    /// item's index. If `meet` returns `false` for a node, everything under that node is skipped.
    pub fn nearest_first(
        &self,
        (count, whole, bounds_of): (usize, Bounds, impl Fn(usize) -> Bounds),
        eye: DVec3,
        mut meet: impl FnMut(&Bounds, Option<usize>) -> bool,
    ) {
        let tree = self.get_or_init(|| Hierarchy::new(count, whole, &bounds_of));
        let centre = whole.centre();
        let span = span(whole);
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
                    waiting.extend(tree.members(node).iter().map(|item| ranked(item + tree.nodes.len() as u32)));
                }
                Some(node) => waiting.extend([node.first_index, node.first_index + 1].map(ranked)),
                None => {}
            }
        }
    }

    /// Like [`Hierarchy::search`]. There are `count` items, and the tree is not built if `query` rejects them all.
    pub(super) fn search<Q: Query>(
        &self,
        (count, whole, bounds_of): (usize, Bounds, impl Fn(usize) -> Bounds),
        world_from_items: DAffine3,
        query: &mut Q,
        visit: impl FnMut(usize, &mut Q),
    ) {
        if count > 0 && query.rank(&whole.moved(world_from_items)).is_some() {
            self.get_or_init(|| Hierarchy::new(count, whole, bounds_of)).search(whole, world_from_items, query, visit);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::viewer::math::hash_to_unit;

    #[test]
    fn a_tree_from_the_cache_is_not_built_again_and_meets_every_item_nearest_first() {
        let place = |index: usize| DVec3::from([0, 1, 2].map(|axis| hash_to_unit([index as i32, axis, 0])));
        let items = (100, Bounds { min: DVec3::ZERO, max: DVec3::ONE }, |index| Bounds::around([place(index)]));
        let folder = tempfile::tempdir().unwrap();
        let (cache, mut builds) = (Cache::new(folder.path().to_owned(), 1 << 20), 0);
        let mut by_distance = Vec::from_iter(0..100);
        by_distance.sort_by(|&a, &b| place(a).length().total_cmp(&place(b).length()));
        for (key, builds_so_far) in [(b"one", 1), (b"one", 1), (b"two", 2)] {
            let build = || {
                builds += 1;
                Hierarchy::new(items.0, items.1, items.2)
            };
            let (tree, mut met) = (Tree::default(), Vec::new());
            tree.get_or_init(|| Hierarchy::cached(&cache, Key::of(&[key]), build));
            tree.nearest_first(items, DVec3::ZERO, |_, item| {
                met.extend(item);
                true
            });
            assert_eq!((&met, builds), (&by_distance, builds_so_far));
        }
    }
}
