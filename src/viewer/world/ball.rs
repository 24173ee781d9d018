//! Sweeps a ball along a straight line, and finds where it first touches a level.
//!
//! A ball touches a triangle when its centre is one radius from it. The places that near form a slab over the
//! triangle's face, a cylinder around each edge, and a sphere around each corner. So the centre's line is tested
//! against those.

use glam::DVec3;

use super::level::Level;
use super::names::TriangleId;
use super::search::Scenery;
use super::sight_line::Obstacle;
use super::tree::Query;
use super::triangle::Triangle;
use crate::viewer::math::Bounds;

/// A ball that starts too near a surface is shrunk to this share of the room that it has there.
const SHRUNK: f64 = 0.99;

/// The way of a ball's centre, in the world.
#[derive(Clone, Copy, Debug)]
pub struct Sweep {
    pub from: DVec3,
    pub way: DVec3,
    pub radius: f64,
}

impl Sweep {
    /// The share of its way after which the ball first touches `triangle`, which it does not touch at the start.
    fn share_to(&self, triangle: &Triangle) -> Option<f64> {
        if let Some(normal) = triangle.normal() {
            let height = (self.from - triangle.0[0]).dot(normal);
            let approach = -self.way.dot(normal) * height.signum();
            if height.abs() - approach.max(0.0) > self.radius {
                return None;
            }
            let share = (height.abs() - self.radius) / approach;
            if approach > 0.0 && share >= 0.0 && triangle.is_under(self.from + self.way * share, normal, 0.0) {
                return Some(share);
            }
        }
        let to_edge = |[start, end]: [DVec3; 2]| {
            let along = (end - start).try_normalize()?;
            let across = |vector: DVec3| vector.reject_from_normalized(along);
            let share = self.share_within_radius(across(self.from - start), across(self.way))?;
            (0.0..=start.distance(end)).contains(&(self.from + self.way * share - start).dot(along)).then_some(share)
        };
        let to_corners = triangle.0.map(|corner| self.share_within_radius(self.from - corner, self.way));
        triangle.edges().map(to_edge).into_iter().chain(to_corners).flatten().reduce(f64::min)
    }

    /// The least share from 0 on at which `offset + way × share` shrinks to the length of the radius.
    fn share_within_radius(&self, offset: DVec3, way: DVec3) -> Option<f64> {
        let (approach, beyond) = (-offset.dot(way), offset.length_squared() - self.radius * self.radius);
        let discriminant = approach * approach - way.length_squared() * beyond;
        (approach > 0.0 && beyond >= 0.0 && discriminant >= 0.0).then(|| beyond / (approach + discriminant.sqrt()))
    }
}

/// The query for the first touch. `share` shrinks with each earlier one.
struct Touch<'a> {
    sweep: Sweep,
    ignored: &'a [usize],
    share: f64,
    found: Option<TriangleId>,
    /// The distance from the start to the nearest triangle, or else the radius.
    room: f64,
}

impl Query for Touch<'_> {
    fn rank(&self, bounds: &Bounds) -> Option<f64> {
        bounds.widened(self.sweep.radius + 1e-9).entry(self.sweep.from, self.sweep.way, self.share)
    }

    fn enters(&mut self, instance: usize, _: bool) -> bool {
        self.ignored.binary_search(&instance).is_err()
    }

    fn meet(&mut self, triangle: Triangle, id: TriangleId) {
        let Some(entry) = self.rank(&Bounds::around(triangle.0)) else { return };
        if entry <= 0.0 {
            self.room = self.room.min(triangle.nearest_to(self.sweep.from).distance(self.sweep.from));
        }
        if let Some(share) = self.sweep.share_to(&triangle).filter(|&share| share < self.share) {
            (self.share, self.found) = (share, Some(id));
        }
    }
}

impl Scenery<'_> {
    /// The share of its way after which a ball first touches anything, and what it touches. A ball that would touch
    /// something at the very start is made just small enough not to, so that it can still leave a wall or run along it.
    /// `ignored` is a level, and those of its instances that do not count, in order.
    pub fn first_touch(&self, sweep: Sweep, ignored: Option<(&Level, &[usize])>) -> Option<(f64, Obstacle)> {
        let search = |sweep: Sweep| {
            let mut touch = Touch { sweep, ignored: &[], share: 1.0, found: None, room: sweep.radius };
            let mut first = None;
            for (level, placed) in self.levels.iter().enumerate() {
                let own = ignored.filter(|(own, _)| std::ptr::eq(*own, &*placed.level));
                touch.ignored = own.map_or(&[], |(_, instances)| instances);
                self.search(level, &mut touch);
                let spot = sweep.from + sweep.way * touch.share;
                first = touch.found.take().map(|triangle| (touch.share, Obstacle { level, triangle, spot })).or(first);
            }
            (first, touch.room)
        };
        match search(sweep) {
            (_, room) if room < sweep.radius => search(Sweep { radius: room * SHRUNK, ..sweep }).0,
            (first, _) => first,
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn place() -> impl Strategy<Value = DVec3> {
        prop::array::uniform3(-2.0..2.0).prop_map(DVec3::from)
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 600, rng_seed: RngSeed::Fixed(24), failure_persistence: None, ..ProptestConfig::default()
        })]

        #[test]
        fn a_ball_stops_where_small_steps_first_bring_it_within_its_radius(
            corners in prop::array::uniform3(place()), from in place(), to in place(), radius in 0.05..0.6,
        ) {
            let (triangle, sweep) = (Triangle(corners), Sweep { from, way: to - from, radius });
            let distance_at = |share: f64| triangle.nearest_to(from.lerp(to, share)).distance(from.lerp(to, share));
            prop_assume!(distance_at(0.0) > radius);
            let stepped = (0..=1000).map(|step| f64::from(step) / 1000.0).find(|&share| distance_at(share) < radius);
            let found = sweep.share_to(&triangle).filter(|&share| share <= 1.0);
            if let Some(share) = found {
                prop_assert!((distance_at(share) - radius).abs() < 1e-9);
            }
            if let Some(stepped) = stepped {
                prop_assert!(found.is_some_and(|share| (stepped - 0.001..=stepped).contains(&share)), "{found:?}");
            }
        }
    }
}
