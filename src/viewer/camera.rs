//! Adds the methods that only the viewer needs to the library's lenses, rotators, poses, views, samples, scalars
//! and extras.

use glam::DVec3;

use crate::camera::lens::{AUTHORED_ASPECT, half_tangent};
use crate::camera::{AspectConstraint, CameraPath, Extras, Lens, Pose, Rotator, Sample, Scalar, Scalars, Space};
use crate::math::wrap_degrees;
use crate::rail::{RailConfig, RailPoint};
use crate::stack::View;
use crate::viewer::math::{degrees_between_bases, rounded};

impl Lens {
    /// Half the picture's width and height, one unit in front of the camera.
    pub(crate) fn half_extent(&self) -> glam::DVec2 {
        glam::DVec2::new(half_tangent(self.horizontal_fov), half_tangent(self.vertical_fov))
    }

    /// The FOV whose 16:9 picture spans these degrees from top to bottom.
    pub(crate) fn fov_of_vertical(degrees: f64) -> f64 {
        2.0 * (half_tangent(degrees) * AUTHORED_ASPECT).atan().to_degrees()
    }

    /// The lens for `fov` on the 16:9 picture that it was authored for.
    pub(crate) fn authored(fov: f64) -> Self {
        Self::new(fov, AUTHORED_ASPECT, AspectConstraint::MaintainY)
    }
}

impl Rotator {
    /// Returns the same rotation, written with the angles that are nearest to those of `other`. The angles may go
    /// beyond ±180°, and the pitch beyond ±90°.
    pub(crate) fn nearest_to(self, other: Self) -> Self {
        let Self { pitch, yaw, roll } = self.wrapped();
        // Looking straight up or down, yaw and roll turn about the same axis, so any amount can move from one to the
        // other.
        let same = if (pitch.abs() - 90.0).abs() < 1e-4 {
            [pitch, yaw + (other.roll - roll) * pitch.signum(), other.roll]
        } else {
            [180.0 - pitch, yaw + 180.0, roll + 180.0]
        };
        let from = DVec3::from(other.to_array());
        let [own, same] = [[pitch, yaw, roll], same].map(|angles| (DVec3::from(angles) - from).map(wrap_degrees));
        Self::from_array((from + if own.length_squared() <= same.length_squared() { own } else { same }).to_array())
    }
}

impl Rotator {
    /// Converts a `.SPL`'s `[ax, ay, az]` to a rotator, without wrapping any angle.
    pub(crate) fn of_spl_angles([ax, ay, az]: [f64; 3]) -> Self {
        Self::new(ax, -90.0 - ay, -az)
    }

    pub(crate) fn to_spl_angles(self) -> [f64; 3] {
        [self.pitch, -90.0 - self.yaw, -self.roll]
    }
}

/// A glTF node has the world's axes and unit, and its camera looks down −Z with Y up.
impl Pose {
    /// Returns the pose of a glTF node, ignoring its scale and shear. If the transform collapses an axis, forward falls
    /// back to −Z, and up to any perpendicular direction.
    pub(crate) fn of_gltf_node(world_from_node: glam::DAffine3) -> Self {
        let forward = (-world_from_node.z_axis).normalize_or(DVec3::NEG_Z);
        let up = world_from_node.y_axis.reject_from_normalized(forward).try_normalize();
        Self { position: world_from_node.translation, forward, up: up.unwrap_or(forward.any_orthonormal_vector()) }
    }

    pub(crate) fn gltf_rotation(&self) -> glam::DQuat {
        glam::DQuat::from_mat3(&glam::DMat3::from_cols(self.right(), self.up, -self.forward))
    }

    /// The quaternions q and -q are the same rotation. This gives the one that is nearer to the `previous` key, so that
    /// a reader that interpolates the components does not turn the long way round.
    pub(crate) fn gltf_rotation_near(&self, previous: glam::DQuat) -> glam::DQuat {
        let own = self.gltf_rotation();
        if own.dot(previous) < 0.0 { -own } else { own }
    }
}

impl Sample {
    /// The angle, in degrees, of the single rotation from this sample's orientation to `other`'s, including roll.
    pub(crate) fn degrees_from(&self, other: &Self) -> f64 {
        let axes = |sample: &Self| [sample.forward, sample.up, sample.forward.cross(sample.up)];
        degrees_between_bases(axes(self), axes(other))
    }
}

impl Extras {
    /// Removes each key that `other` has with the same value.
    pub(crate) fn remove_those_of(&mut self, other: &Self) {
        self.0.retain(|extra| !other.0.contains(extra));
    }

    /// Adds each key of `other` that this lacks.
    pub(crate) fn add_those_of(&mut self, other: &Self) {
        for extra in &other.0 {
            if !self.0.iter().any(|own| (own.holder, &own.key) == (extra.holder, &extra.key)) {
                self.0.push(extra.clone());
            }
        }
    }
}

impl View {
    /// The view of `path` alone, at one of its own times.
    pub(crate) fn on(path: &dyn CameraPath, time_seconds: f64) -> Self {
        Self::of_sample(path, &path.sample(time_seconds))
    }

    /// Its pose in the world.
    pub(crate) fn pose(&self) -> Pose {
        Pose::turned(Space::Unreal.position_to_world(self.location), self.rotation)
    }

    /// The same view, with the pitch, yaw and roll `angles`. They are not wrapped.
    pub(crate) fn with_angles(self, angles: DVec3) -> Self {
        Self { rotation: Rotator::from_array(angles.to_array()), ..self }
    }

    /// The short way from these angles to those of `other`.
    pub(crate) fn turn_to(&self, other: &Self) -> DVec3 {
        let turn = other.angles() - self.angles();
        turn.map(|degrees| if degrees.abs() < 180.0 { degrees } else { wrap_degrees(degrees) })
    }
}

impl Scalars {
    pub(crate) fn rounded(self, decimals: i32) -> Self {
        self.map(|_, value| rounded(value, decimals))
    }
}

impl RailConfig {
    /// The values that a point has to have, so that it plays `scalars`. Those that are the rail's default are left out.
    pub(crate) fn written(&self, scalars: Scalars) -> Scalars {
        scalars.filter(|scalar, value| Some(value) != self.default_of(scalar))
    }
}

impl RailPoint {
    /// An unnamed point that has the pose and the scalars.
    pub(crate) fn posed(time_seconds: f64, location: DVec3, rotation: Rotator, scalars: Scalars) -> Self {
        let mut point = Self { rotation, ..Self::new(time_seconds, location) };
        point.set_scalars(scalars);
        point
    }
}

impl dyn CameraPath + '_ {
    /// The scalars that the path has at any time.
    pub(crate) fn scalars(&self) -> impl Iterator<Item = Scalar> {
        Scalar::all().filter(|&scalar| self.has_scalar(scalar))
    }

    /// The pose in the world at one of the path's own times.
    pub(crate) fn pose_at(&self, time_seconds: f64) -> Pose {
        self.pose(&self.sample(time_seconds))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::spl::{SplConfig, SplPath, SplPoint};

    #[test]
    fn the_view_of_a_scaled_spl_has_its_pose_even_where_it_looks_straight_up_or_down() {
        for pitch in [0.0, 89.999_999, 90.0 - 1e-9, 90.0, -90.0, 135.0] {
            let point = |x| SplPoint::new(DVec3::new(x, 2.0, 3.0), DVec3::new(pitch, 400.0, 25.0));
            let path = SplPath::new(SplConfig::new("spl"), [1.0, 2.0, 4.0, 8.0].map(point).into()).unwrap();
            let path: &dyn CameraPath = &path.with_scale(3.0).unwrap();
            let (pose, expected) = (View::on(path, 0.0).pose(), path.pose_at(0.0));
            assert!(pose.position.abs_diff_eq(expected.position, 1e-12), "{pitch}");
            assert!(pose.forward.abs_diff_eq(expected.forward, 1e-8), "{pitch}");
            assert!(pose.up.abs_diff_eq(expected.up, 1e-8), "{pitch}");
        }
    }
}
