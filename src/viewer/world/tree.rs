//! A bounding volume hierarchy: a tree of boxes, each of which holds all the items under it.
//!
//! A search skips every box that cannot hold an answer, so it looks at few of the items. The tree is built when it is
//! first searched. Its items are sorted along Morton's curve, which keeps neighbours in space together, and are taken eight
//! to a leaf.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::{DAffine3, DMat3, DVec3, Vec3A};
use obvhs::aabb::Aabb;
use obvhs::bvh2::Bvh2;
use obvhs::bvh2::node::Bvh2Node;
use obvhs::ploc::{PlocBuilder, PlocSearchDistance, SortPrecision};

use super::Derived;
use super::names::TriangleId;
use super::triangle::Triangle;
use crate::viewer::math::Bounds;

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
                    waiting
                        .extend(members(tree, order, node).iter().map(|item| ranked(item + tree.nodes.len() as u32)));
                }
                Some(node) => waiting.extend([node.first_index, node.first_index + 1].map(ranked)),
                None => {}
            }
        }
    }

    /// Gives `visit` each of `count` items whose leaf the query wants. All of them lie within `whole`.
    pub(super) fn search<Q: Query>(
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
                for &item in members(tree, order, node).iter() {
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
