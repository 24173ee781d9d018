//! How loud a sound is over time, at several scales, so that it can be drawn quickly at any zoom.

use super::Stereo;

/// The samples in one block of the finest scale.
const BLOCK: usize = 128;
/// The blocks of one scale that make a block of the next.
const FAN: usize = 8;

/// The finest scale has the root mean square of each block. Each coarser one has the largest of the blocks below it.
pub struct Waveform {
    scales: Vec<Vec<u16>>,
}

impl Waveform {
    /// The loudest block between two samples, as a share of the loudest of all.
    pub fn loudness(&self, [from, to]: [f64; 2]) -> f32 {
        let blocks = ((to - from) / BLOCK as f64) as usize;
        let scale = ((blocks / 2).max(1).ilog(FAN) as usize).min(self.scales.len() - 1);
        let length = (BLOCK * FAN.pow(scale as u32)) as f64;
        let own = &self.scales[scale];
        let [first, end] = [(from / length).floor(), (to / length).ceil()].map(|block| (block as usize).min(own.len()));
        let most = |blocks: &[u16]| f32::from(blocks.iter().copied().max().unwrap_or(0));
        most(&own[first.min(end)..end]) / most(&self.scales[self.scales.len() - 1]).max(1.0)
    }
}

#[derive(Default)]
pub struct WaveformBuilder {
    blocks: Vec<u16>,
    /// The sum of the squares in the block that is being filled, and how many samples that has so far.
    squares: i64,
    count: usize,
}

impl WaveformBuilder {
    pub fn push(&mut self, samples: &[Stereo]) {
        for &[left, right] in samples {
            self.squares += i64::from(left).pow(2) + i64::from(right).pow(2);
            self.count += 1;
            if self.count == BLOCK {
                self.blocks.push((self.squares / (2 * BLOCK as i64)).isqrt() as u16);
                (self.squares, self.count) = (0, 0);
            }
        }
    }

    pub fn finish(self) -> Waveform {
        let coarser = |finer: &Vec<u16>| {
            (finer.len() > 1).then(|| finer.chunks(FAN).filter_map(|blocks| blocks.iter().copied().max()).collect())
        };
        Waveform { scales: std::iter::successors(Some(self.blocks), coarser).collect() }
    }
}
