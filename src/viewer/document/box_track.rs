//! A moving box, remembered at close steps of time.
//!
//! Finding the box around an animated node may take posing many meshes, and a bake asks for it thousands of times. So
//! it is found once for each step, a second's worth at a time, and blended in between. The running sum of each corner
//! is kept too, which makes the mean over any stretch a difference of two sums.

use std::sync::Arc;

use glam::DVec3;

use super::memo::Memo;
use crate::viewer::math::Bounds;

/// The steps in a second. The usual frame rates divide it, so that keys on frames are met exactly.
const STEPS: usize = 120;
/// All is forgotten once this many seconds are remembered.
const MOST_SECONDS: usize = 4096;

/// The box at each step of one second and at its end, each with the integrals of its two corners from that second's
/// start.
type Second = Vec<(Bounds, [DVec3; 2])>;

#[derive(Debug, Default)]
pub struct BoxTrack(Memo<Arc<Second>, MOST_SECONDS>);

impl BoxTrack {
    fn second(&self, index: i64, exact: &impl Fn(f64) -> Bounds) -> Arc<Second> {
        self.0.get(index, || {
            let mut second: Second = Vec::with_capacity(STEPS + 1);
            for step in 0..=STEPS {
                let bounds = exact(index as f64 + step as f64 / STEPS as f64);
                let sums =
                    second.last().map_or([DVec3::ZERO; 2], |(earlier, sums)| integrated(*sums, earlier, &bounds, 1.0));
                second.push((bounds, sums));
            }
            second.into()
        })
    }

    /// The box at a time, and the integrals of its corners since the last whole second.
    fn sample(&self, time_seconds: f64, exact: &impl Fn(f64) -> Bounds) -> (Bounds, [DVec3; 2]) {
        let second = self.second(time_seconds.floor() as i64, exact);
        let steps = (time_seconds - time_seconds.floor()) * STEPS as f64;
        let step = (steps as usize).min(STEPS - 1);
        let share = steps - step as f64;
        let [(from, sums), (to, _)] = [second[step], second[step + 1]];
        let bounds = Bounds { min: from.min.lerp(to.min, share), max: from.max.lerp(to.max, share) };
        (bounds, integrated(sums, &from, &bounds, share))
    }

    /// The box, averaged over the `smooth_seconds` around a time. `exact` must always be the same function.
    pub fn at(&self, time_seconds: f64, smooth_seconds: f64, exact: &impl Fn(f64) -> Bounds) -> Bounds {
        let [from, to] = [time_seconds - smooth_seconds / 2.0, time_seconds + smooth_seconds / 2.0];
        if to - from < 1e-4 {
            return self.sample(time_seconds, exact).0;
        }
        let [before, within] = [from, to].map(|time| self.sample(time, exact).1);
        let mut sums = [within[0] - before[0], within[1] - before[1]];
        for index in from.floor() as i64..to.floor() as i64 {
            let (_, whole) = self.second(index, exact)[STEPS];
            sums = [sums[0] + whole[0], sums[1] + whole[1]];
        }
        Bounds { min: sums[0] / (to - from), max: sums[1] / (to - from) }
    }
}

/// `sums`, after the corners have gone straight from one box to another in a number of `steps`.
fn integrated(sums: [DVec3; 2], from: &Bounds, to: &Bounds, steps: f64) -> [DVec3; 2] {
    let seconds = steps / STEPS as f64;
    [sums[0] + from.min.midpoint(to.min) * seconds, sums[1] + from.max.midpoint(to.max) * seconds]
}
