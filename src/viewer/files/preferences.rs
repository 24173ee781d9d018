//! Reads and writes the preferences file, which remembers the window's size, its panels and the recent files between
//! runs.

use std::path::Path;

use crate::format::json::write::Object;
use crate::format::json::{self, VERSION};
use crate::format::{read_bytes, text};
use crate::split::Screen;
use crate::viewer::document::Preferences;
use crate::viewer::pixels::MAX_SIDE;

const KEYS: &[&str] = &[
    "recentFiles",
    "version",
    "windowWidth",
    "windowHeight",
    "maximized",
    "outline",
    "inspector",
    "timeline",
    "hidesPanels",
];
const PANELS: [&str; 3] = ["outline", "inspector", "timeline"];

/// Reads the preferences. The file holds none of the user's work, so a missing or broken one silently gives the
/// defaults.
pub fn read_file(file: &Path) -> Preferences {
    let bytes = read_bytes(file).unwrap_or_default();
    let read = json::read(&text::decode(&bytes).unwrap_or_default(), |root| {
        let record = root.record(KEYS)?;
        let mut preferences = Preferences::default();
        let number = |key, least: f64| {
            record.value(key)?.read::<f64>().filter(|number| (least..=f64::from(MAX_SIDE)).contains(number))
        };
        if let (Some(width), Some(height)) = (number("windowWidth", 320.0), number("windowHeight", 200.0)) {
            preferences.window_size = Screen::new(width as u32, height as u32);
        }
        record.set("maximized", &mut preferences.is_maximized);
        record.set("hidesPanels", &mut preferences.hides_panels);
        for (key, size) in PANELS.into_iter().zip(&mut preferences.panel_sizes) {
            *size = number(key, 1.0).map_or(*size, |points| points as f32);
        }
        let files = record.value("recentFiles").and_then(|files| files.list(|_, file| file.read::<String>()));
        for file in files.into_iter().flatten().rev() {
            preferences.note_recent(file.into());
        }
        Ok(preferences)
    });
    read.map(|(preferences, ..)| preferences).unwrap_or_default()
}

pub fn write(preferences: &Preferences) -> String {
    let files: Vec<_> = preferences.recent_files.iter().filter_map(|file| Some(file.to_str()?.to_owned())).collect();
    let object = Object::block()
        .with("version", &VERSION)
        .with("windowWidth", &preferences.window_size.width)
        .with("windowHeight", &preferences.window_size.height)
        .with("maximized", &preferences.is_maximized)
        .with("hidesPanels", &preferences.hides_panels);
    let sizes = PANELS.into_iter().zip(preferences.panel_sizes);
    sizes
        .fold(object, |object, (key, size)| object.with(key, &(size.round() as u32)))
        .with("recentFiles", &files[..])
        .finish()
}
