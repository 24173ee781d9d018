//! Players who join and leave, and viewports that grow: checks the changes of weight, and turns them into stages.

use std::collections::{BTreeMap, BTreeSet};

use super::seating::Seating;
use super::{MAX_PLAYERS, Split};
use crate::camera::{BlendFunction, Extras};
use crate::diagnostic::{Code, Report, quoted};

/// The most changes that a split may have.
pub(crate) const MAX_CHANGES: usize = 1000;
/// The most blends that may run at once, each underneath the next.
const MAX_NESTED_BLENDS: usize = 32;
/// The most players who may ever have a viewport.
const MAX_SEATED_PLAYERS: usize = 16;
/// The latest time of a change and its longest blend, which is a day.
pub(crate) const LATEST_CHANGE_SECONDS: f64 = 86_400.0;
/// The weights of a player who has a viewport.
pub(crate) const WEIGHTS: std::ops::RangeInclusive<f64> = 0.001..=1000.0;

/// Sets one player's share of the screen, from one time on.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct WeightChange {
    /// When its blend starts. Changes at one time act together, over the longest of their blends.
    pub time_seconds: f64,
    /// The player's id.
    pub player: String,
    /// How much room the player gets beside the others, who start with 1. With 0 they have no viewport.
    pub weight: f64,
    /// How long its blend takes. With `None`, that is the split's blend time.
    pub blend_seconds: Option<f64>,
    /// Keys that flyrail does not know.
    pub extras: Extras,
}

impl WeightChange {
    /// A change that blends over the split's blend time.
    pub fn new(time_seconds: f64, player: impl Into<String>, weight: f64) -> Self {
        Self { time_seconds, player: player.into(), weight, blend_seconds: None, extras: Extras::default() }
    }

    /// The player's index, if there is nothing wrong with this change, which is at `index` in its list.
    fn checked(&self, index: usize, split: &Split, report: &mut Report) -> Option<usize> {
        let player = split.players.iter().position(|player| player.id == self.player);
        if player.is_none() {
            let known: Vec<_> = split.players.iter().take(MAX_SEATED_PLAYERS).map(|own| quoted(&own.id)).collect();
            let (id, known) = (quoted(&self.player), known.join(", "));
            let message = format_args!("changes[{index}].player is {id}, who does not exist; the players are: {known}");
            report.add(Code::InvalidChange, message);
        }
        let is_time = |seconds: f64| (0.0..=LATEST_CHANGE_SECONDS).contains(&seconds);
        let a_time = format!("from 0 to {LATEST_CHANGE_SECONDS}");
        let a_weight = format!("0, or from {} to {}", WEIGHTS.start(), WEIGHTS.end());
        let blend = self.blend_seconds.unwrap_or(0.0);
        let rules = [
            ("timeSeconds", self.time_seconds, is_time(self.time_seconds), &a_time),
            ("weight", self.weight, self.weight == 0.0 || WEIGHTS.contains(&self.weight), &a_weight),
            ("blendSeconds", blend, is_time(blend), &a_time),
        ];
        for (key, value, _, wanted) in rules.iter().filter(|(_, _, holds, _)| !holds) {
            report.add(Code::InvalidChange, format_args!("changes[{index}].{key} is {value:?}; it must be {wanted}"));
        }
        player.filter(|_| rules.iter().all(|&(_, _, holds, _)| holds))
    }
}

/// One way to share the screen, with the time from which the view blends to it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Stage {
    /// It is −∞ for the first stage, which has always been there.
    pub time_seconds: f64,
    pub blend_seconds: f64,
    pub seating: Seating,
    /// Whether its two players share one picture, so that each has the whole screen.
    pub is_merged: bool,
}

impl Stage {
    /// How far its blend has come, from 0 to 1.
    pub fn weight(&self, time_seconds: f64) -> f64 {
        if time_seconds >= self.blended_seconds() {
            1.0
        } else {
            BlendFunction::Cubic.weight((time_seconds - self.time_seconds) / self.blend_seconds, 1.0)
        }
    }

    /// When its blend is over.
    pub fn blended_seconds(&self) -> f64 {
        self.time_seconds + self.blend_seconds
    }

    pub fn has(&self, player: usize) -> bool {
        self.seating.seat_of(player).is_some()
    }
}

/// The last of `stages` whose blend is over at a time, and which therefore hides all before it.
pub(super) fn hiding_stage(stages: &[Stage], time_seconds: f64) -> usize {
    stages.iter().rposition(|stage| time_seconds >= stage.blended_seconds()).unwrap_or(0)
}

impl Split {
    /// The stages that `changes` make of the `first` seating, in order of time. Whatever is wrong goes into `report`.
    pub(super) fn stages(&self, first: Seating, changes: &[WeightChange], report: &mut Report) -> Vec<Stage> {
        let mut stages =
            vec![Stage { time_seconds: f64::NEG_INFINITY, blend_seconds: 0.0, seating: first, is_merged: false }];
        if changes.len() > MAX_CHANGES {
            let message = format_args!("there are {} changes; the limit is {MAX_CHANGES}", changes.len());
            report.add(Code::InvalidChange, message);
            return stages;
        }
        let checked = |(index, change): (usize, &WeightChange)| Some((index, change.checked(index, self, report)?));
        let mut valid: Vec<_> = changes.iter().enumerate().filter_map(checked).collect();
        if valid.len() < changes.len() {
            return stages;
        }
        // Adding 0 turns −0 into 0.
        let time_of = |&(index, _): &(usize, usize)| changes[index].time_seconds + 0.0;
        valid.sort_by(|a, b| time_of(a).total_cmp(&time_of(b)));
        let mut weights: BTreeMap<_, _> = first.players().iter().map(|&player| (player, 1.0)).collect();
        let mut ever_seated: BTreeSet<_> = weights.keys().copied().collect();
        for together in valid.chunk_by(|a, b| time_of(a) == time_of(b)) {
            weights.extend(together.iter().map(|&(index, player)| (player, changes[index].weight)));
            weights.retain(|_, weight| *weight > 0.0);
            ever_seated.extend(weights.keys());
            let time_seconds = time_of(&together[0]);
            let fault = if weights.is_empty() {
                "leaves no player with a viewport; keep at least one".to_owned()
            } else if weights.len() > MAX_PLAYERS {
                format!("gives {} players a viewport; the most at one time is {MAX_PLAYERS}", weights.len())
            } else if ever_seated.len() > MAX_SEATED_PLAYERS {
                format!("makes over {MAX_SEATED_PLAYERS} players who ever have a viewport, which is the limit")
            } else if stages.len() - hiding_stage(&stages, time_seconds) > MAX_NESTED_BLENDS {
                format!("makes over {MAX_NESTED_BLENDS} blends run at once; shorten some")
            } else {
                let blends = together.iter().map(|&(index, _)| changes[index].blend_seconds);
                let blend_seconds = blends.map(|own| own.unwrap_or(self.config.blend_seconds)).fold(0.0, f64::max);
                let seating = Seating::of(weights.iter().map(|(&player, &weight)| (player, weight)));
                stages.push(Stage { time_seconds, blend_seconds, seating, is_merged: false });
                continue;
            };
            let (last, _) = together[together.len() - 1];
            report.add(Code::InvalidChange, format_args!("changes[{last}], at {time_seconds} s, {fault}"));
            break;
        }
        stages
    }
}
