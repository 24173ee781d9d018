//! Timed camera rails.
//!
//! A [`Rail`] is what a designer wrote, and may be invalid. A [`RailPath`] is a rail that has
//! passed its checks, and samples in O(log n).

mod check;
pub(crate) mod moves;
mod path;

use glam::DVec3;

use crate::camera::{CameraMode, DEFAULT_FOV, Extras, Named, OptionalScalars, Rotator, Sample, Scalar, Scalars};
use crate::diagnostic::{Blocked, Issue, Report};

pub use path::RailPath;

/// How a cubic rail spaces its knots.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename_all = "camelCase"))]
pub enum SplineKnots {
    /// Classic Catmull-Rom. The speed jumps at a point between segments of unequal time.
    #[default]
    Uniform,
    /// The points' times are the knots, so the speed is continuous. This is flyrail's addition.
    Time,
}

impl Named for SplineKnots {
    const NAMES: &'static [(Self, &'static str)] = &[(Self::Uniform, "uniform"), (Self::Time, "time")];
}

/// How a rail turns from one point's rotation to the next.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename_all = "camelCase"))]
pub enum RotationBlend {
    /// Pitch, yaw and roll each go the short way round.
    #[default]
    Rotator,
    /// One steady turn about one axis. This is flyrail's addition.
    Slerp,
}

impl Named for RotationBlend {
    const NAMES: &'static [(Self, &'static str)] = &[(Self::Rotator, "rotator"), (Self::Slerp, "slerp")];
}

/// A rail's settings.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename_all = "camelCase"))]
pub struct RailConfig {
    /// The id of the rail and of its camera mode.
    #[cfg_attr(test, schemars(rename = "railId"))]
    pub id: String,
    /// How long it plays; 0 for the last point's time. It never stretches the points' times.
    pub duration_seconds: f64,
    /// Whether times wrap round.
    #[cfg_attr(test, schemars(rename = "loop"))]
    pub looping: bool,
    /// Catmull-Rom between the points, or straight lines.
    pub use_cubic_spline: bool,
    /// Whether the reported time is kept within the duration. The pose always is.
    pub clamp_time: bool,
    /// Whether yaw and pitch follow the direction of travel.
    pub orient_to_tangent: bool,
    /// The FOV of each point that has none.
    pub default_fov: f64,
    /// How long the blend into the rail takes.
    pub blend_seconds: f64,
    /// How the cubic spline spaces its knots.
    pub spline_knots: SplineKnots,
    /// How rotations are blended.
    pub rotation_blend: RotationBlend,
}

impl RailConfig {
    /// The default settings: a cubic rail that plays once, with a FOV of 90.
    pub fn new(id: impl Into<String>) -> Self {
        Self {
            id: id.into(),
            duration_seconds: 0.0,
            looping: false,
            use_cubic_spline: true,
            clamp_time: true,
            orient_to_tangent: false,
            default_fov: DEFAULT_FOV,
            blend_seconds: 0.0,
            spline_knots: SplineKnots::Uniform,
            rotation_blend: RotationBlend::Rotator,
        }
    }

    /// The value of `scalar` for each point that has none.
    pub(crate) fn default_of(&self, scalar: Scalar) -> Option<f64> {
        (scalar == Scalar::FOV).then_some(self.default_fov)
    }

    /// The values that are played for a point or a key that has the `written` ones.
    pub(crate) fn played(&self, written: Scalars) -> Scalars {
        let own = written.filter(|_, value| value != 0.0);
        Scalars::from_fn(|scalar| own[scalar].or(self.default_of(scalar))).map(Scalar::clamp)
    }
}

/// Where a rail's camera is at one time.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename_all = "camelCase"))]
pub struct RailPoint {
    /// A name for people. It may be empty.
    #[cfg_attr(test, schemars(rename = "pointId"))]
    pub id: String,
    /// Later than the point before.
    pub time_seconds: f64,
    /// In centimetres: X forward, Y right, Z up.
    #[cfg_attr(test, schemars(with = "crate::camera::Vector"))]
    pub location: DVec3,
    /// In degrees.
    pub rotation: Rotator,
    /// Horizontal degrees on a 16:9 picture; 0 for the rail's default.
    pub fov: f64,
    #[cfg_attr(test, schemars(skip))]
    pub(crate) optional_scalars: OptionalScalars,
    #[cfg_attr(test, schemars(skip))]
    pub(crate) pinned: bool,
    /// Keys that flyrail does not know.
    #[cfg_attr(test, schemars(skip))]
    pub extras: Extras,
}

impl RailPoint {
    /// An unnamed point that looks along +X with the rail's default FOV.
    pub fn new(time_seconds: f64, location: DVec3) -> Self {
        Self {
            id: String::new(),
            time_seconds,
            location,
            rotation: Rotator::default(),
            fov: 0.0,
            optional_scalars: OptionalScalars::default(),
            pinned: false,
            extras: Extras::default(),
        }
    }

    /// Its scalars as they are written. [`RailConfig::played`] gives those that are played.
    pub(crate) fn scalars(&self) -> Scalars {
        Scalars { fov: Some(self.fov), optional: self.optional_scalars }
    }

    pub(crate) fn set_scalars(&mut self, scalars: Scalars) {
        self.fov = scalars.fov.unwrap_or(0.0);
        self.optional_scalars = scalars.optional;
    }

    /// Whether it has `"pinned": true`, which keeps its time and pose from being changed.
    pub fn is_pinned(&self) -> bool {
        self.pinned
    }

    /// Pins it, or frees it.
    pub fn set_pinned(&mut self, is_pinned: bool) {
        self.pinned = is_pinned;
    }
}

/// A rail as it was written.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename_all = "camelCase"))]
pub struct Rail {
    /// Its settings.
    #[cfg_attr(test, schemars(flatten))]
    pub config: RailConfig,
    /// Its points, in order of time.
    pub points: Vec<RailPoint>,
    /// The move that the points were baked from, if the rail has one.
    #[cfg_attr(test, schemars(skip))]
    pub(crate) authored: Option<moves::Move>,
    /// Keys that flyrail does not know.
    #[cfg_attr(test, schemars(skip))]
    pub extras: Extras,
}

impl Rail {
    /// A rail of these settings and points, not yet checked.
    pub fn new(config: RailConfig, points: Vec<RailPoint>) -> Self {
        Self { config, points, authored: None, extras: Extras::default() }
    }

    /// Checks the rail and `state`, and evaluates them. To play a rail, make a [`RailPath`] once.
    ///
    /// # Errors
    /// Every issue of the settings, the points and the state, if any of them blocks.
    pub fn evaluate(&self, state: &RailState) -> Result<RailEvaluation, Blocked> {
        let mut report = Report::default();
        check::rail(self, &mut report);
        check::state(state, &mut report);
        RailPath::checked(self.clone(), report.finish()?).evaluate(state)
    }
}

/// The current time of playback, and the step that it is about to take.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct RailState {
    /// The time before the step.
    pub time_seconds: f64,
    /// The clock's step; 0 or more.
    pub delta_seconds: f64,
    /// Rail seconds for each second of the clock. A negative rate plays backward.
    pub play_rate: f64,
    /// Whether the step is taken.
    pub playing: bool,
}

impl RailState {
    /// Playing at rate 1 from `time_seconds`, with no step yet.
    pub fn at(time_seconds: f64) -> Self {
        Self { time_seconds, delta_seconds: 0.0, play_rate: 1.0, playing: true }
    }
}

impl Default for RailState {
    fn default() -> Self {
        Self::at(0.0)
    }
}

/// A rail after one step of playback.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct RailEvaluation {
    /// The resolved time, the pose and the flags. Use its time as the time of the next [`RailState`].
    pub sample: Sample,
    /// The `Rail` camera mode, which has the rail's id. Use [`CameraMode::export`] to give it another id.
    pub mode: CameraMode,
    /// Warnings and information.
    pub issues: Vec<Issue>,
}
