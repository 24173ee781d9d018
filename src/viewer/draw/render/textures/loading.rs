//! Decodes images and sends their mipmaps to the adapter, either at once or in the background.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rayon::prelude::*;
use wgpu::TextureFormat;

use crate::viewer::cache::Cache;
use crate::viewer::draw::render::gpu::Gpu;
use crate::viewer::parallel::apart_from_frames;
use crate::viewer::world::{Image, Mip};

/// Images are decoded side by side while they take no more than this together.
pub const WORKING_BYTES: u64 = 256 << 20;

/// The mipmaps of an image from the level `first` on.
pub struct Chain {
    pub first: usize,
    pub texture: wgpu::Texture,
    pub bytes: u64,
}

pub struct Request {
    pub image: Arc<Image>,
    /// The first level of its base.
    pub base: usize,
    pub lacks_base: bool,
    /// The first level of a fine chain, if one is wanted.
    pub fine: Option<usize>,
}

pub struct Loaded {
    pub image: Arc<Image>,
    pub base: Option<Chain>,
    pub fine: Option<Chain>,
}

pub fn stays_compressed(gpu: &Gpu, image: &Image) -> bool {
    gpu.reads_blocks && image.has_blocks
}

/// The first level of the chain of `image` that has no side longer than `side`. A compressed chain must start with at
/// least one whole block.
pub fn first_level(gpu: &Gpu, image: &Image, side: u32) -> usize {
    let level = image.level_within(side);
    if stays_compressed(gpu, image) { level.min(image.size[0].min(image.size[1]).ilog2() as usize - 2) } else { level }
}

/// Makes a texture of mipmaps, leaving out those that are too large for the adapter.
pub fn upload(gpu: &Gpu, mips: &[Mip]) -> wgpu::Texture {
    let mips = &mips[mips.partition_point(|mip| mip.width.max(mip.height) > gpu.longest_side)..];
    let levels: Vec<_> = mips.iter().map(|mip| &mip.rgba[..]).collect();
    upload_as(gpu, TextureFormat::Rgba8Unorm, [mips[0].width, mips[0].height], &levels)
}

fn upload_as(gpu: &Gpu, format: TextureFormat, [width, height]: [u32; 2], levels: &[&[u8]]) -> wgpu::Texture {
    let size = wgpu::Extent3d { width, height, depth_or_array_layers: 1 };
    let texture = gpu.device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size,
        mip_level_count: levels.len() as u32,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST,
        view_formats: &[],
    });
    for (mip_level, bytes) in (0..).zip(levels) {
        let size = size.mip_level_size(mip_level, wgpu::TextureDimension::D2).physical_size(format);
        let bytes_per_row = format.block_copy_size(None).map(|block| size.width / format.block_dimensions().0 * block);
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row, ..Default::default() };
        gpu.queue.write_texture(
            wgpu::TexelCopyTextureInfo { mip_level, ..texture.as_image_copy() },
            bytes,
            layout,
            size,
        );
    }
    texture
}

fn load(gpu: &Gpu, Request { image, base, lacks_base, fine }: Request) -> Loaded {
    let first = fine.unwrap_or(base);
    let (format, levels) = if stays_compressed(gpu, &image) {
        // The file may have changed since it was opened, and the adapter would take too few bytes for a fault of ours.
        let block_bytes = |level: usize| 16 * image.size_at(level).map(|side| side.div_ceil(4)).iter().product::<u32>();
        let is_whole = |levels: &Vec<Vec<u8>>| {
            levels.len() > base - first
                && first + levels.len() <= image.level_within(1) + 1
                && (first..).zip(levels).all(|(level, bytes)| bytes.len() == block_bytes(level) as usize)
        };
        (TextureFormat::Bc7RgbaUnorm, image.blocks(first, is_whole))
    } else {
        // Most views that need more than the base need only one level more. The whole image is too large to keep.
        let cached = Vec::from_iter(base.saturating_sub(1).max(1)..=base);
        // The cache has been filled by the time that a base is held, and has nothing for the whole image.
        let mips = image.mips(first, &cached, Cache::usual().filter(|_| lacks_base || first > 0));
        (TextureFormat::Rgba8Unorm, mips.map(|mips| mips.into_iter().map(|mip| mip.rgba).collect()))
    };
    let chain = |from: usize| {
        let levels = Vec::from_iter(levels.as_ref()?[from - first..].iter().map(Vec::as_slice));
        let texture = upload_as(gpu, format, image.size_at(from), &levels);
        Some(Chain { first: from, texture, bytes: super::bytes_from(gpu, &image, from) })
    };
    Loaded { base: lacks_base.then_some(base).and_then(chain), fine: fine.and_then(chain), image }
}

/// Takes as many requests from the front of `queue` as can be decoded side by side, and at least one.
fn next_batch(queue: &mut VecDeque<Request>, working_bytes: u64) -> Vec<Request> {
    let totals = queue.iter().scan(0, |total, request| {
        *total += request.image.decoding_bytes();
        Some(*total)
    });
    let count = totals.take_while(|&total| total <= working_bytes).count().max(1).min(queue.len());
    queue.drain(..count).collect()
}

fn load_batch(gpu: &Gpu, batch: Vec<Request>) -> Vec<Loaded> {
    let loaded = batch.into_par_iter().with_max_len(1).map(|request| load(gpu, request)).collect();
    // wgpu holds a copy of all that is sent, until the adapter has taken it.
    let submission_index = Some(gpu.queue.submit([]));
    _ = gpu.device.poll(wgpu::PollType::Wait { submission_index, timeout: None });
    loaded
}

pub fn load_all(gpu: &Gpu, requests: Vec<Request>, working_bytes: u64) -> Vec<Loaded> {
    let (mut queue, mut loaded) = (VecDeque::from(requests), Vec::new());
    while !queue.is_empty() {
        loaded.extend(load_batch(gpu, next_batch(&mut queue, working_bytes)));
    }
    loaded
}

/// Loads textures on a thread of its own, which runs only while there are any to load.
#[derive(Default)]
pub struct Loader(Arc<Mutex<Shared>>);

#[derive(Default)]
struct Shared {
    queue: VecDeque<Request>,
    /// The images that are being decoded. It is `None` while the thread does not run.
    under_way: Option<Vec<Arc<Image>>>,
    loaded: Vec<Loaded>,
}

fn locked(shared: &Mutex<Shared>) -> MutexGuard<'_, Shared> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Loader {
    /// Loads `requests` in their order, in place of those that have not been begun.
    pub fn replace_queue(&self, gpu: &Gpu, mut requests: Vec<Request>, working_bytes: u64) {
        let mut shared = locked(&self.0);
        // An image that has just been loaded makes the view be drawn again, which then asks for whatever it still lacks.
        let begun = shared.under_way.iter().flatten().chain(shared.loaded.iter().map(|own| &own.image));
        requests.retain(|request| begun.clone().all(|image| !Arc::ptr_eq(image, &request.image)));
        shared.queue = requests.into();
        if shared.queue.is_empty() || shared.under_way.is_some() {
            return;
        }
        let (gpu, own) = (gpu.clone(), Arc::clone(&self.0));
        let work = move || {
            let mut loaded = Vec::new();
            loop {
                let mut shared = locked(&own);
                shared.loaded.append(&mut loaded);
                let batch = next_batch(&mut shared.queue, working_bytes);
                if batch.is_empty() {
                    return shared.under_way = None;
                }
                shared.under_way = Some(batch.iter().map(|request| Arc::clone(&request.image)).collect());
                drop(shared);
                loaded = apart_from_frames(|| load_batch(&gpu, batch));
            }
        };
        shared.under_way = std::thread::Builder::new().spawn(work).ok().map(|_| Vec::new());
    }

    pub fn take_loaded(&self) -> Vec<Loaded> {
        std::mem::take(&mut locked(&self.0).loaded)
    }

    pub fn is_busy(&self) -> bool {
        let shared = locked(&self.0);
        shared.under_way.is_some() || !shared.loaded.is_empty()
    }
}

impl Drop for Loader {
    fn drop(&mut self) {
        locked(&self.0).queue.clear();
    }
}
