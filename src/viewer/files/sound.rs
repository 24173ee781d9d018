//! Reads WAV, Ogg Vorbis, MP3 and FLAC files, through `symphonia`.

use std::fs::File;
use std::path::Path;
use std::sync::Arc;

use symphonia::core::codecs::audio::AudioDecoder;
use symphonia::core::errors::Error;
use symphonia::core::formats::{FormatReader, TrackType};
use symphonia::core::io::MediaSourceStream;
use thiserror::Error;

use super::detect::FileStart;
use super::progress::Progress;
use crate::diagnostic::{Code, Issue};
use crate::viewer::document::Soundtrack;
use crate::viewer::sound::{Sound, SoundBuilder, Stereo};
use crate::viewer::words::seconds;

const LONGEST_SECONDS: f64 = 2.0 * 3600.0;
const SAMPLE_RATES: std::ops::RangeInclusive<u32> = 1000..=192_000;

pub fn recognises(start: &FileStart) -> bool {
    let has_signature = match start.bytes[..] {
        [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'A', b'V', b'E', ..] => true,
        [b'O', b'g', b'g', b'S', 0, ..] | [b'I', b'D', b'3', 2..=4, ..] | [b'f', b'L', b'a', b'C', 0 | 0x80, ..] => {
            true
        }
        // The header of an MP3's frame.
        [0xFF, second, ..] => second & 0xE6 == 0xE2,
        _ => false,
    };
    has_signature && start.json_keys.is_none()
}

#[derive(Debug, Error)]
enum Unplayable {
    #[error("there is no such file")]
    Missing,
    #[error("it is damaged, or is not WAV, Ogg Vorbis, MP3 or FLAC ({0})")]
    Undecodable(#[from] Error),
    #[error("it has no samples")]
    Empty,
    #[error("it has {0} samples a second; that must be from {least} to {most}", least = SAMPLE_RATES.start(), most = SAMPLE_RATES.end())]
    SampleRate(u32),
    #[error("it lasts over 2 hours, which is the limit")]
    TooLong,
    #[error("{0}")]
    System(#[from] std::io::Error),
    #[error("loading was cancelled")]
    Cancelled,
}

/// A file whose header has been read.
struct Stream {
    format: Box<dyn FormatReader>,
    decoder: Box<dyn AudioDecoder>,
    track: u32,
    sample_rate: u32,
    stated_seconds: Option<f64>,
}

impl Stream {
    fn open(file: &Path) -> Result<Self, Unplayable> {
        file.is_file().then_some(()).ok_or(Unplayable::Missing)?;
        let source = MediaSourceStream::new(Box::new(File::open(file)?), Default::default());
        let format = symphonia::default::get_probe().probe(
            &Default::default(),
            source,
            Default::default(),
            Default::default(),
        )?;
        let track = format.default_track(TrackType::Audio).ok_or(Unplayable::Empty)?;
        let codec = track.codec_params.as_ref().and_then(|codec| codec.audio()).ok_or(Unplayable::Empty)?;
        let sample_rate = codec.sample_rate.unwrap_or(0);
        SAMPLE_RATES.contains(&sample_rate).then_some(()).ok_or(Unplayable::SampleRate(sample_rate))?;
        let decoder = symphonia::default::get_codecs().make_audio_decoder(codec, &Default::default())?;
        let stated_seconds = track.num_frames.map(|count| count as f64 / f64::from(sample_rate));
        Ok(Self { track: track.id, format, decoder, sample_rate, stated_seconds })
    }

    /// Also returns the time of the first damage, if there is any. A damaged packet becomes silence, so that the rest
    /// stays in time.
    fn decode(mut self, progress: &Progress) -> Result<(Sound, Option<f64>), Unplayable> {
        let mut sound = SoundBuilder::new(self.sample_rate, tempfile::tempfile()?);
        let mut damage = None;
        let mut has_samples = false;
        let mut interleaved = Vec::new();
        let mut samples = Vec::new();
        loop {
            let packet = match self.format.next_packet() {
                Ok(Some(packet)) if packet.track_id != self.track => continue,
                Ok(Some(packet)) => packet,
                Ok(None) => break,
                Err(error) if !has_samples => return Err(error.into()),
                Err(_) => {
                    damage.get_or_insert(sound.seconds());
                    break;
                }
            };
            match self.decoder.decode(&packet) {
                Ok(decoded) => {
                    decoded.copy_to_vec_interleaved::<i16>(&mut interleaved);
                    samples.clear();
                    samples.extend(interleaved.chunks_exact(decoded.num_planes().max(1)).map(to_stereo));
                    has_samples |= !samples.is_empty();
                }
                Err(_) => {
                    damage.get_or_insert(sound.seconds());
                    samples = vec![[0; 2]; packet.dur.get().min(1 << 16) as usize];
                }
            }
            sound.push(&samples)?;
            if sound.seconds() > LONGEST_SECONDS {
                return Err(Unplayable::TooLong);
            } else if !progress
                .reach((sound.seconds() / self.stated_seconds.unwrap_or(LONGEST_SECONDS)).min(1.0) as f32)
            {
                return Err(Unplayable::Cancelled);
            }
        }
        if has_samples { Ok((sound.finish()?, damage)) } else { Err(Unplayable::Empty) }
    }
}

/// Any channels beyond the first two are added to both sides.
fn to_stereo(channels: &[i16]) -> Stereo {
    match *channels {
        [left, right] => [left, right],
        [left, right, ref others @ ..] => {
            let middle = others.iter().map(|&sample| i32::from(sample)).sum::<i32>() / 2;
            [left, right].map(|side| ((i32::from(side) + middle) * 2 / channels.len() as i32) as i16)
        }
        _ => [channels[0]; 2],
    }
}

/// Reads the file of `track`. What is wrong with it goes into the track's warnings. With `is_decoded` off, only the
/// file's header is looked at.
pub fn read(track: &mut Soundtrack, is_decoded: bool, progress: &Progress) {
    let outcome = Stream::open(&track.file).and_then(|stream| is_decoded.then(|| stream.decode(progress)).transpose());
    let fault = match outcome {
        Ok(None) => None,
        Ok(Some((sound, damage))) => {
            track.sound = Some(Arc::new(sound));
            damage.map(|time| {
                (
                    Code::BadSound,
                    format!("the sound is damaged at {}, and what cannot be read is silent", seconds(time)),
                )
            })
        }
        Err(cause) => {
            let code = if matches!(cause, Unplayable::Missing) { Code::MissingResource } else { Code::BadSound };
            Some((code, format!("the sound cannot be played: {cause}")))
        }
    };
    track.warning = fault.map(|(code, message)| Issue::new(code, message).in_file(&track.file.to_string_lossy()));
}
