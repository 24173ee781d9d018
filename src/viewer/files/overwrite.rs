//! The guard in front of all that writes a result: it replaces no file of another kind, and none that a level uses.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::detect::{self, Kind};
use super::{disk, level};
use crate::format::{self, Content};

/// What is about to be written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Written {
    Rail,
    Spl,
    Csv,
    /// A glTF that holds nothing else.
    Camera,
    Picture,
    Video,
    Report,
}

impl Written {
    /// Its name, and the extensions of its files.
    fn described(self) -> (&'static str, &'static [&'static str]) {
        match self {
            Self::Rail => ("rail", &["json"]),
            Self::Spl => (".SPL", &["spl"]),
            Self::Csv => ("CSV track", &["csv"]),
            Self::Camera => ("glTF camera", &["gltf", "glb"]),
            Self::Picture => ("picture", &["png"]),
            Self::Video => ("video", &["mp4", "webm", "gif"]),
            Self::Report => ("HTML page", &["html", "htm"]),
        }
    }
}

/// What a file holds, by its content.
enum Found {
    /// Of a kind that a command writes.
    Result(Written),
    /// Of a kind that no command writes, by its name.
    Other(&'static str),
    Unknown,
}

fn found_in(file: &Path) -> Found {
    match detect::kind_of_file(file) {
        Kind::Gltf if level::holds_only_cameras(file) => Found::Result(Written::Camera),
        Kind::Gltf | Kind::Obj => Found::Other("a level"),
        Kind::Project => Found::Other("a project"),
        Kind::Csv => Found::Result(Written::Csv),
        Kind::Other if !detect::is_text(file) => Found::Unknown,
        Kind::Other => match (format::read_file(file).map(|parsed| parsed.content), detect::json_keys(file)) {
            (Ok(Content::Rail(_)), _) => Found::Result(Written::Rail),
            (Ok(Content::Spl(_)), _) => Found::Result(Written::Spl),
            (Ok(Content::Split(_)), _) => Found::Other("a split"),
            // One that has a fault is still known by its keys.
            (Err(_), Some(keys)) if keys.iter().any(|key| key == "players") => Found::Other("a split"),
            (Err(_), Some(keys)) if keys.iter().any(|key| key == "points") => Found::Result(Written::Rail),
            (Err(_), Some(keys)) if !keys.is_empty() => Found::Other("JSON of another kind"),
            (Err(_), _) => Found::Unknown,
        },
    }
}

pub struct Guard {
    written: Written,
    /// In their canonical form.
    used_by_levels: HashSet<PathBuf>,
}

impl Guard {
    /// `level_files` are the levels at hand, and all the files that they name.
    pub fn new<'a>(written: Written, level_files: impl IntoIterator<Item = &'a Path>) -> Self {
        Self { written, used_by_levels: level_files.into_iter().filter_map(|file| file.canonicalize().ok()).collect() }
    }

    /// Why `file` must not be replaced, as the end of a sentence about it.
    pub fn objection(&self, file: &Path) -> Option<String> {
        // An empty file is what a script gets when it asks for a temporary one.
        file.metadata().ok().filter(|metadata| metadata.is_file() && metadata.len() > 0)?;
        let (name, extensions) = self.written.described();
        let found = match found_in(file) {
            Found::Result(kind) if kind != self.written => format!("a {}", kind.described().0),
            Found::Other(kind) => kind.to_owned(),
            _ if file.canonicalize().is_ok_and(|file| self.used_by_levels.contains(&file)) => {
                return Some("is part of a level".to_owned());
            }
            Found::Unknown if !extensions.contains(&disk::extension(file).as_str()) => "of another kind".to_owned(),
            Found::Result(_) | Found::Unknown => return None,
        };
        Some(format!("is {found}, and is no {name}"))
    }
}
