//! Recognises the JSON keys of events: a point's `event`, and a rail's list of `events`.
//!
//! No evaluator needs them, so they stay among the own keys, where a game that links this library finds them.

use super::json::{Added, is_one_of, syntax, unquote};
use crate::math::is_usable;

pub(crate) const EVENT: Added = Added { key: "event", shape: "text", fits: |value| value.is_text() };

pub(crate) const EVENTS: Added = Added {
    key: "events",
    shape: "a list of objects that each have a name and a timeSeconds",
    fits: |value| entries(value.json).is_some(),
};

/// One entry of a list of events: its name, its time in seconds, and its other JSON keys, which are in their quotes.
pub(crate) type Entry<'a> = (String, f64, syntax::Members<'a>);

/// Reads a list of events. If any entry has another shape, the whole list is the game's own, and this returns `None`.
pub(crate) fn entries(json: &str) -> Option<Vec<Entry<'_>>> {
    let items = syntax::members(json).ok().filter(|_| json.starts_with('['))?;
    items.into_iter().map(|(_, item)| entry(item)).collect()
}

fn entry(json: &str) -> Option<Entry<'_>> {
    let mut others = syntax::members(json).ok().filter(|_| json.starts_with('{'))?;
    let mut take = |wanted| Some(others.remove(others.iter().position(|(key, _)| is_one_of(key, &[wanted]))?).1);
    let name = unquote(take("name").filter(|name| name.starts_with('"'))?)?.into_owned();
    let time_seconds =
        unquote(take("timeSeconds")?)?.trim().parse().ok().filter(|&time: &f64| time >= 0.0 && is_usable(time))?;
    Some((name, time_seconds, others))
}
