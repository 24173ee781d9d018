//! The 3D view, and what the pointer does in it.

use egui::emath::GuiRounding;
use egui::{Align2, Color32, CursorIcon, FontId, PointerButton, Rect, Response, RichText, TextureId, Ui, Vec2, pos2};
use glam::DVec2;

use super::{Panels, Requests, theme, widgets};
use crate::diagnostic::{Blocked, Severity};
use crate::editor::{Command, Editor, ViewKind};
use crate::frame;
use crate::split::Screen;

fn precise(vector: Vec2) -> DVec2 {
    DVec2::new(vector.x.into(), vector.y.into())
}

pub fn show(ui: &mut Ui, editor: &Editor, picture: TextureId, panels: &mut Panels, requests: &mut Requests) {
    let scale = ui.pixels_per_point();
    // Rounded once, here, so that each texel of the picture is one pixel of the window.
    let rect = ui.max_rect().round_to_pixels(scale);
    let pixels = (rect.size() * scale).round().max(Vec2::ONE);
    let size = Screen::new(pixels.x as u32, pixels.y as u32);
    if size != editor.view_size {
        requests.edit(Command::ResizeView(size));
    }
    let response = widgets::canvas(ui, rect, "3D view");
    let pixel = response.hover_pos().map(|pointer| precise((pointer - rect.min) * scale));
    let draw =
        |ui: &Ui| ui.painter().image(picture, rect, Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)), Color32::WHITE);

    if editor.view != ViewKind::Split {
        draw(ui);
        steer(ui, &response, requests);
        if let Some(pixel) = pixel.filter(|_| editor.view == ViewKind::Orbit && !response.dragged()) {
            pick(ui, editor, &response, pixel, requests);
        }
    } else {
        match editor.document.evaluate_split(editor.playhead.time_seconds, editor.display.screen) {
            Ok(split) => {
                draw(ui);
                if editor.document.path().is_none()
                    && editor
                        .document
                        .split()
                        .content
                        .active_players()
                        .any(|(_, player)| player.base_camera_mode.is_none())
                {
                    note(ui, rect, "No path is open, so the players who ride one stand at the origin.");
                }
                let screen = frame::letterbox(editor.display.screen, size);
                let is_under = |pixel: DVec2, view: &crate::split::PlayerView| {
                    view.viewport.pixels(screen.screen()).contains(pixel - screen.min())
                };
                let clicked = pixel
                    .filter(|_| response.clicked())
                    .and_then(|pixel| split.views.iter().find(|view| is_under(pixel, view)));
                clicked.into_iter().for_each(|view| panels.show_player(view.player_index));
            }
            Err(blocked) => explain(ui, rect, &blocked),
        }
    }
    if ui.input(|input| !input.raw.hovered_files.is_empty()) {
        ui.painter().rect_filled(rect, 0.0, Color32::from_black_alpha(170));
        ui.painter().text(
            rect.center(),
            Align2::CENTER_CENTER,
            "Drop to open",
            FontId::proportional(22.0),
            theme::TEXT,
        );
    }
}

fn steer(ui: &Ui, response: &Response, requests: &mut Requests) {
    let height = f64::from(response.rect.height().max(1.0));
    let drag = precise(response.drag_delta());
    if drag != DVec2::ZERO {
        let pans = response.dragged_by(PointerButton::Middle) || ui.input(|input| input.modifiers.shift);
        requests.edit(if pans { Command::Pan(drag / height) } else { Command::Orbit(drag) });
    }
    if let Some(pointer) = response.hover_pos() {
        let factor = ui.input(|input| (-input.smooth_scroll_delta().y * 0.004).exp() / input.zoom_delta());
        if factor != 1.0 {
            requests.edit(Command::Zoom {
                factor: factor.into(),
                pointer: precise(pointer - response.rect.center()) / height,
            });
        }
    }
}

/// A click selects a point, or deselects. One on the inset goes back to Fly.
fn pick(ui: &Ui, editor: &Editor, response: &Response, pixel: DVec2, requests: &mut Requests) {
    let scale = ui.pixels_per_point().into();
    let command = match frame::inset_rect(editor, scale) {
        Some(inset) if inset.contains(pixel) => Command::SetView(ViewKind::Fly),
        _ => Command::Select(frame::point_at(editor, pixel, scale)),
    };
    if command != Command::Select(None) {
        ui.ctx().set_cursor_icon(CursorIcon::PointingHand);
    }
    if response.clicked() {
        requests.edit(command);
    }
}

fn note(ui: &Ui, view: Rect, text: &str) {
    let text = ui.painter().layout(text.to_owned(), FontId::proportional(13.0), theme::TEXT, view.width() - 40.0);
    let place = Align2::CENTER_BOTTOM.anchor_size(view.center_bottom() - Vec2::new(0.0, 14.0), text.size());
    ui.painter().rect_filled(place.expand(7.0), 5.0, theme::PANEL);
    ui.painter().galley(place.min, text, theme::TEXT);
}

/// Why a split has no views.
fn explain(ui: &mut Ui, rect: Rect, blocked: &Blocked) {
    ui.painter().rect_filled(rect, 0.0, theme::WELL);
    let column = Rect::from_center_size(rect.center(), Vec2::new(rect.width().min(480.0) * 0.92, rect.height() * 0.4));
    let mut ui = ui.new_child(egui::UiBuilder::new().max_rect(column));
    ui.style_mut().text_styles.insert(egui::TextStyle::Small, FontId::proportional(14.0));
    ui.spacing_mut().item_spacing.y = 8.0;
    ui.label(RichText::new("This split screen cannot be shown").heading());
    let errors = blocked.issues.iter().filter(|issue| issue.severity() == Severity::Error);
    widgets::issues(&mut ui, &errors.cloned().collect::<Vec<_>>());
}
