//! Distinguishes a camera that goes through a surface from one that only touches its edge or its corner.
//!
//! Seen from close enough, each triangle that meets the place of contact is a wedge with its tip there, and the route
//! is two rays from that tip. The route only touches if some tiny shift takes both rays clear of every wedge. Wedges
//! and rays look the same at any scale, so only the direction of the shift matters. The test tries [`SHIFTS`]
//! directions that are spread evenly over the sphere.

use std::f64::consts::TAU;

use glam::DVec3;

use crate::viewer::math::{TimeSpan, sphere_directions};
use crate::viewer::world::Triangle;

/// A ray that makes less than this angle with a plane, in radians, runs along it.
const ALONG: f64 = 1e-5;
const SHIFTS: u32 = 256;
const DIRECTIONS_IN_A_PLANE: u32 = 32;

/// A stretch of time in which a route is within the clearance of a surface.
#[derive(Clone, Copy, Debug)]
pub struct Graze {
    pub seconds: TimeSpan,
    /// The time at which the route is nearest to the level, in seconds.
    pub moment: f64,
    /// The distance from the level at that time.
    pub metres: f64,
    /// The direction away from the level at that time.
    pub away: DVec3,
}

/// The part of a triangle around one place on it.
struct Wedge {
    normal: DVec3,
    /// For each edge that the place is on, the direction within the plane that leads into the triangle.
    inward: Vec<DVec3>,
}

impl Wedge {
    /// `None` unless `place` is within `slack` of the triangle.
    fn at(place: DVec3, triangle: &Triangle, slack: f64) -> Option<Self> {
        let normal = triangle.normal().filter(|_| triangle.nearest_to(place).distance(place) <= slack)?;
        let inward = |[from, to]: [DVec3; 2]| {
            Some(normal.cross(to - from).normalize()).filter(|inward| inward.dot(place - from) <= slack)
        };
        Some(Self { normal, inward: triangle.edges().into_iter().filter_map(inward).collect() })
    }

    fn is_parallel_to(&self, normal: DVec3) -> bool {
        self.normal.cross(normal).length() <= ALONG
    }

    /// Whether a direction from the tip lies in the wedge.
    fn holds(&self, direction: DVec3) -> bool {
        self.normal.dot(direction).abs() <= ALONG && self.inward.iter().all(|inward| inward.dot(direction) >= -ALONG)
    }

    fn is_hit_by(&self, start: DVec3, ray: DVec3) -> bool {
        let distance = -self.normal.dot(start) / self.normal.dot(ray);
        self.normal.dot(ray).abs() > ALONG
            && distance > 0.0
            && self.inward.iter().all(|inward| inward.dot(start + ray * distance) >= 0.0)
    }
}

/// Whether a route that crosses a plane with this `normal` at `place` only touches the `triangles` there.
///
/// `rays` gives the directions from `place` back along the route and onward along it. It is called only at an edge.
pub fn only_touches(
    place: DVec3,
    normal: DVec3,
    triangles: &[Triangle],
    slack: f64,
    rays: impl FnOnce() -> Option<[DVec3; 2]>,
) -> bool {
    let wedges: Vec<_> = triangles.iter().filter_map(|triangle| Wedge::at(place, triangle, slack)).collect();
    let (across, up) = normal.any_orthonormal_pair();
    let is_within_a_surface = (0..DIRECTIONS_IN_A_PLANE).all(|nth| {
        let (sin, cos) = (TAU * f64::from(nth) / f64::from(DIRECTIONS_IN_A_PLANE)).sin_cos();
        wedges.iter().any(|wedge| wedge.is_parallel_to(normal) && wedge.holds(across * cos + up * sin))
    });
    let Some(rays) = (!is_within_a_surface && !wedges.is_empty()).then(rays).flatten() else { return false };
    // A route that runs along a floor could be shifted under it, and so under any wall that stands on it.
    let runs_along_a_floor = wedges
        .iter()
        .filter(|behind| behind.holds(rays[0]))
        .any(|behind| wedges.iter().any(|ahead| ahead.holds(rays[1]) && ahead.is_parallel_to(behind.normal)));
    let is_clear = |start: DVec3| wedges.iter().all(|wedge| rays.iter().all(|&ray| !wedge.is_hit_by(start, ray)));
    !runs_along_a_floor && sphere_directions(SHIFTS).any(is_clear)
}
