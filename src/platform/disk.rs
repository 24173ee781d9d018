//! Writing files, and reading the paths that people type.

use std::fs;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;

/// Writes a file whole or not at all: after any failure, what was there before is untouched.
pub fn write_whole(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    // The rename that makes this atomic would otherwise replace a link, and ignore a read-only flag.
    let path = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    if let Ok(existing) = fs::metadata(&path) {
        if existing.is_dir() {
            return Err(io::Error::new(io::ErrorKind::IsADirectory, "it is a folder"));
        } else if existing.permissions().readonly() {
            return Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is read-only"));
        } else if !existing.is_file() {
            return write(&mut fs::File::create(&path)?);
        }
    }
    let mut file = BufWriter::new(AtomicWriteFile::open(&path)?);
    write(&mut file)?;
    file.into_inner()?.commit()
}

/// [`write_whole`], after making any folders that `file` needs.
pub fn write_anywhere(file: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    file.parent().map_or(Ok(()), fs::create_dir_all)?;
    write_whole(file, write)
}

pub fn write_bytes(file: &Path, bytes: impl AsRef<[u8]>) -> io::Result<()> {
    write_anywhere(file, |out| out.write_all(bytes.as_ref()))
}

/// In lower case.
pub fn extension(file: &Path) -> String {
    file.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

pub fn is_same_file(a: &Path, b: &Path) -> bool {
    a == b || a.canonicalize().is_ok_and(|a| b.canonicalize().is_ok_and(|b| a == b))
}

/// A path as it was typed or pasted: perhaps in quotes, as a `file://` address, or starting with `~`.
pub fn typed_path(text: &str) -> PathBuf {
    let text = text.trim();
    let text = ['"', '\''].iter().find_map(|&quote| text.strip_prefix(quote)?.strip_suffix(quote)).unwrap_or(text);
    if let Some(address) = text.strip_prefix("file://") {
        let address = if cfg!(windows) { address.trim_start_matches('/') } else { address };
        return percent_encoding::percent_decode_str(address).decode_utf8_lossy().into_owned().into();
    }
    match (text.strip_prefix("~/"), std::env::home_dir()) {
        (Some(rest), Some(home)) => home.join(rest),
        // In full, so that a message about it says where it was looked for.
        _ => std::path::absolute(text).unwrap_or_else(|_| text.into()),
    }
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
        let (real, link) = (folder.path().join("real.json"), folder.path().join("link.json"));
        fs::write(&real, "old").unwrap();
        std::os::unix::fs::symlink(&real, &link).unwrap();
        write_whole(&link, |out| out.write_all(b"new")).unwrap();
        assert_eq!(fs::read_to_string(&real).unwrap(), "new");
    }

    #[cfg(unix)]
    #[test]
    fn typed_paths_may_be_quoted_addresses_or_from_home() {
        for typed in [" /a b/c.spl\n", "\"/a b/c.spl\"", "'/a b/c.spl'", "file:///a%20b/c.spl"] {
            assert_eq!(typed_path(typed), Path::new("/a b/c.spl"), "{typed}");
        }
        assert_eq!(typed_path("~/c.spl"), std::env::home_dir().unwrap().join("c.spl"));
    }
}
