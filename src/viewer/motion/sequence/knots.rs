//! Divides a stack's motion into cubic segments.
//!
//! A clip only shifts and stretches its path's time, so between two of its path's points the camera still follows one
//! cubic, which four samples give exactly. A blend is not a cubic, and is followed in short steps. Each cut gets a
//! segment of its own, which is too short for a game's clock to fall within.

use crate::camera::{CameraPath, Rotator};
use crate::math::{Cubic, lerp};
use crate::stack::Stack;
use crate::viewer::math::{PathClock, PathTime, TimeSpan, TimelineTime, f32_before};

const BLEND_STEPS_PER_SECOND: f64 = 30.0;
/// If the clips pass more points than this in all, the rest are followed in even steps.
const MOST_KNOTS: f64 = 2e6;

#[derive(Debug)]
pub struct Knot {
    pub time_seconds: f64,
    pub rotation: Rotator,
    /// The way to the next knot.
    pub onward: Cubic,
}

/// Two times closer than this count as one.
fn slack(time_seconds: f64) -> f64 {
    1e-9 * time_seconds.max(1.0)
}

#[derive(Default)]
struct Times {
    plain: Vec<f64>,
    /// The two sides of each jump. No other time may lie between them.
    jumps: Vec<TimeSpan>,
}

impl Times {
    fn add_steps(&mut self, span: TimeSpan, steps: f64) {
        self.plain.extend(span.steps(steps as u32));
    }

    /// Adds the times at which `path` passes its points, and the seams of its laps, within `span`.
    fn add_points(&mut self, path: &dyn CameraPath, clock: PathClock, span: TimeSpan) {
        let duration = path.duration_seconds();
        let shown_at = |own: f64| clock.timeline_time(PathTime(own)).seconds();
        let [from, to] = span.ends().map(|time| clock.path_time(TimelineTime(time)).seconds());
        let laps = if path.is_looping() { [from, to].map(|time| (time / duration).floor()) } else { [0.0; 2] };
        if (laps[1] - laps[0]) * path.point_count() as f64 + self.plain.len() as f64 > MOST_KNOTS {
            return self.add_steps(span, 400.0);
        }
        for lap_start in (laps[0] as i64..=laps[1] as i64).map(|lap| lap as f64 * duration) {
            let passed = path.points_before(from - lap_start)..path.points_before((to - lap_start).min(duration));
            let own = passed.map(|index| path.point(index).0).chain([duration]);
            let times = own.map(|time| shown_at(lap_start + time));
            self.plain.extend(times.filter(|time| (span.start..span.end).contains(time)));
            let seam = shown_at(lap_start);
            if path.is_looping() && seam > span.start && seam <= span.end {
                self.jumps.push(TimeSpan::instant(seam).widened(slack(seam)));
            }
        }
    }

    fn in_order(mut self, duration: f64) -> Vec<f64> {
        self.jumps.retain(|jump| jump.start > 0.0 && jump.start < duration);
        self.jumps.sort_by(|a, b| a.start.total_cmp(&b.start));
        self.jumps.dedup_by(|later, earlier| {
            let meet = later.start <= earlier.end + slack(later.start);
            *earlier = if meet { earlier.union(*later) } else { *earlier };
            meet
        });
        let jumps = &self.jumps;
        self.plain.retain(|&time| {
            let next = jumps.get(jumps.partition_point(|jump| jump.end + slack(time) < time));
            next.is_none_or(|jump| time + slack(time) < jump.start)
                && time > slack(time)
                && time + slack(time) < duration
        });
        self.plain.sort_by(f64::total_cmp);
        self.plain.dedup_by(|later, earlier| *later - *earlier < slack(*later));
        self.plain
            .extend(jumps.iter().flat_map(|jump| jump.ends()).map(|time| time.min(duration)).chain([0.0, duration]));
        self.plain.sort_by(f64::total_cmp);
        self.plain.dedup();
        self.plain
    }
}

pub fn of(stack: &Stack) -> Vec<Knot> {
    let duration = stack.duration_seconds();
    let mut times = Times::default();
    // A camera has a share in the view until a later blend is over.
    let mut hidden_from = duration;
    for change in stack.changes.iter().rev() {
        let start = change.time_seconds.max(0.0);
        let blended = (start + change.blend_seconds).min(hidden_from);
        if change.blend_seconds > 0.0 {
            times.add_steps(
                TimeSpan::new(start, blended),
                ((blended - start) * BLEND_STEPS_PER_SECOND).ceil().clamp(8.0, 300.0),
            );
        } else {
            times.jumps.push(TimeSpan::new(f32_before(start), start));
        }
        match change.clip.map(|index| &stack.clips[index]) {
            Some((clip, path)) => {
                times.plain.push(clip.start_seconds);
                times.add_points(&**path, clip.clock(), TimeSpan::new(start.max(clip.start_seconds), hidden_from));
            }
            // A player's own camera may move.
            None => times
                .add_steps(TimeSpan::new(start, hidden_from), ((hidden_from - start) * 10.0).ceil().clamp(1.0, 600.0)),
        }
        hidden_from = blended;
    }
    let times = times.in_order(duration);
    let knot = |(index, &time_seconds): (usize, &f64)| {
        let next = times.get(index + 1).copied().unwrap_or(time_seconds);
        let views = [0.0, 1.0, 2.0, 3.0].map(|third| stack.sample(lerp(time_seconds, next, third / 3.0)).view);
        let places = views.map(|view| view.location);
        // What a path does within an instant is never seen.
        let onward = if next - time_seconds < 1e4 * slack(next) {
            Cubic::line(places[0], places[3])
        } else {
            Cubic::through(places)
        };
        Knot { time_seconds, rotation: views[0].rotation, onward }
    };
    times.iter().enumerate().map(knot).collect()
}
