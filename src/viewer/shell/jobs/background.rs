//! Runs work on another thread, with progress reports and cancellation.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use crate::diagnostic::{Blocked, Code, Issue};
use crate::viewer::files::Progress;

/// A handle to work on another thread. Dropping the handle cancels the work and discards its result.
pub struct Job<T> {
    progress: Arc<Progress>,
    result: Receiver<Result<T, Blocked>>,
}

impl<T: Send + 'static> Job<T> {
    pub fn start(work: impl FnOnce(&Progress) -> Result<T, Blocked> + Send + 'static) -> Self {
        let (sender, result) = mpsc::channel();
        let progress = Arc::new(Progress::default());
        let own_progress = Arc::clone(&progress);
        std::thread::spawn(move || _ = sender.send(work(&own_progress)));
        Self { progress, result }
    }

    /// The fraction of the work that is done, from 0 to 1.
    pub fn share(&self) -> f32 {
        self.progress.share()
    }

    /// Asks the work to stop. The result still arrives, once the work has cleaned up.
    pub fn cancel(&self) {
        self.progress.cancel();
    }

    /// Waits up to `patience` for the result. Returns `None` if the work is still running.
    pub fn finish(&self, patience: Duration) -> Option<Result<T, Blocked>> {
        match self.result.recv_timeout(patience) {
            Ok(result) => Some(result),
            Err(RecvTimeoutError::Timeout) => None,
            Err(RecvTimeoutError::Disconnected) => {
                Some(Err(Issue::new(Code::Unreadable, "the work stopped unexpectedly").into()))
            }
        }
    }
}

impl<T> Drop for Job<T> {
    fn drop(&mut self) {
        self.progress.cancel();
    }
}
