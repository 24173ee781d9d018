use glam::DVec3;

use super::{CameraMode, Pose, Space};
use crate::diagnostic::{Blocked, Code, Issue};
use crate::math::Cubic;

/// A cut is two neighbouring points under this many seconds apart, between which the camera moves or turns at over
/// [`CUT_RATIO`] times the rate on either side. Nothing is reviewed or measured across one.
pub(crate) const CUT_SECONDS: f64 = 0.001;
#[cfg(feature = "viewer")]
pub(crate) const CUT_RATIO: f64 = 10.0;

/// A path at one moment. Vectors are in the axes and units of the path's own file, unscaled.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sample {
    /// The time after wrapping or clamping.
    pub time_seconds: f64,
    /// The time as a share of the duration, from 0 to 1.
    pub alpha: f64,
    /// The segment that holds the time, counted from 0.
    pub segment: usize,
    /// Where the camera is.
    pub position: DVec3,
    /// Units a second. It is zero before the first point and after the last.
    pub velocity: DVec3,
    /// In degrees: a rail's `[pitch, yaw, roll]`, wrapped, or a `.SPL`'s `[ax, ay, az]`.
    pub rotation: [f64; 3],
    /// Toward the middle of the picture, of length 1.
    pub forward: DVec3,
    /// Toward the top of the picture, of length 1.
    pub up: DVec3,
    /// Horizontal degrees on a 16:9 picture.
    pub fov: f64,
    /// How long the blend into the path takes.
    pub blend_seconds: f64,
    /// Whether the time asked for lay outside a loop.
    pub looped: bool,
    /// Whether a path that does not loop has come to its end.
    pub end_reached: bool,
}

impl Sample {
    /// The one turn, in degrees, that would bring this view to `other`'s, roll included.
    #[cfg(feature = "viewer")]
    pub(crate) fn degrees_from(&self, other: &Self) -> f64 {
        let axes = |sample: &Self| [sample.forward, sample.up, sample.forward.cross(sample.up)];
        crate::math::degrees_between_bases(axes(self), axes(other))
    }

    /// The informative issue that goes with `looped` or `end_reached`.
    pub(crate) fn issue(&self) -> Option<Issue> {
        if self.looped {
            Some(Issue::new(Code::RailLooped, "the time lay outside the loop, and was wrapped into it"))
        } else {
            self.end_reached.then(|| Issue::new(Code::EndReached, "the rail has reached its end"))
        }
    }
}

/// A camera that has a pose for any time: a valid rail or `.SPL` loop.
///
/// Only this crate implements it, so that it can gain methods.
#[expect(private_bounds, reason = "the private supertrait seals the trait")]
pub trait CameraPath: Curve {
    /// The id of its camera mode.
    fn id(&self) -> &str;

    /// The axes and unit of its samples.
    fn space(&self) -> Space;

    /// What its positions are multiplied by in [`pose`](Self::pose) and [`mode`](Self::mode).
    fn scale(&self) -> f64;

    /// How long it plays. Always more than 0.
    fn duration_seconds(&self) -> f64;

    /// Whether times wrap round.
    fn is_looping(&self) -> bool;

    /// How many points it has. Always 2 or more.
    fn point_count(&self) -> usize;

    /// Evaluates it without allocating. A time that is not finite counts as 0.
    fn sample(&self, time_seconds: f64) -> Sample;

    /// The pose of one of its samples in the world, scaled.
    fn pose(&self, sample: &Sample) -> Pose {
        self.space().pose(sample.position * self.scale(), sample.forward, sample.up)
    }

    /// The cinematic `Rail` mode of one of its samples, scaled.
    fn mode(&self, sample: &Sample) -> CameraMode {
        let (location, rotation) = self.space().mode_pose(sample, self.scale());
        CameraMode {
            mode_type: "Rail".to_owned(),
            location,
            rotation,
            fov: sample.fov,
            blend_seconds: sample.blend_seconds,
            cinematic: true,
            ..CameraMode::new(self.id())
        }
    }
}

#[cfg(feature = "viewer")]
impl dyn CameraPath + '_ {
    /// A position of the path's file, in the scaled world.
    pub(crate) fn world_position(&self, position: DVec3) -> DVec3 {
        self.space().position_to_world(position * self.scale())
    }

    /// The time of point `index`, and its position in the file's axes and units.
    pub(crate) fn point(&self, index: usize) -> (f64, DVec3) {
        let segment = self.segment(index.min(self.segment_count() - 1));
        if index < self.segment_count() {
            (segment.start_seconds, segment.curve.start)
        } else {
            (segment.end_seconds, segment.curve.end)
        }
    }

    /// How many points come before `time_seconds`.
    pub(crate) fn points_before(&self, time_seconds: f64) -> usize {
        let (mut low, mut high) = (0, self.point_count());
        while low < high {
            let middle = low.midpoint(high);
            if self.point(middle).0 < time_seconds { low = middle + 1 } else { high = middle }
        }
        low
    }

    /// Whether segment `index` is a [cut](CUT_SECONDS).
    pub(crate) fn is_cut(&self, index: usize) -> bool {
        let segment = self.segment(index);
        // Times that were typed a millisecond apart may differ by a hair less.
        if segment.seconds() >= CUT_SECONDS * (1.0 - 1e-9) {
            return false;
        }
        let rates = |index: usize| {
            let segment = self.segment(index);
            [segment.curve.start.distance(segment.curve.end), self.degrees_turned(index)]
                .map(|step| step / segment.seconds())
        };
        let own = rates(index);
        let sides = [index.checked_sub(1), Some(index + 1).filter(|&next| next < self.segment_count())];
        let beside = sides.map(|side| side.map_or([0.0; 2], rates));
        // The last bits of two equal turns may differ.
        let least = [0.0, 1e-6 / segment.seconds()];
        (0..2).any(|part| own[part] > least[part].max(CUT_RATIO * beside[0][part].max(beside[1][part])))
    }

    /// The time of each cut that is played, which is that of the point that it cuts to.
    pub(crate) fn cut_times(&self) -> impl Iterator<Item = f64> {
        let cuts = (0..self.segment_count()).filter(|&index| self.is_cut(index));
        cuts.map(|index| self.point(index + 1).0).take_while(|&time| time <= self.duration_seconds())
    }

    /// The first of the four points of the hold that point `index` is in, if it is in one.
    pub(crate) fn hold_of(&self, index: usize) -> Option<usize> {
        let has_shape = |&first: &usize| {
            first + 2 < self.segment_count()
                && (0..3).all(|step| self.segment(first + step).is_instant() == (step != 1))
                && self.point(first).1 == self.point(first + 3).1
        };
        // The wait between two holds in one place has that shape too. Counting back stops after more than anyone makes.
        let is_hold = |first: &usize| {
            has_shape(first) && (0..=*first).rev().step_by(2).take(32).take_while(has_shape).count() % 2 == 1
        };
        (index.saturating_sub(3)..=index).find(is_hold)
    }

    /// How long the hold that point `index` is in lasts.
    pub(crate) fn hold_seconds(&self, index: usize) -> Option<f64> {
        self.hold_of(index).map(|first| self.point(first + 3).0 - self.point(first).0)
    }

    /// The point itself, or for one of a hold's two inner points the end that it belongs to.
    pub(crate) fn anchor(&self, index: usize) -> usize {
        self.hold_of(index).map_or(index, |first| if index < first + 2 { first } else { first + 3 })
    }
}

/// The shape of a path, piece by piece.
pub(crate) trait Curve {
    fn segment_count(&self) -> usize;

    /// Segment `index` starts at point `index`.
    fn segment(&self, index: usize) -> Segment;
    /// The one turn that brings the rotation of point `index` to that of the next.
    #[cfg(feature = "viewer")]
    fn degrees_turned(&self, index: usize) -> f64;
}

/// The stretch of a path between two points, in its file's axes and units.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Segment {
    pub start_seconds: f64,
    pub end_seconds: f64,
    pub curve: Cubic,
}

impl Segment {
    pub fn seconds(&self) -> f64 {
        self.end_seconds - self.start_seconds
    }

    /// The curve's parameter at a time, held at 0 before the segment and at 1 after it.
    pub fn parameter(&self, time_seconds: f64) -> f64 {
        ((time_seconds - self.start_seconds) / self.seconds()).clamp(0.0, 1.0)
    }

    /// Whether its two times are neighbours among the 32-bit numbers, so that an engine's clock has none between them.
    pub fn is_between_ticks(&self) -> bool {
        self.seconds() < CUT_SECONDS && (self.start_seconds as f32).next_up() == self.end_seconds as f32
    }

    pub fn velocity(&self, u: f64) -> DVec3 {
        self.curve.derivative(u) / self.seconds()
    }

    /// Whether it ends where it starts, and so soon that no `f32` time falls within it. Each end of a hold is one.
    #[cfg(feature = "viewer")]
    pub fn is_instant(&self) -> bool {
        self.curve.start == self.curve.end
            && self.seconds() <= self.end_seconds.max(1.0) * 2.0 * f64::from(f32::EPSILON)
    }
}

/// A time that was asked for, brought within a path's duration.
pub(crate) struct Moment {
    pub asked_seconds: f64,
    pub time_seconds: f64,
    pub alpha: f64,
    pub looped: bool,
    pub end_reached: bool,
}

impl Moment {
    pub fn resolve(asked_seconds: f64, duration_seconds: f64, looping: bool) -> Self {
        let asked_seconds = if asked_seconds.is_finite() { asked_seconds } else { 0.0 };
        let time_seconds = if looping {
            // A tiny negative time plus the duration rounds to the duration itself.
            asked_seconds.rem_euclid(duration_seconds).min(duration_seconds.next_down())
        } else {
            asked_seconds.clamp(0.0, duration_seconds)
        };
        Self {
            asked_seconds,
            time_seconds,
            alpha: time_seconds / duration_seconds,
            looped: looping && !(0.0..duration_seconds).contains(&asked_seconds),
            end_reached: !looping && asked_seconds >= duration_seconds,
        }
    }
}

pub(crate) fn check_scale(scale: f64) -> Result<f64, Blocked> {
    if (1e-9..=1e9).contains(&scale) {
        return Ok(scale);
    }
    let message = format!("the path's scale is {scale:?}; it must be from 1e-9 to 1e9");
    Err(Issue::new(Code::InvalidConfig, message).into())
}
