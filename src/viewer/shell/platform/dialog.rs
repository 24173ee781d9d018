//! Shows the system's file dialogs without blocking the caller. The answer arrives through a callback.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use rfd::AsyncFileDialog;
use winit::window::Window;

pub enum Answer {
    Chosen(Vec<PathBuf>),
    Cancelled,
    /// No dialog appeared, as on Linux without a desktop portal or zenity.
    Unavailable,
}

/// `rfd` gives the same answer for a dialog that never appeared and for one that was cancelled. No user cancels within
/// this time, so a quicker answer means that there was no dialog.
const NEVER_SHOWN: Duration = Duration::from_millis(600);

fn await_on_thread(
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

/// A dialog that starts in the folder of `file`. It stays in front of `parent`, and keeps input from reaching it.
fn beside(file: &Path, parent: Option<&Window>, title: &str) -> AsyncFileDialog {
    let dialog = parent.into_iter().fold(AsyncFileDialog::new().set_title(title), AsyncFileDialog::set_parent);
    let folder = std::path::absolute(file).ok().and_then(|file| Some(file.parent()?.to_owned()));
    folder.into_iter().fold(dialog, AsyncFileDialog::set_directory)
}

/// Asks for files, starting in the folder of `near`. Those with `extensions` are offered first.
pub fn open(
    parent: Option<&Window>,
    title: &str,
    near: &Path,
    extensions: &[String],
    answer: impl FnOnce(Answer) + Send + 'static,
) {
    let mut dialog = beside(near, parent, title);
    // On macOS, `rfd` merges all filters into one list, where "*" matches nothing. Only a dialog with no filter lets
    // the user pick a file with another extension.
    if !cfg!(target_os = "macos") {
        dialog = dialog.add_filter("Files that flyrail opens", extensions).add_filter("All files", &["*"]);
    }
    await_on_thread(dialog.pick_files(), answer);
}

/// Asks where to save. If the user picks an existing file, the dialog itself asks whether to replace it.
pub fn save(parent: Option<&Window>, title: &str, suggested: &Path, answer: impl FnOnce(Answer) + Send + 'static) {
    let chosen = beside(suggested, parent, title)
        .set_file_name(suggested.file_name().unwrap_or_default().to_string_lossy())
        .save_file();
    await_on_thread(async move { chosen.await.map(|file| vec![file]) }, answer);
}
