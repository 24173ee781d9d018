//! The curves that the timeline and a report draw of a path: its speed, its turn rate, and each of its scalars.

use super::footage::Footage;
use super::rates::Measures;
use crate::camera::{CameraPath, Scalar};

/// One quantity that is drawn against time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Plot {
    Speed,
    TurnRate,
    Scalar(Scalar),
}

impl Plot {
    /// The plots of `path`, from top to bottom.
    pub fn all_of(path: &dyn CameraPath) -> Vec<Self> {
        [Self::Speed, Self::TurnRate].into_iter().chain(path.scalars().map(Self::Scalar)).collect()
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Speed => "Speed",
            Self::TurnRate => "Turn rate",
            Self::Scalar(scalar) => scalar.name,
        }
    }

    /// The red, green and blue of its line.
    pub fn colour(self) -> [u8; 3] {
        match self {
            Self::Speed => [255, 165, 95],
            Self::TurnRate => [195, 150, 255],
            Self::Scalar(scalar) => scalar.colour,
        }
    }

    pub fn unit(self, path: &dyn Footage) -> String {
        match self {
            Self::Speed => format!(" {}/s", path.kind().unit),
            Self::TurnRate => "°/s".to_owned(),
            Self::Scalar(scalar) => scalar.unit.to_owned(),
        }
    }

    /// It is 0 for a scalar that the camera lacks at that time.
    pub fn value(self, measures: &Measures) -> f64 {
        match self {
            Self::Speed => measures.speed,
            Self::TurnRate => measures.turn_rate,
            Self::Scalar(scalar) => measures.scalars[scalar].unwrap_or(0.0),
        }
    }
}
