//! A full-screen clip takes the whole screen for one player, and gives it back, as changes of weight would.

use crate::split::changes::Stage;
use crate::split::seating::Seating;
use crate::viewer::math::TimeSpan;

/// A stretch in which a full-screen clip wins for one player.
#[derive(Clone, Debug, PartialEq)]
pub struct Takeover {
    /// The player's id.
    pub player: String,
    pub span: TimeSpan,
    /// The clip's own blend, over which it both takes the screen and gives it back.
    pub blend_seconds: f64,
}

/// `stages`, with the screen taken whenever a full-screen clip wins for the first player. That player keeps the screen
/// until their clip ends, even if they leave meanwhile. `takeovers_of` gives those of a player, in order of time.
pub(super) fn with_takeovers<'a>(
    stages: &[Stage],
    all: &[Takeover],
    takeovers_of: impl Fn(usize) -> &'a [Takeover],
) -> Vec<Stage> {
    let ends = all.iter().flat_map(|takeover| takeover.span.ends());
    let mut times: Vec<_> = stages.iter().map(|stage| stage.time_seconds).chain(ends).collect();
    times.sort_by(f64::total_cmp);
    times.dedup();
    let mut shown = Vec::new();
    let mut holder: Option<(usize, &Takeover)> = None;
    for time_seconds in times {
        let beneath = stages[stages.partition_point(|stage| stage.time_seconds <= time_seconds).max(1) - 1];
        let player = holder.map_or(beneath.seating.players()[0], |(player, _)| player);
        let own = takeovers_of(player);
        let taking = own.get(own.partition_point(|takeover| takeover.span.end <= time_seconds));
        let taking = taking.filter(|takeover| takeover.span.start <= time_seconds);
        shown.extend(match (holder, taking) {
            (None, None) => (beneath.time_seconds == time_seconds).then_some(beneath),
            (None, Some(&Takeover { blend_seconds, .. })) => {
                Some(Stage { time_seconds, blend_seconds, seating: Seating::of([(player, 1.0)]), is_merged: false })
            }
            (Some((_, &Takeover { blend_seconds, .. })), None) => {
                Some(Stage { time_seconds, blend_seconds, ..beneath })
            }
            (Some(_), Some(_)) => None,
        });
        holder = taking.map(|takeover| (player, takeover));
    }
    shown
}
