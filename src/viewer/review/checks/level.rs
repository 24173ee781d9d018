//! Checks whether a camera passes through a level, comes too near one, or is inside one.

use glam::DVec3;

use super::inside::{Stay, stays};
use super::{Check, Scope, between};
use crate::camera::Space;
use crate::diagnostic::{Code, quoted};
use crate::viewer::document::Limit;
use crate::viewer::math::{Bounds, TimeSpan, TimelineTime};
use crate::viewer::motion::Footage;
use crate::viewer::review::ReviewInput;
use crate::viewer::review::collision::{RAY_METRES, sweep};
use crate::viewer::review::contact::Graze;
use crate::viewer::review::finding::{Finding, Message, during};
use crate::viewer::review::route::Route;
use crate::viewer::words::brief;
use crate::viewer::world::{Cover, Scenery};

pub const CHECK: Check = Check {
    scope: Scope::Shown,
    run: |input, found| input.shown().iter().for_each(|path| of_path(input, &**path, found)),
    kinds: &[
        (Code::HitsLevel, ["pass through the level", "passes through the level"]),
        (Code::NearLevel, ["stretch too near the level", "stretches too near the level"]),
        (Code::InsideLevel, ["stretch inside the level", "stretches inside the level"]),
    ],
};

/// Identifies the camera that follows a route: the path's own, or a player's.
pub struct Rider<'a> {
    pub name: String,
    pub player: Option<usize>,
    /// The path that the camera rides, and how many seconds ahead of the playhead it is.
    pub path: Option<(&'a dyn Footage, f64)>,
    /// Whether its findings have times. They have none if neither it nor the level ever moves.
    pub is_timed: bool,
}

pub fn of_path(input: &ReviewInput, path: &dyn Footage, found: &mut Vec<Finding>) {
    if !input.levels.is_empty() {
        let rider = Rider { name: "the camera".to_owned(), player: None, path: Some((path, 0.0)), is_timed: true };
        review(input, &Route::of(path.camera()), &rider, found);
    }
}

pub fn review(input: &ReviewInput, route: &Route, rider: &Rider<'_>, found: &mut Vec<Finding>) {
    let clearance = input.limits[Limit::Clearance];
    let contacts = sweep(route, &input.levels, clearance);
    // A player's offset is in centimetres, whatever the path's unit.
    let spoken = |metres: f64| match rider.path {
        Some((path, _)) if rider.player.is_none() => path.spoken(metres),
        _ => format!("{} cm", brief(metres * 100.0)),
    };
    let nearest_mesh = |moment: f64, travel: Option<DVec3>| {
        let place = route.position(moment);
        let scenery = Scenery::around(&input.levels, moment, place, clearance + 1.0);
        // A mesh that moves can cross a camera from any side.
        let across = travel.filter(|_| {
            !input
                .levels
                .iter()
                .any(|level| level.movers_in(Some(Bounds::around([place]).widened(1e-3))).next().is_some())
        });
        scenery.name_of_nearest(place, across)
    };
    // `what` takes the name of the obstacle, and returns a phrase that says what the camera does to it.
    let finding = |code,
                   span: TimeSpan,
                   moment: f64,
                   mesh: Option<&str>,
                   what: &dyn Fn(&str) -> String,
                   advice: String| {
        let mesh = mesh.map(str::to_owned);
        let what =
            what(&mesh.as_ref().map_or("the level".to_owned(), |name| format!("the level's mesh {}", quoted(name))));
        let on_path = rider.path.map(|(path, ahead)| between(path, span.map(|time| time + ahead)));
        let when = match &on_path {
            Some((_, between)) => format!(" {}, {between}", during(span)),
            None if rider.is_timed => format!(" {}", during(span)),
            None => String::new(),
        };
        let base =
            Finding::new(code, Message::new(format!("{} {what}{when}", rider.name), advice), route.position(moment));
        Finding {
            span: rider.is_timed.then_some(span.map(TimelineTime)),
            moment: TimelineTime(moment),
            point: on_path.map(|on| on.0),
            player: rider.player,
            mesh,
            ..base
        }
    };
    for &time in &contacts.crossings {
        let place = route.position(time);
        let position = rider.path.map_or(Space::Unreal.position_from_world(place), |(path, _)| {
            path.camera().space().position_from_world(place) / path.camera().scale()
        });
        let advice = if rider.player.is_some() {
            "change their camera, or the way that it goes"
        } else {
            "move those points, or add one that leads it round"
        };
        let what = |thing: &str| format!("passes through {thing} at ({})", position.to_array().map(brief).join(", "));
        let mesh = nearest_mesh(time, route.direction_from(time, 1.0, RAY_METRES));
        found.push(finding(Code::HitsLevel, TimeSpan::instant(time), time, mesh, &what, advice.to_owned()));
    }
    for Graze { seconds, moment, metres, away } in contacts.grazes {
        let what = |thing: &str| format!("comes within {} of {thing}", spoken(metres));
        let advice =
            format!("move it {} further off, or the near plane may cut the surface", spoken(clearance - metres));
        found.push(Finding {
            amount: clearance - metres,
            away,
            ..finding(Code::NearLevel, seconds, moment, nearest_mesh(moment, None), &what, advice)
        });
    }
    for Stay { seconds, moment, enclosure } in stays(route, &input.levels, &contacts.crossings) {
        let (place, advice) = match enclosure.cover {
            Cover::Ground => ("under", "raise it above the ground"),
            Cover::Solid => ("inside", "move it out into the open"),
        };
        let what = |thing: &str| format!("is {place} {thing}");
        found.push(finding(Code::InsideLevel, seconds, moment, enclosure.mesh, &what, advice.to_owned()));
    }
}
