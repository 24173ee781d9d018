//! The commands, on a split that has a HUD.

use serde_json::{Value, json};

use crate::splits::{FAR_OFF, WALK, scene};
use crate::{Folder, is_refused};

/// Two followers side by side, with this HUD.
fn with_hud(hud: Value) -> Folder {
    scene([WALK, FAR_OFF], None, json!({"hud": hud}))
}

fn health() -> Value {
    json!({"elementId": "health", "anchor": [0, 1], "offset": [110, -70], "size": [420, 90], "textHeight": 28})
}

/// Each finding's code, element and screen.
fn findings(folder: &Folder, options: &str) -> Vec<String> {
    let printed = folder.json(format!("check p.flyrail --format json {options}").trim());
    let words = |own: &Value| ["code", "element", "screen"].map(|key| own[key].as_str().unwrap_or("-")).join(", ");
    printed["findings"].as_array().unwrap().iter().map(words).filter(|own| own.starts_with("Hud")).collect()
}

/// Writes a transparent PNG with red boxes, each of which is an x, a y, a width and a height.
fn write_png(folder: &Folder, name: &str, [width, height]: [u32; 2], boxes: &[[u32; 4]]) {
    let pixel = |at: u32| {
        let covers =
            |&[x, y, w, h]: &[u32; 4]| (x..x + w).contains(&(at % width)) && (y..y + h).contains(&(at / width));
        if boxes.iter().any(covers) { [255, 0, 0, 255] } else { [0, 255, 0, 0] }
    };
    let mut encoder = png::Encoder::new(std::fs::File::create(folder.0.path().join(name)).unwrap(), width, height);
    encoder.set_color(png::ColorType::Rgba);
    encoder.write_header().unwrap().write_image_data(&Vec::from_iter((0..width * height).flat_map(pixel))).unwrap();
}

#[test]
fn an_element_keeps_to_its_anchor_and_grows_with_the_screen_or_its_viewport() {
    let clock = json!({"elementId": "clock", "anchor": [0.5, 0], "offset": [0, 60], "size": [200, 50], "shared": true});
    let printed = with_hud(json!({"elements": [health(), clock]})).json("split p.flyrail --screen 3840x2160");
    let of_second =
        json!([{"elementId": "health", "pixels": [1920 + 220, 2160 - 140 - 180, 840, 180], "textPixels": 56}]);
    assert_eq!(printed["views"][1]["hud"], of_second);
    assert_eq!(printed["hud"], json!([{"elementId": "clock", "pixels": [1720, 120, 400, 100], "textPixels": null}]));

    let printed = with_hud(json!({"scale": "viewport", "elements": [health()]})).json("split p.flyrail");
    assert_eq!(
        printed["views"][0]["hud"],
        json!([{"elementId": "health", "pixels": [55, 1000, 210, 45], "textPixels": 14}])
    );
}

#[test]
fn the_hud_follows_a_viewport_that_grows_and_keeps_its_side_while_two_players_merge() {
    let changes = json!([{"timeSeconds": 4, "player": "P1", "weight": 3, "blendSeconds": 1}]);
    for merge in [Value::Null, json!({"distance": 1e6})] {
        let entry = json!({"hud": {"elements": [health()]}, "changes": changes, "merge": merge});
        let folder = scene([WALK, FAR_OFF], None, entry);
        let left_at =
            |time| folder.json(&format!("split p.flyrail --at {time}"))["views"][1]["hud"][0]["pixels"][0].clone();
        assert_eq!([0.0, 4.5, 5.0].map(left_at), [960 + 110, 1200 + 110, 1440 + 110]);
    }
}

#[test]
fn each_fault_is_found_once_on_just_the_screens_that_have_it() {
    // The two fill 110 + 420 + 250 + 110 = 890 pixels of the design. A half of 16:9 has 960, and one of 16:10 has 864.
    let ammo = json!({"elementId": "ammo", "anchor": [1, 1], "offset": [-110, -70], "size": [250, 90]});
    let folder = with_hud(json!({"elements": [health(), ammo]}));
    assert_eq!(findings(&folder, ""), [""; 0]);
    assert_eq!(findings(&folder, "--screen 1280x800"), ["HudOverlap, health and ammo, 1280x800"]);
    // 5% of 3440 is 172 pixels, and they are 110 × 4 / 3 from the edge.
    assert_eq!(findings(&folder, "--screen 3440x1440"), ["HudUnsafe, health, 3440x1440", "HudUnsafe, ammo, 3440x1440"]);
    assert_eq!(findings(&folder, "--min-text 28"), [""; 0]);
    assert_eq!(findings(&folder, "--min-text 28.1"), ["HudTextSmall, health, 1920x1080"]);
    let told = folder.text("check p.flyrail --screen 1280x800");
    assert!(told.contains("p.flyrail: warning[HudOverlap]") && told.contains("by 19.3 px"), "{told}");
}

#[test]
fn a_layout_that_plays_only_later_is_checked_too() {
    let wide = json!({"elementId": "bar", "offset": [100, 60], "size": [600, 40]});
    let changes = json!([{"timeSeconds": 4, "player": "P2", "weight": 2}]);
    assert_eq!(findings(&with_hud(json!({"elements": [wide]})), ""), [""; 0]);
    let folder = scene([WALK, FAR_OFF], None, json!({"hud": {"elements": [wide]}, "changes": changes}));
    assert!(folder.text("check p.flyrail").contains(r#""bar" of player "P1" leaves its viewport by 60 px"#));
}

#[test]
fn an_element_may_cover_a_subject_for_only_a_quarter_of_a_second() {
    // The focus is 3° below the middle of each view, and the shared box is around that place of the left half.
    let covering = json!({"elementId": "map", "offset": [440, 540], "size": [80, 100], "shared": true});
    for (seconds, count) in [(0.2, 0), (0.4, 1)] {
        let changes = json!([{"timeSeconds": seconds, "player": "P1", "weight": 3}]);
        let folder = scene([WALK, FAR_OFF], None, json!({"hud": {"elements": [covering]}, "changes": changes}));
        assert_eq!(findings(&folder, ""), vec!["HudCoversSubject, map, 1920x1080"; count]);
    }
}

#[test]
fn a_picture_of_a_whole_hud_gives_an_element_for_each_island() {
    let folder = with_hud(json!({"elements": []}));
    // At half size. The first two are words of one line.
    write_png(
        &folder,
        "hud.png",
        [960, 540],
        &[[50, 480, 10, 20], [75, 485, 10, 20], [440, 30, 80, 20], [850, 40, 60, 60]],
    );
    let printed = folder.json("split p.flyrail hud.png");
    let elements = printed["views"][0]["hud"].as_array().unwrap().iter();
    assert_eq!(
        Vec::from_iter(elements.map(|own| json!([own["elementId"], own["pixels"]]))),
        [
            json!(["top", [400, 60, 160, 40]]),
            json!(["top-right", [740, 80, 120, 120]]),
            json!(["bottom-left", [100, 960, 70, 50]])
        ]
    );
    let dots = Vec::from_iter((0..65).map(|nth| [nth % 13 * 50, nth / 13 * 50, 2, 2]));
    for (boxes, cause) in [(&[[0, 0, 960, 540]][..], "no transparent"), (&[], "is transparent"), (&dots, "over 64")] {
        write_png(&folder, "hud.png", [960, 540], boxes);
        is_refused(&mut folder.command("split p.flyrail hud.png"), &["hud.png", cause]);
    }
}

#[test]
fn the_cropped_image_is_drawn_in_each_viewport_with_no_fringe() {
    let element = json!({"offset": [200, 100], "size": [400, 200], "image": "hud.png", "crop": [40, 0, 40, 20]});
    let folder = with_hud(json!({"elements": [element]}));
    write_png(&folder, "hud.png", [80, 40], &[[40, 0, 20, 20]]);
    let draw = |folder: &Folder| folder.run("render p.flyrail -o - --size 192x108 --quality draft --no-overlay").stdout;
    let (with, without) = (draw(&folder), draw(&with_hud(json!({"elements": []}))));
    for (at, (pixel, plain)) in with.chunks(4).zip(without.chunks(4)).enumerate() {
        let (x, y) = (at % 96, at / 192);
        if (21..39).contains(&x) && (11..29).contains(&y) {
            assert_eq!(pixel, [255, 0, 0, 255], "{x}, {y}");
        } else if !(19..=41).contains(&x) || !(9..=30).contains(&y) {
            assert_eq!(pixel, plain, "{x}, {y}");
        }
        assert!(pixel[1] <= plain[1], "the green of the transparent pixels shows at {x}, {y}");
    }
    is_refused(&mut folder.command("render p.flyrail -o hud.png"), &["hud.png", "--overwrite"]);
}

#[test]
fn an_image_that_cannot_be_used_only_warns() {
    let element = json!({"offset": [200, 100], "size": [40, 20], "image": "hud.png", "crop": [0, 0, 9, 9]});
    let folder = with_hud(json!({"elements": [element]}));
    let warns = |cause: &str| {
        for command in ["check p.flyrail", "render p.flyrail -o out.png --size 32x18 --quality draft"] {
            let told = folder.told(command);
            assert!(told.contains("warning[MissingResource]") && told.contains(cause), "{told}");
        }
    };
    warns("no such file");
    folder.write("hud.png", "not a picture");
    warns("damaged");
    write_png(&folder, "hud.png", [8, 8], &[]);
    warns("outside this image of 8x8");
    write_png(&folder, "hud.png", [8193, 1], &[]);
    warns("the limit is 8192");
}

#[test]
fn a_bad_element_is_refused_by_its_place() {
    let sized = |key: &str, value: Value| json!([{"size": [9, 9]}, {"size": [9, 9], key: value}]);
    for (elements, words) in [
        (json!([{}]), "split.hud.elements[0] has no \"size\""),
        (sized("size", json!([0, 9])), "elements[1].size"),
        (sized("anchor", json!([2, 0])), "elements[1].anchor"),
        (sized("offset", json!([1])), "elements[1].offset"),
        (sized("crop", json!([0, 0, 0, 4])), "elements[1].crop"),
        (sized("textHeight", json!(-1)), "elements[1].textHeight"),
        (sized("elementId", json!("element-1")), "two elements with the id \"element-1\""),
        (json!(vec![json!({"size": [9, 9]}); 65]), "the limit is 64"),
    ] {
        is_refused(&mut with_hud(json!({"elements": elements})).command("split p.flyrail"), &["p.flyrail:1:", words]);
    }
}
