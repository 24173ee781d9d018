//! Finds out what the image files of textures are, and decodes them when the level asks for their texels.

use std::io::{self, Cursor};
use std::sync::Arc;

use basisu::{DecodeFlags, TargetFormat, Transcoder};
use image::{ImageDecoder, ImageFormat, ImageReader};
use zune_jpeg::JpegDecoder;
use zune_jpeg::errors::DecodeErrors;
use zune_jpeg::zune_core::bytestream::ZCursor;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;

use super::Reading;
use super::source::Stored;
use crate::diagnostic::{Code, Issue, quoted};
use crate::viewer::cache::Key;
use crate::viewer::pixels::MAX_SIDE;
use crate::viewer::world::{Image, ImageSource, Level, Mip};

/// Every KTX2 file starts with these bytes.
const KTX2_SIGNATURE: &[u8] = b"\xABKTX 20\xBB";
const JPEG_END: &[u8] = b"\xFF\xD9";
/// Nearly every image states its size within this many bytes. A shorter file is simply kept in memory.
const HEADER_BYTES: usize = 16 << 10;
/// An image of up to this many texels is decoded once as the level opens, so that any damage is reported at once.
const MOST_TESTED_TEXELS: u64 = 64 * 64;

const DAMAGED: &str = "it is damaged, or is not PNG, JPEG, WebP, KTX2, TGA or BMP";
const DAMAGED_KTX2: &str = "it is damaged, or is a KTX2 that is neither ETC1S nor UASTC";

/// Adds an image to `level` and returns its index. An image that cannot be used gives a warning and `None`.
pub(super) fn add(
    level: &mut Level,
    reading: &mut Reading<'_>,
    name: &str,
    stored: io::Result<Stored>,
) -> Result<Option<usize>, Issue> {
    let opened = stored.map_err(|error| error.to_string()).and_then(|stored| open(name, ImageFile(stored)));
    let tested = opened.and_then(|image| match image.texels_at(0) {
        ..=MOST_TESTED_TEXELS => image.decode().map(|_| image),
        _ => Ok(image),
    });
    match tested {
        Ok(Image { size: [width, height], .. }) if width.max(height) > MAX_SIDE => {
            let message =
                format!("the texture {} is {width}x{height}; the limit is {MAX_SIDE} pixels a side", quoted(name));
            Err(Issue::new(Code::LimitExceeded, message))
        }
        Ok(image) => Ok(Some(push(level, image))),
        Err(cause) => {
            reading.warn_of_missing("the texture", name, cause);
            Ok(None)
        }
    }
}

fn push(level: &mut Level, image: Image) -> usize {
    level.images.push(Arc::new(image));
    level.images.len() - 1
}

/// Reads only as much as tells the image's size and kind.
fn open(name: &str, file: ImageFile) -> Result<Image, String> {
    let start = file.read(HEADER_BYTES)?;
    let file = if start.len() < HEADER_BYTES { ImageFile(Stored::InMemory(start.clone())) } else { file };
    if start.starts_with(KTX2_SIGNATURE) {
        let bytes = file.read(usize::MAX)?;
        let texture = Transcoder::new(&bytes).map_err(|_| DAMAGED_KTX2)?;
        let size: [u32; 2] = texture.base_dimensions().into();
        // A GPU wants whole blocks of 4x4 texels in the largest level that it is given.
        let last = texture.level_count().saturating_sub(1).min(31);
        let has_blocks = size.iter().all(|&side| side.is_power_of_two() && side >= 4 && side >> last <= 4);
        return Ok(Image::new(name, size, texture.has_alpha(), file).with_blocks(has_blocks));
    }
    let header = |bytes: &[u8]| {
        let decoder = reader(bytes).into_decoder().ok()?;
        Some((<[u32; 2]>::from(decoder.dimensions()), decoder.color_type().has_alpha()))
    };
    let (size, has_alpha) = header(&start).or_else(|| header(&file.read(usize::MAX).ok()?)).ok_or(DAMAGED)?;
    // Any bytes may pass for a TGA, so only a file with a signature is believed to be too large.
    let is_believable = image::guess_format(&start).is_ok() || size.iter().all(|&side| side <= MAX_SIDE);
    if is_believable && !size.contains(&0) { Ok(Image::new(name, size, has_alpha, file)) } else { Err(DAMAGED.into()) }
}

fn reader(bytes: &[u8]) -> ImageReader<Cursor<&[u8]>> {
    // TGA is the only supported format without a signature, so it is the fallback.
    let mut reader =
        ImageReader::with_format(Cursor::new(bytes), image::guess_format(bytes).unwrap_or(ImageFormat::Tga));
    let mut limits = image::Limits::no_limits();
    limits.max_alloc = Some(2 << 30);
    reader.limits(limits);
    reader
}

/// Decodes a flawless JPEG straight to RGBA, which its decoder can do unless the file stores its colours as RGB.
/// `image` has the same decoder. But it takes a quarter longer, since it adds the opacity in a second pass, and it
/// fills the rest of a file that is cut short with grey. `None` leaves the file to `image`.
fn decode_usual_jpeg(bytes: &[u8]) -> Option<Result<Mip, String>> {
    let options = DecoderOptions::default().set_strict_mode(true).jpeg_set_out_colorspace(ColorSpace::RGBA);
    let options = options.set_max_width(MAX_SIDE as usize).set_max_height(MAX_SIDE as usize);
    let decode = |bytes: &[u8]| {
        let mut decoder = JpegDecoder::new_with_options(ZCursor::new(bytes), options);
        let (rgba, (width, height)) = (decoder.decode()?, decoder.dimensions().unwrap_or_default());
        let is_rgba = rgba.len() == 4 * width * height;
        is_rgba
            .then_some(Mip { width: width as u32, height: height as u32, rgba })
            .ok_or(DecodeErrors::from("not RGBA"))
    };
    match decode(bytes) {
        // Some programs leave out only the marker at the end.
        Err(error) if error.is_recoverable_eof() => {
            Some(decode(&[bytes, JPEG_END].concat()).map_err(|_| "it is cut short".to_owned()))
        }
        other => other.ok().map(Ok),
    }
}

struct ImageFile(Stored);

impl ImageFile {
    fn read(&self, most_bytes: usize) -> Result<Vec<u8>, String> {
        self.0.read(most_bytes).map_err(|error| error.to_string())
    }
}

impl ImageSource for ImageFile {
    fn key(&self) -> Result<Key, String> {
        // This file decides how the decoders are used, and the version stands for the decoders themselves.
        Ok(Key::of(&[include_bytes!("images.rs"), env!("CARGO_PKG_VERSION").as_bytes(), &self.read(usize::MAX)?]))
    }

    fn decode(&self) -> Result<Mip, String> {
        let bytes = self.read(usize::MAX)?;
        if let Some(decoded) = decode_usual_jpeg(&bytes) {
            return decoded;
        } else if !bytes.starts_with(KTX2_SIGNATURE) {
            let image = reader(&bytes).decode().map_err(|_| DAMAGED)?;
            return Ok(Mip { width: image.width(), height: image.height(), rgba: image.into_rgba8().into_raw() });
        }
        let texture = Transcoder::new(&bytes).map_err(|_| DAMAGED_KTX2)?;
        let (width, height) = texture.base_dimensions();
        let rgba = texture.transcode(0, TargetFormat::Rgba32, DecodeFlags::NONE).map_err(|_| DAMAGED_KTX2)?;
        let is_whole = !rgba.is_empty() && rgba.len() == 4 * width as usize * height as usize;
        Ok(is_whole.then_some(Mip { width, height, rgba }).ok_or(DAMAGED_KTX2)?)
    }

    fn blocks(&self, first: usize) -> Result<Vec<Vec<u8>>, String> {
        let bytes = self.read(usize::MAX)?;
        let texture = Transcoder::new(&bytes).map_err(|_| DAMAGED_KTX2)?;
        let blocks = |level| texture.transcode(level, TargetFormat::Bc7Rgba, DecodeFlags::NONE);
        Ok((first as u32..texture.level_count()).map(blocks).collect::<Result<_, _>>().map_err(|_| DAMAGED_KTX2)?)
    }
}

/// Adds an image that combines two of the level's images, and returns its index. The colours come from `colours`, or
/// are white if that is `None`. The opacity is that of `mask`, or its brightness if it has no holes.
pub(super) fn add_masked(level: &mut Level, colours: Option<usize>, mask: usize) -> usize {
    let (colours, mask) = (colours.map(|image| Arc::clone(&level.images[image])), Arc::clone(&level.images[mask]));
    let size = [0, 1].map(|axis| mask.size[axis].max(colours.as_ref().map_or(1, |image| image.size[axis])));
    let name = colours.as_ref().map_or(mask.name.clone(), |image| format!("{} with {}", image.name, mask.name));
    push(level, Image::new(&name, size, true, Masked { colours, mask }))
}

struct Masked {
    colours: Option<Arc<Image>>,
    mask: Arc<Image>,
}

impl ImageSource for Masked {
    fn key(&self) -> Result<Key, String> {
        let of_colours = self.colours.as_ref().map(|image| image.key()).transpose()?;
        Ok(self.mask.key()?.and(&of_colours.map_or([0; 16], Key::bytes)))
    }

    fn decode(&self) -> Result<Mip, String> {
        let white = || Ok(Mip { width: 1, height: 1, rgba: vec![255; 4] });
        let (colours, mask) = (self.colours.as_ref().map_or_else(white, |image| image.decode())?, self.mask.decode()?);
        let has_holes = mask.rgba.chunks(4).any(|texel| texel[3] < 128);
        let opacity = |[red, green, blue, alpha]: [u8; 4]| if has_holes { alpha } else { red.max(green).max(blue) };
        let width = colours.width.max(mask.width);
        let height = colours.height.max(mask.height);
        let texel = |mip: &Mip, x: u32, y: u32| {
            mip.rgba.as_chunks::<4>().0[(y * mip.height / height * mip.width + x * mip.width / width) as usize]
        };
        let masked = |(x, y)| {
            let [red, green, blue, _] = texel(&colours, x, y);
            [red, green, blue, opacity(texel(&mask, x, y))]
        };
        let rgba = (0..height).flat_map(|y| (0..width).map(move |x| (x, y))).flat_map(masked).collect();
        Ok(Mip { width, height, rgba })
    }
}
