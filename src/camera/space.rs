//! The one place that knows how a file's axes and units relate to the world's.

use glam::{DVec3, Vec3Swizzles};

use super::{Rotator, Sample};

const CENTIMETRES_PER_METRE: f64 = 100.0;

/// The axes and unit in which a file gives its numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Space {
    /// Right-handed with Y up, in metres. A `.SPL` is in these axes.
    World,
    /// Left-handed with X forward, Y right and Z up, in centimetres. Rails, splits and camera modes use this space.
    Unreal,
}

impl Space {
    /// Converts a position or displacement from this space to the world.
    pub fn position_to_world(self, position: DVec3) -> DVec3 {
        match self {
            Self::World => position,
            Self::Unreal => position.xzy() / CENTIMETRES_PER_METRE,
        }
    }

    /// The reverse of [`position_to_world`](Self::position_to_world).
    pub fn position_from_world(self, position: DVec3) -> DVec3 {
        match self {
            Self::World => position,
            Self::Unreal => position.xzy() * CENTIMETRES_PER_METRE,
        }
    }

    /// Converts a direction from this space to the world, without changing its length.
    pub fn direction_to_world(self, direction: DVec3) -> DVec3 {
        match self {
            Self::World => direction,
            Self::Unreal => direction.xzy(),
        }
    }

    pub(crate) fn pose(self, position: DVec3, forward: DVec3, up: DVec3) -> Pose {
        Pose {
            position: self.position_to_world(position),
            forward: self.direction_to_world(forward),
            up: self.direction_to_world(up),
        }
    }

    /// The location and rotation that a camera mode has for a `sample` of this space.
    pub(crate) fn mode_pose(self, sample: &Sample, scale: f64) -> (DVec3, Rotator) {
        let position = sample.position * scale;
        match self {
            Self::Unreal => (position, Rotator::from_array(sample.rotation)),
            Self::World => {
                (Self::Unreal.position_from_world(position), self.pose(position, sample.forward, sample.up).rotator())
            }
        }
    }
}

/// Where a camera is and how it is turned, in [`Space::World`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Pose {
    /// In metres.
    pub position: DVec3,
    /// Toward the middle of the picture, of length 1.
    pub forward: DVec3,
    /// Toward the top of the picture, of length 1.
    pub up: DVec3,
}

impl Pose {
    /// Toward the right of the picture, of length 1.
    pub fn right(&self) -> DVec3 {
        self.forward.cross(self.up)
    }

    /// The pose at a world `position` that is turned by a rail's `rotator`.
    pub(crate) fn turned(position: DVec3, rotator: Rotator) -> Self {
        let [forward, _, up] = rotator.basis();
        Self { position, ..Space::Unreal.pose(DVec3::ZERO, forward, up) }
    }

    pub(crate) fn rotator(&self) -> Rotator {
        Rotator::from_basis(self.forward.xzy(), self.up.xzy())
    }
}
