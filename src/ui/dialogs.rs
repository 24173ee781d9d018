//! What is shown over the panels: errors, questions, typed paths and the help.

use egui::{Align, Frame, Grid, Id, Key, Label, Layout, Modal, Rect, RichText, ScrollArea, TextEdit, Ui, vec2};

use super::actions::ACTIONS;
use super::{Purpose, Request, Requests, theme, widgets};
use crate::diagnostic::{Issue, Severity};
use crate::document::Part;
use crate::editor::{Command, Editor};

const POINTER: [(&str, &str); 7] = [
    ("Drag", "Orbit; from Fly, starting at the shot"),
    ("Shift- or middle-drag", "Pan the view or the timeline"),
    ("Wheel", "Zoom the view or the timeline"),
    ("Click a point", "Select it, and go to its time"),
    ("Drag the timeline", "Scrub"),
    ("Drag a number", "Change it; click it to type"),
    ("Drop files", "Open them"),
];

#[derive(Clone, Debug, PartialEq)]
pub enum Dialog {
    Help,
    Issues(Vec<Issue>),
    /// `note` says why the user is typing, or why the last try failed.
    Typing {
        purpose: Purpose,
        text: String,
        note: Option<String>,
    },
    /// The first answer is the one that Enter gives. Cancel is always offered too.
    Question {
        title: &'static str,
        detail: String,
        answers: Vec<(&'static str, Request)>,
    },
}

/// The editor's error, over the top of the `view`. The rest of the window goes on working.
pub fn notice(ui: &Ui, view: Rect, editor: &Editor, requests: &mut Requests) {
    let Some(notice) = &editor.notice else { return };
    let colour = theme::severity(Severity::Error);
    widgets::over_view(ui, "notice", view, 760.0, 12, colour, |ui| {
        ui.horizontal(|ui| {
            ui.label(RichText::new(&notice.title).size(15.0).color(colour));
            if ui.with_layout(Layout::right_to_left(Align::Center), |ui| ui.button("Dismiss")).inner.clicked() {
                requests.edit(Command::DismissNotice);
            }
        });
        ui.add_space(4.0);
        let height = (view.height() - 90.0).max(40.0);
        ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, |ui| {
            ui.add(Label::new(RichText::new(&notice.detail).monospace().size(11.5)).selectable(true).wrap());
        });
    });
}

pub fn show(ui: &Ui, slot: &mut Option<Dialog>, requests: &mut Requests) {
    let Some(dialog) = slot else { return };
    let room = ui.max_rect().size() - vec2(60.0, 60.0);
    let id = Id::unique(("dialog", std::mem::discriminant(dialog)));
    let modal = Modal::new(id).frame(Frame::popup(ui.style()).inner_margin(16)).show(ui.ctx(), |ui| {
        ui.set_width(room.x.clamp(100.0, if *dialog == Dialog::Help { 720.0 } else { 520.0 }));
        ui.spacing_mut().item_spacing.y = 8.0;
        let height = room.y.max(40.0);
        ScrollArea::vertical()
            .max_height(height)
            .min_scrolled_height(height)
            .auto_shrink([false, true])
            .show(ui, |ui| contents(ui, dialog))
            .inner
    });
    if modal.should_close() || modal.inner.is_some() {
        *slot = None;
    }
    modal.inner.into_iter().flatten().for_each(|request| requests.ask(request));
}

/// `Some` once the dialog is answered, with any request that the answer makes.
fn contents(ui: &mut Ui, dialog: &mut Dialog) -> Option<Option<Request>> {
    match dialog {
        Dialog::Help => {
            help(ui);
            buttons(ui, &[])
        }
        Dialog::Issues(issues) => {
            ui.heading("Issues");
            for of_file in issues.chunk_by(|a, b| a.file == b.file) {
                ui.label(of_file[0].file.as_deref().map(crate::diagnostic::printable).unwrap_or_default());
                widgets::issues(ui, of_file);
            }
            buttons(ui, &[])
        }
        Dialog::Question { title, detail, answers } => {
            ui.heading(*title);
            ui.label(&*detail);
            let is_enter = |event: &egui::Event| {
                matches!(event, egui::Event::Key { key: Key::Enter, pressed: true, repeat: false, .. })
            };
            let is_entered = ui.input(|input| input.events.iter().any(is_enter));
            buttons(ui, answers).or_else(|| is_entered.then(|| answers.first().map(|answer| answer.1.clone())))
        }
        Dialog::Typing { purpose, text, note } => {
            let (title, verb) = match purpose {
                Purpose::Open => ("Open a rail, a .SPL, a split or a level", "Open"),
                Purpose::Save(Part::Rail) => ("Save the rail as", "Save"),
                Purpose::Save(Part::Split) => ("Save the split as", "Save"),
            };
            ui.heading(title);
            ui.weak(note.as_deref().unwrap_or("Type or paste the file's path."));
            let is_entered = path_field(ui, text);
            let request = Request::Typed(*purpose, text.clone());
            let answer = buttons(ui, &[(verb, request.clone())]).or(is_entered.then_some(Some(request)));
            answer.filter(|answer| answer.is_none() || !text.trim().is_empty())
        }
    }
}

/// A button for each answer and one to leave by, with the same result as [`contents`].
fn buttons(ui: &mut Ui, answers: &[(&str, Request)]) -> Option<Option<Request>> {
    let mut chosen = None;
    ui.horizontal(|ui| {
        ui.spacing_mut().button_padding = vec2(14.0, 4.0);
        for (index, (name, request)) in answers.iter().enumerate() {
            if ui.add(egui::Button::new(*name).selected(index == 0)).clicked() {
                chosen = Some(Some(request.clone()));
            }
        }
        if ui.button(if answers.is_empty() { "Close" } else { "Cancel" }).clicked() {
            chosen = Some(None);
        }
    });
    chosen
}

/// It takes the keyboard with its text selected, so that typing replaces it. Says whether Enter was pressed.
fn path_field(ui: &mut Ui, text: &mut String) -> bool {
    let id = Id::unique("typed path");
    if ui.memory(|memory| memory.focused().is_none()) {
        let mut state = egui::text_edit::TextEditState::default();
        let ends = [0, text.chars().count()].map(egui::text::CCursor::new);
        state.cursor.set_char_range(Some(egui::text::CCursorRange::two(ends[0], ends[1])));
        state.store(ui.ctx(), id);
        ui.memory_mut(|memory| memory.request_focus(id));
    }
    let field =
        ui.add(TextEdit::singleline(text).id(id).desired_width(f32::INFINITY).margin(5)).accessible_name("File path");
    field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter))
}

fn help(ui: &mut Ui) {
    ui.heading(concat!("flyrail ", env!("CARGO_PKG_VERSION"), ": keys and mouse"));
    let keys = ACTIONS.map(|(action, name, _)| (action.keys(ui.ctx()), name.trim_end_matches('…')));
    let (playing, general) = keys.split_at(15);
    let others: Vec<_> = general.iter().cloned().chain(POINTER.map(|(how, what)| (how.to_owned(), what))).collect();
    let layout =
        if ui.available_width() < 700.0 { Layout::top_down(Align::Min) } else { Layout::left_to_right(Align::Min) };
    ui.allocate_ui_with_layout(vec2(ui.available_width(), 0.0), layout, |ui| {
        for (index, rows) in [playing, &others].into_iter().enumerate() {
            Grid::new(index).spacing([14.0, 3.0]).show(ui, |ui| {
                for (how, what) in rows {
                    ui.label(RichText::new(how).monospace().color(theme::ACCENT));
                    ui.label(*what);
                    ui.end_row();
                }
            });
            ui.add_space(16.0);
        }
    });
}
