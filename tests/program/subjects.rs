//! The commands, on levels that move and on projects with subjects.

use serde_json::{Value, json};

use crate::{Folder, is_near, is_refused};

const ASSETS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/assets");
const STANDING: &str =
    r#"{"points": [{"timeSeconds": 0, "location": [0, 0, 90]}, {"timeSeconds": 4, "location": [0, 0, 90]}]}"#;
/// 2 m a second along +Y, 10 m from the origin.
const ROUTE: &str = r#"{"useCubicSpline": false, "points": [
    {"timeSeconds": 0, "location": [1000, -400, 0]}, {"timeSeconds": 4, "location": [1000, 400, 0]}]}"#;
const TRACKING: &str = r#"{"move": {"keys": [
    {"timeSeconds": 0, "location": [0, 0, 90], "aim": {"subject": "hero", "at": [0.333, 0.6]}},
    {"timeSeconds": 4, "location": [200, 300, 250], "aim": {"subject": "hero", "at": [0.333, 0.6]}}]}}"#;

fn with_project(project: &Value) -> Folder {
    let folder = Folder::new();
    for (name, text) in [("standing.json", STANDING), ("route.json", ROUTE), ("tracking.json", TRACKING)] {
        folder.write(name, text);
    }
    std::fs::copy(format!("{ASSETS}/doors.gltf"), folder.0.path().join("doors.gltf")).unwrap();
    folder.write("p.flyrail", &project.to_string());
    folder
}

#[track_caller]
fn are_near(actual: &Value, expected: &[f64], within: f64) {
    expected.iter().enumerate().for_each(|(index, &expected)| is_near(&actual[index], expected, within));
}

#[test]
fn measure_says_where_a_subject_is_in_the_picture_and_how_large() {
    let subjects = json!([{"subjectId": "a", "location": [1000, 400, 0]}, {"subjectId": "b", "location": [-500, 0, 0], "height": 400, "focus": 1}]);
    let measured =
        with_project(&json!({"paths": ["standing.json"], "subjects": subjects})).json("measure p.flyrail --at 1");
    let subjects = &measured["samples"][0]["subjects"];
    are_near(&subjects["a"]["screen"], &[0.7, 0.5], 1e-9);
    is_near(&subjects["a"]["size"], 0.16, 1e-9);
    is_near(&subjects["a"]["visible"], 1.0, 0.0);
    are_near(&subjects["b"]["location"], &[-500.0, 0.0, 400.0], 1e-9);
    assert!(subjects["b"]["screen"].is_null());
}

#[test]
fn a_move_keeps_its_subject_in_place_and_its_bake_plays_alone() {
    let folder =
        with_project(&json!({"paths": ["tracking.json"], "subjects": [{"subjectId": "hero", "route": "route.json"}]}));
    is_refused(&mut folder.command("sample tracking.json --at 0"), &["UnknownSubject", "hero"]);
    folder.run("bake p.flyrail -o tracking.json");
    for sample in folder.json("measure p.flyrail --fps 7")["samples"].as_array().unwrap() {
        are_near(&sample["subjects"]["hero"]["screen"], &[0.333, 0.6], 0.002);
    }
    assert_eq!(folder.text("sample tracking.json --fps 5"), folder.text("sample p.flyrail --fps 5"));

    let before = folder.json("sample p.flyrail --at 4");
    folder.write("route.json", &ROUTE.replace("1000, 400", "1000, 900"));
    let after = folder.json("sample p.flyrail --at 4");
    assert_eq!((&after["samples"], &after["issues"][0]["code"]), (&before["samples"], &json!("StaleBake")));
    folder.run("bake p.flyrail -o tracking.json");
    are_near(
        &folder.json("measure p.flyrail --at 4")["samples"][0]["subjects"]["hero"]["screen"],
        &[0.333, 0.6],
        0.002,
    );
}

#[test]
fn smoothing_takes_the_bob_out_of_an_aim() {
    let bob = |step: u32| json!({"timeSeconds": f64::from(step) / 4.0, "location": [1000, 0, step % 2 * 20]});
    let route = json!({"useCubicSpline": false, "points": (0..=16).map(bob).collect::<Vec<_>>()});
    let folder =
        with_project(&json!({"paths": ["tracking.json"], "subjects": [{"subjectId": "hero", "route": "route.json"}]}));
    folder.write("route.json", &route.to_string());
    let key = |time: u32| json!({"timeSeconds": time, "location": [0, 0, 100], "aim": {"subject": "hero", "smoothSeconds": 0.5}});
    folder.write("tracking.json", &json!({"move": {"keys": [key(0), key(4)]}}).to_string());
    // Over a whole bob, the focus is 90 + 10 cm up, which is the camera's own height.
    for sample in folder.json("sample p.flyrail --at 1,1.25,2.1,3")["samples"].as_array().unwrap() {
        is_near(&sample["rotation"][0], 0.0, 0.1);
    }
}

#[test]
fn a_followers_camera_is_relative_to_the_feet_and_the_heading() {
    let split = json!({"file": "two.json", "follows": {"P1": "hero", "P2": "hero"}});
    let folder =
        with_project(&json!({"paths": [], "split": split, "subjects": [{"subjectId": "hero", "route": "route.json"}]}));
    folder.write(
        "two.json",
        r#"{"players": [{}, {"baseCameraMode": {"location": [-100, 50, 170], "rotation": [-5, 10, 0]}}]}"#,
    );
    let views = &folder.json("split p.flyrail --at 3")["views"];
    for (mode, expected) in [
        (&views[0]["mode"], [1000.0, -200.0, 220.0, -15.0, 90.0]),
        (&views[1]["mode"], [950.0, 100.0, 170.0, -5.0, 100.0]),
        (&folder.json("mode p.flyrail --at 3 --player P2"), [950.0, 100.0, 170.0, -5.0, 100.0]),
    ] {
        let [place, angles] = [&mode["location"], &mode["rotation"]];
        are_near(&json!([place["x"], place["y"], place["z"], angles["pitch"], angles["yaw"]]), &expected, 1e-6);
    }
}

#[test]
fn one_of_three_players_can_have_a_whole_half() {
    let folder = Folder::new();
    for (settings, expected) in [
        (r#""threePlayerLayout": "FavorTop""#, json!([[0, 0, 1280, 400], [0, 400, 640, 400], [640, 400, 640, 400]])),
        (r#""threePlayerLayout": "FavorBottom""#, json!([[0, 0, 640, 400], [640, 0, 640, 400], [0, 400, 1280, 400]])),
        (r#""threePlayerLayout": "Grid""#, json!([[0, 0, 640, 400], [640, 0, 640, 400], [0, 400, 640, 400]])),
        (
            r#""threePlayerLayout": "FavorTop", "requestedPlayerCount": 2"#,
            json!([[0, 0, 640, 800], [640, 0, 640, 800]]),
        ),
    ] {
        folder.write("three.json", &format!(r#"{{"players": [{{}}, {{}}, {{}}], {settings}}}"#));
        let split = folder.json("split three.json --screen 1280x800");
        assert_eq!(
            Value::from_iter(split["views"].as_array().unwrap().iter().map(|view| view["pixels"].clone())),
            expected
        );
    }
}

#[test]
fn info_and_pictures_show_a_level_at_a_time_unless_it_is_still() {
    let folder = with_project(&json!({}));
    let reach =
        |options: &str| folder.json(&format!("info doors.gltf --format json {options}"))["bounds"]["max"][0].clone();
    is_near(&reach(""), -12.68, 1e-4);
    is_near(&reach("--at 9 --still"), -12.68, 1e-4);
    // A leaf is 1.49 m wide and 0.1 m thick, and turns by 95 degrees.
    let (sine, cosine) = 95_f64.to_radians().sin_cos();
    is_near(&reach("--at 9"), -12.75 + 1.49 * sine - 0.05 * cosine, 1e-4);

    folder.write("near.json", &STANDING.replace("[0, 0, 90]", "[-1600, 0, 150]"));
    let picture =
        |options: &str| folder.run(&format!("render doors.gltf near.json --size 64x36 -o - {options}")).stdout;
    assert!(picture("--at 4") != picture("--at 0") && picture("--at 4 --still") == picture("--at 0"));
}

#[test]
fn a_missing_model_warns_and_the_plain_figure_is_drawn() {
    let draw = |subjects: Value| {
        let folder = with_project(&json!({"paths": ["standing.json"], "levels": ["doors.gltf"], "subjects": subjects}));
        folder.run("render p.flyrail --at 2 --size 160x90 --quality draft -o -")
    };
    let plain = draw(json!([{"subjectId": "hero", "route": "route.json"}]));
    let missing = draw(json!([{"subjectId": "hero", "route": "route.json", "model": "gone.glb"}]));
    let model = draw(json!([{"subjectId": "hero", "route": "route.json", "model": "doors.gltf"}]));
    let told = String::from_utf8_lossy(&missing.stderr);
    assert!(told.contains("MissingResource") && told.contains("gone.glb"), "{told}");
    assert!(missing.stdout == plain.stdout && model.stdout != plain.stdout && draw(json!([])).stdout != plain.stdout);
}

#[test]
fn a_subject_that_cannot_be_used_is_refused_with_its_cause() {
    let figure = |id: u32| json!({"subjectId": id.to_string(), "location": [0, 0, 0]});
    for (key, value, words) in [
        (
            "subjects",
            json!([{"subjectId": "a", "node": "left dor"}]),
            &["UnknownSubject", "p.flyrail", "left door"][..],
        ),
        ("subjects", json!([{"subjectId": "a", "node": "strap"}]), &["UnknownSubject", "several nodes"]),
        ("subjects", json!([{"subjectId": "a"}]), &["subjects[0]", "just one of"]),
        ("subjects", json!([{"subjectId": "a", "route": "gone.json"}]), &["gone.json", "no such file"]),
        ("subjects", json!([{"subjectId": "a", "location": [0, 0, 0], "height": 0}]), &["subjects[0].height is 0"]),
        ("subjects", json!([figure(1), figure(1)]), &["subjects[1].subjectId"]),
        ("subjects", (0..65).map(figure).collect(), &["LimitExceeded", "the limit is 64"]),
        ("paths", json!([{"file": "line.json", "watch": ["nobody"]}]), &["UnknownSubject", "nobody"]),
        ("split", json!({"file": "pair.json", "follows": {"P1": "nobody"}}), &["UnknownSubject", "P1", "nobody"]),
        ("screens", json!(["wide"]), &["screens[0]", "1280x800"]),
    ] {
        let mut project = json!({"paths": ["line.json"], "levels": ["doors.gltf"]});
        project[key] = value;
        is_refused(&mut with_project(&project).command("check p.flyrail"), words);
    }
}

#[test]
fn the_visit_is_clean_only_because_its_door_opens() {
    let folder = Folder::new();
    let check = |options: &str| {
        folder
            .command(&format!("check --deny warnings,advice {options}"))
            .arg(format!("{ASSETS}/visit.flyrail"))
            .output()
            .unwrap()
    };
    assert!(check("").status.success(), "{:?}", check(""));
    let found = String::from_utf8(check("--still").stdout).unwrap();
    assert!(found.contains("HitsLevel") && found.contains("SubjectHidden") && found.contains("leaf"), "{found}");
}
