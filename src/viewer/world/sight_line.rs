//! What stands in the way of a line of sight. Unlike a collision, sight passes through all that is not drawn solid:
//! glass, the holes in a masked texture, and the backs of one-sided faces.

use std::ops::Range;
use std::sync::Arc;

use glam::{DAffine3, DVec2, DVec3};

use super::level::{Instance, Level};
use super::material::{Alpha, Material, Wrap};
use super::mesh::Mesh;
use super::names::TriangleId;
use super::posed::{PosedLevel, PosedMesh};
use super::search::Scenery;
use super::tree::Query;
use super::triangle::Triangle;
use super::vertex::TexturedVertex;
use crate::viewer::math::Bounds;

/// A blended surface hides what is behind it if it is at least this opaque.
const HIDING_OPACITY: f64 = 0.9;
/// A highlight covers at most this many triangles of a mesh.
const MOST_LIT: usize = 20_000;

/// A triangle that blocks a line of sight.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Obstacle {
    /// The index of its level.
    pub level: usize,
    pub triangle: TriangleId,
    pub spot: DVec3,
}

/// The query for any triangle that hides the end of a line from its start.
struct SightLine<'a> {
    level: &'a Level,
    ignored: &'a [usize],
    from: DVec3,
    way: DVec3,
    is_mirrored: bool,
    found: Option<(TriangleId, DVec3)>,
}

impl Query for SightLine<'_> {
    fn rank(&self, bounds: &Bounds) -> Option<f64> {
        self.found.is_none().then(|| bounds.entry(self.from, self.way, 1.0))?
    }

    fn enters(&mut self, instance: usize, is_mirrored: bool) -> bool {
        self.is_mirrored = is_mirrored;
        self.ignored.binary_search(&instance).is_err()
    }

    fn meet(&mut self, triangle: Triangle, id: TriangleId) {
        let Some(share) = triangle.ray_distance(self.from, self.way).filter(|&share| share < 1.0) else { return };
        let is_front = triangle.normal().is_some_and(|normal| (normal.dot(self.way) < 0.0) != self.is_mirrored);
        let spot = self.from + self.way * share;
        if (is_front || self.level.material_of(id).is_double_sided) && is_solid_at(self.level, &triangle, id, spot) {
            self.found = Some((id, spot));
        }
    }
}

/// Whether a `triangle` of `level` is opaque enough at `spot` to hide what is behind it.
pub(super) fn is_solid_at(level: &Level, triangle: &Triangle, id: TriangleId, spot: DVec3) -> bool {
    let mesh = &level.meshes[level.instances[id.instance].mesh];
    let material = level.material_of(id);
    let corners = || mesh.triangles.at(id.triangle).map(|corner| mesh.textured(corner));
    match material.alpha {
        Alpha::Opaque => true,
        Alpha::Mask(cutoff) => opacity(level, material, corners(), triangle.weights_at(spot)) >= cutoff.into(),
        Alpha::Blend => opacity(level, material, corners(), triangle.weights_at(spot)) >= HIDING_OPACITY,
    }
}

/// The opacity at the point of a triangle that has these `weights` of its corners.
fn opacity(level: &Level, material: &Material, corners: [TexturedVertex; 3], weights: DVec3) -> f64 {
    let of_corners = DVec3::from(corners.map(|corner| f64::from(corner.colour[3]) / 255.0)).dot(weights);
    let of_texture = material.textures[0].map_or(1.0, |texture| {
        let uv: DVec2 = (0..3).map(|at| DVec2::from(corners[at].uvs[0].map(f64::from)) * weights[at]).sum();
        let image = &level.images[texture.image];
        let [column, row] = [0, 1].map(|axis| {
            let size = image.size[axis];
            let share = match texture.wrap[axis] {
                Wrap::Repeat => uv[axis].rem_euclid(1.0),
                Wrap::Mirror => 1.0 - (uv[axis].rem_euclid(2.0) - 1.0).abs(),
                Wrap::Clamp => uv[axis],
            };
            ((share * f64::from(size)) as usize).min(size as usize - 1)
        });
        f64::from(image.opacity_at(column, row)) / 255.0
    });
    f64::from(material.colour[3]) * of_corners * of_texture
}

/// The query that collects the triangles of one object.
struct Object {
    span: Range<TriangleId>,
    near: DVec3,
    found: Vec<Triangle>,
}

impl Query for Object {
    fn rank(&self, bounds: &Bounds) -> Option<f64> {
        (self.found.len() < MOST_LIT).then(|| bounds.distance_to(self.near))
    }

    fn enters(&mut self, instance: usize, _: bool) -> bool {
        (self.span.start.instance..=self.span.end.instance).contains(&instance)
    }

    fn meet(&mut self, triangle: Triangle, id: TriangleId) {
        self.found.extend(self.span.contains(&id).then_some(triangle));
    }
}

impl Scenery<'_> {
    /// Something that hides `to` from `from`, if anything does. `ignored` is a level, and those of its instances that
    /// do not count, in order.
    pub fn obstacle(&self, from: DVec3, to: DVec3, ignored: Option<(&Level, &[usize])>) -> Option<Obstacle> {
        self.levels.iter().enumerate().find_map(|(index, placed)| {
            let level = &*placed.level;
            let ignored =
                ignored.filter(|(own, _)| std::ptr::eq(*own, level)).map_or(&[][..], |(_, instances)| instances);
            let mut line = SightLine { level, ignored, from, way: to - from, is_mirrored: false, found: None };
            self.search(index, &mut line);
            line.found.map(|(triangle, spot)| Obstacle { level: index, triangle, spot })
        })
    }

    /// The triangle that is nearest to `place`.
    pub fn nearest_obstacle(&self, place: DVec3) -> Option<Obstacle> {
        let (level, spot, triangle) = self.nearest_triangle(place, f64::INFINITY, None)?;
        Some(Obstacle { level: self.levels.iter().position(|own| std::ptr::eq(&*own.level, level))?, triangle, spot })
    }

    /// A thin, glowing coat over the object that `obstacle` is a part of. It stands `metres` off both sides of the
    /// surface, and has the sRGB and opacity `colour`.
    pub fn highlight(&self, obstacle: &Obstacle, metres: f64, colour: [f32; 4]) -> Option<PosedLevel> {
        let span = self.levels.get(obstacle.level)?.level.mesh_names.span_of(obstacle.triangle);
        let mut object = Object { span, near: obstacle.spot, found: Vec::new() };
        self.search(obstacle.level, &mut object);
        let coats = object.found.iter().filter_map(|triangle| {
            let lift = triangle.normal()? * metres;
            let [a, b, c] = triangle.0.map(|corner| corner - obstacle.spot);
            Some([a + lift, b + lift, c + lift, a - lift, c - lift, b - lift])
        });
        let vertex = |position| TexturedVertex::new(position, DVec3::ZERO, [1.0; 4], [[0.0; 2]; 2]);
        let vertices: Vec<_> = coats.flatten().map(vertex).collect();
        let triangles: Vec<_> =
            (0..vertices.len() as u32).step_by(3).map(|first| [first, first + 1, first + 2]).collect();
        let level = Level {
            meshes: vec![(!triangles.is_empty()).then(|| Mesh::new(vertices.into_iter().collect(), triangles, 0))?],
            instances: vec![Instance { mesh: 0, level_from_mesh: DAffine3::IDENTITY }],
            materials: vec![Material { colour, alpha: Alpha::Blend, is_unlit: true, ..Material::default() }],
            ..Level::default()
        };
        let meshes = vec![PosedMesh::at_rest(&level, 0)];
        Some(PosedLevel { level: Arc::new(level), world_from_level: DAffine3::from_translation(obstacle.spot), meshes })
    }
}
