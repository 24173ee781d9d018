//! Loads files and bundled examples, and builds a document from them.

use std::path::PathBuf;

use super::conversion::{self, Conversion};
use super::formats::{self, Reader};
use super::open_file::{self, PathOrSplit};
use super::options::LoadOptions;
use super::progress::Progress;
use super::{open_project, sound};
use crate::diagnostic::{Blocked, Code, Issue};
use crate::viewer::document::examples::{self, Example};
use crate::viewer::document::{Batch, Document, Placement, Soundtrack, Work};
use crate::viewer::motion::PathSettings;

/// Reads all of `files`, or reports what is wrong with each one that cannot be used.
///
/// If one of the files is a project, the others are merged into it. A path becomes the active path, a split or a
/// sound replaces the project's, and a level is added to the project's levels.
pub fn files(files: &[PathBuf], options: &LoadOptions, progress: &Progress) -> Result<Batch, Blocked> {
    let mut batch = Batch::default();
    let mut of_project = None;
    let second = |kind: &str, file: &PathBuf| {
        Blocked::from(
            Issue::new(Code::WrongKind, format!("this is a second {kind}; give only one"))
                .in_file(&file.to_string_lossy()),
        )
    };
    let load = |file: &PathBuf| {
        match formats::reader_of(file) {
            Reader::Level { .. } => batch.levels.push(open_file::level(
                file,
                options.placement(Placement::default()),
                options.scene.as_deref(),
                progress,
            )?),
            Reader::Track(reader) => batch.paths.push(Conversion::of_track(file, reader, options)?.import()?),
            Reader::Library | Reader::None => {
                PathOrSplit::read_with(file, options.path_settings(PathSettings::default()), options)?
                    .join(&mut batch)?
            }
            Reader::Sound if batch.sound.is_none() => {
                sound::read(batch.sound.insert(Soundtrack::new(file.clone())), !options.skips_levels, progress)
            }
            Reader::Sound => return Err(second("sound", file)),
            Reader::Project if of_project.is_none() => of_project = Some(open_project::load(file, options, progress)?),
            Reader::Project => return Err(second("project", file)),
        }
        Ok::<(), Blocked>(())
    };
    let issues: Vec<_> = files.iter().map(load).filter_map(Result::err).flat_map(|blocked| blocked.issues).collect();
    if !issues.is_empty() {
        return Err(Blocked { issues });
    }
    for level in batch.levels.iter_mut().chain(of_project.iter_mut().flat_map(|whole| &mut whole.levels)) {
        options.choose_animations(&mut level.content);
    }
    let Some(mut whole) = of_project else {
        if !options.skips_camera && !batch.levels.is_empty() {
            options.check_scene(&batch.levels)?;
            if batch.paths.is_empty() {
                batch.camera = conversion::first_camera(&mut batch.levels, &options.choice)?;
            }
        }
        return Ok(batch);
    };
    let names_path = !batch.paths.is_empty();
    if names_path {
        whole.active = whole.paths.len();
    }
    // The same file may be named in two ways. Work knows that a path is open already only by its name.
    for path in batch.paths.iter_mut().filter(|_| !whole.clips.is_empty()) {
        path.file = whole.copy_of(path).map_or(path.file.clone(), |copy| copy.file.clone());
    }
    whole.paths.extend(batch.paths);
    let project_file = whole.project.as_ref().and_then(|project| project.file.clone());
    whole.paths.iter_mut().for_each(|path| path.project_file.clone_from(&project_file));
    let of_project = whole.levels.len();
    whole.levels.extend(batch.levels);
    whole.cast_subjects();
    whole.levels.drain(..if options.skips_levels { of_project } else { 0 });
    let mut whole = Batch { split: batch.split.or(whole.split), sound: batch.sound, ..whole };
    if !names_path {
        whole.play_clips();
    }
    Ok(whole)
}

pub fn example(example: &Example, options: &LoadOptions) -> Result<Batch, Blocked> {
    if *example == examples::WALKERS {
        return open_project::bundled(example);
    }
    let mut batch = Batch::default();
    open_file::bundled(example, options.path_settings(PathSettings::default()))?.join(&mut batch)?;
    Ok(batch)
}

/// Builds a document from `batch`. An empty batch opens the canal example, and a batch without a split gets the default
/// four-player split.
pub fn document(batch: Batch, options: &LoadOptions) -> Result<Document, Blocked> {
    let is_empty = batch.paths.is_empty() && batch.split.is_none() && batch.levels.is_empty();
    let sound = batch.sound.clone();
    let mut work = Work::new(open_file::default_split()?);
    work.open(if is_empty { Batch { sound, ..example(&examples::PATHS[0], options)? } } else { batch });
    Ok(Document::new(work))
}
