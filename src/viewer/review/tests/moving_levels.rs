//! Collisions with a level that moves, against worked times and a brute-force search.

use glam::{DMat3, DQuat, DVec3};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;

use super::brute_force::{distance, vector};
use super::*;
use crate::viewer::math::TimelineTime;
use crate::viewer::testing::{Gltf, editor_of, editor_of_project};

/// From 5 m before the square to 5 m behind it, in 4 s. It passes the square's plane at 2 s.
fn through_the_square() -> String {
    rail(LINEAR, &[(0.0, [30.0, 500.0, 10.0]), (4.0, [30.0, -500.0, 10.0])], &[])
}

fn standing() -> String {
    rail(LINEAR, &[(0.0, [30.0, 300.0, 10.0]), (4.0, [30.0, 300.0, 10.0])], &[])
}

fn input_in(path: &str, level: &Gltf) -> ReviewInput {
    ReviewInput::of(editor_of(&[path.as_bytes(), &level.glb()]).document().timeline(), Screen::default())
}

#[track_caller]
fn is_hit_at(input: &ReviewInput, expected: &[f64]) {
    let hits = of_code(input, Code::HitsLevel);
    assert_eq!(hits.len(), expected.len(), "{hits:#?}");
    hits.iter().zip(expected).for_each(|(hit, &time)| near(hit.moment.seconds(), time, 1e-3));
}

#[test]
fn a_door_counts_only_where_it_is_when_the_camera_comes() {
    let mut door = Gltf::square();
    door.slide("Open", 0, &[0.0, 1.0, 5.0], &[[0.0; 3], [4.0, 0.0, 0.0], [4.0, 0.0, 0.0]]);
    for (settings, hits) in [
        ("", &[][..]),
        (r#""still": true"#, &[2.0]),
        (r#""startSeconds": 2.5"#, &[2.0]),
        (r#""animations": []"#, &[2.0]),
        (r#""startSeconds": -3.1"#, &[]),
        (r#""startSeconds": -3.1, "loop": true"#, &[2.0]),
    ] {
        let project = format!(r#"{{"paths": ["a.json"], "levels": [{{"file": "a.glb", {settings}}}]}}"#);
        let editor =
            editor_of_project(&project, &[("a.json", through_the_square().as_bytes()), ("a.glb", &door.glb())]);
        is_hit_at(&ReviewInput::of(editor.document().timeline(), Screen::default()), hits);
    }
}

#[test]
fn a_wall_that_sweeps_over_a_standing_camera_hits_it_however_fast_it_is() {
    for seconds in [2.0, 0.002] {
        let mut wall = Gltf::square();
        wall.slide("Sweep", 0, &[1.0, 1.0 + seconds], &[[0.0; 3], [0.0, 0.0, 12.0]]);
        is_hit_at(&input_in(&standing(), &wall), &[1.0 + f64::from(seconds) / 4.0]);
    }
}

#[test]
fn a_wall_that_jumps_past_the_camera_or_is_hidden_is_no_crossing() {
    let mut jumping = Gltf::square();
    jumping.animate(
        "Jump",
        json!({"node": 0, "path": "translation"}),
        "STEP",
        &[0.0, 1.0],
        &[[0.0; 3], [0.0, 0.0, 12.0]],
    );
    is_hit_at(&input_in(&standing(), &jumping), &[]);

    for (hidden_from, hits) in [(1.5, &[][..]), (2.5, &[2.0])] {
        let mut wall = Gltf::square();
        let pointer = json!({"KHR_animation_pointer": {"pointer": "/nodes/0/extensions/KHR_node_visibility/visible"}});
        wall.animate(
            "Hide",
            json!({"path": "pointer", "extensions": pointer}),
            "STEP",
            &[0.0, hidden_from],
            &[[1.0], [0.0]],
        );
        is_hit_at(&input_in(&through_the_square(), &wall), hits);
    }
}

#[test]
fn a_morph_is_met_in_its_present_shape() {
    let mut wall = Gltf::square();
    let pushed = wall.accessor("VEC3", 5126, &[[0_f32, 0.0, 6.0]; 4]);
    wall.primitive()["targets"] = json!([{"POSITION": pushed}]);
    wall.animate("Bulge", json!({"node": 0, "path": "weights"}), "LINEAR", &[0.0, 3.0], &[[0.0], [1.0]]);
    is_hit_at(&input_in(&standing(), &wall), &[1.5]);
}

#[test]
fn what_carries_the_levels_own_camera_is_not_tested_against_it() {
    let mut level = Gltf::square();
    level.json["cameras"] = json!([{"type": "perspective", "perspective": {"yfov": 1.0, "znear": 0.1}}]);
    level.json["nodes"] = json!([{"mesh": 0, "children": [1]}, {"camera": 0, "translation": [0, 0, -0.1]}]);
    level.slide("Drive", 0, &[0.0, 2.0], &[[0.0; 3], [0.0, 0.0, -5.0]]);
    let riding = ReviewInput::of(editor_of(&[level.glb()]).document().timeline(), Screen::default());
    assert!(riding.path.is_some(), "{:#?}", faults(&riding));
    assert!(faults(&riding).is_empty(), "{:#?}", faults(&riding));

    // Another camera that is as near to the same mesh is told of it.
    let beside = rail(LINEAR, &[(0.0, [50.0, -10.0, 0.0]), (2.0, [50.0, -510.0, 0.0])], &[]);
    assert_eq!(of_code(&input_in(&beside, &level), Code::NearLevel).len(), 1);
}

const STEPS: u32 = 6000;
const SECONDS: f64 = 3.0;

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, rng_seed: RngSeed::Fixed(15), failure_persistence: None, ..ProptestConfig::default() })]

    /// A square slides on one node and turns on a node below it, while the camera flies a curve through its region.
    #[test]
    fn the_sweep_of_a_moving_mesh_finds_what_a_brute_force_search_finds(
        places in prop::array::uniform4(vector(150.0)),
        slide in prop::array::uniform2(vector(1.0)),
        turn in vector(1.7),
    ) {
        let mut level = Gltf::square();
        level.json["nodes"] = json!([{"children": [1]}, {"children": [2]}, {"mesh": 0, "translation": [0.5, 0, 0]}]);
        level.slide("Slide", 0, &[0.0, 3.0], &slide.map(|place| place.as_vec3().to_array()));
        let turns = [DQuat::IDENTITY, DQuat::from_scaled_axis(turn)].map(|turn| turn.as_quat().to_array());
        level.animate("Turn", json!({"node": 1, "path": "rotation"}), "LINEAR", &[0.0, 3.0], &turns);
        let points: Vec<_> = (0..).map(f64::from).zip(places.map(|place| place.to_array())).collect();
        let input = input_in(&rail("", &points, &[]), &level);
        let (hits, grazes) = (of_code(&input, Code::HitsLevel), of_code(&input, Code::NearLevel));

        // In the square's own space, it stands still in the plane z = 0.
        let camera = input.path.as_ref().unwrap().camera();
        let step_seconds = SECONDS / f64::from(STEPS);
        let local = |step: u32| {
            let time = f64::from(step) * step_seconds;
            let place = camera.pose(&camera.sample(time)).position - slide[0].lerp(slide[1], time / SECONDS);
            (time, DMat3::from_quat(DQuat::from_scaled_axis(-turn * time / SECONDS)) * place - DVec3::X * 0.5)
        };
        let route: Vec<_> = (0..=STEPS).map(local).collect();
        let changes = route.array_windows().filter(|[from, to]| (from.1.z > 0.0) != (to.1.z > 0.0));
        let crossings: Vec<_> = changes.map(|[(time, place), _]| (*time, 1.0 - place.truncate().abs().max_element())).collect();
        let count = |inside: f64| crossings.iter().filter(|crossing| crossing.1 > inside).count();
        prop_assert!((count(0.01)..=count(-0.01)).contains(&hits.len()), "{} for {}", hits.len(), count(0.0));
        for &(time, _) in crossings.iter().filter(|crossing| crossing.1 > 0.01) {
            prop_assert!(hits.iter().any(|hit| (hit.moment.seconds() - time).abs() < 2.0 * step_seconds), "no hit at {time}");
        }

        let halves = [1.0, -1.0].map(|side| [DVec3::new(-1.0, -1.0, 0.0), DVec3::new(side, -side, 0.0), DVec3::new(1.0, 1.0, 0.0)]);
        let distances: Vec<_> = route.iter().map(|&(time, place)| (time, distance(place, halves[0]).min(distance(place, halves[1])))).collect();
        for stretch in distances.chunk_by(|a, b| (a.1 < 0.205) == (b.1 < 0.205)) {
            let is_crossed = hits.iter().any(|hit| (stretch[0].0..=stretch[stretch.len() - 1].0).contains(&hit.moment.seconds()));
            for &(time, metres) in stretch {
                let is_reported = grazes.iter().any(|graze| graze.span.is_some_and(|span| span.contains(TimelineTime(time))));
                prop_assert!(if is_reported { metres < 0.215 } else { metres > 0.185 || is_crossed }, "{metres} m at {time}");
            }
        }
    }
}
