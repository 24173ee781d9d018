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

/// Fills a block with the next samples. It is told how many of them the device plays in a second.
pub type Fill = Box<dyn FnMut(&mut [Stereo], u32) + Send>;

/// Where the device was at an instant, in seconds of the stream.
#[derive(Clone, Copy)]
struct Report {
    /// This is negative until the first sample has come through.
    heard: f64,
    /// How much the device has been given. It can play on up to there without another report.
    sent: f64,
    at: Instant,
}

/// What the device's thread and the window share.
#[derive(Default)]
struct Shared {
    report: Mutex<Option<Report>>,
    failure: OnceLock<String>,
    is_closed: AtomicBool,
}

impl Shared {
    fn note(&self, report: Report) {
        *self.report.lock().unwrap_or_else(PoisonError::into_inner) = Some(report);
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
        let Report { heard, sent, at } = (*self.0.report.lock().unwrap_or_else(PoisonError::into_inner))?;
        Some((heard + now.saturating_duration_since(at).as_secs_f64()).min(sent))
    }

    /// Why the stream has ended, if there is no device or it has gone away.
    pub fn failure(&self) -> Option<&str> {
        self.0.failure.get().map(String::as_str)
    }
}

#[cfg(test)]
impl Speaker {
    /// A speaker with no device, and a function through which a test reports the seconds that are heard and sent.
    pub fn played_by_test() -> (Self, impl Fn(f64, f64, Instant)) {
        let shared = Arc::new(Shared::default());
        (Self(Arc::clone(&shared)), move |heard, sent, at| shared.note(Report { heard, sent, at }))
    }
}

impl Drop for Speaker {
    fn drop(&mut self) {
        self.0.is_closed.store(true, Ordering::Relaxed);
    }
}
