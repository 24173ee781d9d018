//! The `retime` command, which gives a rail a constant speed or another duration.

use std::path::{Path, PathBuf};

use clap::{ArgGroup, Args};

use super::args::{CameraArgs, positive};
use super::{Failure, Inputs, check_replacing, print, warn, write_output};
use crate::diagnostic::Code;
use crate::format::write_rail;
use crate::viewer::files::{Guard, Objection, ResultKind, disk, formats};
use crate::viewer::motion::retime::{self, MOST_POINTS, RetimeError, Retimed};
use crate::viewer::motion::{AnyPath, UncheckedPath};
use crate::viewer::shell::platform::tell;
use crate::viewer::words::brief;

#[derive(Args)]
#[command(group = ArgGroup::new("change").required(true).multiple(true))]
pub struct RetimeArgs {
    /// A rail, or a project for its active path
    #[arg(value_name = "RAIL")]
    file: PathBuf,
    /// Lay new points along the same curve, for a constant speed between any pinned ones
    #[arg(long, group = "change")]
    constant_speed: bool,
    /// Keep the points, and give them times in proportion to distance
    #[arg(long, requires = "constant_speed")]
    keep_points: bool,
    /// Scale every time, so that the rail lasts this many seconds
    #[arg(long, value_name = "S", group = "change", allow_negative_numbers = true, value_parser = positive)]
    duration: Option<f64>,
    /// The rail to write, which may be the one that is read, or - for standard output
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// Allow OUT to be a file of another kind, or one that a level uses
    #[arg(long)]
    overwrite: bool,
    #[command(flatten)]
    camera: CameraArgs,
}

pub fn run(args: &RetimeArgs) -> Result<(), Failure> {
    let inputs = Inputs::without_levels(std::slice::from_ref(&args.file), args.camera.options())?;
    let opened = inputs.path().ok_or_else(|| inputs.lacking(&args.file, "a split", "`retime` takes a rail"))?;
    let refused = |cause: RetimeError| Failure::Plain(format!("cannot retime {}: {cause}", opened.origin()));
    let guard = Guard::new(ResultKind::of(&formats::RAIL), inputs.0.level_files());
    let is_printed = args.output == Path::new("-");
    check_replacing(&args.output, args.overwrite || is_printed, |file| {
        let may_garble = opened.file.as_ref().is_some_and(|own| disk::is_same_file(own, file))
            && opened.warnings.iter().any(|issue| issue.code == Code::AssumedEncoding);
        guard.objection(file).or(may_garble.then_some(Objection::AssumedEncoding))
    })?;
    let mut path = opened.content.clone();
    let mut reached = None;
    let mut forced_jumps = Vec::new();
    warn(&inputs.path_issues());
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
    let text = path.rail().map(write_rail).unwrap_or_default();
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
        (args.duration.is_some() && (0..old.point_count()).any(|index| opened.content.is_pinned(index))).then(|| "--duration scales the times of pinned points too".to_owned()),
        opened.has_comments.then(|| "the comments are not kept".to_owned()),
    ];
    for warning in forced_jumps.into_iter().chain(warnings.into_iter().flatten()) {
        tell(format_args!("warning: {warning}"));
    }
    if is_printed {
        tell(said);
        return print(|out| out.write_all(text.as_bytes()));
    }
    write_output(&args.output, &text)?;
    print(|out| writeln!(out, "{said}"))
}
