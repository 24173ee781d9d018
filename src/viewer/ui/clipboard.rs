//! Copying and pasting. Locations and rotations use Unreal's text format, and camera modes are copied as JSON.

use egui::{Context, Event, Ui};

use super::request::Requests;
use crate::camera::{AXES, CameraMode, Rotator, Space};
use crate::format::{unreal, write_mode};
use crate::math::is_usable;
use crate::viewer::editor::{Command, Editor, ShapeEdit};
use crate::viewer::math::rounded;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Copied {
    Location,
    Rotation,
    Mode,
}

/// Copies a value of the lead point, or of the view if nothing is selected. A rail's numbers are copied exactly as its
/// file has them.
pub fn copy(context: &Context, editor: &Editor, what: Copied, requests: &mut Requests) {
    let converted = |world| Space::Unreal.position_from_world(world).map(|part| rounded(part, 6));
    let (location, rotator) = match editor.document.editable().zip(editor.selection.lead()) {
        Some((path, lead)) if path.kind().is_in_rail_space => (path.camera().point(lead).1, path.rotator(lead)),
        Some((path, lead)) => (converted(path.world_point(lead)), path.rotator(lead).wrapped()),
        None => {
            let pose = editor.viewpoint().pose;
            (converted(pose.position), Rotator::from_array(pose.rotator().to_array().map(|angle| rounded(angle, 6))))
        }
    };
    let (text, remark) = match (what, editor.selection.lead().is_some()) {
        (Copied::Mode, _) => match mode(editor) {
            Some(mode) => (write_mode(&mode), "Copied the path's camera mode at the playhead."),
            None => return requests.edit(Command::Remark("No path is open.".into())),
        },
        (Copied::Location, is_of_point) => (
            write_triple(&AXES, location.to_array()),
            if is_of_point {
                "Copied the point's location, for Unreal."
            } else {
                "Copied the view's location, for Unreal."
            },
        ),
        (Copied::Rotation, is_of_point) => (
            write_triple(&Rotator::PARTS, rotator.to_array()),
            if is_of_point {
                "Copied the point's rotation, for Unreal."
            } else {
                "Copied the view's rotation, for Unreal."
            },
        ),
    };
    context.copy_text(text);
    requests.edit(Command::Remark(remark.into()));
}

fn mode(editor: &Editor) -> Option<CameraMode> {
    editor.document.work().cameras(editor.display.screen).path_mode(&editor.moment())
}

fn pasted(text: &str) -> Option<ShapeEdit> {
    let read = |names| unreal::read_triple(text, names).filter(|parts| parts.iter().all(|&part| is_usable(part)));
    let location = read(&AXES).map(|parts| ShapeEdit::PasteLocation(parts.into()));
    location.or_else(|| read(&Rotator::PARTS).map(|parts| ShapeEdit::PasteRotation(Rotator::from_array(parts))))
}

/// Handles copy and paste events. A pasted location or rotation is intercepted even while a field has the focus,
/// because it could never be a valid single number.
pub fn read_events(ui: &Ui, editor: &Editor, requests: &mut Requests) {
    let is_typing = ui.ctx().egui_wants_keyboard_input();
    let is_ours = |event: &mut Event| match event {
        Event::Paste(text) => !is_typing || pasted(text).is_some(),
        Event::Copy => !is_typing,
        _ => false,
    };
    for event in ui.input_mut(|input| input.events.extract_if(.., is_ours).collect::<Vec<_>>()) {
        let Event::Paste(text) = event else {
            copy(ui.ctx(), editor, Copied::Location, requests);
            continue;
        };
        ui.memory_mut(egui::Memory::stop_text_input);
        let refusal = Command::Remark("The clipboard has no (X=…,Y=…,Z=…) or (Pitch=…,Yaw=…,Roll=…) to paste.".into());
        requests.edit(pasted(&text).map_or(refusal, Command::from));
    }
}

/// Formats three values as Unreal does, with six decimals, or with more if six would lose precision.
fn write_triple(names: &[&str; 3], parts: [f64; 3]) -> String {
    let write = |index: usize| {
        let name = names[index];
        let part = parts[index] + 0.0;
        let number = Some(format!("{part:.6}")).filter(|text| text.parse() == Ok(part));
        format!("{}{}={}", name[..1].to_uppercase(), &name[1..], number.unwrap_or_else(|| part.to_string()))
    };
    format!("({})", [0, 1, 2].map(write).join(","))
}
