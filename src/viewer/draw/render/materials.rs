//! A level's materials and textures on the GPU.

use std::collections::HashMap;

use wgpu::BindingResource;

use super::gpu::Gpu;
use super::pipelines::{TEXTURE, UNIFORM};
use crate::viewer::world::{Alpha, Level, Material, Mip, Wrap};

/// The properties of a material that need a pipeline of their own.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Variant {
    pub has_textures: [bool; 2],
    pub glows: bool,
    pub is_unlit: bool,
    pub is_masked: bool,
    pub is_double_sided: bool,
    /// Whether the material can be lit for each vertex: it is lit, is not emissive, and is not transparent.
    pub is_plain: bool,
}

/// A material, ready to draw with.
pub struct Paint {
    pub variant: Variant,
    pub full: wgpu::BindGroup,
    pub draft_quality: wgpu::BindGroup,
}

pub struct Materials {
    pub layout: wgpu::BindGroupLayout,
}

/// Uploads an image, leaving out the mipmap levels that are too large for the adapter.
pub fn texture(gpu: &Gpu, mips: &[Mip]) -> wgpu::TextureView {
    let mips = &mips[mips.partition_point(|mip| mip.width.max(mip.height) > gpu.longest_side)..];
    let size = |mip: &Mip| wgpu::Extent3d { width: mip.width, height: mip.height, depth_or_array_layers: 1 };
    let texture = gpu.device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: size(&mips[0]),
        mip_level_count: mips.len() as u32,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: wgpu::TextureFormat::Rgba8Unorm,
        usage: wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST,
        view_formats: &[],
    });
    for (mip_level, mip) in (0..).zip(mips) {
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(mip.width * 4), ..Default::default() };
        gpu.queue.write_texture(
            wgpu::TexelCopyTextureInfo { mip_level, ..texture.as_image_copy() },
            &mip.rgba,
            layout,
            size(mip),
        );
    }
    texture.create_view(&wgpu::TextureViewDescriptor::default())
}

/// With `is_rough`, the sampler reads only the nearest mipmap level instead of blending two.
pub fn sampler(gpu: &Gpu, wrap: [Wrap; 2], is_pixelated: bool, is_rough: bool) -> wgpu::Sampler {
    let [address_mode_u, address_mode_v] = wrap.map(|wrap| match wrap {
        Wrap::Repeat => wgpu::AddressMode::Repeat,
        Wrap::Mirror => wgpu::AddressMode::MirrorRepeat,
        Wrap::Clamp => wgpu::AddressMode::ClampToEdge,
    });
    gpu.device.create_sampler(&wgpu::SamplerDescriptor {
        address_mode_u,
        address_mode_v,
        mag_filter: if is_pixelated { wgpu::FilterMode::Nearest } else { wgpu::FilterMode::Linear },
        min_filter: wgpu::FilterMode::Linear,
        mipmap_filter: if is_rough { wgpu::MipmapFilterMode::Nearest } else { wgpu::MipmapFilterMode::Linear },
        anisotropy_clamp: if is_pixelated || gpu.is_software() { 1 } else { 8 },
        ..Default::default()
    })
}

impl Materials {
    pub fn new(gpu: &Gpu) -> Self {
        let filtering = wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Filtering);
        Self { layout: gpu.group_layout(&[UNIFORM, TEXTURE, filtering, TEXTURE, filtering]) }
    }

    pub fn upload(&self, gpu: &Gpu, level: &Level) -> Vec<Paint> {
        let images: Vec<_> = level.images.iter().map(|mips| texture(gpu, mips)).collect();
        let white = texture(gpu, &[Mip { width: 1, height: 1, rgba: vec![255; 4] }]);
        let mut samplers = HashMap::new();
        let upload = |material: &Material| {
            let cutoff = if let Alpha::Mask(cutoff) = material.alpha { Some(cutoff) } else { None };
            let [red, green, blue] = material.emissive;
            // `Material` in `level.wgsl`.
            let numbers = [material.colour, [red, green, blue, cutoff.unwrap_or(0.0)]];
            let uniform = gpu.buffer(bytemuck::bytes_of(&numbers), wgpu::BufferUsages::UNIFORM);
            let mut group = |is_rough: bool| {
                let [(base, base_sampler), (glow, glow_sampler)] = material.textures.map(|texture| {
                    let (wrap, is_pixelated) =
                        texture.map_or(([Wrap::Repeat; 2], false), |texture| (texture.wrap, texture.is_pixelated));
                    let made = || sampler(gpu, wrap, is_pixelated, is_rough);
                    let sampler = samplers.entry((wrap, is_pixelated, is_rough)).or_insert_with(made).clone();
                    (texture.map_or(&white, |texture| &images[texture.image]), sampler)
                });
                let resources = [
                    uniform.as_entire_binding(),
                    BindingResource::TextureView(base),
                    BindingResource::Sampler(&base_sampler),
                    BindingResource::TextureView(glow),
                    BindingResource::Sampler(&glow_sampler),
                ];
                gpu.group(&self.layout, &resources)
            };
            let has_textures = material.textures.map(|texture| texture.is_some());
            let glows = material.emissive != [0.0; 3];
            let is_plain = !glows && !material.is_unlit && material.alpha != Alpha::Blend;
            let variant = Variant {
                has_textures,
                glows,
                is_unlit: material.is_unlit,
                is_plain,
                is_masked: cutoff.is_some(),
                is_double_sided: material.is_double_sided,
            };
            let full = group(false);
            let draft_quality =
                if gpu.is_software() && has_textures.contains(&true) { group(true) } else { full.clone() };
            Paint { variant, full, draft_quality }
        };
        level.materials.iter().map(upload).collect()
    }
}
