//! The `bake` command, which makes a move's points, and the `smooth` command, which makes a move of any path.

use std::path::PathBuf;

use clap::Args;

use super::args::{LevelArgs, PathArgs};
use super::rail_output::RailOutput;
use super::{Failure, input, warn};
use crate::diagnostic::{Code, Issue};
use crate::rail::moves::MAX_KEYS;
use crate::viewer::files::{LoadOptions, Progress, convert};
use crate::viewer::motion::AnyPath;
use crate::viewer::motion::smoothing::SmoothOptions;
use crate::viewer::shell::platform::tell;
use crate::viewer::words::{brief, counted};

#[derive(Args)]
pub struct BakeArgs {
    /// A rail that has a move, or a project for its active path; or both, for another of its paths
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    #[command(flatten)]
    output: RailOutput,
}

#[derive(Args)]
pub struct SmoothArgs {
    /// Any path or camera that `convert` reads
    #[arg(value_name = "PATH")]
    file: PathBuf,
    /// Fit at most this many keys [default: a key for each point, or for over 40 points the fewest within 5 cm and
    /// 0.5°]
    #[arg(long, value_name = "N", allow_negative_numbers = true, value_parser = clap::value_parser!(u32).range(2..=MAX_KEYS as i64))]
    keys: Option<u32>,
    /// Keep the speed that the ends have now, instead of starting and ending at rest
    #[arg(long)]
    keep_moving: bool,
    #[command(flatten)]
    output: RailOutput,
    #[command(flatten)]
    path: PathArgs,
    #[command(flatten)]
    level: LevelArgs,
}

/// How many keys and points a baked move has, in words.
pub fn describe(path: &AnyPath) -> String {
    let camera = path.camera();
    let keys = counted(path.editable().camera().point_count(), "key");
    format!("{keys}, baked to {} points over {} s", camera.point_count(), brief(camera.duration_seconds()))
}

/// Refuses a path whose move no longer matches its points, since fitting new keys to the points would lose the keys
/// that it has. `issues` are those of the path, and its `StaleBake` says how to settle that.
pub fn refuse_unplayed_keys(command: &str, path: Option<&AnyPath>, issues: &[Issue]) -> Result<(), Failure> {
    let is_unplayed = path.is_some_and(AnyPath::has_unplayed_keys);
    let Some(stale) = issues.iter().find(|issue| is_unplayed && issue.code == Code::StaleBake) else { return Ok(()) };
    let file = stale.file.as_deref().unwrap_or_default();
    Err(Failure::Plain(format!(
        "cannot {command} {file} until its StaleBake is settled, since its keys would be lost: {}",
        stale.message
    )))
}

pub fn bake(args: &BakeArgs) -> Result<(), Failure> {
    let timeline = input::read(&args.files, LoadOptions { settles_conflicting_bakes: true, ..LoadOptions::default() })?;
    let opened = timeline.path().ok_or_else(|| {
        input::lacking(&timeline.work, &args.files[0], "no path", "`bake` takes a rail that has a move")
    })?;
    let Some(baked) = opened.content.baked_again() else {
        return Err(Failure::Plain(format!("{} has no move to bake; `flyrail smooth` makes one", opened.origin())));
    };
    let baked = baked.map_err(|blocked| blocked.in_file(&opened.origin()))?;
    let mut issues = opened.warnings.clone();
    issues.retain(|issue| issue.code != Code::StaleBake);
    issues.extend(baked.warnings().iter().map(|issue| issue.clone().in_file(&opened.origin())));
    args.output.check(timeline.work.level_files(), &timeline.work.other_project_files(Some(opened)), &issues)?;
    warn(&issues);
    if opened.has_comments {
        tell("warning: the comments are not kept");
    }
    args.output.write(&baked, &describe(&baked))
}

pub fn smooth(args: &SmoothArgs) -> Result<(), Failure> {
    let shot = convert::read(&args.file, &args.level.options(&args.path), &Progress::default())?;
    let warnings = shot.warnings(false);
    args.output.check(shot.level_files.iter().map(PathBuf::as_path), &shot.project_files, &warnings)?;
    refuse_unplayed_keys("smooth", shot.path(), &warnings)?;
    warn(&warnings);
    if let Some(own) = shot.own_move().filter(|_| args.keys.is_none()).transpose()? {
        return args.output.write(&own, &format!("it is a move already, of {}", describe(&own)));
    }
    let options = SmoothOptions { most_keys: args.keys.map(|count| count as usize), keeps_moving: args.keep_moving };
    let smoothed = shot
        .smoothed(options)
        .map_err(|cause| Failure::Plain(format!("cannot smooth {}: {cause}", args.file.display())))?;
    warn(smoothed.path.warnings());
    if smoothed.lost_names > 0 {
        tell(format_args!("warning: the names of {} are not kept", counted(smoothed.lost_names, "point")));
    }
    let error = smoothed.fit_error.map(|error| format!("; the largest error is {error}")).unwrap_or_default();
    args.output.write(&smoothed.path, &format!("made a move of {}{error}", describe(&smoothed.path)))
}
