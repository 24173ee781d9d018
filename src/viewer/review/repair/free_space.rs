//! Where a camera may be: how far a place is from the level at a time, and whether the subjects can be seen from it.

use std::cell::Cell;

use glam::DVec3;

use crate::viewer::document::{Actor, Limit};
use crate::viewer::math::TimeSpan;
use crate::viewer::review::ReviewInput;
use crate::viewer::review::sight::Sight;
use crate::viewer::world::{PlacedLevel, Scenery, Survey};

/// Posing this many moving meshes takes about as long as one question about a level that stands still.
const MOVERS_PER_QUESTION: usize = 2;
/// A camera that is nearer than this to a subject's box, in metres, does not see the subject well.
const TOO_CLOSE: f64 = 0.6;

/// Says whether the work is still wanted.
pub type KeepsGoing<'a> = &'a dyn Fn() -> bool;

pub struct FreeSpace<'a> {
    levels: &'a [PlacedLevel],
    watched: Vec<(&'a Actor, TimeSpan)>,
    /// The least distance from the level that the review accepts, in metres, with room for a shake.
    pub least_metres: f64,
    /// Whether the level or a watched subject moves.
    pub moves: bool,
    /// A subject counts as hidden if more than this many of five lines of sight are blocked.
    pub most_blocked: Cell<usize>,
    /// How many more questions may be asked. The work so ends at the same point on any machine.
    questions_left: Cell<usize>,
    /// What a question counts as, judged by how much moved near the last place that was asked about.
    question_weight: Cell<usize>,
    keeps_going: KeepsGoing<'a>,
}

impl<'a> FreeSpace<'a> {
    pub fn new(input: &'a ReviewInput, most_questions: usize, keeps_going: KeepsGoing<'a>) -> Self {
        let watches = |(id, stretches): &'a (String, Vec<TimeSpan>)| {
            stretches.iter().filter_map(|&stretch| Some((&**input.cast.actor(id)?, stretch)))
        };
        let watched: Vec<_> = input.watched.iter().flat_map(watches).collect();
        let shake = input
            .path
            .as_ref()
            .and_then(|path| Some(path.as_move()?.authored.shake.as_ref()?.centimetres * path.metres_per_unit()));
        Self {
            levels: &input.levels,
            least_metres: input.limits[Limit::Clearance].max(0.02) + shake.unwrap_or(0.0),
            moves: input.levels.iter().any(PlacedLevel::moves)
                || watched.iter().any(|&(actor, own)| actor.moves_within(own)),
            watched,
            most_blocked: Cell::new(1),
            questions_left: Cell::new(most_questions),
            question_weight: Cell::new(1),
            keeps_going,
        }
    }

    /// Whether the work has reached its bound, or has been cancelled.
    pub fn is_spent(&self) -> bool {
        self.questions_left.get() == 0 || self.is_cancelled()
    }

    pub fn is_cancelled(&self) -> bool {
        !(self.keeps_going)()
    }

    fn count(&self, questions: usize) {
        self.questions_left.set(self.questions_left.get().saturating_sub(questions * self.question_weight.get()));
    }

    /// The nearest spot of the level, if there is one within `metres`.
    pub fn nearest(&self, place: DVec3, time: f64, metres: f64) -> Option<DVec3> {
        let scenery = Scenery::around(self.levels, time, place, metres);
        self.question_weight.set(1 + scenery.mover_count() / MOVERS_PER_QUESTION);
        self.count(1);
        scenery.nearest(place, metres)
    }

    /// The distance from the level, or `metres` if it is further than that.
    pub fn clearance(&self, place: DVec3, time: f64, metres: f64) -> f64 {
        self.nearest(place, time, metres).map_or(metres, |spot| spot.distance(place))
    }

    /// Whether `place` is within a solid or under the ground.
    pub fn is_inside(&self, place: DVec3, time: f64) -> bool {
        Survey::of(self.levels, time, place).is_some_and(|survey| survey.confirm().is_some())
    }

    /// Whether a camera at `place` has a surface within `metres` in the direction `forward`.
    pub fn faces_a_wall(&self, place: DVec3, forward: DVec3, time: f64, metres: f64) -> bool {
        Scenery::around(self.levels, time, place, metres).is_hit_within(place, forward, metres)
    }

    pub fn is_watching(&self, seconds: TimeSpan) -> bool {
        self.watched.iter().any(|&(_, watch)| watch.touches(seconds))
    }

    /// Whether a subject that is watched at `time` cannot be seen well from `place`.
    pub fn loses_subject(&self, place: DVec3, time: f64) -> bool {
        self.watched.iter().filter(|(_, watch)| watch.contains(time)).any(|(actor, _)| {
            self.count(3);
            let sight = Sight::from_place(actor, place, time);
            sight.distance() < TOO_CLOSE || sight.is_blocked_beyond(self.levels, self.most_blocked.get(), 5)
        })
    }

    /// Whether the line between two places keeps the least distance from the level, judged by their clearances alone.
    ///
    /// Nothing lies within the ball of its clearance around either end. Where two such balls overlap, the line is at
    /// least as far from anything as the radius of the circle in which they meet.
    pub fn joins(&self, metres_apart: f64, [near, far]: [f64; 2]) -> bool {
        let to_circle = ((metres_apart.powi(2) + near * near - far * far) / (2.0 * metres_apart)).max(0.0);
        let is_between = to_circle < metres_apart;
        near.min(far) >= self.least_metres
            && (!is_between || near * near - to_circle * to_circle >= self.least_metres.powi(2))
    }
}

/// The steps from the middle of a cube of 27 cells to each of the others.
pub fn neighbours() -> impl Iterator<Item = glam::IVec3> + Clone {
    (0..27).filter(|&nth| nth != 13).map(|nth| glam::IVec3::new(nth / 9, nth / 3 % 3, nth % 3) - 1)
}
