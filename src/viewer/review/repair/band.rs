//! Turns a rough way into a smooth one that keeps well away from the level, as a stretched elastic band would.
//!
//! The band is a row of evenly spaced beads. In each round, every bead gets a ball that is known to be free: its centre
//! is the bead pushed away from the nearest surfaces, and its radius leaves a comfortable gap. The beads then go to the
//! smoothest row that stays within the balls (convex elastic smoothing; Zhu, Schmerling and Pavone, 2015).
//!
//! What is made smooth is each bead's offset from the old shot, so the new way keeps the old one's shape where it can.
//! The offsets minimise the sum of their squared first and second differences. A spring pulls each bead toward its
//! ball's centre, which leaves a banded linear system. Each spring is then stiffened or slackened by how far out its
//! bead is, until only the balls that matter pull at all.

use glam::DVec3;

use super::free_space::FreeSpace;
use super::search::Way;
use super::stretch::{Guide, Post, Stretch};
use crate::viewer::math::running_lengths;

const ROUNDS: u32 = 12;
const SPRING_ROUNDS: u32 = 60;
const MOST_BEADS: f64 = 1200.0;
/// A bend is spread over about the way that the camera travels in this time.
const BEND_SECONDS: f64 = 0.8;
/// The share of the room in a narrow place that is kept as a gap.
const KEPT_SHARE: f64 = 0.7;

#[derive(Clone, Copy)]
struct Ball {
    centre: DVec3,
    radius: f64,
}

/// `count` + 1 places at even distances along the lines between `places`.
fn evenly(places: &[DVec3], count: usize) -> Vec<DVec3> {
    let distances = running_lengths(places);
    let place = |nth: usize| {
        let distance = distances[places.len() - 1] * nth as f64 / count as f64;
        let next = distances.partition_point(|&own| own < distance).clamp(1, places.len() - 1);
        places[next - 1].move_towards(places[next], distance - distances[next - 1])
    };
    (0..=count).map(place).collect()
}

/// The four directions across a way that runs `along`.
fn across(along: DVec3) -> [DVec3; 4] {
    let right = along.cross(DVec3::Y).normalize_or(DVec3::Z);
    let up = right.cross(along);
    [right, -right, up, -up]
}

/// A ball of free space around a bead. `comfort` is the gap that it should leave.
fn free_ball(space: &FreeSpace<'_>, bead: DVec3, along: DVec3, time: f64, comfort: f64) -> Ball {
    let roomy = 2.0 * comfort;
    let measure = |place: DVec3| {
        let spot = space.nearest(place, time, roomy);
        (place, spot.map_or(roomy, |spot| spot.distance(place)), spot.map_or(DVec3::ZERO, |spot| place - spot))
    };
    let (mut centre, mut clearance, mut away) = measure(bead);
    let mut reach = 1.0;
    for _ in 0..6 {
        // A push along the way would lead out of a doorway, and leave it with no bead.
        let push = away.reject_from_normalized(along) / clearance;
        if clearance > 0.95 * roomy || push.length() < 0.55 || !push.is_finite() {
            break;
        }
        let metres = (roomy - clearance).min(clearance) * reach;
        let tried = measure(centre + push.normalize() * metres);
        if tried.1 > clearance + 0.5 * metres { (centre, clearance, away) = tried } else { reach *= 0.4 }
    }
    let gap = comfort.min(KEPT_SHARE * clearance).max(1.15 * space.least_metres);
    // A bead that had to jump far in one round would put a kink in the band.
    let gentle = (centre.distance(bead) - 0.15 * gap).min(clearance - space.least_metres);
    Ball { centre, radius: (clearance - gap).max(gentle).max(0.01 * comfort) }
}

/// The sum of the directions in which a step of `metres` from `place` loses a subject, if any does.
fn toward_shadow(space: &FreeSpace<'_>, place: DVec3, along: DVec3, time: f64, metres: f64) -> Option<DVec3> {
    across(along).into_iter().filter(|&way| space.loses_subject(place + way * metres, time)).reduce(|a, b| a + b)
}

/// Narrows a `ball` so that it also keeps `margin` metres from the places where a subject is hidden.
fn seeing_ball(space: &FreeSpace<'_>, ball: Ball, (bead, along, time): (DVec3, DVec3, f64), margin: f64) -> Ball {
    let reach = ball.radius + ball.centre.distance(bead) + margin;
    if space.loses_subject(bead, time) || toward_shadow(space, bead, along, time, reach.min(3.0 * margin)).is_none() {
        return ball;
    }
    let radius = ball.radius.min(0.4 * margin);
    let wanted =
        bead - toward_shadow(space, bead, along, time, margin).unwrap_or_default().normalize_or_zero() * 1.2 * radius;
    Ball { centre: ball.centre.move_towards(wanted, ball.radius - radius), radius }
}

/// Solves a symmetric system whose row `i` has `bands[i]` in the columns `i`, `i + 1` and `i + 2`, by elimination.
fn solve(mut bands: Vec<[f64; 3]>, mut values: Vec<DVec3>) -> Vec<DVec3> {
    let count = values.len();
    for row in 0..count {
        let (own, value) = (bands[row], values[row]);
        for below in (1..=2).filter(|below| row + below < count) {
            let factor = own[below] / own[0];
            (below..3).for_each(|column| bands[row + below][column - below] -= factor * own[column]);
            values[row + below] -= factor * value;
        }
    }
    for row in (0..count).rev() {
        let known: DVec3 = (1..=2).filter_map(|next| Some(*values.get(row + next)? * bands[row][next])).sum();
        values[row] = (values[row] - known) / bands[row][0];
    }
    values
}

/// The bands of the system that measures how unsmooth a row of `count` offsets is. At an end that `is_joined` to more
/// of the shot, the offsets also have to start out level.
fn roughness(count: usize, stiffness: f64, is_joined: [bool; 2]) -> Vec<[f64; 3]> {
    let mut bands = vec![[0.0; 3]; count];
    for (difference, weight) in [(&[-1.0, 1.0][..], 1.0), (&[1.0, -2.0, 1.0], stiffness)] {
        for first in 0..=count - difference.len() {
            for (row, factor) in difference.iter().enumerate() {
                for (band, other) in difference[row..].iter().enumerate() {
                    bands[first + row][band] += weight * factor * other;
                }
            }
        }
    }
    for (bead, _) in [1, count - 2].into_iter().zip(is_joined).filter(|end| end.1) {
        bands[bead][0] += stiffness;
    }
    bands
}

/// The smoothest offsets that lie within `balls`. The first and the last are 0.
fn smoothest(roughness: &[[f64; 3]], balls: &[Ball]) -> Vec<DVec3> {
    let last = balls.len() - 1;
    let mut springs = vec![roughness[last / 2][0]; last + 1];
    let mut offsets = Vec::new();
    for _ in 0..SPRING_ROUNDS {
        (springs[0], springs[last]) = (1e15, 1e15);
        let bands = roughness.iter().zip(&springs).map(|(&[own, next, other], spring)| [own + spring, next, other]);
        offsets =
            solve(bands.collect(), balls.iter().zip(&springs).map(|(ball, spring)| ball.centre * spring).collect());
        for ((spring, offset), ball) in springs.iter_mut().zip(&offsets).zip(balls) {
            *spring *= (offset.distance(ball.centre) / ball.radius).clamp(0.5, 4.0);
        }
    }
    offsets.into_iter().zip(balls).map(|(offset, ball)| ball.centre.move_towards(offset, ball.radius)).collect()
}

/// The smooth guide that goes round everything on the same side as `way` does.
pub fn relaxed(stretch: &Stretch<'_>, space: &FreeSpace<'_>, way: &Way) -> Guide {
    let comfort = stretch.comfort_metres;
    let rough: Vec<_> = way.iter().map(|&(place, _)| place).collect();
    let metres: f64 = rough.array_windows().map(|[from, to]| from.distance(*to)).sum();
    let narrowest = way.iter().map(|&(_, clearance)| clearance).fold(comfort, f64::min).max(space.least_metres);
    let count = (metres / (0.8 * narrowest)).clamp(16.0, MOST_BEADS) as usize;
    let share = |bead: usize| bead as f64 / count as f64;
    let old: Vec<_> = (0..=count).map(|bead| stretch.place_at(share(bead))).collect();

    // The gap grows gradually from what each anchor has.
    let at_anchors = [way[0].1, way[way.len() - 1].1];
    let gap = |bead: usize| {
        comfort.min(at_anchors[0] + 0.2 * metres * share(bead)).min(at_anchors[1] + 0.2 * metres * share(count - bead))
    };
    let bend = (BEND_SECONDS / stretch.seconds.length()).max(1.5 / metres).min(0.5) * count as f64;
    let is_joined = stretch.seconds.ends().map(|time| stretch.path.curve.speed_at(time) > 0.0);
    let is_inner =
        stretch.keys.map(|key| stretch.path.curve.span.is_closed || (key > 0 && key + 1 < stretch.path.keys().len()));
    let roughness = roughness(count + 1, bend * bend, [0, 1].map(|end| is_joined[end] && is_inner[end]));
    let margin = 0.6 * comfort;

    let mut beads = evenly(&rough, count);
    let heading = |beads: &[DVec3], bead: usize| {
        (beads[(bead + 1).min(count)] - beads[bead.saturating_sub(1)]).normalize_or(DVec3::X)
    };
    for _ in (0..ROUNDS).take_while(|&round| !space.is_cancelled() && (round < 2 || !space.is_spent())) {
        let ball = |bead: usize| {
            let (place, along, time) = (beads[bead], heading(&beads, bead), stretch.time_at(share(bead)));
            if bead == 0 || bead == count {
                return Ball { centre: DVec3::ZERO, radius: f64::MIN_POSITIVE };
            }
            let ball =
                seeing_ball(space, free_ball(space, place, along, time, gap(bead)), (place, along, time), margin);
            Ball { centre: ball.centre - old[bead], ..ball }
        };
        let offsets = smoothest(&roughness, &Vec::from_iter((0..=count).map(ball)));
        beads = evenly(&Vec::from_iter(offsets.iter().zip(&old).map(|(offset, old)| offset + old)), count);
    }
    let post = |bead: usize| {
        let post = stretch.post(space, stretch.time_at(share(bead)), beads[bead]);
        let shadow = toward_shadow(space, post.place, heading(&beads, bead), post.time, post.slack + 0.4 * margin);
        Post { slack: if shadow.is_some() { post.slack.min(0.6 * margin) } else { post.slack }, ..post }
    };
    Guide { keys: stretch.keys, posts: (0..=count).map(post).collect(), is_timed: false }
}
