//! Tells whether a place is inside a solid or under the ground, from the faces that are seen there.
//!
//! A level is seldom watertight. Its buildings have no bottoms, its blocks overlap and its ground is one sheet, so
//! counting the crossings along a ray does not work. Rays are cast all round instead, and each notes whether the first
//! solid face that it meets is a front or a back:
//!
//! 1. Two rays go up, and two go sideways. Nearly every free place sees no back with them, and needs no more.
//! 2. A place is under the ground if it sees backs above it, and nothing to stand on below. Under a canopy, it would.
//! 3. A place is within a shell if it sees backs all round, apart from a floor or a roof that cuts into it.
//! 4. A shell may still be a sky or a room whose faces point outward. A vast one over a floor is a sky. One that is
//!    drawn from both sides, as every OBJ is, is a room if it has an opening or holds something. Those can be small, so
//!    they are looked for with many more rays.
//!
//! Every doubt is settled in favour of free space. So this misses a two-sided solid with another object wholly inside
//! it.

use std::collections::{BTreeMap, BTreeSet};
use std::f64::consts::TAU;

use glam::DVec3;

use super::level::Level;
use super::names::TriangleId;
use super::placed::PlacedLevel;
use super::search::Scenery;
use super::sight_line::is_solid_at;
use super::tree::Query;
use super::triangle::Triangle;
use crate::viewer::math::{Bounds, sphere_directions};

/// The first directions that are tried: two nearly straight up, and two level ones. None is in line with an axis.
const FIRST_RAYS: [DVec3; 4] = [
    DVec3::new(0.168, 0.96, 0.224),
    DVec3::new(-0.224, 0.96, -0.168),
    DVec3::new(0.96, 0.0, 0.28),
    DVec3::new(-0.28, 0.0, 0.96),
];
/// How many rays are level, how many go all round, and how many look for an opening or for contents.
const LEVEL_RAYS: usize = 12;
const RAYS: u32 = 48;
const FINE_RAYS: u32 = 1024;
/// No ray needs to go further than this many metres.
const FURTHEST_METRES: f64 = 1e7;
/// A place within this many metres of a face's plane is on it, and sees neither of its sides.
const ON_FACE_METRES: f64 = 1e-3;
/// A shell that is wider and higher than this is vast.
const VAST_METRES: [f64; 2] = [60.0, 15.0];
/// From under the ground, what lies further below than this, and than ten times the depth, is the bottom of the sky.
const VOID_METRES: f64 = 40.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cover {
    Ground,
    Solid,
}

/// What a place is under or inside of.
pub struct Enclosure<'a> {
    pub cover: Cover,
    /// The name of the mesh whose back is seen most, with a near back counting for more than a far one.
    pub mesh: Option<&'a str>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Side {
    Back,
    /// A back and a front in one place: where two blocks touch, or where a face is doubled to show from both sides.
    Both,
    /// A front that faces up.
    Floor,
    /// A front that faces down.
    Underside,
    /// An upright front.
    Front,
}

#[derive(Clone, Copy)]
struct Hit {
    side: Side,
    metres: f64,
    triangle: Triangle,
    level: usize,
    id: TriangleId,
}

struct Ray {
    direction: DVec3,
    hit: Option<Hit>,
}

impl Ray {
    fn sees(&self, side: Side) -> bool {
        self.hit.is_some_and(|hit| hit.side == side)
    }

    fn sees_shell(&self) -> bool {
        self.sees(Side::Back) || self.sees(Side::Both)
    }

    fn metres(&self) -> Option<f64> {
        self.hit.map(|hit| hit.metres)
    }
}

/// The query for the nearest solid back and the nearest solid front along a ray.
struct FirstFaces<'a> {
    level: (usize, &'a Level),
    from: DVec3,
    direction: DVec3,
    is_mirrored: bool,
    back: Option<Hit>,
    front: Option<Hit>,
    /// Just beyond the nearest face so far, so that another in the same place is met too.
    reach: f64,
}

impl Query for FirstFaces<'_> {
    fn rank(&self, bounds: &Bounds) -> Option<f64> {
        bounds.entry(self.from, self.direction, self.reach)
    }

    fn enters(&mut self, _: usize, is_mirrored: bool) -> bool {
        self.is_mirrored = is_mirrored;
        true
    }

    fn meet(&mut self, triangle: Triangle, id: TriangleId) {
        // Most triangles of a leaf are missed, which their box shows at a fraction of the cost.
        if self.rank(&Bounds::around(triangle.0).widened(1e-4)).is_none() {
            return;
        }
        let metres = triangle.ray_distance(self.from, self.direction).filter(|&metres| metres <= self.reach);
        let Some((metres, normal)) = metres.zip(metres.and_then(|_| triangle.normal())) else { return };
        let normal = if self.is_mirrored { -normal } else { normal };
        let height = -metres * normal.dot(self.direction);
        if height.abs() <= ON_FACE_METRES
            || !is_solid_at(self.level.1, &triangle, id, self.from + self.direction * metres)
        {
            return;
        }
        let (side, nearest) = match height {
            ..0.0 => (Side::Back, &mut self.back),
            _ if normal.y > 0.5 => (Side::Floor, &mut self.front),
            _ if normal.y < -0.5 => (Side::Underside, &mut self.front),
            _ => (Side::Front, &mut self.front),
        };
        if nearest.is_none_or(|nearest| metres < nearest.metres) {
            *nearest = Some(Hit { side, metres, triangle, level: self.level.0, id });
            self.reach = self.reach.min(metres * (1.0 + 1e-4) + 1e-4);
        }
    }
}

/// The query for the triangles that lie partly within a shell's box, and partly beside or above it.
struct Straddling {
    shell: Bounds,
    found: Vec<TriangleId>,
}

/// Whether `point` is beside or above the box of a `shell`. Below it does not count, since things sink into a floor.
fn is_outside(shell: &Bounds, point: DVec3) -> bool {
    shell.distance_to(point.with_y(point.y.max(shell.min.y))) > 0.0
}

impl Query for Straddling {
    fn rank(&self, bounds: &Bounds) -> Option<f64> {
        let reaches_out = is_outside(&self.shell, bounds.min) || is_outside(&self.shell, bounds.max);
        (reaches_out && self.shell.overlaps(bounds)).then_some(0.0)
    }

    fn meet(&mut self, triangle: Triangle, id: TriangleId) {
        self.found.extend(self.rank(&Bounds::around(triangle.0)).map(|_| id));
    }
}

/// The share of `rays` for which `holds` is true.
fn share<'a>(rays: impl IntoIterator<Item = &'a Ray>, holds: impl Fn(&Ray) -> bool) -> f64 {
    let (held, all) = rays.into_iter().fold((0, 0), |(held, all), ray| (held + u32::from(holds(ray)), all + 1));
    f64::from(held) / f64::from(all.max(1))
}

impl Scenery<'_> {
    fn ray(&self, from: DVec3, direction: DVec3) -> Ray {
        let (mut back, mut front, mut reach) = (None, None, FURTHEST_METRES);
        for (index, placed) in self.levels.iter().enumerate() {
            let level = (index, &*placed.level);
            let mut query = FirstFaces { level, from, direction, is_mirrored: false, back, front, reach };
            self.search(index, &mut query);
            FirstFaces { back, front, reach, .. } = query;
        }
        let hit = match [back, front].map(|hit| hit.filter(|hit| hit.metres <= reach)) {
            [Some(back), Some(_)] => Some(Hit { side: Side::Both, ..back }),
            [back, front] => back.or(front),
        };
        Ray { direction, hit }
    }

    /// Whether the first solid thing that a ray hits is the back of a face.
    pub fn meets_a_back(&self, from: DVec3, direction: DVec3) -> bool {
        self.ray(from, direction).sees(Side::Back)
    }

    /// The named object that a triangle of a level is a part of, as that level and the object's first triangle.
    fn object_of(&self, level: usize, triangle: TriangleId) -> (usize, TriangleId) {
        (level, self.levels[level].level.mesh_names.span_of(triangle).start)
    }

    /// The objects that reach into the box of a `shell` from outside.
    fn objects_across(&self, shell: Bounds) -> BTreeSet<(usize, TriangleId)> {
        let of_level = |level: usize| {
            let mut query = Straddling { shell, found: Vec::new() };
            self.search(level, &mut query);
            query.found.into_iter().map(move |triangle| self.object_of(level, triangle))
        };
        (0..self.levels.len()).flat_map(of_level).collect()
    }
}

/// A first look round from a place that seems to be enclosed.
pub struct Survey<'a> {
    scenery: Scenery<'a>,
    place: DVec3,
    cover: Cover,
    rays: Vec<Ray>,
}

impl<'a> Survey<'a> {
    /// `None` if `place` is plainly free. Otherwise [`confirm`](Self::confirm) has the last word.
    pub fn of(levels: &'a [PlacedLevel], time_seconds: f64, place: DVec3) -> Option<Self> {
        let first_ray = |direction: DVec3| {
            let end = Bounds::around([place + direction * FURTHEST_METRES]);
            Scenery::between(levels, time_seconds, place, end).ray(place, direction)
        };
        let first = FIRST_RAYS.into_iter().map(first_ray).find(Ray::sees_shell)?;

        let scenery = Scenery::at(levels, time_seconds, None);
        let level_ray = |nth: usize| {
            let (sin, cos) = (0.1 + TAU * nth as f64 / LEVEL_RAYS as f64).sin_cos();
            scenery.ray(place, DVec3::new(cos, 0.0, sin))
        };
        let ring: [Ray; LEVEL_RAYS] = std::array::from_fn(level_ray);
        let is_walled = share(&ring, Ray::sees_shell) >= 0.75;
        if !is_walled && first.direction.y == 0.0 {
            return None;
        }
        let rays: Vec<_> = sphere_directions(RAYS).map(|direction| scenery.ray(place, direction)).collect();
        let [up, down] = [1.0, -1.0].map(|sign| scenery.ray(place, FIRST_RAYS[0] * sign).metres().unwrap_or(0.0));
        let is_vast = is_walled && is_vast(&ring, up + down);

        // Within walls, a floor is a floor however far below it is.
        let void_metres = if is_walled { f64::INFINITY } else { VOID_METRES.max(10.0 * up) };
        let above = rays.iter().filter(|ray| ray.direction.y > 0.35);
        let below = rays.iter().filter(|ray| ray.direction.y < -0.5);
        let is_under = share(above, |ray| ray.sees(Side::Back)) >= 0.85
            && share(below, |ray| ray.metres().is_none_or(|metres| metres > void_metres)) >= 0.8;

        // A floor or a roof may cut into a shell, and it needs no bottom.
        let is_end = |ray: &Ray| {
            ray.sees(Side::Floor) || ray.sees(Side::Underside) || (ray.hit.is_none() && ray.direction.y < 0.0)
        };
        let is_within = is_walled
            && share(rays.iter().filter(|ray| !is_end(ray)), Ray::sees_shell) >= 0.8
            && share(&rays, |ray| ray.sees(Side::Back)) >= 0.25
            && !(is_vast && rays.iter().any(|ray| ray.sees(Side::Floor)));

        let cover = if is_under && !is_vast { Cover::Ground } else { is_within.then_some(Cover::Solid)? };
        Some(Self { scenery, place, cover, rays })
    }

    /// `None` if a closer look shows that the place is in a room or under a sky.
    pub fn confirm(&self) -> Option<Enclosure<'a>> {
        let mut objects = BTreeMap::new();
        for hit in self.rays.iter().filter_map(|ray| ray.hit).filter(|hit| hit.side == Side::Back) {
            objects.entry(self.scenery.object_of(hit.level, hit.id)).or_insert((0.0, hit)).0 += hit.metres.recip();
        }
        let (_, most_seen) = objects.into_values().max_by(|a: &(f64, Hit), b| a.0.total_cmp(&b.0))?;
        let level = &*self.scenery.levels[most_seen.level].level;
        let is_two_sided = level.material_of(most_seen.id).is_double_sided;
        let is_room = self.cover == Cover::Solid && is_two_sided && self.is_room();
        (!is_room).then(|| Enclosure { cover: self.cover, mesh: level.mesh_names.of(most_seen.id) })
    }

    /// Whether the shell has an opening, or holds an object with upright sides. One that reaches in from outside does
    /// not count, since the blocks of a level often overlap.
    fn is_room(&self) -> bool {
        let rays: Vec<_> = sphere_directions(FINE_RAYS).map(|way| self.scenery.ray(self.place, way)).collect();
        let spot = |ray: &Ray| Some(self.place + ray.direction * ray.metres()?);
        let shell_hits = || rays.iter().filter(|ray| ray.sees_shell()).filter_map(|ray| ray.hit);
        // Some of the shell may be hidden, so the whole of each triangle that was hit counts.
        let shell = Bounds::around(shell_hits().flat_map(|hit| hit.triangle.0)).widened(0.01);
        let has_floor = rays.iter().any(|ray| ray.sees(Side::Floor));
        let escapes = |ray: &Ray| spot(ray).map_or(has_floor || ray.direction.y > 0.0, |spot| is_outside(&shell, spot));
        let objects = |side: Side| {
            let hits = rays.iter().filter(|ray| ray.sees(side)).filter_map(|ray| ray.hit);
            BTreeSet::from_iter(hits.map(|hit| self.scenery.object_of(hit.level, hit.id)))
        };
        let things = objects(Side::Front);
        // A level with no names is all one object, so there a thing cannot be told from the shell.
        rays.iter().any(escapes)
            || !things.is_disjoint(&objects(Side::Back))
            || !things.is_subset(&self.scenery.objects_across(shell))
    }
}

/// Whether a shell that is this high is vast. Its width is the median of the chords that the level rays make in pairs,
/// which changes little from its middle to its edge.
fn is_vast(ring: &[Ray; LEVEL_RAYS], height_metres: f64) -> bool {
    let (one_way, other_way) = ring.split_at(LEVEL_RAYS / 2);
    let chords = one_way.iter().zip(other_way).map(|(a, b)| a.metres().unwrap_or(0.0) + b.metres().unwrap_or(0.0));
    chords.filter(|&metres| metres > VAST_METRES[0]).count() >= LEVEL_RAYS / 4 && height_metres > VAST_METRES[1]
}
