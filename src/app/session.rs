//! Does what the panels ask: edits, and opening and saving files. It knows no window.

use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::diagnostic::{Blocked, printable};
use crate::document::{Batch, Part};
use crate::editor::{Command, Editor, Notice, ViewKind};
use crate::jobs::background::Loading;
use crate::jobs::load::{self, LoadOptions};
use crate::jobs::{Launch, save};
use crate::platform::dialog::{self, Answer};
use crate::platform::disk;
use crate::ui::{Dialog, Panels, Purpose, Request, Status};

/// Starts a file dialog near a file. Its answer comes later, through [`Session::answer`].
pub type Browse = Box<dyn Fn(Purpose, &Path)>;

pub fn system_dialogs(send: impl Fn((Purpose, Answer)) + Clone + Send + 'static) -> Browse {
    Box::new(move |purpose, near| {
        let send = send.clone();
        let answer = move |answer| send((purpose, answer));
        match purpose {
            Purpose::Open => {
                dialog::open(near, &["json", "JSON", "spl", "SPL", "glb", "GLB", "gltf", "GLTF", "obj", "OBJ"], answer)
            }
            Purpose::Save(_) => dialog::save(near, answer),
        }
    })
}

pub struct Session {
    pub editor: Editor,
    pub panels: Panels,
    pub status: Status,
    pub is_over: bool,
    options: LoadOptions,
    browse: Browse,
    is_browsing: bool,
    /// Offered again, so that a slip in a long path costs little.
    last_typed: String,
    /// The load under way, and whether the user has agreed to lose what it replaces.
    loading: Option<(Loading, bool)>,
    /// The view that the command line asked for, which holds once its levels have loaded.
    launch_view: Option<ViewKind>,
}

impl Session {
    pub fn new(launch: Launch, browse: Browse) -> Result<Self, String> {
        let mut editor =
            Editor::new(load::document(launch.batch, launch.options).map_err(|blocked| blocked.to_string())?);
        (editor.view, editor.notice) = (launch.view.unwrap_or(editor.view), launch.notice);
        let resolved = |time| editor.document.path().map_or(0.0, |path| path.sample(time).time_seconds);
        editor.apply(launch.paused_at.map(resolved).map_or(Command::TogglePlay, Command::Seek));
        Ok(Self {
            editor,
            panels: Panels::default(),
            status: Status::default(),
            is_over: false,
            options: launch.options,
            browse,
            is_browsing: false,
            last_typed: String::new(),
            loading: (!launch.levels.is_empty()).then(|| (Loading::start(launch.levels, launch.options), false)),
            launch_view: launch.view,
        })
    }

    /// The names of the user's files and of the path, with a mark on each that has unsaved edits.
    pub fn title(&self) -> String {
        let document = &self.editor.document;
        let split = Some(document.split()).filter(|split| split.file.is_some());
        let names = [
            document.active().map(|path| (&path.name, path.is_unsaved())),
            split.map(|split| (&split.name, split.is_unsaved())),
        ];
        let names = names.into_iter().flatten().chain(document.levels().iter().map(|level| (&level.name, false)));
        let names = names.map(|(name, is_unsaved)| printable(name) + if is_unsaved { "*" } else { "" });
        format!("{} - flyrail", names.collect::<Vec<_>>().join(" + "))
    }

    /// Opens what has loaded, waiting up to `patience` for it, and updates the progress. Says whether a load goes on.
    pub fn follow_loading(&mut self, patience: Duration) -> bool {
        if let Some(result) = self.loading.as_ref().and_then(|(loading, _)| loading.finish(patience))
            && let Some((loading, is_confirmed)) = self.loading.take()
        {
            self.open(result, Request::Open(loading.files.clone()), is_confirmed);
            self.editor.view = self.launch_view.take().unwrap_or(self.editor.view);
        }
        self.status.loading = self.loading.as_ref().map(|(loading, _)| {
            let names = loading.files.iter().map(|file| file.file_name().unwrap_or_default().to_string_lossy());
            (printable(&names.collect::<Vec<_>>().join(", ")), loading.share())
        });
        self.loading.is_some()
    }

    /// Says whether there were any.
    pub fn handle_all(&mut self, requests: Vec<Request>) -> bool {
        let has_any = !requests.is_empty();
        requests.into_iter().for_each(|request| self.handle(request));
        has_any
    }

    pub fn handle(&mut self, request: Request) {
        let (request, is_confirmed) = match request {
            Request::Confirmed(request) => (*request, true),
            request => (request, false),
        };
        self.status.message = None;
        match request {
            Request::Edit(command) => self.editor.apply(command),
            Request::Browse(Purpose::Save(Part::Rail)) if self.editor.document.rail().is_none() => {
                self.status.message = Some("No rail is open, so there is none to save.".to_owned());
            }
            Request::Browse(purpose) => {
                if !std::mem::replace(&mut self.is_browsing, true) {
                    let part = if let Purpose::Save(part) = purpose { part } else { Part::Rail };
                    (self.browse)(purpose, &save::suggestion(&self.editor.document, part));
                }
            }
            Request::Type(purpose) => self.ask_for_path(purpose, None),
            Request::Typed(Purpose::Open, text) => {
                self.handle(Request::Open(vec![disk::typed_path(&text)]));
                self.last_typed = text;
            }
            Request::Typed(Purpose::Save(part), text) => {
                let file = disk::typed_path(&text);
                let replaces = file.is_file();
                self.save(part, file, replaces, false);
            }
            Request::Open(files) => {
                (self.loading, self.launch_view) = (Some((Loading::start(files, self.options), is_confirmed)), None);
                // Most files take less than this, and then no progress bar flashes by.
                self.follow_loading(Duration::from_millis(60));
            }
            Request::CancelLoading => self.loading = None,
            Request::OpenExample(example) => {
                self.open(load::example(example, LoadOptions::default()), request, is_confirmed)
            }
            Request::Save(part, file) => self.save(part, file, false, is_confirmed),
            Request::Quit => self.is_over = is_confirmed || !self.asks_before_losing(None, request),
            Request::Confirmed(_) => self.handle(request),
        }
    }

    /// Takes the answer of the system's dialog.
    pub fn answer(&mut self, purpose: Purpose, answer: Answer) {
        self.is_browsing = false;
        match (purpose, answer) {
            (Purpose::Open, Answer::Chosen(files)) => self.handle(Request::Open(files)),
            (Purpose::Save(part), Answer::Chosen(files)) => {
                files.into_iter().for_each(|file| self.handle(Request::Save(part, file)))
            }
            (_, Answer::Cancelled) => {}
            (_, Answer::Unavailable) => {
                self.ask_for_path(purpose, Some("This desktop has no file dialog, so type or paste the file's path."));
            }
        }
    }

    /// For when the window cannot go on: saves each edited file under a new name, and says where.
    pub fn rescue(&mut self) -> String {
        let document = &mut self.editor.document;
        let mut told = String::new();
        for index in 0..document.paths().len() {
            if document.paths()[index].is_unsaved() {
                document.activate(index);
                told += &save::rescue(document, Part::Rail);
            }
        }
        if document.split().is_unsaved() {
            told += &save::rescue(document, Part::Split);
        }
        told
    }

    fn ask_for_path(&mut self, purpose: Purpose, note: Option<&str>) {
        let text = match purpose {
            Purpose::Open => self.last_typed.clone(),
            Purpose::Save(part) => save::suggestion(&self.editor.document, part).to_string_lossy().into_owned(),
        };
        self.panels.dialog = Some(Dialog::Typing { purpose, text, note: note.map(str::to_owned) });
    }

    /// Asks first if `request` would lose edits, by opening `batch` or by quitting. Says whether it asked.
    fn asks_before_losing(&mut self, batch: Option<&Batch>, request: Request) -> bool {
        let unsaved = self.editor.document.unsaved(batch);
        let Some(&(part, _)) = unsaved.first() else { return false };
        let names = unsaved.iter().map(|(_, name)| printable(name)).collect::<Vec<_>>().join(" and ");
        let answers = vec![
            ("Save As…", Request::Browse(Purpose::Save(part))),
            ("Discard", Request::Confirmed(Box::new(request))),
        ];
        let detail = format!("There are changes to {names} that are not saved.");
        self.panels.dialog = Some(Dialog::Question { title: "Save your changes?", detail, answers });
        true
    }

    fn open(&mut self, loaded: Result<Batch, Blocked>, request: Request, is_confirmed: bool) {
        match loaded {
            Ok(batch) if !is_confirmed && self.asks_before_losing(Some(&batch), request) => {}
            Ok(batch) => {
                self.editor.notice = None;
                self.editor.open(batch);
                self.panels.reset(&self.editor);
            }
            Err(blocked) => self.editor.notice = Some(Notice::not_opened(&blocked)),
        }
    }

    /// `replaces` is for a file that exists, and that no dialog has yet asked about.
    fn save(&mut self, part: Part, file: PathBuf, replaces: bool, is_confirmed: bool) {
        let name = printable(&file.to_string_lossy());
        let document = &self.editor.document;
        let is_blocked = part == Part::Split && document.evaluate_split(0.0, self.editor.display.screen).is_err();
        let doubts = [
            (replaces, format!("{name} exists, and will be replaced.")),
            (document.has_comments(part), "The comments of the original are not saved.".to_owned()),
            (is_blocked, "This split has an error, and shows no views.".to_owned()),
        ];
        let detail = doubts.into_iter().filter(|doubt| doubt.0).map(|doubt| doubt.1).collect::<Vec<_>>().join(" ");
        if !is_confirmed && !detail.is_empty() {
            let answers = vec![("Save", Request::Confirmed(Box::new(Request::Save(part, file))))];
            self.panels.dialog = Some(Dialog::Question { title: "Save anyway?", detail, answers });
            return;
        }
        match save::save(&mut self.editor.document, part, &file) {
            Ok(()) => (self.status.message, self.editor.notice) = (Some(format!("Saved {name}")), None),
            Err(error) => {
                let detail =
                    format!("{name}: {error}\nYour changes are still here, and any file of that name is as it was.");
                self.editor.notice = Some(Notice { title: "The file was not saved".to_owned(), detail });
            }
        }
    }
}

#[cfg(test)]
mod tests;
