//! No command replaces a file of another kind, one that a level or its project uses, or anyone's edits, unless it is
//! told to.

use std::fs;

use super::{Folder, is_refused};

const RENDER: &str = "render --quality draft --size 16x16";

/// The command is refused with `words`, leaves `file` as it is, and replaces it once it is told to.
#[track_caller]
fn is_guarded(folder: &Folder, command: &str, file: &str, words: &str) {
    let read = || fs::read(folder.0.path().join(file)).unwrap();
    let before = read();
    is_refused(&mut folder.command(command), &[file, words, "--overwrite"]);
    assert_eq!(read(), before);
    folder.run(&format!("{command} --overwrite"));
    assert_ne!(read(), before);
    fs::write(folder.0.path().join(file), before).unwrap();
}

#[test]
fn a_file_of_another_kind_is_kept() {
    let folder = Folder::new();
    folder.write("package.json", r#"{"name": "game"}"#);
    folder.write("broken.json", r#"{"players": [{}, {}"#);
    folder.write("notes.txt", "remember the door");
    folder.write("named.png", "v 0 0 0\nv 1 0 0\nv 0 0 1\nf 1 2 3\n");
    for (file, words) in
        [("pair.json", "is a split"), ("broken.json", "is a split"), ("package.json", "JSON of another kind")]
    {
        is_guarded(&folder, &format!("retime line.json --duration 1 -o {file}"), file, words);
        is_guarded(&folder, &format!("convert line.json -o {file}"), file, words);
    }
    is_guarded(&folder, "retime line.json --duration 1 -o square.spl", "square.spl", "is a .SPL");
    is_guarded(&folder, "retime line.json --duration 1 -o notes.txt", "notes.txt", "is no rail");
    is_guarded(&folder, "check line.json --report notes.txt", "notes.txt", "no HTML page");
    is_guarded(&folder, &format!("{RENDER} -o named.png"), "named.png", "is a level");
}

#[test]
fn a_script_can_run_twice() {
    let folder = Folder::new();
    folder.write("empty.tmp", "");
    for _ in 0..2 {
        folder.run("retime line.json --duration 1 -o line.json");
        folder.run("retime line.json --duration 1 -o empty.tmp");
        ["json", "csv", "spl", "glb"].iter().for_each(|end| _ = folder.run(&format!("convert line.json -o out.{end}")));
        folder.run(&format!("{RENDER} -o shot.png"));
    }
}

#[test]
fn no_command_replaces_another_file_of_its_project() {
    let folder = Folder::new();
    folder.run("smooth line.json -o own.json");
    ["sibling.json", "route.json"].iter().for_each(|name| folder.write(name, super::LINE));
    let subjects = r#"[{"subjectId": "door", "location": [0, 900, 0]}, {"subjectId": "guard", "route": "route.json"}]"#;
    let files = format!(r#""paths": ["own.json", "sibling.json"], "subjects": {subjects}"#);
    folder.write("a.flyrail", &format!("{{{files}}}"));
    folder.write("cut.flyrail", &format!(r#"{{{files}, "sequence": [{{"path": "own.json"}}]}}"#));
    let shoot = "shoot a.flyrail --subject door --kind orbit";
    let rewriting = ["bake a.flyrail", "repair a.flyrail", "retime a.flyrail --duration 3", "smooth a.flyrail"];
    for command in rewriting.into_iter().chain([shoot, "convert a.flyrail"]) {
        for file in ["sibling.json", "route.json"] {
            is_guarded(&folder, &format!("{command} -o ./{file}"), file, "another file of the project");
        }
    }
    // These make something new, so they may not replace the active path either.
    for command in [shoot, "retime cut.flyrail --duration 3", "smooth cut.flyrail"] {
        is_guarded(&folder, &format!("{command} -o own.json"), "own.json", "another file of the project");
    }
    for command in rewriting.into_iter().chain(["bake cut.flyrail", "bake cut.flyrail ./own.json"]) {
        folder.run(&format!("{command} -o own.json"));
    }
}

#[test]
fn an_export_is_replaced_until_someone_edits_it() {
    let folder = Folder::new();
    folder.write("named.json", &super::LINE.replacen("\"timeSeconds\"", "\"pointId\": \"a\", \"timeSeconds\"", 1));
    folder.run("smooth named.json -o move.json");
    for (source, file, before, after) in [
        ("line.json", "a.json", "\"x\": 20", "\"x\": 21"),
        ("named.json", "b.json", "\"a\"", "\"b\""),
        ("move.json", "c.json", "\"blendSeconds\": 0.5", "\"blendSeconds\": 1"),
        ("line.json", "a.gltf", "\"znear\": 0.1", "\"znear\": 0.2"),
        ("line.json", "a.usda", "(20,", "(21,"),
    ] {
        let command = format!("convert {source} -o {file}");
        folder.run(&command);
        folder.write(file, &folder.read(file).replace('\n', "\r\n"));
        folder.run(&command);
        folder.write(file, &folder.read(file).replace(before, after));
        is_guarded(&folder, &command, file, "has been edited since it was exported");
    }
    folder.write("theirs.gltf", r#"{"asset": {"version": "2.0", "generator": "Blender"}, "nodes": [{"camera": 0}]}"#);
    is_guarded(&folder, "convert line.json -o theirs.gltf", "theirs.gltf", "saved by another program");
    folder.write("half.json", r#"{"points": [{"pointId": "a", "#);
    is_guarded(&folder, "convert line.json -o half.json", "half.json", "has an error");

    // A script may go on from an export with another command, and then run again.
    for _ in 0..2 {
        folder.run("convert line.json -o step.json");
        folder.run("retime step.json --duration 3 -o step.json");
    }
}

#[test]
fn a_file_that_a_level_names_is_kept_even_if_it_is_not_drawn() {
    let folder = Folder::new();
    folder.run(&format!("{RENDER} --frames 3 -o tile%d.png"));
    folder.write("wall.mtl", "newmtl a\nmap_Kd tile1.png\nmap_Bump -bm 0.5 tile2.png\n");
    folder.write("wall.obj", "mtllib wall.mtl\nusemtl a\nv 0 0 0\nv 1 0 0\nv 0 0 1\nf 1 2 3\n");
    folder.write("hall.gltf", r#"{"asset": {"version": "2.0"}, "images": [{"uri": "tile%30.png"}]}"#);
    for (level, file) in [("wall.obj", "tile1.png"), ("wall.obj", "tile2.png"), ("hall.gltf", "tile0.png")] {
        is_guarded(&folder, &format!("{RENDER} {level} -o ./{file}"), file, "part of a level");
    }
    let first = fs::read(folder.0.path().join("tile0.png")).unwrap();
    is_refused(&mut folder.command(&format!("{RENDER} wall.obj line.json --frames 3 -o tile%d.png")), &["tile1.png"]);
    assert!(fs::read(folder.0.path().join("tile0.png")).unwrap() == first, "no frame is written before the refusal");
}

#[test]
fn a_rail_that_is_not_utf_8_opens_with_a_note_and_is_not_saved_over_unasked() {
    let folder = Folder::new();
    // 入口, in Shift-JIS.
    let text = [br#"{"railId": ""#, &b"\x93\xFC\x8C\xFB"[..], b"\",", &super::LINE.as_bytes()[1..]].concat();
    fs::write(folder.0.path().join("old.json"), text).unwrap();
    let note = &folder.json("info old.json --format json")["issues"][0];
    let message = note["message"].as_str().unwrap();
    assert!(note["severity"] == "info");
    assert!(message.contains("Shift-JIS"));
    assert!(message.contains("save it as UTF-8"));
    assert!(folder.told("check old.json --deny warnings").contains("info[AssumedEncoding]"));
    is_guarded(&folder, "retime old.json --duration 1 -o old.json", "old.json", "not UTF-8");
}

#[test]
fn a_percent_sign_within_a_word_is_no_pattern_for_one_picture() {
    let folder = Folder::new();
    for (options, name, written) in [
        ("", "100%done.png", "100%done.png"),
        ("--sheet 2x1", "my%20door.png", "my%20door.png"),
        ("", "a%d.png", "a0.png"),
        ("", "b%03dleft.png", "b000left.png"),
        ("--frames 2", "c%dleft.png", "c1left.png"),
    ] {
        folder.run(&format!("{RENDER} {options} -o {name}"));
        assert!(folder.0.path().join(written).exists(), "{name}");
    }
}
