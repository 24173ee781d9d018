//! The channels of one take, and the times at which its curves are sampled.

use std::collections::HashMap;

use glam::DVec4;

use crate::diagnostic::Issue;
use crate::math::lerp;
use crate::viewer::files::formats::level::limits::KeyBudget;
use crate::viewer::world::rig::{Interpolation, Keys, Target};

/// How often a curve is sampled.
pub const SAMPLES_PER_SECOND: f64 = 60.0;
/// The most samples between two keys of a curve. A longer stretch is sampled more thinly.
pub const MOST_SAMPLES_BETWEEN_KEYS: usize = 1024;
/// Times that are this close differ only by rounding.
pub const INSTANT_SECONDS: f64 = 1e-7;

pub type Channels = HashMap<Target, Keys>;

/// The times of some keys, each with the time at which to take its value. The two differ only at a jump, which has two
/// keys at one time: one for the value just before it, and one for the value just after.
pub struct Samples(Vec<[f64; 2]>);

impl Samples {
    /// Sorts `times`, and fills any long gap with samples. A value that follows from straight keys need not be
    /// straight. A time that comes twice in a row marks a jump.
    pub fn at(times: &[f64], cost_each: usize, budget: &mut KeyBudget) -> Result<Self, Issue> {
        let mut corners: Vec<_> =
            (0..times.len()).map(|index| (times[index], times.get(index + 1) == Some(&times[index]))).collect();
        corners.sort_by(|a, b| a.0.total_cmp(&b.0));
        corners.dedup_by(|later, earlier| {
            let is_same = later.0 - earlier.0 <= 2.0 * INSTANT_SECONDS;
            earlier.1 |= is_same && later.1;
            is_same
        });
        let steps = |from: f64, to: f64| {
            (((to - from) * SAMPLES_PER_SECOND - 1e-3).ceil() as usize).clamp(1, MOST_SAMPLES_BETWEEN_KEYS)
        };
        let count: usize = corners.array_windows().map(|[from, to]| steps(from.0, to.0)).sum();
        budget.spend(count.saturating_mul(cost_each))?;

        let mut samples = Vec::with_capacity(count + 1);
        for (index, &(time, jumps)) in corners.iter().enumerate() {
            let side = |sign: f64| [time, if jumps { time + sign * INSTANT_SECONDS } else { time }];
            samples.extend((jumps && index > 0).then(|| side(-1.0)));
            samples.push(side(1.0));
            if let Some(&(next, _)) = corners.get(index + 1) {
                let count = steps(time, next);
                samples.extend((1..count).map(|step| [lerp(time, next, step as f64 / count as f64); 2]));
            }
        }
        Ok(Self(samples))
    }

    /// One sample for each of `times`, which are in order.
    pub fn only_at(times: &[f64]) -> Self {
        let sample = |(index, &time): (usize, &f64)| {
            let [is_before, is_after] = [index + 1, index.wrapping_sub(1)].map(|other| times.get(other) == Some(&time));
            [time, time + INSTANT_SECONDS * (f64::from(is_after) - f64::from(is_before))]
        };
        Self(times.iter().enumerate().map(sample).collect())
    }

    /// Leaves out what comes after a jump at the last time.
    pub fn ending_before_jump(mut self) -> Self {
        if let [.., [before, _], [last, _]] = self.0[..]
            && before == last
        {
            self.0.pop();
        }
        self
    }

    /// The value at each sample.
    pub fn values<T>(&self, value_at: impl FnMut(f64) -> T) -> Vec<T> {
        self.0.iter().map(|sample| sample[1]).map(value_at).collect()
    }

    /// Keys with one of `values` for each sample. It is `None` if there are no samples.
    pub fn keys(&self, values: Vec<DVec4>, interpolation: Interpolation) -> Option<Keys> {
        let times = self.0.iter().map(|sample| sample[0]).collect();
        (!values.is_empty()).then_some(Keys { times, values, interpolation })
    }
}
