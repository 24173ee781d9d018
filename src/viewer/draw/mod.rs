//! Drawing, in two stages. `frame` describes a moment as plain data, and `render` draws that frame into a texture.

pub mod fonts;
pub mod frame;
pub mod render;
