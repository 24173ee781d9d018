//! A stretch of time.

use crate::math::lerp;

/// The time from `start` to `end`, in seconds. Both ends belong to it, so it may be a single instant.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct TimeSpan {
    pub start: f64,
    pub end: f64,
}

impl TimeSpan {
    pub const ALWAYS: Self = Self::new(f64::MIN, f64::MAX);

    pub const fn new(start: f64, end: f64) -> Self {
        Self { start, end }
    }

    pub const fn instant(time: f64) -> Self {
        Self::new(time, time)
    }

    pub fn ends(self) -> [f64; 2] {
        [self.start, self.end]
    }

    /// The span between what `change` makes of each end.
    pub fn map(self, change: impl Fn(f64) -> f64) -> Self {
        Self::new(change(self.start), change(self.end))
    }

    /// In seconds.
    pub fn length(self) -> f64 {
        self.end - self.start
    }

    /// Whether its end is after its start.
    pub fn lasts(self) -> bool {
        self.start < self.end
    }

    pub fn middle(self) -> f64 {
        self.start.midpoint(self.end)
    }

    /// The time at `share` of the way through it.
    pub fn lerp(self, share: f64) -> f64 {
        lerp(self.start, self.end, share)
    }

    /// The reverse of [`lerp`](Self::lerp). It is not finite for an instant.
    pub fn share_at(self, time: f64) -> f64 {
        (time - self.start) / self.length()
    }

    /// The times that divide it into `count` equal steps, with both of its ends.
    pub fn steps(self, count: u32) -> impl Iterator<Item = f64> + Clone {
        (0..=count).map(move |step| self.lerp(f64::from(step) / f64::from(count)))
    }

    pub fn contains(self, time: f64) -> bool {
        self.start <= time && time <= self.end
    }

    /// Whether the two have any time in common, if only an end.
    pub fn touches(self, other: Self) -> bool {
        self.start <= other.end && other.start <= self.end
    }

    /// Whether each starts before the other ends.
    pub fn overlaps(self, other: Self) -> bool {
        self.start < other.end && other.start < self.end
    }

    /// The time that the two have in common. If there is none, its end is before its start.
    pub fn intersection(self, other: Self) -> Self {
        Self::new(self.start.max(other.start), self.end.min(other.end))
    }

    /// The shortest span that holds both.
    pub fn union(self, other: Self) -> Self {
        Self::new(self.start.min(other.start), self.end.max(other.end))
    }

    /// The span with `seconds` more at each end, or less if that is negative.
    pub fn widened(self, seconds: f64) -> Self {
        Self::new(self.start - seconds, self.end + seconds)
    }
}

#[cfg(test)]
mod tests {
    use super::TimeSpan;

    #[test]
    fn spans_that_share_only_an_end_touch_but_do_not_overlap() {
        let (early, late) = (TimeSpan::new(1.0, 3.0), TimeSpan::new(3.0, 7.0));
        assert!(early.touches(late));
        assert!(!early.overlaps(late));
        assert!(early.widened(0.5).overlaps(late));
        assert!(!early.widened(-0.5).touches(late));
        assert_eq!(early.intersection(late), TimeSpan::instant(3.0));
        assert_eq!(late.union(early), TimeSpan::new(1.0, 7.0));
    }
}
