//! Moves the keys of a fit together, until the move is as near to the track as those keys can take it.
//!
//! A key that lies on a shaky track has that instant's shake in it. So the keys' places, times, angles, FOVs and speeds
//! are all made unknowns, and the Levenberg-Marquardt method finds the values with the least sum of squared errors. It
//! takes Gauss-Newton steps, and shortens them where the error is far from linear in the unknowns. The derivatives are
//! finite differences of the solved move. A key's time slides it along the move that it started from, and the other
//! unknowns are offsets from there. That keeps them nearly independent of each other.
//!
//! Two things keep the work linear in the length of the track. A few keys are freed at a time, in a short move that is
//! cut out of the whole with some fixed keys on either side. And the samples are averaged in a few bins for each key,
//! which changes the sum of squares by little more than a constant.

use std::cell::Cell;
use std::ops::Range;

use glam::DVec3;
use levenberg_marquardt::{LeastSquaresProblem, LevenbergMarquardt};
use nalgebra::{DMatrix, DVector, Dyn, Owned};
use rayon::prelude::*;

use super::{TOLERANCE_CM, TOLERANCE_DEGREES};
use crate::camera::{Rotator, Scalar};
use crate::math::wrap_degrees;
use crate::rail::RailConfig;
use crate::rail::moves::{Key, Move};
use crate::stack::View;
use crate::viewer::math::rounded;
use crate::viewer::motion::moves::MoveCurve;
use crate::viewer::motion::unchecked_path::ANGLE_DECIMALS;

/// How many keys are freed at a time, and how many stay fixed on each side of them.
const FREE_KEYS: usize = 8;
const FIXED_KEYS: usize = 2;
const BINS_PER_KEY: usize = 10;
/// The steps that one pass over all keys may take, and the most for one group of them.
const STEPS_PER_PASS: usize = 60;
const MOST_STEPS: usize = 10;
/// The search ends when a step gains less than this share of the sum of squares.
const LEAST_GAIN: f64 = 0.01;
/// Two keys stay at least this share as far apart in time as they were. Closer keys would begin to follow the shake.
const LEAST_GAP_SHARE: f64 = 0.4;
/// The step of a finite difference, in centimetres, degrees or seconds.
const NUDGE: f64 = 1e-4;
/// The numbers of a pose: x, y, z, pitch, yaw and roll.
const POSE_PARTS: usize = 6;
/// After those come the scalars, each in the degrees that it counts as.
const PARTS: usize = POSE_PARTS + Scalar::COUNT;

/// How much of a key may change.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Freedom {
    Speed,
    PoseAndSpeed,
    All,
}

#[derive(Clone, Copy)]
enum Unknown {
    /// With how many seconds it may move back, and ahead.
    Time([f64; 2]),
    Speed,
    /// One of the [`PARTS`] of the pose.
    Part(usize),
}

/// What the keys are fitted to.
pub struct Track<'a> {
    pub samples: &'a [(f64, View)],
    pub config: &'a RailConfig,
    /// For each key, how much of it may change, and its time before the first pass.
    pub freedoms: Vec<Freedom>,
    pub first_times: Vec<f64>,
}

/// What has to be added to each part of `from` to reach `to`.
fn difference(from: &View, to: &View) -> [f64; PARTS] {
    let mut parts = [0.0; PARTS];
    (to.location - from.location).write_to_slice(&mut parts);
    from.turn_to(to).write_to_slice(&mut parts[3..]);
    for (scalar, value) in from.scalars().iter() {
        parts[POSE_PARTS + scalar.index()] = (to.scalars()[scalar].unwrap_or(value) - value) / scalar.units_per_degree;
    }
    parts
}

fn shifted(view: View, parts: [f64; PARTS]) -> View {
    let angles = view.angles() + DVec3::from_slice(&parts[3..]);
    let scalars =
        view.scalars().map(|scalar, value| value + parts[POSE_PARTS + scalar.index()] * scalar.units_per_degree);
    View::new(view.location + DVec3::from_slice(&parts), Rotator::from_array(angles.to_array()), scalars)
}

fn solved(keys: &[Key], config: &RailConfig) -> Option<MoveCurve> {
    MoveCurve::solve(&Move { keys: keys.to_vec(), ..Move::default() }, config, 1.0).ok()
}

impl Track<'_> {
    /// `keys`, which all have a time and a pose, after one pass of least squares. Only those that have a speed get
    /// another. It is `None` if they make no move.
    pub fn fitted(&self, keys: &[Key], pass: usize) -> Option<Vec<Key>> {
        let mut keys = keys.to_vec();
        // Every other pass has its groups half a group on, so that no two neighbours are always apart.
        let shift = if keys.len() > FREE_KEYS { pass % 2 * FREE_KEYS / 2 } else { 0 };
        let group = |start: usize| start.saturating_sub(shift)..(start + FREE_KEYS - shift).min(keys.len());
        let groups: Vec<_> = (0..keys.len() + shift).step_by(FREE_KEYS).map(group).collect();
        let steps = (STEPS_PER_PASS / groups.len()).clamp(1, MOST_STEPS);
        // Groups that are not neighbours hardly affect each other, and are fitted at once.
        for first in 0..groups.len().min(2) {
            let whole = solved(&keys, self.config)?;
            let fit = |free: &Range<usize>| Some((free.clone(), Group::new(self, &keys, &whole, free)?.fitted(steps)));
            let results: Vec<_> = groups[first..].par_iter().step_by(2).filter_map(fit).collect();
            for (free, fitted) in results {
                keys[free].clone_from_slice(&fitted);
            }
        }
        Some(keys)
    }

    /// `keys`, each with the speed that it has anyway.
    pub fn with_speeds(&self, keys: &[Key]) -> Option<Vec<Key>> {
        let curve = solved(keys, self.config)?;
        let mut keys = keys.to_vec();
        for inner in 1..keys.len() - 1 {
            keys[inner].speed = Some(curve.speed_at(curve.key_times[inner])).filter(|&speed| speed > 0.0);
        }
        Some(keys)
    }

    /// `keys` in numbers that are short in a file, and with no speed that they cannot meet.
    pub fn tidied(&self, mut keys: Vec<Key>) -> Option<Vec<Key>> {
        for (key, &freedom) in keys.iter_mut().zip(&self.freedoms) {
            key.time_seconds =
                key.time_seconds.map(|time| if freedom == Freedom::All { rounded(time, 4) } else { time });
            key.location = key.location.map(|location| location.map(|part| rounded(part, 3)));
            let tidy = |angle: f64| rounded(wrap_degrees(angle), ANGLE_DECIMALS);
            key.rotation = key.rotation.map(|rotation| Rotator::from_array(rotation.to_array().map(tidy)));
            key.scalars = key.scalars.rounded(ANGLE_DECIMALS);
        }
        let curve = solved(&keys, self.config)?;
        for (key, &time) in keys.iter_mut().zip(&curve.key_times) {
            key.speed = key.speed.map(|_| (curve.speed_at(time).max(0.0) * 1000.0).floor() / 1000.0);
        }
        Some(keys)
    }
}

/// The mean of some samples.
struct Bin {
    time: f64,
    wanted: View,
    /// The root of the time that they cover.
    weight: f64,
}

/// The least-squares problem of a few neighbouring keys.
struct Group {
    /// The free keys and the fixed ones beside them, and their move, before the fit.
    keys: Vec<Key>,
    start: MoveCurve,
    config: RailConfig,
    free: Range<usize>,
    /// The parts of the pose that change along the track, each with the error that counts as 1.
    parts: Vec<(usize, f64)>,
    bins: Vec<Bin>,
    /// Each with the index of its key.
    unknowns: Vec<(usize, Unknown)>,
    values: DVector<f64>,
    steps_left: Cell<usize>,
}

impl Group {
    fn new(track: &Track<'_>, all: &[Key], whole: &MoveCurve, free: &Range<usize>) -> Option<Self> {
        let cut = free.start.saturating_sub(FIXED_KEYS)..(free.end + FIXED_KEYS).min(all.len());
        let times = &whole.key_times[cut.clone()];
        let mut keys = all[cut.clone()].to_vec();
        let mut config = track.config.clone();
        if keys.len() < all.len() {
            config.looping = false;
            for end in [0, keys.len() - 1] {
                keys[end].speed = Some(whole.speed_at(times[end]));
            }
        }
        let start = solved(&keys, &config)?;

        let sample_at = |time: f64| track.samples.partition_point(|sample| sample.0 < time);
        let samples = |from: f64, to: f64| &track.samples[sample_at(from)..sample_at(to)];
        let covered = samples(times[0], times[times.len() - 1].next_up());
        let mut bins = Vec::new();
        for &[from, to] in times.array_windows() {
            let own = samples(from, to.next_up());
            for chunk in own.chunks(own.len().div_ceil(BINS_PER_KEY).max(1)) {
                let count = chunk.len() as f64;
                let time = chunk.iter().map(|sample| sample.0).sum::<f64>() / count;
                // The error is that of the whole move, so it does not matter that the short one differs at its ends.
                let errors = chunk.iter().map(|(time, wanted)| difference(&whole.at(*time), wanted));
                let mean = errors.fold([0.0; PARTS], |sum, own| std::array::from_fn(|at| sum[at] + own[at] / count));
                let weight = ((to - from) * count / own.len() as f64).sqrt();
                bins.push(Bin { time, wanted: shifted(start.at(time), mean), weight });
            }
        }

        let first = &covered.first()?.1;
        let changes = |part: &usize| covered.iter().any(|(_, pose)| difference(first, pose)[*part].abs() > 1e-3);
        let tolerance = |part: usize| if part < 3 { TOLERANCE_CM } else { TOLERANCE_DEGREES };
        let parts: Vec<_> = (0..PARTS).filter(changes).map(|part| (part, tolerance(part))).collect();
        let mut unknowns = Vec::new();
        for index in free.clone() {
            let (key, freedom) = (index - cut.start, track.freedoms[index]);
            unknowns.extend(all[index].speed.map(|_| (key, Unknown::Speed)));
            // The neighbour may come the other half of the way.
            let room = |other: usize| {
                let [gap, first_gap] =
                    [&whole.key_times, &track.first_times].map(|own| (own[other] - own[index]).abs());
                ((gap - LEAST_GAP_SHARE * first_gap) / 2.0).max(1e-9)
            };
            unknowns.extend((freedom == Freedom::All).then(|| (key, Unknown::Time([index - 1, index + 1].map(room)))));
            let of_pose = parts.iter().filter(|_| freedom != Freedom::Speed);
            unknowns.extend(of_pose.map(|&(part, _)| (key, Unknown::Part(part))));
        }
        let (values, free) = (DVector::zeros(unknowns.len()), free.start - cut.start..free.end - cut.start);
        Some(Self { keys, start, config, free, parts, bins, unknowns, values, steps_left: Cell::new(0) })
    }

    /// The free keys after at most `steps` steps.
    fn fitted(self, steps: usize) -> Vec<Key> {
        self.steps_left.set(steps);
        let (group, _) = LevenbergMarquardt::new().with_ftol(LEAST_GAIN).with_patience(1).minimize(self);
        group.keys_for(group.values.as_slice())[group.free.clone()].to_vec()
    }

    fn keys_for(&self, values: &[f64]) -> Vec<Key> {
        let times = &self.start.key_times;
        let mut keys = self.keys.clone();
        let mut offsets = vec![None; keys.len()];
        for (&(index, unknown), &value) in self.unknowns.iter().zip(values) {
            let key = &mut keys[index];
            match unknown {
                Unknown::Time(room) => {
                    let room = room[usize::from(value >= 0.0)];
                    key.time_seconds = Some(times[index] + room * (value / room).tanh());
                }
                Unknown::Speed => key.speed = Some(value),
                Unknown::Part(part) => offsets[index].get_or_insert([0.0; PARTS])[part] = value,
            }
        }
        for (index, (key, offsets)) in keys.iter_mut().zip(offsets).enumerate() {
            let time = key.time_seconds.unwrap_or(times[index]);
            if let Some(offsets) = offsets {
                let pose = shifted(self.start.at(time), offsets);
                key.location = Some(pose.location);
                key.rotation = Some(pose.rotation);
                key.scalars = key.scalars.map(|scalar, own| scalar.clamp(pose.scalars()[scalar].unwrap_or(own)));
            }
        }
        for &(index, _) in self.unknowns.iter().filter(|own| matches!(own.1, Unknown::Speed)) {
            let key = &mut keys[index];
            let before = self.start.speed_at(key.time_seconds.unwrap_or(times[index]));
            // At a speed of just 0, an end would come to rest in its view too, and the error would jump.
            key.speed = key.speed.map(|change| (before + change).abs().max(0.002));
        }
        keys
    }

    fn errors_for(&self, values: &[f64]) -> Option<Vec<f64>> {
        let curve = solved(&self.keys_for(values), &self.config)?;
        let mut errors = Vec::with_capacity(self.bins.len() * self.parts.len());
        for bin in &self.bins {
            let own = difference(&bin.wanted, &curve.at(bin.time));
            errors.extend(self.parts.iter().map(|&(part, tolerance)| own[part] * bin.weight / tolerance));
        }
        Some(errors)
    }
}

impl LeastSquaresProblem<f64, Dyn, Dyn> for Group {
    type ResidualStorage = Owned<f64, Dyn>;
    type JacobianStorage = Owned<f64, Dyn, Dyn>;
    type ParameterStorage = Owned<f64, Dyn>;

    fn set_params(&mut self, values: &DVector<f64>) {
        self.values.copy_from(values);
    }

    fn params(&self) -> DVector<f64> {
        self.values.clone()
    }

    fn residuals(&self) -> Option<DVector<f64>> {
        self.errors_for(self.values.as_slice()).map(DVector::from_vec)
    }

    /// It is `None` once the steps are used up, which ends the search at its best values.
    fn jacobian(&self) -> Option<DMatrix<f64>> {
        self.steps_left.set(self.steps_left.get().checked_sub(1)?);
        let errors = self.errors_for(self.values.as_slice())?;
        let mut columns = Vec::with_capacity(errors.len() * self.values.len());
        for unknown in 0..self.values.len() {
            let mut values = self.values.as_slice().to_vec();
            values[unknown] += NUDGE;
            columns.extend(self.errors_for(&values)?.iter().zip(&errors).map(|(nudged, own)| (nudged - own) / NUDGE));
        }
        Some(DMatrix::from_vec(errors.len(), self.values.len(), columns))
    }
}
