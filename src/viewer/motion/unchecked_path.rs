//! [`UncheckedPath`] is the editable form of a path, which has not been validated yet. The helpers here keep holds,
//! cuts and the duration intact when times change.

use std::collections::HashSet;

use glam::DVec3;

use crate::camera::{CameraPath, Rotator, Segment};
use crate::math::wrap_degrees;
use crate::rail::{Rail, RailPoint};
use crate::spl::{SplConfig, SplPoint};
use crate::viewer::math::{f32_after, f32_before, rounded};

/// An angle that flyrail works out is kept to this many decimals.
pub const ANGLE_DECIMALS: i32 = 3;

#[derive(Clone, Debug, PartialEq)]
pub enum UncheckedPath {
    Rail(Rail),
    Spl(SplConfig, Vec<SplPoint>),
}

impl UncheckedPath {
    pub fn position_mut(&mut self, index: usize) -> &mut DVec3 {
        match self {
            Self::Rail(rail) => &mut rail.points[index].location,
            Self::Spl(_, points) => &mut points[index].position,
        }
    }

    /// Replaces the angles of point `index`. `change` takes and returns them in the convention of the path's file.
    pub fn change_angles(&mut self, index: usize, change: impl FnOnce([f64; 3]) -> [f64; 3]) {
        match self {
            Self::Rail(rail) => {
                let rotation = &mut rail.points[index].rotation;
                *rotation = Rotator::from_array(change(rotation.to_array()));
            }
            Self::Spl(_, points) => points[index].angles = change(points[index].angles.to_array()).into(),
        }
    }

    /// Gives point `index` the orientation `rotator`, which is in a rail's convention. Angles that do not change keep
    /// their exact values. A `.SPL`'s angles stay within 180° of their old values, so that no spin is introduced.
    pub fn turn_to(&mut self, index: usize, rotator: Rotator) {
        let is_rail = matches!(self, Self::Rail(_));
        let wanted = if is_rail { rotator.to_array() } else { rotator.to_spl_angles() };
        self.change_angles(index, |old| {
            std::array::from_fn(|part| match wrap_degrees(wanted[part] - old[part]) {
                turn if turn.abs() < 1e-9 => old[part],
                _ if is_rail => rounded(wrap_degrees(wanted[part]), ANGLE_DECIMALS),
                turn => rounded(old[part] + turn, ANGLE_DECIMALS),
            })
        });
    }

    /// Inserts `points` before index `at`. A `.SPL` uses only their locations and angles. A rail gives each an unused
    /// id.
    pub fn insert(&mut self, at: usize, mut points: Vec<RailPoint>) {
        match self {
            Self::Spl(_, own) => {
                own.splice(
                    at..at,
                    points.iter().map(|point| SplPoint::new(point.location, point.rotation.to_array().into())),
                );
            }
            Self::Rail(rail) => {
                let old_end = last_time(rail);
                let taken = rail.points.iter().map(|point| &point.id).collect::<HashSet<_>>();
                let free = (1..).map(|number| format!("p{number}")).filter(|id| !taken.contains(id));
                for (point, id) in points.iter_mut().zip(free) {
                    point.id = id;
                }
                rail.points.splice(at..at, points);
                follow_end(rail, old_end);
            }
        }
    }

    /// Keeps the points whose indices `is_kept` accepts.
    pub fn retain(&mut self, is_kept: impl Fn(usize) -> bool) {
        let mut kept = (0..).map(is_kept);
        match self {
            Self::Rail(rail) => rail.points.retain(|_| kept.next() == Some(true)),
            Self::Spl(_, points) => points.retain(|_| kept.next() == Some(true)),
        }
    }
}

/// The times of a hold's two inner points, for a hold from `start` to `end`.
///
/// Catmull-Rom stands still only between the middle two of four points in one place, and swings out between the
/// outer pairs, by 7.4% of the way to the neighbouring point. Each pair is one `f32` step apart, so that an engine's
/// clock has no time at which to see the swing.
pub fn inner_times(start_seconds: f64, end_seconds: f64) -> [f64; 2] {
    [f64::from((start_seconds as f32).next_up()).max(start_seconds + 1e-9), f64::from((end_seconds as f32).next_down())]
}

/// The new start time of the cut `old`, after its second point has moved to `end_seconds`. The cut stays as short as it
/// was.
pub fn cut_start(old: &Segment, end_seconds: f64) -> f64 {
    if end_seconds == old.end_seconds {
        old.start_seconds
    } else if old.is_between_ticks() {
        f32_before(end_seconds)
    } else {
        rounded(end_seconds - old.seconds(), 12).min(f32_before(end_seconds))
    }
}

/// Closes up the points of each cut, after the `points` of the path `old` have been given new times. The point that a
/// cut leads to keeps its new time, so that a frame at that time shows the new shot.
pub fn close_up_cuts(old: &dyn CameraPath, points: &mut [RailPoint]) {
    for index in (0..old.segment_count()).rev().filter(|&index| old.is_jump(index)) {
        points[index].time_seconds = cut_start(&old.segment(index), points[index + 1].time_seconds).max(0.0);
    }
    for (index, end) in (0..points.len()).filter_map(|index| Some((index, old.repeated_at_cut(index)?))) {
        points[index].time_seconds = match points[end].time_seconds {
            time if time == old.point(end).0 => old.point(index).0,
            time if index < end => f32_before(time),
            time => f32_after(time),
        };
    }
}

pub fn last_time(rail: &Rail) -> f64 {
    rail.points.last().map_or(0.0, |point| point.time_seconds)
}

/// Updates the duration after the last point has moved from the time `old_end`. A duration that equalled that time
/// follows the point. A longer duration is extended if the point would otherwise fall after it.
pub fn follow_end(rail: &mut Rail, old_end: f64) {
    let duration = rail.config.duration_seconds;
    let end = last_time(rail);
    if duration == old_end || (old_end < duration && duration < end) {
        rail.config.duration_seconds = end;
    }
}
