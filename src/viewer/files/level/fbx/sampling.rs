//! The channels of one take, and the times at which its curves are sampled.

use std::collections::HashMap;

use crate::diagnostic::Issue;
use crate::math::lerp;
use crate::viewer::files::level::limits::KeyBudget;
use crate::viewer::world::rig::{Keys, Target};

/// How often a curve is sampled.
pub const SAMPLES_PER_SECOND: f64 = 60.0;
/// The most samples between two keys of a curve. A longer stretch is sampled more thinly.
pub const MOST_SAMPLES_BETWEEN_KEYS: usize = 1024;

pub type Channels = HashMap<Target, Keys>;

/// Sorts `times`, and fills any long gap with samples. A value that follows from straight keys need not be straight.
/// A time that comes twice marks a jump, and gains a sample just before it.
pub fn sample_times(mut times: Vec<f64>, cost_each: usize, budget: &mut KeyBudget) -> Result<Vec<f64>, Issue> {
    let jumps =
        times.array_windows().filter(|[from, to]| from == to).map(|[time, _]| time - 1e-9 * time.abs().max(1.0));
    times.extend(jumps.collect::<Vec<_>>());
    times.sort_by(f64::total_cmp);
    times.dedup();
    let steps = |&[from, to]: &[f64; 2]| {
        (((to - from) * SAMPLES_PER_SECOND - 1e-3).ceil() as usize).clamp(1, MOST_SAMPLES_BETWEEN_KEYS)
    };
    budget.spend(times.array_windows().map(steps).sum::<usize>().saturating_mul(cost_each))?;
    let between = |span: &[f64; 2]| {
        let ([from, to], count) = (*span, steps(span));
        (0..count).map(move |step| lerp(from, to, step as f64 / count as f64))
    };
    Ok(times.array_windows().flat_map(between).chain(times.last().copied()).collect())
}
