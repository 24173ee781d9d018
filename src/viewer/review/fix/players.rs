//! Fixes that change a player of a split.

use super::{Change, Fix, FixKind, NoFix};
use crate::camera::{MAX_FOV, MIN_FOV};
use crate::diagnostic::Code;
use crate::split::{Player, Screen, Split};
use crate::viewer::document::Limit;
use crate::viewer::math::{bisect, rounded};
use crate::viewer::review::ReviewInput;
use crate::viewer::review::checks::extremes;
use crate::viewer::words::brief;

/// A fix aims this far inside the FOV limits, as a share of the range between them.
const COMFORT: f64 = 0.125;

fn with(split: &Split, index: usize, change: impl FnOnce(&mut Player)) -> Split {
    let mut split = split.clone();
    change(&mut split.players[index]);
    split
}

/// Proposes a fixed FOV that brings the player's view within the limits. If the player's FOV varies along the path, a
/// multiplier is proposed too, because that preserves the zooms. If a layout rule is in force, its multiplier comes
/// first, because that leaves the other layouts alone.
pub fn comfortable_view(input: &ReviewInput, index: usize, screen: Screen, code: Code) -> Result<Vec<Fix>, NoFix> {
    let Some(split) = &input.split else { return Ok(Vec::new()) };
    let player = &split.players[index];
    let is_per_player = split.config.use_per_player_camera_settings;
    if !is_per_player && player.base_camera_mode.is_none() {
        return Err(NoFix::PlayerSettingsOff);
    }
    let [least, most] = [Limit::NarrowView, Limit::WideView].map(|limit| input.limits[limit]);
    let ends = |split: &Split| extremes(&input.players_of(split)?, index, screen, input.end_seconds());
    let across = |split: &Split| ends(split).map_or([0.0; 2], |ends| ends.map(|(_, view)| view.lens.horizontal_fov));
    let (end, aim) = if code == Code::NarrowView {
        (0, least + (most - least) * COMFORT)
    } else {
        (1, most - (most - least) * COMFORT)
    };
    let solve = |kind, [low, high]: [f64; 2], decimals, set: &dyn Fn(&mut Player, f64)| {
        let with_value = |value: f64| with(split, index, |player| set(player, value));
        let value = rounded(bisect(low, high, 24, |value| across(&with_value(value))[end] < aim), decimals);
        let fixed = with_value(value);
        Fix::new(kind, format!("{} gives {:.0}° across.", brief(value), across(&fixed)[end]), Change::Split(fixed))
    };
    let of_rule = ends(split).and_then(|ends| rule_multiplier(input, index, (ends[end].0, screen), aim));
    let own =
        solve(FixKind::ComfortableFov, [MIN_FOV, MAX_FOV], 0, &|player, fov| match &mut player.base_camera_mode {
            Some(mode) if !is_per_player => mode.fov = fov,
            _ => {
                player.use_custom_fov = true;
                player.custom_fov = fov;
            }
        });
    let zooms = is_per_player && !player.use_custom_fov && across(split)[0] != across(split)[1];
    let multiplied =
        zooms.then(|| solve(FixKind::FovMultiplier, [0.01, 35.0], 2, &|player, factor| player.fov_multiplier = factor));
    Ok(of_rule.into_iter().chain(multiplied).chain([own]).collect())
}

/// The multiplier that gives a player `degrees` across at a time, for the layout rule that is then in force, if one is.
fn rule_multiplier(input: &ReviewInput, index: usize, (time, screen): (f64, Screen), degrees: f64) -> Option<Fix> {
    let players = input.players()?;
    let rule = players.shown.settings_in(&players.shown.stages[*players.shown.running(time).end()], screen).rule?;
    let with_factor = |factor: f64| {
        let mut split = players.split().clone();
        split.layouts[rule].fov_multiplier = Some(factor);
        split
    };
    let view = |factor: f64| input.players_of(&with_factor(factor))?.view_of(index, time, screen);
    let across = |factor: f64| view(factor).map_or(0.0, |view| view.lens.horizontal_fov);
    let factor = rounded(bisect(0.01, 35.0, 24, |factor| across(factor) < degrees), 2);
    let note = format!("{} gives {:.0}° across.", brief(factor), across(factor));
    Some(Fix::new(FixKind::RuleFovMultiplier, note, Change::Split(with_factor(factor))))
}

pub fn shorter_offset(input: &ReviewInput, index: usize) -> Vec<Fix> {
    let shortened = |split: &Split, share: f64| {
        let fixed = with(split, index, |player| {
            player.camera_offset = (player.camera_offset * share).map(|part| rounded(part, 2))
        });
        let note = format!("It becomes ({}) cm.", fixed.players[index].camera_offset.to_array().map(brief).join(", "));
        Fix::new(FixKind::ShortenOffset, note, Change::Split(fixed))
    };
    let with_offset = input.split.iter().filter(|split| split.players[index].camera_offset != glam::DVec3::ZERO);
    with_offset.flat_map(|split| [0.9, 0.75, 0.5, 0.25, 0.1].map(|share| shortened(split, share))).collect()
}
