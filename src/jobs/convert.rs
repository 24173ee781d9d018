//! A shot from one format to another, and how near the result is.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::load::{self, LoadOptions};
use crate::camera::{MAX_FOV, MIN_FOV};
use crate::diagnostic::{Blocked, Code, Issue};
use crate::document::{AnyPath, Draft, OpenLevel, Opened, Placement, Playing};
use crate::format::level::{self, Progress};
use crate::format::sniff::{self, Kind};
use crate::format::{self, Content, MAX_POINTS, gltf_camera, output, table};
use crate::math::{brief, rounded};
use crate::platform::disk;
use crate::rail::Rail;
use crate::spl::AngleRule;
use crate::take::{self, Choice, Gap, Joining, Take};

/// In centimetres.
const TOLERANCE: f64 = 1.0;
/// A rail of fewer points was laid by hand, and is thinned only if a tolerance is asked for.
const DENSE: usize = 100;
const SPL_POINTS_PER_SECOND: f64 = 4.0;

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
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Wishes {
    /// In centimetres.
    pub tolerance: Option<f64>,
    /// For a `.SPL`.
    pub points: Option<usize>,
}

/// What is to be converted.
pub struct Shot {
    take: Take,
    /// The path itself, if the take is no more than that.
    path: Option<AnyPath>,
    /// The file, for messages.
    origin: String,
    pub warnings: Vec<Issue>,
    /// The files that it came from.
    pub inputs: Vec<PathBuf>,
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

impl Shot {
    pub fn of_path(path: &Opened<AnyPath>) -> Self {
        let (take, origin, warnings) = (Take::of_path(&path.content), path.origin(), path.issues());
        Self { take, path: Some(path.content.clone()), origin, warnings, inputs: Vec::from_iter(path.file.clone()) }
    }

    pub fn of_camera(level: &Opened<OpenLevel>, index: usize, animation: Option<&str>) -> Result<Self, Blocked> {
        let (take, origin) = (Take::of_camera(&level.content.placed(), index, animation), level.origin());
        Ok(Self {
            take: take.map_err(|cause| refusal(&origin, cause))?,
            path: None,
            origin,
            warnings: Vec::new(),
            inputs: Vec::from_iter(level.file.clone()),
        })
    }

    pub fn of_table(file: &Path, options: LoadOptions) -> Result<Self, Blocked> {
        let origin = file.to_string_lossy().into_owned();
        let path = AnyPath::new(Draft::Rail(table::read_file(file, options.fov)?), options.scale.unwrap_or(1.0));
        let path = path.map_err(|blocked| blocked.in_file(&origin))?;
        let warnings = path.warnings().iter().map(|issue| issue.clone().in_file(&origin)).collect();
        Ok(Self {
            take: Take::of_path(&path).with_loop_told_from_its_ends(),
            path: None,
            origin,
            warnings,
            inputs: vec![file.to_owned()],
        })
    }

    /// A path, a project's active path, a CSV, or a camera of a level.
    pub fn read(file: &Path, choice: &Choice, options: LoadOptions, progress: &Progress) -> Result<Self, Blocked> {
        let refused = |cause: &str| refusal(&file.to_string_lossy(), cause.to_owned());
        let kind = sniff::kind_of_file(file);
        if kind.is_level() {
            let mut placement = options.placement(Placement::default());
            placement.scale *= options.scale.unwrap_or(1.0);
            let level = load::level(file, placement, progress)?;
            let index = choice.camera_of(&level.content.level).map_err(|cause| refused(&cause))?;
            return Self::of_camera(&level, index, choice.animation.as_deref());
        }
        let batch = || load::files(&[file.to_owned()], LoadOptions { skips_levels: true, ..options }, progress);
        let mut shot = match (kind != Kind::Csv).then(batch) {
            Some(Ok(batch)) => Self::of_path(
                batch.paths.get(batch.active).ok_or_else(|| refused("it has no path or camera to convert"))?,
            ),
            // A table with too few columns to be known for one is told which it lacks.
            Some(Err(blocked)) if disk::extension(file) != "csv" => return Err(blocked),
            _ => Self::of_table(file, options)?,
        };
        if choice.camera.is_some() || choice.animation.is_some() {
            return Err(refused("--camera and --animation choose from a glTF, and this is none"));
        }
        shot.inputs.push(file.to_owned());
        Ok(shot)
    }

    pub fn into_loop(self) -> Self {
        let path = self.path.filter(|_| self.take.is_loop);
        Self { take: self.take.into_loop(), path, ..self }
    }

    /// The path, if it can be written as it is.
    fn unscaled(&self) -> Option<&AnyPath> {
        self.path.as_ref().filter(|path| path.camera().scale() == 1.0)
    }

    fn check_count(&self, count: usize) -> Result<(), Blocked> {
        let cause = || format!("it would take {count} points, and the limit is {MAX_POINTS}; allow a larger tolerance");
        if count <= MAX_POINTS { Ok(()) } else { Err(refusal(&self.origin, cause())) }
    }

    fn checked(&self, draft: Draft) -> Result<AnyPath, Blocked> {
        AnyPath::new(draft, 1.0).map_err(|blocked| blocked.in_file(&self.origin))
    }

    fn linear_rail(&self, tolerance: f64) -> Result<Rail, Blocked> {
        let mut rail = self.take.rail(tolerance).map_err(|cause| refusal(&self.origin, cause))?;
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
        let path = self.checked(Draft::Rail(self.rail(None)?))?;
        let copy = Take::of_path(&path);
        let name = self.take.name.replace(|c: char| !c.is_alphanumeric() && !" -_".contains(c), "_");
        let opened = Opened { warnings: self.warnings.clone(), ..Opened::bundled(path, &format!("{name}.rail.json")) };
        let summary = format!(
            "Imported {name}: {}. It is in no file until you save it.",
            self.summary(&copy, self.take.error_of(&copy))
        );
        Ok(Opened { import_summary: Some(summary), ..opened })
    }

    fn summary(&self, copy: &Take, error: Gap) -> String {
        let (Take { point_count, is_loop, .. }, seconds) = (&self.take, brief(self.take.duration_seconds()));
        let (points, kind) =
            (if *point_count == 1 { "point" } else { "points" }, if *is_loop { "a loop of " } else { "" });
        format!(
            "{point_count} {points} became {}, over {kind}{seconds} s; the largest error is {error}",
            copy.point_count
        )
    }

    pub fn convert(&self, format: Format, wishes: Wishes) -> Result<Converted, Blocked> {
        let (tolerance, mut notes) = (wishes.tolerance.unwrap_or(TOLERANCE), Vec::new());
        let (bytes, copy) = match format {
            Format::Spl => self.spl(wishes.points, &mut notes)?,
            Format::Rail => {
                let rail = self.rail(wishes.tolerance)?;
                (format::write_rail(&rail).into_bytes(), Take::of_path(&self.checked(Draft::Rail(rail))?))
            }
            Format::Csv => {
                let mut rail = self.linear_rail(tolerance)?;
                // Or the closing pose would be written at time 0.
                (rail.config.looping, rail.config.clamp_time) = (false, true);
                let (times, mut bytes) =
                    (Vec::from_iter(rail.points.iter().map(|point| point.time_seconds)), Vec::new());
                let path = self.checked(Draft::Rail(rail))?;
                // Writing to memory cannot fail.
                _ = output::samples_csv(&mut bytes, &path, times.into_iter());
                (bytes, Take::of_path(&path))
            }
            Format::Gltf | Format::Glb => {
                let keys = self.take.keys(Joining::Gltf, tolerance).map_err(|cause| refusal(&self.origin, cause))?;
                self.check_count(keys.len())?;
                let bytes = gltf_camera::write(&self.take.name, &keys, format == Format::Glb);
                let written =
                    OpenLevel { level: Arc::new(level::read_alone(&bytes)?), placement: Placement::default() };
                (bytes, Take::of_camera(&written.placed(), 0, None).map_err(|cause| refusal(&self.origin, cause))?)
            }
        };
        let (error, take) = (self.take.error_of(&copy), &self.take);
        let is_whole = format == Format::Rail && copy.point_count == take.point_count && self.unscaled().is_some();
        if self.path.as_ref().and_then(AnyPath::rail).is_some_and(is_named) && !is_whole {
            notes.push("the points' names and pins are not kept".to_owned());
        }
        if format != Format::Rail
            && self.path.as_ref().and_then(AnyPath::rail).is_some_and(|rail| rail.config.blend_seconds > 0.0)
        {
            notes.push("blendSeconds is not kept".to_owned());
        }
        if format == Format::Spl && !take.is_loop && copy.point_count > 3 {
            let step = take.duration_seconds() / (copy.point_count - 1) as f64;
            let inner = take.error_within(&copy, step..=take.duration_seconds() - step);
            notes.push(format!("away from those two segments, the largest error is {inner}"));
        }
        if take.is_loop && !take.ends_where_it_starts() && !matches!(format, Format::Rail | Format::Spl) {
            notes.push("it does not end where it starts, so nothing in this format says that it loops".to_owned());
        }
        if format != Format::Spl && !error.is_within(tolerance) {
            notes.push(format!(
                "the error is over the tolerance: a rail's FOV stays from {MIN_FOV} to {MAX_FOV}, and glTF's numbers have seven figures"
            ));
        }
        Ok(Converted { bytes, summary: self.summary(&copy, error), notes })
    }

    fn spl(&self, count: Option<usize>, notes: &mut Vec<String>) -> Result<(Vec<u8>, Take), Blocked> {
        let take = &self.take;
        let (points, segment_seconds) = match (self.unscaled(), count) {
            (Some(AnyPath::Spl(own)), None) => (own.points().to_vec(), own.config().segment_seconds),
            _ => {
                let steps = (take.duration_seconds() * SPL_POINTS_PER_SECOND).round().clamp(8.0, 100_000.0) as usize;
                take.spl_points(count.unwrap_or(steps + usize::from(!take.is_loop)))
            }
        };
        let (bytes, fov) =
            (format::write_spl(&points).into_bytes(), rounded(take.at(0.0).fov, 4).clamp(MIN_FOV, MAX_FOV));
        // Angles that have gone once round jump back at the seam, which is then a spin.
        let is_wound = take.is_loop && (points[0].angles - points[points.len() - 1].angles).abs().max_element() > 180.0;
        let angle_rule = match self.unscaled() {
            Some(AnyPath::Spl(own)) if count.is_none() => own.config().angle_rule,
            _ if is_wound => AngleRule::Shortest,
            _ => AngleRule::Written,
        };
        let shortest = if angle_rule == AngleRule::Shortest { " --spl-angles shortest" } else { "" };
        notes.push(format!("play it with --segment-seconds {segment_seconds} --fov {fov}{shortest}"));
        let lost = [
            (true, "a .SPL has no times or FOV, so those are lost from the file"),
            (take.zooms(), "the changes of FOV are lost"),
            (
                !take.is_loop,
                "a .SPL has no ends, so one more segment flies back to the start, and bends the first and last",
            ),
            (is_wound, "the shot turns all the way round, so played as written the last segment spins back"),
        ];
        notes.extend(lost.into_iter().filter(|lost| lost.0).map(|lost| lost.1.to_owned()));
        let playing = Playing { segment_seconds, fov, angle_rule, ..Playing::default() };
        Ok((bytes, Take::of_path(&self.checked(playing.spl(take.name.clone(), points))?)))
    }
}

/// What `file` holds that a shot written over it would destroy, as the end of a sentence.
pub fn at_stake(file: &Path) -> Option<&'static str> {
    match sniff::kind_of_file(file) {
        kind @ (Kind::Gltf | Kind::Obj) => {
            let is_known = kind == Kind::Obj || sniff::names_a_mesh(file);
            let has_meshes = is_known || !level::read_file(file, &Progress::default()).ok()?.0.meshes.is_empty();
            has_meshes.then_some("is a level, and would be replaced by the camera alone")
        }
        Kind::Project => Some("is a project, and would be replaced by a path"),
        Kind::Other if file.is_file() => match format::read_file(file).ok()?.content {
            Content::Split(_) => Some("is a split, and would be replaced by a path"),
            Content::Rail(rail) => {
                is_named(&rail).then_some("is a rail with named or pinned points, which would be lost")
            }
            Content::Spl(_) => None,
        },
        Kind::Other | Kind::Csv => None,
    }
}

fn is_named(rail: &Rail) -> bool {
    rail.points.iter().any(|point| !point.id.is_empty() || point.is_pinned())
}

/// The first animated camera of `levels`, as a rail. One that cannot be is passed over, as it was not asked for.
pub fn first_camera(levels: &[Opened<OpenLevel>]) -> Option<Opened<AnyPath>> {
    levels
        .iter()
        .find_map(|level| Shot::of_camera(level, take::first_animated(&level.content.level)?, None).ok()?.import().ok())
}
