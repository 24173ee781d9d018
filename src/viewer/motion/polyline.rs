//! Straight lines that follow a path closely enough to draw it.

use glam::DVec3;

use super::rates::speed;
use super::segments::{Played, played};
use crate::camera::CameraPath;

/// A vertex of a polyline that follows a path.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LinePoint {
    /// The position in the world.
    pub position: DVec3,
    /// The camera's speed as it arrives here, in the file's units a second.
    pub speed: f64,
    /// Whether the camera cuts to here, so that no line leads here.
    pub is_after_cut: bool,
}

impl LinePoint {
    pub fn at(position: DVec3) -> Self {
        Self { position, speed: 0.0, is_after_cut: false }
    }
}

/// A polyline that follows the path through each of its points. It has about `wanted` samples, within the bounds of 2
/// to 96 for each segment.
pub fn line_points(path: &dyn CameraPath, wanted: usize) -> impl Iterator<Item = LinePoint> {
    let steps = (wanted / path.segment_count()).clamp(2, 96);
    played(path).flat_map(move |Played { index, segment, until, is_cut }| {
        let steps = if is_cut { 1 } else { steps };
        (usize::from(index > 0)..=steps).map(move |step| {
            let u = until * step as f64 / steps as f64;
            let speed = if is_cut { speed(path, segment.end_seconds) } else { segment.velocity(u).length() };
            LinePoint { position: path.world_position(segment.curve.value(u)), speed, is_after_cut: is_cut && step > 0 }
        })
    })
}
