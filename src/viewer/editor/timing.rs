//! Edits of the times of a plain rail's points. No edit lets a point pass another, and none moves a pinned point.
//!
//! The edits work on "stops": the points that have a time of their own, which excludes the two inner points of a hold
//! and the repeats at a cut.
//! To move or stretch points, each stop is given a share, as the `ripple` module describes. The gap between two
//! neighbours closes at a rate equal to the difference of their shares, so one pass finds the largest shift that keeps
//! every gap open, and the edit is clamped to that shift.
//!
//! "Landing" retimes the rail so that the pose under the playhead is reached at a target time. The segment that holds
//! the playhead is scaled by one factor, so the pose keeps its fraction of that segment, and the stops on each side are
//! rescaled linearly up to a stop that stays fixed. At most three choices of fixed stops are tried: the nearest
//! neighbours, then the nearest pins or the ends, and last an open end that lets the rest of the rail ripple. The first
//! choice that keeps the stops in order is used.

use super::Editor;
use super::refusal::{Outcome, Refusal};
use super::ripple::{self, Role, Stretch};
use super::selection::Selection;
use super::time_edit::{GAP_SECONDS, TimeEdit};
use crate::camera::{Rotator, Segment};
use crate::rail::{Rail, RailPoint};
use crate::viewer::document::TimeGrid;
use crate::viewer::math::{PathClock, PathTime, rounded};
use crate::viewer::motion::{AnyPath, UncheckedPath, cut_start, follow_end, inner_times, last_time};

/// A point that has a time of its own. The inner points of a hold and the repeats at a cut are not stops, because
/// their times are derived.
#[derive(Clone, Copy)]
struct Stop {
    index: usize,
    time: f64,
    is_pinned: bool,
    /// The cut that starts here. The two stops of a cut move as one.
    cut: Option<Segment>,
}

/// A working copy of a rail's times, used during one edit.
struct Times<'a> {
    rail: Rail,
    stops: Vec<Stop>,
    time_grid: &'a TimeGrid,
    clock: PathClock,
}

impl<'a> Times<'a> {
    fn of(path: &AnyPath, time_grid: &'a TimeGrid, clock: PathClock) -> Result<Self, Refusal> {
        let rail = path.rail().ok_or(Refusal::NoTimes)?.clone();
        let own = rail.points.iter().enumerate().filter(|&(index, _)| path.camera().anchor(index) == index);
        let camera = path.camera();
        let stop = |(index, point): (usize, &RailPoint)| Stop {
            index,
            time: point.time_seconds,
            is_pinned: point.is_pinned(),
            cut: (index < camera.segment_count() && camera.is_jump(index)).then(|| camera.segment(index)),
        };
        let mut stops: Vec<_> = own.map(stop).collect();
        for at in (1..stops.len()).filter(|&at| camera.is_jump(stops[at].index - 1)).collect::<Vec<_>>() {
            let is_pinned = stops[at - 1].is_pinned || stops[at].is_pinned;
            for stop in stops[at - 1..=at].iter_mut() {
                stop.is_pinned = is_pinned;
            }
        }
        Ok(Self { rail, stops, time_grid, clock })
    }

    /// The index in `stops` of point `index`, or of the last stop before that point.
    fn place(&self, index: usize) -> usize {
        self.stops.partition_point(|stop| stop.index <= index) - 1
    }

    fn nearest_frame(&self, time: f64) -> f64 {
        self.time_grid.nearest_frame_of_path(self.clock, PathTime(time)).seconds()
    }

    /// Removes rounding error from a computed time, by snapping it to a frame within 1e-9 s or else to 9 decimals.
    fn tidy(&self, time: f64) -> f64 {
        Some(self.nearest_frame(time)).filter(|frame| (frame - time).abs() < 1e-9).unwrap_or(rounded(time, 9))
    }

    /// The share of each stop, where `edited` gives those of the stops that are edited. The two stops of a cut get the
    /// same share.
    fn shares(&self, edited: impl Fn(&Stop) -> Option<f64>, ripples: bool) -> Vec<f64> {
        let mut stops = self.stops.clone();
        let mut own = Vec::new();
        for at in (0..stops.len()).rev().filter(|&at| self.stops[at].cut.is_some()) {
            stops[at].time = stops[at + 1].time;
        }
        for together in stops.chunk_by(|a, _| a.cut.is_some()) {
            let share = together.iter().find_map(&edited);
            own.extend(together.iter().map(|stop| (stop.time, Role::of(stop.is_pinned, share))));
        }
        ripple::shares(&own, ripples)
    }

    /// Moves each stop by its share of `seconds`, clamped so that the stops stay in order. Returns the clamped shift.
    fn shift(&mut self, shares: &[f64], seconds: f64, gap: f64) -> f64 {
        let sign = seconds.signum();
        let room = |(pair, shares): (&[Stop], &[f64])| {
            let apart = pair[1].time - pair[0].time;
            let closing = (shares[0] - shares[1]) * sign;
            // Points that are squeezed together by a ripple or a stretch may come closer than `gap`. A point that is
            // pushed directly against its neighbour may not.
            let kept = gap.min(if closing >= 1.0 { apart } else { apart / 20.0 });
            (closing > 0.0 && pair[0].cut.is_none()).then(|| (apart - kept) / closing)
        };
        let to_zero = (shares[0] * sign < 0.0).then(|| self.stops[0].time / shares[0].abs());
        let limits = self.stops.windows(2).zip(shares.windows(2)).filter_map(room).chain(to_zero);
        let moved = limits.fold(seconds.abs(), f64::min) * sign;
        for (at, share) in shares.iter().enumerate().filter(|(_, share)| (*share * moved).abs() > 1e-12) {
            self.stops[at].time = self.tidy(self.stops[at].time + share * moved).max(0.0);
        }
        moved
    }

    /// Snaps the stops that moved by a partial share to frames, unless that would put two stops at the same time.
    fn snap_moved(&mut self, shares: &[f64]) {
        let snap = |(stop, &share): (&Stop, &f64)| {
            let is_between = share.abs() > 0.0 && share.abs() < 1.0;
            Stop { time: if is_between { self.nearest_frame(stop.time) } else { stop.time }, ..*stop }
        };
        let snapped: Vec<_> = self.stops.iter().zip(shares).map(snap).collect();
        if snapped.is_sorted_by(|a, b| a.time < b.time) {
            self.stops = snapped;
        }
    }

    /// Gives the stop at `moved` a new time, and rescales the times between it and the stop at `still` in proportion.
    fn spread(&mut self, still: usize, moved: usize, time: f64) {
        let origin = self.stops[still].time;
        let old = self.stops[moved].time;
        for at in (still.min(moved)..=still.max(moved)).filter(|&at| at != still) {
            self.stops[at].time = self.tidy(origin + (self.stops[at].time - origin) * (time - origin) / (old - origin));
        }
    }

    /// Retimes the stops `before` and `after`, which enclose `now`, so that the pose at `now` is reached at `target`.
    /// Points beyond them stay fixed if there is room, and are otherwise squeezed toward a pin or an end of the rail.
    /// With time knots the curve itself depends on the times, so the pose that lands is only close to the chosen one.
    fn land(&mut self, [before, after]: [usize; 2], now: f64, target: f64) -> Option<()> {
        let stops = self.stops.clone();
        let last = self.stops.len() - 1;
        let first_firm = (0..=before).rfind(|&at| stops[at].is_pinned).unwrap_or(0);
        let last_firm = (after..=last).find(|&at| stops[at].is_pinned);
        let [early, late] = [now - stops[before].time, stops[after].time - now];
        let near = (before.saturating_sub(1).max(first_firm), Some((after + 1).min(last_firm.unwrap_or(last))));
        // Each choice is a pair of stops that stay fixed. If the second is `None`, the rest of the rail ripples.
        [near, (first_firm, last_firm.or(Some(last))), (first_firm, last_firm)].into_iter().find_map(|(from, to)| {
            let stretch = |still: usize| (target - stops[still].time) / (now - stops[still].time);
            let sides = [(stretch(from), from == before), (to.map_or(1.0, stretch), to == Some(after))];
            // The whole segment is scaled by one factor, so that the pose at `now` keeps its fraction of the segment.
            let factor = match sides {
                [(_, true), (_, true)] => return None,
                [(factor, true), _] | [_, (factor, true)] => factor,
                [(a, _), (b, _)] => a.min(b),
            };
            let start = target - early * factor;
            let end = target + late * factor;
            let has_room = (from == before || start > stops[from].time + GAP_SECONDS)
                && to.is_none_or(|to| to == after || end < stops[to].time - GAP_SECONDS);
            if !(has_room && factor.is_finite() && factor > 0.0) {
                return None;
            }
            self.spread(from, before, start);
            self.stops[after].time = stops[after].time;
            match to {
                Some(to) => self.spread(to, after, end),
                None => {
                    for at in after..=last {
                        self.stops[at].time = self.tidy(stops[at].time + end - stops[after].time);
                    }
                }
            }
            Some(())
        })
    }

    /// Writes the new times into the rail. A ripple sets `carries_tail`, so that a duration that extends beyond the
    /// last point shifts with that point.
    fn finish(self, carries_tail: bool) -> Rail {
        let Self { mut rail, mut stops, .. } = self;
        for at in (0..stops.len()).rev() {
            if let Some(cut) = stops[at].cut {
                stops[at].time = cut_start(&cut, stops[at + 1].time).max(0.0);
            }
        }
        let old_end = last_time(&rail);
        for pair in stops.windows(2).filter(|pair| pair[1].index > pair[0].index + 1) {
            let points = &mut rail.points[pair[0].index..=pair[1].index];
            let [first, inner @ .., last] = points else { continue };
            let [early, late] = inner_times(pair[0].time, pair[1].time);
            match inner {
                _ if [first.time_seconds, last.time_seconds] == [pair[0].time, pair[1].time] => {}
                [repeat] if repeat.time_seconds < first.time_seconds.midpoint(last.time_seconds) => {
                    repeat.time_seconds = early
                }
                [repeat] => repeat.time_seconds = late,
                [second, third] => [second.time_seconds, third.time_seconds] = [early, late],
                _ => {}
            }
        }
        for stop in stops.iter() {
            rail.points[stop.index].time_seconds = stop.time;
        }
        if carries_tail && rail.config.duration_seconds > old_end && last_time(&rail) != old_end {
            rail.config.duration_seconds = rounded(rail.config.duration_seconds + last_time(&rail) - old_end, 9);
        }
        follow_end(&mut rail, old_end);
        rail
    }
}

impl Editor {
    pub(super) fn retime(&mut self, edit: TimeEdit) -> Outcome {
        let is_from_start = matches!(edit, TimeEdit::Move { .. } | TimeEdit::Stretch { .. });
        let path = if is_from_start { self.path_before_gesture() } else { self.document.any_path() };
        let path = path.ok_or(Refusal::NoPath)?.clone();
        if let Some(own) = path.as_move() {
            return self.retime_keys(own, edit);
        }
        let time_grid = self.document.time_grid().clone();
        if let (TimeEdit::ScaleTo(seconds), UncheckedPath::Spl(mut config, points)) = (edit, path.unchecked()) {
            config.segment_seconds = seconds / points.len() as f64;
            return self.set_spl_config(config);
        } else if path.spl().is_some() {
            return self.retime_as_move(&path, edit);
        }
        let mut times = Times::of(&path, &time_grid, self.clock())?;
        let gap = |snaps: bool| if snaps { time_grid.frames_per_second.recip() } else { GAP_SECONDS };
        let place_of = |times: &Times<'_>, index: usize| {
            let place = times.place(path.camera().anchor(index.min(times.rail.points.len() - 1)));
            // The time of a cut is the time of the point that it cuts to.
            place + usize::from(times.stops[place].cut.is_some())
        };
        let stop = |times: &Times<'_>, index: usize| {
            let place = place_of(times, index);
            if times.stops[place].is_pinned { Err(Refusal::Pinned) } else { Ok((place, times.stops[place])) }
        };
        let mut ripples = false;
        let mut playhead = None;
        match edit {
            TimeEdit::Set { index, time: PathTime(time_seconds) } => {
                let (place, Stop { index, time, .. }) = stop(&times, index)?;
                ripples = self.aids.ripples;
                let shares = times.shares(|other| (other.index == index).then_some(1.0), ripples);
                if times.shift(&shares, time_seconds - time, GAP_SECONDS) == time_seconds - time {
                    times.stops[place].time = time_seconds;
                }
                playhead = (self.path_seconds() == time.min(self.document.path_end_seconds()))
                    .then_some(times.stops[place].time);
            }
            TimeEdit::Move { held, time: PathTime(time_seconds), ripples: asked, snaps } => {
                let from = stop(&times, held)?.1.time;
                ripples = asked;
                let shares = times.shares(|stop| self.selection.contains(stop.index).then_some(1.0), ripples);
                times.shift(&shares, time_seconds - from, gap(snaps));
            }
            TimeEdit::Stretch { edge, time: PathTime(time_seconds), ripples: asked, snaps } => {
                ripples = asked;
                let time_of = |index: usize| times.stops[place_of(&times, index)].time;
                let stretch = Stretch::of(&self.selection, (edge, time_seconds), ripples, time_of)?;
                stop(&times, stretch.end)?;
                let share = |stop: &Stop| self.selection.contains(stop.index).then(|| stretch.share_at(stop.time));
                let shares = times.shares(share, ripples);
                let moved = times.shift(&shares, stretch.seconds, gap(snaps));
                if moved != 0.0 && snaps {
                    times.snap_moved(&shares);
                }
                self.messages.replace_remark(stretch.remark(moved));
            }
            TimeEdit::StartAtFirstPoint => {
                if times.stops.iter().any(|stop| stop.is_pinned) {
                    return Err(Refusal::Pinned);
                }
                let late_seconds = times.stops[0].time;
                times.shift(&vec![1.0; times.stops.len()], -late_seconds, GAP_SECONDS);
                ripples = true;
                playhead = Some((self.path_seconds() - late_seconds).max(0.0));
            }
            TimeEdit::ScaleTo(seconds) => return self.scale_to(times, seconds),
            TimeEdit::Land(target) => {
                let (now, target) = (self.path_seconds(), self.clock().tidy_path_time(target).seconds());
                let after = times.stops.partition_point(|stop| stop.time < now - 1e-9);
                let on_point = times.stops.get(after).is_some_and(|stop| stop.time <= now + 1e-9);
                if after == times.stops.len() || (after == 0 && !on_point) {
                    return Err(Refusal::NothingToLand);
                } else if on_point && (after == 0 || after + 1 == times.stops.len()) {
                    // The first and last stops have neighbours on one side only, so only that side is rescaled.
                    let index = stop(&times, times.stops[after].index)?.1.index;
                    let still = if after == 0 {
                        times.stops.iter().position(|stop| stop.is_pinned)
                    } else {
                        times.stops.iter().rposition(|stop| stop.is_pinned)
                    };
                    let still = still.unwrap_or(times.stops.len() - 1 - after);
                    if (target - times.stops[still].time) * (now - times.stops[still].time) <= 0.0 {
                        return Err(Refusal::LandingPassesOthers { name: path.point_name(index) });
                    }
                    times.spread(still, after, target);
                } else if (target - now).abs() > 1e-9 {
                    let landed = times.land([after - usize::from(!on_point), after], now, target);
                    landed.ok_or(Refusal::LandingBlocked)?;
                }
                playhead = Some(target);
            }
            TimeEdit::Hold { index, seconds } => return self.hold(&path, times, index, seconds),
        }
        self.replace_path(UncheckedPath::Rail(times.finish(ripples)))?;
        if let Some(time) = playhead {
            self.set_path_seconds(time.min(self.document.path_end_seconds()));
        }
        Ok(())
    }

    /// Scales the rail to a new duration. Only the times after the last pin change, and the playhead keeps its place on
    /// the path.
    fn scale_to(&mut self, mut times: Times<'_>, seconds: f64) -> Outcome {
        let old = self.document.duration_seconds();
        let origin = times.stops.iter().rfind(|stop| stop.is_pinned).map_or(0.0, |pin| pin.time);
        if origin >= old.min(seconds) {
            return Err(Refusal::NothingToScale { pin_seconds: origin });
        }
        let scaled = |time: f64| {
            if time <= origin { time } else { origin + (seconds - origin) * ((time - origin) / (old - origin)) }
        };
        for at in 0..times.stops.len() {
            let time = times.stops[at].time;
            times.stops[at].time = if time == old {
                seconds
            } else if time > origin {
                times.tidy(scaled(time))
            } else {
                time
            };
        }
        let has_duration = times.rail.config.duration_seconds != 0.0;
        let playhead = scaled(self.path_seconds());
        let mut rail = times.finish(false);
        rail.config.duration_seconds = if has_duration { seconds } else { 0.0 };
        self.replace_path(UncheckedPath::Rail(rail))?;
        self.set_path_seconds(playhead);
        Ok(())
    }

    fn hold(&mut self, path: &AnyPath, mut times: Times<'_>, index: usize, seconds: f64) -> Outcome {
        let camera = path.camera();
        let held = camera.hold_of(index);
        let first = held.unwrap_or(index).min(camera.point_count() - 1);
        let place = times.place(first);
        let start = camera.point(first).0;
        if held.is_none() && seconds < GAP_SECONDS {
            return Ok(());
        } else if held.is_none() {
            // A new hold is inserted with zero length, and is then lengthened below in the same way as an existing one.
            let points = &mut times.rail.points;
            let mut copies = [points[first].clone(), path.pose_of(first), path.pose_of(first), path.pose_of(first)];
            if !copies[0].id.is_empty() {
                copies[3].id = format!("{} end", copies[0].id);
            }
            if times.rail.config.orient_to_tangent && copies[0].is_pinned() {
                return Err(Refusal::Pinned);
            } else if times.rail.config.orient_to_tangent {
                // A camera that stands still has no tangent, so it uses the points' own rotations. Those must therefore
                // face the direction of arrival at the hold's start, and the direction of departure at its end.
                let here = camera.point(first).1;
                let rotation = copies[0].rotation;
                let beside =
                    |at: Option<usize>| at.filter(|&at| at < camera.point_count()).map(|at| camera.point(at).1 - here);
                let arriving = beside(first.checked_sub(1)).map(|back| -back);
                let leaving = beside(Some(first + 1));
                for (pair, way) in copies.chunks_mut(2).zip([arriving.or(leaving), leaving.or(arriving)]) {
                    let facing: Option<Rotator> =
                        way.and_then(|way| way.try_normalize()).map(|way| rotation.facing(way));
                    for copy in pair.iter_mut() {
                        copy.rotation = facing.unwrap_or(rotation);
                    }
                }
            }
            times.rail.points.splice(first..=first, copies);
            for stop in times.stops[place + 1..].iter_mut() {
                stop.index += 3;
            }
            let cut = times.stops[place].cut.take();
            times.stops.insert(place + 1, Stop { index: first + 3, time: start, is_pinned: false, cut });
        }
        let end = times.stops[place + 1];
        let wanted = start + if seconds < GAP_SECONDS { 0.0 } else { seconds } - end.time;
        let shares = times.shares(|stop| (stop.index == end.index).then_some(1.0), true);
        if end.is_pinned {
            return Err(Refusal::Pinned);
        } else if (times.shift(&shares, wanted, 0.0) - wanted).abs() > 1e-9
            || !times.stops[place + 1..].is_sorted_by(|a, b| a.time < b.time)
        {
            return Err(Refusal::NoRoomForHold);
        }
        let mut rail = times.finish(true);
        if seconds < GAP_SECONDS {
            let removed: Vec<_> = rail.points.drain(first + 1..first + 4).collect();
            for point in removed.iter() {
                rail.points[first].extras.add_those_of(&point.extras);
                rail.points[first].pinned |= point.pinned;
            }
        }
        self.replace_path(UncheckedPath::Rail(rail))?;
        self.selection = Selection::of([first]);
        Ok(())
    }
}
