//! Bends a move toward its subject at one key, so that it passes in front of what hid the subject.
//!
//! The search for a way judges each place by itself. It keeps well clear of every shadow, and so may come so near to
//! the subject that the view has to whip round. This tries whole moves instead, as a designer would. The key goes onto
//! the line of sight, a little further along each time, and each move is played to see whether it has room, sees the
//! subject and turns slowly enough. Where other keys are close, they follow that key part of the way.

use glam::DVec3;

use super::free_space::FreeSpace;
use crate::camera::CameraPath;
use crate::rail::moves::{Key, Move};
use crate::viewer::document::Actor;
use crate::viewer::math::{TimeSpan, degrees_between, rounded};
use crate::viewer::motion::key_edits::free_id;
use crate::viewer::motion::moves::{MoveCurve, MovePath};

/// How many places are tried along one line of sight.
const PLACES: u32 = 48;
/// How often a move is looked at in a second, and at most in all.
const LOOKS_PER_SECOND: f64 = 20.0;
const MOST_LOOKS: f64 = 400.0;
/// The gaps from the level that are tried, in metres on top of the least.
const GAPS: [f64; 3] = [0.9, 0.4, 0.03];
/// How far along the way the other keys follow, as multiples of how far the one key goes.
const REACHES: [f64; 3] = [0.0, 2.0, 6.0];
/// A slowed key has this share of the speed that the camera had there.
const SLOWED_SHARE: f64 = 0.6;

/// How the camera passes the key.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Pace {
    Floating,
    /// At the time at which it passed the old place, which keeps it in step with what moves.
    Timed,
    /// More slowly than before, which calms the turn.
    Slowed,
}

pub struct Bend<'a> {
    pub path: &'a MovePath,
    pub space: &'a FreeSpace<'a>,
    pub actor: &'a Actor,
    /// When the subject is hidden.
    pub seconds: TimeSpan,
    /// The fastest turn that the review accepts, in widths of the view a second.
    pub most_pan: f64,
}

impl Bend<'_> {
    /// The keys of each bent move that looks clean, with the roomiest and the least changed first.
    pub fn ways(&self) -> impl Iterator<Item = Vec<Key>> {
        let paces = [Pace::Floating, Pace::Timed, Pace::Slowed].into_iter();
        let tries = paces.flat_map(|pace| GAPS.map(|gap| (pace, self.space.least_metres + gap)));
        tries.filter_map(|(pace, gap)| {
            let places = self.places(gap).into_iter().take_while(|_| !self.space.is_cancelled());
            let mut moves = places.flat_map(|(time, place)| {
                let mut moves = Vec::from_iter(REACHES.map(|reach| self.keys(time, place, reach, pace)));
                moves.dedup();
                moves.into_iter().flatten()
            });
            moves.find(|keys| self.looks_clean(keys, gap).is_some())
        })
    }

    /// Places for the key that have a `gap` and see the subject, each with the time of the place that it replaces. The
    /// nearest is first.
    fn places(&self, gap: f64) -> Vec<(f64, DVec3)> {
        let mut all = Vec::new();
        for time in [0.5, 0.2, 0.8].map(|share| self.seconds.lerp(share)) {
            let (from, focus) = (self.path.place_at(time), self.actor.focus_of(&self.actor.bounds(time)));
            // A camera that is at about the subject's height stays at its own.
            let is_level = (focus.y - from.y).abs() < 0.25 * from.distance(focus);
            let to = if is_level { focus.with_y(from.y) } else { focus };
            all.extend((1..PLACES).map(|step| (time, from.lerp(to, f64::from(step) / f64::from(PLACES)))));
        }
        all.retain(|&(time, place)| {
            self.space.nearest(place, time, self.wanted_gap(time, gap)).is_none()
                && !self.space.loses_subject(place, time)
        });
        let metres = |&(time, place): &(f64, DVec3)| place.distance(self.path.place_at(time));
        all.sort_by(|a, b| metres(a).total_cmp(&metres(b)));
        all
    }

    /// `gap`, or less where the old shot has less, as it has near the floor.
    fn wanted_gap(&self, time: f64, gap: f64) -> f64 {
        let before = 0.9 * self.space.clearance(self.path.place_at(time), time, gap / 0.9);
        before.max(self.space.least_metres)
    }

    /// The keys with one at `place`, where the camera was elsewhere at `time`. That is a key which is passed while the
    /// subject is hidden, or else a new one. It is `None` if a key that has to stay is in the way.
    fn keys(&self, time: f64, place: DVec3, reach: f64, pace: Pace) -> Option<Vec<Key>> {
        let (path, times) = (self.path, &self.path.curve.key_times);
        let mut keys = path.keys().to_vec();
        let placed: Vec<_> = (0..keys.len()).filter(|&key| keys[key].location.is_some()).collect();
        let is_fixed = |key: &usize| *key == 0 || key + 1 == times.len() || path.keys()[*key].is_pinned();
        let apart = |key: &usize| (times[*key] - time).max(time - path.leaving_seconds(*key));
        let nearest = placed.iter().copied().min_by(|a, b| apart(a).total_cmp(&apart(b)))?;
        let is_own = apart(&nearest) < self.seconds.length() / 2.0;
        if is_own && is_fixed(&nearest) {
            return None;
        }

        let metres_at = |time: f64| path.metres_during(TimeSpan::new(times[0], time));
        let time = if is_own { times[nearest] } else { time };
        let (middle, shift) = (metres_at(time), place - path.place_at(time));
        let mut fixed = placed.iter().copied().filter(is_fixed).map(|key| metres_at(times[key]) - middle);
        let room = [-fixed.clone().rfind(|&metres| metres <= 0.0)?, fixed.find(|&metres| metres >= 0.0)?];
        for &key in placed.iter().filter(|key| !is_fixed(key)) {
            let along = metres_at(times[key]) - middle;
            let share = along.abs() / room[usize::from(along > 0.0)].min(reach * shift.length()).max(1e-9);
            if share < 1.0 {
                let weight = 1.0 - share * share * (2.0 - share);
                keys[key].location = Some(path.location_of(path.place_at(times[key]) + shift * weight));
            }
        }

        let index = if is_own { nearest } else { times.partition_point(|&own| own <= time) };
        if !is_own {
            keys.insert(index, Key { id: free_id(&keys), location: Some(path.location_of(place)), ..Key::default() });
        }
        let key = &mut keys[index];
        match pace {
            Pace::Floating => {}
            Pace::Timed if key.time_seconds.is_none() => key.time_seconds = Some(rounded(time, 2)),
            Pace::Slowed if key.speed.is_none() && key.hold_seconds == 0.0 => {
                key.speed = Some(rounded(SLOWED_SHARE * path.curve.speed_at(time), 1));
            }
            Pace::Timed | Pace::Slowed => return None,
        }
        Some(keys)
    }

    /// Plays the move of `keys` around the hidden time. It is `None` if the review would surely object.
    fn looks_clean(&self, keys: &[Key], gap: f64) -> Option<()> {
        let (path, space) = (self.path, self.space);
        let authored = Move { keys: keys.to_vec(), ..Move::default() };
        let curve = MoveCurve::solve(&authored, &path.baked.rail().config, path.baked.scale()).ok()?;
        let around = self.seconds.widened(self.seconds.length() + 1.0);
        let TimeSpan { start, end } = around.intersection(TimeSpan::new(curve.span.start, curve.span.end));
        let looks = ((end - start) * LOOKS_PER_SECOND).ceil().min(MOST_LOOKS);
        let step_seconds = (end - start) / looks;
        let times = || (0..looks as u32).map(|step| start + step_seconds * f64::from(step));
        let pan = |curve: &MoveCurve, time: f64| {
            let poses = [time, time + step_seconds].map(|time| curve.at(time));
            let [before, after] = poses.map(|pose| pose.rotation.basis()[0]);
            degrees_between(before, after) / step_seconds / poses[0].fov
        };
        let place_at = |time: f64| path.in_world(curve.location_after(curve.distance_at(time)));
        let is_calm = |time: f64| pan(&curve, time) <= self.most_pan || pan(&path.curve, time) > self.most_pan;
        let has_room = |time: f64| {
            space.nearest(place_at(time), time, gap).is_none()
                || space.nearest(place_at(time), time, self.wanted_gap(time, gap)).is_none()
        };
        // Whatever else hid the subject before may go on doing so.
        let sees = |time: f64| {
            !space.loses_subject(place_at(time), time)
                || (!self.seconds.widened(0.25).contains(time) && space.loses_subject(path.place_at(time), time))
        };
        (times().all(is_calm) && times().all(has_room) && times().all(sees)).then_some(())
    }
}
