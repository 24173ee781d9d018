//! What the unit tests share.

use std::path::Path;

use crate::document::Batch;
use crate::editor::Editor;
use crate::jobs::load::{self, PathOptions};

/// A straight, level rail: x = 0, 400 and 1000 cm at 0, 2 and 4 s, at a height of 170.
pub const RAIL: &str = r#"{"railId": "walk", "useCubicSpline": false, "points": [
    {"pointId": "gate", "timeSeconds": 0, "location": [0, 0, 170]},
    {"pointId": "hall", "timeSeconds": 2, "location": [400, 0, 170], "rotation": [-10, 30, 20], "fov": 60},
    {"pointId": "exit", "timeSeconds": 4, "location": [1000, 0, 170]}]}"#;
/// A square loop whose first segment spins the long way.
pub const SPL: &str = "4\n0 0 0 0 170 0\n100 0 0 0 -170 0\n100 0 100 0 -170 0\n0 0 100 0 170 0\n";
pub const SPLIT: &str = r#"{"players": [{}, {"timeOffsetSeconds": 1}]}"#;

/// `texts`, as if they were opened from the files `0.json`, `1.json` and so on in `folder`.
pub fn batch_in(folder: &Path, texts: &[&str]) -> Batch {
    let write = |(index, text)| {
        let file = folder.join(format!("{index}.json"));
        std::fs::write(&file, text).unwrap();
        file
    };
    load::files(&texts.iter().enumerate().map(write).collect::<Vec<_>>(), PathOptions::default()).unwrap()
}

/// A paused editor on `texts`, or with none on the built-in example.
pub fn editor(texts: &[&str]) -> Editor {
    let batch = batch_in(tempfile::tempdir().unwrap().path(), texts);
    Editor::new(load::document(batch, PathOptions::default()).unwrap())
}

#[track_caller]
pub fn near(actual: f64, expected: f64, within: f64) {
    assert!((actual - expected).abs() <= within, "{actual} is not within {within} of {expected}");
}
