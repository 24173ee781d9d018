//! Checks a split, and evaluates it in full: with each player's camera mode, and with its issues.

use std::collections::HashMap;

use super::screen::{Layout, ViewSample};
use super::{MAX_PLAYERS, MIN_PLAYERS, Player, PlayerView, Screen, Split, SplitEvaluation};
use crate::camera::{AXES, CameraMode, CameraPath, MAX_FOV, MIN_FOV};
use crate::diagnostic::{Blocked, Code, Report, Wanted, quoted};

impl Split {
    /// Resolves each player's viewport on `screen` and their camera at `time_seconds`.
    ///
    /// A player with no camera of their own rides `path`. If there is no path, that player stands at the origin.
    /// This checks the split each time. To play one, make a [`SplitScreen`](super::SplitScreen) once.
    ///
    /// # Errors
    /// Every issue of the settings and the players, if any of them blocks.
    pub fn evaluate(
        &self,
        path: Option<&dyn CameraPath>,
        time_seconds: f64,
        screen: Screen,
    ) -> Result<SplitEvaluation, Blocked> {
        let mut report = Report::default();
        report.number(Code::InvalidState, "the time", time_seconds, Wanted::Any);
        let layout = self.check(&mut report);
        let mut views = Vec::with_capacity(layout.count);
        let mut clamped = Vec::new();
        for view in self.views(layout, path, time_seconds, screen) {
            let ViewSample { player_index, viewport, pixels, lens, location, rotation, fov, unclamped_fov } = view;
            let player = &self.players[player_index];
            if unclamped_fov > 0.0 && unclamped_fov != fov {
                clamped.push(format!("the FOV of {} comes to {unclamped_fov:.1}", quoted(&player.id)));
            }
            let base = player.base_camera_mode.clone().unwrap_or_else(|| CameraMode::new(&player.id));
            let mode = CameraMode { location, rotation, fov, blend_seconds: self.config.blend_seconds, ..base };
            views.push(PlayerView { player_id: player.id.clone(), player_index, viewport, pixels, lens, mode });
        }
        if !clamped.is_empty() {
            let players = clamped.join(", ");
            let message = format_args!("{players}; a FOV is clamped to {MIN_FOV} to {MAX_FOV}");
            report.add(Code::CameraSettingsClamped, message);
        }
        Ok(SplitEvaluation {
            requested_direction: self.config.direction,
            resolved_direction: layout.direction,
            columns: layout.columns,
            rows: layout.rows,
            padded: self.config.safe_zone_padding > 0.0,
            views,
            issues: report.finish()?,
        })
    }

    /// Reports every issue that does not depend on the time, and returns the layout that the settings ask for.
    pub(super) fn check(&self, report: &mut Report) -> Layout {
        report.number(Code::InvalidConfig, "blendSeconds", self.config.blend_seconds, Wanted::NotNegative);
        self.check_ids(report);
        let count = self.player_count(report);
        let (direction, columns, rows) = self.config.direction.resolve(count);
        self.check_padding(columns.max(rows), report);
        for (index, player) in self.active_players().take(count) {
            self.check_player(index, player, report);
        }
        Layout { count, direction, columns, rows }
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

    /// `cells` is the larger of the layout's columns and rows.
    fn check_padding(&self, cells: usize, report: &mut Report) {
        let padding = self.config.safe_zone_padding;
        if !report.number(Code::InvalidConfig, "safeZonePadding", padding, Wanted::NotNegative) {
            return;
        }
        let limit = 0.5 / cells as f64;
        // Just under the limit, the two sides of a viewport can round to the same number.
        if padding >= limit - 4.0 * f64::EPSILON {
            let message = format_args!(
                "safeZonePadding is {padding:?}, which leaves no picture; this layout needs under {limit:.4} ({:.2}%)",
                limit * 100.0
            );
            report.add(Code::InvalidConfig, message);
        } else if padding > 0.0 {
            let message = format_args!("each side of a viewport gives up {:.2}% of the screen", padding * 100.0);
            report.add(Code::ViewportPadded, message);
        }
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
