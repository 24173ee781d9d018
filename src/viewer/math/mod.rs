//! The arithmetic that only the viewer needs. It has no notion of a camera.

mod bounds;
mod cubic;
mod rounding;

use glam::DVec3;

pub use bounds::Bounds;
pub use rounding::{f32_before, round_step, rounded, shortest_f32};

/// Where `is_so` changes between `inside`, where it holds, and `outside`, where it does not.
pub fn bisect(mut inside: f64, mut outside: f64, steps: u32, is_so: impl Fn(f64) -> bool) -> f64 {
    for _ in 0..steps {
        let middle = inside.midpoint(outside);
        if is_so(middle) { inside = middle } else { outside = middle }
    }
    inside
}

/// The angle between two directions, in degrees. It is precise for small ones too.
pub fn degrees_between(a: DVec3, b: DVec3) -> f64 {
    a.cross(b).length().atan2(a.dot(b)).to_degrees()
}

/// The one turn, in degrees, that brings three axes of length 1 to three others.
pub fn degrees_between_bases(from: [DVec3; 3], to: [DVec3; 3]) -> f64 {
    let apart: f64 = from.into_iter().zip(to).map(|(a, b)| a.distance_squared(b)).sum();
    2.0 * (apart / 8.0).sqrt().min(1.0).asin().to_degrees()
}

/// The display value of an amount of light. Both run from 0 to 1.
pub fn srgb_from_linear(light: f64) -> f64 {
    match light {
        1.0.. => 1.0,
        0.003_130_8.. => 1.055 * light.powf(1.0 / 2.4) - 0.055,
        _ => (12.92 * light).max(0.0),
    }
}

/// A well-mixed number from 0 up to 1, the same for the same `keys` on every platform.
pub fn hash_to_unit(keys: [i32; 3]) -> f64 {
    let mixed = keys.iter().fold(0x9E37_79B9_7F4A_7C15_u64, |state, &key| {
        let state = (state ^ u64::from(key.cast_unsigned())).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        (state ^ (state >> 29)).wrapping_mul(0x94D0_49BB_1331_11EB).rotate_left(31)
    });
    (mixed >> 11) as f64 / (1_u64 << 53) as f64
}
