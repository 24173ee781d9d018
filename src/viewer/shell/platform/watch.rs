//! Being told when files may have changed.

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
    is_stirred: AtomicBool,
}

/// It watches folders and not files, since an editor saves by renaming a new file over the old.
pub struct Watcher {
    system: Option<RecommendedWatcher>,
    folders: HashSet<PathBuf>,
    shared: Arc<Shared>,
}

/// Where `file` is or would be, through no link but perhaps itself.
fn resolved(file: &Path) -> Option<PathBuf> {
    let file = std::path::absolute(file).ok()?;
    file.ancestors().skip(1).find_map(|folder| Some(folder.canonicalize().ok()?.join(file.strip_prefix(folder).ok()?)))
}

impl Watcher {
    pub fn new(wake: Wake) -> Self {
        let shared = Arc::new(Shared::default());
        let own = Arc::clone(&shared);
        let hear = move |event: notify::Result<Event>| {
            let files = own.files.lock().unwrap_or_else(PoisonError::into_inner);
            let is_ours = |path: &PathBuf| files.iter().any(|file| file.starts_with(path));
            let is_idle =
                |event: Event| event.kind.is_access() || !(event.need_rescan() || event.paths.iter().any(is_ours));
            if !event.is_ok_and(is_idle) && !own.is_stirred.swap(true, Ordering::SeqCst) {
                wake();
            }
        };
        Self { system: notify::recommended_watcher(hear).ok(), folders: HashSet::new(), shared }
    }

    /// Watches these and no others. False if the system will not tell of some, which then have to be looked at.
    pub fn watch<'a>(&mut self, files: impl Iterator<Item = &'a Path>) -> bool {
        let files: Vec<_> = files.flat_map(|file| [resolved(file), file.canonicalize().ok()]).flatten().collect();
        // A folder that is gone is watched for from above.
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
        // Again for those that are watched already, since a folder that was replaced has lost its watch.
        let failures =
            folders.iter().filter(|folder| system.watch(folder, RecursiveMode::NonRecursive).is_err()).count();
        self.folders = folders;
        failures == 0
    }

    /// Whether anything has happened to the files since this was last asked.
    pub fn take_stirred(&self) -> bool {
        self.shared.is_stirred.swap(false, Ordering::SeqCst)
    }
}
