//! Checks whether the level keeps a chase camera so close to its subject that the subject fills the view.

use super::subjects::stretches_where;
use super::{Check, Scope};
use crate::camera::Space;
use crate::diagnostic::{Code, quoted};
use crate::viewer::document::Players;
use crate::viewer::math::{TimeSpan, TimelineTime, rounded};
use crate::viewer::review::ReviewInput;
use crate::viewer::review::finding::{Finding, Message, during};
use crate::viewer::words::brief;

/// A camera is crowded while its arm is under this share of its length, and may be so for this many seconds.
const LEAST_ARM: f64 = 1.0 / 3.0;
const CROWDED_SECONDS: f64 = 0.5;
const LOOKS_PER_SECOND: f64 = 20.0;

pub const CHECK: Check = Check {
    scope: Scope::Player,
    run: review,
    kinds: &[(Code::CrowdedCamera, ["crowded chase camera", "crowded chase cameras"])],
};

fn review(input: &ReviewInput, found: &mut Vec<Finding>) {
    let Some(players) = &input.players().filter(|_| !input.levels.is_empty()) else { return };
    for player in players.seated().filter(|&player| players.followed(player).is_some()) {
        let is_crowded = |time: f64| players.camera_and_arm(player, time).1.is_some_and(|arm| arm.share < LEAST_ARM);
        let in_view = players.spans_in_view(player, input.end_seconds()).into_iter();
        let crowded = in_view.flat_map(|span| stretches_where(span, LOOKS_PER_SECOND, is_crowded));
        let too_long = crowded.filter(|span| span.length() > CROWDED_SECONDS);
        found.extend(too_long.filter_map(|span| finding(input, players, player, span)));
    }
}

fn finding(input: &ReviewInput, players: &Players, player: usize, span: TimeSpan) -> Option<Finding> {
    let look = |time: f64| {
        let (camera, arm) = players.camera_and_arm(player, time);
        Some((time, camera.pose().position, arm?))
    };
    // The arm's share is rounded, so that of many looks that are alike the first is taken.
    let (moment, place, arm) =
        span.steps(32).filter_map(look).min_by_key(|(_, _, arm)| (arm.obstacle.is_none(), (arm.share * 1e3) as i64))?;
    let mesh = arm.obstacle.and_then(|own| input.levels.get(own.level)?.level.mesh_names.of(own.triangle));
    let thing = mesh.map_or("the level".to_owned(), |name| format!("the level's mesh {}", quoted(name)));
    let span = span.map(|time| rounded(time, 3));
    let problem = format!(
        "{thing} keeps the camera of player {} as close as {} cm to their subject {}, at ({})",
        quoted(&players.split().players[player].id),
        brief((place.distance(arm.focus) * 100.0).round()),
        during(span),
        Space::Unreal.position_from_world(arm.focus).round().to_array().map(brief).join(", "),
    );
    let message = Message::new(
        problem,
        "make more room there, lead their route further from it, or give them a nearer or lower camera",
    );
    Some(Finding {
        span: Some(span.map(TimelineTime)),
        moment: TimelineTime(moment.clamp(span.start, span.end)),
        player: Some(player),
        mesh: mesh.map(str::to_owned),
        amount: arm.share,
        ..Finding::new(Code::CrowdedCamera, message, place)
    })
}
