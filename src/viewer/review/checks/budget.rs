//! Checks whether all views together have more triangles than the budget, if one is set.

use super::subjects::stretches_where;
use super::{Check, Scope};
use crate::diagnostic::Code;
use crate::split::Screen;
use crate::viewer::document::{Eye, Limit};
use crate::viewer::math::{TimeSpan, TimelineTime, rounded};
use crate::viewer::review::ReviewInput;
use crate::viewer::review::finding::{Finding, Message, during};
use crate::viewer::review::player_measures::triangles_of_all;
use crate::viewer::world::LoadCounter;

const LOOKS_PER_SECOND: f64 = 10.0;
/// Two stretches over the budget are one finding, if there are at most this many seconds between them.
const LULL_SECONDS: f64 = 1.0;

pub const CHECK: Check = Check {
    scope: Scope::Layout,
    run: review_players,
    kinds: &[(Code::OverBudget, ["stretch over the budget", "stretches over the budget"])],
};

/// The same for the one view that there is without a split.
pub const OF_SINGLE_VIEW: Check = Check { scope: Scope::Shown, run: review_single_view, kinds: &[] };

fn has_budget(input: &ReviewInput) -> bool {
    input.limits[Limit::Triangles].is_finite() && !input.levels.is_empty()
}

fn review_players(input: &ReviewInput, found: &mut Vec<Finding>) {
    let Some(players) = &input.players().filter(|_| has_budget(input)) else { return };
    let moment = |screen, time| input.timeline.with_players_at(players, TimelineTime(time), screen);
    let triangles = |screen, time| triangles_of_all(&moment(screen, time), &LoadCounter::at(&input.levels, time));
    for Excess { screen, span, time, message } in
        excesses(input, input.end_seconds(), "all views together have", triangles)
    {
        let place = moment(screen, time).views().first().map(|view| view.mode.pose().position).unwrap_or_default();
        let finding = Finding::new(Code::OverBudget, message, place);
        found.push(Finding {
            span: Some(span.map(TimelineTime)),
            moment: TimelineTime(time),
            screen: Some(screen),
            ..finding
        });
    }
}

fn review_single_view(input: &ReviewInput, found: &mut Vec<Finding>) {
    let Some(path) = input.shown().filter(|_| has_budget(input) && input.split.is_none()) else { return };
    let triangles = |screen, time| {
        let sample = path.camera().sample(time);
        LoadCounter::at(&input.levels, time)
            .load_of(path.camera().pose(&sample), Eye::lens(sample.fov, screen))
            .triangles
    };
    let end_seconds = path.camera().duration_seconds().next_down();
    for Excess { screen, span, time, message } in excesses(input, end_seconds, "the view has", triangles) {
        let point = super::between(&*path, span).0;
        found.push(Finding {
            screen: Some(screen),
            ..Finding::on(&*path, Code::OverBudget, point, span, time, message)
        });
    }
}

/// A stretch over the budget, and the time in it at which there are the most triangles.
struct Excess {
    screen: Screen,
    span: TimeSpan,
    time: f64,
    message: Message,
}

fn excesses(
    input: &ReviewInput,
    end_seconds: f64,
    who_has: &str,
    triangles: impl Fn(Screen, f64) -> usize + Sync,
) -> Vec<Excess> {
    let budget = input.limits[Limit::Triangles];
    let mut all = Vec::new();
    for &screen in &input.screens {
        let is_over = |time| triangles(screen, time) as f64 > budget;
        let spans = stretches_where(TimeSpan::new(0.0, end_seconds), LOOKS_PER_SECOND, is_over);
        for near in spans.chunk_by(|a, b| b.start - a.end <= LULL_SECONDS) {
            let steps =
                |span: &TimeSpan| span.steps((span.length() * LOOKS_PER_SECOND).ceil().clamp(1.0, 20_000.0) as u32);
            let looks = near.iter().flat_map(steps).map(|time| (triangles(screen, time), time));
            let (most, time) = looks.reduce(|a, b| if b.0 > a.0 { b } else { a }).unwrap_or_default();
            let span = near[0].union(near[near.len() - 1]).map(|time| rounded(time, 3));
            let problem = format!(
                "{who_has} up to {most} triangles {} on a {} screen, which is over the budget of {budget}",
                during(span),
                screen.spelt()
            );
            all.push(Excess {
                screen,
                span,
                time,
                message: Message::new(problem, "narrow the FOV, or show less there"),
            });
        }
    }
    all
}
