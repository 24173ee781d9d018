//! How large to draw the 3D view: smaller while it moves and frames are slow, and whole once it rests.

use std::time::{Duration, Instant};

/// Of each side. From one to the next, the pixels about halve.
const SHARES: [f64; 3] = [1.0, 0.7, 0.5];
const SLOW: Duration = Duration::from_millis(55);
/// Twice as many pixels would still not be slow.
const FAST: Duration = Duration::from_millis(24);
/// The view rests once it has not changed for this long.
pub const REST: Duration = Duration::from_millis(200);

#[derive(Default)]
pub struct Pace {
    step: usize,
    /// One slow frame may only have compiled a shader.
    was_slow: bool,
    /// When the last frame that differed from the one before was finished.
    changed: Option<Instant>,
}

impl Pace {
    pub fn is_moving(&self, now: Instant) -> bool {
        self.changed.is_some_and(|changed| now < changed + REST)
    }

    /// For a frame that starts `now`.
    pub fn share(&self, now: Instant) -> f64 {
        if self.is_moving(now) { SHARES[self.step] } else { 1.0 }
    }

    /// Takes note of a frame that differed from the one before.
    pub fn note_change(&mut self, started: Instant, finished: Instant) {
        let (took, was_at_step) = (finished - started, self.share(started) == SHARES[self.step]);
        if took < FAST {
            self.step = self.step.saturating_sub(1);
        }
        if was_at_step && std::mem::replace(&mut self.was_slow, took > SLOW) && took > SLOW {
            (self.step, self.was_slow) = ((self.step + 1).min(SHARES.len() - 1), false);
        }
        self.changed = Some(finished);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn slow_frames_shrink_the_moving_view_and_a_rest_or_fast_ones_restore_it() {
        let (mut pace, mut now) = (Pace::default(), Instant::now());
        let mut frame = |pause: u64, milliseconds: u64| {
            let started = now + Duration::from_millis(pause);
            let share = pace.share(started);
            now = started + Duration::from_millis(milliseconds);
            pace.note_change(started, now);
            share
        };
        assert_eq!(
            [900, 30, 30, 90, 90, 60, 60, 60, 60].map(|took| frame(0, took)),
            [1.0, 1.0, 1.0, 1.0, 1.0, 0.7, 0.7, 0.5, 0.5]
        );
        assert_eq!([frame(200, 120), frame(0, 40)], [1.0, 0.5]);
        assert_eq!([20, 20, 20].map(|took| frame(0, took)), [0.5, 0.7, 1.0]);
    }
}
