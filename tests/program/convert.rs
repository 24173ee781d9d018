//! `convert`, and the cameras of glTF files.

use base64::Engine;
use flyrail::DVec3;
use serde_json::{Value, json};

use super::{Folder, is_refused};

/// It curves, zooms, rolls, pitches over the vertical, and has yawed through 180° by the end.
const CRANE: &str = r#"{"points": [
    {"pointId": "a", "timeSeconds": 0, "location": [0, 0, 170], "rotation": [0, 150, 0], "fov": 90},
    {"timeSeconds": 1.5, "location": [600, 300, 400], "rotation": [-60, -170, 20], "fov": 50},
    {"timeSeconds": 2.5, "location": [900, -400, 900], "rotation": [-120, -120, 0], "fov": 70},
    {"timeSeconds": 5, "location": [2000, 0, 200], "rotation": [10, -20, -30], "fov": 110}]}"#;
const ROUND: &str = "4\n0 2 0 0 0 0\n8 3 0 -10 40 5\n8 2 8 10 90 0\n0 1 8 0 30 -5\n";

fn vector(value: &Value) -> DVec3 {
    DVec3::from([0, 1, 2].map(|axis| value[axis].as_f64().unwrap()))
}

/// The position, forward, up and FOV at 401 times up to `end`, in a rail's axes and centimetres.
fn poses(folder: &Folder, file: &str, end: f64) -> Vec<([DVec3; 3], f64)> {
    let times: Vec<_> = (0..=400).map(|step| (f64::from(step) * end / 400.0).to_string()).collect();
    let printed = folder.json(&format!("sample {file} --at {}", times.join(",")));
    let pose = |sample: &Value| {
        let mut vectors = ["position", "forward", "up"].map(|key| vector(&sample[key]));
        if file.contains(".spl") {
            vectors = vectors.map(|own| DVec3::new(own.x, own.z, own.y));
            vectors[0] *= 100.0;
        }
        (vectors, sample["fov"].as_f64().unwrap())
    };
    printed["samples"].as_array().unwrap().iter().map(pose).collect()
}

/// The largest differences in centimetres, in degrees of turn, and in degrees of FOV.
pub fn apart(folder: &Folder, a: &str, b: &str, end: f64) -> [f64; 3] {
    poses(folder, a, end).into_iter().zip(poses(folder, b, end)).fold([0.0; 3], |[way, turn, fov], (a, b)| {
        let degrees = |axis: usize| a.0[axis].angle_between(b.0[axis]).to_degrees();
        [way.max(a.0[0].distance(b.0[0])), turn.max(degrees(1)).max(degrees(2)), fov.max((a.1 - b.1).abs())]
    })
}

#[track_caller]
pub fn assert_within(gaps: [f64; 3], tolerance: f64, what: &str) {
    assert!(gaps[0] <= tolerance, "{what}: {gaps:?}");
    assert!(gaps[1].max(gaps[2]) <= tolerance / 10.0, "{what}: {gaps:?}");
}

fn folder() -> Folder {
    let folder = Folder::new();
    folder.write("crane.json", CRANE);
    folder.write("round.spl", ROUND);
    folder
}

#[test]
fn each_pair_of_timed_formats_keeps_the_shot_there_and_back() {
    let folder = folder();
    // Reading a table or a glTF thins it too, so each step is a `convert` to a rail, where nothing more is lost.
    let exact = |file: &str| {
        folder.run(&format!("convert {file} -o {file}.json --tolerance 0.02 --overwrite"));
        format!("{file}.json")
    };
    for from in ["json", "csv", "gltf", "glb"] {
        folder.run(&format!("convert crane.json -o first.{from}"));
        let first = exact(&format!("first.{from}"));
        assert_within(apart(&folder, "crane.json", &first, 5.0), 1.0, from);
        for through in ["json", "csv", "glb"] {
            folder.run(&format!("convert first.{from} -o second.{through} --tolerance 0.45 --overwrite"));
            folder.run(&format!("convert second.{through} -o third.{from} --tolerance 0.45 --overwrite"));
            let third = exact(&format!("third.{from}"));
            assert_within(apart(&folder, &first, &third, 5.0), 1.0, &format!("{from} through {through}"));
        }
    }
}

#[test]
fn a_spl_goes_to_each_format_as_a_loop_and_comes_back() {
    let folder = folder();
    for through in ["json", "csv", "gltf", "glb"] {
        folder.run(&format!("convert round.spl -o there.{through} --tolerance 0.1"));
        folder.run(&format!("convert there.{through} -o rail.json --tolerance 0.9"));
        // Over more than one lap.
        assert_within(apart(&folder, "round.spl", "rail.json", 9.0), 1.0, through);
        let said = folder.text(&format!("convert there.{through} -o back.spl --points 4"));
        assert!(said.contains("--segment-seconds 1 --fov 90\n"), "{said}");
        assert_within(apart(&folder, "round.spl", "back.spl", 4.0), 0.2, through);
    }
}

#[test]
fn it_prints_the_error_that_there_is_and_what_a_spl_loses() {
    let folder = folder();
    let printed =
        |said: &str| said.split("error is ").nth(1).unwrap().split(' ').next().unwrap().parse::<f64>().unwrap();
    let said = folder.text("convert crane.json -o coarse.csv --tolerance 20");
    folder.run("convert coarse.csv -o coarse.json --tolerance 0.01");
    let real = apart(&folder, "crane.json", "coarse.json", 5.0)[0];
    assert!(said.starts_with("4 points became "), "{said}");
    assert!(real > 2.0, "{said}");
    assert!((printed(&said) / real - 1.0).abs() < 0.05, "{said}");

    let said = folder.text("convert crane.json -o out.spl --points 21");
    assert!(
        ["became 21", "--segment-seconds 0.25", "changes of FOV", "no ends"].iter().all(|part| said.contains(part))
    );
    let real = apart(&folder, "crane.json", "out.spl --segment-seconds 0.25", 5.0)[0];
    assert!((printed(&said) / real - 1.0).abs() < 0.05, "{said} against {real}");
}

#[test]
fn a_rail_stays_as_it_is_and_dense_rows_are_thinned() {
    let folder = folder();
    assert!(folder.text("convert crane.json -o same.json").starts_with("4 points became 4"));
    assert_eq!(apart(&folder, "crane.json", "same.json", 5.0)[0], 0.0);
    folder.write("dense.csv", &folder.text("sample line.json --fps 500 --format csv"));
    assert!(folder.text("convert dense.csv -o thin.json").starts_with("1001 points became 2,"));

    // A loop's samples stop one step short of its end.
    folder.write("lap.csv", &folder.text("sample round.spl --fps 100 --format csv"));
    assert!(folder.text("convert lap.csv -o lap.json --loop").contains("a loop of 4 s"));
    assert_within(apart(&folder, "round.spl", "lap.json", 9.0), 1.1, "--loop");
}

#[test]
fn a_table_as_spreadsheets_save_it_is_the_same_track() {
    let folder = folder();
    let sampled = |text: &str| {
        folder.write("track.csv", text);
        folder.text("sample track.csv --at 0,0.7,1.5")
    };
    let clean = sampled("time,x,y,z,pitch,yaw,roll,fov\n0,1,2,3,4,5,6,70\n1.5,1000.5,2,3,-4,50,6,80\n");
    for saved in [
        "\u{FEFF}Time;X;Y;Z;Pitch;Yaw;Roll;FOV\r\n0;1;2;3;4;5;6;70\r\n1,5;1.000,5;2;3;-4;50;6;80\r\n;;;;;;;\r\n",
        "sep=,\nMy shot,,\n\"fov\",\"note\", yaw, time,x,y,z,pitch,roll,\n70,\"a, b\",5,0,1,2,3,4,6,\n\n80,,50,\"1,5\",\"1,000.5\",2,3,-4,6,",
        "time\tx\ty\tz\tpitch\tyaw\troll\tfov\rs\tcm\tcm\tcm\r# take 2\r0\t1\t2\t3\t4\t5\t6\t7E+01\r1.5\t1 000.5\t2\t3\t-4\t50\t6\t80",
    ] {
        assert_eq!(sampled(saved), clean, "{saved}");
    }
    let thousands = sampled("time,x,y,z,pitch,yaw,roll,fov\n0,0,0,0,0,0,0,90\n1.5,\"1,250\",1.250,0,0,0,0,90\n");
    assert!(thousands.contains("[1250, 1.25, 0]"), "{thousands}");
    // A quarter turn about Unreal's Z takes +X to +Y.
    folder.write("easy.csv", "id,tx,ty,tz,qx,qy,qz,qw,t\n0,0,0,0,0,0,0,1,0\n1,100,0,50,0,0,0.70710678,0.70710678,2\n");
    let half = &folder.json("sample easy.csv --at 1")["samples"][0];
    assert!(vector(&half["position"]).distance(DVec3::new(50.0, 0.0, 25.0)) < 1e-3);
    assert!(vector(&half["rotation"]).distance(DVec3::new(0.0, 45.0, 0.0)) < 1e-3);
}

/// "still" and "flat" stand at the origin. "eye" is 1 m above "boom", which `interpolation` takes through `values` at 0
/// and 2 s.
fn rig(interpolation: &str, path: &str, values: &[f32]) -> Value {
    let bytes: Vec<u8> = [0.0, 2.0].iter().chain(values).flat_map(|number| number.to_le_bytes()).collect();
    let (shape, width) = if path == "rotation" { ("VEC4", 4) } else { ("VEC3", 3) };
    let uri =
        format!("data:application/octet-stream;base64,{}", base64::engine::general_purpose::STANDARD.encode(&bytes));
    json!({
        "asset": {"version": "2.0"},
        "nodes": [{"name": "still", "camera": 0}, {"name": "flat", "camera": 1}, {"name": "boom", "children": [3], "scale": [2, 2, 2]},
            {"name": "eye", "camera": 0, "translation": [0, 0.5, 0]}],
        "cameras": [{"type": "perspective", "perspective": {"yfov": 2.0 * (9.0_f64 / 16.0).atan(), "znear": 0.1}},
            {"type": "orthographic", "orthographic": {"xmag": 1, "ymag": 1, "znear": 0, "zfar": 1}}],
        "animations": [{"name": "move", "channels": [{"sampler": 0, "target": {"node": 2, "path": path}}],
            "samplers": [{"input": 0, "output": 1, "interpolation": interpolation}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 2, "type": "SCALAR"},
            {"bufferView": 0, "byteOffset": 8, "componentType": 5126, "count": values.len() / width, "type": shape}],
        "bufferViews": [{"buffer": 0, "byteLength": bytes.len()}],
        "buffers": [{"byteLength": bytes.len(), "uri": uri}],
    })
}

const SLIDE: [f32; 6] = [0.0, 0.0, 0.0, 4.0, 0.0, 2.0];

#[test]
fn a_camera_moves_through_its_parent_in_each_interpolation() {
    let folder = folder();
    // It leaves at 3 m/s along X and arrives at rest. A quarter of the way, Hermite's weights are 9/64 and 10/64.
    let cubic = [[0.0; 3], [0.0; 3], [3.0, 0.0, 0.0], [0.0; 3], [4.0, 0.0, 2.0], [0.0; 3]].concat();
    let turn = [0.0, 0.0, 0.0, 1.0, 0.0, 0.5_f32.sqrt(), 0.0, 0.5_f32.sqrt()];
    for (interpolation, path, values, time, position, yaw) in [
        ("LINEAR", "translation", &SLIDE[..], 0.5, [100.0, 50.0, 100.0], -90.0),
        ("STEP", "translation", &SLIDE, 1.999, [0.0, 0.0, 100.0], -90.0),
        ("STEP", "translation", &SLIDE, 2.0, [400.0, 200.0, 100.0], -90.0),
        ("CUBICSPLINE", "translation", &cubic, 0.5, [(600.0 * 9.0 + 4000.0) / 64.0, 2000.0 / 64.0, 100.0], -90.0),
        ("LINEAR", "rotation", &turn, 0.5, [0.0, 0.0, 100.0], -112.5),
    ] {
        folder.write("rig.gltf", &rig(interpolation, path, values).to_string());
        folder.run("convert rig.gltf -o rig.json");
        for file in ["rig.json", "rig.gltf"] {
            let sample = &folder.json(&format!("sample {file} --at {time}"))["samples"][0];
            assert!(vector(&sample["position"]).distance(position.into()) <= 1.0, "{interpolation}: {sample}");
            assert!(
                vector(&sample["rotation"]).distance(DVec3::new(0.0, yaw, 0.0)) <= 0.1,
                "{interpolation}: {sample}"
            );
            assert_eq!(sample["fov"], 90.0);
        }
    }
    assert!(folder.text("convert rig.gltf -o rig.json --camera 0").starts_with("1 point became 2, over 1 s"));
    assert_eq!(folder.json("info rig.gltf --format json")["kind"], "level");
}

#[test]
fn what_cannot_be_converted_is_refused_with_its_cause() {
    let folder = folder();
    folder.write("rig.gltf", &rig("LINEAR", "translation", &SLIDE).to_string());
    folder.write("odd.gltf", &rig("CUBICSPLINE", "translation", &SLIDE).to_string());
    folder.write("floor.gltf", "v 0 0 0\nv 1 0 0\nv 0 0 1\nf 1 2 3\n");
    folder.write(
        "apart.gltf",
        r#"{"asset": {"version": "2.0"}, "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "buffers": [{"uri": "elsewhere.bin", "byteLength": 36}], "nodes": [{"mesh": 0}], "scenes": [{"nodes": [0]}]}"#,
    );
    folder.write("short.csv", "time,x,y,z,pitch,roll,fov\n0,0,0,0,0,0,90\n");
    folder.write("bare.csv", "time,x\n0,0\n");
    let header = "time,x,y,z,pitch,yaw,roll,fov\n0,0,0,0,0,0,0,90\n";
    folder.write("back.csv", &format!("{header}2,0,0,0,0,0,0,90\n\n1,0,0,0,0,0,0,90\n"));
    folder.write("error.csv", &format!("{header}#REF!,0,0,0,0,0,0,90\n2,0,0,0,0,0,0,90\n"));
    folder.write("word.csv", &format!("{header}1,0,#REF!,0,0,0,0,90\n"));
    for (arguments, words) in [
        ("floor.gltf -o out.json", &["floor.gltf", "no camera"][..]),
        ("rig.gltf -o out.json --camera flat", &["\"flat\" is orthographic"]),
        ("rig.gltf -o out.json --camera 3", &["0 \"still\", 1 \"flat\", 2 \"eye\""]),
        ("rig.gltf -o out.json --animation walk", &["\"walk\"", "\"move\""]),
        ("odd.gltf -o out.json", &["animations[0].channels[0]", "accessors[1]"]),
        ("short.csv -o out.json", &["short.csv:1:1", "\"yaw\" is missing"]),
        ("bare.csv -o out.json", &["columns \"y\", \"z\""]),
        ("back.csv -o out.json", &["back.csv:5:1", "PointTimesNotIncreasing"]),
        ("word.csv -o out.json", &["word.csv:3:1", "y is \"#REF!\""]),
        ("error.csv -o out.json", &["error.csv:3:1", "time is \"#REF!\""]),
        ("pair.json -o out.json", &["no path"]),
        ("line.json -o out.fbx", &[".glb"]),
        ("line.json -o out.json --camera 0", &["--camera"]),
        ("line.json -o ./line.json", &["--overwrite"]),
        ("line.json -o floor.gltf", &["is a level"]),
        ("line.json -o apart.gltf", &["is a level"]),
        ("line.json -o pair.json", &["is a split"]),
        ("line.json -o crane.json", &["named or pinned"]),
    ] {
        is_refused(&mut folder.command(&format!("convert {arguments}")), words);
    }
    assert!(!folder.0.path().join("out.json").exists());
    folder.run("info odd.gltf");
    folder.run("convert line.json -o line.json --overwrite");
}

#[test]
fn completions_know_the_commands_and_their_options() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        let script = Folder::new().text(&format!("completions {shell}"));
        assert!(script.contains("convert"), "{shell}");
        assert!(script.contains("burn-in"), "{shell}");
    }
}

#[test]
fn a_fast_shot_keeps_to_the_tolerance_in_a_gltf() {
    let folder = folder();
    folder.run("convert round.spl -o fast.glb --path-scale 300");
    folder.run("convert round.spl -o fast.json --path-scale 300 --tolerance 0.05");
    folder.run("convert fast.glb -o back.json --tolerance 0.02");
    assert_within(apart(&folder, "fast.json", "back.json", 3.99), 1.0, "at 2 km/s");
}
