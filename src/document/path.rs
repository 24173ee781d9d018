use crate::camera::CameraPath;
use crate::diagnostic::{Blocked, Issue, shortened};
use crate::rail::{Rail, RailPath};
use crate::spl::SplPath;

/// A path of either kind.
#[derive(Clone, Debug, PartialEq)]
pub enum AnyPath {
    Rail(RailPath),
    Spl(SplPath),
}

impl AnyPath {
    pub fn camera(&self) -> &dyn CameraPath {
        match self {
            Self::Rail(path) => path,
            Self::Spl(path) => path,
        }
    }

    pub fn rail(&self) -> Option<&Rail> {
        match self {
            Self::Rail(path) => Some(path.rail()),
            Self::Spl(_) => None,
        }
    }

    pub fn with_scale(self, scale: f64) -> Result<Self, Blocked> {
        match self {
            Self::Rail(path) => path.with_scale(scale).map(Self::Rail),
            Self::Spl(path) => path.with_scale(scale).map(Self::Spl),
        }
    }

    /// The evaluator's issues that hold at every time.
    pub fn warnings(&self) -> &[Issue] {
        match self {
            Self::Rail(path) => path.warnings(),
            Self::Spl(_) => &[],
        }
    }

    /// What to call the unit of its file.
    pub fn unit(&self) -> &'static str {
        match self {
            Self::Rail(_) => "cm",
            Self::Spl(_) => "units",
        }
    }

    /// A point's id, or its index if it has none.
    pub fn point_name(&self, index: usize) -> String {
        let id = self.rail().map(|rail| rail.points[index].id.trim()).filter(|id| !id.is_empty());
        id.map_or_else(|| index.to_string(), |id| shortened(id, 24))
    }
}
