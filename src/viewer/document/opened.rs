//! An open path, split, level or project, together with its file and whether it has unsaved edits.

use std::path::{Path, PathBuf};

use super::dismissal::Dismissal;
use super::id::ItemId;
use super::subject::Watch;
use crate::diagnostic::{Blocked, Code, Issue};
use crate::format::moves::{bake_command, stale_warning};
use crate::split::{Split, SplitEvaluation};
use crate::viewer::motion::AnyPath;

/// One version of a file on the disk.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FileVersion {
    pub file: PathBuf,
    /// A value that differs from one version of the file to the next. It is `None` if the file does not exist.
    pub stamp: Option<String>,
}

/// Content that can be saved to a file.
pub trait Storable: Clone {
    /// Whether saving the two values would store the same content.
    fn is_stored_like(&self, other: &Self) -> bool;
}

impl Storable for Split {
    fn is_stored_like(&self, other: &Self) -> bool {
        self == other
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Opened<T> {
    pub content: T,
    pub id: ItemId,
    /// The file's name, without its folder.
    pub name: String,
    /// `None` for a bundled example, and for what is imported or new.
    pub file: Option<PathBuf>,
    /// The versions that were last read or written. The item's own file comes first, followed by the files that it
    /// refers to.
    pub sources: Vec<FileVersion>,
    /// The warnings and notes from reading the file.
    pub warnings: Vec<Issue>,
    pub has_comments: bool,
    /// For a path imported from a level's camera or a CSV, this says how closely the path matches its source. The
    /// source is never overwritten.
    pub import_summary: Option<String>,
    /// The content of the file or the bundled example. It is `None` for a new item.
    pub saved: Option<T>,
    /// Whether `content` differs from `saved`.
    pub is_edited: bool,
    /// The findings that the user has dismissed as intentional. They are stored in the project, not in the item's own
    /// file.
    pub dismissed: Vec<Dismissal>,
    /// The subjects that a path should keep in sight. They are stored in the project too.
    pub watches: Vec<Watch>,
    /// The project that a path was opened with.
    pub project_file: Option<PathBuf>,
    /// Whether a path is a level's camera that came along with the level, because no path was named.
    pub came_with_level: bool,
}

pub fn name_of(file: &Path) -> String {
    file.file_name().unwrap_or(file.as_os_str()).to_string_lossy().into_owned()
}

/// The id that the sequence of `project` has as a rail.
pub(super) fn sequence_id<T>(project: Option<&Opened<T>>) -> &str {
    project.and_then(|project| project.name.split('.').find(|part| !part.trim().is_empty())).unwrap_or("sequence")
}

impl<T: Clone> Opened<T> {
    /// Creates a new item that has never been saved.
    pub fn fresh(content: T, name: &str) -> Self {
        Self {
            content,
            id: ItemId::unique(),
            name: name.to_owned(),
            file: None,
            sources: Vec::new(),
            warnings: Vec::new(),
            has_comments: false,
            import_summary: None,
            saved: None,
            is_edited: true,
            dismissed: Vec::new(),
            watches: Vec::new(),
            project_file: None,
            came_with_level: false,
        }
    }

    pub fn bundled(content: T, name: &str) -> Self {
        Self { saved: Some(content.clone()), is_edited: false, ..Self::fresh(content, name) }
    }

    /// Creates an item that has just been read from `source` or written to it, with no warnings.
    pub fn read(content: T, source: FileVersion) -> Self {
        Self {
            file: Some(source.file.clone()),
            sources: vec![source.clone()],
            ..Self::bundled(content, &name_of(&source.file))
        }
    }
}

impl<T> Opened<T> {
    /// Returns an unedited item for the same file, with `content` of another type.
    pub fn holding<U: Clone>(self, content: U) -> Opened<U> {
        let Self {
            id,
            name,
            file,
            sources,
            warnings,
            has_comments,
            import_summary,
            dismissed,
            watches,
            project_file,
            ..
        } = self;
        Opened {
            saved: Some(content.clone()),
            content,
            id,
            name,
            file,
            sources,
            warnings,
            has_comments,
            import_summary,
            dismissed,
            watches,
            project_file,
            came_with_level: false,
            is_edited: false,
        }
    }

    /// Whether Ctrl+S has something to write: edits, or an import that is in no file yet.
    pub fn awaits_saving(&self) -> bool {
        self.is_edited || self.import_summary.is_some()
    }

    /// The file as the user named it.
    pub fn origin(&self) -> String {
        self.file.as_ref().map_or_else(|| self.name.clone(), |file| file.to_string_lossy().into_owned())
    }
}

impl<T: Storable> Opened<T> {
    pub fn set(&mut self, content: T) {
        self.is_edited = !self.saved.as_ref().is_some_and(|saved| saved.is_stored_like(&content));
        self.content = content;
    }

    /// Makes `stored` this item's saved state, if the two have the same id. The item keeps its current content.
    pub fn rebase(&mut self, stored: &Self) {
        if self.id == stored.id {
            let own = std::mem::replace(self, stored.clone());
            self.dismissed = own.dismissed;
            self.watches = own.watches;
            self.project_file = own.project_file;
            self.set(own.content);
        }
    }
}

impl Opened<AnyPath> {
    /// Returns the issues from the reader and the evaluator that do not depend on the time.
    pub fn issues(&self) -> Vec<Issue> {
        let own = self.content.warnings().iter().map(|issue| issue.clone().in_file(&self.origin()));
        // An edit may have mended a late start since the file was read, and undo may have brought back a stale bake.
        let holds = |issue: &&Issue| match issue.code {
            Code::LateStart => self.content.camera().point(0).0 > 0.0,
            code => code != Code::StaleBake,
        };
        let stale = |rail| {
            let (file, project) = (self.origin(), self.project_file.as_deref().map(Path::to_string_lossy));
            if self.content.has_unplayed_keys() {
                return stale_warning(rail, &file, project.as_deref()).in_file(&file);
            }
            let message = format!(
                "a subject that the move aims at has changed since the bake, so the points are played as they are. To \
                 make them again, run {}",
                bake_command(rail, &file, project.as_deref())
            );
            Issue::new(Code::StaleBake, message).in_file(&file)
        };
        let own = own.chain(self.content.rail().filter(|_| self.content.has_stale_bake()).map(stale));
        self.warnings.iter().filter(holds).cloned().chain(own).collect()
    }
}

impl Storable for AnyPath {
    fn is_stored_like(&self, other: &Self) -> bool {
        self.is_copy_of(other)
            || match (self, other) {
                (Self::Spl(a), Self::Spl(b)) => a.points() == b.points(),
                _ => self.rail() == other.rail(),
            }
    }
}

impl Opened<Split> {
    /// The split's evaluation, with the reader's issues too, and with the file's name on each issue.
    pub fn with_own_issues(&self, players: Result<SplitEvaluation, Blocked>) -> Result<SplitEvaluation, Blocked> {
        let in_a_file = |issue: Issue| if issue.file.is_some() { issue } else { issue.in_file(&self.origin()) };
        let all = |own: Vec<Issue>| self.warnings.iter().cloned().chain(own.into_iter().map(in_a_file)).collect();
        match players {
            Ok(evaluation) => Ok(SplitEvaluation { issues: all(evaluation.issues), ..evaluation }),
            Err(blocked) => Err(Blocked { issues: all(blocked.issues) }),
        }
    }
}
