//! Finds the cuts in a track from another tool, and makes them so short that no clock tick falls within one.
//!
//! A format that interpolates between its keys has no way to mark a cut. It stores two keys a frame or less apart, and
//! the camera flies from one shot to the next between them. So each step between two keys is tested once, and counts as
//! a cut if it passes all of these tests:
//!
//! 1. It is short. It lasts under 1 ms, or under [`FRAME_SECONDS`], or under [`SLOW_FRAME_SECONDS`] if the neighbouring
//!    steps last as long to within 10%.
//! 2. The position, rotation or FOV changes by at least [`LEAST_JUMP`], or by [`NO_JUMP`] in a step under 1 ms.
//! 3. That same quantity changes over [`CUT_RATIO`] times as fast as in both neighbouring steps. Fast but continuous
//!    motion fails this test, because its neighbouring steps are fast too.
//!
//! Each cut is then given two keys at adjacent `f32` times. Until the first of them, the old shot continues at the
//! velocity that it had. From the second, the new shot is shown.

use super::{Joining, Keyframe, SampledPath};
use crate::camera::path::CUT_SECONDS;
use crate::viewer::math::f32_before;
use crate::viewer::motion::points::CUT_RATIO;

/// The length of one frame at the slowest usual frame rate.
const FRAME_SECONDS: f64 = 1.0 / 23.0;
/// The length of one frame at the slowest rate that is accepted for a track with a key on every frame.
const SLOW_FRAME_SECONDS: f64 = 1.0 / 7.5;
/// A smaller jump within one frame counts as a jolt instead of a cut, and is played unchanged. These are
/// centimetres, degrees of turn and degrees of FOV.
const LEAST_JUMP: [f64; 3] = [10.0, 5.0, 5.0];
/// A smaller jump than this is only a rounding error.
const NO_JUMP: [f64; 3] = [1e-4; 3];

/// A step of a sampled path in which the camera jumps from one shot to the next.
#[derive(Clone, Copy, Debug)]
pub struct Cut {
    /// The last key of the old shot, and the first of the new.
    from: Keyframe,
    to: Keyframe,
    /// A key shortly before `from`, which shows how the old shot was moving.
    earlier: Option<Keyframe>,
    /// The time at which the new shot first appears.
    seconds: f64,
}

impl Cut {
    /// Treats the step between two times of `sampled` as a cut that happens at the second time.
    pub(super) fn between(sampled: &SampledPath, from_seconds: f64, to_seconds: f64) -> Self {
        Self { from: sampled.at(from_seconds), to: sampled.at(to_seconds), earlier: None, seconds: to_seconds }
    }

    pub(super) fn delayed(self, seconds: f64) -> Self {
        let delay = |key: Keyframe| Keyframe { time_seconds: key.time_seconds + seconds, ..key };
        Self {
            from: delay(self.from),
            to: delay(self.to),
            earlier: self.earlier.map(delay),
            seconds: self.seconds + seconds,
        }
    }

    /// The camera at a time within the step, and `None` outside it. Times are compared as a 32-bit clock would have
    /// them.
    fn key_at(&self, time_seconds: f64) -> Option<Keyframe> {
        let key = if time_seconds as f32 >= self.seconds as f32 {
            (time_seconds <= self.to.time_seconds).then_some(self.to)?
        } else if time_seconds > self.from.time_seconds {
            self.earlier.map_or(self.from, |earlier| earlier.toward(&self.from, time_seconds, Joining::Rail))
        } else {
            return None;
        };
        Some(Keyframe { time_seconds, ..key })
    }
}

impl SampledPath {
    /// Finds the steps that are cuts. A file may have written a key's time up to `rounding_seconds` too late, and may
    /// also have rounded it to 32 bits. Each cut is placed that much earlier, so that its frame shows the new shot.
    pub(super) fn find_cuts(&self, rounding_seconds: f64) -> Vec<Cut> {
        let seconds = |step: usize| self.times[step + 1] - self.times[step];
        let jump = |step: usize| self.at(self.times[step]).gap(&self.at(self.times[step + 1])).parts();
        let cut = |step: usize| {
            let sides = [step.checked_sub(1), Some(step + 1).filter(|next| next + 1 < self.times.len())];
            let sides = || sides.into_iter().flatten();
            let is_among_frames = sides().all(|side| (seconds(side) / seconds(step) - 1.0).abs() < 0.1);
            let least = match seconds(step) {
                ..CUT_SECONDS => NO_JUMP,
                ..FRAME_SECONDS if sides().count() > 0 => LEAST_JUMP,
                ..SLOW_FRAME_SECONDS if sides().count() > 0 && is_among_frames => LEAST_JUMP,
                _ => return None,
            };
            let own = jump(step);
            let dwarfs = |part: usize| {
                own[part] >= least[part]
                    && sides().all(|side| own[part] / seconds(step) > CUT_RATIO * jump(side)[part] / seconds(side))
            };
            (0..3).any(dwarfs).then(|| {
                let from = self.times[step];
                let to = self.times[step + 1];
                let before = step.checked_sub(1).filter(|_| seconds(step) >= CUT_SECONDS);
                Cut {
                    earlier: before.map(|before| self.at(from - seconds(before).min(seconds(step)) / 2.0)),
                    seconds: f32_before(to - rounding_seconds),
                    ..Cut::between(self, from, to)
                }
            })
        };
        (0..self.times.len() - 1).filter_map(cut).collect()
    }

    /// Makes each of `cuts` as short as possible. They must be in order of time.
    pub(super) fn with_cuts(mut self, mut cuts: Vec<Cut>) -> Self {
        let span = self.times[0]..=self.duration_seconds();
        cuts.retain(|cut| span.contains(&cut.seconds));
        if cuts.is_empty() {
            return self;
        }
        self.cut_times = cuts.iter().map(|cut| cut.seconds).collect();
        let ends: Vec<_> = self.cut_times.iter().map(|&after| [f32_before(after), after]).collect();
        self.times.retain(|&time| {
            let next = ends.get(ends.partition_point(|[_, after]| (*after as f32) < time as f32));
            next.is_none_or(|[before, _]| (time as f32) < *before as f32)
        });
        self.times.extend(ends.as_flattened().iter().filter(|&&time| time >= 0.0));
        self.times.sort_unstable_by(f64::total_cmp);
        self.times.dedup();
        let uncut = self.key_at;
        let key_at = move |time: f64| {
            let next = cuts.get(cuts.partition_point(|cut| cut.to.time_seconds < time));
            next.and_then(|cut| cut.key_at(time)).unwrap_or_else(|| uncut(time))
        };
        Self { key_at: Box::new(key_at), ..self }
    }
}
