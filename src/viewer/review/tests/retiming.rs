//! Tests retiming. The results are measured from samples alone, independently of the errors that retiming reports.

use super::*;
use crate::camera::{CameraPath, Sample};
use crate::rail::{Rail, RailPath, RailPoint};
use crate::viewer::motion::retime::{self, Retimed};

fn path(text: &str) -> AnyPath {
    input(&[text]).path.unwrap()
}

fn samples(path: &dyn CameraPath, steps: u32) -> Vec<Sample> {
    (0..=steps)
        .map(|step| {
            path.sample(
                (path.duration_seconds() * f64::from(step) / f64::from(steps)).min(path.duration_seconds().next_down()),
            )
        })
        .collect()
}

fn strides(samples: &[Sample]) -> Vec<f64> {
    samples.windows(2).map(|pair| pair[0].position.distance(pair[1].position)).collect()
}

/// Asserts that the position, rotation and FOV of `new` are within tolerance of the nearest place on `old`.
#[track_caller]
fn follows(old: &dyn CameraPath, new: &dyn CameraPath) {
    let dense = samples(old, 6000);
    let (length, mut at) = (strides(&dense).iter().sum::<f64>(), 0);
    assert_eq!(new.duration_seconds(), old.duration_seconds());
    for sample in samples(new, 300) {
        // The camera never goes backwards, so the search continues from the last match.
        let distance = |index: &usize| dense[*index].position.distance(sample.position);
        at = (at..dense.len().min(at + 900)).min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap();
        let degrees = [(dense[at].forward, sample.forward), (dense[at].up, sample.up)]
            .map(|(a, b)| a.angle_between(b).to_degrees());
        assert!(distance(&at) <= 0.002 * length, "at {}: {degrees:?}", sample.time_seconds);
        assert!(degrees[0].max(degrees[1]) <= 1.0, "at {}: {degrees:?}", sample.time_seconds);
        assert!((dense[at].fov - sample.fov).abs() <= 1.0, "at {}: {degrees:?}", sample.time_seconds);
    }
    assert!(dense[at].position.distance(dense[6000].position) < 1e-6);
}

#[test]
fn an_ordinary_shot_gets_a_constant_speed_within_the_tolerances_from_few_points() {
    let bent = rail(
        r#""splineKnots": "time""#,
        &[(1.0, [0.0; 3]), (2.0, [400.0, 100.0, 0.0]), (6.0, [900.0, 700.0, 50.0]), (7.0, [1000.0, 1300.0, 50.0])],
        &["", r#""fov": 70, "rotation": [0, 40, 0]"#],
    );
    let (arrival, circuit) = (DESCENT, include_str!("../../../../assets/circuit.rail.json"));
    for (text, most) in [
        (arrival, 60),
        (circuit, 100),
        (&bent, 60),
        (&rail("", &along_x(&[(0.0, 0.0), (1.0, 10.0), (5.0, 50.0), (6.0, 60.0)]), &[]), 25),
    ] {
        let old = path(text);
        let Retimed { rail, reached, .. } = retime::constant_speed(&old).unwrap();
        assert!(reached.is_within_aim(), "{} {reached}", rail.points.len());
        assert!(rail.points.len() <= most, "{} {reached}", rail.points.len());
        assert!(rail.config == old.rail().unwrap().config, "{} {reached}", rail.points.len());
        let new = RailPath::new(rail).unwrap();
        follows(old.camera(), &new);
        let strides = strides(&samples(&new, 2000));
        let mean = strides.iter().sum::<f64>() / 2000.0;
        assert!(strides[100..1900].iter().all(|stride| (stride / mean - 1.0).abs() <= 0.02));
    }
}

#[test]
fn a_straight_rail_keeps_its_corners_and_loses_its_holds_and_a_dense_one_is_thinned() {
    let held = rail(
        LINEAR,
        &[(0.0, [0.0; 3]), (1.0, [300.0, 0.0, 0.0]), (5.0, [300.0, 0.0, 0.0]), (8.0, [300.0, 100.0, 0.0])],
        &[],
    );
    let points = retime::constant_speed(&path(&held)).unwrap().rail.points;
    assert_eq!(
        points.iter().map(|point| (point.time_seconds, point.location.y)).collect::<Vec<_>>(),
        [(0.0, 0.0), (6.0, 0.0), (8.0, 100.0)]
    );
    let arc: Vec<_> = (0..400)
        .map(|step| f64::from(step) / 100.0)
        .map(|angle| (angle * angle + angle, [500.0 * angle.cos(), 500.0 * angle.sin(), 0.0]))
        .collect();
    let old = path(&rail(LINEAR, &arc, &[]));
    let new = retime::constant_speed(&old).unwrap().rail;
    assert!(new.points.len() < 60);
    follows(old.camera(), &RailPath::new(new).unwrap());
}

#[test]
fn each_stretch_between_pins_has_a_steady_speed_of_its_own() {
    let old = path(&rail(
        "",
        &along_x(&[(0.0, 0.0), (3.0, 100.0), (4.0, 400.0), (8.0, 1200.0)]),
        &["", "", r#""pinned": true, "pointId": "beat""#],
    ));
    for retimed in [retime::constant_speed(&old), retime::by_distance(&old), retime::eased(&old)] {
        assert!(retimed.unwrap().rail.points.contains(&old.rail().unwrap().points[2]));
    }
    assert_eq!(retime::by_distance(&old).unwrap().rail.points[1].time_seconds, 1.0);
    let new = RailPath::new(retime::constant_speed(&old).unwrap().rail).unwrap();
    [(2.0, 100.0), (6.0, 200.0)]
        .into_iter()
        .for_each(|(time, speed)| near(new.sample(time).velocity.x, speed, speed * 0.02));
}

#[test]
fn a_turn_on_the_spot_is_refused_by_name_and_a_hairpin_says_what_it_reached() {
    let turning = path(&rail(
        "",
        &along_x(&[(0.0, 0.0), (1.0, 100.0), (2.0, 100.0)]),
        &["", r#""pointId": "door""#, r#""rotation": [0, 45, 0]"#],
    ));
    for refusal in [retime::constant_speed(&turning), retime::by_distance(&turning)] {
        assert!(
            refusal.err().unwrap().to_string().contains("turns 45° while standing still between \"door\" and point 2")
        );
    }
    let Retimed { rail, reached, .. } =
        retime::constant_speed(&path(&rail("", &along_x(&[(0.0, 0.0), (1.0, 100.0), (2.0, 0.0)]), &[]))).unwrap();
    assert!(rail.points.len() <= 200);
    assert!(reached.speed > 0.5);
    assert!(!reached.is_within_aim());
}

#[test]
fn an_eased_shot_starts_and_ends_at_rest_on_the_same_curve() {
    let old = path(DESCENT);
    let input = ReviewInput { path: Some(old.clone()), ..input(&[]) };
    let fixes = fix::for_whole_path(&input, &[]).unwrap();
    let fix::Change::Path(new) = &fixes.iter().find(|fix| fix.kind.title() == "Ease in and out").unwrap().change else {
        panic!("it is of the split")
    };
    follows(old.camera(), new.camera());
    for time in [0.0, 15.0] {
        assert!(new.camera().sample(time).velocity.length() < 0.1 * old.camera().sample(time).velocity.length());
    }
    assert_eq!(faults(&ReviewInput { path: Some(new.clone()), ..input }), []);
}

#[test]
fn an_eased_shot_starts_from_rest_with_any_kind_of_spline() {
    // It starts at eight times its later speed.
    let points = along_x(&[(0.0, 0.0), (0.5, 600.0), (3.0, 1000.0), (6.0, 1400.0)]);
    for settings in ["", r#""splineKnots": "time""#, LINEAR] {
        let new = RailPath::new(retime::eased(&path(&rail(settings, &points, &[]))).unwrap().rail).unwrap();
        let strides = strides(&samples(&new, 360));
        // In the first and the last frame at 60 a second, against a mean of 233 cm/s.
        assert!(strides[0].max(strides[359]) * 60.0 < 7.0, "{settings}: {} {}", strides[0], strides[359]);
    }
}

/// The name and the own keys of each point that has either, with its x.
fn labels(rail: &Rail) -> Vec<(String, f64)> {
    let label = |point: &RailPoint| {
        point.extras.iter().fold(point.id.clone(), |all, (key, json)| format!("{all} {key}={json}"))
    };
    rail.points.iter().map(|point| (label(point), point.location.x)).filter(|(label, _)| !label.is_empty()).collect()
}

#[test]
fn each_name_and_own_key_goes_to_the_nearest_new_point_exactly_once() {
    let points = along_x(&[(0.0, 0.0), (1.0, 230.0), (2.2, 330.0), (4.5, 610.0), (6.0, 1000.0)]);
    let more = ["", r#""pointId": "door", "event": "Open""#, r#""event": "Creak""#, r#""pointId": "hall""#];
    for settings in ["", r#""splineKnots": "time""#, LINEAR] {
        let old = path(&rail(settings, &points, &more));
        for retimed in [retime::constant_speed(&old), retime::eased(&old)] {
            let (new, wanted) = (retimed.unwrap().rail, labels(old.rail().unwrap()));
            assert!(
                labels(&new).iter().map(|label| &label.0).eq(wanted.iter().map(|label| &label.0)),
                "{:?}",
                labels(&new)
            );
            for ((_, x), (_, old_x)) in labels(&new).into_iter().zip(wanted) {
                assert!(
                    new.points.iter().all(|point| (point.location.x - old_x).abs() >= (x - old_x).abs() - 1.0),
                    "{x}"
                );
            }
        }
    }
}

#[test]
fn a_holds_keys_stay_on_one_point_and_more_names_than_new_points_are_all_kept() {
    use crate::viewer::editor::{Command, ShapeEdit, TimeEdit};
    for settings in ["", LINEAR] {
        let points = along_x(&[(0.0, 0.0), (1.0, 300.0), (4.0, 900.0)]);
        let mut editor =
            editor(&[&rail(settings, &points, &["", r#""pointId": "door", "event": 1"#, r#""event": 2"#])]);
        editor.apply(TimeEdit::Hold { index: 1, seconds: 2.0 });
        let names = |rail: &Rail| Vec::from_iter(labels(rail).into_iter().map(|label| label.0));
        let held = editor.document().any_path().unwrap();
        assert_eq!(names(held.rail().unwrap()), ["door event=1", "door end", " event=2"]);
        assert_eq!(names(&retime::constant_speed(held).unwrap().rail), names(held.rail().unwrap()));
        [Command::Frame, ShapeEdit::AddFromView.into()].into_iter().for_each(|command| editor.apply(command));
        assert_eq!(names(editor.document().rail().unwrap())[2..], [" event=2", "p1"]);

        let many: Vec<_> = (0..250).map(f64::from).map(|nth| (nth, nth * nth)).collect();
        let ids: Vec<_> = (0..250).map(|nth| format!(r#""pointId": "{nth}""#)).collect();
        let old = path(&rail(settings, &along_x(&many), &Vec::from_iter(ids.iter().map(String::as_str))));
        assert_eq!(labels(&retime::constant_speed(&old).unwrap().rail), labels(old.rail().unwrap()));
    }
}
