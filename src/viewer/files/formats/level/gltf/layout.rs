//! The parts of glTF 2.0's JSON that we read. No index in it has been checked yet.
//!
//! The `gltf` crate is not used, since it cannot read compressed accessors and panics on some damaged files.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;

/// Declares structs that deserialize from JSON objects whose keys are in camel case and all optional.
macro_rules! objects {
    ($(struct $name:ident { $($(#[$attribute:meta])* $field:ident: $type:ty,)* })*) => {$(
        #[derive(Default, Deserialize)]
        #[serde(default, rename_all = "camelCase", expecting = "an object")]
        pub struct $name {
            $($(#[$attribute])* pub $field: $type,)*
        }
    )*};
}

/// A map from an attribute's name to the index of its accessor.
pub type Attributes = BTreeMap<String, usize>;

objects! {
    struct Gltf {
        asset: Asset,
        extensions_used: Vec<String>,
        extensions_required: Vec<String>,
        scene: Option<usize>,
        scenes: Vec<Scene>,
        nodes: Vec<Node>,
        meshes: Vec<Mesh>,
        skins: Vec<Skin>,
        cameras: Vec<Camera>,
        animations: Vec<Animation>,
        accessors: Vec<Accessor>,
        buffer_views: Vec<BufferView>,
        buffers: Vec<Buffer>,
        materials: Vec<Material>,
        textures: Vec<Texture>,
        samplers: Vec<Sampler>,
        images: Vec<Image>,
    }

    struct Asset { version: String, }
    struct Scene { name: Option<String>, nodes: Vec<usize>, }
    struct Node {
        extras: Option<Box<RawValue>>,
        name: Option<String>,
        children: Vec<usize>,
        mesh: Option<usize>,
        skin: Option<usize>,
        camera: Option<usize>,
        weights: Option<Vec<f64>>,
        matrix: Option<[f64; 16]>,
        translation: [f64; 3],
        rotation: Option<[f64; 4]>,
        scale: Option<[f64; 3]>,
        extensions: NodeExtensions,
    }

    struct NodeExtensions {
        #[serde(rename = "EXT_mesh_gpu_instancing")] instancing: Option<Instancing>,
        #[serde(rename = "KHR_node_visibility")] visibility: Visibility,
    }

    struct Visibility { visible: Option<bool>, }
    struct Instancing { attributes: Attributes, }
    struct Mesh { name: Option<String>, primitives: Vec<Primitive>, weights: Vec<f64>, }
    struct Primitive {
        attributes: Attributes,
        indices: Option<usize>,
        material: Option<usize>,
        mode: Option<u32>,
        targets: Vec<Attributes>,
        extensions: PrimitiveExtensions,
    }

    struct PrimitiveExtensions { #[serde(rename = "KHR_draco_mesh_compression")] draco: Option<Draco>, }
    struct Draco { buffer_view: usize, attributes: BTreeMap<String, u32>, }
    struct Skin { joints: Vec<usize>, inverse_bind_matrices: Option<usize>, }
    struct Camera { name: Option<String>, perspective: Option<Perspective>, }
    struct Perspective { yfov: f64, aspect_ratio: Option<f64>, znear: Option<f64>, zfar: Option<f64>, }
    struct Animation { name: Option<String>, channels: Vec<Channel>, samplers: Vec<KeySampler>, }
    struct KeySampler { input: usize, output: usize, interpolation: Option<String>, }
    struct Channel { sampler: usize, target: Target, }
    struct Target { node: Option<usize>, path: String, extensions: TargetExtensions, }
    struct TargetExtensions { #[serde(rename = "KHR_animation_pointer")] pointed: Pointed, }
    struct Pointed { pointer: String, }

    struct Accessor {
        buffer_view: Option<usize>,
        byte_offset: usize,
        component_type: u32,
        normalized: bool,
        count: usize,
        r#type: String,
        sparse: Option<Sparse>,
    }

    struct Sparse { count: usize, indices: SparsePart, values: SparsePart, }
    struct SparsePart { buffer_view: usize, byte_offset: usize, component_type: u32, }
    struct BufferView {
        buffer: usize,
        byte_offset: usize,
        byte_length: usize,
        byte_stride: usize,
        extensions: ViewExtensions,
    }

    struct ViewExtensions {
        #[serde(rename = "EXT_meshopt_compression", alias = "KHR_meshopt_compression")] meshopt: Option<Meshopt>,
    }

    struct Meshopt {
        buffer: usize,
        byte_offset: usize,
        byte_length: usize,
        byte_stride: usize,
        count: usize,
        mode: String,
        filter: Option<String>,
    }

    struct Buffer { uri: Option<String>, byte_length: u64, }

    struct Material {
        pbr_metallic_roughness: Surface,
        emissive_factor: [f64; 3],
        emissive_texture: Option<TextureUse>,
        alpha_mode: String,
        alpha_cutoff: Option<f32>,
        double_sided: bool,
        extensions: MaterialExtensions,
    }

    struct Surface {
        #[serde(alias = "diffuseFactor")] base_color_factor: Option<[f64; 4]>,
        #[serde(alias = "diffuseTexture")] base_color_texture: Option<TextureUse>,
    }

    struct MaterialExtensions {
        #[serde(rename = "KHR_materials_unlit")] unlit: Option<IgnoredAny>,
        #[serde(rename = "KHR_materials_pbrSpecularGlossiness")] specular_glossiness: Option<Surface>,
        #[serde(rename = "KHR_materials_emissive_strength")] strength: Strength,
        #[serde(rename = "KHR_materials_transmission")] transmission: Transmission,
    }

    struct Strength { emissive_strength: Option<f64>, }
    struct Transmission { transmission_factor: f64, }
    struct TextureUse { index: usize, tex_coord: u32, extensions: UseExtensions, }
    struct UseExtensions { #[serde(rename = "KHR_texture_transform")] transform: Transform, }
    struct Transform { offset: [f64; 2], rotation: f64, scale: Option<[f64; 2]>, tex_coord: Option<u32>, }
    struct Texture { sampler: Option<usize>, source: Option<usize>, extensions: TextureExtensions, }
    struct TextureExtensions {
        #[serde(rename = "EXT_texture_webp")] webp: TextureSource,
        #[serde(rename = "KHR_texture_basisu")] basis: TextureSource,
    }
    struct TextureSource { source: Option<usize>, }
    struct Sampler { mag_filter: u32, wrap_s: u32, wrap_t: u32, }
    struct Image { uri: Option<String>, buffer_view: Option<usize>, }
}
