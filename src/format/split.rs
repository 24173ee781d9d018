//! Reads and writes a split-screen setup as JSON.

use super::json::write::Object;
use super::json::{Added, Record, Root, Unknown, VERSION, Value};
use super::mode;
use crate::camera::AXES;
use crate::diagnostic::Issue;
use crate::split::{Player, Split, SplitConfig, ThreePlayerLayout};

pub(crate) const KEYS: &[&str] = &[
    "requestedPlayerCount",
    "version",
    "splitDirection",
    "usePerPlayerCameraSettings",
    "safeZonePadding",
    "blendSeconds",
    "aspectConstraint",
    "threePlayerLayout",
    "players",
];
pub(crate) const ADDED: &[Added] = &[Added {
    key: "threePlayerLayout",
    shape: "Grid, FavorTop or FavorBottom",
    fits: |value| value.is::<ThreePlayerLayout>(),
}];
const PLAYER_KEYS: &[&str] = &[
    "playerId",
    "active",
    "cameraOffset",
    "offsetSpace",
    "useCustomFov",
    "customFov",
    "fovMultiplier",
    "timeOffsetSeconds",
    "baseCameraMode",
];

pub(crate) fn read(root: Root<'_>) -> Result<Split, Issue> {
    let record = root.record_with(KEYS, ADDED)?;
    let requested_player_count = record.value("requestedPlayerCount").and_then(|count| count.read());
    let mut config = SplitConfig { requested_player_count, ..SplitConfig::default() };
    record.set("splitDirection", &mut config.direction);
    record.set("usePerPlayerCameraSettings", &mut config.use_per_player_camera_settings);
    record.set("safeZonePadding", &mut config.safe_zone_padding);
    record.set("blendSeconds", &mut config.blend_seconds);
    record.set("aspectConstraint", &mut config.aspect_constraint);
    record.set("threePlayerLayout", &mut config.three_player_layout);
    record.require("players");
    let players = record.value("players").and_then(|players| players.list(read_player));
    let mut split = Split::new(config, players.unwrap_or_default());
    record.keep_unknown(None, &mut split.extras);
    Ok(split)
}

fn read_player(index: usize, value: Value<'_>) -> Option<Player> {
    let record = Record::of(value, PLAYER_KEYS, Unknown::Warn)?;
    let mut player = Player::new(format!("P{}", index + 1));
    record.set("playerId", &mut player.id);
    record.set("active", &mut player.active);
    player.camera_offset = record.triple("cameraOffset", &AXES, &mut player.extras).into();
    record.set("offsetSpace", &mut player.offset_space);
    record.set("useCustomFov", &mut player.use_custom_fov);
    record.set("customFov", &mut player.custom_fov);
    record.set("fovMultiplier", &mut player.fov_multiplier);
    record.set("timeOffsetSeconds", &mut player.time_offset_seconds);
    player.base_camera_mode = record.value("baseCameraMode").and_then(|base| mode::read(base, &player.id));
    record.keep_unknown(None, &mut player.extras);
    Some(player)
}

/// A split's canonical JSON: every setting, its unknown keys, and a line for each player.
pub fn write_split(split: &Split) -> String {
    let config = &split.config;
    let layout = Some(config.three_player_layout).filter(|&layout| layout != ThreePlayerLayout::Grid);
    let player = |player: &Player| {
        let object = Object::line()
            .with("playerId", &player.id)
            .with("active", &player.active)
            .with_triple("cameraOffset", AXES, player.camera_offset.to_array(), &player.extras)
            .with("offsetSpace", &player.offset_space)
            .with("useCustomFov", &player.use_custom_fov)
            .with("customFov", &player.custom_fov)
            .with("fovMultiplier", &player.fov_multiplier)
            .with("timeOffsetSeconds", &player.time_offset_seconds);
        let object = match &player.base_camera_mode {
            Some(base) => object.with("baseCameraMode", &mode::fill(Object::line(), base)),
            None => object,
        };
        object.with_extras(&player.extras, None)
    };
    Object::block()
        .with("version", &VERSION)
        .with("requestedPlayerCount", &split.requested_player_count())
        .with("splitDirection", &config.direction)
        .with("usePerPlayerCameraSettings", &config.use_per_player_camera_settings)
        .with("safeZonePadding", &config.safe_zone_padding)
        .with("blendSeconds", &config.blend_seconds)
        .with("aspectConstraint", &config.aspect_constraint)
        .with_any("threePlayerLayout", layout)
        .with_extras(&split.extras, None)
        .with_lines("players", split.players.iter().map(player))
        .finish()
}
