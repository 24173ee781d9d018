//! How finely to draw the 3D view: more roughly while it moves and frames are slow, and as chosen once it rests.

use std::time::{Duration, Instant};

use crate::editor::Quality;

/// A quality, and the share of each side that is drawn. From one share to the next, the pixels about halve.
pub type Step = (Quality, f64);

const STEPS: [Step; 4] = [(Quality::Full, 1.0), (Quality::Draft, 1.0), (Quality::Draft, 0.7), (Quality::Draft, 0.5)];
const SLOW: Duration = Duration::from_millis(55);
/// After some frames like this, the next finer step is tried.
const FAST: Duration = Duration::from_millis(38);
/// That many frames. It grows with each try that fails, so that the view does not keep changing.
const LEAST_PATIENCE: u32 = 8;
const MOST_PATIENCE: u32 = 512;
/// The view rests once it has not changed for this long.
pub const REST: Duration = Duration::from_millis(200);

pub struct Pace {
    step: usize,
    /// One slow frame may only have compiled a shader.
    was_slow: bool,
    /// In a row.
    fast_frames: u32,
    patience: u32,
    /// Frames since a finer step was tried.
    on_trial: Option<u32>,
    /// When the last frame that differed from the one before was finished.
    changed: Option<Instant>,
}

impl Default for Pace {
    fn default() -> Self {
        Self { step: 0, was_slow: false, fast_frames: 0, patience: LEAST_PATIENCE, on_trial: None, changed: None }
    }
}

fn finest(chosen: Quality) -> usize {
    usize::from(chosen == Quality::Draft)
}

impl Pace {
    /// For a frame that starts `now`.
    pub fn step(&self, chosen: Quality, now: Instant) -> Step {
        let is_moving = self.changed.is_some_and(|changed| now < changed + REST);
        STEPS[if is_moving { self.step } else { 0 }.max(finest(chosen))]
    }

    /// Takes note of a frame that differed from the one before.
    pub fn note_change(&mut self, chosen: Quality, started: Instant, finished: Instant) {
        let (took, step) = (finished - started, self.step.max(finest(chosen)));
        let was_at_step = self.step(chosen, started) == STEPS[step];
        self.changed = Some(finished);
        if !was_at_step {
            return;
        }
        self.fast_frames = if took < FAST { self.fast_frames + 1 } else { 0 };
        self.on_trial = self.on_trial.map(|frames| frames + 1);
        if self.on_trial.take_if(|frames| *frames > LEAST_PATIENCE).is_some() {
            self.patience = LEAST_PATIENCE;
        }
        if std::mem::replace(&mut self.was_slow, took > SLOW) && took > SLOW {
            (self.step, self.was_slow) = ((step + 1).min(STEPS.len() - 1), false);
            if self.on_trial.take().is_some() {
                self.patience = (self.patience * 4).min(MOST_PATIENCE);
            }
        } else if self.fast_frames >= self.patience && step > finest(chosen) {
            (self.step, self.fast_frames, self.on_trial) = (step - 1, 0, Some(0));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Draws frames that follow `pauses` and take `milliseconds` at each step, and gives their steps as digits.
    fn steps(pace: &mut (Pace, Instant), chosen: Quality, pauses: &[u64], milliseconds: [u64; 4]) -> String {
        let frame = |&pause: &u64| {
            let started = pace.1 + Duration::from_millis(pause);
            let step = STEPS.iter().position(|&step| step == pace.0.step(chosen, started)).unwrap();
            pace.1 = started + Duration::from_millis(milliseconds[step]);
            pace.0.note_change(chosen, started, pace.1);
            step.to_string()
        };
        pauses.iter().map(frame).collect()
    }

    #[test]
    fn slow_frames_shrink_the_moving_view_and_a_rest_or_fast_ones_restore_it() {
        let pace = &mut (Pace::default(), Instant::now());
        assert_eq!(steps(pace, Quality::Draft, &[0], [900; 4]) + &steps(pace, Quality::Draft, &[0; 2], [30; 4]), "111");
        assert_eq!(steps(pace, Quality::Draft, &[0, 0, 0, 0, 0, 0, 0, 200, 0], [60; 4]), "112233313");
        assert_eq!(steps(pace, Quality::Draft, &[0; 18], [30; 4]), "333333332222222211");
    }

    #[test]
    fn slow_full_quality_moves_in_draft_and_is_tried_again_ever_less_often() {
        let pace = &mut (Pace::default(), Instant::now());
        let played = steps(pace, Quality::Full, &[0; 176], [120, 30, 20, 15]);
        assert_eq!(played.split("00").map(str::len).collect::<Vec<_>>(), [0, 8, 32, 128, 0]);
        assert_eq!(steps(pace, Quality::Full, &[0, 200, 0], [120, 30, 20, 15]), "101");
    }
}
