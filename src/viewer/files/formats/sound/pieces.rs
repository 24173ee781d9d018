//! Gathers decoded samples into one stereo sound, although their rate and their channels may change along the way.

use std::ops::RangeInclusive;

use symphonia::core::audio::GenericAudioBufferRef;

use super::{Unplayable, downmix};
use crate::viewer::files::disk::progress::Progress;
use crate::viewer::sound::{Sound, SoundBuilder, Stereo};

const LONGEST_SECONDS: f64 = 2.0 * 3600.0;
pub const SAMPLE_RATES: RangeInclusive<u32> = 1000..=192_000;
/// Each piece keeps a temporary file open.
pub const MOST_RATE_CHANGES: usize = 100;

/// A piece is a stretch of the sound with one sample rate.
pub struct Pieces {
    earlier: Vec<Sound>,
    /// The piece that is being filled, after its sample rate.
    last: Option<(u32, SoundBuilder)>,
    seconds: f64,
    /// What a downmix is multiplied by, and the largest sample that one has given. Full scale is 1.
    mixed_gain: f32,
    mixed_peak: f32,
}

impl Pieces {
    pub fn new(mixed_gain: f32) -> Self {
        Self { earlier: Vec::new(), last: None, seconds: 0.0, mixed_gain, mixed_peak: 0.0 }
    }

    pub fn seconds(&self) -> f64 {
        self.seconds
    }

    pub fn mixed_peak(&self) -> f32 {
        self.mixed_peak
    }

    /// `mask` names the speakers, where the file knows them better than the decoder does.
    pub fn stereo_of(&mut self, decoded: &GenericAudioBufferRef<'_>, mask: Option<u32>) -> Vec<Stereo> {
        let count = decoded.num_planes().max(1);
        if count <= 2 {
            let mut samples = Vec::new();
            decoded.copy_to_vec_interleaved::<i16>(&mut samples);
            return samples.chunks_exact(count).map(|channels| [channels[0], channels[count - 1]]).collect();
        }
        let gains = downmix::gains(decoded.spec().channels(), mask);
        let mut samples = Vec::new();
        decoded.copy_to_vec_interleaved::<f32>(&mut samples);
        let mix = |channels: &[f32]| {
            [0, 1].map(|side| {
                let share = |(sample, gains): (&f32, &[f32; 2])| sample.clamp(-1.0, 1.0) * gains[side];
                let level = channels.iter().zip(&gains).map(share).sum::<f32>() * self.mixed_gain;
                self.mixed_peak = self.mixed_peak.max(level.abs());
                (level * 32_768.0).round() as i16
            })
        };
        samples.chunks_exact(count).map(mix).collect()
    }

    pub fn push(&mut self, sample_rate: u32, samples: &[Stereo]) -> Result<(), Unplayable> {
        if samples.is_empty() {
            return Ok(());
        }
        if let Some((_, piece)) = self.last.take_if(|(rate, _)| *rate != sample_rate) {
            self.earlier.push(piece.finish()?);
        }
        self.seconds += samples.len() as f64 / f64::from(sample_rate);
        (self.seconds <= LONGEST_SECONDS + 1e-3).then_some(()).ok_or(Unplayable::TooLong)?;
        (self.earlier.len() <= MOST_RATE_CHANGES).then_some(()).ok_or(Unplayable::TooManyRates)?;
        let (_, piece) = match &mut self.last {
            Some(last) => last,
            None => self.last.insert((sample_rate, SoundBuilder::new(sample_rate, tempfile::tempfile()?))),
        };
        Ok(piece.push(samples)?)
    }

    /// The whole sound has the highest rate of its pieces.
    pub fn join(mut self, progress: &Progress) -> Result<Sound, Unplayable> {
        let last = self.last.ok_or(Unplayable::Empty)?.1.finish()?;
        let Some(highest) = self.earlier.iter().map(|piece| piece.sample_rate).max() else { return Ok(last) };
        let sample_rate = highest.max(last.sample_rate);
        let step_seconds = f64::from(sample_rate).recip();
        let mut whole = SoundBuilder::new(sample_rate, tempfile::tempfile()?);
        let mut buffer = [[0; 2]; 4096];
        self.earlier.push(last);
        for piece in self.earlier {
            let length = (piece.duration_seconds() / step_seconds).round() as usize;
            for first in (0..length).step_by(buffer.len()) {
                let block = &mut buffer[..(length - first).min(4096)];
                piece.play(first as f64 * step_seconds, step_seconds, 1.0, block);
                whole.push(block)?;
                progress.reach((whole.seconds() / self.seconds) as f32).then_some(()).ok_or(Unplayable::Cancelled)?;
            }
        }
        Ok(whole.finish()?)
    }
}
