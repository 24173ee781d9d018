//! Measures how strongly notes begin at each time.
//!
//! The method is spectral flux. Short, overlapping windows of the sound are split into bands of frequency, and the
//! rises in the bands' loudness are added up. A drum makes several bands rise at once, while a held note makes none
//! rise. The windows start where the sound does, so silence in front of it changes nothing but the times.

use std::sync::Arc;

use realfft::num_complex::Complex;
use realfft::{RealFftPlanner, RealToComplex};

use super::Stereo;

/// Higher frequencies add nothing, so samples are averaged down to about this rate.
const RATE: f64 = 22_050.0;
/// A window lasts at least this long. A new one starts at each quarter of that.
const WINDOW_SECONDS: f64 = 0.02;
/// Samples up to this size count as silence. That is 66 dB below the largest, and covers dither.
const SILENT: u16 = 16;

pub struct Onsets {
    /// The flux of each window.
    pub strengths: Vec<f32>,
    /// The amplitude of each window.
    pub amplitudes: Vec<f32>,
    /// How long the silence before the first window lasts.
    pub silent_seconds: f64,
    pub step_seconds: f64,
    /// The mean loudness of a window, in the unit of `strengths`.
    pub loudness: f32,
}

impl Onsets {
    /// When a note begins whose flux is highest at this index, counted from the end of the silence. That is when it has
    /// got about halfway into the window, and the first window ends after one step.
    pub fn seconds(&self, index: f64) -> f64 {
        (index - 1.0) * self.step_seconds
    }
}

pub struct OnsetFinder {
    sample_rate: f64,
    /// How many samples were silent at the start, and whether any other has come since.
    silent_count: usize,
    has_begun: bool,
    /// How many samples are averaged into one, and the sum and count so far.
    averaged: usize,
    partial: (f32, usize),
    /// The averaged samples that the next window starts with.
    waiting: Vec<f32>,
    taper: Vec<f32>,
    transform: Arc<dyn RealToComplex<f32>>,
    spectrum: Vec<Complex<f32>>,
    /// The first bin of each band, and the end of the last.
    edges: Vec<usize>,
    /// The bands of the last two windows.
    earlier: [Vec<f32>; 2],
    onsets: Onsets,
}

impl OnsetFinder {
    pub fn new(sample_rate: u32) -> Self {
        let averaged = (f64::from(sample_rate) / RATE).round().max(1.0);
        let rate = f64::from(sample_rate) / averaged;
        let size = ((rate * WINDOW_SECONDS) as usize).next_power_of_two().max(16);
        let transform = RealFftPlanner::new().plan_fft_forward(size);
        let edges: Vec<_> =
            std::iter::successors(Some(1), |&bin| (bin < size / 2).then(|| (bin * 3 / 2 + 1).min(size / 2))).collect();
        Self {
            sample_rate: sample_rate.into(),
            silent_count: 0,
            has_begun: false,
            averaged: averaged as usize,
            partial: (0.0, 0),
            waiting: vec![0.0; size * 3 / 4],
            taper: (0..size).map(|nth| (std::f32::consts::PI * nth as f32 / size as f32).sin().powi(2)).collect(),
            spectrum: transform.make_output_vec(),
            transform,
            earlier: [(); 2].map(|()| vec![0.0; edges.len() - 1]),
            edges,
            onsets: Onsets {
                strengths: Vec::new(),
                amplitudes: Vec::new(),
                silent_seconds: 0.0,
                step_seconds: size as f64 / 4.0 / rate,
                loudness: 0.0,
            },
        }
    }

    pub fn push(&mut self, samples: &[Stereo]) {
        let is_silent = |sample: &&Stereo| !self.has_begun && sample.iter().all(|side| side.unsigned_abs() <= SILENT);
        let (silent, samples) = samples.split_at(samples.iter().take_while(is_silent).count());
        self.silent_count += silent.len();
        self.has_begun |= !samples.is_empty();
        for &[left, right] in samples {
            self.partial = (self.partial.0 + f32::from(left) + f32::from(right), self.partial.1 + 1);
            if self.partial.1 == self.averaged {
                self.waiting.push(std::mem::take(&mut self.partial).0);
                if self.waiting.len() == self.taper.len() {
                    self.measure_window();
                }
            }
        }
    }

    fn measure_window(&mut self) {
        let mut window: Vec<_> = self.waiting.iter().zip(&self.taper).map(|(sample, taper)| sample * taper).collect();
        // This fails only for buffers of the wrong length.
        _ = self.transform.process(&mut window, &mut self.spectrum);
        // The fourth root of the energy is nearer to how loud a band sounds than the energy is.
        let loudness = |&[first, end]: &[usize; 2]| {
            self.spectrum[first..end].iter().map(Complex::norm_sqr).sum::<f32>().sqrt().sqrt()
        };
        let bands: Vec<_> = self.edges.array_windows().map(loudness).collect();
        self.onsets
            .strengths
            .push(bands.iter().zip(&self.earlier[0]).map(|(now, before)| (now - before).max(0.0)).sum());
        self.onsets.amplitudes.push(bands.iter().map(|band| band.powi(4)).sum::<f32>().sqrt());
        self.onsets.loudness += bands.iter().sum::<f32>();
        self.earlier = [std::mem::take(&mut self.earlier[1]), bands];
        self.waiting.drain(..self.taper.len() / 4);
    }

    pub fn finish(self) -> Onsets {
        Onsets {
            silent_seconds: self.silent_count as f64 / self.sample_rate,
            loudness: self.onsets.loudness / self.onsets.strengths.len().max(1) as f32,
            ..self.onsets
        }
    }
}
