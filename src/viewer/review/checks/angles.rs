//! Checks whether a player's view is too narrow or too wide, in each layout that is shown with no blend.

use super::{Check, Scope};
use crate::camera::{CameraPath, Space};
use crate::diagnostic::{Code, quoted};
use crate::split::{Screen, ViewSample};
use crate::viewer::document::{Limit, Players};
use crate::viewer::math::{TimeSpan, TimelineTime};
use crate::viewer::review::finding::{Finding, Message};
use crate::viewer::review::{ReviewInput, TOLERANCE};
use crate::viewer::words::{brief, seconds};

pub const CHECK: Check = Check {
    scope: Scope::Layout,
    run: review,
    kinds: &[
        (Code::NarrowView, ["view too narrow for a player", "views too narrow for a player"]),
        (Code::WideView, ["view too wide for a player", "views too wide for a player"]),
    ],
};

/// The players' own screen is checked, and so is each of the project's that gets other layout rules.
fn review(input: &ReviewInput, found: &mut Vec<Finding>) {
    let Some(players) = &input.players() else { return };
    let rules_on =
        |screen: Screen| players.shown.stages.iter().map(move |stage| players.shown.settings_in(stage, screen).rule);
    let others = input.screens.iter().copied().filter(|&screen| rules_on(screen).ne(rules_on(input.screen)));
    for screen in [input.screen].into_iter().chain(others) {
        for player in players.seated() {
            angles(input, players, player, screen, found);
        }
    }
}

/// A player's view at its narrowest and at its widest up to `end_seconds`, each with its time.
pub fn extremes(players: &Players, player: usize, screen: Screen, end_seconds: f64) -> Option<[(f64, ViewSample); 2]> {
    let ahead = players.split().players[player].time_offset_seconds;
    let times_in = |span: TimeSpan| match players.ridden_by(player) {
        Some(path) => times_of_extreme_fovs(path, span, ahead),
        None => [span.start; 2],
    };
    let times = players.settled_stages(end_seconds).flat_map(|(_, span)| times_in(span));
    let views: Vec<_> = times.filter_map(|time| Some((time, players.view_of(player, time, screen)?))).collect();
    let least = |sign: f64| {
        let across = |view: &ViewSample| view.lens.horizontal_fov * sign;
        views.iter().copied().min_by(|a, b| across(&a.1).total_cmp(&across(&b.1)))
    };
    Some([least(1.0)?, least(-1.0)?])
}

/// The times within `span` at which a player who rides `path`, `ahead` of the playhead, has the least and the most FOV.
fn times_of_extreme_fovs(path: &dyn CameraPath, span: TimeSpan, ahead: f64) -> [f64; 2] {
    // The FOV is linear between points, so its extremes lie at points or at the ends. One lap of a loop has them all.
    let duration = path.duration_seconds();
    let lap = if path.is_looping() { ((span.start + ahead) / duration).floor() * duration } else { 0.0 };
    let shifts = [lap, lap + duration].into_iter().take(1 + usize::from(path.is_looping())).map(|lap| lap - ahead);
    let of_points = shifts.flat_map(|shift| {
        let points = path.points_before(span.start - shift)..path.points_before((span.end - shift).min(duration));
        points.map(move |point| path.point(point).0 + shift).chain([(duration + shift).next_down()])
    });
    let times = of_points.filter(|&time| span.contains(time)).chain(span.ends());
    let fovs: Vec<_> = times.map(|time| (time, path.sample(time + ahead).fov)).collect();
    [1.0, -1.0].map(|sign| fovs.iter().min_by(|a, b| (a.1 * sign).total_cmp(&(b.1 * sign))).map_or(0.0, |own| own.0))
}

fn angles(input: &ReviewInput, players: &Players, player: usize, screen: Screen, found: &mut Vec<Finding>) {
    let kinds = [
        (Code::NarrowView, Limit::NarrowView, -1.0, "under", "raise"),
        (Code::WideView, Limit::WideView, 1.0, "over", "lower"),
    ];
    let extremes = extremes(players, player, screen, input.end_seconds());
    for ((moment, view), (code, limit, sign, side, verb)) in extremes.into_iter().flatten().zip(kinds) {
        let across = view.lens.horizontal_fov;
        let limit = input.limits[limit];
        if (across - limit) * sign > limit * TOLERANCE {
            let when = if players.shown.stages.len() > 1 { format!(" at {}", seconds(moment)) } else { String::new() };
            let problem = format!(
                "player {} sees {across:.1}° across on a {} screen{when}, with a FOV of {}, which is {side} {}°",
                quoted(&players.split().players[player].id),
                screen.spelt(),
                brief(view.fov),
                brief(limit)
            );
            let message = Message::new(problem, format!("{verb} their FOV, or choose another layout"));
            found.push(Finding {
                moment: TimelineTime(moment),
                player: Some(player),
                screen: Some(screen).filter(|&screen| screen != input.screen),
                amount: across,
                ..Finding::new(code, message, Space::Unreal.position_to_world(view.location))
            });
        }
    }
}
