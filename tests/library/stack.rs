//! Camera stacks: who wins, cuts, and blends.

use std::sync::Arc;

use flyrail::camera::{BlendFunction, CameraMode};
use flyrail::stack::{Clip, SharedPath, Stack, View};
use proptest::prelude::*;

use super::*;

/// A camera that starts at `x`, and moves along X at `speed` for 10 s.
fn moving(x: f64, speed: f64) -> SharedPath {
    Arc::new(path_of(&[(0.0, [x, 0.0, 0.0]), (10.0, [x + 10.0 * speed, 0.0, 0.0])], |rail| {
        rail.config.use_cubic_spline = false
    }))
}

fn clip(start: f64, change: impl FnOnce(&mut Clip)) -> Clip {
    let mut clip = Clip::new("clip", start);
    change(&mut clip);
    clip
}

fn lasting(start: f64, seconds: f64) -> Clip {
    clip(start, |clip| clip.duration_seconds = Some(seconds))
}

fn blending(start: f64, seconds: f64) -> Clip {
    clip(start, |clip| clip.blend_seconds = Some(seconds))
}

fn gameplay(x: f64, blend_seconds: f64) -> CameraMode {
    let mut mode = CameraMode::new("gameplay");
    (mode.location.x, mode.blend_seconds) = (x, blend_seconds);
    mode
}

fn shown<const N: usize>(stack: &Stack, times: [f64; N]) -> [(Option<usize>, f64); N] {
    times.map(|time| stack.sample(time)).map(|sample| (sample.clip, (sample.view.location.x * 1e6).round() / 1e6))
}

#[test]
fn an_interrupted_blend_keeps_running_underneath_the_new_one() {
    let clips = [
        (blending(0.0, 9.0), moving(0.0, 100.0)),
        (blending(2.0, 2.0), moving(2000.0, 0.0)),
        (blending(3.0, 2.0), moving(-1000.0, 0.0)),
    ];
    let stack = Stack::new(clips.into(), None).unwrap();
    // At 3.5 s, the second blend is a quarter of the way from 350 + 0.75 × (2000 − 350) to −1000.
    assert_eq!(
        shown(&stack, [1.0, 2.5, 3.5, 5.0]),
        [(Some(0), 100.0), (Some(1), 687.5), (Some(2), 940.625), (Some(2), -1000.0)]
    );
    assert_eq!((stack.sample(3.5).blend, stack.duration_seconds()), (0.25, 13.0));
}

#[test]
fn the_highest_priority_wins_and_then_the_later_start_and_the_later_clip() {
    let high = clip(1.0, |clip| (clip.priority, clip.duration_seconds) = (1, Some(2.0)));
    let clips = [lasting(2.0, 4.0), lasting(2.0, 2.0), high, lasting(0.0, 9.0)];
    let stack = Stack::new(clips.map(|clip| (clip, moving(0.0, 0.0))).into(), None).unwrap();
    assert_eq!([0.5, 1.0, 2.5, 3.0, 4.0, 6.0].map(|time| stack.sample(time).clip), [3, 2, 2, 1, 0, 3].map(Some));
}

#[test]
fn without_gameplay_the_first_pose_holds_and_the_last_winner_plays_on() {
    let slow = clip(2.0, |clip| (clip.from_seconds, clip.play_rate, clip.duration_seconds) = (1.0, 0.5, Some(2.0)));
    let clips = vec![(slow, moving(0.0, 100.0)), (clip(8.0, |clip| clip.from_seconds = 6.0), moving(5000.0, 0.0))];
    let stack = Stack::new(clips, None).unwrap();
    assert_eq!(
        shown(&stack, [0.0, 3.0, 6.0, 8.0]),
        [(Some(0), 100.0), (Some(0), 150.0), (Some(0), 300.0), (Some(1), 5000.0)]
    );
    assert_eq!(stack.duration_seconds(), 12.0);
}

#[test]
fn the_view_blends_from_gameplay_and_back_while_the_clip_moves_on() {
    let own = clip(0.0, |clip| {
        (clip.blend_seconds, clip.blend_function, clip.duration_seconds) = (Some(4.0), BlendFunction::Cubic, Some(6.0))
    });
    let clips = vec![(own, moving(0.0, 100.0))];
    let mut mode = gameplay(-100.0, 2.0);
    let stack = Stack::new(clips.clone(), Some(&mode)).unwrap();
    // A quarter of the way through, a cubic blend has the weight 5/32.
    assert_eq!(
        shown(&stack, [0.0, 1.0, 7.0, 8.0]),
        [(Some(0), -100.0), (Some(0), -68.75), (None, 300.0), (None, -100.0)]
    );
    assert_eq!(stack.duration_seconds(), 8.0);

    let walking = Stack::with_moving_gameplay(clips.clone(), &mode, |time| View::of(&gameplay(time, 0.0))).unwrap();
    assert_eq!(shown(&walking, [7.0, 9.0]), [(None, 353.5), (None, 9.0)]);
    mode.active = false;
    assert_eq!(shown(&Stack::new(clips, Some(&mode)).unwrap(), [0.0, 7.0]), [(Some(0), 0.0), (Some(0), 700.0)]);
}

#[test]
fn an_angle_keeps_to_the_way_that_was_shorter_when_the_blend_started() {
    let turning = |from: f64, to: f64| -> SharedPath {
        Arc::new(path_of(&[(0.0, [0.0; 3]), (2.0, [0.0; 3])], |rail| {
            (rail.points[0].rotation.yaw, rail.points[1].rotation.yaw) = (from, to)
        }))
    };
    let stack =
        Stack::new(vec![(lasting(0.0, 9.0), turning(0.0, 0.0)), (blending(1.0, 2.0), turning(170.0, -110.0))], None)
            .unwrap();
    // Halfway, the incoming yaw has gone on to 210°, which is −150°.
    near(stack.sample(2.0).view.rotation.yaw, 105.0, 1e-9);
}

#[test]
fn clips_that_meet_leave_no_gap_when_their_sum_is_rounded() {
    let clips = vec![(lasting(0.7, 0.1), moving(0.0, 0.0)), (blending(0.8, 1.0), moving(100.0, 0.0))];
    assert_eq!(shown(&Stack::new(clips, Some(&gameplay(9000.0, 0.0))).unwrap(), [1.3]), [(Some(1), 50.0)]);
}

#[test]
fn a_clip_that_cannot_be_played_is_refused_by_its_key() {
    let broken = [
        (lasting(0.0, 0.0), "durationSeconds"),
        (lasting(-1.0, 1.0), "startSeconds"),
        (lasting(0.0, f64::INFINITY), "the limit is 86400 s"),
        (clip(0.0, |clip| clip.play_rate = -1.0), "playRate"),
        (clip(0.0, |clip| clip.from_seconds = 10.0), "its path ends at 10 s"),
        (blending(0.0, f64::NAN), "blendSeconds"),
    ];
    for (clip, words) in broken {
        let issues = Stack::new(vec![(clip, moving(0.0, 0.0))], None).unwrap_err().issues;
        assert!(codes(&issues) == [Code::InvalidClip], "{issues:?}");
        assert!(issues[0].message.contains(words), "{issues:?}");
    }
    let nested = (0..40).map(|nth| (blending(f64::from(nth) / 10.0, 100.0), moving(0.0, 0.0)));
    assert_eq!(codes(&Stack::new(nested.collect(), None).unwrap_err().issues), [Code::LimitExceeded]);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: proptest::test_runner::RngSeed::Fixed(7), failure_persistence: None, ..Default::default() })]

    /// The rules, followed one eighth of a second at a time. Clip n stands at x = 100 n.
    #[test]
    fn a_stack_agrees_with_playing_it_tick_by_tick(all in prop::collection::vec((0..40_u8, 1..24_u8, 0..3_i32, 0..16_u8), 1..8)) {
        let seconds = |ticks: u8| f64::from(ticks) / 8.0;
        let own = |&(start, length, priority, blend): &(u8, u8, i32, u8)| {
            clip(seconds(start), |clip| (clip.duration_seconds, clip.priority, clip.blend_seconds) = (Some(seconds(length)), priority, Some(seconds(blend))))
        };
        let clips = all.iter().enumerate().map(|(nth, entry)| (own(entry), moving(100.0 * nth as f64, 0.0)));
        let stack = Stack::new(clips.collect(), Some(&gameplay(-500.0, 1.0))).unwrap();
        let mut blends: Vec<(u8, Option<usize>)> = Vec::new();
        for tick in 0..80 {
            let active = (0..all.len()).filter(|&nth| (all[nth].0..all[nth].0 + all[nth].1).contains(&tick));
            let winner = active.max_by_key(|&nth| (all[nth].2, all[nth].0, nth));
            if winner != blends.last().and_then(|last| last.1) {
                blends.push((tick, winner));
            }
            let x = blends.iter().fold(-500.0, |from, &(start, winner)| {
                let (to, length) = winner.map_or((-500.0, 8), |nth| (100.0 * nth as f64, all[nth].3));
                from + (to - from) * if tick - start >= length { 1.0 } else { f64::from(tick - start) / f64::from(length) }
            });
            let sample = stack.sample(seconds(tick));
            prop_assert!(sample.clip == winner, "{tick}: {sample:?}, {x}");
prop_assert!((sample.view.location.x - x).abs() < 1e-9, "{tick}: {sample:?}, {x}");
        }
    }
}
