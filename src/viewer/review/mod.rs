//! The review finds the faults in a shot, and offers fixes for them. It consists of pure functions.

mod checks;
mod collision;
mod contact;
mod finding;
pub mod fix;
pub mod measure;
mod moving_collision;
pub mod repair;
mod route;
mod sequence;
mod sight;

use std::collections::HashMap;
use std::sync::Arc;

use crate::split::{Screen, Split};
use crate::stack::PathClock;
use crate::viewer::document::subject::Follow;
use crate::viewer::document::{Cameras, Cast, FindingId, Limits, Moment, OpenLevel, Work, watched_by};
use crate::viewer::motion::AnyPath;
use crate::viewer::world::PlacedLevel;
use checks::CHECKS;

pub use checks::finding_codes;
pub use finding::{Finding, start_of};

/// Everything that a review reads. It shares its points and meshes with the document, and can be sent to another
/// thread.
#[derive(Clone)]
pub struct ReviewInput {
    pub path: Option<AnyPath>,
    pub split: Option<Split>,
    pub levels: Vec<PlacedLevel>,
    pub screen: Screen,
    pub limits: Limits,
    pub cast: Cast,
    /// The subjects that the path watches, each with its stretches of time.
    pub watched: Vec<(String, Vec<[f64; 2]>)>,
    pub follows: Vec<Follow>,
    /// The screens on which watched subjects are checked.
    pub screens: Vec<Screen>,
    /// How long the players are reviewed for if there is no path.
    pub action_seconds: f64,
    /// The players are reviewed for at least this long, even if the path ends before.
    least_seconds: f64,
    /// When the path's own times are shown, and at what rate.
    clock: PathClock,
    /// The whole work, if its sequence is reviewed in place of the path.
    sequence: Option<Arc<Work>>,
}

impl ReviewInput {
    /// Collects the sequence if that plays, the active path unless that is a route, the visible levels, and the split
    /// if the user has set one up.
    pub fn of(work: &Work, screen: Screen) -> Self {
        let visible = work.levels.iter().map(|level| &level.content).filter(|level| level.placement.is_visible);
        let shot = work.active().filter(|_| work.active_walker().is_none());
        let screens = &work.settings.screens;
        let world_clock = work.world_clock();
        let placed = |level: &OpenLevel| match work.stacks() {
            Some(_) => level.placed_for_all(work.shots().map(|path| path.content.camera())),
            None => level.placed_for(shot.map(|path| path.content.camera())).on_clock(world_clock),
        };
        Self {
            path: shot.map(|path| path.content.clone()),
            cast: work.cast.on_clock(world_clock),
            least_seconds: 0.0,
            clock: PathClock::OWN,
            sequence: work.stacks().map(|_| Arc::new(work.clone())),
            watched: shot.map(watched_by).unwrap_or_default(),
            follows: work.settings.follows.clone(),
            screens: if screens.is_empty() { vec![screen] } else { screens.clone() },
            action_seconds: work
                .shot()
                .map_or_else(|| work.action_end_seconds(), |shot| shot.content.camera().duration_seconds()),
            split: work.has_own_split().then(|| work.split.content.clone()),
            levels: visible.map(placed).collect(),
            screen,
            limits: work.settings.limits.clone(),
        }
    }

    /// A path with no level, no players and the default limits.
    #[cfg(test)]
    fn alone(path: AnyPath) -> Self {
        let mut work =
            Work::new(crate::viewer::document::Opened::bundled(Split::new(Default::default(), Vec::new()), ""));
        work.paths.push(crate::viewer::document::Opened::bundled(path, ""));
        Self { split: None, ..Self::of(&work, Screen::default()) }
    }

    /// The path as every check sees it but that for collisions, since a shake is meant to be unsteady.
    fn path_without_shake(&self) -> Option<AnyPath> {
        self.path.as_ref().map(AnyPath::without_shake)
    }

    /// The cameras of the players of `split` at one time. The blend from gameplay is left out, because it is not
    /// reviewed.
    fn players_at(&self, split: &Split, time_seconds: f64) -> Moment {
        self.players_on(split, self.screen).at(time_seconds)
    }

    fn players_on<'a>(&'a self, split: &'a Split, screen: Screen) -> Cameras<'a> {
        let cameras = Cameras::of_split(split, self.path.as_ref().map(AnyPath::camera), screen);
        Cameras { following: Some((&self.cast, &self.follows)), ..cameras }
    }

    /// The last time that is reviewed.
    fn end_seconds(&self) -> f64 {
        self.path.as_ref().map_or(self.action_seconds, |path| path.camera().duration_seconds()).max(self.least_seconds)
    }
}

/// Runs every check, and returns the findings in order of time. A split's findings that have no time span come last.
pub fn findings(input: &ReviewInput) -> Vec<Finding> {
    let mut found = input.sequence.as_ref().map(|work| sequence::findings(input, work)).unwrap_or_default();
    for check in CHECKS.iter().filter(|_| input.sequence.is_none()) {
        (check.run)(input, &mut found);
    }
    found.sort_by(|a, b| start_of(a).total_cmp(&start_of(b)));
    let mut seen = HashMap::new();
    let ridden = input.sequence.as_ref().map_or(input.path.as_ref(), |work| work.shot().map(|path| &path.content));
    for finding in &mut found {
        if let Some(path) = ridden.filter(|_| finding.clip.is_none()) {
            finding.name_point(path, start_of(finding));
        }
        let player = input.split.as_ref().zip(finding.player).map(|(split, index)| split.players[index].id.clone());
        let id = FindingId {
            code: finding.code.to_string(),

            player: player.unwrap_or_default(),
            subject: finding.subject.clone().unwrap_or_default(),
            ..finding.id.clone()
        };
        let count = seen.entry(id.clone()).or_insert(0);
        finding.id = FindingId { nth: *count, ..id };
        *count += 1;
    }
    found
}

/// A value must exceed its limit by more than this share, so that rounding does not flag a value that is exactly on the
/// limit.
const TOLERANCE: f64 = 1e-6;

#[cfg(test)]
mod tests;
