//! Watches the open files, and wakes the event loop when one of them may have changed.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use notify::{Event, RecommendedWatcher, RecursiveMode, Watcher as _};

/// Wakes the event loop, from any thread.
pub type Wake = Arc<dyn Fn() + Send + Sync>;

#[derive(Default)]
struct Shared {
    files: Mutex<Vec<PathBuf>>,
    may_have_changed: AtomicBool,
}

/// Detects changes to files. It watches their folders, because editors often save by renaming a new file over the old
/// one.
pub struct Watcher {
    system: Option<RecommendedWatcher>,
    folders: HashSet<PathBuf>,
    shared: Arc<Shared>,
}

/// The absolute location of `file`, which need not exist. Symbolic links among its folders are resolved, but `file`
/// itself may still be a link.
fn resolved(file: &Path) -> Option<PathBuf> {
    let file = std::path::absolute(file).ok()?;
    file.ancestors().skip(1).find_map(|folder| Some(folder.canonicalize().ok()?.join(file.strip_prefix(folder).ok()?)))
}

impl Watcher {
    pub fn new(wake: Wake) -> Self {
        let shared = Arc::new(Shared::default());
        let own = Arc::clone(&shared);
        let on_event = move |event: notify::Result<Event>| {
            let files = own.files.lock().unwrap_or_else(PoisonError::into_inner);
            let is_ours = |path: &PathBuf| files.iter().any(|file| file.starts_with(path));
            let is_irrelevant =
                |event: Event| event.kind.is_access() || !(event.need_rescan() || event.paths.iter().any(is_ours));
            if !event.is_ok_and(is_irrelevant) && !own.may_have_changed.swap(true, Ordering::SeqCst) {
                wake();
            }
        };
        Self { system: notify::recommended_watcher(on_event).ok(), folders: HashSet::new(), shared }
    }

    /// Replaces the set of watched files with `files`. Returns false if the system cannot watch some of them, in which
    /// case the caller has to poll.
    pub fn watch<'a>(&mut self, files: impl Iterator<Item = &'a Path>) -> bool {
        let files: Vec<_> = files.flat_map(|file| [resolved(file), file.canonicalize().ok()]).flatten().collect();
        // If a file's folder is missing, watch the nearest ancestor that exists.
        let folders: HashSet<_> = files
            .iter()
            .filter_map(|file| file.ancestors().skip(1).find(|folder| folder.is_dir()))
            .map(Path::to_owned)
            .collect();
        *self.shared.files.lock().unwrap_or_else(PoisonError::into_inner) = files;
        let Some(system) = &mut self.system else { return folders.is_empty() };
        for folder in self.folders.difference(&folders) {
            _ = system.unwatch(folder);
        }
        // Folders that are already watched are registered again, because a folder loses its watch when it is replaced.
        let failures =
            folders.iter().filter(|folder| system.watch(folder, RecursiveMode::NonRecursive).is_err()).count();
        self.folders = folders;
        failures == 0
    }

    /// Returns whether any watched file may have changed since the last call.
    pub fn take_stirred(&self) -> bool {
        self.shared.may_have_changed.swap(false, Ordering::SeqCst)
    }
}
