//! `measure`, against worked values.

use super::{Folder, is_near, is_refused};

/// 100 cm along +X in a second, and then 200 cm along +Y in another, while the view turns 30°.
const CORNER: &str = r#"{"useCubicSpline": false, "points": [{"timeSeconds": 0, "location": [0, 0, 50]},
    {"timeSeconds": 1, "location": [100, 0, 50]}, {"timeSeconds": 2, "location": [100, 200, 50], "rotation": [0, 30, 0]}]}"#;

#[test]
fn a_corner_has_a_finite_acceleration_in_the_scaled_world() {
    let folder = Folder::new();
    folder.write("corner.json", CORNER);
    let measured = folder.json("measure corner.json --at 0.5,1,1.5 --path-scale 2");
    let samples = &measured["samples"];
    // The velocity changes from (200, 0) to (0, 400) within 0.1 s.
    let corner = 200_f64.hypot(400.0) / 0.1;
    for (index, expected) in [[200.0, 0.0, 0.0], [400.0, corner, 30.0], [400.0, 0.0, 30.0]].into_iter().enumerate() {
        for (key, expected) in ["speed", "acceleration", "turnRate"].into_iter().zip(expected) {
            is_near(&samples[index][key], expected, 1e-4);
        }
    }
    assert!(samples[0]["clearance"].is_null());
    assert!(measured["peaks"]["clearance"].is_null());
    assert_eq!(samples[0]["subjects"], serde_json::json!({}));
    is_near(&measured["peaks"]["acceleration"]["value"], corner, 1e-4);
    is_near(&measured["peaks"]["acceleration"]["time"], 1.0, 0.0501);
    assert_eq!(
        folder.text("measure corner.json --at 0.5 --format csv"),
        "time,speed,acceleration,turnRate,clearance\n0.5,100,0,0,\n"
    );
    is_refused(&mut folder.command("measure corner.json"), &["say when to measure"]);
    is_refused(&mut folder.command("measure pair.json --at 0"), &["`measure` needs one"]);
}

#[test]
fn the_least_clearance_is_found_between_the_samples() {
    let folder = Folder::new();
    folder.write("bullet.json", r#"{"useCubicSpline": false, "points": [{"timeSeconds": 0, "location": [0, 0, 0]}, {"timeSeconds": 1, "location": [10000, 0, 0]}]}"#);
    folder.write("spike.obj", "v 43.21 0.07 0\nv 43.21 5 0.1\nv 43.21 5 -0.1\nf 1 2 3\n");
    let measured = folder.json("measure bullet.json spike.obj --at 0");
    is_near(&measured["samples"][0]["clearance"], 4321_f64.hypot(7.0), 1e-3);
    is_near(&measured["peaks"]["clearance"]["value"], 7.0, 0.05);
    is_near(&measured["peaks"]["clearance"]["time"], 0.4321, 1e-4);
}

#[test]
fn the_peaks_leave_out_the_ends_and_the_cuts() {
    let folder = Folder::new();
    let points = [(0.0, 0), (0.05, 500), (1.05, 600), (1.0501, 9000), (2.0501, 9100)];
    let points = points.map(|(time, x)| format!(r#"{{"timeSeconds": {time}, "location": [{x}, 0, 0]}}"#));
    folder.write("cut.json", &format!(r#"{{"useCubicSpline": false, "points": [{}]}}"#, points.join(",")));
    let peaks = &folder.json("measure cut.json --frames 2")["peaks"];
    is_near(&peaks["speed"]["value"], 100.0, 1e-6);
    is_near(&peaks["acceleration"]["value"], 0.0, 1e-6);
}
