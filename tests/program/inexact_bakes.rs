//! A bake that cannot follow its move says so each time that it is opened.

use serde_json::{Value, json};

use crate::Folder;

/// A move that passes `aside` centimetres from straight above the origin.
fn flight(aside: f64, aim: &Value) -> String {
    let key = |time: f64, x: f64| json!({"timeSeconds": time, "location": [x, aside, 300], "aim": aim});
    json!({"move": {"keys": [key(0.0, -1000.0), key(4.0, 1000.0)]}}).to_string()
}

/// The messages of `BakeInexact` that `check` gives for `file`.
fn warnings(folder: &Folder, file: &str) -> Vec<Value> {
    let printed = folder.json(&format!("check {file} --format json"));
    let issues = printed["issues"].as_array().unwrap().iter();
    issues.filter(|issue| issue["code"] == "BakeInexact").map(|issue| issue["message"].clone()).collect()
}

#[test]
fn a_flight_over_its_aim_is_as_inexact_once_it_is_saved() {
    let folder = Folder::new();
    for (aside, count) in [(0.0, 1), (900.0, 0)] {
        folder.write("flight.json", &flight(aside, &json!({"location": [0, 0, 0]})));
        let before = warnings(&folder, "flight.json");
        assert_eq!(before.len(), count);
        folder.told("bake flight.json -o flight.json");
        assert_eq!(warnings(&folder, "flight.json"), before);
    }
}

#[test]
fn so_is_a_flight_over_a_subject() {
    let folder = Folder::new();
    folder.write("flight.json", &flight(0.0, &json!({"subject": "hero"})));
    let project = json!({"paths": ["flight.json"], "subjects": [{"subjectId": "hero", "location": [0, 0, 0]}]});
    folder.write("scene.flyrail", &project.to_string());
    folder.told("bake scene.flyrail -o flight.json");
    assert_eq!(warnings(&folder, "scene.flyrail").len(), 1);
}
