//! Works out which clip wins when, by sweeping over the times at which clips start and end.

use std::collections::BTreeSet;

use super::clip::{Clip, SharedPath};

/// An end that is within this many seconds of a start counts as being at that start. Otherwise the rounding of a start
/// plus a duration could leave a gap between two clips, in which a blend to another camera would begin.
const TOGETHER_SECONDS: f64 = 1.5e-6;

/// Each time at which the winner changes, with the new winner's index, or `None` for the gameplay camera. The first
/// entry is at minus infinity.
pub fn in_order(clips: &[(Clip, SharedPath)], has_gameplay: bool) -> Vec<(f64, Option<usize>)> {
    let mut starts: Vec<_> = clips.iter().map(|(clip, _)| clip.start_seconds + 0.0).collect();
    starts.sort_by(f64::total_cmp);
    let mut events = Vec::with_capacity(2 * clips.len());
    for (index, (clip, path)) in clips.iter().enumerate() {
        let start = clip.start_seconds + 0.0;
        let end = clip.end_seconds(&**path);
        let near = starts.get(starts.partition_point(|&other| other < end - TOGETHER_SECONDS));
        let end = near.copied().filter(|&near| near <= end + TOGETHER_SECONDS && near > start).unwrap_or(end);
        // The bits of times that are not negative sort as the times do.
        let rank = (clip.priority, start.to_bits(), index);
        events.extend([(start, rank), (end, rank)]);
    }
    events.sort_by(|a, b| a.0.total_cmp(&b.0));

    let mut winners = Vec::from_iter(has_gameplay.then_some((f64::NEG_INFINITY, None)));
    let mut active = BTreeSet::new();
    for together in events.chunk_by(|a, b| a.0 == b.0) {
        for &(_, rank) in together {
            if !active.remove(&rank) {
                active.insert(rank);
            }
        }
        let winner = active.last().map(|&(_, _, index)| index);
        match winners.last() {
            None => winners.push((f64::NEG_INFINITY, winner)),
            Some(&(_, last)) if last != winner && (winner.is_some() || has_gameplay) => {
                winners.push((together[0].0, winner))
            }
            Some(_) => {}
        }
    }
    winners
}
