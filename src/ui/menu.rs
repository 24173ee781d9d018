//! The menu bar, with the switch between the views.

use egui::{Button, MenuBar, Rect, Ui, vec2};

use super::actions::Action;
use super::{Panels, Purpose, Request, Requests, theme};
use crate::document::{Part, examples};
use crate::editor::{Command, Editor, Quality, ViewKind};

const VIEWS: [ViewKind; 3] = [ViewKind::Fly, ViewKind::Orbit, ViewKind::Split];

pub fn show(ui: &mut Ui, editor: &Editor, panels: &mut Panels, requests: &mut Requests) {
    let bar = ui.max_rect();
    let menus = MenuBar::new().ui(ui, |ui| {
        ui.spacing_mut().button_padding.x = 7.0;
        ui.menu_button("File", |ui| file(ui, editor, panels, requests));
        ui.menu_button("Examples", |ui| {
            for (index, example) in examples::PATHS.iter().chain(&examples::SPLITS).enumerate() {
                if index == examples::PATHS.len() {
                    ui.separator();
                }
                if ui.button(example.title).clicked() {
                    requests.ask(Request::OpenExample(example));
                }
            }
        });
        ui.menu_button("View", |ui| view(ui, editor, panels, requests));
        ui.menu_button("Help", |ui| Action::Help.menu_item(ui, editor, panels, requests)).response.rect
    });

    let size = vec2(64.0, menus.inner.height());
    let left = (bar.center().x - 1.5 * size.x).max(menus.inner.right() + 8.0);
    let switch = Rect::from_min_size([left, menus.inner.top()].into(), vec2(3.0 * size.x, size.y));
    ui.painter().rect_filled(switch.expand(2.0), 6.0, theme::WELL);
    for (index, view) in VIEWS.into_iter().enumerate() {
        let action = Action::View(view);
        let place = Rect::from_min_size(switch.min + vec2(index as f32 * size.x, 0.0), size);
        let button = ui.place(place, Button::selectable(editor.view == view, action.name()));
        if button.on_hover_text(action.tooltip(ui.ctx())).clicked() {
            action.perform(editor, panels, requests);
        }
    }
}

fn file(ui: &mut Ui, editor: &Editor, panels: &mut Panels, requests: &mut Requests) {
    Action::Open.menu_item(ui, editor, panels, requests);
    Action::OpenTyped.menu_item(ui, editor, panels, requests);
    ui.separator();
    let has_rail = editor.document.rail().is_some();
    if ui.add_enabled(has_rail, Button::new("Save Rail As…")).on_disabled_hover_text("No rail is open").clicked() {
        requests.ask(Request::Browse(Purpose::Save(Part::Rail)));
    }
    if ui.button("Save Split As…").clicked() {
        requests.ask(Request::Browse(Purpose::Save(Part::Split)));
    }
    ui.separator();
    Action::Quit.menu_item(ui, editor, panels, requests);
}

fn view(ui: &mut Ui, editor: &Editor, panels: &mut Panels, requests: &mut Requests) {
    for action in VIEWS.map(Action::View).into_iter().chain([Action::Frame]) {
        action.menu_item(ui, editor, panels, requests);
    }
    let mut display = editor.display;
    ui.separator();
    ui.checkbox(&mut display.overlay, "Path, labels and borders");
    ui.checkbox(&mut display.inset, "The shot, inset in Orbit");
    ui.checkbox(&mut display.safe_areas, "Safe areas in Split");
    ui.separator();
    ui.radio_value(&mut display.quality, Quality::Full, "Full quality");
    ui.radio_value(&mut display.quality, Quality::Draft, "Draft quality: no shadows or anti-aliasing");
    if display != editor.display {
        requests.edit(Command::SetDisplay(display));
    }
}
