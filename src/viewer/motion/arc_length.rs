//! Measures the arc length of a path's curve, and its bounding box.
//!
//! The length of a cubic has no general formula, so it is found by integrating the speed along the curve. The method is
//! Gauss-Legendre quadrature, which takes a weighted sum of the speed at five fixed places in an interval. The places
//! and weights are chosen so that the sum is exact for any polynomial up to degree 9, which makes it very accurate for
//! any smooth function. The speed is not smooth where the camera stops and turns back, so the curve is first split at
//! its turning points. Each piece is then measured both whole and as two halves. If the two results agree to 1e-8 of
//! the curve's size, scaled by the piece's share of the curve, the halves are accepted. Otherwise each half is treated
//! in the same way. The recursion is at most 12 levels deep, so it always ends.

use super::segments::{Played, played, travelled};
use crate::camera::{CameraPath, Segment};
use crate::math::Cubic;
use crate::viewer::math::Bounds;

/// How far the camera travels, in the file's units, to about one part in a hundred million.
pub fn length(path: &dyn CameraPath) -> f64 {
    travelled(path).fold(0.0, |length, played| length + curve_length(&played.segment.curve, played.until))
}

/// The length of `curve` up to the parameter `until`.
pub fn curve_length(curve: &Cubic, until: f64) -> f64 {
    // The speed has a corner where the camera stops and turns back, and quadrature is inaccurate across a corner.
    let mut cuts = [until; 8];
    cuts[0] = 0.0;
    for (cut, u) in cuts[1..].iter_mut().zip(curve.turning_points(until)) {
        *cut = u;
    }
    cuts.sort_unstable_by(f64::total_cmp);
    let pieces = cuts.windows(2).filter(|piece| piece[0] < piece[1]);
    pieces.map(|piece| refine(curve, piece[0], piece[1], gauss(curve, piece[0], piece[1]), 12)).sum()
}

/// The length between two parameters, found by halving the interval until that no longer changes the `estimate`.
fn refine(curve: &Cubic, from: f64, to: f64, estimate: f64, depth: u32) -> f64 {
    let middle = (from + to) / 2.0;
    let early = gauss(curve, from, middle);
    let late = gauss(curve, middle, to);
    if depth == 0 || (early + late - estimate).abs() <= 1e-8 * curve.reach() * (to - from) {
        return early + late;
    }
    refine(curve, from, middle, early, depth - 1) + refine(curve, middle, to, late, depth - 1)
}

/// The length between two parameters by five-point Gauss-Legendre quadrature.
pub fn gauss(curve: &Cubic, from: f64, to: f64) -> f64 {
    const PAIRS: [(f64, f64); 2] =
        [(0.538_469_310_105_683_1, 0.478_628_670_499_366_5), (0.906_179_845_938_664, 0.236_926_885_056_189_1)];
    let middle = (from + to) / 2.0;
    let half = (to - from) / 2.0;
    let speed = |node: f64| curve.derivative(middle + half * node).length();
    let outer: f64 = PAIRS.iter().map(|&(node, weight)| weight * (speed(node) + speed(-node))).sum();
    half * (outer + speed(0.0) * 128.0 / 225.0)
}

/// The exact box around the camera's travel, in the file's axes and units.
pub fn bounds(path: &dyn CameraPath) -> Bounds {
    Bounds::around(played(path).flat_map(|Played { segment: Segment { curve, .. }, until, .. }| {
        let extremes: Vec<_> = curve.turning_points(until).collect();
        [0.0, until].into_iter().chain(extremes).map(move |u| curve.value(u))
    }))
}
