//! Places new points along a rail's curve, so that the camera travels it at a given pace. The parent module describes
//! the method.

use super::distances::DistanceTable;
use super::error::RetimeError;
use super::labels::{self, Label};
use super::{Anchor, MOST_POINTS, Reached, Retimed, checked, rail_of, stretch};
use crate::camera::CameraPath;
use crate::math::{Cubic, lerp};
use crate::rail::{Rail, RailPoint};
use crate::viewer::math::{bisect, rounded};
use crate::viewer::motion::any_path::AnyPath;

/// Catmull-Rom is slow in its first and last segment. With this many, those lie outside the middle 90% of the time.
const FEWEST_STEPS: usize = 20;
/// A result is accepted at once only if its errors are within this share of the aim, because they are measured only at
/// samples.
const MARGIN: f64 = 0.95;
const CHECKS_A_STEP: u32 = 12;

/// When two labelled points are closer together than this share of the path's length, one label may go to a new point
/// that is not its nearest.
const CROWDED: f64 = 0.01;
/// On a linear rail, a point that is added only to carry a label is at most this many seconds from its neighbour.
const LABEL_SECONDS: f64 = 1.0 / 60.0;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Pace {
    /// The speed is constant between neighbouring anchors.
    Steady,
    /// The camera starts from rest and comes to rest.
    Eased,
}

pub(super) struct Plan<'a> {
    path: &'a AnyPath,
    distances: &'a DistanceTable,
    /// The distance that the camera should have travelled at each time.
    distance_at: &'a dyn Fn(f64) -> f64,
    anchors: &'a [Anchor],
    pace: Pace,
    /// The labels of the old points that are played.
    labels: Vec<Label>,
}

/// A point of the new rail. `old` is the index of the old point that it keeps, if any.
#[derive(Clone, Copy)]
struct Knot {
    time: f64,
    distance: f64,
    old: Option<usize>,
}

impl<'a> Plan<'a> {
    pub fn new(
        path: &'a AnyPath,
        distances: &'a DistanceTable,
        distance_at: &'a dyn Fn(f64) -> f64,
        anchors: &'a [Anchor],
        pace: Pace,
    ) -> Self {
        let camera = path.camera();
        let played = 0..camera.points_before(camera.duration_seconds().next_up());
        let labels =
            played.filter_map(|index| Label::of(path, index, distances.distance(camera.point(index).0))).collect();
        Self { path, distances, distance_at, anchors, pace, labels }
    }

    /// Returns `knots` with an extra one for each label whose old point shares its place with another, as the end of a
    /// hold does.
    fn with_room_for_labels(&self, knots: &[Knot], is_straight: bool) -> Vec<Knot> {
        let mut all = knots.to_vec();
        for (at, knot) in knots.iter().enumerate() {
            let first = self.labels.partition_point(|label| label.distance < knot.distance);
            let count = self.labels[first..].iter().take_while(|label| label.distance == knot.distance).count();
            let gap = knots.get(at + 1).unwrap_or(&knots[at.saturating_sub(1)]).time - knot.time;
            let step = gap / count as f64;
            let step = if is_straight { step.clamp(-LABEL_SECONDS, LABEL_SECONDS) } else { step };
            let times = (1..count).map(|nth| rounded(knot.time + step * nth as f64, 9));
            all.extend(times.map(|time| Knot { time, distance: (self.distance_at)(time), old: None }));
        }
        all.sort_by(|a, b| a.time.total_cmp(&b.time));
        all.dedup_by_key(|knot| knot.time);
        all
    }

    /// The old points that are played, at their new times. Where several share a place, a pinned one is kept, or else
    /// the first.
    fn old_knots(&self) -> Vec<Knot> {
        let camera = self.path.camera();
        let ends = [self.anchors[0], self.anchors[self.anchors.len() - 1]];
        let mut knots: Vec<Knot> = Vec::new();
        for index in 0..camera.points_before(camera.duration_seconds().next_up()) {
            let distance = self.distances.distance(camera.point(index).0);
            let anchor = stretch(self.anchors, |anchor| anchor.distance <= distance)
                .1
                .into_iter()
                .find(|anchor| anchor.distance == distance);
            let found =
                || rounded(bisect(ends[0].time, ends[1].time, 48, |time| (self.distance_at)(time) < distance), 9);
            let is_pinned = self.path.rail().is_some_and(|rail| rail.points[index].is_pinned());
            knots.pop_if(|before| before.distance == distance && is_pinned);
            if knots.last().is_none_or(|before| before.distance < distance) {
                knots.push(Knot { time: anchor.map_or_else(found, |anchor| anchor.time), distance, old: Some(index) });
            }
        }
        if knots.last().is_some_and(|last| last.distance < ends[1].distance) {
            knots.push(Knot { time: ends[1].time, distance: ends[1].distance, old: None });
        }
        knots
    }

    /// Tries more and more points until the aim is met. For each count, it first tries to keep every old point, because
    /// the rotation has its corners there, and then keeps only the anchors.
    pub fn lay(&self) -> Result<Retimed, RetimeError> {
        let all = self.old_knots();
        let is_anchor = |knot: &&Knot| {
            stretch(self.anchors, |anchor| anchor.time <= knot.time).1.iter().any(|anchor| anchor.time == knot.time)
        };
        let firm: Vec<_> = all.iter().filter(is_anchor).copied().collect();
        if firm.len() > MOST_POINTS {
            return Err(RetimeError::TooManyPins);
        }
        let is_straight = self.pace == Pace::Steady && !rail_of(self.path)?.config.use_cubic_spline;
        let straight = is_straight.then(|| self.with_room_for_labels(&self.thinned(&all, &is_anchor), true));
        let counts = (FEWEST_STEPS..MOST_POINTS).filter(|&steps| !is_straight && (steps < 80 || steps % 3 == 1));
        let grids = counts
            .flat_map(|steps| [&all, &firm].map(|knots| (knots, steps)))
            .filter_map(|(knots, steps)| self.grid(knots, steps));
        let (mut best, mut failure): (Option<Retimed>, _) = (None, RetimeError::TooUneven);
        for knots in straight.into_iter().chain(grids) {
            match self.build(&knots) {
                Ok(retimed) if retimed.reached.excess() <= MARGIN => return Ok(retimed),
                // A result with more points replaces the best so far only if it is clearly better.
                Ok(retimed)
                    if best.as_ref().is_none_or(|best| {
                        retimed.reached.shortfall()
                            < (best.reached.shortfall() - 0.03).max(best.reached.shortfall() * 0.9)
                    }) =>
                {
                    best = Some(retimed)
                }
                Ok(_) => {}
                Err(cause) => failure = cause,
            }
        }
        // If no grid had room for every label, keep the old points at their new times.
        best.map_or_else(|| self.build(&self.with_room_for_labels(&all, is_straight)).map_err(|_| failure), Ok)
    }

    /// A linear rail at a steady speed needs only its corners. If there are too many, this starts from the anchors and
    /// the labelled points, and repeatedly adds the point with the largest error.
    fn thinned(&self, all: &[Knot], is_anchor: &dyn Fn(&&Knot) -> bool) -> Vec<Knot> {
        if all.len() <= MOST_POINTS {
            return all.to_vec();
        }
        let has_label =
            |knot: &&Knot| self.labels.binary_search_by(|label| label.distance.total_cmp(&knot.distance)).is_ok();
        let mut kept: Vec<_> = all.iter().filter(|knot| is_anchor(knot) || has_label(knot)).copied().collect();
        let candidates: Vec<_> = all.iter().step_by(all.len().div_ceil(5000)).collect();
        while kept.len() < MOST_POINTS
            && let Ok(new) = self.rail(&kept).and_then(|rail| checked(rail, self.path))
            && let Some((excess, worst)) = (candidates.iter())
                .map(|&&knot| (self.apart(new.camera(), knot.time, knot.distance).excess(), knot))
                .max_by(|a, b| a.0.total_cmp(&b.0))
            && excess > 0.5
        {
            kept.insert(kept.partition_point(|knot| knot.time < worst.time), worst);
        }
        kept
    }

    /// Divides the time into about `steps` steps, with each of `knots` on a boundary between steps. The steps' lengths
    /// change only gradually, because Catmull-Rom's speed jumps between steps of different lengths.
    fn grid(&self, knots: &[Knot], steps: usize) -> Option<Vec<Knot>> {
        let whole = knots[knots.len() - 1].time - knots[0].time;
        let gaps: Vec<_> = knots.windows(2).map(|pair| pair[1].time - pair[0].time).collect();
        let counts: Vec<_> = gaps.iter().map(|gap| (gap / whole * steps as f64).round().max(1.0)).collect();
        if counts.iter().sum::<f64>() >= MOST_POINTS as f64 {
            return None;
        }
        let step_at = |knot: usize| {
            let is_closed = self.path.is_closed_rail();
            let before = knot.checked_sub(1).unwrap_or(if is_closed { gaps.len() - 1 } else { 0 });
            let after = if knot < gaps.len() {
                knot
            } else if is_closed {
                0
            } else {
                before
            };
            2.0 / (counts[before] / gaps[before] + counts[after] / gaps[after])
        };
        let mut grid = Vec::new();
        for (index, pair) in knots.windows(2).enumerate() {
            let [start, end, from, to] =
                [pair[0].time, pair[1].time, step_at(index) * counts[index], step_at(index + 1) * counts[index]]
                    .map(glam::DVec3::splat);
            let times = (1..counts[index] as u32).map(|step| {
                rounded(
                    Cubic::hermite(start, end, from, to).value(f64::from(step) / counts[index]).x,
                    7 - whole.log10() as i32,
                )
            });
            grid.push(pair[0]);
            grid.extend(times.map(|time| Knot { time, distance: (self.distance_at)(time), old: None }));
        }
        grid.extend(knots.last());
        Some(grid)
    }

    /// Builds a rail with a point for each of `knots`. The points have no labels yet.
    fn rail(&self, knots: &[Knot]) -> Result<Rail, RetimeError> {
        let old = rail_of(self.path)?;
        let decimals = 7 - self.distances.length().log10() as i32;
        let point = |knot: &Knot| {
            let point = knot.old.map_or_else(
                || self.path.point_at(self.distances.time(knot.distance), decimals),
                |index| self.path.pose_of(index),
            );
            RailPoint { time_seconds: knot.time, ..point }
        };
        let mut rail = Rail {
            config: old.config.clone(),
            points: knots.iter().map(point).collect(),
            authored: old.authored.clone(),
            extras: old.extras.clone(),
        };
        // If a pin makes the last point early, the duration preserves the wait after it.
        if knots[knots.len() - 1].time < self.path.camera().duration_seconds() {
            rail.config.duration_seconds = self.path.camera().duration_seconds();
        }
        Ok(rail)
    }

    /// How far `new` at `time` is from the old path at `distance`.
    fn apart(&self, new: &dyn CameraPath, time: f64, distance: f64) -> Reached {
        let at = |path: &dyn CameraPath, time: f64| path.sample(time.min(path.duration_seconds().next_down()));
        let own = at(new, time);
        let old = at(self.path.camera(), self.distances.time(distance));
        Reached {
            speed: 0.0,
            curve: own.position.distance(old.position) / self.distances.length(),
            degrees: own.degrees_from(&old).max(own.scalars().degrees_from(old.scalars())),
        }
    }

    /// Builds the labelled rail for `knots`, and measures its errors.
    fn build(&self, knots: &[Knot]) -> Result<Retimed, RetimeError> {
        let places: Vec<_> = knots.iter().map(|knot| (knot.distance, knot.old)).collect();
        let takers = labels::assign(&self.labels, &places, CROWDED * self.distances.length())
            .ok_or(RetimeError::NamesTooClose)?;
        let mut rail = self.rail(knots)?;
        for (label, taker) in self.labels.iter().zip(takers) {
            label.put_on(&mut rail.points[taker]);
        }
        let new = checked(rail.clone(), self.path)?;
        let mut reached = Reached::default();
        for (index, pair) in knots.windows(2).enumerate() {
            let curve = new.camera().segment(index).curve;
            let length = crate::viewer::motion::arc_length::gauss(&curve, 0.0, 1.0).max(f64::MIN_POSITIVE);
            // Compare the two rails at the same share of the distance from one point to the next.
            for u in (0..CHECKS_A_STEP).map(|check| (f64::from(check) + 0.5) / f64::from(CHECKS_A_STEP)) {
                let distance = lerp(
                    pair[0].distance,
                    pair[1].distance,
                    crate::viewer::motion::arc_length::gauss(&curve, 0.0, u) / length,
                );
                let apart = self.apart(new.camera(), lerp(pair[0].time, pair[1].time, u), distance);
                reached.curve = reached.curve.max(apart.curve);
                reached.degrees = reached.degrees.max(apart.degrees);
            }
        }
        reached.speed = match self.pace {
            Pace::Steady => unevenness(new.camera(), self.anchors),
            Pace::Eased => {
                let mean = self.distances.length() / (knots[knots.len() - 1].time - knots[0].time);
                let ends = [new.camera().segment(0).velocity(0.0), new.camera().segment(knots.len() - 2).velocity(1.0)];
                ends[0].length().max(ends[1].length()) / mean
            }
        };
        Ok(Retimed { rail, reached, forced_jumps: Vec::new() })
    }
}

/// The largest difference between the speed and its mean, as a share of the mean. Only the middle 90% of each stretch
/// between two anchors is measured.
pub(super) fn unevenness(path: &dyn CameraPath, anchors: &[Anchor]) -> f64 {
    let mut most = 0_f64;
    for segment in (0..path.segment_count())
        .map(|index| path.segment(index))
        .filter(|segment| !segment.is_instant() && anchors.len() > 1)
    {
        let [from, to] = stretch(anchors, |anchor| anchor.time <= segment.start_seconds).1;
        let mean = (to.distance - from.distance) / (to.time - from.time);
        let [first, last] = [0.05, 0.95].map(|share| segment.parameter(lerp(from.time, to.time, share)));
        for check in (0..=CHECKS_A_STEP).filter(|_| first < last && mean > 0.0) {
            let u = lerp(first, last, f64::from(check) / f64::from(CHECKS_A_STEP));
            most = most.max((segment.velocity(u).length() / mean - 1.0).abs());
        }
    }
    most
}
