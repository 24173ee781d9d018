//! Advice on motion that is unpleasant to watch: a lurch in the speed, and a fast roll.

use std::collections::VecDeque;

use super::{Check, Scope, between};
use crate::camera::CameraPath;
use crate::diagnostic::Code;
use crate::math::lerp;
use crate::viewer::document::Limit;
use crate::viewer::math::{PathClock, TimeSpan, rounded};
use crate::viewer::motion::rates::angular_velocity;
use crate::viewer::motion::{Footage, Played, segments};
use crate::viewer::review::finding::{Finding, Message};
use crate::viewer::review::{ReviewInput, TOLERANCE};
use crate::viewer::words::brief;

/// A lurch is a change of speed within this time. As long at each end of a shot does not count.
const LURCH_SECONDS: f64 = 0.25;
const STEPS_PER_SECOND: f64 = 120.0;
/// A long path is followed in longer steps, so that it has about this many.
const MOST_STEPS: f64 = 100_000.0;

/// A blend changes the speed on purpose, so it has no lurches.
pub const LURCHES: Check =
    Check { scope: Scope::OwnPath, run: review_speed, kinds: &[(Code::Lurch, ["lurch", "lurches"])] };
pub const ROLLS: Check =
    Check { scope: Scope::OwnPathAndBlends, run: review_roll, kinds: &[(Code::FastRoll, ["fast roll", "fast rolls"])] };

/// A stretch of time in which something is over its limit.
struct Excess {
    span: TimeSpan,
    /// The largest amount, and when it is reached.
    amount: f64,
    moment: f64,
}

/// Adds `new` to the last of `all` if the two overlap, and after it otherwise.
fn join(all: &mut Vec<Excess>, new: Excess) {
    let joined = match all.pop_if(|last| new.span.start <= last.span.end + 1e-6) {
        Some(last) => Excess {
            span: TimeSpan::new(last.span.start, new.span.end),
            ..if new.amount > last.amount * (1.0 + TOLERANCE) { new } else { last }
        },
        None => new,
    };
    all.push(joined);
}

impl Excess {
    /// `what` takes a phrase for when and where it happens, and says what is wrong.
    fn finding(
        self,
        code: Code,
        path: &dyn Footage,
        clock: PathClock,
        what: &dyn Fn(&str) -> String,
        advice: &str,
    ) -> Finding {
        let span = self.span.map(|time| rounded(time, 6));
        let (point, between) = between(path, span);
        let message = Message::new(what(&format!("{}, {between}", clock.during(span))), advice);
        Finding { amount: self.amount, ..Finding::on(path, code, point, span, self.moment, message) }
    }
}

fn review_speed(input: &ReviewInput, found: &mut Vec<Finding>) {
    let Some(path) = &input.path_without_shake() else { return };
    let clock = input.clock;
    let takes = speeds(path.camera());
    let top_speed = takes.iter().flatten().map(|&(_, speed)| speed).fold(0.0, f64::max);
    let allowed = (top_speed * input.limits[Limit::Lurch] / 100.0 * (1.0 + TOLERANCE)).max(1e-9);
    for lurch in takes.iter().flat_map(|take| lurches(take, LURCH_SECONDS * clock.rate, allowed)) {
        let change = format!(
            "{} {}/s, which is {:.0}% of its top speed,",
            brief(lurch.amount * clock.rate),
            path.unit(),
            lurch.amount / top_speed * 100.0
        );
        let what = |when: &str| format!("the camera's speed changes by {change} within a quarter of a second, {when}");
        found.push(lurch.finding(Code::Lurch, path, clock, &what, "give the change more time"));
    }
}

fn review_roll(input: &ReviewInput, found: &mut Vec<Finding>) {
    let shown = input.shown_without_shake();
    let Some(path) = shown.as_deref() else { return };
    let clock = input.clock;
    for mut roll in fast_rolls(path, input.limits[Limit::Roll] / clock.rate * (1.0 + TOLERANCE) + 1e-6) {
        roll.amount *= clock.rate;
        let rate = brief(roll.amount);
        let what = |when: &str| format!("the view rolls at up to {rate}°/s {when}");
        found.push(roll.finding(Code::FastRoll, path, clock, &what, "roll it less, or give the roll more time"));
    }
}

/// The number of steps in which to follow a segment.
fn step_count(camera: &dyn CameraPath, played: &Played) -> u32 {
    let per_second = STEPS_PER_SECOND.min(MOST_STEPS / camera.duration_seconds());
    (played.segment.seconds() * played.until * per_second).ceil().max(1.0) as u32
}

/// The times and speeds of each stretch between two cuts, with both sides of each point.
fn speeds(camera: &dyn CameraPath) -> Vec<Vec<(f64, f64)>> {
    let duration = camera.duration_seconds();
    let [first, last] = [0, camera.segment_count()].map(|index| camera.point(index).0.min(duration));
    let mut takes = Vec::new();
    let mut take = if first > 0.0 { vec![(0.0, 0.0), (first, 0.0)] } else { Vec::new() };
    for played in segments::played(camera).filter(|played| !played.segment.is_instant() && played.until > 0.0) {
        if played.is_cut {
            takes.push(std::mem::take(&mut take));
            continue;
        }
        let steps = step_count(camera, &played);
        let Played { segment, until, .. } = played;
        let shares = (0..=steps).map(|step| until * f64::from(step) / f64::from(steps));
        take.extend(
            shares.map(|u| (lerp(segment.start_seconds, segment.end_seconds, u), segment.velocity(u).length())),
        );
    }
    if last < duration && !camera.is_looping() {
        take.extend([(last, 0.0), (duration, 0.0)]);
    }
    takes.push(take);
    takes
}

/// Slides a window along one take, and finds where the speeds within it differ by more than `allowed`.
fn lurches(take: &[(f64, f64)], window_seconds: f64, allowed: f64) -> Vec<Excess> {
    let (Some(first), Some(last)) = (take.first(), take.last()) else { return Vec::new() };
    let counted = first.0 + window_seconds..=last.0 - window_seconds;
    let mut all = Vec::new();
    // Each queue has the samples that may yet be the window's fastest, or its slowest. The one that is now is in front.
    let mut queues: [VecDeque<(f64, f64)>; 2] = Default::default();
    for &(time, speed) in take.iter().filter(|sample| counted.contains(&sample.0)) {
        for (queue, sign) in queues.iter_mut().zip([1.0, -1.0]) {
            while queue.pop_back_if(|earlier| earlier.1 * sign <= speed * sign).is_some() {}
            queue.push_back((time, speed));
            while queue.pop_front_if(|earlier| time - earlier.0 > window_seconds + 1e-9).is_some() {}
        }
        for &(start, other) in
            queues.iter().map(|queue| &queue[0]).filter(|extreme| (extreme.1 - speed).abs() > allowed)
        {
            // The window goes on holding a sudden change after it is over, which must not lengthen the lurch.
            let amount = (other - speed).abs();
            if all
                .last()
                .is_none_or(|last: &Excess| start > last.span.start || amount > last.amount * (1.0 + TOLERANCE))
            {
                join(&mut all, Excess { span: TimeSpan::new(start, time), amount, moment: start.midpoint(time) });
            }
        }
    }
    all
}

fn fast_rolls(path: &dyn Footage, allowed: f64) -> Vec<Excess> {
    let camera = path.camera();
    let mut all = Vec::new();
    for played in segments::travelled(camera).filter(|played| !played.segment.is_instant() && played.until > 0.0) {
        let steps = step_count(camera, &played).div_ceil(4);
        let time = |step: u32| {
            played.segment.start_seconds + played.segment.seconds() * played.until * f64::from(step) / f64::from(steps)
        };
        for span in (0..steps).map(|step| TimeSpan::new(time(step), time(step + 1))) {
            let moment = span.middle();
            let seconds = span.length() * 1e-3;
            let [from, to] = [moment, moment + seconds].map(|time| camera.sample(time));
            let amount = angular_velocity(&from, &to, seconds).dot(from.forward).abs();
            if amount > allowed {
                join(&mut all, Excess { span, amount, moment });
            }
        }
    }
    all
}
