//! Edits of when a rail's points are reached. None lets a point cross another, and none moves a pinned one.

use super::Editor;
use super::playhead::Direction;
use super::refusal::{Outcome, Refusal};
use super::selection::Selection;
use crate::camera::{Rotator, Segment};
use crate::rail::{Rail, RailPoint};
use crate::viewer::document::TimeGrid;
use crate::viewer::math::rounded;
use crate::viewer::motion::{AnyPath, UncheckedPath, cut_start, follow_end, inner_times, last_time};

/// The nearest that a point is brought to its neighbour, unless it snaps to frames.
const GAP_SECONDS: f64 = 0.001;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TimeEdit {
    /// One point, which takes along a playhead that stands on it.
    Set { index: usize, time_seconds: f64 },
    /// The selection, so that the point `held` comes to a time. In a drag, it is from where the drag began.
    Move { held: usize, time_seconds: f64, ripples: bool, snaps: bool },
    /// Stretches the selection from its other end, so that the end toward `edge` comes to a time.
    Stretch { edge: Direction, time_seconds: f64, snaps: bool },
    /// Scales the whole path to this duration.
    ScaleTo(f64),
    /// Retimes the playhead's neighbours, so that the moment under it comes at this time.
    Land(f64),
    /// Gives a point a hold of this length, or with 0 none. Later points ripple.
    Hold { index: usize, seconds: f64 },
    /// Brings every point earlier, so that the first is at time 0.
    StartAtFirstPoint,
}

impl TimeEdit {
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Set { .. } | Self::Move { .. } | Self::StartAtFirstPoint => "retiming",
            Self::Stretch { .. } | Self::ScaleTo(_) => "time scaling",
            Self::Land(_) => "landing",
            Self::Hold { .. } => "hold",
        }
    }
}

/// A point that has a time of its own, as the inner points of a hold do not.
#[derive(Clone, Copy)]
struct Stop {
    index: usize,
    time: f64,
    is_pinned: bool,
    /// The cut that starts here. The two stops of a cut move as one.
    cut: Option<Segment>,
}

/// A rail's times while they are being changed.
struct Times<'a> {
    rail: Rail,
    stops: Vec<Stop>,
    time_grid: &'a TimeGrid,
}

impl<'a> Times<'a> {
    fn of(path: &AnyPath, time_grid: &'a TimeGrid) -> Result<Self, Refusal> {
        let rail = path.rail().ok_or(Refusal::NoTimes)?.clone();
        let own = rail.points.iter().enumerate().filter(|&(index, _)| path.camera().anchor(index) == index);
        let camera = path.camera();
        let stop = |(index, point): (usize, &RailPoint)| Stop {
            index,
            time: point.time_seconds,
            is_pinned: point.is_pinned(),
            cut: (index < camera.segment_count() && camera.is_cut(index)).then(|| camera.segment(index)),
        };
        let mut stops: Vec<_> = own.map(stop).collect();
        for at in (1..stops.len()).filter(|&at| camera.is_cut(stops[at].index - 1)).collect::<Vec<_>>() {
            let is_pinned = stops[at - 1].is_pinned || stops[at].is_pinned;
            for stop in stops[at - 1..=at].iter_mut() {
                stop.is_pinned = is_pinned;
            }
        }
        Ok(Self { rail, stops, time_grid })
    }

    /// The place among the stops of point `index`, or of the last before it.
    fn place(&self, index: usize) -> usize {
        self.stops.partition_point(|stop| stop.index <= index) - 1
    }

    /// A sum that is a frame or a short number but for rounding becomes that.
    fn tidy(&self, time: f64) -> f64 {
        Some(self.time_grid.nearest_frame(time)).filter(|frame| (frame - time).abs() < 1e-9).unwrap_or(rounded(time, 9))
    }

    /// How far each stop goes for a second that the `moved` ones go. A ripple fades out toward the next pin.
    fn shares(&self, moved: impl Fn(usize) -> bool, ripples: bool) -> Vec<f64> {
        let mut shares: Vec<_> =
            self.stops.iter().map(|stop| f64::from(moved(stop.index) && !stop.is_pinned)).collect();
        self.tie_cuts(&mut shares);
        let firm: Vec<_> = (0..shares.len()).filter(|&at| shares[at] > 0.0 || self.stops[at].is_pinned).collect();
        for (nth, &from) in firm.iter().enumerate().filter(|&(_, &from)| ripples && !self.stops[from].is_pinned) {
            let to = firm.get(nth + 1).copied().unwrap_or(shares.len());
            let pin = self.stops.get(to).filter(|stop| stop.is_pinned);
            for (share, stop) in shares[from + 1..to].iter_mut().zip(&self.stops[from + 1..]) {
                *share = pin.map_or(1.0, |pin| (pin.time - stop.time) / (pin.time - self.stops[from].time));
            }
        }
        shares
    }

    /// Gives both stops of each cut the larger of their `shares`.
    fn tie_cuts(&self, shares: &mut [f64]) {
        for at in (0..shares.len()).filter(|&at| self.stops[at].cut.is_some()) {
            let larger = shares[at].max(shares[at + 1]);
            shares[at..=at + 1].fill(larger);
        }
    }

    /// Moves each stop by its share of `seconds`, or of as much of that as keeps them in order. Gives that much.
    fn shift(&mut self, shares: &[f64], seconds: f64, gap: f64) -> f64 {
        let sign = seconds.signum();
        let room = |(pair, shares): (&[Stop], &[f64])| {
            let apart = pair[1].time - pair[0].time;
            let closing = (shares[0] - shares[1]) * sign;
            // Points that are squeezed together may come nearer than one that is pushed against another.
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

    /// Puts the stops that have moved on frames, if that keeps them apart.
    fn snap_moved(&mut self, shares: &[f64]) {
        let snap = |(stop, &share): (&Stop, &f64)| {
            let is_between = share.abs() > 0.0 && share.abs() < 1.0;
            Stop { time: if is_between { self.time_grid.nearest_frame(stop.time) } else { stop.time }, ..*stop }
        };
        let snapped: Vec<_> = self.stops.iter().zip(shares).map(snap).collect();
        if snapped.is_sorted_by(|a, b| a.time < b.time) {
            self.stops = snapped;
        }
    }

    /// Gives the stop at `moved` a new time, and spreads those between it and `still` in proportion.
    fn spread(&mut self, still: usize, moved: usize, time: f64) {
        let origin = self.stops[still].time;
        let old = self.stops[moved].time;
        for at in (still.min(moved)..=still.max(moved)).filter(|&at| at != still) {
            self.stops[at].time = self.tidy(origin + (self.stops[at].time - origin) * (time - origin) / (old - origin));
        }
    }

    /// Retimes the stops `before` and `after`, between which `now` lies, so that it comes at `target`.
    /// Points beyond them stay where there is room, and are otherwise squeezed toward a pin or an end.
    fn land(&mut self, [before, after]: [usize; 2], now: f64, target: f64) -> Option<()> {
        let stops = self.stops.clone();
        let last = self.stops.len() - 1;
        let first_firm = (0..=before).rfind(|&at| stops[at].is_pinned).unwrap_or(0);
        let last_firm = (after..=last).find(|&at| stops[at].is_pinned);
        let [early, late] = [now - stops[before].time, stops[after].time - now];
        let near = (before.saturating_sub(1).max(first_firm), Some((after + 1).min(last_firm.unwrap_or(last))));
        // With no stop to end on, the rest of the rail ripples.
        [near, (first_firm, last_firm.or(Some(last))), (first_firm, last_firm)].into_iter().find_map(|(from, to)| {
            let stretch = |still: usize| (target - stops[still].time) / (now - stops[still].time);
            let sides = [(stretch(from), from == before), (to.map_or(1.0, stretch), to == Some(after))];
            // The segment is stretched as one, so that the moment keeps its place in it.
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

    /// `carries_tail` is for a ripple, which also moves a duration that lies beyond the last point.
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
            if [points[0].time_seconds, points[3].time_seconds] != [pair[0].time, pair[1].time] {
                [points[1].time_seconds, points[2].time_seconds] = inner_times(pair[0].time, pair[1].time);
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
        let time_grid = self.document.time_grid().clone();
        if let (TimeEdit::ScaleTo(seconds), UncheckedPath::Spl(mut config, points)) = (edit, path.draft()) {
            config.segment_seconds = seconds / points.len() as f64;
            return self.set_spl_config(config);
        }
        let mut times = Times::of(&path, &time_grid)?;
        let gap = |snaps: bool| if snaps { time_grid.frames_per_second.recip() } else { GAP_SECONDS };
        let stop = |times: &Times<'_>, index: usize| {
            let place = times.place(path.camera().anchor(index.min(times.rail.points.len() - 1)));
            // A cut's time is that of the point that it cuts to.
            let place = place + usize::from(times.stops[place].cut.is_some());
            if times.stops[place].is_pinned { Err(Refusal::Pinned) } else { Ok((place, times.stops[place])) }
        };
        let mut ripples = false;
        let mut playhead = None;
        match edit {
            TimeEdit::Set { index, time_seconds } => {
                let (place, Stop { index, time, .. }) = stop(&times, index)?;
                ripples = self.aids.ripples;
                let shares = times.shares(|other| other == index, ripples);
                if times.shift(&shares, time_seconds - time, GAP_SECONDS) == time_seconds - time {
                    times.stops[place].time = time_seconds;
                }
                playhead = (self.playhead.time_seconds == time.min(self.document.path_end_seconds()))
                    .then_some(times.stops[place].time);
            }
            TimeEdit::Move { held, time_seconds, ripples: asked, snaps } => {
                let from = stop(&times, held)?.1.time;
                ripples = asked;
                let shares = times.shares(|index| self.selection.contains(index), ripples);
                times.shift(&shares, time_seconds - from, gap(snaps));
            }
            TimeEdit::Stretch { edge, time_seconds, snaps } => {
                let &[first, .., last] = self.selection.points() else {
                    return Err(Refusal::NothingToStretch);
                };
                let (pivot, end) = if edge == Direction::Forward { (first, last) } else { (last, first) };
                let origin = path.camera().point(pivot).0;
                let from = stop(&times, end)?.1.time;
                let moves = |stop: &Stop| self.selection.contains(stop.index) && !stop.is_pinned;
                let share = |stop: &Stop| if moves(stop) { (stop.time - origin) / (from - origin) } else { 0.0 };
                let mut shares: Vec<_> = times.stops.iter().map(share).collect();
                times.tie_cuts(&mut shares);
                if times.shift(&shares, time_seconds - from, gap(snaps)) != 0.0 && snaps {
                    times.snap_moved(&shares);
                }
            }
            TimeEdit::StartAtFirstPoint => {
                if times.stops.iter().any(|stop| stop.is_pinned) {
                    return Err(Refusal::Pinned);
                }
                let late_seconds = times.stops[0].time;
                times.shift(&vec![1.0; times.stops.len()], -late_seconds, GAP_SECONDS);
                ripples = true;
                playhead = Some((self.playhead.time_seconds - late_seconds).max(0.0));
            }
            TimeEdit::ScaleTo(seconds) => return self.scale_to(times, seconds),
            TimeEdit::Land(target) => {
                let now = self.playhead.time_seconds;
                let after = times.stops.partition_point(|stop| stop.time < now - 1e-9);
                let on_point = times.stops.get(after).is_some_and(|stop| stop.time <= now + 1e-9);
                if after == times.stops.len() || (after == 0 && !on_point) {
                    return Err(Refusal::NothingToLand);
                } else if on_point && (after == 0 || after + 1 == times.stops.len()) {
                    // An end has neighbours on one side only.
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
            self.playhead.time_seconds = time.min(self.document.path_end_seconds());
        }
        Ok(())
    }

    /// Only what comes after the last pin is scaled. The playhead keeps its place on the path.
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
        let playhead = scaled(self.playhead.time_seconds);
        let mut rail = times.finish(false);
        rail.config.duration_seconds = if has_duration { seconds } else { 0.0 };
        self.replace_path(UncheckedPath::Rail(rail))?;
        self.playhead.time_seconds = playhead.min(self.document.end_seconds());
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
            // It starts as a hold of no length, and then grows like any other.
            let points = &mut times.rail.points;
            let mut copies = [points[first].clone(), path.pose_of(first), path.pose_of(first), path.pose_of(first)];
            if !copies[0].id.is_empty() {
                copies[3].id = format!("{} end", copies[0].id);
            }
            if times.rail.config.orient_to_tangent && copies[0].is_pinned() {
                return Err(Refusal::Pinned);
            } else if times.rail.config.orient_to_tangent {
                // Standing still it looks as authored, so that has to be how it arrives, and then how it leaves.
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
        let shares = times.shares(|index| index == end.index, true);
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
            }
        }
        self.replace_path(UncheckedPath::Rail(rail))?;
        self.selection = Selection::of([first]);
        Ok(())
    }
}
