//! The editor's copy of what is measured in the background for the players: their curves, and how their layouts
//! compare.

use super::Editor;
use super::review::ReviewedState;
use crate::split::Screen;
use crate::viewer::document::view::ViewKind;
use crate::viewer::review::comparison::{NoComparison, Outcome, player_counts};
use crate::viewer::review::player_measures::PlayerCurves;

/// A result, with the state that it was worked out for. An old one stays on show until the next has come.
pub type Latest<T> = Option<(MeasuredState, T)>;

/// A result is up to date as long as this value stays the same.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MeasuredState {
    reviewed: ReviewedState,
    /// The number of players on the board, or 0 for the curves.
    pub players: usize,
}

#[derive(Default)]
pub struct Measures {
    pub curves: Latest<PlayerCurves>,
    pub comparison: Latest<Result<Vec<Outcome>, NoComparison>>,
}

impl Editor {
    /// Whether the timeline has the players' curves in place of a path's. It has in Split, unless all ride that path.
    pub fn shows_player_curves(&self) -> bool {
        let timeline = self.document.timeline();
        let Ok(players) = &timeline.players else { return false };
        let all_ride = players.seated().all(|player| players.ridden_by(player).is_some());
        self.view.kind() == ViewKind::Split && timeline.work.has_own_split() && !all_ride
    }

    /// The state that the curves are wanted for, if they are shown.
    pub fn wanted_curves(&self) -> Option<MeasuredState> {
        self.shows_player_curves().then(|| MeasuredState { reviewed: self.basis(), players: 0 })
    }

    /// The same for the board that compares layouts. That is shown only for a split of the user's own with no error.
    pub fn wanted_comparison(&self) -> Option<MeasuredState> {
        let timeline = self.document.timeline();
        let wanted = self.view.board().filter(|_| timeline.work.has_own_split() && timeline.players.is_ok())?;
        let players = player_counts(timeline).min_by_key(|count| count.abs_diff(wanted))?;
        Some(MeasuredState { reviewed: self.basis(), players })
    }

    /// The screens that the board has a column for.
    pub fn compared_screens(&self) -> Vec<Screen> {
        self.document.work().settings.screens_or(self.view.display().screen)
    }
}
