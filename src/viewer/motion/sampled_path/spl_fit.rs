//! Fits the points of a `.SPL` to a shot.
//!
//! A `.SPL`'s points are at equal steps of time, and are often far apart, so points that merely lie on the shot would
//! let the curve between them stray. But each position and angle of a segment is a weighted sum of four points, so the
//! points that come nearest to the whole shot are the solution of a linear least-squares problem. It is solved by
//! Richardson's iteration: start with points on the shot, and move each by the errors of its segments, in proportion to
//! its weights there. The weights overlap so little that each round about halves what is left.
//!
//! No curve can follow a cut, or the way back from the end of a shot that is no loop. The points around such a break
//! stay on the shot, so that its error does not spread.

use glam::DVec3;

use super::SampledPath;
use crate::camera::Space;
use crate::math::Cubic;
use crate::spl::SplPoint;
use crate::viewer::math::rounded;

const PROBES_PER_SEGMENT: usize = 8;
const MOST_ROUNDS: usize = 40;
/// The rounds end once no value moves by more than this, which is less than a file shows.
const SETTLED: f64 = 1e-7;

/// A segment's curve, from the point before it, its two ends, and the point after it.
type SegmentCurve = fn([DVec3; 4]) -> Cubic;

const POSITIONS: SegmentCurve =
    |[before, start, end, after]| Cubic::hermite(start, end, (end - before) / 2.0, (after - start) / 2.0);
const ANGLES: SegmentCurve =
    |[_, start, end, after]| Cubic::hermite(start, end, (end - start) / 2.0, (after - end) / 2.0);

/// Fits the positions or the angles. `probes` has the shot's value at equal steps through each segment, and `breaks`
/// says which segments cannot follow it.
fn fit(probes: &[DVec3], breaks: &[bool], curve: SegmentCurve) -> Vec<DVec3> {
    let count = breaks.len();
    let around = |segment: usize| [count - 1, 0, 1, 2].map(|ahead| (segment + ahead) % count);
    let is_fitted = |&segment: &usize| around(segment)[..3].iter().all(|&near| !breaks[near]);
    let is_free = |&point: &usize| around(point)[..2].iter().all(is_fitted);
    let weights: [[f64; 4]; PROBES_PER_SEGMENT] = std::array::from_fn(|probe| {
        let alone = |point: usize| std::array::from_fn(|other| if other == point { DVec3::X } else { DVec3::ZERO });
        std::array::from_fn(|point| curve(alone(point)).value(probe as f64 / PROBES_PER_SEGMENT as f64).x)
    });
    let mut values: Vec<_> = probes.iter().step_by(PROBES_PER_SEGMENT).copied().collect();
    for _ in 0..MOST_ROUNDS {
        let mut steps = vec![DVec3::ZERO; count];
        for segment in (0..count).filter(is_fitted) {
            let points = around(segment);
            for (wanted, weights) in probes[segment * PROBES_PER_SEGMENT..].iter().zip(weights) {
                let played: DVec3 = points.iter().zip(weights).map(|(&point, weight)| values[point] * weight).sum();
                for (&point, weight) in points.iter().zip(weights) {
                    steps[point] += (*wanted - played) * weight / PROBES_PER_SEGMENT as f64;
                }
            }
        }
        let mut largest = 0_f64;
        for point in (0..count).filter(is_free) {
            values[point] += steps[point];
            largest = largest.max(steps[point].abs().max_element());
        }
        if largest < SETTLED {
            break;
        }
    }
    values
}

impl SampledPath {
    /// The `count` points of a `.SPL` that follow the shot most closely, if each segment stands for `step_seconds` of
    /// it. The angles never jump by a whole turn.
    pub fn spl_points(&self, count: usize, step_seconds: f64) -> Vec<SplPoint> {
        let mut last = self.at(0.0).view.rotation;
        let probe = |index: usize| {
            let time = index as f64 / PROBES_PER_SEGMENT as f64 * step_seconds;
            let key = self.at(time.min(self.duration_seconds()));
            last = key.view.rotation.nearest_to(last);
            (Space::Unreal.position_to_world(key.view.location), DVec3::from(last.to_spl_angles()))
        };
        let (positions, angles): (Vec<_>, Vec<_>) = (0..count * PROBES_PER_SEGMENT).map(probe).unzip();

        let mut breaks = vec![false; count];
        for time in &self.cut_times {
            breaks[((time / step_seconds - 1e-6) as usize).min(count - 1)] = true;
        }
        breaks[count - 1] |= !(self.is_loop && self.ends_where_it_starts());
        let positions = fit(&positions, &breaks, POSITIONS);
        // Angles that have wound through a whole turn jump back in the last segment.
        breaks[count - 1] |= (angles[0] - angles[angles.len() - 1]).abs().max_element() > 180.0;
        // Whole turns change nothing, so they are taken off to leave each angle around 0.
        let turns = (angles.iter().sum::<DVec3>() / angles.len() as f64 / 360.0).round() * 360.0;
        let point = |(position, angles): (DVec3, DVec3)| {
            SplPoint::new(position.map(|part| rounded(part, 6)), (angles - turns).map(|part| rounded(part, 4)))
        };
        positions.into_iter().zip(fit(&angles, &breaks, ANGLES)).map(point).collect()
    }
}
