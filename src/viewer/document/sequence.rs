//! Checks a project's clips, and builds the stacks that play them, or that play one path alone.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::clip::{ClipPath, SequenceClip};
use super::opened::{Opened, name_of, sequence_id};
use super::players::Players;
use super::project::Project;
use super::stacks::Stacks;
use super::work::Work;
use crate::camera::{CameraMode, MAX_FOV, MIN_FOV};
use crate::diagnostic::{Blocked, Code, Issue, Severity, quoted};
use crate::split::Player;
use crate::stack::{Clip, SharedPath, Stack, View};
use crate::viewer::motion::AnyPath;
use crate::viewer::motion::sequence::SequencePath;
use crate::viewer::words::listed;

#[derive(Clone, Debug, Default)]
pub struct Sequence {
    /// It is `None` if no clip can be played.
    pub stacks: Option<Stacks>,
    /// Each error, with the index of the clip that it is about. Such a clip is left out.
    pub faults: Vec<(Option<usize>, Issue)>,
}

/// A rail has its own time for the blend into it. A `.SPL` has none, so it uses the time of the blend back.
pub(super) fn seconds_to_blend_into(path: &AnyPath, gameplay: &CameraMode) -> f64 {
    path.rail().map_or(gameplay.blend_seconds, |rail| rail.config.blend_seconds)
}

/// `path` as a sequence of one clip. Both of its blends have the function and the exponent of the `gameplay` camera.
pub fn one_clip(path: &AnyPath, gameplay: Option<&CameraMode>) -> Option<SequencePath> {
    let (id, duration) = (path.camera().id(), path.camera().duration_seconds());
    let clip = gameplay.iter().fold(Clip::new(id, 0.0), |clip, gameplay| Clip {
        // Before a cut back, the path's last pose is still shown.
        duration_seconds: Some(if gameplay.blend_seconds == 0.0 { duration.next_up() } else { duration }),
        blend_seconds: Some(seconds_to_blend_into(path, gameplay)),
        blend_function: gameplay.blend_function,
        blend_exponent: gameplay.blend_exponent,
        ..clip
    });
    let standing = gameplay.map(|mode| (mode, View::of(mode))).map(|(mode, view)| (mode, Arc::new(move |_| view) as _));
    let stack = Stack::unchecked(vec![(clip, path.shared())], standing).ok()?;
    Some(SequencePath::new(id.to_owned(), stack, vec![(0, path.clone())]))
}

/// The path of `clip`, or why the clip cannot be played, as the rest of a sentence about it.
fn playable<'a>(work: &Work, clip: &SequenceClip, path: Option<&'a AnyPath>) -> Result<&'a AnyPath, String> {
    let Some(path) = path else {
        let name = if let ClipPath::Missing(file) = &clip.path { name_of(file) } else { String::new() };
        let known = listed(work.shots().map(|path| quoted(&path.name)));
        return Err(format!("plays {}, which is not among the project's open paths: {known}", quoted(&name)));
    };
    let known = || work.own_split().into_iter().flat_map(|split| &split.content.players).map(|player| &player.id);
    if let Some(player) = clip.players.iter().flatten().find(|&id| known().all(|own| own != id)) {
        let known = listed(known().map(|id| quoted(id)));
        return Err(format!(
            "is for the player {}, who does not exist; the split's players are: {known}",
            quoted(player)
        ));
    }
    clip.timing.fault(path.camera()).map_or(Ok(path), Err)
}

/// Makes a path of the clips in `sources`, with a stack that `stack_of` builds.
fn joined(
    work: &Work,
    sources: Vec<(usize, AnyPath)>,
    stack_of: impl FnOnce(Vec<(Clip, SharedPath)>) -> Result<Stack, Blocked>,
) -> Result<SequencePath, Blocked> {
    let stack =
        stack_of(sources.iter().map(|(index, path)| (work.clips[*index].timing.clone(), path.shared())).collect())?;
    Ok(SequencePath::new(sequence_id(work.project.as_ref()).to_owned(), stack, sources))
}

/// The stack of each player who gets any of `sources`.
fn of_players(work: &Work, players: &Arc<Players>, sources: &[(usize, AnyPath)]) -> Vec<(String, SequencePath)> {
    let split = players.split();
    let stacks = players.seated().filter_map(|index| {
        let Player { id, base_camera_mode, .. } = &split.players[index];
        let sources = sources.iter().filter(|(clip, _)| work.clips[*clip].is_for(id)).cloned().collect();
        let base = base_camera_mode.clone().unwrap_or_else(|| CameraMode::new(id));
        let way_back = CameraMode { blend_seconds: split.config.blend_seconds, ..base };
        let players = Arc::clone(players);
        let view_at = move |time: f64| {
            let own = players.camera(index, time);
            View { fov: own.fov.clamp(MIN_FOV, MAX_FOV), ..own }
        };
        let path = joined(work, sources, |clips| Stack::with_moving_gameplay(clips, &way_back, view_at));
        Some((id.clone(), path.ok()?))
    });
    stacks.collect()
}

impl Sequence {
    /// `players` are those of the user's own split, if that can be played.
    pub(super) fn of(work: &Work, players: Option<&Arc<Players>>, gameplay: Option<&CameraMode>) -> Self {
        let mut sequence = Self::default();
        let mut sources = Vec::new();
        let mut ids = HashSet::new();
        let paths: HashMap<_, _> = work.paths.iter().map(|path| (path.id, &path.content)).collect();
        for (index, clip) in work.clips.iter().enumerate() {
            let playable = playable(work, clip, clip.path_id().and_then(|id| paths.get(&id).copied()));
            let repeated = || Err("has the id of an earlier clip; give each its own".to_owned());
            match if ids.insert(&clip.timing.id) { playable } else { repeated() } {
                Ok(path) => sources.push((index, path.clone())),
                Err(fault) => {
                    let message = format!("the clip {}, which is sequence[{index}], {fault}", quoted(&clip.timing.id));
                    sequence.faults.push((Some(index), Issue::new(Code::InvalidClip, message)));
                }
            }
        }
        if !sources.is_empty() {
            let players = players.map(|players| of_players(work, players, &sources)).unwrap_or_default();
            let full_screen =
                sources.iter().map(|&(index, _)| index).filter(|&index| work.clips[index].is_full_screen).collect();
            match joined(work, sources, |clips| Stack::new(clips, gameplay)) {
                Ok(single) => {
                    sequence.stacks = Some(Stacks { single: single.into(), players: players.into(), full_screen })
                }
                Err(blocked) => sequence.faults.extend(blocked.issues.into_iter().map(|issue| (None, issue))),
            }
        }
        sequence
    }

    pub fn fault_of(&self, clip: usize) -> Option<&Issue> {
        self.faults.iter().find(|(own, _)| *own == Some(clip)).map(|(_, issue)| issue)
    }

    /// The errors of the clips, after those of any of the project's files that could not be opened.
    pub fn errors(&self, project: Option<&Opened<Project>>) -> Vec<Issue> {
        let of_files = project.iter().flat_map(|project| &project.warnings);
        let of_files = of_files.filter(|issue| issue.severity() == Severity::Error && !self.faults.is_empty()).cloned();
        let in_project =
            |issue: &Issue| project.iter().fold(issue.clone(), |issue, project| issue.in_file(&project.origin()));
        of_files.chain(self.faults.iter().map(|(_, issue)| in_project(issue))).collect()
    }
}
