//! Evaluates all the cameras at one time. The window, pictures, videos, the commands and the review all use this
//! module.

use std::borrow::Cow;

use super::blend::Blend;
use super::cast::Cast;
use super::stacks::{Shown, Stacks};
use super::subject::Follow;
use crate::camera::{CameraMode, CameraPath, Sample};
use crate::diagnostic::{Blocked, Issue};
use crate::split::{MAX_PLAYERS, PlayerView, Screen, Split, SplitEvaluation};
use crate::viewer::camera::Camera;

/// The inputs that determine where the cameras are.
#[derive(Clone, Copy, Default)]
pub struct Cameras<'a> {
    pub path: Option<&'a dyn CameraPath>,
    /// The blend from a gameplay camera into the path, and back.
    pub blend: Option<Blend<'a>>,
    /// A sequence, which takes the place of the path in the single view, and may take over the players' views.
    pub stacks: Option<&'a Stacks>,
    pub split: Option<&'a Split>,
    /// The players' screen.
    pub screen: Screen,
    /// The subjects, and the players who follow them.
    pub following: Option<(&'a Cast, &'a [Follow])>,
}

/// The cameras at one time, as plain data.
#[derive(Clone, Debug)]
pub struct Moment {
    /// The time of the levels and the subjects. The time in `sample` is the path's own, within its duration.
    pub time_seconds: f64,
    /// The path alone, in its file's axes and units. `None` without a path.
    pub sample: Option<Sample>,
    /// The camera of a single view: the sequence's, or the path's with any blend that is shown, or the first player's.
    pub camera: Camera,
    /// Each player's viewport and camera, or why the split has none. `None` without a split.
    pub players: Option<Result<SplitEvaluation, Blocked>>,
    /// In a sequence, what wins in the single view, and in each player's.
    pub shown: Option<Shown>,
    pub shown_to_players: Vec<Shown>,
}

impl<'a> Cameras<'a> {
    /// A path alone.
    pub fn of_path(path: &'a dyn CameraPath) -> Self {
        Self { path: Some(path), ..Self::default() }
    }

    /// A split's players on `screen`, and the path that they may ride.
    pub fn of_split(split: &'a Split, path: Option<&'a dyn CameraPath>, screen: Screen) -> Self {
        Self { path, split: Some(split), screen, ..Self::default() }
    }

    /// `split`, with each follower's base mode moved to where their subject is.
    fn chasing(&self, split: &'a Split, time_seconds: f64) -> Cow<'a, Split> {
        let mut chasing = Cow::Borrowed(split);
        for (index, player) in split.active_players().take(MAX_PLAYERS) {
            if let Some(actor) = self.following.and_then(|(cast, follows)| cast.followed_by(follows, &player.id)) {
                let mode = actor.chase_mode(player.base_camera_mode.as_ref(), &player.id, time_seconds);
                chasing.to_mut().players[index].base_camera_mode = Some(mode);
            }
        }
        chasing
    }

    pub fn at(&self, time_seconds: f64) -> Moment {
        let sample = self.path.map(|path| path.sample(time_seconds));
        let mut players =
            self.split.map(|split| self.chasing(split, time_seconds).evaluate(self.path, time_seconds, self.screen));
        let shown_to_players = match (self.stacks.zip(self.split), &mut players) {
            (Some((stacks, split)), Some(Ok(players))) => stacks.apply(players, split, self.screen, time_seconds),
            _ => Vec::new(),
        };
        let single = self.stacks.and_then(Stacks::single);
        let (shown, view) =
            single.map(|single| single.shown(time_seconds.clamp(0.0, single.duration_seconds()))).unzip();
        let camera = match (self.path.zip(sample), self.blend.filter(|blend| blend.gameplay.active)) {
            _ if let Some(view) = view => Camera::of_view(view),
            (Some((_, sample)), Some(blend)) => blend.camera(time_seconds, &sample),
            (Some((path, sample)), None) => Camera { pose: path.pose(&sample), fov: sample.fov },
            (None, _) => match &players {
                Some(Ok(players)) => Camera::of_mode(&players.views[0].mode),
                Some(Err(_)) | None => Camera::of_mode(&CameraMode::new("")),
            },
        };
        Moment { time_seconds, sample, camera, players, shown, shown_to_players }
    }

    /// Returns the path's camera mode at `moment`, with the blend settings that a game needs to reproduce the blend
    /// shown here.
    pub fn path_mode(&self, moment: &Moment) -> Option<CameraMode> {
        if let Some(sequence) = self.stacks.map(|stacks| stacks.path.camera()) {
            return Some(sequence.mode(&sequence.sample(moment.time_seconds)));
        }
        let own = self.path?.mode(&moment.sample?);
        let Some(Blend { gameplay, in_seconds, .. }) = self.blend else { return Some(own) };
        let CameraMode { blend_function, blend_exponent, .. } = *gameplay;
        Some(CameraMode { blend_function, blend_exponent, blend_seconds: in_seconds, ..own })
    }
}

impl Moment {
    /// Returns the players' views. The list is empty if there is no split, or if the split has an error.
    pub fn views(&self) -> &[PlayerView] {
        match &self.players {
            Some(Ok(players)) => &players.views,
            Some(Err(_)) | None => &[],
        }
    }

    /// The view of the player at `index` in the split's list, if they have one.
    pub fn view_of(&self, index: usize) -> Option<&PlayerView> {
        self.views().iter().find(|view| view.player_index == index)
    }

    pub fn split_error(&self) -> Option<&Blocked> {
        self.players.as_ref()?.as_ref().err()
    }

    pub fn split_issues(&self) -> &[Issue] {
        match &self.players {
            Some(Ok(players)) => &players.issues,
            Some(Err(blocked)) => &blocked.issues,
            None => &[],
        }
    }
}
