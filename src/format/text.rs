//! Decodes a file's bytes to text, whichever encoding and line endings it was saved with.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use crate::diagnostic::{Code, Issue};

/// Guesses the encoding of a file that has no byte-order mark. Each of these encodings must stay supported, because
/// users' files in them have always opened.
fn unmarked_encoding(bytes: &[u8]) -> &'static Encoding {
    match bytes {
        // Each of our formats starts with a Latin character, which in UTF-16 has one zero byte.
        [1..=255, 0, ..] => UTF_16LE,
        [0, 1..=255, ..] => UTF_16BE,
        _ if str::from_utf8(bytes).is_ok() => UTF_8,
        _ => WINDOWS_1252,
    }
}

/// The note for a file that is not Unicode, and so may be in any of the older encodings.
pub(crate) fn encoding_note(bytes: &[u8]) -> Option<Issue> {
    let name = match unmarked_encoding(bytes).decode(bytes) {
        (_, encoding, _) if encoding == WINDOWS_1252 => "Windows-1252",
        (_, encoding, true) if encoding == UTF_8 => "UTF-8 with some letters lost",
        _ => return None,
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
