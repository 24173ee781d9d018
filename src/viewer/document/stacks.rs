//! What a sequence shows: one stack for the single view, and one for each player of a split.

use std::sync::Arc;

use crate::camera::{CameraPath, Lens};
use crate::diagnostic::shortened;
use crate::split::{Screen, Split, SplitEvaluation, Viewport};
use crate::stack::View;
use crate::viewer::motion::sequence::SequencePath;

#[derive(Clone, Debug)]
pub struct Stacks {
    /// The clips that can be played, as the single view shows them.
    pub single: Arc<SequencePath>,
    /// The same for each player who gets any clip, with the player's id.
    pub players: Arc<[(String, SequencePath)]>,
    /// The indices of the clips that take the whole screen.
    pub(super) full_screen: Vec<usize>,
}

/// Which camera of a stack wins.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shown {
    /// The clip's index in the project's list, or `None` for the gameplay camera or a player's own.
    pub clip: Option<usize>,
    /// Its weight, from 0 to 1.
    pub blend: f64,
}

impl Shown {
    /// The `name` of the camera, with its weight during a blend.
    pub fn described(self, name: &str) -> String {
        let name = shortened(name, 32);
        if self.blend < 1.0 { format!("{name}, blending {:.0}%", (self.blend * 100.0).floor()) } else { name }
    }
}

impl SequencePath {
    pub fn shown(&self, time_seconds: f64) -> (Shown, View) {
        let sample = self.stack.sample(time_seconds);
        (Shown { clip: self.reign_at(time_seconds).clip.map(|clip| clip.index), blend: sample.blend }, sample.view)
    }
}

impl Stacks {
    pub fn of_player(&self, id: &str) -> Option<&SequencePath> {
        self.players.iter().find(|(own, _)| own == id).map(|(_, path)| path)
    }

    /// When the sequence ends, for the single view and for every player.
    pub fn end_seconds(&self) -> f64 {
        let of_players = self.players.iter().map(|(_, path)| path.duration_seconds());
        of_players.fold(self.single.duration_seconds(), f64::max)
    }

    /// Gives each view of `players` the camera that its stack shows, and returns what wins in each.
    pub(super) fn apply(
        &self,
        players: &mut SplitEvaluation,
        split: &Split,
        screen: Screen,
        time_seconds: f64,
    ) -> Vec<Shown> {
        const OWN: Shown = Shown { clip: None, blend: 1.0 };
        let mut all = Vec::new();
        for view in &mut players.views {
            let stack = self.of_player(&view.player_id);
            let shown = stack.map(|stack| stack.shown(time_seconds)).filter(|&(shown, _)| shown != OWN);
            all.push(shown.map_or(OWN, |(shown, _)| shown));
            let Some((shown, View { location, rotation, fov, .. })) = shown else { continue };
            let is_whole = all.len() == 1 && shown.clip.is_some_and(|clip| self.full_screen.contains(&clip));
            if is_whole {
                view.viewport = Viewport::cell(0, 1, 1, 0.0);
                view.pixels = view.viewport.pixels(screen);
            }
            (view.mode.location, view.mode.rotation, view.mode.fov) = (location, rotation, fov);
            view.lens = Lens::new(fov, view.pixels.aspect().unwrap_or(1.0), split.config.aspect_constraint);
            if is_whole {
                players.views.truncate(1);
                (players.columns, players.rows, players.padded) = (1, 1, false);
                break;
            }
        }
        all
    }
}
