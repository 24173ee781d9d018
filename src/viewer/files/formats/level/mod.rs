//! Reads levels from glTF, GLB, FBX and OBJ files. This file has what the readers share: warnings, and finding the
//! files that a level refers to. Only local files and data URIs are read, never the network.

pub mod fbx;
pub mod gltf;
mod images;
mod limits;
mod mtl;
pub mod obj;
mod source;

use std::borrow::Cow;
use std::cell::RefCell;
use std::collections::{BTreeSet, HashSet};
use std::io;
use std::path::Path;

use crate::diagnostic::{Blocked, Code, Issue, Report, quoted};
use crate::viewer::document::{FileVersion, OpenLevel, Opened};
use crate::viewer::files::disk;
use crate::viewer::files::disk::progress::Progress;
use crate::viewer::memory::release_freed;
use crate::viewer::world::Level;
use source::{Piece, Source, Stored};

/// Finds a file that a level refers to. The argument is the name as it is written in the level.
type Resolver<'a> = &'a dyn Fn(&str) -> io::Result<Stored>;

/// Which scene of a glTF to read.
#[derive(Clone, Copy, Default)]
pub struct SceneChoice<'a> {
    /// The name or index of the scene to use, if the file has such a scene.
    pub wanted: Option<&'a str>,
    /// The index of the scene to use otherwise. If neither field chooses a scene, the file's default scene is used.
    pub otherwise: Option<usize>,
}

/// Returns the index of the scene named `wanted`. If no scene has that name, `wanted` is tried as an index.
pub fn find_scene(names: impl Iterator<Item = impl AsRef<str>>, wanted: &str) -> Option<usize> {
    let names: Vec<_> = names.collect();
    names.iter().position(|name| name.as_ref() == wanted).or(wanted.parse().ok().filter(|&index| index < names.len()))
}

/// Whether `name` is a network address: a URL, or a Windows share, which looks like a file path. A single letter before
/// `://` is a drive letter, not a URL scheme.
fn is_address(name: &str) -> bool {
    name.split_once("://").is_some_and(|(scheme, _)| scheme.len() > 1) || name.replace('\\', "/").starts_with("//")
}

/// Parses a level from the bytes of its file.
pub type LevelReader = fn(Piece<'_>, SceneChoice<'_>, &mut Reading<'_>) -> Result<Level, Issue>;

/// The state that all parts of a level reader share while one level is read.
pub struct Reading<'a> {
    resolver: Resolver<'a>,
    progress: &'a Progress,
    warnings: Report,
    /// The files that the level names, whether or not flyrail has a use for them.
    mentioned: BTreeSet<String>,
}

impl<'a> Reading<'a> {
    fn new(resolver: Resolver<'a>, progress: &'a Progress) -> Self {
        Self { resolver, progress, warnings: Report::default(), mentioned: BTreeSet::new() }
    }

    fn mention(&mut self, name: &str) {
        self.mentioned.extend((!is_address(name)).then(|| name.to_owned()));
    }

    /// Finds a file that the level refers to. Network addresses are refused.
    fn find(&self, name: &str) -> io::Result<Stored> {
        if is_address(name) {
            return Err(io::Error::other("it is an address, and flyrail reads only local files"));
        }
        (self.resolver)(name)
    }

    /// Reads all of a file that the level refers to.
    fn fetch(&self, name: &str) -> io::Result<Vec<u8>> {
        self.find(name)?.read(usize::MAX)
    }

    fn warn_of_missing(&mut self, what: &str, name: &str, cause: impl std::fmt::Display) {
        self.warnings.add(Code::MissingResource, cannot_be_used(what, name, cause));
    }
}

fn cannot_be_used(what: &str, name: &str, cause: impl std::fmt::Display) -> String {
    format!("{what} {} cannot be used: {cause}. Its surfaces are drawn plain", quoted(name))
}

/// The warnings about those of a level's textures that turned out to be unusable when they were first needed.
pub fn late_warnings(level: &Opened<OpenLevel>) -> impl Iterator<Item = Issue> {
    let faults = level.content.level.images.iter().filter_map(|image| Some((&image.name, image.fault()?)));
    let warning = |(name, cause): (&String, &str)| {
        Issue::new(Code::MissingResource, cannot_be_used("the texture", name, cause)).in_file(&level.origin())
    };
    faults.map(warning)
}

fn invalid(message: impl Into<String>) -> Issue {
    Issue::new(Code::InvalidValue, message)
}

/// Reads a piece of the level's own file.
fn bytes_of<'a>(piece: Piece<'a>, progress: &Progress) -> Result<Cow<'a, [u8]>, Issue> {
    piece.read(progress).map_err(|error| unreadable("the file", &error))
}

fn unreadable(what: &str, error: &io::Error) -> Issue {
    let code = if error.kind() == io::ErrorKind::FileTooLarge { Code::LimitExceeded } else { Code::Unreadable };
    Issue::new(code, format!("cannot read {what}: {error}"))
}

/// Reads the level at `path`. Returns the level, its warnings, and the versions of the other files that it refers to.
pub fn read_file(
    path: &Path,
    reader: LevelReader,
    scene: SceneChoice<'_>,
    progress: &Progress,
) -> Result<(Level, Vec<Issue>, Vec<FileVersion>), Blocked> {
    let sources = RefCell::new(Vec::new());
    let name = path.to_string_lossy();
    let folder = path.parent().unwrap_or(Path::new(""));
    let locate = |name: &str| {
        // A level made on another computer may use Windows file paths. If the file is not at the given place, look for
        // it beside the level.
        let name = name.replace('\\', "/");
        let beside = Some(folder.join(name.rsplit('/').next().unwrap_or_default())).filter(|file| file.is_file());
        Some(folder.join(&name)).filter(|file| file.exists()).or(beside).unwrap_or_else(|| folder.join(&name))
    };
    let resolver = |name: &str| {
        let file = locate(name);
        sources.borrow_mut().push(disk::version(&file));
        Stored::whole_file(&file)
    };
    let source = Source::open(path, progress).map_err(|error| unreadable("the file", &error).in_file(&name))?;
    let mut reading = Reading::new(&resolver, progress);
    let (level, warnings) = read(&source, reader, scene, &mut reading).map_err(|blocked| blocked.in_file(&name))?;
    let mut sources = sources.take();
    let mut known: HashSet<_> = sources.iter().map(|source| source.file.clone()).collect();
    let unread =
        reading.mentioned.iter().map(|name| locate(name)).filter(|file| file.is_file() && known.insert(file.clone()));
    sources.extend(unread.map(|file| disk::version(&file)));
    Ok((level, warnings.into_iter().map(|issue| issue.in_file(&name)).collect(), sources))
}

/// Whether the file at `path` is a glTF that is known to have no mesh.
pub fn holds_only_cameras(path: &Path) -> bool {
    Source::open(path, &Progress::default()).is_ok_and(|source| gltf::holds_only_cameras(source.whole()))
}

/// Reads a level from memory. Any other file that it refers to is treated as missing.
pub fn read_alone(bytes: &[u8], reader: LevelReader) -> Result<Level, Blocked> {
    let resolver = |_: &str| Err(io::ErrorKind::NotFound.into());
    let progress = Progress::default();
    Ok(read(&bytes.to_vec().into(), reader, SceneChoice::default(), &mut Reading::new(&resolver, &progress))?.0)
}

fn read(
    source: &Source,
    reader: LevelReader,
    scene: SceneChoice<'_>,
    reading: &mut Reading<'_>,
) -> Result<(Level, Vec<Issue>), Blocked> {
    let mut level = reader(source.whole(), scene, reading)?;
    release_freed();
    level.measure();
    if level.bounds.is_some_and(|bounds| !bounds.is_usable()) {
        return Err(invalid("its transforms put a vertex at a place that is not finite, or is beyond ±1e15").into());
    }
    Ok((level, std::mem::take(&mut reading.warnings).finish()?))
}

#[cfg(test)]
mod tests;
