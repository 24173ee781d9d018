//! Saves the parts of a document (a path, the split or the project) to files, and suggests names for those files.

use std::io;
use std::path::{Path, PathBuf};

use super::{disk, project};
use crate::format;
use crate::viewer::document::view::ViewSettings;
use crate::viewer::document::{Opened, Part, Stored, Work};
use crate::viewer::motion::AnyPath;

/// Returns the file that `part` came from, or just its name if it has no file.
pub(super) fn own_name(work: &Work, part: Part) -> PathBuf {
    work.save_state(part).map(|state| state.file.unwrap_or(state.name.as_ref()).to_owned()).unwrap_or_default()
}

/// Suggests where to save `part`. This is the file that it came from or, if it has none, a name beside the other open
/// files.
pub fn suggestion(work: &Work, part: Part) -> PathBuf {
    let mut file = own_name(work, part);
    if work.save_state(part).is_some_and(|state| state.file.is_none()) {
        let neighbour = work
            .active()
            .and_then(|path| path.file.as_ref())
            .or(work.sources().find_map(|(_, all)| Some(&all.first()?.file)));
        if let Some(path) = work.shot().filter(|_| part == Part::Project && work.clips.is_empty()) {
            file = format!("{}.flyrail", disk::bare_name(&path.name)).into();
        }
        file = neighbour.map_or(file.clone(), |neighbour| neighbour.with_file_name(&file));
    }
    std::path::absolute(&file).unwrap_or(file)
}

/// Adds the usual extension for `part` to `file`, unless `file` has an extension or already exists.
pub fn completed(work: &Work, part: Part, file: PathBuf) -> PathBuf {
    let extension = match part {
        Part::Path(id) => work.path(id).map_or("json", |path| path.content.kind().extension),
        Part::Split => "split.json",
        Part::Project => "flyrail",
    };
    if file.extension().is_some() || file.exists() { file } else { file.with_extension(extension) }
}

/// The canonical text of a path or the split.
pub fn text(work: &Work, part: Part) -> Option<String> {
    Some(match part {
        Part::Path(id) => match &work.path(id)?.content {
            AnyPath::Rail(path) => format::write_rail(path.rail()),
            AnyPath::Move(path, _) => format::write_rail(path.baked.rail()),
            AnyPath::Spl(path) => format::write_spl(path.points()),
            AnyPath::Sequence(path) => format::write_rail(&path.baked()),
        },
        Part::Split => format::write_split(&work.split.content),
        Part::Project => return None,
    })
}

/// Writes `part` to `file` in canonical form. Returns the stored version, on which the caller must rebase the work so
/// that `file` becomes the part's file.
pub fn save(work: &Work, view: ViewSettings, part: Part, file: &Path) -> io::Result<Stored> {
    fn written<T: Clone>(content: T, text: Option<String>, file: &Path) -> io::Result<Opened<T>> {
        disk::write_whole(file, |out| out.write_all(text.unwrap_or_default().as_bytes()))?;
        Ok(Opened::read(content, disk::version(file)))
    }
    Ok(match part {
        Part::Path(id) => {
            let path = work.path(id).ok_or_else(|| io::Error::other("that path is no longer open"))?;
            Stored::Path(Opened { id, ..written(path.content.clone(), text(work, part), file)? })
        }
        Part::Split => {
            Stored::Split(Opened { id: work.split.id, ..written(work.split.content.clone(), text(work, part), file)? })
        }
        Part::Project => {
            let project = work.as_project(view);
            // Saving to a link writes to its target, so the project's file paths must be relative to the target.
            let real = disk::link_target(file)?;
            let text = project::write(&project, real.parent())?;
            Stored::Project(written(project, Some(text), file)?.into())
        }
    })
}

/// Saves an emergency copy of a path or the split, without overwriting anything. The copy goes beside the original or,
/// failing that, in the temporary folder. Returns a sentence that tells the user where it is.
pub fn rescue(work: &Work, part: Part) -> String {
    let original = suggestion(work, part);
    let name = original.file_name().unwrap_or_default().to_string_lossy();
    let folders = [original.parent().map(Path::to_owned), Some(std::env::temp_dir())];
    let free = |folder: PathBuf| {
        (1..1000).map(|number| folder.join(format!("rescued-{number}-{name}"))).find(|file| !file.exists())
    };
    match folders
        .into_iter()
        .flatten()
        .filter_map(free)
        .find(|file| save(work, ViewSettings::default(), part, file).is_ok())
    {
        Some(file) => format!(". Your changes to {name} are in {}", file.display()),
        None => format!(". Your changes to {name} could not be saved"),
    }
}
