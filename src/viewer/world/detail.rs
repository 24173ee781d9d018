//! Levels of detail: a level's meshes are cut into parts that can be culled, and each part gets coarser versions to
//! draw when it is far away.
//!
//! A distant mesh can have many triangles in each pixel, which cost time and add nothing to the picture. So each part
//! is simplified in advance, by `meshopt`. It collapses edges, which means merging the two ends of an edge, and starts
//! with those that change the shape, the vertex colours and the texture coordinates least. Each step asks for half of
//! the previous version's triangles (a quarter, in the first step of a large part), and reports how far the surface
//! moved. The steps' errors are combined as the root of the sum of their squares, which is an estimate and not a strict
//! bound. Simplifying ends when the part averages at most 32 triangles for each connected surface, or when a step
//! removes less than a fifth of the triangles. No step may have an error above an eighth of the part's diagonal.
//!
//! The renderer then draws the coarsest version whose error would look smaller than 0.25 pixels in full quality, or
//! 0.75 pixels in draft quality. `draw::frame` has those limits with their reasons, and `draw::render::items` tightens
//! them for each view.
//!
//! Open edges, which belong to only one of the part's triangles, never move. Neighbouring parts therefore meet without
//! a crack, whichever versions are drawn. For the same reason foliage cards (flat quads with a picture of leaves) are
//! never simplified: all of a card's vertices lie on open edges.

use std::ops::Range;
use std::sync::OnceLock;

use glam::DVec3;
use meshopt::SimplifyOptions;

use super::material::{Alpha, Material};
use super::mesh::Mesh;
use super::surfaces::{self, GATHERED, LARGEST_GROUP};
use super::vertex::LevelVertex;
use crate::viewer::math::Bounds;

/// A surface with no more triangles than this is not simplified, because there is too little to gain.
const FEWEST: usize = 32;
/// The cosine of the largest angle between a face's normal and that of its triangles at which the face counts as flat.
/// Some angle is allowed because a polygon is seldom quite flat.
const FLAT: f64 = 0.95;

/// Which of a mesh's triangles belong to a part: a consecutive run, or a list of indices.
#[derive(Clone, Debug)]
enum Members {
    Run(Range<usize>),
    Listed(Vec<u32>),
}

/// Some of a mesh's triangles, with only the vertices that they use.
#[derive(Clone, Debug)]
pub struct Patch {
    /// Indices into the mesh's vertices.
    pub vertices: Vec<u32>,
    /// Each corner is an index into `vertices`.
    pub triangles: Vec<[u16; 3]>,
}

impl Patch {
    /// `triangles` must number at most [`LARGEST_GROUP`], so that 16-bit indices are enough.
    pub fn new(triangles: &[[u32; 3]]) -> Self {
        let (mut vertices, indices) = compacted(triangles);
        vertices.shrink_to_fit();
        Self { vertices, triangles: indices.as_chunks::<3>().0.iter().map(|at| at.map(|at| at as u16)).collect() }
    }

    fn in_mesh(&self) -> Vec<[u32; 3]> {
        self.triangles.iter().map(|corners| corners.map(|at| self.vertices[usize::from(at)])).collect()
    }
}

/// A piece of a mesh that is culled as a whole, with its coarser versions.
#[derive(Clone, Debug)]
pub struct MeshPart {
    pub bounds: Bounds,
    /// The number of separate connected surfaces in the part.
    surfaces: usize,
    /// Whether its faces are shaded flat, so that its normals do not suit its coarser versions.
    is_faceted: bool,
    members: Members,
    /// The part in full detail. Most parts are never seen from close by, so this is made when it is first needed.
    finest: OnceLock<Patch>,
    /// The simplified versions, from finest to coarsest. Each has its error: how far it lies from the original surface,
    /// in the mesh's units.
    coarser: Vec<(f64, Patch)>,
}

impl MeshPart {
    fn new(bounds: Bounds, members: Members) -> Self {
        Self { bounds, surfaces: 1, is_faceted: false, members, finest: OnceLock::new(), coarser: Vec::new() }
    }

    /// Cuts the mesh into runs of consecutive triangles, with no coarser versions. These parts are quick to make.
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

    /// The number of separate surfaces whose outline simplifying may change. It is 0 if the part has no coarser
    /// version.
    pub fn outlines(&self) -> usize {
        if self.coarser.is_empty() { 0 } else { self.surfaces }
    }

    /// The coarsest version whose error is less than `error`, in the mesh's units. Version 0 is the mesh's own
    /// triangles.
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

    /// The mesh's vertex at `index`, as `version` draws it.
    pub fn vertex(&self, mesh: &Mesh, version: usize, index: u32) -> LevelVertex {
        self.in_version(mesh.vertices[index as usize], version)
    }

    /// `vertex` as `version` draws it. The coarser versions of a flat-shaded part have no normals.
    pub fn in_version(&self, vertex: LevelVertex, version: usize) -> LevelVertex {
        if self.is_faceted && version > 0 { without_normal(vertex) } else { vertex }
    }

    /// A copy of this part with tight bounds and with its coarser versions.
    pub(super) fn refined(&self, mesh: &Mesh, material: &Material) -> Self {
        let (mut used, mut indices) = compacted(&self.triangles(mesh, 0));
        let mut vertices: Vec<_> = used.iter().map(|&index| mesh.vertices[index as usize]).collect();
        let bounds = Bounds::around(vertices.iter().map(LevelVertex::position));
        let mut part = Self::new(bounds, self.members.clone());
        if surfaces::count((0..used.len() as u32).collect(), indices.as_chunks().0) > 1 {
            // The simplifier cannot work across a seam, where vertices are duplicated. So duplicates that would be
            // drawn alike are merged first.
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
            // The first step is the slowest. Removing more triangles in it makes all the later steps cheap.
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

/// The vertex attributes that the simplifier should preserve (colours and texture coordinates), vertex by vertex, and
/// the weight of each attribute. A change in an attribute, times its weight, counts as a movement by that share of the
/// part's size.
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
    // An open-addressed hash table of indices into `used`. Neighbouring vertex indices go to neighbouring slots.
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

/// Cuts a mesh into parts, which have no coarser versions until they are [`refined`](MeshPart::refined).
pub(super) fn cut(mesh: &Mesh, material: &Material) -> Vec<MeshPart> {
    // Transparent triangles must keep their drawing order, so they are not regrouped.
    let groups = (material.alpha != Alpha::Blend).then(|| surfaces::groups(mesh)).flatten();
    let part = |members| MeshPart::new(mesh.bounds, Members::Listed(members));
    groups.map_or_else(|| MeshPart::plain(mesh), |groups| groups.into_iter().map(part).collect())
}
