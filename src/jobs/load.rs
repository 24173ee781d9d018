//! From files and examples to a document.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::camera::DEFAULT_FOV;
use crate::diagnostic::{Blocked, Code, Issue};
use crate::document::examples::{self, Example};
use crate::document::{AnyPath, Batch, Document, OpenLevel, Opened, Placement};
use crate::format::level::{self, Progress};
use crate::format::{self, Content, Parsed};
use crate::rail::RailPath;
use crate::spl::{AngleRule, SplConfig, SplPath};

/// How to play a path and place a level, beyond what their files say.
#[derive(Clone, Copy, Debug)]
pub struct LoadOptions {
    pub scale: f64,
    pub segment_seconds: f64,
    pub fov: f64,
    pub angle_rule: AngleRule,
    pub placement: Placement,
}

impl Default for LoadOptions {
    fn default() -> Self {
        Self {
            scale: 1.0,
            segment_seconds: 1.0,
            fov: DEFAULT_FOV,
            angle_rule: AngleRule::Written,
            placement: Placement::default(),
        }
    }
}

/// Reads all of `files`, or says what is wrong with each that cannot be used.
pub fn files(files: &[PathBuf], options: LoadOptions, progress: &Progress) -> Result<Batch, Blocked> {
    let mut batch = Batch::default();
    let load = |file: &PathBuf| {
        if !level::is_level(file) {
            return add(&mut batch, format::read_file(file)?, file, true, options);
        }
        let (level, warnings) = level::read_file(file, progress)?;
        let content = OpenLevel { level: Arc::new(level), placement: options.placement };
        batch.levels.push(Opened { warnings, ..Opened::new(content, file) });
        Ok(())
    };
    let issues: Vec<_> = files.iter().map(load).filter_map(Result::err).flat_map(|blocked| blocked.issues).collect();
    if issues.is_empty() { Ok(batch) } else { Err(Blocked { issues }) }
}

pub fn example(example: &Example, options: LoadOptions) -> Result<Batch, Blocked> {
    let mut batch = Batch::default();
    add(&mut batch, format::read(example.bytes, example.name)?, Path::new(example.name), false, options)?;
    Ok(batch)
}

/// The batch, with the canal if it has nothing at all, and with the four-player split if it has none.
pub fn document(batch: Batch, options: LoadOptions) -> Result<Document, Blocked> {
    let is_empty = batch.paths.is_empty() && batch.split.is_none() && batch.levels.is_empty();
    let paths = if is_empty { example(&examples::PATHS[0], options)?.paths } else { batch.paths };
    let split = batch.split.or(example(&examples::SPLITS[2], options)?.split);
    let split = split.ok_or_else(|| Issue::new(Code::WrongKind, "the bundled split is not a split"))?;
    Ok(Document::new(paths, split, batch.levels))
}

fn add(batch: &mut Batch, parsed: Parsed, file: &Path, is_on_disk: bool, options: LoadOptions) -> Result<(), Blocked> {
    let origin = file.to_string_lossy();
    let (warnings, has_comments) = (parsed.warnings, parsed.has_comments);
    let opened = Opened { file: is_on_disk.then(|| file.to_owned()), warnings, has_comments, ..Opened::new((), file) };
    let path = match parsed.content {
        Content::Rail(rail) => RailPath::new(rail).map(AnyPath::Rail),
        Content::Spl(points) => {
            let LoadOptions { segment_seconds, fov, angle_rule, .. } = options;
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
