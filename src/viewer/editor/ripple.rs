//! How a move or a stretch of some points carries over to the others, for a rail's points and a move's keys alike.
//!
//! Each point gets a share, which is the number of seconds that it moves for each second of the edit. Without a ripple,
//! only the edited points have one. With a ripple, the shares run linearly in time from each edited point to the next
//! edited or pinned one, and stay the same after the last. So the points within a stretched group keep their places in
//! it, the points after it keep their gaps, and a ripple fades out toward a pin.

use super::playhead::Direction;
use super::refusal::Refusal;
use super::selection::Selection;
use crate::math::lerp;
use crate::viewer::math::TimeSpan;

/// The remark for a stretch that has been stopped by the point beside the group.
const NO_ROOM: &str = "There is no more room. Keep Shift down, or tick Ripple, to push all that comes later.";

/// The part that a point has in an edit.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    /// It is edited, and has this share.
    Edited(f64),
    Pinned,
    Free,
}

impl Role {
    pub fn of(is_pinned: bool, share: Option<f64>) -> Self {
        if is_pinned { Self::Pinned } else { share.map_or(Self::Free, Self::Edited) }
    }

    fn share(self) -> f64 {
        match self {
            Self::Edited(share) => share,
            Self::Pinned | Self::Free => 0.0,
        }
    }
}

/// The share of each of `points`, which are given with their times, in order.
pub(super) fn shares(points: &[(f64, Role)], ripples: bool) -> Vec<f64> {
    let mut shares: Vec<_> = points.iter().map(|(_, role)| role.share()).collect();
    let firm: Vec<_> = (0..points.len()).filter(|&index| points[index].1 != Role::Free).collect();
    for (nth, &from) in firm.iter().enumerate().filter(|&(_, &from)| ripples && points[from].1 != Role::Pinned) {
        let next = firm.get(nth + 1).copied();
        let (start, own) = (points[from].0, shares[from]);
        for index in from + 1..next.unwrap_or(points.len()) {
            shares[index] = match next.map(|next| (points[next].0, shares[next])) {
                Some((end, last)) if last != own && end > start => {
                    lerp(own, last, (points[index].0 - start) / (end - start))
                }
                Some(_) | None => own,
            };
        }
    }
    shares
}

/// A stretch of a group, as a shift of one of its ends.
pub(super) struct Stretch {
    /// The indices of the end that stays, and of the end that moves.
    pub pivot: usize,
    pub end: usize,
    /// How far `end` is asked to move.
    pub seconds: f64,
    /// From the time of `pivot` to that of `end`, before the edit. It runs backward if `pivot` is the later.
    from: TimeSpan,
    ripples: bool,
}

impl Stretch {
    /// The stretch that gives `group` the length that it would have with its `edge` end at `time_seconds`. `time_of`
    /// gives a point's time.
    ///
    /// A ripple only ever moves what is later, so with one it is the last point that moves, whichever end is dragged.
    pub fn of(
        group: &Selection,
        (edge, time_seconds): (Direction, f64),
        ripples: bool,
        time_of: impl Fn(usize) -> f64,
    ) -> Result<Self, Refusal> {
        let &[first, .., last] = group.points() else { return Err(Refusal::NothingToStretch) };
        let [start, finish] = [first, last].map(&time_of);
        let (pivot, end, seconds) = match edge {
            _ if start == finish => return Err(Refusal::NothingToStretch),
            Direction::Forward => (first, last, time_seconds - finish),
            Direction::Back if ripples => (first, last, start - time_seconds),
            Direction::Back => (last, first, time_seconds - start),
        };
        Ok(Self { pivot, end, seconds, from: TimeSpan::new(time_of(pivot), time_of(end)), ripples })
    }

    /// The share of a point of the group that is at `time_seconds`.
    pub fn share_at(&self, time_seconds: f64) -> f64 {
        self.from.share_at(time_seconds)
    }

    /// What to tell the user, once the end has been moved by `moved_seconds`.
    pub fn remark(&self, moved_seconds: f64) -> Option<String> {
        let is_lengthened = self.seconds * self.from.length() > 0.0;
        (is_lengthened && !self.ripples && moved_seconds != self.seconds).then(|| NO_ROOM.to_owned())
    }
}
