//! Decodes the image files of textures, and builds their mipmaps.
//!
//! A distant texture shimmers if it is sampled at full size, so each image is stored as a chain of ever smaller copies.
//! Each copy has half the width and height of the one before, until one texel is left. A new texel is the average of a
//! 2x2 block. Colours are squared before averaging and the square root is taken afterwards, which approximates
//! averaging linear light rather than sRGB values. Opacity is averaged directly.

use std::fmt;
use std::io::Cursor;

use image::{ImageFormat, ImageReader};

use super::Reading;
use crate::diagnostic::{Code, Issue, quoted};
use crate::viewer::pixels::MAX_SIDE;
use crate::viewer::world::{Level, Mip};

/// Every KTX2 file starts with these bytes.
const KTX2_SIGNATURE: &[u8] = b"\xABKTX 20\xBB";

/// Why an image's bytes give no picture.
enum Undecoded {
    TooLarge(u32, u32),
    Unusable(&'static str),
}

/// Adds an image to `level` and returns its index. An image that cannot be read or decoded gives a warning and `None`.
pub(super) fn add(
    level: &mut Level,
    reading: &mut Reading<'_>,
    name: &str,
    bytes: Result<&[u8], &dyn fmt::Display>,
) -> Result<Option<usize>, Issue> {
    match bytes.map(|bytes| if bytes.starts_with(KTX2_SIGNATURE) { decode_ktx2(bytes) } else { decode(bytes) }) {
        Ok(Ok(full)) => return Ok(Some(push(level, full))),
        Ok(Err(Undecoded::TooLarge(width, height))) => {
            let message =
                format!("the texture {} is {width}x{height}; the limit is {MAX_SIDE} pixels a side", quoted(name));
            return Err(Issue::new(Code::LimitExceeded, message));
        }
        Ok(Err(Undecoded::Unusable(cause))) => reading.warn_of_missing("the texture", name, cause),
        Err(cause) => reading.warn_of_missing("the texture", name, cause),
    }
    Ok(None)
}

fn decode(bytes: &[u8]) -> Result<Mip, Undecoded> {
    let unusable = || Undecoded::Unusable("it is damaged, or is not PNG, JPEG, WebP, KTX2, TGA or BMP");
    let signed = image::guess_format(bytes).ok();
    let open = || {
        // TGA is the only supported format without a signature, so it is the fallback.
        let mut reader = ImageReader::with_format(Cursor::new(bytes), signed.unwrap_or(ImageFormat::Tga));
        let mut limits = image::Limits::no_limits();
        limits.max_alloc = Some(2 << 30);
        reader.limits(limits);
        reader
    };
    let (width, height) = open().into_dimensions().map_err(|_| unusable())?;
    if width.max(height) > MAX_SIDE && signed.is_some() {
        return Err(Undecoded::TooLarge(width, height));
    } else if width.max(height) > MAX_SIDE || width.min(height) == 0 {
        return Err(unusable());
    }
    let image = open().decode().map_err(|_| unusable())?;
    Ok(Mip { width: image.width(), height: image.height(), rgba: image.into_rgba8().into_raw() })
}

/// Decodes the largest picture of a KTX2 file that is compressed with Basis Universal, as glTF requires.
fn decode_ktx2(bytes: &[u8]) -> Result<Mip, Undecoded> {
    let unusable = || Undecoded::Unusable("it is damaged, or is a KTX2 that is neither ETC1S nor UASTC");
    let texture = basisu::Transcoder::new(bytes).map_err(|_| unusable())?;
    let (width, height) = texture.base_dimensions();
    if width.max(height) > MAX_SIDE {
        return Err(Undecoded::TooLarge(width, height));
    }
    let rgba = texture.transcode(0, basisu::TargetFormat::Rgba32, basisu::DecodeFlags::NONE).map_err(|_| unusable())?;
    let is_whole = !rgba.is_empty() && rgba.len() == 4 * width as usize * height as usize;
    is_whole.then_some(Mip { width, height, rgba }).ok_or_else(unusable)
}

/// Whether any texel is more transparent than opaque.
pub(super) fn has_holes(mip: &Mip) -> bool {
    mip.rgba.chunks(4).any(|texel| texel[3] < 128)
}

/// An image, and each smaller copy of it.
pub fn mipmaps(full: Mip) -> Vec<Mip> {
    std::iter::successors(Some(full), next_mip).collect()
}

fn push(level: &mut Level, full: Mip) -> usize {
    level.images.push(mipmaps(full));
    level.images.len() - 1
}

/// Adds an image that combines two of the level's images, and returns its index. The colours come from `colours`, or
/// are white if that is `None`. The opacity is that of `mask`, or its brightness if it has no holes.
pub(super) fn add_masked(level: &mut Level, colours: Option<usize>, mask: usize) -> usize {
    let white = Mip { width: 1, height: 1, rgba: vec![255; 4] };
    let colours = colours.map_or(&white, |image| &level.images[image][0]);
    let mask = &level.images[mask][0];
    let has_holes = has_holes(mask);
    let opacity = |[red, green, blue, alpha]: [u8; 4]| if has_holes { alpha } else { red.max(green).max(blue) };
    let width = colours.width.max(mask.width);
    let height = colours.height.max(mask.height);
    let texel = |mip: &Mip, x: u32, y: u32| {
        mip.rgba.as_chunks::<4>().0[(y * mip.height / height * mip.width + x * mip.width / width) as usize]
    };
    let masked = |(x, y)| {
        let [red, green, blue, _] = texel(colours, x, y);
        [red, green, blue, opacity(texel(mask, x, y))]
    };
    let rgba = (0..height).flat_map(|y| (0..width).map(move |x| (x, y))).flat_map(masked).collect();
    push(level, Mip { width, height, rgba })
}

fn next_mip(mip: &Mip) -> Option<Mip> {
    if mip.width.max(mip.height) == 1 {
        return None;
    }
    let width = (mip.width / 2).max(1);
    let height = (mip.height / 2).max(1);
    let texels = mip.rgba.as_chunks::<4>().0;
    let mut rgba = Vec::with_capacity(width as usize * height as usize * 4);
    for (y, x) in (0..height).flat_map(|y| (0..width).map(move |x| (y, x))) {
        let at = |(dx, dy): (u32, u32)| {
            texels[((2 * y + dy).min(mip.height - 1) * mip.width + (2 * x + dx).min(mip.width - 1)) as usize]
        };
        let four = [(0, 0), (1, 0), (0, 1), (1, 1)].map(|corner| at(corner).map(f32::from));
        // Average the amount of light, not the sRGB value, or fine detail would darken with distance.
        let mean = |part: usize| four.iter().map(|texel| texel[part] * texel[part]).sum::<f32>().sqrt() / 2.0;
        let opacity = four.iter().map(|texel| texel[3]).sum::<f32>() / 4.0;
        rgba.extend([mean(0), mean(1), mean(2), opacity].map(|value| (value + 0.5) as u8));
    }
    Some(Mip { width, height, rgba })
}
