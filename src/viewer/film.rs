//! Converts between a FOV and the focal length of a lens.

use std::ops::RangeInclusive;

use crate::camera::lens::half_tangent;
use crate::viewer::words::parse_ratio;

/// The film or sensor that a focal length refers to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Film {
    pub width_mm: f64,
}

impl Default for Film {
    /// The film of Unreal's default camera.
    fn default() -> Self {
        Self { width_mm: 23.76 }
    }
}

impl Film {
    pub const WIDTHS_MM: RangeInclusive<f64> = 1.0..=1000.0;

    pub fn focal_length_mm(self, fov: f64) -> f64 {
        self.width_mm / 2.0 / half_tangent(fov)
    }
}

/// A FOV as the user typed it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TypedFov {
    Degrees(f64),
    FocalLengthMm(f64),
}

impl TypedFov {
    /// Reads degrees, or a focal length such as `35mm`.
    pub fn parse(text: &str) -> Option<Self> {
        let text = text.trim().trim_end_matches('°').to_lowercase();
        match text.strip_suffix("mm") {
            Some(length) => parse_ratio(length).filter(|&length| length > 0.0).map(Self::FocalLengthMm),
            None => parse_ratio(&text).map(Self::Degrees),
        }
    }

    pub fn degrees(self, film: Film) -> f64 {
        match self {
            Self::Degrees(degrees) => degrees,
            Self::FocalLengthMm(length) => 2.0 * (film.width_mm / 2.0 / length).atan().to_degrees(),
        }
    }
}
