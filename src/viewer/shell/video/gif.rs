//! Animated GIFs, written a frame at a time.

use std::io::{self, Write};

use color_quant::NeuQuant;

use crate::split::Screen;

/// Browsers play a frame of under two hundredths of a second as a tenth, so a faster GIF leaves frames out.
pub const MOST_FRAMES_PER_SECOND: f64 = 50.0;
const UNCHANGED: u8 = 255;
/// A pixel that has moved no further than this, of 255, is left as it is, which is much smaller.
const UNSEEN: u8 = 3;
/// A palette is learnt from this many pixels.
const TAUGHT: usize = 60_000;

pub struct Writer<W: Write> {
    encoder: gif::Encoder<W>,
    size: [u16; 2],
    frames_per_second: f64,
    frames: u64,
    /// The last frame and when it starts, in hundredths of a second. Its length is not known until the next comes.
    held: Option<(gif::Frame<'static>, f64)>,
    /// What each pixel was when it was last written.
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

    fn release(&mut self, until: f64) -> io::Result<()> {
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
        self.release(now)?;
        // The pictures are opaque, so at first every pixel differs.
        self.shown.resize(pixels.len(), [0; 4]);
        let differs = |&at: &usize| pixels[at].iter().zip(self.shown[at]).any(|(new, old)| new.abs_diff(old) > UNSEEN);
        let changed: Vec<_> = (0..pixels.len()).filter(differs).collect();
        let taught = (0..TAUGHT).flat_map(|nth| pixels[changed.get(nth * changed.len() / TAUGHT).map_or(0, |&at| at)]);
        let palette = NeuQuant::new(1, UNCHANGED.into(), &Vec::from_iter(taught));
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
        self.release(self.hundredths())?;
        self.encoder.into_inner().map(drop).map_err(io::Error::other)
    }
}
