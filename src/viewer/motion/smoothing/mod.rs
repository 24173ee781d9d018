//! Making a move of a path that has none. A path of few points gets a key for each, and a dense one is fitted.

mod fit;
mod least_squares;

use glam::DVec3;
use thiserror::Error;

use super::any_path::AnyPath;
use super::rates;
use super::sampled_path::{Gap, SampledPath};
use super::unchecked_path::{ANGLE_DECIMALS, UncheckedPath};
use crate::camera::{DEFAULT_FOV, Extras, MAX_FOV, MIN_FOV, Rotator, Scalar};
use crate::diagnostic::Blocked;
use crate::rail::moves::{Aim, Key, MAX_KEYS, Move};
use crate::rail::{Rail, RailConfig};
use crate::viewer::math::rounded;
use crate::viewer::words::{counted, seconds};

/// A path of more points than this is fitted.
pub const MOST_POINTS_KEPT: usize = 40;
/// A move with this many keys is still easy to edit by hand.
pub const FEW_KEYS: usize = 12;
/// With the 1 cm and 0.1° that a bake adds, these keep a fit within 5 cm and 0.5°.
const TOLERANCE_CM: f64 = 3.9;
const TOLERANCE_DEGREES: f64 = 0.39;

#[derive(Clone, Copy, Debug, Default)]
pub struct SmoothOptions {
    /// Fits at most this many keys.
    pub most_keys: Option<usize>,
    /// Whether the ends keep their speed. Those of a fit always do, or it could not stay near the path.
    pub keeps_moving: bool,
}

pub struct Smoothed {
    pub path: AnyPath,
    pub key_count: usize,
    /// The largest gap from the path, at equal times, if the keys were fitted.
    pub fit_error: Option<Gap>,
    /// How many points had a name for which no key was made.
    pub lost_names: usize,
}

#[derive(Clone, Debug, PartialEq, Error)]
pub enum SmoothError {
    #[error("it has a cut at {}, and a move is one unbroken shot; make a move of each side", seconds(*.time_seconds))]
    HasCut { time_seconds: f64 },
    #[error(
        "its keys and its points no longer match, and new keys would replace the ones that it has; first choose Bake \
         again to keep the keys, or Drop the move to keep the points"
    )]
    StaleBake,
    #[error("its ends and its points with pins or keys of their own need {}, and only {allowed} are allowed", counted(*.needed, "key"))]
    TooFewKeys { needed: usize, allowed: usize },
    #[error("{}", .0.issues[0].message)]
    Invalid(#[from] Blocked),
}

/// The shot that is to become a move.
struct Original<'a> {
    sampled: &'a SampledPath,
    path: Option<&'a AnyPath>,
    config: RailConfig,
    zooms: bool,
}

/// Makes a baked move of `sampled`. `path` is what that was sampled from, if it was a rail or a `.SPL`.
///
/// The move is in the scaled world, and so has a scale of 1.
pub fn smooth(sampled: &SampledPath, path: Option<&AnyPath>, options: SmoothOptions) -> Result<Smoothed, SmoothError> {
    if path.is_some_and(AnyPath::has_unplayed_keys) {
        return Err(SmoothError::StaleBake);
    } else if let Some(&time_seconds) = sampled.cut_times.first() {
        return Err(SmoothError::HasCut { time_seconds });
    }
    let rail = path.and_then(AnyPath::rail);
    let [least_fov, most_fov] = sampled.fov_range();
    let zooms = most_fov - least_fov > 1e-3;
    let mut config = rail.map_or_else(|| RailConfig::new(&sampled.name), |rail| rail.config.clone());
    config.looping = sampled.is_loop;
    if !zooms || rail.is_none() {
        let fov = Some(rounded(sampled.at(0.0).view.fov, ANGLE_DECIMALS)).filter(|fov| fov.is_finite());
        config.default_fov = fov.unwrap_or(DEFAULT_FOV).clamp(MIN_FOV, MAX_FOV);
    }
    if config.duration_seconds != 0.0 {
        config.duration_seconds = sampled.duration_seconds();
    }
    let original = Original { sampled, path, config, zooms };

    let is_fitted = options.most_keys.is_some() || sampled.point_count > MOST_POINTS_KEPT;
    let keys = if is_fitted {
        fit::keys(&original, options.most_keys.unwrap_or(MAX_KEYS))?
    } else {
        original.key_for_each_point(options.keeps_moving)
    };
    let names = rail.map_or(0, |rail| rail.points.iter().filter(|point| !point.id.is_empty()).count());
    let lost_names = names.saturating_sub(keys.iter().filter(|key| !key.id.is_empty()).count());
    let key_count = keys.len();
    let new = Rail {
        config: original.config,
        points: Vec::new(),
        authored: Some(Move { keys, ..Move::default() }),
        extras: rail.map(|rail| rail.extras.clone()).unwrap_or_default(),
    };
    let path = AnyPath::new(UncheckedPath::Rail(new), 1.0)?;
    let fit_error = is_fitted.then(|| sampled.error_of(&SampledPath::of_path(&path)));
    Ok(Smoothed { path, key_count, fit_error, lost_names })
}

/// Makes a baked move of a rail or a `.SPL`. The move keeps the path's scale, so a rail's numbers stay its own.
pub fn smooth_path(path: &AnyPath, options: SmoothOptions) -> Result<Smoothed, SmoothError> {
    let unscaled = AnyPath::new(path.unchecked(), 1.0)?;
    let smoothed = smooth(&SampledPath::of_path(&unscaled), Some(&unscaled), options)?;
    Ok(Smoothed { path: AnyPath::new(smoothed.path.unchecked(), path.camera().scale())?, ..smoothed })
}

impl Original<'_> {
    /// A timed key with the shot's pose at `time`.
    fn key_at(&self, time: f64) -> Key {
        let keyframe = self.sampled.at(time);
        // A steady FOV is the default of the rail.
        let is_keyed = |scalar, _| scalar != Scalar::FOV || self.zooms;
        let angles = keyframe.view.rotation.wrapped().to_array().map(|angle| rounded(angle, ANGLE_DECIMALS));
        Key {
            time_seconds: Some(time),
            location: Some(keyframe.view.location.map(|part| rounded(part, 3))),
            rotation: Some(Rotator::from_array(angles)),
            scalars: keyframe.view.scalars().filter(is_keyed).rounded(ANGLE_DECIMALS),
            ..Key::default()
        }
    }

    /// The speed just inside the start or the end.
    fn end_speed(&self, time: f64, inward: f64) -> f64 {
        // Catmull-Rom halves the speed at its very ends, which a dense rail's author never meant.
        let is_sparse_rail = |path: &&AnyPath| path.kind().has_times && self.sampled.point_count <= MOST_POINTS_KEPT;
        if let Some(camera) = self.path.filter(is_sparse_rail).map(AnyPath::camera) {
            return rounded(rates::speed(camera, time.min(camera.duration_seconds().next_down())) * camera.scale(), 3);
        }
        let times = self.sampled.times();
        let step = if inward > 0.0 { times[1] - times[0] } else { times[times.len() - 1] - times[times.len() - 2] };
        let [here, near]: [DVec3; 2] = [time, time + inward * step].map(|time| self.sampled.at(time).view.location);
        rounded(here.distance(near) / step, 3)
    }

    fn keep_moving(&self, keys: &mut [Key]) {
        let last = keys.len() - 1;
        if self.sampled.is_loop && self.sampled.ends_where_it_starts() {
            return;
        }
        for (end, inward) in [(0, 1.0), (last, -1.0)] {
            let key = &mut keys[end];
            let speed = key.time_seconds.filter(|_| key.hold_seconds == 0.0).map(|time| self.end_speed(time, inward));
            key.speed = speed.filter(|&speed| speed > 0.0);
        }
    }

    /// A key for each point of a rail that is played, with its name, pin and own keys. A hold becomes one key.
    fn keys_of_rail(&self) -> Option<Vec<Key>> {
        let path = self.path?;
        let rail = path.rail()?;
        let camera = path.camera();
        let mut keys: Vec<Key> = Vec::new();
        let played = &rail.points[..camera.points_before(camera.duration_seconds().next_up())];
        for (index, point) in played.iter().enumerate() {
            let hold = camera.hold_of(index).filter(|first| first + 3 < played.len());
            let is_within_hold = hold.is_some_and(|first| first < index);
            let turns = |first: usize| path.rotator(first).wrapped() != path.rotator(first + 3).wrapped();
            let changes_lens = |first: usize| rail.points[first].scalars() != rail.points[first + 3].scalars();
            let mut key = Key { id: point.id.clone(), extras: point.extras.clone(), ..self.key_at(point.time_seconds) };
            key.pinned = point.pinned;
            match (hold, keys.last_mut()) {
                (Some(first), Some(held)) if is_within_hold => {
                    key.extras.remove_those_of(&held.extras);
                    key.pinned &= !held.pinned;
                    let is_labelled = key.pinned || key.extras != Extras::default();
                    // The end of a hold needs a key of its own if the view changes meanwhile, or an event fires there.
                    if index == first + 3 && (turns(first) || changes_lens(first) || is_labelled) {
                        held.hold_seconds = 0.0;
                        keys.push(key);
                    } else {
                        held.extras.add_those_of(&key.extras);
                        held.pinned |= key.pinned;
                    }
                }
                (Some(_), _) => keys.push(Key { hold_seconds: rounded(camera.hold_seconds(index)?, 9), ..key }),
                (None, _) => keys.push(key),
            }
        }
        Some(keys)
    }

    /// Adds a key at each end of the shot that `keys` do not reach, and makes sure that there are two.
    fn complete(&self, keys: &mut Vec<Key>) {
        let start = self.sampled.times()[0];
        let end = self.sampled.duration_seconds();
        if keys.first().is_none_or(|first| first.time_seconds > Some(start)) {
            keys.insert(0, self.key_at(start));
        }
        if let [only] = &mut keys[..] {
            only.hold_seconds = 0.0;
        }
        let last = &keys[keys.len() - 1];
        let last_point = self.path.map_or(end, |path| path.camera().point(path.camera().segment_count()).0);
        if last.time_seconds.unwrap_or(end) + last.hold_seconds < end.min(last_point) - 1e-4 || keys.len() == 1 {
            keys.push(self.key_at(end));
        }
    }

    fn key_for_each_point(&self, keeps_moving: bool) -> Vec<Key> {
        let of_times = || self.sampled.times().iter().map(|&time| self.key_at(time)).collect();
        let mut keys = self.keys_of_rail().unwrap_or_else(of_times);
        self.complete(&mut keys);
        if self.path.is_some_and(AnyPath::orients_to_tangent) {
            for key in &mut keys {
                key.aim = Some(Aim::Travel);
            }
        }
        if keeps_moving {
            self.keep_moving(&mut keys);
        }
        keys
    }
}
