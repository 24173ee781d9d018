//! A shot as a runtime with some of the usual mistakes would play it.

use glam::{DMat3, DVec3};

use super::{CUT_LEEWAY_SECONDS, ComparedShot, Distances};
use crate::camera::{Lens, Rotator, View};
use crate::math::Cubic;
use crate::rail::{Rail, RailConfig, SplineKnots};
use crate::viewer::motion::sampled_path::Keyframe;
use crate::viewer::motion::{AnyPath, UncheckedPath};

#[derive(Clone)]
pub struct Model<'a> {
    pub original: &'a ComparedShot,
    /// The original's rail with other settings, which is played in its place.
    pub rail: Option<AnyPath>,
    /// Whether each end of the spline has its neighbour mirrored, and not itself repeated.
    pub mirrors_ends: bool,
    /// The original's time is `rate` times the seconds since `late_seconds`.
    pub late_seconds: f64,
    pub rate: f64,
    pub scale: f64,
    /// It only swaps and mirrors axes.
    pub axes: DMat3,
    /// Whether the rotation goes into those axes too, and not only the position.
    pub turns_with_axes: bool,
    /// Applied to the FOV.
    pub fov_of: fn(f64) -> f64,
}

/// The vertical angle that a FOV gives at 16:9.
pub fn vertical_angle(fov: f64) -> f64 {
    Lens::authored(fov).vertical_fov
}

impl<'a> Model<'a> {
    /// The shot with no mistake.
    pub fn of(original: &'a ComparedShot) -> Self {
        Self {
            original,
            rail: None,
            mirrors_ends: false,
            late_seconds: 0.0,
            rate: 1.0,
            scale: 1.0,
            axes: DMat3::IDENTITY,
            turns_with_axes: false,
            fov_of: |fov| fov,
        }
    }

    fn path(&self) -> Option<&AnyPath> {
        self.rail.as_ref().or(self.original.path.as_ref())
    }

    pub fn config(&self) -> Option<&RailConfig> {
        Some(&self.path()?.rail()?.config)
    }

    /// The same with other settings for its rail, if it is one.
    pub fn with_config(&self, change: impl FnOnce(&mut RailConfig)) -> Option<Self> {
        let path = self.path()?;
        let mut rail = Rail { authored: None, ..path.rail()?.clone() };
        change(&mut rail.config);
        Some(Self { rail: Some(AnyPath::new(UncheckedPath::Rail(rail), path.camera().scale()).ok()?), ..self.clone() })
    }

    /// Whether its ends have a neighbour that is missing, and that a runtime has to make up.
    pub fn has_spline_ends(&self) -> bool {
        let is_uniform = |own: &RailConfig| own.use_cubic_spline && own.spline_knots == SplineKnots::Uniform;
        self.config().is_some_and(is_uniform) && !self.path().is_some_and(AnyPath::is_closed_rail)
    }

    /// How far mirrored ends move the camera. Each doubles the tangent at its end, which adds half of its chord.
    fn shift_by_ends(path: &AnyPath, time_seconds: f64) -> DVec3 {
        let camera = path.camera();
        let index = camera.sample(time_seconds).segment;
        let segment = camera.segment(index);
        let added = |end: usize| (segment.curve.end - segment.curve.start) * if index == end { 0.5 } else { 0.0 };
        let curve = Cubic::hermite(DVec3::ZERO, DVec3::ZERO, added(0), added(camera.segment_count() - 1));
        let lap_seconds =
            if camera.is_looping() { time_seconds.rem_euclid(camera.duration_seconds()) } else { time_seconds };
        curve.value(segment.parameter(lap_seconds.min(camera.duration_seconds()))) * camera.scale()
    }

    /// The original's time at a time of the copy.
    fn own_seconds(&self, time_seconds: f64) -> f64 {
        (time_seconds - self.late_seconds) * self.rate
    }

    /// The camera at one of the original's own times.
    fn view_at(&self, own_seconds: f64) -> View {
        let mut view = self
            .rail
            .as_ref()
            .map_or_else(|| self.original.at(own_seconds).view, |own| View::on(own.camera(), own_seconds));
        if let Some(path) = self.path().filter(|_| self.mirrors_ends) {
            view.location += Self::shift_by_ends(path, own_seconds);
        }
        if self.turns_with_axes {
            let [forward, _, up] = view.rotation.basis().map(|direction| self.axes * direction);
            view.rotation = Rotator::from_basis(forward, up);
        }
        View { location: self.axes * view.location * self.scale, fov: (self.fov_of)(view.fov), ..view }
    }

    pub fn location_at(&self, time_seconds: f64) -> DVec3 {
        self.view_at(self.own_seconds(time_seconds)).location
    }

    /// How far `row` is from this camera at its time.
    pub fn distances_from(&self, row: &Keyframe) -> Distances {
        let own_seconds = self.own_seconds(row.time_seconds);
        let at = |seconds: f64| Keyframe::new(seconds, self.view_at(seconds)).gap(row).parts();
        let sides = [-2.0, 2.0].into_iter().filter(|_| self.original.jumps_near(own_seconds));
        let nearer = |a: Distances, b: Distances| if b.iter().sum::<f64>() < a.iter().sum() { b } else { a };
        sides.map(|side| at(own_seconds + side * CUT_LEEWAY_SECONDS)).fold(at(own_seconds), nearer)
    }
}
