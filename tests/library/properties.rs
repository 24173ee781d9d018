//! Seeded property tests.

use flyrail::DVec3;
use flyrail::camera::{CameraPath, Rotator, Sample};
use flyrail::format::{Content, read, write_rail};
use flyrail::rail::{Rail, RailConfig, RailPath, RailPoint, RotationBlend, SplineKnots};
use flyrail::spl::{AngleRule, SplConfig, SplPath};
use flyrail::split::{Screen, SplitDirection};
use glam::{DQuat, EulerRot};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use crate::format::{SAVED_RAIL, SAVED_SPLIT, SPL, written};
use crate::spl::loop_of;
use crate::split::split_of;
use crate::{near3, rail_of};

/// Round numbers come often, since they make the standstills, verticals and half turns.
fn triple(reach: f64) -> impl Strategy<Value = [f64; 3]> {
    prop::array::uniform3(prop_oneof![-reach..reach, select(vec![0.0, 0.0, 90.0, -90.0, 180.0])])
}

fn rails() -> impl Strategy<Value = Rail> {
    (vec((0.05..5.0, triple(1e4), triple(400.0)), 2..7), any::<[bool; 5]>()).prop_map(|(keys, flags)| {
        let mut config = RailConfig::new("any");
        (config.looping, config.use_cubic_spline, config.orient_to_tangent) = (flags[0], flags[1], flags[2]);
        config.spline_knots = if flags[3] { SplineKnots::Time } else { SplineKnots::Uniform };
        config.rotation_blend = if flags[4] { RotationBlend::Slerp } else { RotationBlend::Rotator };
        let points = keys.into_iter().scan(0.0, |time, (gap, location, [pitch, yaw, roll])| {
            let mut point = RailPoint::new(*time, location.into());
            (point.rotation, *time) = (Rotator::new(pitch, yaw, roll), *time + gap);
            Some(point)
        });
        Rail::new(config, points.collect())
    })
}

fn spl_rows() -> impl Strategy<Value = Vec<[f64; 6]>> {
    vec((triple(1e4), triple(400.0)).prop_map(|([x, y, z], [ax, ay, az])| [x, y, z, ax, ay, az]), 2..7)
}

fn is_sound(sample: &Sample) -> bool {
    let Sample { forward, up, .. } = *sample;
    let is_orthonormal =
        [forward.length() - 1.0, up.length() - 1.0, forward.dot(up)].iter().all(|error| error.abs() < 1e-12);
    is_orthonormal && (sample.position + sample.velocity + DVec3::from(sample.rotation) + sample.fov).is_finite()
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), failure_persistence: None, cases: 512, ..ProptestConfig::default() })]

    #[test]
    fn a_rail_passes_through_its_points(mut rail in rails()) {
        (rail.config.looping, rail.config.orient_to_tangent) = (false, false);
        let path = RailPath::new(rail.clone()).unwrap();
        for point in &rail.points {
            let sample = path.sample(point.time_seconds);
            prop_assert_eq!(sample.position, point.location);
            near3(sample.forward, point.rotation.basis()[0]);
            near3(sample.up, point.rotation.basis()[2]);
        }
    }

    #[test]
    fn a_rails_basis_is_orthonormal(rail in rails(), time in prop_oneof![-40.0..40.0, Just(0.0)]) {
        prop_assert!(is_sound(&RailPath::new(rail).unwrap().sample(time)));
    }

    #[test]
    fn a_closed_rail_with_time_knots_is_smooth_all_round(mut rail in rails()) {
        let end = rail.points.last().unwrap().time_seconds + 1.0;
        rail.points.push(RailPoint::new(end, rail.points[0].location));
        (rail.config.looping, rail.config.use_cubic_spline, rail.config.spline_knots) = (true, true, SplineKnots::Time);
        let path = RailPath::new(rail.clone()).unwrap();
        for point in &rail.points {
            let [before, after] = [point.time_seconds.next_down(), point.time_seconds].map(|time| path.sample(time));
            prop_assert!(before.position.distance(after.position) < 1e-6);
prop_assert!(before.velocity.distance(after.velocity) < 1e-4);
        }
    }

    #[test]
    fn a_spl_passes_through_its_points_and_is_continuous(rows in spl_rows(), shortest: bool) {
        let path = loop_of(&rows, |config| config.angle_rule = if shortest { AngleRule::Shortest } else { AngleRule::Written });
        for (time, row) in (0..).map(f64::from).zip(&rows) {
            let (before, on) = (path.sample(time - 1e-12), path.sample(time));
            prop_assert_eq!([on.position.to_array(), on.rotation].concat(), row);
            prop_assert!(before.position.distance(on.position) < 1e-6);
prop_assert!(before.velocity.distance(on.velocity) < 1e-6);
            prop_assert!(before.forward.distance(on.forward) < 1e-9);
prop_assert!(before.up.distance(on.up) < 1e-9);
        }
    }

    #[test]
    fn a_spls_basis_is_yxz_and_its_mode_has_the_same_pose(rows in spl_rows(), time in prop_oneof![-9.0..9.0, Just(0.0)]) {
        let path = loop_of(&rows, |_| ());
        let sample = path.sample(time);
        let [ax, ay, az] = sample.rotation.map(f64::to_radians);
        let turn = DQuat::from_euler(EulerRot::YXZ, ay, ax, az);
        prop_assert!(is_sound(&sample));
        for pose in [path.pose(&sample), path.mode(&sample).pose()] {
            near3(pose.position, sample.position);
            near3(pose.forward, turn * DVec3::NEG_Z);
            near3(pose.up, turn * DVec3::Y);
        }
    }

    #[test]
    fn viewports_tile_the_screen(players in 2..=4_usize, direction in 0..3_usize, width in 1..60_u32, height in 1..60_u32) {
        let direction = [SplitDirection::Horizontal, SplitDirection::Vertical, SplitDirection::Grid][direction];
        let split = split_of(players, |split| split.config.direction = direction);
        let views = split.evaluate(None, 0.0, Screen::new(width, height)).unwrap().views;
        for (x, y) in (0..=width).flat_map(|x| (0..=height).map(move |y| (x, y))) {
            let owners = views.iter().map(|view| view.pixels).filter(|r| (r.x..r.x + r.width).contains(&x) && (r.y..r.y + r.height).contains(&y));
            let is_spare = (direction, players) == (SplitDirection::Grid, 3) && 2 * x >= width && 2 * y >= height;
            prop_assert_eq!(owners.count(), usize::from(x < width && y < height && !is_spare));
        }
    }

    #[test]
    fn a_saved_rail_reads_back_bit_for_bit(bits: u64, id in "(?s).{0,8}") {
        let number = Some(f64::from_bits(bits)).filter(|number| number.is_finite()).unwrap_or(-0.0);
        let rail = rail_of(&[(number, [number; 3])], |rail| rail.config.id.clone_from(&id));
        let text = write_rail(&rail);
        prop_assert_eq!(read(text.as_bytes(), "a").unwrap().content, Content::Rail(rail));
        let json: serde_json::Value = serde_json::from_str(&text).unwrap();
        prop_assert_eq!((json["railId"].as_str(), json["points"][0]["timeSeconds"].as_f64()), (Some(&*id), Some(number)));
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(11), failure_persistence: None, cases: 6000, ..ProptestConfig::default() })]

    #[test]
    fn a_damaged_file_is_refused_or_gives_sound_numbers(
        seed in select(vec![SAVED_RAIL, SAVED_SPLIT, SPL]),
        edits in vec((any::<Index>(), 0..4_usize, select(vec![
            "", "", "\"", "\\", ",", "-", "9", "e99", "e-99", "{", "]", "/*", "//", "#", "\n", "\r", "é", "\u{1F3A5}", "\0", "\\ud800", ";",
        ])), 1..4),
        cut in prop::option::weighted(0.1, any::<Index>()),
    ) {
        let mut bytes = seed.replace("\"active\": false", "\"active\": true").into_bytes();
        for (at, length, text) in edits {
            let at = at.index(bytes.len());
            bytes.splice(at..bytes.len().min(at + length), text.bytes());
        }
        bytes.truncate(cut.map_or(usize::MAX, |cut| cut.index(bytes.len())));
        let content = match read(&bytes, "a") {
            Ok(parsed) => parsed.content,
            Err(blocked) => {
                let told = format!("{blocked:#}");
                prop_assert!(told.contains("error["));
                return Ok(());
            }
        };
        if let Some(text) = written(&content) {
            prop_assert_eq!(written(&read(text.as_bytes(), "a").unwrap().content), Some(text));
        }
        let is_sound = match content {
            Content::Rail(rail) => RailPath::new(rail).map_or(true, |path| is_sound(&path.sample(1.3))),
            Content::Spl(points) => SplPath::new(SplConfig::new("a"), points).map_or(true, |path| is_sound(&path.sample(1.3))),
            Content::Split(split) => split.evaluate(None, 0.0, Screen::default()).map_or(true, |split| {
                split.views.iter().all(|view| view.lens.vertical_fov.is_finite() && view.mode.pose().position.is_finite())
            }),
            _ => false,
        };
        prop_assert!(is_sound);
    }
}
