use flyrail::DVec3;
use flyrail::camera::CameraPath;
use flyrail::diagnostic::Code;
use flyrail::spl::{AngleRule, SplConfig, SplCursor, SplPath, SplPoint};

use crate::{codes, near, near3};

pub fn loop_of(rows: &[[f64; 6]], change: impl FnOnce(&mut SplConfig)) -> SplPath {
    let mut config = SplConfig::new("test");
    change(&mut config);
    SplPath::new(
        config,
        rows.iter().map(|row| SplPoint::new(DVec3::from_slice(row), DVec3::from_slice(&row[3..]))).collect(),
    )
    .unwrap()
}

const SQUARE: [[f64; 6]; 4] = [
    [0.0, 0.0, 0.0, 0.0, 170.0, 0.0],
    [100.0, 0.0, 0.0, 0.0, -170.0, 0.0],
    [100.0, 0.0, 100.0, 0.0, -170.0, 0.0],
    [0.0, 0.0, 100.0, 0.0, 170.0, 0.0],
];

#[test]
fn angles_across_180_spin_as_written_or_go_the_shortest_way() {
    for (rule, ay) in [(AngleRule::Written, 1.25), (AngleRule::Shortest, 181.25)] {
        let sample = loop_of(&SQUARE, |config| config.angle_rule = rule).sample(0.5);
        near3(sample.position, [50.0, 0.0, -12.5]);
        near3(sample.rotation, [0.0, ay, 0.0]);
    }
}

#[test]
fn an_angles_tangent_looks_ahead_only_and_a_half_turn_wraps_to_plus_180() {
    // ax: 0, 10, 50 gives tangents 5 and 20, so the middle is 5 + (5 − 20) / 8.
    // az: 0, −180, 0 gives tangents 90 and 90, so a quarter along is −180 × 5/32 + 90 × 3/32.
    let path = loop_of(&[[0.0; 6], [0.0, 0.0, 0.0, 10.0, 0.0, -180.0], [0.0, 0.0, 0.0, 50.0, 0.0, 0.0]], |_| ());
    assert_eq!(path.sample(0.5).rotation[0], 3.125);
    assert_eq!(path.sample(0.25).rotation[2], -19.6875);
}

#[test]
fn the_camera_looks_down_its_own_minus_z() {
    let facing = |[ax, ay, az]: [f64; 3]| {
        let sample = loop_of(&[[0.0, 0.0, 0.0, ax, ay, az]; 2], |_| ()).sample(0.0);
        (sample.forward, sample.up)
    };
    assert_eq!(facing([0.0, 0.0, 0.0]), (-DVec3::Z, DVec3::Y));
    assert_eq!(facing([0.0, 180.0, 0.0]), (DVec3::Z, DVec3::Y));
    assert_eq!(facing([90.0, 0.0, 0.0]), (DVec3::Y, DVec3::Z));
    assert_eq!(facing([0.0, 90.0, 90.0]), (-DVec3::X, DVec3::Z));
}

#[test]
fn the_walk_rolls_over_in_both_directions_and_takes_any_step() {
    let path = loop_of(&SQUARE, |config| config.segment_seconds = 2.0);
    let mut cursor = SplCursor::default();
    for (step, segment, t, looped) in [
        (0.75, 0, 0.75, false),
        (0.25, 1, 0.0, false),
        (-1.5, 3, 0.5, true),
        (0.75, 0, 0.25, true),
        (4002.0, 2, 0.25, true),
        (-9.0, 1, 0.25, true),
        (f64::NAN, 1, 0.25, false),
    ] {
        let sample = path.walk(&mut cursor, step);
        assert_eq!((cursor.segment, cursor.t, sample.looped), (segment, t, looped), "after {step}");
        assert_eq!(sample.position, path.sample(2.0 * (segment as f64 + t)).position);
    }
    let mut cursor = SplCursor::default();
    path.walk(&mut cursor, -1e-300);
    assert!(cursor.segment == 3);
    assert!(cursor.t < 1.0);
}

#[test]
fn a_segment_lasts_as_long_as_it_is_told() {
    let path = loop_of(&SQUARE, |config| (config.segment_seconds, config.fov) = (0.1, 60.0));
    let sample = path.sample(0.3);
    assert_eq!((sample.segment, sample.position, sample.fov), (3, [0.0, 0.0, 100.0].into(), 60.0));
    near(path.sample(-0.05).alpha, 0.875, 1e-12);
    near3(path.sample(0.0).velocity, [500.0, 0.0, -500.0]);
}

#[test]
fn two_points_are_enough_and_one_is_not() {
    near3(loop_of(&[[0.0; 6], [8.0, 0.0, 0.0, 0.0, 0.0, 0.0]], |_| ()).sample(1.25).position, [6.75, 0.0, 0.0]);
    let mut config = SplConfig::new("test");
    config.fov = 171.0;
    let blocked = SplPath::new(config, vec![SplPoint::new(DVec3::X, DVec3::new(0.0, f64::NAN, 0.0))]).unwrap_err();
    assert_eq!(codes(&blocked.issues), [Code::InvalidConfig, Code::TooFewPoints, Code::InvalidPoint]);
}

#[test]
fn its_mode_is_in_a_rails_axes_and_centimetres() {
    let path = loop_of(&[[1.0, 2.0, 3.0, 10.0, 180.0, 20.0]; 2], |_| ()).with_scale(2.0).unwrap();
    let mode = path.mode(&path.sample(0.0));
    near3(mode.location, [200.0, 600.0, 400.0]);
    // +Z of the world is a rail's +Y, and a positive az raises the right side.
    near3(mode.rotation.to_array(), [10.0, 90.0, -20.0]);
}
