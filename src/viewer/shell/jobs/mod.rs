//! Work that the window and the commands use: background jobs, reviews, and drawing pictures without a window. This
//! file also defines `Launch`, which the command line hands to the window.

pub mod background;
pub mod check;
mod measures;
pub mod pictures;
pub mod review;

use crate::split::Screen;
use crate::viewer::document::Work;
use crate::viewer::document::view::{Quality, ViewKind};
use crate::viewer::editor::Notice;
use crate::viewer::files::LoadOptions;

/// The files and settings that the window starts with.
pub struct Launch {
    pub work: Work,
    /// Files to load after the window has opened, because levels can be slow to read.
    pub later: Vec<std::path::PathBuf>,
    /// Explains why some of the requested files are not in `work`.
    pub notice: Option<Notice>,
    /// The options for every file that is opened, at launch or later.
    pub options: LoadOptions,
    pub view: Option<ViewKind>,
    /// `None` chooses a quality that suits the adapter.
    pub quality: Option<Quality>,
    /// The window's size in logical pixels. `None` restores its last size.
    pub window_size: Option<Screen>,
    /// If set, the window starts paused at this time, in seconds.
    pub paused_at: Option<f64>,
}
