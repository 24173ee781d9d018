//! The houses and towers of the placeholder town.

use std::collections::BTreeMap;
use std::f64::consts::SQRT_2;

use glam::{DVec2, DVec3};

use super::mesh::{Colour, Mesh, Paint, footprint, upright};
use super::props;
use super::site::{Lot, SIDES, Site, Use, beside, centre, chance, pick};
use crate::viewer::math::Bounds;
use crate::viewer::world::Role;

const WALLS: [Colour; 10] =
    [0xE9_C88F, 0xD9_8E63, 0xC2_6552, 0xF0_E2C6, 0xE6_AE92, 0x9D_B5B0, 0xE3_B45E, 0xB5_7058, 0xEF_D9B0, 0x8F_A6BC];
const ROOFS: [Colour; 4] = [0xB4_5A3C, 0xA0_4E38, 0xC0_6C46, 0x66_6A74];
const STONE: Colour = 0xE8_DCC4;
const COPPER: Colour = 0x5E_A896;
const STOREY: f64 = 0.38;
const EAVES: f64 = 0.03;
/// The width of the walk between a house and the open ground or water.
const WALK: f64 = 0.3;
/// The clearance between the route and any building.
const MARGIN: f64 = 0.3;

/// A house that has its place, but is not yet built.
struct House {
    /// The house's box, from the ground up to the eaves.
    body: Bounds,
    role: Role,
}

pub fn raise(site: &Site, mesh: &mut Mesh) {
    let mut houses = BTreeMap::new();
    for lot in site.lots() {
        let Use::Town(ring) = site.use_of(lot) else { continue };
        let role = if ring == 1 { Role::Waterside } else { Role::Inland };
        // One lot in each block of 7 by 7 may hold a landmark, so that none stand close together.
        let block = lot.map(|index| index.div_euclid(7));
        let is_landmark = lot.map(|index| index.rem_euclid(7)) == [0, 1].map(|i| pick(&[1, 2, 3, 4], block, 20 + i));
        if is_landmark && tower(site, mesh, lot) {
            continue;
        }
        let plot = plot(site, lot);
        let body = Bounds { max: plot.max.with_y(STOREY * pick(&[2.0, 3.0, 3.0, 3.0, 4.0, 4.0], lot, 3)), ..plot };
        let is_garden = chance(lot, 1) < 0.05 * f64::from(ring) || plot.size().x.min(plot.size().z) < 0.4;
        if !is_garden && mesh.claim(site, role, with_roof(body, lot), MARGIN) {
            houses.insert(lot, House { body, role });
        } else {
            props::tree(site, mesh, centre(lot), 1.0 + 0.4 * chance(lot, 2), role);
        }
    }
    for (&lot, house) in &houses {
        mesh.begin(house.role, house.body.centre());
        walls(mesh, lot, house.body, |side| houses.get(&beside(lot, side)).map(|neighbour| neighbour.body));
        roof(mesh, lot, house);
    }
}

/// The part of a lot that can be built on.
fn plot(site: &Site, lot: Lot) -> Bounds {
    let [east, south, west, north] = SIDES
        .map(|side| if site.is_open(beside(lot, side)) { 0.5 - WALK - pick(&[0.0, 0.0, 0.05], lot, 10) } else { 0.5 });
    Bounds { min: centre(lot) - DVec3::new(west, 0.0, north), max: centre(lot) + DVec3::new(east, 0.0, south) }
}

fn with_roof(body: Bounds, lot: Lot) -> Bounds {
    let rise = 0.26 + 0.16 * chance(lot, 4);
    Bounds { min: body.min - DVec3::new(EAVES, 0.0, EAVES), max: body.max + DVec3::new(EAVES, rise, EAVES) }
}

/// Builds only the parts of a house's walls that its neighbours do not cover, which spares a software adapter most of
/// the town's walls.
fn walls(mesh: &mut Mesh, lot: Lot, body: Bounds, neighbour: impl Fn(Lot) -> Option<Bounds>) {
    let paint = Paint::windows(pick(&WALLS, lot, 5), DVec2::new(pick(&[0.24, 0.31], lot, 6), STOREY));
    let corners = footprint(body, 0.0);
    for (index, side) in [[0, 1], [1, 0], [0, -1], [-1, 0]].into_iter().enumerate() {
        let left = corners[index];
        let right = corners[(index + 1) % 4];
        let cover = neighbour(side).filter(|other| other.distance_to(left).max(other.distance_to(right)) < 1e-9);
        let foot = cover.map_or(0.0, |other| other.max.y);
        if foot < body.max.y {
            mesh.wall(left.with_y(foot), right.with_y(foot), body.max.y - foot, paint);
        }
    }
}

fn roof(mesh: &mut Mesh, lot: Lot, house: &House) {
    let whole = with_roof(house.body, lot);
    let height = house.body.max.y;
    // The ridge runs from the middle of edge a-b to the middle of edge c-d.
    let turned = |mut corners: [DVec3; 4]| {
        corners.rotate_left(pick(&[0, 1], lot, 7));
        corners
    };
    let peak = |left: DVec3, right: DVec3| left.midpoint(right).with_y(whole.max.y);
    let [a, b, c, d] = turned(footprint(house.body, height));
    for gable in [[a, b, peak(a, b)], [c, d, peak(c, d)]] {
        mesh.face(&gable, Paint::plain(pick(&WALLS, lot, 5)));
    }
    let [a, b, c, d] = turned(footprint(whole, height - EAVES * (whole.max.y - height) / 0.5));
    let colour = pick(&ROOFS, lot, 8);
    let tiles =
        Paint { fill: [1.0, 0.82], ..Paint::tiles((colour >> 1) & 0x7F_7F7F, colour, DVec2::new(0.09, 0.06), 0.2) };
    for slope in [[b, c, peak(c, d), peak(a, b)], [d, a, peak(a, b), peak(c, d)]] {
        mesh.face(&slope, tiles);
        // Only the eaves beside the route are seen from below.
        if house.role == Role::Waterside {
            mesh.face(&[slope[3], slope[2], slope[1], slope[0]], Paint::plain(0x6A_5444));
        }
    }
}

/// Builds a bell tower with a spire, or a hall with a dome. Returns `false` if the lot has no room for one.
fn tower(site: &Site, mesh: &mut Mesh, lot: Lot) -> bool {
    let plot = plot(site, lot);
    let foot = plot.centre();
    let half = plot.size().x.min(plot.size().z) / 2.0;
    if half < 0.25 || !mesh.claim(site, Role::Waterside, upright(foot, half, 4.7), MARGIN) {
        return false;
    }
    let is_domed = chance(lot, 9) < 0.4 && half > 0.4;
    if is_domed {
        mesh.walls(upright(foot, half, 1.9), Paint::windows(STONE, DVec2::new(0.3, 0.62)));
        mesh.block(upright(foot.with_y(1.9), half, 0.06), Paint::plain(STONE));
        mesh.lathe(foot, &[(0.38, 1.96), (0.38, 2.4)], 8, 0.0, Paint::windows(STONE, DVec2::new(0.291, 0.44)));
        let dome = [(0.38, 2.4), (0.37, 2.62), (0.26, 2.82), (0.06, 2.94), (0.0, 3.3)];
        mesh.lathe(foot, &dome, 8, 0.0, Paint::plain(COPPER));
    } else {
        let half = half.min(0.3);
        let height = 2.7 + 0.5 * chance(lot, 10);
        let shaft = Paint { fill: [0.16, 0.3], ..Paint::windows(0xBE_6E52, DVec2::new(0.6, 0.6)) };
        mesh.walls(upright(foot, half - 0.04, height), shaft);
        mesh.block(upright(foot.with_y(height), half, 0.06), Paint::plain(STONE));
        mesh.walls(upright(foot.with_y(height), half - 0.04, 0.5), Paint::windows(STONE, DVec2::new(0.18, 0.5)));
        let spire = [(0.0, 0.5), (half * SQRT_2, 0.5), (half * 0.8, 0.72), (0.0, 1.5)];
        mesh.lathe(foot.with_y(height), &spire, 4, 0.0, Paint::plain(COPPER));
    }
    true
}
