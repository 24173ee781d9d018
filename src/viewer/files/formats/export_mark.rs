//! The mark by which flyrail knows its own export, and whether anyone has edited that since.
//!
//! The mark is a hash of the file that it stands in, so it travels with the file. White space is left out of the hash,
//! since git and formatters change that without anyone editing the shot.

use std::hash::Hasher;
use std::ops::Range;

use fnv::FnvHasher;

use crate::format::rail::EXPORT_FINGERPRINT;

/// What a writer gives as the value of [`EXPORT_FINGERPRINT`], for [`fill_in`] to replace.
pub const BLANK: &str = "0000000000000000";

/// Where the digits of the mark are. They follow its key, as a quoted value of JSON or USD.
fn digits_in(bytes: &[u8]) -> Option<Range<usize>> {
    let key = EXPORT_FINGERPRINT.as_bytes();
    (0..bytes.len()).filter(|&at| bytes[at..].starts_with(key)).find_map(|at| {
        let is_between = |byte: &&u8| byte.is_ascii_whitespace() || b"\":=".contains(byte);
        let start = at + key.len() + bytes[at + key.len()..].iter().take_while(is_between).count();
        let digits = start..start + BLANK.len();
        (bytes[start - 1] == b'"' && bytes.get(digits.clone())?.iter().all(u8::is_ascii_hexdigit)).then_some(digits)
    })
}

fn hash_around(bytes: &[u8], digits: &Range<usize>) -> String {
    let mut hasher = FnvHasher::default();
    let others = bytes[..digits.start].iter().chain(&bytes[digits.end..]);
    others.filter(|byte| !byte.is_ascii_whitespace()).for_each(|&byte| hasher.write_u8(byte));
    format!("{:016x}", hasher.finish())
}

/// Replaces the blank mark of a finished file with the file's hash.
pub fn fill_in(mut bytes: Vec<u8>) -> Vec<u8> {
    if let Some(digits) = digits_in(&bytes) {
        let hash = hash_around(&bytes, &digits);
        bytes[digits].copy_from_slice(hash.as_bytes());
    }
    bytes
}

/// Whether a file is still as it was exported, or `None` if it has no mark.
pub fn is_unedited(bytes: &[u8]) -> Option<bool> {
    digits_in(bytes).map(|digits| bytes[digits.clone()] == *hash_around(bytes, &digits).as_bytes())
}
