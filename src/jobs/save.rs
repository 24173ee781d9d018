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

/// Saves `part` beside its file, or else among the temporary files, over nothing. Gives a sentence that says where.
pub fn rescue(document: &mut Document, part: Part) -> String {
    let original = suggestion(document, part);
    let name = original.file_name().unwrap_or_default().to_string_lossy();
    let folders = [original.parent().map(Path::to_owned), Some(std::env::temp_dir())];
    let free = |folder: PathBuf| {
        (1..1000).map(|number| folder.join(format!("rescued-{number}-{name}"))).find(|file| !file.exists())
    };
    match folders.into_iter().flatten().filter_map(free).find(|file| save(document, part, file).is_ok()) {
        Some(file) => format!(". Your changes to {name} are in {}", file.display()),
        None => format!(". Your changes to {name} could not be saved"),
    }
}
