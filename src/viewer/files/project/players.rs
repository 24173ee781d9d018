//! The JSON of what a project's `split` entry says about its players: whom they follow and how, and when they join,
//! leave and merge.
//!
//! Only the types of the values are checked here. A number that is out of range is an error of the split when that is
//! played, so that the window can open the project to mend it.

use crate::diagnostic::{Code, quoted};
use crate::format::json::write::Object;
use crate::format::json::{Record, Unknown, Value};
use crate::split::WeightChange;
use crate::split::changes::MAX_CHANGES;
use crate::viewer::document::project::ProjectSettings;
use crate::viewer::document::subject::Follow;
use crate::viewer::document::{Chase, Merge};

const CHANGE_KEYS: &[&str] = &["weight", "timeSeconds", "player", "blendSeconds"];
pub const CHASE_KEYS: &[&str] = &["lagSeconds", "avoidWalls", "radius", "returnSeconds"];
pub const MERGE_KEYS: &[&str] = &["distance"];
/// A split has views for four players, so this many follows are plenty.
const MOST_FOLLOWS: usize = 64;

/// Returns settings in which all but the players' have their defaults.
pub fn read(split: &Record<'_>) -> ProjectSettings {
    let changes = split.value("changes").filter(|changes| changes.has_at_most(MAX_CHANGES, "changes"));
    ProjectSettings {
        follows: split.value("follows").and_then(read_follows).unwrap_or_default(),
        changes: changes.and_then(|changes| changes.list(|_, change| read_change(change))).unwrap_or_default(),
        chase: split.value("chase").and_then(read_chase).unwrap_or_default(),
        merge: split.value("merge").and_then(read_merge),
        ..ProjectSettings::default()
    }
}

/// Adds the players' settings to the `split` entry.
pub fn write(split: Object, settings: &ProjectSettings) -> Object {
    let ProjectSettings { follows, changes, chase, merge, .. } = settings;
    let all_follows =
        || follows.iter().fold(Object::line(), |object, follow| object.with(&follow.player, &follow.subject));
    let write_merge = |own: &Merge| Object::line().with("distance", &own.distance).with_extras(&own.extras, None);
    split
        .with_any("follows", (!follows.is_empty()).then(all_follows))
        .with_any("chase", (*chase != Chase::default()).then(|| write_chase(chase)))
        .with_any("merge", merge.as_ref().map(write_merge))
        .with_any_lines("changes", changes.iter().map(write_change))
}

fn read_follows(value: Value<'_>) -> Option<Vec<Follow>> {
    value.has_at_most(MOST_FOLLOWS, "follows").then_some(())?;
    let mut follows: Vec<Follow> = Vec::new();
    for (key, json) in value.members().into_iter().filter(|&(_, json)| json != "null") {
        let [player, subject] = [key, json].map(|json| Value { json, ..value }.read::<String>());
        let follow = Follow { player: player?, subject: subject? };
        if follows.iter().any(|other| other.player == follow.player) {
            let message = format!("follows has the player {} twice; keep one", quoted(&follow.player));
            value.refuse(Code::DuplicateKey, message);
        }
        follows.push(follow);
    }
    Some(follows)
}

fn read_change(value: Value<'_>) -> Option<WeightChange> {
    let record = Record::of(value, CHANGE_KEYS, Unknown::Warn)?;
    ["timeSeconds", "player", "weight"].into_iter().for_each(|key| record.require(key));
    let player: String = record.optional("player")?;
    let mut change = WeightChange::new(record.optional("timeSeconds")?, player, record.optional("weight")?);
    change.blend_seconds = record.optional("blendSeconds");
    record.keep_unknown(None, &mut change.extras);
    Some(change)
}

fn write_change(change: &WeightChange) -> Object {
    Object::line()
        .with("timeSeconds", &change.time_seconds)
        .with("player", &change.player)
        .with("weight", &change.weight)
        .with_any("blendSeconds", change.blend_seconds)
        .with_extras(&change.extras, None)
}

fn read_chase(value: Value<'_>) -> Option<Chase> {
    let record = Record::of(value, CHASE_KEYS, Unknown::Warn)?;
    let mut chase = Chase::default();
    record.set("lagSeconds", &mut chase.lag_seconds);
    record.set("avoidWalls", &mut chase.avoids_walls);
    record.set("radius", &mut chase.radius);
    record.set("returnSeconds", &mut chase.return_seconds);
    record.keep_unknown(None, &mut chase.extras);
    Some(chase)
}

fn write_chase(chase: &Chase) -> Object {
    Object::line()
        .with("lagSeconds", &chase.lag_seconds)
        .with("avoidWalls", &chase.avoids_walls)
        .with("radius", &chase.radius)
        .with("returnSeconds", &chase.return_seconds)
        .with_extras(&chase.extras, None)
}

fn read_merge(value: Value<'_>) -> Option<Merge> {
    let record = Record::of(value, MERGE_KEYS, Unknown::Warn)?;
    let mut merge = Merge::default();
    record.set("distance", &mut merge.distance);
    record.keep_unknown(None, &mut merge.extras);
    Some(merge)
}
