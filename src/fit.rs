//! Measures of a path's curve: its length, its bounds, and lines that follow it.

use glam::DVec3;

use crate::camera::{CameraPath, Segment};
use crate::math::{Bounds, Cubic, degrees_between};

/// A segment, as far as it is played.
#[derive(Clone, Copy)]
pub struct Played {
    pub index: usize,
    pub segment: Segment,
    /// The parameter at which the duration or the segment ends.
    pub until: f64,
    /// If so, the camera is at one end of the curve and then at the other, and travels none of it.
    pub is_cut: bool,
}

/// Each segment that is played.
pub fn played(path: &dyn CameraPath) -> impl Iterator<Item = Played> {
    let duration = path.duration_seconds();
    let segments = (0..path.segment_count()).map(|index| (index, path.segment(index)));
    segments.take_while(move |(index, segment)| *index == 0 || segment.start_seconds < duration).map(
        move |(index, segment)| {
            let is_cut = path.is_cut(index);
            // What the spline does within an instant is never seen.
            let curve = if is_cut || segment.is_instant() {
                Cubic::line(segment.curve.start, segment.curve.end)
            } else {
                segment.curve
            };
            Played { index, segment: Segment { curve, ..segment }, until: segment.parameter(duration), is_cut }
        },
    )
}

/// Each segment that is played and is no cut.
pub fn travelled(path: &dyn CameraPath) -> impl Iterator<Item = Played> {
    played(path).filter(|played| !played.is_cut)
}

/// How far the camera travels, in the file's units, to about one part in a hundred million.
pub fn length(path: &dyn CameraPath) -> f64 {
    travelled(path).fold(0.0, |length, played| length + curve_length(&played.segment.curve, played.until))
}

/// The length of `curve` up to the parameter `until`.
pub fn curve_length(curve: &Cubic, until: f64) -> f64 {
    // The speed has a corner where the camera stops and turns back, and no rule is exact across one.
    let mut cuts = [until; 8];
    cuts[0] = 0.0;
    cuts[1..].iter_mut().zip(curve.turning_points(until)).for_each(|(cut, u)| *cut = u);
    cuts.sort_unstable_by(f64::total_cmp);
    let pieces = cuts.windows(2).filter(|piece| piece[0] < piece[1]);
    pieces.map(|piece| refine(curve, piece[0], piece[1], gauss(curve, piece[0], piece[1]), 12)).sum()
}

/// Halves the interval until that no longer changes the `estimate`.
fn refine(curve: &Cubic, from: f64, to: f64, estimate: f64, depth: u32) -> f64 {
    let middle = (from + to) / 2.0;
    let (early, late) = (gauss(curve, from, middle), gauss(curve, middle, to));
    if depth == 0 || (early + late - estimate).abs() <= 1e-8 * curve.reach() * (to - from) {
        return early + late;
    }
    refine(curve, from, middle, early, depth - 1) + refine(curve, middle, to, late, depth - 1)
}

/// The length between two parameters by five-point Gauss-Legendre quadrature.
pub fn gauss(curve: &Cubic, from: f64, to: f64) -> f64 {
    const PAIRS: [(f64, f64); 2] =
        [(0.538_469_310_105_683_1, 0.478_628_670_499_366_5), (0.906_179_845_938_664, 0.236_926_885_056_189_1)];
    let (middle, half) = ((from + to) / 2.0, (to - from) / 2.0);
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

/// A corner of a line that follows a path.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Station {
    /// In the world.
    pub position: DVec3,
    /// On arriving here, in the file's units a second.
    pub speed: f64,
    /// Whether the camera cuts to here, so that no line leads here.
    pub is_after_cut: bool,
}

impl Station {
    pub fn at(position: DVec3) -> Self {
        Self { position, speed: 0.0, is_after_cut: false }
    }
}

/// A line along the path through each of its points, with about `wanted` stations if it has fewer points than that.
pub fn stations(path: &dyn CameraPath, wanted: usize) -> impl Iterator<Item = Station> {
    let steps = (wanted / path.segment_count()).clamp(2, 96);
    played(path).flat_map(move |Played { index, segment, until, is_cut }| {
        let steps = if is_cut { 1 } else { steps };
        (usize::from(index > 0)..=steps).map(move |step| {
            let u = until * step as f64 / steps as f64;
            let speed = if is_cut { speed(path, segment.end_seconds) } else { segment.velocity(u).length() };
            Station { position: path.world_position(segment.curve.value(u)), speed, is_after_cut: is_cut && step > 0 }
        })
    })
}

/// The speed, the turn rate and the FOV, which are the curves that are drawn of a path.
pub fn measure(path: &dyn CameraPath, time_seconds: f64) -> [f64; 3] {
    // Within a cut, the curves go on as they came.
    let within = path.sample(time_seconds).segment;
    let is_in_cut = within > 0 && path.is_cut(within) && time_seconds < path.point(within + 1).0;
    let time_seconds = if is_in_cut { path.point(within).0.next_down() } else { time_seconds };
    [speed(path, time_seconds), turn_rate(path, time_seconds), path.sample(time_seconds).fov]
}

/// How fast the camera moves at a time within the duration, in the file's units a second.
fn speed(path: &dyn CameraPath, time_seconds: f64) -> f64 {
    let sample = path.sample(time_seconds);
    if path.segment(sample.segment).is_instant() || path.is_cut(sample.segment) {
        0.0
    } else {
        sample.velocity.length()
    }
}

/// How fast the view's direction turns at a time within the duration, in degrees a second.
pub fn turn_rate(path: &dyn CameraPath, time_seconds: f64) -> f64 {
    let here = path.sample(time_seconds);
    let segment = path.segment(here.segment);
    if segment.is_instant() || path.is_cut(here.segment) {
        return 0.0;
    }
    // Both looks stay within the segment and the duration, so that neither sees a cut.
    let end = segment.end_seconds.min(path.duration_seconds().next_down());
    let step = segment.seconds() * 1e-4;
    let other = if time_seconds + step < end { time_seconds + step } else { time_seconds - step };
    let there = path.sample(other).forward;
    degrees_between(here.forward, there) / step
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{editor, near};

    #[test]
    fn the_turn_rate_is_each_segments_own_and_sees_no_cut_at_the_end_of_a_loop() {
        let editor = editor(&[r#"{"loop": true, "points": [{"timeSeconds": 1, "location": [0, 0, 0]},
            {"timeSeconds": 3, "location": [0, 0, 0], "rotation": [0, 90, 0]},
            {"timeSeconds": 4, "location": [0, 0, 0], "rotation": [10, 90, 0]}]}"#]);
        for (time, rate) in [(0.5, 0.0), (1.0, 45.0), (2.99999, 45.0), (3.0, 10.0), (editor.end_seconds(), 10.0)] {
            near(turn_rate(editor.document.path().unwrap(), time), rate, 1e-6);
        }
    }
}
