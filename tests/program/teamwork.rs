//! Files that people have edited by hand, or merged with git.

use serde_json::{Value, json};

use super::{Folder, is_near, is_refused};

fn keys(first_x: f64, last_x: f64) -> Value {
    json!({"move": {"keys": [
        {"timeSeconds": 0, "location": [first_x, 0, 170]},
        {"timeSeconds": 2, "location": [300, 100, 170]},
        {"timeSeconds": 4, "location": [last_x, 0, 170]}]}})
}

fn baked(folder: &Folder, rail: &Value) -> String {
    folder.write("keys.json", &rail.to_string());
    folder.text("bake keys.json -o -")
}

/// Runs the command that a message has between backticks, as a shell would.
#[cfg(unix)]
fn run_as_told(folder: &Folder, message: &str) {
    let command = message.split('`').nth(1).unwrap().strip_prefix("flyrail").unwrap();
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", &format!("\"$0\"{command}"), env!("CARGO_BIN_EXE_flyrail")]).current_dir(&folder.0);
    let output = shell.output().unwrap();
    assert!(output.status.success(), "{command}: {}", String::from_utf8_lossy(&output.stderr));
}

#[test]
fn a_move_whose_key_was_edited_by_hand_is_not_smoothed_or_repaired() {
    let folder = Folder::new();
    let edited = baked(&folder, &keys(0.0, 600.0)).replacen("\"x\": 300,", "\"x\": 350,", 1);
    folder.write("move.json", &edited);
    folder.write("wall.obj", "v 1 0 -1\nv 1 0 1\nv 1 3 0\nf 1 2 3\n");
    for command in ["smooth move.json", "smooth move.json --keys 3", "repair move.json wall.obj", "repair move.json"] {
        let ways = ["StaleBake", "`flyrail bake move.json -o move.json`", "remove \"move\""];
        is_refused(&mut folder.command(&format!("{command} -o move.json")), &ways);
    }
    assert_eq!(folder.read("move.json"), edited);
}

#[cfg(unix)]
#[test]
fn the_command_that_a_stale_bake_names_bakes_that_rail_and_no_other() {
    let folder = Folder::new();
    let name = "it's $(touch oops).json";
    let mut aiming = keys(0.0, 600.0);
    aiming["move"]["keys"][0]["aim"] = json!({"subject": "door"});
    folder.write(name, &aiming.to_string());
    let project = json!({"paths": ["line.json", name], "subjects": [{"subjectId": "door", "location": [0, 900, 0]}],
        "sequence": [{"path": "line.json"}, {"path": name, "startSeconds": 2}]});
    folder.write("cut.flyrail", &project.to_string());
    assert!(folder.command("bake cut.flyrail").args([name, "-o", name]).output().unwrap().status.success());
    folder.write(name, &folder.read(name).replacen("\"x\": 300,", "\"x\": 350,", 1));

    run_as_told(&folder, &folder.told("sample cut.flyrail --at 0"));
    assert_eq!(folder.told("sample cut.flyrail --at 0"), "");
    is_near(&folder.json("sample cut.flyrail --at 4")["samples"][0]["position"][0], 350.0, 1.0);
    assert_eq!(folder.read("line.json"), super::LINE);
    assert!(!folder.0.path().join("oops").exists());
}

fn conflict(ours: &str, theirs: &str) -> String {
    format!("<<<<<<< HEAD\n{ours}\n=======\n{theirs}\n>>>>>>> theirs\n")
}

#[test]
fn a_merge_conflict_is_named_in_every_format() {
    let folder = Folder::new();
    let header = "time,x,y,z,pitch,yaw,roll,fov\n0,0,0,0,0,0,0,90\n";
    for (file, before, ours, theirs, after) in [
        ("a.json", "{\n", "\"loop\": true,", "\"loop\": false,", "\"points\": []}"),
        ("b.json", "{\"players\": [\n", "{}", "{}, {}", "]}"),
        ("a.flyrail", "{\"paths\": [],\n", "\"activePath\": 0", "\"activePath\": 1", "}"),
        ("b.flyrail", "{\n", "\"paths\": []", "\"paths\": [\"line.json\"]", "}"),
        ("a.spl", "2\n", "0 0 0 0 0 0", "1 0 0 0 0 0", "9 0 0 0 0 0"),
        ("a.csv", header, "1,5,0,0,0,0,0,90", "2,6,0,0,0,0,0,90", ""),
        ("a.chan", "1 0 0 0 0 0 0\n2 0 0 0 0 0 0\n", "3 1 0 0 0 0 0", "3 2 0 0 0 0 0", ""),
        ("a.obj", "v 0 0 0\nv 1 0 0\n", "v 0 0 1", "v 0 0 2", "f 1 2 3\n"),
        ("a.gltf", "{\"asset\": {\"version\": \"2.0\"},\n", "\"scene\": 0", "\"scene\": 1", "}"),
    ] {
        for line_end in ["\n", "\r\n"] {
            folder.write(file, &format!("{before}{}{after}", conflict(ours, theirs)).replace('\n', line_end));
            let place = format!("{file}:{}:1", before.lines().count() + 1);
            is_refused(&mut folder.command(&format!("info {file}")), &[&place, "merge conflict. Keep one side"]);
        }
    }
}

#[test]
fn a_material_file_with_a_merge_conflict_is_not_used() {
    let folder = Folder::new();
    folder.write("a.mtl", &format!("newmtl a\n{}", conflict("Kd 1 0 0", "Kd 0 1 0")));
    folder.write("a.obj", "mtllib a.mtl\nusemtl a\nv 0 0 0\nv 1 0 0\nv 0 0 1\nf 1 2 3\n");
    let issues = folder.json("info a.obj --format json")["issues"].to_string();
    assert!(issues.contains("a.mtl\\\" cannot be used: it has a merge conflict"), "{issues}");
}

#[cfg(unix)]
#[test]
fn two_edits_of_one_move_that_conflict_only_in_its_bake_are_settled_by_baking() {
    let folder = Folder::new();
    let [merged, ours, theirs] = [(50.0, 700.0), (50.0, 600.0), (0.0, 700.0)].map(|(a, b)| baked(&folder, &keys(a, b)));
    let [(start, _), (_, ours), (_, theirs)] =
        [&merged, &ours, &theirs].map(|text| text.split_once("    \"finger").unwrap());
    folder
        .write("move.json", &format!("{start}{}", conflict(&format!("\"finger{ours}"), &format!("\"finger{theirs}"))));
    let refusal = folder.command("info move.json").output().unwrap();
    let told = String::from_utf8(refusal.stderr).unwrap();
    assert!(told.contains("merge conflict, but only in the move's baked points"), "{told}");
    run_as_told(&folder, &told);
    assert_eq!(folder.read("move.json"), merged);

    let [ours, theirs] = [keys(0.0, 600.0), keys(0.0, 700.0)].map(|rail| baked(&folder, &rail));
    folder.write("move.json", &conflict(&ours, &theirs));
    is_refused(&mut folder.command("bake move.json -o move.json"), &["merge conflict. Keep one side"]);
}
