//! A level's meshes cut into parts that can be culled, each with coarser versions for when it is far away.
//!
//! No version moves a part's open edges, so neighbours meet without a crack whichever versions are drawn.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};

use glam::{DVec3, Vec3};
use meshopt::{SimplifyOptions, VertexDataAdapter};

use super::{Alpha, Level, LevelVertex, Material, Mesh};
use crate::math::Bounds;

/// A connected surface of no more triangles than this stays whole. Three times as many vertices fit 16-bit indices.
pub const LARGEST_PART: usize = 16_384;
/// Separate surfaces share a part up to this many triangles.
const GATHERED: usize = 2048;
/// So few triangles are nearly all outline, and a field of such meshes would visibly change if they were made coarser.
const FEWEST: usize = 128;

#[derive(Clone, Debug)]
enum Members {
    Run(Range<usize>),
    Listed(Vec<u32>),
}

#[derive(Clone, Debug)]
pub struct Part {
    pub bounds: Bounds,
    members: Members,
    /// Ever coarser: how far each strays from the mesh, in its units, and its triangles.
    coarser: Vec<(f64, Vec<[u32; 3]>)>,
}

impl Part {
    /// Runs of the mesh in its own order, which take no time to make.
    pub fn plain(mesh: &Mesh, most_triangles: usize) -> Vec<Self> {
        let run = |start: usize| Members::Run(start..mesh.triangles.len().min(start + most_triangles));
        let part = |start| Self { bounds: mesh.bounds, members: run(start), coarser: Vec::new() };
        (0..mesh.triangles.len()).step_by(most_triangles).map(part).collect()
    }

    /// The coarsest version that strays less than `error`. Version 0 is the mesh's own triangles.
    pub fn version_within(&self, error: f64) -> usize {
        self.coarser.iter().take_while(|version| version.0 < error).count()
    }

    pub fn triangles<'a>(&'a self, mesh: &'a Mesh, version: usize) -> Cow<'a, [[u32; 3]]> {
        match (version.checked_sub(1), &self.members) {
            (Some(coarser), _) => Cow::from(&self.coarser[coarser].1),
            (None, Members::Run(run)) => Cow::from(&mesh.triangles[run.clone()]),
            (None, Members::Listed(listed)) => listed.iter().map(|&index| mesh.triangles[index as usize]).collect(),
        }
    }

    fn refined(&self, mesh: &Mesh, material: &Material) -> Self {
        let (used, mut indices) = compacted(&self.triangles(mesh, 0));
        let vertices: Vec<_> = used.iter().map(|&index| mesh.vertices[index as usize]).collect();
        let bounds = Bounds::around(vertices.iter().map(LevelVertex::position));
        let mut part = Self { bounds, members: self.members.clone(), coarser: Vec::new() };
        let Ok(adapter) = VertexDataAdapter::new(bytemuck::cast_slice(&vertices), size_of::<LevelVertex>(), 0) else {
            return part;
        };
        let (paint, weights) = paint(&vertices, material);
        let (unlocked, mut error) = (vec![false; vertices.len()], 0.0);
        while indices.len() > 3 * FEWEST {
            // The first step is the dearest, and a long one makes all the others cheap.
            let wanted = indices.len() / if part.coarser.is_empty() && indices.len() > 3 * GATHERED { 4 } else { 2 };
            let (options, mut own) = (SimplifyOptions::LockBorder | SimplifyOptions::ErrorAbsolute, 0.0);
            let (stride, most) = (size_of_val(&weights[..]), bounds.size().length() as f32 / 8.0);
            let fewer = meshopt::simplify_with_attributes_and_locks(
                &indices,
                &adapter,
                &paint,
                &weights,
                stride,
                &unlocked,
                wanted,
                most,
                options,
                Some(&mut own),
            );
            if fewer.is_empty() || fewer.len() * 10 > indices.len() * 8 || !own.is_finite() {
                break;
            }
            (error, indices) = (f64::hypot(error, own.into()), fewer);
            let triangles = indices.as_chunks::<3>().0.iter().map(|corners| corners.map(|at| used[at as usize]));
            part.coarser.push((error, triangles.collect()));
        }
        part
    }
}

/// What shows on a surface besides its shape, for each vertex; and the weight of each such number. A weight makes a
/// change count as that share of the part's size.
fn paint(vertices: &[LevelVertex], material: &Material) -> (Vec<f32>, Vec<f32>) {
    let channel = |vertex: &LevelVertex, index: usize| match index {
        ..4 => f32::from(vertex.colour[index]) / 255.0,
        _ => vertex.uvs.as_flattened()[index - 4],
    };
    let weighed = |index: usize| {
        let values = || vertices.iter().map(|vertex| channel(vertex, index));
        let spread = values().fold(f32::MIN, f32::max) - values().fold(f32::MAX, f32::min);
        let is_seen = spread > 0.0 && spread.is_finite() && (index < 4 || material.textures[index / 2 - 2].is_some());
        is_seen.then(|| (index, if index < 4 { 1.0 } else { 1.0 / spread.max(1e-6) }))
    };
    let (channels, weights): (Vec<_>, Vec<_>) = (0..8).filter_map(weighed).unzip();
    (vertices.iter().flat_map(|vertex| channels.iter().map(|&index| channel(vertex, index))).collect(), weights)
}

/// The vertices that `triangles` use, in the order of their first use, and the corners as indices into those.
pub fn compacted(triangles: &[[u32; 3]]) -> (Vec<u32>, Vec<u32>) {
    let corners = triangles.as_flattened();
    // An open-addressed table of places in `used`. Neighbouring indices go to neighbouring slots.
    let mut slots = vec![u32::MAX; (corners.len() + 1).next_power_of_two() * 2];
    let (mask, mut used) = (slots.len() - 1, Vec::new());
    let place = |&index: &u32| {
        let (mut slot, mut step) = (index as usize & mask, (index as usize).wrapping_mul(0x9E37_79B9) | 1);
        while slots[slot] != u32::MAX && used[slots[slot] as usize] != index {
            step &= mask;
            slot = (slot + step) & mask;
        }
        if slots[slot] == u32::MAX {
            slots[slot] = used.len() as u32;
            used.push(index);
        }
        slots[slot]
    };
    let indices = corners.iter().map(place).collect();
    (used, indices)
}

/// The triangles of each connected surface, as runs of the list that comes with them.
fn surfaces(mesh: &Mesh) -> (Vec<u32>, Vec<Range<usize>>) {
    fn root(parents: &mut [u32], mut at: u32) -> u32 {
        while parents[at as usize] != at {
            parents[at as usize] = parents[parents[at as usize] as usize];
            at = parents[at as usize];
        }
        at
    }
    let mut parents: Vec<_> = (0..mesh.vertices.len() as u32).collect();
    for triangle in &mesh.triangles {
        let roots = triangle.map(|corner| root(&mut parents, corner));
        roots.into_iter().for_each(|own| parents[own as usize] = roots[0].min(roots[1]).min(roots[2]));
    }
    let roots: Vec<_> = mesh.triangles.iter().map(|triangle| root(&mut parents, triangle[0])).collect();
    let mut order: Vec<_> = (0..roots.len() as u32).collect();
    order.sort_by_key(|&index| roots[index as usize]);
    let runs = order.chunk_by(|&a, &b| roots[a as usize] == roots[b as usize]);
    let runs = runs.scan(0, |end, run| Some(std::mem::replace(end, *end + run.len())..*end)).collect();
    (order, runs)
}

/// Halves `items`, each a place and its triangles, across their longest side until each group has `most` or one item.
fn gather(items: &mut [(Vec3, &[u32])], most: usize, groups: &mut Vec<Vec<u32>>) {
    if items.len() > 1 && items.iter().map(|item| item.1.len()).sum::<usize>() > most {
        let axis = Bounds::around(items.iter().map(|item| DVec3::from(item.0))).size().max_position();
        items.select_nth_unstable_by(items.len() / 2, |a, b| a.0[axis].total_cmp(&b.0[axis]));
        let (low, high) = items.split_at_mut(items.len() / 2);
        [low, high].into_iter().for_each(|half| gather(half, most, groups));
    } else if !items.is_empty() {
        let mut members: Vec<_> = items.iter().flat_map(|item| item.1).copied().collect();
        members.sort_unstable();
        groups.push(members);
    }
}

fn cut(mesh: &Mesh, material: &Material) -> Vec<Part> {
    // What is seen through has to keep its order.
    if mesh.triangles.len() <= GATHERED || material.alpha == Alpha::Blend {
        return Part::plain(mesh, LARGEST_PART);
    }
    let (order, runs) = surfaces(mesh);
    if runs.len() == 1 && order.len() <= LARGEST_PART {
        return Part::plain(mesh, LARGEST_PART);
    }
    let item = |run: Range<usize>| {
        (Vec3::from(mesh.vertices[mesh.triangles[order[run.start] as usize][0] as usize].position), &order[run])
    };
    let (large, small): (Vec<_>, Vec<_>) = runs.into_iter().partition(|run| run.len() > LARGEST_PART);
    let mut groups = Vec::new();
    gather(&mut Vec::from_iter(small.into_iter().map(item)), GATHERED, &mut groups);
    for run in large {
        gather(&mut Vec::from_iter(run.map(|at| item(at..at + 1))), LARGEST_PART / 2, &mut groups);
    }
    let part = |members| Part { bounds: mesh.bounds, members: Members::Listed(members), coarser: Vec::new() };
    groups.into_iter().map(part).collect()
}

/// `work` on each of `items`, on all cores, in their order.
fn on_all_cores<T: Sync, R: Send>(items: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    let next = AtomicUsize::new(0);
    let share = || {
        let taken = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        taken.map_while(|index| Some((index, work(items.get(index)?)))).collect::<Vec<_>>()
    };
    let helpers = std::thread::available_parallelism().map_or(1, usize::from).min(items.len()).saturating_sub(1);
    let mut done = std::thread::scope(|scope| {
        let threads: Vec<_> = (0..helpers).map(|_| scope.spawn(share)).collect();
        let own = share();
        let joined = threads
            .into_iter()
            .flat_map(|thread| thread.join().unwrap_or_else(|cause| std::panic::resume_unwind(cause)));
        joined.chain(own).collect::<Vec<_>>()
    });
    done.sort_unstable_by_key(|(index, _)| *index);
    done.into_iter().map(|(_, result)| result).collect()
}

impl Level {
    /// The parts of each mesh. The first call makes them, and others wait for it.
    pub fn parts(&self) -> &[Vec<Part>] {
        self.detail.0.get_or_init(|| {
            let mut parts = on_all_cores(&self.meshes, |mesh| cut(mesh, &self.materials[mesh.material]));
            let all: Vec<_> = self
                .meshes
                .iter()
                .zip(&parts)
                .flat_map(|(mesh, own)| own.iter().map(move |part| (mesh, part)))
                .collect();
            let refined = on_all_cores(&all, |(mesh, part)| part.refined(mesh, &self.materials[mesh.material]));
            parts.iter_mut().flatten().zip(refined).for_each(|(part, refined)| *part = refined);
            parts
        })
    }

    pub fn parts_if_made(&self) -> Option<&[Vec<Part>]> {
        self.detail.0.get().map(Vec::as_slice)
    }
}
