//! The blend from the gameplay camera into the path, and back when the path has ended.

use crate::camera::{CameraMode, CameraPath, Pose, Sample};
use crate::math::lerp;
use crate::viewer::camera::Camera;

/// The blend into a path and back out of it. Both directions use the gameplay camera's blend function and exponent.
#[derive(Clone, Copy)]
pub struct Blend<'a> {
    pub gameplay: &'a CameraMode,
    pub path: &'a dyn CameraPath,
    /// How long the blend into the path takes. A rail has its own blend time. A `.SPL` has none, so it uses the time of
    /// the blend back.
    pub in_seconds: f64,
}

impl Blend<'_> {
    /// The time at which the blend back to the gameplay camera ends.
    pub fn end_seconds(&self) -> f64 {
        self.path.duration_seconds() + self.gameplay.blend_seconds
    }

    /// The path's weight in the blended camera, from 0 to 1.
    pub fn weight(&self, time_seconds: f64) -> f64 {
        let CameraMode { blend_function, blend_exponent, blend_seconds, .. } = *self.gameplay;
        let after = |elapsed: f64, seconds: f64| {
            if elapsed >= seconds { 1.0 } else { blend_function.weight(elapsed / seconds, blend_exponent) }
        };
        let over = time_seconds - self.path.duration_seconds();
        after(time_seconds, self.in_seconds) * if over > 0.0 { 1.0 - after(over, blend_seconds) } else { 1.0 }
    }

    /// Returns the blended camera at `time_seconds`, given the path's `sample` at that time. As in Unreal, the location
    /// and the FOV are interpolated linearly, and each angle goes the short way round.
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
