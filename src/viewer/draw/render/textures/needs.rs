//! Works out the finest mipmap level of each image that a frame would sample.
//!
//! An adapter picks the level at which a pixel covers about one texel. A pixel covers fewest texels on a surface that
//! faces the camera, at the nearest point of an item, so the level for that case is fine enough for all of it. That
//! point is the nearest of its box, or the nearest that shows where occlusion culling has found that.

use std::sync::Arc;

use fnv::FnvHashMap;
use glam::DMat3;

use super::{ImageId, id_of};
use crate::viewer::document::view::Quality;
use crate::viewer::draw::frame::Frame;
use crate::viewer::draw::render::geometry::Culler;
use crate::viewer::draw::render::gpu::Gpu;
use crate::viewer::draw::render::groups::Group;
use crate::viewer::draw::render::item::Item;
use crate::viewer::draw::render::parts::Source;
use crate::viewer::world::{Image, texels_per_unit};

/// The most samples that a GPU takes along a surface that is seen at a slant.
pub const ANISOTROPY: u16 = 8;

#[derive(Clone)]
pub struct Needs {
    /// What the texels in a pixel are multiplied by, before the level is rounded down. It is 0 for whole textures.
    leniency: f64,
    /// How many times finer a level the adapter may take for a surface that is seen at a slant.
    anisotropy: f64,
    levels: FnvHashMap<ImageId, (Arc<Image>, usize)>,
}

impl Needs {
    /// The needs of `frame`, before any item has been added.
    pub fn new(gpu: &Gpu, frame: &Frame) -> Self {
        let leniency = match frame.quality {
            _ if frame.stray_pixels == 0.0 => 0.0,
            // There, the nearest level is taken, and not a blend of two.
            Quality::Draft if gpu.is_software() => std::f64::consts::SQRT_2,
            Quality::Draft | Quality::Full => 1.0,
        };
        Self {
            leniency,
            anisotropy: if gpu.is_software() { 1.0 } else { ANISOTROPY.into() },
            levels: Default::default(),
        }
    }

    pub fn are_whole(&self) -> bool {
        self.leniency == 0.0
    }

    /// Adds what `item` needs where no pixel is narrower than `pixel`. It is one of the level in `source`.
    pub fn add(&mut self, item: &Item, source: Source<'_>, pixel: f64) {
        for (slot, image) in images_of(item, source) {
            if self.finest_of(image) == Some(0) {
                continue;
            }
            let density = *item.texels_per_unit[slot].get_or_init(|| {
                // A skin's joints may scale it, which shows in the size of its box.
                let at_rest = source.0.meshes[item.mesh].bounds.moved(item.scene_from_mesh).size().length();
                let growth =
                    item.deformation.as_ref().map_or(1.0, |_| (item.bounds.size().length() / at_rest).max(1.0));
                self.density(item, source, (slot, image), item.scene_from_mesh.matrix3 * growth)
            });
            let level = self.level(density, pixel);
            let (_, finest) = self.levels.entry(id_of(image)).or_insert_with(|| (Arc::clone(image), level));
            *finest = level.min(*finest);
        }
    }

    /// Whether adding the members of `group` would change nothing, since none can need finer levels than are already
    /// needed. `member` is any one of them.
    pub fn cover(&self, group: &Group, member: &Item, source: Source<'_>, culler: &Culler) -> bool {
        let covers = |(slot, image): (usize, &Arc<Image>)| {
            let Some(finest) = self.finest_of(image) else { return false };
            let largest = DMat3::IDENTITY * group.most_stretch();
            let density =
                group.least_texels_per_unit[slot].get_or_init(|| self.density(member, source, (slot, image), largest));
            member.deformation.is_none() && finest <= self.level(*density, culler.least_pixel(&group.bounds))
        };
        images_of(member, source).all(covers)
    }

    fn finest_of(&self, image: &Arc<Image>) -> Option<usize> {
        self.levels.get(&id_of(image)).map(|&(_, finest)| finest)
    }

    /// The fewest texels that the adapter may count in one unit of the part of `item`, once `transform` has placed it.
    fn density(
        &self,
        item: &Item,
        (level, parts): Source<'_>,
        (slot, image): (usize, &Image),
        transform: DMat3,
    ) -> f32 {
        let mesh = &level.meshes[item.mesh];
        let samples = parts.of(level, item.mesh)[item.part].samples(mesh).iter();
        let densities = samples.map(|&triangle| texels_per_unit(mesh, triangle, transform, (slot, image.size)));
        densities.map(|[most, fewest]| fewest.max(most / self.anisotropy) as f32).reduce(f32::min).unwrap_or(0.0)
    }

    fn level(&self, density: f32, pixel: f64) -> usize {
        ((f64::from(density) * pixel * self.leniency) as u32).max(1).ilog2() as usize
    }

    pub fn join(&mut self, other: Self) {
        for (id, (image, level)) in other.levels {
            let (_, finest) = self.levels.entry(id).or_insert((image, level));
            *finest = level.min(*finest);
        }
    }

    pub(super) fn into_levels(self) -> impl Iterator<Item = (Arc<Image>, usize)> {
        self.levels.into_values()
    }
}

/// The images of an item's material, each with its slot there.
fn images_of<'a>(item: &Item, (level, _): Source<'a>) -> impl Iterator<Item = (usize, &'a Arc<Image>)> {
    let textures = level.materials[level.meshes[item.mesh].material].textures.iter().enumerate();
    textures.filter_map(|(slot, texture)| Some((slot, &level.images[texture.as_ref()?.image])))
}
