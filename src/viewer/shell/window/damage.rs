//! Finds the parts of the window that differ from the last frame, so that only those are drawn again.
//!
//! The window is divided into tiles. Each triangle's hash is mixed, in drawing order, into every tile that its bounding
//! box touches. A tile is dirty if its hash differs from the last frame's, so only a collision of 64-bit hashes can
//! hide a change. Neighbouring dirty tiles in a row are joined into a rectangle, which is merged with the rectangle
//! above if both span the same columns.

use egui::epaint::Vertex;
use egui::{Rect, TextureId, Vec2, pos2};

/// The width and height of a tile, in pixels. Tiles are wide because lines of text and timelines are wide.
const TILE: [usize; 2] = [64, 16];

/// One triangle of the panels.
pub struct Triangle {
    pub corners: [Vertex; 3],
    pub texture: TextureId,
    /// The clip rectangle, in whole pixels and within the window.
    pub clip: Rect,
    /// The pixels that the triangle can touch.
    pub bounds: Rect,
}

/// The state of the last frame: for each tile, a hash of everything that was drawn in it.
#[derive(Default)]
pub struct Damage {
    tiles: Vec<u64>,
    size: Vec2,
}

impl Damage {
    /// Returns rectangles, in pixels, that cover every change since the last call. They do not overlap.
    ///
    /// `revision` gives a number that changes whenever a texture's texels do.
    pub fn update(&mut self, size: Vec2, triangles: &[Triangle], revision: impl Fn(TextureId) -> u64) -> Vec<Rect> {
        let [columns, rows] = [0, 1].map(|axis| (size[axis] as usize).div_ceil(TILE[axis]));
        let mut tiles = vec![0_u64; columns * rows];
        for Triangle { corners, texture, clip, bounds } in triangles {
            let edges = [clip.min.x, clip.min.y, clip.max.x, clip.max.y].map(f32::to_bits);
            let hash = egui::util::hash((bytemuck::bytes_of(corners), edges, texture, revision(*texture)));
            let span =
                |axis: usize| bounds.min[axis] as usize / TILE[axis]..(bounds.max[axis] as usize).div_ceil(TILE[axis]);
            for row in span(1) {
                for tile in &mut tiles[row * columns..][span(0)] {
                    // The order matters, since later triangles cover earlier ones.
                    *tile = tile.rotate_left(7).wrapping_mul(0x9E37_79B9_7F4A_7C15) ^ hash;
                }
            }
        }
        let is_dirty: Vec<_> =
            (0..tiles.len()).map(|index| size != self.size || tiles[index] != self.tiles[index]).collect();
        self.tiles = tiles;
        self.size = size;

        let mut rects: Vec<Rect> = Vec::new();
        for (row, flags) in is_dirty.chunks(columns).enumerate() {
            let mut column = 0;
            for run in flags.chunk_by(|a, b| a == b) {
                let corner = |column: usize, row: usize| {
                    pos2((column * TILE[0]) as f32, (row * TILE[1]) as f32).min(size.to_pos2())
                };
                let rect = Rect::from_min_max(corner(column, row), corner(column + run.len(), row + 1));
                column += run.len();
                match rects.iter_mut().find(|above| above.x_range() == rect.x_range() && above.max.y == rect.min.y) {
                    _ if !run[0] => {}
                    Some(above) => above.max.y = rect.max.y,
                    None => rects.push(rect),
                }
            }
        }
        rects
    }
}

#[cfg(test)]
mod tests {
    use egui::{Color32, vec2};

    use super::*;

    const SIZE: Vec2 = vec2(300.0, 100.0);

    fn rect(left: f32, top: f32, right: f32, bottom: f32) -> Rect {
        Rect::from_min_max(pos2(left, top), pos2(right, bottom))
    }

    fn triangle(bounds: Rect, color: Color32) -> Triangle {
        let corners = [bounds.min, bounds.right_top(), bounds.max].map(|pos| Vertex { pos, uv: pos2(0.0, 0.0), color });
        Triangle { corners, texture: TextureId::default(), clip: rect(0.0, 0.0, 300.0, 100.0), bounds }
    }

    #[test]
    fn only_the_tiles_of_what_changed_are_dirty() {
        let mut damage = Damage::default();
        let small = rect(10.0, 2.0, 20.0, 12.0);
        let tall = rect(260.0, 70.0, 270.0, 100.0);
        let red = || triangle(small, Color32::RED);
        let blue = || triangle(small, Color32::BLUE);
        let first_tile = rect(0.0, 0.0, 64.0, 16.0);
        assert_eq!(damage.update(SIZE, &[red(), blue()], |_| 0), [rect(0.0, 0.0, 300.0, 100.0)]);
        assert_eq!(damage.update(SIZE, &[red(), blue()], |_| 0), []);
        assert_eq!(damage.update(SIZE, &[blue(), red()], |_| 0), [first_tile], "another order");
        assert_eq!(damage.update(SIZE, &[blue(), red()], |_| 1), [first_tile], "new texels");
        let moved = [triangle(tall, Color32::RED)];
        assert_eq!(damage.update(SIZE, &moved, |_| 1), [first_tile, rect(256.0, 64.0, 300.0, 100.0)], "both places");
        assert_eq!(damage.update(vec2(290.0, 100.0), &moved, |_| 1), [rect(0.0, 0.0, 290.0, 100.0)], "a new size");
    }
}
