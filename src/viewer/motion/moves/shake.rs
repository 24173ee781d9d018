//! The noise that a shake adds to a move.
//!
//! Each of the six parts of the pose has its own value noise: a random number at each half cycle, with a smooth step
//! from one to the next. The numbers come from a hash of the seed, and only sums and products follow, so every machine
//! gets the same shake.

use glam::DVec3;

use super::stops::Span;
use crate::rail::moves::Shake;
use crate::viewer::math::hash_to_unit;

const FADE_SECONDS: f64 = 1.0;
/// The shares of the amount that go to each axis, and to the pitch, yaw and roll. Each three together make at most 1.
const AXIS_SHARES: DVec3 = DVec3::splat(0.577);
const ANGLE_SHARES: DVec3 = DVec3::new(0.64, 0.6, 0.16);

/// A step from 0 to 1 that has no slope and no curvature at either end.
fn smooth_step(share: f64) -> f64 {
    let u = share.clamp(0.0, 1.0);
    u * u * u * (10.0 + u * (6.0 * u - 15.0))
}

/// What `shake` adds to the location and to the angles at `time`.
pub fn offsets(shake: &Shake, span: &Span, time: f64) -> [DVec3; 2] {
    let elapsed = time - span.start;
    // A loop has a whole number of cycles, so that the noise runs on through its seam.
    let lap_steps = (2.0 * (span.seconds() * shake.hertz).round().max(1.0)) as i64;
    let steps = if span.is_closed { elapsed / span.seconds() * lap_steps as f64 } else { elapsed * 2.0 * shake.hertz };
    let noise = |part: i32| {
        // The parts are out of step, or they would all stand still at the same instants.
        let position = steps + hash_to_unit([shake.seed, part, -1]) * 2.0;
        let value = |step: i64| {
            let step = if span.is_closed { step.rem_euclid(lap_steps) } else { step };
            // The numbers lean to alternate sides, which gives the shake its frequency.
            let side = if step % 2 == 0 { 1.0 } else { -1.0 };
            side * (hash_to_unit([shake.seed, part, step as i32]) * 1.2 - 0.2)
        };
        let step = position.floor();
        let from = value(step as i64);
        from + (value(step as i64 + 1) - from) * smooth_step(position - step)
    };

    let fade_seconds = FADE_SECONDS.min(span.seconds() / 2.0);
    let fade = |end: usize, seconds: f64| {
        if span.is_closed || span.is_moving[end] { 1.0 } else { smooth_step(seconds / fade_seconds) }
    };
    let strength = fade(0, elapsed) * fade(1, span.end - time);
    [
        DVec3::from([0, 1, 2].map(noise)) * AXIS_SHARES * shake.centimetres * strength,
        DVec3::from([3, 4, 5].map(noise)) * ANGLE_SHARES * shake.degrees * strength,
    ]
}
