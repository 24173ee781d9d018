//! Retiming changes the pace of a rail while keeping its curve. Pinned points keep their times, and each stretch
//! between two of them is paced separately.
//!
//! A spline's speed varies within each segment, so moving the points in time ([`by_distance`]) only evens out the mean
//! speeds of the segments. To control the speed everywhere, [`constant_speed`] and [`eased`] replace the points:
//!
//! 1. Tabulate the distance travelled against time on the old rail, so that either can be looked up from the other.
//! 2. Find the anchors: the two ends and the pins, whose times and distances must not change.
//! 3. Define the distance that is wanted at each time. For a constant speed, it is linear between anchors. For easing,
//!    it is the old distance read from a clock that starts and stops smoothly.
//! 4. Choose nearly even times, and put a point on the old curve at the wanted distance for each.
//! 5. Measure the new rail's speed, and how far it is from the old one. If it misses [`Reached::AIM`], repeat from step
//!    4 with more points.
//!
//! Shorter segments follow the old curve more closely and vary less in speed, so more points usually reduce the error.
//! The search stops at [`MOST_POINTS`] and then returns its best attempt. [`Reached`] reports the error that was
//! measured.

mod distances;
mod error;
mod labels;
mod new_points;
pub mod of_move;

use super::any_path::{AnyPath, named};
use super::unchecked_path::UncheckedPath;
use super::{arc_length, segments};
use crate::camera::{CameraPath, Segment};
use crate::math::lerp;
use crate::rail::Rail;
use crate::viewer::math::{degrees_between, rounded};
use crate::viewer::words::{brief, seconds};
use distances::DistanceTable;
use error::ViewChange;
use new_points::{Pace, Plan};

pub use error::RetimeError;

/// The most points that a retimed rail gets, unless more old points than this have ids or own keys to keep.
pub const MOST_POINTS: usize = 200;
/// The share of its time that an eased rail spends speeding up. It spends the same share slowing down.
const EASED_SHARE: f64 = 0.2;

/// A speed that differs from its mean by more than this share is reported as uneven.
const UNEVEN: f64 = 0.25;

/// The largest errors that were measured on a retimed rail.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Reached {
    /// The error in speed, as a share of the mean speed. It is the difference from the mean over the middle 90% of the
    /// time. For an eased rail, it is the speed that remains at the ends.
    pub speed: f64,
    /// The distance from the old curve, as a share of the curve's length.
    pub curve: f64,
    /// The difference in rotation or FOV from the old rail, at the same place on the curve.
    pub degrees: f64,
}

impl Reached {
    const AIM: Self = Self { speed: 0.02, curve: 0.002, degrees: 1.0 };

    /// The largest ratio of an error to its aim. It is at most 1 if every aim is met.
    fn excess(&self) -> f64 {
        (self.speed / Self::AIM.speed).max(self.curve / Self::AIM.curve).max(self.degrees / Self::AIM.degrees)
    }

    /// A score for choosing among results that all miss the aim, where lower is better. Errors in the curve and the
    /// rotation weigh more than errors in speed.
    fn shortfall(&self) -> f64 {
        let missed = |value: f64, aim: f64| (value / aim).max(1.0).ln();
        3.0 * missed(self.curve, Self::AIM.curve)
            + 2.0 * missed(self.degrees, Self::AIM.degrees)
            + missed(self.speed, Self::AIM.speed)
    }

    pub fn is_uneven(&self) -> bool {
        self.speed > UNEVEN
    }

    /// How steady the speed is, in words. A small share is given with this many `decimals`.
    pub fn steadiness(&self, decimals: i32) -> String {
        let percent = self.speed * 100.0;
        match decimals {
            _ if self.is_uneven() => {
                format!("the speed is still uneven, and in places differs from its mean by {percent:.0}%")
            }
            1 => format!("the speed is within {percent:.1}% of its mean"),
            _ => format!("the speed is within {}% of its mean", brief(rounded(percent, decimals))),
        }
    }

    pub fn is_within_aim(&self) -> bool {
        self.excess() <= 1.0
    }
}

impl std::fmt::Display for Reached {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let [curve, degrees] = [self.curve * 100.0, self.degrees].map(|value| brief(rounded(value, 2)));
        let speed = self.steadiness(2);
        let is = if self.is_uneven() { "; the curve is" } else { ", the curve" };
        write!(f, "{speed}{is} within {curve}% of its length, and the rotation and FOV within {degrees}°")
    }
}

pub struct Retimed {
    pub rail: Rail,
    pub reached: Reached,
    /// A warning for each pin at which the speed has to jump.
    pub forced_jumps: Vec<String>,
}

/// A place on the curve whose time must not change: an end, or a pinned point.
#[derive(Clone, Copy)]
struct Anchor {
    time: f64,
    distance: f64,
}

fn rail_of(path: &AnyPath) -> Result<&Rail, RetimeError> {
    path.rail().ok_or(RetimeError::NoTimes)
}

/// The indices of the segments whose two points are in the same place.
fn stands(path: &dyn CameraPath) -> impl Iterator<Item = usize> {
    segments::travelled(path)
        .filter(|played| played.segment.curve.start == played.segment.curve.end)
        .map(|played| played.index)
}

/// Fails if the camera turns or zooms while it stands still. That covers no distance, so at a constant speed it would
/// get no time.
fn refuse_turning_on_the_spot(path: &AnyPath) -> Result<(), RetimeError> {
    let camera = path.camera();
    for index in stands(camera) {
        let fov = |point: usize| camera.sample(camera.point(point).0.min(camera.duration_seconds().next_down())).fov;
        let [from, to] = [index, index + 1].map(|point| path.rotator(point).basis());
        let turn = from.into_iter().zip(to).map(|(a, b)| degrees_between(a, b)).fold(0.0, f64::max);
        let change = match (turn, (fov(index) - fov(index + 1)).abs()) {
            (1.0.., _) => ViewChange::Turn(turn),
            (_, zoom @ 1.0..) => ViewChange::Zoom(zoom),
            _ => continue,
        };
        return Err(RetimeError::ChangesOnTheSpot { change, from: named(path, index), to: named(path, index + 1) });
    }
    Ok(())
}

fn anchors(path: &AnyPath, distances: &DistanceTable) -> Result<Vec<Anchor>, RetimeError> {
    let end = path.camera().duration_seconds();
    let mut anchors: Vec<Anchor> = Vec::new();
    for (index, point) in rail_of(path)?.points.iter().enumerate().filter(|(_, point)| point.is_pinned()) {
        let anchor = Anchor { time: point.time_seconds, distance: distances.distance(point.time_seconds) };
        if anchor.time > end {
            return Err(RetimeError::PinAfterEnd { point: named(path, index) });
        } else if anchors.last().is_some_and(|before| before.distance == anchor.distance) {
            return Err(RetimeError::PinnedWait { point: named(path, index) });
        }
        anchors.push(anchor);
    }
    if anchors.first().is_none_or(|first| first.distance > 0.0) {
        anchors.insert(0, Anchor { time: 0.0, distance: 0.0 });
    }
    if anchors.last().is_some_and(|last| last.distance < distances.length()) {
        anchors.push(Anchor { time: end, distance: distances.length() });
    }
    if anchors.is_sorted_by(|a, b| a.time < b.time) { Ok(anchors) } else { Err(RetimeError::PinsLeaveNoTime) }
}

/// The two anchors on either side of the place where `is_before` becomes false, and the index of the first.
fn stretch(anchors: &[Anchor], is_before: impl Fn(&Anchor) -> bool) -> (usize, [Anchor; 2]) {
    let index = anchors.partition_point(is_before).clamp(1, anchors.len() - 1) - 1;
    (index, [anchors[index], anchors[index + 1]])
}

fn steady_distance(anchors: &[Anchor], time: f64) -> f64 {
    let [from, to] = stretch(anchors, |anchor| anchor.time <= time).1;
    lerp(from.distance, to.distance, (time - from.time) / (to.time - from.time))
}

/// A warning for each pin whose two sides need very different speeds, because the pin has to keep its time.
fn forced_jumps(path: &AnyPath, anchors: &[Anchor]) -> Vec<String> {
    let speed = |from: Anchor, to: Anchor| (to.distance - from.distance) / (to.time - from.time);
    let warning = |&[before, pin, after]: &[Anchor; 3]| {
        let speeds = [speed(before, pin), speed(pin, after)];
        let [from, to] = speeds.map(brief);
        let name = named(path, path.camera().points_before(pin.time));
        ((speeds[0] - speeds[1]).abs() > UNEVEN * speeds[0].max(speeds[1])).then(|| {
            let unit = path.unit();
            let time = seconds(pin.time);
            format!(
                "the pin on {name} forces the speed to jump from {from} to {to} {unit}/s at {time}; unpin it, or give \
                 it another time"
            )
        })
    };
    anchors.array_windows().filter_map(warning).collect()
}

fn distances_of(path: &AnyPath) -> Result<DistanceTable, RetimeError> {
    rail_of(path)?;
    if let Some(time_seconds) = path.camera().cut_times().next() {
        return Err(RetimeError::HasCut { time_seconds });
    }
    DistanceTable::of(path.camera()).ok_or(RetimeError::NoTravel)
}

/// Replaces the points with as few new ones along the curve as give a constant speed. Holds are removed.
pub fn constant_speed(path: &AnyPath) -> Result<Retimed, RetimeError> {
    rail_of(path).and_then(|_| refuse_turning_on_the_spot(path))?;
    let distances = distances_of(path)?;
    let anchors = anchors(path, &distances)?;
    let retimed = Plan::new(path, &distances, &|time| steady_distance(&anchors, time), &anchors, Pace::Steady).lay()?;
    Ok(Retimed { forced_jumps: forced_jumps(path, &anchors), ..retimed })
}

/// Retimes the rail so that it starts from rest and comes to rest. Its curve and duration stay the same.
pub fn eased(path: &AnyPath) -> Result<Retimed, RetimeError> {
    let distances = distances_of(path)?;
    if path.camera().is_looping() {
        return Err(RetimeError::LoopHasNoEnds);
    } else if let Some(index) = stands(path.camera()).next() {
        return Err(RetimeError::HoldWouldBeLost { point: named(path, index) });
    }
    let mut anchors = anchors(path, &distances)?;
    // A wait before the first point or after the last stays.
    let last = anchors.len() - 1;
    anchors[0].time = distances.time(0.0);
    anchors[last].time = distances.time(distances.length());
    let distance_at = |time: f64| {
        let (index, [from, to]) = stretch(&anchors, |anchor| anchor.time <= time);
        let share = ((time - from.time) / (to.time - from.time)).clamp(0.0, 1.0);
        let [early, late] = [index == 0, index + 1 == last].map(|is_end| if is_end { EASED_SHARE } else { 0.0 });
        // The clock's rate rises as the smoothstep 3s² − 2s³, stays constant, and falls in the same way, so the camera
        // hardly moves in the first step. `lost` is how far the clock has fallen behind during a ramp.
        let lost = |share: f64, ramp: f64| {
            let s = share / ramp;
            if share < ramp { share - ramp * s.powi(3) * (1.0 - s / 2.0) } else { ramp / 2.0 }
        };
        let gone = share - lost(share, early) - (late / 2.0 - lost(1.0 - share, late));
        distances.distance(lerp(from.time, to.time, gone / (1.0 - (early + late) / 2.0)))
    };
    Plan::new(path, &distances, &distance_at, &anchors, Pace::Eased).lay()
}

/// Keeps the points, and makes their times proportional to the distance travelled. The first, the last and the pinned
/// points keep their times.
pub fn by_distance(path: &AnyPath) -> Result<Retimed, RetimeError> {
    rail_of(path).and_then(|_| refuse_turning_on_the_spot(path))?;
    distances_of(path)?;
    let count = path.camera().point_count();
    let mut retimed = path.clone();
    let fixed: Vec<_> = (0..count)
        .filter(|&index| {
            index == 0 || index + 1 == count || (path.is_pinned(index) && path.camera().anchor(index) == index)
        })
        .collect();
    // With time knots, the segments' lengths depend on the times, so the calculation is repeated to let both settle.
    for _ in 0..if rail_of(path)?.config.spline_knots == Default::default() { 1 } else { 8 } {
        let length = |segment: Segment| {
            if segment.is_instant() { 0.0 } else { arc_length::curve_length(&segment.curve, 1.0) }
        };
        let lengths: Vec<_> = (0..count - 1).map(|index| length(retimed.camera().segment(index))).collect();
        let mut times: Vec<_> = (0..count).map(|index| path.camera().point(index).0).collect();
        for ends in fixed.windows(2) {
            let span = [times[ends[0]], times[ends[1]]];
            let lengths = &lengths[ends[0]..ends[1]];
            // No two points may have one time, so a segment of no length gets a thousandth of the mean.
            let least = (lengths.iter().sum::<f64>() / lengths.len() as f64 * 1e-3).max(f64::MIN_POSITIVE);
            let whole = lengths.iter().map(|length| length.max(least)).sum::<f64>();
            let mut gone = 0.0;
            for (time, length) in times[ends[0] + 1..ends[1]].iter_mut().zip(lengths) {
                gone += length.max(least);
                *time = rounded(lerp(span[0], span[1], gone / whole), 9);
            }
        }
        retimed = checked(path.retimed(|index, _| times[index]).ok_or(RetimeError::NoTimes)?, path)?;
    }
    let camera = retimed.camera();
    let distances = distances_of(&retimed)?;
    let within = fixed.iter().map(|&index| camera.point(index).0.min(camera.duration_seconds()));
    let mut anchors: Vec<_> = within.map(|time| Anchor { time, distance: distances.distance(time) }).collect();
    anchors.dedup_by_key(|anchor| anchor.time);
    Ok(Retimed {
        reached: Reached { speed: new_points::unevenness(camera, &anchors), ..Reached::default() },
        rail: rail_of(&retimed)?.clone(),
        forced_jumps: forced_jumps(&retimed, &anchors),
    })
}

/// Scales every time, pinned or not, so that the rail lasts `seconds`.
pub fn scaled(path: &AnyPath, seconds: f64) -> Result<Rail, RetimeError> {
    let old = path.camera().duration_seconds();
    let had_duration = rail_of(path)?.config.duration_seconds != 0.0;
    let digits = 12 - seconds.log10().floor() as i32;
    let mut rail = path
        .retimed(|_, time| if time == old { seconds } else { rounded(time * seconds / old, digits) })
        .ok_or(RetimeError::NoTimes)?;
    rail.config.duration_seconds = if had_duration { seconds } else { 0.0 };
    checked(rail.clone(), path).map(|_| rail)
}

fn checked(rail: Rail, like: &AnyPath) -> Result<AnyPath, RetimeError> {
    AnyPath::new(UncheckedPath::Rail(rail), like.camera().scale()).map_err(RetimeError::InvalidResult)
}
