//! Checks a project's clips, and builds the stacks that play them.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::cast::{Cast, watched_by};
use super::clip::{ClipPath, SequenceClip};
use super::moment::Cameras;
use super::opened::{Opened, name_of};
use super::project::Project;
use super::stacks::Stacks;
use super::subject::Follow;
use crate::camera::CameraMode;
use crate::diagnostic::{Blocked, Code, Issue, Severity, quoted};
use crate::split::{Screen, Split};
use crate::stack::{Clip, SharedPath, Stack, View};
use crate::viewer::motion::AnyPath;
use crate::viewer::motion::sequence::SequencePath;
use crate::viewer::words::listed;

/// All that a [`Sequence`] follows from.
#[derive(Clone, Copy)]
pub struct SequenceInput<'a> {
    /// The id that the sequence has as a rail.
    pub id: &'a str,
    pub clips: &'a [SequenceClip],
    pub paths: &'a [Opened<AnyPath>],
    pub gameplay: Option<&'a CameraMode>,
    /// The user's own split, and the path that its players ride if they have no camera of their own.
    pub split: Option<&'a Split>,
    pub ridden: Option<&'a AnyPath>,
    pub cast: &'a Cast,
    pub follows: &'a [Follow],
}

/// It follows from the rest of the work, so it is ignored when two pieces of work are compared.
#[derive(Clone, Debug, Default)]
pub struct Sequence {
    /// It is `None` if no clip can be played.
    pub stacks: Option<Stacks>,
    /// Each error, with the index of the clip that it is about. Such a clip is left out.
    pub faults: Vec<(Option<usize>, Issue)>,
}

impl PartialEq for Sequence {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl<'a> SequenceInput<'a> {
    /// The path of `clip`, or why the clip cannot be played, as the rest of a sentence about it.
    fn playable(&self, clip: &SequenceClip, path: Option<&'a AnyPath>) -> Result<&'a AnyPath, String> {
        let Some(path) = path else {
            let name = if let ClipPath::Missing(file) = &clip.path { name_of(file) } else { String::new() };
            let known = listed(self.paths.iter().map(|path| quoted(&path.name)));
            return Err(format!("plays {}, which is not among the project's open paths: {known}", quoted(&name)));
        };
        let known = || self.split.iter().flat_map(|split| &split.players).map(|player| &player.id);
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
    fn path_of(
        &self,
        sources: Vec<(usize, AnyPath)>,
        stack_of: impl FnOnce(Vec<(Clip, SharedPath)>) -> Result<Stack, Blocked>,
    ) -> Result<AnyPath, Blocked> {
        let stack =
            stack_of(sources.iter().map(|(index, path)| (self.clips[*index].timing.clone(), path.shared())).collect())?;
        Ok(AnyPath::Sequence(SequencePath::new(self.id.to_owned(), stack, sources).into()))
    }

    /// The stack of each player who gets any of `sources`. A split with an error has no players.
    fn players(&self, sources: &[(usize, AnyPath)]) -> Vec<(String, AnyPath)> {
        let Some(split) = self.split else { return Vec::new() };
        let own = (split.clone(), self.ridden.cloned(), self.cast.clone(), self.follows.to_vec());
        let modes_at = Arc::new(move |time_seconds: f64| {
            let (split, ridden, cast, follows) = &own;
            let cameras = Cameras::of_split(split, ridden.as_ref().map(AnyPath::camera), Screen::default());
            Cameras { following: Some((cast, follows)), ..cameras }.at(time_seconds)
        });
        let start = modes_at(0.0);
        let stacks = start.views().iter().filter_map(|first| {
            let sources =
                sources.iter().filter(|(index, _)| self.clips[*index].is_for(&first.player_id)).cloned().collect();
            let (modes_at, player, at_start) = (Arc::clone(&modes_at), first.player_index, View::of(&first.mode));
            let view_at = move |time| modes_at(time).view_of(player).map_or(at_start, |view| View::of(&view.mode));
            let path = self.path_of(sources, |clips| Stack::with_moving_gameplay(clips, &first.mode, view_at));
            Some((first.player_id.clone(), path.ok()?))
        });
        stacks.collect()
    }
}

impl Sequence {
    pub fn of(input: SequenceInput<'_>) -> Self {
        let mut sequence = Self::default();
        let mut sources = Vec::new();
        let mut ids = HashSet::new();
        let paths: HashMap<_, _> = input.paths.iter().map(|path| (path.id, &path.content)).collect();
        for (index, clip) in input.clips.iter().enumerate() {
            let playable = input.playable(clip, clip.path_id().and_then(|id| paths.get(&id).copied()));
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
            let players = input.players(&sources);
            let full_screen =
                sources.iter().map(|&(index, _)| index).filter(|&index| input.clips[index].is_full_screen).collect();
            match input.path_of(sources, |clips| Stack::new(clips, input.gameplay)) {
                Ok(path) => sequence.stacks = Some(Stacks { path, players, full_screen }),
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

    /// The sequence as if it were a path that had been opened, with the issues of the paths that its `clips` play.
    pub fn as_opened(
        &self,
        project: Option<&Opened<Project>>,
        paths: &[Opened<AnyPath>],
        clips: &[SequenceClip],
    ) -> Option<Opened<AnyPath>> {
        let path = self.stacks.as_ref()?.path.clone();
        let played = paths.iter().filter(|path| clips.iter().any(|clip| clip.path_id() == Some(path.id)));
        Some(Opened {
            file: project.and_then(|project| project.file.clone()),
            warnings: played.flat_map(Opened::issues).collect(),
            ..Opened::bundled(path, project.map_or("sequence", |project| &project.name))
        })
    }
}

impl SequenceClip {
    /// The stretches of the sequence's time in which this clip would watch each subject, if it always won. A watch that
    /// reaches an end of its path goes on while the camera waits there.
    pub fn watched(&self, path: &Opened<AnyPath>, [from, to]: [f64; 2]) -> Vec<(String, [f64; 2])> {
        const MOST_LAPS: i64 = 100;
        let (clock, camera) = (self.timing.clock(), path.content.camera());
        let duration = camera.duration_seconds();
        let laps = if camera.is_looping() {
            [from, to].map(|time| (clock.path_seconds(time) / duration).floor() as i64)
        } else {
            [0; 2]
        };
        let mut all = Vec::new();
        for (id, stretches) in watched_by(path) {
            for lap in laps[0]..=laps[1].min(laps[0].saturating_add(MOST_LAPS)) {
                for &[start, end] in &stretches {
                    let waits = [start <= 0.0, end >= duration].map(|is_at_end| is_at_end && !camera.is_looping());
                    let [start, end] = [start, end].map(|time| clock.sequence_seconds(lap as f64 * duration + time));
                    let span = [if waits[0] { from } else { start.max(from) }, if waits[1] { to } else { end.min(to) }];
                    all.extend((span[0] < span[1]).then(|| (id.clone(), span)));
                }
            }
        }
        all
    }
}
