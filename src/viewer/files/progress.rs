//! How far work on another thread has come.

use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};

use crate::diagnostic::{Code, Issue};

/// How far a load or an export has come, and whether it is still wanted. Another thread may watch and cancel it.
#[derive(Debug, Default)]
pub struct Progress {
    share_bits: AtomicU32,
    is_cancelled: AtomicBool,
}

impl Progress {
    /// From 0 to 1, of the file being read.
    pub fn share(&self) -> f32 {
        f32::from_bits(self.share_bits.load(Ordering::Relaxed))
    }

    pub fn cancel(&self) {
        self.is_cancelled.store(true, Ordering::Relaxed);
    }

    /// Records how far the work has come, and says whether it is still wanted.
    pub fn reach(&self, share: f32) -> bool {
        self.share_bits.store(share.to_bits(), Ordering::Relaxed);
        !self.is_cancelled.load(Ordering::Relaxed)
    }

    /// Records `done` of `total` in a stage that spans `stage` of the whole. It is an error once cancelled.
    pub(super) fn step(&self, stage: [f32; 2], done: usize, total: usize) -> Result<(), Issue> {
        let share = stage[0] + (stage[1] - stage[0]) * (done as f32 / total.max(1) as f32).min(1.0);
        if self.reach(share) { Ok(()) } else { Err(Issue::new(Code::Unreadable, "loading was cancelled")) }
    }
}
