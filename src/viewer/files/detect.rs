//! What can be told of a file without reading it all: its kind, and whether it has changed.

use std::borrow::Cow;
use std::fmt;
use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::time::SystemTime;

use serde::de::{Deserializer, IgnoredAny, MapAccess, Visitor};

use super::csv_track;
use crate::format::json::{self, syntax};
use crate::format::text;
use crate::viewer::document::FileVersion;

/// A file's kind is told from this much of it.
const SNIFFED_BYTES: usize = 1 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Gltf,
    Obj,
    Project,
    /// A camera track.
    Csv,
    /// A path, a split, or nothing that we read.
    Other,
}

impl Kind {
    pub fn is_level(self) -> bool {
        matches!(self, Self::Gltf | Self::Obj)
    }
}

/// The kind of a file that starts with `bytes`.
pub fn kind(bytes: &[u8]) -> Kind {
    const OF_GLTF: [&str; 9] =
        ["asset", "animations", "images", "accessors", "bufferviews", "buffers", "meshes", "nodes", "extensionsused"];
    const OF_OBJ: [&str; 9] = ["v", "vt", "vn", "f", "o", "g", "s", "mtllib", "usemtl"];
    if bytes.starts_with(b"glTF") && bytes.get(5..8) == Some(&[0; 3]) {
        return Kind::Gltf;
    }
    let Some(text) = text::decode(&bytes[..bytes.len().min(SNIFFED_BYTES)]) else { return Kind::Other };
    if let Some(keys) = keys_of(&text) {
        let has = |names: &[&str]| keys.iter().any(|key| names.contains(&key.as_str()));
        return match () {
            () if has(&["points", "players"]) => Kind::Other,
            () if has(&OF_GLTF) => Kind::Gltf,
            () if has(&["paths", "levels"]) => Kind::Project,
            () => Kind::Other,
        };
    }
    if csv_track::looks_like_one(&text) {
        return Kind::Csv;
    }
    let words = text.lines().filter_map(|line| line.split_whitespace().next()).filter(|word| !word.starts_with('#'));
    // One such line could be the title of a `.SPL`.
    if words.take(20).filter(|word| OF_OBJ.contains(word)).count() >= 2 { Kind::Obj } else { Kind::Other }
}

/// A pipe can be read only once, so it is always [`Kind::Other`].
pub fn kind_of_file(path: &Path) -> Kind {
    start_of(path).map_or(Kind::Other, |start| kind(&start))
}

fn start_of(path: &Path) -> Option<Vec<u8>> {
    let mut start = Vec::new();
    path.is_file().then_some(())?;
    File::open(path).ok()?.take(SNIFFED_BYTES as u64).read_to_end(&mut start).ok()?;
    Some(start)
}

pub fn is_text(path: &Path) -> bool {
    start_of(path).is_some_and(|start| text::decode(&start).is_some())
}

/// The keys at the top of a JSON file, in lower case, as far as its start shows them. `None` if it is not JSON.
pub fn json_keys(path: &Path) -> Option<Vec<String>> {
    keys_of(&text::decode(&start_of(path)?)?)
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

/// Whether the start of a glTF shows that it has a mesh, even if it is too large or too damaged to read.
pub fn names_a_mesh(path: &Path) -> bool {
    let start = start_of(path).unwrap_or_default();
    String::from_utf8_lossy(&start).split("\"primitives\"").skip(1).any(|after| after.trim_start().starts_with(':'))
}

/// The file as it is on the disk now. Take this before reading it, so that no change can go unseen.
pub fn source(file: &Path) -> FileVersion {
    let stamp = file.metadata().ok().filter(|metadata| metadata.is_file()).map(|metadata| {
        let modified = metadata.modified().ok().and_then(|time| time.duration_since(SystemTime::UNIX_EPOCH).ok());
        format!("{}@{}", metadata.len(), modified.unwrap_or_default().as_nanos())
    });
    FileVersion { file: file.to_owned(), stamp }
}
