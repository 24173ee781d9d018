//! From a moment to a frame, and from a frame to a texture.

pub mod fonts;
pub mod frame;
pub mod render;
