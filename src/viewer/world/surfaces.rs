//! Finds a mesh's connected surfaces, and groups triangles that lie close together. Each group becomes one part of the
//! mesh, for culling and for levels of detail.
//!
//! Surfaces are found by union-find. Each vertex points to an earlier vertex of the same surface, or to itself, and
//! following the pointers leads to the surface's first vertex. Each triangle joins the sets of its three corners. Small
//! surfaces are then grouped whole, and large ones triangle by triangle, by splitting them at the median of their
//! longest axis again and again until every group is small enough.

use std::ops::Range;

use bytemuck::Pod;
use glam::{DVec3, Vec3};
use meshopt::VertexDataAdapter;

use super::mesh::Mesh;
use crate::viewer::math::Bounds;

/// A connected surface of no more triangles than this stays whole. Even with three vertices for each triangle, 16-bit
/// indices are enough.
pub const LARGEST_GROUP: usize = 16_384;
/// Separate surfaces share a group up to this many triangles.
const GATHERED: usize = 2048;

/// `vertices` as `meshopt` takes them. Each must start with its position.
pub fn adapter<V: Pod>(vertices: &[V]) -> Option<VertexDataAdapter<'_>> {
    VertexDataAdapter::new(bytemuck::cast_slice(vertices), size_of::<V>(), 0).ok()
}

/// For each vertex, whether it lies on an edge that has only one triangle. That includes seams, where the vertices of
/// the two sides are separate.
///
/// Where triangles go all the way round a vertex, each neighbour comes after it in one triangle and before it in
/// another. So a number for each neighbour is added in the first case and subtracted in the second, which leaves zero.
pub fn on_open_edges(vertex_count: usize, triangles: &[[u32; 3]]) -> Vec<bool> {
    // With the square in it, two different pairs of neighbours do not have the same sum.
    let number = |corner: u32| u64::from(corner).pow(2).wrapping_add(u64::from(corner) << 40);
    let mut sums = vec![0_u64; vertex_count];
    for &[a, b, c] in triangles {
        for (own, after, before) in [(a, b, c), (b, c, a), (c, a, b)] {
            sums[own as usize] = sums[own as usize].wrapping_add(number(after)).wrapping_sub(number(before));
        }
    }
    sums.iter().map(|&sum| sum != 0).collect()
}

/// For each vertex on an open edge, the index of the first such vertex at the same position. Any other keeps its index.
pub fn welded<V: Pod>(vertices: &[V], triangles: &[[u32; 3]]) -> Vec<u32> {
    let is_open = on_open_edges(vertices.len(), triangles);
    let mut firsts: Vec<_> = (0..vertices.len() as u32).collect();
    let open: Vec<_> = (0..vertices.len()).filter(|&index| is_open[index]).collect();
    let gathered: Vec<_> = open.iter().map(|&index| vertices[index]).collect();
    let places = adapter(&gathered).map(|own| meshopt::generate_position_remap(&own)).unwrap_or_default();
    for (&index, place) in open.iter().zip(places) {
        firsts[index] = open[place as usize] as u32;
    }
    firsts
}

/// For each vertex, the index of the first vertex of its surface. Vertices that `welded` maps together count as
/// connected.
fn surfaces(welded: Vec<u32>, triangles: &[[u32; 3]]) -> Vec<u32> {
    fn root(parents: &mut [u32], mut at: u32) -> u32 {
        while parents[at as usize] != at {
            parents[at as usize] = parents[parents[at as usize] as usize];
            at = parents[at as usize];
        }
        at
    }
    let mut parents = welded;
    for &[a, b, c] in triangles {
        let roots = [root(&mut parents, a), root(&mut parents, b), root(&mut parents, c)];
        for own in roots {
            parents[own as usize] = roots[0].min(roots[1]).min(roots[2]);
        }
    }
    // A vertex's parent comes before it, so one pass points every vertex at its root.
    for at in 0..parents.len() {
        parents[at] = parents[parents[at] as usize];
    }
    parents
}

/// How many [`surfaces`] there are.
pub fn count(welded: Vec<u32>, triangles: &[[u32; 3]]) -> usize {
    (0..).zip(surfaces(welded, triangles)).filter(|(at, first)| at == first).count()
}

/// Splits `items` in half along their longest axis, recursively, until each group has at most `most` triangles or only
/// one item. An item is a position with its triangles.
fn gather(items: &mut [(Vec3, &[u32])], most: usize, groups: &mut Vec<Vec<u32>>) {
    if items.len() > 1 && items.iter().map(|item| item.1.len()).sum::<usize>() > most {
        let axis = Bounds::around(items.iter().map(|item| DVec3::from(item.0))).size().max_position();
        items.select_nth_unstable_by(items.len() / 2, |a, b| a.0[axis].total_cmp(&b.0[axis]));
        let (low, high) = items.split_at_mut(items.len() / 2);
        for half in [low, high] {
            gather(half, most, groups);
        }
    } else if !items.is_empty() {
        let mut members: Vec<_> = items.iter().flat_map(|item| item.1).copied().collect();
        members.sort_unstable();
        groups.push(members);
    }
}

/// The triangle indices of each group, or `None` if the whole mesh can be one group.
pub fn groups(mesh: &Mesh) -> Option<Vec<Vec<u32>>> {
    let triangles = mesh.triangles.all();
    let is_connected = || count((0..mesh.vertices.len() as u32).collect(), &triangles) == 1;
    // Welding is slow, and few meshes need it.
    if triangles.len() <= GATHERED || (triangles.len() <= LARGEST_GROUP && is_connected()) {
        return None;
    }
    let firsts = surfaces(welded(&mesh.vertices, &triangles), &triangles);
    let corner = |triangle: u32| triangles[triangle as usize][0] as usize;
    let mut order: Vec<_> = (0..triangles.len() as u32).collect();
    order.sort_by_key(|&triangle| firsts[corner(triangle)]);
    let runs = order.chunk_by(|&a, &b| firsts[corner(a)] == firsts[corner(b)]);
    let runs = runs.scan(0, |end, run| Some(std::mem::replace(end, *end + run.len())..*end));
    let item = |run: Range<usize>| (Vec3::from(mesh.vertices[corner(order[run.start])].position), &order[run]);
    let (large, small): (Vec<_>, Vec<_>) = runs.partition(|run| run.len() > LARGEST_GROUP);
    let mut groups = Vec::new();
    gather(&mut Vec::from_iter(small.into_iter().map(item)), GATHERED, &mut groups);
    for run in large {
        gather(&mut Vec::from_iter(run.map(|at| item(at..at + 1))), LARGEST_GROUP / 2, &mut groups);
    }
    Some(groups)
}
