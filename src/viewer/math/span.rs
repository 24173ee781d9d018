//! A stretch of time.

use super::clock::Time;
use crate::math::lerp;

/// The time from `start` to `end`, on the clock of `T`. Both ends belong to it, so it may be a single instant.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct TimeSpan<T = f64> {
    pub start: T,
    pub end: T,
}

impl TimeSpan {
    pub const ALWAYS: Self = Self::new(f64::MIN, f64::MAX);
}

impl<T: Time> TimeSpan<T> {
    pub const fn new(start: T, end: T) -> Self {
        Self { start, end }
    }

    pub const fn instant(time: T) -> Self {
        Self::new(time, time)
    }

    pub fn ends(self) -> [T; 2] {
        [self.start, self.end]
    }

    /// The span between what `change` makes of each end.
    pub fn map<U: Time>(self, change: impl Fn(T) -> U) -> TimeSpan<U> {
        TimeSpan::new(change(self.start), change(self.end))
    }

    /// The same in plain seconds, for code that stays on its clock.
    pub fn in_seconds(self) -> TimeSpan {
        self.map(T::seconds)
    }

    /// In seconds.
    pub fn length(self) -> f64 {
        self.end.seconds() - self.start.seconds()
    }

    /// Whether its end is after its start.
    pub fn lasts(self) -> bool {
        self.start < self.end
    }

    pub fn middle(self) -> T {
        T::from_seconds(self.start.seconds().midpoint(self.end.seconds()))
    }

    /// The time at `share` of the way through it.
    pub fn lerp(self, share: f64) -> T {
        T::from_seconds(lerp(self.start.seconds(), self.end.seconds(), share))
    }

    /// The reverse of [`lerp`](Self::lerp). It is not finite for an instant.
    pub fn share_at(self, time: T) -> f64 {
        (time.seconds() - self.start.seconds()) / self.length()
    }

    /// The times that divide it into `count` equal steps, with both of its ends.
    pub fn steps(self, count: u32) -> impl Iterator<Item = T> + Clone {
        (0..=count).map(move |step| self.lerp(f64::from(step) / f64::from(count)))
    }

    pub fn contains(self, time: T) -> bool {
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
        let [own, other] = [self, other].map(Self::in_seconds);
        TimeSpan::new(own.start.max(other.start), own.end.min(other.end)).map(T::from_seconds)
    }

    /// The shortest span that holds both.
    pub fn union(self, other: Self) -> Self {
        let [own, other] = [self, other].map(Self::in_seconds);
        TimeSpan::new(own.start.min(other.start), own.end.max(other.end)).map(T::from_seconds)
    }

    /// The span with `seconds` more at each end, or less if that is negative.
    pub fn widened(self, seconds: f64) -> Self {
        TimeSpan::new(self.start.seconds() - seconds, self.end.seconds() + seconds).map(T::from_seconds)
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
