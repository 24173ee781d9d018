use flyrail::DVec3;
use flyrail::camera::{AspectConstraint, BlendFunction, Rotator};
use flyrail::diagnostic::{Code, Issue};
use flyrail::format::{Content, Parsed, read, write_rail, write_spl, write_split};
use flyrail::rail::{RotationBlend, SplineKnots};
use flyrail::spl::SplPoint;
use flyrail::split::{OffsetSpace, SplitDirection};

use crate::split::split_of;
use crate::{codes, rail_of};

pub const SAVED_RAIL: &str = include_str!("../saved/v1/every-key.rail.json");
pub const SAVED_SPLIT: &str = include_str!("../saved/v1/every-key.split.json");
pub const SPL: &str = "2\n1.5 -2 300 0 180 0.25\n4 5 6 7 8 9\n";
const RAIL: &str = r#"{"railId": "café", "loop": true, "splineKnots": "time", "points": [
{"timeSeconds": 0, "location": {"x": 1, "y": 2, "z": 3}, "rotation": {"pitch": 4, "yaw": 5, "roll": 6}, "fov": 60},
{"timeSeconds": 1.5, "location": {"x": 7, "y": 0, "z": 0}}]}"#;

fn parsed(bytes: impl AsRef<[u8]>) -> Parsed {
    read(bytes.as_ref(), "dir/shot.json").unwrap_or_else(|blocked| panic!("{blocked:#}"))
}

fn refusal(bytes: impl AsRef<[u8]>) -> Issue {
    let issues = read(bytes.as_ref(), "shot").expect_err("it was read").issues;
    issues.into_iter().find(|issue| issue.code != Code::UnknownKey).unwrap()
}

pub fn written(content: &Content) -> Option<String> {
    match content {
        Content::Rail(rail) => Some(write_rail(rail)),
        Content::Spl(points) => Some(write_spl(points)),
        Content::Split(split) => Some(write_split(split)),
        _ => None,
    }
}

fn clean_rail() -> Content {
    Content::Rail(rail_of(&[(0.0, [1.0, 2.0, 3.0]), (1.5, [7.0, 0.0, 0.0])], |rail| {
        (rail.config.id, rail.config.looping, rail.config.spline_knots) = ("café".to_owned(), true, SplineKnots::Time);
        (rail.points[0].rotation, rail.points[0].fov) = (Rotator::new(4.0, 5.0, 6.0), 60.0);
    }))
}

fn clean_spl() -> Content {
    let point = |position: [f64; 3], angles: [f64; 3]| SplPoint::new(position.into(), angles.into());
    Content::Spl(vec![point([1.5, -2.0, 300.0], [0.0, 180.0, 0.25]), point([4.0, 5.0, 6.0], [7.0, 8.0, 9.0])])
}

#[track_caller]
fn reads_as(bytes: impl AsRef<[u8]>, expected: &Content) {
    let result = parsed(&bytes);
    assert_eq!(
        (&result.content, &result.warnings[..]),
        (expected, &[][..]),
        "{}",
        String::from_utf8_lossy(bytes.as_ref())
    );
}

#[test]
fn any_encoding_and_line_end_gives_the_clean_result() {
    for (text, expected) in [(RAIL.to_owned(), clean_rail()), (format!("Café\n{SPL}"), clean_spl())] {
        let marked = format!("\u{FEFF}{text}");
        reads_as(&text, &expected);
        reads_as(&marked, &expected);
        reads_as(marked.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>(), &expected);
        reads_as(marked.encode_utf16().flat_map(u16::to_be_bytes).collect::<Vec<_>>(), &expected);
        let legacy = parsed(text.chars().map(|c| c as u8).collect::<Vec<_>>());
        assert_eq!(legacy.content, expected);
        assert!(matches!(&legacy.warnings[..], [note] if note.code == Code::AssumedEncoding), "{legacy:?}");
        reads_as(text.replace('\n', "\r\n") + "\x1A", &expected);
        reads_as(text.replace('\n', "\r"), &expected);
    }
}

#[test]
fn names_in_an_older_encoding_are_read_intact() {
    use encoding_rs::{SHIFT_JIS, WINDOWS_1251, WINDOWS_1252};
    // The second byte of 表 and of ソ is a backslash in ASCII.
    for (encoding, names) in [
        (SHIFT_JIS, &["入口", "カメラ", "ソファの前", "広場から表通りの入口へ"][..]),
        (WINDOWS_1252, &["entrée", "Tür", "señal", "Größe", "l’allée — €5", "pátio", "château", "dør"]),
        (WINDOWS_1251, &["Главный вход"]),
    ] {
        for name in names {
            let text = RAIL.replace("café", name);
            assert_eq!(parsed(encoding.encode(&text).0).content, parsed(&text).content, "{name}");
        }
    }
}

#[test]
fn json_as_people_and_unreal_write_it_gives_the_clean_result() {
    for (from, to) in [
        ("{\"railId\"", "// take 2 }\n/* é */ {\"railId\""),
        ("}}]}", "},}, // last\n],}"),
        ("\"loop\": true", "\"bLoop\": \"True\""),
        ("\"fov\": 60", "\"fOV\": \"60.0\""),
        ("timeSeconds", "time_seconds"),
        ("timeSeconds", "TimeSeconds"),
        ("\"loop\": true, \"splineKnots\": \"time\"", "\"Config\": {\"loop\": 1, \"splineKnots\": \"EV2Knots::TIME\"}"),
        ("{\"x\": 1, \"y\": 2, \"z\": 3}", "[1, 2, 3e0]"),
        ("{\"x\": 1, \"y\": 2, \"z\": 3}", "\"(X=1.000000,Y=2,Z=3)\""),
        ("{\"x\": 7, \"y\": 0, \"z\": 0}", "{\"X\": 7}, \"rotation\": null"),
        ("{\"pitch\": 4, \"yaw\": 5, \"roll\": 6}", "[4, 5, 6]"),
        ("{\"pitch\": 4, \"yaw\": 5, \"roll\": 6}", "\"(Roll=6,Pitch=4,Yaw=5)\""),
        ("{\"pitch\": 4, \"yaw\": 5, \"roll\": 6}", "\"P=4 Y=5 R=6\""),
        ("\n", "\n\u{A0}\u{A0}"),
    ] {
        assert!(RAIL.contains(from));
        reads_as(RAIL.replace(from, to), &clean_rail());
    }
    assert!(parsed(format!("// a\n{RAIL}")).has_comments);
    assert!(!parsed(RAIL.replace("café", "http://a/*b")).has_comments);
}

#[test]
fn what_a_file_leaves_out_has_its_default() {
    let points = r#"{"points": [{"timeSeconds": 0, "location": [0, 0, 0]}]}"#;
    reads_as(points, &Content::Rail(rail_of(&[(0.0, [0.0; 3])], |rail| rail.config.id = "shot".to_owned())));
    reads_as(r#"{"players": [{}, {}]}"#, &Content::Split(split_of(2, |_| ())));
    let Content::Split(split) = parsed(r#"{"players": [{"playerId": "A", "baseCameraMode": {}}]}"#).content else {
        panic!()
    };
    let mode = split.players[0].base_camera_mode.as_ref().unwrap();
    assert_eq!(
        (&*mode.id, &*mode.mode_type, mode.fov, mode.blend_exponent, mode.active),
        ("A", "Custom", 90.0, 2.0, true)
    );
}

#[test]
fn a_spl_in_any_layout_gives_the_clean_result() {
    for text in [
        "2 1.5 -2 300 0 180 0.25 4 5 6 7 8 9",
        "2\n1.5\n-2\n300\n0\n180\n0.25\n4 5 6\n7 8 9",
        "+2\n+15e-1 -2. 3E2 0 180 .25\n4\t5\t6\t7\t8\t9",
        "3 laps of the canal\n# count\n2 // points\n\n1.5 -2 300 0 180 0.25 # a\n4 5 6 7 8 9",
        "2 points\n1.5 -2 300 0 180 0.25\n4 5 6 7 8 9",
        "2,,,,,\nx,y,z,ax,ay,az\n1.5,-2,300,0,180,0.25\n,,,,,\n4,5,6,7,8,9",
        "2\n1.5,-2,300 0,180,0.25\n4,5,6 7,8,9",
        "2;;;;;\n1,5;-2;300;0;180;0,25\n4;5;6;7;8;9",
        "2\n1,5 -2 300,0 0 180 0,25\n4, 5, 6, 7, 8, 9",
        "2\n1.5-2 300 0 180 0.25\n\"4\",\"5\",\"6\",\"7\",\"8\",\"9\"",
        "2\n1.5 −2 300 0 180 0.25\n4 5 6 7 8 9",
    ] {
        reads_as(text, &clean_spl());
    }
}

#[test]
fn points_beyond_the_count_warn() {
    for text in [
        format!("{SPL}1 1 1 1 1 1"),
        format!("{SPL}0"),
        "2\n1.5,-2,300, 0,180,0.25\n4,5,6, 7,8,9\n1,1,1, 1,1,1".to_owned(),
    ] {
        let result = parsed(text);
        assert_eq!((result.content, codes(&result.warnings)), (clean_spl(), vec![Code::ExtraPoints]));
        assert_eq!(result.warnings[0].place.as_ref().unwrap().line, 4);
    }
}

#[test]
fn an_error_names_the_place_and_the_cause() {
    let edit = |from: &str, to: &str| RAIL.replacen(from, to, 1);
    let numbered = (1..=6).fold("6\n".to_owned(), |text, index| format!("{text}{index} 0 0 0 0 0 0\n"));
    for (text, code, (line, at), cause) in [
        (SPL.replace("2\n", "5\n"), Code::TooFewPoints, (1, "5"), "the count is 5, but the file has 2 points"),
        (SPL.replace("180", "18O"), Code::Syntax, (2, "18O"), "ay of point 1 is \"18O\""),
        (SPL.replace("300", "nan"), Code::InvalidPoint, (2, "nan"), "finite"),
        (SPL.replace("300", "1e999"), Code::InvalidPoint, (2, "1e999"), "finite"),
        (SPL.replace("300", "300 7"), Code::Syntax, (2, "1.5"), "line of 7 numbers"),
        (SPL.replace("1.5 -2 ", "-2 "), Code::Syntax, (2, "-2"), "line of 5 numbers"),
        (format!("```json\n{RAIL}\n```"), Code::Syntax, (1, "```"), "must start with {"),
        (numbered, Code::Syntax, (2, "1 0"), "each row has 7 numbers"),
        ("2 0 0 0 0 0\n".repeat(4), Code::Syntax, (1, "2 0"), "is the count missing?"),
        (SPL.replace("2\n", "-2\n"), Code::Syntax, (1, "-2"), "whole number"),
        (SPL.replace("2\n", "99999999999999999999\n"), Code::LimitExceeded, (1, "999"), "1000000 points"),
        (edit("true,", "true"), Code::Syntax, (1, "\"splineKnots"), "comma"),
        (edit("\"fov\"", "'fov'"), Code::Syntax, (2, "'fov'"), "double quotes"),
        (edit("60", "NaN"), Code::Syntax, (2, "NaN"), "finite"),
        (edit("1.5", "1,5"), Code::Syntax, (3, "5, "), "decimal point"),
        (edit("}}]}", "}"), Code::Syntax, (3, ""), "cut short"),
        (edit("60", "/* 60"), Code::Syntax, (2, "/*"), "never ends"),
        (edit("60", "\"wide\""), Code::InvalidValue, (2, "\"wide"), "points[0].fov is \"wide\"; it must be a number"),
        (edit("\"time\"", "\"chordal\""), Code::InvalidValue, (1, "\"chordal"), "one of uniform, time"),
        (edit("{\"x\": 7, \"y\": 0, \"z\": 0}", "[7, 0]"), Code::InvalidValue, (3, "[7"), "three numbers"),
        (
            edit("\"pitch\": 4, \"yaw\": 5, \"roll\"", "\"x\": 0, \"y\": 0, \"w\""),
            Code::InvalidValue,
            (2, "{\"x\": 0"),
            "pitch",
        ),
        (
            edit("\"timeSeconds\": 1.5, ", ""),
            Code::InvalidValue,
            (3, "{\"location"),
            "points[1] has no \"timeSeconds\"",
        ),
        (edit("\"points\"", "\"pionts\""), Code::InvalidValue, (1, "{\"railId"), "has no \"points\""),
        (edit("true,", "true, \"bLoop\": false,"), Code::DuplicateKey, (1, "\"bLoop"), "\"bLoop\" twice"),
        (edit("true,", "true, \"a\": 1, \"a\": 2,"), Code::DuplicateKey, (1, "\"a\": 2"), "\"a\" twice"),
        (edit("\"loop\": true", "\"version\": 2"), Code::NewerVersion, (1, "2,"), "reads up to 1"),
        (format!("{{\"a\":{}", "[".repeat(128)), Code::LimitExceeded, (1, "["), "128"),
    ] {
        let issue = refusal(&text);
        let place = issue.place.as_ref().unwrap();
        let from_there: String = text.lines().nth(place.line - 1).unwrap().chars().skip(place.column - 1).collect();
        assert_eq!((issue.code, issue.file.as_deref(), place.line), (code, Some("shot"), line), "{issue:#}");
        assert!(from_there.starts_with(at), "{issue:#}");
        assert!(from_there.is_empty() == at.is_empty(), "{issue:#}");
        assert!(issue.message.contains(cause), "{issue:#}");
    }
}

#[test]
fn an_error_shows_its_line_with_a_caret_and_no_control_characters() {
    assert_eq!(
        format!("{:#}", refusal("2\n1\t2 \x1B[0m 4")),
        "shot:2:5: error[Syntax]: z of point 1 is \"?[0m\"; it must be a number, such as -1.5\n 2 | 1 2 ?[0m 4\n   |     ^"
    );
}

#[test]
fn a_file_of_another_kind_is_called_what_it_is() {
    for (bytes, what) in [
        (&b" \n"[..], "empty"),
        (b"\x89PNG\r\n\x1A\n\0\0\0\rIHDR", "not a text file"),
        (b"glTF\x02\0\0\0", "glTF"),
        (br#"{"asset": {"version": "2.0"}}"#, "glTF"),
        (b"v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n", "OBJ"),
        (b"[{}]", "a list"),
        (br#"{"name": "x", "version": "1.0.0"}"#, "neither"),
        (br#"{"points": [], "players": []}"#, "both"),
    ] {
        let issue = refusal(bytes);
        assert!(issue.code == Code::WrongKind, "{issue}");
        assert!(issue.message.contains(what), "{issue}");
    }
}

#[test]
fn a_list_of_over_a_million_points_is_refused_by_name() {
    let issue = refusal(format!("{{\"points\":[{}0]}}", "0,".repeat(1_000_000)));
    assert!(issue.code == Code::LimitExceeded, "{issue}");
    assert!(issue.message.contains("1000000"), "{issue}");
    let at_the_limit = format!("{{\"points\":[],\"a\":[{}]}}", "0,".repeat(1_000_000));
    assert_eq!(codes(&parsed(at_the_limit).warnings), [Code::UnknownKey]);
}

#[test]
fn a_long_rail_keeps_the_order_of_its_points_and_of_its_issues() {
    let points: String =
        (0..25_000).map(|time| format!("{{\"timeSeconds\": {time}, \"location\": [0, 0, 0]}},\n")).collect();
    let text = format!("{{\"points\": [\n{points}]}}");
    let Content::Rail(rail) = parsed(&text).content else { panic!() };
    assert!(rail.points.iter().map(|point| point.time_seconds).eq((0..25_000).map(f64::from)));
    let issues = read(text.replace(": 24999,", ": [],").replace(": 7,", ": [],").as_bytes(), "a").unwrap_err().issues;
    assert_eq!(issues.iter().map(|issue| issue.place.as_ref().unwrap().line).collect::<Vec<_>>(), [9, 25_001]);
    assert!(issues[1].message.starts_with("points[24999].timeSeconds"));
}

#[test]
fn an_unknown_key_warns_once_and_names_the_nearest() {
    let result = parsed(
        RAIL.replace("\"location\"", "\"rotaton\": 1, \"location\"")
            .replace("\"loop\"", "\"$schema\": \"s\", \"loop\""),
    );
    assert_eq!(codes(&result.warnings), [Code::UnknownKey]);
    assert!(result.warnings[0].message.ends_with("the nearest known key is \"rotation\""));

    let mode = |key| parsed(format!(r#"{{"players": [{{"baseCameraMode": {{"{key}": 1}}}}]}}"#)).warnings.len();
    assert_eq!((mode("armLength"), mode("fvo")), (0, 1), "a mode carries a game's own keys, but a typo is a typo");
}

#[test]
fn a_version_1_rail_opens_whole_and_saves_unchanged() {
    let Content::Rail(rail) = parsed(SAVED_RAIL).content else { panic!() };
    let (config, point) = (&rail.config, &rail.points[0]);
    assert_eq!(
        (&*config.id, config.duration_seconds, config.default_fov, config.blend_seconds),
        ("hall \"B\"", 7.5, 75.0, 0.25)
    );
    assert_eq!(
        [config.looping, config.use_cubic_spline, config.clamp_time, config.orient_to_tangent],
        [true, false, false, true]
    );
    assert_eq!((config.spline_knots, config.rotation_blend), (SplineKnots::Time, RotationBlend::Slerp));
    assert_eq!((&*point.id, point.time_seconds, point.fov), ("door", 0.1, 60.0));
    assert_eq!((point.location, point.rotation), (DVec3::new(1.0, -2.5, 1e-7), Rotator::new(10.0, 370.0, -5.0)));
    assert_eq!(point.extras.iter().collect::<Vec<_>>(), [("cue", "[\"a b\",null]")]);
    assert_eq!(write_rail(&rail), SAVED_RAIL);
}

#[test]
fn a_version_1_split_opens_whole_and_saves_unchanged() {
    let Content::Split(split) = parsed(SAVED_SPLIT).content else { panic!() };
    let (config, player, mode) =
        (&split.config, &split.players[0], split.players[1].base_camera_mode.as_ref().unwrap());
    assert_eq!((config.requested_player_count, config.safe_zone_padding, config.blend_seconds), (Some(3), 0.02, 0.5));
    assert_eq!((config.direction, config.aspect_constraint), (SplitDirection::Horizontal, AspectConstraint::MajorAxis));
    assert_eq!([config.use_per_player_camera_settings, player.active, player.use_custom_fov], [false, false, true]);
    assert_eq!(
        (&*player.id, player.camera_offset, player.offset_space),
        ("Zoë", DVec3::new(1.0, 2.0, 3.0), OffsetSpace::Camera)
    );
    assert_eq!([player.custom_fov, player.fov_multiplier, player.time_offset_seconds], [70.0, 1.5, -2.0]);
    assert_eq!(
        (&*mode.id, &*mode.mode_type, mode.priority, mode.blend_function),
        ("tail", "Follow", -4, BlendFunction::EaseInOut)
    );
    assert_eq!(
        [mode.location.x, mode.rotation.roll, mode.fov, mode.blend_seconds, mode.blend_exponent],
        [-4.0, 9.0, 65.0, 2.0, 3.0]
    );
    assert_eq!([mode.active, mode.allow_look_input, mode.allow_move_input, mode.cinematic], [false, true, true, true]);
    assert_eq!(write_split(&split), SAVED_SPLIT);
}

#[test]
fn the_bundled_json_is_canonical() {
    let files = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/assets")).unwrap();
    let texts = files
        .map(|file| file.unwrap().path())
        .filter(|file| file.extension().unwrap() == "json")
        .map(|file| std::fs::read_to_string(file).unwrap())
        .filter(|text| text.starts_with("{\n  \"version\""));
    assert!(texts.inspect(|text| assert_eq!(written(&parsed(text).content).as_ref(), Some(text))).count() >= 7);
}

#[test]
fn the_library_plays_a_moves_points_keeps_its_keys_and_asks_for_a_bake_if_there_are_none() {
    use flyrail::diagnostic::Code;
    use flyrail::format::{Content, read, write_rail};
    use flyrail::rail::RailPath;

    let text = include_str!("../saved/v1/move.rail.json");
    let rail = |text: &str| {
        let parsed = read(text.as_bytes(), "move.json").unwrap();
        let Content::Rail(rail) = parsed.content else { panic!("it is no rail") };
        (rail, parsed.warnings.iter().any(|issue| issue.code == Code::StaleBake))
    };
    let (whole, is_stale) = rail(text);
    assert!(!is_stale);
    assert!(write_rail(&whole) == text);
    assert!(RailPath::new(whole).is_ok());
    assert!(rail(&text.replace("\"seed\": 7", "\"seed\": 8")).1);
    let (unbaked, _) = rail(
        r#"{"move": {"keys": [{"timeSeconds": 0, "location": [0, 0, 0]}, {"timeSeconds": 1, "location": [9, 0, 0]}]}}"#,
    );
    assert!(RailPath::new(unbaked).unwrap_err().to_string().contains("flyrail bake"));
}
