//! Keeps the sound and the playhead together.
//!
//! The sound device is given a copy of the playhead, which it moves on as it takes samples. The window then moves its
//! own playhead by as much time as has been heard since, so the picture follows the sound's clock. Whenever the user
//! changes the playhead, the device gets a new copy, which is called a cue. Without a working device, the picture
//! follows the wall clock.
//!
//! A sample is heard some time after the device takes it. The picture waits for that latency once, when playback
//! starts. A cue that is given during playback is moved ahead by the latency instead, so the picture does not stop
//! again.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use crate::viewer::document::Soundtrack;
use crate::viewer::editor::{Editor, Playhead};
use crate::viewer::math::TimelineTime;
use crate::viewer::shell::platform::speaker::{Fill, Speaker};
use crate::viewer::sound::Stereo;

/// The picture waits this many seconds for a device that is not playing, and then goes on without it.
const PATIENCE_SECONDS: f64 = 0.4;
/// It waits up to this many seconds for a device that is playing, but has not come to the cue yet.
const LONGEST_LATENCY_SECONDS: f64 = 3.0;
/// The length of the piece that is heard at each step of a drag, and of the fade at its ends.
const GRAIN_SECONDS: f64 = 0.09;
const FADE_SECONDS: f64 = 0.008;
/// The device is closed after this long without a sound, plus its latency, so that a paused window does nothing.
const LINGER: Duration = Duration::from_millis(700);

/// All that decides what is heard from now on.
#[derive(Clone, Copy, PartialEq)]
struct Cue {
    playhead: Playhead,
    end: TimelineTime,
    sound_start_seconds: f64,
}

/// The device's side.
#[derive(Default)]
struct Voice {
    track: Option<Soundtrack>,
    cue: Option<Cue>,
    /// The seconds of the stream that had been filled when the cue was given, and that are filled now.
    cued_at: f64,
    filled: f64,
}

impl Voice {
    /// Takes a playing cue that holds at `stream_seconds`, and moves it on to the first sample that is not yet filled.
    fn cue_ahead(&mut self, mut cue: Option<Cue>, stream_seconds: f64) {
        if let Some(cue) = &mut cue {
            cue.playhead.advance(self.filled - stream_seconds, cue.end);
        }
        self.cue = cue.filter(|cue| cue.playhead.playing);
    }

    fn fill(&mut self, out: &mut [Stereo], sample_rate: u32) {
        let step = f64::from(sample_rate).recip();
        for block in out.chunks_mut(128) {
            let since_cue = self.filled - self.cued_at;
            match (&self.track, &mut self.cue) {
                (Some(track), Some(cue)) if cue.playhead.playing => {
                    track.play(cue.playhead.time, step * cue.playhead.rate, block);
                    cue.playhead.advance(step * block.len() as f64, cue.end);
                    self.cue.take_if(|cue| !cue.playhead.playing);
                }
                (Some(track), Some(cue)) if since_cue < GRAIN_SECONDS => {
                    track.play(cue.playhead.time + since_cue, step, block);
                    for (nth, sample) in block.iter_mut().enumerate() {
                        let time = since_cue + step * nth as f64;
                        let gain = (time.min(GRAIN_SECONDS - time) / FADE_SECONDS).clamp(0.0, 1.0);
                        *sample = sample.map(|side| (f64::from(side) * gain) as i16);
                    }
                }
                _ => block.fill([0; 2]),
            }
            self.filled += step * block.len() as f64;
        }
    }
}

struct Stream {
    speaker: Speaker,
    voice: Arc<Mutex<Voice>>,
    /// When it is closed if it has no latency, unless it gets more to play.
    closes: Instant,
    /// The seconds of the stream up to which the picture has followed, and how long it has waited for more.
    followed: f64,
    waited: f64,
    /// The most that the device has said is heard, and how long ago that last grew.
    reached: f64,
    stalled: f64,
}

fn locked(voice: &Mutex<Voice>) -> MutexGuard<'_, Voice> {
    voice.lock().unwrap_or_else(PoisonError::into_inner)
}

#[derive(Default)]
pub struct Playback {
    stream: Option<Stream>,
    /// The playhead as playback has left it. Any difference from this is the user's doing.
    expected: Option<Cue>,
    /// Whether the device has failed since playback last started.
    has_failed: bool,
}

fn cue_of(editor: &Editor) -> Option<Cue> {
    let track = editor
        .document()
        .work()
        .settings
        .sound
        .as_ref()
        .filter(|track| track.sound.is_some() && !editor.aids().is_muted)?;
    Some(Cue { playhead: *editor.playhead(), end: editor.document().end(), sound_start_seconds: track.start_seconds })
}

impl Playback {
    /// Moves the playhead on by the time that has been heard, or else by `wall_seconds`.
    pub fn advance(&mut self, editor: &mut Editor, wall_seconds: f64, now: Instant) {
        let is_as_cued = self.expected.is_some() && self.expected == cue_of(editor);
        let Some(stream) = self.stream.as_mut().filter(|stream| is_as_cued && stream.speaker.failure().is_none())
        else {
            return editor.tick(wall_seconds);
        };
        let is_adrift = stream.stalled > PATIENCE_SECONDS || stream.waited > LONGEST_LATENCY_SECONDS;
        stream.stalled += wall_seconds;
        stream.waited += wall_seconds;
        match stream.speaker.heard_seconds(now).filter(|&heard| heard > stream.reached) {
            Some(heard) => {
                (stream.reached, stream.stalled) = (heard, 0.0);
                if is_adrift {
                    // The picture has gone on alone, so the sound joins it.
                    editor.tick(wall_seconds);
                    (stream.followed, stream.waited) = (heard, 0.0);
                    locked(&stream.voice).cue_ahead(cue_of(editor), heard);
                } else if heard > stream.followed {
                    editor.tick(heard - stream.followed);
                    (stream.followed, stream.waited) = (heard, 0.0);
                }
            }
            None if is_adrift => editor.tick(wall_seconds),
            None => {}
        }
        self.expected = cue_of(editor);
    }

    /// Makes the sound follow what the user has done. Returns a message if the device has just failed.
    pub fn follow(&mut self, editor: &Editor, now: Instant) -> Option<String> {
        self.follow_on(Speaker::open, editor, now)
    }

    fn follow_on(&mut self, open: impl FnOnce(u32, Fill) -> Speaker, editor: &Editor, now: Instant) -> Option<String> {
        let cue = cue_of(editor);
        let before = std::mem::replace(&mut self.expected, cue);
        let Some((cue, track)) = cue.zip(editor.document().work().settings.sound.as_ref()) else {
            self.stream = None;
            return None;
        };
        let was_playing = before.is_some_and(|before| before.playhead.playing);
        self.has_failed &= was_playing || !cue.playhead.playing;
        if let Some(stream) = self.stream.take_if(|stream| stream.speaker.failure().is_some()) {
            self.has_failed = true;
            return stream.speaker.failure().map(|cause| format!("The sound is not played: {cause}"));
        }
        let is_dragged = before.is_some_and(|before| before.playhead.time != cue.playhead.time);
        let is_heard = cue.playhead.playing || is_dragged;
        if self.stream.is_none() && is_heard && !self.has_failed {
            let voice = Arc::new(Mutex::new(Voice { cue: Some(cue), track: Some(track.clone()), ..Voice::default() }));
            let own = Arc::clone(&voice);
            let speaker =
                open(track.sound.as_ref()?.sample_rate, Box::new(move |out, rate| locked(&own).fill(out, rate)));
            self.stream = Some(Stream {
                speaker,
                voice,
                closes: now + LINGER,
                followed: 0.0,
                waited: 0.0,
                reached: f64::NEG_INFINITY,
                stalled: 0.0,
            });
            return None;
        }
        let stream = self.stream.as_mut()?;
        let mut voice = locked(&stream.voice);
        voice.track = Some(track.clone());
        if before != Some(cue) && was_playing && cue.playhead.playing && !is_dragged {
            voice.cue_ahead(Some(cue), stream.followed);
        } else if before != Some(cue) && (is_heard || was_playing) {
            voice.cue = is_heard.then_some(cue);
            voice.cued_at = voice.filled;
            (stream.followed, stream.waited, stream.stalled) = (voice.filled, 0.0, 0.0);
        }
        if is_heard {
            stream.closes = now + LINGER;
        }
        None
    }

    /// Closes the device once it has been silent for a while. Returns when to call this again.
    pub fn upkeep(&mut self, now: Instant) -> Option<Instant> {
        let is_paused = !self.expected.is_some_and(|cue| cue.playhead.playing);
        let stream = self.stream.as_ref().filter(|_| is_paused)?;
        let latency = stream.speaker.heard_seconds(now).map_or(0.0, |heard| locked(&stream.voice).filled - heard);
        let due = stream.closes + Duration::from_secs_f64(latency.clamp(0.0, LONGEST_LATENCY_SECONDS));
        self.stream.take_if(|_| now >= due);
        self.stream.as_ref().map(|_| due)
    }
}

#[cfg(test)]
mod tests;
