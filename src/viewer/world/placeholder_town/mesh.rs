//! The builder of the placeholder town's mesh, with the few shapes that the town is made of.

use std::collections::BTreeMap;
use std::f64::consts::TAU;

use glam::{DVec2, DVec3};

use super::Setting;
use super::site::{Lot, Site, WATER_LEVEL, lot_at};
use crate::viewer::math::Bounds;
use crate::viewer::world::{Chunk, Role, Scene, Vertex};

/// An sRGB colour, as `0xRRGGBB`.
pub type Colour = u32;

/// A chunk is this many lots across.
const CHUNK_LOTS: i32 = 4;

/// A colour, with a grid of panes over it.
#[derive(Clone, Copy)]
pub struct Paint {
    pub colour: Colour,
    pub pane_colour: Colour,
    /// The size of one cell of the grid.
    pub cell: DVec2,
    /// The share of the cell that the pane fills.
    pub fill: [f64; 2],
    pub variation: f64,
    pub is_window: bool,
}

impl Paint {
    pub const fn plain(colour: Colour) -> Self {
        Self::tiles(colour, colour, DVec2::ONE, 0.0)
    }

    pub const fn tiles(joint: Colour, tile: Colour, cell: DVec2, variation: f64) -> Self {
        Self { colour: joint, pane_colour: tile, cell, fill: [0.95, 0.95], variation, is_window: false }
    }

    pub const fn windows(wall: Colour, cell: DVec2) -> Self {
        Self { colour: wall, pane_colour: 0x3F_5670, cell, fill: [0.38, 0.5], variation: 0.8, is_window: true }
    }
}

#[derive(Default)]
pub struct Mesh {
    vertices: Vec<Vertex>,
    chunks: BTreeMap<(Role, Lot), Vec<u32>>,
    current: Option<(Role, Lot)>,
    solids: Vec<Bounds>,
}

fn byte(share: f64) -> u8 {
    (share * 255.0).round() as u8
}

fn with_fourth(colour: Colour, fourth: f64) -> [u8; 4] {
    let [_, red, green, blue] = colour.to_be_bytes();
    [red, green, blue, byte(fourth)]
}

impl Mesh {
    /// Starts an object at `place`. The faces that follow go into the chunk for that place and role.
    pub fn begin(&mut self, role: Role, place: DVec3) {
        self.current = Some((role, lot_at(place).map(|index| index.div_euclid(CHUNK_LOTS))));
    }

    /// Starts an object that fills `bounds`. Returns `false`, and starts nothing, if the route comes within `margin` of
    /// it.
    pub fn claim(&mut self, site: &Site, role: Role, bounds: Bounds, margin: f64) -> bool {
        let is_clear = site.is_clear(&bounds, margin);
        if is_clear {
            self.begin(role, bounds.centre());
            self.solids.push(bounds);
        }
        is_clear
    }

    pub fn take_solids(&mut self) -> Vec<Bounds> {
        std::mem::take(&mut self.solids)
    }

    /// A flat convex face, counter-clockwise from outside. Its grid starts at `anchor` and runs along its first edge.
    pub fn anchored_face(&mut self, corners: &[DVec3], anchor: DVec3, paint: Paint) {
        let across = (corners[1] - corners[0]).normalize_or_zero();
        let normal = across.cross(corners[corners.len() - 1] - corners[0]).normalize_or_zero();
        let up = normal.cross(across);
        // Each face's grid is shifted by whole cells, so that the panes of different faces get different shades.
        let shift = (anchor.dot(DVec3::new(7.0, 3.0, 11.0)) % 64.0).round();
        let first = self.vertices.len() as u32;
        self.vertices.extend(corners.iter().map(|&corner| {
            let grid = DVec2::new((corner - anchor).dot(across), (corner - anchor).dot(up)) / paint.cell + shift;
            // The foot of a wall sees less of the sky.
            let sky = if corner.y <= 0.0 && normal.y < 0.5 { 0.55 } else { 1.0 };
            Vertex {
                position: corner.as_vec3().to_array(),
                grid: grid.as_vec2().to_array(),
                normal: normal.extend(0.0).to_array().map(|part| (part * 127.0).round() as i8),
                colour: with_fourth(paint.colour, sky),
                pane_colour: with_fourth(paint.pane_colour, paint.variation),
                pane_shape: [byte(paint.fill[0]), byte(paint.fill[1]), byte(paint.is_window.into()), 0],
            }
        }));
        let fan = (2..corners.len() as u32).flat_map(|corner| [first, first + corner - 1, first + corner]);
        self.chunks.entry(self.current.unwrap_or((Role::Ground, [0, 0]))).or_default().extend(fan);
    }

    pub fn face(&mut self, corners: &[DVec3], paint: Paint) {
        self.anchored_face(corners, corners[0], paint);
    }

    /// An upright face that rises `height` from a line, left to right as seen from outside, in whole cells.
    pub fn wall(&mut self, left: DVec3, right: DVec3, height: f64, paint: Paint) {
        let size = DVec2::new(left.distance(right), height);
        let cell = size / (size / paint.cell).round().max(DVec2::ONE);
        self.face(&[left, right, right + DVec3::Y * height, left + DVec3::Y * height], Paint { cell, ..paint });
    }

    pub fn walls(&mut self, bounds: Bounds, paint: Paint) {
        let ring = footprint(bounds, bounds.min.y);
        for side in 0..4 {
            self.wall(ring[side], ring[(side + 1) % 4], bounds.size().y, paint);
        }
    }

    /// A box with a top, and with an underside if it is off the ground.
    pub fn block(&mut self, bounds: Bounds, paint: Paint) {
        self.walls(bounds, paint);
        self.face(&footprint(bounds, bounds.max.y), paint);
        if bounds.min.y > 0.0 {
            let [a, b, c, d] = footprint(bounds, bounds.min.y);
            self.face(&[d, c, b, a], paint);
        }
    }

    /// A solid of `sides` flat sides round an upright axis. `profile` is its radius at each height, from the bottom.
    pub fn lathe(&mut self, foot: DVec3, profile: &[(f64, f64)], sides: u32, turn: f64, paint: Paint) {
        let corner = |side: u32, (radius, height): (f64, f64)| {
            let (sin, cos) = ((f64::from(side) + 0.5 + turn) * TAU / f64::from(sides)).sin_cos();
            foot + DVec3::new(sin * radius, height, cos * radius)
        };
        for (&low, &high) in profile.iter().zip(&profile[1..]) {
            for side in 0..sides {
                let [a, b, c, d] =
                    [corner(side, low), corner(side + 1, low), corner(side + 1, high), corner(side, high)];
                match (low.0, high.0) {
                    (0.0, _) => self.face(&[c, d, a], paint),
                    (_, 0.0) => self.face(&[a, b, c], paint),
                    _ => self.face(&[a, b, c, d], paint),
                }
            }
        }
    }

    pub fn finish(self, site: &Site) -> Scene {
        let mut indices = Vec::new();
        let chunk = |((role, _), own): ((Role, Lot), Vec<u32>)| {
            let start = indices.len() as u32;
            indices.extend(&own);
            let corners = own.iter().map(|&index| self.vertices[index as usize].position.map(f64::from).into());
            Chunk { role, bounds: Bounds::around(corners), indices: start..indices.len() as u32 }
        };
        let chunks = self.chunks.into_iter().map(chunk).collect();
        Scene {
            origin: site.origin,
            unit_metres: site.unit_metres,
            water_level: (site.setting == Setting::Canal).then_some(WATER_LEVEL),
            haze_units: 48.0,
            levels: Vec::new(),
            vertices: self.vertices,
            indices,
            chunks,
        }
    }
}

/// The corners of `bounds` at `height`, counter-clockwise from above.
pub fn footprint(Bounds { min, max }: Bounds, height: f64) -> [DVec3; 4] {
    [(min.x, max.z), (max.x, max.z), (max.x, min.z), (min.x, min.z)].map(|(x, z)| DVec3::new(x, height, z))
}

/// The box that stands on `foot`, reaches `radius` to each side, and is `height` tall.
pub fn upright(foot: DVec3, radius: f64, height: f64) -> Bounds {
    Bounds { min: foot - DVec3::new(radius, 0.0, radius), max: foot + DVec3::new(radius, height, radius) }
}
