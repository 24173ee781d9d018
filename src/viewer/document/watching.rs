//! When each subject is watched: by one path, by a clip of it, and by all that a timeline shows.

use super::clip::SequenceClip;
use super::opened::Opened;
use super::timeline::Timeline;
use crate::viewer::motion::AnyPath;

/// A clip's watch stops this many seconds before the next shot starts.
const BEFORE_CUT_SECONDS: f64 = 1e-6;

/// The stretches of time in which `path` watches each subject, by its watches and by its aims. A subject's stretches
/// are in order, and do not overlap.
pub fn watched_by(path: &Opened<AnyPath>) -> Vec<(String, Vec<[f64; 2]>)> {
    let duration = path.content.camera().duration_seconds();
    let listed = path
        .watches
        .iter()
        .map(|watch| (watch.subject.as_str(), [watch.seconds[0].unwrap_or(0.0), watch.seconds[1].unwrap_or(duration)]));
    let aimed = path.content.as_move().into_iter().flat_map(|own| own.curve.tracked_subjects());
    let mut all: Vec<_> = listed
        .chain(aimed)
        .map(|(id, [from, to])| (id, [from, to.min(duration)]))
        .filter(|(_, [from, to])| from < to)
        .collect();
    all.sort_by(|a, b| a.0.cmp(b.0).then(a.1[0].total_cmp(&b.1[0])));
    all.dedup_by(|later, earlier| {
        let meet = later.0 == earlier.0 && later.1[0] <= earlier.1[1];
        earlier.1[1] = if meet { earlier.1[1].max(later.1[1]) } else { earlier.1[1] };
        meet
    });
    all.chunk_by(|a, b| a.0 == b.0).map(|run| (run[0].0.to_owned(), run.iter().map(|own| own.1).collect())).collect()
}

impl SequenceClip {
    /// The stretches of the sequence's time in which this clip would watch each subject, if it always won. A watch that
    /// reaches an end of its path goes on while the camera waits there.
    pub fn watched(&self, path: &Opened<AnyPath>, [from, to]: [f64; 2]) -> Vec<(String, [f64; 2])> {
        const MOST_LAPS: i64 = 100;
        let (clock, camera) = (self.timing.clock(), path.content.camera());
        let duration = camera.duration_seconds();
        let laps = if camera.is_looping() {
            [from, to].map(|time| (clock.path_seconds(time) / duration).floor() as i64)
        } else {
            [0; 2]
        };
        let mut all = Vec::new();
        for (id, stretches) in watched_by(path) {
            for lap in laps[0]..=laps[1].min(laps[0].saturating_add(MOST_LAPS)) {
                for &[start, end] in &stretches {
                    let waits = [start <= 0.0, end >= duration].map(|is_at_end| is_at_end && !camera.is_looping());
                    let [start, end] = [start, end].map(|time| clock.sequence_seconds(lap as f64 * duration + time));
                    let span = [if waits[0] { from } else { start.max(from) }, if waits[1] { to } else { end.min(to) }];
                    all.extend((span[0] < span[1]).then(|| (id.clone(), span)));
                }
            }
        }
        all
    }
}

impl Timeline {
    /// The stretches in which the single view watches each subject. During a blend between two clips, those are the
    /// subjects that both sides watch.
    pub fn watched(&self) -> Vec<(String, Vec<[f64; 2]>)> {
        let Some(sequence) = self.single() else {
            return self.path().map(watched_by).unwrap_or_default();
        };
        let mut all = Vec::new();
        // The subjects that were watched up to the end of the reign before.
        let mut carried: Vec<String> = Vec::new();
        for reign in sequence.reigns() {
            let [from, to] = [reign.seconds[0], reign.seconds[1] - BEFORE_CUT_SECONDS];
            let path = reign.clip.and_then(|clip| Some((&self.work.clips[clip.index], self.work.path_of(clip.index)?)));
            let mut own = path.map(|(clip, path)| clip.watched(path, [from, to])).unwrap_or_default();
            own.retain_mut(|(id, [start, end])| {
                *start = if carried.contains(id) { *start } else { start.max(reign.blended_seconds) };
                start < end
            });
            carried = own.iter().filter(|(_, [_, end])| *end >= to).map(|(id, _)| id.clone()).collect();
            all.extend(own);
        }
        all.sort_by(|a, b| a.0.cmp(&b.0));
        all.chunk_by(|a, b| a.0 == b.0).map(|run| (run[0].0.clone(), run.iter().map(|own| own.1).collect())).collect()
    }
}
