//! The `measure` command, which prints a shot's speed, acceleration, turn rate and clearance, and what each
//! player sees.

use std::path::PathBuf;

use clap::Args;

use super::args::{LevelArgs, PathArgs, SampleFormat, TimeArgs, size};
use super::times::{Span, Times};
use super::{Failure, input, print, warn};
use crate::split::Screen;
use crate::viewer::math::TimelineTime;
use crate::viewer::review::measure::Meter;
use crate::viewer::review::player_measures;
use crate::viewer::shell::reports::measures::{self, Sample};

#[derive(Args)]
pub struct MeasureArgs {
    /// A path and any levels, or a project for its sequence or its active path, and its players
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    #[command(flatten)]
    times: TimeArgs,
    /// How to print the measures. Only JSON has the peaks, the subjects and the players
    #[arg(long, ignore_case = true, default_value = "json")]
    format: SampleFormat,
    /// The screen, in pixels [default: a project's, or 1920x1080]
    #[arg(long, value_name = "WxH", value_parser = size)]
    screen: Option<Screen>,
    #[command(flatten)]
    path: PathArgs,
    #[command(flatten)]
    level: LevelArgs,
}

pub fn run(args: &MeasureArgs) -> Result<(), Failure> {
    let timeline = input::read(&args.files, args.level.options(&args.path))?;
    let (work, path) = (&timeline.work, timeline.footage());
    if path.is_none() && !work.settings.are_about_players() {
        return Err(input::lacking(work, &args.files[0], "no path", "`measure` needs one"));
    }
    let players = work.has_own_split().then(|| timeline.players.clone()).transpose();
    let players = players.map_err(|blocked| blocked.in_file(&work.split.origin()))?;
    let of_path = Span::of(path.map(|path| path.camera()));
    let players_end = players.as_ref().map_or(0.0, |players| players.end_seconds());
    let outlasts_path = matches!(args.format, SampleFormat::Json) && players_end > of_path.seconds;
    let times =
        Times::of(&args.times, if outlasts_path { Span { seconds: players_end, is_looping: false } } else { of_path })?
            .ok_or_else(|| Failure::Plain("say when to measure, with --at T,… or --frames N or --fps F".to_owned()))?;
    let mut issues = input::path_issues(&timeline);
    issues.extend(work.levels.iter().flat_map(|level| level.warnings.clone()));
    warn(&issues);
    let (sequence, levels) = (path.and_then(|path| path.as_sequence()), timeline.levels());
    let meter = path.map(|path| Meter::new(path, &levels));
    let screen = args.screen.or(input::project_screen(work)).unwrap_or_default();
    let sample = |time: f64| {
        let is_past_path = outlasts_path && time > of_path.seconds;
        let meter = meter.as_ref().filter(|_| !is_past_path || of_path.is_looping);
        let reading = meter.map(|meter| meter.at(time));
        let sightings = meter
            .zip(reading.as_ref())
            .map(|(meter, own)| meter.sightings(&timeline.timed_cast, screen, own.time_seconds));
        let time_seconds = reading.as_ref().filter(|_| !is_past_path).map_or(time, |own| own.time_seconds);
        let readings = player_measures::readings(&timeline, &levels, TimelineTime(time_seconds), screen);
        let players = readings.into_iter().map(|own| (&*work.split.content.players[own.player].id, own)).collect();
        Sample { time_seconds, reading, sightings: sightings.unwrap_or_default(), players }
    };
    match (args.format, &meter) {
        (SampleFormat::Json, _) => print(|out| {
            measures::json(out, sequence, times.iter().map(sample), meter.as_ref().map(Meter::peaks), &issues)
        }),
        (SampleFormat::Csv, Some(meter)) => {
            print(|out| measures::csv(out, sequence, times.iter().map(|time| meter.at(time))))
        }
        (SampleFormat::Csv, None) => Err(Failure::Plain(
            "there is no path, and only JSON has the players' measures; leave out --format".to_owned(),
        )),
    }
}
