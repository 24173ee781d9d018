//! Edits of a split and its players, including the copy of the split that is kept for comparison.

use super::Editor;
use super::playhead::Direction;
use super::refusal::{Outcome, Refusal};
use super::weights::USUAL_BLEND_SECONDS;
use crate::camera::{CameraMode, MAX_FOV, MIN_FOV, Pose, Rotator, Space};
use crate::diagnostic::quoted;
use crate::math::LARGEST;
use crate::split::rules::MAX_RULES;
use crate::split::{LayoutRule, MAX_PLAYERS, MIN_PLAYERS, Player, Screen, Split, SplitConfig};
use crate::stack::View;
use crate::viewer::document::hud::{Hud, HudImage};
use crate::viewer::document::subject::Follow;
use crate::viewer::document::view::ViewKind;
use crate::viewer::document::{Chase, KeptSplit, Layout, Merge, Opened, Work};
use crate::viewer::math::rounded;
use crate::viewer::motion::ANGLE_DECIMALS;
use crate::viewer::words::counted;

/// The most players that can be added or listed. Only four can have a view, so this is plenty.
pub const MOST_PLAYERS: usize = 16;
/// The lag that the chase cameras get with their first follower.
const FIRST_LAG_SECONDS: f64 = 0.2;

#[derive(Clone, Debug, PartialEq)]
pub enum SplitEdit {
    /// Starts a split of two plain players, unless the user has one already.
    New,
    Set(Split),
    /// Adds a rule for the number of players at the playhead and for the shape of their screen. It has the settings
    /// that are in force there.
    MakeRule,
    /// Makes a layout the rule for a number of players on one screen.
    ChooseLayout {
        players: usize,
        screen: Screen,
        layout: Layout,
    },
    SetHud(Option<Hud>),
    /// Takes a HUD that was made of a picture in place of the one that there is, and shows it.
    OpenHud(Hud, Vec<HudImage>),
    SetChase(Chase),
    SetMerge(Option<Merge>),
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

/// Puts two plain players in the place of the example that is shown until the user has a split of their own.
fn start_split(work: &mut Work) {
    if !work.has_own_split() {
        let config = SplitConfig { blend_seconds: USUAL_BLEND_SECONDS, ..SplitConfig::default() };
        let split = Split::new(config, ["P1", "P2"].map(Player::new).into());
        work.split = Opened::fresh(split, "untitled.split.json");
    }
}

/// Gives a player another id wherever the project names them. With no `new` id, all that is about them is removed.
fn rename_in_project(work: &mut Work, old: &str, new: Option<&str>) {
    let keeps = |id: &mut String| id != old || new.map(|new| new.clone_into(id)).is_some();
    work.settings.follows.retain_mut(|follow| keeps(&mut follow.player));
    work.settings.changes.retain_mut(|change| keeps(&mut change.player));
    work.split.dismissed.retain_mut(|dismissal| keeps(&mut dismissal.id.player));
    work.clips.iter_mut().filter_map(|clip| clip.players.as_mut()).for_each(|ids| ids.retain_mut(keeps));
}

/// A rule that overrides nothing yet, for `count` players on any screen of about the shape of `screen`. The shapes are
/// those of handhelds and old monitors, of televisions, of ultrawides, and of the widest monitors.
pub fn rule_for(count: usize, screen: Screen) -> LayoutRule {
    let (min_aspect, max_aspect) = match screen.aspect() {
        3.0.. => (Some(3.0), None),
        2.0.. => (Some(2.0), None),
        1.7.. => (Some(1.7), Some(2.0)),
        _ => (None, Some(1.7)),
    };
    LayoutRule { players: i32::try_from(count).ok(), min_aspect, max_aspect, ..LayoutRule::default() }
}

/// Gives `count` players `layout` on `screen`. Those of the project's `screens` that have another shape keep theirs.
fn choose_layout(split: &mut Split, (count, screen): (usize, Screen), layout: Layout, screens: &[Screen]) -> Outcome {
    let mut conditions = rule_for(count, screen);
    for other in screens.iter().map(|other| other.aspect()).filter(|&other| other != screen.aspect()) {
        let is_between = |bound: &f64| (bound - other) * (bound - screen.aspect()) < 0.0;
        let middle = other.midpoint(screen.aspect());
        let bound = (1..9).map(|decimals| rounded(middle, decimals)).find(is_between).unwrap_or(middle);
        if other < screen.aspect() && conditions.min_aspect.is_none_or(|least| least <= other) {
            conditions.min_aspect = Some(bound);
        } else if other > screen.aspect() && conditions.max_aspect.is_none_or(|most| most >= other) {
            conditions.max_aspect = Some(bound);
        }
    }
    let rule = layout.rule(split, (count, screen), &conditions);
    let has_same_conditions = |own: &LayoutRule| {
        (own.players, own.min_aspect, own.max_aspect) == (rule.players, rule.min_aspect, rule.max_aspect)
    };
    match split.settings_for(count, screen).rule {
        Some(index) if has_same_conditions(&split.layouts[index]) => split.layouts[index] = rule,
        _ if split.layouts.len() >= MAX_RULES => return Err(Refusal::TooManyRules),
        in_force => split.layouts.insert(in_force.unwrap_or(split.layouts.len()), rule),
    }
    Ok(())
}

impl Editor {
    pub(super) fn edit_split(&mut self, edit: SplitEdit) -> Outcome {
        let work = self.document.work();
        let mut split = work.split.content.clone();
        let mut kept = work.kept_split.clone();
        let active = |split: &Split| split.active_players().count().clamp(MIN_PLAYERS, MAX_PLAYERS) as i32;
        let shows_all = split.requested_player_count() == active(&split);
        let count = split.players.len();
        let mut settings = work.settings.clone();
        let mut renamed = None;
        let known = |index: usize| if index < count { Ok(index) } else { Err(Refusal::NoSuchPlayer) };
        match edit {
            SplitEdit::New => {
                self.document.change(start_split);
                self.view.switch_to(ViewKind::Split);
                return Ok(());
            }
            SplitEdit::Set(ref new) => split = new.clone(),
            SplitEdit::MakeRule => self.add_rule(&mut split)?,
            SplitEdit::ChooseLayout { players, screen, layout } => {
                choose_layout(&mut split, (players, screen), layout, &settings.screens)?;
            }
            SplitEdit::SetHud(ref hud) => settings.hud.clone_from(hud),
            SplitEdit::OpenHud(hud, images) => {
                self.messages
                    .say(format!("The HUD has {}, which you can drag.", counted(hud.elements.len(), "element")));
                self.document.change(|work| {
                    start_split(work);
                    (work.settings.hud, work.hud_images) = (Some(hud), images);
                });
                self.view.switch_to(ViewKind::Split);
                return Ok(());
            }
            SplitEdit::SetChase(ref chase) => settings.chase = chase.clone(),
            SplitEdit::SetMerge(ref merge) => settings.merge.clone_from(merge),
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
                renamed = Some((split.players[known(index)?].id.clone(), None));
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
                renamed = Some((old, Some(id.as_str())));
            }
            SplitEdit::ReorderPlayer(index, direction) => {
                split.players.swap(known(index)?, known(index.wrapping_add_signed(direction.sign() as isize))?);
            }
            SplitEdit::LeavePath(index) | SplitEdit::TakeView(index) => {
                let player = &mut split.players[known(index)?];
                settings.follows.retain(|follow| follow.player != player.id);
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
            work.settings = settings;
            renamed.into_iter().for_each(|(old, new)| rename_in_project(work, &old, new));
        });
        self.view.show_players();
        Ok(())
    }

    fn add_rule(&self, split: &mut Split) -> Outcome {
        let players = self.document.timeline().players.as_ref().map_err(Clone::clone)?;
        let count = players.stage_at(self.playhead.time.seconds()).seating.players().len();
        let screen = self.view.display().screen;
        if split.layouts.len() >= MAX_RULES {
            return Err(Refusal::TooManyRules);
        }
        let shown = split.settings_for(count, screen);
        let LayoutRule { players, min_aspect, max_aspect, .. } = rule_for(count, screen);
        let settings = shown.rule.map(|index| split.layouts[index].clone()).unwrap_or_default();
        let rule = LayoutRule { players, min_aspect, max_aspect, direction: Some(shown.direction), ..settings };
        // The first rule that holds is used, so this one must come before the one that holds now.
        split.layouts.insert(shown.rule.unwrap_or(split.layouts.len()), rule);
        Ok(())
    }

    /// Gives a player a subject to follow, or takes it away. A base mode means something else for a follower, so a
    /// player loses theirs when they start or stop following.
    pub(super) fn follow(&mut self, index: usize, subject: Option<String>) -> Outcome {
        let mut work = self.document.work().clone();
        start_split(&mut work);
        let mut split = work.split.content.clone();
        let player = split.players.get_mut(index).ok_or(Refusal::NoSuchPlayer)?;
        let settings = &mut work.settings;
        if settings.follows.iter().any(|follow| follow.player == player.id) != subject.is_some() {
            player.base_camera_mode = None;
        }
        if subject.is_some() && settings.follows.is_empty() && settings.chase == Chase::default() {
            settings.chase.lag_seconds = FIRST_LAG_SECONDS;
        }
        settings.follows.retain(|follow| follow.player != player.id);
        settings.follows.extend(subject.map(|subject| Follow { player: player.id.clone(), subject }));
        work.split.set(split);
        self.document.change(|own| *own = work);
        self.view.show_players();
        Ok(())
    }

    pub(super) fn give_player(&mut self, subject: String) -> Outcome {
        self.tools.stop_drawing_route();
        self.document.change(start_split);
        let Work { split, settings, .. } = self.document.work();
        let is_free = |player: &Player| settings.follows.iter().all(|follow| follow.player != player.id);
        let seat = split.content.active_players().take_while(|(_, player)| !is_free(player)).count();
        if seat >= MAX_PLAYERS {
            return Err(Refusal::AllPlayersFollow);
        } else if seat >= split.content.active_players().count() {
            self.edit_split(SplitEdit::AddPlayer)?;
        }
        let split = &self.document.split().content;
        let (index, player) = split.active_players().nth(seat).ok_or(Refusal::NoSuchPlayer)?;
        let remark = format!("{} now follows {}. Press 3 to see the split.", quoted(&player.id), quoted(&subject));
        if split.requested_player_count() <= seat as i32 && self.document.work().settings.changes.is_empty() {
            self.edit_split(SplitEdit::SetPlayerCount(seat + 1))?;
        }
        self.follow(index, Some(subject))?;
        self.messages.say(remark);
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
