//! Finds the stretches in which a camera is inside a solid or under the ground, without having crossed into it.
//!
//! The route is divided at its cuts and crossings. Each part is surveyed at even steps of time, and bisection then
//! finds where the answer changes. The closer look that tells a room from a solid is slow, so it is taken once for a
//! stretch.

use rayon::prelude::*;

use crate::viewer::math::{Bounds, TimeSpan, bisect};
use crate::viewer::review::route::Route;
use crate::viewer::world::{Enclosure, PlacedLevel, Scenery, Survey};

/// Between its crossings, a camera gets into a level that stands still only by going round an edge, which is rare. So
/// that is looked at less often than one that moves.
const STILL_LOOKS_PER_SECOND: f64 = 2.0;
const MOVING_LOOKS_PER_SECOND: f64 = 8.0;
/// This many seconds after a crossing, the camera looks back to see which side it is on.
const LOOK_BACK_SECONDS: f64 = 0.02;
/// A very long route is looked at less often, so that its steps are no more than this many.
const MOST_LOOKS: f64 = 20_000.0;

/// A stretch of time that the camera spends enclosed.
pub struct Stay<'a> {
    pub seconds: TimeSpan,
    pub moment: f64,
    pub enclosure: Enclosure<'a>,
}

/// A part of a route with no cut and no crossing.
struct Leg {
    seconds: TimeSpan,
    follows_a_crossing: bool,
}

fn legs(route: &Route, crossings: &[f64]) -> Vec<Leg> {
    let mut legs = Vec::new();
    for shot in route.shots() {
        let [start, end] = [shot[0].seconds.start, shot[shot.len() - 1].seconds.end];
        let within = &crossings[crossings.partition_point(|&time| time < start)..];
        let within = &within[..within.partition_point(|&time| time <= end)];
        // The start of a closed loop comes after its last crossing.
        let is_round = route.is_closed && shot.len() == route.pieces.len() && !within.is_empty();
        let times = [&[start], within, &[end]].concat();
        let leg = |(nth, &[from, to]): (usize, &[f64; 2])| Leg {
            seconds: TimeSpan::new(from, to),
            follows_a_crossing: nth > 0 || is_round,
        };
        // A leg of no length is never shown, unless the camera has no times at all.
        let is_shown = |leg: &Leg| leg.seconds.lasts() || (route.pieces.len() == 1 && within.is_empty());
        legs.extend(times.array_windows().enumerate().map(leg).filter(is_shown));
    }
    legs
}

/// Whether a camera that has crossed a face at the first of two times sees the back of it at the second.
fn is_behind_a_face(route: &Route, levels: &[PlacedLevel], seconds: TimeSpan) -> bool {
    let [crossing, place] = seconds.ends().map(|time| route.position(time));
    let scenery = Scenery::between(levels, seconds.end, place, Bounds::around([crossing]));
    (crossing - place).try_normalize().is_some_and(|back| scenery.meets_a_back(place, back))
}

/// The stays along `route`, in order of time. From any of the `crossings` that leads in up to the next, there is none,
/// since that crossing is reported already.
pub fn stays<'a>(route: &Route, levels: &'a [PlacedLevel], crossings: &[f64]) -> Vec<Stay<'a>> {
    let legs = legs(route, crossings);
    let whole_seconds: f64 = legs.iter().map(|leg| leg.seconds.length()).sum();
    let moves = levels.iter().any(PlacedLevel::moves);
    let per_second =
        if moves { MOVING_LOOKS_PER_SECOND } else { STILL_LOOKS_PER_SECOND }.min(MOST_LOOKS / whole_seconds);
    let survey = |time: f64| Survey::of(levels, time, route.position(time));
    let is_enclosed = |time: f64| survey(time).is_some();
    let of_leg = |&Leg { seconds, follows_a_crossing }: &Leg| {
        let TimeSpan { start, end } = seconds;
        let just_after = (start + LOOK_BACK_SECONDS).min(seconds.middle());
        if follows_a_crossing
            && (is_behind_a_face(route, levels, TimeSpan::new(start, just_after)) || is_enclosed(just_after))
        {
            return Vec::new();
        }
        // Each look is in the middle of its step, since at the ends the camera may be on a face, or in another shot.
        let count = (seconds.length() * per_second).ceil().max(1.0);
        let times = (0..count as u32).into_par_iter().map(|step| seconds.lerp((f64::from(step) + 0.5) / count));
        let looks: Vec<_> = times.map(|time| (time, is_enclosed(time))).collect();
        let step_seconds = seconds.length() / count;
        let edge = |inside: f64, sign: f64| {
            let outside = (inside + sign * step_seconds).clamp(start, end);
            let time = bisect(inside, outside, 8, is_enclosed);
            [start, end].into_iter().find(|end| (time - end).abs() <= step_seconds / 128.0).unwrap_or(time)
        };
        let stay = |run: &[(f64, bool)]| {
            let moment = run[run.len() / 2].0;
            let enclosure = survey(moment)?.confirm()?;
            Some(Stay {
                seconds: TimeSpan::new(edge(run[0].0, -1.0), edge(run[run.len() - 1].0, 1.0)),
                moment,
                enclosure,
            })
        };
        let runs = looks.chunk_by(|a, b| a.1 == b.1);
        Vec::from_iter(runs.filter(|run| run[0].1).filter_map(stay))
    };
    legs.par_iter().flat_map_iter(of_leg).collect()
}
