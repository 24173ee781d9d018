//! The user's levels on the GPU.

use std::cell::RefCell;
use std::collections::HashMap;
use std::sync::{Arc, Weak};

use glam::{DAffine3, DVec3};

use super::Gpu;
use super::geometry::Culler;
use super::materials::{Materials, Variant};
use super::pipelines::{Pipelines, Recipe};
use crate::editor::Quality;
use crate::math::Bounds;
use crate::scene::{Alpha, Level, LevelVertex, Mesh, Scene};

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

/// As much of a mesh as the adapter's buffers hold.
struct Piece {
    vertices: wgpu::Buffer,
    indices: wgpu::Buffer,
    index_count: u32,
}

struct Uploaded {
    level: Weak<Level>,
    meshes: Vec<Vec<Piece>>,
    materials: Vec<(Variant, wgpu::BindGroup)>,
}

/// One instance, in the scene's own coordinates.
struct Item {
    /// Its level's place among the uploaded ones, its mesh, and whether it is mirrored.
    batch: (usize, usize, bool),
    material: usize,
    is_blended: bool,
    scene_from_mesh: DAffine3,
    bounds: Bounds,
}

pub struct Levels {
    materials: Materials,
    uploaded: Vec<Uploaded>,
    scene: Weak<Scene>,
    /// In order of batch.
    items: Vec<Item>,
    pipelines: RefCell<HashMap<(Layer, Variant, bool), wgpu::RenderPipeline>>,
}

fn pieces(gpu: &Gpu, mesh: &Mesh) -> Vec<Piece> {
    let piece = |vertices: &[LevelVertex], indices: &[u32]| Piece {
        vertices: gpu.buffer(bytemuck::cast_slice(vertices), wgpu::BufferUsages::VERTEX),
        indices: gpu.buffer(bytemuck::cast_slice(indices), wgpu::BufferUsages::INDEX),
        index_count: indices.len() as u32,
    };
    if size_of_val(&mesh.vertices[..]).max(size_of_val(&mesh.triangles[..])) <= gpu.largest_buffer {
        return vec![piece(&mesh.vertices, mesh.triangles.as_flattened())];
    }
    let part = |triangles: &[[u32; 3]]| {
        let mut used = triangles.as_flattened().to_vec();
        used.sort_unstable();
        used.dedup();
        let indices: Vec<_> =
            triangles.as_flattened().iter().map(|old| used.partition_point(|other| other < old) as u32).collect();
        piece(&used.iter().map(|&old| mesh.vertices[old as usize]).collect::<Vec<_>>(), &indices)
    };
    mesh.triangles.chunks(gpu.largest_buffer / size_of::<[LevelVertex; 3]>()).map(part).collect()
}

impl Levels {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            materials: Materials::new(gpu),
            uploaded: Vec::new(),
            scene: Weak::new(),
            items: Vec::new(),
            pipelines: RefCell::default(),
        }
    }

    /// A level is uploaded once, and stays while it is open, however it is placed or hidden.
    pub fn update(&mut self, gpu: &Gpu, scene: &Arc<Scene>) {
        if std::mem::replace(&mut self.scene, Arc::downgrade(scene)).ptr_eq(&self.scene) {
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
                let meshes = level.meshes.iter().map(|mesh| pieces(gpu, mesh)).collect();
                self.uploaded.push(Uploaded {
                    level: Arc::downgrade(level),
                    meshes,
                    materials: self.materials.upload(gpu, level),
                });
                self.uploaded.len() - 1
            });
            self.items.extend(level.instances.iter().map(|instance| {
                let (mesh, scene_from_mesh) = (
                    &level.meshes[instance.mesh],
                    scene_from_world * placed.world_from_level * instance.level_from_mesh,
                );
                Item {
                    batch: (index, instance.mesh, scene_from_mesh.matrix3.determinant() < 0.0),
                    material: mesh.material,
                    is_blended: level.materials[mesh.material].alpha == Alpha::Blend,
                    bounds: mesh.bounds.moved(scene_from_mesh),
                    scene_from_mesh,
                }
            }));
        }
        self.items.sort_by_key(|item| item.batch);
    }

    /// Group 0 must hold a view whose matrix takes positions relative to `origin`, and group 1 the scene's textures.
    pub fn draw(
        &self,
        gpu: &Gpu,
        pass: &mut wgpu::RenderPass<'_>,
        shared: &Pipelines,
        layer: Layer,
        culler: &Culler,
        origin: DVec3,
    ) {
        let is_blended = matches!(layer, Layer::Blended(_));
        let seen = self.items.iter().filter(|item| item.is_blended == is_blended && culler.sees(&item.bounds));
        let mut seen: Vec<_> = seen.map(|item| (item, item.bounds.centre().distance(origin))).collect();
        if is_blended {
            seen.sort_by(|a, b| b.1.total_cmp(&a.1));
        }
        for seen in seen.chunks(gpu.largest_buffer / size_of::<[f32; 12]>()) {
            let moved = |(item, _): &(&Item, f64)| {
                (DAffine3::from_translation(-origin) * item.scene_from_mesh).to_cols_array().map(|part| part as f32)
            };
            let transforms = gpu
                .buffer(bytemuck::cast_slice(&seen.iter().map(moved).collect::<Vec<_>>()), wgpu::BufferUsages::VERTEX);
            pass.set_vertex_buffer(1, transforms.slice(..));
            let mut end = 0;
            let batch = |run: &[(&'_ Item, f64)]| {
                end += run.len() as u32;
                (
                    run[0].0.batch,
                    run[0].0.material,
                    end - run.len() as u32..end,
                    run.iter().map(|seen| seen.1).fold(f64::MAX, f64::min),
                )
            };
            let mut batches: Vec<_> = seen.chunk_by(|a, b| a.0.batch == b.0.batch).map(batch).collect();
            if !is_blended {
                // Nearest first, so that few hidden pixels are shaded.
                batches.sort_by(|a, b| a.3.total_cmp(&b.3));
            }
            for ((level, mesh, is_mirrored), material, instances, _) in batches {
                let (variant, group) = &self.uploaded[level].materials[material];
                let mut pipelines = self.pipelines.borrow_mut();
                let key = (layer, *variant, is_mirrored);
                pass.set_pipeline(pipelines.entry(key).or_insert_with(|| self.pipeline(gpu, shared, key)));
                pass.set_bind_group(2, group, &[]);
                for piece in &self.uploaded[level].meshes[mesh] {
                    pass.set_vertex_buffer(0, piece.vertices.slice(..));
                    pass.set_index_buffer(piece.indices.slice(..), wgpu::IndexFormat::Uint32);
                    pass.draw_indexed(0..piece.index_count, 0, instances.clone());
                }
            }
        }
    }

    /// One for each kind of material that is met, since a software adapter pays for every feature in a shader.
    fn pipeline(
        &self,
        gpu: &Gpu,
        shared: &Pipelines,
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
        let groups =
            [Some(&shared.uniform_layout), quality.map(|_| &shared.texture_layout), Some(&self.materials.layout)];
        let recipe =
            Recipe { constants: &constants, buffers: &BUFFERS, ..Recipe::new(&shared.module, &groups, "level_vertex") };
        let Some(quality) = quality else {
            return Recipe { fragment: variant.is_masked.then_some("level_shadow_fragment"), ..recipe.for_shadows() }
                .build(gpu);
        };
        let front_face = if is_mirrored { wgpu::FrontFace::Cw } else { wgpu::FrontFace::Ccw };
        Recipe {
            fragment: Some("level_fragment"),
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
}
