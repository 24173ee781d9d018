//! Tests that the placeholder town suits its route's scale, and never blocks the route.

use glam::DVec3;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::camera::Rotator;
use crate::viewer::testing::near;
use crate::viewer::world::Role;

fn build(route: &[DVec3], setting: Setting) -> PlaceholderTown {
    PlaceholderTown::build(route, &[Pose::turned(route[0], Rotator::default())], setting)
}

/// Whether a line passes through a triangle, by the signs of five volumes.
fn crosses(from: DVec3, to: DVec3, [a, b, c]: [DVec3; 3]) -> bool {
    let side = |p: DVec3, q: DVec3, r: DVec3, s: DVec3| (q - p).cross(r - p).dot(s - p) > 0.0;
    let way = side(from, to, a, b);
    side(a, b, c, from) != side(a, b, c, to) && way == side(from, to, b, c) && way == side(from, to, c, a)
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(3), failure_persistence: None, cases: 32, ..ProptestConfig::default() })]

    #[test]
    fn nothing_is_in_the_way_at_any_scale(
        corners in prop::collection::vec(prop::array::uniform3(-1.0..1.0_f64), 2..6),
        size in prop::sample::select(vec![1e-3, 2.0, 40.0, 300.0, 6e4]),
        height in prop::sample::select(vec![0.0, 0.05, 1.0]),
        setting in prop::sample::select(vec![Setting::Canal, Setting::Square]),
        shift in prop::option::of(prop::array::uniform2(-9.0..9.0_f64)),
    ) {
        let route: Vec<_> = corners.iter().map(|&corner| DVec3::from(corner) * DVec3::new(size, size * height, size) + 5e3).collect();
        let mut placeholder = Arc::new(build(&route, setting));
        // A town that makes way for an edited route must be as clear as a new one.
        let mut route = route;
        if let Some(shift) = shift {
            route[1] += DVec3::new(shift[0], 0.0, shift[1]) * placeholder.scene.unit_metres;
            placeholder = placeholder.with_room_for(&route).unwrap_or_else(|| Arc::new(build(&route, setting)));
        }
        let scene = &placeholder.scene;
        prop_assert!(placeholder.admits(&route));
        prop_assert!((1000..150_000).contains(&(scene.indices.len() / 3)), "{} triangles", scene.indices.len() / 3);
        let local: Vec<_> = route.iter().map(|&point| scene.local(point)).collect();
        prop_assert!(local.iter().all(|point| point.y > 0.0));
        for triangle in scene.indices.as_chunks::<3>().0 {
            let corners = triangle.map(|index| DVec3::from(scene.vertices[index as usize].position.map(f64::from)));
            prop_assert!(!local.windows(2).any(|line| crosses(line[0], line[1], corners)));
        }
    }
}

#[test]
fn a_canal_is_the_same_town_at_two_units_and_at_sixty_thousand() {
    let shape = [DVec3::ZERO, DVec3::new(0.01, 0.013, 0.4), DVec3::new(-0.003, 0.02, 1.0)];
    let [small, large] = [2.0, 65_536.0].map(|length| build(&shape.map(|point| point * length), Setting::Canal).scene);
    assert_eq!(large.unit_metres / small.unit_metres, 32_768.0);
    assert!(small.vertices == large.vertices);
    assert!(small.chunks.iter().any(|chunk| chunk.role == Role::Waterside));
}

#[test]
fn a_rail_has_its_floor_at_zero_and_a_figure_of_180_cm_in_front() {
    let scene = build(&[DVec3::new(0.0, 1.7, 0.0), DVec3::new(2.0, 1.7, 0.0)], Setting::Square).scene;
    assert_eq!((scene.origin.y, scene.water_level), (0.0, None));
    let skin = scene.vertices.iter().filter(|vertex| vertex.colour[..3] == props::SKIN.to_be_bytes()[1..]);
    let crown =
        skin.map(|vertex| DVec3::from(vertex.position.map(f64::from))).max_by(|a, b| a.y.total_cmp(&b.y)).unwrap();
    let crown = scene.origin + crown * scene.unit_metres;
    near(crown.y, 1.8, 1e-6);
    assert!(crown.x > 2.0, "{crown} is outside a FOV of 90");
    assert!(crown.z.abs() < crown.x, "{crown} is outside a FOV of 90");
}

#[test]
fn a_route_that_moves_into_the_houses_or_the_ground_is_not_admitted() {
    let start = DVec3::new(0.0, 1.7, 0.0);
    let placeholder = build(&[start, start + DVec3::X], Setting::Square);
    assert!(placeholder.admits(&[start, start + DVec3::Z * 0.5]));
    assert!(!placeholder.admits(&[start, start + DVec3::Z * 30.0]));
    assert!(!placeholder.admits(&[start, -start]));
}
