//! Carries the names and the events of a sequence's points over to the rail that it is baked to.

use std::collections::{HashMap, HashSet};

use super::{PlayedClip, SequencePath};
use crate::camera::Extras;
use crate::diagnostic::quoted;
use crate::format::MAX_POINTS;
use crate::rail::RailPoint;
use crate::viewer::math::{PathTime, TimeSpan, TimelineTime, f32_before};
use crate::viewer::words::{counted, listed, seconds};

/// A label goes to a point that is at most this many seconds from its own time.
const ON_TIME_SECONDS: f64 = 0.05;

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

impl<'a> PlayedClip<'a> {
    /// The labels that the clip passes within `span`, in every lap. Both of its ends count, so the event on a shot's
    /// last point fires. With `continues`, the clip before has passed what lies at its start already.
    fn labels(self, span: TimeSpan<TimelineTime>, continues: bool) -> impl Iterator<Item = Label<'a>> {
        let (clock, camera) = (self.timing.clock(), self.path.camera());
        let duration = camera.duration_seconds();
        let [from, to] = span.ends().map(|time| clock.path_time(time).seconds());
        let slack = 1e-9 * to.abs().max(1.0);
        let laps = if camera.is_looping() {
            ((from + slack) / duration).floor() as i64..((to - slack) / duration).ceil() as i64
        } else {
            0..1
        };
        // A move's keys have the exact times, and its baked points only nearby ones.
        let points = self.path.editable().rail().map_or(&[][..], |rail| &rail.points);
        let own = points.iter().filter(|point| point.time_seconds <= duration + slack).filter_map(|point| {
            let label = Label { time_seconds: point.time_seconds, id: &point.id, extras: point.extras.clone() };
            (!label.id.is_empty() || label.is_event()).then_some(label)
        });
        let own: Vec<_> = own.collect();
        let passed = if continues { from + slack } else { from - slack }..=to + slack;
        laps.take(if own.is_empty() { 0 } else { MAX_POINTS }).flat_map(move |lap| {
            let in_lap = |label: &Label<'a>| {
                let path_seconds = lap as f64 * duration + label.time_seconds;
                let time = clock.timeline_time(PathTime(path_seconds)).clamp(span.start, span.end).seconds();
                // A cut may follow the end of the clip or of a lap, and the label belongs to the shot before that cut.
                let ends_shot = path_seconds >= to - slack || label.time_seconds >= duration - slack;
                let time_seconds = if ends_shot { f32_before(time).max(0.0) } else { time };
                passed.contains(&path_seconds).then(|| Label {
                    time_seconds,
                    id: label.id,
                    extras: label.extras.clone(),
                })
            };
            own.iter().filter_map(in_lap).collect::<Vec<_>>()
        })
    }
}

impl SequencePath {
    /// The labels of the points that are passed while their clip wins, in order of time. There is at most one more than
    /// a rail has room for.
    pub(super) fn labels(&self) -> Vec<Label<'_>> {
        let mut before: Option<PlayedClip<'_>> = None;
        let of_reigns = self.reigns().filter_map(|reign| {
            let earlier = std::mem::replace(&mut before, reign.clip);
            let clip = reign.clip?;
            let span =
                TimeSpan::new(reign.seconds.start.max(clip.timing.start_seconds), reign.seconds.end).map(TimelineTime);
            let continues = earlier.is_some_and(|earlier| {
                let [old, new] = [earlier, clip].map(|clip| clip.timing.clock().path_time(span.start));
                earlier.path.is_copy_of(clip.path) && (old - new).abs() < 1e-9
            });
            span.lasts().then(|| clip.labels(span, continues))
        });
        let mut labels: Vec<_> = of_reigns.flatten().take(MAX_POINTS + 1).collect();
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
            "the names or events of {} are lost, since they are too crowded: at {times}",
            counted(lost.len(), "point")
        )
    });
    renamed.into_iter().chain(lost).collect()
}
