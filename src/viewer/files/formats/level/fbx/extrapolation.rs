//! Finds the times at which a curve has to be sampled before its first key and after its last.
//!
//! There a curve may hold still, keep its slope, or repeat: as it is, mirrored, or shifted by what it gained in each
//! round. `ufbx` gives the right value at any time, but it bakes keys only between the curve's own.

use ufbx::{AnimCurve, Extrapolation, ExtrapolationMode, Interpolation};

use crate::diagnostic::Issue;
use crate::viewer::files::formats::level::limits::KeyBudget;
use crate::viewer::math::TimeSpan;

/// Whether the curve changes outside its keys.
pub fn goes_on(curve: &AnimCurve) -> bool {
    let modes = [curve.pre_extrapolation.mode, curve.post_extrapolation.mode];
    let is_flat = || curve.min_value == curve.max_value && curve.keyframes.iter().all(|key| key.right.dy == 0.0);
    modes != [ExtrapolationMode::Constant; 2] && curve.min_time < curve.max_time && !is_flat()
}

/// The times, outside the keys of `curve`, between which it is smooth. They reach as far as the ends of `range`, and
/// may reach beyond. A time at which the curve may jump comes twice in a row.
pub fn times(curve: &AnimCurve, range: TimeSpan, budget: &mut KeyBudget) -> Result<Vec<f64>, Issue> {
    let keys = &*curve.keyframes;
    let period = curve.max_time - curve.min_time;
    let is_stepped =
        |key: usize| matches!(keys[key].interpolation, Interpolation::ConstantPrev | Interpolation::ConstantNext);
    let sides = [
        (&curve.pre_extrapolation, -1.0, (curve.min_time - range.start) / period, range.start),
        (&curve.post_extrapolation, 1.0, (range.end - curve.max_time) / period, range.end),
    ];
    let mut times = Vec::new();
    for (&Extrapolation { mode, repeat_count }, direction, periods, limit) in sides {
        if mode == ExtrapolationMode::Constant || periods <= 0.0 {
            continue;
        }
        times.push(limit);
        let rounds = if mode == ExtrapolationMode::Slope { 0 } else { periods.ceil() as usize };
        let rounds = usize::try_from(repeat_count).map_or(rounds, |count| rounds.min(count));
        budget.spend(rounds.saturating_mul(keys.len()))?;
        let jumps_back = mode == ExtrapolationMode::Repeat && keys[0].value != keys[keys.len() - 1].value;
        for round in 1..=rounds {
            let is_mirrored = mode == ExtrapolationMode::Mirror && round % 2 == 1;
            for (index, key) in keys.iter().enumerate() {
                let own = if is_mirrored { curve.min_time + curve.max_time - key.time } else { key.time };
                let is_seam = index == 0 || index + 1 == keys.len();
                let jumps = (is_seam && jumps_back) || is_stepped(index) || is_stepped(index.saturating_sub(1));
                times.extend(std::iter::repeat_n(own + direction * period * round as f64, 1 + usize::from(jumps)));
            }
        }
    }
    Ok(times)
}
