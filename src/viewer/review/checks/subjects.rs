//! Checks that each watched subject is in the picture, is not hidden, and is large enough, on each screen.
//!
//! Each question is asked at even steps of time, and bisection then finds where its answer changes.

use rayon::prelude::*;

use super::{Check, Scope, between};
use crate::camera::{Lens, Pose};
use crate::diagnostic::{Code, quoted};
use crate::split::Screen;
use crate::viewer::document::{Actor, Eye};
use crate::viewer::math::{TimeSpan, TimelineTime, bisect, rounded};
use crate::viewer::motion::Footage;
use crate::viewer::review::ReviewInput;
use crate::viewer::review::finding::{Culprit, Finding, Message, during};
use crate::viewer::review::sight::Sight;

/// A subject may be hidden for this many seconds, as it is when it passes behind a post.
const HIDDEN_SECONDS: f64 = 0.25;
/// The least share of the picture's height that a subject should span.
const LEAST_SIZE: f64 = 0.05;
/// How often the framing is looked at in a second, and how often the lines of sight, which cost much more.
const FRAMINGS_PER_SECOND: f64 = 60.0;
const SIGHTINGS_PER_SECOND: f64 = 10.0;
const MOST_LOOKS: f64 = 20_000.0;

pub const CHECK: Check = Check {
    scope: Scope::Shown,
    run: review,
    kinds: &[
        (Code::SubjectOutOfFrame, ["subject out of frame", "subjects out of frame"]),
        (Code::SubjectHidden, ["hidden subject", "hidden subjects"]),
        (Code::SubjectSmall, ["subject too small", "subjects too small"]),
    ],
};

/// The same for each player who follows a subject.
pub const OF_FOLLOWERS: Check = Check { scope: Scope::Layout, run: review_followers, kinds: &[] };

/// A camera, and a subject that it watches.
struct Watcher<'a> {
    input: &'a ReviewInput,
    actor: &'a Actor,
    /// The camera's pose and lens on a screen at a time.
    view: &'a (dyn Fn(Screen, f64) -> (Pose, Lens) + Sync),
    owner: Owner<'a>,
}

#[derive(Clone, Copy)]
enum Owner<'a> {
    Path(&'a dyn Footage),
    /// A player's index and id.
    Player(usize, &'a str),
}

fn review(input: &ReviewInput, found: &mut Vec<Finding>) {
    if let Some(path) = input.shown_without_shake().as_deref() {
        let last = path.camera().duration_seconds().next_down();
        let view = |screen: Screen, time: f64| {
            let sample = path.camera().sample(time.min(last));
            (path.camera().pose(&sample), Eye::lens(sample.fov, screen))
        };
        for (actor, stretches) in
            input.watched.iter().filter_map(|(id, stretches)| Some((input.cast.actor(id)?, stretches)))
        {
            for &stretch in stretches {
                Watcher { input, actor, view: &view, owner: Owner::Path(path) }.review(stretch, found);
            }
        }
    }
}

/// A viewport that is coming or going is too small to judge.
fn review_followers(input: &ReviewInput, found: &mut Vec<Finding>) {
    let Some(players) = &input.players() else { return };
    for (player, actor) in players.seated().filter_map(|player| Some((player, players.followed(player)?))) {
        let owner = Owner::Player(player, &players.split().players[player].id);
        let view = |screen: Screen, time: f64| {
            let camera = players.camera(player, time);
            let view = players.shown.view_of(player, time, screen, || camera);
            (camera.pose(), view.map_or_else(|| Lens::authored(camera.fov), |view| view.lens))
        };
        for span in players.spans_in_play(player, input.end_seconds()) {
            Watcher { input, actor, view: &view, owner }.review(span, found);
        }
    }
}

/// The parts of the stretch from `start` to `end` in which `holds` is true.
pub(super) fn stretches_where(span: TimeSpan, per_second: f64, holds: impl Fn(f64) -> bool + Sync) -> Vec<TimeSpan> {
    let steps = (span.length() * per_second).ceil().clamp(1.0, MOST_LOOKS);
    let time_of = |step: u32| (span.start + span.length() * f64::from(step) / steps).min(span.end);
    let looks: Vec<_> = (0..=steps as u32).into_par_iter().map(|step| (step, holds(time_of(step)))).collect();
    let edge = |inside: u32, outside: u32| bisect(time_of(inside), time_of(outside), 6, &holds);
    let runs = looks.chunk_by(|a, b| a.1 == b.1).filter(|run| run[0].1).map(|run| [run[0].0, run[run.len() - 1].0]);
    runs.map(|[first, last]| TimeSpan::new(edge(first, first.saturating_sub(1)), edge(last, last + 1))).collect()
}

impl Watcher<'_> {
    fn sight(&self, screen: Screen, time: f64) -> (Sight<'_>, Lens) {
        let (pose, lens) = (self.view)(screen, time);
        (Sight::new(self.actor, pose, time), lens)
    }

    fn review(&self, stretch: TimeSpan, found: &mut Vec<Finding>) {
        let ReviewInput { levels, screens, screen: any_screen, .. } = self.input;
        let is_hidden = |time: f64| self.sight(*any_screen, time).0.is_hidden(levels);
        let hidden =
            if levels.is_empty() { Vec::new() } else { stretches_where(stretch, SIGHTINGS_PER_SECOND, is_hidden) };
        for &screen in screens {
            let framings = |stretch: TimeSpan, holds: fn(&Sight<'_>, Lens) -> bool| {
                stretches_where(stretch, FRAMINGS_PER_SECOND, |time| {
                    let (sight, lens) = self.sight(screen, time);
                    holds(&sight, lens)
                })
            };
            let out = framings(stretch, |sight, lens| !sight.is_in_frame(lens));
            found.extend(out.into_iter().map(|span| self.out_of_frame(screen, span)));
            let hidden = hidden.iter().flat_map(|&span| framings(span, |sight, lens| sight.is_in_frame(lens)));
            found.extend(hidden.filter(|span| span.length() > HIDDEN_SECONDS).map(|span| self.hidden(screen, span)));
            let small = framings(stretch, |sight, lens| {
                sight.is_in_frame(lens) && sight.size(lens) < LEAST_SIZE * (1.0 - 1e-6)
            });
            found.extend(small.into_iter().map(|span| self.small(screen, span)));
        }
    }

    /// `what` says what is wrong with the subject, and `advice` is for a path and for a player.
    fn finding(
        &self,
        code: Code,
        screen: Screen,
        (span, moment): (TimeSpan, f64),
        what: &str,
        advice: [&str; 2],
    ) -> Finding {
        let span = span.map(|time| rounded(time, 3));
        let problem = format!("the subject {} {what} {}", quoted(self.actor.id()), during(span));
        let finding = match self.owner {
            Owner::Path(path) => {
                let (point, between) = between(path, span);
                let message = Message::new(format!("{problem}, {between}, on a {} screen", screen.spelt()), advice[0]);
                Finding::on(path, code, point, span, moment, message)
            }
            Owner::Player(index, id) => {
                let message = Message::new(
                    format!("{problem}, for player {} on a {} screen", quoted(id), screen.spelt()),
                    advice[1],
                );
                Finding {
                    span: Some(span.map(TimelineTime)),
                    moment: TimelineTime(moment),
                    player: Some(index),
                    ..Finding::new(code, message, (self.view)(screen, moment).0.position)
                }
            }
        };
        Finding { subject: Some(self.actor.id().to_owned()), screen: Some(screen), ..finding }
    }

    fn out_of_frame(&self, screen: Screen, span: TimeSpan) -> Finding {
        let moment = span.middle();
        let (sight, lens) = self.sight(screen, moment);
        let side = match sight.screen(lens).map(|at| at - 0.5) {
            None => "behind the camera",
            Some(at) if at.x.abs() >= at.y.abs() => {
                if at.x < 0.0 {
                    "to the left"
                } else {
                    "to the right"
                }
            }
            Some(at) => {
                if at.y < 0.0 {
                    "above it"
                } else {
                    "below it"
                }
            }
        };
        let advice = ["aim at it, or widen the FOV", "turn their base mode toward it, or choose another layout"];
        self.finding(
            Code::SubjectOutOfFrame,
            screen,
            (span, moment),
            &format!("is out of the picture, {side},"),
            advice,
        )
    }

    fn hidden(&self, screen: Screen, span: TimeSpan) -> Finding {
        let levels = &self.input.levels;
        let moment = span.middle();
        let obstacle = self.sight(screen, moment).0.main_obstacle(levels);
        let mesh = obstacle.and_then(|own| levels[own.level].level.mesh_names.of(own.triangle)).map(str::to_owned);
        let thing = mesh.as_ref().map_or("the level".to_owned(), |name| format!("the level's mesh {}", quoted(name)));
        let advice = ["move the camera to where it can see past that", "bring their camera nearer or higher"];
        let culprit = obstacle.map(|obstacle| Culprit { obstacle, coat: Default::default() });
        Finding {
            mesh,
            culprit,
            ..self.finding(Code::SubjectHidden, screen, (span, moment), &format!("is hidden by {thing}"), advice)
        }
    }

    fn small(&self, screen: Screen, span: TimeSpan) -> Finding {
        let size_at = |step: u8| {
            let time = span.lerp(f64::from(step) / 16.0);
            let (sight, lens) = self.sight(screen, time);
            (time, sight.size(lens))
        };
        let (moment, size) = (0..=16).map(size_at).min_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or_default();
        let what = format!("spans as little as {:.1}% of the picture's height", (size * 1000.0).floor() / 10.0);
        let advice = ["move nearer, or narrow the FOV", "bring their camera nearer, or lower their FOV"];
        Finding { amount: size, ..self.finding(Code::SubjectSmall, screen, (span, moment), &what, advice) }
    }
}
