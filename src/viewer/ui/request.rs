//! The requests that the panels return to the application: editor commands, and operations on files.

use std::path::PathBuf;

use crate::split::Screen;
use crate::viewer::document::examples::Example;
use crate::viewer::document::{ItemId, Part};
use crate::viewer::editor::Command;

/// The reason for which the user is choosing a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    Open,
    /// Opening paths beside the open ones.
    Add,
    Save(Part),
    /// Importing a camera from a glTF or a CSV, as a rail beside the open paths.
    Import,
    /// Choosing the model that is drawn for the selected subject.
    Model,
    Sound,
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
    /// Converts a level's camera to a rail. The fields are the level's id and the camera's index in that level.
    TakeCamera(ItemId, usize),
    /// Does the same with each camera of a level.
    TakeCameras(ItemId),
    CancelLoading,
    ClosePath(ItemId),
    /// Exports the sequence or the active path in the format that the file's extension names, or as a video if settings
    /// are given.
    Export(PathBuf, Option<VideoSettings>),
    Screenshot,
    CancelExport,
    /// Saves every unsaved file, and the project if one is open.
    SaveAll,
    /// Saves each part to its own file, and asks for a file path if a part has none. Then performs the boxed request.
    Save(Vec<Part>, Option<Box<Request>>),
    SaveTo(Part, PathBuf, Option<Box<Request>>),
    /// Answers whether a file that changed on disk should replace the edits that were made to it here.
    TakeFromDisk(bool),
    /// Answers whether the recovery file that was offered should be opened (`true`) or deleted (`false`).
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
    /// The extension that is added to a file name that has none.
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
