//! [`Footage`] is what one camera does over time: a path, or a sequence of clips.
//!
//! Whatever only looks at a camera, as the review and the exports do, takes this. Only an [`AnyPath`] can be edited.

use std::sync::Arc;

use glam::DVec3;

use super::AnyPath;
use super::path_kind::{self, PathKind};
use super::sequence::SequencePath;
use crate::camera::CameraPath;
use crate::viewer::words::brief;

pub trait Footage: Send + Sync {
    fn camera(&self) -> &dyn CameraPath;

    /// The same without any shake, or `None` if it has none.
    fn steadied(&self) -> Option<Arc<dyn Footage>>;

    fn as_path(&self) -> Option<&AnyPath> {
        None
    }

    fn as_sequence(&self) -> Option<&SequencePath> {
        None
    }
}

impl Footage for AnyPath {
    fn camera(&self) -> &dyn CameraPath {
        self.camera()
    }

    fn steadied(&self) -> Option<Arc<dyn Footage>> {
        Some(self.without_shake()).filter(|steady| !steady.is_copy_of(self)).map(|steady| Arc::new(steady) as _)
    }

    fn as_path(&self) -> Option<&AnyPath> {
        Some(self)
    }
}

impl Footage for SequencePath {
    fn camera(&self) -> &dyn CameraPath {
        self
    }

    fn steadied(&self) -> Option<Arc<dyn Footage>> {
        self.without_shake().map(|steady| Arc::new(steady) as _)
    }

    fn as_sequence(&self) -> Option<&SequencePath> {
        Some(self)
    }
}

impl dyn Footage + '_ {
    /// A sequence has the axes and the units of a rail.
    pub fn kind(&self) -> &'static PathKind {
        if self.as_path().is_some_and(|path| path.spl().is_some()) { &path_kind::SPL } else { &path_kind::RAIL }
    }

    pub fn metres_per_unit(&self) -> f64 {
        self.camera().world_position(DVec3::X).length()
    }

    /// Formats a length in the world as text, in its own unit.
    pub fn spoken(&self, metres: f64) -> String {
        format!("{} {}", brief(metres / self.metres_per_unit()), self.kind().unit)
    }
}
