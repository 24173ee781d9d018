//! Adapts the 3D view's quality and resolution to the frame time. The view is drawn more roughly while it moves and
//! frames are slow, and at the chosen quality once it is at rest.
//!
//! The settings form a ladder, `STEPS`, from finest to roughest. Two slow frames in a row move one step down, and a run
//! of fast frames moves one step up on trial. If the trial proves slow, the run needed for the next trial becomes four
//! times as long, up to a limit. This back-off, and the gap between `FAST` and `SLOW`, keep the view from flickering
//! between two steps.

use std::time::{Duration, Instant};

use crate::viewer::document::view::Quality;

/// A quality, and the fraction of the view's width and height that is drawn. Each smaller fraction has about half as
/// many pixels as the one before.
pub type Step = (Quality, f64);

const STEPS: [Step; 4] = [(Quality::Full, 1.0), (Quality::Draft, 1.0), (Quality::Draft, 0.7), (Quality::Draft, 0.5)];
/// Two frames in a row that take longer than this select the next rougher step.
const SLOW: Duration = Duration::from_millis(55);
/// After enough frames in a row that take less than this, the next finer step is tried.
const FAST: Duration = Duration::from_millis(38);
/// The least number of fast frames in a row before a finer step is tried. The number grows with each failed trial, so
/// that the view does not keep changing.
const LEAST_PATIENCE: u32 = 8;
const MOST_PATIENCE: u32 = 512;
/// The shortest and longest time that the view must stay unchanged to count as at rest. The slower the frame at rest is
/// to draw, the longer the wait, because the window does not respond while it is drawn.
const REST: [Duration; 2] = [Duration::from_millis(200), Duration::from_secs(1)];

pub struct Pace {
    step: usize,
    /// Whether the previous frame was slow. One slow frame is not enough to go by, since it may have compiled a shader.
    was_slow: bool,
    /// The number of fast frames in a row.
    fast_frames: u32,
    /// The number of fast frames in a row that is needed before a finer step is tried.
    patience: u32,
    /// The number of frames since a finer step was tried, while that trial lasts.
    on_trial: Option<u32>,
    /// When the last frame that differed from the one before was finished.
    changed: Option<Instant>,
    rest: Duration,
}

impl Default for Pace {
    fn default() -> Self {
        Self {
            step: 0,
            was_slow: false,
            fast_frames: 0,
            patience: LEAST_PATIENCE,
            on_trial: None,
            changed: None,
            rest: REST[0],
        }
    }
}

fn finest(chosen: Quality) -> usize {
    usize::from(chosen == Quality::Draft)
}

impl Pace {
    /// The step to use for a frame that differs from the one before.
    pub fn step(&self, chosen: Quality) -> Step {
        STEPS[self.step.max(finest(chosen))]
    }

    /// How long until the view rests, if nothing changes.
    pub fn until_rest(&self, now: Instant) -> Duration {
        self.changed.map_or(Duration::ZERO, |changed| (changed + self.rest).saturating_duration_since(now))
    }

    /// Records the time taken by a frame at rest, which replaced a rough one.
    pub fn note_rest(&mut self, chosen: Quality, took: Duration) {
        self.rest = took.clamp(REST[0], REST[1]);
        if took < FAST {
            self.step = finest(chosen);
        }
    }

    /// Records the time taken by a frame that differed from the one before, and changes the step if needed.
    pub fn note_change(&mut self, chosen: Quality, started: Instant, finished: Instant) {
        let took = finished - started;
        let step = self.step.max(finest(chosen));
        self.step = step;
        self.changed = Some(finished);
        self.fast_frames = if took < FAST { self.fast_frames + 1 } else { 0 };
        self.on_trial = self.on_trial.map(|frames| frames + 1);
        if self.on_trial.take_if(|frames| *frames > LEAST_PATIENCE).is_some() {
            self.patience = LEAST_PATIENCE;
        }
        if std::mem::replace(&mut self.was_slow, took > SLOW) && took > SLOW {
            self.step = (step + 1).min(STEPS.len() - 1);
            self.was_slow = false;
            if self.on_trial.take().is_some() {
                self.patience = (self.patience * 4).min(MOST_PATIENCE);
            }
        } else if self.fast_frames >= self.patience && step > finest(chosen) {
            self.step = step - 1;
            self.fast_frames = 0;
            self.on_trial = Some(0);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Draws frames that take `milliseconds` at each step, and gives their steps as digits.
    fn steps(pace: &mut Pace, chosen: Quality, count: usize, milliseconds: [u64; 4]) -> String {
        let frame = |_| {
            let step = STEPS.iter().position(|&step| step == pace.step(chosen)).unwrap();
            let now = Instant::now();
            pace.note_change(chosen, now, now + Duration::from_millis(milliseconds[step]));
            step.to_string()
        };
        (0..count).map(frame).collect()
    }

    #[test]
    fn slow_frames_shrink_the_moving_view_and_fast_ones_restore_it() {
        let pace = &mut Pace::default();
        assert_eq!(steps(pace, Quality::Draft, 1, [900; 4]) + &steps(pace, Quality::Draft, 2, [30; 4]), "111");
        assert_eq!(steps(pace, Quality::Draft, 7, [60; 4]), "1122333");
        assert_eq!(steps(pace, Quality::Draft, 18, [30; 4]), "333333332222222211");
    }

    #[test]
    fn slow_full_quality_moves_in_draft_quality_and_is_tried_again_ever_less_often() {
        let played = steps(&mut Pace::default(), Quality::Full, 176, [120, 30, 20, 15]);
        assert_eq!(played.split("00").map(str::len).collect::<Vec<_>>(), [0, 8, 32, 128, 0]);
    }

    #[test]
    fn a_slow_frame_at_rest_puts_the_next_off_and_a_fast_one_ends_the_rough_frames() {
        let mut pace = Pace::default();
        let now = Instant::now();
        pace.note_change(Quality::Draft, now, now);
        let after = [100, 600, 3000, 10].map(|took| {
            pace.note_rest(Quality::Full, Duration::from_millis(took));
            (pace.until_rest(now + Duration::from_millis(50)).as_millis(), pace.step(Quality::Full).0)
        });
        assert_eq!(after, [(150, Quality::Draft), (550, Quality::Draft), (950, Quality::Draft), (150, Quality::Full)]);
    }
}
