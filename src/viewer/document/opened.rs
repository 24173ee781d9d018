//! Something that is open, and how it stands to its file.

use std::path::{Path, PathBuf};

use super::id::ItemId;
use super::limits::FindingId;
use crate::diagnostic::{Blocked, Code, Issue};
use crate::split::{Split, SplitEvaluation};
use crate::viewer::motion::AnyPath;

/// One version of a file on the disk.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FileVersion {
    pub file: PathBuf,
    /// It differs from one version to the next. `None` if there is no such file.
    pub stamp: Option<String>,
}

/// What a file can hold.
pub trait Storable: Clone {
    /// Whether both would be saved alike.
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
    /// The versions that were last read or written: of its own file, and then of those that it refers to.
    pub sources: Vec<FileVersion>,
    /// What the reader had to say.
    pub warnings: Vec<Issue>,
    pub has_comments: bool,
    /// How near it is to the level's camera or the CSV that it was made from, if it was. Those are never saved over.
    pub import_summary: Option<String>,
    /// What the file or the example holds. `None` for what is new.
    pub saved: Option<T>,
    /// Whether the content differs from that.
    pub is_edited: bool,
    /// Its findings that are meant. A project keeps these, and its own file does not.
    pub dismissed: Vec<FindingId>,
}

pub fn name_of(file: &Path) -> String {
    file.file_name().unwrap_or(file.as_os_str()).to_string_lossy().into_owned()
}

impl<T: Clone> Opened<T> {
    /// It has never been saved.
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
        }
    }

    pub fn bundled(content: T, name: &str) -> Self {
        Self { saved: Some(content.clone()), is_edited: false, ..Self::fresh(content, name) }
    }

    /// As just read from `source` or written to it, with nothing to say about it.
    pub fn read(content: T, source: FileVersion) -> Self {
        Self {
            file: Some(source.file.clone()),
            sources: vec![source.clone()],
            ..Self::bundled(content, &name_of(&source.file))
        }
    }
}

impl<T> Opened<T> {
    /// The same file, unedited, as another type.
    pub fn holding<U: Clone>(self, content: U) -> Opened<U> {
        let Self { id, name, file, sources, warnings, has_comments, import_summary, dismissed, .. } = self;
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
            is_edited: false,
        }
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

    /// Counts `stored` as its file from now on, if the two have one key. The content stays.
    pub fn rebase(&mut self, stored: &Self) {
        if self.id == stored.id {
            let own = std::mem::replace(self, stored.clone());
            self.dismissed = own.dismissed;
            self.set(own.content);
        }
    }
}

impl Opened<AnyPath> {
    /// The reader's and the evaluator's issues that hold at every time.
    pub fn issues(&self) -> Vec<Issue> {
        let own = self.content.warnings().iter().map(|issue| issue.clone().in_file(&self.origin()));
        // An edit may have mended a late start since it was read.
        let holds = |issue: &&Issue| issue.code != Code::LateStart || self.content.camera().point(0).0 > 0.0;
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
        let all = |own: Vec<Issue>| {
            self.warnings.iter().cloned().chain(own.into_iter().map(|issue| issue.in_file(&self.origin()))).collect()
        };
        match players {
            Ok(evaluation) => Ok(SplitEvaluation { issues: all(evaluation.issues), ..evaluation }),
            Err(blocked) => Err(Blocked { issues: all(blocked.issues) }),
        }
    }
}

impl Code {
    /// Whether it says how a file was read. Such a note is told like a warning, but fails no check.
    pub(crate) fn is_note(self) -> bool {
        matches!(self, Self::AssumedEncoding | Self::LateStart | Self::AnimationLeftOut)
    }
}
