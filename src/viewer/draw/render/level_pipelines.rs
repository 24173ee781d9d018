//! The pipelines that draw levels, and the calls that use them.

use std::ops::Range;

use fnv::FnvHashMap;

use super::gpu::Gpu;
use super::materials::{Materials, Paint, Variant};
use super::parts::{BARE_VERTEX_BYTES, GpuMesh};
use super::pipelines::{PipelineRecipe, Pipelines};
use crate::viewer::document::view::Quality;
use crate::viewer::world::TexturedVertex;

const TEXTURED_VERTICES: wgpu::VertexBufferLayout<'static> = wgpu::VertexBufferLayout {
    array_stride: size_of::<TexturedVertex>() as u64,
    step_mode: wgpu::VertexStepMode::Vertex,
    attributes: &wgpu::vertex_attr_array![0 => Float32x3, 1 => Snorm8x4, 2 => Unorm8x4, 3 => Float32x4],
};
/// The shaders take texture coordinates even where they use none, so the position is given again in their place.
const BARE_VERTICES: wgpu::VertexBufferLayout<'static> = wgpu::VertexBufferLayout {
    array_stride: BARE_VERTEX_BYTES as u64,
    step_mode: wgpu::VertexStepMode::Vertex,
    attributes: &{
        let [position, normal, colour] = wgpu::vertex_attr_array![0 => Float32x3, 1 => Snorm8x4, 2 => Unorm8x4];
        [position, normal, colour, wgpu::VertexAttribute { shader_location: 3, ..position }]
    },
};
const INSTANCES: wgpu::VertexBufferLayout<'static> = wgpu::VertexBufferLayout {
    array_stride: size_of::<[f32; 12]>() as u64,
    step_mode: wgpu::VertexStepMode::Instance,
    attributes: &wgpu::vertex_attr_array![4 => Float32x3, 5 => Float32x3, 6 => Float32x3, 7 => Float32x3],
};

/// What a pass draws.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Layer {
    Solid(Quality),
    /// Transparent surfaces, which are drawn after the sky.
    Blended(Quality),
    Shadow,
}

/// Where a level is being drawn. Group 0 of `pass` holds the view, and group 1 the scene's textures.
pub struct DrawTarget<'a, 'p> {
    pub gpu: &'a Gpu,
    pub shared: &'a Pipelines,
    pub pass: &'a mut wgpu::RenderPass<'p>,
    pub layer: Layer,
}

/// The properties of a piece's placement that need a pipeline of their own.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Stance {
    pub is_mirrored: bool,
    /// Whether its triangles look so small that haze and lamp light can be computed for each vertex instead of each
    /// pixel.
    pub is_afar: bool,
    /// Whether its pixels above the cutaway's height are left out.
    pub is_cut: bool,
    /// Whether it shows the grid of metres, if its material can.
    pub has_grid: bool,
}

pub struct LevelPipelines {
    pub materials: Materials,
    pipelines: FnvHashMap<(Layer, Variant, Stance), wgpu::RenderPipeline>,
}

impl LevelPipelines {
    pub fn new(gpu: &Gpu) -> Self {
        Self { materials: Materials::new(gpu), pipelines: FnvHashMap::default() }
    }

    /// Draws `piece` for each of `instances` in the second vertex buffer, and gives the number of triangles.
    pub fn draw(
        &mut self,
        draw_target: &mut DrawTarget<'_, '_>,
        paint: &Paint,
        piece: &GpuMesh,
        stance: Stance,
        instances: Range<u32>,
    ) -> usize {
        let DrawTarget { gpu, shared, pass, layer } = draw_target;
        let is_draft_quality = matches!(layer, Layer::Solid(Quality::Draft) | Layer::Blended(Quality::Draft));
        let is_plain = paint.variant.is_plain && piece.has_normals && is_draft_quality;
        let is_bare = paint.variant.has_textures == [false; 2] && !paint.variant.is_unlit;
        let has_grid = stance.has_grid && is_bare && *layer == Layer::Solid(Quality::Full);
        let stance = Stance { is_afar: stance.is_afar && is_plain, has_grid, ..stance };
        let key = (*layer, Variant { is_plain, ..paint.variant }, stance);
        pass.set_pipeline(self.pipelines.entry(key).or_insert_with(|| pipeline(gpu, shared, &self.materials, key)));
        let group = match layer {
            Layer::Shadow => &paint.groups.shadow,
            Layer::Solid(_) | Layer::Blended(_) if is_draft_quality => &paint.groups.draft_quality,
            Layer::Solid(_) | Layer::Blended(_) => &paint.groups.full,
        };
        pass.set_bind_group(2, group, &[]);
        pass.set_vertex_buffer(0, piece.buffer.slice(..piece.indices_start));
        pass.set_index_buffer(piece.buffer.slice(piece.indices_start..), wgpu::IndexFormat::Uint16);
        pass.draw_indexed(0..3 * piece.triangle_count as u32, 0, instances.clone());
        piece.triangle_count * instances.len()
    }
}

/// Builds the pipeline for one kind of material. Each kind gets its own, because a software adapter pays for every
/// feature in a shader, used or not.
fn pipeline(
    gpu: &Gpu,
    shared: &Pipelines,
    materials: &Materials,
    (layer, variant, Stance { is_mirrored, is_afar, is_cut, has_grid }): (Layer, Variant, Stance),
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
        ("GLOWS", variant.glows),
        ("UNLIT", variant.is_unlit),
        ("MASKED", variant.is_masked),
        ("BLENDED", is_blended),
        ("AFAR", is_afar),
        ("CUT", is_cut),
        ("GRID", has_grid),
        ("DOUBLE_SIDED", variant.is_double_sided),
    ];
    let constants = constants.map(|(name, is_on)| (name, f64::from(is_on)));
    let groups = [Some(&shared.uniform_layout), quality.map(|_| &shared.texture_layout), Some(&materials.layout)];
    let vertices = if variant.has_textures == [false; 2] { BARE_VERTICES } else { TEXTURED_VERTICES };
    let buffers = [Some(vertices), Some(INSTANCES)];
    let recipe = PipelineRecipe {
        constants: &constants,
        buffers: &buffers,
        ..PipelineRecipe::new(&shared.module, &groups, "level_vertex")
    };
    let Some(quality) = quality else {
        return PipelineRecipe {
            vertex: if variant.is_masked { recipe.vertex } else { "level_shadow_vertex" },
            fragment: variant.is_masked.then_some("level_shadow_fragment"),
            ..recipe.for_shadows()
        }
        .build(gpu);
    };
    let front_face = if is_mirrored { wgpu::FrontFace::Cw } else { wgpu::FrontFace::Ccw };
    PipelineRecipe {
        vertex: if variant.is_plain { "plain_vertex" } else { recipe.vertex },
        fragment: Some(if variant.is_plain { "plain_fragment" } else { "level_fragment" }),
        primitive: wgpu::PrimitiveState {
            front_face,
            cull_mode: (!variant.is_double_sided).then_some(wgpu::Face::Back),
            ..Default::default()
        },
        writes_depth: !is_blended,
        blend: is_blended.then_some(wgpu::BlendState::ALPHA_BLENDING),
        samples: gpu.samples(quality),
        ..recipe
    }
    .build(gpu)
}
