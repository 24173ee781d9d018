//! One list of actions, which feeds the keys, the menus, the buttons and the help.

use egui::{Button, Context, Key, KeyboardShortcut, Modifiers, Ui};

use super::clipboard::{self, Copied};
use super::prompt::{Ask, Dialog};
use super::request::{Purpose, Request, Requests};
use super::status::{Status, without_findings};
use super::{Panels, Tab};
use crate::viewer::document::Part;
use crate::viewer::document::view::{Display, ViewKind};
use crate::viewer::editor::Direction::{self, Back, Forward};
use crate::viewer::editor::{Command, Edit, Editor, Selection, ShapeEdit, TimeEdit, Tool, Topic};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    PlayPause,
    Step(Direction),
    Point(Direction),
    End(Direction),
    Shuttle(Direction),
    Pause,
    Range(Direction),
    ClearRange,
    Marker,
    Land,
    View(ViewKind),
    Frame,
    Thirds,
    NextFinding,
    Escape,

    Undo,
    Redo,
    AddFromView,
    MoveToView,
    Insert,
    Duplicate,
    Delete,
    Rename,
    Hold,
    Pin,
    SelectAll,
    Tool(Tool),
    Copy(Copied),
    Paste,

    New,
    Open,
    OpenTyped,
    Save,
    SaveAs,
    Import,
    Export,
    ExportVideo,
    Screenshot,
    Quit,
    Help,
}

pub type Entry = (Action, &'static str, KeyboardShortcut);

const fn plain(key: Key) -> KeyboardShortcut {
    KeyboardShortcut::new(Modifiers::NONE, key)
}

const fn command(key: Key) -> KeyboardShortcut {
    KeyboardShortcut::new(Modifiers::COMMAND, key)
}

const fn shifted(shortcut: KeyboardShortcut) -> KeyboardShortcut {
    KeyboardShortcut::new(shortcut.modifiers.plus(Modifiers::SHIFT), shortcut.logical_key)
}

pub const WATCHING: &[Entry] = &[
    (Action::PlayPause, "Play or pause", plain(Key::Space)),
    (Action::Step(Back), "Previous frame", plain(Key::ArrowLeft)),
    (Action::Step(Forward), "Next frame", plain(Key::ArrowRight)),
    (Action::Point(Back), "Previous point", plain(Key::Comma)),
    (Action::Point(Forward), "Next point", plain(Key::Period)),
    (Action::End(Back), "Go to the start", plain(Key::Home)),
    (Action::End(Forward), "Go to the end", plain(Key::End)),
    (Action::Shuttle(Back), "Play backward, then faster", plain(Key::J)),
    (Action::Pause, "Stop", plain(Key::K)),
    (Action::Shuttle(Forward), "Play forward, then faster", plain(Key::L)),
    (Action::Range(Back), "Start the range here", plain(Key::OpenBracket)),
    (Action::Range(Forward), "End the range here", plain(Key::CloseBracket)),
    (Action::ClearRange, "Clear the range", plain(Key::Backslash)),
    (Action::Marker, "Drop a marker", plain(Key::M)),
    (Action::Land, "Land on the nearest marker", shifted(plain(Key::M))),
    (Action::View(ViewKind::Fly), "Fly", plain(Key::Num1)),
    (Action::View(ViewKind::Orbit), "Orbit", plain(Key::Num2)),
    (Action::View(ViewKind::Split), "Split", plain(Key::Num3)),
    (Action::Frame, "Frame the selection or path", plain(Key::F)),
    (Action::Thirds, "Thirds over the shot", plain(Key::G)),
    (Action::NextFinding, "Go to the next finding", plain(Key::R)),
    (Action::Escape, "Cancel, dismiss, or deselect", plain(Key::Escape)),
];

pub const EDITING: &[Entry] = &[
    (Action::Undo, "Undo", command(Key::Z)),
    (Action::Redo, "Redo", shifted(command(Key::Z))),
    (Action::Redo, "Redo", command(Key::Y)),
    (Action::AddFromView, "Add a point from the view", plain(Key::P)),
    (Action::MoveToView, "Move the point to the view", shifted(plain(Key::P))),
    (Action::Insert, "Insert a point at the playhead", plain(Key::I)),
    (Action::Duplicate, "Duplicate", command(Key::D)),
    (Action::Delete, "Delete", plain(Key::Delete)),
    (Action::Delete, "Delete", plain(Key::Backspace)),
    (Action::Rename, "Rename…", plain(Key::F2)),
    (Action::Hold, "Hold…", plain(Key::H)),
    (Action::Pin, "Pin or unpin", plain(Key::N)),
    (Action::SelectAll, "Select every point", command(Key::A)),
    (Action::Tool(Tool::Move), "Move", plain(Key::W)),
    (Action::Tool(Tool::Rotate), "Rotate", plain(Key::E)),
    (Action::Tool(Tool::Aim), "Aim at a clicked spot", plain(Key::T)),
    (Action::Copy(Copied::Location), "Copy the location", command(Key::C)),
    (Action::Copy(Copied::Rotation), "Copy the rotation", shifted(command(Key::C))),
    (Action::Copy(Copied::Mode), "Copy Mode, as JSON", command(Key::M)),
    (Action::Paste, "Paste a location or rotation", command(Key::V)),
];

/// These work in a field too.
pub const FILES: &[Entry] = &[
    (Action::New, "New rail", command(Key::N)),
    (Action::Open, "Open…", command(Key::O)),
    (Action::OpenTyped, "Open by typing a path…", command(Key::L)),
    (Action::Save, "Save", command(Key::S)),
    (Action::SaveAs, "Save the path or split as…", shifted(command(Key::S))),
    (Action::Import, "Import a camera…", command(Key::I)),
    (Action::Export, "Export the path…", command(Key::E)),
    (Action::ExportVideo, "Export video…", shifted(command(Key::E))),
    (Action::Screenshot, "Save a screenshot", plain(Key::F12)),
    (Action::Quit, "Quit", command(Key::Q)),
    (Action::Help, "Keys and mouse", plain(Key::F1)),
];

fn entries() -> impl Iterator<Item = &'static Entry> {
    WATCHING.iter().chain(EDITING).chain(FILES)
}

pub fn spelt(shortcut: KeyboardShortcut, context: &Context) -> String {
    match shortcut.logical_key {
        _ if shortcut.modifiers.any() => return context.format_shortcut(&shortcut),
        Key::ArrowLeft => "←",
        Key::ArrowRight => "→",
        key => key.symbol_or_name(),
    }
    .to_owned()
}

impl Action {
    fn entry(self) -> Option<&'static Entry> {
        entries().find(|entry| entry.0 == self)
    }

    pub fn name(self) -> &'static str {
        self.entry().map_or("", |entry| entry.1)
    }

    pub fn keys(self, context: &Context) -> String {
        self.entry().map(|entry| spelt(entry.2, context)).unwrap_or_default()
    }

    pub fn tooltip(self, context: &Context) -> String {
        format!("{}  ( {} )", self.name(), self.keys(context))
    }

    /// The editor's command, for an action that is one.
    pub fn command(self, editor: &Editor) -> Option<Command> {
        let (document, now) = (&editor.document, editor.playhead.time_seconds);
        Some(match self {
            Self::PlayPause => Command::TogglePlay,
            Self::Step(direction) => Command::StepFrame(direction),
            Self::Point(direction) => Command::JumpToPoint(direction),
            Self::End(Back) => Command::Seek(0.0),
            Self::End(Forward) => Command::Seek(editor.end_seconds()),
            Self::Shuttle(direction) => Command::Shuttle(direction),
            Self::Pause => Command::Pause,
            Self::Range(side) => Command::SetRange(side, Some(document.time_grid().snap(now, 1e-6))),
            Self::Marker => Edit::AddMarker.into(),
            Self::Land => match document.time_grid().nearest_marker(now) {
                Some(marker) => TimeEdit::Land(document.time_grid().markers[marker].time_seconds).into(),
                None => Command::Remark("There is no marker to land on. M drops one at the playhead.".into()),
            },
            Self::View(view) => Command::SetView(view),
            Self::Frame => Command::Frame,
            Self::Thirds => Command::SetDisplay(Display { thirds: !editor.display.thirds, ..editor.display }),
            Self::Escape if editor.tool() == Tool::Aim => Command::SetTool(Tool::Aim),
            Self::Escape if editor.notice.is_some() => Command::DismissNotice,
            Self::Escape if editor.review.topic.is_some() => Command::Choose(None),
            Self::Escape => Command::Select(None),
            Self::NextFinding => {
                let all = &editor.review.findings;
                let next = all
                    .iter()
                    .position(|finding| Some(finding) == editor.chosen_finding())
                    .map_or(0, |index| (index + 1) % all.len());
                all.get(next).map_or(Command::Remark(without_findings(editor).into()), |finding| {
                    Command::Choose(Some(Topic::Finding(finding.id.clone())))
                })
            }
            Self::Undo => Command::Undo,
            Self::Redo => Command::Redo,
            Self::AddFromView => ShapeEdit::AddFromView.into(),
            Self::MoveToView => ShapeEdit::MoveToView.into(),
            Self::Insert => ShapeEdit::Insert.into(),
            Self::Duplicate => ShapeEdit::Duplicate.into(),
            Self::Delete => ShapeEdit::Delete.into(),
            Self::Pin => ShapeEdit::Pin(
                !document.any_path().zip(editor.selection.lead()).is_some_and(|(path, lead)| path.is_pinned(lead)),
            )
            .into(),
            Self::SelectAll => Command::SetSelection(Selection::of((0..document.path()?.point_count()).rev())),
            Self::Tool(tool) => Command::SetTool(tool),
            _ => return None,
        })
    }

    pub fn perform(self, context: &Context, editor: &Editor, panels: &mut Panels, requests: &mut Requests) {
        let shown = editor
            .document
            .active()
            .filter(|_| panels.tab != Tab::Split)
            .map_or(Part::Split, |path| Part::Path(path.id));
        match (self, editor.selection.lead()) {
            (Self::New, _) => requests.ask(Request::New),
            (Self::Open, _) => requests.ask(Request::Browse(Purpose::Open)),
            (Self::OpenTyped, _) => requests.ask(Request::Type(Purpose::Open)),
            (Self::Save, _) => requests.ask(Request::SaveAll),
            (Self::SaveAs, _) => requests.ask(Request::Browse(Purpose::Save(shown))),
            (Self::Export | Self::ExportVideo, _) if editor.document.path().is_none() => {
                requests.edit(Command::Remark("There is no path to export.".into()))
            }
            (Self::Import, _) => requests.ask(Request::Browse(Purpose::Import)),
            (Self::Export, _) => requests.ask(Request::Browse(Purpose::Export)),
            (Self::ExportVideo, _) => panels.dialog = Some(Dialog::Video(panels.video_settings)),
            (Self::Screenshot, _) => requests.ask(Request::Screenshot),
            (Self::Quit, _) => {
                // A value that was typed into a dialog is work too, and is then asked about with the rest.
                if let Some(Dialog::Asking(ask, text)) =
                    panels.dialog.take_if(|dialog| matches!(dialog, Dialog::Asking(..)))
                    && ask.dialog(editor) != Dialog::Asking(ask, text.clone())
                {
                    ask.command(&text, editor).into_iter().for_each(|command| requests.edit(command));
                }
                requests.ask(Request::Quit);
            }
            (Self::Paste, _) => requests.ask(Request::Paste),
            (Self::Copy(what), _) => clipboard::copy(context, editor, what, requests),
            (Self::ClearRange, _) => {
                [Back, Forward].into_iter().for_each(|side| requests.edit(Command::SetRange(side, None)))
            }
            (Self::Rename | Self::Hold, None) => requests.edit(Command::Remark("Select a point first.".into())),
            (Self::Rename | Self::Hold, _) if editor.document.rail().is_none() => {
                requests.edit(Command::Remark("A .SPL's points have no names or times of their own.".into()));
            }
            (Self::Rename, Some(lead)) => panels.dialog = Some(Ask::PointName(lead).dialog(editor)),
            (Self::Hold, Some(lead)) => panels.dialog = Some(Ask::Hold(lead).dialog(editor)),
            (Self::Frame, _) if panels.tab == Tab::Level => requests.edit(Command::FrameLevel(panels.level)),
            (Self::Help, _) => panels.dialog = panels.dialog.is_none().then_some(Dialog::Help),
            _ => self.command(editor).into_iter().for_each(|command| requests.edit(command)),
        }
    }

    pub fn menu_item(self, ui: &mut Ui, editor: &Editor, panels: &mut Panels, requests: &mut Requests) {
        let (name, is_enabled) = match self {
            Self::Undo | Self::Redo => {
                let step = if self == Self::Undo { editor.history.undo_name() } else { editor.history.redo_name() };
                (format!("{} {}", self.name(), step.unwrap_or_default()), step.is_some())
            }
            _ => (self.name().to_owned(), true),
        };
        if ui.add_enabled(is_enabled, Button::new(name).shortcut_text(self.keys(ui.ctx()))).clicked() {
            self.perform(ui.ctx(), editor, panels, requests);
        }
    }

    /// A button of another, shorter name, for an action that is a command.
    pub fn button(self, ui: &mut Ui, button: Button<'_>, editor: &Editor, requests: &mut Requests) {
        if ui.add(button).on_hover_text(self.tooltip(ui.ctx())).clicked() {
            self.command(editor).into_iter().for_each(|command| requests.edit(command));
        }
    }
}

pub fn read_keys(ui: &Ui, editor: &Editor, status: &Status, panels: &mut Panels, requests: &mut Requests) {
    if let Some(action) = panels.deferred.take() {
        action.perform(ui.ctx(), editor, panels, requests);
    }
    // Keys typed into a field, a menu or a dialog are theirs.
    let is_typing = ui.ctx().egui_wants_keyboard_input() || egui::Popup::is_any_open(ui.ctx());
    let is_dragging = editor.history.is_in_gesture();
    let is_heard = |action: Action| match &panels.dialog {
        Some(dialog) => action == Action::Quit || (action == Action::Help && *dialog == Dialog::Help),
        None if is_dragging => matches!(action, Action::Escape | Action::PlayPause),
        None if is_typing => FILES.iter().any(|entry| entry.0 == action),
        None => true,
    };
    let mut pressed = Vec::new();
    // In the order in which they came, since a slow frame can hold several.
    ui.input_mut(|input| {
        input.events.retain(|event| {
            let &egui::Event::Key { key, modifiers, pressed: true, repeat, .. } = event else { return true };
            let is_pressed =
                |entry: &&Entry| key == entry.2.logical_key && modifiers.matches_logically(entry.2.modifiers);
            let found = entries().filter(is_pressed).max_by_key(|entry| entry.2.modifiers.shift).map(|entry| entry.0);
            let found = found.filter(|&action| is_heard(action));
            pressed.extend(found.filter(|action| {
                !repeat || matches!(action, Action::Step(_) | Action::Point(_) | Action::Undo | Action::Redo)
            }));
            found.is_none()
        });
        // The letter must not also be typed into a dialog that its key opens.
        input.events.retain(|event| is_typing || pressed.is_empty() || !matches!(event, egui::Event::Text(_)));
    });
    for action in pressed {
        match action {
            Action::Escape if is_dragging => {
                panels.is_drag_cancelled = true;
                requests.edit(Command::Abort);
            }
            Action::Escape if status.loading.is_some() => requests.ask(Request::CancelLoading),
            Action::Escape if status.outcome.is_some() => requests.edit(Command::DismissNotice),
            _ if is_typing && panels.dialog.is_none() => {
                ui.memory_mut(egui::Memory::stop_text_input);
                ui.ctx().request_repaint();
                panels.deferred = Some(action);
            }
            _ => action.perform(ui.ctx(), editor, panels, requests),
        }
    }
}
