//! Writes videos as MP4, WebM or GIF. Each frame goes to the encoder as soon as it is drawn.

mod ffmpeg;
pub mod gif;

use std::io;
use std::path::Path;

use crate::split::Screen;
use crate::viewer::draw::render::{GpuError, Picture};
use crate::viewer::files::{ResultKind, disk};

pub const VIDEO: ResultKind = ResultKind::new("video", &["mp4", "webm", "gif"]);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum VideoKind {
    Mp4,
    Webm,
    Gif,
}

impl VideoKind {
    pub fn of(file: &Path) -> Option<Self> {
        match disk::extension(file).as_str() {
            "mp4" => Some(Self::Mp4),
            "webm" => Some(Self::Webm),
            "gif" => Some(Self::Gif),
            _ => None,
        }
    }
}

pub struct Video {
    pub kind: VideoKind,
    pub size: Screen,
    pub frames_per_second: f64,
}

impl Video {
    /// Writes all of `frames` to `file`, or nothing if there is an error. After each frame, `is_wanted` is called with
    /// the number of frames done, and cancels the video by returning false.
    pub fn write(
        &self,
        file: &Path,
        frames: impl Iterator<Item = Result<Picture, GpuError>>,
        is_wanted: impl Fn(u64) -> bool,
    ) -> io::Result<()> {
        let stream = |push: &mut dyn FnMut(&[u8]) -> io::Result<()>| {
            (1..).zip(frames).try_for_each(|(done, frame)| {
                let pushed =
                    frame.map_err(|error| io::Error::other(error.to_string())).and_then(|frame| push(&frame.rgba));
                // Ctrl+C also stops ffmpeg. In that case, report the cancellation and not ffmpeg's failure.
                if is_wanted(done) { pushed } else { Err(io::Error::other("it was cancelled")) }
            })
        };
        disk::write_anywhere(file, |out| {
            if self.kind == VideoKind::Gif {
                let mut writer = gif::Writer::new(out, self.size, self.frames_per_second)?;
                stream(&mut |rgba| writer.push(rgba))?;
                return writer.finish();
            }
            let format = if self.kind == VideoKind::Mp4 { ffmpeg::MP4 } else { ffmpeg::WEBM };
            let mut encoder = ffmpeg::Encoder::start(format, self.size, self.frames_per_second)?;
            stream(&mut |rgba| encoder.push(rgba))?;
            encoder.finish(out)
        })
    }
}
