//! Sound files: reading them, finding their beat, and putting them into videos.

use serde_json::json;

use super::video::tool;
use super::{Folder, is_near, is_refused};

pub const SAMPLE_RATE: u32 = 22_050;

impl Folder {
    /// Writes a mono WAV file, whose level from −1 to 1 at each time is given by `level_at`.
    pub fn write_wav(&self, name: &str, seconds: f64, level_at: impl Fn(f64) -> f64) {
        let count = (seconds * f64::from(SAMPLE_RATE)) as u32;
        let words = |words: &[u32]| words.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<_>>();
        let format = words(&[16, 0x0001_0001, SAMPLE_RATE, 2 * SAMPLE_RATE, 0x0010_0002]);
        let mut file =
            [&b"RIFF"[..], &words(&[36 + 2 * count]), b"WAVEfmt ", &format, b"data", &words(&[2 * count])].concat();
        file.extend(
            (0..count)
                .flat_map(|nth| ((level_at(f64::from(nth) / f64::from(SAMPLE_RATE)) * 32_000.0) as i16).to_le_bytes()),
        );
        std::fs::write(self.0.path().join(name), file).unwrap();
    }
}

/// A short knock, `seconds` after it began.
fn knock(seconds: f64) -> f64 {
    if seconds < 0.0 { 0.0 } else { (seconds * 3000.0).sin() * (-seconds * 40.0).exp() * 0.8 }
}

#[test]
fn each_kind_of_file_gives_the_same_duration_and_beat() {
    let folder = Folder::new();
    folder.write_wav("a.wav", 8.0, |time| knock((time - 0.35) % 0.6));
    for file in ["a.wav", "a.ogg", "a.mp3", "a.flac", "six.wav"] {
        if file != "a.wav" {
            tool(
                &folder,
                "ffmpeg",
                &format!(
                    "-v error -i a.wav {} {file}",
                    if file == "six.wav" { "-ac 6 -ar 48000 -c:a pcm_s24le" } else { "" }
                ),
            );
        }
        let info = folder.json(&format!("info {file} --format json"));
        assert_eq!((&info["kind"], &info["issues"]), (&json!("sound"), &json!([])), "{file}");
        is_near(&info["duration"], 8.0, 0.03);
        is_near(&info["beatsPerMinute"], 100.0, 0.5);
        is_near(&info["firstBeatSeconds"], 0.35, 0.03);
    }
    folder.write_wav("hum.wav", 4.0, |time| (time * 700.0).sin());
    let info = folder.json("info hum.wav --format json");
    assert!(info["beatsPerMinute"].is_null());
    assert!(info["firstBeatSeconds"].is_null());
}

#[test]
fn a_missing_or_damaged_sound_only_warns() {
    let folder = Folder::new();
    folder.write("bad.ogg", "OggS\0\0\0 and nothing more");
    is_refused(&mut folder.command("info bad.ogg"), &["bad.ogg", "it is damaged"]);
    for (file, code) in [("bad.ogg", "BadSound"), ("gone.ogg", "MissingResource")] {
        folder.write("p.flyrail", &json!({"paths": ["line.json"], "sound": {"file": file}}).to_string());
        for command in [
            "sample p.flyrail --at 0",
            "check p.flyrail",
            "render p.flyrail --size 32x18 --frames 2 --quality draft -o a.mp4",
        ] {
            let told = folder.told(command);
            assert!(told.contains(code), "{command}: {told}");
            assert!(told.contains(file), "{command}: {told}");
        }
    }
}

#[test]
fn a_sound_that_cannot_be_read_is_refused_by_the_name_of_its_format() {
    let folder = Folder::new();
    folder.write_wav("a.wav", 0.5, knock);
    for (options, file, name) in [
        ("", "a.opus", "Opus"),
        ("", "a.m4a", "M4A"),
        ("-write_id3v2 1", "a.aac", "AAC"),
        ("", "a.aiff", "AIFF"),
        ("", "a.caf", "CAF"),
        ("", "a.w64", "W64"),
        ("", "a.wma", "WMA"),
        ("", "a.mp2", "MP2"),
        ("", "a.webm", "WebM"),
        ("-c:a mp3", "packed.wav", "MPEG audio inside a WAV"),
    ] {
        tool(&folder, "ffmpeg", &format!("-v error -i a.wav {options} {file}"));
        is_refused(&mut folder.command(&format!("info {file}")), &[file, name, "ffmpeg -i"]);
        // The content decides, whatever the extension is.
        std::fs::rename(folder.0.path().join(file), folder.0.path().join("renamed.mp3")).unwrap();
        folder.write("p.flyrail", &json!({"paths": ["line.json"], "sound": {"file": "renamed.mp3"}}).to_string());
        let told = folder.told("sample p.flyrail --at 0");
        assert!(told.contains(name), "{told}");
    }
}

#[test]
fn a_video_has_the_sound_of_a_later_link_of_a_chained_ogg() {
    let folder = Folder::new();
    folder.write_wav("silence.wav", 1.0, |_| 0.0);
    folder.write_wav("knock.wav", 1.0, |time| knock(time - 0.5));
    let links = ["silence.wav -ar 44100", "knock.wav"]
        .map(|link| tool(&folder, "ffmpeg", &format!("-v error -i {link} -f ogg -")));
    std::fs::write(folder.0.path().join("a.ogg"), links.concat()).unwrap();
    folder.run("render line.json a.ogg --size 32x18 --quality draft --fps 10 -o a.mp4");
    let bytes = tool(&folder, "ffmpeg", "-v error -i a.mp4 -ac 1 -ar 10000 -f s16le -");
    let begins = bytes.as_chunks().0.iter().position(|&sample| i16::from_le_bytes(sample).abs() > 3000).unwrap();
    is_near(&json!(begins as f64 / 10_000.0), 1.5, 0.01);
}

#[test]
fn a_video_has_the_sound_in_step_with_its_picture() {
    let folder = Folder::new();
    folder.write_wav("a.wav", 1.5, |time| knock(time - 1.0));
    folder.write(
        "p.flyrail",
        &json!({"paths": ["line.json"], "sound": {"file": "a.wav", "startSeconds": 0.25, "volume": 0.5}}).to_string(),
    );
    for (file, range, expected) in
        [("a.mp4", "", 1.25), ("b.mp4", "--range 10:20", 0.25), ("a.webm", "--range 5:20", 0.75)]
    {
        folder.run(&format!("render p.flyrail --size 32x18 --quality draft --fps 10 {range} -o {file}"));
        let bytes = tool(&folder, "ffmpeg", &format!("-v error -i {file} -ac 1 -ar 10000 -f s16le -"));
        let levels: Vec<_> =
            bytes.as_chunks().0.iter().map(|&sample| f64::from(i16::from_le_bytes(sample)) / 32_000.0).collect();
        let begins = levels.iter().position(|level| level.abs() > 0.1).unwrap() as f64 / 10_000.0;
        let loudest = levels.iter().fold(0.0, |most, level| level.abs().max(most));
        assert!((begins - expected).abs() < 0.01, "{file}: {begins} s, {loudest}");
        assert!((loudest - 0.4).abs() < 0.06, "{file}: {begins} s, {loudest}");
    }
}
