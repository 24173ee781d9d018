//! From files and examples to a document.

use std::path::{Path, PathBuf};

use crate::camera::DEFAULT_FOV;
use crate::diagnostic::{Blocked, Code, Issue};
use crate::document::examples::{self, Example};
use crate::document::{AnyPath, Batch, Document, Opened};
use crate::format::{self, Content, Parsed};
use crate::rail::RailPath;
use crate::spl::{AngleRule, SplConfig, SplPath};

/// How to play a path, beyond what its file says.
#[derive(Clone, Copy, Debug)]
pub struct PathOptions {
    pub scale: f64,
    pub segment_seconds: f64,
    pub fov: f64,
    pub angle_rule: AngleRule,
}

impl Default for PathOptions {
    fn default() -> Self {
        Self { scale: 1.0, segment_seconds: 1.0, fov: DEFAULT_FOV, angle_rule: AngleRule::Written }
    }
}

/// Reads all of `files`, or says what is wrong with each that cannot be used.
pub fn files(files: &[PathBuf], options: PathOptions) -> Result<Batch, Blocked> {
    let mut batch = Batch::default();
    let load = |file: &PathBuf| add(&mut batch, format::read_file(file)?, file, true, options);
    let issues: Vec<_> = files.iter().map(load).filter_map(Result::err).flat_map(|blocked| blocked.issues).collect();
    if issues.is_empty() { Ok(batch) } else { Err(Blocked { issues }) }
}

pub fn example(example: &Example, options: PathOptions) -> Result<Batch, Blocked> {
    let mut batch = Batch::default();
    add(&mut batch, format::read(example.bytes, example.name)?, Path::new(example.name), false, options)?;
    Ok(batch)
}

/// The batch, with the canal if it has nothing at all, and with the four-player split if it has none.
pub fn document(batch: Batch, options: PathOptions) -> Result<Document, Blocked> {
    let is_empty = batch.paths.is_empty() && batch.split.is_none();
    let paths = if is_empty { example(&examples::PATHS[0], options)?.paths } else { batch.paths };
    let split = batch.split.or(example(&examples::SPLITS[2], options)?.split);
    let split = split.ok_or_else(|| Issue::new(Code::WrongKind, "the bundled split is not a split"))?;
    Ok(Document::new(paths, split))
}

fn add(batch: &mut Batch, parsed: Parsed, file: &Path, is_on_disk: bool, options: PathOptions) -> Result<(), Blocked> {
    let origin = file.to_string_lossy();
    let opened = Opened {
        content: (),
        name: file.file_name().unwrap_or(file.as_os_str()).to_string_lossy().into_owned(),
        file: is_on_disk.then(|| file.to_owned()),
        warnings: parsed.warnings,
        has_comments: parsed.has_comments,
        is_edited: false,
    };
    let path = match parsed.content {
        Content::Rail(rail) => RailPath::new(rail).map(AnyPath::Rail),
        Content::Spl(points) => {
            let PathOptions { segment_seconds, fov, angle_rule, .. } = options;
            SplPath::new(SplConfig { id: format::stem(&origin), segment_seconds, fov, angle_rule }, points)
                .map(AnyPath::Spl)
        }
        Content::Split(split) => {
            return batch.split.replace(opened.holding(split)).map_or(Ok(()), |first| {
                let message = format!("this is a second split, after {}; give only one", first.name);
                Err(Issue::new(Code::WrongKind, message).in_file(&origin).into())
            });
        }
    };
    match path.and_then(|path| path.with_scale(options.scale)) {
        Ok(path) => batch.paths.push(opened.holding(path)),
        // A misspelt key is often the cause of what blocks.
        Err(blocked) => return Err(Blocked { issues: [opened.warnings, blocked.in_file(&origin).issues].concat() }),
    }
    Ok(())
}
