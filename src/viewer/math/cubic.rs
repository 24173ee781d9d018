//! What the viewer needs of a cubic curve, beyond its value.

use glam::DVec3;

use crate::math::Cubic;

impl Cubic {
    /// The same curve from `from` to `to`, over 0 to 1 again.
    pub(crate) fn part(&self, from: f64, to: f64) -> Self {
        Self::hermite(
            self.value(from),
            self.value(to),
            self.derivative(from) * (to - from),
            self.derivative(to) * (to - from),
        )
    }

    /// The curve after a `linear` map, and then moved `by`.
    pub(crate) fn mapped(&self, linear: impl Fn(DVec3) -> DVec3, by: DVec3) -> Self {
        Self {
            a: linear(self.a),
            b: linear(self.b),
            c: linear(self.c),
            start: linear(self.start) + by,
            end: linear(self.end) + by,
        }
    }

    /// How far the curve is from `origin` along `direction`, as a curve in X.
    pub(crate) fn along(&self, origin: DVec3, direction: DVec3) -> Self {
        self.mapped(|vector| vector, -origin).mapped(|vector| DVec3::X * vector.dot(direction), DVec3::ZERO)
    }

    /// The curve is never further than this from a steady run along its chord.
    pub(crate) fn bulge(&self) -> f64 {
        let chord = self.end - self.start;
        self.c.distance(chord).max(self.derivative(1.0).distance(chord)) / 4.0
    }

    /// 0, the turning points and 1, in order. No channel turns round between two of them.
    pub(crate) fn monotone_cuts(&self) -> Vec<f64> {
        let mut cuts: Vec<_> = [0.0, 1.0].into_iter().chain(self.turning_points(1.0)).collect();
        cuts.sort_unstable_by(f64::total_cmp);
        cuts
    }

    /// Every `u` strictly between 0 and `until` at which a channel turns round.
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
