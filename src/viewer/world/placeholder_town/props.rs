//! The placeholder town's props: small objects near the route, which pass quickly and so show the camera's speed.

use std::f64::consts::PI;

use glam::{DVec2, DVec3};

use super::Setting;
use super::mesh::{Mesh, Paint, upright};
use super::site::{Lot, SIDES, Site, Use, WATER_LEVEL, beside, centre, chance, lot_at, pick};
use crate::viewer::math::Bounds;
use crate::viewer::world::Role;

/// The clearance between the route and any prop.
const MARGIN: f64 = 0.15;
const FIGURE_METRES: f64 = 1.8;
pub(super) const SKIN: u32 = 0xD9_A884;
const STONE: Paint = Paint::tiles(0xA8_9C88, 0xE2_D6BE, DVec2::new(0.14, 0.07), 0.2);
const BRIGHT: [u32; 5] = [0xD8_4C3E, 0x2F_6FC0, 0xF0_B430, 0x2E_9C7E, 0xF2_EEE4];

/// Returns the places of the bridges, including any that an earlier town had.
pub fn scatter(site: &Site, mesh: &mut Mesh) -> Vec<DVec3> {
    for lot in site.lots() {
        match site.use_of(lot) {
            Use::Open => line_edges(site, mesh, lot),
            Use::Fields if chance(lot, 30) < 0.07 && is_near_town(site, lot) => {
                let spot = centre(lot) + DVec3::new(chance(lot, 31) - 0.5, 0.0, chance(lot, 32) - 0.5) * 0.5;
                tree(site, mesh, spot, 1.1 + 0.7 * chance(lot, 33), Role::Inland);
            }
            _ => {}
        }
    }
    match site.setting {
        Setting::Canal => bridges(site, mesh),
        Setting::Square => {
            monument(site, mesh);
            figures(site, mesh);
            Vec::new()
        }
    }
}

fn is_near_town(site: &Site, lot: Lot) -> bool {
    SIDES.iter().any(|side| site.use_of(beside(lot, side.map(|step| step * 3))) != Use::Fields)
}

/// Trees and banners on the walks round an open lot, and boats or crates beside them.
fn line_edges(site: &Site, mesh: &mut Mesh, lot: Lot) {
    for (question, side) in (40..).step_by(4).zip(SIDES).filter(|&(_, side)| !site.is_open(beside(lot, side))) {
        let outward = centre(beside(lot, side)) - centre(lot);
        let along = outward.cross(DVec3::Y);
        let colour = pick(&BRIGHT, lot, question);
        let on_walk = centre(lot) + outward * 0.57 + along * 0.3;
        match chance(lot, question + 1) {
            ..0.4 => tree(site, mesh, on_walk, 0.5 + 0.15 * chance(lot, question + 2), Role::Waterside),
            ..0.65 => banner(site, mesh, on_walk, -outward, colour),
            _ => {}
        }
        let inside = centre(lot) + outward * 0.38 - along * 0.15;
        match (site.setting, chance(lot, question + 3)) {
            (Setting::Canal, ..0.4) => boat(site, mesh, inside.with_y(WATER_LEVEL), along, colour),
            (Setting::Square, ..0.35) => crates(site, mesh, inside, along),
            _ => {}
        }
    }
}

pub fn tree(site: &Site, mesh: &mut Mesh, foot: DVec3, height: f64, role: Role) {
    if mesh.claim(site, role, upright(foot, height * 0.3, height), MARGIN) {
        let lot = lot_at(foot);
        let leaves = Paint::plain(pick(&[0x5E_8C3E, 0x74_9C42, 0x4C_7C44, 0x94_A642], lot, 34));
        let scaled = |(radius, level): (f64, f64)| (radius * height, level * height);
        mesh.lathe(foot, &[(0.03, 0.0), (0.022, 0.36)].map(scaled), 3, 0.0, Paint::plain(0x6A_4E3A));
        let crown = [(0.0, 0.3), (0.29, 0.48), (0.22, 0.8), (0.0, 1.0)];
        mesh.lathe(foot, &crown.map(scaled), 5, chance(lot, 35), leaves);
    }
}

fn banner(site: &Site, mesh: &mut Mesh, foot: DVec3, toward: DVec3, colour: u32) {
    if mesh.claim(site, Role::Waterside, upright(foot, 0.12, 0.72), MARGIN) {
        mesh.lathe(foot, &[(0.011, 0.0), (0.008, 0.72)], 3, 0.0, Paint::plain(0x3A_3C44));
        let near = foot.with_y(0.42);
        let far = foot.with_y(0.42) + toward * 0.11;
        mesh.wall(near, far, 0.28, Paint::plain(colour));
        mesh.wall(far, near, 0.28, Paint::plain(colour));
    }
}

fn boat(site: &Site, mesh: &mut Mesh, middle: DVec3, along: DVec3, colour: u32) {
    let across = along.cross(DVec3::Y);
    let outline = [(0.3, 0.0), (0.14, -0.075), (-0.24, -0.065), (-0.24, 0.065), (0.14, 0.075)];
    let ring =
        |size: f64, height: f64| outline.map(|(l, w)| middle + (along * l + across * w) * size + DVec3::Y * height);
    let keel = ring(0.8, 0.0);
    let deck = ring(1.0, 0.055);
    let cabin = upright(middle + DVec3::Y * 0.055 - along * 0.06, 0.045, 0.055);
    if mesh.claim(site, Role::Waterside, Bounds::around(deck.into_iter().chain([middle, cabin.max])), MARGIN) {
        for (this, next) in (0..5).map(|corner| (corner, (corner + 1) % 5)) {
            mesh.face(&[keel[this], keel[next], deck[next], deck[this]], Paint::plain(colour));
        }
        mesh.face(&deck, Paint::plain(0xC8_A070));
        mesh.block(cabin, Paint::plain(0xF2_EEE4));
    }
}

fn crates(site: &Site, mesh: &mut Mesh, foot: DVec3, along: DVec3) {
    if mesh.claim(site, Role::Inland, upright(foot, 0.18, 0.21), MARGIN) {
        let planks = Paint { fill: [0.94, 0.88], ..Paint::tiles(0x6E_4E30, 0xBC_8E58, DVec2::new(0.12, 0.03), 0.3) };
        mesh.block(upright(foot, 0.06, 0.12), planks);
        mesh.block(upright(foot + along * 0.125, 0.05, 0.1), planks);
        mesh.block(upright(foot.with_y(0.12), 0.045, 0.09), planks);
    }
}

/// Builds an arched bridge wherever the water is narrow, the route passes clear under or over, and no other bridge is
/// near. A bridge of an earlier town keeps its place, and none is built beside the place of one that has had to go.
fn bridges(site: &Site, mesh: &mut Mesh) -> Vec<DVec3> {
    let mut built = site.bridges.clone();
    for (bank, step) in site.lots().filter(|&lot| !site.is_open(lot)).flat_map(|lot| [(lot, [1, 0]), (lot, [0, 1])]) {
        let span = (1..6).take_while(|&i| site.is_open(beside(bank, step.map(|part| part * i)))).count() as f64;
        let across = centre(beside(bank, step)) - centre(bank);
        let middle = centre(bank) + across * (span + 1.0) / 2.0;
        let is_earlier = site.bridges.contains(&middle);
        if (2.0..5.0).contains(&span)
            && (is_earlier || built.iter().all(|other| other.distance(middle) > 5.5))
            && [0.42, 0.85].into_iter().any(|rise| bridge(site, mesh, middle, across * (span / 2.0 + 0.12), rise))
        {
            built.extend((!is_earlier).then_some(middle));
        }
    }
    built
}

/// `reach` runs from the middle to one end.
fn bridge(site: &Site, mesh: &mut Mesh, middle: DVec3, reach: DVec3, rise: f64) -> bool {
    const PIECES: i32 = 10;
    let side = reach.normalize().cross(DVec3::Y) * 0.16;
    // The underside and the top at each joint between pieces.
    let section = |joint: i32| {
        let (sin, cos) = (f64::from(joint) * PI / f64::from(PIECES)).sin_cos();
        let under = middle - reach * cos * (1.0 - 0.12 / reach.length());
        let over = middle - reach * cos;
        [under.with_y(WATER_LEVEL + (rise - WATER_LEVEL) * sin), over.with_y((rise + 0.13) * sin.abs().powf(0.8))]
    };
    let piece_bounds = |piece: i32| {
        Bounds::around([section(piece), section(piece + 1)].concat().into_iter().flat_map(|at| [at - side, at + side]))
    };
    if !(0..PIECES).all(|piece| site.is_clear(&piece_bounds(piece), MARGIN)) {
        return false;
    }
    for piece in 0..PIECES {
        mesh.claim(site, Role::Waterside, piece_bounds(piece), MARGIN);
        let [a, d] = section(piece);
        let [b, c] = section(piece + 1);
        mesh.face(&[a, b, c, d].map(|at| at + side), STONE);
        mesh.face(&[b, a, d, c].map(|at| at - side), STONE);
        mesh.face(&[d - side, d + side, c + side, c - side], STONE);
        mesh.face(&[a + side, a - side, b - side, b + side], STONE);
    }

    true
}

/// Builds an obelisk for the camera to circle, if the route leaves the middle of the square free.
fn monument(site: &Site, mesh: &mut Mesh) {
    if site.is_open([0, 0]) && mesh.claim(site, Role::Inland, upright(DVec3::ZERO, 0.36, 1.2), 0.3) {
        let steps = [(0.36, 0.0), (0.36, 0.03), (0.28, 0.03), (0.28, 0.06), (0.2, 0.06), (0.2, 0.09), (0.0, 0.09)];
        mesh.lathe(DVec3::ZERO, &steps, 8, 0.0, Paint::plain(0xD8_CCB4));
        let obelisk = [(0.13, 0.09), (0.13, 0.28), (0.09, 0.3), (0.055, 1.08)];
        mesh.lathe(DVec3::ZERO, &obelisk, 4, 0.0, Paint::plain(0xEA_E0CC));
        mesh.lathe(DVec3::ZERO, &[(0.055, 1.08), (0.0, 1.2)], 4, 0.0, Paint::plain(0xE8_B840));
    }
}

/// One figure a few steps in front of each lookout, to one side or the other.
fn figures(site: &Site, mesh: &mut Mesh) {
    let metre = site.unit_metres.recip();
    let mut placed: Vec<DVec3> = Vec::new();
    for (index, pose) in site.lookouts.iter().enumerate() {
        let ahead = pose.forward.with_y(0.0).normalize_or(DVec3::X);
        let aside = ahead.cross(DVec3::Y) * if index % 2 == 0 { 1.0 } else { -1.0 };
        let spots = [(0.75, 0.28), (1.0, -0.3), (1.2, 0.4), (0.55, -0.4), (1.4, 0.0), (0.3, 0.6)];
        for (forward, sideways) in spots {
            let foot = (site.local(pose.position) + ahead * forward + aside * sideways).with_y(0.0);
            let bounds = upright(foot, 0.35 * metre, FIGURE_METRES * metre);
            let is_free = site.is_open(lot_at(foot)) && foot.length() > 0.45;
            if is_free
                && placed.iter().all(|other| other.distance(foot) > 0.3)
                && mesh.claim(site, Role::Inland, bounds, MARGIN)
            {
                figure(mesh, foot, aside, metre, BRIGHT[placed.len() % BRIGHT.len()]);
                placed.push(foot);
                break;
            }
        }
    }
}

fn figure(mesh: &mut Mesh, foot: DVec3, aside: DVec3, metre: f64, shirt: u32) {
    let mut part = |offset: f64, profile: &[(f64, f64)], colour: u32| {
        let profile: Vec<_> = profile.iter().map(|&(radius, height)| (radius * metre, height * metre)).collect();
        mesh.lathe(foot + aside * offset * metre, &profile, 8, 0.0, Paint::plain(colour));
    };
    for side in [-1.0, 1.0] {
        part(side * 0.095, &[(0.06, 0.0), (0.095, 0.9)], 0x38_4258);
        part(side * 0.25, &[(0.0, 0.78), (0.045, 0.82), (0.06, 1.42), (0.0, 1.47)], shirt);
    }
    part(0.0, &[(0.0, 0.86), (0.19, 0.86), (0.17, 1.1), (0.21, 1.42), (0.05, 1.52)], shirt);
    part(0.0, &[(0.05, 1.5), (0.06, 1.57), (0.11, 1.65), (0.1, 1.75), (0.0, FIGURE_METRES)], SKIN);
}
