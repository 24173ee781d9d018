//! Giving a rail another pace along the same curve. Pinned points keep their times, and each stretch between two is
//! paced by itself.

mod distances;
mod error;
mod labels;
mod new_points;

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

/// New points are no more than these, unless more of the old ones have names or keys to keep.
pub const MOST_POINTS: usize = 200;
/// The share of its time over which an eased rail gathers speed, and over which it loses it.
const EASED_SHARE: f64 = 0.2;

/// A speed that strays from its mean by more than this share is not constant in any sense.
const UNEVEN: f64 = 0.25;

/// How far a retimed rail is from its aim, at the worst.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Reached {
    /// As a share of the mean: from the mean over the middle 90% of the time, or for an eased rail from rest at its ends.
    pub speed: f64,
    /// From the old curve, as a share of its length.
    pub curve: f64,
    /// In rotation or FOV, at the same place.
    pub degrees: f64,
}

impl Reached {
    const AIM: Self = Self { speed: 0.02, curve: 0.002, degrees: 1.0 };

    /// Up to 1 if it is within the aim.
    fn excess(&self) -> f64 {
        (self.speed / Self::AIM.speed).max(self.curve / Self::AIM.curve).max(self.degrees / Self::AIM.degrees)
    }

    /// For choosing among results that all miss the aim. The shot itself counts for more than its pace.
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

/// A moment that keeps its time: an end, or a pinned point.
#[derive(Clone, Copy)]
struct Anchor {
    time: f64,
    distance: f64,
}

fn rail_of(path: &AnyPath) -> Result<&Rail, RetimeError> {
    path.rail().ok_or(RetimeError::NoTimes)
}

/// The segments between two points in one place.
fn stands(path: &dyn CameraPath) -> impl Iterator<Item = usize> {
    segments::travelled(path)
        .filter(|played| played.segment.curve.start == played.segment.curve.end)
        .map(|played| played.index)
}

/// A turn on the spot has no distance to take its time from.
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

/// The two anchors on either side of a value.
fn stretch(anchors: &[Anchor], is_before: impl Fn(&Anchor) -> bool) -> (usize, [Anchor; 2]) {
    let index = anchors.partition_point(is_before).clamp(1, anchors.len() - 1) - 1;
    (index, [anchors[index], anchors[index + 1]])
}

fn steady_distance(anchors: &[Anchor], time: f64) -> f64 {
    let [from, to] = stretch(anchors, |anchor| anchor.time <= time).1;
    lerp(from.distance, to.distance, (time - from.time) / (to.time - from.time))
}

/// A pin keeps its time, so the stretches on its two sides may need speeds that are far apart.
fn forced_jumps(path: &AnyPath, anchors: &[Anchor]) -> Vec<String> {
    let speed = |from: Anchor, to: Anchor| (to.distance - from.distance) / (to.time - from.time);
    let warning = |&[before, pin, after]: &[Anchor; 3]| {
        let speeds = [speed(before, pin), speed(pin, after)];
        let [from, to] = speeds.map(brief);
        let name = named(path, path.camera().points_before(pin.time));
        ((speeds[0] - speeds[1]).abs() > UNEVEN * speeds[0].max(speeds[1])).then(|| {
            let unit = path.unit();
let time = seconds(pin.time);
            format!("the pin on {name} forces the speed to jump from {from} to {to} {unit}/s at {time}; unpin it, or give it another time")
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

/// Lays new points along the curve, as few as give a constant speed. Holds are removed.
pub fn constant_speed(path: &AnyPath) -> Result<Retimed, RetimeError> {
    rail_of(path).and_then(|_| refuse_turning_on_the_spot(path))?;
    let distances = distances_of(path)?;
    let anchors = anchors(path, &distances)?;
    let retimed = Plan::new(path, &distances, &|time| steady_distance(&anchors, time), &anchors, Pace::Steady).lay()?;
    Ok(Retimed { forced_jumps: forced_jumps(path, &anchors), ..retimed })
}

/// The same shot in the same time, but starting from rest and coming to rest.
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
        // The clock's rate rises as 3s² − 2s³ does, stays, and falls likewise. So the first step is all but still.
        let lost = |share: f64, ramp: f64| {
            let s = share / ramp;
            if share < ramp { share - ramp * s.powi(3) * (1.0 - s / 2.0) } else { ramp / 2.0 }
        };
        let gone = share - lost(share, early) - (late / 2.0 - lost(1.0 - share, late));
        distances.distance(lerp(from.time, to.time, gone / (1.0 - (early + late) / 2.0)))
    };
    Plan::new(path, &distances, &distance_at, &anchors, Pace::Eased).lay()
}

/// Changes only the times, each in proportion to the distance gone. The first and the last stay.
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
    // With time knots the lengths depend on the times, and the two settle together.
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
