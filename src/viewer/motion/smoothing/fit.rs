//! Fitting few keys to a dense track.
//!
//! The fit starts with the keys that must be there: the ends, and the points with pins or keys of their own. It solves
//! that move, measures it against samples of the track, and adds a key in each of the worst stretches. That repeats
//! until the move is near enough, or there are as many keys as are allowed. Early keys often turn out to be needless
//! once later ones are there. So a second stage tries without every third key, and puts back those whose loss showed.
//!
//! So far each key lies on the track. If only so many keys are allowed, `least_squares` then moves them together. That
//! finds the best keys near those that it starts from, so it also starts from keys at even steps of time.

use std::collections::BTreeMap;

use glam::DVec2;
use rayon::prelude::*;

use super::least_squares::{Freedom, Track};
use super::{MOST_POINTS_KEPT, Original, SmoothError, TOLERANCE_CM, TOLERANCE_DEGREES};
use crate::camera::Extras;
use crate::math::lerp;
use crate::rail::moves::{Key, Move};
use crate::stack::View;
use crate::viewer::math::rounded;
use crate::viewer::motion::moves::{MoveCurve, SAME_PLACE_CM, degrees_of};

/// A track with few points is sampled at least this many times, and none more often than the second.
const SAMPLE_COUNTS: [usize; 2] = [2_000, 200_000];
/// Keys are no closer than this.
const LEAST_GAP_SECONDS: f64 = 0.01;
const PRUNING_STRIDE: usize = 3;
/// Least squares is for a fit that may have no more keys than this.
const MOST_KEYS_MOVED: usize = 500;
const PASSES: usize = 2;
/// A key is easier to edit with an automatic speed, so fitted speeds have to leave at most this share of the error.
const SPEEDS_GAIN: f64 = 0.95;

struct Fit<'a> {
    original: &'a Original<'a>,
    samples: Vec<(f64, View)>,
    /// The keys that must be there, by the index of their sample.
    required: BTreeMap<usize, Key>,
}

/// The worst sample between two neighbouring keys, and its error as a share of the tolerance.
#[derive(Clone, Copy)]
struct Worst {
    sample: usize,
    error: f64,
}

/// How far `curve` is from a sample in its place and in its view, as shares of their tolerances.
fn shares_off(curve: &MoveCurve, (time, wanted): &(f64, View)) -> DVec2 {
    let pose = curve.at(*time);
    let degrees = degrees_of(pose.turn_to(wanted)).max(pose.scalars().degrees_from(wanted.scalars()));
    let centimetres = pose.location.distance(wanted.location) / curve.tolerance_scale();
    DVec2::new(centimetres / TOLERANCE_CM, degrees / TOLERANCE_DEGREES)
}

pub(super) fn keys(original: &Original<'_>, allowed: usize) -> Result<Vec<Key>, SmoothError> {
    let fit = Fit::new(original, allowed)?;
    let mut chosen: Vec<_> = fit.required.keys().copied().collect();
    loop {
        let stretches = fit.errors(&chosen)?;
        let mut failing: Vec<_> = (0..stretches.len()).filter(|&stretch| stretches[stretch].error > 1.0).collect();
        failing.sort_by(|&a, &b| stretches[b].error.total_cmp(&stretches[a].error));
        let splits = failing.iter().filter_map(|&at| fit.split([chosen[at], chosen[at + 1]], stretches[at].sample));
        let added: Vec<_> = splits.take((chosen.len() / 6).max(1).min(allowed - chosen.len())).collect();
        if added.is_empty() {
            let is_met = failing.is_empty();
            let chosen = if is_met { fit.pruned(chosen)? } else { chosen };
            return Ok(if allowed <= MOST_KEYS_MOVED { fit.moved(&chosen, is_met) } else { fit.keys_at(&chosen) });
        }
        chosen.extend(added);
        chosen.sort_unstable();
    }
}

impl<'a> Fit<'a> {
    fn new(original: &'a Original<'a>, allowed: usize) -> Result<Self, SmoothError> {
        let points = original.keys_of_rail().unwrap_or_default();
        let must_stay = |key: &Key| key.pinned || key.extras != Extras::default();
        let is_labelled = |key: &&Key| must_stay(key) || !key.id.is_empty();
        // A track whose every point is numbered has no names worth a key each.
        let keeps_names = points.iter().filter(is_labelled).count() + 2 <= allowed.min(MOST_POINTS_KEPT);
        let last = points.len().saturating_sub(1);
        let is_required = |(index, key): &(usize, Key)| {
            [0, last].contains(index) || must_stay(key) || (keeps_names && !key.id.is_empty())
        };
        let mut required: Vec<_> = points.into_iter().enumerate().filter(is_required).map(|(_, key)| key).collect();
        for key in &mut required {
            key.hold_seconds = 0.0;
        }
        original.complete(&mut required);
        if required.len() > allowed {
            return Err(SmoothError::TooFewKeys { needed: required.len(), allowed });
        }

        let own_times = original.sampled.times();
        let parts = SAMPLE_COUNTS[0].div_ceil(own_times.len());
        let between =
            |&[from, to]: &[f64; 2]| (1..parts).map(move |part| rounded(lerp(from, to, part as f64 / parts as f64), 3));
        let required_times: Vec<_> = required.iter().filter_map(|key| key.time_seconds).collect();
        let span = required_times[0]..=required_times[required_times.len() - 1];
        let mut times: Vec<_> = own_times.iter().copied().step_by(own_times.len().div_ceil(SAMPLE_COUNTS[1])).collect();
        times.extend(own_times.array_windows().flat_map(between));
        times.extend(&required_times);
        times.retain(|time| span.contains(time));
        times.sort_by(f64::total_cmp);
        times.dedup();

        let sample = |&time: &f64| (time, original.sampled.at(time).view);
        let indices = required_times.iter().map(|time| times.partition_point(|own| own < time));
        Ok(Self { original, required: indices.zip(required).collect(), samples: times.iter().map(sample).collect() })
    }

    fn keys_at(&self, chosen: &[usize]) -> Vec<Key> {
        let key = |sample: &usize| {
            self.required.get(sample).cloned().unwrap_or_else(|| self.original.key_at(self.samples[*sample].0))
        };
        let mut keys: Vec<_> = chosen.iter().map(key).collect();
        self.original.keep_moving(&mut keys);
        // A speed that these keys cannot meet is lowered here, where the bake would warn of it.
        let last = keys.len() - 1;
        for (end, next) in [(0, 1), (last, last - 1)] {
            let [(start, from), (end_time, to)] = [end, next].map(|at| self.samples[chosen[at]]);
            let fastest = rounded(2.9 * from.location.distance(to.location) / (end_time - start).abs(), 3);
            keys[end].speed = keys[end].speed.map(|speed| speed.min(fastest));
        }
        keys
    }

    /// How much each key at the `chosen` samples may change. If the fit `is_met` already, the ends have no need to.
    fn freedoms(&self, chosen: &[usize], keys: &[Key], is_met: bool) -> Vec<Freedom> {
        let last = keys.len() - 1;
        let freedom = |index: usize| {
            let is_beside = |other: usize| {
                keys[index]
                    .location
                    .zip(keys[other].location)
                    .is_some_and(|(own, other)| own.distance(other) <= SAME_PLACE_CM)
            };
            let waits = (index > 0 && is_beside(index - 1)) || (index < last && is_beside(index + 1));
            let is_kept_end = [0, last].contains(&index) && (is_met || is_beside(last - index));
            if waits || is_kept_end || keys[index].is_pinned() {
                Freedom::Speed
            } else if self.required.contains_key(&chosen[index]) {
                Freedom::PoseAndSpeed
            } else {
                Freedom::All
            }
        };
        (0..=last).map(freedom).collect()
    }

    /// As many samples as are `chosen`, at even steps of time between the required ones.
    fn evened(&self, chosen: &[usize]) -> Vec<usize> {
        let mut even = chosen.to_vec();
        let required: Vec<_> = (0..chosen.len()).filter(|&key| self.required.contains_key(&chosen[key])).collect();
        for &[from, to] in required.array_windows() {
            let [start, end] = [from, to].map(|key| self.samples[chosen[key]].0);
            for (step, own) in even[from..to].iter_mut().enumerate().skip(1) {
                let time = lerp(start, end, step as f64 / (to - from) as f64);
                *own = self.samples.partition_point(|sample| sample.0 < time);
            }
        }
        even
    }

    /// The largest errors of the place and of the view, as shares of their tolerances.
    fn largest_errors(&self, keys: &[Key]) -> Option<DVec2> {
        let curve =
            MoveCurve::solve(&Move { keys: keys.to_vec(), ..Move::default() }, &self.original.config, 1.0).ok()?;
        Some(self.samples.iter().map(|sample| shares_off(&curve, sample)).fold(DVec2::ZERO, DVec2::max))
    }

    /// The keys at the `chosen` samples, or as many others that least squares has brought nearer to the track.
    fn moved(&self, chosen: &[usize], is_met: bool) -> Vec<Key> {
        let fitted = |track: &Track<'_>, keys: Vec<Key>, passes: usize| {
            let keys = track.tidied((0..passes).try_fold(keys, |keys, pass| track.fitted(&keys, pass))?)?;
            Some((self.largest_errors(&keys)?.element_sum(), keys))
        };
        let from = |chosen: &[usize]| {
            let keys = self.keys_at(chosen);
            let freedoms = self.freedoms(chosen, &keys, is_met);
            let first_times = chosen.iter().map(|&sample| self.samples[sample].0).collect();
            let track = Track { samples: &self.samples, config: &self.original.config, freedoms, first_times };
            Some((fitted(&track, keys, PASSES)?, track))
        };
        let plain = self.keys_at(chosen);
        let evened = Some(self.evened(chosen)).filter(|evened| !is_met && evened != chosen);
        let tried = from(chosen).into_iter().chain(evened.and_then(|evened| from(&evened)));
        let Some((mut best, track)) = tried.min_by(|a, b| a.0.0.total_cmp(&b.0.0)) else { return plain };
        if !is_met && let Some(paced) = track.with_speeds(&best.1).and_then(|keys| fitted(&track, keys, 1)) {
            best = if paced.0 < SPEEDS_GAIN * best.0 { paced } else { best };
        }
        let is_nearer = self.largest_errors(&plain).is_none_or(|errors| best.0 < errors.element_sum());
        let is_still_met = || self.largest_errors(&best.1).is_some_and(|errors| errors.max_element() <= 1.0);
        if is_nearer && (!is_met || is_still_met()) { best.1 } else { plain }
    }

    /// The worst sample in each stretch between two of the `chosen` ones.
    fn errors(&self, chosen: &[usize]) -> Result<Vec<Worst>, SmoothError> {
        let curve =
            MoveCurve::solve(&Move { keys: self.keys_at(chosen), ..Move::default() }, &self.original.config, 1.0)?;
        let samples = &self.samples;
        let error = |sample: usize| Worst { sample, error: shares_off(&curve, &samples[sample]).max_element() };
        let worse = |a: Worst, b: Worst| if b.error > a.error { b } else { a };
        Ok(chosen.par_windows(2).map(|ends| (ends[0]..ends[1]).map(error).fold(error(ends[1]), worse)).collect())
    }

    /// The sample at which to add a key between two others: the worst one, but not close to either of them.
    fn split(&self, ends: [usize; 2], worst: usize) -> Option<usize> {
        let [start, end] = ends.map(|sample| self.samples[sample].0);
        let margin = ((end - start) / 4.0).max(LEAST_GAP_SECONDS);
        let first = self.samples.partition_point(|sample| sample.0 < start + margin);
        let last = self.samples.partition_point(|sample| sample.0 <= end - margin).checked_sub(1)?;
        (first <= last).then(|| worst.clamp(first, last))
    }

    /// `chosen`, which is within the tolerance, without the keys that it does not need for that.
    fn pruned(&self, mut chosen: Vec<usize>) -> Result<Vec<usize>, SmoothError> {
        for pass in 0..2 * PRUNING_STRIDE {
            let is_free = |sample: &usize| !self.required.contains_key(sample);
            let tried = chosen.iter().copied().skip(pass % PRUNING_STRIDE).step_by(PRUNING_STRIDE);
            let mut removed: Vec<_> = tried.filter(is_free).collect();
            while !removed.is_empty() {
                let fewer: Vec<_> =
                    chosen.iter().copied().filter(|sample| removed.binary_search(sample).is_err()).collect();
                let failures: Vec<_> = self.errors(&fewer)?.into_iter().filter(|worst| worst.error > 1.0).collect();
                if failures.is_empty() {
                    chosen = fewer;
                    break;
                }
                let nearest_removed = |failure: &Worst| {
                    let after = removed.partition_point(|&sample| sample < failure.sample);
                    let beside = removed[after.saturating_sub(1)..].iter().take(2);
                    beside.copied().min_by_key(|sample| sample.abs_diff(failure.sample))
                };
                let restored: Vec<_> = failures.iter().filter_map(nearest_removed).collect();
                removed.retain(|sample| restored.binary_search(sample).is_err());
            }
        }
        Ok(chosen)
    }
}
