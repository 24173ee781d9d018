//! Measures a shot in the scaled world: its speed, acceleration, turn rate and clearance, and the peaks of each.
//!
//! The peaks of the rates are taken from close samples, and from both sides of each point. The least clearance needs
//! more care, since a fast camera may pass a wall between two samples. But a camera that is `d` from the level cannot
//! come nearer than the least so far, `least`, before it has gone `d − least` further. So the search goes along the
//! route in steps of that length, which are long in the open and short beside a wall.

use glam::{DVec2, DVec3};

use super::sight::Sight;
use crate::camera::CameraPath;
use crate::math::lerp;
use crate::split::Screen;
use crate::viewer::document::{Cast, Eye};
use crate::viewer::math::TimeSpan;
use crate::viewer::motion::Footage;
use crate::viewer::motion::{AnyPath, rates};
use crate::viewer::world::{PlacedLevel, Scenery};

/// The acceleration is the change of velocity over this time, so that a corner has a finite one. The peaks leave out
/// as long at each end of the shot, and on each side of a cut.
const WINDOW_SECONDS: f64 = 0.1;
const SAMPLES_PER_SECOND: f64 = 240.0;
const MOST_SAMPLES: f64 = 200_000.0;

/// The shot at one time, in centimetres, degrees and seconds.
pub struct Reading {
    pub time_seconds: f64,
    pub speed: f64,
    pub acceleration: f64,
    pub turn_rate: f64,
    /// `None` without a level.
    pub clearance: Option<f64>,
}

/// How the camera sees one subject. [`Sight`] explains the measures.
pub struct Sighting {
    pub id: String,
    /// In the world.
    pub focus: DVec3,
    pub screen: Option<DVec2>,
    pub visible: f64,
    pub size: f64,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Peak {
    pub value: f64,
    pub time_seconds: f64,
}

#[derive(Default)]
pub struct Peaks {
    pub speed: Peak,
    pub acceleration: Peak,
    pub turn_rate: Peak,
    /// The least clearance, or `None` without a level.
    pub clearance: Option<Peak>,
}

pub struct Meter<'a> {
    camera: &'a dyn CameraPath,
    levels: &'a [PlacedLevel],
    centimetres_per_unit: f64,
    /// The start and the end of each stretch of time that has no cut.
    takes: Vec<TimeSpan>,
    /// Whether the shot runs on from its end into its start.
    is_seamless: bool,
}

impl<'a> Meter<'a> {
    pub fn new(path: &'a dyn Footage, levels: &'a [PlacedLevel]) -> Self {
        let camera = path.camera();
        let end = camera.duration_seconds().next_down();
        let mut takes = Vec::new();
        let mut start = 0.0;
        for cut in (0..camera.segment_count()).filter(|&index| camera.is_cut(index)).map(|index| camera.segment(index))
        {
            if cut.end_seconds <= end {
                takes.push(TimeSpan::new(start, cut.start_seconds.next_down().max(start)));
                start = cut.end_seconds;
            }
        }
        takes.push(TimeSpan::new(start, end));
        let is_seamless =
            takes.len() == 1 && (path.as_path().is_some_and(AnyPath::is_closed_rail) || !path.kind().has_ends);
        Self { camera, levels, centimetres_per_unit: path.metres_per_unit() * 100.0, takes, is_seamless }
    }

    /// A time outside the duration is wrapped or clamped, as it is for a sample.
    pub fn at(&self, time_seconds: f64) -> Reading {
        let time_seconds = self.camera.sample(time_seconds).time_seconds;
        let within = time_seconds.clamp(0.0, self.camera.duration_seconds().next_down());
        let [speed, acceleration, turn_rate] = self.rates(within);
        let clearance = self.metres_from_level(within).map(|metres| metres * 100.0);
        Reading { time_seconds, speed, acceleration, turn_rate, clearance }
    }

    /// How the camera sees each of `cast`, on `screen`.
    pub fn sightings(&self, cast: &Cast, screen: Screen, time_seconds: f64) -> Vec<Sighting> {
        let sample = self.camera.sample(time_seconds);
        let pose = self.camera.pose(&sample);
        let lens = Eye::lens(sample.fov, screen);
        let sightings = cast.actors.iter().map(|actor| {
            let sight = Sight::new(actor, pose, time_seconds);
            Sighting {
                id: actor.id().to_owned(),
                focus: sight.focus(),
                screen: sight.screen(lens),
                visible: sight.visible(self.levels),
                size: sight.size(lens),
            }
        });
        sightings.collect()
    }

    /// The speed, the acceleration and the turn rate.
    fn rates(&self, time: f64) -> [f64; 3] {
        let rates::Measures { speed, turn_rate, .. } = rates::measure(self.camera, time);
        let TimeSpan { start, end } =
            self.takes[self.takes.partition_point(|take| take.start <= time).saturating_sub(1)];
        // Beside an end or a cut, the window slides inward.
        let earliest = time - WINDOW_SECONDS / 2.0;
        let from = if self.is_seamless { earliest } else { earliest.min(end - WINDOW_SECONDS).max(start) };
        let to = if self.is_seamless { from + WINDOW_SECONDS } else { (from + WINDOW_SECONDS).min(end) };
        let [before, after] = [from, to].map(|time| {
            let sample = self.camera.sample(time);
            if self.camera.segment(sample.segment).is_instant() { DVec3::ZERO } else { sample.velocity }
        });
        let acceleration = if to > from { before.distance(after) / (to - from) } else { 0.0 };
        [speed * self.centimetres_per_unit, acceleration * self.centimetres_per_unit, turn_rate]
    }

    fn place(&self, time: f64) -> DVec3 {
        self.camera.world_position(self.camera.sample(time).position)
    }

    fn metres_from_level(&self, time: f64) -> Option<f64> {
        let place = self.place(time);
        Scenery::at(self.levels, time, None).nearest(place, f64::INFINITY).map(|spot| spot.distance(place))
    }

    /// The times at which one take is sampled, in order. A take that is all margin has only its middle.
    fn times(&self, take: TimeSpan) -> Vec<f64> {
        let middle = take.middle();
        let [start, end] =
            [(take.start + WINDOW_SECONDS).min(middle), (take.end.next_up() - WINDOW_SECONDS).max(middle)];
        let per_second = SAMPLES_PER_SECOND.min(MOST_SAMPLES / self.camera.duration_seconds());
        let steps = ((end - start) * per_second).ceil().max(1.0);
        let mut times: Vec<_> = TimeSpan::new(start, end).steps(steps as u32).collect();
        let points = self.camera.points_before(start.next_up())..self.camera.points_before(end);
        times.extend(points.map(|index| self.camera.point(index).0).flat_map(|time| [time.next_down(), time]));
        times.sort_by(f64::total_cmp);
        times
    }

    pub fn peaks(&self) -> Peaks {
        let takes: Vec<_> = self.takes.iter().map(|&take| self.times(take)).collect();
        let mut peaks = [Peak { value: 0.0, time_seconds: takes[0][0] }; 3];
        for &time_seconds in takes.iter().flatten() {
            for (peak, value) in peaks.iter_mut().zip(self.rates(time_seconds)) {
                if value > peak.value * (1.0 + 1e-9) {
                    *peak = Peak { value, time_seconds };
                }
            }
        }
        let [speed, acceleration, turn_rate] = peaks;
        Peaks { speed, acceleration, turn_rate, clearance: self.least_clearance(&takes) }
    }

    fn least_clearance(&self, takes: &[Vec<f64>]) -> Option<Peak> {
        let reading = |time_seconds: f64| Some(Peak { value: self.metres_from_level(time_seconds)?, time_seconds });
        let nearer = |a: Peak, b: Peak| if b.value < a.value { b } else { a };
        // A rough first pass makes the steps of the second long from the start.
        let mut least = takes.iter().flatten().step_by(32).filter_map(|&time| reading(time)).reduce(nearer)?;
        // The level may come to the camera, so where it moves, no sample can be skipped.
        for &time in takes.iter().flatten().filter(|_| self.levels.iter().any(PlacedLevel::moves)) {
            let place = self.place(time);
            let spot = Scenery::around(self.levels, time, place, least.value).nearest(place, least.value);
            least = spot.map_or(least, |spot| Peak { value: spot.distance(place), time_seconds: time });
        }
        for times in takes {
            let mut metres_to_skip = 0.0;
            for &[from, to] in times.array_windows() {
                let length = self.place(from).distance(self.place(to));
                while metres_to_skip < length {
                    let here = reading(lerp(from, to, metres_to_skip / length))?;
                    least = nearer(least, here);
                    // The least step is what the result may be off by. It keeps the work bounded along a floor.
                    metres_to_skip += here.value - least.value + (least.value * 0.002).max(length / 64.0).max(5e-4);
                }
                metres_to_skip -= length;
            }
        }
        Some(Peak { value: least.value * 100.0, ..least })
    }
}
