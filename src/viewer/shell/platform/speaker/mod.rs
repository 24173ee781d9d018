//! Plays a stream of samples on the system's sound device, and tells how much of it has been heard.

#[cfg(target_os = "linux")]
#[path = "pulse.rs"]
mod device;
#[cfg(not(target_os = "linux"))]
#[path = "cpal.rs"]
mod device;

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use crate::viewer::sound::Stereo;

/// How often the device's thread looks whether it should stop.
const POLL: Duration = Duration::from_millis(25);
/// The device is taken to play on for at most this long after it last said where it was.
const TRUSTED: Duration = Duration::from_millis(150);

/// Fills a block with the next samples. It is told how many of them the device plays in a second.
pub type Fill = Box<dyn FnMut(&mut [Stereo], u32) + Send>;

/// What the device's thread and the window share.
#[derive(Default)]
struct Shared {
    /// How many seconds of the stream had been heard at an instant.
    heard: Mutex<Option<(f64, Instant)>>,
    failure: OnceLock<String>,
    is_closed: AtomicBool,
}

impl Shared {
    fn note_heard(&self, seconds: f64) {
        *self.heard.lock().unwrap_or_else(PoisonError::into_inner) = Some((seconds, Instant::now()));
    }

    fn is_open(&self) -> bool {
        !self.is_closed.load(Ordering::Relaxed) && self.failure.get().is_none()
    }
}

/// An open stream. All work with the device is done on another thread, so that a device that hangs cannot stop the
/// window. Dropping the speaker closes the stream.
pub struct Speaker(Arc<Shared>);

impl Speaker {
    /// The device may play another number of samples a second than `sample_rate`.
    pub fn open(sample_rate: u32, fill: Fill) -> Self {
        let shared = Arc::new(Shared::default());
        let own = Arc::clone(&shared);
        std::thread::spawn(move || {
            device::play(sample_rate, fill, &own).map_err(|cause| own.failure.set(cause.to_string()))
        });
        Self(shared)
    }

    /// How many seconds of the stream have been heard by `now`. It is `None` until the device has started.
    pub fn heard_seconds(&self, now: Instant) -> Option<f64> {
        let (seconds, then) = (*self.0.heard.lock().unwrap_or_else(PoisonError::into_inner))?;
        Some(seconds + now.saturating_duration_since(then).min(TRUSTED).as_secs_f64())
    }

    /// Why the stream has ended, if there is no device or it has gone away.
    pub fn failure(&self) -> Option<&str> {
        self.0.failure.get().map(String::as_str)
    }
}

impl Drop for Speaker {
    fn drop(&mut self) {
        self.0.is_closed.store(true, Ordering::Relaxed);
    }
}
