//! A separate thread pool for long parallel work, so that such work does not delay the drawing of frames.

use std::sync::LazyLock;

use rayon::{ThreadPool, ThreadPoolBuilder};

/// Runs `work`, whose parallel loops then have threads of their own.
///
/// Frames are drawn on rayon's global pool. Long work there would make each frame wait until it was done.
pub fn apart_from_frames<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    static POOL: LazyLock<Option<ThreadPool>> = LazyLock::new(|| ThreadPoolBuilder::new().build().ok());
    match &*POOL {
        Some(pool) => pool.install(work),
        None => work(),
    }
}
