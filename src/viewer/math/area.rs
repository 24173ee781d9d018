//! A rectangle whose edges need not lie on whole pixels.

use glam::DVec2;

use crate::split::PixelRect;

/// Edges that are this near to each other only touch.
const TOUCHING: f64 = 1e-6;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Area {
    /// Its top left corner.
    pub min: DVec2,
    pub max: DVec2,
}

impl From<PixelRect> for Area {
    fn from(rect: PixelRect) -> Self {
        Self { min: rect.min(), max: rect.max() }
    }
}

impl Area {
    pub fn size(self) -> DVec2 {
        self.max - self.min
    }

    /// The part around its centre that has `share` of its width and of its height.
    pub fn middle_part(self, share: f64) -> Self {
        let margin = self.size() * (1.0 - share) / 2.0;
        Self { min: self.min + margin, max: self.max - margin }
    }

    /// Its size is negative along an axis on which the two lie apart.
    pub fn intersection(self, other: Self) -> Self {
        Self { min: self.min.max(other.min), max: self.max.min(other.max) }
    }

    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.intersection(other).size().min_element() > TOUCHING
    }

    /// How far `other` reaches outside it. That is 0 or less if it does not.
    pub fn overhang_of(self, other: Self) -> f64 {
        (self.min - other.min).max(other.max - self.max).max_element()
    }

    pub fn holds(self, other: Self) -> bool {
        self.overhang_of(other) <= TOUCHING
    }

    pub fn contains(self, point: DVec2) -> bool {
        self.holds(Self { min: point, max: point })
    }

    /// The same with `change` applied to both corners.
    pub fn map(self, change: impl Fn(DVec2) -> DVec2) -> Self {
        Self { min: change(self.min), max: change(self.max) }
    }
}
