//! The JSON keys that were added to projects after their first release. A stored project may have an own key with one of
//! these names, which the reader tells from ours by its shape.

use crate::format::json::{Added, Value};
use crate::viewer::words::parse_ratio;

/// Those of the project itself.
pub const OF_PROJECT: &[Added] = &[
    number("filmWidthMm"),
    Added {
        key: "subjects",
        shape: "a list of objects with \"subjectId\"",
        fits: |value| value.is_list_of(|item| item.member(&["subjectId", "location", "node", "route"]).is_some()),
    },
    Added { key: "screens", shape: "a list of sizes", fits: |value| value.is_list_of(Value::is_text) },
    Added {
        key: "sequence",
        shape: "a list of objects with \"clipId\"",
        fits: |value| value.is_list_of(|item| item.member(&["clipId", "path"]).is_some()),
    },
    Added { key: "sound", shape: "an object with \"file\"", fits: |value| value.member(&["file"]).is_some() },
];

const OF_ENTRIES: &[Added] = &[
    number("scene"),
    Added { key: "animations", shape: "a list of names", fits: |value| value.is_list_of(|item| item.is::<String>()) },
    number("startSeconds"),
    Added::boolean("loop"),
    Added::boolean("still"),
    Added {
        key: "watch",
        shape: "a list of subjects",
        fits: |value| {
            value.is_list_of(|item| item.is_text() || item.member(&["subject", "fromSeconds", "toSeconds"]).is_some())
        },
    },
    Added { key: "follows", shape: "an object of players and their subjects", fits: |value| value.is_object() },
];

/// Those of a kind of entry that has `keys`.
pub fn of_entry(keys: &[&str]) -> Vec<Added> {
    OF_ENTRIES.iter().copied().filter(|added| keys.contains(&added.key)).collect()
}

const fn number(key: &'static str) -> Added {
    let fits = |value: Value<'_>| value.is::<f64>() || value.scalar().is_some_and(|text| parse_ratio(&text).is_some());
    Added { key, shape: "a number", fits }
}
