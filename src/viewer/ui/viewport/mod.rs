//! The 3D view in the middle of the window, and the messages that are drawn over it.

pub mod banner;
pub mod dividers;
pub mod hud;
mod menu;
pub mod pointer;

use egui::emath::GuiRounding;
use egui::{Align2, Color32, FontId, Rect, RichText, TextureId, Ui, Vec2, pos2};
use glam::DVec2;

use super::request::Requests;
use super::{Panels, theme, widgets};
use crate::diagnostic::{Blocked, Severity, printable};
use crate::split::{PlayerView, Screen};
use crate::viewer::document::Moment;
use crate::viewer::document::view::ViewKind;
use crate::viewer::draw::frame::{self, FrameSource};
use crate::viewer::editor::{Command, Editor, Tool};
use crate::viewer::words::brief;

pub fn show(ui: &mut Ui, editor: &Editor, picture: TextureId, panels: &mut Panels, requests: &mut Requests) {
    let scale = ui.pixels_per_point();
    // Round the rectangle once, here, so that each texel of the picture covers exactly one pixel of the window.
    let rect = ui.max_rect().round_to_pixels(scale);
    let pixels = (rect.size() * scale).round().max(Vec2::ONE);
    let size = Screen::new(pixels.x as u32, pixels.y as u32);
    if size != editor.view.size() {
        requests.edit(Command::ResizeView(size));
    }
    let response = widgets::canvas(ui, rect, "3D view");
    let split = (editor.view.kind() == ViewKind::Split).then(|| editor.moment());
    if let Some(blocked) = split.as_ref().and_then(Moment::split_error) {
        explain(ui, rect, blocked);
    } else {
        ui.painter().image(picture, rect, Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)), Color32::WHITE);
    }
    if let Some(split) = split {
        panels.pointer.stop();
        let screen = frame::screens(&FrameSource::of_editor(editor), scale.into()).0;
        let [min, max] =
            [screen.min(), screen.max()].map(|pixel| rect.min + Vec2::new(pixel.x as f32, pixel.y as f32) / scale);
        let is_on_hud = hud::follow(ui, &response, (&split, screen), editor, panels, requests);
        if !is_on_hud {
            dividers::follow(ui, &response, Rect::from_min_max(min, max), &mut panels.held_divider, editor, requests);
        }
        let clicked = response.hover_pos().filter(|_| response.clicked() && !is_on_hud);
        let pixel: Option<DVec2> = clicked.map(|place| pointer::pixel(ui, rect, place));
        let is_clicked =
            |view: &&PlayerView| pixel.is_some_and(|pixel| frame::shows_player_at(&split, view, screen, pixel));
        for view in split.views().iter().filter(is_clicked) {
            panels.inspector.show_player(view.player_index);
        }
    } else {
        panels.pointer.follow(ui, &response, editor, requests);
    }
    if let Some(text) = editor.messages.remark().map(printable).or_else(|| advice(editor, panels)) {
        note(ui, rect, &text);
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

/// A hint about what to do next, for the situations in which that is not obvious.
fn advice(editor: &Editor, panels: &Panels) -> Option<String> {
    let has_riders = || {
        let Ok(players) = &editor.document().timeline().players else { return false };
        editor.moment().views().iter().any(|view| players.rides(view.player_index))
    };
    let text = match (editor.view.kind(), editor.document().shot()) {
        (ViewKind::Split, None) if has_riders() => "No path is open, so the players who ride one stand at the origin.",
        (ViewKind::Split, _) => return None,
        _ if panels.pointer.is_flying() => {
            return Some(format!(
                "WASD flies, Q and E go down and up, P adds the view to the path. The wheel sets the pace: {}×",
                brief(editor.aids().flying_pace)
            ));
        }
        _ if editor.tool() == Tool::Route => "Click along the floor to draw the route. Esc ends it.",
        (ViewKind::Fly, Some(_))
            if editor.document().timeline().sequence.stacks.is_some()
                && editor.document().timeline().stacks().is_none() =>
        {
            "This path is in no clip, so it plays alone. Press C to cut to it here, or click a clip."
        }
        _ if editor.previewed_move().is_some() && editor.previewed_fix().is_some_and(|fix| fix.is_repair()) => {
            "This is a preview of the repair. Click its name in the Review tab to keep it."
        }
        _ if editor.previewed_move().is_some() => "This is a preview of the smooth move. Space plays it.",
        _ if editor.tool() == Tool::Aim && editor.document().active_move().is_some() => {
            "Click the spot or the subject that the camera should stay on. Esc cancels."
        }
        _ if editor.tool() == Tool::Aim => "Click the spot that the point should look at. Esc cancels.",
        (ViewKind::Fly, Some(_)) if editor.is_past_end() && !editor.playhead().playing => {
            "This is past the end. To cut to a shot here, press C, or Shift+C in Orbit."
        }
        (_, None) if editor.document().path().is_none() && editor.drafted_subject().is_none() => {
            "To start a rail, hold the right button and fly with WASD, or double-click a spot to go there. Then press P."
        }
        _ => return None,
    };
    Some(text.to_owned())
}

fn note(ui: &Ui, view: Rect, text: &str) {
    let text = ui.painter().layout(text.to_owned(), FontId::proportional(13.0), theme::TEXT, view.width() - 40.0);
    let place = Align2::CENTER_TOP.anchor_size(view.center_top() + Vec2::new(0.0, 16.0), text.size());
    ui.painter().rect_filled(place.expand(7.0), 5.0, theme::PANEL);
    ui.painter().galley(place.min, text, theme::TEXT);
}

/// Shows the errors that prevent a split from being drawn.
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
