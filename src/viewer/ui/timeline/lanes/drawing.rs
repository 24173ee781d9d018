//! Draws the range, and the lanes of points, events and findings.

use egui::{Color32, FontId, Painter, Pos2, Rangef, Rect, Shape, Stroke, pos2};

use super::{CHANNEL_HEIGHT, Grip, Lanes, Row, SIDES};
use crate::camera::CameraPath;
use crate::diagnostic::shortened;
use crate::viewer::draw::frame::palette;
use crate::viewer::editor::Direction;
use crate::viewer::math::{TimeSpan, TimelineTime};
use crate::viewer::motion::moves::KeyChannel;
use crate::viewer::ui::theme;
use crate::viewer::words::brief;

impl Lanes<'_> {
    pub fn draw_findings(&self, painter: &Painter) {
        let mut last_left = f32::MIN;
        for (index, bar) in self.bars() {
            // Among crowded bars, the dark edge of each would cover all that shows of the one before.
            let is_crowded = (bar.min - std::mem::replace(&mut last_left, bar.min)).abs() < 3.0 && bar.span() <= 6.5;
            let finding = &self.editor.review.findings()[index];
            let edge = if Some(finding) == self.editor.review.chosen_finding() {
                Stroke::new(1.5, Color32::WHITE)
            } else if is_crowded {
                Stroke::NONE
            } else {
                Stroke::new(1.0, theme::WELL)
            };
            let rect =
                Rect::from_x_y_ranges(bar, self.findings.y_range().shrink(if bar.span() > 6.5 { 3.5 } else { 1.5 }));
            painter.rect(rect, 0.0, theme::severity(finding.code.severity()), edge, egui::StrokeKind::Outside);
        }
    }

    /// Shades the time beyond the path's end and outside the range, down to `bottom`, and marks the range on the ruler.
    pub fn draw_range(&self, painter: &Painter, bottom: f32) {
        let (playhead, end) = (self.editor.playhead(), self.editor.document().end());
        let has_range = playhead.has_range();
        let [start, finish] =
            if has_range { playhead.played_span(end) } else { TimeSpan::new(TimelineTime::ZERO, end) }
                .ends()
                .map(|time| self.axis.x(time));
        for across in [Rangef::new(finish, self.ruler.right()), Rangef::new(self.ruler.left(), start)]
            .into_iter()
            .take(1 + usize::from(has_range))
        {
            painter.rect_filled(
                Rect::from_x_y_ranges(across, self.ruler.bottom()..=bottom),
                0.0,
                Color32::from_black_alpha(110),
            );
        }
        // In a sequence, the rest of the path is not shown by its clip.
        let work = self.editor.document().work();
        if let Some([start, end]) =
            self.editor.document().active_clip().map(|clip| work.clip_span(clip).ends().map(|time| self.axis.x(time)))
        {
            for across in [self.points.left()..=start, end..=self.points.right()] {
                painter.rect_filled(
                    Rect::from_x_y_ranges(across, self.points.y_range()),
                    0.0,
                    Color32::from_black_alpha(120),
                );
            }
        }
        if has_range {
            painter.rect_filled(
                Rect::from_x_y_ranges(start..=finish, self.ruler.y_range()),
                0.0,
                theme::ACCENT.gamma_multiply(0.16),
            );
        }
        for side in SIDES {
            self.bracket(painter, Grip::Range(side), side, self.ruler, theme::ACCENT);
        }
    }

    fn bracket(&self, painter: &Painter, grip: Grip, side: Direction, lane: Rect, colour: Color32) {
        let Some(x) = self.x_of(grip) else { return };
        let inward = if side == Direction::Back { 4.0 } else { -4.0 };
        let lane = lane.shrink(2.0);
        let corners = [(x + inward, lane.top()), (x, lane.top()), (x, lane.bottom()), (x + inward, lane.bottom())];
        painter.line(corners.map(Pos2::from).into(), Stroke::new(2.0, colour));
    }

    /// Draws the markers, each with a line down to `bottom`, and the events of points, which are hollow.
    pub fn draw_markers(&self, painter: &Painter, bottom: f32) {
        let document = self.editor.document();
        let markers = document.time_grid().markers.iter().map(|marker| (marker.time, &marker.name, true));
        let events = document.timeline().path_events().iter();
        let all = markers.chain(events.map(|event| (TimelineTime(event.time_seconds), &event.name, false)));
        let mut flags: Vec<_> = all.map(|(time, name, is_marker)| (self.axis.x(time), name, is_marker)).collect();
        flags.retain(|flag| self.markers.x_range().expand(100.0).contains(flag.0));
        flags.sort_by(|a, b| a.0.total_cmp(&b.0));
        flags.dedup_by(|later, earlier| {
            let is_crowded = later.0 - earlier.0 < 3.0;
            // A marker can be dragged, so an event must not hide it.
            if is_crowded && later.2 && !earlier.2 {
                *earlier = *later;
            }
            is_crowded
        });
        for (place, &(x, name, is_marker)) in flags.iter().enumerate() {
            let x = painter.round_to_pixel_center(x);
            let top = self.markers.top() + 3.0;
            let corners = vec![pos2(x, top), pos2(x + 5.5, top + 9.0), pos2(x - 5.5, top + 9.0)];
            if is_marker {
                painter.vline(x, self.ruler.bottom()..=bottom, Stroke::new(1.0, theme::MARKER.gamma_multiply(0.6)));
                painter.add(Shape::convex_polygon(corners, theme::MARKER, Stroke::NONE));
            } else {
                painter.add(Shape::closed_line(corners, Stroke::new(1.0, theme::MARKER)));
            }
            let room = flags.get(place + 1).map_or(self.markers.right(), |next| next.0);
            label(painter, shortened(name, 24), Rangef::new(x + 8.0, room - 6.0), self.markers, theme::MARKER);
        }
    }

    /// Draws a dashed line down to `bottom` at each visible cut, with a label if there is room.
    pub fn draw_cuts(&self, painter: &Painter, bottom: f32) {
        let times = &self.editor.document().line().cut_times;
        let first = times.partition_point(|&time| self.path_axis.x(time) < self.points.left());
        let mut places: Vec<_> = times[first..]
            .iter()
            .map(|&time| self.path_axis.x(time))
            .take_while(|&x| x <= self.points.right())
            .collect();
        places.dedup_by(|later, earlier| *later - *earlier < 3.0);
        for (nth, &x) in places.iter().enumerate() {
            let ends = [self.points.bottom(), bottom].map(|y| pos2(painter.round_to_pixel_center(x), y));
            painter.extend(Shape::dashed_line(&ends, Stroke::new(1.0, theme::TEXT), 4.0, 3.0));
            let room = places.get(nth + 1).copied().unwrap_or(self.points.right());
            label(painter, "cut".to_owned(), Rangef::new(x + 4.0, room - 4.0), self.findings, theme::TEXT);
        }
    }

    /// Draws the selected group's brackets, and each lane of points.
    pub fn draw_points(&self, painter: &Painter) {
        let selected = theme::colour(palette::SELECTED);
        if let [Some(left), Some(right)] = SIDES.map(|side| self.x_of(Grip::Bracket(side))) {
            painter.rect_filled(
                Rect::from_x_y_ranges(left..=right, self.points.y_range().shrink(2.0)),
                0.0,
                selected.gamma_multiply(0.14),
            );
        }
        for side in SIDES {
            self.bracket(painter, Grip::Bracket(side), side, self.points, selected);
        }
        if let Some(path) = self.editor.document().active_move().filter(|_| self.editor.aids().shows_baked_points) {
            let baked: &dyn CameraPath = &*path.baked;
            let [first, last] =
                [self.points.left(), self.points.right()].map(|x| baked.points_before(self.path_axis.time(x)));
            for index in (first..last).step_by((last - first) / 400 + 1) {
                painter.vline(
                    self.path_axis.x(baked.point(index).0),
                    self.points.top()..=self.points.top() + 3.0,
                    Stroke::new(1.0, theme::FAINT),
                );
            }
        }
        for row in &self.rows {
            self.draw_row(painter, row);
        }
    }

    /// The start and the end of the hold that point `index` belongs to.
    fn hold_at(&self, index: usize) -> Option<TimeSpan> {
        let camera = self.path.camera();
        let start = camera.point(camera.hold_of(index).unwrap_or(index)).0;
        Some(TimeSpan::new(start, start + self.editor.document().any_path()?.hold_seconds(index)?))
    }

    /// Draws each point as a diamond, or as a square if it is pinned. A floating key is hollow. A named point gets a
    /// label if there is room, and a scalar gets its value.
    fn draw_row(&self, painter: &Painter, row: &Row) {
        let y = row.rect.center().y;
        let size = if row.rect.height() > CHANNEL_HEIGHT + 1.0 { 5.5 } else { 4.5 };
        for [left, right] in row
            .shown
            .iter()
            .filter_map(|&(index, _)| Some(self.hold_at(index)?.ends().map(|time| self.path_axis.x(time))))
        {
            painter.rect_filled(Rect::from_x_y_ranges(left..=right, y - size - 0.5..=y + size + 0.5), 0.0, theme::LINE);
        }
        let selection = self.editor.selection();
        for (place, &(index, x)) in row.shown.iter().enumerate() {
            let key = self.editor.document().active_move().map(|path| &path.keys()[index]);
            let (radius, colour) = if selection.contains(index) {
                (size + 1.5, theme::colour(palette::SELECTED))
            } else {
                (size, theme::TEXT)
            };
            let corners = if self.path.is_pinned(index) {
                [(-0.75, -0.75), (0.75, -0.75), (0.75, 0.75), (-0.75, 0.75)]
            } else {
                [(0.0, -1.0), (1.0, 0.0), (0.0, 1.0), (-1.0, 0.0)]
            };
            let corners = corners.map(|corner| pos2(x, y) + egui::Vec2::from(corner) * radius);
            let (fill, edge) = if key.is_some_and(|key| key.time_seconds.is_none()) {
                (theme::WELL, colour)
            } else {
                (colour, theme::WELL)
            };
            painter.add(Shape::convex_polygon(corners.into(), fill, Stroke::new(1.0, edge)));
            let text = match (row.channel, key) {
                (Some(KeyChannel::Scalar(scalar)), Some(key)) => {
                    key.scalars[scalar].map(|value| format!("{}{}", brief(value), scalar.unit))
                }
                (Some(KeyChannel::View), Some(key)) => key.aim.as_ref().map(|aim| {
                    shortened(aim.subject().unwrap_or(if aim.place().is_some() { "spot" } else { "travel" }), 24)
                }),
                _ => (!self.path.point_id(index).is_empty()).then(|| self.path.point_name(index)),
            };
            let is_bracketed = selection.points().len() > 1 && selection.points().last() == Some(&index);
            let room = row.shown.get(place + 1).map_or(row.rect.right(), |next| next.1);
            let across = Rangef::new(x + if is_bracketed { 18.0 } else { 10.0 }, room - 8.0);
            label(painter, text.unwrap_or_default(), across, row.rect, colour);
        }
    }
}

/// Draws `text`, but only if all of it fits in `across`.
fn label(painter: &Painter, text: String, across: Rangef, lane: Rect, colour: Color32) {
    if across.span() > 10.0 {
        let text = painter.layout_no_wrap(text, FontId::proportional(11.0), colour);
        if text.size().x <= across.span() {
            painter.galley(pos2(across.min, lane.center().y - text.size().y / 2.0), text, colour);
        }
    }
}
