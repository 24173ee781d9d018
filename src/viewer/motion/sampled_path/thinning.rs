//! Converts a sampled path to keys that stay within a tolerance.
//!
//! Many formats interpolate linearly between keys, so following a curve closely takes many keys, while a small file
//! needs few. Thinning finds a compromise in two passes:
//!
//! 1. Sample densely. Each step is compared with the true motion at a quarter, a half and three quarters of its time,
//!    and is halved until interpolation matches to within 6% of the tolerance. Halving a step of smooth motion cuts the
//!    error to about a quarter, so this converges quickly. It also stops at a step that is too short for an `f32`
//!    clock, and fails beyond [`MOST_SAMPLES`].
//! 2. Drop samples greedily. From the last key, find a distant sample such that interpolating to it passes every
//!    skipped sample within 90% of the tolerance. The search doubles its reach until it fails, and then bisects. That
//!    sample becomes the next key. Each round advances by at least one sample, so the pass ends.
//!
//! The errors of the two passes add up to 96% of the tolerance, which leaves the rest for rounding the numbers. The
//! result has few keys, but not always the fewest possible.

use thiserror::Error;

use super::{Joining, Keyframe, SampledPath, is_instant};
use crate::camera::{Rotator, Scalar};
use crate::format::MAX_POINTS;
use crate::math::{LARGEST, is_usable, lerp};
use crate::rail::{Rail, RailConfig, RailPoint};
use crate::stack::View;
use crate::viewer::math::rounded;
use crate::viewer::words::brief;

/// The shares of the tolerance that go to sampling and to thinning. The rest is for rounding.
const SHARES: [f64; 2] = [0.06, 0.9];
const MOST_SAMPLES: usize = 5_000_000;
const BAKED_KEYS_PER_SECOND: f64 = 60.0;
/// The times of more keys than this would not be evenly spaced, once they are rounded to microseconds.
const MOST_BAKED_KEYS_PER_SECOND: f64 = 100_000.0;
/// The largest turn between two glTF keys, in degrees. Blender interpolates each component of a quaternion separately,
/// which stays within 0.01° of a steady turn over this angle.
const LONGEST_GLTF_TURN: f64 = 15.0;
/// Blender merges glTF keys that are within a hundredth of a frame, and so loses the last key before a cut. One more
/// key this long before it keeps the camera from flying across.
const CUT_GUARD_SECONDS: f64 = 0.001;

#[derive(Debug, Error)]
pub enum ThinningError {
    #[error("at {} s the camera is nowhere, or beyond ±{LARGEST:e} cm", brief(*.time_seconds))]
    NotFinite { time_seconds: f64 },
    #[error("following it takes over {MOST_SAMPLES} samples; allow a larger tolerance")]
    TooManySamples,
}

/// Chooses keys for one sampled path, kind of interpolation and tolerance.
struct Layer<'a> {
    sampled: &'a SampledPath,
    joining: Joining,
    tolerance: f64,
}

impl Layer<'_> {
    /// Keys at each point of a bake, and at equal steps between them: at least [`BAKED_KEYS_PER_SECOND`], and as many
    /// more as the tolerance needs. Straight lines between so many keys change their speed too little to be seen.
    ///
    /// Each step between two points is divided by itself, and a cut is left whole, since no line could follow it.
    fn frames(&self) -> Vec<Keyframe> {
        let times = &self.sampled.times;
        let most_per_second = MAX_POINTS.saturating_sub(2 * times.len()) as f64 / self.sampled.duration_seconds();
        let key_at = |time: f64| self.sampled.at(self.storable(time));
        let is_followed = |[from, to]: &[Keyframe; 2]| {
            let middle = self.sampled.at(from.time_seconds.midpoint(to.time_seconds));
            is_instant(from.time_seconds, to.time_seconds)
                || from.toward(to, middle.time_seconds, self.joining).gap(&middle).is_within(self.tolerance * SHARES[1])
        };
        let mut keys = vec![key_at(times[0])];
        for &[from, to] in times.array_windows() {
            let most = ((to - from) * most_per_second.min(MOST_BAKED_KEYS_PER_SECOND)).max(1.0) as usize;
            let divided = |parts: usize| {
                let inner = (1..parts).map(|part| rounded(lerp(from, to, part as f64 / parts as f64), 6));
                Vec::from_iter([from].into_iter().chain(inner).chain([to]).map(key_at))
            };
            let mut parts = (((to - from) * BAKED_KEYS_PER_SECOND - 1e-3).ceil() as usize).clamp(1, most);
            let mut own = divided(parts);
            while 2 * parts <= most && !own.array_windows().all(is_followed) {
                parts *= 2;
                own = divided(parts);
            }
            keys.extend(&own[1..]);
        }
        keys.dedup_by_key(|key| key.time_seconds);
        keys
    }

    /// Rounds a time to one that the output format can store.
    fn storable(&self, time_seconds: f64) -> f64 {
        if self.joining == Joining::Gltf { f64::from(time_seconds as f32) } else { time_seconds }
    }

    /// Whether interpolating from `from` to `to` matches every key in `between`, to within `share` of the tolerance.
    fn joins<'a>(
        &self,
        from: &Keyframe,
        to: &Keyframe,
        mut between: impl Iterator<Item = &'a Keyframe>,
        share: f64,
    ) -> bool {
        let is_near = |key: &Keyframe, joining| {
            let joined = from.toward(to, key.time_seconds, joining);
            joined.gap(key).is_within(self.tolerance * share) && joined.view.scalars().has_those_of(key.view.scalars())
        };
        // Blender turns a glTF's angles of view into focal lengths, and interpolates those, as USD does.
        let suits_blender =
            |key| self.joining != Joining::Gltf || from.view.fov == to.view.fov || is_near(key, Joining::Usd);
        (self.joining == Joining::Rail || from.gap(to).degrees <= LONGEST_GLTF_TURN)
            && between.all(|key| is_near(key, self.joining) && suits_blender(key))
    }

    /// Adds a key [shortly before](CUT_GUARD_SECONDS) each cut of a glTF, on the line that is there already.
    fn with_guarded_cuts(&self, keys: Vec<Keyframe>) -> Vec<Keyframe> {
        let guard = |[earlier, last, next]: &[Keyframe; 3]| {
            let time = self.storable(last.time_seconds - CUT_GUARD_SECONDS);
            let has_room = earlier.time_seconds + CUT_GUARD_SECONDS < time && time < last.time_seconds;
            (self.joining == Joining::Gltf && is_instant(last.time_seconds, next.time_seconds) && has_room)
                .then(|| earlier.toward(last, time, self.joining))
        };
        let mut all: Vec<_> = keys.array_windows().filter_map(guard).collect();
        all.extend(keys);
        all.sort_by(|a, b| a.time_seconds.total_cmp(&b.time_seconds));
        all
    }

    /// The first pass: samples so close together that the motion between them is almost linear.
    fn samples(&self) -> Result<Vec<Keyframe>, ThinningError> {
        let mut keys = vec![self.sampled.at(self.storable(self.sampled.times[0]))];
        let mut waiting: Vec<_> = self.sampled.times.iter().rev().map(|&time| self.storable(time)).collect();
        while let Some(&time) = waiting.last() {
            let from = keys[keys.len() - 1];
            let key_at = |time| {
                let key = self.sampled.at(time);
                let rotation = key.view.rotation.nearest_to(from.view.rotation);
                Keyframe { view: View { rotation, ..key.view }, ..key }
            };
            let to = key_at(time);
            if !(to.view.location.to_array().into_iter().all(is_usable)
                && to.turn.is_finite()
                && to.view.fov.is_finite())
            {
                return Err(ThinningError::NotFinite { time_seconds: time });
            } else if keys.len() > MOST_SAMPLES {
                return Err(ThinningError::TooManySamples);
            } else if is_instant(from.time_seconds, time) {
                keys.extend((time > from.time_seconds).then_some(to));
                waiting.pop();
                continue;
            }
            // Round each time to the decimals that a step of this size needs, so that it is short in a file.
            let decimals = 2 - (time - from.time_seconds).log10().floor() as i32;
            let probes = [0.25, 0.5, 0.75]
                .map(|share| key_at(self.storable(rounded(lerp(from.time_seconds, time, share), decimals))));
            if self.joins(&from, &to, probes.iter(), SHARES[0]) {
                keys.extend([probes[1], to]);
                waiting.pop();
            } else {
                waiting.push(probes[1].time_seconds);
            }
        }
        Ok(keys)
    }

    /// The index of a distant sample that the first sample can be joined to, found by doubling and then bisecting.
    fn reach(&self, samples: &[Keyframe]) -> usize {
        let joins = |to: usize| self.joins(&samples[0], &samples[to], samples[1..to].iter(), SHARES[1]);
        let mut good = 1;
        let mut bad = samples.len();
        while good + 1 < bad {
            let tried = if bad == samples.len() { (2 * good).min(bad - 1) } else { good.midpoint(bad) };
            if joins(tried) { good = tried } else { bad = tried }
        }
        good
    }
}

impl SampledPath {
    /// A small set of keys that stays within `tolerance` of the sampled path when interpolated by `joining`.
    pub fn keys(&self, joining: Joining, tolerance: f64) -> Result<Vec<Keyframe>, ThinningError> {
        let layer = Layer { sampled: self, joining, tolerance };
        if self.is_baked {
            return Ok(layer.with_guarded_cuts(layer.frames()));
        }
        let samples = layer.samples()?;
        let next = |&at: &usize| (at + 1 < samples.len()).then(|| at + layer.reach(&samples[at..]));
        Ok(layer.with_guarded_cuts(std::iter::successors(Some(0), next).map(|at| samples[at]).collect()))
    }

    /// A linear rail within `tolerance` of the sampled path. It uses none of flyrail's additions to the format.
    pub fn rail(&self, tolerance: f64) -> Result<Rail, ThinningError> {
        let decimals = 3 - tolerance.log10().floor() as i32;
        let angle = |degrees| rounded(degrees, decimals + 1);
        let scalars = |key: &Keyframe| key.view.scalars().rounded(decimals + 1).map(Scalar::clamp);
        let keys = self.keys(Joining::Rail, tolerance)?;
        let default_fov = scalars(&keys[0]).fov_or_default();
        let config =
            RailConfig { use_cubic_spline: false, looping: self.is_loop, default_fov, ..RailConfig::new(&self.name) };
        let point = |key: &Keyframe| {
            let location = key.view.location.map(|part| rounded(part, decimals));
            let rotation = Rotator::from_array(key.view.rotation.wrapped().to_array().map(angle));
            RailPoint::posed(key.time_seconds, location, rotation, config.written(scalars(key)))
        };
        let points = keys.iter().map(point).collect();
        Ok(Rail::new(config, points))
    }
}
