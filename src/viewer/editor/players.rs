//! Edits of a split and its players, including the copy of the split that is kept for comparison.

use super::Editor;
use super::playhead::Direction;
use super::refusal::{Outcome, Refusal};
use crate::camera::{CameraMode, MAX_FOV, MIN_FOV, Pose, Rotator, Space};
use crate::math::LARGEST;
use crate::split::{MAX_PLAYERS, MIN_PLAYERS, Player, Split};
use crate::stack::View;
use crate::viewer::document::KeptSplit;
use crate::viewer::math::rounded;
use crate::viewer::motion::ANGLE_DECIMALS;

/// The most players that can be added or listed. Only four can have a view, so this is plenty.
pub const MOST_PLAYERS: usize = 16;

#[derive(Clone, Debug, PartialEq)]
pub enum SplitEdit {
    Set(Split),
    /// Sets the requested number of players. If the split has fewer, this also adds players who ride the path.
    SetPlayerCount(usize),
    AddPlayer,
    RemovePlayer(usize),
    RenamePlayer(usize, String),
    /// Swaps a player with the one before or after.
    ReorderPlayer(usize, Direction),
    /// Gives a player a camera of their own, placed where they are on the path now.
    LeavePath(usize),
    /// Gives a player a camera of their own, copied from the current view.
    TakeView(usize),
    /// Keeps a copy of the split for comparison. The Split tab calls this copy "A".
    Keep,
    SwapWithKept,
    DropKept,
}

fn add_player(split: &mut Split) {
    let ids = (split.players.len() + 1..).map(|number| format!("P{number}"));
    let id = ids.into_iter().find(|id| split.players.iter().all(|player| player.id != *id)).unwrap_or_default();
    split.players.push(Player { time_offset_seconds: split.players.len() as f64, ..Player::new(id) });
}

impl Editor {
    pub(super) fn edit_split(&mut self, edit: SplitEdit) -> Outcome {
        let work = self.document.work();
        let mut split = work.split.content.clone();
        let mut kept = work.kept_split.clone();
        let active = |split: &Split| split.active_players().count().clamp(MIN_PLAYERS, MAX_PLAYERS) as i32;
        let shows_all = split.requested_player_count() == active(&split);
        let count = split.players.len();
        let mut follows = work.settings.follows.clone();
        let known = |index: usize| if index < count { Ok(index) } else { Err(Refusal::NoSuchPlayer) };
        match edit {
            SplitEdit::Set(ref new) => split = new.clone(),
            SplitEdit::SetPlayerCount(wanted) => {
                split.config.requested_player_count = i32::try_from(wanted).ok();
                for _ in count..wanted {
                    add_player(&mut split);
                }
            }
            SplitEdit::AddPlayer if count >= MOST_PLAYERS => {
                return Err(Refusal::TooManyPlayers);
            }
            SplitEdit::AddPlayer => add_player(&mut split),
            SplitEdit::RemovePlayer(index) => {
                follows.retain(|follow| split.players.get(index).is_none_or(|player| player.id != follow.player));
                if split.players.remove(known(index)?).active && split.active_players().count() < MIN_PLAYERS {
                    return Err(Refusal::TooFewPlayers);
                }
            }
            SplitEdit::RenamePlayer(_, ref id) if id.trim().is_empty() => return Err(Refusal::EmptyPlayerName),
            SplitEdit::RenamePlayer(index, ref id) => {
                if split.players.iter().enumerate().any(|(other, player)| other != index && player.id == *id) {
                    return Err(Refusal::PlayerNameTaken(id.clone()));
                }
                let old = std::mem::replace(&mut split.players[known(index)?].id, id.clone());
                follows
                    .iter_mut()
                    .filter(|follow| follow.player == old)
                    .for_each(|follow| follow.player.clone_from(id));
            }
            SplitEdit::ReorderPlayer(index, direction) => {
                split.players.swap(known(index)?, known(index.wrapping_add_signed(direction.sign() as isize))?);
            }
            SplitEdit::LeavePath(index) | SplitEdit::TakeView(index) => {
                let player = &mut split.players[known(index)?];
                follows.retain(|follow| follow.player != player.id);
                let time = self.playhead.time.seconds() + player.time_offset_seconds;
                let riding = || {
                    self.document
                        .shot()
                        .map_or_else(|| self.moment().camera, |path| View::on(path.content.camera(), time))
                };
                let view = if edit == SplitEdit::TakeView(index) { self.viewpoint() } else { riding() };
                place(
                    player.base_camera_mode.get_or_insert_with(|| CameraMode::new(&player.id)),
                    view.pose(),
                    view.fov,
                );
            }
            SplitEdit::Keep => kept = Some(KeptSplit { content: split.clone(), is_edited: work.split.is_edited }),
            SplitEdit::SwapWithKept => {
                for kept in kept.iter_mut() {
                    std::mem::swap(&mut kept.content, &mut split);
                    kept.is_edited = work.split.is_edited;
                }
            }
            SplitEdit::DropKept => kept = None,
        }
        if matches!(edit, SplitEdit::AddPlayer | SplitEdit::RemovePlayer(_)) && shows_all {
            split.config.requested_player_count = split.config.requested_player_count.map(|_| active(&split));
        }
        self.document.change(|work| {
            work.split.set(split);
            work.kept_split = kept;
            work.settings.follows = follows;
        });
        self.view.show_players();
        Ok(())
    }
}

/// Sets the pose and FOV of `mode` from a camera in the world. The numbers are rounded so that they are short in a
/// file.
pub(super) fn place(mode: &mut CameraMode, pose: Pose, fov: f64) {
    mode.location =
        Space::Unreal.position_from_world(pose.position).map(|part| rounded(part, 2).clamp(-LARGEST, LARGEST));
    mode.rotation = Rotator::from_array(pose.rotator().to_array().map(|angle| rounded(angle, ANGLE_DECIMALS)));
    mode.fov = rounded(fov, ANGLE_DECIMALS).clamp(MIN_FOV, MAX_FOV);
}
