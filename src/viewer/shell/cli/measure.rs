//! The `measure` command, which prints a shot's speed, acceleration, turn rate and clearance.

use std::path::PathBuf;

use clap::Args;

use super::args::{LevelArgs, PathArgs, SampleFormat, TimeArgs};
use super::times::{Span, Times};
use super::{Failure, Inputs, print, warn};
use crate::viewer::document::OpenLevel;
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
    let inputs = Inputs::load(&args.files, args.level.options(&args.path))?;
    let path = inputs.path().ok_or_else(|| inputs.lacking(&args.files[0], "no path", "`measure` needs one"))?;
    let times = Times::of(&args.times, Span::of(inputs.camera()))?
        .ok_or_else(|| Failure::Plain("say when to measure, with --at T,… or --frames N or --fps F".to_owned()))?;
    let mut issues = inputs.path_issues();
    issues.extend(inputs.0.levels.iter().flat_map(|level| level.warnings.clone()));
    warn(&issues);
    let visible = inputs.0.levels.iter().map(|level| &level.content).filter(|level| level.placement.is_visible);
    let (sequence, clock) = (path.content.as_sequence(), inputs.0.clock_of(path));
    let placed = |level: &OpenLevel| match sequence {
        Some(_) => level.placed_for_all(inputs.0.paths.iter().map(|path| path.content.camera())),
        None => level.placed_for(inputs.camera()).on_clock(clock),
    };
    let levels: Vec<_> = visible.map(placed).collect();
    let cast = inputs.0.cast.on_clock(clock);
    let meter = Meter::new(&path.content, &levels);
    let readings = times.iter().map(|time| meter.at(time));
    print(|out| match args.format {
        SampleFormat::Json => {
            let with_subjects = readings.map(|reading| {
                let sightings = meter.sightings(&cast, inputs.screen(None), reading.time_seconds);
                (reading, sightings)
            });
            measures::json(out, sequence, with_subjects, &meter.peaks(), &issues)
        }
        SampleFormat::Csv => measures::csv(out, sequence, readings),
    })
}
