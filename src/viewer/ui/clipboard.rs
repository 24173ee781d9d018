//! Copying and pasting. Locations, rotations and arrays of points use Unreal's text, and camera modes are copied as
//! JSON.

use egui::{Context, Event, Ui};

use super::request::Requests;
use crate::camera::{AXES, Rotator, Space};
use crate::format::{unreal, write_mode};
use crate::math::is_usable;
use crate::viewer::editor::{Command, Edit, Editor, ShapeEdit};
use crate::viewer::files::Conversion;
use crate::viewer::files::formats::unreal_array::{self, write_triple};
use crate::viewer::math::rounded;
use crate::viewer::words::counted;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Copied {
    Location,
    Rotation,
    /// Every point of the sequence, or else of the active path, as a game would play them.
    Points,
    Mode,
}

/// Copies a value of the lead point, or of the view if nothing is selected. A rail's numbers are copied exactly as its
/// file has them.
pub fn copy(context: &Context, editor: &Editor, what: Copied, requests: &mut Requests) {
    let converted = |world| Space::Unreal.position_from_world(world).map(|part| rounded(part, 6));
    let (location, rotator) = match editor.document().editable().zip(editor.selection().lead()) {
        Some((path, lead)) if path.kind().is_in_rail_space => (path.camera().point(lead).1, path.rotator(lead)),
        Some((path, lead)) => (converted(path.world_point(lead)), path.rotator(lead).wrapped()),
        None => {
            let pose = editor.viewpoint().pose();
            (converted(pose.position), Rotator::from_array(pose.rotator().to_array().map(|angle| rounded(angle, 6))))
        }
    };
    let (text, remark) = match (what, editor.selection().lead().is_some()) {
        (Copied::Points, _) => return requests.edit(Command::Remark(copy_points(context, editor).into())),
        (Copied::Mode, _) => match editor.mode() {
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

/// Returns what to tell the user.
fn copy_points(context: &Context, editor: &Editor) -> String {
    let document = editor.document();
    // A route is no shot, so the timeline does not stand for it.
    let route = document.active().filter(|path| document.timeline().shot().is_none_or(|shot| shot.id != path.id));
    let shot = route.map(Conversion::of_path).or_else(|| Conversion::of_timeline(document.timeline()));
    match shot.map(|shot| shot.points_for_array(None).map(|points| (points, shot.lost_events(true)))) {
        Some(Ok(((rail, notes), lost))) => {
            context.copy_text(unreal_array::write_points(&rail));
            let note: String = notes.iter().chain(&lost).map(|note| format!(" Note: {note}.")).collect();
            format!("Copied {}, for Unreal.{note}", counted(rail.points.len(), "point"))
        }
        Some(Err(blocked)) => blocked.to_string(),
        None => "No path is open.".to_owned(),
    }
}

fn paste(text: &str) -> Command {
    match pasted(text) {
        Some(edit) => edit.into(),
        None if unreal_array::is_array(text) => match unreal_array::read_points(text) {
            Ok((points, _)) => Edit::PastePoints(points).into(),
            Err(issue) => Command::Remark(format!("Those points cannot be pasted. {issue}").into()),
        },
        None => {
            Command::Remark("The clipboard has no (X=…,Y=…,Z=…), (Pitch=…,Yaw=…,Roll=…) or array of points.".into())
        }
    }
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
        requests.edit(paste(&text));
    }
}
