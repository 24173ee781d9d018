//! The timeline's curve of how far the shot is from the one that it is compared with.

use egui::{Align2, FontId, Rangef, Rect, Sense, Stroke, Ui, pos2};

use super::polyline::simplified;
use super::ruler::Axis;
use crate::viewer::draw::frame::palette;
use crate::viewer::editor::Editor;
use crate::viewer::math::TimelineTime;
use crate::viewer::motion::Plot;
use crate::viewer::ui::theme;
use crate::viewer::words::brief;

pub const HEIGHT: f32 = 36.0;

/// Draws the distance and the turn in `lane`. Its top is their largest value, but never less than what is allowed.
pub fn draw(ui: &Ui, editor: &Editor, axis: Axis, (gutter, lane): (Rangef, Rect)) {
    let painter = ui.painter();
    painter.text(
        pos2(gutter.min, lane.center().y),
        Align2::LEFT_CENTER,
        "Difference",
        FontId::proportional(12.0),
        theme::FAINT,
    );
    ui.interact(Rect::from_x_y_ranges(gutter, lane.y_range()), ui.scope_id().with("difference"), Sense::hover())
        .accessible_name("Difference curve")
        .on_hover_text("How far the other shot's camera is from this one's, and how far it is turned from it");
    painter.hline(
        lane.x_range(),
        painter.round_to_pixel_center(lane.top()),
        Stroke::new(1.0, theme::LINE.gamma_multiply(0.6)),
    );
    let Some((_, Some(difference))) = &editor.measures.difference else { return };
    let curve = &difference.curve;
    let now = curve[curve.partition_point(|own| own.0 < editor.playhead().time.seconds()).min(curve.len() - 1)].1;
    let [red, green, blue] = Plot::TurnRate.colour();
    let parts =
        [(palette::PREVIEW, " cm", 1.0, Align2::RIGHT_BOTTOM), ([red, green, blue, 255], "°", 0.1, Align2::RIGHT_TOP)];
    for (part, (colour, unit, allowed, align)) in parts.into_iter().enumerate() {
        let (colour, top) = (theme::colour(colour), difference.peaks[part].1.max(allowed));
        painter.text(
            pos2(gutter.max - 8.0, lane.center().y),
            align,
            brief(now[part]) + unit,
            FontId::monospace(11.5),
            colour,
        );
        let point = |(time, distances): &(f64, [f64; 3])| {
            pos2(
                axis.x(TimelineTime(*time)),
                lane.bottom() - 3.0 - (lane.height() - 7.0) * (distances[part] / top) as f32,
            )
        };
        ui.painter_at(lane).line(simplified(curve.iter().map(point)), Stroke::new(1.3, colour));
    }
}
