//! A [`Moment`] is every camera at one time. [`OwnCameras`] gives the players' part of it.

use std::borrow::Cow;

use super::cast::Cast;
use super::stacks::Shown;
use super::subject::Follow;
use crate::camera::CameraPath;
use crate::diagnostic::{Blocked, Issue};
use crate::split::{MAX_PLAYERS, PlayerView, Screen, Split, SplitEvaluation};
use crate::stack::View;

/// The cameras at one time, as plain data.
#[derive(Clone, Debug)]
pub struct Moment {
    /// The time of the levels and the subjects.
    pub time_seconds: f64,
    /// The camera of the single view, after any blend.
    pub camera: View,
    /// Each player's viewport and camera, or why the split has none. The issues include those from reading its file.
    pub players: Result<SplitEvaluation, Blocked>,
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

/// What the players of a split see while no clip takes over their views.
#[derive(Clone, Copy)]
pub struct OwnCameras<'a> {
    pub split: &'a Split,
    /// The path that a player rides if they have no base mode and follow nobody.
    pub ridden: Option<&'a dyn CameraPath>,
    pub cast: &'a Cast,
    pub follows: &'a [Follow],
}

impl OwnCameras<'_> {
    pub fn at(&self, time_seconds: f64, screen: Screen) -> Result<SplitEvaluation, Blocked> {
        // Each follower's base mode is moved to where their subject is.
        let mut split = Cow::Borrowed(self.split);
        for (index, player) in self.split.active_players().take(MAX_PLAYERS) {
            if let Some(actor) = self.cast.followed_by(self.follows, &player.id) {
                let mode = actor.chase_mode(player.base_camera_mode.as_ref(), &player.id, time_seconds);
                split.to_mut().players[index].base_camera_mode = Some(mode);
            }
        }
        split.evaluate(self.ridden, time_seconds, screen)
    }

    /// The list is empty if the split has an error.
    pub fn views(&self, time_seconds: f64, screen: Screen) -> Vec<PlayerView> {
        self.at(time_seconds, screen).map(|players| players.views).unwrap_or_default()
    }

    /// The view of the player at `index` in the split's list, if they have one.
    pub fn view_of(&self, index: usize, time_seconds: f64, screen: Screen) -> Option<PlayerView> {
        self.views(time_seconds, screen).into_iter().find(|view| view.player_index == index)
    }
}
