//! Offers fixes for findings. Each proposed fix is applied to a copy, which is then reviewed again. The fix is offered
//! only if it clears its finding, moves no pin and causes no new error.

mod players;
mod shape;
mod timing;

use thiserror::Error;

use super::checks::{finding_codes, in_words};
use super::finding::Finding;
use super::{ReviewInput, findings};
use crate::diagnostic::{Blocked, Code};
use crate::math::lerp;
use crate::rail::Rail;
use crate::split::Split;
use crate::viewer::motion::retime::{self, RetimeError};
use crate::viewer::motion::{AnyPath, UncheckedPath};

const PACES: [&str; 2] = ["Constant speed, with the same points", "Constant speed, with new points"];

#[derive(Clone, Debug, PartialEq)]
pub enum Change {
    Path(AnyPath),
    Split(Split),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Fix {
    pub title: &'static str,
    /// Tells the user what the fix changes, and what side effects it has.
    pub note: String,
    pub change: Change,
}

/// The fixes that passed their trial, with the best first, or the reason why there is none.
pub type Offer = Result<Vec<Fix>, NoFix>;

/// Why there is no fix.
#[derive(Clone, Debug, PartialEq, Error)]
pub enum NoFix {
    #[error("No path is open.")]
    NoPath,
    #[error("There is no safe fix for this, so it has to be mended by hand.")]
    NoneKnown,
    #[error("There is no safe fix: each that was tried {}.", Vec::from_iter(.0.iter().map(Rejection::to_string)).join(", or "))]
    AllRejected(Vec<Rejection>),
    #[error("The pace cannot be changed: {0}.")]
    CannotRetime(RetimeError),
    #[error("There is no fix while the players' own camera settings are off. Turn them on in the Split tab.")]
    PlayerSettingsOff,
    #[error(
        "There is no fix in the file: {angle} goes right round once a lap, so one segment has to spin back. Play it with \
         the shortest angles, if your game can."
    )]
    AngleWinds { angle: &'static str },
    #[error("There is no fix: no whole turn brings those angles nearer.")]
    NothingToUnwind,
    /// The search for a fix failed with an error.
    #[error(transparent)]
    Failed(Blocked),
}

/// Why a proposal is not offered.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Error)]
pub enum Rejection {
    #[error("would move a pinned point")]
    MovesPin,
    #[error("would not clear it")]
    DoesNotClear,
    #[error("would take the camera through the level")]
    HitsLevel,
}

/// Makes a fix that replaces `path` with `draft`. Returns `None` if `draft` is not a valid path.
fn propose(
    title: &'static str,
    note: impl Into<String>,
    path: &AnyPath,
    draft: impl Into<UncheckedPath>,
) -> Option<Fix> {
    Some(Fix {
        title,
        note: note.into(),
        change: Change::Path(AnyPath::new(draft.into(), path.camera().scale()).ok()?),
    })
}

impl From<Rail> for UncheckedPath {
    fn from(rail: Rail) -> Self {
        Self::Rail(rail)
    }
}

impl ReviewInput {
    fn after(&self, change: &Change) -> Self {
        match change {
            Change::Path(path) => Self { path: Some(path.clone()), ..self.clone() },
            Change::Split(split) => Self { split: Some(split.clone()), ..self.clone() },
        }
    }
}

fn keeps_pins(old: &ReviewInput, new: &ReviewInput) -> bool {
    let pins = |input: &ReviewInput| {
        let points = input.path.iter().filter_map(AnyPath::rail).flat_map(|rail| &rail.points);
        points.filter(|point| point.is_pinned()).cloned().collect::<Vec<_>>()
    };
    pins(old) == pins(new)
}

/// Whether the finding `target` is still among `found`, the findings of `new`. The fix may have retimed it, renumbered
/// its point or moved it.
fn remains(target: &Finding, old: &ReviewInput, new: &ReviewInput, found: &[Finding]) -> bool {
    let mut kin = found.iter().filter(|other| other.code == target.code && other.player == target.player);
    let (Some(span), Some(before), Some(after)) = (target.span, &old.path, &new.path) else {
        return kin.any(|other| other.span.is_none());
    };
    let before = before.camera();
    let after = after.camera();
    let is_whole = matches!(target.code, Code::LoopCut | Code::PointsCut);
    // Map a time on the old path to the new one. If the number of points is unchanged, the time keeps its share of its
    // segment. Otherwise it maps to the nearest position on the new path.
    let carried = |time: f64| {
        let sample = before.sample(time.min(before.duration_seconds().next_down()));
        if before.point_count() == after.point_count() {
            let segment = after.segment(sample.segment);
            return lerp(segment.start_seconds, segment.end_seconds, before.segment(sample.segment).parameter(time));
        }
        let times = (0..=2000).map(|step| after.duration_seconds().next_down() * f64::from(step) / 2000.0);
        let distance = |&other: &f64| (after.sample(other).position.distance(sample.position), (other - time).abs());
        times.min_by(|a, b| distance(a).partial_cmp(&distance(b)).unwrap_or(std::cmp::Ordering::Equal)).unwrap_or(time)
    };
    let [start, end] = span.map(carried);
    let slack = after.duration_seconds() * 1e-3;
    kin.any(|other| {
        is_whole || other.span.is_some_and(|own| own[0] <= start.max(end) + slack && own[1] >= start.min(end) - slack)
    })
}

/// Tries each proposal, and keeps the best acceptable one for each title. The best adds no warning and changes little.
fn vet(input: &ReviewInput, found: &[Finding], target: Option<&Finding>, proposals: Vec<Fix>) -> Offer {
    let errors: Vec<_> = found.iter().filter(|finding| finding.is_error() && Some(*finding) != target).collect();
    let mut reasons = Vec::new();
    let mut held = Vec::new();
    for mut fix in proposals {
        let new = input.after(&fix.change);
        let now = findings(&new);
        let is_old = |error: &&Finding| {
            errors.iter().any(|old| old.player == error.player && old.place.distance(error.place) < 0.5)
        };
        let new_errors = || now.iter().filter(|finding| finding.is_error());
        if !keeps_pins(input, &new) {
            reasons.push(Rejection::MovesPin);
        } else if target.is_some_and(|target| remains(target, input, &new, &now)) {
            reasons.push(Rejection::DoesNotClear);
        } else if new_errors().count() > errors.len() || !new_errors().all(|error| is_old(&error)) {
            reasons.push(Rejection::HitsLevel);
        } else {
            let count = |found: &[Finding], code| found.iter().filter(|finding| finding.code == code).count();
            let more = |code| {
                count(&now, code)
                    .checked_sub(count(found, code) - usize::from(target.is_some_and(|target| target.code == code)))
            };
            let added: Vec<_> =
                finding_codes().filter_map(|code| Some(in_words(code, more(code).filter(|&more| more > 0)?))).collect();
            if !added.is_empty() {
                fix.note += &format!(" This fix adds {}.", added.join(" and "));
            }
            let is_sweeping = PACES.contains(&fix.title) || fix.title == shape::STRAIGHT_LINES;
            held.push(((fix.title == timing::TIME_KNOTS, !added.is_empty(), is_sweeping, now.len()), fix));
        }
    }
    held.sort_by_key(|(rank, _)| *rank);
    let mut fixes: Vec<Fix> = Vec::new();
    for (_, fix) in held {
        fixes
            .extend(fixes.iter().all(|better| better.title != fix.title && better.change != fix.change).then_some(fix));
    }
    reasons.sort_unstable();
    reasons.dedup();
    if !fixes.is_empty() {
        Ok(fixes)
    } else if reasons.is_empty() {
        Err(NoFix::NoneKnown)
    } else {
        Err(NoFix::AllRejected(reasons))
    }
}

/// The fixes for one `finding`. `found` must hold all the findings of `input`.
pub fn for_finding(input: &ReviewInput, found: &[Finding], finding: &Finding) -> Offer {
    let proposals = match (&input.path, finding.player, finding.code) {
        (_, Some(player), Code::NarrowView | Code::WideView) => players::comfortable_view(input, player)?,
        (_, Some(player), Code::HitsLevel | Code::NearLevel) => players::shorter_offset(input, player),
        (Some(path), _, Code::SpeedJump) => {
            [timing::smooth_speed(path, finding, &input.limits), paced(path).0].concat()
        }
        (Some(path), _, Code::FastPan) => [
            timing::slow_pan(path, finding, &input.limits),
            shape::spread_turn(path, finding),
            Vec::from_iter(shape::unwind(path).ok()),
        ]
        .concat(),
        (Some(path), _, Code::LongWaySpin) => vec![shape::unwind(path)?],
        (Some(path), _, Code::LoopCut) => shape::close_loop(path),
        (Some(path), _, Code::PointsCut) => timing::fit_points(path),
        (Some(path), _, Code::OrientationFlip) => shape::aim_by_hand(path),
        (Some(path), _, Code::Overshoot) => shape::remove_overshoot(path, finding),
        (Some(path), _, Code::HitsLevel | Code::NearLevel) => {
            // If an overshoot takes the camera through a wall, removing the overshoot fixes both.
            let swings = found
                .iter()
                .filter(|other| other.code == Code::Overshoot && other.point == finding.point && finding.is_error());
            swings
                .flat_map(|swing| shape::remove_overshoot(path, swing))
                .chain(shape::push_clear(input, path, finding))
                .collect()
        }
        // Other kinds of finding are reported without a fix.
        _ => Vec::new(),
    };
    vet(input, found, Some(finding), proposals)
}

/// A sentence for the note of a fix that replaces the points (`lays_points`), if that drops points after the duration.
/// Otherwise it is empty.
fn unplayed_points(path: &AnyPath, lays_points: bool) -> &'static str {
    let camera = path.camera();
    let has_any = camera.point(camera.point_count() - 1).0 > camera.duration_seconds();
    if lays_points && has_any { " The points after the duration are never played, and are left out." } else { "" }
}

/// Proposes the two ways to reach a constant speed. Also returns the error of each way that is not possible.
fn paced(path: &AnyPath) -> (Vec<Fix>, Vec<RetimeError>) {
    let ways = [(PACES[0], retime::by_distance(path)), (PACES[1], retime::constant_speed(path))];
    let refusals = ways.iter().filter_map(|(_, way)| way.as_ref().err().cloned()).collect();
    let fix = |(title, way): (_, Result<retime::Retimed, RetimeError>)| {
        let retime::Retimed { rail, reached, forced_jumps } = way.ok()?;
        let mut note = format!("With {} points, {}, away from the two ends.", rail.points.len(), reached.steadiness(1));
        if reached.is_uneven() && title == PACES[0] {
            note += " New points can do better.";
        } else if reached.is_uneven() {
            note += " Mending any Overshoot first may help.";
        }
        if let Some(jump) = forced_jumps.first() {
            note += &format!(" But {jump}.");
        }
        propose(title, note + unplayed_points(path, title == PACES[1]), path, rail)
    };
    (ways.into_iter().filter_map(fix).collect(), refusals)
}

/// The fixes that change the pace of the whole path, which are offered without any finding.
pub fn for_whole_path(input: &ReviewInput, found: &[Finding]) -> Offer {
    let path = input.path.as_ref().ok_or(NoFix::NoPath)?;
    let (mut proposals, mut refusals) = paced(path);
    match retime::eased(path) {
        Ok(eased) => {
            let note = format!(
                "With {} points, it starts from rest and comes to rest, in the same time.",
                eased.rail.points.len()
            ) + unplayed_points(path, true);
            proposals.extend(propose("Ease in and out", note, path, eased.rail));
        }
        Err(refusal) => refusals.push(refusal),
    }
    match refusals.first().filter(|_| proposals.is_empty()) {
        Some(refusal) => Err(NoFix::CannotRetime(refusal.clone())),
        None => vet(input, found, None, proposals),
    }
}
