//! Checks a split's settings and players, and the stages that it goes through.

use std::collections::HashMap;

use super::changes::Stage;
use super::seating::Seating;
use super::{MAX_PLAYERS, MIN_PLAYERS, Player, Split, WeightChange};
use crate::camera::AXES;
use crate::diagnostic::{Code, Report, Wanted, quoted};

/// Just under its limit, padding can round the two sides of a viewport to the same number.
const PADDING_MARGIN: f64 = 4.0 * f64::EPSILON;

impl Split {
    /// Reports every issue that does not depend on the time, and returns the stages that `changes` lead through.
    pub(super) fn check(&self, changes: &[WeightChange], report: &mut Report) -> Vec<Stage> {
        report.number(Code::InvalidConfig, "blendSeconds", self.config.blend_seconds, Wanted::NotNegative);
        self.check_ids(report);
        let count = self.player_count(report);
        let (_, columns, rows) = self.config.direction.resolve(count);
        let has_usable_padding = self.check_padding(columns.max(rows), report);
        self.check_rules(report);
        let first = Seating::of(self.active_players().take(count).map(|(index, _)| (index, 1.0)));
        let stages = self.stages(first, changes, report);
        for index in seated_players(&stages) {
            self.check_player(index, &self.players[index], report);
        }
        if has_usable_padding {
            self.check_room(&stages, report);
        }
        stages
    }

    /// Reports the first viewport that a rule or a weight makes so small that the padding leaves nothing of it.
    fn check_room(&self, stages: &[Stage], report: &mut Report) {
        let padding = self.config.safe_zone_padding;
        for Stage { time_seconds, seating, .. } in stages.iter().filter(|stage| stage.seating.players().len() > 1) {
            let count = seating.players().len();
            for settings in self.possible_settings(count) {
                let cells = (0..count).map(|seat| seating.cell(seat, settings.arrangement(count)));
                let limit = cells.map(|cell| (cell.max - cell.min).min_element() / 2.0).fold(0.5, f64::min);
                if padding < limit - PADDING_MARGIN {
                    continue;
                }
                let rule = settings.rule.map(|index| format!(" by layouts[{index}]")).unwrap_or_default();
                let (code, when) = if time_seconds.is_finite() {
                    (Code::InvalidChange, format!(" after the change at {time_seconds} s"))
                } else {
                    (Code::InvalidConfig, String::new())
                };
                let message = format_args!(
                    "safeZonePadding is {padding:?}, which leaves no picture in the layout{rule}{when}; that needs under {limit:.4}"
                );
                return report.add(code, message);
            }
        }
    }

    /// Returns how many viewports the layout has. With too few players it still returns 2, so that the other settings
    /// can be checked.
    fn player_count(&self, report: &mut Report) -> usize {
        let active = self.active_players().count();
        if active < MIN_PLAYERS {
            let message =
                format_args!("a split screen needs at least {MIN_PLAYERS} active players, and this has {active}");
            report.add(Code::TooFewPlayers, message);
        }
        let requested = self.requested_player_count();
        let clamped = requested.clamp(MIN_PLAYERS as i32, MAX_PLAYERS as i32);
        let cause = match self.config.requested_player_count {
            Some(_) if requested != clamped => Some(format!("requestedPlayerCount is {requested}")),
            None if requested > clamped => Some(format!("{requested} players are active")),
            _ => None,
        };
        if let Some(cause) = cause {
            let message = format_args!("{cause}; the count is clamped to {MIN_PLAYERS} to {MAX_PLAYERS}");
            report.add(Code::PlayerCountClamped, message);
        }
        (clamped as usize).min(active).max(MIN_PLAYERS)
    }

    fn check_ids(&self, report: &mut Report) {
        let mut first_with_id = HashMap::new();
        for (index, player) in self.players.iter().enumerate() {
            let first = *first_with_id.entry(&player.id).or_insert(index);
            if first != index {
                let id = quoted(&player.id);
                let message =
                    format_args!("players[{index}].playerId is {id}, as is players[{first}]'s; give each their own");
                report.add(Code::DuplicatePlayerId, message);
            }
        }
    }

    /// Returns whether the padding suits the split's own layout. `cells` is the larger of its columns and rows.
    fn check_padding(&self, cells: usize, report: &mut Report) -> bool {
        let padding = self.config.safe_zone_padding;
        if !report.number(Code::InvalidConfig, "safeZonePadding", padding, Wanted::NotNegative) {
            return false;
        }
        let limit = 0.5 / cells as f64;
        let is_usable = padding < limit - PADDING_MARGIN;
        if !is_usable {
            let message = format_args!(
                "safeZonePadding is {padding:?}, which leaves no picture; this layout needs under {limit:.4} ({:.2}%)",
                limit * 100.0
            );
            report.add(Code::InvalidConfig, message);
        } else if padding > 0.0 {
            let message = format_args!("each side of a viewport gives up {:.2}% of the screen", padding * 100.0);
            report.add(Code::ViewportPadded, message);
        }
        is_usable
    }

    /// Checks the values that the player's view is made from, and no others.
    fn check_player(&self, index: usize, player: &Player, report: &mut Report) {
        let field = |key: &str| format!("players[{index}].{key}");
        let per_player = self.config.use_per_player_camera_settings;
        let custom = per_player && player.use_custom_fov;
        if let Some(base) = &player.base_camera_mode {
            base.check(&field("baseCameraMode"), report);
            if !custom {
                report.number(Code::InvalidFov, field("baseCameraMode.fov"), base.fov, Wanted::Positive);
            }
        } else {
            if player.id.trim().is_empty() {
                report.add(Code::InvalidCameraMode, field("playerId is empty; give the player a name"));
            }
            report.number(Code::InvalidConfig, field("timeOffsetSeconds"), player.time_offset_seconds, Wanted::Any);
        }
        if per_player {
            report.triple(Code::InvalidCameraMode, field("cameraOffset"), AXES, player.camera_offset.to_array());
            let (key, value) =
                if custom { ("customFov", player.custom_fov) } else { ("fovMultiplier", player.fov_multiplier) };
            report.number(Code::InvalidFov, field(key), value, Wanted::Positive);
        }
    }
}

/// The index of each player who has a viewport in any of `stages`, in order.
pub(super) fn seated_players(stages: &[Stage]) -> Vec<usize> {
    let mut players: Vec<_> = stages.iter().flat_map(|stage| stage.seating.players()).copied().collect();
    players.sort_unstable();
    players.dedup();
    players
}
