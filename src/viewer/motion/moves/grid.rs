//! A move's points at equal steps of time, and how well a game that plays them follows the move.
//!
//! With equal steps, Catmull-Rom's velocity is the same on both sides of each point, so there can be no `SpeedJump`.
//! What is left to test is how far the rail strays between its points, and whether its turn or zoom jumps at them.

use std::ops::Range;

use glam::DVec3;

use super::curve::degrees_of;
use super::stops::Span;
use crate::math::{Cubic, lerp};
use crate::stack::View;

use crate::viewer::motion::jumps::{self, Rates};

pub const TOLERANCE_CM: f64 = 1.0;
pub const TOLERANCE_DEGREES: f64 = 0.1;
/// Where in each segment the error is measured. Catmull-Rom is furthest off near the two outer ones, and a straight
/// blend of angles in the middle.
const PROBES: [f64; 3] = [0.22, 0.5, 0.78];
/// Where the move is at rest, the rail should move at no more than this share of its top speed.
const REST_SHARE: f64 = 0.03;

/// What a grid follows.
pub struct Source<'a> {
    pub pose_at: &'a dyn Fn(f64) -> View,
    pub span: Span,
    /// How far the rail may stray.
    pub tolerance_cm: f64,
    /// Catmull-Rom starts and ends at half speed, so a moving end strays further. It should stay within this many times
    /// the tolerance.
    pub moving_end_factor: f64,
    /// Times around each key, in order. They are probed too, so that a short flick within a long segment is seen.
    pub landmarks: Vec<f64>,
    pub top_speed: f64,
}

#[derive(Clone, Copy)]
pub struct Grid<'a> {
    pub source: &'a Source<'a>,
    pub segments: usize,
}

/// How one segment, with the point at its start, falls short. Each is a share of what is allowed.
#[derive(Clone, Copy, Debug, Default)]
pub struct Shortfall {
    pub distance: f64,
    pub angle: f64,
    pub jump: f64,
    /// How far it is from looking at rest, or from following a moving end. This is aimed for, but not promised.
    pub polish: f64,
}

impl Shortfall {
    pub fn promised(&self) -> f64 {
        self.distance.max(self.angle).max(self.jump)
    }

    pub fn worst(&self) -> f64 {
        self.promised().max(self.polish)
    }
}

impl Grid<'_> {
    pub fn step_seconds(&self) -> f64 {
        self.source.span.seconds() / self.segments as f64
    }

    pub fn time(&self, point: usize) -> f64 {
        let span = &self.source.span;
        lerp(span.start, span.end, point as f64 / self.segments as f64)
    }

    pub fn nearest_point(&self, time: f64) -> usize {
        (((time - self.source.span.start) / self.step_seconds()).round() as usize).min(self.segments)
    }

    pub fn pose(&self, point: usize) -> View {
        (self.source.pose_at)(self.time(point))
    }

    /// The pose at an index that may lie beyond the ends. `None` there, unless the move is a closed loop.
    fn pose_or_beyond(&self, point: isize) -> Option<View> {
        let count = self.segments as isize;
        if (0..=count).contains(&point) {
            Some(self.pose(point as usize))
        } else {
            self.source.span.is_closed.then(|| self.pose(point.rem_euclid(count) as usize))
        }
    }

    /// The shortfall of each of `segments`.
    pub fn shortfalls(&self, segments: Range<usize>) -> Vec<Shortfall> {
        // A jump at a point depends on the two points on either side of it.
        let points = segments.start as isize - 2..segments.end as isize + 2;
        let poses: Vec<_> = points.map(|point| self.pose_or_beyond(point)).collect();
        let rates: Vec<_> =
            poses.array_windows().map(|&[before, here, after]| Some(self.rates(before?, here?, after?))).collect();
        let is_dense = jumps::is_dense(self.step_seconds());
        let shortfall = |(nth, segment): (usize, usize)| {
            let [before, Some(from), Some(to), after] = [1, 2, 3, 4].map(|step| poses[nth + step]) else {
                return Shortfall::default();
            };
            let jump = |part: usize, least_change: f64| {
                let neighbours = [nth, nth + 2].map(|at| rates[at].filter(|_| is_dense).map(|rates| rates[part]));
                rates[nth + 1]
                    .map_or(0.0, |own| own[part].change(neighbours) / own[part].allowed(jumps::SHARE, least_change))
            };
            let jump = jump(0, jumps::LEAST_CHANGE * from.fov).max(jump(1, jumps::LEAST_CHANGE));
            Shortfall { jump, ..self.straying(segment, [before.unwrap_or(from), from, to, after.unwrap_or(to)]) }
        };
        segments.enumerate().map(shortfall).collect()
    }

    /// The rates of turn and of zoom on the two sides of the point `here`.
    fn rates(&self, before: View, here: View, after: View) -> [Rates; 2] {
        let (sin_pitch, cos_pitch) = here.rotation.pitch.to_radians().sin_cos();
        let (sin_yaw, cos_yaw) = here.rotation.yaw.to_radians().sin_cos();
        let right = DVec3::new(-sin_yaw, cos_yaw, 0.0);
        let forward = DVec3::new(cos_yaw * cos_pitch, sin_yaw * cos_pitch, sin_pitch);
        let per_second = self.step_seconds().recip();
        let turn = |angles: DVec3| (DVec3::Z * angles.y - right * angles.x - forward * angles.z) * per_second;
        let zoom = DVec3::X * jumps::zoom_rate(here.fov, per_second);
        [
            Rates { before: turn(before.turn_to(&here)), after: turn(here.turn_to(&after)) },
            Rates { before: zoom * (here.fov - before.fov), after: zoom * (after.fov - here.fov) },
        ]
    }

    /// Plays one segment as a game does, from its two points and their neighbours, and compares it with the move.
    fn straying(&self, segment: usize, [before, from, to, after]: [View; 4]) -> Shortfall {
        let Source { pose_at, span, tolerance_cm, moving_end_factor, landmarks, top_speed } = self.source;
        let tangents = [to.location - before.location, after.location - from.location].map(|chord| chord / 2.0);
        let played = Cubic::hermite(from.location, to.location, tangents[0], tangents[1]);
        let turn = from.turn_to(&to);
        let start = self.time(segment);
        let seconds = self.step_seconds();

        let later = landmarks[landmarks.partition_point(|&time| time <= start)..].iter();
        let at_landmarks = later.map(|time| (time - start) / seconds).take_while(|&u| u < 1.0);
        let mut centimetres = 0_f64;
        let mut degrees = 0_f64;
        for u in PROBES.into_iter().chain(at_landmarks) {
            let wanted = pose_at(start + u * seconds);
            let off = from.with_angles(from.angles() + turn * u).turn_to(&wanted);
            centimetres = centimetres.max(played.value(u).distance(wanted.location));
            let scalars = from.scalars().lerp(to.scalars(), u);
            degrees = degrees.max(degrees_of(off)).max(scalars.degrees_from(wanted.scalars()));
        }

        let distance = centimetres / tolerance_cm;
        let shortfall = Shortfall { distance, angle: degrees / TOLERANCE_DEGREES, ..Shortfall::default() };
        let is_end = [segment == 0, segment + 1 == self.segments];
        if (0..2).any(|end| is_end[end] && span.is_moving[end]) {
            return Shortfall { distance: 0.0, polish: distance / moving_end_factor, ..shortfall };
        }
        let rests = |end: usize| from.location == to.location || (is_end[end] && !span.is_closed);
        let creep = (0..2).filter(|&end| rests(end)).map(|end| tangents[end].length() / seconds).fold(0.0, f64::max);
        Shortfall { polish: creep / (REST_SHARE * top_speed).max(1.0), ..shortfall }
    }
}
