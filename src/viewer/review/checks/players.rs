//! Checks each player of a split: whether their view is too narrow or too wide, and whether their camera hits a level.

use glam::DVec3;

use super::level::{self, Rider};
use super::{Check, Scope};
use crate::camera::{CameraPath, Space};
use crate::diagnostic::{Code, quoted};
use crate::split::{OffsetSpace, Player, PlayerView, Split};
use crate::viewer::document::Limit;
use crate::viewer::math::TimelineTime;
use crate::viewer::motion::AnyPath;
use crate::viewer::review::finding::{Finding, Message, start_of};
use crate::viewer::review::route::Route;
use crate::viewer::review::{ReviewInput, TOLERANCE};
use crate::viewer::words::brief;
use crate::viewer::world::PlacedLevel;

pub const CHECK: Check = Check {
    scope: Scope::Player,
    run: review,
    kinds: &[
        (Code::NarrowView, ["view too narrow for a player", "views too narrow for a player"]),
        (Code::WideView, ["view too wide for a player", "views too wide for a player"]),
    ],
};

/// A split with errors has no views to check, and reports those errors itself.
fn review(input: &ReviewInput, found: &mut Vec<Finding>) {
    let Some(split) = &input.split else { return };
    for view in &input.players(split).views(0.0, input.screen) {
        angles(input, split, view.player_index, found);
        if !input.levels.is_empty() {
            way(input, split, view, found);
            wait(input, split, view, found);
        }
    }
}

/// A player's view at its narrowest and at its widest, each with its time.
pub fn extremes(input: &ReviewInput, split: &Split, index: usize) -> Option<[(f64, PlayerView); 2]> {
    let path = input.path.as_ref().map(AnyPath::camera);
    let ahead = split.players[index].time_offset_seconds;
    // The FOV is linear between points, so its extremes lie at points or at the ends.
    let time_of = |sign: f64| {
        let Some(path) = path else { return 0.0 };
        // A player who is ahead never sees the start, and a player who is behind never sees the end.
        let seen_ahead = if path.is_looping() { 0.0 } else { ahead };
        let last = path.duration_seconds().next_down();
        let [start, end] = [seen_ahead, last + seen_ahead].map(|time| time.clamp(0.0, last));
        let times = (0..path.point_count())
            .map(|point| path.point(point).0)
            .filter(|time| (start..end).contains(time))
            .chain([start, end]);
        let time = times
            .map(|time| (path.sample(time).fov * sign, time))
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .map_or(0.0, |least| least.1)
            - ahead;
        if path.is_looping() {
            time.rem_euclid(path.duration_seconds())
        } else {
            time.clamp(0.0, path.duration_seconds())
        }
    };
    let view = |time: f64| Some((time.max(0.0), input.players(split).view_of(index, time, input.screen)?));
    Some([view(time_of(1.0))?, view(time_of(-1.0))?])
}

fn angles(input: &ReviewInput, split: &Split, index: usize, found: &mut Vec<Finding>) {
    let kinds = [
        (Code::NarrowView, Limit::NarrowView, -1.0, "under", "raise"),
        (Code::WideView, Limit::WideView, 1.0, "over", "lower"),
    ];
    for ((moment, view), (code, limit, sign, side, verb)) in
        extremes(input, split, index).into_iter().flatten().zip(kinds)
    {
        let across = view.lens.horizontal_fov;
        let limit = input.limits[limit];
        let screen = input.screen;
        if (across - limit) * sign > limit * TOLERANCE {
            let message = Message::new(
                format!(
                    "player {} sees {across:.1}° across on a {}x{} screen, with a FOV of {}, which is {side} {}°",
                    quoted(&view.player_id),
                    screen.width,
                    screen.height,
                    brief(view.mode.fov),
                    brief(limit)
                ),
                format!("{verb} their FOV, or choose another layout"),
            );
            found.push(Finding {
                moment: TimelineTime(moment),
                player: Some(index),
                amount: across,
                ..Finding::new(code, message, view.mode.pose().position)
            });
        }
    }
}

/// Checks a player's own route against the levels.
fn way(input: &ReviewInput, split: &Split, view: &PlayerView, found: &mut Vec<Finding>) {
    let player = &split.players[view.player_index];
    let mut rider = rider_of(view);
    let has_offset = split.config.use_per_player_camera_settings && player.camera_offset != DVec3::ZERO;
    let route = match (&player.base_camera_mode, &input.path) {
        _ if input.cast.followed_by(&input.follows, &player.id).is_some() => {
            Route::sampled(input.end_seconds(), |time| {
                input
                    .players(split)
                    .view_of(view.player_index, time, input.screen)
                    .as_ref()
                    .unwrap_or(view)
                    .mode
                    .pose()
                    .position
            })
        }
        (Some(_), _) => {
            rider.is_timed = input.levels.iter().any(PlacedLevel::moves);
            Route::standing(view.mode.pose().position, if rider.is_timed { input.end_seconds() } else { 0.0 })
        }
        // A sequence shows only parts of the path, and at other times, so its findings do not cover one who rides it.
        (None, Some(path)) if has_offset || input.sequence.is_some() => {
            rider.path = Some((path, player.time_offset_seconds));
            let route = if has_offset { offset_route(path.camera(), player) } else { Route::of(path.camera()) };
            route.ahead(player.time_offset_seconds, path.camera())
        }
        // The player either rides the path exactly, so that the path's findings cover them, or has no path to ride yet.
        (None, _) => return,
    };
    level::review(input, &route, &rider, found);
}

/// A player who rides a path waits at its end while the timeline goes on. Only a level that moves can reach them there.
fn wait(input: &ReviewInput, split: &Split, view: &PlayerView, found: &mut Vec<Finding>) {
    let player = &split.players[view.player_index];
    let rides = player.base_camera_mode.is_none() && input.cast.followed_by(&input.follows, &player.id).is_none();
    let Some(path) = input.path.as_ref().map(AnyPath::camera).filter(|path| rides && !path.is_looping()) else {
        return;
    };
    let (from, end) = (path.duration_seconds() - player.time_offset_seconds.min(0.0), input.end_seconds());
    let last = input.players(split).view_of(view.player_index, end, input.screen);
    if let Some(last) = last.filter(|_| from < end && input.levels.iter().any(PlacedLevel::moves)) {
        let mut contacts = Vec::new();
        level::review(input, &Route::standing(last.mode.pose().position, end), &rider_of(view), &mut contacts);
        found.extend(contacts.into_iter().filter(|finding| start_of(finding) > from));
    }
}

fn rider_of<'a>(view: &PlayerView) -> Rider<'a> {
    let name = format!("the camera of player {}", quoted(&view.player_id));
    Rider { name, player: Some(view.player_index), path: None, is_timed: true }
}

fn offset_route(path: &dyn CameraPath, player: &Player) -> Route {
    let route = Route::of(path);
    let offset = Space::Unreal.position_to_world(player.camera_offset);
    match player.offset_space {
        OffsetSpace::World => route.moved(offset),
        OffsetSpace::Camera => route.displaced(|time| {
            let pose = path.pose(&path.sample(time));
            pose.forward * offset.x + pose.up * offset.y + pose.right() * offset.z
        }),
    }
}
