//! The outline, which is the left panel. It lists the open levels and their cameras, the paths, the subjects, the
//! players and the points.

use egui::{Atom, Button, Color32, Response, RichText, ScrollArea, Sense, Ui, vec2};

use super::request::{Request, Requests};
use super::widgets::{fixed, heading};
use super::{Panels, Tab, theme};
use crate::diagnostic::{printable, shortened};
use crate::viewer::document::name_of;
use crate::viewer::document::view::{Display, ViewKind};
use crate::viewer::draw::frame::palette;
use crate::viewer::editor::{ClipEdit, Command, Edit, Editor, MOST_PLAYERS, Selection};
use crate::viewer::motion::AnyPath;

const ROW_HEIGHT: f32 = 19.0;
/// The most cameras that are listed for one level.
const MOST_CAMERAS: usize = 100;

fn item(ui: &mut Ui, is_chosen: bool, name: &str, colour: Color32, note: &str) -> Response {
    item_that_senses(ui, is_chosen, (name, colour), note, Sense::click())
}

fn item_that_senses(
    ui: &mut Ui,
    is_chosen: bool,
    (name, colour): (&str, Color32),
    note: &str,
    sense: Sense,
) -> Response {
    let parts = (RichText::new(name).color(colour), Atom::grow(), RichText::new(note).small().color(theme::FAINT));
    ui.add(
        Button::selectable(is_chosen, parts).truncate().sense(sense).min_size(vec2(ui.available_width(), ROW_HEIGHT)),
    )
}

pub fn show(ui: &mut Ui, editor: &Editor, panels: &mut Panels, requests: &mut Requests) {
    let document = editor.document();
    ui.spacing_mut().item_spacing.y = 1.0;
    ScrollArea::vertical().id_salt("files").max_height(ui.available_height() * 0.7).auto_shrink([false, true]).show(
        ui,
        |ui| {
            levels(ui, editor, panels, requests);
            paths(ui, editor, panels, requests);
            subjects(ui, editor, panels, requests);
            if document.work().has_own_split()
                || editor.view.kind() == ViewKind::Split
                || panels.inspector.tab == Tab::Split
            {
                heading(ui, if document.work().has_own_split() { "Players" } else { "Example players" });
                players(ui, editor, panels, requests);
            }
            missing_files(ui, editor, requests);
        },
    );
    if let Some(path) = document.active() {
        heading(ui, &format!("{}s", path.content.point_noun()));
        points(ui, path.content.editable(), editor.selection(), requests);
    }
}

fn paths(ui: &mut Ui, editor: &Editor, panels: &mut Panels, requests: &mut Requests) {
    let work = editor.document().work();
    heading(ui, "Paths");
    for (index, path) in work.paths.iter().enumerate() {
        let is_active = index == editor.document().active_index();
        let is_camera = work.walker_of(path.id).is_none();
        let colour = if is_active { theme::TEXT } else { theme::FAINT };
        let note = &format!("{}{}", if is_camera { "" } else { "route" }, if path.awaits_saving() { "*" } else { "" });
        let sense = if is_camera { Sense::click_and_drag() } else { Sense::click() };
        let row =
            item_that_senses(ui, is_active && work.paths.len() > 1, (&printable(&path.name), colour), note, sense);
        row.dnd_set_drag_payload(path.id);
        row.context_menu(|ui| {
            if is_camera && work.shots().count() > 1 && ui.button("Cut to this at the playhead").clicked() {
                requests.edit(ClipEdit::CutTo(Some(path.id)));
            }
            let has_cuts = editor.document().line_of(path.id).is_some_and(|line| !line.cut_times.is_empty());
            if is_camera && has_cuts && ui.button("Split into clips at its cuts").clicked() {
                requests.edit(Command::ActivatePath(path.id));
                requests.edit(ClipEdit::SplitAtCuts);
            }
            if ui.button("Close").clicked() {
                requests.ask(Request::ClosePath(path.id));
            }
        });
        let hint = if is_camera && work.shots().count() > 1 {
            "\nDrag it to the timeline to make it a shot of a sequence."
        } else {
            ""
        };
        if row.on_hover_text(printable(&path.origin()) + hint).clicked() {
            panels.inspector.tab = Tab::Path;
            if !is_active {
                if work.clips.is_empty() {
                    panels.timeline.fit();
                }
                requests.edit(Command::ActivatePath(path.id));
            }
        }
    }
    if work.paths.is_empty() {
        ui.weak("None is open");
    }
}

fn subjects(ui: &mut Ui, editor: &Editor, panels: &mut Panels, requests: &mut Requests) {
    let work = editor.document().work();
    for (index, subject) in work.subjects.iter().enumerate() {
        if index == 0 {
            heading(ui, "Subjects");
        }
        let note = if editor.document().timeline().cast.actor(&subject.id).is_some() { "" } else { "not found" };
        let is_chosen = editor.subject() == Some(&subject.id);
        let row = item(ui, is_chosen, &shortened(&subject.id, 40), theme::colour(palette::SUBJECT), note);
        row.context_menu(|ui| super::widgets::subject_buttons(ui, editor, &subject.id, requests));
        if row.clicked() {
            panels.inspector.tab = Tab::Subject;
            requests.edit(Command::SelectSubject(Some(subject.id.clone())));
        }
    }
}

fn missing_files(ui: &mut Ui, editor: &Editor, requests: &mut Requests) {
    for (index, file) in editor.document().work().missing.files().enumerate() {
        if index == 0 {
            heading(ui, "Not opened");
        }
        let row = item(ui, false, &printable(&name_of(file)), theme::FAINT, "");
        row.context_menu(|ui| {
            if ui.button("Remove from the project").clicked() {
                requests.edit(Edit::ForgetMissing(file.to_owned()));
            }
        });
        let hint = format!("{} could not be opened. The project still names it. Click to try again.", file.display());
        if row.on_hover_text(printable(&hint)).clicked() {
            requests.ask(Request::Add(vec![file.to_owned()]));
        }
    }
}

fn levels(ui: &mut Ui, editor: &Editor, panels: &mut Panels, requests: &mut Requests) {
    for (index, level) in editor.document().levels().iter().enumerate() {
        if index == 0 {
            heading(ui, "Levels");
        }
        let name = printable(&level.name);
        let mut placement = level.content.placement.clone();
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 0.0;
            if ui.checkbox(&mut placement.is_visible, "").accessible_name(format!("Show {name}")).changed() {
                requests.edit(Edit::PlaceLevel(level.id, placement));
            }
            let row = item(
                ui,
                panels.inspector.tab == Tab::Level && panels.inspector.level == Some(level.id),
                &name,
                theme::TEXT,
                "",
            );
            if row.on_hover_text(printable(&level.origin())).clicked() {
                panels.inspector.tab = Tab::Level;
                panels.inspector.level = Some(level.id);
            }
        });
        let cameras = level.content.level.cameras.iter().enumerate().filter(|(_, camera)| camera.is_animated);
        for (number, camera) in cameras.take(MOST_CAMERAS) {
            let row = item(ui, false, &format!("   {}", shortened(&camera.name, 40)), theme::ACCENT, "to rail");
            if row
                .on_hover_text(format!("The animated camera {}. Click to make it a rail", shortened(&camera.name, 80)))
                .clicked()
            {
                requests.ask(Request::TakeCamera(level.id, number));
            }
        }
        let count = level.content.level.cameras.len();
        if count > 1 {
            let row = item(ui, false, &format!("   All {count} cameras"), theme::ACCENT, "to rails");
            if row.on_hover_text("Click to make a rail of each").clicked() {
                requests.ask(Request::TakeCameras(level.id));
            }
        }
    }
}

fn players(ui: &mut Ui, editor: &Editor, panels: &mut Panels, requests: &mut Requests) {
    let moment = editor.moment();
    for (index, player) in editor.document().split().content.players.iter().enumerate().take(MOST_PLAYERS) {
        let (colour, note) = match moment.view_of(index) {
            Some(view) => (theme::colour(palette::player(index)), format!("FOV {}°", fixed(view.mode.fov, 0))),
            None => (theme::FAINT, if player.active { "no view" } else { "inactive" }.to_owned()),
        };
        if item(
            ui,
            panels.inspector.tab == Tab::Split && panels.inspector.player == index,
            &shortened(&player.id, 24),
            colour,
            &note,
        )
        .clicked()
        {
            panels.inspector.show_player(index);
            requests.edit(Command::SetDisplay(Display { players: true, ..editor.view.display() }));
        }
    }
}

fn points(ui: &mut Ui, path: &AnyPath, selected: &Selection, requests: &mut Requests) {
    let camera = path.camera();
    let selection = selected.lead();
    let mut list = ScrollArea::vertical().id_salt("points").auto_shrink(false);
    // A point that was selected elsewhere is scrolled into view, once.
    let id = ui.make_persistent_id("shown rows");
    let (last_selection, last_rows): (Option<usize>, std::ops::Range<usize>) =
        ui.data(|data| data.get_temp(id)).unwrap_or_default();
    if let Some(index) = selection.filter(|index| selection != last_selection && !last_rows.contains(index)) {
        let pitch = ROW_HEIGHT + ui.spacing().item_spacing.y;
        list = list.vertical_scroll_offset((index as f32 * pitch - ui.available_height() / 2.0).max(0.0));
    }
    list.show_rows(ui, ROW_HEIGHT, camera.point_count(), |ui, rows| {
        ui.data_mut(|data| data.insert_temp(id, (selection, rows.start..rows.end.saturating_sub(2))));
        for index in rows {
            let time =
                format!("{}{} s", if path.is_pinned(index) { "pinned, " } else { "" }, fixed(camera.point(index).0, 2));
            let (name, colour) = if camera.anchor(index) == index {
                (path.point_name(index), theme::TEXT)
            } else {
                ((if camera.hold_of(index).is_some() { "  hold" } else { "  cut" }).to_owned(), theme::FAINT)
            };
            if item(ui, selected.contains(index), &name, colour, &time).clicked() {
                requests.edit(match ui.input(|input| input.modifiers) {
                    keys if keys.shift => Command::SetSelection(selected.extended_to(index)),
                    keys if keys.command => Command::SetSelection(selected.toggled(camera.anchor(index))),
                    _ => Command::Select(Some(index)),
                });
            }
        }
    });
}
