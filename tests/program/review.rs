//! `check` and `retime`.

use serde_json::{Value, json};

use crate::{Folder, is_refused};

/// The speed falls from 25 to 6.25 at 1 s, and rises again at 5 s.
const UNEVEN: &str = r#"{"points": [
    {"pointId": "a", "timeSeconds": 0, "location": [0, 0, 0]},
    {"pointId": "<img src=x>", "timeSeconds": 1, "location": [10, 0, 0]},
    {"timeSeconds": 5, "location": [50, 0, 0]}, {"timeSeconds": 6, "location": [60, 0, 0]}]}"#;

fn folder() -> Folder {
    let folder = Folder::new();
    folder.write("uneven.json", UNEVEN);
    folder.write("wall.obj", "v 0.3 -0.9 -0.9\nv 0.3 0.9 -0.9\nv 0.3 0 0.9\nf 1 2 3");
    folder
}

/// The exit status and the findings, with no adapter to be had.
fn check(folder: &Folder, arguments: &str) -> (i32, Vec<Value>) {
    let output =
        folder.command(&format!("check {arguments} --format json")).env("WGPU_BACKEND", "none").output().unwrap();
    let printed: Value = serde_json::from_slice(&output.stdout)
        .unwrap_or_else(|_| panic!("{}", String::from_utf8_lossy(&output.stderr)));
    (output.status.code().unwrap(), printed["findings"].as_array().unwrap().clone())
}

#[test]
fn check_exits_with_1_on_an_error_or_a_denied_warning() {
    let folder = folder();
    for (arguments, status, codes) in [
        ("line.json", 0, ""),
        ("uneven.json", 0, "SpeedJump SpeedJump"),
        ("uneven.json --deny warnings", 1, "SpeedJump SpeedJump"),
        ("uneven.json --deny warnings --allow speedjump", 0, ""),
        ("uneven.json --deny warnings --max-speed-jump 76", 0, ""),
        ("wall.obj uneven.json", 1, "SpeedJump HitsLevel SpeedJump"),
        ("wall.obj uneven.json --allow HitsLevel,SpeedJump", 0, ""),
        ("wall.obj uneven.json --level-scale 2.5 --allow SpeedJump", 0, "NearLevel"),
        ("line.json uneven.json pair.json", 0, "SpeedJump SpeedJump NarrowView"),
        ("pair.json --screen 7680x1440", 0, ""),
    ] {
        let (found, findings) = check(&folder, arguments);
        let names: Vec<_> = findings.iter().map(|finding| finding["code"].as_str().unwrap()).collect();
        assert_eq!((found, &*names.join(" ")), (status, codes), "{arguments}");
    }
    is_refused(&mut folder.command("check line.json --allow Everything"), &["HitsLevel"]);
    is_refused(&mut folder.command("check line.json --max-pan -1"), &["--max-pan", "from 0"]);
    is_refused(&mut folder.command("check wall.obj"), &["nothing to check"]);
    is_refused(&mut folder.command("check line.json gone.json"), &["gone.json"]);
}

#[test]
fn a_finding_has_its_place_in_the_file_and_its_times() {
    let folder = folder();
    assert!(
        folder
            .text("check uneven.json")
            .starts_with("uneven.json:3:5: warning[SpeedJump]: the speed drops from 25 to 6.25 cm/s")
    );
    assert!(folder.text("check square.spl").contains("square.spl:4:1: warning[LongWaySpin]"));
    let (_, findings) = check(&folder, "uneven.json pair.json");
    let facts =
        |finding: &Value| json!(["severity", "time", "endTime", "file", "player"].map(|key| finding[key].clone()));
    assert_eq!(
        [facts(&findings[0]), facts(&findings[2])],
        [json!(["warning", 1, 1, "uneven.json", null]), json!(["warning", null, null, "pair.json", "P2"])]
    );
}

#[test]
fn a_project_brings_its_limits_and_dismissals() {
    let folder = folder();
    folder.write(
        "a.flyrail",
        r#"{"paths": [{"file": "uneven.json", "dismissed": [{"code": "SpeedJump", "point": "2"}]}]}"#,
    );
    folder.write("b.flyrail", r#"{"paths": ["uneven.json"], "limits": {"maxSpeedJump": 80}}"#);
    let counts = ["a.flyrail", "b.flyrail", "b.flyrail --max-speed-jump 50", "a.flyrail b.flyrail"]
        .map(|arguments| check(&folder, arguments).1.len());
    assert_eq!(counts, [1, 0, 2, 1]);
}

#[test]
fn the_bundled_examples_have_no_findings_but_for_the_flawed_one() {
    let folder = folder();
    for entry in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/assets")).unwrap().flatten() {
        std::fs::copy(entry.path(), folder.0.path().join(entry.file_name())).unwrap();
    }
    let splits = "two-players.split.json three-players.split.json four-players.split.json";
    for files in [
        format!("CAMERA.SPL arrival.rail.json circuit.rail.json {splits}"),
        "cloister.rail.json cloister.gltf".to_owned(),
        splits.to_owned(),
    ] {
        assert_eq!(check(&folder, &format!("{files} --deny warnings")), (0, vec![]));
    }
    for files in ["arrival.rail.json", "cloister.rail.json cloister.gltf"] {
        assert_eq!(check(&folder, &format!("{files} --deny warnings,advice")), (0, vec![]));
    }
    let (_, findings) = check(&folder, "flawed.rail.json cloister.gltf");
    assert!(
        ["HitsLevel", "NearLevel", "SpeedJump", "FastPan", "Overshoot"]
            .iter()
            .all(|code| findings.iter().any(|finding| finding["code"] == *code))
    );
}

#[test]
fn the_report_is_one_page_with_the_users_text_escaped_and_pictures_if_there_is_an_adapter() {
    let folder = folder();
    let page = || std::fs::read_to_string(folder.0.path().join("out/r.html")).unwrap();
    folder.run("check uneven.json --allow Lurch --report out/r.html");
    assert_eq!(
        [
            page().matches("<img").count(),
            page().matches("data:image/jpeg;base64,/9j/").count(),
            page().matches("<svg").count()
        ],
        [2; 3]
    );
    assert!(page().contains("&#60;img src=x&#62;"));
    assert!(!page().contains("://"));
    assert!(!page().contains("<script"));
    assert_eq!(check(&folder, "uneven.json --report out/r.html").0, 0);
    assert!(!page().contains("<img"));
    assert!(page().contains("lacks pictures"));
    assert!(page().contains("SpeedJump"));
    is_refused(
        folder.command("check uneven.json --report uneven.json").env("WGPU_BACKEND", "none"),
        &["would replace uneven.json"],
    );
}

#[test]
fn retime_writes_a_rail_and_says_what_it_reached() {
    let folder = folder();
    let times = |arguments: &str| {
        let rail = folder.json(&format!("retime uneven.json {arguments} -o -"));
        rail["points"]
            .as_array()
            .unwrap()
            .iter()
            .map(|point| point["timeSeconds"].as_f64().unwrap())
            .collect::<Vec<_>>()
    };
    assert_eq!(times("--duration 3"), [0.0, 0.5, 2.5, 3.0]);
    assert_eq!(times("--constant-speed --keep-points --duration 60"), [0.0, 10.0, 50.0, 60.0]);
    assert!(folder.text("retime uneven.json --constant-speed -o even.json").contains("the speed is within"));
    assert_eq!(check(&folder, "even.json").1.len(), 0);
    let middle = folder.json("sample even.json --at 2")["samples"][0]["position"][0].as_f64().unwrap();
    assert!((middle - 20.0).abs() < 0.12, "{middle}");

    folder.write("back.json", &UNEVEN.replace("[60,", "[0,"));
    assert!(
        String::from_utf8(folder.run("retime back.json --constant-speed -o b.json").stderr)
            .unwrap()
            .contains("the best that was reached")
    );
    is_refused(&mut folder.command("retime uneven.json -o b.json"), &["--constant-speed"]);
    is_refused(&mut folder.command("retime uneven.json --keep-points --duration 2 -o b.json"), &["--constant-speed"]);
    is_refused(&mut folder.command("retime square.spl --duration 2 -o b.json"), &["square.spl", "no times"]);
}

#[test]
fn a_dismissed_crossing_hides_none_elsewhere_and_an_untested_level_is_told_of() {
    let folder = folder();
    folder.write("pane.obj", "v 0.1 0 -9\nv 0.1 0 9\nv 0.1 9 0\nf 1 2 3\n");
    let told = |place: &str, visible: bool| {
        let dismissed = format!(r#"[{{"code": "HitsLevel", "point": "0", "place": {place}}}]"#);
        let levels = format!(r#"[{{"file": "pane.obj", "visible": {visible}}}]"#);
        folder.write(
            "a.flyrail",
            &format!(r#"{{"levels": {levels}, "paths": [{{"file": "line.json", "dismissed": {dismissed}}}]}}"#),
        );
        let output = folder.command("check a.flyrail").output().unwrap();
        (output.status.code(), String::from_utf8_lossy(&output.stderr).contains("not tested"))
    };
    let outcomes = [told("[10, 0, 180]", true), told("[10, 0, 190]", true), told("[10, 0, 190]", false)];
    assert_eq!(outcomes, [(Some(0), false), (Some(1), false), (Some(0), true)]);
    super::is_refused(&mut folder.command("check --report pane.obj line.json"), &["no HTML page"]);
    super::is_refused(&mut folder.command("retime line.json --duration 1 -o pane.obj"), &["is a level"]);
}

#[test]
fn retime_warns_of_a_jump_that_a_pin_forces() {
    let folder = folder();
    folder.write("pinned.json", &UNEVEN.replace("\"timeSeconds\": 5,", "\"timeSeconds\": 2, \"pinned\": true,"));
    for option in ["", "--keep-points"] {
        let told = folder.told(&format!("retime pinned.json --constant-speed {option} -o a.json"));
        assert!(told.contains("the pin on point 2 forces the speed to jump from 25 to 2.5"), "{told}");
    }
    folder.write("pinned.json", &UNEVEN.replace("\"timeSeconds\": 5,", "\"timeSeconds\": 5, \"pinned\": true,"));
    assert!(!folder.told("retime pinned.json --constant-speed -o a.json").contains("pin on"));
}

#[test]
fn advice_is_kept_apart_from_the_findings_and_fails_a_check_only_if_it_is_denied() {
    let folder = Folder::new();
    folder.write("jerk.json", r#"{"useCubicSpline": false, "points": [{"timeSeconds": 0, "location": [0, 0, 0]},
        {"timeSeconds": 1, "location": [9, 0, 0]}, {"timeSeconds": 2, "location": [18, 0, 0], "rotation": [0, 30, 0]}]}"#);
    assert_eq!(folder.text("check jerk.json --deny warnings"), "");
    assert!(
        folder.told("check jerk.json").contains("jerk.json:2:9: info[TurnJump]"),
        "{}",
        folder.told("check jerk.json")
    );
    let json = folder.json("check jerk.json --format json");
    assert_eq!(
        (&json["findings"], &json["advice"][0]["severity"], &json["advice"][0]["time"]),
        (&serde_json::json!([]), &"info".into(), &1.into())
    );
    for (options, status) in [
        ("--deny advice", 1),
        ("--deny warnings,advice", 1),
        ("--deny advice --allow TurnJump", 0),
        ("--deny advice --max-turn-jump-rate 1", 0),
    ] {
        assert_eq!(
            folder.command(&format!("check jerk.json {options}")).output().unwrap().status.code(),
            Some(status),
            "{options}"
        );
    }
}
