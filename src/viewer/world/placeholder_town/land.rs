//! The ground, the quays and the hills of the placeholder town.

use std::f64::consts::TAU;

use glam::{DVec2, DVec3};

use super::Setting;
use super::mesh::{Mesh, Paint, footprint};
use super::site::{SIDES, Site, Use, WATER_LEVEL, beside, centre, chance, pick};
use crate::viewer::math::Bounds;
use crate::viewer::world::Role;

/// How far the fields reach. The haze hides their edge.
const HORIZON: f64 = 3000.0;

const FIELDS: Paint = Paint::tiles(0x5A_7442, 0x80_9A52, DVec2::new(3.0, 2.0), 0.55);
const PAVEMENT: Paint = Paint::tiles(0x96_8B7C, 0xB8_AB98, DVec2::splat(0.125), 0.16);
const SQUARE: Paint = Paint::tiles(0x9A_9184, 0xCB_C0AE, DVec2::splat(1.0 / 7.0), 0.24);
const QUAY: Paint = Paint::tiles(0x6E_665C, 0xA8_9C8A, DVec2::new(0.125, 0.06), 0.35);

pub fn lay(site: &Site, mesh: &mut Mesh) {
    ground(site, mesh);
    if site.setting == Setting::Canal {
        quays(site, mesh);
    }
    hills(site, mesh);
}

fn patch(mesh: &mut Mesh, [left, near]: [f64; 2], [right, far]: [f64; 2], paint: Paint) {
    // Patches meet in T-joints, which would sparkle if they did not overlap.
    const OVERLAP: f64 = 0.002;
    let bounds = Bounds { min: DVec3::new(left, 0.0, near) - OVERLAP, max: DVec3::new(right, 0.0, far) + OVERLAP };
    mesh.begin(Role::Ground, DVec3::ZERO);
    mesh.anchored_face(&footprint(bounds, 0.0), DVec3::ZERO, paint);
}

/// Lays one patch for each run of similar lots in a row, and four patches for the fields around the plan.
fn ground(site: &Site, mesh: &mut Mesh) {
    let paints = [FIELDS, PAVEMENT, SQUARE];
    let kind = |lot| match site.use_of(lot) {
        Use::Fields => Some(0),
        Use::Town(_) => Some(1),
        Use::Open => (site.setting == Setting::Square).then_some(2),
    };
    let lots: Vec<_> = site.lots().collect();
    for run in lots.chunk_by(|&a, &b| a[1] == b[1] && kind(a) == kind(b)) {
        if let Some(kind) = kind(run[0]) {
            let [left, near] = run[0].map(f64::from);
            patch(mesh, [left, near], [left + run.len() as f64, near + 1.0], paints[kind]);
        }
    }
    let [x, z] = site.half_size.map(f64::from);
    patch(mesh, [-HORIZON, -HORIZON], [HORIZON, -z], FIELDS);
    patch(mesh, [-HORIZON, z], [HORIZON, HORIZON], FIELDS);
    patch(mesh, [-HORIZON, -z], [-x, z], FIELDS);
    patch(mesh, [x, -z], [HORIZON, z], FIELDS);
}

fn quays(site: &Site, mesh: &mut Mesh) {
    for lot in site.lots().filter(|&lot| site.is_open(lot)) {
        for side in SIDES.into_iter().filter(|&side| !site.is_open(beside(lot, side))) {
            let outward = (centre(beside(lot, side)) - centre(lot)) / 2.0;
            let middle = (centre(lot) + outward).with_y(WATER_LEVEL);
            let along = outward.cross(DVec3::Y);
            mesh.begin(Role::Waterside, middle);
            mesh.wall(middle - along, middle + along, -WATER_LEVEL, QUAY);
        }
    }
}

/// Builds a distant ring of hills, against which the camera's roll and pitch are easy to see.
fn hills(site: &Site, mesh: &mut Mesh) {
    const COUNT: i32 = 30;
    let reach = DVec2::from(site.half_size.map(f64::from)).length();
    for index in 0..COUNT {
        let key = [index, i32::MAX];
        let distance = (reach * 1.6 + 40.0) * (1.0 + 0.5 * chance(key, 1));
        let radius = distance * (0.18 + 0.12 * chance(key, 2));
        let height = radius * (0.18 + 0.24 * chance(key, 3));
        let (sin, cos) = ((f64::from(index) + chance(key, 4)) * TAU / f64::from(COUNT)).sin_cos();
        let foot = DVec3::new(sin, 0.0, cos) * distance;
        let profile = [(radius, 0.0), (radius * 0.35, height * 0.8), (0.0, height)];
        mesh.begin(Role::Skyline, foot.normalize() * 6.0);
        mesh.lathe(foot, &profile, 6, chance(key, 5), Paint::plain(pick(&[0x5F_7D58, 0x6B_8560, 0x58_7460], key, 6)));
    }
}
