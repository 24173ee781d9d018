//! Uploads the user's levels to the GPU, and draws them. The items that stand still are listed once for a scene, and
//! only those that move are listed again for each frame.

use std::collections::HashMap;
use std::sync::{Arc, Weak};

use glam::DVec3;
use rayon::prelude::*;

use super::batches::{self, Batch};
use super::geometry::Culler;
use super::gpu::Gpu;
use super::groups::Transform;
use super::item::Item;
use super::items::Items;
use super::level_pipelines::{DrawTarget, Layer, LevelPipelines, Stance};
use super::materials::Paint;
use super::occlusion_culling::{Strip, unhidden_strips};
use super::parts::{GpuMesh, Parts};
use super::textures::{Needs, Patience, Textures};
use super::view::GpuCamera;
use crate::split::PixelRect;
use crate::viewer::document::view::Quality;
use crate::viewer::draw::frame::Frame;
use crate::viewer::math::Bounds;
use crate::viewer::world::{Alpha, Level, PosedLevel, PosedMesh, Scene};

struct Uploaded {
    level: Weak<Level>,
    parts: Parts,
    paints: Vec<Paint>,
}

/// `levels` are what [`Levels::open_levels`] gives for `uploaded`.
fn sources<'a>(levels: &'a [Option<Arc<Level>>], uploaded: &'a [Uploaded]) -> Vec<Option<(&'a Level, &'a Parts)>> {
    levels.iter().zip(uploaded).map(|(level, own)| Some((level.as_deref()?, &own.parts))).collect()
}

pub struct Levels {
    level_pipelines: LevelPipelines,
    uploaded: Vec<Uploaded>,
    pub textures: Textures,
    scene: Weak<Scene>,
    still: Items,
    /// What `moving` was made from.
    posed: Vec<PosedLevel>,
    moving: Items,
    /// That of the latest frame.
    has_grid: bool,
    /// The deformed parts that have been sent in this pose, by the address of their deformation and their index.
    deformed: HashMap<(usize, usize), Vec<GpuMesh>>,
    /// The box around all that has moved since the shadow maps last took this, both where it was and where it is.
    pub disturbed: Option<Bounds>,
    /// It rises whenever the shadows of what stands still may have changed.
    pub still_revision: u64,
}

impl Levels {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            level_pipelines: LevelPipelines::new(gpu),
            uploaded: Vec::new(),
            textures: Textures::new(),
            scene: Weak::new(),
            still: Items::default(),
            posed: Vec::new(),
            moving: Items::default(),
            has_grid: false,
            deformed: HashMap::new(),
            disturbed: None,
            still_revision: 0,
        }
    }

    pub fn has_movers(&self) -> bool {
        !self.moving.of_kind(false).is_empty()
    }

    pub fn share_of_leeway(&self, culler: &Culler, pixels: f64) -> f64 {
        Items::share_of_leeway([&self.still, &self.moving], culler, pixels)
    }

    /// The index of `level` among the uploaded ones, to which it is added if it is new.
    fn upload(&mut self, gpu: &Gpu, level: &Arc<Level>) -> usize {
        let known = self.uploaded.iter().position(|uploaded| uploaded.level.as_ptr() == Arc::as_ptr(level));
        known.unwrap_or_else(|| {
            let paints = level.materials.iter().map(|own| self.level_pipelines.materials.paint(gpu, own)).collect();
            self.uploaded.push(Uploaded { level: Arc::downgrade(level), parts: Parts::new(level), paints });
            if level.parts_if_made().is_none() {
                let own = Arc::clone(level);
                std::thread::spawn(move || _ = own.parts());
            }
            self.uploaded.len() - 1
        })
    }

    /// Brings the uploaded levels and their items up to date with `frame`. A level stays uploaded while it is open,
    /// even if it is moved or hidden. A background thread is started to simplify a new level, which is drawn in full
    /// detail until that has finished.
    pub fn update(&mut self, gpu: &Gpu, frame: &Frame) {
        let scene = &frame.scene;
        self.has_grid = frame.has_grid;
        let mut is_current = std::mem::replace(&mut self.scene, Arc::downgrade(scene)).ptr_eq(&self.scene);
        for uploaded in &mut self.uploaded {
            if let Some(level) = uploaded.level.upgrade().filter(|level| uploaded.parts.is_outdated(level)) {
                uploaded.parts = Parts::new(&level);
                is_current = false;
            }
        }
        if !is_current {
            self.posed.clear();
            self.uploaded.retain(|uploaded| uploaded.level.strong_count() > 0);
            self.textures.start_scene(gpu, scene.levels.iter().flat_map(|placed| &placed.level.images));
            self.still = Items::default();
            self.still_revision += 1;
            for placed in &scene.levels {
                let index = self.upload(gpu, &placed.level);
                let meshes = placed.still_instances().map(|(instance, _)| PosedMesh::at_rest(&placed.level, instance));
                self.still.add(
                    scene,
                    (&placed.level, index, &self.uploaded[index].parts),
                    placed.world_from_level,
                    false,
                    meshes,
                );
            }
        }
        if !is_current || self.posed != frame.moving {
            self.posed.clone_from(&frame.moving);
            let before = std::mem::take(&mut self.moving);
            self.deformed.clear();
            for PosedLevel { level, world_from_level, meshes } in &frame.moving {
                let index = self.upload(gpu, level);
                self.moving.add(
                    scene,
                    (level, index, &self.uploaded[index].parts),
                    *world_from_level,
                    true,
                    meshes.iter().cloned(),
                );
            }
            self.disturbed = self.disturbed.into_iter().chain(before.difference(&self.moving)).reduce(Bounds::union);
        }
    }

    /// Each uploaded level, unless it has been closed.
    fn open_levels(&self) -> Vec<Option<Arc<Level>>> {
        self.uploaded.iter().map(|uploaded| uploaded.level.upgrade()).collect()
    }

    /// Loads the textures that cut holes in the shadows of `frame`, which may be those of things that are out of view.
    pub fn load_shadow_masks(&mut self, gpu: &Gpu, frame: &Frame) {
        let masks = frame.levels().filter(|_| frame.quality == Quality::Full).flat_map(|level| {
            let masked = level.materials.iter().filter(|material| matches!(material.alpha, Alpha::Mask(_)));
            masked.filter_map(|material| Some(&level.images[material.textures[0]?.image]))
        });
        self.textures.load_bases(gpu, masks);
    }

    /// Brings the materials up to date with the textures that have been loaded or dropped.
    pub fn bind_textures(&mut self, gpu: &Gpu) {
        for Uploaded { level, paints, .. } in &mut self.uploaded {
            let Some(level) = level.upgrade().filter(|level| !level.images.is_empty()) else { continue };
            self.still_revision += u64::from(self.level_pipelines.materials.bind(gpu, &level, paints, &self.textures));
        }
    }

    /// Gives `frame` the textures for what its `cameras` see. Of the solid items, that is only what is `unhidden`, if
    /// that is known.
    pub fn supply_textures(
        &mut self,
        (gpu, frame): (&Gpu, &Frame),
        cameras: &[&GpuCamera],
        unhidden: Option<&[Vec<Strip>]>,
        patience: Patience,
    ) {
        let mut needs = Needs::new(gpu, frame);
        unhidden.into_iter().flatten().flatten().for_each(|strip| needs.join(strip.needs.clone()));
        let levels = self.open_levels();
        let sources = sources(&levels, &self.uploaded);
        for (items, camera) in cameras.iter().flat_map(|camera| [(&self.still, camera), (&self.moving, camera)]) {
            let culler = &camera.culler;
            let add = |needs: &mut Needs, item: &Item| {
                if let Some(source) = sources[item.level].filter(|_| culler.sees(&item.bounds)) {
                    needs.add(item, source, culler.least_pixel(&item.bounds));
                }
            };
            items.of_kind(true).iter().for_each(|item| add(&mut needs, item));
            if unhidden.is_none() && levels.iter().flatten().any(|level| !level.images.is_empty()) {
                items.groups_in_view(culler, |group| {
                    let is_covered =
                        |item: &Item| sources[item.level].is_none_or(|own| needs.cover(group, item, own, culler));
                    if !items.members(group).next().is_some_and(is_covered) {
                        items.members(group).for_each(|item| add(&mut needs, item));
                    }
                });
            }
        }
        self.textures.supply(gpu, needs, patience, levels.iter().flatten().flat_map(|level| &level.images));
        self.bind_textures(gpu);
    }

    /// For each of `cameras`, uploads the solid triangles of `frame` that survive occlusion culling.
    pub fn unhidden(&self, gpu: &Gpu, frame: &Frame, cameras: &[&GpuCamera]) -> Vec<Vec<Strip>> {
        let levels = self.open_levels();
        let sources = sources(&levels, &self.uploaded);
        let items = [&self.still, &self.moving];
        let needs = Needs::new(gpu, frame);
        cameras.par_iter().map(|camera| unhidden_strips(gpu, items, &sources, camera, &needs)).collect()
    }

    /// Draws what [`unhidden`](Self::unhidden) gave for the view at `rect`, and gives the number of triangles.
    pub fn draw_strips(&mut self, mut draw_target: DrawTarget<'_, '_>, strips: &[Strip], rect: PixelRect) -> usize {
        let gpu = draw_target.gpu;
        let mut triangles = 0;
        let unmoved =
            gpu.buffer(bytemuck::bytes_of(&glam::Affine3::IDENTITY.to_cols_array()), wgpu::BufferUsages::VERTEX);
        draw_target.pass.set_vertex_buffer(1, unmoved.slice(..));
        for Strip { rect, batches, .. } in strips {
            draw_target.pass.set_scissor_rect(rect.x, rect.y, rect.width, rect.height);
            for (kind, piece) in batches {
                let paint = &self.uploaded[kind.level].paints[kind.material];
                let stance = Stance {
                    is_mirrored: false,
                    is_afar: kind.is_afar && !kind.is_cut,
                    is_cut: kind.is_cut,
                    has_grid: self.has_grid && !kind.moves,
                };
                triangles += self.level_pipelines.draw(&mut draw_target, paint, piece, stance, 0..1);
            }
        }
        draw_target.pass.set_scissor_rect(rect.x, rect.y, rect.width, rect.height);
        triangles
    }

    /// Draws the parts in view, and gives the number of triangles. The view's matrix must take positions relative to
    /// the eye.
    pub fn draw(&mut self, draw_target: DrawTarget<'_, '_>, culler: &Culler) -> usize {
        self.draw_some(draw_target, culler, culler.eye, [true; 2])
    }

    /// Draws into a shadow map either what `moves` or what does not. Its matrix must take the scene's own positions.
    pub fn draw_shadows(&mut self, draw_target: DrawTarget<'_, '_>, culler: &Culler, moves: bool) {
        self.draw_some(draw_target, culler, DVec3::ZERO, [!moves, moves]);
    }

    fn draw_some(
        &mut self,
        mut draw_target: DrawTarget<'_, '_>,
        culler: &Culler,
        origin: DVec3,
        [draws_still, draws_moving]: [bool; 2],
    ) -> usize {
        let gpu = draw_target.gpu;
        let levels = self.open_levels();
        let choose = if matches!(draw_target.layer, Layer::Blended(_)) { batches::blended } else { batches::solid };
        let items =
            Vec::from_iter(draws_still.then_some(&self.still).into_iter().chain(draws_moving.then_some(&self.moving)));
        let batches = choose(&items, &sources(&levels, &self.uploaded), culler, origin);
        // The transforms go into as few buffers as hold them.
        let most = gpu.largest_buffer / size_of::<Transform>();
        let runs = batches.iter().flat_map(|batch| batch.transforms.chunks(most).map(move |run| (batch, run)));
        let (mut runs, mut triangles) = (runs.peekable(), 0);
        while runs.peek().is_some() {
            let mut count = 0;
            let mut fits = |run: &[Transform]| {
                count += run.len();
                count <= most
            };
            let together = Vec::from_iter(std::iter::from_fn(|| runs.next_if(|(_, run)| fits(run))));
            let bytes: Vec<_> = together.iter().map(|(_, run)| bytemuck::cast_slice(run)).collect();
            draw_target.pass.set_vertex_buffer(1, gpu.joined_buffer(&bytes, wgpu::BufferUsages::VERTEX).slice(..));
            let mut end = 0;
            for (&Batch { item, version, .. }, run) in together {
                let instances = end..end + run.len() as u32;
                end = instances.end;
                let (Some(level), uploaded) = (&levels[item.level], &mut self.uploaded[item.level]) else { continue };
                let (mesh, version) = (&level.meshes[item.mesh], (item.mesh, item.part, version));
                let pieces = match &item.deformation {
                    Some(deformation) => self
                        .deformed
                        .entry((item.kind().deformation, item.part))
                        .or_insert_with(|| uploaded.parts.send(gpu, level, version, deformation.vertices(mesh))),
                    None => uploaded.parts.pieces(gpu, level, version),
                };
                let has_grid = self.has_grid && !item.moves;
                let stance =
                    Stance { is_mirrored: item.is_mirrored, is_afar: false, is_cut: culler.has_cut(), has_grid };
                for piece in pieces {
                    let paint = &uploaded.paints[mesh.material];
                    triangles += self.level_pipelines.draw(&mut draw_target, paint, piece, stance, instances.clone());
                }
            }
        }
        triangles
    }
}
