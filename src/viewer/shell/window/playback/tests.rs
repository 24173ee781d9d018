//! Tests of playback on a simulated device, with a simulated clock.

use super::*;
use crate::viewer::editor::{Command, Edit};
use crate::viewer::sound::SoundBuilder;
use crate::viewer::testing::{self, near};

const SAMPLE_RATE: u32 = 1000;
const FRAME_SECONDS: f64 = 0.02;

/// It starts after `start_seconds`. It then takes a block every `block_seconds`, which is heard `latency_seconds`
/// later.
#[derive(Clone, Copy)]
struct Device {
    start_seconds: f64,
    block_seconds: f64,
    latency_seconds: f64,
}

const SLOW: Device = Device { start_seconds: 0.0, block_seconds: FRAME_SECONDS, latency_seconds: 1.0 };

/// An editor that plays a sound whose samples are their own times in milliseconds.
fn playing_editor() -> Editor {
    let mut editor = testing::editor(&[r#"{"points": [{"location": [0, 0, 0], "timeSeconds": 0},
        {"location": [9, 0, 0], "timeSeconds": 30}]}"#]);
    let mut sound = SoundBuilder::new(SAMPLE_RATE, std::io::Cursor::new(Vec::new()));
    sound.push(&Vec::from_iter((0..30_000).map(|nth| [nth; 2]))).unwrap();
    let track = Soundtrack { sound: Some(Arc::new(sound.finish().unwrap())), ..Soundtrack::new("ramp.wav".into()) };
    editor.apply(Edit::SetSound(Some(track.into())));
    editor.apply(Command::TogglePlay);
    editor
}

/// Plays for 8 seconds. `act` is given the wall clock's time in each frame. Returns how long each stop of the picture
/// lasted, and by how much the picture is ahead of the sound at the end.
fn play(device: Device, act: impl Fn(f64, &mut Editor)) -> (Vec<f64>, f64) {
    let (mut editor, mut playback, start) = (playing_editor(), Playback::default(), Instant::now());
    let (speaker, report) = Speaker::played_by_test();
    let mut fill = None;
    let open = |_, own| {
        fill = Some(own);
        speaker
    };
    playback.follow_on(open, &editor, start);
    let (mut fill, mut stream, mut are_stopped) = (fill.unwrap(), Vec::new(), Vec::new());
    let sent = |stream: &[Stereo]| stream.len() as f64 / f64::from(SAMPLE_RATE);
    for frame in 1..=400 {
        let seconds = f64::from(frame) * FRAME_SECONDS;
        let now = start + Duration::from_secs_f64(seconds);
        while device.start_seconds + sent(&stream) <= seconds {
            let mut block = vec![[0; 2]; (device.block_seconds * f64::from(SAMPLE_RATE)) as usize];
            fill(&mut block, SAMPLE_RATE);
            stream.extend(block);
            report(seconds - device.start_seconds - device.latency_seconds, sent(&stream), now);
        }
        let before = editor.playhead().time.seconds();
        playback.advance(&mut editor, FRAME_SECONDS, now);
        are_stopped.push(editor.playhead().time.seconds() == before);
        act(seconds, &mut editor);
        playback.follow_on(|_, _| panic!("the device is opened again"), &editor, now);
    }
    let heard = stream[((8.0 - device.start_seconds - device.latency_seconds) * f64::from(SAMPLE_RATE)) as usize];
    let stops = are_stopped.chunk_by(|a, b| a == b).filter(|run| run[0]).map(|run| run.len() as f64 * FRAME_SECONDS);
    (stops.collect(), editor.playhead().time.seconds() - f64::from(heard[0]) / 1000.0)
}

#[track_caller]
fn check_waits_once(device: Device, wait_seconds: f64, act: impl Fn(f64, &mut Editor)) {
    let (stops, lead_seconds) = play(device, act);
    assert_eq!(stops.len(), 1, "{stops:?}");
    near(stops[0], wait_seconds, 2.5 * FRAME_SECONDS);
    near(lead_seconds, 0.0, 0.005);
}

#[test]
fn the_picture_waits_once_for_any_latency_and_then_keeps_step() {
    for latency_seconds in [0.07, 0.45, 1.0, 2.5] {
        check_waits_once(Device { latency_seconds, ..SLOW }, latency_seconds, |_, _| {});
    }
    check_waits_once(Device { latency_seconds: 3.5, ..SLOW }, LONGEST_LATENCY_SECONDS, |_, _| {});
}

#[test]
fn the_picture_moves_on_between_the_reports_of_a_device_with_long_blocks() {
    check_waits_once(Device { block_seconds: 0.5, ..SLOW }, 1.0, |_, _| {});
}

#[test]
fn a_device_that_starts_late_joins_the_picture_without_stopping_it() {
    check_waits_once(Device { start_seconds: 1.5, ..SLOW }, PATIENCE_SECONDS, |_, _| {});
}

#[test]
fn a_change_during_playback_does_not_stop_the_picture() {
    check_waits_once(SLOW, 1.0, |seconds, editor| {
        editor.apply(Command::SetRate(if seconds < 3.0 { 1.0 } else { 2.0 }))
    });
}

#[test]
fn a_paused_device_stays_open_until_its_last_sound_has_been_heard() {
    let (mut editor, mut playback, start) = (playing_editor(), Playback::default(), Instant::now());
    let (speaker, report) = Speaker::played_by_test();
    playback.follow_on(|_, _| speaker, &editor, start);
    report(-2.0, 0.0, start);
    editor.apply(Command::Pause);
    playback.follow(&editor, start);
    assert!(playback.upkeep(start + Duration::from_secs(1)).is_some());
    assert_eq!(playback.upkeep(start + Duration::from_secs(4)), None);
}
