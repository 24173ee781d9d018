//! The heading of a camera that aims straight down or straight up, where its aim gives it none.
//!
//! The way to the aim is sampled, and bisection finds the edges of each stretch of time in which it is plumb. Within
//! such a stretch the camera keeps the heading with which it came, or takes the one with which it will leave. If it has
//! both, it eases from one to the other. The rate at each edge is shed gradually, so that the turn never jumps.
//!
//! A spline swings a little past keys that lie above each other, and the heading is then the opposite one. There the
//! camera keeps its heading too, and its pitch goes past the vertical instead.

use std::f64::consts::PI;

use glam::{DVec2, DVec3};

use crate::math::lerp;
use crate::viewer::math::{TimeSpan, bisect};

/// A way is plumb within this many degrees of the vertical, which is 10 cm from a height of 12 m.
const PLUMB_DEGREES: f64 = 0.5;
/// The pitch goes past the vertical by no more than this many degrees.
const BEYOND_DEGREES: f64 = 25.0;
const SAMPLES_PER_SECOND: f64 = 10.0;
/// The least and the most samples from one key to the next.
const SAMPLE_COUNTS: [f64; 2] = [8.0, 256.0];
const BISECTIONS: u32 = 40;
const MOST_SHEDDING_SECONDS: f64 = 1.0;

fn is_within(way: DVec3, degrees: f64) -> bool {
    way.truncate().length() <= degrees.to_radians().tan() * way.z.abs()
}

fn is_plumb(way: DVec3) -> bool {
    is_within(way, PLUMB_DEGREES)
}

/// The short way from one heading to another, in radians.
fn turn(from: f64, to: f64) -> f64 {
    DVec2::from_angle(to - from).to_angle()
}

/// Where an aim may take the pitch past the vertical.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Beyond {
    Never,
    /// Only from one plumb way to the next. A camera that flies on over its aim has to turn round.
    BetweenPlumbs,
    Anywhere,
}

/// The heading at one end of a plumb stretch, in radians.
#[derive(Clone, Copy, Debug)]
struct Edge {
    heading: f64,
    /// How much further it turns into the stretch, and for how long.
    drift: f64,
    drift_seconds: f64,
}

impl Edge {
    /// `outward` is −1 at the start of a stretch, and 1 at its end.
    fn at(time: f64, outward: f64, way: &impl Fn(f64) -> DVec3) -> Self {
        const STEP_SECONDS: f64 = 1e-5;
        let [own, outer] = [time, time + outward * STEP_SECONDS].map(|time| way(time).truncate());
        // A camera that slows down evenly takes this long to come to rest on the vertical.
        let to_rest = 2.0 * own.length() * STEP_SECONDS / (outer.length() - own.length()).abs();
        let drift_seconds = STEP_SECONDS.max(MOST_SHEDDING_SECONDS.min(to_rest));
        let rate = turn(outer.to_angle(), own.to_angle()) / STEP_SECONDS;
        Self { heading: own.to_angle(), drift: rate * drift_seconds / 2.0, drift_seconds }
    }

    fn heading_after(&self, seconds: f64) -> f64 {
        let share = (seconds / self.drift_seconds).min(1.0);
        self.heading + self.drift * share * (2.0 - share)
    }
}

#[derive(Clone, Debug)]
struct Plumb {
    seconds: TimeSpan,
    /// An end at which the aim itself starts or stops has none.
    edges: [Option<Edge>; 2],
}

impl Plumb {
    fn heading_at(&self, time: f64) -> Option<f64> {
        let [came, leaves] =
            [0, 1].map(|side| Some(self.edges[side]?.heading_after((time - self.seconds.ends()[side]).abs())));
        let Some((came, leaves)) = came.zip(leaves) else { return came.or(leaves) };
        let [Some(first), Some(last)] = self.edges else { return None };
        // The way round is chosen once, so that it cannot change halfway.
        let whole = turn(first.heading, last.heading);
        let leaves = leaves - last.heading + first.heading + whole;
        let share = (time - self.seconds.start) / self.seconds.length().max(f64::MIN_POSITIVE);
        Some(lerp(came, leaves, share * share * (3.0 - 2.0 * share)))
    }
}

/// The stretches of one aim in which the heading is not that of the way to it.
#[derive(Clone, Debug, Default)]
pub struct Overhead {
    plumbs: Vec<Plumb>,
    /// Where the pitch is past the vertical, in order.
    beyond: Vec<TimeSpan>,
}

impl Overhead {
    /// `times` are in order. They are the aim's start and end, and those of the keys in between.
    pub fn find(times: &[f64], way: impl Fn(f64) -> DVec3, beyond: Beyond) -> Self {
        let samples = samples(times, &way);
        let edge = |inside: f64, outside: f64| bisect(outside, inside, BISECTIONS, |time| !is_plumb(way(time)));
        let runs: Vec<_> = samples.chunk_by(|a, b| is_plumb(a.1) == is_plumb(b.1)).collect();
        let mut plumbs = Vec::new();
        // Whether the way may be past the vertical before each plumb stretch, and after the last.
        let mut may_pass = vec![false];
        for (index, run) in runs.iter().enumerate() {
            let [before, after] = [index.checked_sub(1).map(|before| runs[before]), runs.get(index + 1).copied()];
            if is_plumb(run[0].1) {
                let [first, last] = [run[0].0, run[run.len() - 1].0];
                let start = before.map(|before| edge(first, before[before.len() - 1].0));
                let end = after.map(|after| edge(last, after[0].0));
                plumbs.push(Plumb {
                    seconds: TimeSpan::new(start.unwrap_or(first), end.unwrap_or(last)),
                    edges: [start.map(|time| Edge::at(time, -1.0, &way)), end.map(|time| Edge::at(time, 1.0, &way))],
                });
                may_pass.push(false);
            } else {
                let is_allowed = match beyond {
                    Beyond::Never => false,
                    Beyond::BetweenPlumbs => before.is_some() && after.is_some(),
                    Beyond::Anywhere => true,
                };
                may_pass[plumbs.len()] = is_allowed && run.iter().all(|own| is_within(own.1, BEYOND_DEGREES));
            }
        }
        let mut overhead = Self { plumbs, beyond: Vec::new() };
        overhead.pass_the_vertical(&may_pass);
        overhead
    }

    /// Reverses the heading of each part between the plumb stretches that `may_pass`, if that makes it like its
    /// neighbour's. This spreads out from the first part that has to stay upright.
    fn pass_the_vertical(&mut self, may_pass: &[bool]) {
        let count = self.plumbs.len();
        let exists = |part: usize| self.plumbs.get(part).is_none_or(|next| next.edges[0].is_some());
        let is_last_missing = self.plumbs.last().is_some_and(|last| last.edges[1].is_none());
        let parts = || (0..count + usize::from(!is_last_missing)).filter(|&part| exists(part));
        let Some(upright) = parts().find(|&part| !may_pass[part]).or(parts().next()) else { return };
        let earlier = (0..upright).rev().map(|part| (part, part));
        for (part, joint) in earlier.chain((upright..count).map(|joint| (joint + 1, joint))) {
            let [Some(first), Some(last)] = self.plumbs[joint].edges else { continue };
            if may_pass[part] && turn(first.heading, last.heading).abs() > 0.75 * PI {
                let mut seconds = [f64::MIN, f64::MAX];
                for (end, plumb) in [part.checked_sub(1), (part < count).then_some(part)].into_iter().enumerate() {
                    let Some(plumb) = plumb.map(|index| &mut self.plumbs[index]) else { continue };
                    seconds[end] = plumb.seconds.ends()[1 - end];
                    plumb.edges[1 - end].iter_mut().for_each(|edge| edge.heading += PI);
                }
                self.beyond.push(TimeSpan::new(seconds[0], seconds[1]));
            }
        }
        self.beyond.sort_by(|a, b| a.start.total_cmp(&b.start));
    }

    pub fn is_empty(&self) -> bool {
        self.plumbs.is_empty()
    }

    /// Whether the way is plumb from start to end, so that only the rest of the move can give it a heading.
    pub fn lacks_heading(&self) -> bool {
        matches!(self.plumbs[..], [Plumb { edges: [None, None], .. }])
    }

    /// Gives a heading, in radians, to an aim that [lacks one](Self::lacks_heading).
    pub fn keep(&mut self, heading: f64) {
        self.plumbs[0].edges[0] = Some(Edge { heading, drift: 0.0, drift_seconds: 1.0 });
    }

    /// The heading at `time` in radians, if it is not simply that of `way`.
    pub fn heading_at(&self, time: f64, way: DVec3) -> Option<f64> {
        let plumb = self.plumbs.get(self.plumbs.partition_point(|plumb| plumb.seconds.end < time));
        if let Some(plumb) = plumb.filter(|plumb| plumb.seconds.start <= time) {
            return plumb.heading_at(time);
        }
        let beyond = self.beyond.get(self.beyond.partition_point(|seconds| seconds.end < time))?;
        beyond.contains(time).then(|| (-way.truncate()).to_angle())
    }
}

/// The way at close steps of time, and wherever it crosses the vertical between two of those.
fn samples(times: &[f64], way: &impl Fn(f64) -> DVec3) -> Vec<(f64, DVec3)> {
    let mut samples = vec![(times[0], way(times[0]))];
    for &[from, to] in times.array_windows() {
        let count = ((to - from) * SAMPLES_PER_SECOND).ceil().clamp(SAMPLE_COUNTS[0], SAMPLE_COUNTS[1]);
        for time in (1..=count as u32).map(|step| lerp(from, to, f64::from(step) / count)) {
            let ((last_time, last), next) = (samples[samples.len() - 1], way(time));
            let level = |way: DVec3| way.truncate() / way.length();
            if !is_plumb(last) && !is_plumb(next) && level(last).dot(level(next)) < 0.0 {
                let across = level(next) - level(last);
                let nearest = bisect(last_time, time, BISECTIONS, |time| level(way(time)).dot(across) < 0.0);
                samples.push((nearest, way(nearest)));
            }
            samples.push((time, next));
        }
    }
    samples
}
