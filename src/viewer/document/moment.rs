//! A [`Moment`] is every camera at one time.

use glam::DVec2;

use super::hud::HudViewport;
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
    /// Where each player's HUD lies.
    pub hud_viewports: Vec<HudViewport>,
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

    /// The views that a game has to draw. Two players who share one picture have only one.
    pub fn drawn_views(&self) -> impl Iterator<Item = &PlayerView> {
        let undrawn = self.merged.filter(|merged| merged.divider.is_none()).map(|merged| merged.players[1]);
        self.views().iter().filter(move |view| Some(view.player_index) != undrawn)
    }

    /// Whether a `pixel` of a player's viewport shows the picture of the one with whom they share the screen.
    pub fn leaves_to_partner(&self, view: &PlayerView, pixel: DVec2) -> bool {
        let Some(Merged { players, divider: Some(divider), .. }) = self.merged else { return false };
        let Some(seat) = players.iter().position(|&own| own == view.player_index) else { return false };
        let is_shared = self.view_of(players[1 - seat]).is_some_and(|partner| partner.pixels.contains(pixel));
        is_shared && ((pixel - divider.point).dot(divider.normal) > 0.0) == (seat == 0)
    }

    pub fn split_error(&self) -> Option<&Blocked> {
        self.players.as_ref().err()
    }

    pub fn split_issues(&self) -> &[Issue] {
        self.players.as_ref().map_or_else(|blocked| &blocked.issues, |players| &players.issues)
    }
}
