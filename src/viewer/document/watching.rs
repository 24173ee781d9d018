//! When each subject is watched: by one path, by a clip of it, and by all that a timeline shows.

use super::clip::SequenceClip;
use super::opened::Opened;
use super::timeline::Timeline;
use crate::viewer::math::{PathClock, PathTime, TimeSpan, TimelineTime};
use crate::viewer::motion::AnyPath;

/// A clip's watch stops this many seconds before the next shot starts.
const BEFORE_CUT_SECONDS: f64 = 1e-6;

/// The stretches of time in which `path` watches each subject, by its watches and by its aims. A subject's stretches
/// are in order, and do not overlap.
pub fn watched_by(path: &Opened<AnyPath>) -> Vec<(String, Vec<TimeSpan<PathTime>>)> {
    let duration = path.content.camera().duration_seconds();
    let listed = path.watches.iter().map(|watch| (watch.subject.as_str(), watch.span(duration)));
    let aimed = path.content.as_move().into_iter().flat_map(|own| own.curve.tracked_subjects());
    let mut all: Vec<_> = listed
        .chain(aimed.map(|(id, span)| (id, span.map(PathTime))))
        .map(|(id, span)| (id, TimeSpan { end: span.end.min(PathTime(duration)), ..span }))
        .filter(|(_, span)| span.lasts())
        .collect();
    all.sort_by(|a, b| a.0.cmp(b.0).then(a.1.start.total_cmp(&b.1.start)));
    all.dedup_by(|later, earlier| {
        let meet = later.0 == earlier.0 && later.1.touches(earlier.1);
        earlier.1 = if meet { earlier.1.union(later.1) } else { earlier.1 };
        meet
    });
    all.chunk_by(|a, b| a.0 == b.0).map(|run| (run[0].0.to_owned(), run.iter().map(|own| own.1).collect())).collect()
}

impl SequenceClip {
    /// The stretches of the sequence's time in which this clip would watch each subject, if it always won. A watch that
    /// reaches an end of its path goes on while the camera waits there.
    pub fn watched(
        &self,
        path: &Opened<AnyPath>,
        within: TimeSpan<TimelineTime>,
    ) -> Vec<(String, TimeSpan<TimelineTime>)> {
        const MOST_LAPS: i64 = 100;
        let (clock, camera) = (self.timing.clock(), path.content.camera());
        let duration = camera.duration_seconds();
        let laps = if camera.is_looping() {
            within.ends().map(|time| (clock.path_time(time).seconds() / duration).floor() as i64)
        } else {
            [0; 2]
        };
        let mut all = Vec::new();
        for (id, stretches) in watched_by(path) {
            for lap in laps[0]..=laps[1].min(laps[0].saturating_add(MOST_LAPS)) {
                for own in &stretches {
                    let waits = [own.start <= PathTime::ZERO, own.end >= PathTime(duration)]
                        .map(|is_at_end| is_at_end && !camera.is_looping());
                    let mut span =
                        own.map(|time| clock.timeline_time(time + lap as f64 * duration)).intersection(within);
                    span.start = if waits[0] { within.start } else { span.start };
                    span.end = if waits[1] { within.end } else { span.end };
                    all.extend(span.lasts().then(|| (id.clone(), span)));
                }
            }
        }
        all
    }
}

impl Timeline {
    /// The stretches in which the single view watches each subject. During a blend between two clips, those are the
    /// subjects that both sides watch.
    pub fn watched(&self) -> Vec<(String, Vec<TimeSpan<TimelineTime>>)> {
        let Some(sequence) = self.single() else {
            let shown = |span: TimeSpan<PathTime>| span.map(|time| PathClock::OWN.timeline_time(time));
            let own = self.path().into_iter().flat_map(watched_by);
            return own.map(|(id, spans)| (id, spans.into_iter().map(shown).collect())).collect();
        };
        let mut all = Vec::new();
        // The subjects that were watched up to the end of the reign before.
        let mut carried: Vec<String> = Vec::new();
        for reign in sequence.reigns() {
            let shown = TimeSpan { end: reign.seconds.end - BEFORE_CUT_SECONDS, ..reign.seconds }.map(TimelineTime);
            let path = reign.clip.and_then(|clip| Some((&self.work.clips[clip.index], self.work.path_of(clip.index)?)));
            let mut own = path.map(|(clip, path)| clip.watched(path, shown)).unwrap_or_default();
            own.retain_mut(|(id, span)| {
                span.start =
                    if carried.contains(id) { span.start } else { span.start.max(TimelineTime(reign.blended_seconds)) };
                span.lasts()
            });
            carried = own.iter().filter(|(_, span)| span.end >= shown.end).map(|(id, _)| id.clone()).collect();
            all.extend(own);
        }
        all.sort_by(|a, b| a.0.cmp(&b.0));
        all.chunk_by(|a, b| a.0 == b.0).map(|run| (run[0].0.clone(), run.iter().map(|own| own.1).collect())).collect()
    }
}
