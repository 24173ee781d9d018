//! Edits of the changes by which a split's players join, leave and grow.

use super::Editor;
use super::refusal::{Outcome, Refusal};
use crate::split::{SplitScreen, WeightChange};
use crate::viewer::document::Players;
use crate::viewer::math::{TimeSpan, TimelineTime};
use crate::viewer::words::seconds;

/// The blend of a new change in a split that has no blend time of its own, so that no viewport pops.
pub(super) const USUAL_BLEND_SECONDS: f64 = 0.5;

/// A player is known by their index in the split's list.
#[derive(Clone, Debug, PartialEq)]
pub enum WeightEdit {
    /// Gives a player one weight throughout a span, whose end may be infinite. With 0 they are away.
    During { player: usize, span: TimeSpan<TimelineTime>, weight: f64 },
    /// Gives players the weights that they should have at the playhead, each until their next change.
    AtPlayhead(Vec<(usize, f64)>),
    /// Moves all the changes at one time to another.
    Move { from: TimelineTime, to: TimelineTime },
    /// Replaces all the changes, even with some that cannot be played, so that a list can be mended step by step.
    SetAll(Vec<WeightChange>),
}

/// Rewrites the changes of `player` within `span`. At most two are left there: one to `weight`, and one back.
/// A change that takes the place of a like one keeps its blend and its own keys, and any other gets `blend_seconds`.
fn set_weight(
    changes: &mut Vec<WeightChange>,
    players: &Players,
    (player, span, weight): (usize, TimeSpan, f64),
    blend_seconds: Option<f64>,
) {
    let id = &players.split().players[player].id;
    let [before, after] = [span.start.next_down(), span.end].map(|time| players.weight_at(player, time));
    let old: Vec<_> = changes.extract_if(.., |own| own.player == *id && span.contains(own.time_seconds)).collect();
    for (time_seconds, from, to) in [(span.start, before, weight), (span.end, weight, after)] {
        if from == to || !time_seconds.is_finite() {
            continue;
        }
        let alike = || old.iter().filter(|own| (own.weight == 0.0) == (to == 0.0) && own.time_seconds > 0.0);
        let like = alike().find(|own| own.time_seconds == time_seconds).or_else(|| alike().next()).cloned();
        let mut change = like.unwrap_or_else(|| WeightChange { blend_seconds, ..WeightChange::new(0.0, id, 0.0) });
        (change.time_seconds, change.weight) = (time_seconds, to);
        if time_seconds == 0.0 {
            // What holds from the very start has nothing to blend from.
            change.blend_seconds = Some(0.0);
        }
        changes.push(change);
    }
}

impl Editor {
    pub(super) fn edit_weights(&mut self, edit: WeightEdit) -> Outcome {
        let changes = match edit {
            WeightEdit::SetAll(changes) => changes,
            edit => self.playable_changes(edit)?,
        };
        self.document.change(|work| work.settings.changes = changes);
        Ok(())
    }

    fn playable_changes(&mut self, edit: WeightEdit) -> Result<Vec<WeightChange>, Refusal> {
        // Each edit of a drag starts again from the changes as they were before it.
        let mut changes = self
            .history
            .gesture()
            .map_or(self.document.work(), |gesture| gesture.unedited_work())
            .settings
            .changes
            .clone();
        let timeline = self.document.timeline().changed(|work, _| work.settings.changes.clone_from(&changes));
        let players = timeline.players.as_ref().map_err(Clone::clone)?;
        let split = players.split();
        let own_blend = (split.config.blend_seconds == 0.0).then_some(USUAL_BLEND_SECONDS);
        let known = |player: usize| split.players.get(player).ok_or(Refusal::NoSuchPlayer);
        let mut remark = None;
        match edit {
            WeightEdit::During { player, span, weight } => {
                known(player)?;
                if span.lasts() {
                    set_weight(&mut changes, players, (player, span.in_seconds(), weight), own_blend);
                }
            }
            WeightEdit::AtPlayhead(weights) => {
                // A new change is over by the playhead, so that it shows. With no room for one, the last is edited.
                let now = self.playhead.time.seconds();
                let stage = players.stage_at(now);
                let start = ((now - own_blend.unwrap_or(split.config.blend_seconds)) * 1e3).floor() / 1e3;
                let (start, blend) = if start > stage.blended_seconds().max(0.0) {
                    (start, own_blend)
                } else {
                    (stage.time_seconds.max(0.0), Some(stage.blend_seconds))
                };
                for (player, weight) in weights {
                    let id = &known(player)?.id;
                    let later = changes.iter().filter(|own| own.player == *id && own.time_seconds > start);
                    let end = later.map(|own| own.time_seconds).fold(f64::INFINITY, f64::min);
                    set_weight(&mut changes, players, (player, TimeSpan::new(start, end), weight), blend);
                }
                remark = (start > 0.0).then(|| format!("The viewports change to these sizes at {}.", seconds(start)));
            }
            WeightEdit::Move { from, to } => {
                for change in changes.iter_mut().filter(|change| change.time_seconds == from.seconds()) {
                    change.time_seconds = to.seconds();
                }
            }
            WeightEdit::SetAll(all) => changes = all,
        }
        changes.sort_by(|a, b| a.time_seconds.total_cmp(&b.time_seconds));
        SplitScreen::with_changes(split.clone(), &changes)?;
        remark.into_iter().for_each(|remark| self.messages.say(remark));
        Ok(changes)
    }
}
