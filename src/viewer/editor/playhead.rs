//! The playhead: the time that the window shows, and how playback moves it.

/// The fastest playback rate, forward or backward.
pub const MAX_RATE: f64 = 16.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Playhead {
    /// The current time, between 0 and the end of the shot.
    pub time_seconds: f64,
    /// The playback speed as a multiple of real time. A negative rate plays backward.
    pub rate: f64,
    pub playing: bool,
    /// Whether playback starts again at the end. This is a viewer setting, separate from a rail's own `loop`.
    pub repeat: bool,
    /// The in and out times, between which playback stays.
    pub range: [Option<f64>; 2],
    /// Whether playback has wrapped round from one end to the other since the last seek.
    pub has_wrapped: bool,
    /// The rate that the user had set, saved while `shuttle` overrides it.
    pub(super) rate_before_shuttle: Option<f64>,
}

impl Default for Playhead {
    fn default() -> Self {
        Self {
            time_seconds: 0.0,
            rate: 1.0,
            playing: false,
            repeat: true,
            range: [None; 2],
            has_wrapped: false,
            rate_before_shuttle: None,
        }
    }
}

impl Playhead {
    /// The times at which playback starts and finishes. The range is ignored if the path now ends before it starts.
    pub fn span(&self, end_seconds: f64) -> [f64; 2] {
        let [start, finish] =
            [self.range[0].unwrap_or(0.0), self.range[1].map_or(end_seconds, |out| out.min(end_seconds))];
        if start < finish { [start, finish] } else { [0.0, end_seconds] }
    }

    pub fn has_range(&self) -> bool {
        self.range != [None; 2]
    }

    /// Sets or clears one end of the range. If the in time would not be before the out time, the other end is cleared.
    pub(super) fn set_range(&mut self, side: Direction, time_seconds: Option<f64>) {
        let side = usize::from(side == Direction::Forward);
        self.range[side] = time_seconds.map(|time| time.max(0.0));
        if matches!(self.range, [Some(start), Some(finish)] if start >= finish) {
            self.range[1 - side] = None;
        }
    }

    pub fn advance(&mut self, elapsed_seconds: f64, end_seconds: f64) {
        if !self.playing {
            return;
        }
        let [start, finish] = self.span(end_seconds);
        let time = self.time_seconds.clamp(start, finish) + elapsed_seconds * self.rate;
        if finish > start && (start..=finish).contains(&time) {
            self.time_seconds = time;
        } else if finish > start && self.repeat {
            self.time_seconds = start + (time - start).rem_euclid(finish - start);
            self.has_wrapped |= !self.has_range();
        } else {
            self.time_seconds = time.clamp(start, finish);
            self.pause();
        }
    }

    pub(super) fn pause(&mut self) {
        self.playing = false;
        self.rate = self.rate_before_shuttle.take().unwrap_or(self.rate);
    }

    pub(super) fn set_rate(&mut self, rate: f64) {
        self.rate = rate.clamp(-MAX_RATE, MAX_RATE);
        self.rate_before_shuttle = None;
    }

    /// Pauses at a time.
    pub(super) fn seek(&mut self, time_seconds: f64, end_seconds: f64) {
        if !time_seconds.is_nan() {
            self.time_seconds = time_seconds.clamp(0.0, end_seconds);
            self.has_wrapped = false;
            self.pause();
        }
    }

    /// Starts playback. If there is nothing left to play in this direction, it starts from the other end.
    pub(super) fn play(&mut self, end_seconds: f64) {
        if self.rate == 0.0 {
            self.rate = 1.0;
        }
        let [early, late] = self.span(end_seconds);
        let (start, finish) = if self.rate > 0.0 { (early, late) } else { (late, early) };
        if self.time_seconds == finish || !(early..=late).contains(&self.time_seconds) {
            self.time_seconds = start;
        }
        self.playing = true;
    }

    /// Plays in `direction`. Each further call in the same direction doubles the rate.
    pub(super) fn shuttle(&mut self, direction: Direction, end_seconds: f64) {
        self.rate_before_shuttle.get_or_insert(self.rate);
        let is_again = self.playing && self.rate * direction.sign() > 0.0;
        self.rate = if is_again { (self.rate * 2.0).clamp(-MAX_RATE, MAX_RATE) } else { direction.sign() };
        self.play(end_seconds);
    }

    /// Pauses on the next whole frame in `direction`.
    pub(super) fn step(&mut self, direction: Direction, frames_per_second: f64, end_seconds: f64) {
        let sign = direction.sign();
        // A time that is within rounding error of a frame counts as that frame.
        let frame = (self.time_seconds * frames_per_second * sign + 1e-6).floor() + 1.0;
        self.seek(frame * sign / frames_per_second + 0.0, end_seconds);
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Back,
    Forward,
}

impl Direction {
    pub(super) fn sign(self) -> f64 {
        if self == Self::Forward { 1.0 } else { -1.0 }
    }
}
