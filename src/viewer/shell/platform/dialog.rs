//! The system's file dialogs, which never block the caller.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use rfd::AsyncFileDialog;

pub enum Answer {
    Chosen(Vec<PathBuf>),
    Cancelled,
    /// No dialog appeared, as on Linux without a desktop portal or zenity.
    Unavailable,
}

/// rfd gives the same answer for a missing dialog and a cancelled one, but nobody cancels this fast.
const NEVER_SHOWN: Duration = Duration::from_millis(600);

fn await_elsewhere(
    chosen: impl Future<Output = Option<Vec<rfd::FileHandle>>> + Send + 'static,
    answer: impl FnOnce(Answer) + Send + 'static,
) {
    let asked = Instant::now();
    std::thread::spawn(move || {
        answer(match pollster::block_on(chosen).filter(|files| !files.is_empty()) {
            Some(files) => Answer::Chosen(files.into_iter().map(PathBuf::from).collect()),
            None if asked.elapsed() < NEVER_SHOWN => Answer::Unavailable,
            None => Answer::Cancelled,
        });
    });
}

fn beside(file: &Path) -> AsyncFileDialog {
    let folder = std::path::absolute(file).ok().and_then(|file| Some(file.parent()?.to_owned()));
    folder.into_iter().fold(AsyncFileDialog::new(), AsyncFileDialog::set_directory)
}

/// Asks for files with any of `extensions`, starting in the folder of `near`.
pub fn open(near: &Path, extensions: &[String], answer: impl FnOnce(Answer) + Send + 'static) {
    let dialog = beside(near).add_filter("Files that flyrail opens", extensions).add_filter("All files", &["*"]);
    await_elsewhere(dialog.pick_files(), answer);
}

/// Asks where to save. The dialog itself asks before it gives a file that exists.
pub fn save(suggested: &Path, answer: impl FnOnce(Answer) + Send + 'static) {
    let chosen =
        beside(suggested).set_file_name(suggested.file_name().unwrap_or_default().to_string_lossy()).save_file();
    await_elsewhere(async move { chosen.await.map(|file| vec![file]) }, answer);
}
