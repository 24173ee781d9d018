//! Fixes that change when the points are reached.

use super::{Change, Fix, FixKind, propose};
use crate::rail::SplineKnots;
use crate::viewer::document::{Limit, Limits};
use crate::viewer::math::{TimeSpan, rounded};
use crate::viewer::motion::{AnyPath, last_time, named, retime};
use crate::viewer::review::checks::sides;
use crate::viewer::review::finding::Finding;
use crate::viewer::words::{brief, seconds};

/// Changes the time of the point, or of one of its neighbours, so that the speeds on its two sides are equal or just
/// within the limit.
pub fn smooth_speed(path: &AnyPath, finding: &Finding, limits: &Limits) -> Vec<Fix> {
    let camera = path.camera();
    let Some((rail, [arriving, leaving])) = path.rail().zip(finding.point.and_then(|point| sides(path, point))) else {
        return Vec::new();
    };
    let [before, after] = [arriving, leaving].map(|side| camera.segment(side));
    // Each side's speed is its tangent over its time, and a tangent does not depend on the times.
    let even = before.curve.derivative(1.0).length() / after.curve.derivative(0.0).length();
    let near = 1.0 - limits[Limit::SpeedJump] / 100.0 * 0.9;
    let mut fixes = Vec::new();
    for ratio in [even, (before.seconds() / after.seconds()).max(even * near).min(even / near)] {
        let whole = before.seconds() + after.seconds();
        let moves = [
            (leaving, before.start_seconds + whole * ratio / (1.0 + ratio)),
            (leaving + 1, after.start_seconds + before.seconds() / ratio),
            (arriving, before.end_seconds - after.seconds() * ratio),
        ];
        // The ends stay, so that the shot keeps its length.
        for (index, time) in
            moves.into_iter().filter(|&(index, time)| index > 0 && index < camera.segment_count() && time.is_finite())
        {
            let time = rounded(time, 6);
            let rail = path.retimed(|other, old| if other == index { time } else { old });
            let note =
                format!("Moves {} from {} to {}.", named(path, index), seconds(camera.point(index).0), seconds(time));
            fixes.extend(rail.and_then(|rail| propose(FixKind::SmoothSpeed, note, path, rail)));
        }
    }
    if rail.config.use_cubic_spline && rail.config.spline_knots == SplineKnots::Uniform {
        let mut rail = rail.clone();
        rail.config.spline_knots = SplineKnots::Time;
        let note = "Smooths every point. This is flyrail's addition: your game has to support splineKnots.";
        fixes.extend(propose(FixKind::TimeKnots, note, path, rail));
    }
    fixes
}

/// Gives the segments of a pan or a roll more time, so that its rate comes within `limit`. Their neighbours get some
/// too, or the speed would jump between them.
pub fn slow_turn(path: &AnyPath, finding: &Finding, limits: &Limits, limit: Limit) -> Vec<Fix> {
    let camera = path.camera();
    let factor = finding.amount / limits[limit] * 1.02;
    let Some(TimeSpan { start, end }) =
        finding.span.map(TimeSpan::in_seconds).filter(|_| factor.is_finite() && path.kind().has_times)
    else {
        return Vec::new();
    };
    let [first, last] = [start + 1e-6, end - 1e-6].map(|time| camera.sample(time).segment);
    let gentle = 1.0 - limits[Limit::SpeedJump] / 100.0 * 0.8;
    let old = |index: usize| camera.point(index).0;
    let next_pin = (last + 1..camera.point_count()).find(|&index| path.is_pinned(index));
    let first_free = (0..=first).rfind(|&index| path.is_pinned(index)).unwrap_or(0);
    let lengthened = |fading: f64| {
        let mut times: Vec<_> = (0..camera.point_count()).map(old).collect();
        let until = next_pin.unwrap_or(camera.segment_count());
        let stretch = |index: usize| {
            (factor * fading.powi((first.saturating_sub(index) + index.saturating_sub(last)) as i32)).max(1.0)
        };
        // A later pin must keep its time, so the extra time is taken from the other segments before it.
        let (gained, rest) = (first_free..until).fold((0.0, 0.0), |(gained, rest), index| {
            match (stretch(index), old(index + 1) - old(index)) {
                (1.0, seconds) => (gained, rest + seconds),
                (stretch, seconds) => (gained + seconds * (stretch - 1.0), rest),
            }
        });
        let squeeze = if next_pin.is_some() { 1.0 - gained / rest } else { 1.0 };
        for index in first_free..until - usize::from(next_pin.is_some()) {
            let share = if stretch(index) == 1.0 { squeeze } else { stretch(index) };
            times[index + 1] = if share == 1.0 && times[index] == old(index) {
                old(index + 1)
            } else {
                rounded(times[index] + (old(index + 1) - old(index)) * share, 6)
            };
        }
        let mut rail = path.retimed(|index, _| times[index])?;
        let longer = last_time(&rail) - old(camera.point_count() - 1);
        if rail.config.duration_seconds != 0.0 {
            rail.config.duration_seconds = rounded(camera.duration_seconds() + longer, 6);
        }
        let note = if longer > 0.0 {
            format!("The shot gets {} s longer.", brief(longer))
        } else {
            "The time comes from the segments around it.".to_owned()
        };
        propose(FixKind::MoreTimeForTurn, note, path, rail)
    };
    [0.0, gentle].into_iter().filter_map(lengthened).collect()
}

pub fn fit_points(path: &AnyPath) -> Vec<Fix> {
    let Some(mut rail) = path.rail().cloned() else { return Vec::new() };
    let duration = std::mem::take(&mut rail.config.duration_seconds);
    let end = last_time(&rail);
    let Some(longer) = propose(FixKind::PlayToLastPoint, format!("The shot then lasts {}.", seconds(end)), path, rail)
    else {
        return Vec::new();
    };
    let Change::Path(whole) = &longer.change else { return Vec::new() };
    let squeezed = retime::scaled(whole, duration).ok().and_then(|rail| {
        propose(
            FixKind::FitPointsIntoDuration,
            format!("The shot plays {} times as fast.", brief(end / duration)),
            path,
            rail,
        )
    });
    [longer].into_iter().chain(squeezed).collect()
}
