//! The scene's render pipelines. Those of each quality are made when that quality is first used, so that flyrail starts
//! quickly.

use std::cell::OnceCell;

use wgpu::{BindingResource, BindingType, CompareFunction};

use super::gpu::Gpu;
use super::shaders;
use super::target::{COLOUR, DEPTH};
use crate::viewer::document::view::Quality;
use crate::viewer::world::Vertex;

pub const UNIFORM: BindingType =
    BindingType::Buffer { ty: wgpu::BufferBindingType::Uniform, has_dynamic_offset: false, min_binding_size: None };
pub const TEXTURE: BindingType = BindingType::Texture {
    sample_type: wgpu::TextureSampleType::Float { filterable: true },
    view_dimension: wgpu::TextureViewDimension::D2,
    multisampled: false,
};
pub const UNFILTERED_TEXTURE: BindingType = BindingType::Texture {
    sample_type: wgpu::TextureSampleType::Float { filterable: false },
    view_dimension: wgpu::TextureViewDimension::D2,
    multisampled: false,
};
/// Lays black over the target, with the opacity that the shader gives.
pub const DARKENING: wgpu::BlendState = wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING;
const SHADOW_MAPS: BindingType = BindingType::Texture {
    sample_type: wgpu::TextureSampleType::Depth,
    view_dimension: wgpu::TextureViewDimension::D2Array,
    multisampled: false,
};
const VERTICES: wgpu::VertexBufferLayout<'static> = wgpu::VertexBufferLayout {
    array_stride: size_of::<Vertex>() as u64,
    step_mode: wgpu::VertexStepMode::Vertex,
    attributes: &wgpu::vertex_attr_array![
        0 => Float32x3, 1 => Float32x2, 2 => Snorm8x4, 3 => Unorm8x4, 4 => Unorm8x4, 5 => Unorm8x4
    ],
};

/// The settings in which the render pipelines differ from one another.
#[derive(Clone)]
pub struct PipelineRecipe<'a> {
    pub module: &'a wgpu::ShaderModule,
    pub groups: &'a [Option<&'a wgpu::BindGroupLayout>],
    pub vertex: &'a str,
    /// `None` to draw depth alone.
    pub fragment: Option<&'a str>,
    pub constants: &'a [(&'a str, f64)],
    pub buffers: &'a [Option<wgpu::VertexBufferLayout<'a>>],
    pub primitive: wgpu::PrimitiveState,
    /// `None` for a pass with no depth.
    pub depth_compare: Option<CompareFunction>,
    pub writes_depth: bool,
    pub bias: wgpu::DepthBiasState,
    /// `None` for a pass with no colour.
    pub format: Option<wgpu::TextureFormat>,
    pub blend: Option<wgpu::BlendState>,
    pub samples: u32,
}

impl<'a> PipelineRecipe<'a> {
    /// The recipe for opaque surfaces, which test and write depth.
    pub fn new(
        module: &'a wgpu::ShaderModule,
        groups: &'a [Option<&'a wgpu::BindGroupLayout>],
        vertex: &'a str,
    ) -> Self {
        Self {
            module,
            groups,
            vertex,
            fragment: None,
            constants: &[],
            buffers: &[],
            primitive: wgpu::PrimitiveState::default(),
            depth_compare: Some(CompareFunction::GreaterEqual),
            writes_depth: true,
            bias: wgpu::DepthBiasState::default(),
            format: Some(COLOUR),
            blend: None,
            samples: 1,
        }
    }

    /// Adapts the recipe to drawing a shadow map.
    pub fn for_shadows(self) -> Self {
        let bias = wgpu::DepthBiasState { constant: 2, slope_scale: 1.5, clamp: 0.0 };
        Self { depth_compare: Some(CompareFunction::Less), bias, format: None, ..self }
    }

    pub fn build(&self, gpu: &Gpu) -> wgpu::RenderPipeline {
        let layout = wgpu::PipelineLayoutDescriptor { label: None, bind_group_layouts: self.groups, immediate_size: 0 };
        let options = wgpu::PipelineCompilationOptions { constants: self.constants, ..Default::default() };
        let targets = Vec::from_iter(
            self.format.map(|format| Some(wgpu::ColorTargetState { blend: self.blend, ..format.into() })),
        );
        gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: self.fragment.or(Some(self.vertex)),
            layout: Some(&gpu.device.create_pipeline_layout(&layout)),
            vertex: wgpu::VertexState {
                module: self.module,
                entry_point: Some(self.vertex),
                compilation_options: options.clone(),
                buffers: self.buffers,
            },
            fragment: self.fragment.map(|entry| wgpu::FragmentState {
                module: self.module,
                entry_point: Some(entry),
                compilation_options: options,
                targets: &targets,
            }),
            primitive: self.primitive,
            depth_stencil: self.depth_compare.map(|compare| wgpu::DepthStencilState {
                format: DEPTH,
                depth_write_enabled: Some(self.writes_depth),
                depth_compare: Some(compare),
                stencil: wgpu::StencilState::default(),
                bias: self.bias,
            }),
            multisample: wgpu::MultisampleState { count: self.samples, ..Default::default() },
            multiview_mask: None,
            cache: None,
        })
    }
}

pub struct ScenePass {
    pub surface: wgpu::RenderPipeline,
    pub sky: wgpu::RenderPipeline,
    /// This and `depths` fill the background below the horizon, with water and without it.
    pub water: wgpu::RenderPipeline,
    pub depths: wgpu::RenderPipeline,
    pub wipe: wgpu::RenderPipeline,
    quality: Quality,
    cutout: OnceCell<wgpu::RenderPipeline>,
    cut_surface: OnceCell<wgpu::RenderPipeline>,
}

pub struct ShadowPass {
    pub surface: wgpu::RenderPipeline,
    pub wipe: wgpu::RenderPipeline,
    /// It copies the map in its group 1.
    pub restore: wgpu::RenderPipeline,
    pub restore_layout: wgpu::BindGroupLayout,
}

pub struct Pipelines {
    pub module: wgpu::ShaderModule,
    pub uniform_layout: wgpu::BindGroupLayout,
    pub texture_layout: wgpu::BindGroupLayout,
    repeating: wgpu::Sampler,
    comparing: wgpu::Sampler,
    draft_quality: OnceCell<ScenePass>,
    full: OnceCell<ScenePass>,
    shadow: OnceCell<ShadowPass>,
}

impl Pipelines {
    pub fn new(gpu: &Gpu) -> Self {
        let filtering = BindingType::Sampler(wgpu::SamplerBindingType::Filtering);
        let comparison = BindingType::Sampler(wgpu::SamplerBindingType::Comparison);
        Self {
            module: gpu.shader(shaders::SCENE),
            uniform_layout: gpu.group_layout(&[UNIFORM]),
            texture_layout: gpu.group_layout(&[TEXTURE, filtering, SHADOW_MAPS, comparison, TEXTURE]),
            repeating: gpu.sampler(wgpu::AddressMode::Repeat, None),
            comparing: gpu.sampler(wgpu::AddressMode::Repeat, Some(CompareFunction::LessEqual)),
            draft_quality: OnceCell::new(),
            full: OnceCell::new(),
            shadow: OnceCell::new(),
        }
    }

    pub fn scene(&self, gpu: &Gpu, quality: Quality) -> &ScenePass {
        let is_full = quality == Quality::Full;
        if is_full { &self.full } else { &self.draft_quality }.get_or_init(|| {
            let groups = [Some(&self.uniform_layout), Some(&self.texture_layout)];
            let constants = [("SHADOWS", f64::from(is_full))];
            let shared = PipelineRecipe {
                constants: &constants,
                samples: gpu.samples(quality),
                ..PipelineRecipe::new(&self.module, &groups, "backdrop_vertex")
            };
            let backdrop = |fragment| {
                PipelineRecipe {
                    vertex: "horizon_vertex",
                    fragment: Some(fragment),
                    writes_depth: false,
                    ..shared.clone()
                }
                .build(gpu)
            };
            ScenePass {
                quality,
                cutout: OnceCell::new(),
                cut_surface: OnceCell::new(),
                surface: self.surface(gpu, quality, false),
                sky: backdrop("sky_fragment"),
                water: backdrop("water_fragment"),
                depths: backdrop("depths_fragment"),
                wipe: PipelineRecipe {
                    fragment: Some("wipe_fragment"),
                    depth_compare: Some(CompareFunction::Always),
                    ..shared
                }
                .build(gpu),
            }
        })
    }

    /// Builds the pipeline for the placeholder town's faces.
    fn surface(&self, gpu: &Gpu, quality: Quality, is_cut: bool) -> wgpu::RenderPipeline {
        let groups = [Some(&self.uniform_layout), Some(&self.texture_layout)];
        PipelineRecipe {
            fragment: Some("surface_fragment"),
            constants: &[("SHADOWS", f64::from(quality == Quality::Full)), ("CUT", f64::from(is_cut))],
            buffers: &[Some(VERTICES)],
            primitive: wgpu::PrimitiveState { cull_mode: Some(wgpu::Face::Back), ..Default::default() },
            samples: gpu.samples(quality),
            ..PipelineRecipe::new(&self.module, &groups, "surface_vertex")
        }
        .build(gpu)
    }

    /// Like the `surface` of `scene`, but it leaves out what is cut away.
    pub fn cut_surface<'a>(&self, gpu: &Gpu, scene: &'a ScenePass) -> &'a wgpu::RenderPipeline {
        scene.cut_surface.get_or_init(|| self.surface(gpu, scene.quality, true))
    }

    /// Like the `wipe` of `scene`, but it leaves a view's cutout as it is, and keeps all else from being drawn there.
    pub fn cutout<'a>(&self, gpu: &Gpu, scene: &'a ScenePass) -> &'a wgpu::RenderPipeline {
        scene.cutout.get_or_init(|| {
            let groups = [Some(&self.uniform_layout), Some(&self.texture_layout)];
            let (src_factor, dst_factor) = (wgpu::BlendFactor::Zero, wgpu::BlendFactor::SrcAlpha);
            let kept_by_alpha = wgpu::BlendComponent { src_factor, dst_factor, operation: wgpu::BlendOperation::Add };
            PipelineRecipe {
                fragment: Some("cutout_fragment"),
                constants: &[("SHADOWS", 0.0)],
                depth_compare: Some(CompareFunction::Always),
                blend: Some(wgpu::BlendState { color: kept_by_alpha, alpha: kept_by_alpha }),
                samples: gpu.samples(scene.quality),
                ..PipelineRecipe::new(&self.module, &groups, "backdrop_vertex")
            }
            .build(gpu)
        })
    }

    pub fn shadow(&self, gpu: &Gpu) -> &ShadowPass {
        self.shadow.get_or_init(|| {
            let module = gpu.shader(shaders::SHADOW);
            let groups = [Some(&self.uniform_layout)];
            let surface = PipelineRecipe::new(&module, &groups, "shadow_vertex").for_shadows();
            let wipe = PipelineRecipe {
                depth_compare: Some(CompareFunction::Always),
                format: None,
                ..PipelineRecipe::new(&module, &groups, "shadow_wipe_vertex")
            };
            let restore_layout = gpu.group_layout(&[UNFILTERED_TEXTURE]);
            let groups = [Some(&self.uniform_layout), Some(&restore_layout)];
            ShadowPass {
                surface: PipelineRecipe { buffers: &[Some(VERTICES)], ..surface }.build(gpu),
                wipe: wipe.build(gpu),
                restore: PipelineRecipe { groups: &groups, fragment: Some("shadow_restore_fragment"), ..wipe }
                    .build(gpu),
                restore_layout,
            }
        })
    }

    /// Group 0 of the scene's shaders.
    pub fn uniform(&self, gpu: &Gpu, bytes: &[u8]) -> wgpu::BindGroup {
        gpu.group(&self.uniform_layout, &[gpu.buffer(bytes, wgpu::BufferUsages::UNIFORM).as_entire_binding()])
    }

    /// Group 1 of the scene's shaders.
    pub fn textures(
        &self,
        gpu: &Gpu,
        noise: &wgpu::TextureView,
        shadow_maps: &wgpu::TextureView,
        mirror: &wgpu::TextureView,
    ) -> wgpu::BindGroup {
        let resources = [
            BindingResource::TextureView(noise),
            BindingResource::Sampler(&self.repeating),
            BindingResource::TextureView(shadow_maps),
            BindingResource::Sampler(&self.comparing),
            BindingResource::TextureView(mirror),
        ];
        gpu.group(&self.texture_layout, &resources)
    }
}
