//! Decompresses glTF geometry that was packed with Draco or meshopt.

use draco_core::{DecodeLimits, DecoderBuffer, MeshDecoder};
use meshopt::ffi;

use super::layout::Meshopt;
use crate::diagnostic::Issue;
use crate::viewer::files::formats::level::invalid;

/// Decodes a Draco mesh. It may have at most `triangles` faces, which is the count that was checked against the level's
/// limit.
pub fn draco(bytes: &[u8], triangles: Option<usize>) -> Result<draco_core::Mesh, Issue> {
    // An encoder drops faces of no area, but never adds any.
    let faces = triangles.map_or(bytes.len() as u64 * 64, |triangles| triangles as u64);
    let limits =
        DecodeLimits::default().with_max_faces(faces).with_max_points(faces.saturating_mul(3).saturating_add(1 << 16));
    let mut mesh = draco_core::Mesh::new();
    let outcome = MeshDecoder::new().decode(&mut DecoderBuffer::new(bytes).with_limits(limits), &mut mesh);
    outcome.map(|()| mesh).map_err(|error| invalid(format!("its Draco data is damaged: {error}")))
}

/// Decompresses a buffer view that meshopt has packed.
#[expect(unsafe_code, reason = "the crate's safe decoders take no stride at run time, and have no filters")]
pub fn meshopt(packed: &Meshopt, bytes: &[u8]) -> Result<Vec<u8>, Issue> {
    /// No meshopt stream has a higher compression ratio than this.
    const BEST_RATIO: usize = 1024;
    let count = packed.count;
    let stride = packed.byte_stride;
    let is_index = matches!(stride, 2 | 4);
    let decode = match packed.mode.as_str() {
        "ATTRIBUTES" if (4..=256).contains(&stride) && stride.is_multiple_of(4) => ffi::meshopt_decodeVertexBuffer,
        "TRIANGLES" if is_index && count.is_multiple_of(3) => ffi::meshopt_decodeIndexBuffer,
        "INDICES" if is_index => ffi::meshopt_decodeIndexSequence,
        _ => {
            return Err(invalid(format!(
                "its meshopt mode does not go with a byteStride of {stride} and a count of {count}"
            )));
        }
    };
    let filter: Option<unsafe extern "C" fn(_, _, _)> = match (packed.filter.as_deref(), stride) {
        (None | Some("NONE"), _) => None,
        (Some("OCTAHEDRAL"), 4 | 8) => Some(ffi::meshopt_decodeFilterOct),
        (Some("COLOR"), 4 | 8) => Some(ffi::meshopt_decodeFilterColor),
        (Some("QUATERNION"), 8) => Some(ffi::meshopt_decodeFilterQuat),
        (Some("EXPONENTIAL"), 4..) => Some(ffi::meshopt_decodeFilterExp),
        _ => {
            return Err(invalid(format!(
                "its meshopt filter is unknown, or does not go with a byteStride of {stride}"
            )));
        }
    };
    let damaged = || invalid("its meshopt data is damaged");
    let length = count.checked_mul(stride).filter(|length| length / BEST_RATIO <= bytes.len()).ok_or_else(damaged)?;
    let mut words = vec![0_u64; length.div_ceil(8)];
    // SAFETY: `words` is aligned for any element and holds `count` of `stride` bytes. The matches above meet each
    // function's conditions on the stride and the count, and the decoders are written for untrusted input.
    unsafe {
        if decode(words.as_mut_ptr().cast(), count, stride, bytes.as_ptr(), bytes.len()) != 0 {
            return Err(damaged());
        }
        if let Some(filter) = filter {
            filter(words.as_mut_ptr().cast(), count, stride);
        }
    }
    Ok(bytemuck::cast_slice(&words)[..length].to_vec())
}
