//! Layout rules, which give a split other settings for a number of players or for a shape of screen.

use super::{MAX_PLAYERS, Screen, Split, SplitConfig, SplitDirection, ThreePlayerLayout};
use crate::camera::{AspectConstraint, Extras};
use crate::diagnostic::{Code, Report, Wanted};

/// The most rules that a split may have.
pub(crate) const MAX_RULES: usize = 64;

/// Settings that replace the split's own while all of the rule's conditions hold.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename_all = "camelCase"))]
pub struct LayoutRule {
    /// A condition: there are this many viewports.
    pub players: Option<i32>,
    /// A condition: the screen's width over its height is at least this.
    pub min_aspect: Option<f64>,
    /// A condition: the screen's width over its height is at most this.
    pub max_aspect: Option<f64>,
    /// How the screen is divided.
    #[cfg_attr(test, schemars(rename = "splitDirection"))]
    pub direction: Option<SplitDirection>,
    /// How three players share a grid.
    pub three_player_layout: Option<ThreePlayerLayout>,
    /// What a view keeps when its shape is not 16:9.
    pub aspect_constraint: Option<AspectConstraint>,
    /// Multiplies each player's FOV, after their own settings and before it is clamped.
    pub fov_multiplier: Option<f64>,
    /// Keys that flyrail does not know.
    #[cfg_attr(test, schemars(skip))]
    pub extras: Extras,
}

/// The settings that are in force, from the split and from the rule that overrides it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct LayoutSettings {
    /// The rule's place in [`Split::layouts`].
    pub rule: Option<usize>,
    pub direction: SplitDirection,
    pub three_player_layout: ThreePlayerLayout,
    pub aspect_constraint: AspectConstraint,
    pub fov_multiplier: f64,
}

impl LayoutRule {
    fn is_for(&self, count: usize) -> bool {
        self.players.is_none_or(|players| usize::try_from(players) == Ok(count))
    }

    fn suits(&self, screen: Screen) -> bool {
        self.min_aspect.is_none_or(|least| screen.aspect() >= least)
            && self.max_aspect.is_none_or(|most| screen.aspect() <= most)
    }

    fn suits_every_screen(&self) -> bool {
        self.min_aspect.is_none() && self.max_aspect.is_none()
    }
}

impl Split {
    /// The settings for `count` viewports on `screen`.
    pub(crate) fn settings_for(&self, count: usize, screen: Screen) -> LayoutSettings {
        self.settings_by(self.layouts.iter().position(|rule| rule.is_for(count) && rule.suits(screen)))
    }

    /// All the settings that `count` viewports may get, whatever the screen.
    pub(super) fn possible_settings(&self, count: usize) -> impl Iterator<Item = LayoutSettings> {
        let rules = self.layouts.iter().enumerate().filter(move |(_, rule)| rule.is_for(count));
        let last = rules.clone().find(|(_, rule)| rule.suits_every_screen()).map(|(index, _)| index);
        let earlier = rules.take_while(move |&(index, _)| Some(index) != last);
        earlier.map(|(index, _)| Some(index)).chain([last]).map(|rule| self.settings_by(rule))
    }

    pub(crate) fn settings_by(&self, rule: Option<usize>) -> LayoutSettings {
        let SplitConfig { direction, three_player_layout, aspect_constraint, .. } = self.config;
        let own = rule.map(|index| &self.layouts[index]);
        LayoutSettings {
            rule,
            direction: own.and_then(|own| own.direction).unwrap_or(direction),
            three_player_layout: own.and_then(|own| own.three_player_layout).unwrap_or(three_player_layout),
            aspect_constraint: own.and_then(|own| own.aspect_constraint).unwrap_or(aspect_constraint),
            fov_multiplier: own.and_then(|own| own.fov_multiplier).unwrap_or(1.0),
        }
    }

    pub(super) fn check_rules(&self, report: &mut Report) {
        if self.layouts.len() > MAX_RULES {
            let message = format_args!("there are {} layout rules; the limit is {MAX_RULES}", self.layouts.len());
            return report.add(Code::LimitExceeded, message);
        }
        for (index, rule) in self.layouts.iter().enumerate() {
            let field = |key: &str| format!("layouts[{index}].{key}");
            if let Some(players) = rule.players.filter(|players| !(1..=MAX_PLAYERS as i32).contains(players)) {
                let message = format_args!("{} is {players}; it must be from 1 to {MAX_PLAYERS}", field("players"));
                report.add(Code::InvalidConfig, message);
            }
            let numbers = [
                (Code::InvalidConfig, "minAspect", rule.min_aspect, Wanted::NotNegative),
                (Code::InvalidConfig, "maxAspect", rule.max_aspect, Wanted::Positive),
                (Code::InvalidFov, "fovMultiplier", rule.fov_multiplier, Wanted::Positive),
            ];
            for (code, key, value, wanted) in numbers {
                if let Some(value) = value {
                    report.number(code, field(key), value, wanted);
                }
            }
            if let Some((least, most)) = rule.min_aspect.zip(rule.max_aspect).filter(|(least, most)| least > most) {
                let key = field("minAspect");
                let message =
                    format_args!("{key} is {least}, which is over its maxAspect of {most}, so no screen fits");
                report.add(Code::InvalidConfig, message);
            }
        }
    }
}
