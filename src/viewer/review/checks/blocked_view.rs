//! Advice on a picture that is mostly filled by surfaces close to the camera.
//!
//! The share of the picture is estimated with rays through a Fibonacci lattice, whose points cover a rectangle evenly
//! without lining up in rows. So the estimate changes a little at a time as a straight edge moves across the picture.

use glam::DVec2;
use rayon::prelude::*;

use super::{Check, Scope, between};
use crate::camera::Lens;
use crate::diagnostic::Code;
use crate::viewer::document::Limit;
use crate::viewer::math::{TimeSpan, bisect, rounded};
use crate::viewer::motion::Footage;
use crate::viewer::review::ReviewInput;
use crate::viewer::review::finding::{Finding, Message, during};
use crate::viewer::words::brief;
use crate::viewer::world::Scenery;

/// Two neighbouring Fibonacci numbers: how many rays there are, and how many rows each is below the one before.
const RAYS: u32 = 89;
const ROW_STEP: u32 = 55;
const LOOKS_PER_SECOND: f64 = 12.0;
const MOST_LOOKS: f64 = 20_000.0;

pub const CHECK: Check =
    Check { scope: Scope::Shown, run: review, kinds: &[(Code::BlockedView, ["blocked view", "blocked views"])] };

/// For each ray of the picture at `time`, whether it meets a near surface. There are none if no surface is near.
fn rays(input: &ReviewInput, path: &dyn Footage, time: f64) -> impl Iterator<Item = bool> {
    let metres = input.limits[Limit::ViewDistance];
    let sample = path.camera().sample(time);
    let pose = path.camera().pose(&sample);
    let half_extent = Lens::authored(sample.fov).half_extent();
    let scenery = Scenery::around(&input.levels, time, pose.position, metres);
    let count = scenery.nearest(pose.position, metres).map_or(0, |_| RAYS);
    (0..count).map(move |ray| {
        let cell = DVec2::new(ray.into(), (ray * ROW_STEP % RAYS).into()) + 0.5;
        let across = (cell / f64::from(RAYS) * 2.0 - 1.0) * half_extent;
        let direction = (pose.forward + pose.right() * across.x + pose.up * across.y).normalize();
        scenery.is_hit_within(pose.position, direction, metres)
    })
}

fn is_blocked(input: &ReviewInput, path: &dyn Footage, time: f64) -> bool {
    let most_hits = (f64::from(RAYS) * input.limits[Limit::Blocked] / 100.0) as u32;
    let mut hits = 0;
    // The count stops as soon as the rays that are left cannot change the answer.
    for (ray, is_hit) in (1..).zip(rays(input, path, time)) {
        hits += u32::from(is_hit);
        if hits > most_hits || hits + (RAYS - ray) <= most_hits {
            break;
        }
    }
    hits > most_hits
}

fn review(input: &ReviewInput, found: &mut Vec<Finding>) {
    let shown = input.shown_without_shake();
    let Some(path) = shown.as_deref().filter(|_| !input.levels.is_empty()) else { return };
    let end = path.camera().duration_seconds().next_down();
    let steps = (end * LOOKS_PER_SECOND).ceil().clamp(1.0, MOST_LOOKS);
    let time_of = |step: u32| (end * f64::from(step) / steps).min(end);
    let looks: Vec<_> =
        (0..=steps as u32).into_par_iter().map(|step| (step, is_blocked(input, path, time_of(step)))).collect();
    for run in looks.chunk_by(|a, b| a.1 == b.1).filter(|run| run[0].1) {
        let [first, last] = [run[0].0, run[run.len() - 1].0];
        let edge = |inside: u32, outside: u32| {
            bisect(time_of(inside), time_of(outside), 6, |time| is_blocked(input, path, time))
        };
        let span =
            TimeSpan::new(edge(first, first.saturating_sub(1)), edge(last, last + 1)).map(|time| rounded(time, 3));
        if span.length() <= input.limits[Limit::BlockedSeconds] {
            continue;
        }
        let moment = time_of(first.midpoint(last));
        let percent = rays(input, path, moment).filter(|&is_hit| is_hit).count() as f64 / f64::from(RAYS) * 100.0;
        let (point, between) = between(path, span);
        let metres = brief(input.limits[Limit::ViewDistance]);
        let problem = format!(
            "surfaces nearer than {metres} m fill about {percent:.0}% of the picture {}, {between}",
            during(span)
        );
        let message = Message::new(problem, "move the camera back, or turn it away from them");
        found.push(Finding { amount: percent, ..Finding::on(path, Code::BlockedView, point, span, moment, message) });
    }
}
