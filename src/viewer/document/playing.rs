//! Says what the work plays, which is its sequence or one path, and how the playhead's time relates to a path's own.

use super::cast::watched_by;
use super::clip::{SequenceClip, baking_clock, first_clip};
use super::moment::{Cameras, Moment};
use super::opened::Opened;
use super::stacks::Stacks;
use super::work::{Played, Work};
use crate::split::Screen;
use crate::stack::PathClock;
use crate::viewer::camera::Camera;
use crate::viewer::motion::AnyPath;

impl Work {
    /// Every camera of the work, with its players on `screen`.
    pub fn cameras(&self, screen: Screen) -> Cameras<'_> {
        let path = self.shot().map(|path| path.content.camera());
        let following = Some((&self.cast, &self.settings.follows[..]));
        Cameras {
            path,
            blend: self.blend(),
            stacks: self.stacks(),
            split: Some(&self.split.content),
            screen,
            following,
        }
    }

    /// Evaluates every camera at one time of the playhead. The players' issues include those from reading the split's
    /// file.
    ///
    /// The sample is the active path's. If that is a route and there is no shot either, the camera chases its walker.
    pub fn moment(&self, time_seconds: f64, screen: Screen) -> Moment {
        let mut moment = self.cameras(screen).at(time_seconds);
        moment.sample =
            self.active().map(|path| path.content.camera().sample(self.clock().tidy_path_seconds(time_seconds)));
        if let Some(actor) =
            self.active_walker().filter(|_| self.shot().is_none()).and_then(|walker| self.cast.actor(&walker.id))
        {
            moment.camera = Camera::of_mode(&actor.chase_mode(None, "chase", time_seconds));
        }
        Moment {
            time_seconds: self.world_clock().sequence_seconds(time_seconds),
            players: moment.players.map(|players| self.split.with_own_issues(players)),
            ..moment
        }
    }

    /// The sequence, if that is what plays.
    pub fn stacks(&self) -> Option<&Stacks> {
        let is_played = match self.played {
            Played::Sequence => true,
            Played::PathAlone => false,
            Played::ByActivePath => {
                self.shot().is_some_and(|shot| self.clips.iter().any(|clip| clip.path_id() == Some(shot.id)))
            }
        };
        self.sequence.stacks.as_ref().filter(|_| is_played)
    }

    /// What is exported and reported on: the sequence if that plays, or else the active path.
    pub fn played_path(&self) -> Option<Opened<AnyPath>> {
        let sequence =
            self.stacks().and_then(|_| self.sequence.as_opened(self.project.as_ref(), &self.paths, &self.clips));
        sequence.or_else(|| self.active().cloned())
    }

    pub fn path_of(&self, clip: usize) -> Option<&Opened<AnyPath>> {
        self.path(self.clips.get(clip)?.path_id()?)
    }

    /// The clip in which the active path is edited, while the sequence plays: the selected one, or else its first.
    pub fn active_clip(&self) -> Option<usize> {
        let active = self.active().filter(|_| self.stacks().is_some())?.id;
        let is_usable = |clip: &SequenceClip| clip.path_id() == Some(active) && clip.clock().is_some();
        self.selected_clip
            .filter(|&index| self.clips.get(index).is_some_and(is_usable))
            .or_else(|| first_clip(&self.clips, active))
    }

    /// Turns the playhead's time into the active path's own.
    pub fn clock(&self) -> PathClock {
        self.active_clip().and_then(|index| self.clips[index].clock()).unwrap_or(PathClock::OWN)
    }

    /// Turns the playhead's time into that of the levels and the subjects. They differ only for a path that is taken
    /// out of its sequence, which keeps the times of its first clip.
    pub fn world_clock(&self) -> PathClock {
        self.shot()
            .filter(|_| self.played == Played::PathAlone)
            .map_or(PathClock::OWN, |shot| baking_clock(&self.clips, shot.id))
    }

    /// The start and the end of a clip. One that cannot be played is given a second, so that it can be shown.
    pub fn clip_seconds(&self, clip: usize) -> [f64; 2] {
        let timing = &self.clips[clip].timing;
        let start = if timing.start_seconds.is_finite() { timing.start_seconds.clamp(0.0, 1e5) } else { 0.0 };
        let end = self.path_of(clip).map(|path| timing.end_seconds(path.content.camera()));
        let end = end.or(timing.duration_seconds.map(|seconds| start + seconds));
        [start, end.filter(|&end| end > start && end < 1e6).unwrap_or(start + 1.0)]
    }

    /// The stretches of the playhead's time in which each subject is watched. A clip watches nothing during its blend.
    pub fn watched(&self) -> Vec<(String, Vec<[f64; 2]>)> {
        let Some(sequence) = self.stacks().and_then(Stacks::single) else {
            return self.active().filter(|_| self.active_walker().is_none()).map(watched_by).unwrap_or_default();
        };
        let mut all: Vec<_> = sequence
            .reigns()
            .filter_map(|reign| {
                let (clip, [from, to]) = (reign.clip?.index, reign.unblended()?);
                // The end belongs to the next shot.
                Some(self.clips[clip].watched(self.path_of(clip)?, [from, to - 1e-6]))
            })
            .flatten()
            .collect();
        all.sort_by(|a, b| a.0.cmp(&b.0));
        all.chunk_by(|a, b| a.0 == b.0).map(|run| (run[0].0.clone(), run.iter().map(|own| own.1).collect())).collect()
    }
}
