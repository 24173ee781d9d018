//! The files of a project that could not be opened. Saving the project keeps their entries.

use std::path::Path;

use super::id::ItemId;
use super::level::{OpenLevel, Placement};
use super::opened::Opened;
use super::project::{Entry, Project};
use super::subject::Subject;
use crate::split::Split;
use crate::viewer::motion::{AnyPath, PathSettings, UncheckedPath};

/// The entries of the files that could not be opened. Each level and path comes with its index in the project's list.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Missing {
    pub levels: Vec<(usize, Entry<Placement>)>,
    pub paths: Vec<(usize, Entry<PathSettings>)>,
    pub split: Option<Entry<()>>,
    /// The subjects whose routes could not be opened.
    pub subjects: Vec<Subject<Entry<PathSettings>>>,
}

/// Inserts `entry` at `index`, unless the list already has its file. Returns whether it was inserted.
fn insert<T: Clone>(list: &mut Vec<Entry<T>>, (index, entry): &(usize, Entry<T>)) -> bool {
    let is_new = list.iter().all(|other| other.file != entry.file);
    if is_new {
        list.insert(list.len().min(*index), entry.clone());
    }
    is_new
}

/// Removes the entry of `file` from `missing`. Returns it with its place among the files that are open.
fn take<T>(missing: &mut Vec<(usize, Entry<T>)>, file: &Path) -> Option<(usize, Entry<T>)> {
    let earlier_count = missing.iter().position(|(_, entry)| entry.file == file)?;
    let (index, entry) = missing.remove(earlier_count);
    Some((index - earlier_count, entry))
}

impl Missing {
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        let levels = self.levels.iter().map(|(_, entry)| &*entry.file);
        let paths = self.paths.iter().map(|(_, entry)| &*entry.file);
        let routes = self.subjects.iter().filter_map(|subject| Some(&*subject.route()?.file));
        levels.chain(paths).chain(routes).chain(self.split.iter().map(|entry| &*entry.file))
    }

    /// If `level` was missing until now, this gives it the placement that the project has for it, and returns its place
    /// among the open levels.
    pub fn restore_level(&mut self, level: &mut Opened<OpenLevel>) -> Option<usize> {
        let (place, entry) = take(&mut self.levels, level.file.as_ref()?)?;
        level.content.placement = Placement { scene: level.content.placement.scene, ..entry.settings };
        Some(place)
    }

    /// If `path` was missing until now, this gives it the settings, dismissals and watches that the project has for it,
    /// and adds any subject that walks it to `subjects`. It returns the place of a camera's path among the open ones.
    pub fn restore_path(&mut self, path: &mut Opened<AnyPath>, subjects: &mut Vec<Subject<ItemId>>) -> Option<usize> {
        let file = path.file.clone()?;
        let walks_it = |subject: &mut Subject<Entry<_>>| subject.route().is_some_and(|entry| entry.file == file);
        let walkers: Vec<_> = self.subjects.extract_if(.., walks_it).collect();
        subjects.extend(walkers.iter().filter_map(|subject| subject.with_route(|_| Some(path.id))));
        let listed = take(&mut self.paths, &file);
        let entry = listed.as_ref().map(|(_, entry)| entry).or_else(|| walkers.first()?.route())?;
        let unchecked = match path.content.unchecked() {
            UncheckedPath::Spl(config, points) => entry.settings.spl(config.id, points),
            rail @ UncheckedPath::Rail(_) => rail,
        };
        AnyPath::new(unchecked, entry.settings.scale).into_iter().for_each(|content| path.set(content));
        path.dismissed.clone_from(&entry.dismissed);
        path.watches.clone_from(&entry.watches);
        listed.map(|(place, _)| place)
    }

    /// If `split` was missing until now, this gives it the dismissals that the project has for it.
    pub fn restore_split(&mut self, split: &mut Opened<Split>) {
        if let Some(entry) = self.split.take_if(|entry| Some(&entry.file) == split.file.as_ref()) {
            split.dismissed = entry.dismissed;
        }
    }

    pub fn forget(&mut self, file: &Path) {
        self.levels.retain(|(_, entry)| entry.file != file);
        self.paths.retain(|(_, entry)| entry.file != file);
        self.subjects.retain(|subject| subject.route().is_none_or(|entry| entry.file != file));
        self.split.take_if(|entry| entry.file == file);
    }

    /// Puts the missing entries back at their indices in `project`, which lists only the open files.
    pub fn added_to(&self, mut project: Project) -> Project {
        let has_open_path = !project.paths.is_empty();
        for level in &self.levels {
            insert(&mut project.levels, level);
        }
        for path in &self.paths {
            if insert(&mut project.paths, path) && has_open_path && path.0 <= project.active {
                project.active += 1;
            }
        }
        for subject in &self.subjects {
            if project.subjects.iter().all(|other| other.id != subject.id) {
                project.subjects.push(subject.clone());
            }
        }
        project.split = project.split.or_else(|| self.split.clone());
        project
    }
}
