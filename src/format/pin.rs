//! Reads and writes the pin of a point or a key.

use super::json::{Added, is_one_of};
use crate::camera::{Extras, boolean};

pub(crate) const PIN: Added = Added::boolean("pinned");

/// Whether a JSON key with this value sets a pin or clears it, or `None` if it is no pin.
pub(crate) fn read(key: &str, json: &str) -> Option<bool> {
    let pinned = if json == "null" { Some(false) } else { boolean(json.trim_matches('"')) };
    pinned.filter(|_| is_one_of(key, &[PIN.key]))
}

/// Takes the pin out of the JSON keys that were left over from reading, and returns it as it was spelt.
pub(super) fn take(extras: &mut Extras) -> Extras {
    let pins = extras.0.extract_if(.., |extra| extra.holder.is_none() && read(&extra.key, &extra.json).is_some());
    Extras(pins.collect())
}

pub(super) fn is_set(spelling: &Extras) -> bool {
    spelling.iter().any(|(key, json)| read(key, json) == Some(true))
}

/// The JSON keys that say whether something is `pinned`, as flyrail spells them.
pub(super) fn spelling_of(pinned: bool) -> Extras {
    let mut spelling = Extras::default();
    if pinned {
        spelling.push(None, PIN.key.to_owned(), "true".to_owned());
    }
    spelling
}
