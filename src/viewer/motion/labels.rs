//! Keeps the names and own keys of a rail's points when the rail is thinned. A game may fire events from those.

use super::unchecked_path::ANGLE_DECIMALS;
use crate::camera::{Extras, Rotator, Scalars};
use crate::rail::{Rail, RailPoint};
use crate::viewer::math::rounded;

/// In a bake, a label goes to a point that is at most this many seconds from its own time.
pub const ON_TIME_SECONDS: f64 = 0.05;

/// Whether a point has a name, a pin or own keys.
pub fn is_labelled(point: &RailPoint) -> bool {
    !point.id.is_empty() || point.pinned || point.extras != Extras::default()
}

/// A point of the linear `rail` at a time between `from` and `to`, which leaves its motion as it is.
fn between(rail: &Rail, [from, to]: [&RailPoint; 2], time_seconds: f64) -> RailPoint {
    let share = (time_seconds - from.time_seconds) / (to.time_seconds - from.time_seconds);
    let short = |value: f64| rounded(value, 2 * ANGLE_DECIMALS);
    let rotation = Rotator::from_array(from.rotation.lerp(to.rotation, share).wrapped().to_array().map(short));
    let [first, last] = [from, to].map(RailPoint::scalars);
    let played = rail.config.played(first).lerp(rail.config.played(last), share);
    let scalars =
        Scalars::from_fn(
            |scalar| if first[scalar] == last[scalar] { first[scalar] } else { played[scalar].map(short) },
        );
    RailPoint::posed(time_seconds, from.location.lerp(to.location, share).map(short), rotation, scalars)
}

/// Gives the linear `rail` a point at the time of each of `labelled`, with that point's name, pin and own keys. Both
/// are in order of time. Those after the rail's end were never played, and are left out.
pub fn with_labels(rail: Rail, labelled: &[RailPoint]) -> Rail {
    let mut points: Vec<RailPoint> = Vec::new();
    let mut labelled = labelled.iter().peekable();
    for (index, own) in rail.points.iter().enumerate() {
        let mut own = own.clone();
        while let Some(old) = labelled.next_if(|old| old.time_seconds <= own.time_seconds) {
            let label =
                |point| RailPoint { id: old.id.clone(), pinned: old.pinned, extras: old.extras.clone(), ..point };
            match index.checked_sub(1) {
                _ if old.time_seconds == own.time_seconds => own = label(own),
                Some(before) => points.push(label(between(&rail, [&rail.points[before], &own], old.time_seconds))),
                None => points.push(label(RailPoint { time_seconds: old.time_seconds, ..own.clone() })),
            }
        }
        points.push(own);
    }
    Rail { points, ..rail }
}
