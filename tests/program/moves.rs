//! Moves through the commands: `bake`, `smooth`, `retime` and `convert`.

use serde_json::{Value, json};

use super::{Folder, is_near, is_refused};

impl Folder {
    /// Writes a rail that has a move of `keys`, and no points.
    fn write_move(&self, name: &str, keys: Value) {
        self.write(name, &json!({"move": {"keys": keys}}).to_string());
    }

    fn samples(&self, arguments: &str) -> Vec<Value> {
        self.json(&format!("sample {arguments}"))["samples"].as_array().unwrap().clone()
    }

    fn saved(&self, name: &str) -> Value {
        serde_json::from_slice(&std::fs::read(self.0.path().join(name)).unwrap()).unwrap()
    }

    /// A CSV of a winding flight, at 30 rows a second for 10 seconds.
    fn write_track(&self, name: &str) {
        let row = |frame: u32| {
            let time = f64::from(frame) / 30.0;
            format!("{time},{},{},200,0,{},0,90\n", 300.0 * time, 400.0 * (time / 2.0).sin(), 25.0 * (time / 1.5).sin())
        };
        self.write(name, &format!("time,x,y,z,pitch,yaw,roll,fov\n{}", (0..=300).map(row).collect::<String>()));
    }
}

fn reveal() -> Value {
    json!([
        {"keyId": "gate", "timeSeconds": 0, "location": [0, 0, 170], "rotation": [0, 0, 0], "fov": 80},
        {"keyId": "bend", "location": [800, 250, 200], "event": "Open"},
        {"keyId": "door", "timeSeconds": 6, "location": [1300, 1000, 250], "rotation": [0, 70, 0], "holdSeconds": 1},
        {"keyId": "tower", "timeSeconds": 11, "location": [1000, 2000, 500], "fov": 50},
    ])
}

fn distance(a: &Value, b: &Value) -> f64 {
    (0..3).map(|axis| (a[axis].as_f64().unwrap() - b[axis].as_f64().unwrap()).powi(2)).sum::<f64>().sqrt()
}

#[test]
fn a_bake_is_repeatable_and_goes_stale_when_its_keys_or_points_change() {
    let folder = Folder::new();
    folder.write_move("keys.json", reveal());
    assert!(folder.text("bake keys.json -o baked.json").starts_with("4 keys, baked to"));
    let baked = folder.saved("baked.json");
    assert_eq!(folder.json("bake baked.json -o -"), baked);
    assert_eq!(folder.samples("keys.json --fps 3"), folder.samples("baked.json --fps 3"));
    let with_events: Vec<_> =
        baked["points"].as_array().unwrap().iter().filter(|point| point["event"] == "Open").collect();
    assert!(matches!(with_events[..], [point] if point["pointId"] == "bend"));
    // Another tool's layout of the same values is no change.
    folder.write("same.json", &baked.to_string());
    assert!(!folder.told("info same.json").contains("StaleBake"));
    for changed in ["/move/keys/2/timeSeconds", "/points/3/location/z"] {
        let mut stale = baked.clone();
        *stale.pointer_mut(changed).unwrap() = json!(5);
        folder.write("stale.json", &stale.to_string());
        assert!(folder.told("info stale.json").contains("StaleBake"));
        assert_eq!(
            folder.samples("stale.json --at 6.5"),
            folder.samples("baked.json --at 6.5"),
            "the points are played"
        );
        assert!(!folder.told("bake stale.json -o stale.json").contains("StaleBake"));
        assert!(!folder.told("info stale.json").contains("StaleBake"));
    }
    is_refused(&mut folder.command("bake line.json -o out.json"), &["has no move", "flyrail smooth"]);
}

#[test]
fn the_shape_is_straight_through_straight_keys_and_makes_no_loop_beside_close_ones() {
    let folder = Folder::new();
    let sideways = |places: [[f64; 3]; 4]| {
        let [a, b, c, d] = places;
        folder.write_move("m.json", json!([{"timeSeconds": 0, "location": a}, {"location": b}, {"location": c}, {"timeSeconds": 9, "location": d}]));
        let bounds = &folder.json("info m.json --format json")["bounds"];
        ["min", "max"].map(|end| bounds[end][1].as_f64().unwrap())
    };
    assert_eq!(sideways([0.0, 10.0, 900.0, 2000.0].map(|x| [x, 0.0, 0.0])), [0.0, 0.0]);
    let [least, most] = sideways([[0.0; 3], [1000.0, 0.0, 0.0], [1000.0, 20.0, 0.0], [2000.0, 20.0, 0.0]]);
    assert!(least > -40.0 && most < 60.0, "{least} to {most}");
}

#[test]
fn a_closed_loop_runs_through_its_seam_and_a_shake_is_seeded_and_fades() {
    let folder = Folder::new();
    let keys = json!([{"timeSeconds": 0, "location": [0, 0, 0]}, {"location": [900, 0, 0]}, {"location": [900, 900, 0]},
        {"location": [0, 900, 0]}, {"timeSeconds": 12, "location": [0, 0, 0]}]);
    folder.write("loop.json", &json!({"loop": true, "move": {"keys": keys}}).to_string());
    folder.run("check loop.json --deny warnings,advice");
    let measured = folder.json("measure loop.json --at 0,3");
    is_near(&measured["samples"][0]["speed"], measured["samples"][1]["speed"].as_f64().unwrap(), 3.0);
    let shaken = |seed: u32| {
        let keys = json!([{"timeSeconds": 0, "location": [0, 0, 0]}, {"timeSeconds": 6, "location": [0, 0, 0]}]);
        folder.write(
            "shake.json",
            &json!({"move": {"keys": keys, "shake": {"centimetres": 10, "seed": seed}}}).to_string(),
        );
        folder
            .samples("shake.json --fps 10")
            .iter()
            .map(|sample| distance(&sample["position"], &json!([0, 0, 0])))
            .collect::<Vec<_>>()
    };
    let first = shaken(1);
    assert!(first == shaken(1) && first != shaken(2) && first[0] == 0.0 && first[60] == 0.0);
    assert!((3.0..=11.0).contains(&first.into_iter().fold(0.0, f64::max)));
}

#[test]
fn a_move_that_cannot_be_baked_says_which_key_and_why() {
    let folder = Folder::new();
    for (key, value, words) in [
        ("/2/timeSeconds", json!(12), &["move.keys[3] (\"tower\")", "in order of time"][..]),
        ("/2/holdSeconds", json!(5.5), &["the hold of 5.5 s at move.keys[2]", "runs into move.keys[3]"]),
        ("/3/timeSeconds", Value::Null, &["move.keys[3]", "needs both timeSeconds and a location"]),
        ("/2/holdSeconds", json!(-1), &["move.keys[2].holdSeconds is -1"]),
    ] {
        let mut keys = reveal();
        *keys.pointer_mut(key).unwrap() = value;
        folder.write_move("bad.json", keys);
        is_refused(&mut folder.command("bake bad.json -o out.json"), words);
    }
    let line = |first: Value| {
        let mut keys =
            json!([{"timeSeconds": 0, "location": [0, 0, 300]}, {"timeSeconds": 4, "location": [800, 0, 300]}]);
        for key in 0..2 {
            keys[key].as_object_mut().unwrap().extend(first.as_object().unwrap().clone());
        }
        folder.write_move("line.json", keys);
    };
    line(json!({"aim": {"location": [0, 0, 300]}}));
    is_refused(&mut folder.command("info line.json"), &["aims at the place where the camera is"]);
    line(json!({"speed": 5000}));
    assert!(
        folder
            .told("info line.json")
            .contains("cannot have a speed of 5000 cm/s without going backward, so it has 600")
    );
    line(json!({"aim": {"location": [400, 0, 0]}}));
    assert!(folder.told("info line.json").contains("passes straight over"));
    assert!(!folder.text("sample line.json --fps 100 --format csv").contains("NaN"));
    folder.write_move(
        "many.json",
        (0..10_001).map(|time| json!({"timeSeconds": time, "location": [time, 0, 0]})).collect(),
    );
    is_refused(&mut folder.command("info many.json"), &["the limit is 10000"]);
}

#[test]
fn smoothing_keeps_each_points_time_name_and_event_and_makes_a_hold_one_key() {
    let folder = Folder::new();
    let point = |id: &str, time: f64, x: u32| json!({"pointId": id, "timeSeconds": time, "location": [x, 0, 0]});
    let mut points = [
        point("a", 0.0, 0),
        point("b", 2.0, 400),
        point("", 2.0000002, 400),
        point("", 2.9999998, 400),
        point("", 3.0, 400),
        point("c", 5.0, 800),
    ];
    points[1]["event"] = json!("Open");
    points[1]["speed"] = json!("slow");
    folder.write("plain.json", &json!({"useCubicSpline": false, "points": points}).to_string());
    folder.run("smooth plain.json -o smooth.json");
    let smooth = folder.saved("smooth.json");
    let held = &smooth["move"]["keys"][1];
    assert_eq!(
        (&held["keyId"], &held["holdSeconds"], &held["event"], &smooth["move"]["keys"][2]["timeSeconds"]),
        (&json!("b"), &json!(1), &json!("Open"), &json!(5))
    );
    let baked = smooth["points"].as_array().unwrap().iter().find(|point| point["pointId"] == "b").unwrap();
    assert_eq!((&baked["event"], &baked["speed"]), (&json!("Open"), &json!("slow")));
    assert!(smooth["move"]["keys"][0]["speed"].is_null());
    is_near(&folder.json("smooth plain.json --keep-moving -o -")["move"]["keys"][0]["speed"], 200.0, 1e-9);
    points[4]["location"][1] = json!(5000);
    folder.write("cut.json", &json!({"useCubicSpline": false, "points": points}).to_string());
    is_refused(&mut folder.command("smooth cut.json -o out.json"), &["a cut at 3 s"]);
}

#[test]
fn a_dense_track_is_fitted_with_few_keys() {
    let folder = Folder::new();
    folder.write_track("track.csv");
    assert!(folder.text("smooth track.csv -o fit.json").contains("the largest error is"));
    assert!(folder.saved("fit.json")["move"]["keys"].as_array().unwrap().len() <= 16);
    for sample in folder.samples("fit.json --fps 7") {
        let time = sample["time"].as_f64().unwrap();
        assert!(
            distance(&sample["position"], &json!([300.0 * time, 400.0 * (time / 2.0).sin(), 200])) <= 5.0,
            "{time}"
        );
        is_near(&sample["rotation"][1], 25.0 * (time / 1.5).sin(), 0.5);
    }
    assert_eq!(folder.json("smooth track.csv --keys 4 -o -")["move"]["keys"].as_array().unwrap().len(), 4);
}

#[test]
fn retiming_a_move_changes_its_keys() {
    let folder = Folder::new();
    folder.write_move("keys.json", reveal());
    let slower = &folder.json("retime keys.json --duration 22 -o -")["move"]["keys"];
    assert_eq!(
        (&slower[1]["timeSeconds"], &slower[2]["timeSeconds"], &slower[2]["holdSeconds"]),
        (&Value::Null, &json!(12), &json!(2))
    );
    folder.run("retime keys.json --constant-speed -o steady.json");
    let mean = folder.json("info steady.json --format json")["length"].as_f64().unwrap() / 11.0;
    for sample in folder.json("measure steady.json --at 1,3,6,10")["samples"].as_array().unwrap() {
        is_near(&sample["speed"], mean, mean * 0.01);
    }
}

#[test]
fn a_move_is_as_smooth_in_every_format() {
    let folder = Folder::new();
    folder.write_move("keys.json", reveal());
    folder.run("bake keys.json -o baked.json");
    folder.run("convert baked.json --tolerance 20 -o copy.json");
    assert_eq!(folder.saved("copy.json"), folder.saved("baked.json"));
    folder.run("convert baked.json --path-scale 2 --loop -o large.json");
    let keys = &folder.saved("large.json")["move"]["keys"];
    assert_eq!((&keys[2]["location"]["x"], &keys[4]["location"]["z"]), (&json!(2600), &json!(340)));
    folder.run("convert baked.json -o track.csv");
    let rows = std::fs::read_to_string(folder.0.path().join("track.csv")).unwrap().lines().count();
    assert!(rows > 11 * 60, "{rows}");
    let count = folder.saved("baked.json")["points"].as_array().unwrap().len();
    assert!(folder.text("convert baked.json -o loop.spl").starts_with(&format!("{count} points became {count}")));
    is_refused(&mut folder.command("convert line.json -o keys.json"), &["is a rail with a move"]);
}

#[test]
fn a_focal_length_is_a_fov_on_the_projects_film() {
    let folder = Folder::new();
    is_near(&folder.samples("square.spl --at 0 --fov 35mm")[0]["fov"], 37.497, 5e-4);
    folder.write("wide.flyrail", r#"{"paths": ["square.spl"], "filmWidthMm": 36}"#);
    is_near(&folder.samples("wide.flyrail --at 0 --fov 35mm")[0]["fov"], 54.432, 5e-4);
    is_refused(&mut folder.command("sample square.spl --at 0 --fov 0mm"), &["a focal length such as 35mm"]);
}
