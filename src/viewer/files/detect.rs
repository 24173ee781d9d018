//! The start of a file, from which each format tells whether the file is one of its own.

use std::borrow::Cow;
use std::fmt;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use serde::de::{Deserializer, IgnoredAny, MapAccess, Visitor};

use crate::format::json::{self, syntax};
use crate::format::text;

/// A file's format is told from this much of it.
const START_BYTES: u64 = 1 << 20;

pub struct FileStart {
    pub bytes: Vec<u8>,
    /// `None` if the bytes are not text.
    text: Option<String>,
    /// The keys of the outermost object, in lower case. `None` if the text is not JSON.
    pub json_keys: Option<Vec<String>>,
}

impl FileStart {
    pub fn new(bytes: Vec<u8>) -> Self {
        let text = text::decode(&bytes).map(Cow::into_owned);
        Self { json_keys: text.as_deref().and_then(keys_of), text, bytes }
    }

    /// `None` for anything but a plain file that can be read. A pipe can be read only once, so it is not looked into.
    pub fn of_file(file: &Path) -> Option<Self> {
        let mut bytes = Vec::new();
        file.is_file().then_some(())?;
        File::open(file).ok()?.take(START_BYTES).read_to_end(&mut bytes).ok()?;
        Some(Self::new(bytes))
    }

    pub fn is_text(&self) -> bool {
        self.text.is_some()
    }

    /// Its text, unless that is JSON.
    pub fn plain_text(&self) -> Option<&str> {
        self.text.as_deref().filter(|_| self.json_keys.is_none())
    }

    /// `keys` are in lower case.
    pub fn has_any_key(&self, keys: &[&str]) -> bool {
        self.json_keys.iter().flatten().any(|key| keys.contains(&key.as_str()))
    }
}

fn keys_of(text: &str) -> Option<Vec<String>> {
    if !json::looks_like_json(text) {
        return None;
    }
    let strict = syntax::to_strict(text, usize::MAX).map_or(Cow::from(text), |(strict, _)| strict);
    let mut keys = Vec::new();
    // The text may be cut short or damaged, and the keys before that place still count.
    _ = serde_json::Deserializer::from_str(&strict).deserialize_map(TopKeys(&mut keys));
    Some(keys)
}

/// Collects the keys of a JSON object in lower case, and passes over their values.
struct TopKeys<'a>(&'a mut Vec<String>);

impl<'de> Visitor<'de> for TopKeys<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        while let Some(key) = map.next_key::<String>()? {
            self.0.push(key.to_lowercase());
            map.next_value::<IgnoredAny>()?;
        }
        Ok(())
    }
}
