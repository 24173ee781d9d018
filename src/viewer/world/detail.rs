//! A level's meshes cut into parts that can be culled, each with coarser versions for when it is far away.
//!
//! No version moves a part's open edges, so neighbours meet without a crack whichever versions are drawn.

use std::ops::Range;
use std::sync::OnceLock;

use glam::DVec3;
use meshopt::SimplifyOptions;

use super::material::{Alpha, Material};
use super::mesh::{LevelVertex, Mesh};
use super::surfaces::{self, GATHERED, LARGEST_GROUP};
use crate::viewer::math::Bounds;

/// A surface of so few triangles gains too little to be made coarser.
const FEWEST: usize = 32;
/// The cosine of the most that a flat face's normal may be off its triangles', since a polygon is seldom quite flat.
const FLAT: f64 = 0.95;

#[derive(Clone, Debug)]
enum Members {
    Run(Range<usize>),
    Listed(Vec<u32>),
}

/// Triangles, with the few of a mesh's vertices that they use.
#[derive(Clone, Debug)]
pub struct Patch {
    /// Places among the mesh's vertices.
    pub vertices: Vec<u32>,
    /// Their corners are places in `vertices`.
    pub triangles: Vec<[u16; 3]>,
}

impl Patch {
    /// Of at most [`LARGEST_GROUP`] triangles.
    pub fn new(triangles: &[[u32; 3]]) -> Self {
        let (mut vertices, indices) = compacted(triangles);
        vertices.shrink_to_fit();
        Self { vertices, triangles: indices.as_chunks::<3>().0.iter().map(|at| at.map(|at| at as u16)).collect() }
    }

    fn in_mesh(&self) -> Vec<[u32; 3]> {
        self.triangles.iter().map(|corners| corners.map(|at| self.vertices[usize::from(at)])).collect()
    }
}

#[derive(Clone, Debug)]
pub struct MeshPart {
    pub bounds: Bounds,
    surfaces: usize,
    /// Whether its faces are shaded flat, so that its normals do not suit its coarser versions.
    is_faceted: bool,
    members: Members,
    /// Most parts are never seen from close by, so this is made when it is first wanted.
    finest: OnceLock<Patch>,
    /// Ever coarser, each with how far it strays from the mesh, in the mesh's units.
    coarser: Vec<(f64, Patch)>,
}

impl MeshPart {
    fn new(bounds: Bounds, members: Members) -> Self {
        Self { bounds, surfaces: 1, is_faceted: false, members, finest: OnceLock::new(), coarser: Vec::new() }
    }

    /// Runs of the mesh in its own order, which take little time to make.
    pub fn plain(mesh: &Mesh) -> Vec<Self> {
        let part = |(index, run): (usize, &[[u32; 3]])| {
            let corners = run.as_flattened().iter().map(|&corner| mesh.vertices[corner as usize].position());
            let bounds = if run.len() == mesh.triangles.len() { mesh.bounds } else { Bounds::around(corners) };
            Self::new(bounds, Members::Run(index * LARGEST_GROUP..index * LARGEST_GROUP + run.len()))
        };
        mesh.triangles.chunks(LARGEST_GROUP).enumerate().map(part).collect()
    }

    pub fn triangle_count(&self) -> usize {
        match &self.members {
            Members::Run(run) => run.len(),
            Members::Listed(listed) => listed.len(),
        }
    }

    /// How many separate things in it have coarser versions.
    pub fn outlines(&self) -> usize {
        if self.coarser.is_empty() { 0 } else { self.surfaces }
    }

    /// The coarsest version that strays less than `error`. Version 0 is the mesh's own triangles.
    pub fn version_within(&self, error: f64) -> usize {
        self.coarser.iter().take_while(|version| version.0 < error).count()
    }

    pub fn triangles(&self, mesh: &Mesh, version: usize) -> Vec<[u32; 3]> {
        match (version.checked_sub(1), &self.members) {
            (Some(coarser), _) => self.coarser[coarser].1.in_mesh(),
            (None, Members::Run(run)) => mesh.triangles[run.clone()].to_vec(),
            (None, Members::Listed(listed)) => listed.iter().map(|&index| mesh.triangles[index as usize]).collect(),
        }
    }

    pub fn patch(&self, mesh: &Mesh, version: usize) -> &Patch {
        match version.checked_sub(1) {
            Some(coarser) => &self.coarser[coarser].1,
            None => self.finest.get_or_init(|| Patch::new(&self.triangles(mesh, 0))),
        }
    }

    /// One of the mesh's vertices, as `version` has it.
    pub fn vertex(&self, mesh: &Mesh, version: usize, index: u32) -> LevelVertex {
        let vertex = mesh.vertices[index as usize];
        if self.is_faceted && version > 0 { without_normal(vertex) } else { vertex }
    }

    pub(super) fn refined(&self, mesh: &Mesh, material: &Material) -> Self {
        let (mut used, mut indices) = compacted(&self.triangles(mesh, 0));
        let mut vertices: Vec<_> = used.iter().map(|&index| mesh.vertices[index as usize]).collect();
        let bounds = Bounds::around(vertices.iter().map(LevelVertex::position));
        let mut part = Self::new(bounds, self.members.clone());
        if surfaces::count((0..used.len() as u32).collect(), indices.as_chunks().0) > 1 {
            // Nothing is made coarser across a seam, so those that need not be there are closed.
            part.is_faceted =
                indices.as_chunks().0.iter().all(|at: &[u32; 3]| is_flat(at.map(|at| vertices[at as usize])));
            let wanted = |&index: &u32| part.vertex(mesh, 1, index);
            let (count, places) = meshopt::generate_vertex_remap(&Vec::from_iter(used.iter().map(wanted)), None);
            used = meshopt::remap_vertex_buffer(&used, count, &places);
            vertices = used.iter().map(wanted).collect();
            for index in indices.iter_mut() {
                *index = places[*index as usize];
            }
            part.surfaces = surfaces::count(surfaces::welded(&vertices), indices.as_chunks().0);
        }
        let Some(adapter) = surfaces::adapter(&vertices) else { return part };
        let (paint, weights) = paint(&vertices, material);
        let unlocked = vec![false; vertices.len()];
        let mut error = 0.0;
        while indices.len() > 3 * FEWEST * part.surfaces {
            // The first step is the dearest, and a long one makes all the others cheap.
            let wanted = indices.len() / if part.coarser.is_empty() && indices.len() > 3 * GATHERED { 4 } else { 2 };
            let options = SimplifyOptions::LockBorder | SimplifyOptions::ErrorAbsolute;
            let mut own = 0.0;
            let stride = size_of_val(&weights[..]);
            let most = bounds.size().length() as f32 / 8.0;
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
            error = f64::hypot(error, own.into());
            indices = fewer;
            let triangles = indices.as_chunks::<3>().0.iter().map(|corners| corners.map(|at| used[at as usize]));
            part.coarser.push((error, Patch::new(&Vec::from_iter(triangles))));
        }
        part
    }
}

fn without_normal(vertex: LevelVertex) -> LevelVertex {
    LevelVertex { normal: [0; 4], ..vertex }
}

/// Whether the triangle would be shaded the same with no normals.
fn is_flat([a, b, c]: [LevelVertex; 3]) -> bool {
    let own = (b.position() - a.position()).cross(c.position() - a.position());
    let given = DVec3::new(a.normal[0].into(), a.normal[1].into(), a.normal[2].into());
    [b.normal, c.normal] == [a.normal; 2] && own.dot(given).abs() >= FLAT * own.length() * given.length()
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
fn compacted(triangles: &[[u32; 3]]) -> (Vec<u32>, Vec<u32>) {
    let corners = triangles.as_flattened();
    // An open-addressed table of places in `used`. Neighbouring indices go to neighbouring slots.
    let mut slots = vec![u32::MAX; (corners.len() + 1).next_power_of_two() * 2];
    let mask = slots.len() - 1;
    let mut used = Vec::new();
    let place = |&index: &u32| {
        let mut slot = index as usize & mask;
        let mut step = (index as usize).wrapping_mul(0x9E37_79B9) | 1;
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

pub(super) fn cut(mesh: &Mesh, material: &Material) -> Vec<MeshPart> {
    // What is seen through has to keep its order.
    let groups = (material.alpha != Alpha::Blend).then(|| surfaces::groups(mesh)).flatten();
    let part = |members| MeshPart::new(mesh.bounds, Members::Listed(members));
    groups.map_or_else(|| MeshPart::plain(mesh), |groups| groups.into_iter().map(part).collect())
}
