//! When a change of rate at a point counts as a jump. The review finds jumps by this rule, and a bake avoids them by
//! it.

use glam::DVec3;

/// A jump is a change by over this share of the larger rate, and by over [`LEAST_CHANGE`].
pub const SHARE: f64 = 0.25;
/// In view widths a second for a turn. For a zoom, it is in ln tan(FOV / 2) a second.
pub const LEAST_CHANGE: f64 = 0.05;

/// Whether two points that are this far apart are so close that a steady change of rate looks smooth.
pub fn is_dense(seconds: f64) -> bool {
    seconds <= 1.0 / 50.0 + 2e-6
}

/// The rate at which ln tan(FOV / 2) changes, which is how fast the picture grows or shrinks.
pub fn zoom_rate(fov: f64, degrees_per_second: f64) -> f64 {
    degrees_per_second.to_radians() / fov.to_radians().sin()
}

/// A rate just before a point and just after it. A turn's rate is a vector along its axis, and a zoom's has only an X.
#[derive(Clone, Copy, Debug)]
pub struct Rates {
    pub before: DVec3,
    pub after: DVec3,
}

impl Rates {
    /// The size of the change, once the mean change at any `neighbours` has been taken off. Only dense points are given
    /// neighbours, so that a quick but steady easing is no jump.
    pub fn change(&self, neighbours: [Option<Self>; 2]) -> f64 {
        let changes = neighbours.into_iter().flatten().map(|rates| rates.after - rates.before);
        let steady = changes.reduce(DVec3::midpoint).unwrap_or_default();
        (self.after - self.before - steady).length()
    }

    /// The largest change that is no jump.
    pub fn allowed(&self, share: f64, least_change: f64) -> f64 {
        (share * self.before.length().max(self.after.length())).max(least_change)
    }
}
