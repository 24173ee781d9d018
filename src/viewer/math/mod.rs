//! The arithmetic that only the viewer needs. Nothing here knows about cameras.
//!
//! [`bisect`] finds where a condition stops being true, given one value at which it is true and one at which it is
//! false. Each step tests the midpoint and keeps the half whose two ends still disagree. The interval halves at every
//! step, so after `n` steps the error is at most its first width divided by 2ⁿ.
//!
//! The angle functions avoid `acos`, which loses precision near 0°. The angle between two directions comes from `atan2`
//! of their cross and dot products. For two sets of axes that differ by a rotation of θ, the squared distances between
//! matching axes add up to 8·sin²(θ/2), which is solved for θ.

mod area;
mod bounds;
mod clock;
mod cubic;
mod rounding;
mod span;

use std::f64::consts::PI;

use glam::{DMat3, DVec3};

pub use area::Area;
pub use bounds::Bounds;
pub use clock::{PathClock, PathTime, Time, TimelineTime};
pub use rounding::{f32_after, f32_before, round_step, rounded, shortest_f32};
pub use span::TimeSpan;

/// Finds the boundary between `inside`, where `holds` is true, and `outside`, where it is false. The result is on the
/// true side of the boundary.
pub fn bisect(mut inside: f64, mut outside: f64, steps: u32, holds: impl Fn(f64) -> bool) -> f64 {
    for _ in 0..steps {
        let middle = inside.midpoint(outside);
        if holds(middle) { inside = middle } else { outside = middle }
    }
    inside
}

/// How far along the lines between `places` each of them lies.
pub fn running_lengths(places: &[DVec3]) -> Vec<f64> {
    let mut lengths = vec![0.0];
    for [from, to] in places.array_windows() {
        lengths.push(lengths[lengths.len() - 1] + from.distance(*to));
    }
    lengths
}

/// The value at `share` of the way through a `table` of two or more values, which were taken at even steps.
pub fn interpolated(table: &[f64], share: f64) -> f64 {
    let last = table.len() - 1;
    let steps = share.clamp(0.0, 1.0) * last as f64;
    let step = (steps as usize).min(last - 1);
    crate::math::lerp(table[step], table[step + 1], steps - step as f64)
}

/// `count` directions that are spread evenly over the sphere, along Fibonacci's spiral.
pub fn sphere_directions(count: u32) -> impl Iterator<Item = DVec3> {
    (0..count).map(f64::from).map(move |nth| {
        let height = 1.0 - (2.0 * nth + 1.0) / f64::from(count);
        let (sin, cos) = ((nth + 0.5) * PI * (3.0 - 5_f64.sqrt())).sin_cos();
        DVec3::new(cos, 0.0, sin) * (1.0 - height * height).sqrt() + DVec3::Y * height
    })
}

/// The angle between two directions, in degrees. It is precise for small ones too.
pub fn degrees_between(a: DVec3, b: DVec3) -> f64 {
    a.cross(b).length().atan2(a.dot(b)).to_degrees()
}

/// The angle, in degrees, of the single rotation that takes the orthonormal axes `from` to the axes `to`.
pub fn degrees_between_bases(from: [DVec3; 3], to: [DVec3; 3]) -> f64 {
    let apart: f64 = from.into_iter().zip(to).map(|(a, b)| a.distance_squared(b)).sum();
    2.0 * (apart / 8.0).sqrt().min(1.0).asin().to_degrees()
}

/// An upper bound on the factor by which the matrix A stretches a length. That factor is the root of the largest
/// eigenvalue of AᵀA. The largest absolute row sum of AᵀA bounds the eigenvalue, and equals it if A's axes are at right
/// angles.
pub fn stretch(matrix: DMat3) -> f64 {
    ((matrix.transpose() * matrix).abs() * DVec3::ONE).max_element().sqrt()
}

/// Converts a linear light intensity to an sRGB value. Both run from 0 to 1.
pub fn srgb_from_linear(light: f64) -> f64 {
    match light {
        1.0.. => 1.0,
        0.003_130_8.. => 1.055 * light.powf(1.0 / 2.4) - 0.055,
        _ => (12.92 * light).max(0.0),
    }
}

/// Hashes three integers to a pseudo-random number from 0 up to 1. The result is the same on every platform.
pub fn hash_to_unit(keys: [i32; 3]) -> f64 {
    let mixed = keys.iter().fold(0x9E37_79B9_7F4A_7C15_u64, |state, &key| {
        let state = (state ^ u64::from(key.cast_unsigned())).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        (state ^ (state >> 29)).wrapping_mul(0x94D0_49BB_1331_11EB).rotate_left(31)
    });
    (mixed >> 11) as f64 / (1_u64 << 53) as f64
}
