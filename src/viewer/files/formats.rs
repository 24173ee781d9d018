//! The table of file formats. Detection, `convert`, the file dialogs and the help are all derived from it.
//!
//! To add a format, write a module with its functions, and give it a row here.

use std::path::Path;

use super::conversion::{Conversion, ConvertOptions, TrackReader, Written};
use super::detect::FileStart;
use super::level::{self, LevelReader};
use super::{csv_track, disk, gltf_camera, project, runtime};
use crate::diagnostic::Blocked;

pub struct FileFormat {
    /// As a message names it, after "a".
    pub name: &'static str,
    /// In lower case. They choose what is written, but a file that is read is known by its content.
    pub extensions: &'static [&'static str],
    pub recognises: fn(&FileStart) -> bool,
    pub reader: Reader,
    /// `None` if a shot cannot be converted to it.
    pub writer: Option<Writer>,
}

/// What a file of some format holds, and how to read it.
#[derive(Clone, Copy)]
pub enum Reader {
    /// A path or a split, which the library reads.
    Library,
    Project,
    /// A camera's poses over time.
    Track(TrackReader),
    /// Meshes, and in some formats cameras too.
    Level {
        read: LevelReader,
        has_cameras: bool,
    },
}

pub struct Writer {
    /// It gets the shot, the user's options, and the extension of the file.
    pub write: fn(&Conversion, &ConvertOptions, &str) -> Result<Written, Blocked>,
    pub keeps: Keeps,
}

/// What a format has a place for. `convert` says when a shot has something that would be lost.
#[derive(Clone, Copy)]
pub struct Keeps {
    /// A time for each key, with which it can stay within a tolerance. Without, it takes a count of points.
    pub times: bool,
    /// Whether the shot loops.
    pub looping: bool,
    /// A rail's blend, and its points' names and own keys.
    pub rail_details: bool,
    /// A FOV that is beyond a rail's bounds.
    pub any_fov: bool,
}

impl Keeps {
    /// A pose and a FOV at each of some times, and no more.
    pub const KEYS: Self = Self { times: true, looping: false, rail_details: false, any_fov: false };
}

pub static SPLIT: FileFormat = FileFormat {
    name: "split",
    extensions: &["json"],
    recognises: runtime::is_split,
    reader: Reader::Library,
    writer: None,
};

pub static RAIL: FileFormat = FileFormat {
    name: "rail",
    extensions: &["json"],
    recognises: runtime::is_rail,
    reader: Reader::Library,
    writer: Some(Writer {
        write: runtime::write_rail,
        keeps: Keeps { looping: true, rail_details: true, ..Keeps::KEYS },
    }),
};

pub static SPL: FileFormat = FileFormat {
    name: ".SPL",
    extensions: &["spl"],
    recognises: runtime::is_spl,
    reader: Reader::Library,
    writer: Some(Writer { write: runtime::write_spl, keeps: Keeps { times: false, looping: true, ..Keeps::KEYS } }),
};

/// A file is of the first format that recognises it.
pub static FORMATS: &[&FileFormat] = &[
    &SPLIT,
    &RAIL,
    &SPL,
    &FileFormat {
        name: "CSV track",
        extensions: &["csv"],
        recognises: csv_track::recognises,
        reader: Reader::Track(csv_track::read),
        writer: Some(Writer { write: csv_track::write, keeps: Keeps::KEYS }),
    },
    &FileFormat {
        name: "glTF",
        extensions: &["gltf", "glb"],
        recognises: level::gltf::recognises,
        reader: Reader::Level { read: level::gltf::read, has_cameras: true },
        writer: Some(Writer { write: gltf_camera::write, keeps: Keeps { any_fov: true, ..Keeps::KEYS } }),
    },
    &FileFormat {
        name: "project",
        extensions: &["flyrail"],
        recognises: project::recognises,
        reader: Reader::Project,
        writer: None,
    },
    &FileFormat {
        name: "OBJ",
        extensions: &["obj"],
        recognises: level::obj::recognises,
        reader: Reader::Level { read: level::obj::read, has_cameras: false },
        writer: None,
    },
];

impl Reader {
    pub fn is_level(self) -> bool {
        matches!(self, Self::Level { .. })
    }

    pub fn is_project(self) -> bool {
        matches!(self, Self::Project)
    }
}

pub fn detect(start: &FileStart) -> Option<&'static FileFormat> {
    FORMATS.iter().copied().find(|format| (format.recognises)(start))
}

/// What no format recognises goes to the library, which reads it as a `.SPL` or says what is wrong with it.
pub fn reader_of(file: &Path) -> Reader {
    FileStart::of_file(file).as_ref().and_then(detect).map_or(Reader::Library, |format| format.reader)
}

/// The formats that have the extension of `file`.
pub fn by_extension(file: &Path) -> impl Iterator<Item = &'static FileFormat> + use<> {
    let extension = disk::extension(file);
    FORMATS.iter().copied().filter(move |format| format.extensions.contains(&extension.as_str()))
}

/// Each extension of the formats that `is_wanted`, once.
pub fn extensions(is_wanted: impl Fn(&FileFormat) -> bool) -> Vec<&'static str> {
    let wanted = FORMATS.iter().filter(|format| is_wanted(format));
    let mut extensions: Vec<_> = wanted.flat_map(|format| format.extensions).copied().collect();
    extensions.dedup();
    extensions
}

/// The same as a phrase, such as ".csv, .gltf or .glb".
pub fn listed_extensions(is_wanted: impl Fn(&FileFormat) -> bool) -> String {
    let dotted: Vec<_> = extensions(is_wanted).iter().map(|extension| format!(".{extension}")).collect();
    match dotted.split_last() {
        Some((last, others)) if !others.is_empty() => format!("{} or {last}", others.join(", ")),
        _ => dotted.concat(),
    }
}

/// The extensions that a shot can be written with, as a phrase.
pub fn written_extensions() -> String {
    listed_extensions(|format| format.writer.is_some())
}

/// The extensions of other tools' files that a camera can be imported from, as a phrase.
pub fn imported_extensions() -> String {
    listed_extensions(|format| match format.reader {
        Reader::Track(_) => true,
        Reader::Level { has_cameras, .. } => has_cameras,
        Reader::Library | Reader::Project => false,
    })
}
