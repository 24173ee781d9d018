//! A move's findings name its keys, and its fixes edit them.

use super::fixes::{fixed, offer};
use super::*;
use crate::viewer::review::fix::{self, Change};

/// The move after the fix named `title`. It must still be a move whose points are its bake.
#[track_caller]
fn fixed_move(texts: &[&str], code: Code, title: &str) -> AnyPath {
    let path = fixed(texts, code, title).path.unwrap();
    assert!(path.as_move().is_some());
    path
}

fn whip(more: &str) -> String {
    moving(
        "",
        &[
            r#""keyId": "a", "timeSeconds": 0, "location": [0, 0, 0], "rotation": [0, 0, 0]"#,
            r#""keyId": "b", "timeSeconds": 4, "location": [400, 0, 0], "rotation": [0, 0, 0]"#,
            r#""keyId": "c", "timeSeconds": 5, "location": [500, 0, 0], "rotation": [0, 90, 0]"#,
            &format!(r#""keyId": "d", "timeSeconds": 9, "location": [900, 0, 0], {more}"#),
        ],
    )
}

#[test]
fn a_finding_names_keys_and_outlasts_a_new_bake() {
    let found = of_code(&input(&[&whip("")]), Code::FastPan);
    assert!(found[0].message.problem.contains(r#"between "b" and "c""#), "{found:?}");
    assert_eq!((found.len(), found[0].point, &*found[0].id.point), (1, Some(1), "b"));
    assert_eq!(of_code(&input(&[&whip(r#""holdSeconds": 3"#)]), Code::FastPan)[0].id, found[0].id);
}

#[test]
fn a_fast_pan_gets_time_from_the_end_or_from_the_rest_and_no_pin_moves() {
    assert!(fixed_move(&[&whip("")], Code::FastPan, "Give it more time").camera().duration_seconds() > 9.4);
    let pinned = whip(r#""pinned": true"#);
    assert_eq!(fixed_move(&[&pinned], Code::FastPan, "Take time from the rest").camera().duration_seconds(), 9.0);
    assert!(
        offer(&input(&[&pinned]), Code::FastPan).unwrap().iter().all(|fix| fix.kind.title() != "Give it more time")
    );
}

#[test]
fn a_lurch_is_evened_out_by_letting_times_float() {
    let text = moving(
        "",
        &[
            r#""timeSeconds": 0, "location": [0, 0, 0]"#,
            r#""timeSeconds": 4, "location": [100, 0, 0]"#,
            r#""timeSeconds": 4.5, "location": [800, 0, 0]"#,
            r#""timeSeconds": 8, "location": [900, 0, 0]"#,
        ],
    );
    let path = fixed_move(&[&text], Code::Lurch, "Let the times float");
    assert_eq!(path.as_move().unwrap().keys().iter().filter(|key| key.time_seconds.is_none()).count(), 2);
}

#[test]
fn a_move_is_pushed_clear_closed_and_played_to_its_end_by_its_keys() {
    let ends = [
        r#""timeSeconds": 0, "location": [0, 0, 10], "rotation": [0, 0, 0]"#,
        r#""timeSeconds": 6, "location": [1000, 0, 10]"#,
    ];
    let keys = |path: AnyPath| path.as_move().unwrap().keys().to_vec();
    assert!(keys(fixed_move(&[&moving("", &ends), &floor(0.0)], Code::NearLevel, "Push the path clear")).len() <= 3);
    let closed = keys(fixed_move(&[&moving(r#""loop": true"#, &ends)], Code::LoopCut, "Close the loop"));
    assert_eq!((closed.len(), closed[2].location), (3, closed[0].location));
    let short = moving(r#""durationSeconds": 4"#, &ends);
    assert_eq!(
        keys(fixed_move(&[&short], Code::PointsCut, "Fit the keys into the duration"))[1].time_seconds,
        Some(4.0)
    );
}

#[test]
fn a_shake_counts_only_for_collisions() {
    let text = r#"{"move": {"shake": {"degrees": 20, "centimetres": 30, "hertz": 4}, "keys": [
        {"timeSeconds": 0, "location": [400, 0, 25]}, {"timeSeconds": 8, "location": [600, 0, 25]}]}}"#;
    assert_eq!(findings(&input(&[text, &floor(-1.0)])), []);
    assert!(!of_code(&input(&[text, &floor(0.0)]), Code::NearLevel).is_empty());
}

#[test]
fn the_paces_of_a_move_keep_it_a_move() {
    let input = input(&[MOVE]);
    let fixes = fix::for_whole_path(&input, &findings(&input)).unwrap();
    let mut titles: Vec<_> = fixes.iter().map(|fix| fix.kind.title()).collect();
    titles.sort_unstable();
    assert_eq!(titles, ["Constant speed", "Let the times float"], "it eases in and out already");
    assert!(fixes.iter().all(|fix| matches!(&fix.change, Change::Path(path) if path.as_move().is_some())));
}
