//! Finds where the samples of a WAV file really are, since `symphonia` believes the sizes in its header.
//!
//! A program that writes to a pipe, or that is stopped while it records, leaves a size that is 0, huge or out of date.
//! The stated size is taken only if the file ends there, or goes on with another chunk. Otherwise the samples run up to
//! the chunks that end the file. RF64 is a WAV with its sizes in a chunk of their own, so it is read here too.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;

use super::downmix;

/// A size from here up, if it is larger than the file, is a writer's way to say that it does not know.
const UNKNOWN_SIZE: u64 = 0x7FF0_0000;
/// How much of a file's end is searched for chunks, if the size of its samples is wrong.
const TAIL_BYTES: u64 = 1 << 20;

pub struct Wav {
    /// The body of the `fmt ` chunk.
    format: Vec<u8>,
    /// Where the samples are in the file.
    pub samples: Range<u64>,
    pub is_cut_short: bool,
    /// Where another WAV starts that was joined to this one.
    pub next: Option<u64>,
}

pub fn has_signature(bytes: &[u8]) -> bool {
    matches!(bytes.get(..4), Some(b"RIFF" | b"RF64" | b"BW64")) && bytes.get(8..12) == Some(b"WAVE")
}

/// Reads up to `count` bytes from `start`.
pub fn bytes_at(mut file: &File, start: u64, count: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.seek(SeekFrom::Start(start))?;
    file.take(count).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// The little-endian number in `range`, or 0 if `bytes` are too few.
fn number(bytes: &[u8], range: Range<usize>) -> u64 {
    bytes.get(range).unwrap_or_default().iter().rev().fold(0, |sum, &byte| sum << 8 | u64::from(byte))
}

/// The size of the chunk that `bytes` start with, with its header, if they look like a chunk.
fn chunk_size(bytes: &[u8]) -> Option<u64> {
    let is_named = bytes.get(..8)?[..4].iter().all(|&byte| byte.is_ascii_alphanumeric() || b" _-".contains(&byte));
    is_named.then(|| 8 + number(bytes, 4..8))
}

/// Whether `bytes` are a few whole chunks and nothing else. The last may lack its padding.
fn are_chunks(mut bytes: &[u8]) -> bool {
    for _ in 0..64 {
        let Some(size) = chunk_size(bytes).filter(|&size| size <= bytes.len() as u64) else { break };
        bytes = bytes.get(size.next_multiple_of(2) as usize..).unwrap_or_default();
    }
    bytes.is_empty()
}

impl Wav {
    /// Reads the header at the start of `within`. Returns `None` if there is no WAV, or no format and samples in it.
    pub fn find(file: &File, within: Range<u64>) -> io::Result<Option<Self>> {
        if !has_signature(&bytes_at(file, within.start, 12)?) {
            return Ok(None);
        }
        let (mut place, mut format, mut long_size) = (within.start + 12, None, None);
        while place + 8 <= within.end {
            let header = bytes_at(file, place, 8)?;
            let size = number(&header, 4..8);
            place += 8;
            match header.get(..4) {
                Some(b"fmt ") => format = Some(bytes_at(file, place, size.min(1 << 16))?),
                Some(b"ds64") => long_size = Some(number(&bytes_at(file, place, 16)?, 8..16)),
                Some(b"data") => {
                    let size = long_size.filter(|_| size == u64::from(u32::MAX)).unwrap_or(size);
                    return format.map(|format| Self::measure(file, format, place..within.end, size)).transpose();
                }
                Some(b"\0\0\0\0") if size == 0 => break,
                _ => {}
            }
            place += size.next_multiple_of(2);
        }
        Ok(None)
    }

    /// `rest` runs from the first sample to the end of the file.
    fn measure(file: &File, format: Vec<u8>, rest: Range<u64>, stated_size: u64) -> io::Result<Self> {
        let stated_end = rest.start.saturating_add(stated_size);
        let is_chunk_at = |place: u64| {
            let bytes = bytes_at(file, place, 12)?;
            let is_tag = matches!(bytes[..], [b'I', b'D', b'3', 2..=4, 0, ..]) || bytes.starts_with(b"APETAGEX");
            let fits = chunk_size(&bytes).is_some_and(|size| place + size <= rest.end);
            io::Result::Ok(place == rest.end || is_tag || fits || has_signature(&bytes))
        };
        // An odd size is followed by a byte of padding, which some writers leave out.
        let mut after = None;
        for place in [stated_end.saturating_add(stated_size % 2), stated_end] {
            if after.is_none() && place <= rest.end && is_chunk_at(place)? {
                after = Some(place);
            }
        }
        let end = if after.is_some() {
            stated_end
        } else {
            let tail_start = rest.end.saturating_sub(TAIL_BYTES).max(rest.start);
            let tail = bytes_at(file, tail_start, rest.end - tail_start)?;
            tail_start + (0..tail.len()).find(|&first| are_chunks(&tail[first..])).unwrap_or(tail.len()) as u64
        };
        let block_size = number(&format, 12..14).max(1);
        Ok(Self {
            samples: rest.start..end - (end - rest.start) % block_size,
            is_cut_short: stated_end > rest.end && stated_size < UNKNOWN_SIZE,
            next: after.map_or(Ok(None), |place| next_wav(file, place))?,
            format,
        })
    }

    /// A header for the samples that states no size, so that the library reads all that it is given.
    pub fn plain_header(&self) -> Vec<u8> {
        let size = (self.format.len() as u32).to_le_bytes();
        let padding = &[0][..self.format.len() % 2];
        [&b"RIFF\xFF\xFF\xFF\xFFWAVEfmt "[..], &size, &self.format, padding, b"data\xFF\xFF\xFF\xFF"].concat()
    }

    fn is_extensible(&self) -> bool {
        number(&self.format, 0..2) == 0xFFFE && self.format.len() >= 40
    }

    /// The speakers of a file that does not name its own.
    pub fn usual_mask(&self) -> Option<u32> {
        let names_speakers = self.is_extensible() && number(&self.format, 20..24) != 0;
        // The two ambisonic formats have this in their GUID.
        let is_ambisonic = self.is_extensible() && number(&self.format, 28..30) == 0x0721;
        downmix::usual_mask(number(&self.format, 2..4) as u16).filter(|_| !names_speakers && !is_ambisonic)
    }

    /// Names the way in which the samples are stored, for a file that the library does not support.
    pub fn codec_name(&self) -> String {
        let name = match number(&self.format, if self.is_extensible() { 24..26 } else { 0..2 }) {
            0x02 | 0x11 | 0x20 => "a kind of ADPCM",
            0x31 => "GSM",
            0x50 | 0x55 => "MPEG audio",
            0xFF | 0x1610 => "AAC",
            0x160..=0x163 => "WMA",
            0x165 | 0x166 => "XMA",
            0x2000 => "AC-3",
            0xFFFF => "Wwise's own format",
            tag => return format!("format {tag:#06X} inside a WAV"),
        };
        format!("{name} inside a WAV")
    }
}

/// Passes over the chunks at `place`, and returns where a WAV follows them.
fn next_wav(file: &File, mut place: u64) -> io::Result<Option<u64>> {
    loop {
        let bytes = bytes_at(file, place, 12)?;
        match chunk_size(&bytes) {
            _ if has_signature(&bytes) => return Ok(Some(place)),
            Some(size) => place += size.next_multiple_of(2),
            None => return Ok(None),
        }
    }
}
