//! Tests of playing and measuring sounds that the tests generate.

use std::f64::consts::TAU;

use super::*;
use crate::viewer::math::TimeSpan;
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

/// A kick on each beat from 0.208 s on, and a softer one `ahead` of each but the first, in beats.
fn pickups(tempo: f64, ahead: f64, softer: f64) -> impl Fn(f64, f64) -> f64 {
    move |time, noise| {
        let kick = |beats: f64| {
            let since = beats % 1.0 * 60.0 / tempo;
            let level = (TAU * 60.0 * since).sin() * (-since * 15.0).exp() + 0.5 * noise * (-since * 300.0).exp();
            if beats < 0.0 { 0.0 } else { 0.45 * level }
        };
        let beats = (time - 0.208) * tempo / 60.0;
        kick(beats) + softer * kick(beats - 1.0 + ahead)
    }
}

#[test]
fn the_beat_is_on_a_kick_and_not_on_a_softer_one_just_before_it() {
    for (tempo, ahead, softer) in [(116.0, 0.25, 0.7), (140.0, 0.25, 0.7), (96.0, 1.0 / 3.0, 0.8), (90.0, 0.125, 0.7)] {
        let beat = sound(22_050, 10.0, pickups(tempo, ahead, softer)).beat.unwrap();
        near(beat.beats_per_minute, tempo, 0.2);
        near(beat.first_seconds, 0.208, 0.01);
    }
}

#[test]
fn a_few_milliseconds_of_silence_or_hiss_in_front_only_move_the_beat() {
    let music = pickups(116.0, 0.25, 0.7);
    for (delay, hiss) in [(0.0013, 0.0), (0.003, 0.0), (0.026, 0.0), (0.0013, 0.002), (0.003, 0.002), (0.0045, 0.002)] {
        let beat = sound(22_050, 10.0, |time, noise| music(time - delay, noise) + hiss * noise).beat.unwrap();
        near(beat.beats_per_minute, 116.0, 0.1);
        near(beat.first_seconds - delay, 0.208, 0.005);
    }
}

/// Plays a tone in blocks, as a device does. Returns by how many decibels it is above its difference from `expected`.
fn decibels_above_error(rates: [u32; 2], speed: f64, hertz: f64, expected: impl Fn(f64) -> f64) -> f64 {
    let tone = sound(rates[0], 0.5, |time, _| (TAU * hertz * time).sin());
    let step = speed / f64::from(rates[1]);
    let mut out = [[0; 2]; 2048];
    for (nth, block) in out.chunks_mut(128).enumerate() {
        tone.play(0.25 + (128 * nth) as f64 * step, step, 1.0, block);
    }
    let error = |(nth, sample): (usize, &Stereo)| {
        (f64::from(sample[1]) / 30_000.0 - expected(0.25 + nth as f64 * step)).powi(2)
    };
    10.0 * (0.5 * out.len() as f64 / out.iter().enumerate().map(error).sum::<f64>()).log10()
}

#[test]
fn a_tone_stays_clean_at_another_rate_or_speed() {
    for (rates, speed) in [
        ([44_100, 48_000], 1.0),
        ([48_000, 44_100], 1.0),
        ([192_000, 48_000], 1.0),
        ([22_050, 96_000], 1.0),
        ([44_100, 44_100], 0.3),
        ([44_100, 48_000], -2.0),
    ] {
        let decibels = decibels_above_error(rates, speed, 5000.0, |time| (TAU * 5000.0 * time).sin());
        assert!(decibels > 70.0, "{rates:?} at {speed}: {decibels} dB");
    }
}

#[test]
fn a_tone_that_is_too_high_for_the_device_is_not_heard_as_a_lower_one() {
    let decibels = decibels_above_error([96_000, 48_000], 1.0, 30_000.0, |_| 0.0);
    assert!(decibels > 70.0, "{decibels} dB");
}

#[test]
fn blocks_that_start_halfway_between_two_samples_join_without_a_seam() {
    // Sample n is 3 n.
    let ramp = sound(10_000, 1.0, |time, _| time);
    let mut out = [[0; 2]; 4096];
    for (nth, block) in out.chunks_mut(128).enumerate() {
        ramp.play(0.10005 + nth as f64 * 0.0128, 1e-4, 1.0, block);
    }
    assert!(out.array_windows().all(|[before, after]| after[0] - before[0] == 3));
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
    assert_eq!(left(0.5, 1e-4 / 3.0, 1.0), [15_000, 15_001, 15_002]);
    assert_eq!([left(0.9999, 1e-4, 1.0), left(-1e300, 1e-4, 1.0)], [[29_997, 0, 0], [0; 3]]);
    assert_eq!(
        [[0.0, 1.0], [-2.0, -1.0], [1.1, 9.0]].map(|[from, to]| ramp.loudness(TimeSpan::new(from, to))),
        [1.0, 0.0, 0.0]
    );
    near(ramp.loudness(TimeSpan::new(0.49, 0.5)).into(), 0.5, 0.02);
}
