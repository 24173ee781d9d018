//! Loading on another thread.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use super::load::{self, LoadOptions};
use crate::diagnostic::{Blocked, Code, Issue};
use crate::document::Batch;
use crate::format::level::Progress;

/// Dropping it cancels the load, and its result is never seen.
pub struct Loading {
    pub files: Vec<PathBuf>,
    progress: Arc<Progress>,
    result: Receiver<Result<Batch, Blocked>>,
}

impl Loading {
    pub fn start(files: Vec<PathBuf>, options: LoadOptions) -> Self {
        let (sender, result) = mpsc::channel();
        let progress = Arc::new(Progress::default());
        let (own_files, own_progress) = (files.clone(), Arc::clone(&progress));
        std::thread::spawn(move || _ = sender.send(load::files(&own_files, options, &own_progress)));
        Self { files, progress, result }
    }

    /// Of the file being read, from 0 to 1.
    pub fn share(&self) -> f32 {
        self.progress.share()
    }

    /// The result, if it comes within `patience`.
    pub fn finish(&self, patience: Duration) -> Option<Result<Batch, Blocked>> {
        match self.result.recv_timeout(patience) {
            Ok(result) => Some(result),
            Err(RecvTimeoutError::Timeout) => None,
            Err(RecvTimeoutError::Disconnected) => {
                Some(Err(Issue::new(Code::Unreadable, "loading stopped unexpectedly").into()))
            }
        }
    }
}

impl Drop for Loading {
    fn drop(&mut self) {
        self.progress.cancel();
    }
}
