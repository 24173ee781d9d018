use flyrail::DVec3;
use flyrail::camera::{AspectConstraint, BlendFunction, CameraMode, Rotator};
use flyrail::diagnostic::Code;
use flyrail::split::SplitDirection::{Auto, Grid, Horizontal, Vertical};
use flyrail::split::{OffsetSpace, Player, Screen, Split, SplitConfig, SplitEvaluation, SplitScreen};

use crate::{codes, near, near3, path_of};

pub fn split_of(players: usize, change: impl FnOnce(&mut Split)) -> Split {
    let mut split = Split::new(SplitConfig::default(), (1..=players).map(|n| Player::new(format!("P{n}"))).collect());
    change(&mut split);
    split
}

fn resolved(players: usize, change: impl FnOnce(&mut Split)) -> SplitEvaluation {
    split_of(players, change).evaluate(None, 0.0, Screen::default()).unwrap()
}

fn pixels(split: &SplitEvaluation) -> Vec<[u32; 4]> {
    split.views.iter().map(|view| view.pixels.to_array()).collect()
}

fn base(split: &mut Split) -> &mut CameraMode {
    split.players[1].base_camera_mode.get_or_insert(CameraMode::new("chase"))
}

#[test]
fn each_direction_lays_out_its_views() {
    let halves = vec![[0, 0, 960, 1080], [960, 0, 960, 1080]];
    let quarters = [[0, 0, 960, 540], [960, 0, 960, 540], [0, 540, 960, 540], [960, 540, 960, 540]];
    for (direction, in_use, columns, rows, views) in [
        (Auto, Vertical, 2, 1, halves.clone()),
        (Grid, Grid, 2, 1, halves),
        (Auto, Grid, 2, 2, quarters[..3].to_vec()),
        (Auto, Grid, 2, 2, quarters.to_vec()),
        (Horizontal, Horizontal, 1, 3, vec![[0, 0, 1920, 360], [0, 360, 1920, 360], [0, 720, 1920, 360]]),
        (Vertical, Vertical, 3, 1, vec![[0, 0, 640, 1080], [640, 0, 640, 1080], [1280, 0, 640, 1080]]),
    ] {
        let split = resolved(views.len(), |split| split.config.direction = direction);
        assert_eq!((split.requested_direction, split.resolved_direction), (direction, in_use));
        assert_eq!((split.columns, split.rows, split.padded, pixels(&split)), (columns, rows, false, views));
        assert_eq!(split.issues, []);
    }
}

#[test]
fn an_edge_on_half_a_pixel_rounds_up_once() {
    let split = split_of(2, |_| ()).evaluate(None, 0.0, Screen::new(101, 7)).unwrap();
    assert_eq!(pixels(&split), [[0, 0, 51, 7], [51, 0, 50, 7]]);
    let speck = split_of(4, |_| ()).evaluate(None, 0.0, Screen::new(1, 1)).unwrap();
    speck.views.iter().for_each(|view| near(view.lens.horizontal_fov, 58.7155, 1e-4));
}

#[test]
fn a_view_is_neither_stretched_nor_zoomed() {
    use AspectConstraint::{MaintainX, MaintainY, MajorAxis};
    for (direction, constraint, across, down) in [
        (Vertical, MaintainY, 53.13, 58.72),
        (Vertical, MaintainX, 90.0, 96.73),
        (Vertical, MajorAxis, 53.13, 58.72),
        (Horizontal, MaintainY, 126.87, 58.72),
        (Horizontal, MaintainX, 90.0, 31.42),
        (Horizontal, MajorAxis, 90.0, 31.42),
    ] {
        let lens =
            resolved(2, |split| (split.config.direction, split.config.aspect_constraint) = (direction, constraint))
                .views[1]
                .lens;
        near(lens.horizontal_fov, across, 0.005);
        near(lens.vertical_fov, down, 0.005);
    }
}

#[test]
fn padding_is_a_share_of_the_whole_screen_on_every_side() {
    let split = resolved(2, |split| split.config.safe_zone_padding = 0.05);
    assert_eq!(pixels(&split), [[96, 54, 768, 972], [1056, 54, 768, 972]]);
    assert_eq!((split.padded, codes(&split.issues)), (true, vec![Code::ViewportPadded]));
    near(split.views[1].viewport.min.x, 0.55, 1e-15);
}

#[test]
fn the_count_is_clamped_to_the_range_and_then_to_the_active_players() {
    for (players, requested, count, warns) in [
        (4, Some(2), 2, false),
        (4, Some(1), 2, true),
        (4, Some(9), 4, true),
        (3, Some(4), 3, false),
        (5, None, 4, true),
    ] {
        let split = resolved(players, |split| split.config.requested_player_count = requested);
        assert_eq!((split.player_count(), codes(&split.issues) == [Code::PlayerCountClamped]), (count, warns));
    }
    let split = resolved(3, |split| split.players[0].active = false);
    assert_eq!(
        split.views.iter().map(|view| (&*view.player_id, view.player_index)).collect::<Vec<_>>(),
        [("P2", 1), ("P3", 2)]
    );
}

#[test]
fn a_custom_fov_replaces_the_base_and_the_multiplier() {
    let settings = |split: &mut Split| {
        base(split).fov = 80.0;
        split.players.iter_mut().for_each(|player| (player.fov_multiplier, player.custom_fov) = (1.25, 50.0));
        (split.players[2].use_custom_fov, split.players[3].fov_multiplier) = (true, 3.0);
    };
    let fovs = |split: &SplitEvaluation| split.views.iter().map(|view| view.mode.fov).collect::<Vec<_>>();
    let on = resolved(4, settings);
    assert_eq!((fovs(&on), codes(&on.issues)), (vec![112.5, 100.0, 50.0, 170.0], vec![Code::CameraSettingsClamped]));
    let off = resolved(4, |split| {
        settings(split);
        (split.config.use_per_player_camera_settings, split.players[0].fov_multiplier) = (false, -1.0);
    });
    assert_eq!((fovs(&off), off.issues), (vec![90.0, 80.0, 90.0, 90.0], vec![]));
}

#[test]
fn riders_follow_the_path_ahead_and_offset() {
    let path = path_of(&[(0.0, [0.0; 3]), (10.0, [100.0, 0.0, 0.0])], |rail| {
        (rail.config.use_cubic_spline, rail.config.default_fov) = (false, 70.0);
        rail.points.iter_mut().for_each(|point| point.rotation.yaw = 90.0);
    });
    let path = path.with_scale(2.0).unwrap();
    for (is_per_player, first, second) in
        [(true, [21.0, 2.0, 3.0], [78.0, 1.0, 3.0]), (false, [20.0, 0.0, 0.0], [80.0, 0.0, 0.0])]
    {
        let split = split_of(2, |split| {
            split.config.use_per_player_camera_settings = is_per_player;
            split.players.iter_mut().for_each(|player| player.camera_offset = DVec3::new(1.0, 2.0, 3.0));
            (split.players[1].offset_space, split.players[1].time_offset_seconds) = (OffsetSpace::Camera, 3.0);
        });
        let views = split.evaluate(Some(&path), 1.0, Screen::default()).unwrap().views;
        near3(views[0].mode.location, first);
        near3(views[1].mode.location, second);
        assert_eq!((&*views[1].mode.id, &*views[1].mode.mode_type, views[1].mode.fov), ("P2", "Custom", 70.0));
    }
}

#[test]
fn a_players_mode_keeps_all_of_its_base_but_location_fov_and_blend() {
    let mut expected = CameraMode::new("chase");
    (expected.mode_type, expected.rotation) = ("Follow".to_owned(), Rotator::new(-10.0, 200.0, 5.0));
    (expected.blend_function, expected.blend_seconds, expected.priority) = (BlendFunction::EaseOut, 9.0, 3);
    (expected.allow_look_input, expected.allow_move_input, expected.cinematic) = (true, true, true);
    let split = resolved(2, |split| {
        *base(split) = expected.clone();
        (split.config.blend_seconds, split.players[1].fov_multiplier, split.players[1].camera_offset) =
            (0.5, 0.5, DVec3::Z);
    });
    (expected.blend_seconds, expected.fov, expected.location) = (0.5, 45.0, DVec3::Z);
    assert_eq!(split.views[1].mode, expected);
}

#[test]
fn each_fault_blocks_under_its_code_and_names_its_field() {
    type Fault = (fn(&mut Split), Code, &'static str);
    let faults: [Fault; 14] = [
        (|split| split.players[0].active = false, Code::TooFewPlayers, "this has 1"),
        (|split| split.players.clear(), Code::TooFewPlayers, "this has 0"),
        (|split| split.players[1].id = "P1".to_owned(), Code::DuplicatePlayerId, "players[1].playerId"),
        (|split| base(split).id.clear(), Code::InvalidCameraMode, "players[1].baseCameraMode.modeId"),
        (|split| base(split).mode_type.clear(), Code::InvalidCameraMode, "modeType"),
        (|split| base(split).blend_seconds = -1.0, Code::InvalidCameraMode, "blendSeconds"),
        (|split| base(split).rotation.yaw = f64::NAN, Code::InvalidCameraMode, "rotation.yaw"),
        (|split| split.players[0].camera_offset.x = f64::INFINITY, Code::InvalidCameraMode, "cameraOffset.x"),
        (|split| base(split).fov = 0.0, Code::InvalidFov, "baseCameraMode.fov"),
        (|split| split.players[0].fov_multiplier = 0.0, Code::InvalidFov, "players[0].fovMultiplier"),
        (
            |split| (split.players[0].use_custom_fov, split.players[0].custom_fov) = (true, -5.0),
            Code::InvalidFov,
            "customFov",
        ),
        (|split| split.config.blend_seconds = -0.1, Code::InvalidConfig, "blendSeconds"),
        (|split| split.config.safe_zone_padding = -0.1, Code::InvalidConfig, "safeZonePadding"),
        (|split| split.config.safe_zone_padding = 0.25, Code::InvalidConfig, "leaves no picture"),
    ];
    for (fault, code, field) in faults {
        let issues = split_of(2, fault).evaluate(None, 0.0, Screen::default()).unwrap_err().issues;
        assert_eq!(codes(&issues), [code]);
        assert!(issues[0].message.contains(field), "{}", issues[0].message);
    }
}

#[test]
fn a_value_that_is_not_in_use_blocks_nothing() {
    let split = resolved(3, |split| {
        split.players[0].custom_fov = 0.0;
        (base(split).fov, split.players[1].use_custom_fov, split.players[1].fov_multiplier) = (0.0, true, 0.0);
        (split.players[2].active, split.players[2].fov_multiplier) = (false, -1.0);
    });
    assert_eq!((split.player_count(), split.issues), (2, vec![]));
}

#[test]
fn a_checked_split_is_sampled_without_allocating() {
    let path = path_of(&[(0.0, [0.0; 3]), (4.0, [400.0, 0.0, 0.0])], |rail| rail.config.use_cubic_spline = false);
    let split = split_of(3, |split| {
        split.config.safe_zone_padding = 0.1;
        (split.players[0].time_offset_seconds, split.players[0].fov_multiplier) = (1.0, 3.0);
        base(split).location.z = 50.0;
        split.players[2].camera_offset.y = 30.0;
    });
    let checked = SplitScreen::new(split).unwrap();
    for (time, x) in [(2.0, 200.0), (f64::NAN, 0.0)] {
        let mut views = Vec::with_capacity(3);
        let counted =
            allocation_counter::measure(|| views.extend(checked.sample(Some(&path), time, Screen::new(1000, 500))));
        assert_eq!(counted.count_total, 0);
        assert_eq!(
            Vec::from_iter(views.iter().map(|view| (
                view.pixels.to_array(),
                view.location.round().to_array(),
                view.fov
            ))),
            [
                ([100, 50, 300, 150], [x + 100.0, 0.0, 0.0], 170.0),
                ([600, 50, 300, 150], [0.0, 0.0, 50.0], 90.0),
                ([100, 300, 300, 150], [x, 30.0, 0.0], 90.0),
            ]
        );
    }
    assert_eq!(codes(checked.issues()), [Code::ViewportPadded]);
}

#[test]
fn a_split_with_an_error_does_not_pass_its_checks() {
    assert_eq!(codes(&SplitScreen::new(split_of(1, |_| ())).unwrap_err().issues), [Code::TooFewPlayers]);
}
