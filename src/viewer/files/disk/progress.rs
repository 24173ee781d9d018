//! Progress reporting and cancellation for work that runs on another thread.

use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};

use crate::diagnostic::{Code, Issue};

/// How far a load or an export has come, and whether it is still wanted. Another thread may watch and cancel it.
#[derive(Debug, Default)]
pub struct Progress {
    share_bits: AtomicU32,
    is_cancelled: AtomicBool,
}

impl Progress {
    /// Returns the fraction of the work that is done, from 0 to 1. In a load, it refers to the file that is being read.
    pub fn share(&self) -> f32 {
        f32::from_bits(self.share_bits.load(Ordering::Relaxed))
    }

    pub fn cancel(&self) {
        self.is_cancelled.store(true, Ordering::Relaxed);
    }

    /// Records the fraction of the work that is done. Returns false if the work has been cancelled.
    pub fn reach(&self, share: f32) -> bool {
        self.share_bits.store(share.to_bits(), Ordering::Relaxed);
        !self.is_cancelled.load(Ordering::Relaxed)
    }

    /// Records that `done` of `total` steps of a stage are finished. `stage` holds the fractions of the whole work at
    /// which the stage starts and ends. Returns an error if the work has been cancelled.
    pub fn step(&self, stage: [f32; 2], done: usize, total: usize) -> Result<(), Issue> {
        let share = stage[0] + (stage[1] - stage[0]) * (done as f32 / total.max(1) as f32).min(1.0);
        if self.reach(share) { Ok(()) } else { Err(Issue::new(Code::Unreadable, "loading was cancelled")) }
    }
}
