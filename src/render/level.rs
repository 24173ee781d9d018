//! The user's levels on the GPU.

use std::collections::HashMap;
use std::sync::{Arc, Weak};

use glam::{DAffine3, DMat3, DVec3};

use super::Gpu;
use super::geometry::Culler;
use super::materials::{Materials, Variant};
use super::parts::{Parts, Version};
use super::pipelines::{Pipelines, Recipe};
use crate::editor::Quality;
use crate::math::Bounds;
use crate::scene::{Alpha, Instance, Level, LevelVertex, Scene};

const BUFFERS: [Option<wgpu::VertexBufferLayout<'static>>; 2] = [
    Some(wgpu::VertexBufferLayout {
        array_stride: size_of::<LevelVertex>() as u64,
        step_mode: wgpu::VertexStepMode::Vertex,
        attributes: &wgpu::vertex_attr_array![0 => Float32x3, 1 => Snorm8x4, 2 => Unorm8x4, 3 => Float32x4],
    }),
    Some(wgpu::VertexBufferLayout {
        array_stride: size_of::<[f32; 12]>() as u64,
        step_mode: wgpu::VertexStepMode::Instance,
        attributes: &wgpu::vertex_attr_array![4 => Float32x3, 5 => Float32x3, 6 => Float32x3, 7 => Float32x3],
    }),
];

/// What a pass draws.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Layer {
    Solid(Quality),
    /// What can be seen through, which goes over the sky.
    Blended(Quality),
    Shadow,
}

struct Uploaded {
    level: Weak<Level>,
    parts: Parts,
    materials: Vec<(Variant, wgpu::BindGroup)>,
}

/// One part of one instance, in the scene's own coordinates.
struct Item {
    /// Its level's place among the uploaded ones.
    level: usize,
    mesh: usize,
    part: usize,
    is_mirrored: bool,
    is_blended: bool,
    scene_from_mesh: DAffine3,
    /// The most that it stretches any length, or a little more.
    stretch: f64,
    bounds: Bounds,
}

/// An item that a camera draws.
struct Chosen<'a> {
    item: &'a Item,
    version: usize,
    distance: f64,
}

impl Chosen<'_> {
    /// Those that have this in common are drawn in one call.
    fn batch(&self) -> (usize, Version, bool) {
        (self.item.level, (self.item.mesh, self.item.part, self.version), self.item.is_mirrored)
    }
}

pub struct Levels {
    materials: Materials,
    uploaded: Vec<Uploaded>,
    scene: Weak<Scene>,
    items: Vec<Item>,
    pipelines: HashMap<(Layer, Variant, bool), wgpu::RenderPipeline>,
}

/// The largest row sum of AᵀA bounds its eigenvalues, and is exact where the axes are at right angles.
fn stretch(matrix: DMat3) -> f64 {
    ((matrix.transpose() * matrix).abs() * DVec3::ONE).max_element().sqrt()
}

impl Levels {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            materials: Materials::new(gpu),
            uploaded: Vec::new(),
            scene: Weak::new(),
            items: Vec::new(),
            pipelines: HashMap::new(),
        }
    }

    /// A level stays uploaded while it is open, however it is placed or hidden. Until it has made its parts, which a
    /// thread starts on here, it is drawn whole.
    pub fn update(&mut self, gpu: &Gpu, scene: &Arc<Scene>) {
        let mut is_current = std::mem::replace(&mut self.scene, Arc::downgrade(scene)).ptr_eq(&self.scene);
        for uploaded in &mut self.uploaded {
            if let Some(level) = uploaded.level.upgrade().filter(|level| uploaded.parts.is_outdated(level)) {
                (uploaded.parts, is_current) = (Parts::new(&level), false);
            }
        }
        if is_current {
            return;
        }
        self.uploaded.retain(|uploaded| uploaded.level.strong_count() > 0);
        self.items.clear();
        let scene_from_world =
            DAffine3::from_scale(DVec3::splat(scene.unit_metres.recip())) * DAffine3::from_translation(-scene.origin);
        for placed in &scene.levels {
            let level = &placed.level;
            let known = self.uploaded.iter().position(|uploaded| uploaded.level.as_ptr() == Arc::as_ptr(level));
            let index = known.unwrap_or_else(|| {
                let (parts, materials) = (Parts::new(level), self.materials.upload(gpu, level));
                self.uploaded.push(Uploaded { level: Arc::downgrade(level), parts, materials });
                let own = Arc::clone(level);
                std::thread::spawn(move || _ = own.parts());
                self.uploaded.len() - 1
            });
            for &Instance { mesh, level_from_mesh } in &level.instances {
                let scene_from_mesh = scene_from_world * placed.world_from_level * level_from_mesh;
                let parts = self.uploaded[index].parts.of(level, mesh).iter().enumerate();
                self.items.extend(parts.map(|(part, own)| Item {
                    level: index,
                    mesh,
                    part,
                    is_mirrored: scene_from_mesh.matrix3.determinant() < 0.0,
                    is_blended: level.materials[level.meshes[mesh].material].alpha == Alpha::Blend,
                    scene_from_mesh,
                    stretch: stretch(scene_from_mesh.matrix3),
                    bounds: own.bounds.moved(scene_from_mesh),
                }));
            }
        }
    }

    /// Group 0 must hold a view whose matrix takes positions relative to `origin`, and group 1 the scene's textures.
    /// Gives the number of triangles.
    pub fn draw(
        &mut self,
        gpu: &Gpu,
        pass: &mut wgpu::RenderPass<'_>,
        shared: &Pipelines,
        layer: Layer,
        culler: &Culler,
        origin: DVec3,
    ) -> usize {
        let (is_blended, mut triangles) = (matches!(layer, Layer::Blended(_)), 0);
        let levels: Vec<_> = self.uploaded.iter().map(|uploaded| uploaded.level.upgrade()).collect();
        let choose = |item| {
            let &Item { level, mesh, part, ref bounds, stretch, .. } = item;
            let part = &self.uploaded[level].parts.of(levels[level].as_ref()?, mesh)[part];
            let version = part.version_within(culler.leeway(bounds) / stretch);
            // The parts of a mesh that is seen through stay in their order.
            let middle = levels[level].as_ref()?.meshes[mesh].bounds.centre();
            let middle = if is_blended { item.scene_from_mesh.transform_point3(middle) } else { bounds.centre() };
            Some(Chosen { item, version, distance: middle.distance(culler.eye) })
        };
        let seen = self.items.iter().filter(|item| item.is_blended == is_blended && culler.sees(&item.bounds));
        let mut seen: Vec<_> = seen.filter_map(choose).collect();
        if is_blended {
            seen.sort_by(|a, b| b.distance.total_cmp(&a.distance));
        } else {
            seen.sort_by_cached_key(|chosen| (chosen.batch(), chosen.distance.to_bits()));
        }
        for seen in seen.chunks(gpu.largest_buffer / size_of::<[f32; 12]>()) {
            let moved = |chosen: &Chosen<'_>| {
                let DAffine3 { matrix3, translation } = chosen.item.scene_from_mesh;
                DAffine3 { matrix3, translation: translation - origin }.to_cols_array().map(|part| part as f32)
            };
            let transforms: Vec<_> = seen.iter().map(moved).collect();
            pass.set_vertex_buffer(
                1,
                gpu.buffer(bytemuck::cast_slice(&transforms), wgpu::BufferUsages::VERTEX).slice(..),
            );
            let runs = seen.chunk_by(|a, b| a.batch() == b.batch());
            let numbered =
                runs.scan(0, |end, run| Some((&run[0], std::mem::replace(end, *end + run.len() as u32)..*end)));
            let mut batches: Vec<_> = numbered.collect();
            if !is_blended {
                // Nearest first, so that few hidden pixels are shaded.
                batches.sort_by(|a, b| a.0.distance.total_cmp(&b.0.distance));
            }
            for (first, instances) in batches {
                let (index, version, is_mirrored) = first.batch();
                let (Some(level), uploaded) = (&levels[index], &mut self.uploaded[index]) else { continue };
                let (variant, group) = &uploaded.materials[level.meshes[version.0].material];
                pass.set_bind_group(2, group, &[]);
                for piece in uploaded.parts.pieces(gpu, level, version) {
                    let is_plain = variant.is_plain && piece.has_normals && layer == Layer::Solid(Quality::Draft);
                    let key = (layer, Variant { is_plain, ..*variant }, is_mirrored);
                    let made = || pipeline(gpu, shared, &self.materials, key);
                    pass.set_pipeline(self.pipelines.entry(key).or_insert_with(made));
                    pass.set_vertex_buffer(0, piece.vertices.slice(..));
                    pass.set_index_buffer(piece.indices.slice(..), wgpu::IndexFormat::Uint16);
                    pass.draw_indexed(0..3 * piece.triangle_count as u32, 0, instances.clone());
                    triangles += piece.triangle_count * instances.len();
                }
            }
        }
        triangles
    }
}

/// One for each kind of material that is met, since a software adapter pays for every feature in a shader.
fn pipeline(
    gpu: &Gpu,
    shared: &Pipelines,
    materials: &Materials,
    (layer, variant, is_mirrored): (Layer, Variant, bool),
) -> wgpu::RenderPipeline {
    let quality = match layer {
        Layer::Solid(quality) | Layer::Blended(quality) => Some(quality),
        Layer::Shadow => None,
    };
    let is_blended = matches!(layer, Layer::Blended(_));
    let constants = [
        ("SHADOWS", quality == Some(Quality::Full)),
        ("TEXTURED", variant.has_textures[0]),
        ("GLOW_TEXTURED", variant.has_textures[1]),
        ("MASKED", variant.is_masked),
        ("BLENDED", is_blended),
    ];
    let constants = constants.map(|(name, is_on)| (name, f64::from(is_on)));
    let groups = [Some(&shared.uniform_layout), quality.map(|_| &shared.texture_layout), Some(&materials.layout)];
    let recipe =
        Recipe { constants: &constants, buffers: &BUFFERS, ..Recipe::new(&shared.module, &groups, "level_vertex") };
    let Some(quality) = quality else {
        return Recipe { fragment: variant.is_masked.then_some("level_shadow_fragment"), ..recipe.for_shadows() }
            .build(gpu);
    };
    let front_face = if is_mirrored { wgpu::FrontFace::Cw } else { wgpu::FrontFace::Ccw };
    Recipe {
        vertex: if variant.is_plain { "plain_vertex" } else { recipe.vertex },
        fragment: Some(if variant.is_plain { "plain_fragment" } else { "level_fragment" }),
        primitive: wgpu::PrimitiveState {
            front_face,
            cull_mode: (!variant.is_double_sided).then_some(wgpu::Face::Back),
            ..Default::default()
        },
        writes_depth: !is_blended,
        blend: is_blended.then_some(wgpu::BlendState::ALPHA_BLENDING),
        samples: super::target::samples(quality),
        ..recipe
    }
    .build(gpu)
}
