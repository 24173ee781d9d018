//! The files of a project that could not be opened. Saving the project keeps their entries.

use std::path::Path;

use super::level::{OpenLevel, Placement};
use super::opened::Opened;
use super::project::{Entry, Project};
use super::subject::Subject;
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

impl Missing {
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        let levels = self.levels.iter().map(|(_, entry)| &*entry.file);
        let paths = self.paths.iter().map(|(_, entry)| &*entry.file);
        let routes = self.subjects.iter().filter_map(|subject| Some(&*subject.route()?.file));
        levels.chain(paths).chain(routes).chain(self.split.iter().map(|entry| &*entry.file))
    }

    /// Gives `level` the placement that the project has for it, if it was missing until now.
    pub fn restore_level(&mut self, level: &mut Opened<OpenLevel>) {
        if let Some((_, entry)) = self.levels.iter().find(|(_, entry)| Some(&entry.file) == level.file.as_ref()) {
            level.content.placement = Placement { scene: level.content.placement.scene, ..entry.settings.clone() };
        }
        level.file.iter().for_each(|file| self.forget(file));
    }

    /// Gives `path` the settings, dismissals and watches that the project has for it, if it was missing until now.
    pub fn restore_path(&mut self, path: &mut Opened<AnyPath>) {
        if let Some((_, entry)) = self.paths.iter().find(|(_, entry)| Some(&entry.file) == path.file.as_ref()) {
            let draft = match path.content.draft() {
                UncheckedPath::Spl(config, points) => entry.settings.spl(config.id, points),
                rail @ UncheckedPath::Rail(_) => rail,
            };
            AnyPath::new(draft, entry.settings.scale).into_iter().for_each(|content| path.set(content));
            path.dismissed.clone_from(&entry.dismissed);
            path.watches.clone_from(&entry.watches);
        }
        path.file.iter().for_each(|file| self.forget(file));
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
