//! The plan of the town: its scale, what each lot is for, and where the route needs room.
//!
//! Coordinates here are the scene's own. A lot is one unit square, and the ground is at height 0.

use std::collections::{HashMap, HashSet};

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::Setting;
use crate::camera::Pose;
use crate::viewer::math::{Bounds, hash_to_unit};

/// A lot's column and row.
pub type Lot = [i32; 2];

/// The four lots beside a lot.
pub const SIDES: [Lot; 4] = [[1, 0], [0, 1], [-1, 0], [0, -1]];
/// The water's height under a canal's quays.
pub const WATER_LEVEL: f64 = -0.12;
/// How many lots the plan reaches beyond the route.
const REACH: i32 = 9;
/// The width of a real house.
const HOUSE_METRES: f64 = 7.0;
/// The route is stored as points that are about this far apart.
const GRAIN: f64 = 1.0 / 24.0;
/// Above this height the route passes over the roofs, and needs no street.
const ROOFTOPS: f64 = 2.8;
/// How many rings of houses stand around the streets.
const TOWN_RINGS: i32 = 3;
/// A route stays above the first height. One that stays above the second has nothing to do with the ground.
const LEAST_HEIGHT: f64 = 0.02;
const HIGHEST_FLOOR: f64 = 4.0;
/// A plan grows for a route that stays within this many lots of its middle.
const FARTHEST: f64 = 64.0;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Use {
    /// Water or paving, under the route.
    Open,
    /// Built on, this many lots from the route.
    Town(u8),
    Fields,
}

#[derive(Clone)]
pub struct Site {
    pub setting: Setting,
    pub origin: DVec3,
    pub unit_metres: f64,
    /// The plan holds the lots from minus these up to these.
    pub half_size: Lot,
    /// The camera poses in the world that figures are placed in front of.
    pub lookouts: Vec<Pose>,
    /// The middle of each bridge that has been built on this site.
    pub bridges: Vec<DVec3>,
    /// The lots along the route, from which the town spreads.
    streets: HashMap<Lot, Use>,
    uses: Vec<Use>,
    route: HashMap<Lot, Vec<DVec3>>,
    solids: HashMap<Lot, Vec<Bounds>>,
}

pub fn lot_at(point: DVec3) -> Lot {
    [point.x.floor() as i32, point.z.floor() as i32]
}

pub fn centre(lot: Lot) -> DVec3 {
    DVec3::new(f64::from(lot[0]) + 0.5, 0.0, f64::from(lot[1]) + 0.5)
}

pub fn beside(lot: Lot, side: Lot) -> Lot {
    [lot[0] + side[0], lot[1] + side[1]]
}

/// A repeatable pseudo-random number from 0 up to 1 for a lot. Each decision about the lot passes a different
/// `question`, and so gets an independent number.
pub fn chance(lot: Lot, question: i32) -> f64 {
    hash_to_unit([lot[0], lot[1], question])
}

pub fn pick<T: Copy>(choices: &[T], lot: Lot, question: i32) -> T {
    choices[(chance(lot, question) * choices.len() as f64) as usize]
}

fn lots_near(bounds: &Bounds, margin: f64) -> impl Iterator<Item = Lot> + use<> {
    let min = lot_at(bounds.min - margin);
    let max = lot_at(bounds.max + margin);
    (min[1]..=max[1]).flat_map(move |row| (min[0]..=max[0]).map(move |column| [column, row]))
}

fn length(route: &[DVec3]) -> f64 {
    route.windows(2).map(|pair| pair[0].distance(pair[1])).sum()
}

/// Chooses the scene's unit, which is a house's width, in metres. It is small enough that passing houses show the
/// camera's speed, and large enough that the town needs few lots.
fn choose_unit(route: &[DVec3], bounds: &Bounds, setting: Setting) -> f64 {
    let mut sides = bounds.size().to_array();
    sides.sort_by(f64::total_cmp);
    let across = bounds.size().length();
    // Far from the origin, `f64` itself cannot tell much smaller lengths apart.
    let precision = bounds.min.abs().max(bounds.max.abs()).max_element() * 1e-11;
    let least = (across / 110.0).max(length(route) / 50_000.0).max(sides[1] / 45.0).max(precision);
    match setting {
        Setting::Square => least.max(HOUSE_METRES),
        Setting::Canal if across < 1e-12 => least.max(HOUSE_METRES),
        Setting::Canal => least.max((across / 9.0).min(sides[1] * 0.45)),
    }
}

impl Site {
    pub fn survey(route: &[DVec3], lookouts: &[Pose], setting: Setting) -> Self {
        let bounds = Bounds::around(route.iter().copied().chain(lookouts.iter().map(|pose| pose.position)));
        let unit_metres = choose_unit(route, &bounds, setting);
        // A path in real units was most likely drawn over a floor at height 0.
        let has_floor = setting == Setting::Square && (0.025..HIGHEST_FLOOR).contains(&(bounds.min.y / unit_metres));
        let ground = if has_floor { 0.0 } else { bounds.min.y - 0.24 * unit_metres };
        let half_size = (bounds.size().xz() / unit_metres / 2.0).to_array().map(|half| half as i32 + REACH);
        let mut site = Self {
            setting,
            origin: bounds.centre().with_y(ground),
            unit_metres,
            half_size,
            lookouts: lookouts.to_vec(),
            bridges: Vec::new(),
            streets: HashMap::new(),
            uses: Vec::new(),
            route: HashMap::new(),
            solids: HashMap::new(),
        };
        for point in site.add_to_route(route, lookouts) {
            site.clear_street(point);
        }
        if setting == Setting::Square {
            site.widen_square(&bounds, lookouts);
        }
        site.spread_town();
        site
    }

    /// Whether [`with_way_for`](Self::with_way_for) can take `route`, and gives a town of about the scale and with
    /// about the ground that a new survey would.
    pub fn suits(&self, route: &[DVec3]) -> bool {
        let bounds = Bounds::around(route.iter().copied());
        let [min, max] = [bounds.min, bounds.max].map(|corner| self.local(corner));
        (0.5..2.0).contains(&(choose_unit(route, &bounds, self.setting) / self.unit_metres))
            && (LEAST_HEIGHT.next_up()..HIGHEST_FLOOR).contains(&min.y)
            && min.abs().max(max.abs()).xz().max_element() < FARTHEST
    }

    /// The same plan, with room for `route` as well as for every earlier one, so that an undo changes nothing. Streets
    /// are opened only where the route leaves those that there are.
    pub fn with_way_for(&self, route: &[DVec3]) -> Self {
        let mut site = self.clone();
        for point in site.add_to_route(route, &[]) {
            let lot = lot_at(point);
            site.half_size = [0, 1].map(|axis| site.half_size[axis].max(lot[axis].abs() + TOWN_RINGS + 2));
            if !self.is_open(lot) && (point.y < ROOFTOPS || self.use_of(lot) == Use::Fields) {
                site.clear_street(point);
            }
        }
        site.spread_town();
        site
    }

    /// Stores points along `route` and at `lookouts`, one for each grain that had none, and returns them.
    fn add_to_route(&mut self, route: &[DVec3], lookouts: &[Pose]) -> Vec<DVec3> {
        let grain = |point: &DVec3| (*point / GRAIN).floor().to_array().map(|part| part as i32);
        let mut seen: HashSet<_> = self.route.values().flatten().map(grain).collect();
        let points = self.trace(route).chain(lookouts.iter().map(|pose| self.local(pose.position)));
        let points: Vec<_> = points.filter(|point| seen.insert(grain(point))).collect();
        for &point in &points {
            self.route.entry(lot_at(point)).or_default().push(point);
        }
        points
    }

    pub fn local(&self, world: DVec3) -> DVec3 {
        (world - self.origin) / self.unit_metres
    }

    /// Points along `route`, no more than a grain apart.
    fn trace(&self, route: &[DVec3]) -> impl Iterator<Item = DVec3> {
        route.iter().zip(route.iter().skip(1).chain(route.last())).flat_map(|(&from, &to)| {
            let from = self.local(from);
            let to = self.local(to);
            let steps = (from.distance(to) / GRAIN) as usize + 1;
            (0..steps).map(move |step| from.lerp(to, step as f64 / steps as f64))
        })
    }

    fn index(&self, [column, row]: Lot) -> Option<usize> {
        let [columns, rows] = self.half_size;
        let is_inside = (-columns..columns).contains(&column) && (-rows..rows).contains(&row);
        is_inside.then(|| ((row + rows) * 2 * columns + column + columns) as usize)
    }

    pub fn use_of(&self, lot: Lot) -> Use {
        self.index(lot).map_or(Use::Fields, |index| self.uses[index])
    }

    pub fn is_open(&self, lot: Lot) -> bool {
        self.use_of(lot) == Use::Open
    }

    pub fn lots(&self) -> impl Iterator<Item = Lot> + use<> {
        let [columns, rows] = self.half_size;
        (-rows..rows).flat_map(move |row| (-columns..columns).map(move |column| [column, row]))
    }

    fn assign(&mut self, lot: Lot, purpose: Use) {
        let own = self.streets.entry(lot).or_insert(purpose);
        if *own != Use::Open {
            *own = purpose;
        }
    }

    fn clear_street(&mut self, point: DVec3) {
        let margin = if self.setting == Setting::Canal { 0.4 } else { 0.7 };
        let purpose = if point.y < ROOFTOPS { Use::Open } else { Use::Town(1) };
        for lot in lots_near(&Bounds::around([point]), margin) {
            self.assign(lot, purpose);
        }
    }

    /// Opens the ground in front of each lookout. If the route is small enough to fit one square, all the ground within
    /// its bounds is opened too.
    fn widen_square(&mut self, bounds: &Bounds, lookouts: &[Pose]) {
        let whole = Bounds { min: self.local(bounds.min), max: self.local(bounds.max) };
        if whole.size().xz().cmple(DVec2::splat(8.0)).all() {
            for lot in lots_near(&whole, 1.0) {
                self.assign(lot, Use::Open);
            }
        }
        for pose in lookouts {
            self.clear_street(self.local(pose.position) + pose.forward.with_y(0.0) * 1.2);
        }
    }

    /// Grows the town outward from its streets, a ring at a time, to a ragged edge.
    fn spread_town(&mut self) {
        self.uses = self.lots().map(|lot| self.streets.get(&lot).copied().unwrap_or(Use::Fields)).collect();
        for ring in 1..=TOWN_RINGS {
            let is_reached = |&lot: &Lot| {
                let is_settled = |near: Lot| self.use_of(near) != Use::Fields;
                !is_settled(lot)
                    && lots_near(&Bounds::around([centre(lot)]), 1.0).any(is_settled)
                    && (ring < TOWN_RINGS || chance(lot, 0) < 0.7)
            };
            let reached: Vec<_> = self.lots().filter(is_reached).filter_map(|lot| self.index(lot)).collect();
            for index in reached {
                self.uses[index] = Use::Town(ring as u8);
            }
        }
    }

    /// Whether the route stays about `margin` away from `bounds`.
    pub fn is_clear(&self, bounds: &Bounds, margin: f64) -> bool {
        let mut near = lots_near(bounds, margin).filter_map(|lot| self.route.get(&lot)).flatten();
        near.all(|&point| bounds.distance_to(point) > margin)
    }

    /// Stores the boxes of what was built, which [`admits`](Self::admits) checks a changed route against.
    pub fn set_solids(&mut self, solids: Vec<Bounds>) {
        self.solids = HashMap::new();
        for solid in solids {
            for lot in lots_near(&solid, GRAIN) {
                self.solids.entry(lot).or_default().push(solid);
            }
        }
    }

    pub fn admits(&self, route: &[DVec3]) -> bool {
        let has_room = |point: DVec3| {
            let mut near = self.solids.get(&lot_at(point)).into_iter().flatten();
            point.y > LEAST_HEIGHT
                && self.use_of(lot_at(point)) != Use::Fields
                && near.all(|solid| solid.distance_to(point) > GRAIN)
        };
        length(route) / self.unit_metres < 100_000.0 && self.trace(route).all(has_room)
    }
}
