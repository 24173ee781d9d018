//! Simplifies a curve before it is drawn, because a software adapter is slow to draw many short lines.
//!
//! The method (a "sleeve" or slope window) makes one pass from left to right. It keeps the interval of slopes for which
//! a line from the last corner passes within a tolerance of every sample since that corner. If the next sample's slope
//! is in the interval, that sample replaces the end of the current line, and the interval narrows. If not, the current
//! end becomes a corner and the interval starts again. So every sample that is replaced lies within the tolerance of
//! the line, measured vertically.

use egui::{Pos2, Rangef};

/// Simplifies a polyline to far fewer segments, while staying within a fraction of a pixel of the original.
pub fn simplified(points: impl Iterator<Item = Pos2>) -> Vec<Pos2> {
    const TOLERANCE: f32 = 0.12;
    let mut line: Vec<Pos2> = Vec::new();
    // The slopes for which a line from the last corner passes within the tolerance of every point since that corner.
    let mut slopes = Rangef::EVERYTHING;
    for point in points {
        let slope_from = |corner: Pos2, lift: f32| (point.y + lift - corner.y) / (point.x - corner.x).max(1e-3);
        match line[..] {
            // Skip a repeated point, because a segment of zero length has no direction and cannot be stroked.
            [.., last] if last.distance(point) < TOLERANCE => continue,
            [.., corner, _] if slopes.contains(slope_from(corner, 0.0)) => _ = line.pop(),
            _ => slopes = Rangef::EVERYTHING,
        }
        if let Some(&corner) = line.last() {
            slopes = slopes.intersection(Rangef::new(slope_from(corner, -TOLERANCE), slope_from(corner, TOLERANCE)));
        }
        line.push(point);
    }
    line
}
