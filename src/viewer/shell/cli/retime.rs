//! The `retime` command, which gives a rail a constant speed or another duration.

use std::path::PathBuf;

use clap::{ArgGroup, Args};

use super::args::{CameraArgs, positive};
use super::rail_output::RailOutput;
use super::{Failure, input, moves, warn};
use crate::viewer::document::Opened;
use crate::viewer::motion::retime::{self, MOST_POINTS, RetimeError, Retimed, of_move};
use crate::viewer::motion::sequence::SequencePath;
use crate::viewer::motion::{AnyPath, UncheckedPath};
use crate::viewer::shell::platform::tell;
use crate::viewer::words::brief;

#[derive(Args)]
#[command(group = ArgGroup::new("change").required(true).multiple(true))]
pub struct RetimeArgs {
    /// A rail, or a project for its sequence or its active path
    #[arg(value_name = "RAIL")]
    file: PathBuf,
    /// Lay new points along the same curve, for a constant speed between any pinned ones. A move's keys get new times
    #[arg(long, group = "change")]
    constant_speed: bool,
    /// Keep the points, and give them times in proportion to distance
    #[arg(long, requires = "constant_speed")]
    keep_points: bool,
    /// Scale every time, so that the rail lasts this many seconds
    #[arg(long, value_name = "S", group = "change", allow_negative_numbers = true, value_parser = positive)]
    duration: Option<f64>,
    #[command(flatten)]
    output: RailOutput,
    #[command(flatten)]
    camera: CameraArgs,
}

pub fn run(args: &RetimeArgs) -> Result<(), Failure> {
    let timeline = input::read_without_levels(std::slice::from_ref(&args.file), args.camera.options())?;
    let path = timeline
        .path()
        .ok_or_else(|| input::lacking(&timeline.work, &args.file, "a split", "`retime` takes a rail"))?;
    let own = Some(path).filter(|_| timeline.stacks().is_none());
    args.output.check(timeline.work.level_files(), &timeline.work.other_project_files(own), &timeline.path_issues())?;
    let opened = &match timeline.single().map(SequencePath::baked) {
        // A sequence is retimed as the one rail that it bakes to.
        Some(baked) => {
            baked.notes.iter().for_each(|note| tell(format_args!("note: {note}")));
            Opened::bundled(AnyPath::new(UncheckedPath::Rail(baked.rail), 1.0)?, &timeline.origin())
        }
        None => path.clone(),
    };
    let refused = |cause: RetimeError| Failure::Plain(format!("cannot retime {}: {cause}", opened.origin()));
    if opened.content.as_move().is_some() {
        warn(&input::path_issues(&timeline));
        let path = retimed_move(args, &opened.content).map_err(refused)?;
        warn(path.warnings());
        losses(args, opened).for_each(|warning| tell(format_args!("warning: {warning}")));
        return args.output.write(&path, &format!("the move now has {}", moves::describe(&path)));
    }
    let mut path = opened.content.clone();
    let mut reached = None;
    let mut forced_jumps = Vec::new();
    warn(&input::path_issues(&timeline));
    if args.constant_speed {
        let Retimed { rail, reached: own, forced_jumps: jumps } =
            if args.keep_points { retime::by_distance(&path) } else { retime::constant_speed(&path) }
                .map_err(refused)?;
        path = AnyPath::new(UncheckedPath::Rail(rail), 1.0)?;
        reached = Some(own);
        forced_jumps = jumps;
    }
    if let Some(seconds) = args.duration {
        path = AnyPath::new(UncheckedPath::Rail(retime::scaled(&path, seconds).map_err(refused)?), 1.0)?;
    }
    let old = opened.content.camera();
    let new = path.camera();

    let mut said = format!(
        "{} points over {} s became {} over {} s",
        old.point_count(),
        brief(old.duration_seconds()),
        new.point_count(),
        brief(new.duration_seconds())
    );
    said.extend(
        reached.map(
            |reached| {
                if args.keep_points { format!("; {}", reached.steadiness(1)) } else { format!("; {reached}") }
            },
        ),
    );

    let ends_early = old.point(old.point_count() - 1).0 > old.duration_seconds();
    let has_new_points = args.constant_speed && !args.keep_points;
    let shortfall = reached.filter(|reached| has_new_points && !reached.is_within_aim());
    let warnings = [
        shortfall.map(|reached| format!("the path stops or turns too sharply for {MOST_POINTS} points to give 2%, 0.2% and 1°; the best that was reached is that {reached}. Mending any Overshoot that `check` finds may help")),
        reached.filter(|reached| args.keep_points && reached.is_uneven()).map(|_| "these points are too unevenly spaced for a constant speed; leave out --keep-points".to_owned()),
        (has_new_points && ends_early).then(|| "the points after the duration were never played, and are left out".to_owned()),
        ];
    for warning in forced_jumps.into_iter().chain(warnings.into_iter().flatten()).chain(losses(args, opened)) {
        tell(format_args!("warning: {warning}"));
    }
    args.output.write(&path, &said)
}

/// The warnings that hold for a plain rail and a move alike.
fn losses(args: &RetimeArgs, opened: &Opened<AnyPath>) -> impl Iterator<Item = String> {
    let points = opened.content.editable();
    let has_pins = (0..points.camera().point_count()).any(|index| points.is_pinned(index));
    let pins = (args.duration.is_some() && has_pins).then_some("--duration scales the times of pinned points too");
    pins.into_iter().chain(opened.has_comments.then_some("the comments are not kept")).map(str::to_owned)
}

fn retimed_move(args: &RetimeArgs, path: &AnyPath) -> Result<AnyPath, RetimeError> {
    let mut path = path.clone();
    if let Some(own) = path.as_move().filter(|_| args.constant_speed) {
        path = of_move::constant_speed(own, &path)?;
    }
    if let Some((own, seconds)) = path.as_move().zip(args.duration) {
        path = of_move::scaled(own, 0.0, seconds)?;
    }
    Ok(path)
}
