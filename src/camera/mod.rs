//! The types that all cameras share, whichever file they came from: poses, lenses, camera modes and the path trait.

mod extras;
pub(crate) mod lens;
mod mode;
pub(crate) mod path;
mod rotator;
mod scalar;
mod space;
pub(crate) mod view;

pub use extras::Extras;
pub(crate) use extras::boolean;
pub use lens::{AspectConstraint, DEFAULT_FOV, Lens, MAX_FOV, MIN_FOV};
pub use mode::{BlendFunction, CameraMode};
pub use path::{CameraPath, Sample};
pub(crate) use path::{Curve, ResolvedTime, Segment, check_scale};
pub use rotator::Rotator;
pub(crate) use scalar::{OptionalScalars, Scalar, Scalars};
pub use space::{Pose, Space};
pub(crate) use view::View;

/// The names of a vector's parts, in files and in messages.
pub(crate) const AXES: [&str; 3] = ["x", "y", "z"];

/// An enum whose values files and commands spell by name.
pub(crate) trait Named: Copy + PartialEq + 'static {
    const NAMES: &'static [(Self, &'static str)];

    fn name(self) -> &'static str {
        Self::NAMES.iter().find(|(value, _)| *value == self).map_or("", |(_, name)| name)
    }
}

/// Centimetres: X forward, Y right, Z up.
#[cfg(test)]
#[derive(schemars::JsonSchema)]
#[expect(dead_code, reason = "it only gives the JSON Schemas the shape of a vector")]
pub(crate) struct Vector {
    x: f64,
    y: f64,
    z: f64,
}
