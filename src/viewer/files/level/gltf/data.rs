//! Loads a glTF's binary buffers, and gives access to its buffer views, which are decompressed when needed.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::io;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;

use super::layout::Gltf;
use super::{compressed, item, within};
use crate::diagnostic::{Issue, quoted};
use crate::viewer::files::level::{Reading, invalid, unreadable};

pub struct Data<'a> {
    pub gltf: &'a Gltf,
    buffers: Vec<Cow<'a, [u8]>>,
    /// The decompressed bytes of each compressed buffer view, filled in on first use.
    unpacked: Vec<OnceCell<Vec<u8>>>,
}

/// The bytes of a data URI or of a local file.
pub fn fetch(uri: &str, reading: &Reading<'_>) -> io::Result<Vec<u8>> {
    match uri.strip_prefix("data:").and_then(|rest| rest.split_once(',')) {
        Some((kind, text)) if kind.ends_with(";base64") => {
            STANDARD_NO_PAD.decode(text.trim_end_matches('=')).map_err(|_| io::Error::other("its base64 is damaged"))
        }
        Some((_, text)) => Ok(percent_encoding::percent_decode_str(text).collect()),
        // A file name should be percent-encoded, but one that contains a literal `%` often is not, so try both.
        None => reading
            .fetch(&percent_encoding::percent_decode_str(uri).decode_utf8_lossy())
            .or_else(|_| reading.fetch(uri)),
    }
}

impl<'a> Data<'a> {
    pub fn new(gltf: &'a Gltf, binary: Option<&'a [u8]>, reading: &Reading<'_>) -> Result<Self, Issue> {
        // A compressed view also names an uncompressed fallback buffer. That buffer is never read, and need not exist.
        let mut is_used = vec![false; gltf.buffers.len()];
        let used = gltf
            .buffer_views
            .iter()
            .map(|view| view.extensions.meshopt.as_ref().map_or(view.buffer, |packed| packed.buffer));
        for index in used.filter(|&index| index < gltf.buffers.len()) {
            is_used[index] = true;
        }

        let mut buffers = Vec::new();
        for (index, buffer) in gltf.buffers.iter().enumerate() {
            reading.progress.step([0.0, 0.1], index, gltf.buffers.len())?;
            let name = format!("buffers[{index}]");
            let bytes = match (&buffer.uri, binary) {
                _ if !is_used[index] => Cow::default(),
                (Some(uri), _) => {
                    fetch(uri, reading).map_err(|error| unreadable(&format!("{name}, {}", quoted(uri)), &error))?.into()
                }
                (None, Some(binary)) if index == 0 => binary.into(),
                (None, _) => return Err(invalid(format!("{name} has no uri, and is not a GLB's binary chunk"))),
            };
            if is_used[index] && (bytes.len() as u64) < buffer.byte_length {
                return Err(invalid(format!(
                    "{name} is cut short: it has {} bytes of {}",
                    bytes.len(),
                    buffer.byte_length
                )));
            }
            buffers.push(bytes);
        }
        Ok(Self { gltf, buffers, unpacked: vec![OnceCell::new(); gltf.buffer_views.len()] })
    }

    /// Returns the total size of the loaded buffers, which limits how large an element count can plausibly be.
    pub fn stored_bytes(&self) -> usize {
        self.buffers.iter().map(|buffer| buffer.len()).sum()
    }

    fn slice(&self, buffer: usize, offset: usize, length: usize) -> Result<&[u8], Issue> {
        let bytes = item(&self.buffers, "buffers", buffer)?;
        let slice = bytes.get(offset..).and_then(|rest| rest.get(..length));
        slice.ok_or_else(|| {
            invalid(format!("its {length} bytes from {offset} run past the {} of buffers[{buffer}]", bytes.len()))
        })
    }

    pub fn view(&self, index: usize) -> Result<&[u8], Issue> {
        let view = item(&self.gltf.buffer_views, "bufferViews", index)?;
        let bytes = match (&view.extensions.meshopt, self.unpacked[index].get()) {
            (None, _) => self.slice(view.buffer, view.byte_offset, view.byte_length),
            (Some(_), Some(bytes)) => Ok(&bytes[..]),
            (Some(packed), None) => self
                .slice(packed.buffer, packed.byte_offset, packed.byte_length)
                .and_then(|bytes| compressed::meshopt(packed, bytes))
                .map(|bytes| &self.unpacked[index].get_or_init(|| bytes)[..]),
        };
        bytes.map_err(within(format_args!("bufferViews[{index}]")))
    }
}
