//! The lead point's fields, at the top of the Path tab. A typed position, angle or FOV applies to every selected point.

use egui::{Button, Ui};

use crate::camera::MAX_FOV;
use crate::rail::Rail;
use crate::viewer::editor::{Editor, ShapeEdit, TimeEdit, Tool};
use crate::viewer::motion::AnyPath;
use crate::viewer::ui::actions::Action;
use crate::viewer::ui::request::Requests;
use crate::viewer::ui::widgets::{self, heading, number, row};

pub fn show(ui: &mut Ui, editor: &Editor, path: &AnyPath, lead: usize, requests: &mut Requests) {
    let others = editor.selection.points().len() - 1;
    heading(
        ui,
        &format!(
            "Point {}{}",
            path.point_name(lead),
            if others > 0 { format!(", and {others} more") } else { String::new() }
        ),
    );
    if let Some(rail) = path.rail() {
        row(ui, "Name", "", |ui| {
            if let Some(id) = widgets::name_field(ui, &rail.points[lead].id, 104.0) {
                requests.edit(ShapeEdit::Rename(lead, id));
            }
            let mut is_pinned = path.is_pinned(lead);
            if ui
                .checkbox(&mut is_pinned, "Pinned")
                .on_hover_text("No edit changes a pinned point's time or pose")
                .changed()
            {
                requests.edit(ShapeEdit::Pin(is_pinned));
            }
        });
    }
    ui.add_enabled_ui(!path.is_pinned(lead), |ui| {
        let [position, angles] = path.kind().field_labels;
        let speed = editor.document.scene().unit_metres * 0.002 / path.metres_per_unit();
        row(ui, position.0, "Ctrl+C copies it as Unreal's text, and Ctrl+V pastes one", |ui| {
            let changed = widgets::three_numbers(ui, path.camera().point(lead).1.to_array(), position.1, speed);
            if let Some((axis, value)) = changed {
                requests.edit(ShapeEdit::SetPosition(axis, value));
            }
        });
        row(ui, angles.0, "In degrees. Ctrl+Shift+C copies it as Unreal's text, and Ctrl+V pastes one", |ui| {
            let changed = widgets::three_numbers(ui, path.angles(lead), angles.1, 0.3);
            if let Some((part, value)) = changed {
                requests.edit(ShapeEdit::SetAngle(part, value));
            }
        });
        if let Some(rail) = path.rail() {
            fov(ui, rail, lead, requests);
        }
    });
    if path.kind().has_times {
        times(ui, editor, path, lead, requests);
    }
    widgets::buttons(ui, |ui| {
        Action::MoveToView.button(ui, Button::new("To view"), editor, requests);
        Action::Tool(Tool::Aim).button(
            ui,
            Button::new("Aim at…").selected(editor.tool() == Tool::Aim),
            editor,
            requests,
        );
        Action::Duplicate.button(ui, Button::new("Duplicate"), editor, requests);
        Action::Delete.button(ui, Button::new("Delete"), editor, requests);
    });
}

fn fov(ui: &mut Ui, rail: &Rail, lead: usize, requests: &mut Requests) {
    let own = rail.points[lead].fov;
    let shown = if own == 0.0 { rail.config.default_fov } else { own };
    row(ui, "Point FOV", "Horizontal degrees on a 16:9 picture; 0 for the rail's default", |ui| {
        let mut fov = shown;
        number(ui, &mut fov, 0.0..=MAX_FOV, 0.2, "°");
        if own == 0.0 {
            ui.weak("the rail's default");
        }
        if fov != shown {
            requests.edit(ShapeEdit::SetFov(fov));
        }
    });
}

fn times(ui: &mut Ui, editor: &Editor, path: &AnyPath, index: usize, requests: &mut Requests) {
    let camera = path.camera();
    let time_grid = editor.document.time_grid();
    row(ui, "Point time", "In seconds, or in frames as 48f. A point cannot pass its neighbours", |ui| {
        let time = ui
            .add_enabled_ui(!path.is_pinned(index), |ui| widgets::seconds(ui, camera.point(index).0, time_grid))
            .inner;
        if let Some(time_seconds) = time {
            requests.edit(TimeEdit::Set { index, time_seconds });
        }
        ui.add_space(6.0);
        ui.weak("Hold").on_hover_text("How long the camera stands still here. Later points move on by as much");
        let hold =
            ui.name_inputs("Hold", |ui| widgets::seconds(ui, camera.hold_seconds(index).unwrap_or(0.0), time_grid));
        if let Some(seconds) = hold {
            requests.edit(TimeEdit::Hold { index, seconds });
        }
    });
}
