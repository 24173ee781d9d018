//! Decides which keys are part of the trouble and may move, and lays a guide along each stretch that has trouble.

use std::collections::HashMap;

use glam::DVec3;

use super::free_space::FreeSpace;
use super::stretch::{Guide, Post, Side, Stretch};
use super::{band, search, sidestep};
use crate::viewer::math::TimeSpan;
use crate::viewer::motion::moves::MovePath;

/// A way that is this many times as long as the old one, or that takes under this many seconds, is cramped by its
/// anchors.
const CRAMPED_LENGTH: f64 = 1.25;
const CRAMPED_SECONDS: f64 = 1.5;
/// So is a way that swerves by more than this for each metre from the nearer anchor.
const CRAMPED_SLOPE: f64 = 0.7;
/// The stretches that are up to this many keys from a changed one are held in place, since a spline spreads a change.
const HELD_KEYS: usize = 3;

#[derive(Clone)]
pub struct Plan<'a> {
    path: &'a MovePath,
    space: &'a FreeSpace<'a>,
    /// The keys that have a place and stay there, in order.
    anchors: Vec<usize>,
    /// The times at which something has to be cleared.
    troubles: Vec<TimeSpan>,
    side: Option<Side>,
    /// How many guides have failed the review so far. The next ones are laid in other ways.
    pub failures: u32,
    laid: HashMap<[usize; 2], Option<Guide>>,
}

impl<'a> Plan<'a> {
    pub fn new(path: &'a MovePath, space: &'a FreeSpace<'a>) -> Self {
        let anchors = (0..path.keys().len()).filter(|&key| path.keys()[key].location.is_some()).collect();
        Self { path, space, anchors, troubles: Vec::new(), side: None, failures: 0, laid: HashMap::new() }
    }

    /// The same plan, for ways that keep to one side.
    pub fn to_side(&self, side: Side) -> Self {
        Self { side: Some(side), laid: HashMap::new(), ..self.clone() }
    }

    pub fn try_otherwise(&mut self) {
        self.failures += 1;
        self.laid.clear();
    }

    pub fn is_fixed(&self, key: usize) -> bool {
        key == 0 || key + 1 == self.path.keys().len() || self.path.keys()[key].is_pinned()
    }

    /// From when the camera reaches a key until it leaves.
    fn stay(&self, key: usize) -> TimeSpan {
        TimeSpan::new(self.path.curve.key_times[key], self.path.leaving_seconds(key))
    }

    pub fn seconds(&self, keys: [usize; 2]) -> TimeSpan {
        TimeSpan::new(self.stay(keys[0]).end, self.stay(keys[1]).start)
    }

    /// Adds `troubles`, and frees the keys that are in them, against a surface or within a solid. `crossings` are the
    /// times of all passes through the level.
    pub fn add_troubles(&mut self, troubles: &[TimeSpan], crossings: &[f64]) {
        let is_in_trouble = |key: usize| {
            let stay = self.stay(key);
            let place = self.path.place_at(stay.start);
            let is_between_crossings =
                crossings.iter().any(|&time| time < stay.start) && crossings.iter().any(|&time| time > stay.end);
            troubles.iter().any(|&trouble| trouble.widened(0.02).touches(stay))
                || self.space.nearest(place, stay.start, self.space.least_metres).is_some()
                || (is_between_crossings && self.space.is_inside(place, stay.start))
        };
        self.anchors = self.anchors.iter().copied().filter(|&key| self.is_fixed(key) || !is_in_trouble(key)).collect();
        self.troubles.extend(troubles);
    }

    /// From the start of the first trouble between two anchors to the end of the last.
    fn trouble_in(&self, keys: [usize; 2]) -> Option<TimeSpan> {
        let seconds = self.seconds(keys);
        let within = self.troubles.iter().copied().filter(|&trouble| trouble.touches(seconds));
        Some(within.reduce(TimeSpan::union)?.intersection(seconds))
    }

    /// The anchors of each stretch that has trouble.
    pub fn troubled(&self) -> Vec<[usize; 2]> {
        self.anchors.array_windows().copied().filter(|&keys| self.trouble_in(keys).is_some()).collect()
    }

    /// Whether a key that cannot move is passed during `seconds`.
    pub fn is_fixed_during(&self, seconds: TimeSpan) -> bool {
        self.anchors.iter().any(|&key| self.is_fixed(key) && self.stay(key).touches(seconds))
    }

    /// The anchors on either side of a time. They are one key if the camera is held there.
    pub fn anchors_around(&self, time: f64) -> [usize; 2] {
        let reached = self.anchors.partition_point(|&key| self.stay(key).start <= time);
        let before = self.anchors[reached.saturating_sub(1)];
        [before, self.anchors.get(reached).copied().filter(|_| time > self.stay(before).end).unwrap_or(before)]
    }

    /// Frees the anchor of a stretch that is nearer to its trouble, or both, with any keys close beyond. Returns
    /// whether there was one to free.
    pub fn widen(&mut self, keys: [usize; 2]) -> bool {
        let seconds = self.seconds(keys);
        let trouble = self.trouble_in(keys).unwrap_or(seconds);
        let room = [0, 1].map(|end| {
            if self.is_fixed(keys[end]) { f64::MAX } else { (seconds.ends()[end] - trouble.ends()[end]).abs() }
        });
        let before = self.anchors.len();
        for end in (0..2).filter(|&end| room[end] < f64::MAX && room[end] <= 2.0 * room[1 - end]) {
            let reach = seconds.length() * 0.3;
            let start = self.anchors.partition_point(|&key| key < keys[end]);
            let outward: Vec<_> = if end == 0 {
                self.anchors[..=start].iter().rev().collect()
            } else {
                self.anchors[start..].iter().collect()
            };
            let is_close = |&key: &usize| !self.is_fixed(key) && self.stay(key).widened(reach).touches(seconds);
            let freed: Vec<_> = outward.into_iter().copied().take_while(is_close).collect();
            self.anchors.retain(|key| !freed.contains(key));
        }
        self.anchors.len() < before
    }

    fn lay(&self, keys: [usize; 2]) -> Option<Guide> {
        let (space, stretch) = (self.space, Stretch::new(self.path, keys, self.space));
        let has_room =
            |end: f64| space.nearest(stretch.place_at(end), stretch.time_at(end), 0.99 * space.least_metres).is_none();
        (has_room(0.0) && has_room(1.0)).then_some(())?;
        space.most_blocked.set([1, 0, 2][self.failures as usize % 3]);
        let detour = || {
            let way = search::way_along(&stretch, space, self.side).filter(|_| stretch.metres > space.least_metres)?;
            Some(Guide { is_timed: space.moves && self.failures > 1, ..band::relaxed(&stretch, space, &way) })
        };
        if !space.moves || self.side.is_some() {
            return detour();
        }
        let holds = (keys[0] + 1..keys[1]).map(|key| self.stay(key)).filter(|stay| stay.lasts());
        let trouble = holds.fold(self.trouble_in(keys)?, TimeSpan::union);
        let sidestep = || sidestep::guide(&stretch, space, trouble);
        match (self.failures.is_multiple_of(2)).then(detour).flatten() {
            Some(guide) if guide.has_room(space) && guide.metres() < CRAMPED_LENGTH * stretch.metres => Some(guide),
            Some(guide) => sidestep().or(Some(guide)),
            None => sidestep().or_else(|| (!self.failures.is_multiple_of(2)).then(detour).flatten()),
        }
    }

    fn guide(&mut self, keys: [usize; 2]) -> Option<&Guide> {
        if !self.laid.contains_key(&keys) {
            self.laid.insert(keys, self.lay(keys));
        }
        self.laid[&keys].as_ref()
    }

    fn swerves(&mut self, keys: [usize; 2]) -> bool {
        let path = self.path;
        let ends = self.seconds(keys).ends().map(|time| (path.place_at(time), path.heading_at(time)));
        let free_ends: Vec<_> = (0..2).filter(|&end| !self.is_fixed(keys[end])).map(|end| ends[end]).collect();
        let reach = 0.4 * self.path.metres_during(self.seconds(keys));
        let is_steep = |post: &Post| {
            let is_off = post.place.distance(path.place_at(post.time)) > post.slack.max(0.5);
            let slope = |&(anchor, along): &(DVec3, DVec3)| {
                (post.place - anchor).cross(along).length() / (post.place - anchor).dot(along).abs()
            };
            is_off
                && free_ends
                    .iter()
                    .filter(|end| end.0.distance(post.place) < reach)
                    .map(slope)
                    .any(|slope| slope > CRAMPED_SLOPE)
        };
        self.guide(keys).is_some_and(|guide| guide.posts.iter().any(is_steep))
    }

    /// How much the guides change the shot's length, since a short cut is no truer to it than a detour. It is infinite
    /// if one cannot be laid.
    fn changed_metres(&mut self) -> f64 {
        let troubled = self.troubled().into_iter();
        troubled
            .map(|keys| {
                (self.guide(keys).map_or(f64::INFINITY, Guide::metres) - self.path.metres_during(self.seconds(keys)))
                    .abs()
            })
            .sum()
    }

    /// Frees more keys wherever there is no way without that, or only a much longer one. An error has the anchors
    /// between which there is none.
    pub fn settle(&mut self) -> Result<(), [usize; 2]> {
        while let Some(keys) = self.troubled().into_iter().find(|&keys| self.guide(keys).is_none()) {
            if self.space.is_spent() || self.side.is_some() || !self.widen(keys) {
                return Err(keys);
            }
        }
        let mut settled = Vec::new();
        while let Some(keys) = self.troubled().into_iter().find(|keys| self.side.is_none() && !settled.contains(keys)) {
            settled.push(keys);
            let old_metres = self.path.metres_during(self.seconds(keys));
            let metres = self.guide(keys).map_or(0.0, Guide::metres);
            let is_brief = self.seconds(keys).length() < CRAMPED_SECONDS && metres > 1.02 * old_metres;
            let mut wider = self.clone();
            if (is_brief || metres > CRAMPED_LENGTH * old_metres || self.swerves(keys)) && wider.widen(keys) {
                let saved = self.changed_metres() - wider.changed_metres();
                if saved > if is_brief { 0.0 } else { 0.12 * (metres - old_metres) } {
                    *self = wider;
                }
            }
        }
        Ok(())
    }

    /// The guides of a [settled](Self::settle) plan in order, with those that hold the stretches beside them in place.
    pub fn guides(&mut self) -> Vec<Guide> {
        let troubled = self.troubled();
        let all: Vec<_> = self.anchors.array_windows().copied().collect();
        let guide = |(index, &keys): (usize, &[usize; 2])| {
            let beside = &all[index.saturating_sub(HELD_KEYS)..all.len().min(index + HELD_KEYS + 1)];
            if troubled.contains(&keys) {
                return self.guide(keys).cloned();
            }
            let is_held = beside.iter().any(|keys| troubled.contains(keys));
            is_held.then(|| Guide::along(&Stretch::new(self.path, keys, self.space), self.space))
        };
        all.iter().enumerate().filter_map(guide).collect()
    }

    /// The side to which the guides go furthest from the old way.
    pub fn main_side(&mut self) -> Option<Side> {
        let path = self.path;
        let troubled = self.troubled();
        let posts: Vec<_> =
            troubled.into_iter().flat_map(|keys| self.guide(keys).cloned()).flat_map(|guide| guide.posts).collect();
        let offsets = posts.iter().map(|post| (post.time, post.place - path.place_at(post.time)));
        let sideways = offsets.map(|(time, offset)| {
            let along = path.heading_at(time);
            (offset - along * offset.dot(along), along.cross(DVec3::Y).normalize_or_zero())
        });
        let (offset, right) = sideways.max_by(|a, b| a.0.length().total_cmp(&b.0.length()))?;
        (offset.length() > self.space.least_metres && right != DVec3::ZERO).then(|| Side::of(offset, right))
    }
}
