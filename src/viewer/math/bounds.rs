//! Axis-aligned bounding boxes.
//!
//! [`Bounds::entry`] intersects a ray with a box by the slab method. On each axis, the ray is between the box's two
//! faces for one interval of distances. The ray is inside the box where all three intervals overlap, so it enters at
//! the latest of their starts. It misses the box if that comes after the earliest of their ends.

use glam::DVec3;

use crate::math::is_usable;

/// An axis-aligned box.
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

    pub fn overlaps(&self, other: &Self) -> bool {
        self.min.cmple(other.max).all() && other.min.cmple(self.max).all()
    }

    pub fn is_usable(&self) -> bool {
        [self.min, self.max].iter().flat_map(DVec3::to_array).all(is_usable)
    }

    /// The distance from `point` to the box. It is zero for a point inside.
    pub fn distance_to(&self, point: DVec3) -> f64 {
        point.distance(point.clamp(self.min, self.max))
    }

    /// Returns how far a ray from `from` goes before it enters the box, in multiples of `direction`. Returns `None` if
    /// the ray misses the box, or enters it beyond `most`.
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
        // A ray enters and leaves a flat box at the same distance, so allow for rounding error.
        (enter <= leave * (1.0 + 1e-12)).then_some(enter)
    }

    pub fn corners(&self) -> [DVec3; 8] {
        std::array::from_fn(|i| DVec3::select(glam::BVec3::new(i & 1 != 0, i & 2 != 0, i & 4 != 0), self.max, self.min))
    }
}
