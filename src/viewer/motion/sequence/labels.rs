//! Carries the names and the events of a sequence's points over to the rail that it is baked to.

use std::collections::{HashMap, HashSet};

use super::SequencePath;
use super::stretch::Stretch;
use crate::camera::Extras;
use crate::diagnostic::quoted;
use crate::format::MAX_POINTS;
use crate::rail::RailPoint;
use crate::viewer::math::f32_before;
use crate::viewer::motion::labels::ON_TIME_SECONDS;
use crate::viewer::words::{counted, listed, seconds};

/// The name and the own keys of a point, at a time when the sequence passes it.
pub struct Label<'a> {
    pub time_seconds: f64,
    id: &'a str,
    extras: Extras,
}

impl Label<'_> {
    /// Whether it has own keys, from which a game may fire an event.
    pub fn is_event(&self) -> bool {
        self.extras != Extras::default()
    }
}

impl<'a> Stretch<'a> {
    fn labels(self) -> impl Iterator<Item = Label<'a>> {
        // A move's keys have the exact times, and its baked points only nearby ones.
        let points = self.clip.path.editable().rail().map_or(&[][..], |rail| &rail.points);
        let own: Vec<_> =
            points.iter().filter(|point| !point.id.is_empty() || point.extras != Extras::default()).collect();
        self.passes(own.iter().map(|point| point.time_seconds).collect()).map(move |pass| Label {
            // A label at the end of a shot belongs to the shot before the cut.
            time_seconds: if pass.ends_shot { f32_before(pass.time_seconds).max(0.0) } else { pass.time_seconds },
            id: &own[pass.index].id,
            extras: own[pass.index].extras.clone(),
        })
    }
}

impl SequencePath {
    /// The labels of the points that are passed while their clip wins, in order of time. There is at most one more than
    /// a rail has room for.
    pub(super) fn labels(&self) -> Vec<Label<'_>> {
        let mut labels: Vec<_> = self.stretches().flat_map(Stretch::labels).take(MAX_POINTS + 1).collect();
        labels.sort_by(|a, b| a.time_seconds.total_cmp(&b.time_seconds));
        labels
    }

    /// Whether any point that it passes has a name or own keys.
    pub fn has_labels(&self) -> bool {
        !self.labels().is_empty()
    }
}

/// Chooses one of `times` for each label: the nearest, or else a free one that is still on time. Events choose first.
pub fn places(labels: &[Label<'_>], times: &[f64]) -> Vec<Option<usize>> {
    let mut places = vec![None; labels.len()];
    let mut is_taken = vec![false; times.len()];
    let (events, names): (Vec<_>, Vec<_>) = labels.iter().enumerate().partition(|(_, label)| label.is_event());
    for (index, label) in events.into_iter().chain(names) {
        let apart = |place: usize| (times[place] - label.time_seconds).abs();
        let next = times.partition_point(|&time| time < label.time_seconds).min(times.len() - 1);
        let nearest = if apart(next.saturating_sub(1)) < apart(next) { next - 1 } else { next };
        let is_on_time = |&place: &usize| apart(place) <= ON_TIME_SECONDS;
        // Later points come first, which keeps crowded labels in their order.
        let later = (nearest..times.len()).take_while(is_on_time);
        places[index] = later.chain((0..nearest).rev().take_while(is_on_time)).find(|&place| !is_taken[place]);
        places[index].into_iter().for_each(|place| is_taken[place] = true);
    }
    places
}

/// Gives `labels` to `points`, with a number after each name that is given again. Returns notes on what had to change.
pub fn put_on(points: &mut [RailPoint], labels: &[Label<'_>]) -> Vec<String> {
    let times: Vec<_> = points.iter().map(|point| point.time_seconds).collect();
    let names: HashSet<_> = labels.iter().map(|label| label.id).collect();
    let mut last_numbers = HashMap::new();
    let mut renamed = Vec::new();
    let mut lost = Vec::new();
    for (label, place) in labels.iter().zip(places(labels, &times)) {
        let Some(point) = place.map(|place| &mut points[place]) else {
            lost.push(label);
            continue;
        };
        point.extras.clone_from(&label.extras);
        label.id.clone_into(&mut point.id);
        let number = last_numbers.entry(label.id).or_insert(0);
        *number += 1;
        if *number > 1 && !label.id.is_empty() {
            while names.contains(&*format!("{}-{number}", label.id)) {
                *number += 1;
            }
            point.id = format!("{}-{number}", label.id);
            renamed.push(quoted(&point.id));
        }
    }
    let renamed = (!renamed.is_empty()).then(|| {
        format!("a name that the sequence passes again gets a number, as in {}", listed(renamed.into_iter().take(3)))
    });
    let lost = (!lost.is_empty()).then(|| {
        let times = listed(lost.iter().map(|label| seconds(label.time_seconds)));
        format!(
            "the names and own keys of {} are too crowded to stay on points: at {times}",
            counted(lost.len(), "point")
        )
    });
    renamed.into_iter().chain(lost).collect()
}
