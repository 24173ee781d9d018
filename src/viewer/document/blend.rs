//! The blend from the gameplay camera into a single path, and back when the path has ended. It is a stack of one clip.

use std::sync::Arc;

use crate::camera::{CameraMode, CameraPath, Sample};
use crate::stack::{Clip, Stack};
use crate::viewer::camera::Camera;
use crate::viewer::motion::AnyPath;

/// The stack of a [`Blend`]. It follows from the rest of the work, so it is ignored when two pieces of work are
/// compared.
#[derive(Clone, Debug, Default)]
pub struct BlendStack(Option<Arc<Stack>>);

impl PartialEq for BlendStack {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

/// A rail has its own time for the blend into it. A `.SPL` has none, so it uses the time of the blend back.
fn in_seconds(gameplay: &CameraMode, path: &AnyPath) -> f64 {
    path.rail().map_or(gameplay.blend_seconds, |rail| rail.config.blend_seconds)
}

impl BlendStack {
    /// Both directions use the gameplay camera's blend function and exponent.
    pub fn of(gameplay: &CameraMode, path: &AnyPath) -> Self {
        let duration = path.camera().duration_seconds();
        let clip = Clip {
            // Before a cut back, the path's last pose is still shown.
            duration_seconds: Some(if gameplay.blend_seconds == 0.0 { duration.next_up() } else { duration }),
            blend_seconds: Some(in_seconds(gameplay, path)),
            blend_function: gameplay.blend_function,
            blend_exponent: gameplay.blend_exponent,
            ..Clip::new(path.camera().id(), 0.0)
        };
        let view = crate::stack::View::of(gameplay);
        Self(
            Stack::unchecked(vec![(clip, path.shared())], Some((gameplay, Arc::new(move |_| view)))).ok().map(Arc::new),
        )
    }

    pub fn blend<'a>(&'a self, gameplay: &'a CameraMode, path: &'a AnyPath) -> Option<Blend<'a>> {
        Some(Blend { gameplay, path: path.camera(), in_seconds: in_seconds(gameplay, path), stack: self.0.as_deref()? })
    }
}

#[derive(Clone, Copy)]
pub struct Blend<'a> {
    pub gameplay: &'a CameraMode,
    pub path: &'a dyn CameraPath,
    /// How long the blend into the path takes.
    pub in_seconds: f64,
    stack: &'a Stack,
}

impl Blend<'_> {
    /// The time at which the blend back to the gameplay camera ends.
    pub fn end_seconds(&self) -> f64 {
        self.path.duration_seconds() + self.gameplay.blend_seconds
    }

    /// The path's weight in the blended camera, from 0 to 1.
    pub fn weight(&self, time_seconds: f64) -> f64 {
        let [_, into, back] = &self.stack.changes[..] else { return 1.0 };
        let is_over = time_seconds >= back.time_seconds;
        into.weight(time_seconds) * if is_over { 1.0 - back.weight(time_seconds) } else { 1.0 }
    }

    /// The blended camera at `time_seconds`, given the path's `sample` at that time.
    pub(super) fn camera(&self, time_seconds: f64, sample: &Sample) -> Camera {
        if self.weight(time_seconds) == 1.0 {
            Camera { pose: self.path.pose(sample), fov: sample.fov }
        } else {
            Camera::of_view(self.stack.sample(time_seconds).view)
        }
    }
}
