//! Remembers values that are slow to work out, by their index.

use std::sync::{Mutex, PoisonError};

use fnv::FnvHashMap;

/// All is forgotten once `MOST` values are remembered. A value must follow from its index alone.
#[derive(Debug)]
pub struct Memo<T, const MOST: usize>(Mutex<FnvHashMap<i64, T>>);

impl<T, const MOST: usize> Default for Memo<T, MOST> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<T: Clone, const MOST: usize> Memo<T, MOST> {
    /// No lock is held while `work_out` runs, so it may ask for other values, and other threads need not wait.
    pub fn get(&self, index: i64, work_out: impl FnOnce() -> T) -> T {
        let known = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(value) = known().get(&index) {
            return value.clone();
        }
        let value = work_out();
        let mut known = known();
        if known.len() >= MOST {
            known.clear();
        }
        known.entry(index).or_insert(value).clone()
    }
}
