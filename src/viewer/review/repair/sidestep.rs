//! Gets out of the way of something that moves: the camera steps aside, waits or hurries, and then comes back.
//!
//! The search for a way gives each place one time, so it cannot wait for a door, and cannot help a camera that stands
//! still. This tries one shift for the whole time of the trouble instead, in each of 26 directions and at growing
//! sizes, and takes the first that is clear. A shift forward or back follows the old way, and so changes only the
//! timing.

use glam::DVec3;

use super::free_space::{FreeSpace, neighbours};
use super::stretch::{Guide, Stretch};
use crate::math::lerp;
use crate::viewer::math::TimeSpan;

/// The shift is whole for this long before the trouble and after it.
const EARLY_SECONDS: f64 = 0.3;
/// Each size of shift is this much larger than the last.
const GROWTH: f64 = 1.35;
const SIZES: i32 = 14;

/// A guide that is shifted during `trouble`.
pub fn guide(stretch: &Stretch<'_>, space: &FreeSpace<'_>, trouble: TimeSpan) -> Option<Guide> {
    let TimeSpan { start, end } = stretch.seconds;
    let [from, to] = [
        (trouble.start - EARLY_SECONDS).max(lerp(start, trouble.start, 0.7)),
        (trouble.end + EARLY_SECONDS).min(lerp(end, trouble.end, 0.7)),
    ];
    let weight = |time: f64| {
        let share =
            ((time - start) / (from - start).max(1e-6)).min((end - time) / (end - to).max(1e-6)).clamp(0.0, 1.0);
        share * share * (3.0 - 2.0 * share)
    };
    let middle = from.midpoint(to);
    let right = stretch.right_at(stretch.share_at(middle));
    let place = |shift: DVec3, time: f64| {
        let shift = shift * weight(time);
        let on_the_way = match stretch.metres > 1.0 {
            true => stretch.place_at(stretch.share_at(time) + shift.x / stretch.metres),
            false => stretch.path.place_at(time) + DVec3::Y.cross(right) * shift.x,
        };
        on_the_way + DVec3::Y * shift.y + right * shift.z
    };
    let steps = (stretch.seconds.length() * 20.0).max(stretch.metres / space.least_metres).clamp(16.0, 1200.0) as u32;
    let times: Vec<_> = stretch.seconds.steps(steps).collect();
    let comfort = stretch.comfort_metres;

    // `gap` is asked of the camera only where the shift is whole.
    let is_clear = |shift: DVec3, gap: f64| {
        let look = |time: f64| {
            let place = place(shift, time);
            let clearance = space.clearance(place, time, 2.0 * comfort + stretch.metres / f64::from(steps));
            let has_room = clearance >= lerp(space.least_metres, gap, weight(time));
            (has_room && !space.loses_subject(place, time)).then_some((place, clearance))
        };
        let all = || times.iter().map(|&time| look(time)).collect::<Option<Vec<_>>>();
        let looks =
            [middle, trouble.start, trouble.end].into_iter().all(|time| look(time).is_some()).then(all).flatten();
        looks.is_some_and(|looks| {
            looks.array_windows().all(|[a, b]| space.joins(a.0.distance(b.0).max(1e-9), [a.1, b.1]))
        })
    };
    let mut ways: Vec<_> = neighbours().map(|way| way.as_dvec3().normalize()).collect();
    ways.sort_by(|a, b| (a.y.abs() - a.x.abs()).total_cmp(&(b.y.abs() - b.x.abs())));
    let shifts = || (0..SIZES).flat_map(|size| ways.iter().map(move |way| way * 0.3 * comfort * GROWTH.powi(size)));
    let first_clear = |gap: f64| {
        let shift = shifts().take_while(|_| !space.is_spent()).find(|&shift| is_clear(shift, gap))?;
        // A little more leaves room for the keys to miss the guide.
        Some(if is_clear(shift * GROWTH, gap) { shift * GROWTH } else { shift })
    };
    let shift = first_clear(0.6 * comfort).or_else(|| first_clear(1.3 * space.least_metres))?;
    let post = |&time: &f64| {
        let mut post = stretch.post(space, time, place(shift, time));
        post.slack = post.slack.min(0.25 * shift.length());
        post
    };
    Some(Guide { keys: stretch.keys, posts: times.iter().map(post).collect(), is_timed: true })
}
