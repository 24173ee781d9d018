//! Checks how a path's view turns. It finds pans that are too fast, sudden flips of the yaw, and spins the long way
//! round. A pan's rate is measured in view widths a second, which is degrees a second divided by the FOV.

use glam::DVec3;

use super::{Check, Scope, between};
use crate::camera::CameraPath;
use crate::diagnostic::Code;
use crate::math::wrap_degrees;
use crate::spl::ANGLES;
use crate::viewer::document::Limit;
use crate::viewer::math::{TimeSpan, degrees_between, rounded};
use crate::viewer::motion::Footage;
use crate::viewer::motion::{AnyPath, Played, segments};
use crate::viewer::review::finding::{Finding, Message};
use crate::viewer::review::{ReviewInput, TOLERANCE};
use crate::viewer::words::brief;

/// A swing counts as sudden if it happens within this many seconds, which is one frame at 60 frames a second.
const AT_ONCE: f64 = 1.0 / 60.0;
/// The view is followed in steps of no more than this many degrees. A step that stays larger is a jump.
const STEP_DEGREES: f64 = 2.0;
const DEEPEST: u32 = 26;

/// The view's direction and FOV at one time.
#[derive(Clone, Copy)]
struct Look {
    time: f64,
    forward: DVec3,
    /// The yaw, for a rail that looks along its direction of travel. It is 0 for any other path.
    yaw: f64,
    fov: f64,
}

impl Look {
    fn widths_a_second(&self, later: &Self) -> f64 {
        degrees_between(self.forward, later.forward) / (later.time - self.time) / self.fov.midpoint(later.fov)
    }
}

/// A run of steps that are too fast.
struct Pan {
    span: TimeSpan,
    degrees: f64,
    /// The rate of the fastest step in view widths a second, and the sample at its start.
    worst: (f64, Look),
}

struct Follower<'a> {
    camera: &'a dyn CameraPath,
    is_oriented: bool,
    limit: f64,
    pans: Vec<Pan>,
    /// Every sample, kept only for a rail that looks along its direction of travel, because only such a rail can flip.
    looks: Vec<Look>,
}

impl Follower<'_> {
    fn look(&self, time: f64) -> Look {
        let sample = self.camera.sample(time);
        Look {
            time,
            forward: sample.forward,
            yaw: if self.is_oriented { sample.rotation[1] } else { 0.0 },
            fov: sample.fov,
        }
    }

    /// Halves the step at least `least` times, and further where the view turns much or its rate is near the limit.
    fn follow(&mut self, from: Look, to: Look, depth: u32, least: u32) {
        let degrees = degrees_between(from.forward, to.forward);
        let rate = from.widths_a_second(&to);
        let is_large = degrees.max(wrap_degrees(to.yaw - from.yaw).abs()) > STEP_DEGREES;
        let is_close = (rate / self.limit - 1.0).abs() < 0.25 && to.time - from.time > 0.002 && depth < 9;
        let middle = from.time.midpoint(to.time);
        // Angles in the millions would otherwise be followed through every turn.
        let deepest = if self.is_oriented { DEEPEST } else { 10 };
        if (depth < least || is_large || is_close) && depth < deepest && from.time < middle && middle < to.time {
            let middle = self.look(middle);
            self.follow(from, middle, depth + 1, least);
            return self.follow(middle, to, depth + 1, least);
        }
        self.looks.extend(self.is_oriented.then_some(to));
        if rate <= self.limit * (1.0 + TOLERANCE) || rate.is_nan() || (is_large && self.is_oriented) {
            return;
        }
        match self.pans.last_mut().filter(|pan| from.time - pan.span.end < 1e-6) {
            Some(pan) => {
                pan.span.end = to.time;
                pan.degrees += degrees;
                pan.worst = if rate > pan.worst.0 * (1.0 + TOLERANCE) { (rate, from) } else { pan.worst };
            }
            None => self.pans.push(Pan { span: TimeSpan::new(from.time, to.time), degrees, worst: (rate, from) }),
        }
    }
}

pub const CHECK: Check = Check {
    scope: Scope::OwnPathAndBlends,
    run: review,
    kinds: &[
        (Code::FastPan, ["turn too fast to follow", "turns too fast to follow"]),
        (Code::LongWaySpin, ["spin the long way round", "spins the long way round"]),
        (Code::OrientationFlip, ["flip of the view", "flips of the view"]),
    ],
};

fn review(input: &ReviewInput, found: &mut Vec<Finding>) {
    let shown = input.shown_without_shake();
    let Some(path) = shown.as_deref() else { return };
    let ReviewInput { limits, clock, .. } = input;
    let camera = path.camera();
    let duration = path.camera().duration_seconds();
    let is_oriented = path.as_path().is_some_and(AnyPath::orients_to_tangent);
    let mut follower =
        Follower { camera, is_oriented, limit: limits[Limit::Pan] / clock.rate, pans: Vec::new(), looks: Vec::new() };
    let least = (4096 / camera.segment_count()).clamp(2, 32).ilog2();
    let mut has_cut = false;
    for Played { segment, until, is_cut, .. } in segments::played(camera) {
        if is_cut {
            // No swing is measured from one shot to the next.
            flips(path, &std::mem::take(&mut follower.looks), input, found);
            has_cut = true;
        }
        if is_cut || until == 0.0 || segment.is_instant() {
            continue;
        }
        // Sample just inside the segment. Its end point belongs to the next segment, and a camera that stops at a point
        // has no direction there.
        let margin = if is_oriented { segment.seconds() * 1e-7 } else { 0.0 };
        let [from, to] = [segment.start_seconds + margin, (segment.end_seconds.min(duration) - margin).next_down()]
            .map(|time| follower.look(time));
        follower.looks.extend(is_oriented.then_some(from));
        follower.follow(from, to, 0, least);
    }
    // A pan of 0.01° or less is a rounding error, which arises where the camera almost stops.
    for Pan { span, degrees, worst: (rate, look) } in follower.pans.into_iter().filter(|pan| pan.degrees > 0.01) {
        let rate = rate * clock.rate;
        let span = span.map(|time| rounded(time, 6));
        let (point, between) = between(path, span);
        // Round up, so that a value just over the limit does not print as equal to it.
        let at_least = |value: f64| brief((value * 100.0 - 1e-4).ceil() / 100.0);
        let message = Message::new(
            format!(
                "the view turns {}° {}, {between}, at up to {}°/s, which is {} of its widths a second",
                brief(degrees),
                clock.during(span),
                brief(rate * look.fov),
                at_least(rate)
            ),
            format!("give the turn {} times as long, or widen the FOV", at_least(rate / limits[Limit::Pan])),
        );
        found.push(Finding { amount: rate, ..Finding::on(path, Code::FastPan, point, span, look.time, message) });
    }
    let mut looks = follower.looks;
    looks.extend(
        looks
            .first()
            .filter(|_| path.as_path().is_some_and(AnyPath::is_closed_rail) && !has_cut)
            .map(|first| Look { time: duration + first.time, ..*first }),
    );
    flips(path, &looks, input, found);
    path.as_path().into_iter().for_each(|path| spins(path, input, found));
}

fn flips(path: &dyn Footage, looks: &[Look], input: &ReviewInput, found: &mut Vec<Finding>) {
    let ReviewInput { limits, clock, .. } = input;
    let swing = |from: usize, to: usize| wrap_degrees(looks[to].yaw - looks[from].yaw).abs();
    let mut runs: Vec<(std::ops::Range<usize>, f64)> = Vec::new();
    let mut oldest = 0;
    for newest in 1..looks.len() {
        while looks[newest].time - looks[oldest].time > AT_ONCE && oldest + 1 < newest {
            oldest += 1;
        }
        let degrees = swing(oldest, newest);
        if degrees > limits[Limit::Flip] * (1.0 + TOLERANCE) && degrees > STEP_DEGREES {
            match runs.last_mut().filter(|(run, _)| run.end >= oldest) {
                Some((run, most)) => {
                    run.end = newest;
                    *most = degrees.max(*most);
                }
                None => runs.push((oldest..newest, degrees)),
            }
        }
    }
    for (run, degrees) in runs {
        let rate = |step: &usize| swing(*step, step + 1) / (looks[step + 1].time - looks[*step].time).max(1e-12);
        let Some(step) = run.max_by(|a, b| rate(a).total_cmp(&rate(b))) else { continue };
        let time = rounded(looks[step + 1].time, 5).min(path.camera().duration_seconds());
        let (point, between) = between(path, TimeSpan::instant(time));
        let cause = if looks[step].forward.z.abs() > 0.9 { "goes through the vertical" } else { "turns back" };
        let message = Message::new(
            format!(
                "the yaw swings {degrees:.0}° at once {}, {between}, where the path {cause}",
                clock.during(TimeSpan::instant(time))
            ),
            "round that off, or turn off orientToTangent and aim the points",
        );
        found.push(Finding {
            amount: degrees,
            ..Finding::on(path, Code::OrientationFlip, point, TimeSpan::instant(time), time, message)
        });
    }
}

fn spins(path: &AnyPath, input: &ReviewInput, found: &mut Vec<Finding>) {
    let ReviewInput { limits, clock, .. } = input;
    let Some(spl) = path.spl() else { return };
    for (index, part) in spl.long_way_spins(limits[Limit::Spin]) {
        let segment = path.camera().segment(index);
        let span = TimeSpan::new(segment.start_seconds, segment.end_seconds);
        let [from, to] = [index, (index + 1) % spl.points().len()].map(|index| path.angles(index)[part]);
        let message = Message::new(
            format!(
                "{} runs from {} to {} {}, {}, so the view spins {}° the long way",
                ANGLES[part],
                brief(from),
                brief(to),
                between(path, span).1,
                clock.during(span),
                brief((to - from).abs())
            ),
            format!(
                "write {} for the second if the later angles can follow, or play it with the shortest angles",
                brief(from + wrap_degrees(to - from))
            ),
        );
        found.push(Finding {
            amount: (to - from).abs(),
            ..Finding::on(path, Code::LongWaySpin, index, span, span.middle(), message)
        });
    }
}
