//! Occlusion culling: finds the solid triangles of the levels that are visible, so that a software adapter is sent only
//! those. Such an adapter takes many times longer to process a hidden triangle than this module takes to reject it.
//!
//! The idea is to draw the view once beforehand, from front to back, keeping only depths (see `depth_buffer`). Near
//! surfaces fill the depth buffer first, and whole groups of farther objects can then be rejected by their boxes.
//!
//! 1. The view is cut into vertical strips. Each has its own depth buffer, and they are processed in parallel.
//! 2. Each strip walks the search tree of the items, nearest box first. A box that is outside the strip, or is hidden
//!    by the depths so far, is skipped with everything in it.
//! 3. For each remaining item, the level of detail is chosen (see `items`), and that version's triangles are drawn into
//!    the depth buffer. Only opaque materials store depths, since a masked one may have holes. So may an item that
//!    reaches into the cutaway.
//! 4. The triangles that were visible at any sample are copied into batches, by material, for the adapter to draw.
//!
//! A triangle is dropped only if it faces away, covers no sample, or lies behind triangles that were kept. The order
//! therefore affects only how much is saved: a triangle that is covered later is still sent, and the adapter's own
//! depth test hides it.

use fnv::FnvHashMap;
use glam::{DMat4, DVec3, Mat3A, Mat4, Vec3A, Vec4};
use multiversion::multiversion;
use rayon::prelude::*;

use super::depth_buffer::{Corner, DepthBuffer, Face};
use super::geometry::Culler;
use super::gpu::Gpu;
use super::item::Item;
use super::items::Items;
use super::parts::{GpuMesh, Source, Sources, Vertices};
use super::textures::Needs;
use super::view::GpuCamera;
use crate::split::PixelRect;
use crate::viewer::math::Bounds;
use crate::viewer::world::{Alpha, LevelVertex, TexturedVertex};

/// The most pixels that a strip should have, so that its depths fit in one core's own cache.
const STRIP_PIXELS: u32 = 1 << 18;
/// Strips are not made much narrower than this many pixels, because a part that spans two strips is processed by both.
const NARROWEST_STRIP: u32 = 64;
/// Across an object that spans no more than this angle, the haze and the lamp at the eye vary linearly to within one
/// shade, so they can be computed for each vertex.
const AFAR_RADIANS: f64 = 0.5;

/// What the triangles of a batch have in common.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct BatchKind {
    pub level: usize,
    pub material: usize,
    pub has_normals: bool,
    /// Whether each triangle is small compared with its distance from the eye.
    pub is_afar: bool,
    /// Whether the triangles may reach into the cutaway.
    pub is_cut: bool,
    pub moves: bool,
}

/// The triangles of one draw call. Their positions are relative to the eye, and none is mirrored.
struct TriangleBatch {
    kind: BatchKind,
    vertices: Vertices,
    triangles: Vec<[u16; 3]>,
}

/// A part of a view, with the batches of its visible triangles.
pub struct Strip {
    pub rect: PixelRect,
    pub batches: Vec<(BatchKind, GpuMesh)>,
    /// What those triangles need of their textures.
    pub needs: Needs,
}

/// Cuts the view into vertical strips, and culls and uploads them in parallel. The first of `items` are walked first,
/// so they should be those that hide the most.
pub fn unhidden_strips(
    gpu: &Gpu,
    items: [&Items; 2],
    sources: &Sources<'_>,
    camera: &GpuCamera,
    no_needs: &Needs,
) -> Vec<Strip> {
    if items.iter().all(|items| items.of_kind(false).is_empty()) {
        return Vec::new();
    }
    let PixelRect { x, width, height, .. } = camera.rect;
    // The number of strips does not depend on the number of cores, so that each machine of a render farm gives the same
    // pixels.
    let wanted = width.saturating_mul(height).div_ceil(STRIP_PIXELS).next_multiple_of(2);
    let count = wanted.min(width.div_ceil(NARROWEST_STRIP));
    let edge = |index: u32| width * index / count;
    let strip = |index| PixelRect { x: x + edge(index), width: edge(index + 1) - edge(index), ..camera.rect };
    let cull = |rect: PixelRect| {
        let (mut strip_culler, culler) = StripCuller::new(camera, rect, GpuMesh::most_vertices(gpu));
        let mut needs = no_needs.clone();
        for items in items {
            items.nearest_first(&culler, |bounds, item| {
                let may_show = strip_culler.may_show(bounds, culler.eye);
                if let Some((item, source)) = item.and_then(|item| Some((item, sources[item.level]?)))
                    && may_show
                    && strip_culler.take(item, source, &culler)
                {
                    let ahead = strip_culler.near / f64::from(strip_culler.occlusion.take_nearest_shown());
                    needs.add(item, source, culler.pixel_at(ahead).max(culler.least_pixel(&item.bounds)));
                }
                may_show
            });
        }
        let upload = |TriangleBatch { kind, vertices, triangles }| {
            (kind, GpuMesh::new(gpu, &vertices, &triangles, kind.has_normals))
        };
        Strip { rect, batches: strip_culler.batches.into_iter().map(upload).collect(), needs }
    };
    (0..count).into_par_iter().with_max_len(1).map(strip).map(cull).collect()
}

/// The state of occlusion culling in one strip.
struct StripCuller {
    occlusion: DepthBuffer,
    /// Transforms a position relative to the eye into the clip coordinates of [`DepthBuffer::corner`].
    clip_from_eye: DMat4,
    /// The distance of the near plane. It is 0 in an orthographic view, whose pixels are as wide at any distance.
    near: f64,
    most_vertices: usize,
    batches: Vec<TriangleBatch>,
    /// For each kind, the index in `batches` of the batch that is being filled.
    open: FnvHashMap<BatchKind, usize>,
    /// This and the following fields are scratch space for the current item: its vertex positions, its projected
    /// corners, its visible triangles, and each vertex's index in the batch.
    positions: Vec<[f32; 3]>,
    corners: Vec<Corner>,
    shown: Vec<[u16; 3]>,
    places: Vec<u16>,
}

impl StripCuller {
    fn new(camera: &GpuCamera, rect: PixelRect, most_vertices: usize) -> (Self, Culler) {
        let [x, y, depth, w] = [0, 1, 2, 3].map(|row| camera.clip_from_eye.row(row));
        let half = camera.rect.screen().size() / 2.0;
        let size = rect.screen().size();
        let x = (w + x) * half.x - w * f64::from(rect.x - camera.rect.x);
        let y = (w - y) * half.y;
        let rows = |x, y| DMat4::from_cols(x, y, depth, w).transpose();
        let strip_culler = Self {
            occlusion: DepthBuffer::new(rect.screen()),
            clip_from_eye: rows(x - w / 2.0, y - w / 2.0) / if camera.is_orthographic { 1.0 } else { depth.w },
            near: if camera.is_orthographic { 0.0 } else { depth.w },
            most_vertices: most_vertices.min(u16::MAX.into()),
            batches: Vec::new(),
            open: FnvHashMap::default(),
            positions: Vec::new(),
            corners: Vec::new(),
            shown: Vec::new(),
            places: Vec::new(),
        };
        (strip_culler, camera.culler.narrowed(rows(x * 2.0 / size.x - w, y * 2.0 / size.y - w)))
    }

    fn may_show(&mut self, bounds: &Bounds, eye: DVec3) -> bool {
        let matrix = &self.clip_from_eye;
        let first = (*matrix * (bounds.min - eye).extend(1.0)).as_vec4();
        let [x, y, z] = [0, 1, 2].map(|axis| (matrix.col(axis) * bounds.size()[axis]).as_vec4());
        let [a, b, c, d] = [first, first + x, first + y, first + x + y];
        self.occlusion.may_show([a, b, c, d, a + z, b + z, c + z, d + z])
    }

    /// Draws an item into the depth buffer at the level of detail that it needs, and adds its visible triangles to the
    /// batches. Returns whether it has any.
    fn take(&mut self, item: &Item, (level, parts): Source<'_>, culler: &Culler) -> bool {
        let mesh = &level.meshes[item.mesh];
        let part = &parts.of(level, item.mesh)[item.part];
        let version = part.version_within(item.leeway(culler));
        let patch = part.patch(mesh, version);
        let material = &level.materials[mesh.material];
        let all = item.deformation.as_ref().map_or(&mesh.vertices[..], |deformation| deformation.vertices(mesh));

        // The two transforms are applied one after the other, so that projection starts from exactly the positions that
        // the adapter is sent.
        let eye_from_mesh = DMat4::from(item.relative_to(culler.eye)).as_mat4();
        let clip_from_eye = self.clip_from_eye.as_mat4();
        let from_eye = |position: [f32; 3]| eye_from_mesh.transform_point3a(position.into());

        let Self { occlusion, positions, corners, shown, .. } = self;
        // Gathering the positions in a loop of its own lets the processor wait for many memory reads at once.
        positions.clear();
        positions.extend(patch.vertices.iter().map(|&index| all[index as usize].position));
        project(occlusion, positions, [eye_from_mesh, clip_from_eye], corners);
        shown.clear();
        let is_cut = culler.cuts(&item.bounds);
        // Front faces go first, because on a closed surface they hide every back face.
        for is_back in [false, true].into_iter().take(1 + usize::from(material.is_double_sided)) {
            let face =
                Face { is_clockwise: item.is_mirrored != is_back, hides: material.alpha == Alpha::Opaque && !is_cut };
            let clip = |at: u16| projected(&clip_from_eye, from_eye(positions[usize::from(at)]));
            occlusion.draw(corners, &patch.triangles, face, &clip, shown);
        }
        if shown.is_empty() {
            return false;
        }
        if item.is_mirrored {
            for triangle in shown.iter_mut() {
                triangle.reverse();
            }
        }

        let normal_from_mesh = normal_matrix(item);
        let is_afar = item.bounds.size().length() < AFAR_RADIANS * item.bounds.distance_to(culler.eye);
        let kind = BatchKind {
            level: item.level,
            material: mesh.material,
            has_normals: part.has_normals(version),
            is_afar,
            is_cut,
            moves: item.moves,
        };
        let moved = |index: u32| {
            let whole @ TexturedVertex { vertex, .. } = part.vertex(mesh, all, version, index);
            let normal = Vec3A::new(vertex.normal[0].into(), vertex.normal[1].into(), vertex.normal[2].into());
            TexturedVertex {
                vertex: LevelVertex::of_floats(from_eye(vertex.position), normal_from_mesh * normal),
                ..whole
            }
        };
        for run in self.shown.chunks(self.most_vertices / 3) {
            let has_room = |batch: &TriangleBatch| {
                batch.vertices.count().max(batch.triangles.len()) + 3 * run.len() <= self.most_vertices
            };
            let index =
                self.open.get(&kind).copied().filter(|&index| has_room(&self.batches[index])).unwrap_or_else(|| {
                    self.open.insert(kind, self.batches.len());
                    self.batches.push(TriangleBatch { kind, vertices: Vertices::new(material), triangles: Vec::new() });
                    self.batches.len() - 1
                });
            let TriangleBatch { vertices, triangles, .. } = &mut self.batches[index];
            self.places.clear();
            self.places.resize(patch.vertices.len(), u16::MAX);
            let (first, mut count) = (triangles.len(), vertices.count() as u16);
            triangles.extend(run);
            for corner in triangles[first..].as_flattened_mut() {
                let place = &mut self.places[usize::from(*corner)];
                if *place == u16::MAX {
                    (*place, count) = (count, count + 1);
                    vertices.push(moved(patch.vertices[usize::from(*corner)]));
                }
                *corner = *place;
            }
        }
        true
    }
}

#[multiversion(targets("x86_64+avx2"))]
fn project(
    occlusion: &DepthBuffer,
    positions: &[[f32; 3]],
    [eye_from_mesh, clip_from_eye]: [Mat4; 2],
    corners: &mut Vec<Corner>,
) {
    corners.resize(positions.len().max(corners.len()), occlusion.corner(Vec4::ZERO));
    for (corner, &position) in corners.iter_mut().zip(positions) {
        *corner = occlusion.corner(projected(&clip_from_eye, eye_from_mesh.transform_point3a(position.into())));
    }
}

#[inline(always)]
fn projected(matrix: &Mat4, point: Vec3A) -> Vec4 {
    matrix.x_axis * point.x + matrix.y_axis * point.y + matrix.z_axis * point.z + matrix.w_axis
}

/// The matrix that transforms an item's normals, under any stretch or mirroring. It does not preserve their length.
fn normal_matrix(item: &Item) -> Mat3A {
    let [x, y, z] = [0, 1, 2].map(|axis| item.scene_from_mesh.matrix3.col(axis));
    let cofactors = [y.cross(z), z.cross(x), x.cross(y)];
    let largest = cofactors.iter().fold(f64::MIN_POSITIVE, |most, own| most.max(own.abs().max_element()));
    let [x, y, z] = cofactors.map(|own| (own / if item.is_mirrored { -largest } else { largest }).as_vec3a());
    Mat3A::from_cols(x, y, z)
}
