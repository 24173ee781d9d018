//! The editor's copy of what is measured in the background: the players' curves, how their layouts compare, and how far
//! the shot is from another.

use std::sync::Arc;

use super::Editor;
use super::review::ReviewedState;
use crate::split::Screen;
use crate::viewer::document::view::ViewKind;
use crate::viewer::motion::AnyPath;
use crate::viewer::motion::difference::{ComparedShot, Difference};
use crate::viewer::review::comparison::{NoComparison, Outcome, player_counts};
use crate::viewer::review::player_measures::PlayerCurves;

/// A result, with the state that it was worked out for. An old one stays on show until the next has come.
pub type Latest<T> = Option<(MeasuredState, T)>;

/// A result is up to date as long as this value stays the same.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MeasuredState {
    reviewed: ReviewedState,
    /// The number of players on the board, or else 0.
    pub players: usize,
    /// How many other shots have been chosen so far, or 0 for what does not depend on those.
    other_shots: u64,
}

/// The shot that the open one is compared with. It is not part of the work.
pub struct OtherShot {
    pub shot: ComparedShot,
    /// The same as a rail, which is drawn.
    pub ghost: AnyPath,
}

#[derive(Default)]
pub struct Measures {
    other_shot: Option<Arc<OtherShot>>,
    other_shots: u64,
    /// It is `None` if that could not be measured.
    pub difference: Latest<Option<Difference>>,
    pub curves: Latest<PlayerCurves>,
    pub comparison: Latest<Result<Vec<Outcome>, NoComparison>>,
}

impl Measures {
    /// Forgets all results. The other shot stays, unless the paths that it was compared with are gone.
    pub(super) fn note_opening(&mut self, replaces_paths: bool) {
        let other_shot = self.other_shot.take().filter(|_| !replaces_paths);
        *self = Self { other_shot, other_shots: self.other_shots, ..Self::default() };
    }
}

impl Editor {
    /// Starts to compare the shot with an `other`, which Orbit then shows, or ends that.
    pub fn compare_with(&mut self, other: Option<Arc<OtherShot>>) {
        if other.is_some() {
            self.view.switch_to(ViewKind::Orbit);
        }
        (self.measures.other_shot, self.measures.difference) = (other, None);
        self.measures.other_shots += 1;
    }

    /// The shot that is being compared with, as long as there is one to compare.
    pub fn other_shot(&self) -> Option<&Arc<OtherShot>> {
        self.measures.other_shot.as_ref().filter(|_| self.document.timeline().footage().is_some())
    }

    /// The state that the difference from the other shot is wanted for, if there is one.
    pub fn wanted_difference(&self) -> Option<MeasuredState> {
        self.other_shot().map(|_| MeasuredState {
            reviewed: self.basis(),
            players: 0,
            other_shots: self.measures.other_shots,
        })
    }

    /// Whether the timeline has the players' curves in place of a path's. It has in Split, unless all ride that path.
    pub fn shows_player_curves(&self) -> bool {
        let timeline = self.document.timeline();
        let Ok(players) = &timeline.players else { return false };
        let all_ride = players.seated().all(|player| players.ridden_by(player).is_some());
        self.view.kind() == ViewKind::Split && timeline.work.has_own_split() && !all_ride
    }

    /// The state that the curves are wanted for, if they are shown.
    pub fn wanted_curves(&self) -> Option<MeasuredState> {
        self.shows_player_curves().then(|| MeasuredState { reviewed: self.basis(), players: 0, other_shots: 0 })
    }

    /// The same for the board that compares layouts. That is shown only for a split of the user's own with no error.
    pub fn wanted_comparison(&self) -> Option<MeasuredState> {
        let timeline = self.document.timeline();
        let wanted = self.view.board().filter(|_| timeline.work.has_own_split() && timeline.players.is_ok())?;
        let players = player_counts(timeline).min_by_key(|count| count.abs_diff(wanted))?;
        Some(MeasuredState { reviewed: self.basis(), players, other_shots: 0 })
    }

    /// The screens that the board has a column for.
    pub fn compared_screens(&self) -> Vec<Screen> {
        self.document.work().settings.screens_or(self.view.display().screen)
    }
}
