//! Plays a scene in every layout, for each number of players and on each screen, so that one can be chosen.
//!
//! A camera's place does not depend on the layout. So all layouts are measured together, time by time, and share their
//! lines of sight. For the same reason the whole review runs once for each number of players, and only the checks of
//! the layout run again.

use rayon::prelude::*;
use thiserror::Error;

use super::checks::{Scope, codes_of, extremes};
use super::player_measures::{PlayerMeter, triangles_of_all};
use super::{Finding, ReviewInput, findings, findings_of_layout};
use crate::diagnostic::{Blocked, Code};
use crate::split::{MIN_PLAYERS, Screen};
use crate::viewer::document::{Layout, Timeline};
use crate::viewer::math::{TimeSpan, TimelineTime};

const LOOKS_PER_SECOND: f64 = 10.0;
const LONGEST_SCENE_SECONDS: f64 = 3600.0;

/// The scene in one layout.
#[derive(Clone)]
pub struct Candidate {
    pub players: usize,
    pub layout: Layout,
    pub timeline: Timeline,
}

/// How one layout does for one number of players on one screen.
#[derive(Clone, Debug, PartialEq)]
pub struct Outcome {
    pub players: usize,
    pub screen: Screen,
    pub layout: Layout,
    /// The least and the greatest horizontal angle of any player.
    pub angles: [f64; 2],
    /// The mean for the player who sees least ahead. It is `None` if nobody follows a subject.
    pub ahead_seconds: Option<f64>,
    /// The most triangles of all views, over the most of the first player alone. It is `None` if that one sees none.
    pub cost: Option<f64>,
    /// The codes of the errors and warnings that are not dismissed. Those that depend on the layout come first.
    pub findings: Vec<Code>,
}

impl Outcome {
    pub fn angles_in_words(&self) -> String {
        match self.angles.map(f64::round) {
            [least, most] if least == most => format!("{least}° across"),
            [least, most] => format!("{least} to {most}° across"),
        }
    }

    pub fn ahead_in_words(&self) -> Option<String> {
        self.ahead_seconds.map(|seconds| format!("{seconds:.1} s ahead"))
    }

    pub fn cost_in_words(&self) -> Option<String> {
        self.cost.map(|cost| format!("{cost:.1}× cost"))
    }
}

#[derive(Clone, Debug, Error)]
pub enum NoComparison {
    #[error(transparent)]
    Blocked(#[from] Blocked),
    #[error("the scene lasts {0:.0} s, and layouts are compared for up to {LONGEST_SCENE_SECONDS} s")]
    TooLong(f64),
    #[error("the comparison was stopped")]
    Stopped,
}

/// The numbers of players that the layouts of `timeline` are compared for.
pub fn player_counts(timeline: &Timeline) -> std::ops::RangeInclusive<usize> {
    MIN_PLAYERS..=timeline.compared_players().len()
}

/// The scene in each layout of each of `counts` players. They share their chase cameras.
pub fn candidates(timeline: &Timeline, counts: &[usize], screens: &[Screen]) -> Vec<Candidate> {
    let everyone = timeline.with_first_players(counts.iter().copied().max().unwrap_or(MIN_PLAYERS));
    let of_count = |&players: &usize| {
        let seated = everyone.with_first_players(players);
        let candidate =
            move |layout| Candidate { players, layout, timeline: seated.in_layout(players, layout, screens) };
        Layout::all(players).into_iter().map(candidate)
    };
    counts.iter().flat_map(of_count).collect()
}

/// What has been measured of one case so far.
#[derive(Clone, Copy, Default)]
struct Tally {
    most_triangles: usize,
    /// The sum for each seat whose player follows a subject, and the number of its readings.
    ahead: [(f64, u32); 4],
}

impl Tally {
    fn joined(self, other: Self) -> Self {
        let ahead = std::array::from_fn(|seat| {
            (self.ahead[seat].0 + other.ahead[seat].0, self.ahead[seat].1 + other.ahead[seat].1)
        });
        Self { most_triangles: self.most_triangles.max(other.most_triangles), ahead }
    }
}

/// A tally for each of `cases` at one time.
fn tallies_at(
    meter: &mut PlayerMeter<'_>,
    cases: &[(&Timeline, Screen)],
    seats: &[usize],
    time: TimelineTime,
) -> Vec<Tally> {
    let tally = |&(timeline, screen): &(&Timeline, Screen)| {
        let moment = timeline.at(time, screen);
        let readings = meter.read(timeline, &moment);
        let ahead_of = |seat: usize| readings.iter().find(|own| seats.get(seat) == Some(&own.player))?.ahead_seconds;
        // Whole steps add up to the same sum in any order, so the threads do not change the result.
        let ahead = std::array::from_fn(|seat| ahead_of(seat).map_or((0.0, 0), |own| ((own * 10.0).round(), 1)));
        Tally { most_triangles: triangles_of_all(&moment, &meter.counter), ahead }
    };
    cases.iter().map(tally).collect()
}

/// An outcome for each number of players, then for each screen, and then for each layout.
pub fn compare(
    timeline: &Timeline,
    counts: &[usize],
    screens: &[Screen],
    keeps_going: &(dyn Fn() -> bool + Sync),
) -> Result<Vec<Outcome>, NoComparison> {
    timeline.players.as_ref().map_err(Clone::clone)?;
    let candidates = candidates(timeline, counts, screens);
    let end_seconds = candidates.iter().map(|own| own.timeline.end_seconds()).fold(0.0, f64::max);
    if end_seconds > LONGEST_SCENE_SECONDS {
        return Err(NoComparison::TooLong(end_seconds));
    }
    let alone = candidates.first().map_or(timeline, |own| &own.timeline).with_first_player_alone();
    let timelines = [&alone].into_iter().chain(candidates.iter().map(|own| &own.timeline));
    let cases: Vec<_> = timelines.flat_map(|own| screens.iter().map(move |&screen| (own, screen))).collect();
    let (levels, seats) = (timeline.levels(), timeline.compared_players());
    let whole = TimeSpan::new(0.0, end_seconds).map(TimelineTime);
    let times: Vec<_> = whole.steps((end_seconds * LOOKS_PER_SECOND).ceil().max(1.0) as u32).collect();
    let tallies = (times.into_par_iter())
        .map(|time| keeps_going().then(|| tallies_at(&mut PlayerMeter::at(&levels, time), &cases, &seats, time)))
        .try_reduce_with(|a, b| Some(a.into_iter().zip(b).map(|(a, b)| a.joined(b)).collect()));
    let tallies = tallies.flatten().ok_or(NoComparison::Stopped)?;
    let (of_alone, tallies) = tallies.split_at(screens.len());

    let mut outcomes = Vec::new();
    let mut of_any_layout = Vec::new();
    for (nth, (candidate, tallies)) in candidates.iter().zip(tallies.chunks(screens.len())).enumerate() {
        keeps_going().then_some(()).ok_or(NoComparison::Stopped)?;
        let Candidate { players: count, layout, timeline } = candidate;
        let players = timeline.players.as_ref().map_err(Clone::clone)?;
        let input = ReviewInput::of(timeline, screens[0]);
        if nth == 0 || candidates[nth - 1].players != *count {
            of_any_layout = findings(&input);
            of_any_layout.retain(|finding| !is_of_layout(finding));
        }
        let of_layout = findings_of_layout(&input);
        for ((&screen, tally), alone) in screens.iter().zip(tallies).zip(of_alone) {
            let views = players.seated().filter_map(|player| extremes(players, player, screen, timeline.end_seconds()));
            let angles = views.flatten().map(|(_, view)| view.lens.horizontal_fov);
            let means = tally.ahead.iter().filter(|own| own.1 > 0).map(|&(sum, count)| sum / 10.0 / f64::from(count));
            outcomes.push(Outcome {
                players: *count,
                screen,
                layout: *layout,
                angles: angles.fold([f64::MAX, 0.0], |[least, most], angle| [least.min(angle), most.max(angle)]),
                ahead_seconds: means.reduce(f64::min),
                cost: (alone.most_triangles > 0).then(|| tally.most_triangles as f64 / alone.most_triangles as f64),
                findings: codes_on(screen, of_layout.iter().chain(&of_any_layout), (timeline, screens[0])),
            });
        }
    }
    outcomes.sort_by_key(|own| (own.players, screens.iter().position(|&screen| screen == own.screen)));
    Ok(outcomes)
}

/// Whether one of the checks of the layout has found it. A path's own subjects have the same codes as a follower's.
fn is_of_layout(finding: &Finding) -> bool {
    let is_of_follower = finding.player.is_some() && finding.subject.is_some();
    is_of_follower || codes_of(Scope::Layout).any(|code| code == finding.code)
}

/// The codes of those of `found` that count on `screen`. They are the findings of `timeline` on the screen `reviewed`.
fn codes_on<'a>(
    screen: Screen,
    found: impl Iterator<Item = &'a Finding>,
    (timeline, reviewed): (&Timeline, Screen),
) -> Vec<Code> {
    let mut codes = Vec::new();
    for finding in found.filter(|finding| !finding.is_advice() && !finding.is_dismissed(timeline)) {
        let is_on_screen = match finding.code {
            // Screens of one shape have the same angles, which are reported for only one of them.
            Code::NarrowView | Code::WideView => finding.screen.unwrap_or(reviewed).aspect() == screen.aspect(),
            _ => finding.screen.is_none_or(|own| own == screen),
        };
        codes.extend((is_on_screen && !codes.contains(&finding.code)).then_some(finding.code));
    }
    codes
}
