//! Layout rules, and players who join, leave and grow.

use flyrail::camera::AspectConstraint;
use flyrail::diagnostic::Code;
use flyrail::format::{Content, read, write_split};
use flyrail::split::SplitDirection::{Grid, Horizontal, Vertical};
use flyrail::split::ThreePlayerLayout::{FavorBottom, FavorLeft, FavorRight, FavorTop};
use flyrail::split::{LayoutRule, Screen, Split, SplitScreen, ThreePlayerLayout, WeightChange};

use crate::near;
use crate::split::split_of;

const SCREEN: Screen = Screen::new(1200, 600);

fn change(time_seconds: f64, player: &str, weight: f64, blend_seconds: f64) -> WeightChange {
    let mut change = WeightChange::new(time_seconds, player, weight);
    change.blend_seconds = Some(blend_seconds);
    change
}

fn rule(fill: impl FnOnce(&mut LayoutRule)) -> LayoutRule {
    let mut rule = LayoutRule::default();
    fill(&mut rule);
    rule
}

/// Three players, of whom the first two have viewports.
fn two_of_three(more: impl FnOnce(&mut Split)) -> Split {
    split_of(3, |split| {
        split.config.requested_player_count = Some(2);
        more(split);
    })
}

fn pixels(split: &SplitScreen, time_seconds: f64) -> Vec<[u32; 4]> {
    split.sample(None, time_seconds, SCREEN).map(|view| view.pixels.to_array()).collect()
}

#[test]
fn the_first_rule_that_holds_overrides_the_settings() {
    let layouts = vec![
        rule(|rule| (rule.players, rule.min_aspect, rule.direction) = (Some(2), Some(2.0), Some(Vertical))),
        rule(|rule| (rule.players, rule.direction, rule.fov_multiplier) = (Some(2), Some(Horizontal), Some(0.85))),
        rule(|rule| (rule.max_aspect, rule.aspect_constraint) = (Some(1.6), Some(AspectConstraint::MaintainX))),
    ];
    let on = |players: usize, screen: Screen| {
        let split = split_of(players, |split| {
            split.players[1].fov_multiplier = 2.0;
            split.layouts.clone_from(&layouts);
        });
        split.evaluate(None, 0.0, screen).unwrap()
    };
    let exactly_two_to_one = on(2, SCREEN);
    assert_eq!((exactly_two_to_one.resolved_direction, exactly_two_to_one.views[0].mode.fov), (Vertical, 90.0));
    let television = on(2, Screen::default());
    assert_eq!(television.resolved_direction, Horizontal);
    // 180° is multiplied before it is clamped to 170°.
    assert_eq!(Vec::from_iter(television.views.iter().map(|view| view.mode.fov)), [76.5, 153.0]);
    assert_eq!(on(4, Screen::new(1280, 800)).views[0].lens.horizontal_fov, 90.0);
    near(on(4, Screen::new(1440, 800)).views[0].lens.horizontal_fov, 2.0 * 1.0125_f64.atan().to_degrees(), 1e-9);
}

#[test]
fn rows_follow_their_largest_weight_and_viewports_their_own() {
    let weights = [change(0.0, "P1", 3.0, 0.0), change(0.0, "P3", 2.0, 0.0)];
    for (direction, layout, expected) in [
        (Vertical, FavorTop, [[0, 0, 600, 600], [600, 0, 200, 600], [800, 0, 400, 600]]),
        (Horizontal, FavorTop, [[0, 0, 1200, 300], [0, 300, 1200, 100], [0, 400, 1200, 200]]),
        (Grid, ThreePlayerLayout::Grid, [[0, 0, 900, 360], [900, 0, 300, 360], [0, 360, 600, 240]]),
        (Grid, FavorTop, [[0, 0, 1200, 360], [0, 360, 400, 240], [400, 360, 800, 240]]),
        (Grid, FavorBottom, [[0, 0, 900, 360], [900, 0, 300, 360], [0, 360, 1200, 240]]),
        (Grid, FavorLeft, [[0, 0, 720, 600], [720, 0, 480, 200], [720, 200, 480, 400]]),
        (Grid, FavorRight, [[0, 0, 720, 450], [0, 450, 720, 150], [720, 0, 480, 600]]),
    ] {
        let split =
            split_of(3, |split| (split.config.direction, split.config.three_player_layout) = (direction, layout));
        assert_eq!(pixels(&SplitScreen::with_changes(split, &weights).unwrap(), 0.0), expected, "{layout:?}");
    }
}

#[test]
fn padding_comes_off_afterward_and_one_player_has_the_whole_screen() {
    let split = split_of(2, |split| split.config.safe_zone_padding = 0.05);
    let split = SplitScreen::with_changes(split, &[change(1.0, "P1", 3.0, 0.0), change(2.0, "P1", 0.0, 0.0)]).unwrap();
    assert_eq!(pixels(&split, 1.0), [[60, 30, 780, 540], [960, 30, 180, 540]]);
    assert_eq!(pixels(&split, 2.0), [[0, 0, 1200, 600]]);
}

#[test]
fn a_viewport_grows_from_and_shrinks_to_the_edge_that_covers_least() {
    let changes = [change(12.0, "P3", 0.0, 2.0), change(4.0, "P3", 1.0, 1.0)];
    let grid = SplitScreen::with_changes(two_of_three(|_| ()), &changes).unwrap();
    let halves = [[0, 0, 600, 600], [600, 0, 600, 600]];
    assert_eq!([pixels(&grid, 4.0), pixels(&grid, 14.0)], [halves; 2]);
    // A quarter of the way through, the cubic curve has come 5/32 of the way, which is 47 of 300 pixels.
    assert_eq!(pixels(&grid, 4.25), [[0, 0, 600, 553], [600, 0, 600, 553], [0, 553, 600, 47]]);
    assert_eq!(pixels(&grid, 13.0), [[0, 0, 600, 450], [600, 0, 600, 450], [0, 450, 600, 150]]);

    let beside = SplitScreen::with_changes(two_of_three(|split| split.config.direction = Vertical), &changes).unwrap();
    assert_eq!(pixels(&beside, 4.5), [[0, 0, 500, 600], [500, 0, 500, 600], [1000, 0, 200, 600]]);
    let first_leaves = SplitScreen::with_changes(split_of(2, |_| ()), &[change(0.0, "P1", 0.0, 1.0)]).unwrap();
    assert_eq!(pixels(&first_leaves, 0.5), [[0, 0, 300, 600], [300, 0, 900, 600]]);
    let swap = [change(0.0, "P2", 0.0, 1.0), change(0.0, "P3", 1.0, 0.0)];
    let swapped = SplitScreen::with_changes(two_of_three(|_| ()), &swap).unwrap();
    assert_eq!(pixels(&swapped, 0.5), [[0, 0, 600, 600], [900, 0, 300, 600], [600, 0, 300, 600]]);
}

#[test]
fn a_blend_takes_the_splits_time_and_starts_from_one_that_is_still_running() {
    let split = split_of(2, |split| split.config.blend_seconds = 4.0);
    let changes = [WeightChange::new(0.0, "P1", 3.0), change(1.0, "P1", 1.0, 2.0)];
    // At 2 s the first blend has taken the edge to 750, and the second has taken that halfway back to 600.
    assert_eq!(pixels(&SplitScreen::with_changes(split, &changes).unwrap(), 2.0)[0], [0, 0, 675, 600]);
}

#[test]
fn a_rules_fov_blends_with_the_viewports() {
    let split = two_of_three(|split| {
        split.layouts = vec![rule(|rule| (rule.players, rule.fov_multiplier) = (Some(3), Some(0.8)))]
    });
    let split = SplitScreen::with_changes(split, &[change(4.0, "P3", 1.0, 1.0)]).unwrap();
    for (time, fov) in [(4.0, 90.0), (4.5, 81.0), (5.0, 72.0)] {
        split.sample(None, time, SCREEN).for_each(|view| near(view.fov, fov, 1e-9));
    }
}

#[test]
fn no_viewport_pops_and_nothing_is_allocated_however_changes_interrupt_each_other() {
    let mut seed = 24_u64;
    let mut below = |count: u64| {
        seed = seed.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (seed >> 33) % count
    };
    let mut played = 0;
    for _ in 0..150 {
        let split = split_of(5, |split| {
            split.config.requested_player_count = Some(2);
            split.config.direction = [Grid, Vertical, Horizontal][below(3) as usize];
            split.config.three_player_layout = [FavorLeft, FavorRight, FavorTop][below(3) as usize];
        });
        let mut any = |_| {
            let player = format!("P{}", 1 + below(5));
            change(below(12) as f64 / 4.0, &player, below(3) as f64, 0.5 + below(4) as f64 / 2.0)
        };
        let Ok(split) = SplitScreen::with_changes(split, &Vec::from_iter((0..7).map(&mut any))) else { continue };
        played += 1;
        let viewports = |step: u16| {
            let mut all = [None; 5];
            split
                .sample(None, f64::from(step) / 200.0, SCREEN)
                .for_each(|view| all[view.player_index] = Some(view.viewport));
            all
        };
        assert_eq!(allocation_counter::measure(|| _ = viewports(400)).count_total, 0);
        // An edge moves at most 1.5 screens in a blend's time, and so under 0.016 a step in each of the blends that
        // run.
        for step in 0..1000 {
            for pair in viewports(step).into_iter().zip(viewports(step + 1)) {
                let jump = match pair {
                    (Some(from), Some(to)) => (to.min - from.min).abs().max((to.max - from.max).abs()).max_element(),
                    (Some(only), None) | (None, Some(only)) => (only.max - only.min).min_element(),
                    (None, None) => 0.0,
                };
                assert!(jump < 0.04, "{jump} at step {step} of {split:?}");
            }
        }
    }
    assert!(played > 80, "{played}");
}

#[test]
fn a_change_that_cannot_be_played_is_named() {
    let five = ["P3", "P4", "P5"].map(|player| change(2.0, player, 1.0, 0.0));
    for (changes, words) in [
        (vec![change(0.0, "P1", 1.0, 0.0), change(1.0, "Nobody", 1.0, 0.0)], "changes[1].player is \"Nobody\""),
        (vec![change(1.0, "P1", -1.0, 0.0)], "changes[0].weight is -1"),
        (vec![change(1.0, "P1", f64::NAN, 0.0)], "changes[0].weight is NaN"),
        (vec![change(-1.0, "P1", 1.0, 0.0)], "changes[0].timeSeconds is -1"),
        (vec![change(1.0, "P1", 1.0, -2.0)], "changes[0].blendSeconds is -2"),
        (vec![change(3.0, "P1", 0.0, 0.0), change(1.0, "P2", 0.0, 0.0)], "changes[0], at 3 s, leaves no player"),
        (five.to_vec(), "changes[2], at 2 s, gives 5 players"),
        (vec![change(1.0, "P1", 100.0, 0.0)], "leaves no picture in the layout after the change at 1 s"),
        (vec![change(1.0, "P1", 1.0, 0.0); 1001], "the limit is 1000"),
        (
            Vec::from_iter((0..33).map(|time| change(time.into(), "P1", 1.0, 99.0))),
            "changes[32], at 32 s, makes over 32",
        ),
    ] {
        let split = split_of(5, |split| {
            (split.config.requested_player_count, split.config.safe_zone_padding) = (Some(2), 0.01)
        });
        let issues = SplitScreen::with_changes(split, &changes).unwrap_err().issues;
        assert!(
            issues.iter().any(|issue| issue.code == Code::InvalidChange && issue.message.contains(words)),
            "{issues:?}"
        );
    }
}

#[test]
fn a_rule_that_cannot_be_used_is_named() {
    for (bad, words) in [
        (rule(|rule| rule.players = Some(5)), "layouts[1].players is 5"),
        (rule(|rule| rule.fov_multiplier = Some(0.0)), "layouts[1].fovMultiplier is 0"),
        (rule(|rule| (rule.min_aspect, rule.max_aspect) = (Some(3.0), Some(2.0))), "layouts[1].minAspect is 3"),
        (rule(|rule| (rule.min_aspect, rule.direction) = (Some(3.0), Some(Vertical))), "layout by layouts[1]"),
    ] {
        let layouts = vec![rule(|rule| rule.players = Some(2)), bad];
        let split = split_of(4, |split| (split.config.safe_zone_padding, split.layouts) = (0.2, layouts));
        let said = SplitScreen::new(split).unwrap_err().to_string();
        assert!(said.contains(words), "{said}");
    }
}

#[test]
fn rules_are_saved_with_their_own_keys_and_an_own_key_called_layouts_stays() {
    let split_in = |text: &str| match read(text.as_bytes(), "").unwrap().content {
        Content::Split(split) => split,
        other => panic!("{other:?}"),
    };
    let ours = split_in(
        r#"{"players": [{}, {}], "layouts": [{"minAspect": 2, "threePlayerLayout": "FavorRight", "note": 7}]}"#,
    );
    assert_eq!((ours.layouts[0].min_aspect, ours.layouts[0].three_player_layout), (Some(2.0), Some(FavorRight)));
    assert_eq!(split_in(&write_split(&ours)).layouts, ours.layouts);
    assert!(write_split(&ours).contains(r#""note": 7"#));

    let theirs = split_in(r#"{"players": [{}, {}], "layouts": ["sofa", "desk"]}"#);
    assert_eq!(theirs.layouts, []);
    assert!(write_split(&theirs).contains(r#""layouts": ["sofa","desk"]"#));
}
