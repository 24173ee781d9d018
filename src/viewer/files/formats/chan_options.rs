//! What a `.chan` file does not say about itself: its frame rate, and the order of its rotations.

use glam::{DQuat, DVec3, EulerRot};

use crate::camera::Named;
use crate::math::wrap_degrees;
use crate::viewer::words::brief;

#[derive(Clone, Copy, Debug)]
pub struct ChanOptions {
    pub frames_per_second: f64,
    pub order: RotationOrder,
}

impl Default for ChanOptions {
    fn default() -> Self {
        Self { frames_per_second: 24.0, order: RotationOrder::ZXY }
    }
}

/// The fixed axes about which three angles are applied, from the first to the last. X is 0, Y is 1 and Z is 2.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RotationOrder([usize; 3], EulerRot);

impl Named for RotationOrder {
    const NAMES: &'static [(Self, &'static str)] = &[
        (Self([0, 1, 2], EulerRot::XYZEx), "xyz"),
        (Self([0, 2, 1], EulerRot::XZYEx), "xzy"),
        (Self([1, 0, 2], EulerRot::YXZEx), "yxz"),
        (Self([1, 2, 0], EulerRot::YZXEx), "yzx"),
        (Self::ZXY, "zxy"),
        (Self([2, 1, 0], EulerRot::ZYXEx), "zyx"),
    ];
}

impl RotationOrder {
    /// Nuke's order. It is the same as a rail's: roll, then pitch, then yaw.
    pub const ZXY: Self = Self([2, 0, 1], EulerRot::ZXYEx);

    pub fn rotation(self, degrees: DVec3) -> DQuat {
        let [first, second, third] = self.0.map(|axis| degrees[axis].to_radians());
        DQuat::from_euler(self.1, first, second, third)
    }

    /// The angles about X, Y and Z that give `rotation`. Of the many that do, these are the nearest to `near`, so that
    /// a reader that interpolates them does not spin.
    pub fn degrees(self, rotation: DQuat, near: DVec3) -> DVec3 {
        let [first, second, third] = <[f64; 3]>::from(rotation.to_euler(self.1)).map(f64::to_degrees);
        let step_to = |in_order: [f64; 3]| {
            let mut degrees = DVec3::ZERO;
            for (axis, angle) in self.0.into_iter().zip(in_order) {
                degrees[axis] = angle;
            }
            (degrees - near).map(wrap_degrees)
        };
        let [own, same] = [[first, second, third], [first + 180.0, 180.0 - second, third + 180.0]].map(step_to);
        near + if own.length_squared() <= same.length_squared() { own } else { same }
    }
}

impl ChanOptions {
    pub fn describe(self) -> String {
        let order = self.order.name().to_uppercase();
        format!(
            "at {} frames a second (--chan-fps), in the order {order} (--rotation-order)",
            brief(self.frames_per_second)
        )
    }
}
