//! Describes the JSON keys that were added to a format after its first release.
//!
//! A stored file may have an own key with such a name. So the reader has one rule for them all: a value of the key's
//! shape is ours, and any other is kept as an own key, with a warning. Only the outline of a value is looked at, so
//! that a mistake within one of ours is still an error.

use super::record::is_one_of;
use super::value::{FromJson, Value};

/// One added key, and the shape of its value.
#[derive(Clone, Copy)]
pub struct Added {
    pub key: &'static str,
    /// The shape in words, which follow "is not".
    pub shape: &'static str,
    pub fits: fn(Value<'_>) -> bool,
}

impl Added {
    pub const fn boolean(key: &'static str) -> Self {
        Self { key, shape: "true or false", fits: |value| value.is::<bool>() }
    }
}

impl<'a> Value<'a> {
    /// Whether it can be read as a `T`. Nothing is reported.
    pub fn is<T: FromJson>(self) -> bool {
        T::from_json(&self).is_some()
    }

    pub fn is_text(self) -> bool {
        self.json.starts_with('"')
    }

    pub fn is_object(self) -> bool {
        self.json.starts_with('{')
    }

    /// The first member that has one of `keys`, if this is an object.
    pub fn member(self, keys: &[&str]) -> Option<Self> {
        let members = self.is_object().then(|| self.members())?;
        members.into_iter().find(|(key, _)| is_one_of(key, keys)).map(|(_, json)| Self { json, ..self })
    }

    /// Whether it is a list that is empty, or whose first item `fits`.
    pub fn is_list_of(self, fits: impl FnOnce(Value<'a>) -> bool) -> bool {
        self.json.starts_with('[') && self.members().first().is_none_or(|&(_, json)| fits(Self { json, ..self }))
    }
}
