//! The panels. Each reads the editor and returns requests; none changes anything itself.

mod actions;
mod banner;
mod curves;
mod dialogs;
mod level_panel;
mod menu;
mod outline;
mod path_panel;
mod split_diagram;
mod split_panel;
mod status;
pub mod theme;
mod timeline;
mod transport;
mod viewport;
mod widgets;

use std::path::PathBuf;

use egui::{CentralPanel, Panel, ScrollArea, TextureId, Ui};

use crate::document::Part;
use crate::document::examples::Example;
use crate::editor::{Command, Editor, ViewKind};

pub use dialogs::Dialog;
pub use status::Status;

/// What a file is being chosen for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    Open,
    Save(Part),
}

/// What the user has asked for.
#[derive(Clone, Debug, PartialEq)]
pub enum Request {
    Edit(Command),
    /// Choose a file in the system's dialog.
    Browse(Purpose),
    /// Choose a file by typing its path.
    Type(Purpose),
    Typed(Purpose, String),
    Open(Vec<PathBuf>),
    OpenExample(&'static Example),
    CancelLoading,
    Save(Part, PathBuf),
    Quit,
    /// The user has been told what the request would lose, and wants it anyway.
    Confirmed(Box<Request>),
}

/// The requests of one frame.
#[derive(Default)]
struct Requests(Vec<Request>);

impl Requests {
    fn ask(&mut self, request: Request) {
        self.0.push(request);
    }

    fn edit(&mut self, command: Command) {
        self.0.push(Request::Edit(command));
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Tab {
    #[default]
    Path,
    Split,
    Level,
}

/// What the panels remember between frames.
#[derive(Default)]
pub struct Panels {
    pub dialog: Option<Dialog>,
    tab: Tab,
    /// The index of the player whose settings are shown.
    player: usize,
    /// The index of the level whose settings are shown.
    level: usize,
    is_loading: bool,
    timeline: timeline::Timeline,
    /// The view and selection that the tab last followed.
    followed: Option<(ViewKind, Option<usize>)>,
}

impl Panels {
    /// Lays out the whole window. `picture` is the 3D view.
    pub fn show(&mut self, ui: &mut Ui, editor: &Editor, picture: TextureId, status: &Status) -> Vec<Request> {
        let mut requests = Requests::default();
        self.follow(editor);
        self.is_loading = status.loading.is_some();
        actions::read_keys(ui, editor, self, &mut requests);
        let dropped: Vec<_> =
            ui.input(|input| input.raw.dropped_files.iter().map(|file| file.path().to_owned()).collect());
        if !dropped.is_empty() {
            requests.ask(Request::Open(dropped));
        }

        // A small window gives up its panels one by one, and keeps the view.
        let room = ui.max_rect().size();
        if room.x >= 420.0 && room.y >= 160.0 {
            Panel::top("menu").frame(theme::bar(5)).show(ui, |ui| menu::show(ui, editor, self, &mut requests));
            Panel::bottom("status")
                .frame(theme::bar(2))
                .show(ui, |ui| status::show(ui, editor, status, self, &mut requests));
        }
        if room.x >= 420.0 && room.y >= 380.0 {
            let panel = Panel::bottom("timeline").frame(theme::bar(5)).resizable(true);
            panel.default_size(176.0).size_range(140.0..=room.y * 0.5).show(ui, |ui| {
                transport::show(ui, editor, &mut self.timeline, &mut requests);
                self.timeline.show(ui, editor, &mut requests);
            });
        }
        if room.x >= 640.0 && room.y >= 380.0 {
            let panel = Panel::right("inspector").frame(theme::bar(6)).default_size(304.0);
            panel.size_range(304.0..=room.x * 0.5).show(ui, |ui| self.inspector(ui, editor, &mut requests));
        }
        if room.x >= 900.0 && room.y >= 380.0 {
            let panel = Panel::left("outline").frame(theme::bar(6)).default_size(176.0);
            panel.size_range(120.0..=room.x * 0.3).show(ui, |ui| outline::show(ui, editor, self, &mut requests));
        }
        let view = CentralPanel::no_frame().show(ui, |ui| viewport::show(ui, editor, picture, self, &mut requests));
        banner::show(ui, view.response.rect, editor, status, &mut requests);
        dialogs::notice(ui, view.response.rect, editor, &mut requests);
        dialogs::show(ui, &mut self.dialog, &mut requests);
        requests.0
    }

    /// Forgets what belonged to the files that were open before.
    pub fn reset(&mut self, editor: &Editor) {
        (self.player, self.timeline, self.followed) = Default::default();
        self.level = editor.document.levels().len().saturating_sub(1);
    }

    /// The inspector turns to what the user has just turned to.
    fn follow(&mut self, editor: &Editor) {
        match self.followed.replace((editor.view, editor.selection)) {
            Some((view, selection)) if view == editor.view => {
                if editor.selection.is_some() && editor.selection != selection && view != ViewKind::Split {
                    self.tab = Tab::Path;
                }
            }
            // Framing a level goes to Orbit, and its tab stays.
            Some(_) if self.tab == Tab::Level && editor.view == ViewKind::Orbit => {}
            _ if !editor.document.has_camera() && editor.view != ViewKind::Split => self.tab = Tab::Level,
            _ => self.tab = if editor.view == ViewKind::Split { Tab::Split } else { Tab::Path },
        }
    }

    fn show_player(&mut self, index: usize) {
        (self.tab, self.player) = (Tab::Split, index);
    }

    fn inspector(&mut self, ui: &mut Ui, editor: &Editor, requests: &mut Requests) {
        let levels = editor.document.levels().len();
        self.level = self.level.min(levels.saturating_sub(1));
        if levels == 0 && self.tab == Tab::Level {
            self.tab = Tab::Path;
        }
        let tabs = &[(Tab::Path, "Path"), (Tab::Split, "Split"), (Tab::Level, "Level")][..2 + levels.min(1)];
        ui.columns(tabs.len(), |columns| {
            for (ui, &(tab, name)) in columns.iter_mut().zip(tabs) {
                if widgets::tab(ui, name, self.tab == tab).clicked() {
                    self.tab = tab;
                }
            }
        });
        ScrollArea::vertical().id_salt(self.tab as u8).auto_shrink(false).show(ui, |ui| match self.tab {
            Tab::Level => level_panel::show(ui, editor, self.level, requests),
            Tab::Path => path_panel::show(ui, editor, requests),
            Tab::Split => split_panel::show(ui, editor, &mut self.player, requests),
        });
    }
}

#[cfg(test)]
mod tests;
