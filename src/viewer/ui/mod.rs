//! The window's panels, built with egui. Each panel reads the editor and returns requests, and none changes the editor
//! itself.

mod actions;
mod board;
mod clipboard;
mod dialogs;
mod drafts;
mod inspector;
mod menu;
mod outline;
mod prompt;
mod request;
mod small_picture;
mod status;
pub mod theme;
mod timeline;
mod viewport;
mod widgets;

use egui::{CentralPanel, Panel, TextureId, Ui};

use crate::viewer::document::Preferences;
use crate::viewer::draw::frame::{Frame, Handle};
use crate::viewer::draw::render::Picture;
use crate::viewer::editor::{Command, Editor};
use crate::viewer::files::formats::chan_options::ChanOptions;
use inspector::{Inspector, Tab};
use request::Requests;
use timeline::transport;
use viewport::{banner, pointer};

pub use prompt::Dialog;
pub use request::{Exported, Purpose, Request, VideoSettings};
pub use status::Status;

/// The state that the panels keep between frames.
#[derive(Default)]
pub struct Panels {
    pub dialog: Option<Dialog>,
    pub preferences: Preferences,
    /// Whether the window's close button has been pressed, and the panels have yet to ask to quit.
    pub is_closing: bool,
    inspector: Inspector,
    /// The settings of the last video that was requested.
    pub video_settings: VideoSettings,
    /// How a `.chan` is read and written.
    pub chan: ChanOptions,
    /// How many points an exported `.SPL` gets, if not as many as keep its pace.
    pub spl_points: Option<usize>,
    timeline: timeline::Timeline,
    pointer: pointer::Pointer,
    held_divider: Option<viewport::dividers::Divider>,
    held_element: Option<viewport::hud::HeldElement>,
    board: board::Pictures,
    draft_films: drafts::DraftFilms,
    /// An action whose shortcut was pressed while a field had the focus. It waits one frame, so that the field's typed
    /// value is applied first.
    deferred: Option<actions::Action>,
    /// Whether the current drag was cancelled. Its edits are ignored until the button is released.
    is_drag_cancelled: bool,
}

impl Panels {
    /// Lays out the whole window. `picture` is the 3D view.
    pub fn show(&mut self, ui: &mut Ui, editor: &Editor, picture: TextureId, status: &Status) -> Vec<Request> {
        let mut requests = Requests::default();
        self.inspector.follow(editor);
        let dropped: Vec<_> =
            ui.input(|input| input.raw.dropped_files.iter().map(|file| file.path().to_owned()).collect());
        // End text input now, so that the focused field applies its value in this pass, before a dropped file or
        // quitting can replace the thing that it edits.
        let is_closing = std::mem::take(&mut self.is_closing);
        if is_closing || !dropped.is_empty() {
            ui.memory_mut(egui::Memory::stop_text_input);
        }
        self.pointer.read_keys(ui);
        actions::read_keys(ui, editor, status, self, &mut requests);
        if self.dialog.is_none() {
            clipboard::read_events(ui, editor, &mut requests);
        }

        // As the window gets smaller, its panels are hidden one by one. The 3D view always stays.
        let room = ui.max_rect().size();
        let [outline, inspector, timeline] = self.preferences.panel_sizes;
        let board = editor.wanted_comparison();
        let has_sides = !self.preferences.hides_panels && board.is_none();
        if room.x >= 420.0 && room.y >= 160.0 {
            Panel::top("menu").frame(theme::bar(5)).show(ui, |ui| menu::show(ui, editor, self, &mut requests));
            Panel::bottom("status")
                .frame(theme::bar(2))
                .show(ui, |ui| status::show(ui, editor, status, self, &mut requests));
        }
        if board.is_some() && room.y >= 380.0 {
            Panel::bottom("ruler").frame(theme::bar(5)).resizable(false).show(ui, |ui| {
                transport::show(ui, editor, &mut self.timeline, &mut requests);
                timeline::ruler_alone(ui, editor, &mut requests);
            });
        } else if (room.x >= 420.0 && room.y >= 380.0) || editor.drafted_subject().is_some() {
            let panel = Panel::bottom("timeline").frame(theme::bar(5)).resizable(true);
            let least = self.timeline.least_height(ui, editor).min(room.y * 0.55);
            let shown = panel.default_size(timeline).size_range(least..=room.y * 0.7).show(ui, |ui| {
                transport::show(ui, editor, &mut self.timeline, &mut requests);
                match editor.drafted_subject() {
                    Some(subject) => self.draft_films.show(ui, subject, editor, &mut requests),
                    None => self.timeline.show(ui, editor, &mut self.dialog, &mut requests),
                }
            });
            self.preferences.panel_sizes[2] = shown.response.rect.height();
        }
        if room.x >= 640.0 && room.y >= 380.0 && has_sides {
            let panel = Panel::right("inspector").frame(theme::bar(6)).default_size(inspector);
            let shown =
                panel.size_range(304.0..=room.x * 0.5).show(ui, |ui| self.inspector.show(ui, editor, &mut requests));
            self.preferences.panel_sizes[1] = shown.response.rect.width();
        }
        if room.x >= 900.0 && room.y >= 380.0 && has_sides {
            let panel = Panel::left("outline").frame(theme::bar(6)).default_size(outline);
            let shown =
                panel.size_range(120.0..=room.x * 0.3).show(ui, |ui| outline::show(ui, editor, self, &mut requests));
            self.preferences.panel_sizes[0] = shown.response.rect.width();
        }
        let view = match board {
            None => CentralPanel::no_frame().show(ui, |ui| viewport::show(ui, editor, picture, self, &mut requests)),
            Some(state) => CentralPanel::no_frame().frame(theme::bar(6)).show(ui, |ui| {
                board::show(ui, editor, state.players, &mut self.board, &mut requests);
            }),
        };
        banner::show(ui, view.response.rect, editor, status, &mut requests);
        dialogs::notice(ui, view.response.rect, editor, &mut requests);
        dialogs::show(ui, editor, status, &mut self.dialog, &mut requests);
        if let Some(complaint) = widgets::take_complaint(ui) {
            requests.edit(Command::Remark(complaint.into()));
        }
        if !dropped.is_empty() {
            requests.ask(Request::Open(dropped));
        }
        if is_closing {
            actions::Action::Quit.perform(ui.ctx(), editor, self, &mut requests);
        }
        self.bracket_drag(ui, editor, requests.0)
    }

    /// Has some of the panels' small pictures drawn by `draw`, and returns whether any was missing or out of date.
    pub fn refresh_pictures(
        &mut self,
        context: &egui::Context,
        editor: &Editor,
        mut draw: impl FnMut(&Frame) -> Option<Picture>,
    ) -> bool {
        self.timeline.thumbnails.refresh(context, editor.document(), &mut draw)
            | self.board.refresh(context, editor, &mut draw)
            | self.draft_films.refresh(context, editor, draw)
    }

    pub fn forget_pictures(&mut self) {
        (self.timeline.thumbnails, self.draft_films, self.board) = Default::default();
    }

    pub fn is_flying(&self) -> bool {
        self.pointer.is_flying()
    }

    /// The gizmo's handle that is held, or under the pointer.
    pub fn lit_handle(&self) -> Option<Handle> {
        self.pointer.lit
    }

    /// Wraps the edits of one drag, on any control, in `Begin` and `Commit`, so that they become one undo step.
    fn bracket_drag(&mut self, ui: &Ui, editor: &Editor, mut requests: Vec<Request>) -> Vec<Request> {
        let is_edit = |request: &Request| matches!(request, Request::Edit(Command::Edit(_)));
        let is_held = ui.input(|input| input.pointer.primary_down());
        if self.is_drag_cancelled {
            requests.retain(|request| !is_edit(request));
            self.is_drag_cancelled = is_held;
        } else if editor.history.is_in_gesture() {
            requests.extend((!is_held).then_some(Request::Edit(Command::Commit)));
        } else if let Some(first) =
            requests.iter().position(is_edit).filter(|_| is_held && ui.ctx().dragged_id().is_some())
        {
            requests.insert(first, Request::Edit(Command::Begin));
        }
        requests
    }

    /// Resets the panel state that referred to the previously open files.
    pub fn reset(&mut self, editor: &Editor) {
        self.inspector.reset(editor);
        self.timeline = timeline::Timeline::default();
        self.pointer = pointer::Pointer::default();
    }
}

#[cfg(test)]
mod tests;
