//! What an export keeps of a sequence's cuts and events, and the pace of a written `.SPL`.

use std::collections::HashSet;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Value, json};

use super::convert::{apart, assert_within};
use super::{Folder, is_near, is_refused};

/// A straight shot of 4 s at `y`, which has these own keys and names on points at these times.
pub fn shot(y: f64, labelled: &[(f64, Value)]) -> Value {
    let mut times: Vec<_> = labelled.iter().map(|label| label.0).chain([0.0, 4.0]).collect();
    times.sort_by(f64::total_cmp);
    times.dedup();
    let point = |time: f64| {
        let mut point = labelled.iter().find(|label| label.0 == time).map_or(json!({}), |label| label.1.clone());
        point["timeSeconds"] = json!(time);
        point["location"] = json!([100.0 * time, y, 170]);
        point
    };
    json!({"useCubicSpline": false, "points": Vec::from_iter(times.into_iter().map(point))})
}

/// Writes each path, and `cut.flyrail`, which plays `clips` of them.
pub fn project(paths: &[(&str, Value)], clips: Value) -> Folder {
    let folder = Folder::new();
    paths.iter().for_each(|(name, path)| folder.write(name, &path.to_string()));
    let names: Vec<_> = paths.iter().map(|path| path.0).collect();
    folder.write("cut.flyrail", &json!({"paths": names, "sequence": clips}).to_string());
    folder
}

fn points(folder: &Folder, file: &str) -> Vec<Value> {
    let rail: Value = serde_json::from_str(&folder.read(file)).unwrap();
    rail["points"].as_array().unwrap().clone()
}

/// The time and the value of each point's `key`, where it has one.
fn labels(folder: &Folder, file: &str, key: &str) -> Vec<(f64, String)> {
    let label = |point: &Value| Some((point["timeSeconds"].as_f64()?, point[key].as_str()?.to_owned()));
    points(folder, file).iter().filter_map(label).filter(|label| !label.1.is_empty()).collect()
}

#[track_caller]
fn assert_events(folder: &Folder, file: &str, expected: &[(f64, &str)]) {
    let found = labels(folder, file, "event");
    let rounded: Vec<_> = found.iter().map(|(time, name)| ((time * 1e4).round() / 1e4, name.as_str())).collect();
    assert_eq!(rounded, expected);
}

/// A door slams at the end of one shot, and a loop of 3 s then ticks 1 s into each of its three laps.
pub fn slam_and_ticks() -> Folder {
    let tick = json!({"loop": true, "points": [
        {"timeSeconds": 0, "location": [0, 500, 170]},
        {"timeSeconds": 1, "location": [100, 500, 170], "event": "Tick", "pointId": "a"},
        {"timeSeconds": 2, "location": [100, 600, 170]},
        {"timeSeconds": 3, "location": [0, 500, 170]}]});
    let slam = shot(0.0, &[(2.0, json!({"pointId": "a-2"})), (4.0, json!({"event": "Slam", "pointId": "a"}))]);
    project(
        &[("slam.json", slam), ("tick.json", tick)],
        json!([{"path": "slam.json"}, {"path": "tick.json", "startSeconds": 4, "durationSeconds": 9}]),
    )
}

#[test]
fn an_event_before_a_cut_and_one_in_each_lap_are_kept_on_time() {
    let folder = slam_and_ticks();
    let said = folder.text("convert cut.flyrail -o out.json");
    assert_events(&folder, "out.json", &[(4.0, "Slam"), (5.0, "Tick"), (8.0, "Tick"), (11.0, "Tick")]);
    let names: Vec<_> = labels(&folder, "out.json", "pointId").into_iter().map(|label| label.1).collect();
    assert_eq!(names, ["a-2", "a", "a-3", "a-4", "a-5"]);
    assert!(said.contains("gets a number"), "{said}");

    folder.run("retime cut.flyrail --duration 26 -o slow.json");
    assert_events(&folder, "slow.json", &[(8.0, "Slam"), (10.0, "Tick"), (16.0, "Tick"), (22.0, "Tick")]);
}

#[test]
fn every_format_keeps_a_sequences_events_or_names_them_as_lost() {
    let folder = slam_and_ticks();
    for extension in ["usda", "csv", "chan", "spl"] {
        let said = folder.text(&format!("convert cut.flyrail -o out.{extension}"));
        assert!(said.contains("no place for 4 events: \"Slam\" at 4 s, \"Tick\" at 5 s"), "{extension}: {said}");
    }
    for (options, file) in [("", "out.txt"), ("--loop", "loop.json")] {
        folder.run(&format!("convert cut.flyrail {options} -o {file}"));
        assert_eq!(folder.read(file).replace("\"name\":\"Tick", "").matches("Tick").count(), 3, "{file}");
    }
}

#[test]
fn an_event_between_two_clips_that_continue_one_path_fires_once() {
    let folder = project(
        &[("a.json", shot(0.0, &[(2.0, json!({"event": "Open"}))]))],
        json!([{"path": "a.json", "durationSeconds": 2}, {"path": "a.json", "startSeconds": 2, "fromSeconds": 2}]),
    );
    folder.run("convert cut.flyrail -o out.json");
    assert_events(&folder, "out.json", &[(2.0, "Open")]);
}

#[test]
fn crowded_events_keep_their_order_and_those_that_cannot_fit_are_counted() {
    let burst = |count: u32, seconds: f64| {
        let event = |nth: u32| (1.0 + f64::from(nth) * seconds, json!({"event": nth.to_string()}));
        project(&[("a.json", shot(0.0, &Vec::from_iter((0..count).map(event))))], json!([{"path": "a.json"}]))
    };
    let folder = burst(200, 0.005);
    folder.run("convert cut.flyrail -o out.json");
    let events = labels(&folder, "out.json", "event");
    assert_eq!(events.len(), 200);
    for (nth, (time, name)) in events.into_iter().enumerate() {
        assert_eq!(name, nth.to_string());
        is_near(&json!(time), 1.0 + nth as f64 * 0.005, 0.05);
    }

    let folder = burst(200, 0.0001);
    let said = folder.text("convert cut.flyrail -o out.json");
    let lost = 200 - labels(&folder, "out.json", "event").len();
    assert!(said.contains(&format!("of {lost} points are too crowded")), "{said}");
}

#[test]
fn a_rail_that_is_thinned_or_scaled_keeps_its_events() {
    let folder = Folder::new();
    let label = |nth: u32| (f64::from(nth) / 100.0, if nth == 137 { json!({"event": "Open"}) } else { json!({}) });
    folder.write("dense.json", &shot(0.0, &Vec::from_iter((0..400).map(label))).to_string());
    for (options, x) in [("", 137.0), ("--path-scale 2", 274.0), ("--loop", 137.0)] {
        folder.run(&format!("convert dense.json {options} -o thin.json"));
        assert_events(&folder, "thin.json", &[(1.37, "Open")]);
        is_near(&points(&folder, "thin.json")[1]["location"]["x"], x, 1e-3);
    }
}

/// Three curved shots, with a cut at `cut_seconds`, and a blend 3 s later.
fn cutscene(cut_seconds: f64) -> Folder {
    let arc = |y: f64, fov: f64| {
        let key = |time: f64, x: f64, side: f64, yaw: f64| json!({"timeSeconds": time, "location": [x, y + side, 170], "rotation": [0, yaw, 0], "fov": fov});
        json!({"move": {"keys": [key(0.0, 0.0, 0.0, 0.0), key(2.5, 300.0, 90.0, 20.0), key(5.0, 600.0, 0.0, 45.0)]}})
    };
    project(
        &[("a.json", arc(0.0, 80.0)), ("b.json", arc(900.0, 50.0)), ("c.json", arc(1100.0, 60.0))],
        json!([{"path": "a.json"}, {"path": "b.json", "startSeconds": cut_seconds},
            {"path": "c.json", "startSeconds": cut_seconds + 3.0, "blendSeconds": 1.5, "blendFunction": "Cubic"}]),
    )
}

#[test]
fn a_sequence_with_a_cut_has_about_60_keys_a_second_and_keeps_to_the_tolerance() {
    for cut_seconds in [4.0, 4.1, 10.0 / 3.0] {
        let folder = cutscene(cut_seconds);
        let duration = cut_seconds + 8.0;
        for extension in ["glb", "usda", "csv"] {
            let said = folder.text(&format!("convert cut.flyrail -o out.{extension}"));
            let count: f64 = said.split("became ").nth(1).unwrap().split(',').next().unwrap().parse().unwrap();
            assert!((60.0 * duration..100.0 * duration).contains(&count), "{extension}: {said}");
            assert!(!said.contains("over the tolerance"), "{extension}: {said}");
        }
        for extension in ["glb", "csv"] {
            folder.run(&format!("convert out.{extension} -o back.json --tolerance 0.05"));
            assert_within(apart(&folder, "cut.flyrail", "back.json", duration), 1.0, extension);
            let cuts = &folder.json("info back.json --format json")["cuts"];
            assert_eq!(cuts.as_array().unwrap().len(), 1, "{extension}");
            is_near(&cuts[0], cut_seconds, 1e-5);
        }
    }
}

#[test]
fn the_printed_error_leaves_out_a_cut_only_if_the_format_has_it() {
    let folder = cutscene(4.1);
    let printed = |extension: &str| {
        let said = folder.text(&format!("convert cut.flyrail -o out.{extension}"));
        said.split("error is ").nth(1).unwrap().split(' ').next().unwrap().parse::<f64>().unwrap()
    };
    // The two shots are about 10 m apart. A `.chan` cuts on its next frame, and a `.SPL` flies across.
    assert!(printed("chan") < 1.0);
    assert!(printed("spl") > 500.0);
}

#[test]
fn a_gltf_has_a_key_just_before_a_cut_that_blender_does_not_merge_away() {
    let folder = project(
        &[("a.json", shot(0.0, &[])), ("b.json", shot(900.0, &[]))],
        json!([{"path": "a.json"}, {"path": "b.json", "startSeconds": 3}]),
    );
    folder.run("convert cut.flyrail -o whole.json");
    for source in ["cut.flyrail", "whole.json"] {
        folder.run(&format!("convert {source} -o out.gltf"));
        let gltf: Value = serde_json::from_str(&folder.read("out.gltf")).unwrap();
        let bytes = STANDARD.decode(gltf["buffers"][0]["uri"].as_str().unwrap().split_once(',').unwrap().1).unwrap();
        let count = gltf["accessors"][0]["count"].as_u64().unwrap() as usize;
        let mut frames = bytes.as_chunks().0[..count].iter().map(|&time| f32::from_le_bytes(time) * 24.0);
        // Blender merges keys within a hundredth of a frame, and the cut is on frame 72.
        let last_kept = frames.rfind(|&frame| frame < 71.99).unwrap();
        assert!(last_kept > 71.95, "{source}: {last_kept}");
    }
}

#[test]
fn a_usd_cut_comes_far_enough_before_its_frame_for_blender() {
    let folder = cutscene(5.0);
    folder.run("convert cut.flyrail -o out.usda");
    let text = folder.read("out.usda");
    // The second shot's FOV of 50° is a lens of 11.88 mm ÷ tan 25°, and the cut is on frame 120.
    let (time_code, _) = text.lines().find_map(|line| line.split_once(": 25.47")).unwrap();
    let time_code: f32 = time_code.trim().parse().unwrap();
    assert!((119.999..119.9999).contains(&time_code), "{time_code}");
}

#[test]
fn array_text_is_read_back_with_every_point() {
    let folder = cutscene(4.0);
    for (from, to) in [("cut.flyrail", "whole.json"), ("cut.flyrail", "out.txt"), ("out.txt", "back.json")] {
        folder.run(&format!("convert {from} -o {to}"));
    }
    assert_eq!(points(&folder, "back.json"), points(&folder, "whole.json"));
}

#[test]
fn a_spls_angles_come_back_without_whole_turns() {
    let folder = Folder::new();
    let yaws = [180.0, 150.0, 60.0, 0.0, 60.0, 150.0];
    let row = |(nth, yaw): (usize, &f64)| format!("{} 2 {} 0 {yaw} 0\n", nth * 10, nth % 2 * 10);
    folder.write("in.spl", &format!("6\n{}", String::from_iter(yaws.iter().enumerate().map(row))));
    folder.run("convert in.spl -o between.csv");
    folder.run("convert between.csv -o out.spl");
    for (time, yaw) in yaws.into_iter().enumerate() {
        is_near(&folder.json(&format!("sample out.spl --at {time}"))["samples"][0]["rotation"][1], yaw, 0.2);
    }
}

#[test]
fn a_cut_that_only_switches_the_lens_stays_a_jump() {
    let lens = |fov: f64| {
        let mut rail = shot(0.0, &[]);
        rail["defaultFov"] = json!(fov);
        rail
    };
    let folder = project(
        &[("a.json", lens(80.0)), ("b.json", lens(30.0))],
        json!([{"path": "a.json"}, {"path": "b.json", "startSeconds": 2.1, "fromSeconds": 2.1}]),
    );
    folder.run("convert cut.flyrail -o out.glb");
    let samples = &folder.json("sample out.glb --at 2.0999,2.1")["samples"];
    is_near(&samples[0]["fov"], 80.0, 0.01);
    is_near(&samples[1]["fov"], 30.0, 0.01);
}

#[test]
fn the_four_points_of_a_cut_stay_neighbours_when_the_rail_is_retimed() {
    let folder = cutscene(4.0);
    folder.run("convert cut.flyrail -o whole.json");
    let old = points(&folder, "whole.json");
    let cut = old.iter().position(|point| point["timeSeconds"] == 4).unwrap();
    for duration in [20.0, 5.0, 12.7, 1000.0] {
        folder.run(&format!("retime whole.json --duration {duration} -o out.json"));
        let new = points(&folder, "out.json");
        let ticks = new[cut - 2..cut + 2].iter().map(|point| (point["timeSeconds"].as_f64().unwrap() as f32).to_bits());
        let tick = ((duration / 3.0) as f32).to_bits();
        assert_eq!(Vec::from_iter(ticks), [tick - 2, tick - 1, tick, tick + 1], "{duration}");
        let all: HashSet<_> =
            new.iter().map(|point| (point["timeSeconds"].as_f64().unwrap() as f32).to_bits()).collect();
        assert_eq!(all.len(), new.len());
    }
}

/// A loop of `seconds` that goes once round a circle of 50 m at a steady speed, and always looks the same way.
fn circle(seconds: f64) -> Folder {
    let folder = Folder::new();
    let point = |nth: u32| {
        let (sin, cos) = (f64::from(nth % 600) / 600.0 * std::f64::consts::TAU).sin_cos();
        json!({"timeSeconds": f64::from(nth) / 600.0 * seconds, "location": [5000.0 * cos, 5000.0 * sin, 170]})
    };
    folder.write("circle.json", &json!({"loop": true, "points": Vec::from_iter((0..=600).map(point))}).to_string());
    folder
}

#[test]
fn a_spl_has_a_point_for_each_segments_time_and_plays_at_the_shots_pace_with_no_options() {
    for (seconds, options, count) in [(12.0, "", 12), (12.4, "", 12), (12.0, "--segment-seconds 0.5", 24), (0.3, "", 2)]
    {
        let folder = circle(seconds);
        folder.run(&format!("convert circle.json {options} -o out.spl"));
        assert_eq!(folder.json("info out.spl --format json")["points"], count, "{seconds} {options}");
    }
    let folder = circle(12.0);
    folder.run("convert circle.json -o out.spl");
    folder.run("smooth out.spl -o smooth.json");
    folder.run("convert smooth.json -o back.spl");
    assert_eq!(folder.json("info back.spl --format json")["duration"], 12);

    // A shot that is no loop keeps its own times, and rests at its end until the next whole second.
    folder.write("open.json", &shot(0.0, &[(4.5, json!({}))]).to_string());
    folder.run("convert open.json -o open.spl");
    assert_eq!(folder.json("info open.spl --format json")["points"], 6);
    is_near(&folder.json("sample open.spl --at 2.5")["samples"][0]["position"][0], 2.5, 0.01);
    is_refused(&mut folder.command("convert open.json -o open.spl --segment-seconds 1e-7"), &["the limit is"]);
}

#[test]
fn a_spls_points_are_fitted_and_its_error_is_printed() {
    let folder = circle(8.0);
    let said = folder.text("convert circle.json -o out.spl");
    let error = apart(&folder, "circle.json", "out.spl", 8.0)[0];
    let on_circle = |nth: u32| {
        let (sin, cos) = (f64::from(nth) / 8.0 * std::f64::consts::TAU).sin_cos();
        format!("{} 1.7 {} 0 -90 0\n", 50.0 * cos, 50.0 * sin)
    };
    folder.write("plain.spl", &format!("8\n{}", String::from_iter((0..8).map(on_circle))));
    let unfitted = apart(&folder, "circle.json", "plain.spl", 8.0)[0];
    assert!(error < 0.9 * unfitted, "{error} against {unfitted}");
    let printed: f64 = said.split("error is ").nth(1).unwrap().split(' ').next().unwrap().parse().unwrap();
    is_near(&json!(printed), error, 0.05 * error);
}

#[test]
fn a_chan_with_no_frame_numbers_is_refused_with_that_cause() {
    let folder = Folder::new();
    for (xs, lens) in
        [([1.0, 1.5, 2.0], " 50"), ([1.0, 2.0, 3.0], " 50"), ([3.0, 2.0, 1.0], " 50"), ([1.0, 2.0, 3.0], "")]
    {
        folder.write("shot.chan", &xs.map(|x| format!("{x} 1.7 5 -10 30 0{lens}\n")).concat());
        is_refused(&mut folder.command("sample shot.chan --at 0"), &["shot.chan:", "no frame number"]);
    }
}
