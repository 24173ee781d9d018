//! The commands, on splits that play: changes, chase cameras that lag and avoid walls, and pictures that merge.

use serde_json::{Value, json};

use crate::{Folder, is_near, is_refused};

pub const ASSETS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/assets");

/// A route along straight lines, through places that are each a time, an x and a y.
fn route(places: &[[f64; 3]]) -> String {
    let points = Vec::from_iter(places.iter().map(|[time, x, y]| json!({"timeSeconds": time, "location": [x, y, 0]})));
    json!({"useCubicSpline": false, "points": points}).to_string()
}

/// A wall across the X axis, from `bottom` metres up.
pub fn wall(x_metres: f64, bottom: f64) -> String {
    let x = x_metres;
    format!("o beam\nv {x} {bottom} -9\nv {x} 9 -9\nv {x} 9 9\nv {x} {bottom} 9\nf 1 2 3 4\n")
}

/// A project in which P1 follows `a.json` and P2 follows `b.json`. P3 has a camera of their own, and no viewport at
/// first. `entry` has the further keys of the project's `split`.
pub fn scene(routes: [&[[f64; 3]]; 2], level: Option<String>, mut entry: Value) -> Folder {
    let folder = Folder::new();
    folder.write("a.json", &route(routes[0]));
    folder.write("b.json", &route(routes[1]));
    let players = json!([{}, {}, {"baseCameraMode": {"location": [0, 3000, 170]}}]);
    folder.write("s.json", &json!({"requestedPlayerCount": 2, "players": players}).to_string());
    (entry["file"], entry["follows"]) = (json!("s.json"), json!({"P1": "a", "P2": "b"}));
    level.iter().for_each(|text| folder.write("level.obj", text));
    let subjects = json!([{"subjectId": "a", "route": "a.json"}, {"subjectId": "b", "route": "b.json"}]);
    let levels = Vec::from_iter(level.map(|_| "level.obj"));
    folder
        .write("p.flyrail", &json!({"paths": [], "levels": levels, "subjects": subjects, "split": entry}).to_string());
    folder
}

/// 2 m a second along +X.
pub const WALK: &[[f64; 3]] = &[[0.0, 0.0, 0.0], [20.0, 4000.0, 0.0]];
pub const FAR_OFF: &[[f64; 3]] = &[[0.0, 0.0, 5000.0], [20.0, 4000.0, 5000.0]];

#[track_caller]
fn is_at(mode: &Value, expected: [f64; 3], within: f64) {
    ["x", "y", "z"].into_iter().zip(expected).for_each(|(axis, part)| is_near(&mode["location"][axis], part, within));
}

fn first_camera(folder: &Folder, time: f64) -> Value {
    folder.json(&format!("mode p.flyrail --player P1 --at {time}"))
}

fn findings(folder: &Folder, code: &str) -> Vec<Value> {
    let printed: Value =
        serde_json::from_slice(&folder.command("check p.flyrail --min-view 60 --format json").output().unwrap().stdout)
            .unwrap();
    printed["findings"].as_array().unwrap().iter().filter(|finding| finding["code"] == code).cloned().collect()
}

#[test]
fn a_lagging_camera_trails_by_its_speed_times_the_lag() {
    let folder = scene([WALK, FAR_OFF], None, json!({"chase": {"lagSeconds": 0.5}}));
    for time in [0.0, 0.31, 1.0, 15.004] {
        let behind = 200.0 * 0.5 * (1.0 - (-time / 0.5_f64).exp());
        is_at(&first_camera(&folder, time), [200.0 * time - 400.0 - behind, 0.0, 220.0], 0.01);
    }
}

#[test]
fn a_lagging_camera_trails_a_steady_turn_by_its_rate_times_the_lag() {
    // 18° a second round a circle. The heading passes 180° at 5 s.
    let on_circle = |step: u16| {
        let (time, angle) = (f64::from(step) / 20.0, (f64::from(step) * 0.9).to_radians());
        [time, 1000.0 * angle.cos(), 1000.0 * angle.sin()]
    };
    let folder =
        scene([&Vec::from_iter((0..=200).map(on_circle)), FAR_OFF], None, json!({"chase": {"lagSeconds": 0.4}}));
    for time in [4.0, 5.2, 7.0] {
        let yaw = first_camera(&folder, time)["rotation"]["yaw"].as_f64().unwrap();
        is_near(&json!(yaw.rem_euclid(360.0)), 90.0 + 18.0 * (time - 0.4), 0.05);
    }
}

#[test]
fn the_arm_stops_its_ball_at_a_wall_and_never_turns_the_camera() {
    // At the start the focus is 90 cm up, and the arm leads 400 cm back and 130 cm further up. The wall is 2 m back.
    for (chase, share) in
        [(json!({}), 175.0 / 400.0), (json!({"radius": 100}), 0.25), (json!({"avoidWalls": false}), 1.0)]
    {
        let mode = first_camera(&scene([WALK, FAR_OFF], Some(wall(-2.0, 0.0)), json!({"chase": chase})), 0.0);
        is_at(&mode, [-400.0 * share, 0.0, 90.0 + 130.0 * share], 1e-3);
        assert_eq!(mode["rotation"], json!({"pitch": -15, "yaw": 0, "roll": 0}));
    }
}

#[test]
fn the_arm_shortens_at_once_and_grows_again_by_its_time_constant() {
    // The subject is put 1.25 m before a wall at 2 s, and far from it again at 4 s.
    let hops = [
        [0.0, 2000.0, 0.0],
        [1.9995, 2000.0, 0.0],
        [2.0, 125.0, 0.0],
        [4.0, 125.0, 0.0],
        [4.0005, 2000.0, 0.0],
        [9.0, 2000.0, 0.0],
    ];
    let folder = scene([&hops, FAR_OFF], Some(wall(0.0, 0.0)), json!({"chase": {"returnSeconds": 0.8}}));
    is_at(&first_camera(&folder, 1.99), [1600.0, 0.0, 220.0], 1e-3);
    is_at(&first_camera(&folder, 2.0), [25.0, 0.0, 122.5], 1e-3);
    for seconds in [0.105, 0.8, 3.0] {
        let share = 1.0 - 0.75 * (-seconds / 0.8_f64).exp();
        is_at(&first_camera(&folder, 4.0 + seconds), [2000.0 - 400.0 * share, 0.0, 90.0 + 130.0 * share], 0.2);
    }
}

#[test]
fn a_camera_that_avoids_walls_ducks_under_a_beam_that_a_rigid_one_hits() {
    let hits =
        |chase: Value| findings(&scene([WALK, FAR_OFF], Some(wall(10.0, 2.0)), json!({"chase": chase})), "HitsLevel");
    assert_eq!(hits(json!({})), [] as [Value; 0]);
    is_near(&hits(json!({"avoidWalls": false}))[0]["time"], 7.0, 0.01);
}

#[test]
fn an_arm_that_is_under_a_third_for_over_half_a_second_is_crowded_while_its_player_is_there() {
    // The arm is a third of its length when the subject is 158.3 cm from the wall.
    let crowded = |x: f64, seconds: f64, changes: Value| {
        let stay = [[0.0, x, 0.0], [seconds, x, 0.0], [seconds + 0.0005, 900.0, 0.0], [9.0, 900.0, 0.0]];
        let entry = json!({"chase": {"returnSeconds": 0}, "changes": changes});
        findings(&scene([&stay, FAR_OFF], Some(wall(0.0, 0.0)), entry), "CrowdedCamera")
    };
    let [found] = &crowded(155.0, 0.6, json!([]))[..] else { panic!("there should be one") };
    assert_eq!(
        (&found["severity"], &found["player"], &found["mesh"]),
        (&json!("warning"), &json!("P1"), &json!("beam"))
    );
    assert_eq!(crowded(162.0, 3.0, json!([])).len(), 0);
    assert_eq!(crowded(155.0, 0.45, json!([])).len(), 0);
    assert_eq!(crowded(155.0, 3.0, json!([{"timeSeconds": 0.3, "player": "P1", "weight": 0}])).len(), 0);
}

#[test]
fn a_player_has_a_view_and_findings_only_while_they_are_there() {
    let changes = json!([{"timeSeconds": 4, "player": "P3", "weight": 1, "blendSeconds": 1},
        {"timeSeconds": 25, "player": "P3", "weight": 0, "blendSeconds": 1}]);
    let folder = scene([WALK, FAR_OFF], None, json!({"changes": changes}));
    assert_eq!(
        [3.0, 4.5, 26.0].map(|time| folder.json(&format!("split p.flyrail --at {time}"))["playerCount"].clone()),
        [2, 3, 2]
    );
    assert_eq!(folder.json("split p.flyrail --at 4.5")["views"][2]["pixels"], json!([0, 810, 960, 270]));
    is_at(&folder.json("mode p.flyrail --player P3 --at 6"), [0.0, 3000.0, 170.0], 0.0);
    is_refused(&mut folder.command("mode p.flyrail --player P3 --at 3"), &["no view", "P3"]);
    // A growing viewport is a sliver with a very wide view, which is no fault. The halves are 53° across, and the
    // quarters 90°.
    assert_eq!(findings(&folder, "WideView").len(), 0);
    assert_eq!(Vec::from_iter(findings(&folder, "NarrowView").iter().map(|own| own["player"].clone())), ["P1", "P2"]);
    // The frames last until the last change is over.
    assert_eq!(folder.run("render p.flyrail -o - --fps 1 --size 8x4 --quality draft").stdout.len(), 27 * 8 * 4 * 4);
}

#[test]
fn a_full_screen_clip_takes_and_gives_back_the_screen_over_its_blend() {
    let folder = Folder::new();
    let clip = json!({"clipId": "c", "path": "line.json", "startSeconds": 2, "durationSeconds": 2, "blendSeconds": 1, "fullScreen": true});
    folder.write("p.flyrail", &json!({"paths": ["line.json"], "sequence": [clip], "split": "pair.json"}).to_string());
    let widths = |time: f64| {
        let printed = folder.json(&format!("split p.flyrail --at {time}"));
        Vec::from_iter(printed["views"].as_array().unwrap().iter().map(|view| view["pixels"][2].as_u64().unwrap()))
    };
    assert_eq!(
        [2.0, 2.5, 3.0, 4.5, 5.0].map(widths),
        [&[960, 960][..], &[1440, 480], &[1920], &[1440, 480], &[960, 960]]
    );
}

/// The two start 2 m apart, and the second walks off to the right and ahead.
fn parting(more: Value) -> Folder {
    let mut entry = more;
    entry["merge"] = json!({"distance": 600});
    let stands = [[0.0, 0.0, 0.0], [10.0, 0.0, 0.0]];
    scene([&stands, &[[0.0, 120.0, 160.0], [10.0, 1320.0, 1760.0]]], None, entry)
}

#[test]
fn merging_cameras_are_one_up_to_the_distance_and_then_part() {
    let folder = parting(json!({}));
    let near = folder.json("split p.flyrail --at 1");
    assert_eq!(near.get("divider"), Some(&Value::Null));
    for view in near["views"].as_array().unwrap() {
        assert_eq!((&view["pixels"], &view["mode"]["rotation"]["yaw"]), (&json!([0, 0, 1920, 1080]), &json!(0)));
        is_at(&view["mode"], [120.0 - 400.0, 160.0, 220.0], 1e-6);
    }

    // At 4 s they are 10 m apart, so each camera chases a place that is 3 m from its subject.
    let apart = folder.json("split p.flyrail --at 4");
    is_at(&apart["views"][0]["mode"], [180.0 - 400.0, 240.0, 220.0], 1e-6);
    is_at(&apart["views"][1]["mode"], [420.0 - 400.0, 560.0, 220.0], 1e-6);
    let (sine, cosine) = 15_f64.to_radians().sin_cos();
    let pixel = |[forward, right]: [f64; 2]| {
        let ahead = forward * cosine + 130.0 * sine;
        [960.0 + 960.0 * right / ahead, 540.0 - 960.0 * (forward * sine - 130.0 * cosine) / ahead]
    };
    let (first, second) = (pixel([220.0, -240.0]), pixel([580.0, 240.0]));
    let length = (second[0] - first[0]).hypot(second[1] - first[1]);
    for axis in 0..2 {
        is_near(&apart["divider"]["point"][axis], first[axis].midpoint(second[axis]), 1e-6);
        is_near(&apart["divider"]["normal"][axis], (second[axis] - first[axis]) / length, 1e-9);
    }
    is_near(&folder.json("split p.flyrail --at 2.375")["divider"]["opacity"], 0.5, 1e-9);
}

#[test]
fn each_pixel_of_a_parted_picture_is_that_of_the_player_on_its_side() {
    let folder = parting(json!({}));
    let divider = &folder.json("split p.flyrail --at 4 --screen 160x90")["divider"];
    let [point, normal] = ["point", "normal"].map(|key| [0, 1].map(|axis| divider[key][axis].as_f64().unwrap()));
    let level = format!("{ASSETS}/coop.obj");
    let picture = |files: &str| {
        folder
            .run(&format!(
                "render {files} {level} --at 4 -o - --size 160x90 --no-overlay --quality draft --full-detail"
            ))
            .stdout
    };
    let parted = picture("p.flyrail");
    // The same scene, with both halves' cameras given to P3, who is alone on the screen.
    let alone = |player: &str| {
        let mode = folder.json(&format!("mode p.flyrail --player {player} --at 4"));
        let mut project: Value = serde_json::from_str(&folder.read("p.flyrail")).unwrap();
        folder.write("alone.json", &json!({"players": [{}, {}, {"baseCameraMode": mode}]}).to_string());
        project["split"]["file"] = json!("alone.json");
        project["split"]["changes"] =
            json!(["P1", "P2"].map(|id| json!({"timeSeconds": 0, "player": id, "weight": 0})));
        folder.write("alone.flyrail", &project.to_string());
        picture("alone.flyrail")
    };
    let own = [alone("P1"), alone("P2")];
    let mut counts = [[0; 2]; 2];
    for pixel in 0..160 * 90 {
        let side =
            ((pixel % 160) as f64 + 0.5 - point[0]) * normal[0] + ((pixel / 160) as f64 + 0.5 - point[1]) * normal[1];
        for (player, picture) in own.iter().enumerate().filter(|_| side.abs() > 2.0) {
            let differs = (4 * pixel..4 * pixel + 3).any(|byte| parted[byte].abs_diff(picture[byte]) > 3);
            counts[usize::from(side > 0.0)][player] += usize::from(differs);
        }
    }
    assert!(counts[0][0] + counts[1][1] < 30, "{counts:?}");
    assert!(counts[0][1].min(counts[1][0]) > 500, "{counts:?}");
}

#[test]
fn a_third_player_parts_a_merged_picture_with_no_jump() {
    let folder = parting(json!({"changes": [{"timeSeconds": 1, "player": "P3", "weight": 1, "blendSeconds": 1}]}));
    let halfway = folder.json("split p.flyrail --at 1.5");
    assert_eq!(halfway["views"][0]["pixels"], json!([0, 0, 1440, 810]));
    // The first camera is halfway from the merged one at (−250, 200) to its own at (−400, 0).
    is_at(&halfway["views"][0]["mode"], [-325.0, 100.0, 220.0], 1e-6);
    assert!(folder.json("split p.flyrail --at 2")["divider"].is_null());
}

#[test]
fn a_bad_change_or_setting_is_refused_by_its_name_in_the_project() {
    for (entry, words) in [
        (
            json!({"changes": [{"timeSeconds": 1, "player": "P9", "weight": 1}]}),
            &["p.flyrail", "InvalidChange", "P9"][..],
        ),
        (json!({"changes": [{"timeSeconds": 1, "player": "P1"}]}), &["split.changes[0] has no \"weight\""]),
        (json!({"changes": vec![json!({"weight": 1}); 1001]}), &["LimitExceeded", "1000"]),
        (json!({"chase": {"lagSeconds": -1}}), &["p.flyrail", "split.chase.lagSeconds is -1"]),
        (json!({"chase": {"radius": 1e99}}), &["split.chase.radius"]),
        (json!({"merge": {"distance": 0}}), &["split.merge.distance is 0"]),
    ] {
        let folder = scene([WALK, FAR_OFF], None, entry);
        for command in ["split p.flyrail", "mode p.flyrail --player P1", "render p.flyrail -o a.png"] {
            is_refused(&mut folder.command(command), words);
        }
    }
}

#[test]
fn own_keys_with_the_new_names_are_kept_and_have_no_effect() {
    let folder = scene([WALK, FAR_OFF], None, json!({"changes": ["moved the door"], "chase": "fast", "merge": true}));
    folder
        .write("p.flyrail", &folder.read("p.flyrail").replacen('{', r#"{"limits": {"maxLurch": "ask the lead"}, "#, 1));
    let told = folder.told("split p.flyrail");
    assert_eq!(told.matches("is kept but has no effect").count(), 4, "{told}");
}

#[test]
fn the_example_has_no_finding() {
    Folder::new().run(&format!("check {ASSETS}/coop.flyrail --deny warnings"));
}
