//! [`SampledPath`] describes a shot only as a pose and a lens for each time. That is all that the formats have in
//! common, so conversions between formats go through it.

mod cuts;
mod import;
mod level_camera;
mod spl_fit;
mod thinning;

use std::fmt;
use std::sync::Arc;

use glam::DQuat;

use super::any_path::AnyPath;
use crate::camera::{CameraPath, Scalar, Scalars};
use crate::camera::{Lens, Rotator};
use crate::math::lerp;
use crate::stack::{SharedPath, View};
use crate::viewer::film::{Film, TypedFov};
use crate::viewer::math::f32_before;
use crate::viewer::motion::sequence::SequencePath;
use crate::viewer::words::brief;
use cuts::Cut;

pub use import::Clock;
pub use level_camera::{CameraChoice, camera_in_another_scene, first_animated};

/// A view at one time.
#[derive(Clone, Copy, Debug)]
pub struct Keyframe {
    pub time_seconds: f64,
    pub view: View,
    /// The view's rotation as a quaternion. It is cached because rotations are compared very often.
    turn: DQuat,
}

/// How a format interpolates from one key to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Joining {
    /// Each angle is interpolated separately, as in a linear rail.
    Rail,
    /// The rotation is interpolated by slerp, the vertical FOV is interpolated linearly, and times are `f32`s.
    Gltf,
    /// The rotation is interpolated by slerp, and the focal length is interpolated linearly.
    Usd,
}

impl Keyframe {
    pub fn new(time_seconds: f64, view: View) -> Self {
        Self { time_seconds, view, turn: view.rotation.quaternion() }
    }

    fn toward(&self, to: &Self, time_seconds: f64, joining: Joining) -> Self {
        let share = (time_seconds - self.time_seconds) / (to.time_seconds - self.time_seconds);
        let scalars = self.view.scalars().lerp(to.view.scalars(), share);
        let (rotation, fov) = match joining {
            Joining::Rail => (self.view.rotation.lerp(to.view.rotation, share), scalars.fov_or_default()),
            Joining::Gltf => {
                let [from, until] = [self, to].map(|key| Lens::authored(key.view.fov).vertical_fov);
                let turn = self.turn.slerp(to.turn, share).normalize();
                let fov = if from == until { self.view.fov } else { Lens::fov_of_vertical(lerp(from, until, share)) };
                (Rotator::from_quaternion(turn), fov)
            }
            Joining::Usd => {
                let film = Film::default();
                let length = lerp(film.focal_length_mm(self.view.fov), film.focal_length_mm(to.view.fov), share);
                let turn = self.turn.slerp(to.turn, share).normalize();
                (Rotator::from_quaternion(turn), TypedFov::FocalLengthMm(length).degrees(film))
            }
        };
        let location = self.view.location.lerp(to.view.location, share);
        Self::new(time_seconds, View::new(location, rotation, Scalars { fov: Some(fov), ..scalars }))
    }

    pub fn gap(&self, other: &Self) -> Gap {
        let chord = (self.turn - other.turn).length().min((self.turn + other.turn).length());
        Gap {
            centimetres: self.view.location.distance(other.view.location),
            degrees: 4.0 * (chord / 2.0).asin().to_degrees(),
            scalars: self.view.scalars().differences(other.view.scalars()),
        }
    }
}

/// How far apart two cameras are.
#[derive(Clone, Copy, Debug)]
pub struct Gap {
    pub centimetres: f64,
    pub degrees: f64,
    /// The difference in each scalar that both have.
    scalars: Scalars,
}

impl Default for Gap {
    fn default() -> Self {
        Self { centimetres: 0.0, degrees: 0.0, scalars: Scalars::of_fov(0.0) }
    }
}

impl Gap {
    /// Whether the distance is within `tolerance` centimetres, and the rotation and the scalars are within a tenth as
    /// many degrees.
    pub fn is_within(self, tolerance: f64) -> bool {
        self.centimetres <= tolerance && self.degrees.max(self.scalars.as_degrees()) <= tolerance / 10.0
    }

    pub fn without(self, left_out: Scalar) -> Self {
        Self { scalars: self.scalars.filter(|scalar, _| scalar != left_out), ..self }
    }

    /// The parts that change what is in the picture: the distance, the turn and the difference in FOV.
    pub fn parts(self) -> [f64; 3] {
        [self.centimetres, self.degrees, self.scalars.fov.unwrap_or(0.0)]
    }

    fn max(self, other: Self) -> Self {
        let larger = |scalar| self.scalars[scalar].into_iter().chain(other.scalars[scalar]).reduce(f64::max);
        Self {
            centimetres: self.centimetres.max(other.centimetres),
            degrees: self.degrees.max(other.degrees),
            scalars: Scalars::from_fn(larger),
        }
    }
}

impl fmt::Display for Gap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} cm, {}°", brief(self.centimetres), brief(self.degrees))?;
        self.scalars
            .iter()
            .try_for_each(|(scalar, size)| write!(f, " and {}{} of {}", brief(size), scalar.unit, scalar.name))
    }
}

/// Whether two times are so close that an engine's `f32` clock can hardly tell them apart, as the two ends of a cut
/// are.
fn is_instant(from_seconds: f64, to_seconds: f64) -> bool {
    to_seconds - from_seconds <= to_seconds.max(1.0) * 4.0 * f64::from(f32::EPSILON)
}

/// A shot that can be evaluated at any time, whichever format it came from.
pub struct SampledPath {
    pub name: String,
    /// How many points or keys its file has.
    pub point_count: usize,
    pub is_loop: bool,
    pub cut_times: Vec<f64>,
    /// Whether it is a move's bake or a sequence, which is never thinned, since that would undo its smoothness.
    pub is_baked: bool,
    /// At least two times in seconds, in increasing order. The motion is smooth between neighbouring times, and the
    /// last time is the duration.
    times: Vec<f64>,
    key_at: Box<dyn Fn(f64) -> Keyframe + Send + Sync>,
}

impl SampledPath {
    /// Samples `path` with its scale applied, and makes each cut as short as possible.
    pub fn of_path(path: &AnyPath) -> Self {
        Self::of_points(path).with_cuts_of(path.camera())
    }

    pub fn of_sequence(sequence: &Arc<SequencePath>) -> Self {
        Self::of_shared(Arc::clone(sequence) as _, true).with_cuts_of(&**sequence)
    }

    fn with_cuts_of(self, camera: &dyn CameraPath) -> Self {
        let cuts = (0..camera.segment_count()).filter(|&index| camera.is_jump(index));
        let cuts = cuts.map(|index| Cut::between(&self, camera.point(index).0, camera.point(index + 1).0)).collect();
        self.with_cuts(cuts)
    }

    /// Samples `path` with its scale applied, and treats cuts like any other segment.
    pub fn of_points(path: &AnyPath) -> Self {
        Self::of_shared(path.shared(), path.as_move().is_some())
    }

    fn of_shared(path: SharedPath, is_baked: bool) -> Self {
        let own = Arc::clone(&path);
        let camera: &dyn CameraPath = &*path;
        let duration = camera.duration_seconds();
        let mut times: Vec<_> = (0..camera.points_before(duration)).map(|index| camera.point(index).0).collect();
        times.extend(times.is_empty().then_some(0.0).into_iter().chain([duration]));
        // Sampling a loop at exactly its duration would wrap round to its start.
        let end = if camera.is_looping() { duration.next_down() } else { duration };
        let key_at = move |time: f64| Keyframe::new(time, View::on(&*own, time.min(end)));
        Self {
            name: camera.id().to_owned(),
            point_count: camera.point_count(),
            is_loop: camera.is_looping(),
            cut_times: Vec::new(),
            is_baked,
            times,
            key_at: Box::new(key_at),
        }
    }

    /// The shot that `keys` play. There must be at least one, and they must be in order of time.
    pub fn of_keys(name: &str, keys: Vec<Keyframe>, joining: Joining) -> Self {
        let mut times: Vec<_> = keys.iter().map(|key| key.time_seconds).collect();
        times.extend((times.len() < 2).then(|| times[0] + import::STILL_SECONDS));
        let point_count = keys.len();
        let key_at = move |time: f64| match keys.partition_point(|key| key.time_seconds <= time) {
            next if next == 0 || next == keys.len() => keys[next.saturating_sub(1)],
            next => keys[next - 1].toward(&keys[next], time, joining),
        };
        Self {
            name: name.to_owned(),
            point_count,
            is_loop: false,
            cut_times: Vec::new(),
            is_baked: false,
            times,
            key_at: Box::new(key_at),
        }
    }

    /// The times of its points or keys. There are at least two, and the last is the duration.
    pub fn times(&self) -> &[f64] {
        &self.times
    }

    pub fn duration_seconds(&self) -> f64 {
        self.times[self.times.len() - 1]
    }

    pub fn at(&self, time_seconds: f64) -> Keyframe {
        (self.key_at)(time_seconds)
    }

    pub fn ends_where_it_starts(&self) -> bool {
        self.at(self.times[0]).gap(&self.at(self.duration_seconds())).is_within(0.01)
    }

    /// Infers `is_loop` for a format that does not store it. The shot is a loop if the camera moves and then returns to
    /// its first pose.
    fn with_loop_told_from_its_ends(self) -> Self {
        let first = self.at(self.times[0]);
        let moves = || self.probes().any(|time| !self.at(time).gap(&first).is_within(0.01));
        Self { is_loop: self.ends_where_it_starts() && moves(), ..self }
    }

    /// Makes the shot a loop. If it does not end on its first pose, a step back to that pose is added, which lasts as
    /// long as the last step did.
    pub fn into_loop(mut self) -> Self {
        if self.is_loop || self.ends_where_it_starts() {
            return Self { is_loop: true, ..self };
        }
        let end = self.duration_seconds();
        let before = self.times.iter().rfind(|&&time| !is_instant(time, end)).map_or(end - 1.0, |&time| time);
        let last = self.at(end);
        let closing = Keyframe { time_seconds: end + (end - before), ..self.at(self.times[0]) };
        self.times.push(closing.time_seconds);
        let own = self.key_at;
        let key_at = move |time: f64| if time <= end { own(time) } else { last.toward(&closing, time, Joining::Rail) };
        Self { is_loop: true, key_at: Box::new(key_at), ..self }
    }

    /// The times at which to compare shots. Each step gets more of them when there are few steps, and a cut gets none.
    fn probes(&self) -> impl Iterator<Item = f64> {
        let steps = (20_000 / self.times.len()).clamp(2, 256);
        let spans = self.times.array_windows().filter(|&&[from, to]| !is_instant(from, to));
        spans.flat_map(move |&[from, to]| (0..steps).map(move |step| lerp(from, to, step as f64 / steps as f64)))
    }

    /// The times at which to compare it with `other`, up to the end of the longer one. None is at a cut of its own.
    pub fn probes_with(&self, other: &Self) -> Vec<f64> {
        let ends = [self, other].map(Self::duration_seconds);
        let is_at_cut = |time: f64| {
            let next = self.cut_times.get(self.cut_times.partition_point(|&cut| !is_instant(cut, time)));
            next.is_some_and(|&cut| is_instant(time, cut))
        };
        let mut times: Vec<_> =
            self.probes().chain(other.probes()).filter(|&time| !is_at_cut(time)).chain(ends).collect();
        times.sort_by(f64::total_cmp);
        times.dedup();
        times
    }

    /// The times of a track's own rows, without the two that each cut has been given. There are at least two.
    pub fn row_times(&self) -> Vec<f64> {
        let is_of_cut = |time: f64| {
            let next = self.cut_times.get(self.cut_times.partition_point(|&cut| cut < time));
            next.is_some_and(|&cut| time >= f32_before(cut))
        };
        let rows: Vec<_> = self.times.iter().copied().filter(|&time| !is_of_cut(time)).collect();
        if rows.len() < 2 { self.times.clone() } else { rows }
    }

    /// The largest difference from `copy`, measured at and between the points of both. The instants around the copy's
    /// cuts are skipped, and so is a step within which the shot cuts if the copy cuts at its end, as on the next frame.
    pub fn error_of(&self, copy: &Self) -> Gap {
        self.error_within(copy, 0.0..=self.duration_seconds())
    }

    pub fn error_within(&self, copy: &Self, span: std::ops::RangeInclusive<f64>) -> Gap {
        let is_at_cut = |time: f64| {
            let next = copy.times.partition_point(|&own| own < time);
            let near = &copy.times[next.saturating_sub(2)..(next + 2).min(copy.times.len())];
            near.array_windows()
                .any(|&[from, to]| is_instant(from, to) && is_instant(time, from) && is_instant(to, time))
        };
        let is_across_cut = |time: f64| {
            let next = copy.times.partition_point(|&own| own <= time).clamp(1, copy.times.len() - 1);
            let [own, of_copy] = [self, copy].map(|shot| {
                shot.cut_times.get(shot.cut_times.partition_point(|&cut| cut <= copy.times[next - 1])).copied()
            });
            own.is_some_and(|cut| cut <= copy.times[next])
                && of_copy.is_some_and(|cut| is_instant(copy.times[next], cut))
        };
        let times = self
            .probes()
            .chain(copy.probes())
            .chain([*span.end()])
            .filter(|time| span.contains(time) && !is_at_cut(*time) && !is_across_cut(*time));
        times.map(|time| self.at(time).gap(&copy.at(time))).fold(Gap::default(), Gap::max)
    }

    /// Whether any of its keys has a value for `scalar`.
    pub fn has_scalar(&self, scalar: Scalar) -> bool {
        self.times.iter().any(|&time| self.at(time).view.scalars()[scalar].is_some())
    }

    /// The least and the greatest FOV of its keys.
    pub fn fov_range(&self) -> [f64; 2] {
        let fovs = self.times.iter().map(|&time| self.at(time).view.fov);
        fovs.fold([f64::MAX, f64::MIN], |[least, most], fov| [least.min(fov), most.max(fov)])
    }

    /// Whether the FOV of any key differs from the FOV at the start.
    pub fn zooms(&self) -> bool {
        let first = self.at(0.0).view.fov;
        self.times.iter().any(|&time| (self.at(time).view.fov - first).abs() > 1e-3)
    }
}
