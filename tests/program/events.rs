//! Markers and the events of points, on their way through exports and back.

use serde_json::{Value, json};

use super::Folder;
use super::exports::{project, shot, slam_and_ticks};

fn file(folder: &Folder, name: &str) -> Value {
    serde_json::from_str(&folder.read(name)).unwrap()
}

#[track_caller]
fn assert_listed(list: &Value, expected: &[(f64, &str)]) {
    let entries = list.as_array().unwrap().iter();
    let found = entries.map(|event| (event["timeSeconds"].as_f64().unwrap(), event["name"].as_str().unwrap()));
    assert_eq!(Vec::from_iter(found), expected);
}

/// A door opens 1.2345 s into a shot that starts at 1 s and plays at half speed, and the music starts at a marker.
fn door_and_music() -> Folder {
    let door = shot(0.0, &[(1.2345, json!({"event": "Open", "door": 3, "name": "north"}))]);
    let folder = project(&[("a.json", door)], json!([{"path": "a.json", "startSeconds": 1, "playRate": 0.5}]));
    let mut project = file(&folder, "cut.flyrail");
    project["markers"] =
        json!([{"name": "Music", "timeSeconds": 0.5, "track": "calm"}, {"name": "Bell", "timeSeconds": 7}]);
    folder.write("cut.flyrail", &project.to_string());
    folder
}

const DOOR_AND_MUSIC: [(f64, &str); 3] = [(0.5, "Music"), (3.469, "Open"), (7.0, "Bell")];

#[test]
fn a_rail_and_a_gltf_keep_each_events_exact_time_and_own_keys_through_any_number_of_conversions() {
    let folder = door_and_music();
    let steps = [("cut.flyrail", "1.json"), ("1.json", "2.json"), ("2.json", "3.gltf"), ("3.gltf", "4.json")];
    for (from, to) in steps {
        let said = folder.text(&format!("convert {from} -o {to}"));
        assert!(!said.contains("no place for"), "{said}");
        let written = file(&folder, to);
        let list = if to.ends_with("gltf") { &written["extras"]["events"] } else { &written["events"] };
        assert_listed(list, &DOOR_AND_MUSIC);
        assert_eq!(
            [&list[0]["track"], &list[1]["door"], &list[1]["ownName"]],
            [&json!("calm"), &json!(3), &json!("north")]
        );
    }
    folder.run("convert cut.flyrail -o 5.glb");
    folder.run("convert 5.glb -o 6.json");
    assert_listed(&file(&folder, "6.json")["events"], &DOOR_AND_MUSIC);
}

#[test]
fn a_list_for_unreal_keeps_the_events_of_points_and_names_the_markers_as_lost() {
    let said = door_and_music().text("convert cut.flyrail -o out.txt");
    assert!(said.contains("no place for 2 events: \"Music\" at 0.5 s") && !said.contains("Open"), "{said}");
}

#[test]
fn an_event_before_a_cut_and_one_in_each_lap_are_listed_and_a_clip_plays_a_list() {
    let folder = slam_and_ticks();
    folder.run("convert cut.flyrail -o out.json");
    let expected = [(4.0, "Slam"), (5.0, "Tick"), (8.0, "Tick"), (11.0, "Tick")];
    assert_listed(&file(&folder, "out.json")["events"], &expected);
    let clip = json!({"path": "out.json", "fromSeconds": 4.5, "durationSeconds": 2, "playRate": 2});
    folder.write("part.flyrail", &json!({"paths": ["out.json"], "sequence": [clip]}).to_string());
    folder.run("convert part.flyrail -o part.json");
    assert_listed(&file(&folder, "part.json")["events"], &[(0.25, "Tick"), (1.75, "Tick")]);
}

#[test]
fn a_listed_event_follows_its_point_and_lapses_with_it() {
    let folder = Folder::new();
    let listed =
        json!([{"name": "Open", "timeSeconds": 0.99, "pointSeconds": 1}, {"Name": "Music", "TimeSeconds": "3"}]);
    let cases = [(1.0, "Open", 0.99), (1.02, "Open", 1.02), (1.0, "Shut", 1.0)];
    for (nth, (point_seconds, name, expected)) in cases.into_iter().enumerate() {
        let mut rail = shot(0.0, &[(point_seconds, json!({"event": name}))]);
        rail["events"] = listed.clone();
        folder.write("in.json", &rail.to_string());
        folder.run(&format!("convert in.json -o {nth}.json"));
        assert_listed(&file(&folder, &format!("{nth}.json"))["events"], &[(expected, name), (3.0, "Music")]);
    }
    folder.run("retime 1.json --duration 8 -o slow.json");
    assert_listed(&file(&folder, "slow.json")["events"], &[(2.04, "Open"), (3.0, "Music")]);
}

#[test]
fn a_marker_on_a_points_event_fires_once_and_a_games_own_list_is_kept() {
    let mut rail = shot(0.0, &[(2.0, json!({"event": "Open"}))]);
    rail["events"] = json!(["of", "the", "game"]);
    let folder = Folder::new();
    folder.write("a.json", &rail.to_string());
    let markers = json!([{"name": "Open", "timeSeconds": 2}, {"name": "Open", "timeSeconds": 3}]);
    folder.write("a.flyrail", &json!({"paths": ["a.json"], "markers": markers}).to_string());
    folder.text("convert a.flyrail -o out.json");
    let written = file(&folder, "out.json");
    assert_listed(&written["events"], &[(2.0, "Open"), (3.0, "Open")]);
    assert_eq!(written["ownEvents"], rail["events"]);
}

#[test]
fn events_that_are_too_crowded_for_points_are_all_listed_once() {
    let event = |nth: u32| (1.0 + f64::from(nth) / 10_000.0, json!({"event": "Shot"}));
    let folder = project(&[("a.json", shot(0.0, &Vec::from_iter((0..200).map(event))))], json!([{"path": "a.json"}]));
    for (from, to) in [("cut.flyrail", "1.json"), ("1.json", "2.json")] {
        folder.run(&format!("convert {from} -o {to}"));
        assert_eq!(file(&folder, to)["events"].as_array().unwrap().len(), 200, "{to}");
    }
}

#[test]
fn a_move_that_is_fitted_to_an_export_keeps_its_events() {
    let folder = door_and_music();
    for export in ["out.json", "out.glb"] {
        folder.run(&format!("convert cut.flyrail -o {export}"));
        folder.run(&format!("smooth {export} -o move.json"));
        let written = file(&folder, "move.json");
        assert!(written["move"].is_object());
        assert_listed(&written["events"], &DOOR_AND_MUSIC);
    }
}
