//! The clips of a sequence, as a project stores them. The `sequence` module works out what they show.

use std::path::PathBuf;

use super::id::ItemId;
use crate::camera::Extras;
use crate::stack::Clip;
use crate::viewer::math::PathClock;

/// `P` is how its path is referred to: by a [`ClipPath`] while it is open, and by its file in a project.
#[derive(Clone, Debug, PartialEq)]
pub struct SequenceClip<P = ClipPath> {
    pub timing: Clip,
    pub path: P,
    /// The ids of the players who get it in a split. `None` stands for all of them.
    pub players: Option<Vec<String>>,
    /// Whether it takes the whole screen of a split while it wins for the first player.
    pub is_full_screen: bool,
    pub extras: Extras,
}

#[derive(Clone, Debug, PartialEq)]
pub enum ClipPath {
    Open(ItemId),
    /// A file that is not among the open paths.
    Missing(PathBuf),
}

impl<P> SequenceClip<P> {
    pub fn new(timing: Clip, path: P) -> Self {
        Self { timing, path, players: None, is_full_screen: false, extras: Extras::default() }
    }

    /// The same clip, with its path referred to in another way.
    pub fn with_path<Q>(&self, path: Q) -> SequenceClip<Q> {
        let Self { timing, players, is_full_screen, extras, path: _ } = self;
        SequenceClip {
            timing: timing.clone(),
            path,
            players: players.clone(),
            is_full_screen: *is_full_screen,
            extras: extras.clone(),
        }
    }

    pub fn is_for(&self, player: &str) -> bool {
        self.players.as_ref().is_none_or(|ids| ids.iter().any(|id| id == player))
    }
}

impl SequenceClip {
    pub fn path_id(&self) -> Option<ItemId> {
        if let ClipPath::Open(id) = self.path { Some(id) } else { None }
    }

    /// Its clock, unless its numbers make none.
    pub fn clock(&self) -> Option<PathClock> {
        let clock = self.timing.clock();
        let is_usable = [self.timing.start_seconds, self.timing.from_seconds].into_iter().all(crate::math::is_usable);
        (is_usable && (1e-6..=1e6).contains(&clock.rate)).then_some(clock)
    }
}

/// The index of the earliest of `clips` that plays the path `id`.
pub fn first_clip(clips: &[SequenceClip], id: ItemId) -> Option<usize> {
    let own = (0..clips.len()).filter(|&index| clips[index].path_id() == Some(id) && clips[index].clock().is_some());
    own.min_by(|&a, &b| clips[a].timing.start_seconds.total_cmp(&clips[b].timing.start_seconds))
}

/// The clock by which the path `id` is baked. It is that of its first clip, if it has one.
pub fn baking_clock(clips: &[SequenceClip], id: ItemId) -> PathClock {
    first_clip(clips, id).and_then(|index| clips[index].clock()).unwrap_or(PathClock::OWN)
}

/// `stem`, with a number after it if one of `clips` has that id.
pub fn free_clip_id<P>(clips: &[SequenceClip<P>], stem: &str) -> String {
    let taken: std::collections::HashSet<_> = clips.iter().map(|clip| clip.timing.id.as_str()).collect();
    crate::viewer::words::numbered(stem).find(|id| !taken.contains(id.as_str())).unwrap_or_default()
}
