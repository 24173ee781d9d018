//! Keeps what is slow to derive on the disk, so that a level opens quickly the next time.
//!
//! An entry is found by a hash of all that it was derived from, including the source of the code that derived it, so no
//! entry can be stale. It ends in a checksum, so a damaged one counts as absent. Every failure to read or write is
//! ignored, since the caller can always derive the value again.

mod record;

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::PathBuf;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::SystemTime;

use xxhash_rust::xxh3::Xxh3;

pub use record::{Reader, Writer};

const MOST_BYTES: u64 = 4 << 30;
/// Only files with this ending are ever deleted, since the user may name a folder that has others.
const ENDING: &str = ".flyrail-cache";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Key(u128);

impl Key {
    pub fn of(parts: &[&[u8]]) -> Self {
        let mut hasher = Xxh3::new();
        for part in parts {
            hasher.update(&part.len().to_le_bytes());
            hasher.update(part);
        }
        Self(hasher.digest128())
    }

    pub fn bytes(self) -> [u8; 16] {
        self.0.to_le_bytes()
    }

    /// The key of something that is derived from what this key stands for, and from `more`.
    pub fn and(self, more: &[u8]) -> Self {
        Self::of(&[&self.bytes(), more])
    }
}

pub struct Cache {
    folder: PathBuf,
    most_bytes: u64,
    /// How much may be written before the folder has to be measured again.
    room: AtomicU64,
}

impl Cache {
    pub fn new(folder: PathBuf, most_bytes: u64) -> Self {
        Self { folder, most_bytes, room: AtomicU64::new(0) }
    }

    /// The cache in the folder that `FLYRAIL_CACHE` names, or else in the system's usual one. An empty name turns it
    /// off, and the unit tests have none.
    pub fn usual() -> Option<&'static Self> {
        static USUAL: LazyLock<Option<Cache>> = LazyLock::new(|| {
            let folder = match std::env::var_os("FLYRAIL_CACHE") {
                _ if cfg!(test) => return None,
                Some(name) => std::path::absolute(name).ok()?,
                None => directories::BaseDirs::new()?.cache_dir().join("flyrail"),
            };
            Some(Cache::new(folder, MOST_BYTES))
        });
        USUAL.as_ref()
    }

    fn file(&self, key: Key) -> PathBuf {
        self.folder.join(format!("{:032x}{ENDING}", key.0))
    }

    pub fn get(&self, key: Key) -> Option<Vec<u8>> {
        let path = self.file(key);
        let length = path.metadata().ok().filter(|own| own.is_file() && own.len() <= self.most_bytes)?.len();
        let mut file = File::open(path).ok()?;
        let mut bytes = Vec::new();
        bytes.try_reserve_exact(length as usize).ok()?;
        Read::take(&mut file, length).read_to_end(&mut bytes).ok()?;
        let checksum = bytes.split_off(bytes.len().checked_sub(size_of::<Key>())?);
        // The entries that have gone unused for longest are deleted first.
        _ = file.set_modified(SystemTime::now());
        (checksum == key.and(&bytes).bytes()).then_some(bytes)
    }

    pub fn put(&self, key: Key, bytes: &[u8]) {
        _ = self.try_to_put(key, bytes);
    }

    /// The value that `read` finds in the entry of `key`. If there is none, it is made and written there.
    pub fn read_or_make<T>(
        &self,
        key: Key,
        read: impl FnOnce(&mut Reader<'_>) -> Option<T>,
        make: impl FnOnce() -> T,
        write: impl FnOnce(&T, &mut Writer),
    ) -> T {
        let key = key.and(include_bytes!("record.rs"));
        self.get(key).and_then(|bytes| read(&mut Reader(&bytes))).unwrap_or_else(|| {
            let (value, mut writer) = (make(), Writer::default());
            write(&value, &mut writer);
            self.put(key, &writer.0);
            value
        })
    }

    fn try_to_put(&self, key: Key, bytes: &[u8]) -> io::Result<()> {
        let length = (bytes.len() + size_of::<Key>()) as u64;
        if length > self.most_bytes / 4 {
            return Ok(());
        }
        if self.room.fetch_update(Ordering::Relaxed, Ordering::Relaxed, |room| room.checked_sub(length)).is_err() {
            fs::create_dir_all(&self.folder)?;
            let room = self.most_bytes / 16;
            self.trim_to(self.most_bytes - room - length)?;
            self.room.store(room, Ordering::Relaxed);
        }
        let mut file = tempfile::Builder::new().suffix(ENDING).tempfile_in(&self.folder)?;
        file.write_all(bytes)?;
        file.write_all(&key.and(bytes).bytes())?;
        Ok(file.persist(self.file(key)).map(drop)?)
    }

    /// Deletes the oldest entries, until the rest take at most `bytes`.
    fn trim_to(&self, bytes: u64) -> io::Result<()> {
        let own =
            fs::read_dir(&self.folder)?.flatten().filter(|own| own.file_name().to_string_lossy().ends_with(ENDING));
        let described = |entry: fs::DirEntry| {
            let metadata = entry.metadata().ok()?;
            Some((metadata.modified().ok()?, metadata.len(), entry.path()))
        };
        let mut entries: Vec<_> = own.filter_map(described).collect();
        entries.sort();
        let mut total = 0;
        for (_, length, file) in entries.into_iter().rev() {
            total += length;
            if total > bytes {
                _ = fs::remove_file(file);
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    fn key(number: u8) -> Key {
        Key::of(&[&[number]])
    }

    #[test]
    fn an_entry_that_is_damaged_cut_short_or_under_another_name_is_absent() {
        let folder = tempfile::tempdir().unwrap();
        let cache = Cache::new(folder.path().join("new"), 1000);
        cache.put(key(1), b"coarser");
        assert_eq!(cache.get(key(1)).unwrap(), b"coarser");
        let whole = fs::read(cache.file(key(1))).unwrap();
        fs::write(cache.file(key(2)), &whole).unwrap();
        assert_eq!(cache.get(key(2)), None);
        for place in 0..whole.len() {
            let mut damaged = whole.clone();
            damaged[place] ^= 1;
            for bytes in [&damaged[..], &whole[..place]] {
                fs::write(cache.file(key(1)), bytes).unwrap();
                assert_eq!(cache.get(key(1)), None);
            }
        }
    }

    #[test]
    fn a_full_cache_drops_its_oldest_entries_and_no_other_file() {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("level.glb"), [0; 2000]).unwrap();
        let cache = Cache::new(folder.path().to_owned(), 1000);
        for number in 0..30 {
            cache.put(key(number), &[number; 84]);
            let written = SystemTime::UNIX_EPOCH + Duration::from_secs(number.into());
            File::options().write(true).open(cache.file(key(number))).unwrap().set_modified(written).unwrap();
        }
        // Each entry takes 100 bytes with its checksum, and a sixteenth of the limit is kept free.
        assert_eq!(Vec::from_iter((0..30).filter(|&number| cache.get(key(number)).is_some())), Vec::from_iter(21..30));
        assert!(folder.path().join("level.glb").exists());
    }

    #[test]
    fn a_folder_that_cannot_be_made_holds_nothing() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let cache = Cache::new(file.path().join("within"), 1000);
        cache.put(key(1), b"coarser");
        assert_eq!(cache.get(key(1)), None);
    }
}
