//! What a mesh is painted with.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Alpha {
    Opaque,
    /// What is less opaque than this is cut out.
    Mask(f32),
    Blend,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Wrap {
    Repeat,
    Mirror,
    Clamp,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Texture {
    pub image: usize,
    pub wrap: [Wrap; 2],
    /// Whether its texels show as squares from close by.
    pub is_pixelated: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Material {
    /// sRGB and opacity.
    pub colour: [f32; 4],
    /// sRGB.
    pub emissive: [f32; 3],
    /// The base colour's, and the emissive one.
    pub textures: [Option<Texture>; 2],
    pub alpha: Alpha,
    pub is_double_sided: bool,
    pub is_unlit: bool,
}

impl Default for Material {
    /// A light grey, since white would lose its form in the sun.
    fn default() -> Self {
        Self {
            colour: [0.85, 0.85, 0.85, 1.0],
            emissive: [0.0; 3],
            textures: [None; 2],
            alpha: Alpha::Opaque,
            is_double_sided: false,
            is_unlit: false,
        }
    }
}

/// One size of an image: sRGB and opacity, in rows from the top.
#[derive(Clone, Debug, PartialEq)]
pub struct Mip {
    pub width: u32,
    pub height: u32,
    pub rgba: Vec<u8>,
}
