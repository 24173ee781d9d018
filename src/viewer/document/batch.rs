//! Files that were opened together, before they become part of the work.

use std::path::Path;

use super::cast::Cast;
use super::id::ItemId;
use super::level::OpenLevel;
use super::missing::Missing;
use super::opened::Opened;
use super::project::Project;
use super::subject::{Follow, Subject};
use crate::diagnostic::Blocked;
use crate::split::Split;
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
        for path in &mut self.paths {
            self.cast.supply(path, OnChange::KeepPoints);
        }
    }

    /// Fails if a subject or a node that is named does not exist. The window opens such work, so that it can be mended.
    pub fn check_subjects(&self) -> Result<(), Blocked> {
        let issues =
            self.cast.errors(self.paths.iter(), self.follows(), self.project.as_ref().map(Opened::origin).as_deref());
        if issues.is_empty() { Ok(()) } else { Err(Blocked { issues }) }
    }
}
