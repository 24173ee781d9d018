//! Fixes for a move. Each changes its keys, and bakes it again.

use glam::DVec3;

use super::{Change, Fix, FixKind};
use crate::camera::CameraPath;
use crate::diagnostic::quoted;
use crate::math::lerp;
use crate::rail::moves::Aim;
use crate::viewer::document::Cast;
use crate::viewer::math::{TimeSpan, rounded};
use crate::viewer::motion::key_edits::end_on_first_pose;
use crate::viewer::motion::moves::{KeyChannel, MovePath};
use crate::viewer::motion::retime::{RetimeError, of_move};
use crate::viewer::motion::{AnyPath, named_key};
use crate::viewer::words::{brief, seconds};

fn fix<E>(kind: FixKind, note: impl Into<String>, path: Result<AnyPath, E>) -> Option<Fix> {
    Some(Fix::new(kind, note, Change::Path(path.ok()?)))
}

/// Lengthens the stretch between the keys around `span`, by several multiples of `least_factor`. The time is added to
/// the shot, or taken from the rest of it.
pub fn more_time(whole: &AnyPath, path: &MovePath, channel: KeyChannel, span: TimeSpan, least_factor: f64) -> Vec<Fix> {
    let keys = path.keys();
    let times = &path.curve.key_times;
    let last = keys.len() - 1;
    let is_timed = |&index: &usize| keys[index].time_seconds.is_some();
    let [from, to] = path.keys_around(channel, span);
    let [from, to] = [(0..=from).rfind(is_timed).unwrap_or(0), (to..=last).find(is_timed).unwrap_or(last)];
    let [start, end] = [path.leaving_seconds(from).min(span.start).max(times[from]), times[to]];
    let pin_before = (0..=from).rfind(|&index| keys[index].is_pinned()).map(|index| path.leaving_seconds(index));
    let pin_after = (to..=last).find(|&index| keys[index].is_pinned()).map(|index| times[index]);
    let stretch = format!("The way from {} to {}", named_key(whole, from), named_key(whole, to));
    let mut fixes = Vec::new();
    for factor in [1.05, 1.3, 1.7, 2.5].map(|more| more * least_factor) {
        let extra = rounded((end - start) * (factor - 1.0) + 0.005, 2);
        let takes = format!("{stretch} takes {} s longer", brief(extra));
        if pin_after.is_none() {
            let later = path.with_times(|time| time + extra * ((time - start) / (end - start)).clamp(0.0, 1.0));
            fixes.extend(fix(FixKind::MoreTime, format!("{takes}, and so does the shot."), later));
        }
        // The time comes from both sides, in proportion to their lengths.
        let [first, finish] = [pin_before.unwrap_or(times[0]).min(start), pin_after.unwrap_or(times[last])];
        let kept = 1.0 - extra / (start - first + finish - end);
        let [new_start, new_end] =
            [first + (start - first) * kept, finish - (finish - end) * kept].map(|time| rounded(time, 3));
        let squeezed = |time: f64| match time {
            _ if time <= first || time >= finish => time,
            _ if time < start => lerp(first, new_start, (time - first) / (start - first)),
            _ if time <= end => lerp(new_start, new_end, (time - start) / (end - start)),
            _ => lerp(new_end, finish, (time - end) / (finish - end)),
        };
        if kept > 0.3 {
            let note = format!("{takes}, and the shot keeps its length.");
            fixes.extend(fix(FixKind::TakeTimeFromRest, note, path.with_times(squeezed)));
        }
    }
    fixes
}

/// Lets the keys around `span` float, and then those further off too.
pub fn float_times(whole: &AnyPath, path: &MovePath, span: TimeSpan) -> Vec<Fix> {
    let [from, to] = path.keys_around(KeyChannel::Place, span);
    let last = path.keys().len() - 1;
    let float = |more: usize| {
        let indices = from.saturating_sub(more).max(1)..=(to + more).min(last - 1);
        let [first, last] = [*indices.start(), *indices.end()].map(|index| named_key(whole, index));
        let which = if first == last { first } else { format!("the keys from {first} to {last}") };
        fix(FixKind::FloatTimes, format!("The camera passes {which} at an even pace."), of_move::floated(path, indices))
    };
    [0, 1, 3].into_iter().filter_map(float).collect()
}

/// Removes the speeds that the keys around `span` ask for.
pub fn automatic_speeds(path: &MovePath, span: TimeSpan) -> Option<Fix> {
    let [from, to] = path.keys_around(KeyChannel::Place, span);
    let changed = path
        .with_keys(|keys| keys[from..=to].iter_mut().filter(|key| !key.is_pinned()).for_each(|key| key.speed = None));
    fix(FixKind::AutomaticSpeeds, "The keys on either side lose their own speeds.", changed)
}

/// Aims the keys around `span` at the subject `id`.
pub fn aim_at(whole: &AnyPath, path: &MovePath, span: TimeSpan, id: &str, cast: &Cast) -> Option<Fix> {
    let [from, to] = path.keys_around(KeyChannel::View, span);
    let aimed = path.with_keys(|keys| {
        for index in
            (from..=to).filter(|&index| index == from || index == to || path.keys()[index].sets(KeyChannel::View))
        {
            keys[index].aim = Some(Aim::centred_on_subject(id, cast.focus(id)));
        }
    });
    let [first, last] = [from, to].map(|index| named_key(whole, index));
    fix(FixKind::AimAtSubject, format!("The camera keeps {} in the middle from {first} to {last}.", quoted(id)), aimed)
}

/// Averages the focus of every subject that the move aims at, over one of several times.
pub fn smooth_aim(path: &MovePath) -> Vec<Fix> {
    let smoothed = |wanted: f64| {
        let changed = path.with_keys(|keys| {
            for key in keys {
                if let Some(Aim::Subject { smooth_seconds, .. }) = &mut key.aim {
                    *smooth_seconds = smooth_seconds.max(wanted);
                }
            }
        });
        fix(
            FixKind::SmoothAim,
            format!("The camera follows its subject's mean place over {}.", seconds(wanted)),
            changed,
        )
    };
    [0.5, 1.0, 2.0].into_iter().filter(|_| path.authored.subject_aims().next().is_some()).filter_map(smoothed).collect()
}

pub fn close_loop(whole: &AnyPath, path: &MovePath) -> Vec<Fix> {
    let last = path.keys().len() - 1;
    let moved = path.changed(|authored, config| {
        end_on_first_pose(&mut authored.keys);
        config.duration_seconds = 0.0;
    });
    let note = format!("Moves {} onto the pose of {}.", named_key(whole, last), named_key(whole, 0));
    let moved = fix(FixKind::EndOnFirstPose, note, moved).filter(|_| last > 1);
    [fix(FixKind::CloseLoop, "A last key leads back to the first pose.", path.closed()), moved]
        .into_iter()
        .flatten()
        .collect()
}

pub fn fit_keys(path: &MovePath) -> Vec<Fix> {
    let duration = path.baked.duration_seconds();
    let end = path.curve.span.end;
    let whole = path.changed(|_, config| config.duration_seconds = 0.0);
    let squeezed = whole.as_ref().ok().and_then(AnyPath::as_move).and_then(|whole| {
        let note = format!("The shot plays {} times as fast.", brief(end / duration));
        fix(FixKind::FitKeysIntoDuration, note, of_move::scaled(whole, 0.0, duration))
    });
    fix(FixKind::PlayToLastKey, format!("The shot then lasts {}.", seconds(end)), whole)
        .into_iter()
        .chain(squeezed)
        .collect()
}

/// The fixes that change the pace of the whole move, and the error of each that is not possible.
pub fn paces(whole: &AnyPath, path: &MovePath) -> (Vec<Fix>, Vec<RetimeError>) {
    let ways = [
        (
            FixKind::ConstantSpeed,
            "Each key gets the time at which a steady camera reaches it. Holds are removed.",
            of_move::constant_speed(path, whole),
        ),
        (FixKind::Ease, "It starts from rest and comes to rest, in the same time.", of_move::eased(path)),
        (
            FixKind::FloatTimes,
            "The camera keeps an even pace between its ends, holds and pins.",
            of_move::floated(path, 0..=path.keys().len()),
        ),
    ];
    let refusals = ways.iter().filter_map(|way| way.2.as_ref().err().cloned()).collect();
    (ways.into_iter().filter_map(|(kind, note, way)| fix(kind, note, way)).collect(), refusals)
}

/// The move with a floating key on its path at `time`, which can be pushed aside without changing the pace.
pub fn with_floating_key(path: &MovePath, time: f64) -> Option<AnyPath> {
    let (mut keys, index) = path.keys_with_one_at(time, &[KeyChannel::Place]);
    (keys.len() == path.keys().len() + 1 && index < path.keys().len()).then_some(())?;
    keys[index].time_seconds = None;
    path.with_keys(|own| *own = keys).ok()
}

/// Moves the two keys around `time` as little as possible, so that the camera then shifts by `shift` in the file's
/// units.
pub fn nudged(path: &MovePath, time: f64, shift: DVec3) -> Option<AnyPath> {
    let ends = path.keys_around(KeyChannel::Place, TimeSpan::instant(time));
    let [start, end] = ends.map(|index| path.curve.distance_at(path.curve.key_times[index]));
    let share =
        if end > start { ((path.curve.distance_at(time) - start) / (end - start)).clamp(0.0, 1.0) } else { 0.0 };
    // Keys in one place, as at the ends of a wait or a loop, move together.
    let group = |index: usize| {
        (0..path.keys().len()).filter(move |&other| path.keys()[other].location == path.keys()[index].location)
    };
    let is_free = |&(index, _): &(usize, f64)| !group(index).any(|other| path.keys()[other].is_pinned());
    let free: Vec<_> = ends.into_iter().zip([1.0 - share, share]).filter(is_free).collect();
    let whole = Some(free.iter().map(|(_, weight)| weight * weight).sum::<f64>()).filter(|&whole| whole > 0.02)?;
    let moved = path.with_keys(|keys| {
        for &(index, weight) in &free {
            for other in group(index) {
                keys[other].location =
                    keys[other].location.map(|old| (old + shift * weight / whole).map(|part| rounded(part, 2)));
            }
        }
    });
    moved.ok()
}
