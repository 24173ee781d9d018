//! A project's sequence, in each command.

use serde_json::{Value, json};

use super::{Folder, is_near, is_refused};

/// A wall across the X axis at x = 10 m, from 5 m to the left to 5 m to the right.
const WALL: &str = "o Wall\nv 10 -5 -5\nv 10 5 -5\nv 10 5 5\nv 10 -5 5\nf 1 2 3 4\n";

impl Folder {
    /// A straight rail of 10 s between two places, whose ends are called `in` and `out`.
    fn write_line(&self, name: &str, [from, to]: [[f64; 3]; 2], yaw: f64) {
        let point = |id, time, location| json!({"pointId": id, "timeSeconds": time, "location": location, "rotation": [0, yaw, 0]});
        self.write(
            name,
            &json!({"useCubicSpline": false, "points": [point("in", 0, from), point("out", 10, to)]}).to_string(),
        );
    }

    /// `a.json` moves from x = 0 at 100 cm/s, and `b.json` stands at x = 2000.
    fn with_sequence(sequence: Value, more: Value) -> Self {
        let folder = Self::new();
        folder.write_line("a.json", [[0.0; 3], [1000.0, 0.0, 0.0]], 0.0);
        folder.write_line("b.json", [[2000.0, 0.0, 0.0]; 2], 0.0);
        folder.write("wall.obj", WALL);
        let mut project = json!({"paths": ["a.json", "b.json"], "sequence": sequence});
        project.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
        folder.write("p.flyrail", &project.to_string());
        folder
    }

    /// The code, the clip and the time of each finding and each piece of advice.
    fn found(&self, arguments: &str) -> Vec<(String, String, f64)> {
        let output = self.command(&format!("check {arguments} --format json")).output().unwrap();
        let all: Value = serde_json::from_slice(&output.stdout)
            .unwrap_or_else(|_| panic!("{}", String::from_utf8_lossy(&output.stderr)));
        let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
        let brief = |own: &Value| {
            (text(&own["code"]), text(&own["clip"]), (own["time"].as_f64().unwrap() * 100.0).round() / 100.0)
        };
        ["findings", "advice"].iter().flat_map(|list| all[list].as_array().unwrap()).map(brief).collect()
    }
}

fn finding(code: &str, clip: &str, time: f64) -> (String, String, f64) {
    (code.to_owned(), clip.to_owned(), time)
}

fn two_clips(blend_seconds: f64) -> Value {
    json!([{"clipId": "wide", "path": "a.json", "fromSeconds": 1, "playRate": 0.5, "durationSeconds": 4},
        {"clipId": "=close", "path": "b.json", "startSeconds": 4, "durationSeconds": 3, "blendSeconds": blend_seconds}])
}

#[test]
fn a_sequence_stands_for_its_project_unless_a_path_is_named_beside_it() {
    let folder = Folder::with_sequence(
        two_clips(2.0),
        json!({"activePath": 1, "gameplayCamera": {"location": [-600, 0, 0], "blendSeconds": 1}}),
    );
    let sampled = folder.json("sample p.flyrail --at 2,5,7.5");
    assert_eq!(sampled["duration"], 8);
    for (nth, (clip, blend, x)) in
        [(json!("wide"), 1.0, 200.0), (json!("=close"), 0.5, 1175.0), (Value::Null, 0.5, 700.0)].into_iter().enumerate()
    {
        let sample = &sampled["samples"][nth];
        assert_eq!((&sample["clip"], sample["blend"].as_f64()), (&clip, Some(blend)));
        is_near(&sample["position"][0], x, 1e-9);
    }
    assert!(folder.text("sample p.flyrail --at 5 --format csv").ends_with(",'=close,0.5\n"));
    // In the blend, x = 300 + 50 s + (1700 − 50 s) s / 2, so the speed at s = 1 is 850.
    let measured = folder.json("measure p.flyrail --at 0,5");
    is_near(&measured["samples"][0]["speed"], 50.0, 1e-6);
    is_near(&measured["samples"][1]["speed"], 850.0, 1e-3);
    assert_eq!(measured["samples"][1]["clip"], "=close");
    assert_eq!(folder.json("measure p.flyrail a.json --at 5")["samples"][0]["speed"], 100);
    assert_eq!(folder.json("mode p.flyrail --at 2")["modeId"], "wide");
    assert_eq!(folder.json("info p.flyrail --format json")["clips"][1]["clipId"], "=close");
    let picture = |files: &str, time: f64| {
        folder.run(&format!("render {files} wall.obj --at {time} --size 64x36 --quality draft -o -")).stdout
    };
    assert!(picture("p.flyrail", 2.0) == picture("p.flyrail a.json", 2.0));
    assert!(picture("p.flyrail", 3.0) != picture("p.flyrail a.json", 3.0));
}

#[test]
fn a_sequence_converts_to_one_smooth_rail_with_its_cuts_and_its_events() {
    let clips = json!([{"path": "m.json", "durationSeconds": 2.5}, {"path": "b.json", "startSeconds": 2.5, "durationSeconds": 1},
        {"path": "a.json", "startSeconds": 3.5, "fromSeconds": 8, "blendSeconds": 1.5, "blendFunction": "Cubic"}]);
    let folder = Folder::with_sequence(clips, json!({"paths": ["a.json", "b.json", "m.json"]}));
    let keys = json!([{"timeSeconds": 0, "location": [0, 0, 0], "fov": 80}, {"keyId": "door", "timeSeconds": 2, "location": [500, 200, 0], "event": "Open"},
        {"keyId": "unseen", "timeSeconds": 5, "location": [900, 900, 100], "fov": 50}]);
    folder.write("m.json", &json!({"move": {"keys": keys}}).to_string());
    assert!(folder.text("convert p.flyrail -o whole.json").contains("found 1 cut, at 2.5 s"));
    let text = std::fs::read_to_string(folder.0.path().join("whole.json")).unwrap();
    assert!(text.matches("\"event\": \"Open\"").count() == 1);
    assert!(!text.contains("unseen"));
    assert!(text.contains("\"uniform\""));
    assert_eq!(folder.json("info whole.json --format json")["cuts"], json!([2.5]));
    assert_eq!(folder.found("whole.json --allow Lurch,UnknownKey"), []);
    folder.run("convert p.flyrail -o whole.glb");
    let wanted = folder.json("sample p.flyrail --fps 120");
    for file in ["whole.json", "whole.glb"] {
        let played = folder.json(&format!("sample {file} --fps 120"));
        for (nth, sample) in wanted["samples"].as_array().unwrap().iter().enumerate() {
            for (key, within) in [("position", if file == "whole.json" { 1.0 } else { 2.0 }), ("forward", 0.004)] {
                (0..3).for_each(|axis| {
                    is_near(&played["samples"][nth][key][axis], sample[key][axis].as_f64().unwrap(), within)
                });
            }
        }
    }
    is_refused(&mut folder.command("convert p.flyrail -o b.json"), &["is the input"]);
}

#[test]
fn the_review_follows_a_blend_through_a_wall_and_finds_nothing_across_a_cut() {
    assert_eq!(Folder::with_sequence(two_clips(0.0), json!({})).found("p.flyrail wall.obj"), []);
    // 300 + 50 s + (1700 − 50 s) s / 2 reaches 1000 at s = 0.795.
    let found = Folder::with_sequence(two_clips(2.0), json!({})).found("p.flyrail wall.obj");
    assert_eq!(found, [finding("HitsLevel", "=close", 4.8)]);
}

#[test]
fn a_path_is_reviewed_at_its_clips_rate_and_only_where_it_is_shown() {
    let found = |clip: Value| {
        let folder = Folder::with_sequence(json!([clip]), json!({}));
        // It turns at two thirds of a view width a second, from 2 s to 3 s.
        let point = |time, yaw| json!({"timeSeconds": time, "location": [0, 0, 0], "rotation": [0, yaw, 0]});
        folder.write("a.json", &json!({"points": [point(0, 0), point(2, 0), point(3, 60), point(9, 60)]}).to_string());
        folder.found("p.flyrail --allow TurnJump")
    };
    assert_eq!(found(json!({"path": "a.json", "startSeconds": 5})), []);
    assert_eq!(found(json!({"path": "a.json", "startSeconds": 5, "playRate": 2})), [finding("FastPan", "a", 6.0)]);
    assert_eq!(found(json!({"path": "a.json", "fromSeconds": 3, "playRate": 2})), []);
}

#[test]
fn a_cut_gets_advice_if_it_changes_too_little_or_swaps_two_subjects() {
    let advice = |degrees: f64, distance: f64| {
        let subjects =
            json!([{"subjectId": "left", "location": [0, -60, 0]}, {"subjectId": "right", "location": [0, 60, 0]}]);
        let paths = ["a.json", "b.json"].map(|file| json!({"file": file, "watch": ["left", "right"]}));
        let folder = Folder::with_sequence(two_clips(0.0), json!({"subjects": subjects, "paths": paths}));
        folder.write_line("a.json", [[-1000.0, 0.0, 90.0]; 2], 0.0);
        let (sin, cos) = degrees.to_radians().sin_cos();
        folder.write_line("b.json", [[-distance * cos, -distance * sin, 90.0]; 2], degrees);
        folder.found("p.flyrail")
    };
    assert_eq!(advice(25.0, 900.0), [finding("JumpCut", "=close", 4.0)]);
    assert_eq!([advice(35.0, 1000.0), advice(0.0, 700.0), advice(80.0, 1000.0)], [[], [], []]);
    assert_eq!(advice(100.0, 1000.0), [finding("CrossesLine", "=close", 4.0)]);
}

#[test]
fn a_move_is_baked_for_where_its_subject_is_during_its_first_clip() {
    let clips = json!([{"path": "m.json", "startSeconds": 9}, {"path": "m.json", "startSeconds": 4, "playRate": 0.5}]);
    let folder = Folder::with_sequence(
        clips,
        json!({"paths": ["m.json"], "subjects": [{"subjectId": "hero", "route": "a.json"}]}),
    );
    let keys = json!([{"timeSeconds": 0, "location": [0, -600, 90], "aim": {"subject": "hero"}}, {"timeSeconds": 2, "location": [0, -600, 90]}]);
    folder.write("m.json", &json!({"move": {"keys": keys}}).to_string());
    folder.run("bake p.flyrail m.json -o m.json");
    // The path's 1 s is the sequence's 6 s, when the hero is at x = 600.
    is_near(&folder.json("sample m.json --at 1")["samples"][0]["rotation"][1], 45.0, 0.1);
    is_near(
        &folder.json("measure p.flyrail m.json --at 1")["samples"][0]["subjects"]["hero"]["location"][0],
        600.0,
        1e-6,
    );
    assert!(!folder.told("sample p.flyrail --at 6").contains("StaleBake"));
}

#[test]
fn each_player_has_a_stack_and_a_clip_can_take_the_whole_screen() {
    let clips = json!([{"path": "b.json", "startSeconds": 1, "durationSeconds": 1, "players": ["P2"]},
        {"path": "a.json", "startSeconds": 5, "durationSeconds": 1, "fullScreen": true}]);
    let folder = Folder::with_sequence(clips, json!({"split": "s.json"}));
    let player = |id, x| json!({"playerId": id, "baseCameraMode": {"location": [x, 0, 0]}});
    folder
        .write("s.json", &json!({"blendSeconds": 2, "players": [player("P1", -100), player("P2", -200)]}).to_string());
    let views = |time: f64| folder.json(&format!("split p.flyrail --at {time}"))["views"].as_array().unwrap().clone();
    let places =
        |time| views(time).iter().map(|view| view["mode"]["location"]["x"].as_f64().unwrap()).collect::<Vec<_>>();
    assert_eq!(
        [0.0, 1.5, 3.0, 5.5, 7.0].map(places),
        [vec![-100.0, -200.0], vec![-100.0, 2000.0], vec![-100.0, 900.0], vec![50.0], vec![50.0, 0.0]]
    );
    assert_eq!((&views(5.5)[0]["pixels"], &views(5.5)[0]["clip"]), (&json!([0, 0, 1920, 1080]), &json!("a")));
    // P2's way back from x = 2000 to −200 takes 2 s, and passes x = 1000 after 0.91 s.
    assert_eq!(
        folder
            .found("p.flyrail wall.obj --allow NarrowView")
            .iter()
            .filter(|own| own.0 == "HitsLevel")
            .collect::<Vec<_>>(),
        [&finding("HitsLevel", "b", 2.91)]
    );
}

#[test]
fn a_clip_that_cannot_be_played_blocks_a_command_and_a_key_of_another_shape_is_unknown() {
    for (clip, words) in [
        (json!({"path": "gone.json"}), "plays \"gone.json\", which is not among"),
        (json!({"path": "a.json", "players": ["P9"]}), "the player \"P9\", who does not exist"),
        (json!({"path": "a.json", "playRate": 0}), "playRate 0.0; it must be more than 0"),
        (json!({"path": "a.json", "durationSeconds": -2}), "durationSeconds -2.0"),
        (json!({"path": "a.json", "clipId": "b"}), "the id of an earlier clip"),
    ] {
        let folder = Folder::with_sequence(json!([{"clipId": "b", "path": "b.json"}, clip]), json!({}));
        for command in
            ["sample p.flyrail --at 0", "check p.flyrail", "convert p.flyrail -o c.json", "render p.flyrail -o a.png"]
        {
            is_refused(&mut folder.command(command), &["p.flyrail", "InvalidClip", "sequence[1]", words]);
        }
    }
    let folder = Folder::with_sequence(json!("act one"), json!({"sound": true, "subjects": ["people"], "screens": 2}));
    assert_eq!(folder.told("sample p.flyrail --at 0").matches("UnknownKey").count(), 4);
}

#[test]
fn the_example_cutscene_has_no_findings() {
    let project = concat!(env!("CARGO_MANIFEST_DIR"), "/assets/cutscene.flyrail");
    assert!(Folder::new().command("check --deny warnings,advice").arg(project).status().unwrap().success());
}

#[test]
fn repair_says_which_clip_it_looked_at_and_which_still_have_findings() {
    let clips = json!([{"clipId": "still", "path": "b.json"}, {"clipId": "run", "path": "a.json", "startSeconds": 10}]);
    let folder = Folder::with_sequence(clips, json!({"activePath": 1, "levels": ["wall.obj"]}));
    folder.write_line("a.json", [[0.0; 3], [1500.0, 0.0, 0.0]], 0.0);
    let said = folder.text("repair p.flyrail -o out.json");
    assert!(said.contains(r#"only the clip "still" (b.json) was looked at"#), "{said}");
    assert!(said.contains(r#"these clips still have findings: "run" (a.json)"#), "{said}");
    let said = folder.text("repair p.flyrail a.json -o out.json");
    assert!(said.contains(r#"only the clip "run" (a.json) was looked at"#), "{said}");
    assert!(!said.contains("still have findings"), "{said}");
}

#[test]
fn a_lone_paths_mode_has_the_curve_of_its_blend_from_gameplay() {
    let gameplay = json!({"gameplayCamera": {"location": [0, 0, 0], "blendFunction": "Cubic"}});
    assert_eq!(Folder::with_sequence(json!([]), gameplay).json("mode p.flyrail")["blendFunction"], "Cubic");
}

#[test]
fn a_warning_about_a_clips_rail_names_that_rail_in_every_command() {
    let folder = Folder::with_sequence(two_clips(2.0), json!({}));
    folder.write("a.json", &folder.read("a.json").replacen('{', r#"{"defaultFov": 500, "#, 1));
    for command in ["convert -o o.csv", "smooth -o o.json", "retime --duration 9 -o o.json", "sample --at 0", "check"] {
        let told = String::from_utf8(folder.run(&format!("{command} p.flyrail")).stderr).unwrap();
        let warning = told.lines().find(|line| line.contains("FovClamped"));
        assert!(warning.is_some_and(|line| line.contains("a.json")), "{command}: {told}");
    }
}
