//! Checks each player's own camera against the levels, for as long as the player has a viewport.

use glam::DVec3;

use super::level::{self, Rider};
use super::{Check, Scope};
use crate::camera::{CameraPath, Space};
use crate::diagnostic::quoted;
use crate::split::{OffsetSpace, Player};
use crate::viewer::document::{CHASE_STEPS_PER_SECOND, Players};
use crate::viewer::math::{TimeSpan, TimelineTime};
use crate::viewer::review::ReviewInput;
use crate::viewer::review::finding::{Finding, start_of};
use crate::viewer::review::route::Route;
use crate::viewer::world::PlacedLevel;

/// The most steps into which one stretch of a chase camera's way is divided.
const MOST_STEPS: f64 = 100_000.0;

pub const CHECK: Check = Check { scope: Scope::Player, run: review, kinds: &[] };

fn review(input: &ReviewInput, found: &mut Vec<Finding>) {
    let Some(players) = &input.players().filter(|_| !input.levels.is_empty()) else { return };
    for player in players.seated() {
        let in_view = players.spans_in_view(player, input.end_seconds());
        if players.followed(player).is_some() {
            for &span in &in_view {
                level::review(input, &chase_route(players, player, span), &rider_of(players, player), found);
            }
        } else {
            let mut contacts = Vec::new();
            way(input, players, player, &mut contacts);
            wait(input, players, player, &mut contacts);
            found.extend(contacts.into_iter().filter_map(|finding| while_in_view(finding, &in_view)));
        }
    }
}

/// The part of a finding that lies within `spans`, if any does.
fn while_in_view(finding: Finding, spans: &[TimeSpan]) -> Option<Finding> {
    let Some(own) = finding.span.map(TimeSpan::in_seconds) else { return (!spans.is_empty()).then_some(finding) };
    let seen = spans.iter().filter(|span| span.touches(own)).map(|span| span.intersection(own));
    let seen = seen.reduce(TimeSpan::union)?.map(TimelineTime);
    Some(Finding { span: Some(seen), moment: finding.moment.min(seen.end).max(seen.start), ..finding })
}

/// Straight lines between the steps of a chase camera. An arm that shortens does so at once, and the line from its old
/// end to its new one could cut the very corner that it avoids. So the route first goes in along the old arm.
fn chase_route(players: &Players, player: usize, span: TimeSpan) -> Route {
    let span = TimeSpan::new(span.start, span.end.next_down().max(span.start));
    let steps = (span.length() * CHASE_STEPS_PER_SECOND).ceil().clamp(1.0, MOST_STEPS);
    let mut places: Vec<(f64, DVec3)> = Vec::new();
    let mut earlier_arm = None;
    for time in span.steps(steps as u32) {
        let (camera, arm) = players.camera_and_arm(player, time);
        if let (Some(&(then, place)), Some(old), Some(new)) =
            (places.last(), std::mem::replace(&mut earlier_arm, arm), arm)
            && new.share < old.share
        {
            places.push((then.midpoint(time), old.focus.lerp(place, new.share / old.share)));
        }
        places.push((time, camera.pose().position));
    }
    Route::through(&places)
}

/// Checks a player who has a camera of their own, or who rides the path.
fn way(input: &ReviewInput, players: &Players, index: usize, found: &mut Vec<Finding>) {
    let (config, player) = (&players.split().config, &players.split().players[index]);
    let mut rider = rider_of(players, index);
    let has_offset = config.use_per_player_camera_settings && player.camera_offset != DVec3::ZERO;
    let route = match (&player.base_camera_mode, &input.path) {
        (Some(_), _) => {
            rider.is_timed = input.levels.iter().any(PlacedLevel::moves);
            let place = players.camera(index, 0.0).pose().position;
            Route::standing(place, if rider.is_timed { input.end_seconds() } else { 0.0 })
        }
        // A sequence shows only parts of the path, and at other times, so its findings do not cover one who rides it.
        (None, Some(path)) if has_offset || input.is_of_sequence => {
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
fn wait(input: &ReviewInput, players: &Players, index: usize, found: &mut Vec<Finding>) {
    let Some(path) = players.ridden_by(index).filter(|path| !path.is_looping()) else { return };
    let behind_seconds = -players.split().players[index].time_offset_seconds.min(0.0);
    let (from, end) = (path.duration_seconds() + behind_seconds, input.end_seconds());
    if from < end && input.levels.iter().any(PlacedLevel::moves) {
        let route = Route::standing(players.camera(index, end).pose().position, end);
        let mut contacts = Vec::new();
        level::review(input, &route, &rider_of(players, index), &mut contacts);
        found.extend(contacts.into_iter().filter(|finding| start_of(finding) > from));
    }
}

fn rider_of<'a>(players: &Players, index: usize) -> Rider<'a> {
    let name = format!("the camera of player {}", quoted(&players.split().players[index].id));
    Rider { name, player: Some(index), path: None, is_timed: true }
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
