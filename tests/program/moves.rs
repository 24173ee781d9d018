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
    assert!(least > -40.0, "{least} to {most}");
    assert!(most < 60.0, "{least} to {most}");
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
    assert!(first == shaken(1));
    assert!(first != shaken(2));
    assert!(first[0] == 0.0);
    assert!(first[60] == 0.0);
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
    let mut copy = folder.saved("copy.json");
    for added in ["exportFingerprint", "events"] {
        copy.as_object_mut().unwrap().remove(added).unwrap();
    }
    assert_eq!(copy, folder.saved("baked.json"));
    folder.run("convert baked.json --path-scale 2 --loop -o large.json");
    let keys = &folder.saved("large.json")["move"]["keys"];
    assert_eq!((&keys[2]["location"]["x"], &keys[4]["location"]["z"]), (&json!(2600), &json!(340)));
    folder.run("convert baked.json -o track.csv");
    let rows = std::fs::read_to_string(folder.0.path().join("track.csv")).unwrap().lines().count();
    assert!(rows > 11 * 60, "{rows}");
    let count = folder.saved("baked.json")["points"].as_array().unwrap().len();
    assert!(folder.text("convert baked.json -o loop.spl").starts_with(&format!("{count} points became 12,")));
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

/// A key at `time` and `location` that aims at `aim`.
fn aiming(time: f64, location: [f64; 3], aim: &Value) -> Value {
    json!({"timeSeconds": time, "location": location, "aim": aim})
}

fn holding(mut key: Value, seconds: f64) -> Value {
    key["holdSeconds"] = json!(seconds);
    key
}

impl Folder {
    /// The pitch and the yaw of a move of `keys`, 60 times a second. Its bake must be exact.
    #[track_caller]
    fn views_of(&self, keys: &Value) -> Vec<[f64; 2]> {
        self.write_move("view.json", keys.clone());
        let sampled = self.json("sample view.json --fps 60");
        assert!(!sampled["issues"].to_string().contains("BakeInexact"), "{keys}: {}", sampled["issues"]);
        let angles = |sample: &Value| [0, 1].map(|part| sample["rotation"][part].as_f64().unwrap());
        sampled["samples"].as_array().unwrap().iter().map(angles).collect()
    }
}

#[test]
fn a_camera_keeps_its_yaw_where_it_aims_straight_down_or_up() {
    let folder = Folder::new();
    let (spot, travel) = (&json!({"location": [0, 0, 0]}), &json!("travel"));
    let (low, lamp) = (&json!({"location": [0, 0, 0], "at": [0.5, 0.667]}), &json!({"location": [0, 0, 2000]}));
    let (aside, above) = ([0.0, -1000.0, 300.0], [0.0, 0.0, 1200.0]);
    let turned = |time: u32| json!({"timeSeconds": time, "location": aside, "rotation": [-20, 90, 0]});
    for keys in [
        json!([aiming(0.0, aside, spot), aiming(6.0, above, spot)]),
        json!([aiming(0.0, above, spot), aiming(6.0, aside, spot)]),
        json!([aiming(0.0, aside, spot), holding(aiming(6.0, above, spot), 2.0)]),
        json!([holding(aiming(0.0, above, spot), 2.0), aiming(8.0, aside, spot)]),
        json!([aiming(0.0, aside, spot), holding(aiming(6.0, above, spot), 2.0), aiming(14.0, aside, spot)]),
        json!([aiming(0.0, aside, spot), aiming(5.0, [0.0, 0.0, 800.0], spot), aiming(8.0, [0.0, 0.0, 1600.0], spot)]),
        json!([aiming(0.0, aside, low), holding(aiming(6.0, above, low), 1.0)]),
        json!([aiming(0.0, aside, lamp), aiming(6.0, above, lamp)]),
        json!([turned(0), aiming(6.0, above, spot)]),
        json!([aiming(0.0, above, spot), turned(6)]),
        json!([turned(0), aiming(6.0, [0.0, -1000.0, 900.0], travel)]),
        json!([aiming(0.0, aside, travel), {"location": [0, 0, 300]}, {"location": [0, 0, 900]}, aiming(9.0, [0.0, 0.0, 1500.0], travel)]),
    ] {
        for [_, yaw] in folder.views_of(&keys) {
            assert!((yaw - 90.0).abs() < 0.01, "{keys}: {yaw}");
        }
    }
}

#[test]
fn a_crane_that_swings_past_the_vertical_stays_on_its_spot() {
    let folder = Folder::new();
    let keys = [(0.0, -1000.0, 300.0), (5.0, 0.0, 800.0), (8.0, 0.0, 1600.0)];
    folder.write_move(
        "m.json",
        keys.map(|(time, y, z)| aiming(time, [0.0, y, z], &json!({"location": [0, 0, 0]}))).into(),
    );
    for sample in folder.samples("m.json --fps 10") {
        let [y, z] = [1, 2].map(|axis| sample["position"][axis].as_f64().unwrap());
        is_near(&sample["rotation"][0], (-z).atan2(-y).to_degrees(), 0.15);
    }
}

#[test]
fn a_camera_that_leaves_the_vertical_another_way_turns_during_its_hold() {
    let spot = &json!({"location": [0, 0, 0]});
    let top = holding(aiming(4.0, [0.0, 0.0, 1000.0], spot), 4.0);
    let views = Folder::new().views_of(&json!([
        aiming(0.0, [0.0, -1000.0, 1000.0], spot),
        top,
        aiming(12.0, [0.0, 1000.0, 1000.0], spot)
    ]));
    let fastest = views.windows(2).map(|pair| (pair[1][1] - pair[0][1]).abs() * 60.0).fold(0.0, f64::max);
    assert!(fastest < 70.0, "{fastest}");
    assert!(views[6 * 60][1].to_radians().sin().abs() < 0.01, "halfway through the hold, it has turned halfway");
}

#[test]
fn a_camera_that_only_goes_straight_up_has_the_yaw_of_its_keys() {
    let key = |time: u32| json!({"timeSeconds": time, "location": [0, 0, 100 * time], "aim": "travel", "rotation": [0, 40, 0]});
    for view in Folder::new().views_of(&json!([key(0), key(4)])) {
        assert_eq!(view, [90.0, 40.0]);
    }
}

/// Half a circle in 10 s, which eases in and out, and looks at its middle. It is the place and the yaw.
fn arc(time: f64) -> ([f64; 3], f64) {
    let angle = std::f64::consts::PI * (time / 10.0).powi(2) * (3.0 - 2.0 * time / 10.0);
    ([600.0 * angle.cos(), 600.0 * angle.sin(), 170.0 + 10.0 * time], angle.to_degrees() + 180.0)
}

/// Writes a recording of [`arc`] that `shake` shifts, and returns its places at 30 frames a second.
fn record_arc(folder: &Folder, mut shake: impl FnMut(f64, f64) -> f64) -> Vec<Value> {
    let mut text = "time,x,y,z,pitch,yaw,roll,fov\n".to_owned();
    let mut record = |frame: u32| {
        let time = f64::from(frame) / 30.0;
        let (place, yaw) = arc(time);
        let [x, y, z] = [0, 1, 2].map(|axis| place[axis] + shake(time, axis as f64));
        text += &format!("{time},{x},{y},{z},0,{},0,90\n", yaw + shake(time, 3.0) / 10.0);
        json!([x, y, z])
    };
    let places = (0..=300).map(&mut record).collect();
    folder.write("arc.csv", &text);
    places
}

#[test]
fn seven_fitted_keys_are_nearer_to_a_shaky_arc_than_seven_that_are_placed_on_the_arc() {
    let folder = Folder::new();
    let key = |nth: u32| {
        let time = f64::from(nth) * 10.0 / 6.0;
        json!({"timeSeconds": time, "location": arc(time).0})
    };
    folder.write_move("placed.json", (0..7).map(key).collect());
    let sway = |time: f64, part: f64| 1.5 * (time * (9.0 + 2.0 * part) + part).sin() + (time * 23.0 + 2.0 * part).sin();
    let jitter = |time: f64, part: f64| ((time * 3119.0 + part * 71.0).sin() * 4375.85).fract() * 2.5;
    for shake in [sway, jitter] {
        let recorded = record_arc(&folder, shake);
        folder.run("smooth arc.csv --keys 7 -o fitted.json");
        assert_eq!(folder.saved("fitted.json")["move"]["keys"].as_array().unwrap().len(), 7);
        let largest_error = |file: &str, wanted: &[Value]| {
            let samples = folder.samples(&format!("{file} --fps 30"));
            samples.iter().zip(wanted).map(|(own, wanted)| distance(&own["position"], wanted)).fold(0.0, f64::max)
        };
        let [fitted, placed] = ["fitted.json", "placed.json"].map(|file| largest_error(file, &recorded));
        assert!(fitted <= placed, "{fitted} cm against {placed} cm");
        let unshaken: Vec<_> = (0..=300).map(|frame| json!(arc(f64::from(frame) / 30.0).0)).collect();
        let from_the_arc = largest_error("fitted.json", &unshaken);
        assert!(from_the_arc < 3.0, "{from_the_arc} cm");
    }
}

#[test]
fn least_squares_keeps_a_pin_an_events_time_and_a_loops_seam() {
    let folder = Folder::new();
    let point = |step: u32| {
        let angle = std::f64::consts::TAU * f64::from(step % 120) / 120.0;
        let radius = 500 + step % 3 * 6;
        let [x, y] = [angle.cos(), angle.sin()].map(|part| (part * f64::from(radius)).round());
        json!({"timeSeconds": f64::from(step) / 10.0, "location": [x, y, 170]})
    };
    let mut points: Vec<_> = (0..=120).map(point).collect();
    points[30]["pinned"] = json!(true);
    points[77]["event"] = json!("Open");
    folder.write("ring.json", &json!({"loop": true, "points": points}).to_string());
    let fitted = folder.json("smooth ring.json --keys 8 -o -");
    let keys = fitted["move"]["keys"].as_array().unwrap();
    let with = |name: &str| keys.iter().find(|key| !key[name].is_null()).unwrap();
    assert_eq!(with("pinned")["location"], json!({"x": 0, "y": 500, "z": 170}));
    assert_eq!(with("pinned")["timeSeconds"], 3);
    assert_eq!(with("event")["timeSeconds"], 7.7);
    assert_eq!(keys[0]["location"], keys[keys.len() - 1]["location"]);
}

#[test]
fn a_bake_settles_into_its_hold_with_no_jump_in_its_speed() {
    let folder = Folder::new();
    let spot = &json!({"location": [0, 0, 90]});
    let top = holding(aiming(8.0, [0.0, 0.0, 1600.0], spot), 1.0);
    folder.write_move(
        "m.json",
        json!([aiming(0.0, [0.0, -1000.0, 300.0], spot), aiming(5.0, [0.0, 0.0, 800.0], spot), top]),
    );
    assert_eq!(folder.json("check m.json --format json")["findings"], json!([]));
}
