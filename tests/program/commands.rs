use std::io::Read;
use std::process::Stdio;

use serde_json::{Value, json};

use crate::{Folder, LINE, is_refused};

fn column(list: &Value, key: &str) -> Value {
    list.as_array().unwrap().iter().map(|item| item[key].clone()).collect()
}

#[track_caller]
fn near(actual: &Value, expected: f64, within: f64) {
    assert!((actual.as_f64().unwrap() - expected).abs() <= within, "{actual} is not {expected}");
}

#[test]
fn sample_prints_every_field_and_each_issue_once() {
    let output = Folder::new().json("sample line.json --at 0.5,2,7 --path-scale 9");
    assert_eq!(output["duration"], 2);
    assert_eq!(
        output["samples"][0],
        json!({"time": 0.5, "alpha": 0.25, "segment": 0, "position": [5, 0, 170], "rotation": [0, 0, 0], "forward": [1, 0, 0],
            "up": [0, 0, 1], "fov": 90, "blendSeconds": 0.5, "looped": false, "endReached": false})
    );
    assert_eq!(
        output["issues"],
        json!([{"code": "EndReached", "severity": "info", "message": "the rail has reached its end"}])
    );
}

#[test]
fn frames_and_fps_leave_out_only_a_loops_end() {
    let folder = Folder::new();
    for (arguments, times) in [
        ("line.json --frames 3", json!([0, 1, 2])),
        ("line.json --frames 1", json!([0])),
        ("line.json --fps 1", json!([0, 1, 2])),
        ("line.json --fps 0.8", json!([0, 1.25])),
        ("square.spl --frames 2", json!([0, 2])),
        ("square.spl --fps 0.5", json!([0, 2])),
        ("square.spl --fps 0.4", json!([0, 2.5])),
        ("square.spl --at -1,5", json!([3, 1])),
    ] {
        assert_eq!(column(&folder.json(&format!("sample {arguments}"))["samples"], "time"), times, "{arguments}");
    }
    // 3 × 0.1 is a hair over 0.3, and 0.7 × 3 ÷ 3 a hair under 0.7.
    folder.write("three.spl", "3 0 0 0 0 0 0 1 0 0 0 0 0 0 1 0 0 0 0");
    let tenths = folder.json("sample three.spl --segment-seconds 0.1 --fps 10");
    assert_eq!(column(&tenths["samples"], "segment"), json!([0, 1, 2]));
    folder.write("short.json", &LINE.replace("\"timeSeconds\": 2", "\"timeSeconds\": 0.7"));
    assert_eq!(folder.json("sample short.json --frames 4")["samples"][3]["endReached"], true);
}

#[test]
fn csv_names_the_angles_of_its_kind_of_path() {
    let folder = Folder::new();
    let spl = folder.text("sample square.spl --at 0.5 --format csv --spl-angles shortest --fov 60");
    assert!(spl.starts_with("time,x,y,z,ax,ay,az,fov,"), "{spl}");
    assert!(spl.contains("\n0.5,50,0,-12.5,0,181.25,0,60,"), "{spl}");
    let rail = folder.text("sample line.json --at 1 --format csv");
    assert!(rail.starts_with("time,x,y,z,pitch,yaw,roll,fov,"), "{rail}");
    assert!(rail.contains("\n1,10,0,170,0,0,0,90,"), "{rail}");
    assert!(rail.lines().all(|line| line.split(',').count() == 19));
}

#[test]
fn split_takes_its_files_in_any_order_and_under_any_name() {
    let folder = Folder::new();
    folder.write("RAIL.SPL", LINE);
    let output = folder.json("split RAIL.SPL pair.json --at 0.5 --screen 1280x720 --path-scale 2");
    for (key, value) in
        [("playerCount", json!(2)), ("requestedDirection", json!("Auto")), ("resolvedDirection", json!("Vertical"))]
    {
        assert_eq!(output[key], value);
    }
    assert_eq!(
        json!([output["columns"], output["rows"], output["padded"], output["issues"]]),
        json!([2, 1, false, []])
    );
    let view = &output["views"][1];
    assert_eq!(
        json!([view["playerId"], view["viewport"], view["pixels"], view["fov"], view["mode"]["location"]]),
        json!(["P2", {"min": [0.5, 0], "max": [1, 1]}, [640, 0, 640, 720], 45, {"x": 30, "y": 0, "z": 340}])
    );
    near(&output["views"][0]["horizontalFov"], 53.13, 0.005);
    near(&output["views"][0]["verticalFov"], 58.72, 0.005);
}

#[test]
fn a_mode_can_be_pasted_back_as_a_base_camera_mode() {
    let folder = Folder::new();
    let mut mode = folder.json("mode line.json --at 1");
    assert_eq!(
        mode,
        json!({"modeId": "line", "modeType": "Rail", "location": {"x": 10, "y": 0, "z": 170},
            "rotation": {"pitch": 0, "yaw": 0, "roll": 0}, "fov": 90, "blendSeconds": 0.5, "blendFunction": "Linear",
            "blendExponent": 2, "priority": 0, "active": true, "allowLookInput": false, "allowMoveInput": false, "cinematic": true})
    );
    mode["lag"] = json!({"speed": [1.5]});
    folder.write("own.json", &json!({"blendSeconds": 0.5, "players": [{}, {"baseCameraMode": mode}]}).to_string());
    assert_eq!(folder.json("mode own.json --player P2"), mode);
    (mode["modeId"], mode["priority"], mode["active"]) = (json!("boss"), json!(-3), json!(false));
    assert_eq!(folder.json("mode own.json --player P2 --id boss --priority -3 --inactive"), mode);
}

#[test]
fn info_measures_the_curve_and_not_its_points() {
    let folder = Folder::new();
    let spl = folder.json("info square.spl --format json");
    assert_eq!(json!([spl["kind"], spl["points"], spl["duration"], spl["loop"]]), json!(["spl", 4, 4, true]));
    assert_eq!(spl["bounds"], json!({"min": [-12.5, 0, -12.5], "max": [112.5, 0, 112.5]}));
    // Along one side the velocity is (50 + 300u − 300u², 100u − 50).
    let speeds = (0..100_000)
        .map(|i| (f64::from(i) + 0.5) / 1e5)
        .map(|u| (50.0 + 300.0 * u * (1.0 - u)).hypot(100.0 * u - 50.0));
    near(&spl["length"], 4.0 * speeds.sum::<f64>() / 1e5, 1e-6);

    // Out past the last key by 200/27, and back.
    let points =
        [0, 100, 100, 100].iter().zip(0..).map(|(x, time)| json!({"timeSeconds": time, "location": [x, 0, 0]}));
    folder.write("swing.json", &json!({"points": points.collect::<Value>()}).to_string());
    let rail = folder.json("info swing.json --format json");
    near(&rail["length"], 100.0 + 400.0 / 27.0, 1e-9);
    near(&rail["bounds"]["max"][0], 100.0 + 200.0 / 27.0, 1e-9);

    folder.write("cut.json", &LINE.replacen('{', "{\"durationSeconds\": 0.5,", 1));
    assert!(folder.text("info cut.json").contains("length    5 cm\n"));
    let split = folder.json("info pair.json --format json");
    assert_eq!(json!([split["kind"], split["players"]]), json!(["split", 2]));
}

#[test]
fn the_canal_starts_where_it_should_and_never_spins() {
    let folder = Folder::new();
    folder.write("canal", include_str!("../../assets/CAMERA.SPL"));
    assert_eq!(folder.json("info canal --format json")["points"], 20);
    let samples = folder.json("sample canal --fps 10")["samples"].clone();
    assert_eq!(json!([samples[0]["position"], samples[0]["forward"]]), json!([[0, 310, -500], [0, 0, 1]]));
    for index in 0..200 {
        let [now, next] = [index, (index + 1) % 200].map(|index| samples[index]["rotation"][1].as_f64().unwrap());
        assert!((next - now).abs() < 9.0, "it pans by over its own width in a second, at sample {index}");
    }
}

#[test]
fn info_places_a_level_in_the_world_and_finds_its_files_beside_it() {
    let folder = Folder::new();
    folder.write("wall.mtl", "newmtl brick\nmap_Kd C:\\art\\gone.png");
    folder
        .write("wall.txt", "mtllib C:\\art\\wall.mtl\nv 0 0 0\nv 100 0 0\nv 100 200 300\nusemtl brick\nf 1 2 3\nl 1 2");
    let level = folder.json("info wall.txt --format json --level-scale 0.5 --level-up Z");
    assert_eq!(json!([level["kind"], level["triangles"], level["cameras"]]), json!(["level", 1, []]));
    assert_eq!(level["bounds"], json!({"min": [0, 0, -100], "max": [50, 150, 0]}));
    assert_eq!(
        (&level["skipped"], column(&level["issues"], "code")),
        (&json!(["lines, points or curves: 1"]), json!(["MissingResource"]))
    );
    assert!(level["issues"][0]["message"].as_str().unwrap().contains("gone.png"));
    is_refused(&mut folder.command("sample wall.txt --at 0"), &["wall.txt is a level"]);

    let file = std::fs::File::options().write(true).open(folder.0.path().join("wall.txt")).unwrap();
    std::io::Write::write_all(&mut &file, b"glTF\x02\0\0\0").and_then(|()| file.set_len((4 << 30) + 1)).unwrap();
    is_refused(&mut folder.command("info wall.txt"), &["LimitExceeded", "4 GiB"]);
}

#[test]
fn render_says_when_a_level_seems_to_have_another_unit() {
    let folder = Folder::new();
    folder.write("hall.obj", "v -900 0 -900\nv 900 0 -900\nv 0 400 900\nf 1 2 3");
    let told = |options: &str| {
        String::from_utf8(folder.run(&format!("render hall.obj line.json -o a.png --size 8x8 {options}")).stderr)
            .unwrap()
    };
    assert!(told("").contains("--level-scale 0.01 --level-up y, or --level-scale 0.001"));
    assert!(!told("--level-scale 0.01").contains("PathMissesLevel"));
}

#[test]
fn a_warning_goes_to_standard_error_and_into_the_result() {
    let folder = Folder::new();
    folder.write("typo.json", &LINE.replacen('{', "{\"lop\": true, \"defaultFov\": 200,", 1));
    let output = folder.run("sample typo.json --at 0");
    let told = String::from_utf8(output.stderr).unwrap();
    assert!(told.contains("typo.json:1:2: warning[UnknownKey]"), "{told}");
    assert!(told.contains("typo.json: warning[FovClamped]"), "{told}");
    let result: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(column(&result["issues"], "code"), json!(["UnknownKey", "FovClamped"]));
}

#[test]
fn a_users_text_puts_no_control_character_on_the_terminal() {
    let folder = Folder::new();
    folder.write("odd.json", "{\"players\": [{\"playerId\": \"a\\u001b[2J\\u009b\", \"\\u0007\": 1}, {\"baseCameraMode\": {\"k\": \"\u{9b}\"}}]}");
    for arguments in ["info odd.json", "split odd.json"] {
        let output = folder.run(arguments);
        let all = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert!(all.contains("[2J"), "{all:?}");
        assert!(all.chars().all(|c| c == '\n' || !c.is_control()), "{all:?}");
    }
}

#[test]
fn bad_input_and_wrong_calls_exit_with_2_and_name_the_cause() {
    let folder = Folder::new();
    folder.write("blocked.json", &LINE.replace("\"timeSeconds\": 2", "\"fov\": -1, \"timeSeconds\": 0"));
    folder.write("alone.json", r#"{"players": [{}]}"#);
    folder.write("short.spl", "3\n0 0 0 0 0 0");
    let cases: [(&str, &[&str]); 25] = [
        ("sample nowhere.json --at 0", &["nowhere.json", "cannot read"]),
        ("info .", &["folder"]),
        ("sample blocked.json --at 0", &["blocked.json", "InvalidPoint", "PointTimesNotIncreasing", "points[1]"]),
        ("info short.spl", &["short.spl:1:1", "count is 3", "has 1"]),
        ("split alone.json", &["alone.json", "TooFewPlayers"]),
        ("render alone.json -o a.png", &["TooFewPlayers"]),
        ("sample pair.json --at 0", &["pair.json is a split"]),
        ("split line.json", &["line.json is a path"]),
        ("split pair.json pair.json", &["second split"]),
        ("mode line.json square.spl", &["both paths"]),
        ("mode pair.json", &["\"P1\", \"P2\"", "--player"]),
        ("mode pair.json --player P9", &["\"P9\"", "\"P1\", \"P2\""]),
        ("mode line.json --player P1", &["needs a split"]),
        ("mode line.json --id=", &["InvalidCameraMode"]),
        ("sample line.json", &["--at"]),
        ("sample line.json --at 0 --fps 3", &["cannot be used with"]),
        ("sample line.json --at nan", &["finite"]),
        ("sample line.json --fps 1e9", &["10000000"]),
        ("sample square.spl --at 0 --fov 171", &["5 to 170"]),
        ("render -o a.png --size 16385x1", &["16384"]),
        ("render -o a.jpg", &["a.jpg", "PNG"]),
        ("render -o a.png --frames 2", &["%04d"]),
        ("smaple line.json", &["`sample`"]),
        ("nowhere.spl", &["nowhere.spl"]),
        ("render -o line.json/a.png --size 8x8", &["cannot write line.json/a.png"]),
    ];
    cases.iter().for_each(|(arguments, words)| is_refused(&mut folder.command(arguments), words));
}

#[test]
fn a_file_over_the_limit_is_refused_unread() {
    let folder = Folder::new();
    std::fs::File::create(folder.0.path().join("huge")).unwrap().set_len((512 << 20) + 1).unwrap();
    is_refused(&mut folder.command("info huge"), &["512 MiB"]);
}

#[cfg(target_os = "linux")]
#[test]
fn with_no_display_or_no_adapter_it_says_what_to_do() {
    let folder = Folder::new();
    is_refused(&mut folder.command(""), &["no display", "flyrail render"]);
    let no_driver = [("VK_ICD_FILENAMES", "none.json"), ("VK_DRIVER_FILES", "none.json"), ("WGPU_BACKEND", "vulkan")];
    is_refused(
        folder.command("render -o a.png").envs(no_driver),
        &["no usable graphics adapter", "mesa-vulkan-drivers"],
    );
}

#[test]
fn a_closed_pipe_ends_a_command_quietly() {
    let folder = Folder::new();
    for arguments in
        ["sample line.json --frames 10000000", "render -o - --frames 10000000 --size 200x100 --quality draft"]
    {
        let mut child = folder.command(arguments).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        child.stdout.take().unwrap().read_exact(&mut [0; 10]).unwrap();
        let output = child.wait_with_output().unwrap();
        let told = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.success(), "{arguments}: {told}");
        assert!(!told.contains("error"), "{arguments}: {told}");
    }
}
