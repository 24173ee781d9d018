//! File system helpers: atomic writes, and detecting that a file has changed.

pub mod file_names;
pub mod progress;
mod unfinished;

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, PoisonError};
use std::time::SystemTime;
use std::{fs, process};

use tempfile::TempPath;

use crate::viewer::document::FileVersion;
use unfinished::Unfinished;

/// The prefix of a file's temporary name while it is being written. No file of the user's has such a name.
const UNFINISHED: &str = ".flyrail-unfinished-";

/// A file's new content, which has been written beside it. Dropping this removes the content again.
pub struct WrittenAside {
    /// This is `None` for a device or a pipe, which has been written directly.
    unfinished: Option<TempPath>,
    path: PathBuf,
    /// The lock on this keeps other processes from taking the content for what a killed process has left.
    _locked: Option<fs::File>,
}

impl WrittenAside {
    /// Replaces the file with its new content, in one step.
    pub fn move_into_place(mut self) -> io::Result<()> {
        let Some(unfinished) = &mut self.unfinished else { return Ok(()) };
        fs::rename(&*unfinished, &self.path)?;
        unfinished.disable_cleanup(true);
        // The rename is only durable once the folder has been synced. Not every system supports that, so errors are
        // ignored.
        _ = fs::File::open(self.path.parent().unwrap_or(&self.path)).and_then(|folder| folder.sync_all());
        Ok(())
    }
}

/// Writes a file whole or not at all: after any failure, what was there before is untouched.
pub fn write_whole(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    write_aside(path, write)?.move_into_place()
}

/// Writes the new content of the file at `path` beside it, and leaves the file itself as it is.
pub fn write_aside(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<WrittenAside> {
    static WRITES: AtomicU64 = AtomicU64::new(0);
    // The rename that makes this atomic would otherwise replace a link, and ignore a read-only flag.
    let existing = fs::metadata(path).ok();
    match &existing {
        Some(existing) if existing.is_dir() => {
            return Err(io::Error::new(io::ErrorKind::IsADirectory, "it is a folder"));
        }
        Some(existing) if existing.permissions().readonly() => {
            return Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is read-only"));
        }
        Some(existing) if !existing.is_file() => {
            write(&mut fs::File::create(path)?)?;
            return Ok(WrittenAside { unfinished: None, path: path.to_owned(), _locked: None });
        }
        Some(_) | None => {}
    }
    let path = link_target(path)?;
    let folder = path.parent().unwrap_or(&path);
    clear_unfinished_once(folder);

    // The prefix lets the files that a killed process leaves be identified and removed.
    let unfinished = folder.join(format!("{UNFINISHED}{}-{}", process::id(), WRITES.fetch_add(1, Ordering::Relaxed)));
    let mut file = BufWriter::new(Unfinished::open(&unfinished)?);
    let locked = file.get_ref().try_clone()?;
    _ = locked.try_lock();
    for existing in existing.iter() {
        take_over_access(&locked, existing);
    }
    write(&mut file)?;
    file.into_inner()?.commit()?;
    Ok(WrittenAside { unfinished: Some(TempPath::try_from_path(unfinished)?), path, _locked: Some(locked) })
}

/// Gives `file` the owner and the permissions of the one that it replaces, as far as the system allows.
fn take_over_access(file: &fs::File, existing: &fs::Metadata) {
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        _ = fchown(file, Some(existing.uid()), Some(existing.gid()))
            .or_else(|_| fchown(file, None, Some(existing.gid())));
    }
    _ = file.set_permissions(existing.permissions());
}

/// Follows any symbolic links from `path`, and returns the absolute file path of the target, which need not exist yet.
pub fn link_target(path: &Path) -> io::Result<PathBuf> {
    /// The longest chain of links that is followed. Linux has the same limit.
    const MOST_LINKS: usize = 40;
    let mut path = std::path::absolute(path)?;
    for _ in 0..MOST_LINKS {
        match fs::read_link(&path) {
            Ok(target) => path = path.parent().unwrap_or(&path).join(target),
            Err(_) => return Ok(path),
        }
    }
    Err(io::Error::other("it is a link that leads round in a circle"))
}

/// Removes the half-written files that killed processes have left in `folder`. A file that is still being written is
/// locked, and is left alone.
pub fn clear_unfinished(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        if entry.file_name().to_string_lossy().contains(UNFINISHED)
            && entry.file_type().is_ok_and(|kind| kind.is_file())
            && fs::File::open(entry.path()).is_ok_and(|file| file.try_lock().is_ok())
        {
            _ = fs::remove_file(entry.path());
        }
    }
}

/// Calls [`clear_unfinished`], unless the previous write was to the same folder. Listing the folder again for each
/// picture of a long sequence would take quadratic time.
fn clear_unfinished_once(folder: &Path) {
    static LAST_FOLDER: Mutex<PathBuf> = Mutex::new(PathBuf::new());
    let mut last = LAST_FOLDER.lock().unwrap_or_else(PoisonError::into_inner);
    if *last != folder {
        folder.clone_into(&mut last);
        clear_unfinished(folder);
    }
}

/// Creates any folders that `file` needs, and then calls [`write_whole`].
pub fn write_anywhere(file: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    file.parent().map_or(Ok(()), fs::create_dir_all)?;
    write_whole(file, write)
}

pub fn write_bytes(file: &Path, bytes: impl AsRef<[u8]>) -> io::Result<()> {
    write_anywhere(file, |out| out.write_all(bytes.as_ref()))
}

/// Returns the file's extension in lower case, or an empty string if it has none.
pub fn extension(file: &Path) -> String {
    file.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

pub fn is_same_file(a: &Path, b: &Path) -> bool {
    a == b || a.canonicalize().is_ok_and(|a| b.canonicalize().is_ok_and(|b| a == b))
}

/// Records the file's current size and modification time. Call this before reading the file, so that a change made
/// during the read is still detected.
pub fn version(file: &Path) -> FileVersion {
    let stamp = file.metadata().ok().filter(|metadata| metadata.is_file()).map(|metadata| {
        let modified = metadata.modified().ok().and_then(|time| time.duration_since(SystemTime::UNIX_EPOCH).ok());
        format!("{}@{}", metadata.len(), modified.unwrap_or_default().as_nanos())
    });
    FileVersion { file: file.to_owned(), stamp }
}

/// A file's name without any of its extensions.
pub fn bare_name(name: &str) -> &str {
    name.split('.').find(|part| !part.trim().is_empty()).unwrap_or(name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failed_write_leaves_the_old_file_and_nothing_else() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a.json");
        fs::write(&path, "old").unwrap();
        let result = write_whole(&path, |out| out.write_all(&[b'x'; 100_000]).and(Err(io::Error::other("disk full"))));
        assert_eq!(result.unwrap_err().to_string(), "disk full");
        assert_eq!(fs::read_to_string(&path).unwrap(), "old");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }

    #[test]
    fn a_read_only_file_is_not_replaced() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a.json");
        fs::write(&path, "old").unwrap();
        let mut permissions = fs::metadata(&path).unwrap().permissions();
        permissions.set_readonly(true);
        fs::set_permissions(&path, permissions).unwrap();
        assert_eq!(write_whole(&path, |out| out.write_all(b"new")).unwrap_err().to_string(), "it is read-only");
        assert_eq!(fs::read_to_string(&path).unwrap(), "old");
    }

    #[cfg(unix)]
    #[test]
    fn a_link_is_written_through() {
        let folder = tempfile::tempdir().unwrap();
        let real = folder.path().join("real.json");
        let link = folder.path().join("link.json");
        fs::write(&real, "old").unwrap();
        std::os::unix::fs::symlink(&real, &link).unwrap();
        write_whole(&link, |out| out.write_all(b"new")).unwrap();
        assert_eq!(fs::read_to_string(&real).unwrap(), "new");

        let far = folder.path().join("far.json");
        fs::remove_file(&real).and(std::os::unix::fs::symlink("link.json", &far)).unwrap();
        write_whole(&far, |out| out.write_all(b"again")).unwrap();
        assert!(far.is_symlink(), "links whose target is gone stay links");
        assert!(link.is_symlink(), "links whose target is gone stay links");
        assert_eq!(fs::read_to_string(&real).unwrap(), "again");
    }

    #[cfg(unix)]
    #[test]
    fn a_replaced_file_keeps_its_permissions() {
        use std::os::unix::fs::PermissionsExt;
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a.json");
        fs::write(&path, "old").and(fs::set_permissions(&path, fs::Permissions::from_mode(0o660))).unwrap();
        write_bytes(&path, "new").unwrap();
        assert_eq!(path.metadata().unwrap().permissions().mode() & 0o777, 0o660);
    }

    #[test]
    fn the_next_write_clears_what_a_kill_left_but_no_users_file_and_no_write_under_way() {
        let folder = tempfile::tempdir().unwrap();
        let names =
            [".flyrail-unfinished-1-0", "..flyrail-unfinished-1-1.aB3xYz", ".flyrail-unfinished-2-0", ".a.json.backup"];
        let files = names.map(|name| folder.path().join(name));
        for file in files.iter() {
            fs::write(file, "half").unwrap();
        }
        let under_way = fs::File::open(&files[2]).unwrap();
        under_way.lock().unwrap();
        write_bytes(&folder.path().join("a.json"), "new").unwrap();
        assert_eq!(files.map(|file| file.exists()), [false, false, true, true]);
    }
}
