//! Reads and writes a project's dismissed findings.

use crate::camera::AXES;
use crate::format::json::write::Object;
use crate::format::json::{Added, Record, Value, is_one_of};
use crate::math::LARGEST;
use crate::viewer::document::Dismissal;

const KEYS: &[&str] = &["code", "point", "player", "nth", "place", "subject", "clip", "mesh", "seconds", "element"];
const ADDED: &[Added] = &[
    Added { key: "element", shape: "a name", fits: |value| value.is_text() },
    Added { key: "mesh", shape: "a name", fits: |value| value.is_text() },
    Added {
        key: "seconds",
        shape: "a number of 0 or more",
        fits: |value| value.json.parse().is_ok_and(|seconds| (0.0..=LARGEST).contains::<f64>(&seconds)),
    },
];

pub fn read(value: Value<'_>) -> Option<Dismissal> {
    let record = Record::with_added(value, KEYS, ADDED)?;
    let mut dismissal = Dismissal::default();
    let Dismissal { id, place, mesh, seconds, extras } = &mut dismissal;
    record.require("code");
    record.set("code", &mut id.code);
    record.set("point", &mut id.point);
    record.set("player", &mut id.player);
    record.set("subject", &mut id.subject);
    record.set("clip", &mut id.clip);
    record.set("element", &mut id.element);
    let mut nth = 0.0;
    record.set_within("nth", 0.0..=1e9, &mut nth);
    id.nth = nth as usize;
    *place = record.value("place").map(|_| record.triple("place", &AXES, extras).map(|part| part.round() as i32));
    *mesh = record.value("mesh").and_then(|value| value.read());
    *seconds = record.value("seconds").and_then(|value| value.read());
    record.keep_unknown(None, extras);
    Some(dismissal)
}

pub fn write(Dismissal { id, place, mesh, seconds, extras }: &Dismissal) -> Object {
    let object = Object::line()
        .with("code", &id.code)
        .with("point", &id.point)
        .with("player", &id.player)
        .with_any("subject", Some(id.subject.clone()).filter(|subject| !subject.is_empty()))
        .with_any("clip", Some(id.clip.clone()).filter(|clip| !clip.is_empty()))
        .with("nth", &id.nth);
    let object = match *place {
        Some(place) if extras.within(Some("place")).next().is_some() => {
            object.with_triple("place", AXES, place.map(f64::from), extras)
        }
        place => object.with_any("place", place),
    };
    // An own key keeps its name, since an object cannot have one key twice.
    let is_free = |key: &str| !extras.iter().any(|(own, _)| is_one_of(own, &[key]));
    object
        .with_any("element", Some(id.element.clone()).filter(|element| !element.is_empty() && is_free("element")))
        .with_any("mesh", mesh.clone().filter(|_| is_free("mesh")))
        .with_any("seconds", seconds.filter(|_| is_free("seconds")))
        .with_extras(extras, None)
}
