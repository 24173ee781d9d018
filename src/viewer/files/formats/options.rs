//! The command-line options that control how files are opened.

use super::chan_options::ChanOptions;
use super::level::find_scene;
use crate::diagnostic::{Blocked, Code, Issue, quoted};
use crate::spl::AngleRule;
use crate::viewer::document::{OpenLevel, Opened, Placement, UpAxis, Work};
use crate::viewer::film::{Film, TypedFov};
use crate::viewer::motion::PathSettings;
use crate::viewer::motion::sampled_path::CameraChoice;
use crate::viewer::words::listed;

/// How to play a path and place a level. An option that is not given falls back to the project's setting, or else to
/// the default.
#[derive(Clone, Debug, Default)]
pub struct LoadOptions {
    pub scale: Option<f64>,
    pub segment_seconds: Option<f64>,
    pub fov: Option<TypedFov>,
    /// The film that a focal length in `fov` refers to.
    pub film: Film,
    pub angle_rule: Option<AngleRule>,
    pub chan: ChanOptions,
    pub level_scale: Option<f64>,
    pub level_up: Option<UpAxis>,
    /// Whether every level stays at rest.
    pub is_still: bool,
    /// Whether a project's levels, models and images are left out. A level is still read if a subject is one of its
    /// nodes.
    pub skips_levels: bool,
    /// Whether the players' cameras are wanted. Levels that a chase camera avoids are then never skipped.
    pub places_players: bool,
    /// Whether to skip importing a level's camera, which otherwise happens when no other path is given.
    pub skips_camera: bool,
    /// Whether a project opens even if some of its files do not, so that it can be mended in the window.
    pub opens_incomplete_project: bool,
    /// Whether a move is read and baked even if it has a merge conflict, as long as only its bake conflicts.
    pub settles_conflicting_bakes: bool,
    /// Which camera of a level becomes the path, and how.
    pub choice: CameraChoice,
    /// The name or index of the scene to show. It applies to each glTF that has such a scene.
    pub scene: Option<String>,
}

/// What the path was read from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum PathSource {
    /// The path is a rail or a `.SPL`, or there is no path.
    Path,
    Track,
    LevelCamera,
}

impl PathSource {
    pub fn of(work: &Work) -> Self {
        if work.paths.iter().any(|path| path.came_with_level) {
            Self::LevelCamera
        } else if work.paths.iter().any(|path| path.import_summary.is_some()) {
            Self::Track
        } else {
            Self::Path
        }
    }
}

impl LoadOptions {
    /// Returns a copy without the options that select something inside one particular file: its camera and its scene.
    pub fn for_other_files(&self) -> Self {
        Self { choice: CameraChoice::default(), scene: None, ..self.clone() }
    }

    /// Returns an error if an option selects a camera, animation, key or scene that no opened file can supply. Such an
    /// option must not be silently ignored.
    pub fn check_used(&self, source: PathSource, levels: &[Opened<OpenLevel>]) -> Result<(), Blocked> {
        let of_cameras = self.choice.for_cameras_of(levels.iter().map(|level| &*level.content.level));
        let cause = if of_cameras.names_anything() && source != PathSource::LevelCamera {
            "--camera and --animation choose from a level whose camera is the path, and there is none"
        } else if self.choice.from_first_key && source == PathSource::Path {
            "--from-first-key is for a level's camera or a track such as a CSV, and the path is neither"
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

    pub fn fov_degrees(&self) -> Option<f64> {
        self.fov.map(|fov| fov.degrees(self.film))
    }

    /// Returns `base` with the path settings that these options override.
    pub fn path_settings(&self, base: PathSettings) -> PathSettings {
        PathSettings {
            scale: self.scale.unwrap_or(base.scale),
            segment_seconds: self.segment_seconds.unwrap_or(base.segment_seconds),
            fov: self.fov_degrees().unwrap_or(base.fov),
            angle_rule: self.angle_rule.unwrap_or(base.angle_rule),
        }
    }

    pub fn placement(&self, base: Placement) -> Placement {
        Placement {
            scale: self.level_scale.unwrap_or(base.scale),
            up: self.level_up.unwrap_or(base.up),
            is_still: self.is_still || base.is_still,
            ..base
        }
    }

    /// Makes `level` play the animations that these options name, in place of any that move the same things.
    pub fn choose_animations(&self, level: &mut OpenLevel) {
        if !self.choice.animations.is_empty() {
            level.placement = level.preferring(level.level.rig.named(&self.choice.animations), |_| false);
        }
    }
}
