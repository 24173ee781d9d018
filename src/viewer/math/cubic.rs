//! Operations on cubic curves that only the viewer needs: taking a part, transforming, and finding turning points.
//!
//! A coordinate of the curve reverses direction where its derivative is zero. The derivative of a cubic is a quadratic
//! `a·u² + b·u + c`, so the turning points can be found without iteration. The usual quadratic formula loses precision
//! when it subtracts two nearly equal numbers. The code instead computes `q = −(b + sign(b)·√(b² − 4ac)) / 2`, whose
//! terms have the same sign, and takes `q / a` and `c / q` as the roots.

use glam::DVec3;

use crate::math::Cubic;

impl Cubic {
    /// The cubic that passes through four places at even steps of its parameter.
    pub(crate) fn through([a, b, c, d]: [DVec3; 4]) -> Self {
        Self::hermite(a, d, 9.0 * (b - a) - 4.5 * (c - a) + (d - a), 9.0 * (d - c) - 4.5 * (d - b) + (d - a))
    }

    /// Returns the part of the curve between the parameters `from` and `to`, with its parameter running from 0 to 1.
    pub(crate) fn part(&self, from: f64, to: f64) -> Self {
        Self::hermite(
            self.value(from),
            self.value(to),
            self.derivative(from) * (to - from),
            self.derivative(to) * (to - from),
        )
    }

    /// Applies a `linear` map to the curve, and then translates it `by` a vector.
    pub(crate) fn mapped(&self, linear: impl Fn(DVec3) -> DVec3, by: DVec3) -> Self {
        Self {
            a: linear(self.a),
            b: linear(self.b),
            c: linear(self.c),
            start: linear(self.start) + by,
            end: linear(self.end) + by,
        }
    }

    /// Projects the curve onto the line through `origin` along `direction`. The X channel of the result is the distance
    /// along that line.
    pub(crate) fn along(&self, origin: DVec3, direction: DVec3) -> Self {
        self.mapped(|vector| vector, -origin).mapped(|vector| DVec3::X * vector.dot(direction), DVec3::ZERO)
    }

    /// An upper bound on the distance between the curve and a point that moves along its chord at constant speed.
    pub(crate) fn bulge(&self) -> f64 {
        let chord = self.end - self.start;
        self.c.distance(chord).max(self.derivative(1.0).distance(chord)) / 4.0
    }

    /// Returns 0, the turning points and 1, in order. Every channel is monotonic between two neighbouring values.
    pub(crate) fn monotone_cuts(&self) -> Vec<f64> {
        let mut cuts: Vec<_> = [0.0, 1.0].into_iter().chain(self.turning_points(1.0)).collect();
        cuts.sort_unstable_by(f64::total_cmp);
        cuts
    }

    /// Returns every `u` strictly between 0 and `until` at which a channel reverses direction.
    pub(crate) fn turning_points(&self, until: f64) -> impl Iterator<Item = f64> {
        (0..3)
            .flat_map(|axis| {
                let a = 3.0 * self.a[axis];
                let b = 2.0 * self.b[axis];
                let c = self.c[axis];
                // This form of the roots also holds as `a` goes to zero. A missing root is not finite.
                let q = -0.5 * (b + (b * b - 4.0 * a * c).sqrt().copysign(b));
                [q / a, c / q]
            })
            .filter(move |&u| u > 0.0 && u < until)
    }
}
