//! Edits of the times of a move's keys.
//!
//! These follow the edits of a plain rail's times, with two differences. A key may pass the keys of other channels, so
//! the keys are sorted again after each edit. And a floating key has no time to change: it follows the others by
//! itself, until it is the one that is dragged.

use std::ops::RangeInclusive;

use super::Editor;
use super::refusal::{Outcome, Refusal};
use super::ripple::{self, Role, Stretch};
use super::selection::Selection;
use super::time_edit::{GAP_SECONDS, TimeEdit};
use crate::camera::CameraPath;
use crate::math::lerp;
use crate::rail::moves::Key;
use crate::viewer::math::{PathTime, TimeSpan, rounded};
use crate::viewer::motion::moves::{KeyChannel, MovePath};
use crate::viewer::motion::retime::of_move;

/// A landing reaches past the nearest keys if it would otherwise change the pace beside it by more than this factor.
const GENTLE_LANDING: f64 = 1.6;

/// A working copy of a move's keys, used during one edit.
struct KeyTimes {
    keys: Vec<Key>,
    /// When each key was reached before the edit.
    times: Vec<f64>,
}

impl KeyTimes {
    /// The key `held` gets a time if it floats.
    fn of(path: &MovePath, held: usize) -> Result<Self, Refusal> {
        let mut keys = path.keys().to_vec();
        let key = keys.get_mut(held).ok_or(Refusal::NoSelection)?;
        if key.is_pinned() {
            return Err(Refusal::Pinned);
        }
        key.time_seconds = Some(path.curve.key_times[held]);
        Ok(Self { keys, times: path.curve.key_times.clone() })
    }

    /// The share of each key, where `edited` gives those of the keys that are edited.
    fn shares(&self, edited: impl Fn(usize) -> Option<f64>, ripples: bool) -> Vec<f64> {
        let own = |(index, key): (usize, &Key)| (self.times[index], Role::of(key.is_pinned(), edited(index)));
        ripple::shares(&Vec::from_iter(self.keys.iter().enumerate().map(own)), ripples)
    }

    /// Scales the holds and the set speeds of the keys in `group` by as much as the time around them has been stretched
    /// since the keys had `old_times`. A hold of the group's last key lies outside the group.
    fn scale_pace(&mut self, old_times: &[f64], group: RangeInclusive<usize>) {
        let is_timed_place = |&index: &usize| self.keys[index].location.and(self.keys[index].time_seconds).is_some();
        let timed: Vec<_> = (0..self.keys.len()).filter(is_timed_place).collect();
        let slowings: Vec<_> = timed
            .array_windows()
            .map(|&[from, to]| (self.times[to] - self.times[from]) / (old_times[to] - old_times[from]))
            .collect();
        for index in group.clone().filter(|&index| !self.keys[index].is_pinned()).collect::<Vec<_>>() {
            let [before, after] = [index, index + 1]
                .map(|next| slowings[timed.partition_point(|&own| own < next).clamp(1, slowings.len()) - 1]);
            let key = &mut self.keys[index];
            if (after - 1.0).abs() > 1e-9 && index < *group.end() {
                key.hold_seconds = rounded(key.hold_seconds * after, 9);
            }
            if (before.midpoint(after) - 1.0).abs() > 1e-9 {
                key.speed = key.speed.map(|speed| rounded(speed / before.midpoint(after), 3));
            }
        }
    }

    /// Each pair of timed keys that must stay in order, with the time that has to be left between them.
    fn pairs(&self, gap: f64) -> Vec<([usize; 2], f64)> {
        let last = self.keys.len() - 1;
        let timed = || (0..=last).filter(|&index| self.keys[index].time_seconds.is_some());
        let mut pairs: Vec<_> = timed().flat_map(|index| [([0, index], 0.0), ([index, last], 0.0)]).collect();
        for channel in KeyChannel::all() {
            let own: Vec<_> = timed().filter(|&index| self.keys[index].sets(channel)).collect();
            pairs.extend(own.array_windows().map(|&[from, to]| {
                let holds =
                    self.keys[from..to].iter().filter(|key| channel == KeyChannel::Place && key.location.is_some());
                ([from, to], gap + holds.map(|key| key.hold_seconds).sum::<f64>())
            }));
        }
        pairs
    }

    /// Moves each key by its share of `seconds`, or of as much of that as leaves the keys in order. Returns that
    /// amount.
    fn shift(&mut self, shares: &[f64], seconds: f64, gap: f64) -> f64 {
        let sign = seconds.signum();
        let room = |([from, to], least): ([usize; 2], f64)| {
            let closing = (shares[from] - shares[to]) * sign;
            (closing > 0.0).then(|| (self.times[to] - self.times[from] - least).max(0.0) / closing)
        };
        let to_zero = (shares[0] * sign < 0.0).then(|| self.times[0] / shares[0].abs());
        let moved = self.pairs(gap).into_iter().filter_map(room).chain(to_zero).fold(seconds.abs(), f64::min) * sign;
        for (key, share) in self.keys.iter_mut().zip(shares).filter(|(_, share)| **share != 0.0) {
            key.time_seconds = key.time_seconds.map(|time| rounded(time + share * moved, 9).max(0.0));
        }
        for (time, share) in self.times.iter_mut().zip(shares) {
            *time += share * moved;
        }
        moved
    }
}

impl Editor {
    pub(super) fn retime_keys(&mut self, path: &MovePath, edit: TimeEdit) -> Outcome {
        let gap = |snaps: bool| if snaps { self.document.time_grid().frames_per_second.recip() } else { GAP_SECONDS };
        let mut playhead = self.path_seconds();
        let selection = self.selection_before_gesture();
        let times = match edit {
            TimeEdit::Set { index, time: PathTime(time_seconds) } => {
                let mut times = KeyTimes::of(path, index)?;
                let old = times.times[index];
                let moved = times.shift(
                    &times.shares(|other| (other == index).then_some(1.0), self.aids.ripples),
                    time_seconds - old,
                    GAP_SECONDS,
                );
                playhead += if (playhead - old).abs() < 1e-4 { moved } else { 0.0 };
                times
            }
            TimeEdit::Move { held, time: PathTime(time_seconds), ripples, snaps } => {
                let mut times = KeyTimes::of(path, held)?;
                let shares = times.shares(|index| (index == held || selection.contains(index)).then_some(1.0), ripples);
                times.shift(&shares, time_seconds - times.times[held], gap(snaps));
                times
            }
            TimeEdit::Stretch { edge, time: PathTime(time_seconds), ripples, snaps } => {
                let old = &path.curve.key_times;
                let stretch = Stretch::of(&selection, (edge, time_seconds), ripples, |index| old[index])?;
                let Stretch { pivot, end, .. } = stretch;
                let mut times = KeyTimes::of(path, end)?;
                // A floating key would not stay where it is.
                times.keys[pivot].time_seconds.get_or_insert(old[pivot]);
                let share = |index: usize| selection.contains(index).then(|| stretch.share_at(old[index]));
                let moved = times.shift(&times.shares(share, ripples), stretch.seconds, gap(snaps));
                times.scale_pace(old, pivot.min(end)..=pivot.max(end));
                self.messages.replace_remark(stretch.remark(moved));
                times
            }
            TimeEdit::StartAtFirstPoint => {
                if path.keys().iter().any(Key::is_pinned) {
                    return Err(Refusal::Pinned);
                }
                let late_seconds = path.curve.span.start;
                self.set_path(path.with_times(|time| time - late_seconds)?);
                self.set_path_seconds((playhead - late_seconds).max(0.0));
                return Ok(());
            }
            TimeEdit::Hold { index, seconds } => {
                with_hold(path, index, if seconds < GAP_SECONDS { 0.0 } else { seconds })?
            }
            TimeEdit::ScaleTo(seconds) => return self.scale_keys_to(path, seconds),
            TimeEdit::Land(target) => return self.land_keys(path, self.clock().tidy_path_time(target).seconds()),
        };
        let mut order: Vec<_> = (0..times.keys.len()).collect();
        // Rounding must not put a key before the first or after the last.
        let last = order.len() - 1;
        let time = |index: usize| times.keys[index].time_seconds.unwrap_or(times.times[index]);
        let is_placed = |index: usize| times.keys[index].location.is_some();
        // The keys with locations keep their order, and each other key goes before the first timed one that is later.
        let rank = |&index: &usize| match index {
            _ if is_placed(index) => (index, 1, 0.0),
            _ => {
                let is_later = |&other: &usize| {
                    is_placed(other) && times.keys[other].time_seconds.is_some_and(|own| own > time(index))
                };
                ((1..last).find(is_later).unwrap_or(last), 0, time(index))
            }
        };
        let ranks: Vec<_> = order.iter().map(rank).collect();
        order.sort_by(|&a, &b| ranks[a].partial_cmp(&ranks[b]).unwrap_or(std::cmp::Ordering::Equal));
        let changed = path.with_keys(|keys| *keys = order.iter().map(|&index| times.keys[index].clone()).collect())?;
        let new_index = |index: usize| changed.as_move()?.keys().iter().position(|key| *key == times.keys[index]);
        self.selection = match edit {
            TimeEdit::Hold { index, .. } => Selection::of(new_index(index)),
            TimeEdit::Move { held, .. } if !selection.contains(held) => Selection::of(new_index(held)),
            _ => Selection::of(selection.iter().filter_map(new_index)),
        };
        self.set_path(changed);
        self.set_path_seconds(playhead);
        Ok(())
    }

    /// Whether the active path is at `time` when the playhead is on a marker.
    fn is_on_marker(&self, time: PathTime) -> bool {
        let clock = self.clock();
        self.document.time_grid().markers.iter().any(|marker| clock.tidy_path_time(marker.time) == time)
    }

    /// Only the times after the last pin change, and the playhead keeps its place on the path.
    fn scale_keys_to(&mut self, path: &MovePath, seconds: f64) -> Outcome {
        let old = path.baked.duration_seconds();
        let origin = path.keys().iter().rposition(Key::is_pinned).map_or(0.0, |pin| path.leaving_seconds(pin));
        if origin >= old.min(seconds) {
            return Err(Refusal::NothingToScale { pin_seconds: origin });
        }
        self.set_path(of_move::scaled(path, origin, seconds)?);

        if seconds != old && path.curve.key_times.iter().any(|&time| time > origin && self.is_on_marker(PathTime(time)))
        {
            self.messages.say("That took a key off its marker. To keep it there, undo, and pin it with N first.");
        }
        let now = self.path_seconds();
        self.set_path_seconds(now.min(origin) + (now - origin).max(0.0) * (seconds - origin) / (old - origin));
        Ok(())
    }

    /// Gives the playhead's moment a key if it has none, and then moves that key to `target`. The times on each side
    /// are rescaled up to a key that stays: the nearest one if that is gentle, or else a pin, a key that has landed on
    /// a marker before, or an end. If none leaves room, the rest of the move ripples.
    fn land_keys(&mut self, path: &MovePath, target: f64) -> Outcome {
        let span = path.curve.span;
        let now = self.path_seconds();
        if !(span.start..=span.end).contains(&now) {
            return Err(Refusal::NothingToLand);
        }
        let at_key = path.held_at(now).or(path.curve.key_times.iter().position(|time| (time - now).abs() < 1e-3));
        let (mut keys, index) = at_key.map_or_else(
            || path.keys_with_one_at(rounded(now, 6), &changing_channels(path, now)),
            |index| (path.keys().to_vec(), index),
        );
        let start = *keys[index].time_seconds.get_or_insert(rounded(now, 6));
        let is_held = keys[index].hold_seconds > 0.0;
        // The last key's hold gives or takes the time, so that the shot keeps its length.
        let hold_end = Some(span.end).filter(|&end| index + 1 == keys.len() && now.max(target) + GAP_SECONDS < end);
        let own = [start, if hold_end.is_some() { now.max(start) } else { start + keys[index].hold_seconds }];
        let shift = target - if is_held { now } else { start };
        if keys[index].is_pinned() {
            return Err(Refusal::Pinned);
        }

        let is_firm =
            |key: &&Key| key.is_pinned() || key.time_seconds.is_some_and(|time| self.is_on_marker(PathTime(time)));
        let end_before = |key: &Key| Some(key.time_seconds? + key.hold_seconds).filter(|&time| time < own[0]);
        let start_after = |key: &Key| key.time_seconds.filter(|&time| time > own[1]);
        let firm = [
            keys.iter().filter(is_firm).filter_map(end_before).next_back(),
            keys.iter().filter(is_firm).find_map(start_after),
        ];
        let far = [firm[0].or(end_before(&keys[0])), firm[1].or(start_after(&keys[keys.len() - 1])).or(hold_end)];
        let near = [keys.iter().filter_map(end_before).next_back(), keys.iter().find_map(start_after).or(hold_end)];
        // How much a choice of keys that stay changes the pace, as a factor of 1 or more.
        let strain = |still: &[Option<f64>; 2]| {
            let factor = |side: usize| still[side].map_or(1.0, |time| (own[side] + shift - time) / (own[side] - time));
            [0, 1]
                .map(factor)
                .map(|factor| if factor > 0.01 { factor.max(factor.recip()) } else { f64::INFINITY })
                .into_iter()
                .fold(1.0, f64::max)
        };
        let is_pinned_after = keys[index..].iter().any(Key::is_pinned);
        let choices = [
            Some(near).filter(|near| strain(near) <= GENTLE_LANDING),
            Some(far),
            (!is_pinned_after).then_some([far[0], None]),
        ];
        let still = choices.into_iter().flatten().find(|still| strain(still).is_finite());
        let [from, to] = still.filter(|_| start + shift >= 0.0).ok_or(Refusal::LandingBlocked)?;
        let new_time = |time: f64| match (from, to) {
            (Some(from), _) if time < own[0] => time + shift * ((time - from) / (own[0] - from)).max(0.0),
            (_, Some(to)) if time > own[1] => lerp(time + shift, time, ((time - own[1]) / (to - own[1])).min(1.0)),
            _ => time + shift,
        };
        let with_key = path.with_keys(|own| *own = keys)?;
        self.set_path(with_key.as_move().ok_or(Refusal::NoMove)?.with_times(new_time)?);
        self.selection = Selection::of([index]);
        self.set_path_seconds(target);
        Ok(())
    }
}

/// The channels that a key needs, if the moment at `time` is to look the same at another time.
fn changing_channels(path: &MovePath, time: f64) -> Vec<KeyChannel> {
    let is_needed = |&channel: &KeyChannel| {
        let [before, after] = path.keys_around(channel, TimeSpan::instant(time)).map(|index| &path.keys()[index]);
        let are_both_set = before.sets(channel) && after.sets(channel);
        match channel {
            KeyChannel::Place => true,
            KeyChannel::View => are_both_set && (before.aim.is_none() || before.aim != after.aim),
            KeyChannel::Scalar(scalar) => are_both_set && before.scalars[scalar] != after.scalars[scalar],
        }
    };
    KeyChannel::all().filter(is_needed).collect()
}

/// Gives key `index` a hold of `seconds`. Later keys ripple, and those within the hold keep their share of it.
fn with_hold(path: &MovePath, index: usize, seconds: f64) -> Result<KeyTimes, Refusal> {
    let mut times = KeyTimes { keys: path.keys().to_vec(), times: path.curve.key_times.clone() };
    let key = times.keys.get_mut(index).ok_or(Refusal::NoSelection)?;
    let old = std::mem::replace(&mut key.hold_seconds, 0.0);
    key.speed.take_if(|_| seconds > 0.0);
    let start = times.times[index];
    let pin = (index + 1..times.keys.len()).find(|&other| times.keys[other].is_pinned());
    let pin_seconds = pin.map(|pin| times.times[pin]);
    if pin_seconds.is_some_and(|pin| pin <= start + old.max(seconds) + GAP_SECONDS) {
        return Err(Refusal::NoRoomForHold);
    }
    for later in index + 1..pin.unwrap_or(times.keys.len()) {
        let since = times.times[later] - start;
        let share = match pin_seconds {
            _ if since <= old => since / old.max(f64::MIN_POSITIVE),
            Some(pin) => (pin - times.times[later]) / (pin - start - old),
            None => 1.0,
        };
        times.times[later] += (seconds - old) * share;
        times.keys[later].time_seconds = times.keys[later].time_seconds.map(|_| rounded(times.times[later], 9));
    }
    times.keys[index].hold_seconds = seconds;
    Ok(times)
}
