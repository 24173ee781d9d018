//! A designer's own level: meshes, where each stands, and what it is painted with.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use glam::{DAffine3, DVec3};

use super::detail::Part;
use super::rig::{LevelCamera, Rig};
use super::search::Tree;
use super::{Derived, MeshNames};
use crate::math::Bounds;

#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
pub struct LevelVertex {
    pub position: [f32; 3],
    /// Zero for a face that is shaded flat.
    pub normal: [i8; 4],
    /// sRGB and opacity.
    pub colour: [u8; 4],
    /// In the base colour's texture and in the emissive one, from the top left.
    pub uvs: [[f32; 2]; 2],
}

impl LevelVertex {
    /// `colour` is sRGB and opacity, from 0 to 1.
    pub fn new(position: DVec3, normal: DVec3, colour: [f64; 4], uvs: [[f32; 2]; 2]) -> Self {
        Self {
            position: position.as_vec3().to_array(),
            normal: normal.normalize_or_zero().extend(0.0).to_array().map(|part| (part * 127.0).round() as i8),
            colour: colour.map(|part| (part * 255.0).round() as u8),
            uvs,
        }
    }

    pub fn position(&self) -> DVec3 {
        self.position.map(f64::from).into()
    }
}

/// Triangles of one material. It has at least one, and no vertex that none of them uses.
#[derive(Clone, Debug, PartialEq)]
pub struct Mesh {
    pub vertices: Vec<LevelVertex>,
    pub triangles: Vec<[u32; 3]>,
    pub material: usize,
    pub bounds: Bounds,
    pub tree: Tree,
}

impl Mesh {
    pub fn new(vertices: Vec<LevelVertex>, triangles: Vec<[u32; 3]>, material: usize) -> Self {
        Self {
            bounds: Bounds::around(vertices.iter().map(LevelVertex::position)),
            vertices,
            triangles,
            material,
            tree: Tree::default(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Instance {
    pub mesh: usize,
    pub level_from_mesh: DAffine3,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Alpha {
    Opaque,
    /// What is less opaque than this is cut out.
    Mask(f32),
    Blend,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Wrap {
    Repeat,
    Mirror,
    Clamp,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Texture {
    pub image: usize,
    pub wrap: [Wrap; 2],
    /// Whether its texels show as squares from close by.
    pub is_pixelated: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Material {
    /// sRGB and opacity.
    pub colour: [f32; 4],
    /// sRGB.
    pub emissive: [f32; 3],
    /// The base colour's, and the emissive one.
    pub textures: [Option<Texture>; 2],
    pub alpha: Alpha,
    pub is_double_sided: bool,
    pub is_unlit: bool,
}

impl Default for Material {
    /// A light grey, since white would lose its form in the sun.
    fn default() -> Self {
        Self {
            colour: [0.85, 0.85, 0.85, 1.0],
            emissive: [0.0; 3],
            textures: [None; 2],
            alpha: Alpha::Opaque,
            is_double_sided: false,
            is_unlit: false,
        }
    }
}

/// One size of an image: sRGB and opacity, in rows from the top.
#[derive(Clone, Debug, PartialEq)]
pub struct Mip {
    pub width: u32,
    pub height: u32,
    pub rgba: Vec<u8>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct SceneInfo {
    pub name: String,
    pub has_camera: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct AnimationInfo {
    pub name: String,
    /// The time of its last key.
    pub duration_seconds: f64,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Level {
    pub meshes: Vec<Mesh>,
    pub instances: Vec<Instance>,
    pub materials: Vec<Material>,
    /// Each from its full size down to one texel.
    pub images: Vec<Vec<Mip>>,
    pub cameras: Vec<LevelCamera>,
    pub rig: Rig,
    pub mesh_names: MeshNames,
    /// All that a glTF has, whether or not they are shown.
    pub scenes: Vec<SceneInfo>,
    pub animations: Vec<AnimationInfo>,
    /// The index of the scene that is shown, if that is not the file's default.
    pub chosen_scene: Option<usize>,
    /// What the file has and flyrail does not show.
    pub skipped: Vec<String>,
    /// Of every vertex that is drawn, once [`measure`](Self::measure) has run. `None` if none is.
    pub bounds: Option<Bounds>,
    pub tree: Tree,
    pub detail: Derived<Vec<Vec<Part>>>,
}

impl Level {
    /// Every instance counts.
    pub fn triangle_count(&self) -> usize {
        self.instances.iter().map(|instance| self.meshes[instance.mesh].triangles.len()).sum()
    }

    pub fn measure(&mut self) {
        let mut whole: Option<Bounds> = None;
        for &Instance { mesh, level_from_mesh } in &self.instances {
            let (mesh, rough) = (&self.meshes[mesh], self.meshes[mesh].bounds.moved(level_from_mesh));
            // The turned box is larger than the turned mesh, but shows which meshes cannot matter.
            if whole.is_none_or(|whole| whole.union(rough) != whole) {
                let own = Bounds::around(
                    mesh.vertices.iter().map(|vertex| level_from_mesh.transform_point3(vertex.position())),
                );
                whole = Some(whole.map_or(own, |whole| whole.union(own)));
            }
        }
        self.bounds = whole;
    }
}

/// A level, standing in the world.
#[derive(Clone, Debug, PartialEq)]
pub struct PlacedLevel {
    pub level: Arc<Level>,
    /// It turns by right angles only, so a box stays a box.
    pub world_from_level: DAffine3,
}

impl PlacedLevel {
    /// The box around nearly all of its vertices, which leaves out a plain ground or sky that reaches far beyond them.
    pub fn detail_bounds(&self) -> Option<Bounds> {
        let Level { meshes, instances, .. } = &*self.level;
        let stride = instances.iter().map(|instance| meshes[instance.mesh].vertices.len()).sum::<usize>() / 20_000 + 1;
        let all = instances
            .iter()
            .flat_map(|instance| meshes[instance.mesh].vertices.iter().map(move |vertex| (instance, vertex)));
        let mut sample: Vec<_> = all
            .step_by(stride)
            .map(|(instance, vertex)| instance.level_from_mesh.transform_point3(vertex.position()))
            .collect();
        let (mut bounds, last) = (self.level.bounds?, sample.len().checked_sub(1)?);
        for axis in 0..3 {
            sample.sort_unstable_by(|a, b| a[axis].total_cmp(&b[axis]));
            (bounds.min[axis], bounds.max[axis]) = (sample[last / 50][axis], sample[last - last / 50][axis]);
        }
        Some(bounds.moved(self.world_from_level))
    }

    pub fn bounds(&self) -> Option<Bounds> {
        self.level.bounds.map(|bounds| bounds.moved(self.world_from_level))
    }
}
