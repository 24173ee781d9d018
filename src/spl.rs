//! `.SPL` fly-throughs: closed loops of positions and Euler angles, with no times.
//!
//! Positions follow a uniform Catmull-Rom spline, which passes through every point. The tangent at a point is half the
//! vector from the previous point to the next one, and each segment is the cubic Hermite curve with those tangents.
//! Each angle follows a Hermite curve too, but its tangent at a point is half the turn to the next point, measured the
//! short way round.

use glam::DVec3;

use crate::camera::{
    AXES, CameraPath, Curve, DEFAULT_FOV, MAX_FOV, MIN_FOV, Named, OptionalScalars, ResolvedTime, Sample, Segment,
    Space, check_scale,
};
use crate::diagnostic::{Blocked, Code, Report, Wanted};
use crate::math::{Cubic, sin_cos_degrees, wrap_degrees};

/// The names of a point's angles, in messages and as columns.
pub(crate) const ANGLES: [&str; 3] = ["ax", "ay", "az"];

/// One control point, in right-handed axes with Y up.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SplPoint {
    /// In the file's own unit.
    pub position: DVec3,
    /// Degrees about X, Y and Z. They apply in the order Z, X, Y to a camera that looks down −Z.
    pub angles: DVec3,
}

impl SplPoint {
    /// A point of this position and these angles.
    pub fn new(position: DVec3, angles: DVec3) -> Self {
        Self { position, angles }
    }
}

/// What a segment does when its end angles are over 180° apart.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum AngleRule {
    /// It runs between the numbers as they are written, so 170 to −170 goes the long way round.
    #[default]
    Written,
    /// Its end angle is first moved to within 180° of its start. This is flyrail's addition.
    Shortest,
}

impl Named for AngleRule {
    const NAMES: &'static [(Self, &'static str)] = &[(Self::Written, "written"), (Self::Shortest, "shortest")];
}

/// The settings that are needed to play a `.SPL`, which the file itself does not hold.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SplConfig {
    /// The id of its camera mode.
    pub id: String,
    /// The time from each point to the next.
    pub segment_seconds: f64,
    /// Horizontal degrees on a 16:9 picture, from 5 to 170.
    pub fov: f64,
    /// How angles cross ±180°.
    pub angle_rule: AngleRule,
}

impl SplConfig {
    /// The defaults: a second a segment, a FOV of 90, and angles as they are written.
    pub fn new(id: impl Into<String>) -> Self {
        Self { id: id.into(), segment_seconds: 1.0, fov: DEFAULT_FOV, angle_rule: AngleRule::Written }
    }
}

/// A place on a loop, which [`SplPath::walk`] moves. The default is the first point.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct SplCursor {
    /// The segment, counted from 0.
    pub segment: usize,
    /// How far along the segment, from 0 up to 1.
    pub t: f64,
}

/// A `.SPL` loop that has passed its checks.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SplPath {
    config: SplConfig,
    points: Vec<SplPoint>,
    scale: f64,
}

impl SplPath {
    /// Checks `config` and `points`.
    ///
    /// # Errors
    /// Every issue of the settings and the points.
    pub fn new(config: SplConfig, points: Vec<SplPoint>) -> Result<Self, Blocked> {
        let mut report = Report::default();
        let code = Code::InvalidConfig;
        if config.id.trim().is_empty() {
            report.add(code, "the path's id is empty; give it a name");
        }
        let seconds = config.segment_seconds;
        if report.number(code, "a segment's time", seconds, Wanted::Positive) && seconds < 1e-9 {
            report.add(code, format_args!("a segment's time is {seconds:e}; it must be at least 1e-9"));
        }
        if !(MIN_FOV..=MAX_FOV).contains(&config.fov) {
            report.add(code, format_args!("the FOV is {:?}; it must be from {MIN_FOV} to {MAX_FOV}", config.fov));
        }
        if points.len() < 2 {
            report.add(Code::TooFewPoints, format_args!("a loop needs at least 2 points; this has {}", points.len()));
        }
        for (i, point) in points.iter().enumerate() {
            report.triple(Code::InvalidPoint, format_args!("points[{i}]"), AXES, point.position.to_array());
            report.triple(Code::InvalidPoint, format_args!("points[{i}]"), ANGLES, point.angles.to_array());
        }
        report.finish()?;
        Ok(Self { config, points, scale: 1.0 })
    }

    /// The same loop at another [scale](CameraPath::scale).
    ///
    /// # Errors
    /// `InvalidConfig` unless `scale` is from 1e-9 to 1e9.
    pub fn with_scale(self, scale: f64) -> Result<Self, Blocked> {
        Ok(Self { scale: check_scale(scale)?, ..self })
    }

    /// The settings with which the loop is played.
    pub fn config(&self) -> &SplConfig {
        &self.config
    }

    /// Its control points.
    pub fn points(&self) -> &[SplPoint] {
        &self.points
    }

    /// Moves `cursor` by `step` segments, forward or back and round the loop, and samples there.
    /// A step that is not finite leaves it where it is.
    pub fn walk(&self, cursor: &mut SplCursor, step: f64) -> Sample {
        let count = self.points.len() as f64;
        let reached = [cursor.t + step, cursor.t].into_iter().find(|t| t.is_finite()).unwrap_or(0.0);
        let whole = reached.floor();
        let segment = cursor.segment as f64 + whole;
        cursor.segment = segment.rem_euclid(count) as usize;
        // A tiny step back from a point rounds to a `t` of 1.
        cursor.t = (reached - whole).min(1_f64.next_down());
        let time = (cursor.segment as f64 + cursor.t) * self.config.segment_seconds;
        let resolved = ResolvedTime::resolve(time, self.duration_seconds(), false);
        self.sample_at(*cursor, &ResolvedTime { looped: !(0.0..count).contains(&segment), ..resolved })
    }

    fn point(&self, index: usize) -> &SplPoint {
        &self.points[index % self.points.len()]
    }

    fn angle_curve(&self, index: usize) -> Cubic {
        let angles = |i: usize| DVec3::from(self.point_angles(i));
        let turn = |i: usize| (angles(i + 1) - angles(i)).map(wrap_degrees);
        let start = angles(index);
        let end = match self.config.angle_rule {
            AngleRule::Written => angles(index + 1),
            AngleRule::Shortest => start + turn(index),
        };
        // These tangents stay within ±90, so the format's rule for one over 360 never applies.
        Cubic::hermite(start, end, turn(index) / 2.0, turn(index + 1) / 2.0)
    }

    fn sample_at(&self, cursor: SplCursor, resolved: &ResolvedTime) -> Sample {
        let curve = self.segment(cursor.segment).curve;
        let rotation = self.angle_curve(cursor.segment).value(cursor.t).to_array();
        let [(sin_x, cos_x), (sin_y, cos_y), (sin_z, cos_z)] = rotation.map(sin_cos_degrees);
        let heading = DVec3::new(-sin_y, 0.0, -cos_y);
        let level_right = DVec3::new(cos_y, 0.0, -sin_y);
        let level_up = DVec3::Y * cos_x - heading * sin_x;
        Sample {
            time_seconds: resolved.time_seconds,
            alpha: resolved.alpha,
            segment: cursor.segment,
            position: curve.value(cursor.t),
            velocity: curve.derivative(cursor.t) / self.config.segment_seconds,
            rotation,
            forward: heading * cos_x + DVec3::Y * sin_x,
            up: level_up * cos_z - level_right * sin_z,
            fov: self.config.fov,
            optional_scalars: OptionalScalars::default(),
            blend_seconds: 0.0,
            looped: resolved.looped,
            end_reached: false,
        }
    }
}

impl Curve for SplPath {
    fn segment_count(&self) -> usize {
        self.points.len()
    }

    fn segment(&self, index: usize) -> Segment {
        let [before, start, end, after] =
            [self.points.len() - 1, 0, 1, 2].map(|ahead| self.point(index + ahead).position);
        Segment {
            start_seconds: index as f64 * self.config.segment_seconds,
            end_seconds: (index + 1) as f64 * self.config.segment_seconds,
            curve: Cubic::hermite(start, end, (end - before) / 2.0, (after - start) / 2.0),
        }
    }

    fn point_angles(&self, index: usize) -> [f64; 3] {
        self.point(index).angles.to_array()
    }
}

impl CameraPath for SplPath {
    fn id(&self) -> &str {
        &self.config.id
    }

    fn space(&self) -> Space {
        Space::World
    }

    fn scale(&self) -> f64 {
        self.scale
    }

    fn duration_seconds(&self) -> f64 {
        self.points.len() as f64 * self.config.segment_seconds
    }

    fn is_looping(&self) -> bool {
        true
    }

    fn point_count(&self) -> usize {
        self.points.len()
    }

    fn sample(&self, time_seconds: f64) -> Sample {
        let resolved = ResolvedTime::resolve(time_seconds, self.duration_seconds(), true);
        let along = resolved.time_seconds / self.config.segment_seconds;
        // 0.3 ÷ 0.1 falls just short of 3, yet that time is on a point, and belongs to its segment.
        let on_point = (along - along.round()).abs() <= 4.0 * f64::EPSILON * along;
        let along = if on_point { along.round() } else { along };
        let segment = (along as usize).min(self.points.len() - 1);
        self.sample_at(SplCursor { segment, t: along - segment as f64 }, &resolved)
    }
}
