//! One list of actions, which feeds the keys, the menus, the buttons and the help.

use egui::{Button, Context, Key, KeyboardShortcut, Modifiers, Ui};

use super::{Dialog, Panels, Purpose, Request, Requests, Tab};
use crate::document::Part;
use crate::editor::{Command, Direction, Editor, ViewKind};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    PlayPause,
    Step(Direction),
    Point(Direction),
    End(Direction),
    Shuttle(Direction),
    Pause,
    View(ViewKind),
    Frame,
    Escape,
    Open,
    OpenTyped,
    Save,
    Quit,
    Help,
}

const fn plain(key: Key) -> KeyboardShortcut {
    KeyboardShortcut::new(Modifiers::NONE, key)
}

const fn command(key: Key) -> KeyboardShortcut {
    KeyboardShortcut::new(Modifiers::COMMAND, key)
}

pub const ACTIONS: [(Action, &str, KeyboardShortcut); 20] = [
    (Action::PlayPause, "Play or pause", plain(Key::Space)),
    (Action::Step(Direction::Back), "Previous frame", plain(Key::ArrowLeft)),
    (Action::Step(Direction::Forward), "Next frame", plain(Key::ArrowRight)),
    (Action::Point(Direction::Back), "Previous point", plain(Key::Comma)),
    (Action::Point(Direction::Forward), "Next point", plain(Key::Period)),
    (Action::End(Direction::Back), "Go to the start", plain(Key::Home)),
    (Action::End(Direction::Forward), "Go to the end", plain(Key::End)),
    (Action::Shuttle(Direction::Back), "Play backward; again for faster", plain(Key::J)),
    (Action::Pause, "Stop", plain(Key::K)),
    (Action::Shuttle(Direction::Forward), "Play forward; again for faster", plain(Key::L)),
    (Action::View(ViewKind::Fly), "Fly", plain(Key::Num1)),
    (Action::View(ViewKind::Orbit), "Orbit", plain(Key::Num2)),
    (Action::View(ViewKind::Split), "Split", plain(Key::Num3)),
    (Action::Frame, "Frame the selection or the path", plain(Key::F)),
    (Action::Escape, "Cancel, dismiss, or deselect", plain(Key::Escape)),
    (Action::Open, "Open…", command(Key::O)),
    (Action::OpenTyped, "Open by typing a path…", command(Key::L)),
    (Action::Save, "Save the rail or split as…", command(Key::S)),
    (Action::Quit, "Quit", command(Key::Q)),
    (Action::Help, "Keys and mouse", plain(Key::F1)),
];

impl Action {
    fn entry(self) -> Option<&'static (Self, &'static str, KeyboardShortcut)> {
        ACTIONS.iter().find(|entry| entry.0 == self)
    }

    pub fn name(self) -> &'static str {
        self.entry().map_or("", |entry| entry.1)
    }

    pub fn keys(self, context: &Context) -> String {
        match self.entry().map(|entry| entry.2) {
            Some(shortcut) if shortcut.modifiers.any() => context.format_shortcut(&shortcut),
            Some(shortcut) => match shortcut.logical_key {
                Key::ArrowLeft => "←",
                Key::ArrowRight => "→",
                key => key.symbol_or_name(),
            }
            .to_owned(),
            None => String::new(),
        }
    }

    pub fn tooltip(self, context: &Context) -> String {
        format!("{}  ( {} )", self.name(), self.keys(context))
    }

    /// The editor's command, for an action that is one.
    pub fn command(self, editor: &Editor) -> Option<Command> {
        Some(match self {
            Self::PlayPause => Command::TogglePlay,
            Self::Step(direction) => Command::StepFrame(direction),
            Self::Point(direction) => Command::JumpToPoint(direction),
            Self::End(Direction::Back) => Command::Seek(0.0),
            Self::End(Direction::Forward) => Command::Seek(editor.end_seconds()),
            Self::Shuttle(direction) => Command::Shuttle(direction),
            Self::Pause => Command::Pause,
            Self::View(view) => Command::SetView(view),
            Self::Frame => Command::Frame,
            Self::Escape if editor.notice.is_some() => Command::DismissNotice,
            Self::Escape => Command::Select(None),
            Self::Open | Self::OpenTyped | Self::Save | Self::Quit | Self::Help => return None,
        })
    }

    pub fn perform(self, editor: &Editor, panels: &mut Panels, requests: &mut Requests) {
        match self {
            Self::Open => requests.ask(Request::Browse(Purpose::Open)),
            Self::OpenTyped => requests.ask(Request::Type(Purpose::Open)),
            Self::Save if panels.tab != Tab::Split => requests.ask(Request::Browse(Purpose::Save(Part::Rail))),
            Self::Save => requests.ask(Request::Browse(Purpose::Save(Part::Split))),
            Self::Quit => requests.ask(Request::Quit),
            Self::Escape if panels.is_loading => requests.ask(Request::CancelLoading),
            Self::Frame if panels.tab == Tab::Level => requests.edit(Command::FrameLevel(panels.level)),
            Self::Help => panels.dialog = panels.dialog.is_none().then_some(Dialog::Help),
            _ => self.command(editor).into_iter().for_each(|command| requests.edit(command)),
        }
    }

    pub fn menu_item(self, ui: &mut Ui, editor: &Editor, panels: &mut Panels, requests: &mut Requests) {
        if ui.add(Button::new(self.name()).shortcut_text(self.keys(ui.ctx()))).clicked() {
            self.perform(editor, panels, requests);
        }
    }
}

pub fn read_keys(ui: &Ui, editor: &Editor, panels: &mut Panels, requests: &mut Requests) {
    // Keys typed into a field, a menu or a dialog are theirs.
    let is_typing = ui.ctx().egui_wants_keyboard_input() || egui::Popup::is_any_open(ui.ctx());
    let is_heard = |action: Action, shortcut: KeyboardShortcut| match &panels.dialog {
        Some(dialog) => action == Action::Quit || (action == Action::Help && *dialog == Dialog::Help),
        None => !is_typing || shortcut.modifiers.any() || action == Action::Help,
    };
    let mut pressed = Vec::new();
    // In the order in which they came, since a slow frame can hold several.
    ui.input_mut(|input| {
        input.events.retain(|event| {
            let &egui::Event::Key { key, modifiers, pressed: true, repeat, .. } = event else { return true };
            let is_pressed = |shortcut: KeyboardShortcut| {
                key == shortcut.logical_key && modifiers.matches_logically(shortcut.modifiers)
            };
            let found =
                ACTIONS.iter().find(|&&(action, _, shortcut)| is_pressed(shortcut) && is_heard(action, shortcut));
            pressed.extend(
                found
                    .map(|entry| entry.0)
                    .filter(|action| !repeat || matches!(action, Action::Step(_) | Action::Point(_))),
            );
            found.is_none()
        });
    });
    pressed.into_iter().for_each(|action| action.perform(editor, panels, requests));
}
