//! The settings of the cameras of players who follow subjects, as a project stores them. The `players` module plays
//! them.

use std::ops::RangeInclusive;

use glam::DVec3;

use crate::camera::{CameraMode, Extras, Rotator};
use crate::diagnostic::{Code, Report};

/// How every follower's camera behaves.
#[derive(Clone, Debug, PartialEq)]
pub struct Chase {
    /// The time constant by which the camera trails its subject's place and heading.
    pub lag_seconds: f64,
    /// Whether the arm shortens.
    pub avoids_walls: bool,
    /// The radius of the ball that is swept along the arm, in centimetres.
    pub radius: f64,
    /// The time constant by which the arm grows again.
    pub return_seconds: f64,
    pub extras: Extras,
}

impl Default for Chase {
    fn default() -> Self {
        Self { lag_seconds: 0.0, avoids_walls: true, radius: 25.0, return_seconds: 0.5, extras: Extras::default() }
    }
}

impl Chase {
    pub const TIME_CONSTANTS: RangeInclusive<f64> = 0.0..=10.0;
    pub const RADII: RangeInclusive<f64> = 0.0..=10_000.0;

    /// The base mode of a follower who has none of their own. Its location is forward, right and up from the feet.
    pub fn usual_mode(id: &str) -> CameraMode {
        let (location, rotation) = (DVec3::new(-400.0, 0.0, 220.0), Rotator::new(-15.0, 0.0, 0.0));
        CameraMode { location, rotation, ..CameraMode::new(id) }
    }

    pub(super) fn check(&self, report: &mut Report) {
        let settings = [
            ("lagSeconds", self.lag_seconds, Self::TIME_CONSTANTS),
            ("radius", self.radius, Self::RADII),
            ("returnSeconds", self.return_seconds, Self::TIME_CONSTANTS),
        ];
        for (key, value, range) in settings.into_iter().filter(|(_, value, range)| !range.contains(value)) {
            let (least, most) = range.into_inner();
            let message = format_args!("split.chase.{key} is {value:?}; it must be from {least} to {most}");
            report.add(Code::InvalidConfig, message);
        }
    }
}

/// Lets two followers share one picture.
#[derive(Clone, Debug, PartialEq)]
pub struct Merge {
    /// Up to how far apart the two subjects share one picture, in centimetres.
    pub distance: f64,
    pub extras: Extras,
}

impl Default for Merge {
    fn default() -> Self {
        Self { distance: 600.0, extras: Extras::default() }
    }
}

impl Merge {
    pub const DISTANCES: RangeInclusive<f64> = 1.0..=1e9;

    pub(super) fn check(&self, report: &mut Report) {
        let (distance, (least, most)) = (self.distance, Self::DISTANCES.into_inner());
        if !Self::DISTANCES.contains(&distance) {
            let message = format_args!("split.merge.distance is {distance:?}; it must be from {least} to {most}");
            report.add(Code::InvalidConfig, message);
        }
    }
}
