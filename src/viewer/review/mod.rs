//! What is wrong with a shot, and what would mend it. All of it is pure functions.

mod checks;
mod collision;
mod contact;
pub mod fix;
mod route;

use std::collections::HashMap;

use glam::DVec3;

use crate::diagnostic::{Code, Severity, printable};
use crate::split::{Screen, Split};
use crate::viewer::document::view::ViewKind;
use crate::viewer::document::{Cameras, Document, FindingId, Limits, Moment, Viewing, Work};
use crate::viewer::math::rounded;
use crate::viewer::motion::{AnyPath, named};
use crate::viewer::words::seconds;
use crate::viewer::world::PlacedLevel;
use checks::{level, motion, players, turning};

/// A value passes its limit only by more than this share, so that one that is meant to be just on it is.
const TOLERANCE: f64 = 1e-6;

/// What is reviewed. It shares its points and meshes with the document, and can go to another thread.
#[derive(Clone)]
pub struct ReviewInput {
    pub path: Option<AnyPath>,
    pub split: Option<Split>,
    pub levels: Vec<PlacedLevel>,
    pub screen: Screen,
    pub limits: Limits,
}

impl ReviewInput {
    /// The active path, the split if it is the user's, and the levels that are visible.
    pub fn of(work: &Work, screen: Screen) -> Self {
        let visible = work.levels.iter().map(|level| &level.content).filter(|level| level.placement.is_visible);
        Self {
            path: work.active().map(|path| path.content.clone()),
            split: work.has_own_split().then(|| work.split.content.clone()),
            levels: visible.map(|level| level.placed()).collect(),
            screen,
            limits: work.settings.limits.clone(),
        }
    }

    /// The players of `split` at one time. A blend from gameplay is not reviewed, so it has no part in this.
    fn players_at(&self, split: &Split, time_seconds: f64) -> Moment {
        Cameras::of_split(split, self.path.as_ref().map(AnyPath::camera), self.screen).at(time_seconds)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    pub code: Code,
    pub id: FindingId,
    /// Which points, when, by how much, and what to do.
    pub message: String,
    /// Its start and end. `None` for a split's own.
    pub span: Option<[f64; 2]>,
    /// When it is at its worst.
    pub moment: f64,
    /// Where the camera is then, in the world.
    pub place: DVec3,
    /// Its point, or the one that starts its segment.
    pub point: Option<usize>,
    pub player: Option<usize>,
    /// The name of the level's mesh that it is about, where that has one.
    pub mesh: Option<String>,
    /// How bad it is, in a unit of its code's own.
    amount: f64,
    /// From the level to the camera, for one that is near it.
    away: DVec3,
}

impl Finding {
    fn new(code: Code, message: String, place: DVec3) -> Self {
        Self {
            code,
            id: FindingId::default(),
            message,
            span: None,
            moment: 0.0,
            place,
            point: None,
            player: None,
            mesh: None,
            amount: 0.0,
            away: DVec3::ZERO,
        }
    }

    /// One of a path's own, at or after `point`.
    fn on(path: &AnyPath, code: Code, point: usize, span: [f64; 2], moment: f64, message: String) -> Self {
        let camera = path.camera();
        let moment = if camera.is_looping() { moment.min(camera.duration_seconds().next_down()) } else { moment };
        Self {
            span: Some(span),
            moment,
            point: Some(point),
            ..Self::new(code, message, Cameras::of_path(camera).at(moment).camera.pose.position)
        }
    }

    pub fn is_error(&self) -> bool {
        self.code.severity() == Severity::Error
    }

    pub fn is_dismissed(&self, work: &Work) -> bool {
        let of_path = work.active().filter(|_| self.span.is_some()).map(|path| &path.dismissed);
        of_path.unwrap_or(&work.split.dismissed).iter().any(|meant| meant.covers(&self.id, self.place))
    }

    /// Its message as prose, with the advice as a sentence of its own.
    pub fn sentences(&self) -> String {
        let capital = |text: &str| {
            text.chars().take(1).flat_map(char::to_uppercase).chain(text.chars().skip(1)).collect::<String>()
        };
        let (what, advice) = self.message.rsplit_once("; ").unwrap_or((&self.message, ""));
        // An angle's name is lower case wherever it stands.
        let what = if self.code == Code::LongWaySpin { format!("The angle {what}") } else { capital(what) };
        printable(&format!("{what}. {}.", capital(advice)))
    }

    /// Turns `viewing` to where the finding can best be seen, and gives the time at which to look.
    pub fn show_in(&self, viewing: &mut Viewing, document: &Document) -> f64 {
        let time_seconds = self.moment.clamp(0.0, document.path_end_seconds());
        viewing.display.players |= self.player.is_some();
        if matches!(self.code, Code::NarrowView | Code::WideView) {
            viewing.kind = ViewKind::Split;
            return time_seconds;
        }
        let moment = document.work().moment(time_seconds, viewing.display.screen);
        let travel = document.path().zip(moment.sample).map(|(path, sample)| path.world_position(sample.velocity));
        let heading = travel.and_then(|travel| travel.with_y(0.0).try_normalize());
        let heading = heading.unwrap_or(viewing.fly_camera(document, &moment).pose.forward);
        viewing.eye = Some(document.eye_on(self.place, heading, viewing.size));
        viewing.kind = ViewKind::Orbit;
        time_seconds
    }

    /// When it holds, in a few words.
    pub fn when(&self) -> String {
        self.span.map(during).unwrap_or_default()
    }
}

fn during([start, end]: [f64; 2]) -> String {
    if seconds(start) == seconds(end) {
        format!("at {}", seconds(start))
    } else {
        format!("from {} to {}", rounded(start, 3), seconds(end))
    }
}

/// The points on either side of a `span` of time, and the index of the first.
fn between(path: &AnyPath, [start, end]: [f64; 2]) -> (usize, String) {
    let camera = path.camera();
    let [first, last] = [start, (end - 1e-9).max(start)].map(|time| camera.sample(time).segment);
    (first, format!("between {} and {}", named(path, first), named(path, last + 1)))
}

/// Every finding, in order of time. A split's own come last.
pub fn findings(input: &ReviewInput) -> Vec<Finding> {
    let mut found = Vec::new();
    if let Some(path) = &input.path {
        level::of_path(input, path, &mut found);
        motion::review(path, &input.limits, &mut found);
        turning::review(path, &input.limits, &mut found);
    }
    players::review(input, &mut found);
    found.sort_by(|a, b| start_of(a).total_cmp(&start_of(b)));
    let mut seen = HashMap::new();
    for finding in &mut found {
        let point =
            input.path.as_ref().zip(finding.point).map(|(path, index)| path.point_name(path.camera().anchor(index)));
        let player = input.split.as_ref().zip(finding.player).map(|(split, index)| split.players[index].id.clone());
        let id = FindingId {
            code: finding.code.to_string(),
            point: point.unwrap_or_default(),
            player: player.unwrap_or_default(),
            nth: 0,
            place: None,
        };
        let count = seen.entry(id.clone()).or_insert(0);
        finding.id = FindingId { nth: *count, ..id };
        *count += 1;
    }
    found
}

/// What findings are ordered by.
pub fn start_of(finding: &Finding) -> f64 {
    finding.span.map_or(f64::INFINITY, |span| span[0])
}

#[cfg(test)]
mod tests;
