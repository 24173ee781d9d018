//! Writes animated GIFs, one frame at a time.
//!
//! A GIF frame has at most 256 colours, so each frame gets its own palette. Only pixels that differ visibly from when
//! they were last written are stored. The rest are transparent, and the earlier frames show through. The NeuQuant
//! quantizer fits 255 colours to an even sample of the changed pixels, and each changed pixel takes the nearest of
//! them. GIF delays are whole hundredths of a second, so each frame's start time is rounded and the delays are the
//! differences, which keeps rounding errors from adding up.

use std::io::{self, Write};

use color_quant::NeuQuant;

use crate::split::Screen;

/// Browsers play a frame of under two hundredths of a second as a tenth, so a faster GIF leaves frames out.
pub const MOST_FRAMES_PER_SECOND: f64 = 50.0;
/// The transparent palette index, which marks a pixel as unchanged.
const UNCHANGED: u8 = 255;
/// A pixel counts as unchanged if no channel differs by more than this, out of 255. This makes the file much smaller.
const CHANGE_THRESHOLD: u8 = 3;
/// The number of pixels that are sampled to build a frame's palette.
const PALETTE_SAMPLE_COUNT: usize = 60_000;

pub struct Writer<W: Write> {
    encoder: gif::Encoder<W>,
    size: [u16; 2],
    frames_per_second: f64,
    frames: u64,
    /// The latest frame and its start time, in hundredths of a second. It is held back because its duration is not
    /// known until the next frame arrives.
    held: Option<(gif::Frame<'static>, f64)>,
    /// Each pixel's colour when it was last written.
    shown: Vec<[u8; 4]>,
}

impl<W: Write> Writer<W> {
    pub fn new(out: W, size: Screen, frames_per_second: f64) -> io::Result<Self> {
        let side = |side| u16::try_from(side).map_err(io::Error::other);
        let size = [side(size.width)?, side(size.height)?];
        let mut encoder = gif::Encoder::new(out, size[0], size[1], &[]).map_err(io::Error::other)?;
        encoder.set_repeat(gif::Repeat::Infinite).map_err(io::Error::other)?;
        Ok(Self { encoder, size, frames_per_second, frames: 0, held: None, shown: Vec::new() })
    }

    fn hundredths(&self) -> f64 {
        (self.frames as f64 * 100.0 / self.frames_per_second).round()
    }

    fn write_held_frame(&mut self, until: f64) -> io::Result<()> {
        let Some((frame, since)) = self.held.take() else { return Ok(()) };
        self.encoder
            .write_frame(&gif::Frame { delay: (until - since).max(2.0) as u16, ..frame })
            .map_err(io::Error::other)
    }

    pub fn push(&mut self, rgba: &[u8]) -> io::Result<()> {
        let now = self.hundredths();
        let pixels = rgba.as_chunks::<4>().0;
        self.frames += 1;
        if self.held.as_ref().is_some_and(|(_, since)| now - since < 2.0) {
            return Ok(());
        }
        self.write_held_frame(now)?;
        // The pictures are opaque, so at first every pixel differs.
        self.shown.resize(pixels.len(), [0; 4]);
        let differs =
            |&at: &usize| pixels[at].iter().zip(self.shown[at]).any(|(new, old)| new.abs_diff(old) > CHANGE_THRESHOLD);
        let changed: Vec<_> = (0..pixels.len()).filter(differs).collect();
        let palette_samples = (0..PALETTE_SAMPLE_COUNT)
            .flat_map(|nth| pixels[changed.get(nth * changed.len() / PALETTE_SAMPLE_COUNT).map_or(0, |&at| at)]);
        let palette = NeuQuant::new(1, UNCHANGED.into(), &Vec::from_iter(palette_samples));
        let mut indices = vec![UNCHANGED; pixels.len()];
        for at in changed {
            indices[at] = palette.index_of(&pixels[at]) as u8;
            self.shown[at] = pixels[at];
        }
        let colours = [palette.color_map_rgb(), vec![0; 3]].concat();
        let frame = gif::Frame::from_palette_pixels(self.size[0], self.size[1], indices, colours, Some(UNCHANGED));
        self.held = Some((gif::Frame { dispose: gif::DisposalMethod::Keep, ..frame }, now));
        Ok(())
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.write_held_frame(self.hundredths())?;
        self.encoder.into_inner().map(drop).map_err(io::Error::other)
    }
}
