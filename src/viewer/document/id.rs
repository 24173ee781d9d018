//! Ids for the things that can be closed, deleted or put in another order.

use std::sync::atomic::{AtomicU64, Ordering};

/// Names a path, a level, a split or a marker through its edits, saves and reloads. No file holds one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ItemId(u64);

impl ItemId {
    /// An id that nothing else has had.
    pub fn unique() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}
