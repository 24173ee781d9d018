//! Files that were opened together, before they become part of the work.

use std::path::{Path, PathBuf};

use super::cast::Cast;
use super::clip::{SequenceClip, baking_clock};
use super::id::ItemId;
use super::level::OpenLevel;
use super::missing::Missing;
use super::opened::{Opened, sequence_id};
use super::project::Project;
use super::sequence::{Sequence, SequenceInput};
use super::soundtrack::Soundtrack;
use super::subject::{Follow, Subject};
use crate::diagnostic::Blocked;
use crate::split::Split;
use crate::stack::PathClock;
use crate::viewer::motion::AnyPath;
use crate::viewer::motion::moves::OnChange;

#[derive(Clone, Debug, Default)]
pub struct Batch {
    pub paths: Vec<Opened<AnyPath>>,
    /// Which of the paths is to be the active one.
    pub active: usize,
    /// Whether the batch's paths are added to the open paths instead of replacing them.
    pub joins: bool,
    pub split: Option<Opened<Split>>,
    pub levels: Vec<Opened<OpenLevel>>,
    /// The first animated camera in the levels. It becomes the path if no other path is open.
    pub camera: Option<Opened<AnyPath>>,
    /// If the batch has a project, it replaces everything that is open.
    pub project: Option<Opened<Project>>,
    /// The project's subjects, the paths that they walk, and what they stand for.
    pub subjects: Vec<Subject<ItemId>>,
    pub routes: Vec<Opened<AnyPath>>,
    pub cast: Cast,
    /// The project's clips, and what they show. They show nothing if a path was named beside the project.
    pub clips: Vec<SequenceClip>,
    pub sequence: Sequence,
    /// A sound that was named like any other file. It replaces a project's.
    pub sound: Option<Soundtrack>,
    pub missing: Missing,
}

/// The files of `levels`, and all the files that those name.
pub fn level_files(levels: &[Opened<OpenLevel>]) -> impl Iterator<Item = &Path> {
    levels.iter().flat_map(|level| &level.sources).map(|source| &*source.file)
}

/// The files of the subjects' models.
pub fn model_files<R>(subjects: &[Subject<R>]) -> impl Iterator<Item = &Path> {
    subjects.iter().filter_map(|subject| Some(&*subject.model()?.file))
}

impl Batch {
    /// Returns the files of the batch's levels and models. A project's levels are included even if they were not read.
    pub fn level_files(&self) -> impl Iterator<Item = &Path> {
        let of_project = self.project.iter().flat_map(|project| &project.content.levels);
        level_files(&self.levels).chain(of_project.map(|entry| &*entry.file)).chain(model_files(&self.subjects))
    }

    /// The project's file and the files that it names, except that of `own`.
    pub fn other_project_files(&self, own: Option<&Opened<AnyPath>>) -> Vec<PathBuf> {
        let real = |file: &Path| file.canonicalize().ok();
        let own = own.filter(|own| own.content.as_sequence().is_none()).and_then(|own| real(own.file.as_ref()?));
        let files =
            self.project.iter().flat_map(|project| project.file.as_deref().into_iter().chain(project.content.files()));
        files.filter(|file| real(file) != own).map(Path::to_owned).collect()
    }

    /// The time from each point to the next of the `.SPL` that `path` was made from, if that is in the batch too. Such
    /// a path has the `.SPL`'s id.
    pub fn segment_seconds_of_source(&self, path: &Opened<AnyPath>) -> Option<f64> {
        let mut loops = self.paths.iter().filter_map(|path| path.content.spl()).map(|spl| spl.config());
        loops.find(|config| config.id == path.content.camera().id()).map(|config| config.segment_seconds)
    }

    /// Whether opening this batch closes the open paths and starts another shot.
    pub fn replaces_paths(&self) -> bool {
        self.project.is_some() || (!self.paths.is_empty() && !self.joins)
    }

    pub fn follows(&self) -> &[Follow] {
        self.project.as_ref().map_or(&[], |project| &project.content.settings.follows)
    }

    /// Finds what each subject stands for, and gives the moves the subjects that they aim at.
    pub fn cast_subjects(&mut self) {
        let route_of = |id| self.routes.iter().find(|route| route.id == id).map(|route| &route.content);
        self.cast = self.cast.updated(&self.subjects, route_of, &self.levels);
        let clocks: Vec<_> = self.paths.iter().map(|path| self.clock_of(path)).collect();
        for (path, clock) in self.paths.iter_mut().zip(clocks) {
            self.cast.supply(path, clock, OnChange::KeepPoints);
        }
    }

    /// The first of the paths that is `path`, or that came from the same file.
    pub fn copy_of(&self, path: &Opened<AnyPath>) -> Option<&Opened<AnyPath>> {
        let real = |path: &Opened<AnyPath>| path.file.as_ref()?.canonicalize().ok();
        self.paths
            .iter()
            .find(|own| own.id == path.id || (own.name == path.name && real(own).is_some() && real(own) == real(path)))
    }

    /// The clock by which `path` is baked. A path that was named beside its project has that of the project's copy.
    pub fn clock_of(&self, path: &Opened<AnyPath>) -> PathClock {
        let copy = (!self.clips.is_empty()).then(|| self.copy_of(path)).flatten();
        copy.map_or(PathClock::OWN, |copy| baking_clock(&self.clips, copy.id))
    }

    /// Works out what the clips show.
    pub fn play_clips(&mut self) {
        let Some(project) = &self.project else { return };
        self.sequence = Sequence::of(SequenceInput {
            id: sequence_id(Some(project)),
            clips: &self.clips,
            paths: &self.paths,
            gameplay: project.content.settings.gameplay.as_ref(),
            split: self
                .split
                .as_ref()
                .filter(|split| split.file.is_some() || split.is_edited)
                .map(|split| &split.content),
            ridden: self.paths.get(self.active).map(|path| &path.content),
            cast: &self.cast,
            follows: self.follows(),
        });
    }

    /// What the batch stands for in a command: its sequence, or else its active path, or else a level's camera.
    pub fn shot(&self) -> Option<Opened<AnyPath>> {
        let sequence = self.sequence.as_opened(self.project.as_ref(), &self.paths, &self.clips);
        sequence.or_else(|| self.paths.get(self.active).or(self.camera.as_ref()).cloned())
    }

    /// Whether the batch has clips, but a path was named beside their project, and plays in their place.
    pub fn plays_path_alone(&self) -> bool {
        !self.clips.is_empty() && self.sequence.stacks.is_none() && self.sequence.faults.is_empty()
    }

    pub fn soundtrack(&self) -> Option<&Soundtrack> {
        self.sound.as_ref().or_else(|| self.project.as_ref()?.content.settings.sound.as_ref())
    }

    /// Fails if a subject or a node that is named does not exist, or if a clip cannot be played. The window opens such
    /// work, so that it can be mended.
    pub fn check_entries(&self) -> Result<(), Blocked> {
        let project = self.project.as_ref().map(Opened::origin);
        let mut issues = self.cast.errors(self.paths.iter(), self.follows(), project.as_deref());
        issues.extend(self.sequence.errors(self.project.as_ref()));
        if issues.is_empty() { Ok(()) } else { Err(Blocked { issues }) }
    }
}
