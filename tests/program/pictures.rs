//! The `render` command. What a picture must show is tested beside the renderer.

use std::collections::HashSet;
use std::io::Cursor;

use crate::Folder;

const SMALL: &str = "--quality draft --size 100x60";

/// A PNG's size and RGBA bytes.
fn png(folder: &Folder, name: &str) -> ([u32; 2], Vec<u8>) {
    let mut reader =
        png::Decoder::new(Cursor::new(std::fs::read(folder.0.path().join(name)).unwrap())).read_info().unwrap();
    let mut rgba = vec![0; reader.output_buffer_size().unwrap()];
    let info = reader.next_frame(&mut rgba).unwrap();
    ([info.width, info.height], rgba)
}

fn raw(folder: &Folder, arguments: &str) -> Vec<u8> {
    folder.run(&format!("render -o - {arguments}")).stdout
}

/// The 100x60 picture whose top left is at (`left`, `top`) of one that is 200 wide.
fn cell(rgba: &[u8], left: usize, top: usize) -> Vec<u8> {
    rgba.chunks(800).skip(top).take(60).flat_map(|row| &row[left * 4..][..400]).copied().collect()
}

#[test]
fn with_no_file_it_draws_the_canal_at_1280x720() {
    let folder = Folder::new();
    folder.run("render -o shot.PNG");
    let (size, rgba) = png(&folder, "shot.PNG");
    assert_eq!(size, [1280, 720]);
    assert!(rgba.chunks(4).all(|pixel| pixel[3] == 255));
    assert!(rgba.chunks(4).collect::<HashSet<_>>().len() > 5000);
}

#[test]
fn a_sequence_raw_frames_and_a_sheet_hold_the_same_pixels() {
    let folder = Folder::new();
    folder.run(&format!("render square.spl --frames 4 -o out/50%/f%03d.png {SMALL}"));
    let frames = [0, 1, 2, 3].map(|index| png(&folder, &format!("out/50%/f00{index}.png")).1);
    assert_eq!(frames.iter().collect::<HashSet<_>>().len(), 4);
    assert!(raw(&folder, &format!("square.spl --at 0,1,2,-1 {SMALL}")) == frames.concat());

    let sheet = raw(&folder, "square.spl --sheet 2x2 --size 200x120 --quality draft --no-overlay");
    assert!([(0, 0), (100, 0), (0, 60), (100, 60)].map(|(left, top)| cell(&sheet, left, top)) == frames);
    assert!(sheet != raw(&folder, "square.spl --sheet 2x2 --size 200x120 --quality draft"), "its cells have captions");
}

#[test]
fn each_player_gets_the_very_picture_of_their_own_camera() {
    let folder = Folder::new();
    folder.write("riders.json", r#"{"players": [{}, {"timeOffsetSeconds": 2}]}"#);
    let split = raw(&folder, "riders.json line.json --size 200x60 --quality draft --no-overlay");
    for (left, time) in [(0, 0), (100, 2)] {
        let single = raw(&folder, &format!("line.json --at {time} {SMALL}"));
        let differing = cell(&split, left, 0).iter().zip(&single).filter(|(a, b)| a.abs_diff(**b) > 8).count();
        assert!(differing < 24, "{differing} of 24000 bytes differ");
    }
    assert!(cell(&split, 0, 0) != cell(&split, 100, 0));
}

#[test]
fn each_option_changes_the_picture() {
    let folder = Folder::new();
    let options =
        ["", "--quality draft", "--view orbit", "--view orbit --no-overlay", "--view split", "--fov 50", "--at 0.5"];
    let pictures = options.map(|option| raw(&folder, &format!("square.spl --size 160x90 {option}")));
    assert_eq!(pictures.iter().collect::<HashSet<_>>().len(), options.len());
}

#[test]
fn a_projects_guides_are_drawn_only_when_asked_for() {
    let folder = Folder::new();
    folder.write("a.flyrail", r#"{"paths": ["line.json"], "view": {"thirds": true, "letterbox": 2.39}}"#);
    let plain = raw(&folder, &format!("line.json {SMALL}"));
    assert!(raw(&folder, &format!("a.flyrail {SMALL}")) == plain);
    assert!(raw(&folder, &format!("a.flyrail {SMALL} --guides")) != plain);
}

#[test]
fn a_projects_screen_is_drawn_to_scale_unless_a_size_is_given() {
    let folder = Folder::new();
    folder.write(
        "a.flyrail",
        r#"{"paths": ["line.json"], "split": "pair.json", "view": {"screenWidth": 2560, "screenHeight": 720}}"#,
    );
    let job = "--quality draft --no-overlay";
    let (boxed, wide) =
        (raw(&folder, &format!("a.flyrail {job}")), raw(&folder, &format!("a.flyrail {job} --size 1280x360")));
    let bar = 1280 * 180 * 4;
    assert!(boxed[..bar].chunks(4).all(|pixel| pixel == [0, 0, 0, 255]));
    let differing = boxed[bar..].iter().zip(&wide).filter(|(a, b)| a.abs_diff(**b) > 8).count();
    assert!(differing < wide.len() / 1000, "{differing} bytes differ");
}

#[test]
fn blend_runs_on_until_the_gameplay_camera_has_the_picture_again() {
    let folder = Folder::new();
    let gameplay = r#"{"location": [0, 0, 900], "rotation": [-30, 0, 0], "blendSeconds": 1, "active": false}"#;
    folder.write("a.flyrail", &format!(r#"{{"paths": ["line.json"], "gameplayCamera": {gameplay}}}"#));
    folder.write("floor.obj", "v -9 0 -9\nv 20 0 0\nv -9 0 9\nf 1 2 3");
    let frames = |options: &str| {
        let all = raw(&folder, &format!("a.flyrail floor.obj --fps 1 {SMALL} {options}"));
        Vec::from_iter(all.chunks(100 * 60 * 4).map(<[u8]>::to_vec))
    };
    let (plain, blended) = (frames(""), frames("--blend"));
    assert_eq!((plain.len(), blended.len()), (3, 4));
    assert!(blended[0] == blended[3]);
    assert!(blended[0] != plain[0]);
    assert!(blended[1..3] == plain[1..]);
    crate::is_refused(&mut folder.command("render line.json --blend -o a.png"), &["gameplayCamera"]);
}
