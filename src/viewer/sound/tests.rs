//! Tests of playing and measuring sounds that the tests generate.

use std::f64::consts::TAU;

use super::*;
use crate::viewer::testing::near;

/// The same noise in every run, from −1 to 1.
fn noise(nth: u64) -> f64 {
    let mixed = [30, 27, 31]
        .into_iter()
        .fold(nth + 1, |bits, shift| (bits ^ (bits >> shift)).wrapping_mul(0xBF58_476D_1CE4_E5B9));
    (mixed >> 11) as f64 / (1_u64 << 52) as f64 - 1.0
}

/// `level_at` gives the sound from −1 to 1, from a time and a value of noise.
fn sound(sample_rate: u32, seconds: f64, level_at: impl Fn(f64, f64) -> f64) -> Sound {
    let mut builder = SoundBuilder::new(sample_rate, io::Cursor::new(Vec::new()));
    let sample = |nth: u64| [(level_at(nth as f64 / f64::from(sample_rate), noise(nth)) * 30_000.0).round() as i16; 2];
    builder.push(&Vec::from_iter((0..(seconds * f64::from(sample_rate)) as u64).map(sample))).unwrap();
    builder.finish().unwrap()
}

/// A kick and a snare in turns, a hi-hat on each half beat, and a held note.
fn drums(tempo: f64, first_seconds: f64) -> impl Fn(f64, f64) -> f64 {
    move |time, noise| {
        let beats = (time - first_seconds) * tempo / 60.0;
        let [since_beat, since_half] = [1.0, 0.5].map(|length| beats % length * 60.0 / tempo);
        let kick = (TAU * 60.0 * since_beat).sin() * (-since_beat * 20.0).exp() * 0.6;
        let snare = (noise * 0.35 + (TAU * 190.0 * since_beat).sin() * 0.3) * (-since_beat * 25.0).exp();
        let hat = noise * (-since_half * 90.0).exp() * 0.06;
        let held = (TAU * 330.0 * time).sin() * 0.05;
        if beats < 0.0 { 0.0 } else { held + hat + if beats % 2.0 < 1.0 { kick } else { snare } }
    }
}

#[test]
fn the_beat_of_drums_is_found_to_within_half_a_percent_and_30_ms() {
    for (sample_rate, tempo, first) in
        [(8000, 72.0, 0.4), (22_050, 97.3, 0.0), (44_100, 128.0, 1.73), (16_000, 174.0, 0.21)]
    {
        let beat = sound(sample_rate, 12.0, drums(tempo, first)).beat.unwrap();
        near(beat.beats_per_minute, tempo, tempo * 0.005);
        near(beat.first_seconds, first, 0.03);
    }
}

#[test]
fn silence_noise_a_held_note_and_knocks_at_random_times_have_no_beat() {
    let knocks: Vec<_> = (0..60).map(|nth| 10.0 + 10.0 * noise(nth + 7_000_000)).collect();
    let knocking = |time: f64, noise: f64| {
        let since = knocks.iter().map(|knock| time - knock).filter(|&since| since >= 0.0).fold(1.0, f64::min);
        noise * (-since * 60.0).exp()
    };
    let all: [&dyn Fn(f64, f64) -> f64; 4] =
        [&|_, _| 0.0, &|_, noise| noise, &|time, _| (TAU * 440.0 * time).sin(), &knocking];
    assert_eq!(all.map(|level_at| sound(8000, 20.0, level_at).beat), [None; 4]);
}

#[test]
fn a_sound_plays_at_any_speed_and_is_silent_outside_itself() {
    // Sample n is 3 n.
    let ramp = sound(10_000, 1.0, |time, _| time);
    let left = |from_seconds, step_seconds, volume| {
        let mut out = [[0; 2]; 3];
        ramp.play(from_seconds, step_seconds, volume, &mut out);
        out.map(|sample| sample[0])
    };
    assert_eq!(left(0.5, 1e-4, 1.0), [15_000, 15_003, 15_006]);
    assert_eq!(left(0.5, -2e-4, 0.5), [7500, 7497, 7494]);
    assert_eq!(left(0.0, 1e-4 / 3.0, 1.0), [0, 1, 2]);
    assert_eq!([left(0.9999, 1e-4, 1.0), left(-1e300, 1e-4, 1.0)], [[29_997, 0, 0], [0; 3]]);
    assert_eq!([[0.0, 1.0], [-2.0, -1.0], [1.1, 9.0]].map(|seconds| ramp.loudness(seconds)), [1.0, 0.0, 0.0]);
    near(ramp.loudness([0.49, 0.5]).into(), 0.5, 0.02);
}
