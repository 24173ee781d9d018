//! Reads and writes a split-screen setup as JSON.

use super::json::write::Object;
use super::json::{Added, Record, Root, Unknown, VERSION, Value};
use super::mode;
use crate::camera::AXES;
use crate::diagnostic::Issue;
use crate::split::rules::MAX_RULES;
use crate::split::{LayoutRule, Player, Split, SplitConfig, ThreePlayerLayout};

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
    "layouts",
];
pub(crate) const ADDED: &[Added] = &[
    Added {
        key: "threePlayerLayout",
        shape: "Grid, FavorTop, FavorBottom, FavorLeft or FavorRight",
        fits: |value| value.is::<ThreePlayerLayout>(),
    },
    Added {
        key: "layouts",
        shape: "a list of layout rules",
        fits: |value| value.is_list_of(|item| item.member(RULE_KEYS).is_some()),
    },
];
const RULE_KEYS: &[&str] =
    &["minAspect", "maxAspect", "players", "splitDirection", "threePlayerLayout", "aspectConstraint", "fovMultiplier"];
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
    let rules = record.value("layouts").filter(|rules| rules.has_at_most(MAX_RULES, "layout rules"));
    split.layouts = rules.and_then(|rules| rules.list(|_, rule| read_rule(rule))).unwrap_or_default();
    record.keep_unknown(None, &mut split.extras);
    Ok(split)
}

fn read_rule(value: Value<'_>) -> Option<LayoutRule> {
    let record = Record::of(value, RULE_KEYS, Unknown::Warn)?;
    let mut rule = LayoutRule {
        players: record.optional("players"),
        min_aspect: record.optional("minAspect"),
        max_aspect: record.optional("maxAspect"),
        direction: record.optional("splitDirection"),
        three_player_layout: record.optional("threePlayerLayout"),
        aspect_constraint: record.optional("aspectConstraint"),
        fov_multiplier: record.optional("fovMultiplier"),
        ..LayoutRule::default()
    };
    record.keep_unknown(None, &mut rule.extras);
    Some(rule)
}

fn write_rule(rule: &LayoutRule) -> Object {
    // A rule with no key at all could not be told from an own key's value, so it gets one that changes nothing.
    let is_empty = *rule == LayoutRule { extras: rule.extras.clone(), ..LayoutRule::default() };
    Object::line()
        .with_any("players", rule.players)
        .with_any("minAspect", rule.min_aspect)
        .with_any("maxAspect", rule.max_aspect)
        .with_any("splitDirection", rule.direction)
        .with_any("threePlayerLayout", rule.three_player_layout)
        .with_any("aspectConstraint", rule.aspect_constraint)
        .with_any("fovMultiplier", rule.fov_multiplier.or(is_empty.then_some(1.0)))
        .with_extras(&rule.extras, None)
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

/// A split's canonical JSON: every setting, its unknown keys, and a line for each rule and each player.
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
        .with_any_lines("layouts", split.layouts.iter().map(write_rule))
        .with_extras(&split.extras, None)
        .with_lines("players", split.players.iter().map(player))
        .finish()
}
