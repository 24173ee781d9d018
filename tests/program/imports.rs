//! Cameras as other tools write them: cuts, 32-bit times, early and late starts, several animations and scenes.

use base64::Engine;
use serde_json::{Value, json};

use super::{Folder, is_refused};

/// A glTF whose node 0 is a camera, and whose node 1 is a wall 10 m down −Z.
struct Shot {
    json: Value,
    bytes: Vec<u8>,
}

impl Shot {
    fn new() -> Self {
        let json = json!({
            "asset": {"version": "2.0"},
            "scenes": [{"name": "Level", "nodes": [0, 1]}],
            "nodes": [{"name": "Eye", "camera": 0}, {"name": "Gable", "mesh": 0}],
            "cameras": [{"type": "perspective", "perspective": {"yfov": 0.8, "znear": 0.1}}],
            "animations": [], "accessors": [], "bufferViews": [],
        });
        let mut shot = Self { json, bytes: Vec::new() };
        let corners = shot.accessor("VEC3", &[-50.0, -9.0, -10.0, 50.0, -9.0, -10.0, 0.0, 50.0, -10.0]);
        shot.json["meshes"] = json!([{"primitives": [{"attributes": {"POSITION": corners}}]}]);
        shot
    }

    fn push(&mut self, list: &str, item: Value) -> usize {
        let list = self.json[list].as_array_mut().unwrap();
        list.push(item);
        list.len() - 1
    }

    fn accessor(&mut self, shape: &str, numbers: &[f64]) -> usize {
        let view = json!({"buffer": 0, "byteOffset": self.bytes.len(), "byteLength": 4 * numbers.len()});
        let (view, count) = (self.push("bufferViews", view), numbers.len() / if shape == "VEC3" { 3 } else { 1 });
        self.bytes.extend(numbers.iter().flat_map(|&number| (number as f32).to_le_bytes()));
        self.push("accessors", json!({"bufferView": view, "componentType": 5126, "type": shape, "count": count}))
    }

    fn animated(mut self, name: &str, interpolation: &str, target: Value, times: &[f64], values: &[f64]) -> Self {
        let shape = if values.len() == times.len() { "SCALAR" } else { "VEC3" };
        let (input, output) = (self.accessor("SCALAR", times), self.accessor(shape, values));
        let samplers = json!([{"input": input, "output": output, "interpolation": interpolation}]);
        self.push(
            "animations",
            json!({"name": name, "samplers": samplers, "channels": [{"sampler": 0, "target": target}]}),
        );
        self
    }

    /// Each key is a time, and the camera's x and z in metres. It stays 2 m up.
    fn moved(self, name: &str, interpolation: &str, keys: &[[f64; 3]]) -> Self {
        let times: Vec<_> = keys.iter().map(|key| key[0]).collect();
        let places: Vec<_> = keys.iter().flat_map(|&[_, x, z]| [x, 2.0, z]).collect();
        self.animated(name, interpolation, json!({"node": 0, "path": "translation"}), &times, &places)
    }

    /// As `shot.gltf`.
    fn in_folder(mut self) -> Folder {
        let uri =
            format!("data:application/octet-stream;base64,{}", base64::prelude::BASE64_STANDARD.encode(&self.bytes));
        self.json["buffers"] = json!([{"byteLength": self.bytes.len(), "uri": uri}]);
        let folder = Folder::new();
        folder.write("shot.gltf", &self.json.to_string());
        folder
    }
}

fn samples(folder: &Folder, arguments: &str) -> Vec<Value> {
    folder.json(&format!("sample {arguments}"))["samples"].as_array().unwrap().clone()
}

/// One of x, y and z of each sample, to the nearest centimetre.
fn along(folder: &Folder, arguments: &str, axis: usize) -> Vec<i64> {
    samples(folder, arguments).iter().map(|sample| sample["position"][axis].as_f64().unwrap().round() as i64).collect()
}

fn findings(folder: &Folder, files: &str) -> Vec<Value> {
    let printed = folder.command(&format!("check {files} --format json")).output().unwrap().stdout;
    serde_json::from_slice::<Value>(&printed).unwrap()["findings"].as_array().unwrap().clone()
}

#[test]
fn a_cut_is_on_its_frame_in_every_format_and_no_time_falls_within_it() {
    // As 32-bit numbers, 26/24 rounds up and 25/24 down. The last rate is no usual one.
    for (frame, rate) in [(26, "24"), (25, "24"), (1043, "30000/1001"), (40, "23")] {
        let per_second = if rate.contains('/') { 30000.0 / 1001.0 } else { rate.parse().unwrap() };
        let cut = frame as f64 / per_second;
        let keys = [[0.0, 0.0, 0.0], [cut, 0.0, -20.0], [cut + 1.0, 0.0, -20.0]];
        let folder = Shot::new().moved("Cut", "STEP", &keys).in_folder();
        let close_by: Vec<_> = (-40..=40).map(|step| (cut * (1.0 + f64::from(step) * 1e-8)).to_string()).collect();
        for file in ["shot.gltf", "a.json", "a.csv", "a.glb"] {
            if file != "shot.gltf" {
                assert!(folder.text(&format!("convert shot.gltf -o {file}")).contains("found 1 cut, at "));
            }
            assert_eq!(
                along(&folder, &format!("{file} --fps {rate}"), 1)[frame - 1..=frame],
                [0, -2000],
                "{file} {rate}"
            );
            let seen = along(&folder, &format!("{file} --at {}", close_by.join(",")), 1);
            assert!(seen.iter().all(|y| [0, -2000].contains(y)), "{file} {rate}: {seen:?}");
        }
        assert_eq!(
            [findings(&folder, "shot.gltf"), findings(&folder, "shot.gltf a.json")],
            [[], []] as [[Value; 0]; 2]
        );

        // A game reads the rail's times as 32-bit numbers.
        let rail: Value = serde_json::from_slice(&std::fs::read(folder.0.path().join("a.json")).unwrap()).unwrap();
        let points = rail["points"].as_array().unwrap();
        let after = points.iter().position(|point| point["location"]["y"] == -2000).unwrap();
        let [from, to] = [after - 1, after].map(|index| points[index]["timeSeconds"].as_f64().unwrap() as f32);
        assert!(from.next_up() == to, "{from} {to}");
        assert!(to <= cut as f32, "{from} {to}");
        let info = folder.json("info a.json --format json");
        assert_eq!((info["length"].as_f64(), info["cuts"].as_array().unwrap().len()), (Some(0.0), 1));
    }
}

#[test]
fn a_jump_between_two_frames_is_a_cut_and_a_fast_steady_move_is_none() {
    let baked =
        |z: fn(f64) -> f64| Vec::from_iter((0..=48).map(f64::from).map(|frame| [frame / 24.0, frame * 0.04, z(frame)]));
    let keys = baked(|frame| if frame < 24.0 { 0.0 } else { -20.0 });
    let folder = Shot::new().moved("Baked", "LINEAR", &keys).in_folder();
    let rows: String =
        keys.iter().map(|[time, x, z]| format!("{time:.6},{},{},200,0,0,0,90\n", x * 100.0, z * 100.0)).collect();
    folder.write("baked.csv", &format!("time,x,y,z,pitch,yaw,roll,fov\n{rows}"));
    for file in ["shot.gltf", "baked.csv"] {
        assert_eq!(along(&folder, &format!("{file} --at 0.96,0.98,0.9999,1"), 1), [0, 0, 0, -2000], "{file}");
        assert_eq!(along(&folder, &format!("{file} --at 0.5,1.5"), 0), [48, 144]);
        assert!(folder.text(&format!("convert {file} -o a.json")).contains("found 1 cut, at 1 s"));
        assert_eq!(findings(&folder, "shot.gltf a.json"), [] as [Value; 0]);
    }

    let folder = Shot::new().moved("Fast", "LINEAR", &baked(|frame| 5.0 - 20.0 * frame)).in_folder();
    assert!(!folder.text("convert shot.gltf -o a.json").contains("cut"));
    let hit = &findings(&folder, "shot.gltf")[0];
    assert_eq!((&hit["code"], &hit["mesh"]), (&json!("HitsLevel"), &json!("Gable")));
    assert!(hit["message"].as_str().unwrap().contains("\"Gable\""));
}

#[test]
fn the_last_frame_is_kept_at_every_length_and_rate() {
    for (rate, per_second) in [("24", 24.0), ("25", 25.0), ("23", 23.0), ("30000/1001", 30000.0 / 1001.0)] {
        for frames in [1, 7, 100, 101, 1003] {
            for (first, option) in
                [(0.0, ""), (1001.0, "--from-first-key")].into_iter().take(if rate == "23" { 1 } else { 2 })
            {
                let keys = [[first / per_second, 0.0, 0.0], [(first + f64::from(frames)) / per_second, 10.0, 0.0]];
                let folder = Shot::new().moved("Move", "LINEAR", &keys).in_folder();
                let xs = along(&folder, &format!("shot.gltf --fps {rate} {option}"), 0);
                assert_eq!((xs.len() as u32, xs[xs.len() - 1]), (frames + 1, 1000), "{frames} at {rate} {option}");
            }
        }
    }
}

#[test]
fn keys_before_zero_are_left_out_and_a_late_start_is_told_of() {
    let folder = Shot::new().moved("Early", "LINEAR", &[[-0.5, 0.0, 0.0], [2.0, 5.0, 0.0]]).in_folder();
    folder.write("early.csv", "time,x,y,z,pitch,yaw,roll,fov\n-0.5,0,0,0,0,0,0,90\n2,500,0,0,0,0,0,90\n");
    for file in ["shot.gltf", "early.csv"] {
        assert_eq!(along(&folder, &format!("{file} --frames 2"), 0), [100, 500]);
        assert!(folder.told(&format!("sample {file} --at 0")).contains("warning[KeysBeforeZero]: the first 0.5 s"));
        assert_eq!(along(&folder, &format!("{file} --at 0,2.5 --from-first-key"), 0), [0, 500]);
    }

    let folder =
        Shot::new().moved("Late", "LINEAR", &[[1001.0 / 24.0, 0.0, 0.0], [1049.0 / 24.0, 5.0, 0.0]]).in_folder();
    let told = folder.told("check shot.gltf --deny warnings");
    assert!(told.contains("stands still for 41.71 s"), "{told}");
    assert!(told.contains("--from-first-key"), "{told}");
    assert_eq!(folder.told("convert shot.gltf --from-first-key -o a.json"), "");
    assert_eq!(
        (&folder.json("info a.json --format json")["duration"], along(&folder, "a.json --at 1", 0)),
        (&json!(2), vec![250])
    );
    is_refused(&mut folder.command("sample line.json --at 0 --from-first-key"), &["--from-first-key"]);

    let lap = [[1.0 / 24.0, 0.0, 0.0], [25.0 / 24.0, 1.0, 0.0], [49.0 / 24.0, 0.0, 0.0]];
    let folder = Shot::new().moved("Lap", "LINEAR", &lap).in_folder();
    assert!(folder.told("sample shot.gltf --at 0").contains("LateStart"), "a loop hitches on one frame");
    assert_eq!(along(&folder, "shot.gltf --at 1.98,2.02,3 --from-first-key", 0), [2, 2, 100]);
}

#[test]
fn several_animations_play_together_and_are_listed() {
    let lens =
        json!({"path": "pointer", "extensions": {"KHR_animation_pointer": {"pointer": "/cameras/0/perspective/yfov"}}});
    // The vertical angle of a FOV of 90.
    let wide = 2.0 * (9.0_f64 / 16.0).atan();
    let folder = Shot::new()
        .moved("Old", "LINEAR", &[[0.0, 0.0, 0.0], [3.0, -9.0, 0.0]])
        .moved("Move", "LINEAR", &[[0.0, 0.0, 0.0], [2.0, 4.0, 0.0]])
        .animated("Lens", "LINEAR", lens, &[0.0, 2.0], &[0.5, wide])
        .in_folder();
    let end = &samples(&folder, "shot.gltf --at 2 --animation Move --animation Lens")[0];
    assert_eq!((&end["position"][0], &end["fov"]), (&json!(400), &json!(90)));
    assert!(folder.told("sample shot.gltf --at 0").contains("and not by \"Move\""));
    let listed =
        json!([{"name": "Old", "duration": 3}, {"name": "Move", "duration": 2}, {"name": "Lens", "duration": 2}]);
    assert_eq!(folder.json("info shot.gltf --format json")["animations"], listed);
    is_refused(
        &mut folder.command("check shot.gltf --animation Old --animation Move"),
        &["\"Move\" cannot play beside \"Old\""],
    );
    is_refused(
        &mut folder.command("sample shot.gltf --at 0 --animation Move --animation Pan"),
        &["\"Pan\"", "\"Lens\""],
    );
}

#[test]
fn a_camera_in_another_scene_is_named_and_can_be_opened() {
    let mut shot = Shot::new().moved("Move", "LINEAR", &[[0.0, 0.0, 0.0], [2.0, 4.0, 0.0]]);
    shot.json["scenes"] = json!([{"name": "Level", "nodes": [1]}, {"name": "Cutscene", "nodes": [0]}]);
    let folder = shot.in_folder();
    for command in ["convert shot.gltf -o a.json", "sample shot.gltf --at 1"] {
        is_refused(&mut folder.command(command), &["--scene \"Cutscene\""]);
        is_refused(&mut folder.command(&format!("{command} --scene 2")), &["0 \"Level\", 1 \"Cutscene\""]);
    }
    assert_eq!(
        ["Cutscene", "1"].map(|scene| along(&folder, &format!("shot.gltf --at 1 --scene {scene}"), 0)),
        [[200]; 2]
    );
    assert_eq!(
        ["", "--scene 1"]
            .map(|scene| folder.json(&format!("info shot.gltf --format json {scene}"))["triangles"].as_u64()),
        [Some(1), Some(0)]
    );
}

#[test]
fn a_long_lens_is_clamped_with_both_angles_and_what_is_lost_is_named() {
    let mut shot = Shot::new().moved("Move", "LINEAR", &[[0.0, 0.0, 0.0], [2.0, 4.0, 0.0]]);
    // 3° across at 16:9.
    let yfov = 2.0 * (1.5_f64.to_radians().tan() * 9.0 / 16.0).atan();
    shot.json["cameras"][0]["perspective"] = json!({"yfov": yfov, "znear": 2, "aspectRatio": 2.39});
    let folder = shot.in_folder();
    for command in ["convert shot.gltf -o a.json", "sample shot.gltf --at 0"] {
        assert!(folder.told(command).contains("warning[FovClamped]: the camera's FOV is 3°, and is clamped to 5°"));
    }
    let said = folder.text("convert shot.gltf -o a.json");
    assert!(said.contains("frame of 2.39:1"), "{said}");
    assert!(said.contains("near plane, at 2 m"), "{said}");
    assert!(!said.contains("tolerance"), "{said}");
    assert_eq!(folder.told("convert shot.gltf -o a.glb"), "", "a glTF can keep the angle");
}

#[test]
fn a_file_of_another_kind_is_named_for_what_it_is() {
    let folder = Folder::new();
    // With 7 rows from frame 8, the numbers come out as a count and eight points.
    for (first, rows, more) in [(8, 7, ""), (2, 7, ""), (1001, 30, ""), (1, 12, " 40")] {
        folder.write(
            "a.chan",
            &(first..first + rows).map(|frame| format!("{frame} 0.5 1.7 0 0 2 0{more}\n")).collect::<String>(),
        );
        let sample = &folder.json("sample a.chan --from-first-key --at 0")["samples"][0];
        assert_eq!(sample["position"], json!([50, 0, 170]));
        let blocked = flyrail::format::read_file(folder.0.path().join("a.chan")).unwrap_err();
        assert!(blocked.to_string().contains("A .chan file has seven or eight"), "{blocked}");
    }
    for (name, start, program) in [
        ("town.blend", "(\u{b5}/\0", "Blender"),
        ("town.tscn", "[gd_scene format=3]\n\n[node name=\"A\"]\n", "Godot"),
        ("Town.UMAP", "\0\0\0", "Unreal"),
        ("renamed", "BLENDER-v304", "Blender"),
    ] {
        folder.write(name, start);
        is_refused(&mut folder.command(&format!("info {name}")), &[program, "glTF"]);
    }
}
