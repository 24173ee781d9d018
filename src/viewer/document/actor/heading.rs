//! Which way a subject heads. It turns only while it goes somewhere, and not while it sways or walks on the spot.
//!
//! Its place is looked at in even steps of time. It is *under way* at a step if it goes on from there, at a fairly
//! steady pace, to a place that is too far off for a sway. The test is on distances and not on speeds, so a slow walk
//! passes it and a quick sway does not. At such a step the heading is that of a short chord around it. At any other
//! step it is the last such heading, or else the first.
//!
//! Just after the subject has set off, that chord could reach back into its sway. So those steps take the heading of
//! the first one at which it has also *come* steadily from afar, which is the same test backward in time.
//!
//! The results are remembered, but follow from the places alone. So they never depend on what was asked before.

use std::sync::Arc;

use glam::DVec2;

use crate::viewer::document::memo::Memo;
use crate::viewer::math::TimeSpan;

const STEPS_PER_SECOND: f64 = 20.0;
/// The fewest and the most steps over which the pace is judged. The fewest tell a jump to another place from travel.
const PACE_STEPS: [i64; 2] = [6, 1200];
/// The distance gone may differ from that at an even pace by this share of the whole, which allows a corner.
const UNEVENNESS: f64 = 0.3;
/// A heading is looked for this many seconds back, and then as many ahead.
const MOST_SECONDS: f64 = 1800.0;
const PAGE_STEPS: i64 = 128;
/// All is forgotten once this many places or pages are remembered.
const MOST_REMEMBERED: usize = 200_000;

/// How a subject moves over the ground.
pub struct Walk<'a> {
    /// Where it is at a time, in metres.
    pub place: &'a dyn Fn(f64) -> DVec2,
    /// When its motion starts, and when that ends or ends its first round.
    pub seconds: TimeSpan,
    pub loops: bool,
    /// It keeps its heading while it stays within this many metres of one place.
    pub sway_metres: f64,
    /// A chord reaches at least this far back and ahead in time.
    pub chord_seconds: f64,
}

/// Each step of one page at which the subject is under way, with its heading.
type Page = Arc<[(i64, DVec2)]>;

/// What is known of one [`Walk`] so far.
#[derive(Debug, Default)]
pub struct Headings {
    places: Memo<DVec2, MOST_REMEMBERED>,
    pages: Memo<Page, MOST_REMEMBERED>,
}

impl Headings {
    /// The direction of length 1 in which the subject heads, if it ever goes anywhere. `walk` must always be the same.
    pub fn at(&self, time_seconds: f64, walk: &Walk<'_>) -> Option<DVec2> {
        let trail = Trail { known: self, walk };
        let TimeSpan { start, end } = walk.seconds;
        let steps = time_seconds.min(if walk.loops { 1e12 } else { end }).max(start) * STEPS_PER_SECOND;
        let step = steps.floor() as i64;
        let Some((from, to)) = trail.heading(step).and_then(|from| Some((from, trail.heading(step + 1)?))) else {
            let [first, last] = trail.ends().map(|step| trail.place(step));
            return (last - first).try_normalize().filter(|_| !walk.loops && first.distance(last) > walk.sway_metres);
        };
        Some(DVec2::from_angle(from.perp_dot(to).atan2(from.dot(to)) * (steps - steps.floor())).rotate(from))
    }
}

struct Trail<'a> {
    known: &'a Headings,
    walk: &'a Walk<'a>,
}

impl Trail<'_> {
    /// The steps between which its motion, or the first round of that, lies.
    fn ends(&self) -> [i64; 2] {
        let [start, end] = self.walk.seconds.ends().map(|time| time.clamp(-1e12, 1e12) * STEPS_PER_SECOND);
        [start.floor() as i64, end.ceil() as i64]
    }

    fn place(&self, step: i64) -> DVec2 {
        let [first, last] = self.ends();
        let step = if self.walk.loops { step } else { step.min(last).max(first) };
        self.known.places.get(step, || (self.walk.place)(step as f64 / STEPS_PER_SECOND))
    }

    /// After how many steps it is out of any sway that `step` could be part of, if it gets there steadily. `sense` is 1
    /// for the time after `step`, and −1 for the time before.
    fn steady_steps(&self, step: i64, sense: i64) -> Option<i64> {
        let here = self.place(step);
        let metres_after = |count: i64| self.place(step + sense * count).distance(here);
        let [first, last] = self.ends();
        let most = PACE_STEPS[1].min(last - first + PACE_STEPS[0]);
        let counts = std::iter::successors(Some(PACE_STEPS[0]), |count| Some(count + 1 + count / 16));
        let count = counts
            .take_while(|&count| count <= most)
            .find(|&count| metres_after(count) > 2.01 * self.walk.sway_metres)?;
        let metres = metres_after(count);
        let is_even = |part: i64| (metres_after(part) / metres - part as f64 / count as f64).abs() <= UNEVENNESS;
        let starts_at_once = metres_after(count / 4) / metres >= 0.5 * (count / 4) as f64 / count as f64;
        (starts_at_once && (1..count).step_by(1 + count as usize / 16).all(is_even)).then_some(count)
    }

    /// The shortest chord around `step` that is as long as a sway is wide, within `most` steps.
    fn chord(&self, step: i64, most: i64) -> DVec2 {
        let chord = |count: i64| self.place(step + count) - self.place(step - count);
        let least = (self.walk.chord_seconds * STEPS_PER_SECOND).round().max(1.0) as i64;
        (least..most).map(chord).find(|chord| chord.length() >= self.walk.sway_metres).unwrap_or_else(|| chord(most))
    }

    fn heading_if_under_way(&self, step: i64) -> Option<DVec2> {
        let count = self.steady_steps(step, 1)?;
        let onward = (step..=step + count).step_by(1 + count as usize / 16);
        let mut under_way = onward.map_while(|step| Some((step, self.steady_steps(step, 1)?)));
        let chord = match under_way.find(|&(step, _)| self.steady_steps(step, -1).is_some()) {
            Some((step, count)) => self.chord(step, count),
            None => self.place(step + count) - self.place(step),
        };
        chord.try_normalize()
    }

    fn page(&self, index: i64) -> Page {
        let steps = (index * PAGE_STEPS).max(self.ends()[0])..(index + 1) * PAGE_STEPS;
        let work_out = || steps.filter_map(|step| Some((step, self.heading_if_under_way(step)?))).collect();
        self.known.pages.get(index, work_out)
    }

    fn heading(&self, step: i64) -> Option<DVec2> {
        let [first, last] = self.ends();
        let reach = (last - first).min((MOST_SECONDS * STEPS_PER_SECOND) as i64);
        let latest = if self.walk.loops { step + reach } else { (step + reach).min(last) };
        let [earliest, own, latest] = [(step - reach).max(first), step, latest].map(|step| step.div_euclid(PAGE_STEPS));
        let last_of = |page: Page| page[..page.partition_point(|own| own.0 <= step)].last().copied();
        let came = (earliest..=own).rev().find_map(|index| last_of(self.page(index)));
        came.or_else(|| (own..=latest).find_map(|index| self.page(index).first().copied())).map(|(_, heading)| heading)
    }
}
