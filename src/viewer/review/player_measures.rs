//! Measures each player's view: how far ahead they see, how long their arm is, and what their view costs to draw.

use glam::DVec3;
use rayon::prelude::*;

use super::sight::Sight;
use crate::split::{PlayerView, Screen};
use crate::viewer::document::{Actor, Moment, Timeline};
use crate::viewer::math::{Bounds, TimeSpan, TimelineTime};
use crate::viewer::world::{DrawLoad, LoadCounter, PlacedLevel, Scenery};

/// A subject's way ahead is looked at this often in a second, for this many steps.
const STEPS_PER_SECOND: f64 = 10.0;
const STEPS_AHEAD: u8 = 50;
pub const MOST_AHEAD_SECONDS: f64 = STEPS_AHEAD as f64 / STEPS_PER_SECOND;
/// The timeline's curves have a reading each tenth of a second, but no more than this many.
const MOST_READINGS: f64 = 1200.0;

/// One player's view at one time. A player who follows nobody has no way ahead and no arm.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PlayerReading {
    /// The player's index in the split's list.
    pub player: usize,
    /// For how long the places that the subject's focus goes to next are all in view.
    pub ahead_seconds: Option<f64>,
    /// The chase arm's share of its full length.
    pub arm: Option<f64>,
    pub load: DrawLoad,
}

/// The triangles of all the views that a game draws.
pub fn triangles_of_all(moment: &Moment, counter: &LoadCounter<'_>) -> usize {
    moment.drawn_views().map(|view| counter.load_of(view.mode.pose(), view.lens).triangles).sum()
}

/// Measures views at one time. Lines of sight do not depend on the layout, so it follows each only once.
pub struct PlayerMeter<'a> {
    levels: &'a [PlacedLevel],
    time: TimelineTime,
    pub counter: LoadCounter<'a>,
    /// A player, the place of their camera, and the next places of their subject up to the first that is hidden.
    unhidden: Vec<(usize, DVec3, Vec<DVec3>)>,
}

impl<'a> PlayerMeter<'a> {
    pub fn at(levels: &'a [PlacedLevel], time: TimelineTime) -> Self {
        Self { levels, time, counter: LoadCounter::at(levels, time.seconds()), unhidden: Vec::new() }
    }

    /// A reading for each player who has a viewport in `moment`, which is that of `timeline` at this time.
    pub fn read(&mut self, timeline: &Timeline, moment: &Moment) -> Vec<PlayerReading> {
        let Ok(players) = &timeline.players else { return Vec::new() };
        let read = |view: &PlayerView| {
            let (player, actor) = (view.player_index, players.followed(view.player_index));
            let arm = actor.map(|_| players.camera_and_arm(player, self.time.seconds()).1.map_or(1.0, |arm| arm.share));
            let load = self.counter.load_of(view.mode.pose(), view.lens);
            PlayerReading {
                player,
                ahead_seconds: actor.map(|actor| self.ahead_seconds(actor, moment, view)),
                arm,
                load,
            }
        };
        moment.views().iter().map(read).collect()
    }

    fn ahead_seconds(&mut self, actor: &Actor, moment: &Moment, view: &PlayerView) -> f64 {
        let (player, pose) = (view.player_index, view.mode.pose());
        let known = self.unhidden.iter().position(|own| (own.0, own.1) == (player, pose.position));
        let index = known.unwrap_or_else(|| {
            self.unhidden.push((player, pose.position, self.unhidden_places(actor, pose.position)));
            self.unhidden.len() - 1
        });
        let is_shown = |place: &&DVec3| {
            let share = Sight::in_picture(pose, view.lens, **place);
            share.is_some_and(|share| {
                !moment.leaves_to_partner(view, view.pixels.min() + share * view.pixels.screen().size())
            })
        };
        self.unhidden[index].2.iter().take_while(is_shown).count() as f64 / STEPS_PER_SECOND
    }

    fn unhidden_places(&self, actor: &Actor, eye: DVec3) -> Vec<DVec3> {
        let now = self.time.seconds();
        let place_at = |step: u8| actor.focus_of(&actor.bounds(now + f64::from(step) / STEPS_PER_SECOND));
        let places: Vec<_> = (1..=STEPS_AHEAD).map(place_at).collect();
        let scenery = Scenery::between(self.levels, now, eye, Bounds::around(places.iter().copied()));
        let is_unhidden =
            |&place: &DVec3| scenery.obstacle(eye, eye.lerp(place, 1.0 - 1e-6), actor.own_meshes()).is_none();
        places.into_iter().take_while(is_unhidden).collect()
    }
}

/// Each player's reading at one time. There are none unless the split is the user's own.
pub fn readings(timeline: &Timeline, levels: &[PlacedLevel], time: TimelineTime, screen: Screen) -> Vec<PlayerReading> {
    if !timeline.work.has_own_split() {
        return Vec::new();
    }
    PlayerMeter::at(levels, time).read(timeline, &timeline.at(time, screen))
}

/// The readings of a whole timeline, in order of time.
pub type PlayerCurves = Vec<(TimelineTime, Vec<PlayerReading>)>;

/// It is `None` once `keeps_going` returns false.
pub fn curves(timeline: &Timeline, screen: Screen, keeps_going: &(dyn Fn() -> bool + Sync)) -> Option<PlayerCurves> {
    let (levels, whole) = (timeline.levels(), TimeSpan::new(0.0, timeline.end_seconds()).map(TimelineTime));
    let times: Vec<_> =
        whole.steps((whole.length() * STEPS_PER_SECOND).ceil().clamp(1.0, MOST_READINGS) as u32).collect();
    times.into_par_iter().map(|time| keeps_going().then(|| (time, readings(timeline, &levels, time, screen)))).collect()
}
