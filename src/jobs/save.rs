//! From a document to a file.

use std::io;
use std::path::{Path, PathBuf};

use crate::document::{Document, Part};
use crate::format;
use crate::platform::disk;

/// The file that `part` came from, or an example's name in the working folder.
pub fn suggestion(document: &Document, part: Part) -> PathBuf {
    let origin = match (part, document.active()) {
        (Part::Rail, Some(path)) => path.file.clone().unwrap_or_else(|| path.name.clone().into()),
        _ => document.split().file.clone().unwrap_or_else(|| document.split().name.clone().into()),
    };
    std::path::absolute(&origin).unwrap_or(origin)
}

/// Writes `part` in canonical form, and from then on counts `file` as its own.
pub fn save(document: &mut Document, part: Part, file: &Path) -> io::Result<()> {
    let text = match part {
        Part::Rail => format::write_rail(document.rail().ok_or_else(|| io::Error::other("no rail is open"))?),
        Part::Split => format::write_split(&document.split().content),
    };
    disk::write_whole(file, |out| out.write_all(text.as_bytes()))?;
    document.saved_as(part, file.to_owned());
    Ok(())
}
