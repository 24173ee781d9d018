//! A [`Moment`] is every camera at one time.

use super::players::Merged;
use super::stacks::Shown;
use crate::diagnostic::{Blocked, Issue};
use crate::split::{PlayerView, Screen, SplitEvaluation};
use crate::stack::View;

/// The cameras at one time, as plain data.
#[derive(Clone, Debug)]
pub struct Moment {
    /// The time of the levels and the subjects.
    pub time_seconds: f64,
    /// The camera of the single view, after any blend.
    pub camera: View,
    /// The players' screen.
    pub screen: Screen,
    /// Each player's viewport and camera, or why the split has none. The issues include those from reading its file.
    pub players: Result<SplitEvaluation, Blocked>,
    /// The two players who share the screen, in a split that merges.
    pub merged: Option<Merged>,
    /// In a sequence, what wins in the single view, and in each player's.
    pub shown: Option<Shown>,
    pub shown_to_players: Vec<Shown>,
}

impl Moment {
    /// Returns the players' views. The list is empty if the split has an error.
    pub fn views(&self) -> &[PlayerView] {
        self.players.as_ref().map_or(&[], |players| &players.views)
    }

    /// The view of the player at `index` in the split's list, if they have one.
    pub fn view_of(&self, index: usize) -> Option<&PlayerView> {
        self.views().iter().find(|view| view.player_index == index)
    }

    pub fn split_error(&self) -> Option<&Blocked> {
        self.players.as_ref().err()
    }

    pub fn split_issues(&self) -> &[Issue] {
        self.players.as_ref().map_or_else(|blocked| &blocked.issues, |players| &players.issues)
    }
}
