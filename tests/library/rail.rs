use flyrail::DVec3;
use flyrail::camera::{BlendFunction, CameraPath, Rotator};
use flyrail::diagnostic::{Code, Severity};
use flyrail::rail::{Rail, RailPath, RailState, RotationBlend, SplineKnots};

use crate::{codes, near, near3, path_of, rail_of};

const LINE: [(f64, [f64; 3]); 2] = [(0.0, [0.0; 3]), (2.0, [20.0, 0.0, 0.0])];
const SQUARE: [(f64, [f64; 3]); 5] =
    [(0.0, [0.0; 3]), (1.0, [100.0, 0.0, 0.0]), (2.0, [100.0, 100.0, 0.0]), (3.0, [0.0, 100.0, 0.0]), (4.0, [0.0; 3])];

fn along_x(keys: &[(f64, f64)], change: impl FnOnce(&mut Rail)) -> RailPath {
    path_of(&keys.iter().map(|&(time, x)| (time, [x, 0.0, 0.0])).collect::<Vec<_>>(), change)
}

fn turning(from: Rotator, to: Rotator, blend: RotationBlend) -> RailPath {
    path_of(&LINE, |rail| {
        (rail.points[0].rotation, rail.points[1].rotation, rail.config.rotation_blend) = (from, to, blend)
    })
}

fn state(time_seconds: f64, delta_seconds: f64, play_rate: f64, playing: bool) -> RailState {
    let mut state = RailState::at(time_seconds);
    (state.delta_seconds, state.play_rate, state.playing) = (delta_seconds, play_rate, playing);
    state
}

#[test]
fn speed_lurches_at_uneven_keys_unless_the_times_are_the_knots() {
    let keys = [(0.0, 0.0), (1.0, 10.0), (5.0, 50.0), (6.0, 60.0)];
    let uniform = along_x(&keys, |_| ());
    assert_eq!(uniform.sample(2.0).position.x, 18.59375);
    near(uniform.sample(1_f64.next_down()).velocity.x, 25.0, 1e-9);
    assert_eq!(uniform.sample(1.0).velocity.x, 6.25);

    let timed = along_x(&keys, |rail| rail.config.spline_knots = SplineKnots::Time);
    near(timed.sample(2.0).position.x, 20.0, 1e-12);
    (0..=60).for_each(|tenth| near(timed.sample(f64::from(tenth) / 10.0).velocity.x, 10.0, 1e-9));
}

#[test]
fn time_knots_give_the_pyramid_of_barry_and_goldman() {
    let keys = [(0.5, [0.0, 5.0, 1.0]), (1.0, [10.0, -3.0, 2.0]), (4.0, [12.0, 40.0, -8.0]), (4.25, [-6.0, 41.0, 0.0])];
    let path = path_of(&keys, |rail| rail.config.spline_knots = SplineKnots::Time);
    for time in [1.1, 2.0, 3.9] {
        let blend =
            |a: DVec3, b: DVec3, from: usize, to: usize| a.lerp(b, (time - keys[from].0) / (keys[to].0 - keys[from].0));
        let [a, b, c] = [0, 1, 2].map(|i| blend(keys[i].1.into(), keys[i + 1].1.into(), i, i + 1));
        near3(path.sample(time).position, blend(blend(a, b, 0, 2), blend(b, c, 1, 3), 1, 2));
    }
    near3(path.sample(0.5).velocity, [20.0, -16.0, 2.0]);
    near3(path.sample(4.25).velocity, [-72.0, 4.0, 32.0]);
}

#[test]
fn the_lens_does_not_breathe_between_equal_keys() {
    let path =
        along_x(&[(0.0, 0.0), (1.0, 1.0), (2.0, 2.0)], |rail| (rail.points[1].fov, rail.points[2].fov) = (40.0, 40.0));
    assert_eq!(path.sample(0.5).fov, 65.0);
    (100..=250).for_each(|hundredth| assert_eq!(path.sample(f64::from(hundredth) / 100.0).fov, 40.0));
}

#[test]
fn a_curve_swings_past_keys_that_stand_still() {
    let path = along_x(&[(0.0, 0.0), (1.0, 100.0), (2.0, 100.0), (3.0, 100.0)], |_| ());
    near(path.sample(4.0 / 3.0).position.x, 107.407, 5e-4);
    near(path.sample(4.0 / 3.0).velocity.x, 0.0, 1e-9);
    [1.133, 1.587].into_iter().for_each(|time| near(path.sample(time).position.x, 105.0, 0.02));
}

#[test]
fn a_linear_rail_has_straight_segments() {
    let path = path_of(&SQUARE, |rail| rail.config.use_cubic_spline = false);
    near3(path.sample(1.25).position, [100.0, 25.0, 0.0]);
}

#[test]
fn a_turn_goes_the_short_way() {
    for blend in [RotationBlend::Rotator, RotationBlend::Slerp] {
        let path = turning(Rotator::new(0.0, -160.0, 0.0), Rotator::new(0.0, 163.0, 0.0), blend);
        near3(path.sample(1.0).rotation, [0.0, -178.5, 0.0]);
    }
    let path = turning(Rotator::new(350.0, -180.0, 725.0), Rotator::new(10.0, 180.0, -5.0), RotationBlend::Rotator);
    assert_eq!([0.0, 1.0].map(|time| path.sample(time).rotation), [[-10.0, 180.0, 5.0], [0.0, 180.0, 0.0]]);
}

#[test]
fn slerp_turns_about_one_axis() {
    // This takes X to Y, Y to Z and Z to X: 120° about (1, 1, 1). Half of it takes X to (2, 2, −1) / 3.
    let path = turning(Rotator::default(), Rotator::new(0.0, 90.0, -90.0), RotationBlend::Slerp);
    near3(path.sample(1.0).forward, DVec3::new(2.0, 2.0, -1.0) / 3.0);
    near3(path.sample(1.0).up, DVec3::new(2.0, -1.0, 2.0) / 3.0);
}

#[test]
fn the_rotator_is_unreals() {
    assert_eq!(Rotator::new(0.0, 90.0, 0.0).basis()[0], DVec3::Y, "yaw turns +X toward +Y");
    assert_eq!(Rotator::new(90.0, 0.0, 0.0).basis()[0], DVec3::Z, "pitch raises the nose");
    assert_eq!(Rotator::new(0.0, 0.0, 90.0).basis()[1], -DVec3::Z, "roll dips the right side");
}

#[test]
fn a_closed_loop_has_no_kink_at_its_seam() {
    let closed = path_of(&SQUARE, |rail| rail.config.looping = true);
    near3(closed.sample(0.5).position, [50.0, -12.5, 0.0]);
    [0.0, 4_f64.next_down(), -1e-30]
        .into_iter()
        .for_each(|time| near3(closed.sample(time).velocity, [50.0, -50.0, 0.0]));

    let ending_at = |z| path_of(&SQUARE, |rail| (rail.config.looping, rail.points[4].location.z) = (true, z));
    assert_eq!(ending_at(0.01).sample(0.0).velocity.y, -50.0);
    assert_eq!(ending_at(0.011).sample(0.0).velocity.y, 0.0, "too far apart to close");
    assert_eq!(path_of(&SQUARE, |_| ()).sample(0.0).velocity.y, 0.0, "not a loop");
}

#[test]
fn the_pose_holds_outside_the_keys() {
    let path = path_of(&LINE, |rail| rail.config.duration_seconds = 3.0);
    let late = path.sample(2.5);
    assert_eq!((late.position.x, late.velocity, late.end_reached), (20.0, DVec3::ZERO, false));
    near(late.alpha, 0.8333, 5e-5);
    assert!(path.sample(3.0).end_reached);

    let early = along_x(&[(1.0, 5.0), (2.0, 9.0)], |_| ()).sample(0.5);
    assert_eq!((early.position.x, early.velocity, early.segment, early.alpha), (5.0, DVec3::ZERO, 0, 0.25));
}

#[test]
fn a_short_duration_cuts_the_rail_and_an_unclamped_time_is_only_reported() {
    for (clamp_time, reported) in [(true, [0.0, 1.0]), (false, [-4.0, 9.0])] {
        let path = path_of(&LINE, |rail| (rail.config.duration_seconds, rail.config.clamp_time) = (1.0, clamp_time));
        let samples = [-4.0, 9.0].map(|time| path.sample(time));
        assert_eq!(samples.map(|sample| sample.time_seconds), reported);
        assert_eq!(samples.map(|s| (s.position.x, s.alpha, s.end_reached)), [(0.0, 0.0, false), (10.0, 1.0, true)]);
    }
}

#[test]
fn a_loop_wraps_into_its_duration() {
    let path = along_x(&[(0.0, 0.0), (12.0, 5.0)], |rail| rail.config.looping = true);
    for (asked, time, looped) in
        [(0.0, 0.0, false), (11.5, 11.5, false), (12.0, 0.0, true), (25.0, 1.0, true), (-1.0, 11.0, true)]
    {
        let evaluation = path.evaluate(&RailState::at(asked)).unwrap();
        let sample = evaluation.sample;
        assert_eq!((sample.time_seconds, sample.looped, sample.end_reached), (time, looped, false), "at {asked}");
        assert_eq!(codes(&evaluation.issues), Vec::from_iter(looped.then_some(Code::RailLooped)));
    }
    assert!(path.sample(-1e-30).time_seconds < 12.0);
}

#[test]
fn a_time_on_a_point_belongs_to_the_segment_that_starts_there() {
    let path = path_of(&SQUARE, |_| ());
    assert_eq!([0.0, 0.999, 1.0, 3.0, 4.0].map(|time| path.sample(time).segment), [0, 0, 1, 3, 3]);
}

#[test]
fn time_advances_by_delta_times_rate_only_while_playing() {
    let path = path_of(&LINE, |_| ());
    let after = |state| path.evaluate(&state).unwrap();
    assert_eq!(after(state(1.0, 0.25, 2.0, true)).sample.time_seconds, 1.5);
    assert_eq!(after(state(1.0, 0.25, -3.0, true)).sample.time_seconds, 0.25);
    assert_eq!(after(state(1.0, 0.25, 2.0, false)).sample.time_seconds, 1.0);
    let issues = after(state(1.0, 5.0, 1.0, true)).issues;
    assert_eq!((codes(&issues), issues[0].severity()), (vec![Code::EndReached], Severity::Info));
}

#[test]
fn a_tangent_oriented_rail_looks_where_it_goes_and_keeps_its_roll() {
    let oriented = |keys: &[_], looping| {
        path_of(keys, |rail| {
            (rail.config.orient_to_tangent, rail.config.looping) = (true, looping);
            rail.points.iter_mut().for_each(|point| point.rotation = Rotator::new(5.0, 30.0, 0.0));
        })
    };
    let up = oriented(&[(0.0, [0.0; 3]), (1.0, [0.0, 0.0, 100.0])], false).sample(0.5);
    near3(up.forward, [0.0, 0.0, 1.0]);
    near3(up.up, [-(0.75_f64.sqrt()), -0.5, 0.0]);
    near3(oriented(&[(0.0, [0.0; 3]), (1.0, [0.0, 0.0, -1.0])], false).sample(0.5).rotation, [-90.0, 30.0, 0.0]);

    // The camera stops dead at the middle key, where the next chord points along −Y.
    near3(
        oriented(&[(0.0, [0.0; 3]), (1.0, [0.0, 9.0, 0.0]), (2.0, [0.0; 3])], false).sample(1.0).rotation,
        [0.0, -90.0, 0.0],
    );

    let place = [7.1, 8.2, 9.3];
    let still = oriented(&[(0.0, place), (1.0, place), (2.0, place)], true).sample(0.7);
    assert_eq!((still.position, still.rotation), (place.into(), [5.0, 30.0, 0.0]));

    let banked = path_of(&[(0.0, [0.0; 3]), (1.0, [0.0, 3.0, 3.0])], |rail| {
        (rail.config.orient_to_tangent, rail.points[1].rotation.roll) = (true, 20.0);
    });
    near3(banked.sample(0.5).rotation, [45.0, 90.0, 10.0]);
}

#[test]
fn a_fov_is_clamped_before_it_is_blended() {
    let path = path_of(&LINE, |rail| (rail.config.default_fov, rail.points[1].fov) = (1.0, 200.0));
    assert_eq!(path.sample(1.0).fov, 87.5);
    assert_eq!(codes(path.warnings()), [Code::FovClamped]);
    assert_eq!(path_of(&LINE, |rail| (rail.points[0].fov, rail.points[1].fov) = (5.0, 170.0)).warnings(), []);
}

#[test]
fn each_fault_blocks_under_its_code_and_names_its_field() {
    type Fault = (fn(&mut Rail), Code, &'static str);
    let faults: [Fault; 12] = [
        (|rail| rail.config.id.clear(), Code::InvalidConfig, "railId"),
        (|rail| rail.config.duration_seconds = -1.0, Code::InvalidConfig, "durationSeconds"),
        (|rail| rail.config.blend_seconds = f64::NAN, Code::InvalidConfig, "blendSeconds"),
        (|rail| rail.config.default_fov = 0.0, Code::InvalidConfig, "defaultFov"),
        (|rail| rail.points[0].time_seconds = -1.0, Code::InvalidPoint, "points[0].timeSeconds"),
        (|rail| rail.points[1].fov = -1.0, Code::InvalidPoint, "points[1].fov"),
        (|rail| rail.points[1].location.y = f64::INFINITY, Code::InvalidPoint, "points[1].location.y"),
        (|rail| rail.points[1].location.z = 1e308, Code::InvalidPoint, "points[1].location.z"),
        (|rail| rail.points[0].rotation.roll = f64::NAN, Code::InvalidPoint, "points[0].rotation.roll"),
        (|rail| rail.points.truncate(1), Code::TooFewPoints, "points has 1"),
        (|rail| rail.points[1].time_seconds = 0.0, Code::PointTimesNotIncreasing, "points[1].timeSeconds"),
        (|rail| rail.points.reverse(), Code::PointTimesNotIncreasing, "points[1].timeSeconds"),
    ];
    for (fault, code, field) in faults {
        let issues = RailPath::new(rail_of(&LINE, fault)).unwrap_err().issues;
        assert_eq!(codes(&issues), [code]);
        assert!(issues[0].message.contains(field), "{}", issues[0].message);
    }
    for state in [state(0.0, -0.1, 1.0, false), state(f64::NAN, 0.0, 1.0, true), state(0.0, 0.0, f64::INFINITY, true)] {
        assert_eq!(codes(&path_of(&LINE, |_| ()).evaluate(&state).unwrap_err().issues), [Code::InvalidState]);
    }
}

#[test]
fn every_issue_is_reported_at_once() {
    let rail = rail_of(&[(-1.0, [0.0; 3])], |rail| (rail.config.blend_seconds, rail.points[0].fov) = (-1.0, 999.0));
    assert_eq!(
        codes(&rail.evaluate(&state(0.0, -1.0, 1.0, true)).unwrap_err().issues),
        [Code::InvalidConfig, Code::TooFewPoints, Code::InvalidPoint, Code::FovClamped, Code::InvalidState]
    );
    let issues = RailPath::new(rail_of(&[(0.0, [0.0; 3]); 251], |_| ())).unwrap_err().issues;
    assert_eq!((issues.len(), issues[100].message.as_str()), (101, "and 150 more of this kind"));
}

#[test]
fn the_mode_has_the_rails_id_and_blend_and_exports_under_another() {
    let path = path_of(&LINE, |rail| (rail.config.blend_seconds, rail.points[1].rotation.yaw) = (0.5, 90.0));
    let evaluation = path.clone().with_scale(3.0).unwrap().evaluate(&RailState::at(1.0)).unwrap();
    let mode = evaluation.mode;
    assert_eq!((&*mode.id, &*mode.mode_type, mode.blend_seconds, mode.fov), ("test", "Rail", 0.5, 90.0));
    assert_eq!((mode.priority, mode.active, mode.cinematic, mode.allow_look_input), (0, true, true, false));
    assert_eq!((evaluation.sample.position.x, mode.location.x, mode.rotation.yaw), (10.0, 30.0, 45.0));

    let custom = mode.export("boss", 7, false).unwrap();
    assert_eq!((&*custom.id, custom.priority, custom.active, custom.pose()), ("boss", 7, false, mode.pose()));
    assert_eq!(codes(&mode.export("", 0, true).unwrap_err().issues), [Code::InvalidCameraMode]);
    assert_eq!(codes(&path.with_scale(0.0).unwrap_err().issues), [Code::InvalidConfig]);
}

#[test]
fn a_rail_reaches_the_world_in_metres_with_y_up() {
    let path = path_of(&[(0.0, [100.0, 200.0, 300.0]), (1.0, [0.0; 3])], |_| ());
    let pose = path.pose(&path.sample(0.0));
    assert_eq!(
        [pose.position, pose.forward, pose.right(), pose.up],
        [[1.0, 3.0, 2.0].into(), DVec3::X, DVec3::Z, DVec3::Y]
    );
}

#[test]
fn the_blend_functions_are_unreals() {
    use BlendFunction::{Cubic, EaseIn, EaseInOut, EaseOut, Linear};
    for (function, weight) in [(Linear, 0.25), (Cubic, 0.15625), (EaseIn, 0.0625), (EaseOut, 0.5), (EaseInOut, 0.125)] {
        assert_eq!([-1.0, 0.25, 1.0].map(|share| function.weight(share, 2.0)), [0.0, weight, 1.0], "{function:?}");
    }
    assert_eq!(EaseInOut.weight(0.75, 2.0), 0.875);
}

#[test]
fn sampling_allocates_nothing() {
    let keys: Vec<_> = (0..1000).map(f64::from).map(|time| (time, [time.sin() * 90.0, time * 50.0, 0.0])).collect();
    for is_special in [false, true] {
        let path =
            path_of(&keys, |rail| (rail.config.looping, rail.config.orient_to_tangent) = (is_special, is_special));
        let counted = allocation_counter::measure(|| {
            for time in [-3.0, 0.0, 499.5, 999.0, 4000.0, f64::NAN] {
                std::hint::black_box(path.pose(&path.sample(time)));
            }
        });
        assert_eq!(counted.count_total, 0);
    }
    assert!(allocation_counter::measure(|| drop(path_of(&keys, |_| ()))).count_total > 0);
}
