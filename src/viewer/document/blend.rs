//! The blend from the gameplay camera into the path, and back when the path has ended.

use crate::camera::{CameraMode, CameraPath, Pose, Sample};
use crate::math::lerp;
use crate::viewer::camera::Camera;

/// Both ways run by the gameplay camera's function and exponent.
#[derive(Clone, Copy)]
pub struct Blend<'a> {
    pub gameplay: &'a CameraMode,
    pub path: &'a dyn CameraPath,
    /// A rail's own time. A `.SPL` has none, and takes as long as the way back.
    pub in_seconds: f64,
}

impl Blend<'_> {
    /// When the gameplay camera has the picture again.
    pub fn end_seconds(&self) -> f64 {
        self.path.duration_seconds() + self.gameplay.blend_seconds
    }

    /// The path's share of the camera, from 0 to 1.
    pub fn weight(&self, time_seconds: f64) -> f64 {
        let CameraMode { blend_function, blend_exponent, blend_seconds, .. } = *self.gameplay;
        let after = |elapsed: f64, seconds: f64| {
            if elapsed >= seconds { 1.0 } else { blend_function.weight(elapsed / seconds, blend_exponent) }
        };
        let over = time_seconds - self.path.duration_seconds();
        after(time_seconds, self.in_seconds) * if over > 0.0 { 1.0 - after(over, blend_seconds) } else { 1.0 }
    }

    /// The camera at a time at which the path gives `sample`. As Unreal blends two views, the location and the FOV go
    /// straight, and each angle goes the short way.
    pub(super) fn camera(&self, time_seconds: f64, sample: &Sample) -> Camera {
        let weight = self.weight(time_seconds);
        if weight == 1.0 {
            return Camera { pose: self.path.pose(sample), fov: sample.fov };
        }
        let from = self.gameplay;
        let to = self.path.mode(sample);
        let position = from.pose().position.lerp(to.pose().position, weight);
        let pose = Pose::turned(position, from.rotation.lerp(to.rotation, weight));
        Camera { pose, fov: lerp(from.fov, to.fov, weight) }
    }
}
