//! A route is the position of a camera in the world over time, stored as a chain of cubics. The collision checks work
//! on routes, so they treat a path and a player with an offset alike.

use glam::DVec3;

use crate::camera::CameraPath;
use crate::math::Cubic;
use crate::viewer::math::{TimeSpan, bisect};
use crate::viewer::motion::{Played, segments};

/// A curve that is not a cubic is approximated by cubics to within this many metres.
const FOLLOWED_WITHIN: f64 = 1e-4;
/// Two pieces that are further apart than this have a cut between them.
const LEAST_JUMP_METRES: f64 = 1e-3;

#[derive(Clone, Copy, Debug)]
pub struct Piece {
    pub seconds: TimeSpan,
    pub curve: Cubic,
}

impl Piece {
    fn standing(place: DVec3, seconds: TimeSpan) -> Self {
        Self { seconds, curve: Cubic::line(place, place) }
    }

    pub fn time(&self, u: f64) -> f64 {
        self.seconds.lerp(u)
    }

    pub fn part(&self, from: f64, to: f64) -> Self {
        Self { seconds: TimeSpan::new(self.time(from), self.time(to)), curve: self.curve.part(from, to) }
    }

    pub fn parameter(&self, time: f64) -> f64 {
        Some(self.seconds.share_at(time)).filter(|u| !u.is_nan()).unwrap_or(0.0).clamp(0.0, 1.0)
    }
}

pub struct Route {
    /// The pieces in order of time. There is at least one. At a cut, one piece ends away from where the next starts.
    pub pieces: Vec<Piece>,
    /// Whether the route continues from its end into its start without a cut.
    pub is_closed: bool,
}

impl Route {
    /// The route of a camera that stays in one place for `seconds`.
    pub fn standing(place: DVec3, seconds: f64) -> Self {
        Self { pieces: vec![Piece::standing(place, TimeSpan::new(0.0, seconds))], is_closed: false }
    }

    /// Straight lines through two or more places, each with its time.
    pub fn through(places: &[(f64, DVec3)]) -> Self {
        let piece = |&[(start, from), (end, to)]: &[(f64, DVec3); 2]| Piece {
            seconds: TimeSpan::new(start, end),
            curve: Cubic::line(from, to),
        };
        Self { pieces: places.array_windows().map(piece).collect(), is_closed: false }
    }

    /// The whole duration of `path`, with the waits before its first point and after its last.
    pub fn of(path: &dyn CameraPath) -> Self {
        let duration = path.duration_seconds();
        let in_world = |curve: Cubic| curve.mapped(|vector| path.world_position(vector), DVec3::ZERO);
        let played = segments::played(path).filter(|played| played.segment.start_seconds < duration);
        let moving = played.flat_map(|Played { segment, until, is_cut, .. }| {
            let whole = Piece {
                seconds: TimeSpan::new(segment.start_seconds, segment.end_seconds),
                curve: in_world(segment.curve),
            };
            let pieces = if is_cut {
                let end = |u: f64| Piece::standing(whole.curve.value(u), TimeSpan::instant(whole.time(u)));
                [Some(end(0.0)), (until == 1.0).then(|| end(1.0))]
            } else {
                [Some(if until < 1.0 { whole.part(0.0, until) } else { whole }), None]
            };
            pieces.into_iter().flatten()
        });
        let wait = |index: usize, seconds: TimeSpan| {
            let place = path.world_position(path.point(index).1);
            seconds.lasts().then(|| Piece::standing(place, seconds))
        };
        let last = path.segment(path.segment_count() - 1).end_seconds;
        let pieces: Vec<_> = (wait(0, TimeSpan::new(0.0, path.point(0).0.min(duration))).into_iter())
            .chain(moving)
            .chain(wait(path.point_count() - 1, TimeSpan::new(last, duration)))
            .collect();
        let is_closed = path.is_looping() && pieces[0].curve.start.distance(pieces[pieces.len() - 1].curve.end) < 1e-3;
        Self { pieces, is_closed }
    }

    /// The runs of pieces between its cuts.
    pub fn shots(&self) -> impl Iterator<Item = &[Piece]> {
        self.pieces.chunk_by(|a, b| a.curve.end.distance(b.curve.start) <= LEAST_JUMP_METRES)
    }

    pub fn position(&self, time: f64) -> DVec3 {
        let piece = &self.pieces[self.pieces.partition_point(|piece| piece.seconds.start <= time).max(1) - 1];
        piece.curve.value(piece.parameter(time))
    }

    /// The direction from where the route is at `time` to where it first gets `metres` away from there, later for a
    /// `sign` of 1 and earlier for −1. `None` if it never does.
    pub fn direction_from(&self, time: f64, sign: f64, metres: f64) -> Option<DVec3> {
        let place = self.position(time);
        let way = |seconds: f64| self.position(time + sign * seconds) - place;
        let far = (-40..52).map(|power| 2_f64.powi(power)).find(|&seconds| way(seconds).length() >= metres)?;
        way(bisect(far, far / 2.0, 30, |seconds| way(seconds).length() >= metres)).try_normalize()
    }

    pub fn moved(mut self, by: DVec3) -> Self {
        for piece in self.pieces.iter_mut() {
            piece.curve = piece.curve.mapped(|vector| vector, by);
        }
        self
    }

    /// Adds an `offset` that depends on the time. Each piece is fitted with a cubic, and halved until the fit is close
    /// enough. Where the offset jumps, the route jumps too.
    pub fn displaced(self, offset: impl Fn(f64) -> DVec3) -> Self {
        let mut pieces = Vec::new();
        let mut waiting: Vec<_> = self.pieces.iter().rev().map(|&piece| (piece, 0)).collect();
        while let Some((piece, depth)) = waiting.pop() {
            // Sample just before the piece's end, because the camera may face another way in the next piece.
            let exact = |u: f64| {
                piece.curve.value(u) + offset(piece.time(u).min(piece.seconds.end.next_down()).max(piece.seconds.start))
            };
            let curve = Cubic::through([0.0, 1.0, 2.0, 3.0].map(|third| exact(third / 3.0)));
            let within = FOLLOWED_WITHIN.max(curve.reach() * 1e-7);
            if [0.13, 0.5, 0.87].iter().all(|&u| curve.value(u).distance(exact(u)) <= within) {
                pieces.push(Piece { curve, ..piece });
            } else if depth < 24 && pieces.len() < 4_000_000 {
                waiting.extend([piece.part(0.5, 1.0), piece.part(0.0, 0.5)].map(|half| (half, depth + 1)));
            }
        }
        if pieces.is_empty() { self } else { Self { pieces, ..self } }
    }

    /// The route of a player who rides `ahead` seconds ahead of the playhead. Its times are those of the playhead.
    pub fn ahead(self, ahead: f64, path: &dyn CameraPath) -> Self {
        let duration = path.duration_seconds();
        let between = |from: f64, to: f64, shift: f64| {
            let within = self.pieces.iter().filter(move |piece| piece.seconds.overlaps(TimeSpan::new(from, to)));
            within.map(move |piece| {
                let part = piece.part(piece.parameter(from), piece.parameter(to));
                Piece { seconds: part.seconds.map(|time| time + shift), ..part }
            })
        };
        let pieces: Vec<_> = if path.is_looping() {
            let start = ahead.rem_euclid(duration);
            between(start, duration, -start).chain(between(0.0, start, duration - start)).collect()
        } else {
            // A player who is behind waits at the start, and a player who is ahead waits at the end.
            let waited = ahead.abs().min(duration);
            let wait = |at: f64, from: f64| Piece::standing(self.position(at), TimeSpan::new(from, from + waited));
            let riding = between(ahead.max(0.0), duration + ahead.min(0.0), -ahead).filter(|_| waited < duration);
            let before = (ahead < 0.0).then(|| wait(0.0, 0.0));
            before.into_iter().chain(riding).chain((ahead > 0.0).then(|| wait(duration, duration - waited))).collect()
        };
        if pieces.is_empty() {
            Self::standing(self.position(duration), duration)
        } else {
            Self { pieces, is_closed: self.is_closed || (path.is_looping() && ahead.rem_euclid(duration) > 0.0) }
        }
    }
}
