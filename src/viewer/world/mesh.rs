//! A level's mesh: triangles of one material.

use glam::DVec3;

use super::deformer::Deformer;
use super::indices::Indices;
use super::mesh_space::MeshSpace;
use super::tree::{Hierarchy, Tree};
use super::vertex::{LevelVertex, TexturedVertex};
use crate::viewer::cache::{Cache, Key};
use crate::viewer::math::Bounds;

/// The search tree of a mesh with fewer triangles is built in a few hundredths of a second.
const LEAST_TRIANGLES_FOR_A_CACHED_TREE: usize = 50_000;

/// Triangles of one material. A mesh has at least one triangle, and no unused vertex.
#[derive(Clone, Debug, PartialEq)]
pub struct Mesh {
    pub vertices: Vec<LevelVertex>,
    paint: Paint,
    pub triangles: Indices,
    pub material: usize,
    /// Where the coordinates of `vertices` and `bounds` lie. The transform of each instance includes this.
    pub space: MeshSpace,
    pub bounds: Bounds,
    tree: Tree,
    /// How joints and morph targets move the vertices. Only a level with animations keeps this.
    pub deformer: Option<Box<Deformer>>,
}

/// What a vertex has where its mesh gives it nothing.
const WHITE: [u8; 4] = [255; 4];
const NO_UV: [f32; 2] = [0.0; 2];

/// The vertices' colours, and their coordinates in each of the two textures. Those at the end of a list that are
/// [`WHITE`] or [`NO_UV`] are left out, so most lists are empty.
#[derive(Clone, Debug, Default, PartialEq)]
struct Paint {
    colours: Vec<[u8; 4]>,
    uvs: [Vec<[f32; 2]>; 2],
}

/// Vertices, gathered in the form in which a [`Mesh`] stores them.
pub struct VertexList {
    vertices: Vec<LevelVertex>,
    paint: Paint,
}

impl VertexList {
    /// `colours` and each list of `uvs` are empty, or as long as `vertices`.
    pub fn new(vertices: Vec<LevelVertex>, colours: Vec<[u8; 4]>, uvs: [Vec<[f32; 2]>; 2]) -> Self {
        fn trimmed<T: PartialEq>(mut list: Vec<T>, usual: T) -> Vec<T> {
            list.truncate(list.iter().rposition(|own| *own != usual).map_or(0, |last| last + 1));
            list.shrink_to_fit();
            list
        }
        Self { vertices, paint: Paint { colours: trimmed(colours, WHITE), uvs: uvs.map(|list| trimmed(list, NO_UV)) } }
    }

    #[inline]
    fn push(&mut self, TexturedVertex { vertex, colour, uvs }: TexturedVertex) {
        fn note<T: Copy + PartialEq>(list: &mut Vec<T>, value: T, usual: T, [index, capacity]: [usize; 2]) {
            if value != usual {
                list.reserve_exact(capacity - list.len());
                list.resize(index, usual);
                list.push(value);
            }
        }
        let place = [self.vertices.len(), self.vertices.capacity()];
        note(&mut self.paint.colours, colour, WHITE, place);
        self.paint.uvs.iter_mut().zip(uvs).for_each(|(list, uv)| note(list, uv, NO_UV, place));
        self.vertices.push(vertex);
    }
}

impl FromIterator<TexturedVertex> for VertexList {
    fn from_iter<I: IntoIterator<Item = TexturedVertex>>(vertices: I) -> Self {
        let vertices = vertices.into_iter();
        let mut list =
            Self { vertices: Vec::with_capacity(vertices.size_hint().1.unwrap_or(0)), paint: Paint::default() };
        vertices.for_each(|vertex| list.push(vertex));
        list
    }
}

impl Mesh {
    pub fn with_deformer(self, deformer: Option<Box<Deformer>>) -> Self {
        Self { deformer, ..self }
    }

    pub fn in_space(self, space: MeshSpace) -> Self {
        Self { space, ..self }
    }

    pub(super) fn corners(&self, triangle: usize) -> [DVec3; 3] {
        self.triangles.at(triangle).map(|vertex| self.vertices[vertex as usize].position())
    }

    /// The vertex at `index`, with its colour and its texture coordinates.
    #[inline]
    pub fn textured(&self, index: u32) -> TexturedVertex {
        let uv = |slot: usize| self.paint.uvs[slot].get(index as usize).copied().unwrap_or(NO_UV);
        let colour = self.paint.colours.get(index as usize).copied().unwrap_or(WHITE);
        TexturedVertex { vertex: self.vertices[index as usize], colour, uvs: [uv(0), uv(1)] }
    }

    /// The search tree over its triangles. The first call builds it, or takes it from `cache`.
    pub(super) fn tree(&self, cache: Option<&Cache>) -> &Hierarchy {
        self.tree.get_or_init(|| {
            let count = self.triangles.len();
            let build = || Hierarchy::new(count, self.bounds, |triangle| Bounds::around(self.corners(triangle)));
            match cache.filter(|_| count >= LEAST_TRIANGLES_FOR_A_CACHED_TREE) {
                Some(cache) => Hierarchy::cached(cache, self.key(), build),
                None => build(),
            }
        })
    }

    /// A hash of its vertices and its triangles.
    pub(super) fn key(&self) -> Key {
        let [base_uvs, glow_uvs] = self.paint.uvs.each_ref().map(|uvs| bytemuck::cast_slice(uvs));
        let colours = self.paint.colours.as_flattened();
        Key::of(&[bytemuck::cast_slice(&self.vertices), colours, base_uvs, glow_uvs, self.triangles.bytes()])
    }

    pub fn new(VertexList { vertices, paint }: VertexList, triangles: Vec<[u32; 3]>, material: usize) -> Self {
        Self {
            bounds: Bounds::around(vertices.iter().map(LevelVertex::position)),
            triangles: Indices::new(triangles, vertices.len()),
            vertices,
            paint,
            material,
            space: MeshSpace::default(),
            tree: Tree::default(),
            deformer: None,
        }
    }
}
