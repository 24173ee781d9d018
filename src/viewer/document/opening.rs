//! Joins work that has just been read to the work that is open, and lists the files that work uses.

use std::path::{Path, PathBuf};

use super::clip::ClipPath;
use super::hud::Hud;
use super::id::ItemId;
use super::level::OpenLevel;
use super::opened::Opened;
use super::soundtrack::Soundtrack;
use super::work::{Stored, Work};
use crate::viewer::motion::AnyPath;

/// What becomes of the open paths when others are opened.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OpenPaths {
    Close,
    Stay,
}

/// The files of `levels`, and all the files that those name.
pub fn level_files(levels: &[Opened<OpenLevel>]) -> impl Iterator<Item = &Path> {
    levels.iter().flat_map(|level| &level.sources).map(|source| &*source.file)
}

impl Work {
    /// Opens `new` work in this one. A project replaces everything. Otherwise its paths replace or join the open ones,
    /// its split, its HUD and its sound replace these, and its levels join the open levels.
    pub fn open(&mut self, mut new: Self, open_paths: OpenPaths) {
        if new.project.is_some() {
            // A recovery file may stand for work that had no project.
            new.project.take_if(|project| project.file.is_none() && project.saved.is_none());
            *self = new;
            return self.tidy();
        }
        if new.closes_shot(open_paths) {
            self.close_shot();
        } else if !new.levels.is_empty() {
            self.close_examples();
        }
        new.paths.retain(|path| !path.came_with_level || self.paths.is_empty());
        self.join(new);
        self.tidy();
    }

    /// Adds files that are in no project. The first of their paths becomes the one that the work opens on.
    pub fn join(&mut self, new: Self) {
        if new.brings_split() {
            self.split = new.split;
            self.missing.restore_split(&mut self.split);
        }
        self.settings.sound = new.settings.sound.or(self.settings.sound.take());
        if new.settings.hud.is_some() {
            (self.settings.hud, self.hud_images) = (new.settings.hud, new.hud_images);
        }
        for (index, mut path) in new.paths.into_iter().enumerate() {
            let place = self.missing.restore_path(&mut path, &mut self.subjects);
            // A file that is already open is not opened again, because the two copies would overwrite each other when
            // saved.
            let id = self.copy_of(&path).map_or(path.id, |open| open.id);
            if index == 0 {
                self.opening_path = Some(id);
            }
            if let Some(missing) = path.file.clone().map(ClipPath::Missing) {
                let waiting = self.clips.iter_mut().filter(|clip| clip.path == missing);
                waiting.for_each(|clip| clip.path = ClipPath::Open(id));
            }
            if self.path(id).is_none() {
                self.paths.insert(place.unwrap_or(usize::MAX).min(self.paths.len()), path);
            }
        }
        for mut level in new.levels {
            let place = self.missing.restore_level(&mut level).unwrap_or(usize::MAX).min(self.levels.len());
            match self.levels.iter().find(|open| open.file == level.file) {
                Some(open) => self.rebase(&Stored::Level(Opened { id: open.id, ..level })),
                None => self.levels.insert(place, level),
            }
        }
    }

    /// Closes any unedited bundled example, because it was not made for the user's level.
    fn close_examples(&mut self) {
        if self.project.as_ref().is_some_and(|project| project.file.is_none()) && self.is_all_saved() {
            self.close_shot();
        }
        let mut paths = std::mem::take(&mut self.paths);
        paths.retain(|path| {
            path.file.is_some() || path.is_edited || path.import_summary.is_some() || self.walker_of(path.id).is_some()
        });
        self.paths = paths;
    }

    /// Whether opening this work closes the open paths and starts another shot.
    pub fn closes_shot(&self, open_paths: OpenPaths) -> bool {
        self.project.is_some() || (open_paths == OpenPaths::Close && self.named_paths().next().is_some())
    }

    /// Whether opening this work replaces the open split.
    pub fn brings_split(&self) -> bool {
        self.split.id != ItemId::STAND_IN
    }

    /// The paths that were asked for, which leaves out a camera that only came along with its level.
    pub fn named_paths(&self) -> impl Iterator<Item = &Opened<AnyPath>> {
        self.paths.iter().filter(|path| !path.came_with_level)
    }

    /// The sound, unless it is the one that the project names.
    pub fn named_sound(&self) -> Option<&Soundtrack> {
        let of_project = self.project.as_ref().and_then(|project| project.content.settings.sound.as_ref());
        self.settings.sound.as_ref().filter(|&track| Some(track) != of_project)
    }

    /// The open path that is `path`, or that came from the same file, however its file path is spelt.
    pub fn copy_of(&self, path: &Opened<AnyPath>) -> Option<&Opened<AnyPath>> {
        let real = |file: &PathBuf| file.canonicalize().ok();
        let is_same = |(a, b): (&PathBuf, &PathBuf)| {
            a == b || (a.file_name() == b.file_name() && real(a).is_some() && real(a) == real(b))
        };
        self.paths
            .iter()
            .find(|own| own.id == path.id || own.file.as_ref().zip(path.file.as_ref()).is_some_and(is_same))
    }

    /// The files of the levels, of the subjects' models and of the HUD's images. A project's are included even if they
    /// were not read.
    pub fn level_files(&self) -> impl Iterator<Item = &Path> {
        let of_project = self.project.iter().flat_map(|project| &project.content.levels).map(|entry| &*entry.file);
        let models = self.subjects.iter().filter_map(|subject| Some(&*subject.model()?.file));
        level_files(&self.levels).chain(of_project).chain(models).chain(self.settings.hud.iter().flat_map(Hud::files))
    }

    /// The project's file and the files that it names, except that of `own`.
    pub fn other_project_files(&self, own: Option<&Opened<AnyPath>>) -> Vec<PathBuf> {
        let real = |file: &Path| file.canonicalize().ok();
        let own = own.and_then(|own| real(own.file.as_ref()?));
        let files =
            self.project.iter().flat_map(|project| project.file.as_deref().into_iter().chain(project.content.files()));
        files.filter(|file| real(file) != own).map(Path::to_owned).collect()
    }

    /// Says so if the work has a level that the review cannot test.
    pub fn note_on_untested_levels(&self) -> Option<&'static str> {
        if self.levels.iter().any(|level| !level.content.placement.is_visible) {
            Some("a level is hidden in the project, so it was not tested for collisions")
        } else if !self.missing.levels.is_empty() {
            Some("a level of the project was not opened, so it was not tested for collisions")
        } else {
            None
        }
    }
}
