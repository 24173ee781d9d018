//! Tests of the samples that are read from sounds that the tests write. `ffmpeg` compresses them.

use std::f64::consts::{FRAC_1_SQRT_2, TAU};
use std::process::Command;

use super::*;
use crate::viewer::math::TimeSpan;
use crate::viewer::sound::Stereo;
use crate::viewer::testing::near;

/// A 16-bit WAV that does not name its speakers. `level_at` gives a level from −1 to 1, from a channel and a time.
fn wav(sample_rate: u32, channels: u32, seconds: f64, level_at: impl Fn(u32, f64) -> f64) -> Vec<u8> {
    let count = (seconds * f64::from(sample_rate)) as u32 * channels;
    let words = |words: &[u32]| words.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<_>>();
    let format = words(&[16, channels << 16 | 1, sample_rate, 2 * channels * sample_rate, 16 << 16 | (2 * channels)]);
    let sample =
        |nth: u32| (level_at(nth % channels, f64::from(nth / channels) / f64::from(sample_rate)) * 32_767.0) as i16;
    let samples = Vec::from_iter((0..count).flat_map(|nth| sample(nth).to_le_bytes()));
    [&b"RIFF"[..], &words(&[36 + 2 * count]), b"WAVEfmt ", &format, b"data", &words(&[2 * count]), &samples].concat()
}

fn level_of_tone(time: f64) -> f64 {
    0.5 * (TAU * 440.0 * time).sin()
}

/// Two seconds of a tone. That is a whole number of waves, so two of them join smoothly.
fn tone(sample_rate: u32, channels: u32) -> Vec<u8> {
    wav(sample_rate, channels, 2.0, |_, time| level_of_tone(time))
}

/// `options` end with the name of the file to write.
fn encoded(wav: &[u8], options: &str) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("in.wav"), wav).unwrap();
    let mut ffmpeg = Command::new("ffmpeg");
    ffmpeg.args(["-v", "error", "-i", "in.wav"]).args(options.split_whitespace()).current_dir(&folder);
    assert!(ffmpeg.status().expect("ffmpeg is missing").success(), "{options}");
    std::fs::read(folder.path().join(options.rsplit(' ').next().unwrap())).unwrap()
}

fn track_of(bytes: &[u8]) -> Soundtrack {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    let mut track = Soundtrack::new(file.path().to_owned());
    read(&mut track, true, &Progress::default());
    track
}

#[track_caller]
fn sound_of(bytes: &[u8]) -> Arc<Sound> {
    let track = track_of(bytes);
    assert_eq!(track.warning, None);
    track.sound.unwrap()
}

fn samples(sound: &Sound, [from, to]: [f64; 2]) -> Vec<Stereo> {
    let rate = f64::from(sound.sample_rate);
    let mut samples = vec![[0; 2]; ((to - from) * rate) as usize];
    sound.play(from, rate.recip(), 1.0, &mut samples);
    samples
}

/// The largest difference between `sound` and the tone, between two times.
fn error_from_tone(sound: &Sound, seconds: [f64; 2]) -> f64 {
    let error = |(nth, sample): (u32, Stereo)| {
        (f64::from(sample[0]) / 32_767.0 - level_of_tone(seconds[0] + f64::from(nth) / f64::from(sound.sample_rate)))
            .abs()
    };
    (0..).zip(samples(sound, seconds)).map(error).fold(0.0, f64::max)
}

fn with(mut bytes: Vec<u8>, place: usize, new: &[u8]) -> Vec<u8> {
    bytes[place..place + new.len()].copy_from_slice(new);
    bytes
}

#[test]
fn a_wav_has_all_its_samples_and_none_of_its_tags_whatever_size_it_states() {
    for size in [32_000_u32, 0, 4000, 4001, 0x7FFF_F000, u32::MAX] {
        let sized = with(with(tone(8000, 1), 40, &size.to_le_bytes()), 4, &size.saturating_add(36).to_le_bytes());
        for tags in [&b""[..], b"LIST\x0E\0\0\0INFOINAM\x02\0\0\0a\0id3 \x01\0\0\0x"] {
            assert_eq!(sound_of(&[&sized, tags].concat()).duration_seconds(), 2.0, "{size}, {tags:?}");
        }
    }
}

#[test]
fn rf64_and_compressed_wavs_are_played() {
    let rf64 = sound_of(&encoded(&tone(8000, 2), "-rf64 always a.wav"));
    assert_eq!(rf64.duration_seconds(), 2.0);
    near(error_from_tone(&rf64, [0.0, 2.0]), 0.0, 1e-4);
    for codec in ["pcm_u8", "pcm_f32le", "pcm_mulaw", "adpcm_ms", "adpcm_ima_wav"] {
        near(
            error_from_tone(&sound_of(&encoded(&tone(22_050, 1), &format!("-c:a {codec} a.wav"))), [0.1, 2.0]),
            0.0,
            0.03,
        );
    }
}

#[test]
fn an_mp3_with_a_variable_rate_and_no_header_is_played_to_its_end() {
    // The start takes far more bytes a second than the rest, so a guess from it would be too short.
    let busy_start =
        wav(44_100, 1, 4.0, |_, time| if time < 0.5 { (time * time * 1e9).sin() * 0.5 } else { level_of_tone(time) });
    let sound = sound_of(&encoded(&busy_start, "-q:a 2 -write_xing 0 a.mp3"));
    // Without a header, the encoder's delay and its padding are not known. They come to at most two frames.
    near(sound.duration_seconds(), 4.03, 0.03);
    assert!(sound.loudness(TimeSpan::new(3.9, 4.0)) > 0.5);
}

#[test]
fn an_mp3_is_played_without_a_gap_whatever_length_its_header_states() {
    let mp3 = encoded(&tone(44_100, 2), "-q:a 2 a.mp3");
    assert_eq!(sound_of(&mp3).duration_seconds(), 2.0);
    let count_place = mp3.windows(4).position(|bytes| bytes == b"Xing").unwrap() + 8;
    for frame_count in [0_u32, 1, 30, 5000] {
        let sound = sound_of(&with(mp3.clone(), count_place, &frame_count.to_be_bytes()));
        near(sound.duration_seconds(), 2.0, 0.03);
        near(error_from_tone(&sound, [0.05, 1.95]), 0.0, 0.03);
    }
}

#[test]
fn files_that_are_joined_play_one_after_the_other_at_their_own_pitch() {
    for name in ["a.mp3", "a.ogg", "a.flac", "a.wav"] {
        let [low, high] = [tone(22_050, 1), tone(48_000, 2)].map(|wav| encoded(&wav, &format!("-q:a 4 {name}")));
        for parts in [[&high[..], &high], [&low, &high], [&high, &low]] {
            let sound = sound_of(&parts.concat());
            assert_eq!(sound.sample_rate, 48_000, "{name}");
            assert_eq!(sound.duration_seconds(), 4.0, "{name}");
            near(error_from_tone(&sound, [0.1, 1.9]), 0.0, 0.05);
            near(error_from_tone(&sound, [2.1, 3.9]), 0.0, 0.05);
        }
    }
}

#[test]
fn joined_mp3s_without_headers_may_differ_in_their_rates() {
    let parts = [tone(44_100, 2), tone(32_000, 1)].map(|wav| encoded(&wav, "-write_xing 0 a.mp3"));
    near(sound_of(&parts.concat()).duration_seconds(), 4.07, 0.07);
}

#[test]
fn a_flac_has_all_its_samples_whatever_total_it_states() {
    let flac = encoded(&tone(8000, 1), "a.flac");
    for total in [16_000_u32, 0, 5000] {
        assert_eq!(sound_of(&with(flac.clone(), 22, &total.to_be_bytes())).duration_seconds(), 2.0, "{total}");
    }
    assert_eq!(track_of(&with(flac.clone(), 22, &90_000_u32.to_be_bytes())).end_seconds(), 2.0);
    assert_eq!(sound_of(&[&flac[..], b"TAG", &[b' '; 125]].concat()).duration_seconds(), 2.0);
}

#[test]
fn a_sound_that_cannot_be_read_to_its_end_plays_its_start_and_says_why() {
    let with_opus = ["a.ogg", "a.opus"].map(|name| encoded(&tone(8000, 1), name)).concat();
    for (bytes, seconds, words) in [(&tone(8000, 1)[..16_044], 1.0, "cut short"), (&with_opus, 2.0, "Opus")] {
        let track = track_of(bytes);
        assert_eq!(track.end_seconds(), seconds);
        let message = track.warning.unwrap().message;
        assert!(message.contains(words), "{message}");
    }
}

#[test]
fn what_follows_a_damaged_stretch_stays_in_time() {
    for options in ["-page_duration 100000 a.ogg", "a.flac"] {
        let bytes = encoded(&wav(44_100, 2, 6.0, |_, time| level_of_tone(time)), options);
        let middle = bytes.len() / 2;
        let track = track_of(&with(bytes, middle, &[0x55; 40]));
        assert!(track.warning.unwrap().message.contains("damaged"), "{options}");
        near(error_from_tone(&track.sound.unwrap(), [5.0, 5.9]), 0.0, 0.05);
    }
}

#[test]
fn too_many_changes_of_rate_are_refused() {
    let joined = |count: u32| Vec::from_iter((0..count).flat_map(|nth| wav(1000 + nth % 2, 1, 0.01, |_, _| 0.0)));
    assert_eq!(track_of(&joined(101)).warning, None);
    assert!(track_of(&joined(102)).warning.unwrap().message.contains("over 100 times"));
}

/// Checks what each channel adds to the left and the right. Each has the tone for a fifth of a second, in turn.
#[track_caller]
fn check_downmix(expected: &[[f64; 2]], encode: impl Fn(Vec<u8>) -> Vec<u8>) {
    let in_turn = |channel: u32, time: f64| if (time * 5.0) as u32 == channel { level_of_tone(time) } else { 0.0 };
    let sound = sound_of(&encode(wav(22_050, expected.len() as u32, expected.len() as f64 / 5.0, in_turn)));
    for (channel, gains) in expected.iter().enumerate() {
        let heard = samples(&sound, [0.05, 0.15].map(|time| time + channel as f64 / 5.0));
        for side in [0, 1] {
            let power = heard.iter().map(|sample| (f64::from(sample[side]) / 32_767.0).powi(2)).sum::<f64>();
            near((2.0 * power / heard.len() as f64).sqrt() / 0.5, gains[side], 0.03);
        }
    }
}

#[test]
fn each_layout_gets_the_standard_downmix_in_each_format() {
    let [left, right, centre, bass] = [[1.0, 0.0], [0.0, 1.0], [FRAC_1_SQRT_2; 2], [0.0; 2]];
    let [left_surround, right_surround, back] = [[FRAC_1_SQRT_2, 0.0], [0.0, FRAC_1_SQRT_2], [0.5; 2]];
    let layouts: [(&str, bool, &[[f64; 2]]); 8] = [
        ("3.0", true, &[left, right, centre]),
        ("quad", true, &[left, right, left_surround, right_surround]),
        ("5.0", true, &[left, right, centre, left_surround, right_surround]),
        ("5.1", true, &[left, right, centre, bass, left_surround, right_surround]),
        ("6.1", true, &[left, right, centre, bass, back, left_surround, right_surround]),
        ("7.1", true, &[left, right, centre, bass, left_surround, right_surround, left_surround, right_surround]),
        ("2.1", false, &[left, right, bass]),
        ("4.0", false, &[left, right, centre, back]),
    ];
    for (layout, is_usual, expected) in layouts {
        let order = Vec::from_iter((0..expected.len()).map(|channel| channel.to_string())).join("|");
        // Vorbis, and a WAV that names no speakers, have only the usual layouts.
        for name in ["a.wav", "a.flac"].into_iter().chain(is_usual.then_some("a.ogg")) {
            check_downmix(expected, |wav| encoded(&wav, &format!("-af channelmap={order}:{layout} {name}")));
        }
        if is_usual {
            check_downmix(expected, |wav| wav);
        }
    }
}

#[test]
fn a_downmix_that_would_clip_is_made_just_soft_enough() {
    // Each side adds up to 2.41 times the tone, whose level is a half.
    let sound = sound_of(&tone(8000, 6));
    for (nth, sample) in (0..).zip(samples(&sound, [0.0, 0.1])) {
        near(f64::from(sample[0]) / 32_767.0, 2.0 * level_of_tone(f64::from(nth) / 8000.0), 1e-3);
    }
}
