//! Finds where a camera's route crosses or grazes the meshes of a level that move.
//!
//! Both the camera and the triangles move, so the crossings cannot be solved for as they are in `collision`. Instead:
//!
//! 1. Time is halved again and again. A mover is dropped from a stretch if the box that it stays within is clear of the
//!    box that the camera stays within. Most movers are dropped at once.
//! 2. In each step of a sixtieth of a second that is left, the mover is posed at both ends. If the camera is on
//!    different sides of a triangle's plane, bisection on the true poses finds when it passed through. That is a
//!    crossing if it is inside the triangle. So no door is too thin or too fast. A mesh that jumps past the camera
//!    never has the camera on its plane, and is no crossing.
//! 3. The distance to the mover is measured at both ends too. It cannot change faster than the two move relative to
//!    each other, so the step is halved only while that leaves room for a graze.

use glam::DVec3;

use super::contact::Graze;
use super::route::Piece;
use crate::viewer::math::{Bounds, TimeSpan, bisect};
use crate::viewer::world::{PlacedLevel, PosedMesh, Query, Triangle, TriangleId};

const STEP_SECONDS: f64 = 1.0 / 60.0;
/// A very long shot has longer steps, so that it has no more than this many.
const MOST_STEPS: f64 = 65_536.0;
/// How many times a step may be halved in the search for a graze.
const DEEPEST: u32 = 6;
/// A step is fine enough for grazes once the relative motion is under this share of the clearance.
const FINE_SHARE: f64 = 0.125;
/// At a crossing, the camera is within this many metres of the triangle.
const ON_SURFACE_METRES: f64 = 2e-3;

/// The search along one stretch of a route that has no cut, in one level.
struct Sweep<'a> {
    pieces: &'a [Piece],
    level: &'a PlacedLevel,
    clearance: f64,
    step_seconds: f64,
    crossings: &'a mut Vec<f64>,
    grazes: &'a mut Vec<Graze>,
}

/// The camera and one mover at one time.
struct Snapshot {
    time: f64,
    camera: DVec3,
    /// `None` while it is hidden.
    mesh: Option<PosedMesh>,
    /// The distance to the mesh and the direction away from it, if it is within the reach that was asked for.
    nearest: Option<(f64, DVec3)>,
}

/// The query for the triangles within `reach` of `place`.
struct Nearby {
    place: DVec3,
    reach: f64,
    found: Vec<(usize, Triangle)>,
}

impl Query for Nearby {
    fn rank(&self, bounds: &Bounds) -> Option<f64> {
        Some(bounds.distance_to(self.place)).filter(|&distance| distance <= self.reach)
    }

    fn meet(&mut self, triangle: Triangle, id: TriangleId) {
        self.found.extend(self.rank(&Bounds::around(triangle.0)).map(|_| (id.triangle, triangle)));
    }
}

/// Adds the crossings and the grazes along `pieces`, which join up. They are in no order, and are not merged.
pub fn sweep(pieces: &[Piece], level: &PlacedLevel, clearance: f64, crossings: &mut Vec<f64>, grazes: &mut Vec<Graze>) {
    let (Some(first), Some(last)) = (pieces.first().filter(|_| level.moves()), pieces.last()) else { return };
    let window = first.seconds.union(last.seconds);
    let step_seconds = STEP_SECONDS.max(window.length() / MOST_STEPS);
    let mut sweep = Sweep { pieces, level, clearance, step_seconds, crossings, grazes };
    let movers: Vec<_> = level.movers_in(Some(sweep.camera_bounds(window))).collect();
    sweep.narrow(window, &movers);
}

impl Sweep<'_> {
    fn piece_index(&self, time: f64) -> usize {
        self.pieces.partition_point(|piece| piece.seconds.start <= time).max(1) - 1
    }

    /// A box that holds the camera and its clearance throughout `window`.
    fn camera_bounds(&self, TimeSpan { start, end }: TimeSpan) -> Bounds {
        let boxes = self.pieces[self.piece_index(start)..=self.piece_index(end)].iter().map(|piece| {
            let curve = piece.part(piece.parameter(start), piece.parameter(end)).curve;
            Bounds::around([curve.start, curve.end]).widened(curve.bulge() + self.clearance + ON_SURFACE_METRES)
        });
        boxes.reduce(Bounds::union).unwrap_or(Bounds::around([]))
    }

    fn narrow(&mut self, window: TimeSpan, movers: &[usize]) {
        let camera = self.camera_bounds(window);
        let near: Vec<_> =
            movers.iter().copied().filter(|&mover| self.level.reach_of(mover, window).overlaps(&camera)).collect();

        if window.length() <= self.step_seconds {
            near.iter().for_each(|&mover| self.step(mover, window));
        } else if !near.is_empty() {
            self.narrow(TimeSpan::new(window.start, window.middle()), &near);
            self.narrow(TimeSpan::new(window.middle(), window.end), &near);
        }
    }

    fn snapshot(&self, mover: usize, time: f64) -> Snapshot {
        let piece = &self.pieces[self.piece_index(time)];
        let mesh = self.level.posed([mover], time).meshes.pop();
        Snapshot { time, camera: piece.curve.value(piece.parameter(time)), mesh, nearest: None }
    }

    fn nearby(&self, snapshot: &Snapshot, reach: f64) -> Vec<(usize, Triangle)> {
        let mut query = Nearby { place: snapshot.camera, reach, found: Vec::new() };
        if let Some(mesh) = &snapshot.mesh {
            mesh.search(&self.level.level, self.level.world_from_level, &mut query);
        }
        query.found
    }

    fn measure(&self, snapshot: &mut Snapshot, reach: f64) {
        let from_each = self.nearby(snapshot, reach).into_iter().map(|(_, triangle)| {
            let away = snapshot.camera - triangle.nearest_to(snapshot.camera);
            (away.length(), away.try_normalize().or(triangle.normal()).unwrap_or_default())
        });
        snapshot.nearest = from_each.filter(|own| own.0 <= reach).min_by(|a, b| a.0.total_cmp(&b.0));
    }

    /// An estimate from above of how far the camera and the parts of the mesh beside it move relative to each other.
    fn relative_motion(&self, from: &Snapshot, to: &Snapshot) -> f64 {
        let (level, world_from_level) = (&*self.level.level, self.level.world_from_level);
        let travel = to.camera - from.camera;
        let (Some(before), Some(after)) = (&from.mesh, &to.mesh) else { return travel.length() };
        let [first, second] = [before, after].map(|mesh| world_from_level * mesh.level_from_mesh);
        let moved = |[a, b]: [DVec3; 2]| (second.transform_point3(b) - first.transform_point3(a)).distance(travel);
        let beside = first.inverse().transform_point3(from.camera);
        let most = if before.deformation.is_some() {
            let pairs = before.vertices(level).iter().zip(after.vertices(level));
            pairs.map(|(a, b)| moved([a.position(), b.position()])).fold(0.0, f64::max)
        } else if beside.is_finite() {
            moved([beside; 2])
        } else {
            before.mesh(level).bounds.corners().map(|corner| moved([corner; 2])).into_iter().fold(0.0, f64::max)
        };
        // Neither moves in a straight line.
        1.5 * most
    }

    fn step(&mut self, mover: usize, window: TimeSpan) {
        let [mut from, mut to] = window.ends().map(|time| self.snapshot(mover, time));
        let motion = self.relative_motion(&from, &to);
        self.cross(mover, &from, &to, motion);
        if self.clearance > 0.0 {
            self.measure(&mut from, self.clearance + motion);
            self.measure(&mut to, self.clearance + motion);
            self.graze(mover, [&from, &to], motion, 0);
        }
    }

    fn cross(&mut self, mover: usize, from: &Snapshot, to: &Snapshot, motion: f64) {
        let triangle = |snapshot: &Snapshot, index: usize| {
            Some(snapshot.mesh.as_ref()?.triangle(&self.level.level, self.level.world_from_level, index))
        };
        // The plane is lifted a little, so that a camera that rests on it stays on one side.
        let height = |camera: DVec3, triangle: &Triangle| Some((camera - triangle.0[0]).dot(triangle.normal()?) - 1e-6);
        let mut found: Vec<f64> = Vec::new();
        for (index, first) in self.nearby(from, motion + ON_SURFACE_METRES) {
            let Some(second) = triangle(to, index) else { return };
            let heights = height(from.camera, &first).zip(height(to.camera, &second));
            let Some((before, after)) = heights.filter(|(before, after)| (*before > 0.0) != (*after > 0.0)) else {
                continue;
            };
            // If both went straight, the camera would meet the plane here. Far from the triangle, it cannot be a
            // crossing.
            let share = before / (before - after);
            let camera = from.camera.lerp(to.camera, share);
            let between = Triangle([0, 1, 2].map(|corner| first.0[corner].lerp(second.0[corner], share)));
            if between.nearest_to(camera).distance(camera) > motion / 2.0 + ON_SURFACE_METRES {
                continue;
            }
            let posed = |time: f64| {
                let snapshot = self.snapshot(mover, time);
                Some((snapshot.camera, triangle(&snapshot, index)?))
            };
            let is_before = |time: f64| {
                posed(time)
                    .and_then(|(camera, own)| height(camera, &own))
                    .is_some_and(|own| (own > 0.0) == (before > 0.0))
            };
            let time = bisect(from.time, to.time, 22, is_before);
            let is_on = posed(time).is_some_and(|(camera, own)| {
                own.nearest_to(camera).distance(camera) <= ON_SURFACE_METRES.min(motion * 1e-3 + 1e-5)
            });
            // Triangles that share an edge give only one crossing.
            found.extend((is_on && found.iter().all(|other| (other - time).abs() > 1e-5)).then_some(time));
        }
        self.crossings.extend(found);
    }

    /// The two snapshots have been measured as far as the clearance and the `motion` between them.
    fn graze(&mut self, mover: usize, [from, to]: [&Snapshot; 2], motion: f64, depth: u32) {
        let clearance = self.clearance;
        let [first, second] = [from, to].map(|own| own.nearest.map_or(clearance + motion, |nearest| nearest.0));
        if (first + second - motion) / 2.0 >= clearance {
            return;
        } else if motion > clearance * FINE_SHARE && depth < DEEPEST {
            let mut middle = self.snapshot(mover, from.time.midpoint(to.time));
            self.measure(&mut middle, clearance + motion);
            self.graze(mover, [from, &middle], motion / 2.0, depth + 1);
            return self.graze(mover, [&middle, to], motion / 2.0, depth + 1);
        }
        let nearer = if first <= second { from } else { to };
        let Some((metres, away)) = nearer.nearest.filter(|nearest| nearest.0 < clearance * (1.0 - 1e-4)) else {
            return;
        };
        let edge = from.time + (to.time - from.time) * ((clearance - first) / (second - first)).clamp(0.0, 1.0);
        let seconds = TimeSpan::new(
            if first <= clearance { from.time } else { edge },
            if second <= clearance { to.time } else { edge },
        );
        self.grazes.push(Graze { seconds, moment: nearer.time, metres, away });
    }
}
