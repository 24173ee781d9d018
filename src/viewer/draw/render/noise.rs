//! A repeating noise texture, which holds the slope of the water's ripples in red and green, and the clouds in blue.

use super::gpu::Gpu;
use crate::math::lerp;
use crate::viewer::math::hash_to_unit;

const SIDE: usize = 256;

/// Smooth value noise from 0 to 1 that repeats across the texture. Each layer, given as (cells across, weight), is a
/// grid of random values with smooth interpolation between them. The result is the layers' weighted sum.
fn field(layers: &[(usize, f64)], seed: i32) -> Vec<f64> {
    let mut texels = vec![0.0; SIDE * SIDE];
    for &(cells, weight) in layers {
        let knots: Vec<_> = (0..cells * cells).map(|knot| hash_to_unit([knot as i32, cells as i32, seed])).collect();
        let between = |texel: usize| {
            let cell = texel * cells / SIDE;
            let share = (texel * cells % SIDE) as f64 / SIDE as f64;
            (cell, (cell + 1) % cells, share * share * (3.0 - 2.0 * share))
        };
        for (index, texel) in texels.iter_mut().enumerate() {
            let (left, right, across) = between(index % SIDE);
            let (top, bottom, down) = between(index / SIDE);
            let row = |row: usize| lerp(knots[row * cells + left], knots[row * cells + right], across);
            *texel += weight * lerp(row(top), row(bottom), down);
        }
    }
    texels
}

pub fn texture(gpu: &Gpu) -> wgpu::TextureView {
    let [across, along] = [1, 2].map(|seed| field(&[(16, 0.35), (32, 0.4), (64, 0.25)], seed));
    let clouds = field(&[(4, 0.36), (8, 0.3), (16, 0.18), (32, 0.1), (64, 0.06)], 3);
    let texel = |index: usize| [across[index], along[index], clouds[index], 1.0].map(|share| (share * 255.0) as u8);
    gpu.image(SIDE as u32, wgpu::TextureFormat::Rgba8Unorm, &(0..SIDE * SIDE).flat_map(texel).collect::<Vec<_>>())
}
