//! Ids for the things that can be closed, deleted or put in another order.

use std::sync::atomic::{AtomicU64, Ordering};

/// Identifies a path, a level, a split or a marker across edits, saves and reloads. Ids are never written to a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ItemId(u64);

impl ItemId {
    /// The id of the example split that stands in until a split is opened.
    pub(super) const STAND_IN: Self = Self(0);

    /// An id that nothing else has had.
    pub fn unique() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(1);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}
