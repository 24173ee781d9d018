//! The `measure` command, which prints a shot's speed, acceleration, turn rate and clearance.

use std::path::PathBuf;

use clap::Args;

use super::args::{LevelArgs, PathArgs, SampleFormat, TimeArgs};
use super::times::{Span, Times};
use super::{Failure, input, print, warn};
use crate::viewer::review::measure::Meter;
use crate::viewer::shell::reports::measures;

#[derive(Args)]
pub struct MeasureArgs {
    /// A path and any levels, or a project for its sequence or its active path
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    #[command(flatten)]
    times: TimeArgs,
    /// How to print the measures. Only JSON has the peaks and the subjects
    #[arg(long, ignore_case = true, default_value = "json")]
    format: SampleFormat,
    #[command(flatten)]
    path: PathArgs,
    #[command(flatten)]
    level: LevelArgs,
}

pub fn run(args: &MeasureArgs) -> Result<(), Failure> {
    let timeline = input::read(&args.files, args.level.options(&args.path))?;
    let path = timeline
        .footage()
        .ok_or_else(|| input::lacking(&timeline.work, &args.files[0], "no path", "`measure` needs one"))?;
    let times = Times::of(&args.times, Span::of(Some(path.camera())))?
        .ok_or_else(|| Failure::Plain("say when to measure, with --at T,… or --frames N or --fps F".to_owned()))?;
    let mut issues = input::path_issues(&timeline);
    issues.extend(timeline.work.levels.iter().flat_map(|level| level.warnings.clone()));
    warn(&issues);
    let (sequence, levels) = (path.as_sequence(), timeline.levels());
    let meter = Meter::new(path, &levels);
    let readings = times.iter().map(|time| meter.at(time));
    print(|out| match args.format {
        SampleFormat::Json => {
            let with_subjects = readings.map(|reading| {
                let sightings = meter.sightings(
                    &timeline.timed_cast,
                    input::project_screen(&timeline.work).unwrap_or_default(),
                    reading.time_seconds,
                );
                (reading, sightings)
            });
            measures::json(out, sequence, with_subjects, &meter.peaks(), &issues)
        }
        SampleFormat::Csv => measures::csv(out, sequence, readings),
    })
}
