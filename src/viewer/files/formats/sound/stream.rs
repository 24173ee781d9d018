//! Decodes a file from its first byte to its last.
//!
//! A file may hold several parts one after another: the links of a chained Ogg, or MP3s, FLACs or WAVs that were
//! joined. Each has its own header, rate and channels.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::Path;

use symphonia::core::codecs::audio::AudioDecoder;
use symphonia::core::codecs::audio::well_known::{CODEC_ID_MP3, CODEC_ID_OPUS};
use symphonia::core::errors::Error;
use symphonia::core::formats::well_known::FORMAT_ID_FLAC;
use symphonia::core::formats::{FormatReader, TrackType};
use symphonia::core::io::{MediaSourceStream, ReadOnlySource};
use symphonia::core::units::Duration;

use super::pieces::{Pieces, SAMPLE_RATES};
use super::wav::{Wav, bytes_at};
use super::{Flaw, Unplayable};
use crate::viewer::files::disk::progress::Progress;
use crate::viewer::sound::Stereo;

/// The size of the tag that may end any file.
const ID3V1_BYTES: u64 = 128;
/// A jump in the timestamps by this many samples means that the reader has passed over damage. Some encoders'
/// timestamps are off by less than that, and a larger jump is a new clock.
const LOST_SAMPLES: Range<i64> = 1024..1 << 22;

/// A file whose first header has been read.
pub struct Stream {
    /// The reader has a copy of this handle, so its position tells how far the reader has come.
    file: File,
    end: u64,
    part: Part,
}

struct Part {
    reader: Box<dyn FormatReader>,
    decoder: Box<dyn AudioDecoder>,
    track: u32,
    sample_rate: u32,
    /// The speakers, where the file knows them better than the decoder does.
    mask: Option<u32>,
    wav: Option<Wav>,
    /// For an MP3 with a header: the timestamp at which that says its frames end.
    stated_end: Option<i64>,
}

/// Why a part has ended.
enum Ending {
    Finished,
    /// An Ogg's reader has come to the next link.
    NextLink,
    /// An MP3 has reached the end that its header states. The samples are what the header calls padding.
    StatedEnd(Vec<Stereo>),
    /// An MP3's frame of this many samples could not be decoded. It is damaged, or a tag, or a frame of another MP3.
    StrangeFrame(usize),
    Failed(Error),
}

fn probe(source: MediaSourceStream<'static>) -> Result<Box<dyn FormatReader>, Error> {
    symphonia::default::get_probe().probe(&Default::default(), source, Default::default(), Default::default())
}

fn is_end_of_file(error: &Error) -> bool {
    matches!(error, Error::IoError(error) if error.kind() == io::ErrorKind::UnexpectedEof)
}

impl Part {
    fn open(file: &File, within: Range<u64>) -> Result<Self, Unplayable> {
        let wav = Wav::find(file, within.clone())?;
        let (header, body) = wav.as_ref().map_or((Vec::new(), within), |wav| (wav.plain_header(), wav.samples.clone()));
        let mut own = file.try_clone()?;
        own.seek(SeekFrom::Start(body.start))?;
        // If the library could seek, it would guess an MP3's length from the size of the file, and stop there.
        let source = ReadOnlySource::new(io::Cursor::new(header).chain(own.take(body.end - body.start)));
        match (probe(MediaSourceStream::new(Box::new(source), Default::default())), wav) {
            (Err(Error::Unsupported(_)), Some(wav)) => Err(Unplayable::Codec(wav.codec_name())),
            (reader, wav) => Self::new(reader?, wav),
        }
    }

    fn new(mut reader: Box<dyn FormatReader>, wav: Option<Wav>) -> Result<Self, Unplayable> {
        let mask = wav.as_ref().map_or_else(|| tagged_mask(reader.as_mut()), Wav::usual_mask);
        let track = reader.default_track(TrackType::Audio).ok_or(Unplayable::Empty)?;
        let codec = track.codec_params.as_ref().and_then(|codec| codec.audio()).ok_or(Unplayable::Empty)?;
        let sample_rate = codec.sample_rate.unwrap_or(0);
        SAMPLE_RATES.contains(&sample_rate).then_some(()).ok_or(Unplayable::SampleRate(sample_rate))?;
        (codec.codec != CODEC_ID_OPUS).then_some(()).ok_or_else(|| Unplayable::Codec("Opus".to_owned()))?;
        let decoder = symphonia::default::get_codecs().make_audio_decoder(codec, &Default::default())?;
        let stated_length = track.num_frames.filter(|_| codec.codec == CODEC_ID_MP3);
        let stated_end = stated_length.map(|length| length as i64 + i64::from(track.padding.unwrap_or(0)));
        Ok(Self { track: track.id, reader, decoder, sample_rate, mask, wav, stated_end })
    }

    /// Decodes packets until the part ends. A damaged packet becomes silence, so that the rest stays in time.
    fn decode(
        &mut self,
        pieces: &mut Pieces,
        flaw: &mut Option<Flaw>,
        is_wanted: impl Fn() -> bool,
    ) -> Result<Ending, Unplayable> {
        let is_mp3 = self.decoder.codec_params().codec == CODEC_ID_MP3;
        let mut padding = Vec::new();
        // The timestamp that follows the samples so far.
        let mut reached = None;
        while is_wanted() {
            let mut packet = match self.reader.next_packet() {
                Ok(Some(packet)) if packet.track_id != self.track => continue,
                Ok(Some(packet)) => packet,
                Ok(None) => return Ok(Ending::Finished),
                Err(Error::ResetRequired) => return Ok(Ending::NextLink),
                // The library was told no size for a WAV.
                Err(error) if self.wav.is_some() && is_end_of_file(&error) => return Ok(Ending::Finished),
                Err(error) => return Ok(Ending::Failed(error)),
            };
            let stated_start = packet.pts.get().saturating_add(packet.trim_start.get() as i64);
            let jump = stated_start.saturating_sub(reached.unwrap_or(stated_start));
            if LOST_SAMPLES.contains(&jump) {
                flaw.get_or_insert(Flaw::Damaged(pieces.seconds()));
                pieces.push(self.sample_rate, &vec![[0; 2]; jump as usize])?;
            }
            // An MP3's padding is set aside and not dropped, since it is sound if the header turns out to be wrong.
            let padding_length = if is_mp3 { std::mem::replace(&mut packet.trim_end, Duration::ZERO).get() } else { 0 };
            let length = packet.dur.get().min(1 << 16) as usize;
            let mut samples = match self.decoder.decode(&packet) {
                Ok(decoded) => pieces.stereo_of(&decoded, self.mask),
                Err(_) if is_mp3 => return Ok(Ending::StrangeFrame(length)),
                Err(_) => {
                    flaw.get_or_insert(Flaw::Damaged(pieces.seconds()));
                    vec![[0; 2]; length]
                }
            };
            let end = stated_start.saturating_add(samples.len() as i64);
            reached = Some(end);
            padding.extend(samples.drain(samples.len().saturating_sub(padding_length as usize)..));
            pieces.push(self.sample_rate, &samples)?;
            if self.stated_end.is_some_and(|stated| end >= stated) {
                return Ok(Ending::StatedEnd(padding));
            }
        }
        Err(Unplayable::Cancelled)
    }

    /// Looks for more sound after the frames of an MP3 that have been read. Also returns whether that is the same MP3
    /// going on, in which case it keeps its decoder, because a frame depends on those before it.
    fn rest_of_mp3(self) -> Result<Option<(Self, bool)>, Unplayable> {
        let next = match probe(self.reader.into_inner()) {
            Err(error) if matches!(error, Error::Unsupported(_)) || is_end_of_file(&error) => return Ok(None),
            reader => Self::new(reader?, None)?,
        };
        let [old, new] = [&self.decoder, &next.decoder].map(|decoder| decoder.codec_params());
        let is_same = next.stated_end.is_none()
            && (old.codec, old.sample_rate, &old.channels) == (new.codec, new.sample_rate, &new.channels);
        Ok(Some((if is_same { Self { decoder: self.decoder, ..next } } else { next }, is_same)))
    }
}

/// A FLAC names its speakers in a tag, if they are not the usual ones for their number.
fn tagged_mask(reader: &mut dyn FormatReader) -> Option<u32> {
    let mut metadata = reader.metadata();
    let tags = &metadata.skip_to_latest()?.media.tags;
    let tag = tags.iter().find(|tag| tag.raw.key.eq_ignore_ascii_case("WAVEFORMATEXTENSIBLE_CHANNEL_MASK"))?;
    u32::from_str_radix(tag.raw.value.to_string().get(2..)?, 16).ok()
}

/// The bytes of each of the FLACs that may have been joined in `file`. The library would read on past their headers.
fn flac_ranges(file: &File, end: u64) -> io::Result<Vec<Range<u64>>> {
    const BLOCK: u64 = 1 << 20;
    let is_header = |bytes: &[u8; 8]| matches!(bytes, [b'f', b'L', b'a', b'C', 0 | 0x80, 0, 0, 34]);
    let mut starts = Vec::new();
    for first in (0..end).step_by(BLOCK as usize) {
        let block = bytes_at(file, first, (BLOCK + 7).min(end - first))?;
        starts
            .extend((first..).zip(block.array_windows()).filter(|(_, bytes)| is_header(bytes)).map(|(place, _)| place));
    }
    starts.push(end);
    Ok(starts.array_windows().map(|&[start, end]| start..end).collect())
}

impl Stream {
    pub fn open(file: &Path) -> Result<Self, Unplayable> {
        let file = File::open(file)?;
        let size = file.metadata()?.len();
        let before_tag = size.saturating_sub(ID3V1_BYTES);
        let end = if bytes_at(&file, before_tag, 3)? == b"TAG" { before_tag } else { size };
        Ok(Self { part: Part::open(&file, 0..end)?, file, end })
    }

    /// Adds all the samples to `pieces`, and returns the first flaw.
    pub fn decode(self, pieces: &mut Pieces, progress: &Progress) -> Result<Option<Flaw>, Unplayable> {
        let Self { file, end, mut part } = self;
        let is_wanted = || progress.reach((&file).stream_position().unwrap_or(0) as f32 / end as f32);
        let is_flac = part.reader.format_info().format == FORMAT_ID_FLAC;
        let mut flacs = if is_flac { flac_ranges(&file, end)? } else { Vec::new() }.into_iter();
        let mut next_flac = || flacs.next().map(|range| Part::open(&file, range)).transpose();
        part = next_flac()?.unwrap_or(part);
        let mut flaw = None;
        loop {
            let ending = part.decode(pieces, &mut flaw, is_wanted)?;
            let time = pieces.seconds();
            let next = match ending {
                Ending::Finished if let Some(wav) = &part.wav => {
                    flaw = flaw.or(wav.is_cut_short.then_some(Flaw::EndsEarly(time)));
                    wav.next.filter(|&start| start < end).map(|start| Part::open(&file, start..end)).transpose()
                }
                Ending::Finished => next_flac(),
                Ending::NextLink => Part::new(part.reader, None).map(Some),
                Ending::StatedEnd(padding) => {
                    let rest = part.rest_of_mp3();
                    if let Ok(Some((next, true))) = &rest {
                        pieces.push(next.sample_rate, &padding)?;
                    }
                    rest.map(|rest| rest.map(|(next, _)| next))
                }
                Ending::StrangeFrame(length) => {
                    let rest = part.rest_of_mp3();
                    if let Ok(Some((next, is_same))) = &rest {
                        flaw = flaw.or(is_same.then_some(Flaw::Damaged(time)));
                        pieces.push(next.sample_rate, &vec![[0; 2]; length])?;
                    }
                    rest.map(|rest| rest.map(|(next, _)| next))
                }
                Ending::Failed(error) if time > 0.0 && is_end_of_file(&error) => {
                    flaw.get_or_insert(Flaw::EndsEarly(time));
                    next_flac()
                }
                Ending::Failed(error) => Err(error.into()),
            };
            part = match next {
                Ok(Some(next)) => next,
                Ok(None) => return Ok(flaw),
                Err(cause) if time > 0.0 => return Ok(flaw.or(Some(Flaw::Stops { time, cause }))),
                Err(cause) => return Err(cause),
            };
        }
    }
}
