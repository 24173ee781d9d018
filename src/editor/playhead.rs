use super::Direction;

/// The rate of the frames that a step moves by.
pub const FRAMES_PER_SECOND: f64 = 30.0;
/// The fastest playback, either way.
pub const MAX_RATE: f64 = 16.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Playhead {
    /// From 0 to the end.
    pub time_seconds: f64,
    /// Negative to play backward.
    pub rate: f64,
    pub playing: bool,
    /// Whether playback starts again at the end. It is the viewer's, and apart from a rail's own `loop`.
    pub repeat: bool,
    /// Whether playback has come round since the playhead was last placed.
    pub has_wrapped: bool,
    /// The user's own rate, while the shuttle has another.
    pub(super) rate_before_shuttle: Option<f64>,
}

impl Default for Playhead {
    fn default() -> Self {
        Self {
            time_seconds: 0.0,
            rate: 1.0,
            playing: false,
            repeat: true,
            has_wrapped: false,
            rate_before_shuttle: None,
        }
    }
}

impl Playhead {
    pub(super) fn advance(&mut self, elapsed_seconds: f64, end_seconds: f64) {
        if !self.playing {
            return;
        }
        let time = self.time_seconds + elapsed_seconds * self.rate;
        if end_seconds > 0.0 && (0.0..=end_seconds).contains(&time) {
            self.time_seconds = time;
        } else if end_seconds > 0.0 && self.repeat {
            (self.time_seconds, self.has_wrapped) = (time.rem_euclid(end_seconds), true);
        } else {
            self.time_seconds = time.clamp(0.0, end_seconds);
            self.pause();
        }
    }

    pub(super) fn pause(&mut self) {
        (self.playing, self.rate) = (false, self.rate_before_shuttle.take().unwrap_or(self.rate));
    }

    pub(super) fn set_rate(&mut self, rate: f64) {
        (self.rate, self.rate_before_shuttle) = (rate.clamp(-MAX_RATE, MAX_RATE), None);
    }

    /// Pauses at a time.
    pub(super) fn seek(&mut self, time_seconds: f64, end_seconds: f64) {
        if !time_seconds.is_nan() {
            (self.time_seconds, self.has_wrapped) = (time_seconds.clamp(0.0, end_seconds), false);
            self.pause();
        }
    }

    /// Plays on, or from the other end if there is nothing left in this direction.
    pub(super) fn play(&mut self, end_seconds: f64) {
        if self.rate == 0.0 {
            self.rate = 1.0;
        }
        let (start, finish) = if self.rate > 0.0 { (0.0, end_seconds) } else { (end_seconds, 0.0) };
        if self.time_seconds == finish {
            self.time_seconds = start;
        }
        self.playing = true;
    }

    /// Plays in `direction`, twice as fast each time that it is asked again.
    pub(super) fn shuttle(&mut self, direction: Direction, end_seconds: f64) {
        self.rate_before_shuttle.get_or_insert(self.rate);
        let is_again = self.playing && self.rate * direction.sign() > 0.0;
        self.rate = if is_again { (self.rate * 2.0).clamp(-MAX_RATE, MAX_RATE) } else { direction.sign() };
        self.play(end_seconds);
    }

    /// Pauses on the next whole frame in `direction`.
    pub(super) fn step(&mut self, direction: Direction, end_seconds: f64) {
        let sign = direction.sign();
        // A time that is a frame but for rounding counts as that frame.
        let frame = (self.time_seconds * FRAMES_PER_SECOND * sign + 1e-6).floor() + 1.0;
        self.seek(frame * sign / FRAMES_PER_SECOND + 0.0, end_seconds);
    }
}
