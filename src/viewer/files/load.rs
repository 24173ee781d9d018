//! From files and examples to a document.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::convert::{self, Conversion};
use super::detect::{self, Kind};
use super::level::{self, Progress, SceneChoice, find_scene};
use super::open_project;
use crate::diagnostic::{Blocked, Code, Issue, quoted};
use crate::format::{self, Content, Parsed};
use crate::spl::AngleRule;
use crate::split::Split;
use crate::viewer::document::examples::{self, Example};
use crate::viewer::document::{Batch, Document, OpenLevel, Opened, Placement, UpAxis, Work};
use crate::viewer::motion::sampled_path::CameraChoice;
use crate::viewer::motion::{AnyPath, PathSettings, UncheckedPath};
use crate::viewer::words::listed;

/// How to play a path and place a level. What is not given is as a project has it, or else the default.
#[derive(Clone, Debug, Default)]
pub struct LoadOptions {
    pub scale: Option<f64>,
    pub segment_seconds: Option<f64>,
    pub fov: Option<f64>,
    pub angle_rule: Option<AngleRule>,
    pub level_scale: Option<f64>,
    pub level_up: Option<UpAxis>,
    /// Whether a project's levels are left unread.
    pub skips_levels: bool,
    /// Whether the levels' camera is left unread, though there is no other path.
    pub skips_camera: bool,
    /// Which camera of a level becomes the path, and how.
    pub choice: CameraChoice,
    /// The scene of each glTF that has it, by its name or its index.
    pub scene: Option<String>,
}

/// What the path was read from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum PathSource {
    /// A rail or a `.SPL`, or nothing.
    Path,
    Table,
    LevelCamera,
}

impl PathSource {
    pub fn of(batch: &Batch) -> Self {
        if batch.camera.is_some() {
            Self::LevelCamera
        } else if batch.paths.iter().any(|path| path.import_summary.is_some()) {
            Self::Table
        } else {
            Self::Path
        }
    }
}

impl LoadOptions {
    /// Without those that are about what is in one file.
    pub fn for_other_files(&self) -> Self {
        Self { choice: CameraChoice::default(), scene: None, ..self.clone() }
    }

    /// An option that chooses from a file must not be passed over in silence, when no file has what it chooses.
    pub fn check_used(&self, source: PathSource, levels: &[Opened<OpenLevel>]) -> Result<(), Blocked> {
        let cause = if self.choice.names_anything() && source != PathSource::LevelCamera {
            "--camera and --animation choose from a glTF that is the path, and there is none"
        } else if self.choice.from_first_key && source == PathSource::Path {
            "--from-first-key is for a glTF's camera or a CSV, and the path is neither"
        } else {
            return self.check_scene(levels);
        };
        Err(Issue::new(Code::InvalidValue, cause).into())
    }

    pub fn check_scene(&self, levels: &[Opened<OpenLevel>]) -> Result<(), Blocked> {
        let Some(wanted) = &self.scene else { return Ok(()) };
        let all = || levels.iter().map(|level| &level.content.level.scenes);
        if all().any(|scenes| find_scene(scenes.iter().map(|scene| scene.name.as_str()), wanted).is_some()) {
            return Ok(());
        }
        let names = all().flat_map(|scenes| scenes.iter().enumerate());
        let names = listed(names.map(|(index, scene)| format!("{index} {}", quoted(&scene.name))));
        Err(Issue::new(
            Code::InvalidValue,
            format!("no level has the scene {}; the scenes are: {names}", quoted(wanted)),
        )
        .into())
    }
    pub fn playing(&self, base: PathSettings) -> PathSettings {
        PathSettings {
            scale: self.scale.unwrap_or(base.scale),
            segment_seconds: self.segment_seconds.unwrap_or(base.segment_seconds),
            fov: self.fov.unwrap_or(base.fov),
            angle_rule: self.angle_rule.unwrap_or(base.angle_rule),
        }
    }

    pub fn placement(&self, base: Placement) -> Placement {
        Placement { scale: self.level_scale.unwrap_or(base.scale), up: self.level_up.unwrap_or(base.up), ..base }
    }
}

/// What one file that is no level or project holds.
pub enum PathOrSplit {
    Path(Opened<AnyPath>),
    Split(Opened<Split>),
}

impl PathOrSplit {
    pub fn read(file: &Path, playing: PathSettings) -> Result<Self, Blocked> {
        let origin = Opened::read((), detect::source(file));
        Self::of(format::read_file(file)?, origin, playing)
    }

    pub fn of(parsed: Parsed, origin: Opened<()>, playing: PathSettings) -> Result<Self, Blocked> {
        let opened = Opened { warnings: parsed.warnings, has_comments: parsed.has_comments, ..origin };
        let draft = match parsed.content {
            Content::Rail(rail) => UncheckedPath::Rail(rail),
            Content::Spl(points) => playing.spl(format::stem(&opened.name), points),
            Content::Split(split) => return Ok(Self::Split(opened.holding(split))),
        };
        match AnyPath::new(draft, playing.scale) {
            Ok(path) => Ok(Self::Path(opened.holding(path))),
            // A misspelt key is often the cause of what blocks.
            Err(blocked) => {
                Err(Blocked { issues: [opened.warnings.clone(), blocked.in_file(&opened.origin()).issues].concat() })
            }
        }
    }

    pub fn path(self) -> Result<Opened<AnyPath>, Blocked> {
        match self {
            Self::Path(path) => Ok(path),
            Self::Split(split) => Err(wrong_kind("this is a split, where a path is wanted", &split)),
        }
    }

    pub fn split(self) -> Result<Opened<Split>, Blocked> {
        match self {
            Self::Split(split) => Ok(split),
            Self::Path(path) => Err(wrong_kind("this is a path, where a split is wanted", &path)),
        }
    }

    fn join(self, batch: &mut Batch) -> Result<(), Blocked> {
        match (self, &batch.split) {
            (Self::Path(path), _) => batch.paths.push(path),
            (Self::Split(split), None) => batch.split = Some(split),
            (Self::Split(split), Some(first)) => {
                return Err(wrong_kind(
                    &format!("this is a second split, after {}; give only one", first.name),
                    &split,
                ));
            }
        }
        Ok(())
    }
}

fn wrong_kind<T>(message: &str, opened: &Opened<T>) -> Blocked {
    Issue::new(Code::WrongKind, message).in_file(&opened.origin()).into()
}

/// `scene` is shown if the file has it, and otherwise that of the `placement`.
pub fn level(
    file: &Path,
    placement: Placement,
    scene: Option<&str>,
    progress: &Progress,
) -> Result<Opened<OpenLevel>, Blocked> {
    let source = detect::source(file);
    let (level, warnings, others) =
        level::read_file(file, SceneChoice { wanted: scene, otherwise: placement.scene }, progress)?;
    let placement = Placement { scene: level.chosen_scene, ..placement };
    let mut opened = Opened { warnings, ..Opened::read(OpenLevel { level: Arc::new(level), placement }, source) };
    opened.sources.extend(others);
    Ok(opened)
}

/// Reads all of `files`, or says what is wrong with each that cannot be used.
///
/// Beside a project, a path becomes its active one, a split replaces its own, and a level joins its own.
pub fn files(files: &[PathBuf], options: &LoadOptions, progress: &Progress) -> Result<Batch, Blocked> {
    let (mut batch, mut of_project) = (Batch::default(), None);
    let load = |file: &PathBuf| {
        match detect::kind_of_file(file) {
            Kind::Gltf | Kind::Obj => batch.levels.push(level(
                file,
                options.placement(Placement::default()),
                options.scene.as_deref(),
                progress,
            )?),
            Kind::Csv => batch.paths.push(Conversion::of_table(file, options)?.import()?),
            Kind::Other => PathOrSplit::read(file, options.playing(PathSettings::default()))?.join(&mut batch)?,
            Kind::Project if of_project.is_none() => of_project = Some(open_project::load(file, options, progress)?),
            Kind::Project => {
                return Err(Issue::new(Code::WrongKind, "this is a second project; give only one")
                    .in_file(&file.to_string_lossy())
                    .into());
            }
        }
        Ok::<(), Blocked>(())
    };
    let issues: Vec<_> = files.iter().map(load).filter_map(Result::err).flat_map(|blocked| blocked.issues).collect();
    if !issues.is_empty() {
        return Err(Blocked { issues });
    }
    let Some(mut whole) = of_project else {
        if !options.skips_camera && !batch.levels.is_empty() {
            options.check_scene(&batch.levels)?;
            if batch.paths.is_empty() {
                batch.camera = convert::first_camera(&batch.levels, &options.choice)?;
            }
        }
        return Ok(batch);
    };
    if !batch.paths.is_empty() {
        whole.active = whole.paths.len();
    }
    whole.paths.extend(batch.paths);
    whole.levels.extend(batch.levels);
    Ok(Batch { split: batch.split.or(whole.split), ..whole })
}

pub fn bundled(example: &Example, playing: PathSettings) -> Result<PathOrSplit, Blocked> {
    PathOrSplit::of(format::read(example.bytes, example.name)?, Opened::bundled((), example.name), playing)
}

pub fn default_split() -> Result<Opened<Split>, Blocked> {
    bundled(examples::DEFAULT_SPLIT, PathSettings::default())?.split()
}

pub fn example(example: &Example, options: &LoadOptions) -> Result<Batch, Blocked> {
    let mut batch = Batch::default();
    bundled(example, options.playing(PathSettings::default()))?.join(&mut batch)?;
    Ok(batch)
}

/// The batch, with the canal if it has nothing at all, and with the four-player split if it has none.
pub fn document(batch: Batch, options: &LoadOptions) -> Result<Document, Blocked> {
    let is_empty = batch.paths.is_empty() && batch.split.is_none() && batch.levels.is_empty();
    let mut work = Work::new(default_split()?);
    work.open(if is_empty { example(&examples::PATHS[0], options)? } else { batch });
    Ok(Document::new(work))
}
