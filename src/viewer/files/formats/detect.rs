//! Reads the start of a file, which each format inspects to decide whether the file is in that format.

use std::borrow::Cow;
use std::fmt;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use serde::de::{Deserializer, IgnoredAny, MapAccess, Visitor};

use crate::format::json::{self, syntax};
use crate::format::text;

/// How many bytes are read in order to detect a file's format.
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

    /// Reads the start of `file`. Returns `None` unless it is a readable regular file. A pipe is not inspected, because
    /// it can be read only once.
    pub fn of_file(file: &Path) -> Option<Self> {
        let mut bytes = Vec::new();
        file.is_file().then_some(())?;
        File::open(file).ok()?.take(START_BYTES).read_to_end(&mut bytes).ok()?;
        Some(Self::new(bytes))
    }

    pub fn is_text(&self) -> bool {
        self.text.is_some()
    }

    /// Returns the text, or `None` if the file is binary or JSON.
    pub fn plain_text(&self) -> Option<&str> {
        self.text.as_deref().filter(|_| self.json_keys.is_none())
    }

    /// Whether the outermost JSON object has any of `keys`, which must be given in lower case.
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
    // The text may be truncated or damaged. The error is ignored, because the JSON keys read before it still count.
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
