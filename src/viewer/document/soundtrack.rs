//! A project's sound, and where it lies on the timeline.

use std::path::PathBuf;
use std::sync::Arc;

use super::markers::TimeGrid;
use crate::camera::Extras;
use crate::diagnostic::Issue;
use crate::viewer::math::{TimelineTime, rounded};
use crate::viewer::sound::{Sound, Stereo};

#[derive(Clone, Debug)]
pub struct Soundtrack {
    pub file: PathBuf,
    /// The time at which the sound starts. It is negative for a shot that begins in the middle of the sound.
    pub start_seconds: f64,
    pub volume: f64,
    pub extras: Extras,
    /// `None` if the file has not been read, or could not be.
    pub sound: Option<Arc<Sound>>,
    /// What is wrong with the file.
    pub warning: Option<Issue>,
}

impl PartialEq for Soundtrack {
    /// What was read from the file is not saved, so it does not count.
    fn eq(&self, other: &Self) -> bool {
        (&self.file, self.start_seconds, self.volume, &self.extras)
            == (&other.file, other.start_seconds, other.volume, &other.extras)
    }
}

impl Soundtrack {
    pub const VOLUMES: std::ops::RangeInclusive<f64> = 0.0..=10.0;

    pub fn new(file: PathBuf) -> Self {
        Self { file, start_seconds: 0.0, volume: 1.0, extras: Extras::default(), sound: None, warning: None }
    }

    pub fn end_seconds(&self) -> f64 {
        self.sound.as_ref().map_or(0.0, |sound| (self.start_seconds + sound.duration_seconds()).max(0.0))
    }

    /// Fills `out` with what is heard from `time`, in steps of `step_seconds`.
    pub fn play(&self, time: TimelineTime, step_seconds: f64, out: &mut [Stereo]) {
        match &self.sound {
            Some(sound) => sound.play(time.seconds() - self.start_seconds, step_seconds, self.volume, out),
            None => out.fill([0; 2]),
        }
    }

    /// `time_grid` with the tempo and the first beat of the sound, if that has a steady beat.
    pub fn on_its_beat(&self, time_grid: &TimeGrid) -> Option<TimeGrid> {
        let beat = self.sound.as_ref()?.beat?;
        let grid = TimeGrid {
            beats_per_minute: beat.beats_per_minute,
            first_beat_seconds: beat.first_seconds,
            ..time_grid.clone()
        };
        Some(grid.with_beats_moved(self.start_seconds))
    }
}

impl TimeGrid {
    /// The same grid with its beats `seconds` later. A first beat that would come before 0 gives way to a later one.
    pub fn with_beats_moved(self, seconds: f64) -> Self {
        if self.beats_per_minute == 0.0 {
            return self;
        }
        let first = self.first_beat_seconds + seconds;
        let first = if first < 0.0 { first.rem_euclid(60.0 / self.beats_per_minute) } else { first };
        Self { first_beat_seconds: rounded(first, 6), ..self }
    }
}
