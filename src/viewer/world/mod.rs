//! The scenery that the cameras look at: either the user's levels, or the placeholder town in chunks that can be
//! culled.

mod ball;
mod bone;
mod clustering;
mod deformer;
pub mod detail;
mod enclosure;
pub mod figure;
mod hidden;
mod image;
mod indices;
mod level;
mod load;
mod material;
mod mesh;
mod mesh_groups;
mod mesh_space;
mod mipmaps;
mod moving_parts;
mod names;
mod node_list;
pub mod patch;
mod placed;
mod placeholder_town;
mod posed;
mod posing;
pub mod rig;
mod search;
mod sight_line;
mod simplify;
mod surfaces;
mod texel_density;
mod tree;
mod triangle;
mod vertex;

use std::ops::Range;
use std::sync::OnceLock;

use bytemuck::{Pod, Zeroable};
use glam::DVec3;

use crate::viewer::math::Bounds;

pub use ball::Sweep;
pub use deformer::{Deformer, Displacement};
pub use enclosure::{Cover, Enclosure, Survey};
pub use hidden::MOST_HIDDEN;
pub use image::{Image, ImageSource};
pub use level::{AnimationInfo, Instance, Level, SceneInfo};
pub use load::LoadCounter;
pub use material::{Alpha, Material, Texture, Wrap};
pub use mesh::{Mesh, VertexList};
pub use mesh_groups::DrawLoad;
pub use mesh_space::MeshSpace;
pub use mipmaps::Mip;
pub use moving_parts::Clock;
pub use names::TriangleId;
pub use node_list::NodeList;
pub use placed::{NodeGroup, PlacedLevel};
pub use placeholder_town::{PlaceholderTown, Setting};
pub use posed::{Deformation, PosedLevel, PosedMesh};
pub use search::Scenery;
pub use sight_line::Obstacle;
pub use texel_density::texels_per_unit;
pub use tree::{Query, Tree, morton_coder};
pub use triangle::Triangle;
pub use vertex::{LevelVertex, TexturedVertex};

/// A cached value that is computed when it is first needed. It follows from its owner's other fields, so it is ignored
/// when two owners are compared.
#[derive(Clone)]
pub struct Derived<T>(OnceLock<T>);

impl<T> Derived<T> {
    pub fn get_or_init(&self, make: impl FnOnce() -> T) -> &T {
        self.0.get_or_init(make)
    }
}

impl<T> Default for Derived<T> {
    fn default() -> Self {
        Self(OnceLock::new())
    }
}

impl<T> PartialEq for Derived<T> {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl<T> std::fmt::Debug for Derived<T> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("Derived")
    }
}

/// A corner of a flat face of the placeholder town. A face is painted with a grid of panes, such as windows or paving
/// stones, which the shader draws from these few numbers.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
pub struct Vertex {
    /// In the scene's own coordinates.
    pub position: [f32; 3],
    /// The place in the grid; a pane is 1 by 1.
    pub grid: [f32; 2],
    pub normal: [i8; 4],
    /// The sRGB colour between the panes, and how much of the sky's light reaches the corner.
    pub colour: [u8; 4],
    /// The sRGB colour of a pane, and how much it varies from one to the next.
    pub pane_colour: [u8; 4],
    /// The share of its cell that a pane fills across and up, and how strongly it is framed as a window.
    pub pane_shape: [u8; 4],
}

/// The role of a chunk of the placeholder town, which decides the render passes that draw it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    /// Casts a shadow, and shows in the water.
    Waterside,
    /// Casts a shadow.
    Inland,
    /// Too far away to cast a shadow or to show in the water.
    Skyline,
    /// Lies under all else, so it is drawn last.
    Ground,
}

/// Nearby triangles of the placeholder town, which are culled together.
#[derive(Clone, Debug, PartialEq)]
pub struct Chunk {
    pub role: Role,
    /// In the scene's own coordinates.
    pub bounds: Bounds,
    pub indices: Range<u32>,
}

/// All the scenery that is drawn. A scene has its own origin and unit, which keep `f32` coordinates precise however
/// large it is and wherever it lies in the world.
#[derive(Clone, Debug, PartialEq)]
pub struct Scene {
    /// The world position of its own origin, which is on the ground.
    pub origin: DVec3,
    /// The length of its own unit, which is about the width of a house or a room.
    pub unit_metres: f64,
    /// The height, in its own coordinates, of the water that shows wherever there is no ground.
    pub water_level: Option<f64>,
    /// The distance that halves a colour's contrast, in its own units.
    pub haze_units: f64,
    pub levels: Vec<PlacedLevel>,
    pub vertices: Vec<Vertex>,
    pub indices: Vec<u32>,
    pub chunks: Vec<Chunk>,
}

impl Scene {
    /// A scene of only `levels`, which lie within `bounds`. `path_metres` is the size of the path through them, if
    /// there is one.
    pub fn of_levels(levels: Vec<PlacedLevel>, bounds: Bounds, path_metres: Option<f64>) -> Self {
        let across = Some(bounds.size().length()).filter(|&across| across > 1e-12).unwrap_or(10.0);
        let unit_metres = path_metres.map_or(across / 30.0, |path| (path / 10.0).clamp(across / 1000.0, across / 12.0));
        Self {
            origin: bounds.centre().with_y(bounds.min.y),
            unit_metres,
            water_level: None,
            haze_units: across.max(path_metres.unwrap_or(0.0)) * 4.0 / unit_metres,
            levels,
            vertices: Vec::new(),
            indices: Vec::new(),
            chunks: Vec::new(),
        }
    }

    /// A world position in the scene's own coordinates.
    pub fn local(&self, world: DVec3) -> DVec3 {
        (world - self.origin) / self.unit_metres
    }
}
