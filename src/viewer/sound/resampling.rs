//! Reads a sound between its samples, for a device with another rate and for playback at another speed.
//!
//! Each value is the sum of the samples around its place, weighted by one of `rubato`'s windowed sinc filters. It
//! depends only on that place, so blocks join without a seam and a seek needs no state. Where the steps are longer than
//! a sample, the filter also takes out the frequencies that the result could not hold.

use std::sync::OnceLock;

use rubato::WindowFunction;
use rubato::interpolation::get_nearest_times_2;
use rubato::sinc_interpolator::{AnyInterpolator, SincInterpolator, make_interpolator};

/// The samples that a filter spans at the usual speed, and at most.
const TAPS: [f64; 2] = [64.0, 256.0];
/// A filter is tabulated for this many places between two samples, and the two nearest are blended.
const PLACES: usize = 128;
/// Steps are rounded up to an eighth of an octave, so that a few filters serve for steps of up to 16 samples.
const FILTERS_PER_OCTAVE: f64 = 8.0;
static FILTERS: [OnceLock<AnyInterpolator<f32>>; 33] = [const { OnceLock::new() }; 33];

pub struct Filter(&'static AnyInterpolator<f32>);

impl Filter {
    /// `step` is the distance in samples between the places that will be read.
    pub fn for_step(step: f64) -> Self {
        let index = ((step.abs().log2() * FILTERS_PER_OCTAVE).ceil() as usize).min(FILTERS.len() - 1);
        Self(FILTERS[index].get_or_init(|| {
            let step = (index as f64 / FILTERS_PER_OCTAVE).exp2();
            let taps = (TAPS[0] * step).min(TAPS[1]) as usize;
            make_interpolator(taps, step.recip(), Some(0.9), PLACES, WindowFunction::BlackmanHarris2)
        }))
    }

    /// How many samples there must be on each side of a place that is read.
    pub fn margin(&self) -> usize {
        self.0.nbr_points() / 2 + 4
    }

    /// The level at `place`, which is an index into `wave`.
    pub fn level_at(&self, wave: &[f32], place: f64) -> f64 {
        let start = place - (self.0.nbr_points() / 2) as f64 + 1.0 - 1.0 / PLACES as f64;
        let mut nearest = [(0, 0); 2];
        get_nearest_times_2(start, PLACES as isize, &mut nearest);
        let [before, after] =
            nearest.map(|(index, row)| self.0.get_sinc_interpolated(wave, index as usize, row as usize));
        crate::math::lerp(before.into(), after.into(), (start * PLACES as f64).fract())
    }
}
