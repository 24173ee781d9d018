//! Events: the named times at which a game does something, such as opening a door.
//!
//! A point or a key has one in its `event`. An exported rail also lists all of its events at their exact times, since a
//! baked point is only near its event, and a marker has no point at all.

use std::borrow::Cow;
use std::collections::{HashMap, VecDeque};

use super::AnyPath;
use super::labels::ON_TIME_SECONDS;
use crate::camera::Extras;
use crate::format::events::{EVENT, EVENTS, Entry, entries};
use crate::format::json::write::{Object, ToJson};
use crate::format::json::{is_one_of, syntax, unquote};
use crate::format::rail::EXPORT_FINGERPRINT;
use crate::rail::{Rail, RailPoint};

/// The JSON key by which a listed event says that it repeats the `event` of the point at that time. So the two count as
/// one, and the entry lapses when the point is moved, renamed or deleted.
const POINT_SECONDS: &str = "pointSeconds";
/// Two events of one name that are at most this many seconds apart are the same event.
const TOGETHER_SECONDS: f64 = 1e-6;

#[derive(Clone, Debug, PartialEq)]
pub struct Event {
    pub name: String,
    pub time_seconds: f64,
    /// What the game has added to its point or its marker, such as which door to open.
    pub own_keys: Extras,
    pub is_of_point: bool,
}

impl Event {
    fn of_entry((name, time_seconds, others): Entry<'_>) -> Self {
        let mut own_keys = Extras::default();
        for (key, json) in others {
            own_keys.push(None, unquote(key).unwrap_or_default().into_owned(), syntax::compact(json));
        }
        Self { name, time_seconds, own_keys, is_of_point: false }
    }

    fn of_point(point: &RailPoint) -> Option<Self> {
        let name = point.event()?.into_owned();
        let mut own_keys = point.extras.clone();
        own_keys.0.retain(|extra| extra.holder.is_none() && !is_one_of(&extra.key, &[EVENT.key]));
        Some(Self { name, time_seconds: point.time_seconds, own_keys, is_of_point: true })
    }

    /// The time of the point that a listed event repeats, if it repeats one.
    fn point_seconds(&self) -> Option<f64> {
        self.own_keys.iter().find(|(key, _)| *key == POINT_SECONDS)?.1.parse().ok()
    }

    fn entry(&self, point_seconds: Option<f64>) -> Object {
        Object::line()
            .with("name", &self.name)
            .with("timeSeconds", &self.time_seconds)
            .with_any(POINT_SECONDS, point_seconds)
            .with_extras_before(&self.own_keys, None, Some(POINT_SECONDS))
    }
}

impl RailPoint {
    /// The name of its event, if it has one.
    pub(crate) fn event(&self) -> Option<Cow<'_, str>> {
        let mut texts = self.extras.iter().filter(|(_, json)| json.starts_with('"'));
        unquote(texts.find(|(key, _)| is_one_of(key, &[EVENT.key]))?.1).filter(|name| !name.is_empty())
    }

    /// Whether its `event` is something other than text, which only the game understands.
    pub(crate) fn has_foreign_event(&self) -> bool {
        self.extras.iter().any(|(key, json)| is_one_of(key, &[EVENT.key]) && !json.starts_with('"') && json != "null")
    }

    /// Gives it an event, or none if `name` is empty. The JSON key keeps the spelling that the game has given it.
    pub(crate) fn set_event(&mut self, name: &str) {
        let place =
            self.extras.0.iter().position(|extra| extra.holder.is_none() && is_one_of(&extra.key, &[EVENT.key]));
        match (place, name.is_empty()) {
            (Some(place), true) => _ = self.extras.0.remove(place),
            (Some(place), false) => self.extras.0[place].json = json_of(name),
            (None, false) => self.extras.push(None, EVENT.key.to_owned(), json_of(name)),
            (None, true) => {}
        }
    }
}

fn json_of(value: &(impl ToJson + ?Sized)) -> String {
    let mut json = String::new();
    value.write(&mut json);
    syntax::compact(&json)
}

/// Whether a JSON key and its value are a list of events.
fn is_list(key: &str, json: &str) -> bool {
    is_one_of(key, &[EVENTS.key]) && entries(json).is_some()
}

/// The events that are listed among the JSON keys of an object.
fn listed<'a>(members: impl IntoIterator<Item = (&'a str, &'a str)>) -> Vec<Event> {
    let list = members.into_iter().find(|(key, json)| is_list(key, json)).and_then(|(_, json)| entries(json));
    list.into_iter().flatten().map(Event::of_entry).collect()
}

/// The events that are listed in a JSON object, such as the `extras` of a glTF's node.
pub fn in_object(json: &str) -> Vec<Event> {
    in_order(listed(syntax::members(json).unwrap_or_default()))
}

/// Sorts `events` by time. Those of one name and one time become one, such as a marker and the point that is on it.
pub fn in_order(mut events: Vec<Event>) -> Vec<Event> {
    events.sort_by(|a, b| a.name.cmp(&b.name).then(a.time_seconds.total_cmp(&b.time_seconds)));
    events.dedup_by(|later, earlier| {
        let agree = |(key, json): (&str, &str)| earlier.own_keys.iter().all(|own| own.0 != key || own.1 == json);
        let is_same = later.name == earlier.name
            && later.time_seconds - earlier.time_seconds <= TOGETHER_SECONDS
            && !(later.is_of_point && earlier.is_of_point)
            && later.own_keys.iter().all(agree);
        if is_same {
            earlier.own_keys.add_those_of(&later.own_keys);
            earlier.is_of_point |= later.is_of_point;
        }
        is_same
    });
    events.sort_by(|a, b| a.time_seconds.total_cmp(&b.time_seconds));
    events
}

/// `events`, each later by `seconds`. One that would come before time 0 comes at time 0.
pub fn delayed(events: Vec<Event>, seconds: f64) -> Vec<Event> {
    events.into_iter().map(|event| Event { time_seconds: (event.time_seconds + seconds).max(0.0), ..event }).collect()
}

/// The JSON of a list of `events`.
pub fn list(events: &[Event]) -> String {
    json_of(&Vec::from_iter(events.iter().map(|event| event.entry(None)))[..])
}

impl AnyPath {
    /// The points that may have events. For a move those are its keys, which have the exact times.
    fn played_points(&self) -> impl Iterator<Item = &RailPoint> {
        let end = self.camera().duration_seconds() + TOGETHER_SECONDS;
        self.editable().rail().into_iter().flat_map(|rail| &rail.points).filter(move |point| point.time_seconds <= end)
    }

    /// The events of its points and of its list, in order of time.
    pub fn events(&self) -> Vec<Event> {
        let (repeats, mut events): (Vec<_>, Vec<_>) = listed(self.rail().iter().flat_map(|rail| rail.extras.iter()))
            .into_iter()
            .partition(|event| event.point_seconds().is_some());
        let exact_times: HashMap<_, _> = repeats
            .iter()
            .filter_map(|event| Some(((event.name.clone(), event.point_seconds()?.to_bits()), event.time_seconds)))
            .collect();
        events.extend(self.played_points().filter_map(Event::of_point).map(|event| {
            let exact = exact_times.get(&(event.name.clone(), event.time_seconds.to_bits()));
            Event { time_seconds: exact.copied().unwrap_or(event.time_seconds), ..event }
        }));
        in_order(events)
    }

    /// Its rail, with a list of `events` in place of any that it has. They must be in order of time.
    pub fn rail_listing(&self, events: &[Event]) -> Option<Rail> {
        let mut point_times: HashMap<_, VecDeque<f64>> = HashMap::new();
        for (name, point) in self.played_points().filter_map(|point| Some((point.event()?, point))) {
            point_times.entry(name).or_default().push_back(point.time_seconds);
        }
        let mut unpaired: HashMap<&str, usize> = HashMap::new();
        events
            .iter()
            .filter(|event| event.is_of_point)
            .for_each(|event| *unpaired.entry(&event.name).or_default() += 1);
        // The events and the points of one name pair off in order. A bake may have found no point for a crowded event.
        let mut point_of = |event: &Event| {
            let (times, left) = (point_times.get_mut(&*event.name)?, unpaired.get_mut(&*event.name)?);
            *left -= 1;
            let is_its_own = *left < times.len() || times.front()? - event.time_seconds <= ON_TIME_SECONDS;
            is_its_own.then(|| times.pop_front()).flatten()
        };
        let entries = events.iter().map(|event| event.entry(event.is_of_point.then(|| point_of(event)).flatten()));
        let json = json_of(&Vec::from_iter(entries)[..]);

        let mut rail = self.rail()?.clone();
        let extras = &mut rail.extras.0;
        match extras.iter().position(|extra| extra.holder.is_none() && is_list(&extra.key, &extra.json)) {
            Some(place) => extras[place].json = json,
            None if events.is_empty() => {}
            None => {
                // An own key gives way to one of ours, as it does wherever a file is written.
                for own in extras.iter_mut().filter(|extra| extra.key == EVENTS.key) {
                    "ownEvents".clone_into(&mut own.key);
                }
                rail.extras.push(None, EVENTS.key.to_owned(), json);
            }
        }
        Some(rail)
    }

    /// Its rail as it is saved. A list of events that an export has written follows any edit of the points since.
    pub fn saved_rail(&self) -> Option<Cow<'_, Rail>> {
        let rail = self.rail()?;
        let listed = listed(rail.extras.iter());
        let is_export = rail.extras.iter().any(|(key, _)| key == EXPORT_FINGERPRINT) && !listed.is_empty();
        if is_export || listed.iter().any(|event| event.point_seconds().is_some()) {
            self.rail_listing(&self.events()).map(Cow::Owned)
        } else {
            Some(Cow::Borrowed(rail))
        }
    }
}
