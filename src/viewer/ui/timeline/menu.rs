//! The menu that a right click on the timeline opens.

use egui::{Button, Ui};

use super::lanes::Grip;
use crate::viewer::editor::{ClipEdit, Edit, Editor, KeyEdit, TimeEdit};
use crate::viewer::math::{PathTime, TimelineTime};
use crate::viewer::ui::actions::Action;
use crate::viewer::ui::prompt::{Ask, Dialog, PointRef};
use crate::viewer::ui::request::Requests;

/// Shows the items for `grip`, which was clicked at the time `clicked`.
pub fn show(
    ui: &mut Ui,
    (grip, clicked): (Grip, TimelineTime),
    editor: &Editor,
    dialog: &mut Option<Dialog>,
    requests: &mut Requests,
) {
    let mut ask = |ui: &mut Ui, name: &str, ask: Ask| {
        if ui.button(name).clicked() {
            *dialog = Some(ask.dialog(editor));
        }
    };
    let actions = match grip {
        Grip::Clip(grip) => return clip(ui, grip.clip(), editor, requests),
        Grip::Player(grip) => return grip.menu(ui, clicked, editor, requests),
        Grip::Speed(index) => return speeds(ui, index, editor, requests),
        Grip::Point(index) if editor.document().has_point_times() => {
            ask(ui, "Set the time…", Ask::PointTime(PointRef::new(editor, index)));
            ask(ui, "Hold…", Ask::Hold(PointRef::new(editor, index)));
            speeds(ui, index, editor, requests);
            ask(ui, "Rename…", Ask::PointName(PointRef::new(editor, index)));
            &[Action::Pin, Action::Duplicate, Action::Delete][..]
        }
        Grip::Point(_) => &[Action::Duplicate, Action::Delete],
        Grip::Marker(id) if let Some(marker) = editor.document().time_grid().marker(id) => {
            if ui.button("Land the playhead's moment here").clicked() {
                requests.edit(TimeEdit::Land(marker.time));
            }
            ask(ui, "Rename…", Ask::MarkerName(id));
            if ui.button("Delete").clicked() {
                let mut time_grid = editor.document().time_grid().clone();
                time_grid.markers.retain(|marker| marker.id != id);
                requests.edit(Edit::SetTimeGrid(time_grid));
            }
            &[]
        }
        Grip::Gap(Some(channel)) => {
            if ui.button(format!("Add a key for the {} here", channel.name().to_lowercase())).clicked() {
                requests.edit(KeyEdit::Insert(channel, editor.clock().tidy_path_time(clicked).max(PathTime::ZERO)));
            }
            &[Action::Marker, Action::Land]
        }
        _ => &[Action::Insert, Action::Marker, Action::Land],
    };
    for action in actions {
        action.button(ui, Button::new(action.name()), editor, requests);
    }
}

fn clip(ui: &mut Ui, index: usize, editor: &Editor, requests: &mut Requests) {
    let clips = &editor.document().work().clips;
    let Some(own) = clips.get(index) else { return };
    let priorities = || clips.iter().map(|clip| clip.timing.priority);
    let ranks = [
        ("Bring to the front", priorities().max().unwrap_or(0).saturating_add(1)),
        ("Send to the back", priorities().min().unwrap_or(0).saturating_sub(1)),
    ];
    for (name, priority) in ranks {
        if ui.button(name).on_hover_text("Where clips overlap, the one with the highest priority is shown").clicked() {
            let mut clip = own.clone();
            clip.timing.priority = priority;
            requests.edit(ClipEdit::Set(index, clip.into()));
        }
    }
    if ui.button("Delete the clip").clicked() {
        requests.edit(ClipEdit::Delete(index));
    }
}

/// The choices for the speed of a move's key, if it has a place.
fn speeds(ui: &mut Ui, index: usize, editor: &Editor, requests: &mut Requests) {
    let Some(key) =
        editor.document().active_move().and_then(|path| path.keys().get(index)).filter(|key| key.location.is_some())
    else {
        return;
    };
    let floats = key.time_seconds.is_none();
    let choices = [
        ("Stop", key.speed == Some(0.0), KeyEdit::Speed(index, Some(0.0))),
        ("Automatic", key.speed.is_none(), KeyEdit::Speed(index, None)),
        ("Let the time float", floats, KeyEdit::Float(!floats)),
    ];
    for (name, is_chosen, edit) in choices {
        if ui.add(Button::new(name).selected(is_chosen)).clicked() {
            requests.edit(edit);
        }
    }
}
