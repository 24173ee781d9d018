//! Opens the paths, split and levels that a project names. It also builds and restores recovery files, which hold
//! unsaved work too.

use std::io;
use std::path::Path;

use super::disk::progress::Progress;
use super::formats::options::LoadOptions;
use super::formats::{hud_image, sound};
use super::open_file::{self, PathOrSplit};
use super::{disk, project, save};
use crate::diagnostic::{Blocked, Code, Issue, Severity, quoted};
use crate::format;
use crate::viewer::document::examples::Example;
use crate::viewer::document::project::{Entry, Project, Unsaved};
use crate::viewer::document::subject::{Model, SubjectKind};
use crate::viewer::document::view::ViewSettings;
use crate::viewer::document::{
    ClipPath, FileVersion, KeptSplit, OpenLevel, Opened, Part, Placement, Storable, Work, examples, name_of,
};
use crate::viewer::motion::{AnyPath, PathSettings};
use crate::viewer::words::listed;

/// Opens a project or a recovery file. For a command, a project fails to open if any of its files does, unless that is
/// its sound, a model, or a path that a clip plays. The window opens as much as it can, and the errors of the rest go
/// among the project's warnings.
pub(super) fn load(file: &Path, options: &LoadOptions, progress: &Progress) -> Result<Work, Blocked> {
    let opened = project::read_file(file)?;
    open(opened.content.clone(), opened, options, progress)
}

/// Opens a project that is compiled into the program, with the examples that it names.
pub(super) fn bundled(example: &Example) -> Result<Work, Blocked> {
    fn embed<T>(entry: &mut Entry<T>) {
        let text =
            examples::named(&name_of(&entry.file)).map(|example| String::from_utf8_lossy(example.bytes).into_owned());
        entry.unsaved = text.map(|text| Unsaved { text, stamp: None, is_new: true });
    }
    let opened = project::read_bundled(example)?;
    let mut project = opened.content.clone();
    project.split.iter_mut().for_each(embed);
    for subject in &mut project.subjects {
        if let SubjectKind::Route(route, _) = &mut subject.kind {
            embed(route);
        }
    }
    open(project, opened, &LoadOptions::default(), &Progress::default())
}

/// Opens the files that `project` names. `opened` is its own file.
fn open(
    mut project: Project,
    mut opened: Opened<Project>,
    options: &LoadOptions,
    progress: &Progress,
) -> Result<Work, Blocked> {
    let options = &LoadOptions { film: project.settings.film, ..options.clone() };
    let name = opened.origin();
    let mut work = Work::new(open_file::default_split()?);
    let mut active = 0;
    let mut issues = Vec::new();
    let routes = open_subjects(&project, &name, options, &mut work, &mut issues);
    if !options.skips_levels {
        read_models(&mut work, progress, &mut opened.warnings, &name);
        work.hud_images = project.settings.hud.as_ref().map(hud_image::read_all).unwrap_or_default();
    }
    if let Some(track) = &mut project.settings.sound {
        sound::read(track, !options.skips_levels, progress);
        opened.content.settings.sound = Some(track.clone());
    }
    work.clips = project.sequence.iter().map(|clip| clip.with_path(ClipPath::Missing(clip.path.clone()))).collect();
    // A path that a subject walks is a route, even if the project lists it as a camera's too.
    let is_shot = |entry: &Entry<PathSettings>| {
        project.subjects.iter().all(|subject| subject.route().is_none_or(|route| route.file != entry.file))
    };
    for (index, entry) in project.paths.iter().enumerate().filter(|(_, entry)| is_shot(entry)) {
        if index == project.active {
            active = work.paths.len();
        }
        let plays_it = |clip: usize| {
            let file = &project.sequence[clip].path;
            *file == entry.file || (file.file_name() == entry.file.file_name() && disk::is_same_file(file, &entry.file))
        };
        let clips: Vec<_> = (0..project.sequence.len()).filter(|&clip| plays_it(clip)).collect();
        // A clip whose path is missing blocks a command by itself, and can be mended in the window.
        let issues = if clips.is_empty() || project.recovery_of.is_some() { &mut issues } else { &mut opened.warnings };
        match ok_or_record(
            open_entry(entry, options.path_settings(entry.settings), options, &name, PathOrSplit::path),
            issues,
        ) {
            Some(path) => {
                clips.into_iter().for_each(|clip| work.clips[clip].path = ClipPath::Open(path.id));
                work.paths.push(path);
            }
            None => work.missing.paths.extend(as_saved(entry).map(|entry| (index, entry))),
        }
    }
    work.opening_path = work.paths.get(active).map(|path| path.id);
    work.paths.extend(routes);
    let split = project.split.as_ref().and_then(|entry| {
        ok_or_record(open_entry(entry, PathSettings::default(), options, &name, PathOrSplit::split), &mut issues)
    });
    work.missing.split = project.split.as_ref().filter(|_| split.is_none()).and_then(as_saved);
    work.split = split.map_or_else(open_file::default_split, Ok)?;
    for follow in project.settings.follows.iter() {
        if work.split.content.players.iter().all(|player| player.id != follow.player) {
            let message =
                format!("split.follows names the player {}, and the split has no such player", quoted(&follow.player));
            opened.warnings.push(Issue::new(Code::UnknownKey, message).in_file(&name));
        }
    }
    let has_node_subject = project.subjects.iter().any(|subject| matches!(subject.kind, SubjectKind::Node(_)));
    let has_walls =
        options.places_players && project.settings.chase.avoids_walls && !project.settings.follows.is_empty();
    let needs_levels = !options.skips_levels || has_node_subject || has_walls;
    for (index, entry) in project.levels.iter().enumerate().filter(|_| needs_levels) {
        let read = |file| {
            open_file::level(file, options.placement(entry.settings.clone()), options.scene.as_deref(), progress)
        };
        match ok_or_record(require_file(&entry.file, &name).and_then(read), &mut issues) {
            Some(level) => work.levels.push(level),
            None => work.missing.levels.extend(as_saved(entry).map(|entry| (index, entry))),
        }
    }
    match &project.recovery_of {
        None if issues.is_empty() || options.opens_incomplete_project => opened.warnings.extend(issues),
        None => return Err(Blocked { issues: [opened.warnings, issues].concat() }),
        Some(entry) => {
            let unsaved = entry.unsaved.clone().unwrap_or_default();
            let stored = project::read_file(&entry.file).ok().filter(|_| !unsaved.is_new);
            opened = recovered(project.clone(), stored, entry, &unsaved);
            opened.warnings.retain(|issue| issue.severity() == Severity::Note);
            opened.warnings.extend(issues);
        }
    }
    let Project { settings, kept_split, recovery_of, .. } = opened.content.clone();
    let kept_split = kept_split.map(|content| KeptSplit { content, is_edited: true });
    let has_edited_settings = recovery_of.is_some() && opened.content.has_settings();
    Ok(Work { settings, kept_split, has_edited_settings, project: Some(opened), ..work })
}

/// Adds the project's subjects to `work`, and returns their routes. Subjects that name one file share their route.
fn open_subjects(
    project: &Project,
    name: &str,
    options: &LoadOptions,
    work: &mut Work,
    issues: &mut Vec<Issue>,
) -> Vec<Opened<AnyPath>> {
    let mut routes = Vec::new();
    let mut ids = std::collections::HashMap::new();
    for subject in &project.subjects {
        let open_route = |entry: &Entry<PathSettings>| {
            *ids.entry(entry.file.clone()).or_insert_with(|| {
                let route = ok_or_record(open_entry(entry, entry.settings, options, name, PathOrSplit::path), issues)?;
                let id = route.id;
                routes.push(route);
                Some(id)
            })
        };
        match subject.with_route(open_route) {
            Some(subject) => work.subjects.push(subject),
            None => work.missing.subjects.extend(subject.with_route(as_saved)),
        }
    }
    routes
}

/// Reads a file that is to be drawn for a walker.
pub fn model(file: &Path, progress: &Progress) -> Result<Opened<OpenLevel>, Blocked> {
    let refused = |code, cause: &str| Blocked::from(Issue::new(code, cause).in_file(&file.to_string_lossy()));
    if !file.is_file() {
        return Err(refused(Code::Unreadable, "there is no such file"));
    }
    let opened = open_file::level(file, Placement::default(), None, progress)?;
    let has_height = opened.content.level.bounds.is_some_and(|bounds| bounds.size().y > 0.0);
    if has_height {
        Ok(opened)
    } else {
        Err(refused(Code::InvalidValue, "it has no height, so it cannot be scaled to a subject's"))
    }
}

/// Reads the subjects' models. One that cannot be used gets a warning, and the plain figure is drawn for it.
fn read_models(work: &mut Work, progress: &Progress, warnings: &mut Vec<Issue>, project: &str) {
    let mut read = std::collections::HashMap::new();
    for subject in &mut work.subjects {
        let SubjectKind::Route(_, Some(Model { file, animation, level })) = &mut subject.kind else { continue };
        let whose = format!("the model {} of the subject {}", quoted(&name_of(file)), quoted(&subject.id));
        let outcome = read.entry(file.clone()).or_insert_with(|| {
            let opened = model(file, progress).map_err(|blocked| blocked.issues[0].message.clone())?;
            warnings.extend(opened.warnings);
            Ok::<_, String>(opened.content.level)
        });
        let (code, message) = match outcome {
            Err(cause) => {
                (Code::MissingResource, format!("{whose} cannot be used: {cause}. The plain figure is drawn"))
            }
            Ok(own) => {
                *level = Some(own.clone());
                let Some(name) = animation.as_ref().filter(|_| own.rig.named(animation.as_slice()).next().is_none())
                else {
                    continue;
                };
                let known = listed(own.animations.iter().map(|info| quoted(&info.name)));
                (Code::BadAnimation, format!("{whose} has no animation {}; its animations are: {known}", quoted(name)))
            }
        };
        warnings.push(Issue::new(code, message).in_file(project));
    }
}

/// Returns the entry without its unsaved text, as an ordinary project stores it. Returns `None` if it has never been
/// saved to a file.
fn as_saved<T: Clone>(entry: &Entry<T>) -> Option<Entry<T>> {
    let is_new = entry.unsaved.as_ref().is_some_and(|unsaved| unsaved.is_new);
    (!is_new).then(|| Entry { unsaved: None, ..entry.clone() })
}

fn ok_or_record<T>(result: Result<T, Blocked>, issues: &mut Vec<Issue>) -> Option<T> {
    result.map_err(|blocked| issues.extend(blocked.issues)).ok()
}

/// Checks that `file` is a regular file. Anything else, such as a pipe, could block the reader for ever.
fn require_file<'a>(file: &'a Path, project: &str) -> Result<&'a Path, Blocked> {
    let message = || {
        format!(
            "it names {}, and there is no such file; put one there, or correct the name in the project",
            file.display()
        )
    };
    if file.is_file() { Ok(file) } else { Err(Issue::new(Code::Unreadable, message()).in_file(project).into()) }
}

/// Opens the path or split of a project's entry, and restores any unsaved text that the entry holds. `wanted` checks
/// that the file is of the expected kind.
fn open_entry<S, T: Storable>(
    entry: &Entry<S>,
    settings: PathSettings,
    options: &LoadOptions,
    project: &str,
    wanted: fn(PathOrSplit) -> Result<Opened<T>, Blocked>,
) -> Result<Opened<T>, Blocked> {
    let on_disk = || wanted(PathOrSplit::read_with(require_file(&entry.file, project)?, settings, options)?);
    let dismissed = entry.dismissed.clone();
    let watches = entry.watches.clone();
    let Some(unsaved) = &entry.unsaved else { return Ok(Opened { dismissed, watches, ..on_disk()? }) };
    let name = name_of(&entry.file);
    let stored = if unsaved.is_new {
        examples::named(&name).and_then(|example| open_file::bundled(example, settings).and_then(wanted).ok())
    } else {
        on_disk().ok()
    };
    let edited =
        wanted(PathOrSplit::of(format::read(unsaved.text.as_bytes(), &name)?, Opened::fresh((), &name), settings)?)?;
    Ok(Opened { dismissed, watches, ..recovered(edited.content, stored, entry, unsaved) })
}

/// Restores `content` as unsaved edits to the version of the file that was being edited. If the file on disk has any
/// other version, it then counts as having been changed outside flyrail.
fn recovered<S, T: Storable>(content: T, stored: Option<Opened<T>>, entry: &Entry<S>, unsaved: &Unsaved) -> Opened<T> {
    let source = FileVersion { file: entry.file.clone(), stamp: unsaved.stamp.clone() };
    let mut opened = match stored.filter(|stored| stored.sources.iter().all(|stored| *stored == source)) {
        Some(stored) => stored,
        None if unsaved.is_new => Opened::fresh(content.clone(), &name_of(&entry.file)),
        None => Opened { saved: None, ..Opened::read(content.clone(), source) },
    };
    opened.set(content);
    opened
}

/// The text of a recovery file for `work`.
pub fn recovery_text(work: &Work, view: ViewSettings) -> io::Result<String> {
    let unsaved = |part: Part| {
        let state =
            work.save_state(part).filter(|state| state.is_unsaved || state.file.is_none() || part == Part::Project)?;
        let stamp = state.source.and_then(|source| source.stamp.clone());
        Some(Unsaved { text: save::text(work, part).unwrap_or_default(), stamp, is_new: state.file.is_none() })
    };
    let kept_split = work.kept_split.as_ref().map(|kept| kept.content.clone());
    let mut project = Project { kept_split, ..work.open_files_as_project(view) };
    for (entry, path) in project.paths.iter_mut().zip(work.shots()) {
        entry.unsaved = unsaved(Part::Path(path.id));
    }
    for (subject, open) in project.subjects.iter_mut().zip(&work.subjects) {
        if let (SubjectKind::Route(entry, _), Some(&id)) = (&mut subject.kind, open.route()) {
            entry.unsaved = unsaved(Part::Path(id));
        }
    }
    for entry in project.split.iter_mut() {
        entry.unsaved = unsaved(Part::Split);
    }
    project.recovery_of =
        Some(Entry { unsaved: unsaved(Part::Project), ..Entry::new(save::own_name(work, Part::Project), ()) });
    project::write(&work.missing.added_to(project), None)
}

/// Lists the names of the items for which a recovery file holds unsaved changes.
pub fn recoverable(file: &Path) -> Result<Vec<String>, Blocked> {
    let project = project::read_file(file)?.content;
    let paths = project.paths.iter().chain(project.subjects.iter().filter_map(|subject| subject.route()));
    let paths = paths.filter(|entry| entry.unsaved.is_some()).map(|entry| name_of(&entry.file));
    let split = project.split.iter().filter(|entry| entry.unsaved.is_some()).map(|entry| name_of(&entry.file));
    let names: Vec<_> = paths.chain(split).chain(project.kept_split.is_some().then(|| "split A".to_owned())).collect();
    let active = project.paths.get(project.active).map(|entry| name_of(&entry.file));
    let of_project =
        project.recovery_of.map(|entry| match active.filter(|_| entry.unsaved.is_some_and(|unsaved| unsaved.is_new)) {
            Some(path) => format!("the markers or settings of {path}"),
            None => name_of(&entry.file),
        });
    Ok(if names.is_empty() { Vec::from_iter(of_project) } else { names })
}
