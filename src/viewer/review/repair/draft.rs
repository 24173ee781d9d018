//! Drafts a move of a few keys around a subject.
//!
//! Each kind of shot is a shape around the subject's focus. That shape is tried from many sides, at several heights,
//! and with several lenses, each at the distance at which the subject fills a third of the picture's height. A quick
//! look at the free space ranks these sketches. The best few are baked and reviewed, and repaired if none is clean.

use std::f64::consts::TAU;

use glam::{DQuat, DVec3};
use thiserror::Error;

use super::free_space::{FreeSpace, KeepsGoing};
use super::{aim_on, repair_in};
use crate::camera::{Lens, Named, Space};
use crate::diagnostic::quoted;
use crate::math::lerp;
use crate::rail::RailConfig;
use crate::rail::moves::{Aim, Key};
use crate::viewer::document::Actor;
use crate::viewer::math::{TimeSpan, rounded};
use crate::viewer::motion::AnyPath;
use crate::viewer::motion::key_edits::baked;
use crate::viewer::review::{Finding, ReviewInput};
use crate::viewer::world::Scenery;

pub const USUAL_SECONDS: f64 = 6.0;
/// The share of the picture's height that the subject fills.
const SIZE: f64 = 1.0 / 3.0;
/// The lenses, from the most wanted. A wider one lets the camera come nearer.
const FOVS: [f64; 4] = [60.0, 75.0, 90.0, 105.0];
const ELEVATIONS: [f64; 3] = [8.0, 22.0, 40.0];
const SIDES: u32 = 12;
const LOOKS: u32 = 16;
const MOST_REVIEWED: usize = 10;
const MOST_REPAIRED: usize = 3;
/// A draft has many sketches to choose from, so it spends little on the repair of one.
const QUESTIONS_PER_REPAIR: usize = 80_000;
const MOST_KEYS: f64 = 12.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ShotKind {
    Orbit,
    Follow,
    Push,
    Crane,
    Flyby,
}

impl Named for ShotKind {
    const NAMES: &'static [(Self, &'static str)] = &[
        (Self::Orbit, "orbit"),
        (Self::Follow, "follow"),
        (Self::Push, "push"),
        (Self::Crane, "crane"),
        (Self::Flyby, "flyby"),
    ];
}

impl ShotKind {
    pub const ALL: [Self; 5] = [Self::Orbit, Self::Follow, Self::Push, Self::Crane, Self::Flyby];

    pub fn title(self) -> &'static str {
        ["Orbit", "Follow", "Push", "Crane", "Flyby"][self as usize]
    }

    pub fn description(self) -> &'static str {
        match self {
            Self::Orbit => "The camera goes over a quarter of the way round it.",
            Self::Follow => "The camera stays behind it, at a steady distance.",
            Self::Push => "The camera comes in to under half its distance.",
            Self::Crane => "The camera rises by more than its height.",
            Self::Flyby => "The camera comes near it, passes it, and goes on.",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Error)]
pub enum DraftError {
    #[error("there is no subject {}", quoted(.0))]
    NoSubject(String),
    /// What is wrong with the best that was tried.
    #[error("none that was tried is clean; in the best, {0}")]
    NoneClean(String),
    #[error("no move can be made at the subject's place and times")]
    NoMove,
}

/// One way to take the shot.
#[derive(Clone, Copy)]
struct Sketch {
    fov: f64,
    /// The angles in radians from the subject's heading round to the camera, and up to it.
    bearing: f64,
    elevation: f64,
    /// 1 or −1, for the way that the camera goes round.
    sense: f64,
}

struct Draft<'a> {
    input: &'a ReviewInput,
    actor: &'a Actor,
    kind: ShotKind,
    seconds: TimeSpan,
    heading: DVec3,
}

impl Draft<'_> {
    fn time_at(&self, share: f64) -> f64 {
        self.seconds.lerp(share)
    }

    /// The subject's focus, without its bobbing.
    fn focus(&self, time: f64) -> DVec3 {
        [-0.3, -0.1, 0.1, 0.3].map(|shift| self.actor.focus_of(&self.actor.bounds(time + shift))).iter().sum::<DVec3>()
            / 4.0
    }

    /// The direction to where the subject was when it was `metres` away. A camera there follows it round corners.
    fn behind(&self, time: f64, metres: f64) -> DVec3 {
        let now = self.actor.feet(time);
        let trail = (1..=60).map(|step| (self.actor.feet(time - 0.25 * f64::from(step)) - now).with_y(0.0));
        let back = -self.actor.heading(time);
        trail
            .clone()
            .find(|way| way.length() >= 0.5 * metres)
            .map_or(back, |way| (way.normalize() + back).normalize_or(back))
    }

    /// Where the camera is at `share` of the way through the shot.
    fn place(&self, sketch: Sketch, share: f64, time: f64) -> DVec3 {
        let Sketch { fov, bearing, elevation, sense } = sketch;
        let size = self.actor.bounds(self.time_at(0.5)).size();
        let (rise, run) = elevation.sin_cos();
        let seen = size.y * run + (size.x + size.z) * 0.64 * rise;
        let metres =
            (seen / SIZE / (2.0 * Lens::authored(fov).half_extent().y)).max(0.7 * size.with_y(0.0).length() + 0.3);
        let level = |from: DVec3, turn: f64| DQuat::from_rotation_y(bearing + turn) * from;
        let ray = |way: DVec3| (way * run + DVec3::Y * rise) * metres;
        let way = level(self.heading, 0.0);
        self.focus(time)
            + match self.kind {
                ShotKind::Orbit => ray(level(self.heading, sense * (share - 0.5) * 110_f64.to_radians())),
                ShotKind::Follow => ray(level(self.behind(time, metres), 0.0)),
                ShotKind::Push => ray(way) * lerp(1.5, 0.68, share),
                ShotKind::Crane => {
                    let climb = (1.25 * size.y).max(0.35 * metres)
                        + (self.focus(self.seconds.start).y - self.focus(self.seconds.end).y).max(0.0);
                    ray(way) + DVec3::Y * (climb * share - (0.5 * rise * metres).min(0.5 * climb))
                }
                ShotKind::Flyby => ray(way) * 0.72 + way.cross(DVec3::Y) * sense * (share - 0.5) * 2.7 * metres,
            }
    }

    fn sketches(&self) -> Vec<Sketch> {
        let bearings: Vec<_> = match self.kind {
            ShotKind::Follow => vec![0.0, 0.2, -0.2, 0.45, -0.45],
            _ => (0..SIDES).map(|side| TAU * f64::from(side) / f64::from(SIDES)).collect(),
        };
        let senses = if matches!(self.kind, ShotKind::Orbit | ShotKind::Flyby) { &[1.0, -1.0][..] } else { &[1.0] };
        let mut all = Vec::new();
        for (fov, elevation) in FOVS.into_iter().flat_map(|fov| ELEVATIONS.map(|degrees| (fov, degrees.to_radians()))) {
            for &bearing in &bearings {
                all.extend(senses.iter().map(|&sense| Sketch { fov, bearing, elevation, sense }));
            }
        }
        all
    }

    /// How far a sketch is from the usual: a normal lens, near the subject's level, and from half in front of it.
    fn oddness(&self, sketch: Sketch) -> f64 {
        let wanted = if self.kind == ShotKind::Follow { 0.0 } else { 35_f64.to_radians() };
        let bearing = sketch.bearing.abs().min(TAU - sketch.bearing);
        (sketch.fov - FOVS[0]) / 30.0 + sketch.elevation * 2.0 + (bearing - wanted).abs() * 0.4
    }

    /// How badly the level gets in the way of a sketch. The count stops once it is over `bound`.
    fn trouble(&self, sketch: Sketch, space: &FreeSpace<'_>, bound: f64) -> f64 {
        let roomy = space.least_metres + 0.9;
        let mut trouble = 0.0;
        let mut last: Option<DVec3> = None;
        for step in (0..=LOOKS).take_while(|_| !space.is_cancelled()) {
            let share = f64::from(step) / f64::from(LOOKS);
            let time = self.time_at(share);
            let place = self.place(sketch, share, time);
            let clearance = space.clearance(place, time, roomy);
            let bounds = self.actor.bounds(time);
            let scenery =
                Scenery::at(&self.input.levels, time, Some(bounds.widened(2.0 * place.distance(bounds.centre()))));
            let is_hit = |to: DVec3, share: f64| {
                scenery.is_hit_within(place, (to - place).normalize_or(DVec3::X), place.distance(to) * share)
            };
            // The back of a face hides nothing, but a camera that looks through one is under the floor or within a
            // wall.
            let is_walled_off =
                is_hit(bounds.centre(), bounds.entry(place, bounds.centre() - place, 1.0).unwrap_or(0.0) * 0.99);
            let is_bad = clearance < 1.5 * space.least_metres || is_walled_off || space.loses_subject(place, time);
            let crosses = last.replace(place).is_some_and(|last| last != place && is_hit(last, 1.0));
            // A repair cannot move the ends.
            let weight = if step == 0 || step == LOOKS { 20.0 } else { 2.0 };
            trouble += f64::from(u8::from(is_bad)) * weight
                + f64::from(u8::from(crosses)) * 3.0
                + (1.0 - clearance / roomy) * 0.15;
            if trouble > bound {
                break;
            }
        }
        trouble
    }

    /// The move of a sketch. Around a subject that moves, its keys are about `key_seconds` apart.
    fn path(&self, sketch: Sketch, key_seconds: f64) -> Option<AnyPath> {
        let duration = self.seconds.length();
        let travels = self.actor.moves_within(self.seconds);
        let least = if self.kind == ShotKind::Orbit { 3.0 } else { 1.0 };
        let steps = if travels { (duration / key_seconds).round().clamp(least, MOST_KEYS - 1.0) } else { least };
        // A shot that starts late waits until then, and so starts from rest.
        let is_moving = [travels && self.seconds.start == 0.0, travels];
        let location = |share: f64| {
            let eased = if travels { share.clamp(0.0, 1.0) } else { share };
            Space::Unreal.position_from_world(self.place(sketch, eased, self.time_at(share)))
        };
        let key = |step: u32| {
            let share = f64::from(step) / steps;
            let is_end = [step == 0, f64::from(step) == steps];
            let inward = if is_end[0] { 0.02 } else { -0.02 };
            let speed = || rounded(location(share).distance(location(share + inward)) / (0.02 * duration), 1);
            Key {
                id: format!("k{}", step + 1),
                time_seconds: (travels || is_end.contains(&true)).then(|| rounded(self.time_at(share), 6)),
                location: Some(location(share).map(|part| rounded(part, 1))),
                aim: Some(aim_on(self.input, self.actor, Aim::MIDDLE, self.seconds)),
                speed: (0..2).any(|end| is_end[end] && is_moving[end]).then(speed).filter(|&speed| speed > 0.0),
                ..Key::default()
            }
        };
        let id = format!("{}-{}", self.actor.id(), self.kind.name());
        baked(RailConfig { default_fov: sketch.fov, ..RailConfig::new(&id) }, (0..=steps as u32).map(key).collect())
            .ok()
    }
}

/// A baked move of `kind` around the subject `id` during `seconds`, in which the review finds nothing. Of `world`, the
/// path and the players do not count.
pub fn draft(
    world: &ReviewInput,
    id: &str,
    kind: ShotKind,
    seconds: TimeSpan,
    keeps_going: KeepsGoing<'_>,
) -> Result<AnyPath, DraftError> {
    let actor = world.cast.actor(id).ok_or_else(|| DraftError::NoSubject(id.to_owned()))?;
    let watched = vec![(id.to_owned(), vec![seconds])];
    let input = ReviewInput { path: None, split: None, is_of_sequence: false, watched, ..world.clone() };
    let space = FreeSpace::new(&input, usize::MAX, keeps_going);
    let draft = Draft { input: &input, actor, kind, seconds, heading: actor.heading(seconds.middle()) };

    let mut sketches = draft.sketches();
    sketches.sort_by(|a, b| draft.oddness(*a).total_cmp(&draft.oddness(*b)));
    // The best few are kept for each lens, since only a wider one helps a shot that turns too fast.
    let mut ranked: Vec<(f64, Sketch)> = Vec::new();
    for sketch in sketches {
        let of_lens = ranked.iter().filter(|own| own.1.fov == sketch.fov);
        let bound = of_lens.map(|own| own.0).nth(2).unwrap_or(f64::MAX) - draft.oddness(sketch);
        if let Some(trouble) =
            (bound > 0.0).then(|| draft.trouble(sketch, &space, bound)).filter(|&trouble| trouble < bound)
        {
            let score = trouble + draft.oddness(sketch);
            ranked.insert(ranked.partition_point(|own| own.0 <= score), (score, sketch));
            let fourth = (0..ranked.len()).filter(|&index| ranked[index].1.fov == sketch.fov).nth(3);
            fourth.map(|index| ranked.remove(index));
        }
    }

    let faults = |found: &[Finding]| (found.iter().filter(|own| !own.is_advice()).count(), found.len());
    let mut reviewed: Vec<(AnyPath, Vec<Finding>)> = Vec::new();
    let paths = ranked.iter().take(MOST_REVIEWED).flat_map(|&(_, sketch)| [2.0, 1.0].map(|apart| (sketch, apart)));
    for path in paths.take_while(|_| !space.is_cancelled()).filter_map(|(sketch, apart)| draft.path(sketch, apart)) {
        if reviewed.iter().all(|own| own.0 != path) {
            let found = input.findings_of(&path);
            if found.is_empty() {
                return Ok(path);
            }
            reviewed.push((path, found));
        }
    }
    let is_inner = |own: TimeSpan| seconds.start + 0.01 < own.start && own.end < seconds.end - 0.01;
    let is_mendable =
        |found: &[Finding]| found.iter().all(|own| own.is_advice() || (own.is_repairable() && is_inner(own.seconds())));
    if reviewed.iter().all(|own| faults(&own.1).0 > 0) {
        let mendable: Vec<_> =
            reviewed.iter().filter(|own| is_mendable(&own.1)).take(MOST_REPAIRED).map(|own| own.0.clone()).collect();
        let mend =
            |path| repair_in(&FreeSpace::new(&input, QUESTIONS_PER_REPAIR, keeps_going), &input, path, |_| true, 1);
        let mut repaired = mendable.iter().filter_map(|path| mend(path).ok()?.pop());
        reviewed.extend(repaired.next().map(|own| (own.path.clone(), input.findings_of(&own.path))));
    }
    let (path, found) = reviewed.into_iter().min_by_key(|own| faults(&own.1)).ok_or(DraftError::NoMove)?;
    found
        .iter()
        .find(|own| !own.is_advice())
        .map_or(Ok(path), |own| Err(DraftError::NoneClean(own.message.problem.clone())))
}
