//! Why a rail cannot be retimed.

use thiserror::Error;

use super::MOST_POINTS;
use crate::diagnostic::Blocked;
use crate::viewer::words::{brief, seconds};

/// Each error prints as the end of a sentence about the path. A point is stored as the text that [names](super::named)
/// it in a message.
#[derive(Clone, Debug, PartialEq, Error)]
pub enum RetimeError {
    #[error("a .SPL has no times to change")]
    NoTimes,
    #[error("it has a cut at {}, and one pace cannot run across two shots", seconds(*.time_seconds))]
    HasCut { time_seconds: f64 },
    #[error("the camera stays in one place, so it has no speed to change")]
    NoTravel,
    #[error(
        "the camera {change} while standing still between {from} and {to}, and at a constant speed that would take no \
         time; move one of them, or remove it"
    )]
    ChangesOnTheSpot { change: ViewChange, from: String, to: String },
    #[error("the pinned {point} comes after the duration, and would be lost; lengthen the duration first")]
    PinAfterEnd { point: String },
    #[error(
        "{point} is pinned in the same place as the pin before it, so the wait between them cannot be removed; unpin one"
    )]
    PinnedWait { point: String },
    #[error("its pins leave no time to retime")]
    PinsLeaveNoTime,
    #[error("it has more pins than the {MOST_POINTS} points that may be laid")]
    TooManyPins,
    #[error("a loop has no start or end to ease")]
    LoopHasNoEnds,
    #[error("the camera stands still at {point}, and new points would not keep that; ease it before adding holds")]
    HoldWouldBeLost { point: String },
    #[error("its points are too unevenly placed to lay new ones")]
    TooUneven,
    #[error("its named points are too close together to lay new ones")]
    NamesTooClose,
    #[error("the result would not be a valid rail: {}", .0.issues[0].message)]
    InvalidResult(Blocked),
}

/// A change of rotation or FOV, in degrees.
#[derive(Clone, Copy, Debug, PartialEq, Error)]
pub enum ViewChange {
    #[error("turns {}°", brief(*.0))]
    Turn(f64),
    #[error("changes its FOV by {}°", brief(*.0))]
    Zoom(f64),
}
