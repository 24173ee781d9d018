//! What is asked before a video is made.

use egui::Ui;

use super::widgets::{row, short};
use crate::editor::{Editor, ViewKind};
use crate::math::brief;
use crate::split::Screen;

const FORMATS: [(&str, &str); 3] = [("mp4", "MP4"), ("webm", "WebM"), ("gif", "GIF")];
const SIZES: [(u32, u32); 4] = [(640, 360), (1280, 720), (1920, 1080), (3840, 2160)];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Filming {
    /// For a file that is given none.
    pub extension: &'static str,
    pub size: Screen,
    pub burns_in: bool,
    pub has_guides: bool,
    pub is_draft: bool,
}

impl Default for Filming {
    fn default() -> Self {
        Self {
            extension: FORMATS[0].0,
            size: Screen::new(1280, 720),
            burns_in: false,
            has_guides: false,
            is_draft: false,
        }
    }
}

pub fn settings(ui: &mut Ui, editor: &Editor, filming: &mut Filming) {
    let [from, to] = editor.playhead.span(editor.end_seconds()).map(brief);
    let view = match editor.view {
        ViewKind::Fly => "Fly",
        ViewKind::Orbit => "Orbit",
        ViewKind::Split => "Split",
    };
    let rate = short(editor.document.cues().frames_per_second);
    ui.heading("Export a video");
    ui.weak(format!(
        "The {view} view from {from} to {to} s, at {rate} frames a second. The Timing tab has the range and the rate."
    ));
    row(ui, "Format", "MP4 and WebM need ffmpeg", |ui| {
        FORMATS.into_iter().for_each(|(extension, name)| _ = ui.radio_value(&mut filming.extension, extension, name));
    });
    row(ui, "Size", "In pixels", |ui| {
        for (width, height) in SIZES {
            ui.radio_value(&mut filming.size, Screen::new(width, height), format!("{width}x{height}"));
        }
    });
    row(ui, "", "", |ui| ui.checkbox(&mut filming.burns_in, "Burn in the time and the point's name"));
    if editor.display != editor.display.without_guides() {
        row(ui, "", "", |ui| ui.checkbox(&mut filming.has_guides, "Keep the guides: thirds, letterbox and safe areas"));
    }
    row(ui, "", "", |ui| ui.checkbox(&mut filming.is_draft, "Draft quality: faster, with no shadows or anti-aliasing"));
}
