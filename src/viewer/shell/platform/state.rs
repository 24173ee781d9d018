//! Finds the user's state folder, and creates, locks and removes the recovery files in it.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use crate::viewer::files::disk::clear_unfinished;

/// The folder where flyrail keeps its state. Only Linux has a standard folder for state, so other systems use the
/// folder for local data.
pub fn folder() -> Option<PathBuf> {
    let folders = directories::BaseDirs::new()?;
    Some(folders.state_dir().unwrap_or(folders.data_local_dir()).join("flyrail"))
}

/// A recovery file that this process has locked. The system releases the lock when the process ends, even in a crash.
pub struct Slot {
    pub file: PathBuf,
    lock: File,
}

impl Slot {
    /// Reserves a new recovery file in the folder `state`. The file does not exist until it is first written.
    pub fn create(state: &Path) -> io::Result<Self> {
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_nanos();
        fs::create_dir_all(state.join("recovery"))?;
        Self::claim(state.join("recovery").join(format!("{now}-{}.json", std::process::id())))
    }

    fn claim(file: PathBuf) -> io::Result<Self> {
        // Windows cannot lock a file that is open only for appending.
        let lock = File::options().read(true).append(true).create(true).open(file.with_extension("lock"))?;
        // If the file system has no locks, carry on without one. Recovery matters more than keeping two windows' files
        // apart.
        match lock.try_lock() {
            Err(fs::TryLockError::WouldBlock) => Err(io::ErrorKind::WouldBlock.into()),
            _ => Ok(Self { file, lock }),
        }
    }

    /// Claims the newest recovery file whose process has ended.
    pub fn abandoned(state: &Path) -> Option<Self> {
        clear_unfinished(&state.join("recovery"));
        let files = fs::read_dir(state.join("recovery")).ok()?.flatten().map(|entry| entry.path());
        let mut files: Vec<_> =
            files.filter(|file| file.extension().is_some_and(|extension| extension == "json")).collect();
        files.sort_by_key(|file| age(file));
        files.into_iter().find_map(|file| Self::claim(file).ok())
    }

    pub fn remove(self) {
        _ = fs::remove_file(&self.file);
        drop(self.lock);
        _ = fs::remove_file(self.file.with_extension("lock"));
    }
}

/// How long ago `file` was written.
pub fn age(file: &Path) -> Duration {
    file.metadata()
        .and_then(|metadata| metadata.modified())
        .ok()
        .and_then(|time| time.elapsed().ok())
        .unwrap_or_default()
}
