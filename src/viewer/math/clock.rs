//! The two clocks, a timeline's and a path's, and the [`PathClock`] that turns a time on one into a time on the other.
//!
//! A clip may start its path late, from the middle and at another rate, so the same number of seconds means two
//! different moments. Each clock therefore has a type. Code that stays on one clock, as a bake or a check does, works
//! in plain seconds, and so does any length of time.

use std::cmp::Ordering;
use std::ops::{Add, Sub};

use super::rounding::rounded;

/// A time on any one clock. It is an `f64` of seconds where only one clock is in play.
pub trait Time: Copy + PartialOrd {
    fn from_seconds(seconds: f64) -> Self;

    fn seconds(self) -> f64;
}

impl Time for f64 {
    fn from_seconds(seconds: f64) -> Self {
        seconds
    }

    fn seconds(self) -> f64 {
        self
    }
}

/// A time of what plays. The playhead, the clips, the markers and the findings are on this clock.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
pub struct TimelineTime(pub f64);

/// A path's own time. Its points, keys and watches are on this clock.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
pub struct PathTime(pub f64);

/// Seconds can be added to a time or taken from it, and two times on one clock are some seconds apart.
macro_rules! is_a_time {
    ($($name:ident),*) => {$(
        #[allow(dead_code, reason = "both clocks get the same methods")]
        impl $name {
            pub const ZERO: Self = Self(0.0);

            /// The seconds since this clock's time 0.
            pub fn seconds(self) -> f64 {
                self.0
            }

            pub fn min(self, other: Self) -> Self {
                Self(self.0.min(other.0))
            }

            pub fn max(self, other: Self) -> Self {
                Self(self.0.max(other.0))
            }

            pub fn clamp(self, earliest: Self, latest: Self) -> Self {
                Self(self.0.clamp(earliest.0, latest.0))
            }

            pub fn total_cmp(&self, other: &Self) -> Ordering {
                self.0.total_cmp(&other.0)
            }
        }

        impl Time for $name {
            fn from_seconds(seconds: f64) -> Self {
                Self(seconds)
            }

            fn seconds(self) -> f64 {
                self.0
            }
        }

        impl Add<f64> for $name {
            type Output = Self;

            fn add(self, seconds: f64) -> Self {
                Self(self.0 + seconds)
            }
        }

        impl Sub<f64> for $name {
            type Output = Self;

            fn sub(self, seconds: f64) -> Self {
                Self(self.0 - seconds)
            }
        }

        impl Sub for $name {
            type Output = f64;

            fn sub(self, earlier: Self) -> f64 {
                self.0 - earlier.0
            }
        }
    )*};
}
is_a_time!(TimelineTime, PathTime);

/// Ties a path's own time to the timeline's: at `start` the path is at `from`, and it plays on at `rate`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PathClock {
    pub start: TimelineTime,
    pub from: PathTime,
    pub rate: f64,
}

impl PathClock {
    /// The clock of a path that plays on its own.
    pub const OWN: Self = Self { start: TimelineTime::ZERO, from: PathTime::ZERO, rate: 1.0 };

    pub fn path_time(self, time: TimelineTime) -> PathTime {
        self.from + (time - self.start) * self.rate
    }

    pub fn timeline_time(self, time: PathTime) -> TimelineTime {
        self.start + (time - self.from) / self.rate
    }

    /// Like [`path_time`](Self::path_time), without the digits that the arithmetic adds. It is for a time that may be
    /// saved, or compared with a point's.
    pub fn tidy_path_time(self, time: TimelineTime) -> PathTime {
        PathTime(if self == Self::OWN { time.0 } else { rounded(self.path_time(time).0, 9) })
    }
}
