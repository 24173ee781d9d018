//! Work that the window and the commands share: loading, reviewing, saving, converting, and making pictures and videos.

pub mod background;
pub mod check;
pub mod pictures;
pub mod review;

use crate::split::Screen;
use crate::viewer::document::Batch;
use crate::viewer::document::view::{Quality, ViewKind};
use crate::viewer::editor::Notice;
use crate::viewer::files::LoadOptions;

/// What the window starts with.
pub struct Launch {
    pub batch: Batch,
    /// These load once the window is open, since levels may take a while.
    pub later: Vec<std::path::PathBuf>,
    /// Why files that were asked for are not in the batch.
    pub notice: Option<Notice>,
    /// For each file that is opened, now or later.
    pub options: LoadOptions,
    pub view: Option<ViewKind>,
    /// `None` to suit the adapter.
    pub quality: Option<Quality>,
    /// In points. `None` for the size that it last had.
    pub window_size: Option<Screen>,
    /// A time to start paused at.
    pub paused_at: Option<f64>,
}
