//! The stretches in which a sequence shows each clip, and when those pass given times of their paths.

use super::{PlayedClip, SequencePath};
use crate::format::MAX_POINTS;
use crate::viewer::math::{PathTime, TimeSpan, TimelineTime};

/// The time for which one clip wins.
#[derive(Clone, Copy)]
pub struct Stretch<'a> {
    pub clip: PlayedClip<'a>,
    span: TimeSpan<TimelineTime>,
    /// Whether the clip before has played the same path up to this one's start, and so has passed that time already.
    continues: bool,
}

/// The sequence's passing of one time of a path.
pub struct Pass {
    /// Which of the times that were asked for it is.
    pub index: usize,
    /// On the sequence's clock.
    pub time_seconds: f64,
    /// Whether it is at the end of the clip or of a lap, where a cut may follow.
    pub ends_shot: bool,
}

impl Stretch<'_> {
    /// When it passes each of its path's `times`, in every lap. Both of its ends count, so the event on a shot's last
    /// point fires.
    pub fn passes(self, times: Vec<f64>) -> impl Iterator<Item = Pass> + use<> {
        let Self { clip, span, continues } = self;
        let (clock, camera) = (clip.timing.clock(), clip.path.camera());
        let duration = camera.duration_seconds();
        let [from, to] = span.ends().map(|time| clock.path_time(time).seconds());
        let slack = 1e-9 * to.abs().max(1.0);
        let laps = if camera.is_looping() {
            ((from + slack) / duration).floor() as i64..((to - slack) / duration).ceil() as i64
        } else {
            0..1
        };
        let passed = if continues { from + slack } else { from - slack }..=to + slack;
        let own: Vec<_> = times.into_iter().enumerate().filter(|&(_, time)| time <= duration + slack).collect();
        laps.take(if own.is_empty() { 0 } else { MAX_POINTS }).flat_map(move |lap| {
            let in_lap = |&(index, own_seconds): &(usize, f64)| {
                let path_seconds = lap as f64 * duration + own_seconds;
                passed.contains(&path_seconds).then(|| Pass {
                    index,
                    time_seconds: clock.timeline_time(PathTime(path_seconds)).clamp(span.start, span.end).seconds(),
                    ends_shot: path_seconds >= to - slack || own_seconds >= duration - slack,
                })
            };
            own.iter().filter_map(in_lap).collect::<Vec<_>>()
        })
    }
}

impl SequencePath {
    /// In order of time.
    pub(super) fn stretches(&self) -> impl Iterator<Item = Stretch<'_>> {
        let mut before: Option<PlayedClip<'_>> = None;
        self.reigns().filter_map(move |reign| {
            let earlier = std::mem::replace(&mut before, reign.clip);
            let clip = reign.clip?;
            let span =
                TimeSpan::new(reign.seconds.start.max(clip.timing.start_seconds), reign.seconds.end).map(TimelineTime);
            let continues = earlier.is_some_and(|earlier| {
                let [old, new] = [earlier, clip].map(|clip| clip.timing.clock().path_time(span.start));
                earlier.path.is_copy_of(clip.path) && (old - new).abs() < 1e-9
            });
            span.lasts().then_some(Stretch { clip, span, continues })
        })
    }
}
