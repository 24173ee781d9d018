//! The blend from a gameplay camera: its settings in the Timing tab, and its stretches on the timeline.

use egui::{Align2, Button, Color32, FontId, Painter, Rect, Shape, Stroke, Ui, pos2};

use super::clipboard::{self, Copied};
use super::ruler::Axis;
use super::widgets::{self, choice, heading, number, row};
use super::{Requests, theme};
use crate::camera::{BlendFunction, MAX_FOV, MIN_FOV};
use crate::document::Blend;
use crate::editor::{Edit, Editor};
use crate::math::lerp;
use crate::rail::RailConfig;

pub fn settings(ui: &mut Ui, editor: &Editor, requests: &mut Requests) {
    let (document, blend) = (&editor.document, editor.document.blend());
    heading(ui, "Blend from gameplay");
    row(ui, "Gameplay", "The camera that the game has before the path and after it", |ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        let help = "Find the player's view in Orbit first: press 2, and fly with the right button";
        if ui.button("From the view").on_hover_text(help).clicked() {
            requests.edit(Edit::GameplayFromView);
        }
        if ui.add_enabled(blend.is_some(), Button::new("Remove")).clicked() {
            requests.edit(Edit::SetGameplay(None));
        }
    });
    let Some(blend) = blend else { return };
    let mut mode = blend.gameplay.clone();
    row(ui, "Its FOV", "Horizontal degrees on a 16:9 picture", |ui| {
        number(ui, &mut mode.fov, MIN_FOV..=MAX_FOV, 0.2, "°")
    });
    if let Some(config) = document.rail().map(|rail| &rail.config) {
        row(ui, "Blend in", "The rail's own blendSeconds", |ui| {
            if let Some(blend_seconds) = widgets::seconds(ui, config.blend_seconds, document.cues()) {
                requests.edit(Edit::SetRailConfig(RailConfig { blend_seconds, ..config.clone() }));
            }
            if config.blend_seconds == 0.0 {
                ui.weak("a cut");
            }
        });
    }
    let name = if document.rail().is_some() { "Blend back" } else { "Blend each way" };
    row(ui, name, "The way back starts when the path has ended", |ui| {
        mode.blend_seconds = widgets::seconds(ui, mode.blend_seconds, document.cues()).unwrap_or(mode.blend_seconds);
    });
    row(ui, "Function", "For both ways, with the exponent of those that ease", |ui| {
        choice(ui, &mut mode.blend_function);
        ui.add_enabled_ui(!matches!(mode.blend_function, BlendFunction::Linear | BlendFunction::Cubic), |ui| {
            number(ui, &mut mode.blend_exponent, 0.01..=100.0, 0.02, "").accessible_name("Blend exponent")
        });
    });
    row(ui, "", "", |ui| {
        ui.checkbox(&mut mode.active, "Show the blend").on_hover_text("In Fly, in Orbit's inset and in videos");
        if ui.button("Copy Mode").on_hover_text("The path's camera mode with this blend, as JSON").clicked() {
            clipboard::copy(ui.ctx(), editor, Copied::Mode, requests);
        }
    });
    if mode != *blend.gameplay {
        requests.edit(Edit::SetGameplay(Some(mode.into())));
    }
}

/// Each stretch as a band over `area`, with the path's weight as a curve within it.
pub fn draw(painter: &Painter, area: Rect, axis: Axis, blend: Blend<'_>) {
    let (duration, colour) = (blend.path.duration_seconds(), Color32::from_rgb(150, 130, 235));
    for (name, from, to) in [("blend in", 0.0, blend.in_seconds), ("blend back", duration, blend.end_seconds())] {
        if to <= from {
            continue;
        }
        let band = Rect::from_x_y_ranges(axis.x(from)..=axis.x(to), area.y_range());
        painter.rect_filled(band, 0.0, colour.gamma_multiply(0.16));
        let place = |step: u8| {
            let time = lerp(from, to, f64::from(step) / 48.0);
            pos2(axis.x(time), band.bottom() - 2.0 - blend.weight(time) as f32 * (band.height() - 4.0))
        };
        painter.add(Shape::line((0..=48).map(place).collect(), Stroke::new(1.5, colour)));
        if band.width() > 58.0 {
            let corner = if from == 0.0 { Align2::LEFT_TOP } else { Align2::LEFT_BOTTOM };
            painter.text(corner.pos_in_rect(&band.shrink(3.0)), corner, name, FontId::proportional(11.0), theme::TEXT);
        }
    }
}
