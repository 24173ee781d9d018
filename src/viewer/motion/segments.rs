//! The segments of a path that are played, which are those before the end of its duration.

use crate::camera::{CameraPath, Segment};
use crate::math::Cubic;

/// A segment, and how much of it is played.
#[derive(Clone, Copy)]
pub struct Played {
    pub index: usize,
    pub segment: Segment,
    /// The parameter at which the duration or the segment ends.
    pub until: f64,
    /// Whether the segment is a cut. The camera then jumps from one end of the curve to the other without travelling
    /// along it.
    pub is_cut: bool,
}

/// Each segment that is played.
pub fn played(path: &dyn CameraPath) -> impl Iterator<Item = Played> {
    let duration = path.duration_seconds();
    let segments = (0..path.segment_count()).map(|index| (index, path.segment(index)));
    segments.take_while(move |(index, segment)| *index == 0 || segment.start_seconds < duration).map(
        move |(index, segment)| {
            let is_cut = path.is_cut(index);
            // The spline's shape within a cut or an instant is never seen, so a straight line replaces it.
            let curve = if is_cut || segment.is_instant() {
                Cubic::line(segment.curve.start, segment.curve.end)
            } else {
                segment.curve
            };
            Played { index, segment: Segment { curve, ..segment }, until: segment.parameter(duration), is_cut }
        },
    )
}

/// Each segment that is played and is not a cut.
pub fn travelled(path: &dyn CameraPath) -> impl Iterator<Item = Played> {
    played(path).filter(|played| !played.is_cut)
}
