//! Reads the files of a command as a timeline, and says what is wrong with them or lacking.

use std::path::{Path, PathBuf};

use super::Failure;
use crate::diagnostic::Issue;
use crate::split::Screen;
use crate::viewer::document::{Timeline, Work};
use crate::viewer::files::{LoadOptions, PathSource, Progress, load};
use crate::viewer::motion::sampled_path::camera_in_another_scene;

/// Reads at most one path, at most one split, and any levels. A project may have more paths.
pub fn read(files: &[PathBuf], options: LoadOptions) -> Result<Timeline, Failure> {
    let timeline = load::timeline(files, &options, &Progress::default())?;
    options.check_used(PathSource::of(&timeline.work), &timeline.work.levels)?;
    Ok(timeline)
}

/// Reads the files of a command that does not use levels. One may be named only if its camera serves as the path.
pub fn read_without_levels(files: &[PathBuf], options: LoadOptions) -> Result<Timeline, Failure> {
    let timeline = read(files, LoadOptions { skips_levels: true, ..options })?;
    let Work { levels, paths, .. } = &*timeline.work;
    match levels.iter().find(|level| level.file.as_ref().is_some_and(|file| files.contains(file))) {
        Some(level) if paths.iter().all(|path| !path.came_with_level) => {
            let elsewhere = camera_in_another_scene(&level.content.level).filter(|_| paths.is_empty());
            Err(Failure::Plain(format!(
                "{} is a level, which this command takes only for its animated camera, in place of a path{}",
                level.origin(),
                elsewhere.map(|advice| format!("; {advice}")).unwrap_or_default()
            )))
        }
        Some(_) | None => Ok(timeline),
    }
}

/// Like [`read_without_levels`], but it reads those of a project's levels that its chase cameras avoid.
pub fn read_for_players(files: &[PathBuf], options: LoadOptions) -> Result<Timeline, Failure> {
    read_without_levels(files, LoadOptions { places_players: true, ..options })
}

/// The players' screen, if a project says what it is.
pub fn project_screen(work: &Work) -> Option<Screen> {
    work.project.as_ref().map(|project| project.content.view.display.screen)
}

/// The issues of the project, of the sound, of the HUD and of the path or the sequence.
pub fn path_issues(timeline: &Timeline) -> Vec<Issue> {
    let of_project = timeline.work.project.iter().flat_map(|project| project.warnings.clone());
    let of_sound = timeline.work.settings.sound.as_ref().and_then(|track| track.warning.clone());
    of_project.chain(of_sound).chain(timeline.work.hud_warnings()).chain(timeline.path_issues()).collect()
}

/// The error for a command that was not given what it `needs`. `found` says what kind of file its first `file` is.
pub fn lacking(work: &Work, file: &Path, found: &str, needs: &str) -> Failure {
    let found = if work.named_sound().is_some_and(|track| track.file == file) {
        "a sound"
    } else if work.hud_images.iter().any(|image| image.source.file == file) {
        "the picture of a HUD"
    } else if work.project.is_some() {
        "a project that has none"
    } else {
        found
    };
    Failure::Plain(format!("{} is {found}; {needs}", file.display()))
}
