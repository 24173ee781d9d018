//! Reads WAV, Ogg Vorbis, MP3 and FLAC files, through `symphonia`.
//!
//! A sound is as long as what is decoded. No length in a header is trusted, since recorders that were stopped, pipes
//! and joined files all leave wrong ones.

mod downmix;
mod pieces;
mod stream;
mod wav;

use std::path::Path;
use std::sync::Arc;

use thiserror::Error;

use super::detect::FileStart;
use crate::diagnostic::{Code, Issue};
use crate::format::foreign;
use crate::viewer::document::Soundtrack;
use crate::viewer::files::disk::progress::Progress;
use crate::viewer::sound::Sound;
use crate::viewer::words::seconds;
use pieces::{MOST_RATE_CHANGES, Pieces, SAMPLE_RATES};
use stream::Stream;

pub fn recognises(start: &FileStart) -> bool {
    let has_signature = match start.bytes[..] {
        [b'O', b'g', b'g', b'S', 0, ..] | [b'I', b'D', b'3', 2..=4, ..] | [b'f', b'L', b'a', b'C', 0 | 0x80, ..] => {
            true
        }
        // The header of an MP3's frame.
        [0xFF, second, ..] => second & 0xE6 == 0xE2,
        _ => wav::has_signature(&start.bytes),
    };
    has_signature && start.json_keys.is_none()
}

#[derive(Debug, Error)]
enum Unplayable {
    #[error("there is no such file")]
    Missing,
    #[error("{}", .0.message)]
    Foreign(Box<Issue>),
    #[error("it is compressed as {0}, which flyrail cannot read; {advice}", advice = foreign::CONVERT_SOUND)]
    Codec(String),
    #[error("it is damaged, or is not WAV, Ogg Vorbis, MP3 or FLAC ({0})")]
    Undecodable(#[from] symphonia::core::errors::Error),
    #[error("it has no samples")]
    Empty,
    #[error(
        "it has {0} samples a second; that must be from {least} to {most}",
        least = SAMPLE_RATES.start(),
        most = SAMPLE_RATES.end()
    )]
    SampleRate(u32),
    #[error("its number of samples a second changes over {MOST_RATE_CHANGES} times, which is the limit")]
    TooManyRates,
    #[error("it lasts over 2 hours, which is the limit")]
    TooLong,
    #[error("{0}")]
    System(#[from] std::io::Error),
    #[error("loading was cancelled")]
    Cancelled,
}

/// What is wrong with a sound that can still be played. Each has a time in seconds.
#[derive(Debug, Error)]
enum Flaw {
    #[error("the sound is damaged at {}, and what cannot be read is silent", seconds(*.0))]
    Damaged(f64),
    #[error("the file ends at {}, but it says that the sound goes on; it may have been cut short", seconds(*.0))]
    EndsEarly(f64),
    #[error("the sound cannot be played after {}: {cause}", seconds(*.time))]
    Stops { time: f64, cause: Unplayable },
}

fn open(file: &Path) -> Result<Stream, Unplayable> {
    file.is_file().then_some(()).ok_or(Unplayable::Missing)?;
    let start = FileStart::of_file(file).map_or(Vec::new(), |start| start.bytes);
    let foreign = |name: &str| foreign::refusal(name, &start).map(|issue| Unplayable::Foreign(issue.into()));
    // The signature comes first, because the library searches any file for an MP3's frames. The name comes last,
    // because a sound with a wrong extension still plays.
    match foreign("") {
        Some(refusal) => Err(refusal),
        None => Stream::open(file).map_err(|cause| foreign(&file.to_string_lossy()).unwrap_or(cause)),
    }
}

fn decode(file: &Path, progress: &Progress) -> Result<(Sound, Option<Flaw>), Unplayable> {
    let mut pieces = Pieces::new(1.0);
    let mut flaw = open(file)?.decode(&mut pieces, progress)?;
    // Loud surround sound adds up to more than two channels can hold. It is mixed again, just softly enough to fit.
    if pieces.mixed_peak() > 1.0 {
        pieces = Pieces::new(pieces.mixed_peak().recip());
        flaw = open(file)?.decode(&mut pieces, progress)?;
    }
    Ok((pieces.join(progress)?, flaw))
}

/// Reads the file of `track`. What is wrong with it goes into the track's warnings. With `is_decoded` off, only the
/// file's header is looked at.
pub fn read(track: &mut Soundtrack, is_decoded: bool, progress: &Progress) {
    let outcome = if is_decoded { decode(&track.file, progress).map(Some) } else { open(&track.file).map(|_| None) };
    let fault = match outcome {
        Ok(None) => None,
        Ok(Some((sound, flaw))) => {
            track.sound = Some(Arc::new(sound));
            flaw.map(|flaw| (Code::BadSound, flaw.to_string()))
        }
        Err(cause) => {
            let code = if matches!(cause, Unplayable::Missing) { Code::MissingResource } else { Code::BadSound };
            Some((code, format!("the sound cannot be played: {cause}")))
        }
    };
    track.warning = fault.map(|(code, message)| Issue::new(code, message).in_file(&track.file.to_string_lossy()));
}

#[cfg(test)]
mod tests;
