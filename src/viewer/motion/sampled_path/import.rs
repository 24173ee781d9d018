//! Tidies a track from another tool into a shot. The shot starts at time 0, its keys lie exactly on their frames, and
//! its cuts are marked.

use super::{Keyframe, SampledPath};
use crate::diagnostic::{Code, Issue};
use crate::viewer::math::{rounded, shortest_f32};
use crate::viewer::words::brief;

/// The usual frame rates, each as a number of frames and the seconds that they take. Every other usual rate divides one
/// of these.
const RATES: [(f64, f64); 5] = [(120.0, 1.0), (100.0, 1.0), (120_000.0, 1001.0), (90.0, 1.0), (144.0, 1.0)];
/// A first key up to this time causes no note, because Blender starts its animations at frame 1.
const UNNOTICED_SECONDS: f64 = 0.1;
/// The duration that is given to a camera that never moves.
pub(super) const STILL_SECONDS: f64 = 1.0;

/// How a file holds its times.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Clock {
    /// As 32-bit numbers.
    Gltf,
    /// As text, most often with six decimals.
    Text,
}

/// Recovers the times that the 32-bit `times` were rounded from. These are the times of frames at a usual rate, or else
/// short decimals.
fn meant_times(times: &[f64]) -> Vec<f64> {
    let on_frame = |time: f64, (frames, seconds): (f64, f64)| {
        Some((time * frames / seconds).round() * seconds / frames + 0.0).filter(|&frame| frame as f32 == time as f32)
    };
    let rate_of =
        |times: &[f64]| RATES.into_iter().find(|&rate| times.iter().all(|&time| on_frame(time, rate).is_some()));
    let rate = rate_of(times).or_else(|| rate_of(&[times[0], times[times.len() - 1]]));
    let mut meant: Vec<_> = times
        .iter()
        .map(|&time| rate.and_then(|rate| on_frame(time, rate)).unwrap_or_else(|| shortest_f32(time)))
        .collect();
    meant.dedup();
    meant
}

impl SampledPath {
    /// Shifts the sampled path later by `seconds`. It may then start before 0, until it is
    /// [`imported`](Self::imported).
    pub fn delayed(mut self, seconds: f64) -> Self {
        if seconds == 0.0 {
            return self;
        }
        // Round away the error of the addition, which would give the time many digits in a file.
        for time in self.times.iter_mut() {
            *time = rounded(*time + seconds, 12);
        }
        self.times.dedup();
        let own = self.key_at;
        Self { key_at: Box::new(move |time_seconds| Keyframe { time_seconds, ..own(time_seconds - seconds) }), ..self }
    }

    /// The time of its first key.
    pub fn first_seconds(&self) -> f64 {
        self.times[0]
    }

    /// Tidies the times, finds the cuts and detects a loop. Also returns an issue if the track starts before time 0, or
    /// noticeably after it.
    pub fn imported(mut self, clock: Clock, from_first_key: bool) -> (Self, Option<Issue>) {
        let mut cuts = self.find_cuts(if clock == Clock::Text { 1e-6 } else { 0.0 });
        if clock == Clock::Gltf {
            self.times = meant_times(&self.times);
        }
        if from_first_key {
            let delay = -self.times[0];
            for cut in cuts.iter_mut() {
                *cut = cut.delayed(delay);
            }
            self = self.delayed(delay);
        }
        let first = self.times[0];
        if first < 0.0 {
            self.times.retain(|&time| time > 0.0);
            self.times.insert(0, 0.0);
        }
        if self.times.len() < 2 {
            self.times.push(self.times[0] + STILL_SECONDS);
        }
        let sampled = self.with_cuts(cuts).with_loop_told_from_its_ends();
        let issue = if first < 0.0 {
            let message = format!(
                "the first {} s of the camera's move come before time 0, and are left out; --from-first-key plays them too",
                brief(-first)
            );
            Some(Issue::new(Code::KeysBeforeZero, message))
        } else if first > UNNOTICED_SECONDS || (first > 0.0 && sampled.is_loop) {
            let message = format!(
                "the camera stands still for {} s, until its first key; --from-first-key moves that key to time 0",
                brief(first)
            );
            Some(Issue::new(Code::LateStart, message))
        } else {
            None
        };
        (sampled, issue)
    }
}
