//! Mipmaps, which are ever smaller copies of an image.
//!
//! A distant texture shimmers if it is sampled at full size. Each copy has half the width and height of the one before,
//! until one texel is left, and a new texel is the average of a 2x2 block. Colours are squared before averaging and the
//! square root is taken afterwards, which approximates averaging linear light. Fine detail would otherwise darken with
//! distance. Opacity is averaged directly.

use multiversion::multiversion;

/// One copy of an image: sRGB and opacity, in rows from the top.
#[derive(Clone, Debug, PartialEq)]
pub struct Mip {
    pub width: u32,
    pub height: u32,
    pub rgba: Vec<u8>,
}

impl Mip {
    /// This copy, and each smaller one.
    pub fn with_smaller(self) -> Vec<Self> {
        std::iter::successors(Some(self), Self::halved).collect()
    }

    /// The next smaller copy, unless this has only one texel.
    pub fn halved(&self) -> Option<Self> {
        if self.width.max(self.height) == 1 {
            return None;
        }
        let [width, height] = [self.width, self.height].map(|side| (side / 2).max(1));
        let texels = self.rgba.as_chunks::<4>().0;
        let row = |y: usize| &texels[y.min(self.height as usize - 1) * self.width as usize..][..self.width as usize];
        let mut rgba = vec![0; 4 * width as usize * height as usize];
        for (y, own) in rgba.as_chunks_mut().0.chunks_exact_mut(width as usize).enumerate() {
            match (row(2 * y), row(2 * y + 1)) {
                (&[upper], &[lower]) => halve_rows(own, &[upper; 2], &[lower; 2]),
                (upper, lower) => halve_rows(own, upper, lower),
            }
        }
        Some(Self { width, height, rgba })
    }
}

/// A texel is handled as one number, and one channel at a time, so that the compiler takes eight texels in each step.
#[multiversion(targets("x86_64+avx2"))]
fn halve_rows(halved: &mut [[u8; 4]], upper: &[[u8; 4]], lower: &[[u8; 4]]) {
    // Adding 2²³ leaves the rounded number in the lowest bits, which is much quicker than a cast.
    let rounded = |value: f32| (value + 8_388_608.0).to_bits() & 255;
    for ((own, &[a, b]), &[c, d]) in halved.iter_mut().zip(upper.as_chunks().0).zip(lower.as_chunks().0) {
        let [a, b, c, d] = [u32::from_le_bytes(a), u32::from_le_bytes(b), u32::from_le_bytes(c), u32::from_le_bytes(d)];
        let part = |texel: u32, shift: u32| (texel >> shift & 255) as i32 as f32;
        let colour = |shift: u32| {
            let [a, b, c, d] = [part(a, shift), part(b, shift), part(c, shift), part(d, shift)];
            rounded((a * a + b * b + c * c + d * d).sqrt() / 2.0) << shift
        };
        let opacity = rounded((part(a, 24) + part(b, 24) + part(c, 24) + part(d, 24)) / 4.0) << 24;
        *own = (colour(0) | colour(8) | colour(16) | opacity).to_le_bytes();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_smaller_copy_keeps_the_light_and_the_mean_opacity() {
        let column = Mip { width: 1, height: 2, rgba: vec![0, 30, 255, 0, 200, 40, 255, 200] };
        // √(200² / 2) is 141.4, and √((30² + 40²) / 2) is 35.4.
        assert_eq!(column.halved().unwrap().rgba, [141, 35, 255, 100]);
    }

    #[test]
    fn each_texel_of_a_wide_copy_comes_from_its_own_block() {
        let part = |x: u32, y: u32, channel: u32| ((x * 37 + y * 101 + channel * 59) % 256) as u8;
        let rgba = (0..4 * 43 * 5).map(|at| part(at / 4 % 43, at / 4 / 43, at % 4)).collect();
        let halved = Mip { width: 43, height: 5, rgba }.halved().unwrap();
        assert_eq!((halved.width, halved.height), (21, 2));
        for (at, &own) in (0..).zip(&halved.rgba) {
            let (x, y, power) = (at / 4 % 21 * 2, at / 4 / 21 * 2, if at % 4 == 3 { 1.0 } else { 2.0 });
            let block = [0, 1, 2, 3].map(|corner| f64::from(part(x + corner % 2, y + corner / 2, at % 4)).powf(power));
            assert!((f64::from(own) - (block.iter().sum::<f64>() / 4.0).powf(1.0 / power)).abs() <= 0.5, "{at}");
        }
    }
}
