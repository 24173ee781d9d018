//! What the user has asked for.

use std::path::PathBuf;

use crate::split::Screen;
use crate::viewer::document::examples::Example;
use crate::viewer::document::{ItemId, Part};
use crate::viewer::editor::Command;

/// What a file is being chosen for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    Open,
    /// Opening paths beside the open ones.
    Add,
    Save(Part),
    /// A camera from a glTF or a CSV, as a rail beside the open ones.
    Import,
    Export,
    Video(VideoSettings),
}

impl Purpose {
    pub fn writes(self) -> bool {
        matches!(self, Self::Save(_) | Self::Export | Self::Video(_))
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Request {
    Edit(Command),
    New,
    /// Choose a file in the system's dialog.
    Browse(Purpose),
    /// Choose a file by typing its path.
    Type(Purpose),
    Typed(Purpose, String),
    Open(Vec<PathBuf>),
    Add(Vec<PathBuf>),
    OpenExample(&'static Example),
    Import(Vec<PathBuf>),
    /// Makes a rail of a level's camera. It has the level, and the camera's index there.
    TakeCamera(ItemId, usize),
    CancelLoading,
    ClosePath(ItemId),
    /// The active path, in the format of the file's extension; or a video of it.
    Export(PathBuf, Option<VideoSettings>),
    Screenshot,
    CancelExport,
    /// Saves all that is unsaved, and the project if one is open.
    SaveAll,
    /// Saves each part to its own file, asking for one where there is none, and then does what comes after.
    Save(Vec<Part>, Option<Box<Request>>),
    SaveTo(Part, PathBuf, Option<Box<Request>>),
    /// Whether a file that changed on the disk is to replace the edits that were made to it here.
    TakeFromDisk(bool),
    /// Whether the unsaved work that was offered is to be opened, or else deleted.
    Recover(bool),
    /// Gives the clipboard's text to the panels, as Ctrl+V does.
    Paste,
    Quit,
    CancelExportsAndQuit,
    /// The user has been told what the request would lose, and wants it anyway.
    Confirmed(Box<Request>),
}

impl Request {
    pub fn confirmed(self) -> Self {
        Self::Confirmed(Box::new(self))
    }
}

/// The requests of one frame.
#[derive(Default)]
pub(super) struct Requests(pub Vec<Request>);

impl Requests {
    pub fn ask(&mut self, request: Request) {
        self.0.push(request);
    }

    pub fn edit(&mut self, command: impl Into<Command>) {
        self.0.push(Request::Edit(command.into()));
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct VideoSettings {
    /// For a file that is given none.
    pub extension: &'static str,
    pub size: Screen,
    pub burns_in: bool,
    pub has_guides: bool,
    pub is_draft: bool,
}

impl Default for VideoSettings {
    fn default() -> Self {
        Self { extension: "mp4", size: Screen::new(1280, 720), burns_in: false, has_guides: false, is_draft: false }
    }
}
