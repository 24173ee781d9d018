//! The timeline's curves in Split, with a line for each player: how far ahead they see, their arm, and their triangles.

use egui::{Align2, FontId, Painter, Rangef, Rect, Sense, Stroke, Ui, pos2};

use super::polyline::simplified;
use super::ruler::Axis;
use crate::viewer::draw::frame::palette;
use crate::viewer::editor::Editor;
use crate::viewer::math::TimelineTime;
use crate::viewer::review::player_measures::{self, MOST_AHEAD_SECONDS, PlayerReading};
use crate::viewer::ui::theme;
use crate::viewer::words::roughly;

/// The width of each player's value in the gutter.
const VALUE_WIDTH: f32 = 30.0;

struct Curve {
    name: &'static str,
    help: &'static str,
    value: fn(&PlayerReading) -> Option<f64>,
    text: fn(f64) -> String,
    /// The value at the top of its lane, unless a larger one is drawn.
    top: f64,
}

const CURVES: [Curve; 3] = [
    Curve {
        name: "Ahead",
        help: "For how many seconds, up to 5, each follower can see where their subject goes next",
        value: |own| own.ahead_seconds,
        text: |seconds| format!("{seconds:.1}s"),
        top: MOST_AHEAD_SECONDS,
    },
    Curve {
        name: "Arm",
        help: "The length of each chase camera's arm, as a share of its full length",
        value: |own| own.arm,
        text: |share| format!("{:.0}%", share * 100.0),
        top: 1.0,
    },
    Curve {
        name: "Tris",
        help: "The triangles that an engine would draw for each view, before it tests occlusion",
        value: |own| Some(own.load.triangles as f64),
        text: roughly,
        top: 1.0,
    },
];

/// Draws the curves in `area`, and their names and their values at the playhead in `gutter`.
pub fn draw(ui: &Ui, editor: &Editor, axis: Axis, (gutter, area): (Rangef, Rect)) {
    let timeline = editor.document().timeline();
    let Ok(players) = &timeline.players else { return };
    let now =
        player_measures::readings(timeline, &timeline.levels(), editor.playhead().time, editor.view.display().screen);
    let samples = editor.measures.curves.as_ref().map_or(&[][..], |own| &own.1);
    let has_follower = players.seated().any(|player| players.followed(player).is_some());
    let curves = &CURVES[if has_follower { 0 } else { 2 }..];
    let height = area.height() / curves.len() as f32;
    for (nth, curve) in (0_u8..).zip(curves) {
        let lane = Rangef::new(area.top() + height * f32::from(nth), area.top() + height * f32::from(nth + 1));
        let painter = ui.painter();
        painter.text(
            pos2(gutter.min, lane.center()),
            Align2::LEFT_CENTER,
            curve.name,
            FontId::proportional(12.0),
            theme::FAINT,
        );
        ui.interact(Rect::from_x_y_ranges(gutter, lane), ui.scope_id().with(curve.name), Sense::hover())
            .accessible_name(format!("{} curve", curve.name))
            .on_hover_text(curve.help);
        for (from_right, reading) in (0_u8..4).zip(now.iter().rev()) {
            let place = pos2(gutter.max - 6.0 - VALUE_WIDTH * f32::from(from_right), lane.center());
            let text = (curve.value)(reading).map(curve.text).unwrap_or_default();
            painter.text(
                place,
                Align2::RIGHT_CENTER,
                text,
                FontId::proportional(11.0),
                theme::colour(palette::player(reading.player)),
            );
        }
        painter.hline(
            area.x_range(),
            painter.round_to_pixel_center(lane.min),
            Stroke::new(1.0, theme::LINE.gamma_multiply(0.6)),
        );
        let top = samples.iter().flat_map(|own| &own.1).filter_map(curve.value).fold(curve.top, f64::max);
        let lane = Rect::from_x_y_ranges(area.x_range(), lane);
        for player in players.seated() {
            draw_line(&ui.painter_at(lane), samples, (curve, top), player, axis);
        }
    }
}

/// Draws one player's line within the painter's lane. It has a gap wherever they have no viewport.
fn draw_line(
    painter: &Painter,
    samples: &[(TimelineTime, Vec<PlayerReading>)],
    (curve, top): (&Curve, f64),
    player: usize,
    axis: Axis,
) {
    let lane = painter.clip_rect();
    // Each line lies a little lower than the one before, so that equal values hide none.
    let bottom = lane.bottom() - 5.0 + 1.2 * (player % 4) as f32;
    let point = |(time, readings): &(TimelineTime, Vec<PlayerReading>)| {
        let value = (curve.value)(readings.iter().find(|own| own.player == player)?)?;
        Some(pos2(axis.x(*time), bottom - (lane.height() - 8.0) * (value / top) as f32))
    };
    let points: Vec<_> = samples.iter().map(point).collect();
    for run in points.split(Option::is_none).filter(|run| run.len() > 1) {
        painter
            .line(simplified(run.iter().flatten().copied()), Stroke::new(1.2, theme::colour(palette::player(player))));
    }
}
