//! The edits of times, which apply to a plain rail's points and a move's keys alike.

use super::playhead::Direction;
use crate::viewer::math::{PathTime, TimelineTime};

/// The smallest gap that is left between a moved point and its neighbour. When snapping, the gap is one frame.
pub(super) const GAP_SECONDS: f64 = 0.001;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TimeEdit {
    /// Sets the time of one point. If the playhead is on that point, it moves too.
    Set { index: usize, time: PathTime },
    /// Shifts the selection so that point `held` is at `time`. During a drag, the shift is applied to the path
    /// as it was when the drag began.
    Move { held: usize, time: PathTime, ripples: bool, snaps: bool },
    /// Stretches the selection so that its `edge` end is at `time`, while its other end stays fixed. With a
    /// ripple, the selection gets the same length, but keeps its start, and all later points follow its end.
    Stretch { edge: Direction, time: PathTime, ripples: bool, snaps: bool },
    /// Scales the whole path to this duration.
    ScaleTo(f64),
    /// Retimes the points around the playhead, so that the pose under the playhead is reached at this time.
    Land(TimelineTime),
    /// Gives a point a hold of this length, or removes its hold if the length is 0. Later points ripple.
    Hold { index: usize, seconds: f64 },
    /// Shifts every point earlier, so that the first is at time 0.
    StartAtFirstPoint,
}

impl TimeEdit {
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Set { .. } | Self::Move { .. } | Self::StartAtFirstPoint => "retiming",
            Self::Stretch { .. } | Self::ScaleTo(_) => "time scaling",
            Self::Land(_) => "landing",
            Self::Hold { .. } => "hold",
        }
    }
}
