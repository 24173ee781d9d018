//! Saves paths, splits and projects, and warns the user first if a save would lose anything.

use std::path::{Path, PathBuf};

use super::Session;
use crate::diagnostic::{Code, printable};
use crate::rail::RailConfig;
use crate::viewer::document::{Part, Stored, level_files, model_files, name_of};
use crate::viewer::editor::{Edit, Notice, UNTITLED};
use crate::viewer::files::disk::{self, is_same_file};
use crate::viewer::files::save;
use crate::viewer::ui::{Purpose, Request};

/// What the user has already agreed to.
#[derive(Clone, Copy, PartialEq)]
pub enum Consent {
    None,
    ToReplace,
    All,
    /// The user agreed, but the file has changed since the question was asked.
    Outdated,
}

impl Session {
    /// The paths and the split that have no file yet. A project refers to them by file, so they must be saved before
    /// it.
    pub(super) fn needed_by_project(&self) -> Vec<Part> {
        let work = self.editor.document.work();
        let is_named = |part: Part| matches!(part, Part::Path(_)) || (part == Part::Split && work.has_own_split());
        work.parts()
            .filter(|&part| is_named(part) && work.save_state(part).is_some_and(|state| state.file.is_none()))
            .collect()
    }

    /// Saves every part that needs it. Besides edited parts, that includes imported paths, parts whose file was
    /// deleted, and an open project, which stores the view.
    pub(super) fn save_all(&mut self) {
        let work = self.editor.document.work();
        let unsaved = self.only_here();
        let is_due = |&part: &Part| {
            unsaved.contains(&part)
                || matches!(part, Part::Path(id) if work.path(id).is_some_and(|path| path.import_summary.is_some()))
                || work
                    .save_state(part)
                    .and_then(|state| state.file)
                    .is_some_and(|file| part == Part::Project || !file.exists())
        };
        match work.parts().filter(is_due).collect::<Vec<_>>() {
            parts if parts.is_empty() => self.status.message = Some("There is nothing new to save.".to_owned()),
            parts => self.save_each(parts, None),
        }
    }

    pub(super) fn save_each(&mut self, mut parts: Vec<Part>, then: Option<Box<Request>>) {
        if parts.first() == Some(&Part::Project) {
            parts.splice(..0, self.needed_by_project());
        }
        let Some((&part, rest)) = parts.split_first() else {
            return then.into_iter().for_each(|then| self.handle(*then));
        };
        let then = if rest.is_empty() { then } else { Some(Box::new(Request::Save(rest.to_vec(), then))) };
        match self.editor.document.work().save_state(part).and_then(|state| state.file) {
            Some(file) => self.save_to(part, file.to_owned(), then, Consent::None),
            None => self.browse(Purpose::Save(part), then),
        }
    }

    /// The warnings to show before `part` is written to `file`.
    fn doubts(&self, part: Part, file: &Path, consent: Consent) -> Vec<String> {
        let document = &self.editor.document;
        let name = printable(&file.to_string_lossy());
        let Some(state) = document.work().save_state(part).filter(|_| consent != Consent::All) else {
            return Vec::new();
        };
        let replaces = consent != Consent::ToReplace && file.is_file();
        let own = state.source.filter(|source| is_same_file(&source.file, file));
        let path = if let Part::Path(id) = part { document.work().path(id) } else { None };
        let doubts = [
            (consent == Consent::Outdated && replaces, "The file changed while you were being asked.".to_owned()),
            (replaces && own.is_none(), format!("{name} exists, and will be replaced.")),
            (
                replaces && own.is_some_and(|own| disk::version(&own.file) != *own),
                format!("{name} has changed on the disk, and that version will be replaced."),
            ),
            (
                own.is_some() && state.warnings.iter().any(|issue| issue.code == Code::AssumedEncoding),
                format!(
                    "{name} is not UTF-8, so its encoding had to be assumed. Any name that looks wrong here will be saved that way. \
                     To keep those names, save this under another name, or first save the file as UTF-8 in a text editor."
                ),
            ),
            (
                state.has_comments && state.file.is_some(),
                format!("The comments in {} are not saved.", printable(state.name)),
            ),
            (
                path.is_some_and(|path| path.warnings.iter().any(|issue| issue.code == Code::ExtraPoints)),
                "The points beyond its count are not saved.".to_owned(),
            ),
            (
                part == Part::Split && self.editor.moment().split_error().is_some(),
                "This split has an error, and shows no views.".to_owned(),
            ),
        ];
        doubts.into_iter().filter(|doubt| doubt.0).map(|doubt| doubt.1).collect()
    }

    pub(super) fn save_to(&mut self, part: Part, file: PathBuf, then: Option<Box<Request>>, consent: Consent) {
        let work = self.editor.document.work();
        let name = printable(&file.to_string_lossy());
        let not_saved = |cause: &dyn std::fmt::Display| {
            let detail =
                format!("{name}: {cause}\nYour changes are still here, and any file of that name is as it was.");
            Some(Notice { title: "The file was not saved".to_owned(), detail })
        };
        let others = work.parts().filter(|&other| other != part).filter_map(|other| work.save_state(other)?.file);
        if others
            .chain(level_files(&work.levels))
            .chain(model_files(&work.subjects))
            .chain(work.settings.sound.iter().map(|track| &*track.file))
            .any(|open| is_same_file(open, &file))
        {
            self.editor.notice = not_saved(&"something else that is open comes from it; choose another name");
            return;
        }
        let version = disk::version(&file);
        let doubts = self.doubts(part, &file, consent);
        if !doubts.is_empty() {
            let answer = ("Save", Request::SaveTo(part, file, then).confirmed());
            return self.ask_to_replace(version, "Save anyway?", doubts.join(" "), answer);
        }
        self.name_new_rail(part, &file);
        match save::save(self.editor.document.work(), self.editor.view_settings(), part, &file) {
            Ok(stored) => {
                let is_of_project =
                    self.editor.document.work().project.is_some() && !matches!(stored, Stored::Project(_));
                self.editor.rebase(|work| work.rebase(&stored));
                self.editor.notice = None;
                self.reloading.mended(&stored);
                self.remember(Vec::from_iter((!is_of_project).then_some(file)));
                // The follow-up request may save more files, and one message names them all.
                let is_first = self.saved_names.is_empty();
                self.saved_names.push(name.clone());
                if let Some(then) = then {
                    self.handle(*then);
                }
                if is_first {
                    self.status.message = Some(format!("Saved {}", std::mem::take(&mut self.saved_names).join(", ")));
                }
            }
            Err(error) => self.editor.notice = not_saved(&error),
        }
    }

    /// When a new rail is first saved, sets its id to the file's name. The game refers to the rail by that id.
    fn name_new_rail(&mut self, part: Part, file: &Path) {
        let is_new =
            self.editor.document.active().is_some_and(|path| Part::Path(path.id) == part && path.file.is_none());
        if let Some(rail) = self.editor.document.rail().filter(|rail| is_new && rail.config.id == UNTITLED) {
            let config = RailConfig { id: disk::bare_name(&name_of(file)).to_owned(), ..rail.config.clone() };
            self.editor.apply(Edit::SetRailConfig(config));
        }
    }

    /// Saves each edited path or split under a new name, after the window has failed. Returns a message that says
    /// where.
    pub fn rescue(&self) -> String {
        let work = self.editor.document.work();
        work.unsaved().into_iter().filter(|&part| part != Part::Project).map(|part| save::rescue(work, part)).collect()
    }
}
