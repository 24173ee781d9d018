//! Decodes a file's bytes to text, whichever encoding and line endings it was saved with.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};

use crate::diagnostic::{Code, Issue};

/// The detector is slow, so it is given only this many bytes beyond the first that is not ASCII.
const DETECTED_BYTES: usize = 1 << 16;
/// The detector takes a web page's domain as a hint. With this one it settles on Windows-1252 where a few letters leave
/// doubt. With none, it would take "château" for Baltic text.
const WESTERN_DOMAIN: &[u8] = b"fr";

/// The encoding of a file that has no byte-order mark.
fn unmarked_encoding(bytes: &[u8]) -> &'static Encoding {
    let sample = &bytes[..bytes.len().min(Encoding::ascii_valid_up_to(bytes) + DETECTED_BYTES)];
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(sample, sample.len() == bytes.len());
    detector.guess(Some(WESTERN_DOMAIN), Utf8Detection::Allow)
}

/// The note for a file that is not Unicode, or whose letters cannot all be read.
pub(crate) fn encoding_note(bytes: &[u8]) -> Option<Issue> {
    let (_, encoding, has_losses) = unmarked_encoding(bytes).decode(bytes);
    let name = match encoding.name() {
        name if has_losses => format!("{name} with some letters lost"),
        // UTF-8 is the output encoding of UTF-16 too.
        _ if encoding.output_encoding() == UTF_8 => return None,
        name => name.replace("windows", "Windows").replace('_', "-"),
    };
    let message = format!(
        "the file is not valid UTF-8, and was read as {name}; if its names look wrong, save it as UTF-8 in a text editor"
    );
    Some(Issue::new(Code::AssumedEncoding, message))
}

/// The text, with `\n` for every line end. `None` if the bytes are not text.
pub(crate) fn decode(bytes: &[u8]) -> Option<Cow<'_, str>> {
    let text = unmarked_encoding(bytes).decode(bytes).0;
    // DOS ends a file with Ctrl-Z. Some tools pad a file with zero bytes, or write its byte-order mark twice.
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

/// Returns the byte offset of `part` in `text`. `part` must be a slice of `text`.
pub(crate) fn offset_of(part: &str, text: &str) -> usize {
    part.as_ptr().addr() - text.as_ptr().addr()
}
