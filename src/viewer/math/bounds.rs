//! Axis-aligned bounding boxes.

use glam::DVec3;

use crate::math::is_usable;

/// A box along the axes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    pub min: DVec3,
    pub max: DVec3,
}

impl Bounds {
    /// The smallest box around `points`; the origin if there are none.
    pub fn around(points: impl IntoIterator<Item = DVec3>) -> Self {
        let mut points = points.into_iter();
        let first = points.next().unwrap_or_default();
        points.fold(Self { min: first, max: first }, |bounds, point| Self {
            min: bounds.min.min(point),
            max: bounds.max.max(point),
        })
    }

    pub fn centre(&self) -> DVec3 {
        (self.min + self.max) / 2.0
    }

    pub fn size(&self) -> DVec3 {
        self.max - self.min
    }

    pub fn widened(self, margin: f64) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// The box around this one after `transform`.
    pub fn moved(&self, transform: glam::DAffine3) -> Self {
        let mut min = transform.translation;
        let mut max = transform.translation;
        for axis in 0..3 {
            let [low, high] = [self.min, self.max].map(|corner| transform.matrix3.col(axis) * corner[axis]);
            min += low.min(high);
            max += low.max(high);
        }
        Self { min, max }
    }

    pub fn is_usable(&self) -> bool {
        [self.min, self.max].iter().flat_map(DVec3::to_array).all(is_usable)
    }

    /// Zero for a point inside.
    pub fn distance_to(&self, point: DVec3) -> f64 {
        point.distance(point.clamp(self.min, self.max))
    }

    /// How many times `direction` it is from `from` to the box, if that is no more than `most`.
    pub fn entry(&self, from: DVec3, direction: DVec3, most: f64) -> Option<f64> {
        let mut enter = 0_f64;
        let mut leave = most;
        for axis in 0..3 {
            let [low, high] = [self.min, self.max].map(|corner| corner[axis] - from[axis]);
            if direction[axis] != 0.0 {
                let a = low / direction[axis];
                let b = high / direction[axis];
                enter = enter.max(a.min(b));
                leave = leave.min(a.max(b));
            } else if low > 0.0 || high < 0.0 {
                return None;
            }
        }
        // A flat box is entered and left at the same distance, but for rounding.
        (enter <= leave * (1.0 + 1e-12)).then_some(enter)
    }

    pub fn corners(&self) -> [DVec3; 8] {
        std::array::from_fn(|i| DVec3::select(glam::BVec3::new(i & 1 != 0, i & 2 != 0, i & 4 != 0), self.max, self.min))
    }
}
