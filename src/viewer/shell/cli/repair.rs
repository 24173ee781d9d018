//! The `repair` command, which takes a shot clear of the level, and the `shoot` command, which drafts one.

use std::path::PathBuf;

use clap::Args;

use super::args::{LevelArgs, PathArgs, named, number_within, size};
use super::moves::{describe, refuse_unplayed_keys};
use super::rail_output::RailOutput;
use super::{Failure, Inputs, warn};
use crate::camera::Named;
use crate::diagnostic::{Blocked, Code, Issue, printable, quoted};
use crate::split::Screen;
use crate::viewer::document::{Batch, Opened, Played, Work};
use crate::viewer::files::open_file;
use crate::viewer::motion::AnyPath;
use crate::viewer::review::repair::draft::{ShotKind, USUAL_SECONDS, draft};
use crate::viewer::review::{Finding, ReviewInput, findings, repair};
use crate::viewer::shell::platform::tell;
use crate::viewer::words::{listed, seconds};

#[derive(Args)]
pub struct RepairArgs {
    /// A path and its levels, or a project for its active path; or both, for another of its paths
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    #[command(flatten)]
    common: CommonArgs,
}

#[derive(Args)]
pub struct ShootArgs {
    /// A project that has the subject, and any more levels
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// The id of the subject
    #[arg(long, value_name = "ID")]
    subject: String,
    /// How the camera moves around it
    #[arg(long, ignore_case = true, value_parser = named::<ShotKind>())]
    kind: ShotKind,
    /// When the shot starts, on the level's and the subject's time
    #[arg(long, value_name = "T", default_value_t = 0.0, allow_negative_numbers = true, value_parser = |text: &str| number_within(text, 0.0, 3600.0))]
    from: f64,
    /// How many seconds the shot lasts
    #[arg(long, value_name = "S", default_value_t = USUAL_SECONDS, allow_negative_numbers = true, value_parser = |text: &str| number_within(text, 0.1, 600.0))]
    duration: f64,
    #[command(flatten)]
    common: CommonArgs,
}

#[derive(Args)]
struct CommonArgs {
    #[command(flatten)]
    output: RailOutput,
    /// The screen on which subjects have to be seen [default: the project's, or 1920x1080]
    #[arg(long, value_name = "WxH", value_parser = size)]
    screen: Option<Screen>,
    #[command(flatten)]
    path: PathArgs,
    #[command(flatten)]
    level: LevelArgs,
}

impl CommonArgs {
    /// Checks the output, prints the warnings, and gives the world in which `path` plays on its own.
    fn world(&self, inputs: &Inputs, path: Option<&Opened<AnyPath>>) -> Result<(Work, ReviewInput), Failure> {
        let batch = &inputs.0;
        let of_files =
            batch.project.iter().map(|own| &own.warnings).chain(batch.levels.iter().map(|own| &own.warnings));
        let issues: Vec<Issue> = of_files.flatten().cloned().chain(path.into_iter().flat_map(Opened::issues)).collect();
        self.output.check(batch.level_files(), &batch.other_project_files(path), &issues)?;
        refuse_unplayed_keys("repair", path.map(|path| &path.content), &issues)?;
        warn(&issues);
        let mut work = Work::new(open_file::default_split()?);
        let paths = Vec::from_iter(path.map(|path| batch.copy_of(path).unwrap_or(path).clone()));
        let mut clips = batch.clips.clone();
        clips.retain(|clip| paths.iter().any(|path| clip.path_id() == Some(path.id)));
        work.open(Batch { paths, active: 0, clips, camera: None, split: None, ..batch.clone() });
        work.played = if work.clips.is_empty() { Played::ByActivePath } else { Played::PathAlone };
        if let Some(screen) = self.screen {
            work.settings.screens = vec![screen];
        }
        let input = ReviewInput::of(&work, inputs.screen(self.screen));
        Ok((work, input))
    }
}

/// Says why nothing was written. The files were fine, so the exit status is 1.
fn give_up(message: &str) -> Failure {
    tell(format_args!("error: {}", printable(message)));
    Failure::Found
}

pub fn repair(args: &RepairArgs) -> Result<(), Failure> {
    let inputs = Inputs::load(&args.files, args.common.level.options(&args.common.path))?;
    let opened = inputs.active_path().ok_or_else(|| inputs.lacking(&args.files[0], "no path", "`repair` needs one"))?;
    let (work, input) = args.common.world(&inputs, Some(opened))?;
    if input.levels.is_empty() {
        tell("warning: no level is named, so nothing can be in the way");
    }
    let has_dismissals = work.paths.iter().any(|path| !path.dismissed.is_empty());
    let mut dismissed = if has_dismissals { findings(&input) } else { Vec::new() };
    dismissed.retain(|finding| finding.is_dismissed(&work));
    let is_wanted = |finding: &Finding| dismissed.iter().all(|meant| meant.message != finding.message);
    let path = input.path.as_ref().unwrap_or(&opened.content);
    let ways = repair::repair(&input, path, is_wanted, 1, &|| true)
        .map_err(|cause| give_up(&format!("cannot repair {}: {cause}", opened.origin())))?;
    if opened.has_comments {
        tell("warning: the comments are not kept");
    }
    warn(ways[0].path.warnings());
    args.common.output.write(&ways[0].path, &printable(&ways[0].summary))
}

pub fn shoot(args: &ShootArgs) -> Result<(), Failure> {
    let inputs = Inputs::load(&args.files, args.common.level.options(&args.common.path))?;
    let (id, kind) = (quoted(&args.subject), args.kind.name());
    if inputs.0.cast.actor(&args.subject).is_none() {
        let known = listed(inputs.0.cast.actors.iter().map(|actor| quoted(actor.id())));
        let advice = inputs
            .0
            .project
            .as_ref()
            .map_or("name a project that has it".to_owned(), |_| format!("the project's subjects are: {known}"));
        return Err(
            Blocked::from(Issue::new(Code::UnknownSubject, format!("there is no subject {id}; {advice}"))).into()
        );
    }
    let (_, input) = args.common.world(&inputs, None)?;
    let path = draft(&input, &args.subject, args.kind, [args.from, args.from + args.duration], &|| true)
        .map_err(|cause| give_up(&format!("cannot draft the {kind} of {id}: {cause}")))?;
    args.common.output.write(
        &path,
        &printable(&format!("drafted the {kind} of {id} from {}: {}", seconds(args.from), describe(&path))),
    )
}
