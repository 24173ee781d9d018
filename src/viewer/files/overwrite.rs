//! Checks whether an output file may replace an existing file. A command must not overwrite a file of another kind, or
//! one that a level uses.

use std::borrow::Cow;
use std::collections::HashSet;
use std::path::{Path, PathBuf};

use thiserror::Error;

use super::conversion::is_named;
use super::detect::FileStart;
use super::formats::{self, FileFormat};
use super::{disk, level};
use crate::format::{self, Content};

/// A kind of file that a command writes.
#[derive(Clone)]
pub struct ResultKind {
    /// The kind's name in messages, where it follows the word "a".
    pub name: Cow<'static, str>,
    pub extensions: &'static [&'static str],
}

impl ResultKind {
    pub const fn new(name: &'static str, extensions: &'static [&'static str]) -> Self {
        Self { name: Cow::Borrowed(name), extensions }
    }

    /// Returns the kind of file that `format` writes. In a level format such as glTF, a shot is written as a camera and
    /// nothing else, so the kind is named "glTF camera".
    pub fn of(format: &FileFormat) -> Self {
        let name = if format.reader.is_level() { format!("{} camera", format.name).into() } else { format.name.into() };
        Self { name, extensions: if format.extensions == [formats::ANY_TEXT] { &[] } else { format.extensions } }
    }
}

/// Why a file must not be replaced. It prints as the end of a sentence about the file.
#[derive(Debug, Error)]
pub enum Objection {
    #[error("is {found}, and is no {written}")]
    OtherKind { found: String, written: Cow<'static, str> },
    #[error("is no {0}")]
    UnknownKind(Cow<'static, str>),
    #[error("is part of a level")]
    UsedByLevel,
    #[error("is the input")]
    Input,
    #[error("is a rail with named or pinned points, or points with keys of their own")]
    NamedPoints,
    #[error("is a rail with a move")]
    Move,
    #[error("is not UTF-8, so its names may be saved garbled")]
    AssumedEncoding,
}

/// Describes the content of `file`, such as "a split". Returns `None` if the content is not recognised.
fn content_of(file: &Path) -> Option<String> {
    let start = FileStart::of_file(file)?;
    let read_by_library = || match start.is_text().then(|| format::read_file(file).ok())??.content {
        Content::Rail(_) => Some(&formats::RAIL),
        Content::Spl(_) => Some(&formats::SPL),
        Content::Split(_) => Some(&formats::SPLIT),
    };
    let Some(format) = formats::detect(&start).or_else(read_by_library) else {
        let json = start.json_keys.as_ref().filter(|keys| !keys.is_empty()).map(|_| "JSON of another kind");
        return json.or(format::foreign::kind_of(&start.bytes)).map(str::to_owned);
    };
    if format.reader.is_level() && !level::holds_only_cameras(file) {
        return Some("a level".to_owned());
    }
    Some(format!("a {}", ResultKind::of(format).name))
}

pub struct Guard {
    written: ResultKind,
    /// The canonical file paths of the levels, and of the files that they refer to.
    used_by_levels: HashSet<PathBuf>,
}

impl Guard {
    /// `level_files` lists the files of the open levels, and all the files that those refer to.
    pub fn new<'a>(written: ResultKind, level_files: impl IntoIterator<Item = &'a Path>) -> Self {
        Self { written, used_by_levels: level_files.into_iter().filter_map(|file| file.canonicalize().ok()).collect() }
    }

    /// Returns the reason why `file` must not be replaced, or `None` if it may be.
    pub fn objection(&self, file: &Path) -> Option<Objection> {
        // An empty file may always be replaced, because a script that asks for a temporary file gets an empty one.
        file.metadata().ok().filter(|metadata| metadata.is_file() && metadata.len() > 0)?;
        let written = self.written.name.clone();
        match content_of(file) {
            Some(found) if found != format!("a {written}") => Some(Objection::OtherKind { found, written }),
            _ if file.canonicalize().is_ok_and(|file| self.used_by_levels.contains(&file)) => {
                Some(Objection::UsedByLevel)
            }
            None if !self.written.extensions.contains(&disk::extension(file).as_str()) => {
                Some(Objection::UnknownKind(written))
            }
            Some(_) | None => None,
        }
    }
}

/// Objects if `file` is a rail that has a move, or whose points have names, pins or own keys. A conversion does not
/// keep those, so it must not overwrite such a rail.
pub fn named_points_at_stake(file: &Path) -> Option<Objection> {
    FileStart::of_file(file)?.json_keys?;
    let Content::Rail(rail) = format::read_file(file).ok()?.content else { return None };
    let named = is_named(&rail).then_some(Objection::NamedPoints);
    rail.authored.map(|_| Objection::Move).or(named)
}
