//! The row of playback controls.

use egui::{Align, Button, Layout, Pos2, Rect, RichText, Shape, Stroke, Ui, vec2};

use super::Timeline;
use crate::viewer::editor::{Command, Direction, Editor, MAX_RATE};
use crate::viewer::math::TimelineTime;
use crate::viewer::ui::actions::Action;
use crate::viewer::ui::request::Requests;
use crate::viewer::ui::{theme, widgets};

/// Formats a time as `mm:ss.hh`, where `hh` is hundredths of a second.
pub fn clock(time: TimelineTime) -> String {
    let hundredths = (time.seconds() * 100.0).round() as u64;
    format!("{:02}:{:02}.{:02}", hundredths / 6000, hundredths / 100 % 60, hundredths % 100)
}

pub fn show(ui: &mut Ui, editor: &Editor, timeline: &mut Timeline, requests: &mut Requests) {
    use Direction::{Back, Forward};
    let playhead = editor.playhead();
    ui.horizontal(|ui| {
        if editor.document().end() == TimelineTime::ZERO {
            ui.disable();
        }
        ui.spacing_mut().interact_size.y = 22.0;
        ui.spacing_mut().item_spacing.x = 3.0;
        for action in
            [Action::End(Back), Action::Step(Back), Action::PlayPause, Action::Step(Forward), Action::End(Forward)]
        {
            let is_main = action == Action::PlayPause;
            let button = Button::new("").selected(is_main).min_size(vec2(if is_main { 38.0 } else { 27.0 }, 22.0));
            let button = ui.add(button).accessible_name(action.name()).on_hover_text(action.tooltip(ui.ctx()));
            ui.painter().extend(icon(action, playhead.playing, button.rect.center()));
            if let Some(request) = action.request(editor).filter(|_| button.clicked()) {
                requests.ask(request);
            }
        }
        ui.spacing_mut().item_spacing.x = 8.0;
        ui.add_space(10.0);
        ui.label(RichText::new(clock(playhead.time)).monospace().size(15.0));
        ui.label(RichText::new(format!("/ {}", clock(editor.document().end()))).monospace().weak());

        let mut rate = playhead.rate;
        ui.add_space(6.0);
        ui.weak("Rate");
        let field = widgets::number(ui, &mut rate, -MAX_RATE..=MAX_RATE, 0.02, "×").accessible_name("Play rate");
        field.on_hover_text("Drag or type. A negative rate plays backward");
        if rate != playhead.rate {
            requests.edit(Command::SetRate(rate));
        }
        let mut repeat = playhead.repeat;
        if ui.checkbox(&mut repeat, "Repeat").on_hover_text("Start again at the end").changed() {
            requests.edit(Command::SetRepeat(repeat));
        }
        if ui.available_width() > 360.0 {
            let mut aids = *editor.aids();
            ui.add_space(10.0);
            ui.checkbox(&mut aids.snaps_times, "Snap")
                .on_hover_text("To markers, beats and frames. Ctrl during a drag does the opposite");
            ui.checkbox(&mut aids.ripples, "Ripple").on_hover_text(
                "A dragged point or bracket takes all later points along. Shift during a drag does the opposite",
            );
            if aids != *editor.aids() {
                requests.edit(Command::SetAids(aids));
            }
        }
        if let Some(track) = editor.document().work().settings.sound.as_ref().filter(|_| ui.available_width() > 150.0) {
            ui.add_space(10.0);
            let mut aids = *editor.aids();
            if ui.checkbox(&mut aids.is_muted, "Mute").on_hover_text("A video still gets the sound").changed() {
                requests.edit(Command::SetAids(aids));
            }
            widgets::volume(ui, track, requests);
        }
        if ui.available_width() > 190.0 {
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                let fit = ui.add_enabled(timeline.is_zoomed(), Button::new("Fit"));
                if fit
                    .on_hover_text("Show the whole path")
                    .on_disabled_hover_text("The wheel zooms the ruler")
                    .clicked()
                {
                    timeline.fit();
                }
                let rate = editor.document().time_grid().frames_per_second;
                let frame = (playhead.time.seconds() * rate + 1e-6).floor();
                ui.weak(format!("frame {frame} at {} fps", widgets::short(rate)));
            });
        }
    });
}

fn icon(action: Action, is_playing: bool, centre: Pos2) -> Vec<Shape> {
    let side = if matches!(action, Action::End(Direction::Back) | Action::Step(Direction::Back)) { -1.0 } else { 1.0 };
    let at = |x: f32, y: f32| centre + vec2(x * side, y);
    let bar =
        |from: f32, to: f32| Shape::rect_filled(Rect::from_two_pos(at(from, -5.0), at(to, 5.0)), 0.5, theme::TEXT);
    let arrow = |from: f32, to: f32, half: f32| {
        Shape::convex_polygon(
            vec![at(from, -half * side), at(to, 0.0), at(from, half * side)],
            theme::TEXT,
            Stroke::NONE,
        )
    };
    match action {
        Action::PlayPause if is_playing => vec![bar(-4.5, -1.5), bar(1.5, 4.5)],
        Action::PlayPause => vec![arrow(-4.0, 6.0, 6.0)],
        Action::Step(_) => vec![bar(-5.0, -3.0), arrow(-1.0, 6.0, 5.0)],
        _ => vec![arrow(-7.0, -1.0, 5.0), arrow(-1.5, 4.5, 5.0), bar(4.5, 6.5)],
    }
}
