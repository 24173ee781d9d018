//! A level's cameras, the nodes that carry them, and the animations that move those nodes.

use glam::{DAffine3, DQuat, DVec4, Vec4Swizzles};

use crate::diagnostic::Issue;

#[derive(Clone, Debug, PartialEq)]
pub struct LevelCamera {
    pub name: String,
    /// Whether an animation moves the camera or one of its parents, or changes its lens.
    pub is_animated: bool,
    /// The index of the camera's node in the [`Rig`].
    pub node: usize,
    /// The index by which [`Target::Fov`] refers to this camera's lens.
    pub lens: usize,
    /// `None` for an orthographic camera.
    pub vertical_radians: Option<f64>,
    /// Width over height.
    pub aspect: Option<f64>,
    /// The distances of its near and far planes, in the level's units.
    pub near: Option<f64>,
    pub far: Option<f64>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Rig {
    /// Empty in a level with no camera.
    pub nodes: Vec<RigNode>,
    /// Each animation has only the channels that affect a camera.
    pub animations: Vec<Animation>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct RigNode {
    pub parent: Option<usize>,
    pub at_rest: DAffine3,
    /// `at_rest` as a translation, a quaternion and a scale, any of which a channel may replace.
    pub parts: [DVec4; 3],
}

#[derive(Clone, Debug, PartialEq)]
pub struct Animation {
    pub name: String,
    /// A channel that cannot be read holds the cause as an issue, which is only reported if its camera is asked for.
    pub channels: Vec<(Target, Result<Keys, Issue>)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Target {
    /// A node, and which of its [`parts`](RigNode::parts).
    Part(usize, usize),
    Fov(usize),
}

impl Target {
    pub const ROTATION: usize = 1;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Interpolation {
    Step,
    Linear,
    Spherical,
    /// Each key has three values: the arriving tangent, its own, and the leaving tangent.
    Cubic,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Keys {
    /// There is at least one time, and the times never decrease.
    pub times: Vec<f64>,
    pub values: Vec<DVec4>,
    pub interpolation: Interpolation,
}

pub fn quaternion(parts: DVec4) -> DQuat {
    parts.try_normalize().map_or(DQuat::IDENTITY, DQuat::from_vec4)
}

pub fn transform([translation, rotation, scale]: [DVec4; 3]) -> DAffine3 {
    DAffine3::from_scale_rotation_translation(scale.xyz(), quaternion(rotation), translation.xyz())
}

impl Keys {
    /// The value at a time. The first value applies before the first key, and the last value after the last key.
    pub fn at(&self, time_seconds: f64) -> DVec4 {
        let is_cubic = self.interpolation == Interpolation::Cubic;
        let value = |key: usize| self.values[if is_cubic { 3 * key + 1 } else { key }];
        let next = self.times.partition_point(|&time| time <= time_seconds);
        if next == 0 || next == self.times.len() {
            return value(next.saturating_sub(1));
        }
        let from = value(next - 1);
        let to = value(next);
        let seconds = self.times[next] - self.times[next - 1];
        let u = (time_seconds - self.times[next - 1]) / seconds;
        match self.interpolation {
            Interpolation::Step => from,
            Interpolation::Linear => from.lerp(to, u),
            Interpolation::Spherical => quaternion(from).slerp(quaternion(to), u).into(),
            Interpolation::Cubic => {
                let leaving = self.values[3 * next - 1];
                let arriving = self.values[3 * next];
                from.lerp(to, u * u * (3.0 - 2.0 * u))
                    + (leaving * (1.0 - u) - arriving * u) * (seconds * u * (1.0 - u))
            }
        }
    }
}
