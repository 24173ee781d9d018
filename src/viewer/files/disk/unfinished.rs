//! A file that is being written, and that takes the place of the real one only once it is whole.

/// On Linux the file has no name until it is committed, so that even a killed process leaves nothing behind.
#[cfg(target_os = "linux")]
pub use atomic_write_file::AtomicWriteFile as Unfinished;
#[cfg(not(target_os = "linux"))]
pub use named::Unfinished;

#[cfg(any(test, not(target_os = "linux")))]
mod named {
    use std::fs::File;
    use std::io::{self, Write};
    use std::path::Path;

    use tempfile::TempPath;

    /// A new file that is removed again unless it is committed.
    #[derive(Debug)]
    pub struct Unfinished {
        file: File,
        path: TempPath,
    }

    impl Unfinished {
        pub fn open(path: &Path) -> io::Result<Self> {
            Ok(Self { file: File::create_new(path)?, path: TempPath::try_from_path(path)? })
        }

        pub fn try_clone(&self) -> io::Result<File> {
            self.file.try_clone()
        }

        pub fn commit(mut self) -> io::Result<()> {
            let synced = self.file.sync_all();
            // On macOS, `sync_all` uses `F_FULLFSYNC`, which SMB shares and some other file systems do not support.
            #[cfg(unix)]
            let synced = synced.or_else(|_| rustix::fs::fsync(&self.file).map_err(io::Error::from));
            synced.map(|()| self.path.disable_cleanup(true))
        }
    }

    impl Write for Unfinished {
        fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
            self.file.write(bytes)
        }

        fn flush(&mut self) -> io::Result<()> {
            self.file.flush()
        }
    }

    #[test]
    fn a_named_file_stays_only_if_it_is_committed() {
        let folder = tempfile::tempdir().unwrap();
        for (name, commits) in [("kept", true), ("dropped", false)] {
            let path = folder.path().join(name);
            let mut file = Unfinished::open(&path).unwrap();
            file.try_clone().unwrap().try_lock().unwrap();
            file.write_all(b"whole").unwrap();
            if commits {
                file.commit().unwrap()
            } else {
                drop(file)
            }
            assert_eq!(std::fs::read(&path).ok(), commits.then(|| b"whole".to_vec()));
        }
    }
}
