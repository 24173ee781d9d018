//! The JSON keys that were added to a format later, beside own keys of the same names.

use flyrail::diagnostic::Code;
use flyrail::format::{Content, read, write_rail, write_split};
use flyrail::rail::Rail;
use flyrail::split::ThreePlayerLayout;

use crate::codes;
use crate::format::written;

fn parsed(text: &str) -> (Content, Vec<Code>) {
    let parsed = read(text.as_bytes(), "shot.json").unwrap_or_else(|blocked| panic!("{blocked:#}"));
    (parsed.content, codes(&parsed.warnings))
}

fn parsed_rail(text: &str) -> (Rail, Vec<Code>) {
    let (Content::Rail(rail), warnings) = parsed(text) else { panic!("{text} is no rail") };
    (rail, warnings)
}

fn with_point_key(member: &str) -> String {
    format!(r#"{{"points": [{{"timeSeconds": 0, "location": [0, 0, 0], {member}}}]}}"#)
}

#[test]
fn a_value_of_another_shape_is_kept_with_a_warning() {
    let of_rail = |member| (member, format!(r#"{{"points": [], {member}}}"#));
    let of_split = |member| (member, format!(r#"{{"players": [], {member}}}"#));
    for (member, text) in [
        of_rail(r#""move": "walk""#),
        of_rail(r#""Move": {"keys":["W","A"]}"#),
        of_rail(r#""exportFingerprint": [1]"#),
        of_split(r#""three_player_layout": 2"#),
        of_split(r#""threePlayerLayout": "Tall""#),
        (r#""pinned": "left""#, with_point_key(r#""pinned": "left""#)),
    ] {
        let (content, warnings) = parsed(&text);
        assert_eq!(warnings, [Code::UnknownKey], "{text}");
        assert!(written(&content).unwrap().contains(member), "{text}");
    }
}

#[test]
fn a_mistake_within_a_value_of_our_shape_is_an_error() {
    let issues = read(br#"{"move": {"keys": [{"fov": "wide"}]}}"#, "shot.json").unwrap_err().issues;
    assert_eq!(codes(&issues), [Code::InvalidValue]);
}

#[test]
fn an_exports_fingerprint_is_kept_with_no_warning() {
    let (rail, warnings) = parsed_rail(r#"{"points": [], "exportFingerprint": "0123"}"#);
    assert_eq!(warnings, []);
    assert!(write_rail(&rail).contains(r#""exportFingerprint": "0123""#));
}

#[test]
fn an_own_key_is_renamed_when_ours_of_that_name_is_written() {
    let text = r#"{"players": [], "threePlayerLayout": 2, "ownThreePlayerLayout": 3}"#;
    let (Content::Split(mut split), _) = parsed(text) else { panic!() };
    split.config.three_player_layout = ThreePlayerLayout::FavorTop;
    let (Content::Split(saved), _) = parsed(&write_split(&split)) else { panic!() };
    assert_eq!(saved.config.three_player_layout, ThreePlayerLayout::FavorTop);
    assert_eq!(Vec::from_iter(saved.extras.iter()), [("ownOwnThreePlayerLayout", "2"), ("ownThreePlayerLayout", "3")]);

    let (rail, _) = parsed_rail(r#"{"move": "walk", "move": {"keys": []}}"#);
    let (saved, _) = parsed_rail(&write_rail(&rail));
    assert_eq!(Vec::from_iter(saved.extras.iter()), [("ownMove", "\"walk\"")]);

    let (mut rail, _) = parsed_rail(&with_point_key(r#""pinned": [1]"#));
    rail.points[0].set_pinned(true);
    assert!(write_rail(&rail).contains(r#""pinned": true, "ownPinned": [1] }"#));
}

#[test]
fn a_pin_is_read_in_any_spelling_and_is_no_own_key() {
    for (member, is_pinned) in [
        (r#""pinned": true"#, true),
        (r#""bPinned": "True""#, true),
        (r#""b_pinned": 1, "pinned": false"#, true),
        (r#""Pinned": 0"#, false),
        (r#""pinned": null"#, false),
    ] {
        let (rail, warnings) = parsed_rail(&with_point_key(member));
        assert_eq!(rail.points[0].is_pinned(), is_pinned, "{member}");
        assert_eq!(rail.points[0].extras.iter().count(), 0, "{member}");
        assert_eq!(warnings, [], "{member}");
        assert_eq!(write_rail(&rail).contains(r#""pinned": true"#), is_pinned, "{member}");
    }
}

#[test]
fn a_saved_move_keeps_its_fingerprint_however_its_pins_are_spelt() {
    let text = include_str!("../saved/v1/pin-spellings.rail.json");
    let (rail, warnings) = parsed_rail(text);
    assert!(!warnings.contains(&Code::StaleBake));
    assert_eq!(write_rail(&rail), text);
    let (_, warnings) = parsed_rail(&text.replace(r#""pinned": true, "#, ""));
    assert!(warnings.contains(&Code::StaleBake));
}
