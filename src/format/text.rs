//! Bytes to text, in whichever encoding and line ends a file was saved.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE, WINDOWS_1252};

/// The text, with `\n` for every line end. `None` if the bytes are not text.
pub(super) fn decode(bytes: &[u8]) -> Option<Cow<'_, str>> {
    let text = match (Encoding::for_bom(bytes), bytes) {
        (Some((encoding, mark)), _) => encoding.decode_without_bom_handling(&bytes[mark..]).0,
        // Each of our formats starts with a Latin character, which in UTF-16 has one zero byte.
        (None, [1..=255, 0, ..]) => UTF_16LE.decode_without_bom_handling(bytes).0,
        (None, [0, 1..=255, ..]) => UTF_16BE.decode_without_bom_handling(bytes).0,
        (None, _) => {
            str::from_utf8(bytes).map_or_else(|_| WINDOWS_1252.decode_without_bom_handling(bytes).0, Cow::from)
        }
    };
    // DOS ends a file with Ctrl-Z, and some tools pad it or write its mark twice.
    let kept = text.trim_start_matches('\u{FEFF}');
    let kept = match kept.trim_end_matches(|c: char| c == '\x1A' || c == '\0' || c.is_whitespace()) {
        bare if kept[bare.len()..].trim().is_empty() => kept,
        bare => bare,
    };
    if kept.contains('\0') {
        None
    } else if kept.contains('\r') {
        Some(kept.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n").into())
    } else if kept.len() == text.len() {
        Some(text)
    } else {
        Some(kept.to_owned().into())
    }
}

/// Where `part`, a slice of `text`, starts.
pub(super) fn offset_of(part: &str, text: &str) -> usize {
    part.as_ptr().addr() - text.as_ptr().addr()
}
