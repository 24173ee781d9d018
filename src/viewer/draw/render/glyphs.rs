//! The letters of the labels, drawn once each into an atlas.

use std::collections::HashMap;

use ab_glyph::{Font, GlyphId};
use glam::DVec2;

use super::gpu::Gpu;
use crate::viewer::draw::fonts::PlacedGlyph;

const SIDE: usize = 1024;

/// A letter in the atlas. All three are in pixels.
#[derive(Clone, Copy)]
pub struct Glyph {
    /// From the pen to the top left of its picture.
    pub offset: DVec2,
    pub size: DVec2,
    pub corner_in_atlas: DVec2,
}

pub struct Atlas {
    texels: Vec<u8>,
    /// By the name of the font, the glyph's number in it, and the size.
    glyphs: HashMap<(String, GlyphId, u32), Option<Glyph>>,
    /// The X and Y at which the next letter goes, and the bottom of the current row.
    pen: [usize; 3],
    texture: Option<wgpu::TextureView>,
}

impl Atlas {
    pub fn new() -> Self {
        Self { texels: vec![0; SIDE * SIDE], glyphs: HashMap::new(), pen: [0; 3], texture: None }
    }

    /// Empties an atlas that is half full, so that the coming frame has room for its own letters.
    pub fn begin_frame(&mut self) {
        if self.pen[2] > SIDE / 2 {
            *self = Self::new();
        }
    }

    /// `None` for a space, or a letter that there is no room for.
    pub fn glyph(&mut self, letter: &PlacedGlyph, size: u32) -> Option<Glyph> {
        let key = (letter.face.name.clone(), letter.id, size);
        if let Some(&glyph) = self.glyphs.get(&key) {
            return glyph;
        }
        let glyph = self.draw(letter, size);
        self.glyphs.insert(key, glyph);
        glyph
    }

    fn draw(&mut self, letter: &PlacedGlyph, size: u32) -> Option<Glyph> {
        let font = letter.face.outlines()?;
        let line_height = size as f32 * font.height_unscaled() / font.units_per_em()?;
        let outline = font.outline_glyph(letter.id.with_scale(line_height))?;
        let bounds = outline.px_bounds();
        let width = bounds.width() as usize;
        let height = bounds.height() as usize;
        let [mut left, mut top, bottom] = self.pen;
        if left + width > SIDE {
            left = 0;
            top = bottom;
        }
        if left + width > SIDE || top + height > SIDE {
            return None;
        }
        self.pen = [left + width + 1, top, bottom.max(top + height + 1)];
        self.texture = None;
        // Light letters on a dark plate look thin unless their edges are strengthened.
        outline.draw(|x, y, cover| {
            self.texels[(top + y as usize) * SIDE + left + x as usize] = (cover.powf(0.7) * 255.0) as u8
        });
        Some(Glyph {
            offset: DVec2::new(bounds.min.x.into(), bounds.min.y.into()),
            size: DVec2::new(width as f64, height as f64),
            corner_in_atlas: DVec2::new(left as f64, top as f64),
        })
    }

    pub fn texture(&mut self, gpu: &Gpu) -> &wgpu::TextureView {
        self.texture.get_or_insert_with(|| gpu.image(SIDE as u32, wgpu::TextureFormat::R8Unorm, &self.texels))
    }
}
