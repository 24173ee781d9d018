//! Finds a rough way through the free space, from one anchor of a stretch to the other.
//!
//! This is the A* search on a lattice of places. It always goes on from the place whose cost so far, plus its distance
//! from the goal, is least. A metre costs more near the level, and much more where a watched subject is hidden.
//!
//! A lattice that is fine enough for a window would be too large for a street, so two things keep it small. The step
//! from each place is the largest power of two cells that fits in the room around it, which makes the lattice fine only
//! near surfaces. And the search starts with large cells, and tries smaller ones only while its way is a long detour.
//!
//! Each place is judged at one time: that at which the old shot was abreast of it.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use fnv::FnvHashMap;
use glam::{DMat3, DVec3, IVec3};

use super::free_space::{FreeSpace, neighbours};
use super::stretch::{Side, Stretch};
use crate::math::lerp;

/// One search judges no more places than this.
const MOST_PLACES: usize = 70_000;
/// The distance to the goal counts this much more than the way so far, which finds a nearly best way much sooner.
const HASTE: f64 = 1.2;
/// A way is good enough if its length and its cost are under these multiples of the straight line.
const GOOD_ENOUGH: [f64; 2] = [1.2, 1.42];
const HIDDEN_TOLL: f64 = 12.0;
/// What a metre of climbing or sinking costs on top of its length.
const CLIMB_TOLL: f64 = 0.35;

/// What a metre costs on top for each comfortable gap by which it is above or below the old shot.
const HEIGHT_TOLL: f64 = 0.04;

/// A rough way, as places and their clearances.
pub type Way = Vec<(DVec3, f64)>;

/// A part of a stretch in which the old shot is fairly straight.
struct Leg<'a> {
    space: &'a FreeSpace<'a>,
    stretch: &'a Stretch<'a>,
    side: Option<Side>,
    /// The shares of the stretch at its two ends, and the places there.
    shares: [f64; 2],
    ends: [DVec3; 2],
    /// The step of the first search, in metres.
    coarsest: f64,
}

#[derive(Clone, Copy)]
struct Node {
    /// It is 0 for a place that is out of bounds.
    clearance: f64,
    /// What a metre costs here.
    toll: f64,
    cost: f64,
    parent: IVec3,
    is_done: bool,
}

/// A rough way along `stretch`, which keeps to one `side` of the old way if that is given.
pub fn way_along(stretch: &Stretch<'_>, space: &FreeSpace<'_>, side: Option<Side>) -> Option<Way> {
    let mut way = Way::new();
    for &shares in corners(stretch, space, [0.0, 1.0], 0).array_windows() {
        way.extend(Leg::new(stretch, space, side, shares).best_way()?);
    }
    Some(way)
}

/// Divides a part of a stretch at the open places where it bends most, so that the new way keeps the old one's shape.
fn corners(stretch: &Stretch<'_>, space: &FreeSpace<'_>, shares: [f64; 2], depth: u32) -> Vec<f64> {
    let [from, to] = shares.map(|share| stretch.place_at(share));
    let bulge = |share: f64| {
        let way = stretch.place_at(share) - from;
        way.distance((to - from) * (way.dot(to - from) / from.distance_squared(to).max(1e-12)).clamp(0.0, 1.0))
    };
    let least_bulge = (0.2 * from.distance(to)).max(2.0 * stretch.comfort_metres);
    let mut bends: Vec<_> = (2..=14).map(|step| lerp(shares[0], shares[1], f64::from(step) / 16.0)).collect();
    bends.retain(|&share| depth < 6 && bulge(share) > least_bulge);
    bends.sort_by(|a, b| bulge(*b).total_cmp(&bulge(*a)));
    let is_open = |&share: &f64| {
        let (place, time, room) = (stretch.place_at(share), stretch.time_at(share), 0.8 * stretch.comfort_metres);
        space.nearest(place, time, room).is_none() && !space.loses_subject(place, time) && !space.is_inside(place, time)
    };
    let Some(corner) = bends.into_iter().find(is_open) else { return shares.to_vec() };
    let [before, after] =
        [[shares[0], corner], [corner, shares[1]]].map(|part| corners(stretch, space, part, depth + 1));
    [&before, &after[1..]].concat()
}

impl<'a> Leg<'a> {
    fn new(stretch: &'a Stretch<'a>, space: &'a FreeSpace<'a>, side: Option<Side>, shares: [f64; 2]) -> Self {
        let ends = shares.map(|share| stretch.place_at(share));
        let cell = Self::cell_metres(space);
        let coarsest = cell * (ends[0].distance(ends[1]) / 40.0 / cell).log2().ceil().clamp(1.0, 16.0).exp2();
        Self { space, stretch, side, shares, ends, coarsest }
    }

    /// The finest step, which finds any opening that is four times as wide as the least clearance.
    fn cell_metres(space: &FreeSpace<'_>) -> f64 {
        1.2 * space.least_metres
    }

    fn longest_step(&self) -> f64 {
        2.0 * self.coarsest.max(4.0 * Self::cell_metres(self.space))
    }

    fn share_of(&self, place: DVec3) -> f64 {
        let chord = self.ends[1] - self.ends[0];
        let along = (place - self.ends[0]).dot(chord) / chord.length_squared().max(1e-12);
        lerp(self.shares[0], self.shares[1], along.clamp(0.0, 1.0))
    }

    fn clearance(&self, place: DVec3) -> f64 {
        let reach = (self.longest_step() + self.space.least_metres).max(self.stretch.comfort_metres);
        self.space.clearance(place, self.stretch.time_at(self.share_of(place)), reach * 1.01)
    }

    fn node(&self, place: DVec3) -> Node {
        let (share, comfort) = (self.share_of(place), self.stretch.comfort_metres);
        let offset = place - self.stretch.place_at(share);
        let is_on_side =
            |side| offset.length() <= 1.5 * comfort || Side::of(offset, self.stretch.right_at(share)) == side;
        let clearance = if self.side.is_none_or(is_on_side) { self.clearance(place) } else { 0.0 };
        let is_hidden =
            clearance >= self.space.least_metres && self.space.loses_subject(place, self.stretch.time_at(share));
        let toll = 1.0
            + (HEIGHT_TOLL * offset.y.abs() / comfort).min(0.4)
            + 2.0 * (1.0 - clearance / comfort).max(0.0).powi(2)
            + if is_hidden { HIDDEN_TOLL } else { 0.0 };
        Node { clearance, toll, cost: f64::MAX, parent: IVec3::ZERO, is_done: false }
    }

    /// Whether the line between two places keeps the least clearance. It is halved up to `depth` times to find out.
    fn is_clear(&self, from: (DVec3, f64), to: (DVec3, f64), depth: u32) -> bool {
        let halves = || {
            let middle = from.0.midpoint(to.0);
            let middle = (middle, self.clearance(middle));
            middle.1 >= self.space.least_metres
                && self.is_clear(from, middle, depth - 1)
                && self.is_clear(middle, to, depth - 1)
        };
        self.space.joins(from.0.distance(to.0), [from.1, to.1]) || (depth > 0 && halves())
    }

    fn best_way(&self) -> Option<Way> {
        let straight = self.ends[0].distance(self.ends[1]);
        let is_good = |(way, cost): &(Way, f64)| {
            let metres: f64 = way.array_windows().map(|[from, to]| from.0.distance(to.0)).sum();
            metres < GOOD_ENOUGH[0] * straight && *cost < GOOD_ENOUGH[1] * straight
        };
        // From within a solid, the search runs out of places at once.
        let is_backward = self.space.is_inside(self.ends[1], self.stretch.time_at(self.shares[1]));
        let ends = if is_backward { [self.ends[1], self.ends[0]] } else { self.ends };
        let mut best: Option<(Way, f64)> = None;
        let mut step = self.coarsest;
        while step >= Self::cell_metres(self.space) * 0.99 && !best.as_ref().is_some_and(is_good) {
            let bound = best.as_ref().map_or(f64::MAX, |best| 0.95 * best.1);

            best = self.search(ends, step, bound).or(best);
            // A way that is hundreds of steps long gains nothing from a finer lattice.
            step = if best.is_some() && straight > 200.0 * step { 0.0 } else { step / 2.0 };
        }
        let (mut way, _) = best?;
        if !is_backward {
            way.reverse();
        }
        Some(way)
    }

    /// The way from `goal` back to `start` and its cost, if that is under `bound`. Only near its two ends does it take
    /// steps that are shorter than `least_step`.
    fn search(&self, [start, goal]: [DVec3; 2], least_step: f64, bound: f64) -> Option<(Way, f64)> {
        let cell = Self::cell_metres(self.space);
        let forward = (goal - start).with_y(0.0).normalize_or(DVec3::X);
        let axes = DMat3::from_cols(forward, DVec3::Y, forward.cross(DVec3::Y)) * cell;
        let place_of = |at: IVec3| start + axes * at.as_dvec3();
        let straight = start.distance(goal);
        let longest = if self.side.is_some() { 2.0 * straight + 8.0 } else { 4.0 * straight + 100.0 };
        let end = (goal, self.clearance(goal));

        let mut nodes = FnvHashMap::from_iter([(IVec3::ZERO, Node { cost: 0.0, ..self.node(start) })]);
        let mut waiting = BinaryHeap::from([Reverse((0, [0; 3]))]);
        while let Some(Reverse((_, at))) = waiting.pop() {
            let at = IVec3::from(at);
            let node = *nodes.get(&at)?;
            if nodes.len() > MOST_PLACES || self.space.is_spent() {
                return None;
            } else if std::mem::replace(&mut nodes.get_mut(&at)?.is_done, true) {
                continue;
            }
            let place = place_of(at);
            let near_an_end = place.distance(start).min(place.distance(goal)) / 2.0;
            let room = (node.clearance - self.space.least_metres).max(least_step.min(near_an_end));
            let cells = 1 << (room.min(self.longest_step()) * 1.001 / cell).log2().max(0.0) as u32;
            if place.distance(goal) <= 2.0 * cell * f64::from(cells) && self.is_clear((place, node.clearance), end, 4) {
                let chain = std::iter::successors(Some(at), |at| (*at != IVec3::ZERO).then(|| nodes[at].parent));
                let way = [end].into_iter().chain(chain.map(|at| (place_of(at), nodes[&at].clearance)));
                return Some((way.collect(), node.cost + place.distance(goal)));
            }
            let middle = (at.as_dvec3() / f64::from(cells)).round().as_ivec3() * cells;
            for next_at in neighbours().chain([IVec3::ZERO]).map(|step| middle + step * cells) {
                let next_place = place_of(next_at);
                let (metres, left) = (place.distance(next_place), next_place.distance(goal));
                if node.cost + metres + left >= bound || next_place.distance(start) + left > longest {
                    continue;
                }
                let next = nodes.entry(next_at).or_insert_with(|| self.node(next_place));
                let cost =
                    node.cost + metres * node.toll.midpoint(next.toll) + CLIMB_TOLL * (next_place.y - place.y).abs();
                if !next.is_done && cost < next.cost && self.space.joins(metres, [node.clearance, next.clearance]) {
                    (next.cost, next.parent) = (cost, at);
                    // Positive floats sort as their bits do.
                    waiting.push(Reverse(((cost + HASTE * left).to_bits(), next_at.to_array())));
                }
            }
        }
        None
    }
}
