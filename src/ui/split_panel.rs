//! The inspector's Split tab.

use egui::{Button, ComboBox, RichText, Ui};

use super::widgets::{self, choice, heading, number, row};
use super::{Requests, split_diagram, theme};
use crate::camera::{MAX_FOV, MIN_FOV};
use crate::diagnostic::shortened;
use crate::editor::{Command, Display, Editor};
use crate::frame::palette;
use crate::split::{MAX_PLAYERS, MAX_SIDE, MIN_PLAYERS, Player, PlayerView, Screen, Split};

/// Only four players can have a view, so no list needs more than these.
pub const MOST_PLAYERS: usize = 16;

const SCREENS: [(&str, Screen); 7] = [
    ("4:3", Screen::new(1440, 1080)),
    ("16:10", Screen::new(1920, 1200)),
    ("16:9", Screen::new(1920, 1080)),
    ("16:9", Screen::new(1280, 720)),
    ("16:9", Screen::new(3840, 2160)),
    ("21:9", Screen::new(3440, 1440)),
    ("32:9", Screen::new(5120, 1440)),
];

pub fn show(ui: &mut Ui, editor: &Editor, shown_player: &mut usize, requests: &mut Requests) {
    let current = &editor.document.split().content;
    let (views, issues) = match editor.document.evaluate_split(editor.playhead.time_seconds, editor.display.screen) {
        Ok(evaluation) => (evaluation.views, evaluation.issues),
        Err(blocked) => (Vec::new(), blocked.issues),
    };
    ui.add_space(4.0);
    split_diagram::show(ui, editor.display, &views, shown_player);
    let mut display = editor.display;
    screen(ui, &mut display);
    if display != editor.display {
        requests.edit(Command::SetDisplay(display));
    }

    let mut split = current.clone();
    player_count(ui, current, views.len(), requests);
    settings(ui, &mut split);
    player_tabs(ui, current, &views, shown_player);
    if let Some(shown) = split.players.get_mut(*shown_player) {
        let has_path = editor.document.path().is_some();
        ui.push_id(*shown_player, |ui| player(ui, shown, current.config.use_per_player_camera_settings, has_path));
    }
    if split != *current {
        requests.edit(Command::SetSplit(split));
    }
    if !issues.is_empty() {
        heading(ui, "Issues");
        widgets::issues(ui, &issues);
    }
}

fn screen(ui: &mut Ui, display: &mut Display) {
    row(ui, "Screen", "The players' screen, in pixels. It is for this preview, and is not saved", |ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        let known = SCREENS.iter().find(|(_, screen)| *screen == display.screen);
        ComboBox::from_id_salt("shape").width(64.0).selected_text(known.map_or("Other", |known| known.0)).show_ui(
            ui,
            |ui| {
                for (shape, screen) in SCREENS {
                    ui.selectable_value(
                        &mut display.screen,
                        screen,
                        format!("{shape}  {}×{}", screen.width, screen.height),
                    );
                }
            },
        );
        for (name, side) in [("Screen width", &mut display.screen.width), ("Screen height", &mut display.screen.height)]
        {
            let mut pixels = f64::from(*side);
            number(ui, &mut pixels, 1.0..=f64::from(MAX_SIDE), 4.0, "").accessible_name(name);
            *side = pixels.round() as u32;
        }
    });
    row(ui, "Guides", "What a television is sure to show: 93% for action, and 90% for titles", |ui| {
        ui.checkbox(&mut display.safe_areas, "Safe areas")
    });
}

fn player_count(ui: &mut Ui, split: &Split, views: usize, requests: &mut Requests) {
    row(ui, "Players", "How many views are asked for. Only active players get one", |ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        let requested = split.requested_player_count().clamp(MIN_PLAYERS as i32, MAX_PLAYERS as i32) as usize;
        for count in MIN_PLAYERS..=MAX_PLAYERS {
            let button =
                ui.add(Button::new(count.to_string()).selected(count == requested).min_size([28.0, 0.0].into()));
            if button.accessible_name(format!("{count} players")).clicked() {
                requests.edit(Command::SetPlayerCount(count));
            }
        }
        if (1..requested).contains(&views) {
            ui.weak(format!(" {views} are active"));
        }
    });
}

fn settings(ui: &mut Ui, split: &mut Split) {
    let config = &mut split.config;
    let help = "Horizontal stacks the views, and Vertical sets them side by side. Auto is Vertical for two, else Grid";
    row(ui, "Direction", help, |ui| choice(ui, &mut config.direction));
    let help = "What a view that is not 16:9 keeps: its vertical angle (Y), its horizontal angle (X), or that of its longer side";
    row(ui, "Aspect", help, |ui| choice(ui, &mut config.aspect_constraint));
    row(ui, "Padding", "The share of the whole screen that each side of each view gives up", |ui| {
        let mut percent = config.safe_zone_padding * 100.0;
        number(ui, &mut percent, 0.0..=50.0, 0.05, "%");
        if percent != config.safe_zone_padding * 100.0 {
            // Dividing by 100 would save 0.7% as 0.006999999999999999.
            config.safe_zone_padding = (percent * 1e6).round() / 1e8;
        }
        ui.add_space(10.0);
        ui.weak("Blend").on_hover_text("The blend time that each player's camera mode carries to the game");
        number(ui, &mut config.blend_seconds, 0.0..=1e9, 0.01, " s").accessible_name("Blend");
    });
    row(ui, "Per player", "When this is off, every offset, custom FOV and multiplier is ignored", |ui| {
        ui.checkbox(&mut config.use_per_player_camera_settings, "Use camera settings")
    });
}

fn player_tabs(ui: &mut Ui, split: &Split, views: &[PlayerView], shown: &mut usize) {
    ui.separator();
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        for (index, player) in split.players.iter().enumerate().take(MOST_PLAYERS) {
            let has_view = views.iter().any(|view| view.player_index == index);
            let colour = if has_view { theme::colour(palette::player(index)) } else { theme::FAINT };
            let name = shortened(&player.id, 7);
            let button = Button::new(RichText::new(&name).color(if *shown == index { theme::TEXT } else { colour }))
                .selected(*shown == index);
            if ui.add(button.min_size([64.0, 0.0].into())).accessible_name(format!("Settings of {name}")).clicked() {
                *shown = index;
            }
        }
    });
}

fn player(ui: &mut Ui, player: &mut Player, is_per_player: bool, has_path: bool) {
    let camera = match &player.base_camera_mode {
        Some(mode) => format!("own {} camera", shortened(&mode.mode_type, 10)),
        None if has_path => "rides the path".to_owned(),
        None => "no path to ride".to_owned(),
    };
    row(ui, "Player", "", |ui| {
        ui.checkbox(&mut player.active, "Active");
        ui.weak(camera);
    });
    ui.add_enabled_ui(player.base_camera_mode.is_none(), |ui| {
        row(ui, "Time offset", "How far ahead this player rides the path", |ui| {
            number(ui, &mut player.time_offset_seconds, -1e9..=1e9, 0.02, " s")
        });
    });
    ui.add_enabled_ui(is_per_player, |ui| {
        row(ui, "Offset, cm", "X, Y and Z in world axes; forward, right and up in the camera's", |ui| {
            ui.spacing_mut().item_spacing.x = 3.0;
            for (axis, name) in ["Offset X", "Offset Y", "Offset Z"].into_iter().enumerate() {
                let speed = 1.0 + player.camera_offset[axis].abs() * 0.01;
                number(ui, &mut player.camera_offset[axis], -1e12..=1e12, speed, "")
                    .accessible_name(name)
                    .on_hover_text(name);
            }
        });
        row(ui, "Offset axes", "", |ui| choice(ui, &mut player.offset_space));
        row(ui, "Custom FOV", "It replaces both the camera's FOV and the multiplier", |ui| {
            ui.checkbox(&mut player.use_custom_fov, "").accessible_name("Use a custom FOV");
            ui.add_enabled_ui(player.use_custom_fov, |ui| {
                number(ui, &mut player.custom_fov, MIN_FOV..=MAX_FOV, 0.2, "°")
            });
        });
        ui.add_enabled_ui(!player.use_custom_fov, |ui| {
            row(ui, "Multiplier", "Multiplies the camera's FOV", |ui| {
                number(ui, &mut player.fov_multiplier, 0.0..=100.0, 0.005, "×")
            });
        });
    });
}
