//! The inspector's Level tab, which shows one level's size, placement, animations, cameras and issues.

use egui::Ui;

use crate::camera::Space;
use crate::diagnostic::{printable, shortened};
use crate::viewer::document::view::ViewKind;
use crate::viewer::document::{OpenLevel, Opened};
use crate::viewer::editor::{Command, Edit, Editor};
use crate::viewer::math::Bounds;
use crate::viewer::ui::request::Requests;
use crate::viewer::ui::widgets::{self, choice, heading, number, reading, row, triple};

/// The most cameras that the tab lists.
const MOST_CAMERAS: usize = 12;

pub fn show(ui: &mut Ui, editor: &Editor, opened: &Opened<OpenLevel>, requests: &mut Requests) {
    let level = &opened.content.level;
    let current = &opened.content.placement;
    heading(ui, &shortened(&opened.name, 32));
    reading(ui, "File", "", printable(&opened.origin()));
    reading(ui, "Triangles", "Every instance counts", level.triangle_count().to_string());
    let size = opened.content.placed().bounds().map(Bounds::brief_size);
    reading(ui, "Size, m", "Along the world's X, Y (up) and Z", size.unwrap_or_else(|| "none".to_owned()));

    let mut placement = current.clone();
    row(ui, "Level scale", "0.01 for a level in centimetres", |ui| {
        number(ui, &mut placement.scale, 1e-9..=1e9, current.scale * 0.01, "×")
    });
    row(ui, "Up axis", "The axis that is up in the level's file", |ui| choice(ui, &mut placement.up));
    row(ui, "", "", |ui| {
        ui.checkbox(&mut placement.is_visible, "Visible");
        if ui.button("Frame").clicked() {
            requests.edit(Command::FrameLevel(opened.id));
        }
        if ui.button("Close").clicked() {
            requests.edit(Edit::CloseLevel(opened.id));
        }
    });
    super::animations::show(ui, &opened.content, &mut placement);
    if placement != *current {
        requests.edit(Edit::PlaceLevel(opened.id, placement));
    }

    if editor.view.kind() == ViewKind::Orbit {
        let eye = editor.eye().pose();
        let help = "A rail's point with these numbers looks from where you are looking";
        heading(ui, "Your eye, as a rail's point");
        reading(ui, "X Y Z, cm", help, triple(Space::Unreal.position_from_world(eye.position).to_array()));
        reading(ui, "Pitch yaw roll", help, triple(eye.rotator().to_array()));
    }
    if !level.cameras.is_empty() {
        heading(ui, &format!("Cameras: {}", level.cameras.len()));
        for camera in level.cameras.iter().take(MOST_CAMERAS) {
            ui.label(shortened(&camera.name, 30) + if camera.is_animated { " (animated)" } else { "" });
        }
    }
    if !level.skipped.is_empty() {
        heading(ui, "Not shown");
        for what in level.skipped.iter() {
            _ = ui.weak(printable(what));
        }
    }
    if !opened.warnings.is_empty() {
        heading(ui, "Issues");
        widgets::issues(ui, &opened.warnings);
    }
}
