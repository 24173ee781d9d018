//! The ruler, the points' diamonds and the playhead, over the curves.

use egui::{
    Align2, Color32, FontId, Painter, PointerButton, Pos2, Rangef, Rect, Response, Sense, Shape, Stroke, Ui, pos2, vec2,
};

use super::widgets::{canvas, fixed};
use super::{Requests, curves, theme};
use crate::document::AnyPath;
use crate::editor::{Command, Editor};
use crate::frame::palette;
use crate::math::round_step;

/// The width of the curves' names and values.
const GUTTER: f32 = 168.0;
/// The room at each end, so that the first and last diamonds show whole.
const PADDING: f32 = 10.0;
const RULER_HEIGHT: f32 = 18.0;
const POINTS_HEIGHT: f32 = 20.0;
/// The closest zoom, as a share of the duration.
const LEAST_SPAN: f64 = 1e-6;

/// The stretch of the path that is shown, in shares of its duration.
pub struct Timeline {
    start: f64,
    span: f64,
    /// The playhead's share when it was last seen.
    followed: f64,
}

impl Default for Timeline {
    fn default() -> Self {
        Self { start: 0.0, span: 1.0, followed: 0.0 }
    }
}

/// Between times and places across the timeline.
#[derive(Clone, Copy)]
pub struct Axis {
    pub across: Rangef,
    start_seconds: f64,
    seconds_per_point: f64,
}

impl Axis {
    pub fn time(&self, x: f32) -> f64 {
        self.start_seconds + f64::from(x - self.across.min) * self.seconds_per_point
    }

    pub fn x(&self, time_seconds: f64) -> f32 {
        self.across.min + ((time_seconds - self.start_seconds) / self.seconds_per_point).clamp(-1e5, 1e5) as f32
    }
}

impl Timeline {
    pub fn is_zoomed(&self) -> bool {
        self.span < 1.0
    }

    pub fn show(&mut self, ui: &mut Ui, editor: &Editor, requests: &mut Requests) {
        let (whole, _) = ui.allocate_exact_size(ui.available_size(), Sense::hover());
        let Some(opened) = editor.document.active() else {
            let text = "No path is open. Open a rail or a .SPL, or choose one under Examples.";
            ui.painter().text(whole.center(), Align2::CENTER_CENTER, text, FontId::proportional(13.0), theme::FAINT);
            return;
        };
        let (path, playhead) = (&opened.content, editor.playhead.time_seconds);
        let duration = editor.document.duration_seconds();
        let (gutter, area) = whole.split_left_right_at_x(whole.left() + GUTTER);
        let response = canvas(ui, area, "Timeline");
        let across = area.x_range().shrink(PADDING);
        self.navigate(ui, &response, across, playhead / duration);
        let axis = Axis {
            across,
            start_seconds: self.start * duration,
            seconds_per_point: self.span * duration / f64::from(across.span()),
        };

        let painter = ui.painter_at(area);
        painter.rect_filled(area, 4.0, theme::WELL);
        let (ruler_area, below) = area.split_top_bottom_at_y(area.top() + RULER_HEIGHT);
        let (points_area, curves_area) = below.split_top_bottom_at_y(below.top() + POINTS_HEIGHT);
        ruler(&painter, ruler_area, curves_area.bottom(), axis);
        for (name, row) in [("Seconds", ruler_area), ("Points", points_area)] {
            ui.painter().text(
                pos2(gutter.left(), row.center().y),
                Align2::LEFT_CENTER,
                name,
                FontId::proportional(12.0),
                theme::FAINT,
            );
        }
        curves::show(ui.painter(), gutter.x_range(), curves_area, axis, editor, path);

        let shown = shown_points(path, axis, editor.selection);
        let under = |pointer: Pos2| {
            let near =
                shown.iter().filter(|(_, x)| points_area.y_range().contains(pointer.y) && (x - pointer.x).abs() <= 7.0);
            near.min_by(|a, b| (a.1 - pointer.x).abs().total_cmp(&(b.1 - pointer.x).abs())).map(|&(index, _)| index)
        };
        let x = axis.x(playhead);
        painter.vline(x, area.y_range(), Stroke::new(1.5, theme::ACCENT));
        let head = [(-5.0, 0.0), (5.0, 0.0), (5.0, 5.0), (0.0, 10.0), (-5.0, 5.0)]
            .map(|(dx, dy)| pos2(x + dx, area.top() + dy));
        painter.add(Shape::convex_polygon(head.into(), theme::ACCENT, Stroke::NONE));
        diamonds(&painter, points_area, path, &shown, editor.selection);

        let is_pressed = response.is_pointer_button_down_on() && ui.input(|input| input.pointer.primary_down());
        let is_scrubbing = (is_pressed || response.clicked() || response.drag_stopped_by(PointerButton::Primary))
            && !ui.input(|input| input.modifiers.shift);
        if let Some(pointer) = response.interact_pointer_pos().filter(|_| is_scrubbing) {
            let point = under(pointer).filter(|_| !response.dragged() && !response.drag_stopped());
            requests.edit(point.map_or(Command::Seek(axis.time(pointer.x)), |index| Command::Select(Some(index))));
        } else if let Some(index) = response.hover_pos().and_then(under) {
            let text = format!("{} at {} s", path.point_name(index), fixed(path.camera().point(index).0, 3));
            response.on_hover_cursor(egui::CursorIcon::PointingHand).on_hover_text_at_pointer(text);
        }
    }

    /// Zooms about the pointer, pans, and turns the page when the playhead moves out of sight.
    fn navigate(&mut self, ui: &Ui, response: &Response, across: Rangef, playhead: f64) {
        let share = |points: f32| f64::from(points / across.span());
        if let Some(pointer) = response.hover_pos() {
            let (scroll, pinch) = ui.input(|input| (input.smooth_scroll_delta(), input.zoom_delta()));
            let span = (self.span * f64::from((-scroll.y * 0.005).exp() / pinch)).clamp(LEAST_SPAN, 1.0);
            self.start += share(pointer.x - across.min) * (self.span - span) - share(scroll.x) * span;
            self.span = span;
        }
        if response.dragged_by(PointerButton::Middle) || ui.input(|input| input.modifiers.shift) {
            self.start -= share(response.drag_delta().x) * self.span;
        }
        let is_in_sight = (self.start..=self.start + self.span).contains(&playhead);
        if playhead != self.followed && !is_in_sight && !response.is_pointer_button_down_on() {
            self.start = playhead - self.span * if playhead > self.followed { 0.1 } else { 0.9 };
        }
        (self.start, self.followed) = (self.start.clamp(0.0, 1.0 - self.span), playhead);
    }
}

/// Ticks and times, with a faint line from each time down to `bottom`.
fn ruler(painter: &Painter, area: Rect, bottom: f32, axis: Axis) {
    let step = round_step(axis.seconds_per_point * 52.0);
    let decimals = (-step.log10().floor()).clamp(0.0, 9.0) as usize;
    let first = (axis.time(axis.across.min) / step).floor() * 5.0;
    let ticks = (0..2000).map(|tick| (tick % 5 == 0, (first + f64::from(tick)) * step / 5.0));
    for (is_major, time) in ticks.take_while(|&(_, time)| axis.x(time) <= axis.across.max + 0.5) {
        let x = painter.round_to_pixel_center(axis.x(time));
        painter.vline(
            x,
            area.bottom() - if is_major { 12.0 } else { 3.0 }..=area.bottom(),
            Stroke::new(1.0, theme::LINE),
        );
        if is_major {
            painter.vline(x, area.bottom()..=bottom, Stroke::new(1.0, Color32::from_white_alpha(5)));
            let label = painter.layout_no_wrap(fixed(time, decimals), FontId::proportional(11.0), theme::FAINT);
            // The last goes to the left of its tick, if the one before leaves room.
            let (width, pitch) = (label.size().x + 4.0, (step / axis.seconds_per_point) as f32);
            if x + width <= area.right() || pitch > 2.0 * width + 10.0 {
                let left = if x + width <= area.right() { x + 4.0 } else { x - width };
                painter.galley(pos2(left, area.top() + 1.0), label, theme::FAINT);
            }
        }
    }
    painter.hline(area.x_range(), painter.round_to_pixel_center(area.bottom()), Stroke::new(1.0, theme::LINE));
}

/// The index and place of as many of the points as can be told apart, and always of the selected one.
fn shown_points(path: &AnyPath, axis: Axis, selection: Option<usize>) -> Vec<(usize, f32)> {
    let camera = path.camera();
    let mut shown = Vec::new();
    let mut index = camera.points_before(axis.time(axis.across.min - PADDING));
    while index < camera.point_count()
        && let x = axis.x(camera.point(index).0)
        && x <= axis.across.max + PADDING
    {
        shown.push((index, x));
        index = camera.points_before(axis.time(x + 5.0)).max(index + 1);
    }
    if let Some(selected) = selection.filter(|&selected| shown.iter().all(|&(index, _)| index != selected)) {
        let place = shown.partition_point(|&(index, _)| index < selected);
        shown.insert(place, (selected, axis.x(camera.point(selected).0)));
    }
    shown
}

/// Each point, with its name if it has one of its own and there is room.
fn diamonds(painter: &Painter, area: Rect, path: &AnyPath, shown: &[(usize, f32)], selection: Option<usize>) {
    for (place, &(index, x)) in shown.iter().enumerate() {
        let centre = pos2(x, area.center().y);
        let (radius, colour) =
            if selection == Some(index) { (7.0, theme::colour(palette::SELECTED)) } else { (5.5, theme::TEXT) };
        let corners = [(0.0, -1.0), (1.0, 0.0), (0.0, 1.0), (-1.0, 0.0)].map(|(x, y)| centre + vec2(x, y) * radius);
        painter.add(Shape::convex_polygon(corners.into(), colour, Stroke::new(1.0, theme::WELL)));
        let room = shown.get(place + 1).map_or(area.right(), |next| next.1) - x - 18.0;
        if room > 10.0 && path.rail().is_some_and(|rail| !rail.points[index].id.is_empty()) {
            let name = painter.layout_no_wrap(path.point_name(index), FontId::proportional(11.0), colour);
            if name.size().x <= room {
                painter.galley(centre + vec2(10.0, -name.size().y / 2.0), name, colour);
            }
        }
    }
}
