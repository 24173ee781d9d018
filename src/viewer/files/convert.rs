//! A shot from one format to another, and how near the result is.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::detect::{self, Kind};
use super::level::{self, Progress};
use super::load::{self, LoadOptions, PathSource};
use super::overwrite::Written;
use super::{csv_track, disk, gltf_camera};
use crate::camera::{Extras, MAX_FOV, MIN_FOV};
use crate::diagnostic::{Blocked, Code, Issue};
use crate::format::{self, Content, MAX_POINTS};
use crate::rail::Rail;
use crate::spl::AngleRule;
use crate::viewer::document::{OpenLevel, Opened, Placement, level_files};
use crate::viewer::math::rounded;
use crate::viewer::motion::sampled_path::{self, CameraChoice, Clock};
use crate::viewer::motion::{AnyPath, Gap, Joining, PathSettings, SampledPath, UncheckedPath};
use crate::viewer::shell::reports::results;
use crate::viewer::words::{brief, counted};
use crate::viewer::world::rig::LevelCamera;

/// In centimetres.
const TOLERANCE: f64 = 1.0;
/// A rail of fewer points was laid by hand, and is thinned only if a tolerance is asked for.
const DENSE: usize = 100;
const SPL_POINTS_PER_SECOND: f64 = 4.0;
const NAMES_LOST: &str = "the points' names and pins are not kept, nor any keys of their own";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Rail,
    Spl,
    Csv,
    Gltf,
    Glb,
}

impl Format {
    pub fn of(file: &Path) -> Result<Self, String> {
        match disk::extension(file).as_str() {
            "json" => Ok(Self::Rail),
            "spl" => Ok(Self::Spl),
            "csv" => Ok(Self::Csv),
            "gltf" => Ok(Self::Gltf),
            "glb" => Ok(Self::Glb),
            _ => Err("its extension chooses the format, and must be .json, .spl, .csv, .gltf or .glb".to_owned()),
        }
    }

    pub fn written(self) -> Written {
        match self {
            Self::Rail => Written::Rail,
            Self::Spl => Written::Spl,
            Self::Csv => Written::Csv,
            Self::Gltf | Self::Glb => Written::Camera,
        }
    }

    /// Whether its FOV has a rail's bounds.
    fn clamps_fov(self) -> bool {
        self.written() != Written::Camera
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct ConvertOptions {
    /// In centimetres.
    pub tolerance: Option<f64>,
    /// For a `.SPL`.
    pub points: Option<usize>,
}

/// What is to be converted.
pub struct Conversion {
    sampled: SampledPath,
    /// The path itself, if the take is no more than that.
    path: Option<AnyPath>,
    /// The file, for messages.
    origin: String,
    warnings: Vec<Issue>,
    /// What its file has and no take keeps, each as a note.
    losses: Vec<String>,
    /// The files that it came from.
    pub inputs: Vec<PathBuf>,
    /// The levels that came with it, and the files that those name.
    pub level_files: Vec<PathBuf>,
}

pub struct Converted {
    pub bytes: Vec<u8>,
    /// The points before and after, and the largest error.
    pub summary: String,
    /// What was lost, and how to play the result.
    pub notes: Vec<String>,
}

fn refusal(origin: &str, cause: String) -> Blocked {
    Issue::new(Code::InvalidValue, cause).in_file(origin).into()
}

/// What a camera has that a rail has no place for. What flyrail itself writes into a glTF goes without saying.
fn lens_losses(camera: &LevelCamera, metres_per_unit: f64) -> Vec<String> {
    let frame = camera.aspect.filter(|aspect| (aspect * 9.0 / 16.0 - 1.0).abs() > 0.005).map(|aspect| {
        format!("the camera's frame of {}:1 is not kept; the result has the same vertical angle at 16:9", brief(aspect))
    });
    let planes = [("near", camera.near, gltf_camera::NEAR_METRES), ("far", camera.far, gltf_camera::FAR_METRES)];
    let planes = planes.into_iter().filter_map(|(name, distance, usual)| {
        let distance = distance.filter(|distance| (distance / usual - 1.0).abs() > 0.001)?;
        Some(format!("the camera's {name} plane, at {} m, is not kept", brief(distance * metres_per_unit)))
    });
    frame.into_iter().chain(planes).collect()
}

impl Conversion {
    fn new(sampled: SampledPath, origin: String, warnings: impl IntoIterator<Item = Issue>) -> Self {
        let warnings = warnings.into_iter().map(|issue| issue.in_file(&origin)).collect();
        Self { sampled, path: None, origin, warnings, losses: Vec::new(), inputs: Vec::new(), level_files: Vec::new() }
    }

    pub fn of_path(path: &Opened<AnyPath>) -> Self {
        let shot = Self::new(SampledPath::of_path(&path.content), path.origin(), path.issues());
        Self { path: Some(path.content.clone()), inputs: Vec::from_iter(path.file.clone()), ..shot }
    }

    pub fn of_camera(level: &Opened<OpenLevel>, index: usize, choice: &CameraChoice) -> Result<Self, Blocked> {
        let (sampled, note) = SampledPath::of_camera(&level.content.placed(), index, &choice.animations)
            .map_err(|cause| refusal(&level.origin(), cause))?;
        let (sampled, of_start) = sampled.imported(Clock::Gltf, choice.from_first_key);
        Ok(Self {
            losses: lens_losses(&level.content.level.cameras[index], level.content.placement.scale),
            level_files: level_files(std::slice::from_ref(level)).map(Path::to_owned).collect(),
            ..Self::new(sampled, level.origin(), note.into_iter().chain(of_start))
        })
    }

    pub fn of_table(file: &Path, options: &LoadOptions) -> Result<Self, Blocked> {
        let (origin, table) = (file.to_string_lossy().into_owned(), csv_track::read_file(file, options.fov)?);
        let path = AnyPath::new(UncheckedPath::Rail(table.rail), options.scale.unwrap_or(1.0));
        let path = path.map_err(|blocked| blocked.in_file(&origin))?;
        let (sampled, of_start) = SampledPath::of_points(&path)
            .delayed(table.delay_seconds)
            .imported(Clock::Table, options.choice.from_first_key);
        Ok(Self::new(sampled, origin, table.warnings.into_iter().chain(path.warnings().to_vec()).chain(of_start)))
    }

    /// A path, a project's active path, a CSV, or a camera of a level.
    pub fn read(file: &Path, options: &LoadOptions, progress: &Progress) -> Result<Self, Blocked> {
        let refused = |cause: &str| refusal(&file.to_string_lossy(), cause.to_owned());
        let kind = detect::kind_of_file(file);
        let mut shot = if kind.is_level() {
            let level = level_for_camera(file, options, progress)?;
            options.check_scene(std::slice::from_ref(&level))?;
            let index = options.choice.camera_of(&level.content.level).map_err(|cause| refused(&cause))?;
            Self::of_camera(&level, index, &options.choice)?
        } else {
            let batch =
                || load::files(&[file.to_owned()], &LoadOptions { skips_levels: true, ..options.clone() }, progress);
            let shot = match (kind != Kind::Csv).then(batch) {
                Some(Ok(batch)) => {
                    let path =
                        batch.paths.get(batch.active).ok_or_else(|| refused("it has no path or camera to convert"))?;
                    Self { level_files: batch.level_files().map(Path::to_owned).collect(), ..Self::of_path(path) }
                }
                // A table with too few columns to be known for one is told which it lacks.
                Some(Err(blocked)) if disk::extension(file) != "csv" => return Err(blocked),
                _ => Self::of_table(file, options)?,
            };
            let source = if shot.path.is_some() { PathSource::Path } else { PathSource::Table };
            options.check_used(source, &[]).map_err(|blocked| blocked.in_file(&shot.origin))?;
            shot
        };
        shot.inputs.push(file.to_owned());
        Ok(shot)
    }

    /// [`read`](Self::read), but a glTF's camera may be in any scene. The window has no other way to ask for one.
    pub fn read_from_any_scene(file: &Path, options: &LoadOptions, progress: &Progress) -> Result<Self, Blocked> {
        let is_level = detect::kind_of_file(file).is_level();

        Self::read(file, options, progress).or_else(|blocked| {
            let level = is_level.then(|| level_for_camera(file, options, progress).ok()).flatten();
            let level = level.as_ref().map(|level| &level.content.level).filter(|level| level.cameras.is_empty());
            let scene = level.and_then(|level| level.scenes.iter().find(|scene| scene.has_camera)).ok_or(blocked)?;
            Self::read(file, &LoadOptions { scene: Some(scene.name.clone()), ..options.clone() }, progress)
        })
    }

    pub fn into_loop(mut self) -> Self {
        if let Some(path) = self.path.take_if(|_| !self.sampled.is_loop) {
            self.losses.extend(path.rail().is_some_and(is_named).then(|| NAMES_LOST.to_owned()));
        }
        Self { sampled: self.sampled.into_loop(), ..self }
    }

    /// The FOV of the camera that is furthest beyond a rail's bounds, if any is.
    fn clamped_fov(&self) -> Option<f64> {
        self.sampled.fov_range().into_iter().find(|&fov| (fov.clamp(MIN_FOV, MAX_FOV) - fov).abs() > 1e-3)
    }

    /// Those of its file, and those that come of writing it in `format`.
    pub fn warnings_for(&self, format: Format) -> Vec<Issue> {
        let clamped = self.clamped_fov().filter(|_| format.clamps_fov()).map(|fov| {
            let message = format!(
                "the camera's FOV is {}°, and is clamped to {}°, since a rail's is from {MIN_FOV} to {MAX_FOV}",
                brief(fov),
                fov.clamp(MIN_FOV, MAX_FOV)
            );
            Issue::new(Code::FovClamped, message).in_file(&self.origin)
        });
        self.warnings.iter().cloned().chain(clamped).collect()
    }

    /// Where it cuts, and what is lost of it in any format.
    fn notes(&self) -> Vec<String> {
        let times = &self.sampled.cut_times;
        let cuts =
            format!("found {}, at {}", counted(times.len(), "cut"), results::listed_seconds(times.iter().copied()));
        (!times.is_empty()).then_some(cuts).into_iter().chain(self.losses.iter().cloned()).collect()
    }

    /// The path, if it can be written as it is.
    fn unscaled(&self) -> Option<&AnyPath> {
        self.path.as_ref().filter(|path| path.camera().scale() == 1.0)
    }

    fn check_count(&self, count: usize) -> Result<(), Blocked> {
        let cause = || format!("it would take {count} points, and the limit is {MAX_POINTS}; allow a larger tolerance");
        if count <= MAX_POINTS { Ok(()) } else { Err(refusal(&self.origin, cause())) }
    }

    fn checked(&self, draft: UncheckedPath) -> Result<AnyPath, Blocked> {
        AnyPath::new(draft, 1.0).map_err(|blocked| blocked.in_file(&self.origin))
    }

    fn linear_rail(&self, tolerance: f64) -> Result<Rail, Blocked> {
        let mut rail = self.sampled.rail(tolerance).map_err(|cause| refusal(&self.origin, cause))?;
        if let Some(own) = self.path.as_ref().and_then(AnyPath::rail) {
            (rail.config.blend_seconds, rail.config.clamp_time) = (own.config.blend_seconds, own.config.clamp_time);
            rail.extras = own.extras.clone();
        }
        self.check_count(rail.points.len()).map(|()| rail)
    }

    fn rail(&self, tolerance: Option<f64>) -> Result<Rail, Blocked> {
        let thinned = || self.linear_rail(tolerance.unwrap_or(TOLERANCE));
        let Some(own) = self.unscaled().and_then(AnyPath::rail) else { return thinned() };
        let is_dense = own.points.len() >= DENSE || tolerance.is_some();
        let thinned = is_dense.then(thinned).and_then(Result::ok);
        Ok(thinned.filter(|thinned| 2 * thinned.points.len() <= own.points.len()).unwrap_or_else(|| own.clone()))
    }

    /// As a rail that is in no file yet.
    pub fn import(&self) -> Result<Opened<AnyPath>, Blocked> {
        let path = self.checked(UncheckedPath::Rail(self.rail(None)?))?;
        let copy = SampledPath::of_path(&path);
        let name = self.sampled.name.replace(|c: char| !c.is_alphanumeric() && !" -_".contains(c), "_");
        let opened =
            Opened { warnings: self.warnings_for(Format::Rail), ..Opened::bundled(path, &format!("{name}.rail.json")) };
        let summary = format!(
            "Imported {name}: {}. It is in no file until you save it.",
            self.summary(&copy, self.sampled.error_of(&copy))
        );
        Ok(Opened { import_summary: Some(with_notes(summary, &self.notes())), ..opened })
    }

    fn summary(&self, copy: &SampledPath, error: Gap) -> String {
        let (SampledPath { point_count, is_loop, .. }, seconds) =
            (&self.sampled, brief(self.sampled.duration_seconds()));
        let (points, kind) =
            (if *point_count == 1 { "point" } else { "points" }, if *is_loop { "a loop of " } else { "" });
        format!(
            "{point_count} {points} became {}, over {kind}{seconds} s; the largest error is {error}",
            copy.point_count
        )
    }

    pub fn convert(&self, format: Format, wishes: ConvertOptions) -> Result<Converted, Blocked> {
        let (tolerance, mut notes) = (wishes.tolerance.unwrap_or(TOLERANCE), self.notes());
        let (bytes, copy) = match format {
            Format::Spl => self.spl(wishes.points, &mut notes)?,
            Format::Rail => {
                let rail = self.rail(wishes.tolerance)?;
                (
                    format::write_rail(&rail).into_bytes(),
                    SampledPath::of_path(&self.checked(UncheckedPath::Rail(rail))?),
                )
            }
            Format::Csv => {
                let mut rail = self.linear_rail(tolerance)?;
                // Or the closing pose would be written at time 0.
                (rail.config.looping, rail.config.clamp_time) = (false, true);
                let (times, mut bytes) =
                    (Vec::from_iter(rail.points.iter().map(|point| point.time_seconds)), Vec::new());
                let path = self.checked(UncheckedPath::Rail(rail))?;
                // Writing to memory cannot fail.
                _ = results::samples_csv(&mut bytes, &path, times.into_iter());
                (bytes, SampledPath::of_path(&path))
            }
            Format::Gltf | Format::Glb => {
                let keys = self.sampled.keys(Joining::Gltf, tolerance).map_err(|cause| refusal(&self.origin, cause))?;
                self.check_count(keys.len())?;
                let bytes = gltf_camera::write(&self.sampled.name, &keys, format == Format::Glb);
                let written =
                    OpenLevel { level: Arc::new(level::read_alone(&bytes)?), placement: Placement::default() };
                (
                    bytes,
                    SampledPath::of_camera(&written.placed(), 0, &[]).map_err(|cause| refusal(&self.origin, cause))?.0,
                )
            }
        };
        let (error, sampled) = (self.sampled.error_of(&copy), &self.sampled);
        let is_whole = format == Format::Rail && copy.point_count == sampled.point_count && self.unscaled().is_some();
        if self.path.as_ref().and_then(AnyPath::rail).is_some_and(is_named) && !is_whole {
            notes.push(NAMES_LOST.to_owned());
        }
        if format != Format::Rail
            && self.path.as_ref().and_then(AnyPath::rail).is_some_and(|rail| rail.config.blend_seconds > 0.0)
        {
            notes.push("blendSeconds is not kept".to_owned());
        }
        if format == Format::Spl && !sampled.is_loop && copy.point_count > 3 {
            let step = sampled.duration_seconds() / (copy.point_count - 1) as f64;
            let inner = sampled.error_within(&copy, step..=sampled.duration_seconds() - step);
            notes.push(format!("away from those two segments, the largest error is {inner}"));
        }
        if sampled.is_loop && !sampled.ends_where_it_starts() && !matches!(format, Format::Rail | Format::Spl) {
            notes.push("it does not end where it starts, so nothing in this format says that it loops".to_owned());
        }
        // A FOV that was clamped has a warning of its own.
        let is_clamped = format.clamps_fov() && self.clamped_fov().is_some();
        if format != Format::Spl
            && !(Gap { fov: if is_clamped { 0.0 } else { error.fov }, ..error }).is_within(tolerance)
        {
            notes
                .push("the error is over the tolerance, which is finer than this format's numbers can hold".to_owned());
        }
        Ok(Converted { bytes, summary: self.summary(&copy, error), notes })
    }

    fn spl(&self, count: Option<usize>, notes: &mut Vec<String>) -> Result<(Vec<u8>, SampledPath), Blocked> {
        let sampled = &self.sampled;
        let (points, segment_seconds) = match (self.unscaled(), count) {
            (Some(AnyPath::Spl(own)), None) => (own.points().to_vec(), own.config().segment_seconds),
            _ => {
                let steps = (sampled.duration_seconds() * SPL_POINTS_PER_SECOND).round().clamp(8.0, 100_000.0) as usize;
                sampled.spl_points(count.unwrap_or(steps + usize::from(!sampled.is_loop)))
            }
        };
        let (bytes, fov) =
            (format::write_spl(&points).into_bytes(), rounded(sampled.at(0.0).fov, 4).clamp(MIN_FOV, MAX_FOV));
        // Angles that have gone once round jump back at the seam, which is then a spin.
        let is_wound =
            sampled.is_loop && (points[0].angles - points[points.len() - 1].angles).abs().max_element() > 180.0;
        let angle_rule = match self.unscaled() {
            Some(AnyPath::Spl(own)) if count.is_none() => own.config().angle_rule,
            _ if is_wound => AngleRule::Shortest,
            _ => AngleRule::Written,
        };
        let shortest = if angle_rule == AngleRule::Shortest { " --spl-angles shortest" } else { "" };
        notes.push(format!("play it with --segment-seconds {segment_seconds} --fov {fov}{shortest}"));
        let lost = [
            (true, "a .SPL has no times or FOV, so those are lost from the file"),
            (sampled.zooms(), "the changes of FOV are lost"),
            (!sampled.cut_times.is_empty(), "a .SPL has no cuts, so the camera flies across each"),
            (
                !sampled.is_loop,
                "a .SPL has no ends, so one more segment flies back to the start, and bends the first and last",
            ),
            (is_wound, "the shot turns all the way round, so played as written the last segment spins back"),
        ];
        notes.extend(lost.into_iter().filter(|lost| lost.0).map(|lost| lost.1.to_owned()));
        let playing = PathSettings { segment_seconds, fov, angle_rule, ..PathSettings::default() };
        Ok((bytes, SampledPath::of_path(&self.checked(playing.spl(sampled.name.clone(), points))?)))
    }
}

/// The text of a window's message: `summary`, and a line for each of `notes`.
pub fn with_notes(summary: String, notes: &[String]) -> String {
    notes.iter().fold(summary, |all, note| format!("{all}\nNote: {note}."))
}

/// A path's scale applies to a level's camera too.
fn level_for_camera(file: &Path, options: &LoadOptions, progress: &Progress) -> Result<Opened<OpenLevel>, Blocked> {
    let mut placement = options.placement(Placement::default());
    placement.scale *= options.scale.unwrap_or(1.0);
    load::level(file, placement, options.scene.as_deref(), progress)
}

/// Why a shot must not be written over the rail in `file`, as the end of a sentence about it.
pub fn named_points_at_stake(file: &Path) -> Option<String> {
    let Content::Rail(rail) = detect::json_keys(file).and_then(|_| format::read_file(file).ok())?.content else {
        return None;
    };
    is_named(&rail).then(|| "is a rail with named or pinned points, or points with keys of their own".to_owned())
}

fn is_named(rail: &Rail) -> bool {
    rail.points.iter().any(|point| !point.id.is_empty() || point.extras != Extras::default())
}

/// The camera of `levels` that `choice` names, or with none their first animated one, as a rail.
///
/// One that was not asked for by name and cannot be a rail is passed over.
pub fn first_camera(levels: &[Opened<OpenLevel>], choice: &CameraChoice) -> Result<Option<Opened<AnyPath>>, Blocked> {
    if !choice.names_anything() {
        let import = |level: &Opened<OpenLevel>| {
            Conversion::of_camera(level, sampled_path::first_animated(&level.content.level)?, choice)
                .ok()?
                .import()
                .ok()
        };
        return Ok(levels.iter().find_map(import));
    }
    let mut issues = Vec::new();
    for level in levels {
        let index = choice.camera_of(&level.content.level).map_err(|cause| refusal(&level.origin(), cause));
        match index.and_then(|index| Conversion::of_camera(level, index, choice)?.import()) {
            Ok(path) => return Ok(Some(path)),
            Err(blocked) => issues.extend(blocked.issues),
        }
    }
    if issues.is_empty() { Ok(None) } else { Err(Blocked { issues }) }
}
