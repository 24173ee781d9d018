//! A depth buffer on the processor, which tells whether a box or a triangle would show.
//!
//! It snaps corners as adapters do and samples where they do, and so agrees with them on all but a rare pixel.

use std::array::from_fn;

use glam::{DVec3, Vec2, Vec4, Vec4Swizzles};
use multiversion::multiversion;

use crate::split::Screen;

/// The depths of four pixels by two, which are worked on at once.
type Block = [f32; 8];
const BLOCK_X: Block = [0.0, 1.0, 2.0, 3.0, 0.0, 1.0, 2.0, 3.0];
const BLOCK_Y: Block = [0.0, 0.0, 0.0, 0.0, 1.0, 1.0, 1.0, 1.0];
/// The side of a square whose farthest depth is kept.
const TILE: usize = 8;
/// A triangle that passes this near a sample, in pixels, may cover it.
const SLACK: f32 = 1.0 / 64.0;
/// Depths that differ by this share may be either way round on the adapter.
const DEPTH_SLACK: f32 = 2e-6;
/// Beyond twice this many pixels, `f32` cannot snap a corner, and its triangles are clipped here.
const GUARD: f32 = 8192.0;
/// From a pixel's middle. The four are the standard pattern of Vulkan and Direct3D.
const ONE_SAMPLE: &[Vec2] = &[Vec2::ZERO];
const FOUR_SAMPLES: &[Vec2] =
    &[Vec2::new(-0.125, -0.375), Vec2::new(0.375, -0.125), Vec2::new(-0.375, 0.125), Vec2::new(0.125, 0.375)];

/// To the nearest multiple of `step`, a power of two, by pushing the finer bits out. `round` is a call on x86-64.
#[inline(always)]
fn rounded(values: Vec4, step: f32) -> Vec4 {
    let large = 12_582_912.0 * step;
    values + large - large
}

/// One instruction, where `f32::min` takes three to mind a NaN.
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
    /// X and Y in pixels, from the first one's middle; and depth. All NaN if it has to be clipped.
    place: Vec4,
    /// The first column and row whose samples it can reach, and the last ones negated.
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
    /// Which way round a triangle's corners go on the screen, if it is drawn.
    pub is_clockwise: bool,
    /// Whether nothing behind them can show.
    pub hides: bool,
}

pub struct DepthBuffer {
    /// Of blocks.
    columns: usize,
    rows: usize,
    samples: &'static [Vec2],
    /// The `reach` of the whole buffer.
    whole: Vec4,
    /// Added to a `reach` before it is rounded.
    spread: f32,
    /// A picture for each sample. Depth is 1 on the near plane, and 0 where nothing is drawn.
    depths: Vec<Block>,
    /// For each tile, a depth that none of its samples is beyond.
    farthest: Vec<f32>,
}

impl DepthBuffer {
    pub fn new(size: Screen, samples: u32) -> Self {
        let [width, height] = [size.width, size.height].map(|side| (side as usize).next_multiple_of(TILE));
        let samples = if samples == 1 { ONE_SAMPLE } else { FOUR_SAMPLES };
        let mut buffer = Self {
            columns: width / 4,
            rows: height / 2,
            samples,
            whole: Vec4::new(0.0, 0.0, 1.0 - size.width as f32, 1.0 - size.height as f32),
            spread: 0.5 - SLACK - samples[0].abs().max_element(),
            depths: vec![[0.0; 8]; width * height / 8 * samples.len()],
            farthest: vec![0.0; width * height / (TILE * TILE)],
        };
        // Nothing shows in the pixels that only fill the last tiles up.
        let columns = size.width as usize;
        let rows = size.height as usize;
        for picture in buffer.depths.chunks_exact_mut(width * height / 8) {
            for (x, y) in (0..height).flat_map(|y| (if y < rows { columns } else { 0 }..width).map(move |x| (x, y))) {
                picture[y / 2 * width / 4 + x / 4][y % 2 * 4 + x % 4] = f32::MAX;
            }
        }
        buffer
    }

    /// `clip` is X and Y times the distance ahead, 1, and that distance. The near plane is at 1.
    #[inline(always)]
    pub fn corner(&self, clip: Vec4) -> Corner {
        let exact = clip / clip.wwww();
        if !(clip.w >= 1.0 && exact.abs().cmplt(Vec4::splat(2.0 * GUARD)).all()) {
            return Corner { place: Vec4::NAN, reach: Vec4::NAN };
        }
        let place = rounded(exact, 1.0 / 256.0).with_z(exact.z);
        Corner { place, reach: rounded(place.xyxy() * Vec4::new(1.0, 1.0, -1.0, -1.0) + self.spread, 1.0) }
    }

    /// Whether `reach` takes in any pixel of the buffer, and the first column and row of those, and the last ones.
    #[inline(always)]
    fn pixels(&self, reach: Vec4) -> (bool, [usize; 4]) {
        let within = reach.max(self.whole);
        // A whole number below this sits in the low bits of their sum.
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

    /// Whether all of the blocks that hold these pixels are nearer than `depth`.
    #[inline(always)]
    fn hides(&self, [left, top, right, bottom]: [usize; 4], depth: f32) -> bool {
        for sample in 0..self.samples.len() {
            for row in top / 2..bottom / 2 + 1 {
                let start = (sample * self.rows + row) * self.columns;
                for block in &self.depths[start + left / 4..start + right / 4 + 1] {
                    if block.iter().fold(false, |is_any, &own| is_any | (own <= depth)) {
                        return false;
                    }
                }
            }
        }
        true
    }

    /// Of the blocks that hold these pixels.
    #[inline]
    fn farthest_in(&self, [left, top, right, bottom]: [usize; 4]) -> f32 {
        let mut farthest = [f32::MAX; 8];
        for sample in 0..self.samples.len() {
            for row in top / 2..bottom / 2 + 1 {
                let start = (sample * self.rows + row) * self.columns;
                for block in &self.depths[start + left / 4..start + right / 4 + 1] {
                    farthest = from_fn(|lane| lesser(farthest[lane], block[lane]));
                }
            }
        }
        farthest.into_iter().fold(f32::MAX, lesser)
    }

    /// Draws `triangles`, and adds to `shown` those that show over all that came before. `clip` gives what a corner
    /// was made from.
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

    #[cold]
    fn draw_clipped(&mut self, clips: [Vec4; 3], face: Face) -> bool {
        let mut polygon = clips.map(|clip| clip.xyw().as_dvec3()).to_vec();
        let sides = [DVec3::X, DVec3::NEG_X, DVec3::Y, DVec3::NEG_Y].map(|side| (side.with_z(GUARD.into()), 0.0));
        for (normal, offset) in [(DVec3::Z, 1.0)].into_iter().chain(sides) {
            let mut kept = Vec::new();
            for (&from, &to) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
                let [before, after] = [from, to].map(|corner| normal.dot(corner) - offset);
                kept.extend((before >= 0.0).then_some(from));
                kept.extend((before * after < 0.0).then(|| from.lerp(to, before / (before - after))));
            }
            polygon = kept;
        }
        let corner = |at: &DVec3| self.corner(at.with_z(1.0).extend(at.z.max(1.0)).as_vec4());
        let corners: Vec<_> = polygon.iter().map(corner).collect();
        // Its numbers are beyond `f32`, so the adapter must judge.
        if corners.iter().any(Corner::needs_clipping) {
            return true;
        }
        let fan = Vec::from_iter((2..corners.len() as u16).map(|last| [0, last - 1, last]));
        let mut shown = Vec::new();
        self.draw(&corners, &fan, face, &|_| Vec4::ZERO, &mut shown);
        !shown.is_empty()
    }

    /// Says whether the triangle shows.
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
        // A lane for each edge. Two triangles work their shared edge out alike but for its sign, so leave no gap.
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
        let mut shows = [0; 8];
        for (sample, offset) in self.samples.iter().enumerate() {
            for row in top / 2..bottom / 2 + 1 {
                let y = (2 * row) as i32 as f32 + offset.y;
                let mut first = left / 4;
                let mut last = right / 4;
                if last - first > 6 {
                    let crossings = middle_x - (down * (y + 0.5 - middle_y) + down.abs() * 0.5 + SLACK) / across;
                    let from = Vec4::select(across.cmpgt(Vec4::ZERO), crossings, Vec4::MIN).max_element();
                    let to = Vec4::select(across.cmplt(Vec4::ZERO), crossings, Vec4::MAX).min_element();
                    first = first.max((from * 0.25 - 0.125) as u32 as usize);
                    last = last.min((to * 0.25 + 0.125) as u32 as usize);
                }
                let in_row: [Block; 3] =
                    from_fn(|edge| from_fn(|lane| down[edge] * (y + BLOCK_Y[lane] - middle_y[edge])));
                let depth_in_row: Block = from_fn(|lane| a.z + slope.y * (y + BLOCK_Y[lane] - a.y));
                let start = (sample * self.rows + row) * self.columns;
                let mut x = BLOCK_X.map(|x| x + ((4 * first) as i32 as f32 + offset.x));
                for block in self.depths.get_mut(start + first..start + last + 1).unwrap_or_default() {
                    let stored = *block;
                    let edge =
                        |edge: usize, lane: usize| across[edge] * (x[lane] - middle_x[edge]) + in_row[edge][lane];
                    let inside: Block = from_fn(|lane| lesser(lesser(edge(0, lane), edge(1, lane)), edge(2, lane)));
                    let depth: Block = from_fn(|lane| (x[lane] - a.x) * slope.x + depth_in_row[lane]);
                    shows = from_fn(|lane| {
                        let is_in_front = lesser(depth[lane] + doubt, nearest) >= stored[lane];
                        shows[lane] | -i32::from((inside[lane] >= -SLACK) & is_in_front)
                    });
                    *block = from_fn(|lane| {
                        let behind = greater(depth[lane] - doubt, farthest);
                        let drawn = if inside[lane] >= least_to_hide { behind } else { 0.0 };
                        // Compared as numbers, this becomes a masked store, which is slow on AMD's processors.
                        f32::from_bits(
                            stored[lane].to_bits().cast_signed().max(drawn.to_bits().cast_signed()).cast_unsigned(),
                        )
                    });
                    x = x.map(|x| x + 4.0);
                }
            }
        }
        shows != [0; 8]
    }
}

/// Twice a triangle's own, and positive if its corners go anticlockwise. NaN if it needs clipping.
#[inline(always)]
fn area([a, b, c]: [&Corner; 3]) -> f32 {
    let products = (c.place - a.place) * (b.place - a.place).yxzw();
    products.x - products.y
}

#[inline(always)]
fn reach([a, b, c]: [&Corner; 3]) -> Vec4 {
    a.reach.min(b.reach).min(c.reach)
}

/// [`DepthBuffer::draw`], which gives the same results with either set of instructions.
#[multiversion(targets("x86_64+avx2"))]
fn draw(
    buffer: &mut DepthBuffer,
    corners: &[Corner],
    triangles: &[[u16; 3]],
    face: Face,
    clip: &dyn Fn(u16) -> Vec4,
    shown: &mut Vec<[u16; 3]>,
) {
    let of = |triangle: [u16; 3]| triangle.map(|at| &corners[usize::from(at)]);
    // Whether a triangle stays cannot be foreseen, so each is written, and only the count depends on it.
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
