//! `render` to a video, and a range of frames.

use std::process::Command;

use super::{Folder, is_refused};

pub fn tool(folder: &Folder, program: &str, arguments: &str) -> Vec<u8> {
    let output = Command::new(program).args(arguments.split_whitespace()).current_dir(&folder.0).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    output.stdout
}

#[test]
fn each_kind_of_video_has_the_frames_and_lasts_as_long_as_the_path() {
    let folder = Folder::new();
    let job = "render square.spl pair.json --quality draft --frames 6";
    let drawn = folder.run(&format!("{job} --size 161x91 -o -")).stdout;
    for (file, codec, pixels, size) in [
        ("a.MP4", "h264", "yuv420p", [162, 92]),
        ("a.webm", "vp9", "yuv420p", [162, 92]),
        ("new/a.gif", "gif", "bgra", [161, 91]),
    ] {
        folder.run(&format!("{job} --size 161x91 -o {file}"));
        let probed =
            tool(&folder, "ffprobe", &format!("-v error -count_frames -show_streams -show_format -of json {file}"));
        let probed: serde_json::Value = serde_json::from_slice(&probed).unwrap();
        let stream = &probed["streams"][0];
        let texts = ["codec_name", "pix_fmt", "nb_read_frames"].map(|key| stream[key].as_str().unwrap());
        assert_eq!(
            (texts, [&stream["width"], &stream["height"]].map(|side| side.as_i64().unwrap())),
            ([codec, pixels, "6"], size)
        );
        if codec != "gif" {
            let tags = ["color_space", "color_primaries", "color_transfer"].map(|key| stream[key].as_str());
            assert_eq!(tags, ["bt709", "bt709", "iec61966-2-1"].map(Some), "{file}");
        }
        let seconds: f64 = probed["format"]["duration"].as_str().unwrap().parse().unwrap();
        assert!((seconds - 4.0).abs() < 0.02, "{file} lasts {seconds}");

        let decoded = tool(
            &folder,
            "ffmpeg",
            &format!("-v error -i {file} -fps_mode passthrough -vf format=rgba,crop=161:91:0:0 -f rawvideo -"),
        );
        // Halving the colours of so small a picture costs about 4 of 255.
        let difference: u64 = decoded.iter().zip(&drawn).map(|(a, b)| u64::from(a.abs_diff(*b))).sum();
        assert!(decoded.len() == drawn.len(), "{file}: {difference}");
        assert!(difference < 8 * drawn.len() as u64, "{file}: {difference}");
    }
}

#[test]
fn a_range_has_the_pixels_and_the_numbers_of_the_whole_job() {
    let (folder, job) = (Folder::new(), "render square.spl --size 160x90 --frames 5");
    let raw = |options: &str| folder.run(&format!("{job} -o - {options}")).stdout;
    let (whole, frame) = (raw("--burn-in"), 160 * 90 * 4);
    assert!(raw("--burn-in --range 2:4") == whole[2 * frame..4 * frame]);
    let plain = raw("--range 0:1");
    assert!(plain[..frame / 2] == whole[..frame / 2], "the time is at the foot");
    assert!(plain != whole[..frame], "the time is at the foot");
    folder.run(&format!("{job} --range 3:9 -o out/%d.png"));
    let exists = |number| folder.0.path().join(format!("out/{number}.png")).exists();
    assert_eq!([0, 2, 3, 4, 5].map(exists), [false, false, true, true, false]);
    is_refused(&mut folder.command(&format!("{job} --range 5:9 -o -")), &["last frame, which is 4"]);
}

#[cfg(unix)]
#[test]
fn a_failure_or_an_interrupt_leaves_the_old_video_and_nothing_else() {
    use std::fs;
    use std::os::unix::fs::PermissionsExt;
    let (folder, temporary) = (Folder::new(), tempfile::tempdir().unwrap());
    folder.write("old.mp4", "old");
    let render = || {
        let mut command = folder.command("render line.json --size 64x64 --quality draft --frames 100000 -o old.mp4");
        command.env("TMPDIR", temporary.path()).env("PATH", folder.0.path());
        command
    };
    is_refused(&mut render(), &["ffmpeg", "install", ".gif"]);
    for (script, words) in [
        ("echo 'Unknown encoder' >&2; exit 1", "Unknown encoder"),
        ("kill -INT $PPID; exec /bin/cat >/dev/null", "cancelled"),
    ] {
        folder.write("ffmpeg", &format!("#!/bin/sh\n{script}\n"));
        fs::set_permissions(folder.0.path().join("ffmpeg"), fs::Permissions::from_mode(0o755)).unwrap();
        is_refused(&mut render(), &[words]);
    }
    assert_eq!(fs::read_to_string(folder.0.path().join("old.mp4")).unwrap(), "old");
    assert_eq!([&folder.0, &temporary].map(|own| fs::read_dir(own).unwrap().count()), [5, 0]);
}

#[cfg(unix)]
#[test]
fn an_ffmpeg_that_lacks_an_encoder_suggests_the_other_kind_of_video() {
    use std::os::unix::fs::PermissionsExt;
    let folder = Folder::new();
    for (file, present, words) in
        [("a.mp4", "libvpx-vp9", ["libx264", ".webm"]), ("a.webm", "libx264", ["libvpx-vp9", ".mp4"])]
    {
        // Such an ffmpeg stops at the first option that only the missing encoder knows.
        let script = format!(
            "#!/bin/sh\ncase \"$*\" in *-encoders*) echo ' V....D {present} A codec';; \
             *) echo \"Unrecognized option 'crf'.\" >&2; exit 1;; esac\n"
        );
        folder.write("ffmpeg", &script);
        std::fs::set_permissions(folder.0.path().join("ffmpeg"), std::fs::Permissions::from_mode(0o755)).unwrap();
        let mut render = folder.command(&format!("render line.json --size 32x18 --quality draft --frames 2 -o {file}"));
        is_refused(render.env("PATH", folder.0.path()), &words);
    }
}

#[test]
fn a_video_has_exactly_a_rate_that_is_a_fraction() {
    let folder = Folder::new();
    for file in ["a.mp4", "a.webm"] {
        folder.run(&format!("render line.json --size 32x18 --quality draft --fps 30000/1001 -o {file}"));
        let probe =
            format!("-v error -count_frames -show_entries stream=r_frame_rate,nb_read_frames -of csv=p=0 {file}");
        assert_eq!(String::from_utf8(tool(&folder, "ffprobe", &probe)).unwrap().trim(), "30000/1001,60");
    }
}
