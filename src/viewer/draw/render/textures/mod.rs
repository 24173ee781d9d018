//! Keeps as much of the levels' textures on the adapter as the views need.
//!
//! Each image has a base: its mipmaps up to a size that is the same for a whole scene, and that lets all bases fit in
//! [`BASE_BYTES`]. In most levels that is the whole image. A frame that needs finer mipmaps of an image gets a second,
//! fine texture for it. That stays until its room is wanted, in case the camera comes back.
//!
//! A frame shows exactly the mipmaps that it asks for, even if finer ones happen to be held. So its pixels do not depend
//! on the frames before it, and a part of a video is the same as in the whole.

mod loading;
mod needs;

use std::sync::{Arc, Weak};

use fnv::FnvHashMap;

use super::gpu::Gpu;
use crate::viewer::memory::has_room_for;
use crate::viewer::world::Image;
use loading::{Chain, Loaded, Loader, Request};

pub use loading::upload;
pub use needs::{ANISOTROPY, Needs};

const BASE_BYTES: u64 = 256 << 20;
/// If a frame needs more fine textures than this, all of them are made coarser.
const NEEDED_BYTES: u64 = 1 << 30;
/// Fine textures that a frame does not need are kept while they take no more than this.
const SPARE_BYTES: u64 = 320 << 20;
/// The same for a software adapter. Its textures are in the program's own memory, where taking new room for one costs
/// as much as decoding it.
const SOFTWARE_SPARE_BYTES: u64 = 64 << 20;

/// Whether a frame waits for its textures, or is drawn with those that there are while the rest load.
#[derive(Clone, Copy, PartialEq)]
pub enum Patience {
    Waits,
    DrawsAtOnce,
}

/// An image's address. A [`Slot`] keeps it from being used again.
type ImageId = usize;

fn id_of(image: &Arc<Image>) -> ImageId {
    Arc::as_ptr(image).addr()
}

struct Slot {
    image: Weak<Image>,
    base: Option<Chain>,
    fine: Option<Chain>,
    /// The mipmap level that the latest frame asked for, if it shows the image.
    wanted: Option<usize>,
    /// The number of the latest frame that used `fine`.
    last_used: u64,
}

impl Slot {
    /// The chain that comes nearest to having `level`, and the level from which it shows.
    fn nearest_to(&self, level: usize) -> Option<(&Chain, usize)> {
        let chains = self.base.iter().chain(&self.fine);
        chains.map(|chain| (chain, level.max(chain.first))).min_by_key(|(_, shown)| *shown)
    }
}

pub struct Textures {
    slots: FnvHashMap<ImageId, Slot>,
    /// The longest side of a base.
    base_side: u32,
    /// The budgets are divided by this, which is over 1 where memory is short. It is found when it first matters.
    scarcity: Option<u64>,
    frame_number: u64,
    loader: Loader,
}

/// The bytes of the mipmaps of `image` from `level` on.
fn bytes_from(gpu: &Gpu, image: &Image, level: usize) -> u64 {
    image.texels_at(level) * if loading::stays_compressed(gpu, image) { 1 } else { 4 } * 4 / 3
}

impl Textures {
    pub fn new() -> Self {
        Self { slots: Default::default(), base_side: 1, scarcity: None, frame_number: 0, loader: Loader::default() }
    }

    #[cfg(test)]
    pub fn with_scarcity(scarcity: u64) -> Self {
        Self { scarcity: Some(scarcity), ..Self::new() }
    }

    #[cfg(test)]
    pub fn bytes_held(&self) -> u64 {
        self.slots.values().flat_map(|slot| slot.base.iter().chain(&slot.fine)).map(|chain| chain.bytes).sum()
    }

    /// Chooses the size of the bases for a scene that has `images`, and drops the textures of closed levels.
    pub fn start_scene<'a>(&mut self, gpu: &Gpu, images: impl Iterator<Item = &'a Arc<Image>> + Clone) {
        let total = |side: u32| images.clone().map(|own| bytes_from(gpu, own, own.level_within(side))).sum::<u64>();
        if total(gpu.longest_side) > BASE_BYTES / 16 {
            // As much again must be free for all else.
            let fits = |scarcity: &u64| has_room_for(2 * (BASE_BYTES + NEEDED_BYTES) / scarcity);
            self.scarcity.get_or_insert_with(|| (0..8).map(|power| 1 << power).find(fits).unwrap_or(256));
        }
        let mut sides = (0..32).map(|power| gpu.longest_side >> power);
        self.base_side = sides.find(|&side| total(side) <= self.budget(BASE_BYTES)).unwrap_or(1);
        self.slots.retain(|_, slot| {
            let Some(image) = slot.image.upgrade() else { return false };
            let of_other_size =
                slot.base.take_if(|base| base.first != loading::first_level(gpu, &image, self.base_side));
            slot.fine = slot.fine.take().or(of_other_size);
            true
        });
    }

    fn budget(&self, bytes: u64) -> u64 {
        bytes / self.scarcity.unwrap_or(1)
    }

    fn slot(&mut self, image: &Arc<Image>) -> &mut Slot {
        let new = || Slot { image: Arc::downgrade(image), base: None, fine: None, wanted: None, last_used: 0 };
        self.slots.entry(id_of(image)).or_insert_with(new)
    }

    /// What has to be loaded for `image` to show from `level` on, if anything does.
    fn request(&mut self, gpu: &Gpu, image: &Arc<Image>, level: Option<usize>) -> Option<Request> {
        let base = loading::first_level(gpu, image, self.base_side);
        let slot = self.slot(image);
        let fine = level.filter(|&level| level < base && slot.fine.as_ref().is_none_or(|fine| fine.first > level));
        let is_due = (slot.base.is_none() || fine.is_some()) && image.fault().is_none();
        is_due.then(|| Request { image: Arc::clone(image), base, lacks_base: slot.base.is_none(), fine })
    }

    /// Loads the base of each of `images` that lacks one, and waits for that.
    pub fn load_bases<'a>(&mut self, gpu: &Gpu, images: impl Iterator<Item = &'a Arc<Image>>) {
        let mut requests: Vec<_> = images.filter_map(|image| self.request(gpu, image, None)).collect();
        requests.sort_by_key(|request| id_of(&request.image));
        requests.dedup_by_key(|request| id_of(&request.image));
        self.take(loading::load_all(gpu, requests, self.budget(loading::WORKING_BYTES)));
    }

    /// Gives a frame the textures that it `needs`. If it is drawn at once, the bases of the `others` load after them.
    pub fn supply<'a>(
        &mut self,
        gpu: &Gpu,
        needs: Needs,
        patience: Patience,
        others: impl Iterator<Item = &'a Arc<Image>>,
    ) {
        self.frame_number += 1;
        self.receive();
        let wanted = self.within_budget(gpu, needs);
        self.slots.values_mut().for_each(|slot| slot.wanted = None);
        for (image, level) in &wanted {
            self.slot(image).wanted = Some(*level);
        }
        self.make_room(gpu, &wanted);
        let mut requests: Vec<_> =
            wanted.iter().filter_map(|(image, level)| self.request(gpu, image, Some(*level))).collect();
        let working_bytes = self.budget(loading::WORKING_BYTES);
        match patience {
            Patience::Waits => self.take(loading::load_all(gpu, requests, working_bytes)),
            Patience::DrawsAtOnce => {
                // What is still grey comes first, and of that what is nearest.
                requests.sort_by_key(|request| (!request.lacks_base, request.fine.unwrap_or(usize::MAX)));
                for image in others {
                    if self.slot(image).wanted.is_none() {
                        requests.extend(self.request(gpu, image, None));
                    }
                }
                self.loader.replace_queue(gpu, requests, working_bytes);
            }
        }
    }

    /// Each image that is needed, with the level that it is to show.
    fn within_budget(&self, gpu: &Gpu, needs: Needs) -> Vec<(Arc<Image>, usize)> {
        let is_whole_wanted = needs.are_whole();
        let needs = Vec::from_iter(needs.into_levels());
        let base = |image: &Image| loading::first_level(gpu, image, self.base_side);
        let level = |image: &Image, level: usize| level.max(image.level_within(gpu.longest_side)).min(base(image));
        let fine_bytes = |coarser_by: usize| {
            let levels = needs.iter().map(|(image, need)| (image, level(image, need + coarser_by)));
            let fine = levels.filter(|(image, level)| *level < base(image));
            fine.map(|(image, level)| bytes_from(gpu, image, level)).sum::<u64>()
        };
        // The frame before still holds its own textures while these load, and each is copied on its way to the adapter.
        let fits = |bytes: u64| bytes <= self.budget(NEEDED_BYTES) || (is_whole_wanted && has_room_for(bytes * 3));
        let coarser_by = (0..32).find(|&coarser_by| fits(fine_bytes(coarser_by))).unwrap_or(32);
        needs.iter().map(|(image, need)| (Arc::clone(image), level(image, need + coarser_by))).collect()
    }

    /// Drops fine textures until there is room for those that are `wanted`. Those that have gone unused for longest go
    /// first, and last those that are finer than they have to be.
    fn make_room(&mut self, gpu: &Gpu, wanted: &[(Arc<Image>, usize)]) {
        let mut needed = 0;
        for (image, level) in wanted {
            let (is_fine, now) = (*level < loading::first_level(gpu, image, self.base_side), self.frame_number);
            if is_fine {
                needed += bytes_from(gpu, image, *level);
                self.slot(image).last_used = now;
            }
        }
        // What each takes beyond what this frame needs of it.
        let now = self.frame_number;
        let spare = |slot: &Slot| {
            let (fine, image) = (slot.fine.as_ref()?, slot.image.upgrade()?);
            let needed = slot.wanted.filter(|_| slot.last_used == now).map(|level| bytes_from(gpu, &image, level));
            Some(fine.bytes.saturating_sub(needed.unwrap_or(0))).filter(|&bytes| bytes > 0)
        };
        let spare_bytes = self.budget(if gpu.is_software() { SOFTWARE_SPARE_BYTES } else { SPARE_BYTES });
        let needed_bytes = self.budget(NEEDED_BYTES);
        let mut held: Vec<_> = self.slots.values_mut().filter_map(|slot| Some((spare(slot)?, slot))).collect();
        held.sort_by_key(|(_, slot)| slot.last_used);
        let mut total = held.iter().map(|(bytes, _)| bytes).sum::<u64>();
        for (bytes, slot) in held {
            if needed + total > needed_bytes || (slot.last_used != now && total > spare_bytes) {
                (total, slot.fine) = (total - bytes, None);
            }
        }
    }

    fn take(&mut self, loaded: Vec<Loaded>) {
        for Loaded { image, base, fine } in loaded {
            let slot = self.slot(&image);
            slot.base = base.or(slot.base.take());
            slot.fine = fine.or(slot.fine.take());
        }
    }

    /// Takes the textures that have loaded in the background. Returns whether the latest frame would show any of them.
    pub fn receive(&mut self) -> bool {
        let loaded = self.loader.take_loaded();
        let is_shown = loaded.iter().any(|own| self.slot(&own.image).wanted.is_some());
        self.take(loaded);
        is_shown
    }

    pub fn is_loading(&self) -> bool {
        self.loader.is_busy()
    }

    /// The texture that `image` is drawn with, and its mipmap level that is the finest to show. It is the base for
    /// shadows, which outlast a frame. There is none while the image has not loaded, or if it cannot be.
    pub fn shown(&self, image: &Arc<Image>, is_for_shadows: bool) -> Option<(&wgpu::Texture, u32)> {
        let slot = self.slots.get(&id_of(image))?;
        let (chain, level) = match slot.wanted.filter(|_| !is_for_shadows) {
            Some(level) => slot.nearest_to(level)?,
            None => slot.base.as_ref().map(|base| (base, base.first))?,
        };
        Some((&chain.texture, (level - chain.first) as u32))
    }
}
