//! The times that `--at`, `--frames` and `--fps` stand for.

use super::Failure;
use super::args::{MAX_FRAMES, TimeArgs};
use crate::camera::CameraPath;

pub enum Times {
    Listed(Vec<f64>),
    /// Frame i is at i × `seconds` ÷ `frames`, and never after `last_seconds`.
    Even {
        count: u64,
        seconds: f64,
        frames: f64,
        last_seconds: f64,
    },
}

/// The duration, and whether its end is left out because it is the start again.
fn span(path: Option<&dyn CameraPath>) -> (f64, bool) {
    path.map_or((0.0, false), |path| (path.duration_seconds(), path.is_looping()))
}

impl Times {
    /// `None` if no time was asked for.
    pub fn of(args: &TimeArgs, path: Option<&dyn CameraPath>) -> Result<Option<Self>, Failure> {
        Ok(match (args.frames, args.fps) {
            (Some(count), _) => Some(Self::spread(count, path)),
            (_, Some(rate)) => Some(Self::at_rate(rate, path)?),
            _ => (!args.at.is_empty()).then(|| Self::Listed(args.at.clone())),
        })
    }

    pub fn spread(count: u64, path: Option<&dyn CameraPath>) -> Self {
        let (seconds, is_looping) = span(path);
        let steps = if is_looping { count } else { count - 1 };
        Self::Even { count, seconds, frames: steps.max(1) as f64, last_seconds: seconds }
    }

    pub fn at_rate(rate: f64, path: Option<&dyn CameraPath>) -> Result<Self, Failure> {
        let (duration, is_looping) = span(path);
        // 0.1 × 3 seconds at 10 a second is 3 frames, whatever the last bit says.
        let frames = duration * rate;
        let frames =
            if (frames - frames.round()).abs() <= 8.0 * f64::EPSILON * frames { frames.round() } else { frames };
        let count = if is_looping { frames.ceil().max(1.0) } else { frames.floor() + 1.0 };
        if count > MAX_FRAMES as f64 {
            return Err(Failure::Plain(format!("--fps {rate} gives {count} frames; the limit is {MAX_FRAMES}")));
        }
        Ok(Self::Even { count: count as u64, seconds: 1.0, frames: rate, last_seconds: duration })
    }

    pub fn count(&self) -> u64 {
        match self {
            Self::Listed(times) => times.len() as u64,
            Self::Even { count, .. } => *count,
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = f64> {
        (0..self.count()).map(move |index| match *self {
            Self::Listed(ref times) => times[index as usize],
            // The product and the quotient can each round, and the last frame must reach the end.
            Self::Even { seconds, frames, .. } if index as f64 == frames => seconds,
            Self::Even { seconds, frames, last_seconds, .. } => (index as f64 * seconds / frames).min(last_seconds),
        })
    }
}
