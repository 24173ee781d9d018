//! A depth buffer on the processor, which tells occlusion culling whether a box or a triangle would be visible.
//!
//! A depth buffer stores, for each pixel of a picture, the depth of the nearest surface drawn so far at its sample,
//! which is its centre. Depth is the near plane's distance divided by the distance ahead, so a
//! larger depth is nearer. In an orthographic view, depth falls evenly with the distance instead.
//!
//! To draw a triangle, the buffer visits the samples in its bounding rectangle, in blocks of eight that suit vector
//! instructions. Each edge gives a linear function of the position that is positive on the edge's inner side, so a
//! sample is covered where none of the three is negative. Depth is also linear across the triangle on the screen. The
//! triangle is visible if it is in front of the stored depth at any covered sample, and an opaque triangle then stores
//! its own depth there. A triangle that crosses the near plane, or reaches far outside the picture, is clipped first.
//!
//! A box is tested without being drawn. It is hidden if every sample in its bounding rectangle is nearer than its
//! nearest corner. Each tile of 8 by 8 pixels remembers its farthest depth, so that one comparison often settles the
//! whole tile.
//!
//! The buffer snaps corners to 1/256 of a pixel as adapters do, and samples where they do, so it agrees with them on
//! all but a rare pixel. Close calls count as visible: coverage is tested with a little slack, and depth is taken as
//! slightly nearer when it is tested and slightly farther when it is stored.

use std::array::from_fn;

use glam::{DVec4, Vec2, Vec4, Vec4Swizzles};
use multiversion::multiversion;

use crate::split::Screen;

/// The depths of a block of pixels, four wide and two high, which are processed together.
type Block = [f32; 8];
const BLOCK_X: Block = [0.0, 1.0, 2.0, 3.0, 0.0, 1.0, 2.0, 3.0];
const BLOCK_Y: Block = [0.0, 0.0, 0.0, 0.0, 1.0, 1.0, 1.0, 1.0];
/// The side of a tile, in pixels. The buffer remembers each tile's farthest depth.
const TILE: usize = 8;
/// A triangle that passes this near a sample, in pixels, may cover it.
const SLACK: f32 = 1.0 / 64.0;
/// If two depths differ by less than this share, the adapter may find either one the nearer.
const DEPTH_SLACK: f32 = 2e-6;
/// `f32` cannot snap a corner that lies beyond twice this many pixels, so triangles with such a corner are clipped at
/// this distance.
const GUARD: f32 = 8192.0;
/// Added to a corner's `reach` before it is rounded.
const SPREAD: f32 = 0.5 - SLACK;

/// Rounds to the nearest multiple of `step`, which is a power of two. Adding a large number pushes the finer bits out
/// of the mantissa. This is faster than `round`, which is a function call on x86-64.
#[inline(always)]
fn rounded(values: Vec4, step: f32) -> Vec4 {
    let large = 12_582_912.0 * step;
    values + large - large
}

/// The smaller number. This is one instruction, whereas `f32::min` needs three in order to handle NaN.
#[inline(always)]
fn lesser(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}

#[inline(always)]
fn greater(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

/// A triangle's corner as the buffer sees it.
#[derive(Clone, Copy)]
pub struct Corner {
    /// X and Y in pixels from the centre of the first pixel, and then the depth. All are NaN if the corner has to be
    /// clipped.
    place: Vec4,
    /// The first column and row whose samples the corner can reach, and then the last column and row, negated. The
    /// negation lets one `min` of several corners give their bounding rectangle.
    reach: Vec4,
}

impl Corner {
    fn needs_clipping(&self) -> bool {
        self.place.x.is_nan()
    }
}

/// How triangles are drawn.
#[derive(Clone, Copy)]
pub struct Face {
    /// The winding on the screen of the triangles that are drawn. Those that wind the other way are culled.
    pub is_clockwise: bool,
    /// Whether the triangles are opaque, and so hide what is behind them.
    pub hides: bool,
}

pub struct DepthBuffer {
    /// The buffer's width, counted in blocks.
    columns: usize,
    /// The `reach` of the whole buffer.
    whole: Vec4,
    /// Depth is 1 on the near plane, and 0 where nothing is drawn.
    depths: Vec<Block>,
    /// For each tile, a depth that none of its samples is beyond.
    farthest: Vec<f32>,
    /// No triangle that was drawn since this was last taken is nearer, at any sample where it showed.
    nearest_shown: f32,
}

impl DepthBuffer {
    pub fn new(size: Screen) -> Self {
        let [width, height] = [size.width, size.height].map(|side| (side as usize).next_multiple_of(TILE));
        let mut buffer = Self {
            columns: width / 4,
            whole: Vec4::new(0.0, 0.0, 1.0 - size.width as f32, 1.0 - size.height as f32),
            depths: vec![[0.0; 8]; width * height / 8],
            farthest: vec![0.0; width * height / (TILE * TILE)],
            nearest_shown: 0.0,
        };
        // The padding pixels that fill up the last tiles get the nearest possible depth, so that nothing shows in them.
        let columns = size.width as usize;
        let rows = size.height as usize;
        for (x, y) in (0..height).flat_map(|y| (if y < rows { columns } else { 0 }..width).map(move |x| (x, y))) {
            buffer.depths[y / 2 * width / 4 + x / 4][y % 2 * 4 + x % 4] = f32::MAX;
        }
        buffer
    }

    /// Projects and snaps a corner. `clip` is `(x * w, y * w, 1, w)`, where `x` and `y` are in pixels and `w` is the
    /// distance ahead. The near plane is at `w = 1`. In an orthographic view, `clip` is `(x, y, depth, 1)`.
    #[inline(always)]
    pub fn corner(&self, clip: Vec4) -> Corner {
        let exact = clip / clip.wwww();
        if !(clip.w >= 1.0 && exact.abs().cmplt(Vec4::splat(2.0 * GUARD)).all()) {
            return Corner { place: Vec4::NAN, reach: Vec4::NAN };
        }
        let place = rounded(exact, 1.0 / 256.0).with_z(exact.z);
        Corner { place, reach: rounded(place.xyxy() * Vec4::new(1.0, 1.0, -1.0, -1.0) + SPREAD, 1.0) }
    }

    /// Whether `reach` includes any pixel of the buffer, and the included pixels as `[left, top, right, bottom]`.
    #[inline(always)]
    fn pixels(&self, reach: Vec4) -> (bool, [usize; 4]) {
        let within = reach.max(self.whole);
        // Adding 2²³ to a smaller whole number leaves that number in the low bits of the float.
        let bits = (within.abs() + 8_388_608.0).to_array().map(|pixel| pixel.to_bits() as usize & 0xffff);
        ((within + within.zwxy()).cmple(Vec4::ZERO).all(), bits)
    }

    /// Whether anything within the box that has these corners, given as to [`corner`](Self::corner), may show.
    pub fn may_show(&mut self, clips: [Vec4; 8]) -> bool {
        let corners = clips.map(|clip| self.corner(clip));
        if corners.iter().any(Corner::needs_clipping) {
            return true;
        }
        let nearest = corners.iter().fold(Vec4::ZERO, |most, own| most.max(own.place)).z * (1.0 + 8.0 * DEPTH_SLACK);
        let reach = corners.iter().fold(Vec4::MAX, |least, own| least.min(own.reach));
        let (true, [left, top, right, bottom]) = self.pixels(reach) else { return false };
        for row in top / TILE..=bottom / TILE {
            for column in left / TILE..=right / TILE {
                let tile = row * self.columns * 4 / TILE + column;
                let x = column * TILE;
                let y = row * TILE;
                if self.farthest[tile] > nearest {
                    continue;
                }
                let own = [x, y, x + TILE - 1, y + TILE - 1];
                let shared = [left.max(x), top.max(y), right.min(own[2]), bottom.min(own[3])];
                if !self.hides(shared, nearest) {
                    return true;
                }
                self.farthest[tile] = self.farthest_in(own);
            }
        }
        false
    }

    /// Whether all the samples of these pixels are nearer than `depth`.
    #[inline(always)]
    fn hides(&self, [left, top, right, bottom]: [usize; 4], depth: f32) -> bool {
        // Whether each lane's pixel lies from `first` to `last`, in a block that starts at `start`.
        let within = |lanes: Block, start: usize, first: usize, last: usize| -> [bool; 8] {
            let [first, last] = [(first as i32 - start as i32) as f32, (last as i32 - start as i32) as f32];
            from_fn(|lane| (lanes[lane] >= first) & (lanes[lane] <= last))
        };
        for row in top / 2..bottom / 2 + 1 {
            let start = row * self.columns;
            let in_rows = within(BLOCK_Y, 2 * row, top, bottom);
            for column in left / 4..right / 4 + 1 {
                let (block, in_columns) = (&self.depths[start + column], within(BLOCK_X, 4 * column, left, right));
                if (0..8)
                    .fold(false, |is_any, lane| is_any | (in_rows[lane] & in_columns[lane] & (block[lane] <= depth)))
                {
                    return false;
                }
            }
        }
        true
    }

    /// The farthest depth in the blocks that hold these pixels.
    #[inline]
    fn farthest_in(&self, [left, top, right, bottom]: [usize; 4]) -> f32 {
        let mut farthest = [f32::MAX; 8];
        for row in top / 2..bottom / 2 + 1 {
            let start = row * self.columns;
            for block in &self.depths[start + left / 4..start + right / 4 + 1] {
                farthest = from_fn(|lane| lesser(farthest[lane], block[lane]));
            }
        }
        farthest.into_iter().fold(f32::MAX, lesser)
    }

    /// Draws `triangles`, and appends to `shown` those that are not hidden by what was drawn before. For clipping,
    /// `clip` returns the value that was passed to [`corner`](Self::corner) for a corner's index.
    pub fn draw(
        &mut self,
        corners: &[Corner],
        triangles: &[[u16; 3]],
        face: Face,
        clip: &dyn Fn(u16) -> Vec4,
        shown: &mut Vec<[u16; 3]>,
    ) {
        draw(self, corners, triangles, face, clip, shown);
    }

    /// The depth of the nearest sample at which anything has shown since the last call.
    pub fn take_nearest_shown(&mut self) -> f32 {
        std::mem::take(&mut self.nearest_shown)
    }

    /// Clips a triangle against the near plane and the four guard planes in turn (the Sutherland–Hodgman method), and
    /// draws the remaining polygon as a fan. Returns whether any of it is visible.
    #[cold]
    fn draw_clipped(&mut self, clips: [Vec4; 3], face: Face) -> bool {
        let mut polygon = clips.map(|clip| clip.as_dvec4()).to_vec();
        let sides = [DVec4::X, DVec4::NEG_X, DVec4::Y, DVec4::NEG_Y].map(|side| (side.with_w(GUARD.into()), 0.0));
        for (normal, offset) in [(DVec4::W, 1.0)].into_iter().chain(sides) {
            let mut kept = Vec::new();
            for (&from, &to) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
                let [before, after] = [from, to].map(|corner| normal.dot(corner) - offset);
                kept.extend((before >= 0.0).then_some(from));
                kept.extend((before * after < 0.0).then(|| from.lerp(to, before / (before - after))));
            }
            polygon = kept;
        }
        let corner = |at: &DVec4| self.corner(at.with_w(at.w.max(1.0)).as_vec4());
        let corners: Vec<_> = polygon.iter().map(corner).collect();
        // The coordinates are too large for `f32`, so the triangle is kept and the adapter decides.
        if corners.iter().any(Corner::needs_clipping) {
            self.nearest_shown = 1.0;
            return true;
        }
        let fan = Vec::from_iter((2..corners.len() as u16).map(|last| [0, last - 1, last]));
        let mut shown = Vec::new();
        self.draw(&corners, &fan, face, &|_| Vec4::ZERO, &mut shown);
        !shown.is_empty()
    }

    /// Rasterizes one triangle, and returns whether it is visible. Its depths are stored only if it `hides`.
    #[inline(always)]
    fn fill(&mut self, corners: [&Corner; 3], hides: bool) -> bool {
        let [a, b, c] = corners.map(|corner| corner.place);
        let area = area(corners);
        let pixels @ [left, top, right, bottom] = self.pixels(reach(corners)).1;
        let farthest = a.min(b).min(c).z * (1.0 - DEPTH_SLACK);
        let nearest = a.max(b).max(c).z * (1.0 + DEPTH_SLACK);
        if self.hides(pixels, nearest) {
            return false;
        }
        // Each vector lane holds one edge. Two triangles compute the same function for their shared edge, except for
        // its sign, so they leave no gap.
        let [xs, ys, zs] = [0, 1, 2].map(|axis| Vec4::new(a[axis], b[axis], c[axis], a[axis]));
        let across = ys.yzxy() - ys;
        let down = xs - xs.yzxy();
        let middle_x = (xs + xs.yzxy()) * 0.5;
        let middle_y = (ys + ys.yzxy()) * 0.5;
        let rises = (zs.zxyz() - a.z) / area;
        let slope = Vec2::new(across.xyz().dot(rises.xyz()), down.xyz().dot(rises.xyz()));
        let scale = 1.0_f32.copysign(area) / (across.abs() + down.abs());
        let across = across * scale;
        let down = down * scale;

        let doubt = slope.abs().element_sum() * SLACK + nearest * DEPTH_SLACK;
        let least_to_hide = if hides { 0.0 } else { f32::INFINITY };
        // For each lane, the bits of the nearest depth that has shown. Positive floats are in the order of their bits.
        let mut shows = [0; 8];
        for row in top / 2..bottom / 2 + 1 {
            let y = (2 * row) as i32 as f32;
            let mut first = left / 4;
            let mut last = right / 4;
            if last - first > 6 {
                let crossings = middle_x - (down * (y + 0.5 - middle_y) + down.abs() * 0.5 + SLACK) / across;
                let from = Vec4::select(across.cmpgt(Vec4::ZERO), crossings, Vec4::MIN).max_element();
                let to = Vec4::select(across.cmplt(Vec4::ZERO), crossings, Vec4::MAX).min_element();
                first = first.max((from * 0.25 - 0.125) as u32 as usize);
                last = last.min((to * 0.25 + 0.125) as u32 as usize);
            }
            let in_row: [Block; 3] = from_fn(|edge| from_fn(|lane| down[edge] * (y + BLOCK_Y[lane] - middle_y[edge])));
            let depth_in_row: Block = from_fn(|lane| a.z + slope.y * (y + BLOCK_Y[lane] - a.y));
            let start = row * self.columns;
            let mut x = BLOCK_X.map(|x| x + (4 * first) as i32 as f32);
            for block in self.depths.get_mut(start + first..start + last + 1).unwrap_or_default() {
                let stored = *block;
                let edge = |edge: usize, lane: usize| across[edge] * (x[lane] - middle_x[edge]) + in_row[edge][lane];
                let inside: Block = from_fn(|lane| lesser(lesser(edge(0, lane), edge(1, lane)), edge(2, lane)));
                let depth: Block = from_fn(|lane| (x[lane] - a.x) * slope.x + depth_in_row[lane]);
                shows = from_fn(|lane| {
                    let front = lesser(depth[lane] + doubt, nearest);
                    let is_shown = (inside[lane] >= -SLACK) & (front >= stored[lane]);
                    shows[lane].max((front.to_bits().cast_signed() | 1) & -i32::from(is_shown))
                });
                *block = from_fn(|lane| {
                    let behind = greater(depth[lane] - doubt, farthest);
                    let drawn = if inside[lane] >= least_to_hide { behind } else { 0.0 };
                    // The depths are compared as integers. Comparing them as floats compiles to a masked store,
                    // which is slow on AMD's processors.
                    f32::from_bits(
                        stored[lane].to_bits().cast_signed().max(drawn.to_bits().cast_signed()).cast_unsigned(),
                    )
                });
                x = x.map(|x| x + 4.0);
            }
        }
        let shown = shows.into_iter().fold(0, i32::max);
        self.nearest_shown = greater(self.nearest_shown, f32::from_bits(shown.cast_unsigned()));
        shown != 0
    }
}

/// Twice the triangle's signed area, which is positive if its corners go anticlockwise. NaN if it needs clipping.
#[inline(always)]
fn area([a, b, c]: [&Corner; 3]) -> f32 {
    let products = (c.place - a.place) * (b.place - a.place).yxzw();
    products.x - products.y
}

#[inline(always)]
fn reach([a, b, c]: [&Corner; 3]) -> Vec4 {
    a.reach.min(b.reach).min(c.reach)
}

/// The body of [`DepthBuffer::draw`], compiled both with and without AVX2. Both versions give the same results.
#[multiversion(targets("x86_64+avx2"))]
fn draw(
    buffer: &mut DepthBuffer,
    corners: &[Corner],
    triangles: &[[u16; 3]],
    face: Face,
    clip: &dyn Fn(u16) -> Vec4,
    shown: &mut Vec<[u16; 3]>,
) {
    let of = |[a, b, c]: [u16; 3]| [&corners[usize::from(a)], &corners[usize::from(b)], &corners[usize::from(c)]];
    // The processor cannot predict which triangles are kept. To avoid a branch, every triangle is written, and only a
    // kept one advances the count.
    let before = shown.len();
    shown.resize(before + triangles.len(), [0; 3]);
    let front = if face.is_clockwise { -1.0 } else { 1.0 };
    let mut count = before;
    for &triangle in triangles {
        let area = area(of(triangle)) * front;
        shown[count] = triangle;
        count += usize::from(area.is_nan() | ((area > 0.0) & buffer.pixels(reach(of(triangle))).0));
    }
    for index in before..std::mem::replace(&mut count, before) {
        let triangle = shown[index];
        shown[count] = triangle;
        count += usize::from(if area(of(triangle)).is_nan() {
            buffer.draw_clipped(triangle.map(clip), face)
        } else {
            buffer.fill(of(triangle), face.hides)
        });
    }
    shown.truncate(count);
}
