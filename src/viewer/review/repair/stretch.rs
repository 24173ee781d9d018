//! The part of a move between two keys that stay where they are, and the guide that a repair lays along it.

use glam::DVec3;

use super::free_space::FreeSpace;
use crate::camera::{CameraPath, Space};
use crate::math::lerp;
use crate::viewer::math::{TimeSpan, interpolated, rounded};
use crate::viewer::motion::moves::MovePath;

const TABLE_STEPS: usize = 256;

impl MovePath {
    pub(super) fn metres_per_unit(&self) -> f64 {
        self.in_world(DVec3::X).length()
    }

    pub(super) fn in_world(&self, location: DVec3) -> DVec3 {
        <dyn CameraPath>::world_position(&*self.baked, location)
    }

    /// Where the camera is in the world, without any shake.
    pub(super) fn place_at(&self, time: f64) -> DVec3 {
        self.place_after(self.curve.distance_at(time))
    }

    /// The same once the camera has travelled `distance`, in the move's own units.
    pub(super) fn place_after(&self, distance: f64) -> DVec3 {
        self.in_world(self.curve.location_after(distance))
    }

    /// How far the camera travels between two times.
    pub(super) fn metres_during(&self, span: TimeSpan) -> f64 {
        (self.curve.distance_at(span.end) - self.curve.distance_at(span.start)) * self.metres_per_unit()
    }

    /// The direction of travel around `time`. It is zero where the camera stands still.
    pub(super) fn heading_at(&self, time: f64) -> DVec3 {
        (self.place_at(time + 0.2) - self.place_at(time - 0.2)).normalize_or_zero()
    }

    /// The location that a key has at `place` in the world, in numbers that are short in a file.
    pub(super) fn location_of(&self, place: DVec3) -> DVec3 {
        let decimals = self.baked.scale().log10().ceil().max(0.0) as i32 + 1;
        (Space::Unreal.position_from_world(place) / self.baked.scale()).map(|part| rounded(part, decimals))
    }
}

pub struct Stretch<'a> {
    pub path: &'a MovePath,
    /// The two keys at its ends, which are called its anchors.
    pub keys: [usize; 2],
    /// When the camera leaves the first anchor, and when it reaches the second.
    pub seconds: TimeSpan,
    pub metres: f64,
    /// How far a new way should stay from the level, where there is room for that.
    pub comfort_metres: f64,
    distances: [f64; 2],
    /// The time at even steps of distance.
    times: Vec<f64>,
}

impl<'a> Stretch<'a> {
    pub fn new(path: &'a MovePath, keys: [usize; 2], space: &FreeSpace<'_>) -> Self {
        let seconds = TimeSpan::new(path.leaving_seconds(keys[0]), path.curve.key_times[keys[1]]);
        let distances = seconds.ends().map(|time| path.curve.distance_at(time));
        let metres = path.metres_during(seconds);
        let time_of = |step: usize| {
            let share = step as f64 / TABLE_STEPS as f64;
            let by_distance = || path.curve.time_after(lerp(distances[0], distances[1], share));
            if metres > 0.0 { by_distance().min(seconds.end).max(seconds.start) } else { seconds.lerp(share) }
        };
        let times = (0..=TABLE_STEPS).map(time_of).collect();
        let mut stretch = Self { path, keys, seconds, metres, comfort_metres: 0.0, distances, times };

        // A fast camera needs more room. One that was drawn close to the floor or along a corridor needs less.
        let least = space.least_metres;
        let most = least + (0.75 * (metres / seconds.length()).sqrt()).max(0.9);
        let clearance = |step: u8| {
            let share = f64::from(step) / 20.0;
            space.clearance(stretch.place_at(share), stretch.time_at(share), most)
        };
        let mut clearances: Vec<_> = (0..=20).map(clearance).collect();
        clearances.sort_by(f64::total_cmp);
        stretch.comfort_metres = clearances[15].max((2.5 * least).min(least + 0.3));
        stretch
    }

    /// When the camera has come `share` of the way.
    pub fn time_at(&self, share: f64) -> f64 {
        interpolated(&self.times, share)
    }

    pub fn place_at(&self, share: f64) -> DVec3 {
        self.path.place_after(lerp(self.distances[0], self.distances[1], share.clamp(0.0, 1.0)))
    }

    /// The share of the way that the camera has come at `time`.
    pub fn share_at(&self, time: f64) -> f64 {
        let [from, to] = self.distances;
        if to > from { (self.path.curve.distance_at(time) - from) / (to - from) } else { 0.0 }
    }

    /// The level direction to the right of the way, around `share` of it.
    pub fn right_at(&self, share: f64) -> DVec3 {
        (self.place_at(share + 0.05) - self.place_at(share - 0.05)).cross(DVec3::Y).normalize_or(DVec3::Z)
    }

    /// A post of a guide at `place`, which may be missed by as much as leaves most of its room.
    pub fn post(&self, space: &FreeSpace<'_>, time: f64, place: DVec3) -> Post {
        let comfort = self.comfort_metres;
        let most_slack = comfort.max(0.03 * self.metres);
        let clearance = space.clearance(place, time, comfort + most_slack);
        let kept = (0.7 * clearance.min(comfort)).max(1.05 * space.least_metres);
        Post { time, place, clearance, slack: (clearance - kept).clamp(0.15 * space.least_metres, most_slack) }
    }
}

/// One place that the repaired camera should pass.
#[derive(Clone, Copy, Debug)]
pub struct Post {
    pub time: f64,
    pub place: DVec3,
    pub clearance: f64,
    /// How many metres the camera may miss it by.
    pub slack: f64,
}

/// The way that the camera should take along one stretch. Its first and last posts are at the anchors.
#[derive(Clone, Debug)]
pub struct Guide {
    pub keys: [usize; 2],
    pub posts: Vec<Post>,
    /// Whether the camera has to pass the posts at their times.
    pub is_timed: bool,
}

impl Guide {
    /// The guide that keeps a stretch as it is. Where that is too near the level, nothing is asked of it.
    pub fn along(stretch: &Stretch<'_>, space: &FreeSpace<'_>) -> Self {
        let steps = (stretch.metres / stretch.comfort_metres * 2.0).clamp(8.0, 200.0) as u32;
        let post = |step: u32| {
            let share = f64::from(step) / f64::from(steps);
            let post = stretch.post(space, stretch.time_at(share), stretch.place_at(share));
            Post { slack: if post.clearance < space.least_metres { f64::MAX } else { post.slack }, ..post }
        };
        Self { keys: stretch.keys, posts: (0..=steps).map(post).collect(), is_timed: false }
    }

    pub fn metres(&self) -> f64 {
        self.posts.array_windows().map(|[from, to]| from.place.distance(to.place)).sum()
    }

    pub fn place_at(&self, time: f64) -> DVec3 {
        let next = self.posts.partition_point(|post| post.time < time).clamp(1, self.posts.len() - 1);
        let [from, to] = [self.posts[next - 1], self.posts[next]];
        from.place.lerp(to.place, ((time - from.time) / (to.time - from.time).max(1e-9)).clamp(0.0, 1.0))
    }

    /// Whether the posts show that the camera has room all along it.
    pub fn has_room(&self, space: &FreeSpace<'_>) -> bool {
        self.posts.iter().all(|post| post.clearance >= 0.99 * space.least_metres)
    }
}

/// A way round whatever is in the way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    Left,
    Right,
    Over,
    Under,
}

impl Side {
    /// The side to which an `offset` from the old way mostly goes.
    pub fn of(offset: DVec3, right: DVec3) -> Self {
        match (offset.dot(right), offset.y) {
            (across, up) if up > across.abs() => Self::Over,
            (across, up) if -up > across.abs() => Self::Under,
            (across, _) if across < 0.0 => Self::Left,
            _ => Self::Right,
        }
    }
}
