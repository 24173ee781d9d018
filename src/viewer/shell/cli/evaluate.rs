//! The commands that print numbers: `sample`, `split`, `mode` and `info`.

use std::slice;

use super::args::{InfoArgs, InfoFormat, ModeArgs, SampleArgs, SampleFormat, SplitArgs};
use super::times::{Span, Times};
use super::{Failure, Inputs, print, warn};
use crate::camera::CameraMode;
use crate::diagnostic::{Blocked, Code, Issue, quoted};
use crate::format::write_mode;
use crate::split::{Screen, SplitEvaluation};
use crate::viewer::document::{Cameras, Soundtrack};
use crate::viewer::files::csv_track;
use crate::viewer::shell::reports::results;

fn print_text(text: &str) -> Result<(), Failure> {
    print(|out| out.write_all(text.as_bytes()))
}

pub fn sample(args: &SampleArgs) -> Result<(), Failure> {
    let inputs = Inputs::without_levels(slice::from_ref(&args.file), args.path.options())?;
    let Some(path) = inputs.path() else {
        return Err(inputs.lacking(&args.file, "a split", "`sample` takes a rail or a .SPL"));
    };
    let times = Times::of(&args.times, Span::of(inputs.camera()))?
        .ok_or_else(|| Failure::Plain("say when to sample, with --at T,… or --frames N or --fps F".to_owned()))?;
    let issues = inputs.path_issues();
    warn(&issues);
    let cameras = Cameras::of_path(path.content.camera());
    let samples = times.iter().filter_map(|time| cameras.at(time).sample);
    print(|out| match args.format {
        SampleFormat::Json => results::samples_json(out, &path.content, samples, &issues),
        SampleFormat::Csv => csv_track::write_samples(out, &path.content, samples),
    })
}

/// Evaluates the split at `time`, if there is a split. Also returns all the files' issues, and prints the warnings.
pub(super) fn evaluate(
    inputs: &Inputs,
    time: f64,
    screen: Screen,
) -> Result<(Option<SplitEvaluation>, Vec<Issue>), Failure> {
    let players = inputs.cameras(screen).at(time).players;
    let split = inputs.split().zip(players).map(|(split, players)| split.with_own_issues(players)).transpose()?;
    let mut issues = inputs.path_issues();
    issues.extend(split.iter().flat_map(|split| split.issues.clone()));
    issues.extend(inputs.0.levels.iter().flat_map(|level| level.warnings.clone()));
    warn(&issues);
    Ok((split, issues))
}

pub fn split(args: &SplitArgs) -> Result<(), Failure> {
    let inputs = Inputs::without_levels(&args.files, args.path.options())?;
    match evaluate(&inputs, args.at, inputs.screen(args.screen))? {
        (Some(split), issues) => {
            let shown = inputs.cameras(inputs.screen(args.screen)).at(args.at).shown_to_players;
            print_text(&results::split_json(&split, (&shown, &inputs.0), &issues))
        }
        _ => Err(inputs.lacking(&args.files[0], "a path", "`split` needs a split file too")),
    }
}

pub fn mode(args: &ModeArgs) -> Result<(), Failure> {
    let inputs = Inputs::without_levels(&args.files, args.path.options())?;
    let mode = match (evaluate(&inputs, args.at, Screen::default())?.0, inputs.camera()) {
        (split, Some(path)) if args.player.is_none() && (split.is_none() || inputs.0.project.is_some()) => {
            let cameras = Cameras::of_path(path);
            cameras.path_mode(&cameras.at(args.at)).unwrap_or_else(|| CameraMode::new(path.id()))
        }
        (Some(split), _) => player_mode(&split, args.player.as_deref())?,
        (None, None) if args.player.is_none() => {
            return Err(inputs.lacking(&args.files[0], "neither", "`mode` needs a path or a split"));
        }
        _ => return Err(Failure::Plain("--player needs a split file".to_owned())),
    };
    let id = args.id.as_ref().unwrap_or(&mode.id);
    print_text(&write_mode(&mode.export(id, args.priority.unwrap_or(mode.priority), mode.active && !args.inactive)?))
}

fn player_mode(split: &SplitEvaluation, player: Option<&str>) -> Result<CameraMode, Failure> {
    let view = split.views.iter().find(|view| Some(view.player_id.as_str()) == player);
    view.map(|view| view.mode.clone()).ok_or_else(|| {
        let ids = split.views.iter().map(|view| quoted(&view.player_id)).collect::<Vec<_>>().join(", ");
        Failure::Plain(match player {
            Some(player) => format!("the split has no view for the player {}; it has views for {ids}", quoted(player)),
            None => format!("a split has a mode for each player; choose one of {ids} with --player"),
        })
    })
}

pub fn info(args: &InfoArgs) -> Result<(), Failure> {
    let inputs = Inputs::load(slice::from_ref(&args.file), args.level.options(&args.path))?;
    if args.at.is_some() && (inputs.0.levels.is_empty() || inputs.0.project.is_some()) {
        return Err(Failure::Plain("--at is for a level; `flyrail sample` gives a path at a time".to_owned()));
    }
    if let Some(Soundtrack { sound: None, warning: Some(cause), .. }) = &inputs.0.sound {
        return Err(Blocked::from(Issue { code: Code::Unreadable, ..cause.clone() }).into());
    }
    let (_, issues) = evaluate(&inputs, 0.0, Screen::default())?;
    let of_sound = inputs.0.sound.as_ref().and_then(|track| track.sound.as_ref()).map(|sound| match args.format {
        InfoFormat::Text => results::sound_info_text(sound),
        InfoFormat::Json => results::sound_info_json(sound, &issues),
    });
    let of_project = inputs.0.project.as_ref().map(|project| match args.format {
        InfoFormat::Text => results::project_info_text(&project.content, &inputs.0),
        InfoFormat::Json => results::project_info_json(&project.content, &inputs.0, &issues),
    });
    let of_path = inputs.active_path().map(|path| match args.format {
        InfoFormat::Text => results::path_info_text(&path.content),
        InfoFormat::Json => results::path_info_json(&path.content, &issues),
    });
    let of_split = inputs.split().map(|split| match args.format {
        InfoFormat::Text => results::split_info_text(&split.content),
        InfoFormat::Json => results::split_info_json(&split.content, &issues),
    });
    let of_level = inputs.0.levels.first().map(|level| match args.format {
        InfoFormat::Text => results::level_info_text(&level.content.placed(), args.at),
        InfoFormat::Json => results::level_info_json(&level.content.placed(), args.at, &issues),
    });
    print_text(&of_project.or(of_level).or(of_path).or(of_split).or(of_sound).unwrap_or_default())
}
