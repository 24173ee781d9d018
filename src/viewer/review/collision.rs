//! Finds where a camera's route passes through the triangles of levels (crossings), and where it comes within the
//! clearance of them (grazes).
//!
//! Testing the camera's position at steps of time would miss a thin wall that lies between two steps. The route is a
//! chain of cubics, so the crossings are solved for instead, and no wall is too thin and no speed too high:
//!
//! 1. Find the nearby triangles. A piece of the route is halved until it is nearly straight. The levels are then
//!    searched within a corridor around its chord, wide enough to contain the curve and the clearance.
//! 2. Solve against each triangle's plane. The camera's height above a plane is a cubic in time. Between its turning
//!    points the height only rises or only falls, so it has a root there exactly when its sign changes. Bisection finds
//!    that root, and 52 halvings reach the precision of an `f64`. The root is a crossing if it lies inside the
//!    triangle.
//! 3. Settle the doubtful cases. A route that comes to rest on a plane has crossed it only if it leaves on the other
//!    side. A route that only brushes an edge or a corner is ruled out by [`only_touches`]. Crossings in the same place
//!    are merged.
//!
//! For grazes, the piece is halved further, until its chord can replace it. Along a straight line, the distance to a
//! triangle has a single minimum. Bisection finds that minimum, and then the two times at which the distance equals the
//! clearance. Overlapping grazes are merged, and one that contains a crossing is dropped. Every subdivision has a
//! maximum depth, so the search always ends.
//!
//! All this is for the meshes that stand still. `moving_collision` searches the others.

use glam::DVec3;

use super::TOLERANCE;
use super::contact::{Graze, only_touches};
use super::moving_collision;
use super::route::{Piece, Route};
use crate::viewer::math::{Bounds, TimeSpan, bisect};
use crate::viewer::world::{PlacedLevel, Query, Triangle, TriangleId};

/// Distances are measured along chords that follow the curve this closely, as a share of the clearance.
const FLATNESS: f64 = 2e-4;

/// The route's direction at a triangle's edge is measured over this length.
pub const RAY_METRES: f64 = 1e-4;

pub struct Contacts {
    /// The time of each crossing, in order.
    pub crossings: Vec<f64>,
    /// The grazes in order of time. None of them contains a crossing.
    pub grazes: Vec<Graze>,
}

/// How near a plane `place` must be to count as lying on it, in metres. A level's vertices are `f32`s, so this grows
/// with the distance from the origin. Far meshes have origins of their own, so further out only `f64`'s rounding grows.
fn thickness(place: DVec3) -> f64 {
    const FAR_METRES: f64 = 1000.0;
    let metres = place.abs().max_element();
    1e-9 + metres.min(FAR_METRES) * 1.2e-7 + metres * 1e-14
}

/// An event in which the route arrives on a triangle's plane or leaves it. This happens at a point of the path, or
/// where the route turns back.
struct Touch {
    time: f64,
    place: DVec3,
    /// The plane's normal on the side that the route arrives from or leaves to.
    side: DVec3,
    is_leaving: bool,
}

/// A query that collects the triangles that may lie within `reach` of a straight line segment.
struct Corridor {
    from: DVec3,
    chord: DVec3,
    reach: f64,
    found: Vec<Triangle>,
}

impl Corridor {
    fn around(piece: &Piece, clearance: f64) -> Self {
        let reach =
            clearance + piece.curve.bulge() + 4.0 * thickness(piece.curve.start.abs().max(piece.curve.end.abs()));
        Self { from: piece.curve.start, chord: piece.curve.end - piece.curve.start, reach, found: Vec::new() }
    }
}

impl Query for Corridor {
    fn rank(&self, bounds: &Bounds) -> Option<f64> {
        bounds.widened(self.reach).entry(self.from, self.chord, 1.0)
    }

    fn meet(&mut self, triangle: Triangle, _: TriangleId) {
        let is_off_plane = |normal: DVec3| {
            let [a, b] = [self.from, self.from + self.chord].map(|end| (end - triangle.0[0]).dot(normal));
            a.min(b) > self.reach || a.max(b) < -self.reach
        };
        if self.rank(&Bounds::around(triangle.0)).is_some()
            && triangle.normal().is_some_and(|normal| !is_off_plane(normal))
        {
            self.found.push(triangle);
        }
    }
}

/// Whether the corridor overlaps the bounding box of any level. This avoids building the search trees of the meshes.
fn is_near_any(corridor: &Corridor, levels: &[PlacedLevel]) -> bool {
    levels.iter().filter_map(PlacedLevel::bounds).any(|bounds| corridor.rank(&bounds).is_some())
}

struct Sweep<'a> {
    levels: &'a [PlacedLevel],
    clearance: f64,
    /// The time of each crossing, and the normal of the plane that is crossed.
    crossings: Vec<(f64, DVec3)>,
    touches: Vec<Touch>,
    grazes: Vec<Graze>,
}

impl Sweep<'_> {
    /// Halves a piece until its corridor is narrow, and then tests it against the triangles in that corridor.
    fn search(&mut self, piece: Piece, depth: u32) {
        let mut corridor = Corridor::around(&piece, self.clearance);
        if !is_near_any(&corridor, self.levels) {
            return;
        } else if piece.curve.bulge() > self.clearance.max(0.2) && depth < 12 {
            return [piece.part(0.0, 0.5), piece.part(0.5, 1.0)]
                .into_iter()
                .for_each(|half| self.search(half, depth + 1));
        }
        for level in self.levels.iter() {
            level.search_still(&mut corridor);
        }
        for triangle in corridor.found.iter() {
            self.cross(&piece, triangle);
        }
        if self.clearance > 0.0 {
            self.graze(piece, &corridor.found, 0);
        }
    }

    /// Records where `piece` crosses or touches `triangle`.
    fn cross(&mut self, piece: &Piece, triangle: &Triangle) {
        let Some(normal) = triangle.normal() else { return };
        let height = piece.curve.along(triangle.0[0], normal);
        let side = |u: f64| {
            let above = height.value(u).x;
            if above.abs() <= thickness(piece.curve.value(u)) { 0.0 } else { above.signum() }
        };
        for cuts in height.monotone_cuts().windows(2) {
            let before = side(cuts[0]);
            let after = side(cuts[1]);
            let u = match (before, after) {
                _ if before == after => continue,
                (0.0, _) => cuts[0],
                (_, 0.0) => cuts[1],
                _ => bisect(cuts[0], cuts[1], 52, |u| height.value(u).x.signum() == before),
            };
            let time = piece.time(u);
            let place = piece.curve.value(u);
            if !triangle.is_under(place, normal, thickness(place)) {
                continue;
            } else if before + after == 0.0 {
                self.crossings.push((time, normal));
            } else {
                self.touches.push(Touch { time, place, side: normal * (before + after), is_leaving: before == 0.0 });
            }
        }
    }

    /// Records where `piece` is within the clearance of any of `triangles`.
    fn graze(&mut self, piece: Piece, triangles: &[Triangle], depth: u32) {
        if triangles.is_empty() {
            return;
        } else if piece.curve.bulge() > self.clearance * FLATNESS && depth < 10 {
            for half in [piece.part(0.0, 0.5), piece.part(0.5, 1.0)] {
                let mut corridor = Corridor::around(&half, self.clearance);
                for &triangle in triangles.iter() {
                    corridor.meet(triangle, TriangleId::default());
                }
                self.graze(half, &corridor.found, depth + 1);
            }
            return;
        }
        let at = |u: f64| piece.curve.start.lerp(piece.curve.end, u);
        let within = self.clearance * (1.0 - TOLERANCE) - thickness(at(0.0));
        let mut own: Vec<Graze> = Vec::new();
        for triangle in triangles {
            // Along a straight run, the distance to a triangle falls and then rises.
            let distance = |u: f64| triangle.nearest_to(at(u)).distance(at(u));
            let known = own.iter().find(|graze| graze.seconds == piece.seconds).map_or(within, |graze| graze.metres);
            if distance(0.5) - at(0.0).distance(at(0.5)) >= known {
                continue;
            }
            let nearest = bisect(0.0, 1.0, 24, |u| (at(u) - triangle.nearest_to(at(u))).dot(at(1.0) - at(0.0)) < 0.0);
            if distance(nearest) < within {
                let edge = |end: f64| {
                    if distance(end) < within { end } else { bisect(nearest, end, 20, |u| distance(u) < within) }
                };
                let away = (at(nearest) - triangle.nearest_to(at(nearest))).try_normalize().or(triangle.normal());
                let seconds = TimeSpan::new(piece.time(edge(0.0)), piece.time(edge(1.0)));
                own.push(Graze {
                    seconds,
                    moment: piece.time(nearest),
                    metres: distance(nearest),
                    away: away.unwrap_or_default(),
                });
                own = joined(own);
            }
        }
        self.grazes.extend(own);
    }

    /// A touch is a crossing if the route leaves the plane on the other side from the one it came from.
    fn settle_touches(&mut self, is_closed: bool) {
        self.touches.sort_by(|a, b| a.time.total_cmp(&b.time).then(a.is_leaving.cmp(&b.is_leaving)));
        let mut arrived: Vec<&Touch> = Vec::new();
        // A closed route is scanned twice, to pair an arrival before the seam with a departure after it.
        for (lap, touch) in
            (0..=usize::from(is_closed)).flat_map(|lap| self.touches.iter().map(move |touch| (lap, touch)))
        {
            if !touch.is_leaving {
                arrived.extend((lap == 0).then_some(touch));
                continue;
            }
            let is_same_plane = |arrival: &mut &Touch| {
                arrival.side.dot(touch.side).abs() > 0.5
                    && (touch.place - arrival.place).dot(arrival.side).abs() <= 8.0 * thickness(touch.place)
            };
            let ended: Vec<_> = arrived.extract_if(.., is_same_plane).collect();
            self.crossings.extend(
                ended.iter().any(|arrival| arrival.side.dot(touch.side) < 0.0).then_some((touch.time, touch.side)),
            );
        }
    }
}

/// Merges the grazes that overlap in time, keeping the nearest approach of each group.
fn joined(mut grazes: Vec<Graze>) -> Vec<Graze> {
    grazes.sort_by(|a, b| a.seconds.start.total_cmp(&b.seconds.start));
    grazes.dedup_by(|later, earlier| {
        let meet = later.seconds.start <= earlier.seconds.end + 1e-6;
        if meet {
            let seconds = earlier.seconds.union(later.seconds);
            *earlier = Graze { seconds, ..if later.metres < earlier.metres { *later } else { *earlier } };
        }
        meet
    });
    grazes
}

/// Finds every crossing and graze along `route`. `clearance` is in metres.
pub fn sweep(route: &Route, levels: &[PlacedLevel], clearance: f64) -> Contacts {
    let mut sweep = Sweep { levels, clearance, crossings: Vec::new(), touches: Vec::new(), grazes: Vec::new() };
    // A plane that is touched in one shot and left in the next has not been crossed.
    for shot in route.shots() {
        for &piece in shot.iter() {
            sweep.search(piece, 0);
        }
        sweep.settle_touches(route.is_closed && shot.len() == route.pieces.len());
        sweep.touches.clear();
    }
    let Sweep { crossings, mut grazes, .. } = sweep;
    let goes_through = |&(time, normal): &(f64, DVec3)| {
        let place = route.position(time);
        let slack = 4.0 * thickness(place);
        let mut around = Corridor { from: place, chord: DVec3::ZERO, reach: slack, found: Vec::new() };
        for level in levels.iter() {
            level.search_still(&mut around);
        }
        let ray = |sign| route.direction_from(time, sign, RAY_METRES.max(50.0 * slack));
        !only_touches(place, normal, &around.found, slack, || Some([ray(-1.0)?, ray(1.0)?]))
    };
    let mut crossings: Vec<_> = crossings.into_iter().filter(goes_through).map(|(time, _)| time).collect();

    // Triangles that share an edge, or that overlap, give only one crossing.
    crossings.sort_by(f64::total_cmp);
    crossings.dedup_by(|later, earlier| {
        let place = route.position(*earlier);
        [0.3, 0.6, 1.0].iter().all(|share| {
            route.position(*earlier + (*later - *earlier) * share).distance(place) <= 4.0 * thickness(place)
        })
    });

    for (shot, level) in route.shots().flat_map(|shot| levels.iter().map(move |level| (shot, level))) {
        moving_collision::sweep(shot, level, clearance, &mut crossings, &mut grazes);
    }
    crossings.sort_by(f64::total_cmp);
    let mut grazes = joined(grazes);
    let is_crossed = |graze: &Graze| {
        crossings
            .get(crossings.partition_point(|&time| time < graze.seconds.start - 1e-6))
            .is_some_and(|&time| time <= graze.seconds.end + 1e-6)
    };
    let ends = [route.pieces[0].seconds.start, route.pieces[route.pieces.len() - 1].seconds.end];
    let is_at = |graze: &Graze, end: usize| route.is_closed && (graze.seconds.ends()[end] - ends[end]).abs() <= 1e-6;
    let is_seam_crossed = grazes.iter().any(|graze| (is_at(graze, 0) || is_at(graze, 1)) && is_crossed(graze));
    grazes.retain(|graze| !(is_crossed(graze) || (is_seam_crossed && (is_at(graze, 0) || is_at(graze, 1)))));
    Contacts { crossings, grazes }
}
