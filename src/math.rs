//! Basic arithmetic that the evaluators share: limits on numbers, angles in degrees, and cubic curves.
//!
//! Every segment of a path is a cubic Hermite curve. That is the one cubic polynomial which has a given position and a
//! given derivative (its tangent) at each end. [`Cubic::hermite`] turns those four values into the coefficients of
//! `a·u³ + b·u² + c·u + start`, where `u` runs from 0 to 1. The end position is stored too, so that `u = 1` gives it
//! without any rounding error.

use glam::DVec3;

/// The largest magnitude that we calculate with. Sums and products of such numbers stay finite.
pub(crate) const LARGEST: f64 = 1e15;

/// Whether `value` is finite and no larger than [`LARGEST`].
pub(crate) fn is_usable(value: f64) -> bool {
    value.abs() <= LARGEST
}

/// The same angle within (−180, 180].
pub(crate) fn wrap_degrees(degrees: f64) -> f64 {
    // `%` is exact, so an angle that is already in range keeps every bit. Adding 0 turns −0 into 0.
    match degrees % 360.0 {
        turn if turn > 180.0 => turn - 360.0,
        turn if turn <= -180.0 => turn + 360.0,
        turn => turn + 0.0,
    }
}

/// Sine and cosine, exact at every right angle.
pub(crate) fn sin_cos_degrees(degrees: f64) -> (f64, f64) {
    match wrap_degrees(degrees) {
        90.0 => (1.0, 0.0),
        180.0 => (0.0, -1.0),
        -90.0 => (-1.0, 0.0),
        other => other.to_radians().sin_cos(),
    }
}

/// Linear interpolation that is exact at both ends, and also when `from` equals `to`.
pub(crate) fn lerp(from: f64, to: f64, share: f64) -> f64 {
    if share == 1.0 { to } else { from + (to - from) * share }
}

/// A cubic Hermite curve over `u` from 0 to 1, on three independent channels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Cubic {
    pub a: DVec3,
    pub b: DVec3,
    pub c: DVec3,
    pub start: DVec3,
    pub end: DVec3,
}

impl Cubic {
    pub fn hermite(start: DVec3, end: DVec3, start_tangent: DVec3, end_tangent: DVec3) -> Self {
        let chord = end - start;
        let a = end_tangent + start_tangent - 2.0 * chord;
        Self { a, b: chord - start_tangent - a, c: start_tangent, start, end }
    }

    pub fn line(start: DVec3, end: DVec3) -> Self {
        Self::hermite(start, end, end - start, end - start)
    }

    pub fn value(&self, u: f64) -> DVec3 {
        if u == 1.0 { self.end } else { ((self.a * u + self.b) * u + self.c) * u + self.start }
    }

    pub fn derivative(&self, u: f64) -> DVec3 {
        (self.a * (3.0 * u) + self.b * 2.0) * u + self.c
    }

    /// A measure of how far the curve moves. A derivative that is tiny compared with this counts as zero.
    pub fn reach(&self) -> f64 {
        (self.a.abs() + self.b.abs() + self.c.abs()).max_element()
    }
}
