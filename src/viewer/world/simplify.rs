//! Makes the coarser versions of one part of a mesh, each from the one before.
//!
//! A step collapses edges, which means merging the two ends of an edge. It prefers those that change the shape, the
//! vertex colours and the texture coordinates least, removes about half of the triangles, and reports how far the
//! surface moved. The first steps have most of the triangles, so they are made by `clustering`, which is several times
//! as quick as `meshopt`. That cannot simplify along a seam, so `meshopt` takes over once seams matter.
//!
//! The steps' errors are combined as the root of the sum of their squares, which is an estimate and not a strict bound.
//! Simplifying ends when the part averages at most 32 triangles for each connected surface, or when a step removes less
//! than a fifth of the triangles. No step may have an error above an eighth of the part's diagonal.
//!
//! Open edges, which belong to only one of the part's triangles, never move. Neighbouring parts therefore meet without
//! a crack, whichever versions are drawn. For the same reason foliage cards (flat quads with a picture of leaves) are
//! never simplified: all of a card's vertices lie on open edges.

use glam::Vec3A;
use meshopt::SimplifyOptions;

use super::clustering::Surface;
use super::material::Material;
use super::patch::Patch;
use super::surfaces;
use super::vertex::TexturedVertex;
use crate::viewer::math::Bounds;

/// A surface with no more triangles than this is not simplified, because there is too little to gain.
const FEWEST: usize = 32;

/// A texture is often wrapped round its part, and so is about this many times as long as the part is wide.
const WRAPPING: f32 = 3.0;

/// One version of a part, while the next is made from it.
pub struct PartVersion {
    /// Each vertex's index in the mesh.
    pub in_mesh: Vec<u32>,
    pub vertices: Vec<TexturedVertex>,
    pub triangles: Vec<[u32; 3]>,
}

/// A vertex attribute that the simplifier should preserve. A change in it, times its weight, counts as a movement by
/// that share of the part's size.
struct Channel {
    /// 0 to 3 are the colour's components, and 4 to 7 the texture coordinates.
    index: usize,
    weight: f32,
}

fn value(vertex: &TexturedVertex, channel: usize) -> f32 {
    match channel {
        ..4 => f32::from(vertex.colour[channel]) / 255.0,
        _ => vertex.uvs.as_flattened()[channel - 4],
    }
}

impl PartVersion {
    /// The coarser versions, from finest to coarsest, each with its error in the mesh's units. The shape lies within
    /// `bounds`, and has this many connected `surfaces`.
    pub fn coarser_versions(mut self, bounds: Bounds, surfaces: usize, material: &Material) -> Vec<(f64, Patch)> {
        let channels = self.channels(material);
        let mut versions = Vec::new();
        let mut error = 0.0;
        while self.triangles.len() > FEWEST * surfaces {
            let paint = self.paint(&channels);
            let most_error = bounds.size().length() / 8.0;
            let is_useful = |(fewer, error): &(Vec<[u32; 3]>, f64)| {
                (1..=self.triangles.len() * 4 / 5).contains(&fewer.len()) && *error <= most_error
            };
            let quick = self.clustered(bounds, &paint).filter(is_useful);
            let step = quick.or_else(|| self.collapsed(&paint, most_error).filter(is_useful));
            let Some((fewer, own_error)) = step else { break };
            error = f64::hypot(error, own_error);
            let Patch { vertices: kept, triangles } = Patch::new(&fewer);
            self = Self {
                in_mesh: kept.iter().map(|&at| self.in_mesh[at as usize]).collect(),
                vertices: kept.iter().map(|&at| self.vertices[at as usize]).collect(),
                triangles: triangles.iter().map(|corners| corners.map(u32::from)).collect(),
            };
            versions.push((error, Patch { vertices: self.in_mesh.clone(), triangles }));
        }
        versions
    }

    /// The channels that vary and can be seen.
    fn channels(&self, material: &Material) -> Vec<Channel> {
        let has_colours = self.vertices.iter().any(|own| own.colour != self.vertices[0].colour);
        let is_seen = |&index: &usize| if index < 4 { has_colours } else { material.textures[index / 2 - 2].is_some() };
        let channel = |index: usize| {
            let values = || self.vertices.iter().map(|vertex| value(vertex, index));
            let spread = values().fold(f32::MIN, f32::max) - values().fold(f32::MAX, f32::min);
            let weight = if index < 4 { 1.0 } else { WRAPPING / spread.max(1e-6) };
            (spread > 0.0 && spread.is_finite()).then_some(Channel { index, weight })
        };
        (0..8).filter(is_seen).filter_map(channel).collect()
    }

    /// For each of `channels`, its weighted value at each vertex.
    fn paint(&self, channels: &[Channel]) -> Vec<Vec<f32>> {
        let values =
            |channel: &Channel| self.vertices.iter().map(|own| value(own, channel.index) * channel.weight).collect();
        channels.iter().map(values).collect()
    }

    /// The triangles and the error after clustering.
    fn clustered(&self, bounds: Bounds, paint: &[Vec<f32>]) -> Option<(Vec<[u32; 3]>, f64)> {
        let size = bounds.size().max_element() as f32;
        let corner = bounds.min.as_vec3a();
        let positions: Vec<_> =
            self.vertices.iter().map(|own| (Vec3A::from(own.vertex.position) - corner) / size).collect();
        let (fewer, error) = Surface { positions: &positions, paint, triangles: &self.triangles }.clustered()?;
        Some((fewer, f64::from(error * size)))
    }

    /// The triangles and the error after collapsing edges until half of the triangles are left.
    fn collapsed(&self, paint: &[Vec<f32>], most_error: f64) -> Option<(Vec<[u32; 3]>, f64)> {
        let by_vertex = (0..self.vertices.len()).flat_map(|vertex| paint.iter().map(move |values| values[vertex]));
        let mut error = 0.0;
        let fewer = meshopt::simplify_with_attributes_and_locks(
            self.triangles.as_flattened(),
            &surfaces::adapter(&self.vertices)?,
            &Vec::from_iter(by_vertex),
            &vec![1.0; paint.len()],
            size_of::<f32>() * paint.len(),
            &vec![false; self.vertices.len()],
            self.triangles.len() / 2 * 3,
            most_error as f32,
            SimplifyOptions::LockBorder | SimplifyOptions::ErrorAbsolute,
            Some(&mut error),
        );
        Some((fewer.as_chunks().0.to_vec(), error.into()))
    }
}
