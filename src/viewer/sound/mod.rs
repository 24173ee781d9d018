//! A decoded sound: its samples, its waveform and its beat.
//!
//! An hour of sound is over 600 MB once it is decoded. So the samples are kept outside the program's memory, in a store
//! that can be read at any place, and only the few that are being played are read back.

mod beat;
mod onsets;
mod resampling;
mod waveform;

use std::fmt;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::sync::{Mutex, PoisonError};

pub use beat::Beat;
use onsets::OnsetFinder;
use resampling::Filter;
use waveform::{Waveform, WaveformBuilder};

use crate::viewer::math::TimeSpan;

/// The left and the right sample of one instant.
pub type Stereo = [i16; 2];

pub trait Store: Read + Write + Seek + Send {}

impl<T: Read + Write + Seek + Send> Store for T {}

pub struct Sound {
    pub sample_rate: u32,
    length: u64,
    store: Mutex<Box<dyn Store>>,
    waveform: Waveform,
    /// `None` if it has no steady beat.
    pub beat: Option<Beat>,
}

impl fmt::Debug for Sound {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Sound").field("seconds", &self.duration_seconds()).finish_non_exhaustive()
    }
}

impl Sound {
    pub fn duration_seconds(&self) -> f64 {
        self.length as f64 / f64::from(self.sample_rate)
    }

    /// How loud it gets between two times, as a share of the loudest that it ever is.
    pub fn loudness(&self, seconds: TimeSpan) -> f32 {
        if seconds.start >= self.duration_seconds() {
            0.0
        } else {
            self.waveform.loudness(seconds.ends().map(|time| time * f64::from(self.sample_rate)))
        }
    }

    /// Fills `out` from the sample at `first`. What lies outside the sound, or cannot be read, stays as it is.
    fn read(&self, first: i64, out: &mut [Stereo]) {
        let [start, end] = [first, first + out.len() as i64].map(|index| index.clamp(0, self.length as i64));
        if start < end {
            let within = &mut out[(start - first) as usize..(end - first) as usize];
            let mut store = self.store.lock().unwrap_or_else(PoisonError::into_inner);
            let place = SeekFrom::Start(start as u64 * size_of::<Stereo>() as u64);
            _ = store.seek(place).and_then(|_| store.read_exact(bytemuck::cast_slice_mut(within)));
        }
    }

    /// Fills `out` with the sound at `from_seconds`, and at each `step_seconds` from there. The step may be negative.
    /// Before its start and after its end, the sound is silent.
    pub fn play(&self, from_seconds: f64, step_seconds: f64, volume: f64, out: &mut [Stereo]) {
        let rate = f64::from(self.sample_rate);
        let step = step_seconds * rate;
        let from = (from_seconds * rate).clamp(-1e12, 1e12);
        if (step - 1.0).abs() < 1e-9 {
            // At its own rate, the sound keeps its samples. A start halfway between two of them always goes to the
            // earlier, so that rounding errors cannot make one block skip a sample.
            out.fill([0; 2]);
            self.read((from - 1e-3).round() as i64, out);
            out.as_flattened_mut().iter_mut().for_each(|sample| *sample = (f64::from(*sample) * volume).round() as i16);
            return;
        }
        let filter = Filter::for_step(step);
        let to = from + step * out.len() as f64;
        let first = from.min(to).floor() - filter.margin() as f64;
        let mut near = vec![[0; 2]; (from - to).abs() as usize + 2 * filter.margin() + 2];
        self.read(first as i64, &mut near);
        for side in [0, 1] {
            let wave: Vec<_> = near.iter().map(|sample| f32::from(sample[side])).collect();
            for (nth, sample) in out.iter_mut().enumerate() {
                sample[side] = (filter.level_at(&wave, from - first + step * nth as f64) * volume).round() as i16;
            }
        }
    }
}

/// Makes a [`Sound`] from its samples, as they are decoded.
pub struct SoundBuilder {
    sample_rate: u32,
    length: u64,
    store: io::BufWriter<Box<dyn Store>>,
    waveform: WaveformBuilder,
    onsets: OnsetFinder,
}

impl SoundBuilder {
    pub fn new(sample_rate: u32, store: impl Store + 'static) -> Self {
        Self {
            sample_rate,
            length: 0,
            store: io::BufWriter::with_capacity(1 << 18, Box::new(store)),
            waveform: WaveformBuilder::default(),
            onsets: OnsetFinder::new(sample_rate),
        }
    }

    pub fn seconds(&self) -> f64 {
        self.length as f64 / f64::from(self.sample_rate)
    }

    pub fn push(&mut self, samples: &[Stereo]) -> io::Result<()> {
        if self.seconds() < beat::HEARD_SECONDS {
            self.onsets.push(samples);
        }
        self.waveform.push(samples);
        self.length += samples.len() as u64;
        self.store.write_all(bytemuck::cast_slice(samples))
    }

    pub fn finish(self) -> io::Result<Sound> {
        Ok(Sound {
            sample_rate: self.sample_rate,
            length: self.length,
            store: Mutex::new(self.store.into_inner().map_err(io::IntoInnerError::into_error)?),
            waveform: self.waveform.finish(),
            beat: beat::find(&self.onsets.finish()),
        })
    }
}

#[cfg(test)]
mod tests;
