//! Levels of detail: a level's meshes are cut into parts that can be culled, and each part gets coarser versions to
//! draw when it is far away.
//!
//! A distant mesh can have many triangles in each pixel, which cost time and add nothing to the picture. So each part
//! is simplified in advance (see `simplify`), and each version has a known error: how far its surface has moved.
//!
//! The renderer then draws the coarsest version whose error would look smaller than 0.25 pixels in full quality, or
//! 0.75 pixels in draft quality. `draw::frame` has those limits with their reasons, and `draw::render::items` tightens
//! them for each view.

pub(super) mod cached;

use std::sync::OnceLock;

use glam::DVec3;

use super::material::{Alpha, Material};
use super::mesh::Mesh;
use super::patch::Patch;
use super::simplify::PartVersion;
use super::surfaces::{self, LARGEST_GROUP};
use super::texel_density;
use super::vertex::{LevelVertex, TexturedVertex};
use crate::viewer::math::Bounds;

/// The cosine of the largest angle between a face's normal and that of its triangles at which the face counts as flat.
/// Some angle is allowed because a polygon is seldom quite flat.
const FLAT: f64 = 0.95;

/// Consecutive triangles of a mesh: the index of the first, and how many they are.
type Run = [u32; 2];

/// A piece of a mesh that is culled as a whole, with its coarser versions.
#[derive(Clone, Debug)]
pub struct MeshPart {
    pub bounds: Bounds,
    /// The number of separate connected surfaces in the part.
    surfaces: usize,
    /// Whether its faces are shaded flat, so that its normals do not suit its coarser versions.
    is_faceted: bool,
    /// Whether every one of its vertices has a normal.
    has_normals: bool,
    /// Which of the mesh's triangles it has.
    members: Vec<Run>,
    /// The part in full detail. Most parts are never seen from close by, so this is made when it is first needed.
    finest: OnceLock<Patch>,
    /// The simplified versions, from finest to coarsest. Each has its error: how far it lies from the original surface,
    /// in the mesh's units.
    coarser: Vec<(f64, Patch)>,
    samples: OnceLock<Vec<[u32; 3]>>,
}

impl MeshPart {
    fn new(bounds: Bounds, has_normals: bool, members: Vec<Run>) -> Self {
        let (finest, coarser) = (OnceLock::new(), Vec::new());
        Self { bounds, surfaces: 1, is_faceted: false, has_normals, members, finest, coarser, samples: OnceLock::new() }
    }

    /// Cuts the mesh into runs of consecutive triangles, with no coarser versions. These parts are quick to make.
    pub fn plain(mesh: &Mesh) -> Vec<Self> {
        let has_normals = mesh.vertices.iter().all(|vertex| vertex.normal != [0; 4]);
        let part = |(index, run): (usize, &[[u32; 3]])| {
            let corners = run.as_flattened().iter().map(|&corner| mesh.vertices[corner as usize].position());
            let bounds = if run.len() == mesh.triangles.len() { mesh.bounds } else { Bounds::around(corners) };
            Self::new(bounds, has_normals, vec![[(index * LARGEST_GROUP) as u32, run.len() as u32]])
        };
        mesh.triangles.all().chunks(LARGEST_GROUP).enumerate().map(part).collect()
    }

    pub fn triangle_count(&self) -> usize {
        self.members.iter().map(|&[_, count]| count as usize).sum()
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
        if let Some(coarser) = version.checked_sub(1) {
            return self.coarser[coarser].1.in_mesh();
        }
        let mut triangles = Vec::with_capacity(self.triangle_count());
        for &[first, count] in &self.members {
            triangles.extend((first..first + count).map(|index| mesh.triangles.at(index as usize)));
        }
        triangles
    }

    pub fn patch(&self, mesh: &Mesh, version: usize) -> &Patch {
        match version.checked_sub(1) {
            Some(coarser) => &self.coarser[coarser].1,
            None => self.finest.get_or_init(|| Patch::new(&self.triangles(mesh, 0))),
        }
    }

    /// A few of its triangles, which are spread evenly over its area.
    pub fn samples(&self, mesh: &Mesh) -> &[[u32; 3]] {
        self.samples.get_or_init(|| texel_density::spread_by_area(mesh, &self.triangles(mesh, 0)))
    }

    /// Whether every vertex of `version` has a normal. The coarser versions of a flat-shaded part have none.
    pub fn has_normals(&self, version: usize) -> bool {
        self.has_normals && !(self.is_faceted && version > 0)
    }

    /// The mesh's vertex at `index`, as `version` draws it. `shape` is the mesh's vertices, at rest or deformed.
    #[inline]
    pub fn vertex(&self, mesh: &Mesh, shape: &[LevelVertex], version: usize, index: u32) -> TexturedVertex {
        let vertex = shape[index as usize];
        let normal = if self.is_faceted && version > 0 { [0; 4] } else { vertex.normal };
        TexturedVertex { vertex: LevelVertex { normal, ..vertex }, ..mesh.textured(index) }
    }

    /// A copy of this part with tight bounds and with its coarser versions.
    pub(super) fn refined(&self, mesh: &Mesh, material: &Material) -> Self {
        let Patch { vertices: mut used, triangles } = Patch::new(&self.triangles(mesh, 0));
        let mut triangles: Vec<_> = triangles.iter().map(|corners| corners.map(u32::from)).collect();
        let mut vertices: Vec<_> = used.iter().map(|&index| mesh.textured(index)).collect();
        let bounds = Bounds::around(vertices.iter().map(|own| own.vertex.position()));
        let has_normals = vertices.iter().all(|own| own.vertex.normal != [0; 4]);
        let mut part = Self::new(bounds, has_normals, self.members.clone());
        if surfaces::count((0..used.len() as u32).collect(), &triangles) > 1 {
            // The simplifier cannot work across a seam, where vertices are duplicated. So duplicates that would be
            // drawn alike are merged first.
            part.is_faceted = triangles.iter().all(|corners| is_flat(corners.map(|at| vertices[at as usize].vertex)));
            let wanted = |&index: &u32| part.vertex(mesh, &mesh.vertices, 1, index);
            let (count, places) = meshopt::generate_vertex_remap(&Vec::from_iter(used.iter().map(wanted)), None);
            used = meshopt::remap_vertex_buffer(&used, count, &places);
            vertices = used.iter().map(wanted).collect();
            for corner in triangles.as_flattened_mut() {
                *corner = places[*corner as usize];
            }
            part.surfaces = surfaces::count(surfaces::welded(&vertices, &triangles), &triangles);
        }
        let shape = PartVersion { in_mesh: used, vertices, triangles };
        part.coarser = shape.coarser_versions(part.bounds, part.surfaces, material);
        part
    }
}

/// Whether the triangle would be shaded the same with no normals.
fn is_flat([a, b, c]: [LevelVertex; 3]) -> bool {
    let own = (b.position() - a.position()).cross(c.position() - a.position());
    let given = DVec3::new(a.normal[0].into(), a.normal[1].into(), a.normal[2].into());
    [b.normal, c.normal] == [a.normal; 2] && own.dot(given).abs() >= FLAT * own.length() * given.length()
}

/// Cuts a mesh into parts, which have no coarser versions until they are [`refined`](MeshPart::refined).
pub(super) fn cut(mesh: &Mesh, material: &Material) -> Vec<MeshPart> {
    // Transparent triangles must keep their drawing order, so they are not regrouped.
    let groups = (material.alpha != Alpha::Blend).then(|| surfaces::groups(mesh)).flatten();
    let part = |members: Vec<u32>| {
        let runs = members.chunk_by(|&a, &b| a + 1 == b).map(|run| [run[0], run.len() as u32]);
        MeshPart::new(mesh.bounds, false, runs.collect())
    };
    groups.map_or_else(|| MeshPart::plain(mesh), |groups| groups.into_iter().map(part).collect())
}
