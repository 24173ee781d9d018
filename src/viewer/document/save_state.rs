//! Which parts of the work can be saved, and which of them have changes that are not.

use std::path::Path;

use super::id::ItemId;
use super::opened::{FileVersion, Opened, Storable};
use super::project::Project;
use super::view::ViewSettings;
use super::work::Work;
use crate::diagnostic::Issue;

/// Something that can be saved.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    Path(ItemId),
    Split,
    Project,
}

/// A [`Part`]'s file, and whether the part has changes that are not saved to it.
pub struct SaveState<'a> {
    pub name: &'a str,
    pub file: Option<&'a Path>,
    pub source: Option<&'a FileVersion>,
    pub has_comments: bool,
    pub warnings: &'a [Issue],
    pub is_unsaved: bool,
}

impl<T> Opened<T> {
    fn save_state(&self) -> SaveState<'_> {
        SaveState {
            name: &self.name,
            file: self.file.as_deref(),
            source: self.sources.first(),
            has_comments: self.has_comments,
            warnings: &self.warnings,
            is_unsaved: self.is_edited,
        }
    }
}

impl Work {
    /// Returns the save state of `part`, or `None` for a path that is no longer open.
    pub fn save_state(&self, part: Part) -> Option<SaveState<'_>> {
        Some(match (part, &self.project) {
            (Part::Path(id), _) => self.path(id)?.save_state(),
            (Part::Split, _) => self.split.save_state(),
            (Part::Project, Some(project)) => {
                let is_saved = |saved: &Project| saved.is_stored_like(&self.as_project(ViewSettings::default()));
                SaveState { is_unsaved: !project.saved.as_ref().is_some_and(is_saved), ..project.save_state() }
            }
            // With no project open, settings and dismissed findings count as unsaved, because only a project can store
            // them.
            (Part::Project, None) => SaveState {
                name: "untitled.flyrail",
                file: None,
                source: None,
                has_comments: false,
                warnings: &[],
                is_unsaved: self.has_edited_settings
                    || self.settings.are_of_a_shot()
                    || !self.split.dismissed.is_empty()
                    || !self.subjects.is_empty()
                    || !self.clips.is_empty()
                    || self.paths.iter().any(|path| !path.dismissed.is_empty()),
            },
        })
    }

    /// Returns every part that can be saved. The project comes last, because it names the files of the others.
    pub fn parts(&self) -> impl Iterator<Item = Part> {
        self.paths.iter().map(|path| Part::Path(path.id)).chain([Part::Split, Part::Project])
    }

    /// Whether `part` has unsaved changes, or is an import that is in no file yet.
    pub fn awaits_saving(&self, part: Part) -> bool {
        match part {
            Part::Path(id) => self.path(id).is_some_and(Opened::awaits_saving),
            Part::Split | Part::Project => self.save_state(part).is_some_and(|state| state.is_unsaved),
        }
    }

    pub fn unsaved(&self) -> Vec<Part> {
        self.parts().filter(|&part| self.save_state(part).is_some_and(|state| state.is_unsaved)).collect()
    }

    /// Whether split A has edits that are neither in the current split nor in the saved one.
    pub fn is_kept_unsaved(&self) -> bool {
        let kept = self.kept_split.as_ref().filter(|kept| kept.is_edited).map(|kept| &kept.content);
        kept.is_some_and(|kept| *kept != self.split.content && Some(kept) != self.split.saved.as_ref())
    }

    pub fn is_all_saved(&self) -> bool {
        self.unsaved().is_empty() && !self.is_kept_unsaved()
    }
}
