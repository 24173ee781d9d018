//! Compares the collision solver with a brute-force search, which tries every triangle at many closely spaced times.

use std::sync::Arc;

use glam::{DAffine3, DMat2, DMat3, DQuat, DVec2, DVec3};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::diagnostic::Code;
use crate::viewer::math::{Bounds, TimelineTime};
use crate::viewer::world::{Instance, Level, Mesh, TexturedVertex};

const STEPS: u32 = 1200;
const SECONDS: f64 = 3.0;

pub(super) fn vector(reach: f64) -> impl Strategy<Value = DVec3> {
    prop::array::uniform3(-reach..reach).prop_map(DVec3::from)
}

/// Uses Cramer's rule to find how far along the step it meets the triangle, and how far inside the nearest edge.
fn crossing([from, to]: [DVec3; 2], [a, b, c]: [DVec3; 3]) -> Option<(f64, f64)> {
    let [share, u, v] = (DMat3::from_cols(from - to, b - a, c - a).try_inverse()? * (from - a)).to_array();
    (0.0..1.0).contains(&share).then(|| (share, u.min(v).min(1.0 - u - v)))
}

/// The distance from `place` to a triangle, found by least squares on the face and on each edge.
pub(super) fn distance(place: DVec3, [a, b, c]: [DVec3; 3]) -> f64 {
    let (e, f) = (b - a, c - a);
    let [u, v] = (DMat2::from_cols_array(&[e.dot(e), e.dot(f), e.dot(f), f.dot(f)]).inverse()
        * DVec2::new(e.dot(place - a), f.dot(place - a)))
    .to_array();
    let to_edge = |(from, to): (DVec3, DVec3)| {
        place.distance(
            from + (to - from) * ((place - from).dot(to - from) / (to - from).length_squared()).clamp(0.0, 1.0),
        )
    };
    let to_face = if u >= 0.0 && v >= 0.0 && u + v <= 1.0 { place.distance(a + e * u + f * v) } else { f64::MAX };
    [(a, b), (b, c), (c, a)].map(to_edge).into_iter().fold(to_face, f64::min)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn the_sweep_finds_what_a_brute_force_search_finds(
        places in prop::array::uniform4(vector(400.0)),
        corners in prop::collection::vec((vector(3.0), prop::array::uniform3(vector(1.6))), 20),
        stands in prop::array::uniform3((vector(2.0), vector(3.0), 0.6..1.4)),
    ) {
        let vertices = corners.iter().flat_map(|(middle, arms)| arms.map(|arm| TexturedVertex::new(*middle + arm, DVec3::ZERO, [1.0; 4], [[0.0; 2]; 2])));
        let mesh = Mesh::new(vertices.collect(), (0..20).map(|index| [0, 1, 2].map(|corner| 3 * index + corner)).collect(), 0);
        let instances = stands.map(|(place, turn, scale)| Instance {
            mesh: 0,
            level_from_mesh: DAffine3::from_scale_rotation_translation(DVec3::new(scale, 1.0, -1.0), DQuat::from_scaled_axis(turn), place),
        });
        let placed = |instance: &Instance, triangle: &[u32; 3]| triangle.map(|vertex| instance.level_from_mesh.transform_point3(mesh.vertices[vertex as usize].position()));
        let triangles: Vec<_> = instances.iter().flat_map(|instance| (0..20).map(|index| placed(instance, &mesh.triangles.at(index)))).collect();
        let mut level = Level { meshes: vec![mesh.clone()], instances: instances.into(), materials: vec![Default::default()], ..Level::default() };
        level.measure();
        let points: Vec<_> = (0..).map(f64::from).zip(places.map(|place| place.to_array())).collect();
        let levels = vec![PlacedLevel::new(Arc::new(level), DAffine3::IDENTITY, &[], Default::default())];
        let input = ReviewInput { levels, ..input(&[&rail("", &points, &[])]) };
        let (hits, grazes) = (of_code(&input, Code::HitsLevel), of_code(&input, Code::NearLevel));

        let (camera, step_seconds) = (input.path.as_ref().unwrap().camera(), SECONDS / f64::from(STEPS));
        let route: Vec<_> = (0..=STEPS).map(|step| camera.pose(&camera.sample(f64::from(step) * step_seconds)).position).collect();
        let mut crossings = Vec::new();
        let mut distances = Vec::new();
        for (step, ends) in route.windows(2).enumerate() {
            let near = || triangles.iter().filter(|corners| Bounds::around(**corners).distance_to(ends[0]) < 0.3);
            let met = near().filter_map(|&corners| crossing([ends[0], ends[1]], corners));
            crossings.extend(met.map(|(share, inside)| ((step as f64 + share) * step_seconds, inside)));
            distances.push((step as f64 * step_seconds, near().map(|&corners| distance(ends[0], corners)).fold(0.3, f64::min)));
        }
        // On the very edge of a triangle, the steps and the curve may differ.
        let count = |inside: f64| crossings.iter().filter(|crossing| crossing.1 > inside).count();
        prop_assert!((count(1e-3)..=count(-1e-3)).contains(&hits.len()), "{} for {}", hits.len(), count(0.0));
        for &(time, _) in crossings.iter().filter(|crossing| crossing.1 > 1e-3) {
            prop_assert!(hits.iter().any(|hit| (hit.moment.seconds() - time).abs() < step_seconds), "no hit at {time}");
        }
        for stretch in distances.chunk_by(|a, b| (a.1 < 0.2005) == (b.1 < 0.2005)) {
            let span = stretch[0].0 - step_seconds..=stretch[stretch.len() - 1].0 + step_seconds;
            let is_crossed = hits.iter().any(|hit| span.contains(&hit.moment.seconds()));
            for &(time, metres) in stretch {
                let is_reported = grazes.iter().any(|graze| graze.span.is_some_and(|span| span.contains(TimelineTime(time))));
                prop_assert!(if is_reported { metres < 0.2005 } else { metres > 0.1995 || is_crossed }, "{metres} m at {time}");
            }
        }
        prop_assert!(grazes.iter().all(|graze| hits.iter().all(|hit| graze.span.is_some_and(|span| !span.contains(hit.moment)))));
    }
}
