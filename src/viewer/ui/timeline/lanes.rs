//! The timeline's lanes of points, markers and findings: how they are drawn, and what is under the pointer.

use egui::{Color32, FontId, Painter, Pos2, Rangef, Rect, Shape, Stroke, pos2, vec2};

use super::ruler::Axis;
use crate::diagnostic::shortened;
use crate::viewer::document::ItemId;
use crate::viewer::draw::frame::palette;
use crate::viewer::editor::{Direction, Editor};
use crate::viewer::motion::AnyPath;
use crate::viewer::ui::theme;

/// How near the pointer has to be to grab a diamond or a marker's flag, in egui points.
const GRIP: f32 = 7.0;
/// The distance from the outermost diamond of a selected group to its bracket.
const BRACKET_GAP: f32 = 13.0;

/// A part of the timeline that the pointer can click or drag.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Grip {
    Point(usize),
    /// An end of the selected group.
    Bracket(Direction),
    Marker(ItemId),
    Finding(usize),
    /// An end of the range.
    Range(Direction),
    /// The empty space between the diamonds in the points' lane.
    Gap,
    Scrub,
}

pub struct Lanes<'a> {
    editor: &'a Editor,
    path: &'a AnyPath,
    axis: Axis,
    pub ruler: Rect,
    pub points: Rect,
    pub markers: Rect,
    pub findings: Rect,
    /// The index and x coordinate of each point that is drawn. Points too close to tell apart are left out, but the
    /// lead is always included.
    shown: Vec<(usize, f32)>,
}

const SIDES: [Direction; 2] = [Direction::Back, Direction::Forward];

impl<'a> Lanes<'a> {
    /// The lanes fill the top of `area`.
    pub fn new(editor: &'a Editor, path: &'a AnyPath, axis: Axis, area: Rect) -> Self {
        let camera = path.camera();
        let mut shown = Vec::new();
        let mut index = camera.points_before(axis.time(area.left()));
        while index < camera.point_count()
            && let x = axis.x(camera.point(index).0)
            && x <= area.right()
        {
            shown.push((camera.anchor(index), x));
            index = camera.points_before(axis.time(x + 5.0)).max(index + 1);
        }
        if let Some(lead) = editor.selection.lead().filter(|&lead| shown.iter().all(|&(index, _)| index != lead)) {
            shown.insert(shown.partition_point(|&(index, _)| index < lead), (lead, axis.x(camera.point(lead).0)));
        }
        let lane = |top: f32, height: f32| Rect::from_min_size(area.min + vec2(0.0, top), vec2(area.width(), height));
        Self {
            editor,
            path,
            axis,
            ruler: lane(0.0, 18.0),
            points: lane(18.0, 20.0),
            markers: lane(38.0, 15.0),
            findings: lane(53.0, 13.0),
            shown,
        }
    }

    /// The time of the item that `grip` refers to.
    pub fn time_of(&self, grip: Grip) -> Option<f64> {
        let group = self.editor.selection.points();
        let point = |index: usize| self.path.camera().point(index).0;
        match grip {
            Grip::Point(index) => Some(point(index)),
            Grip::Bracket(_) if group.len() < 2 || !self.path.kind().has_times => None,
            Grip::Bracket(side) => Some(point(group[if side == Direction::Back { 0 } else { group.len() - 1 }])),
            Grip::Marker(id) => self.editor.document.time_grid().marker(id).map(|marker| marker.time_seconds),
            Grip::Range(side) => self.editor.playhead.range[usize::from(side == Direction::Forward)],
            Grip::Finding(index) => self.editor.review.findings.get(index).map(|finding| finding.moment),
            Grip::Gap | Grip::Scrub => None,
        }
    }

    fn x_of(&self, grip: Grip) -> Option<f32> {
        let x = self.axis.x(self.time_of(grip)?);
        Some(match grip {
            Grip::Bracket(Direction::Back) => x - BRACKET_GAP,
            Grip::Bracket(Direction::Forward) => x + BRACKET_GAP,
            _ => x,
        })
    }

    /// The index and horizontal extent of each visible finding. Errors come last, so that they are drawn on top. Of
    /// several findings in the same place, only one is kept.
    fn bars(&self) -> Vec<(usize, Rangef)> {
        let mut bars = [Vec::new(), Vec::new()];
        for (index, finding) in self.editor.review.findings.iter().enumerate() {
            let Some([left, right]) = finding.span.map(|span| span.map(|time| self.axis.x(time))) else { continue };
            let (bar, kind): (_, &mut Vec<(usize, Rangef)>) = (
                Rangef::new(left, right).expand((3.0 - (right - left) / 2.0).max(0.0)),
                &mut bars[usize::from(finding.is_error())],
            );
            if bar.intersects(self.findings.x_range())
                && kind.last().is_none_or(|last| (last.1.min - bar.min).abs() + (last.1.max - bar.max).abs() > 2.0)
            {
                kind.push((index, bar));
            }
        }
        bars[0].sort_by(|a, b| b.1.span().total_cmp(&a.1.span()));
        bars.concat()
    }

    pub fn draw_findings(&self, painter: &Painter) {
        for (index, bar) in self.bars() {
            let finding = &self.editor.review.findings[index];
            let edge = if Some(finding) == self.editor.chosen_finding() {
                Stroke::new(1.5, Color32::WHITE)
            } else {
                Stroke::new(1.0, theme::WELL)
            };
            let rect =
                Rect::from_x_y_ranges(bar, self.findings.y_range().shrink(if bar.span() > 6.5 { 3.5 } else { 1.5 }));
            painter.rect(rect, 0.0, theme::severity(finding.code.severity()), edge, egui::StrokeKind::Outside);
        }
    }

    pub fn grip_at(&self, place: Pos2) -> Grip {
        if self.findings.y_range().contains(place.y) {
            return self
                .bars()
                .into_iter()
                .rfind(|bar| bar.1.expand(2.0).contains(place.x))
                .map_or(Grip::Scrub, |bar| Grip::Finding(bar.0));
        }
        let (grips, otherwise): (Vec<_>, _) = if self.points.y_range().contains(place.y) {
            (
                self.shown.iter().map(|&(index, _)| Grip::Point(index)).chain(SIDES.map(Grip::Bracket)).collect(),
                Grip::Gap,
            )
        } else if self.markers.y_range().contains(place.y) {
            (
                self.editor.document.time_grid().markers.iter().map(|marker| Grip::Marker(marker.id)).collect(),
                Grip::Scrub,
            )
        } else {
            (
                SIDES.map(Grip::Range).into_iter().filter(|_| self.ruler.y_range().contains(place.y)).collect(),
                Grip::Scrub,
            )
        };
        let distances = grips.into_iter().filter_map(|grip| Some(((self.x_of(grip)? - place.x).abs(), grip)));
        distances.filter(|near| near.0 <= GRIP).min_by(|a, b| a.0.total_cmp(&b.0)).map_or(otherwise, |near| near.1)
    }

    /// Shades the time beyond the path's end and outside the range, down to `bottom`, and marks the range on the ruler.
    pub fn draw_range(&self, painter: &Painter, bottom: f32) {
        let [start, finish] =
            self.editor.playhead.span(self.editor.document.end_seconds()).map(|time| self.axis.x(time));
        let has_range = self.editor.playhead.has_range();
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

    pub fn draw_markers(&self, painter: &Painter, bottom: f32) {
        let markers = &self.editor.document.time_grid().markers;
        let mut flags: Vec<_> = markers.iter().map(|marker| (self.axis.x(marker.time_seconds), &marker.name)).collect();
        flags.retain(|flag| self.markers.x_range().expand(100.0).contains(flag.0));
        flags.sort_by(|a, b| a.0.total_cmp(&b.0));
        flags.dedup_by(|later, earlier| later.0 - earlier.0 < 3.0);
        for (place, &(x, name)) in flags.iter().enumerate() {
            let x = painter.round_to_pixel_center(x);
            let top = self.markers.top() + 3.0;
            painter.vline(x, self.points.top()..=bottom, Stroke::new(1.0, theme::MARKER.gamma_multiply(0.6)));
            let corners = vec![pos2(x, top), pos2(x + 5.5, top + 9.0), pos2(x - 5.5, top + 9.0)];
            painter.add(Shape::convex_polygon(corners, theme::MARKER, Stroke::NONE));
            let room = flags.get(place + 1).map_or(self.markers.right(), |next| next.0);
            label(painter, shortened(name, 24), Rangef::new(x + 8.0, room - 6.0), self.markers, theme::MARKER);
        }
    }

    /// Draws a dashed line down to `bottom` at each visible cut, with a label if there is room.
    pub fn draw_cuts(&self, painter: &Painter, bottom: f32) {
        let times = &self.editor.document.line().cut_times;
        let first = times.partition_point(|&time| self.axis.x(time) < self.points.left());
        let mut places: Vec<_> =
            times[first..].iter().map(|&time| self.axis.x(time)).take_while(|&x| x <= self.points.right()).collect();
        places.dedup_by(|later, earlier| *later - *earlier < 3.0);
        for (nth, &x) in places.iter().enumerate() {
            let ends = [self.points.bottom(), bottom].map(|y| pos2(painter.round_to_pixel_center(x), y));
            painter.extend(Shape::dashed_line(&ends, Stroke::new(1.0, theme::TEXT), 4.0, 3.0));
            let room = places.get(nth + 1).copied().unwrap_or(self.points.right());
            label(painter, "cut".to_owned(), Rangef::new(x + 4.0, room - 4.0), self.findings, theme::TEXT);
        }
    }

    /// Draws each point as a diamond, or as a square if it is pinned. A named point gets a label if there is room.
    pub fn draw_points(&self, painter: &Painter) {
        let camera = self.path.camera();
        let selected = theme::colour(palette::SELECTED);
        let y = self.points.center().y;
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
        let mut holds: Vec<_> = self.shown.iter().filter_map(|&(index, _)| camera.hold_of(index)).collect();
        holds.dedup();
        for first in holds {
            let [left, right] = [first, first + 3].map(|index| self.axis.x(camera.point(index).0));
            painter.rect_filled(Rect::from_x_y_ranges(left..=right, y - 6.0..=y + 6.0), 0.0, theme::LINE);
        }
        for (place, &(index, x)) in self.shown.iter().enumerate() {
            let (radius, colour) =
                if self.editor.selection.contains(index) { (7.0, selected) } else { (5.5, theme::TEXT) };
            let corners = if self.path.is_pinned(index) {
                [(-0.75, -0.75), (0.75, -0.75), (0.75, 0.75), (-0.75, 0.75)]
            } else {
                [(0.0, -1.0), (1.0, 0.0), (0.0, 1.0), (-1.0, 0.0)]
            };
            let corners = corners.map(|corner| pos2(x, y) + egui::Vec2::from(corner) * radius);
            painter.add(Shape::convex_polygon(corners.into(), colour, Stroke::new(1.0, theme::WELL)));
            if !self.path.point_id(index).is_empty() {
                let is_bracketed =
                    self.editor.selection.points().len() > 1 && self.editor.selection.points().last() == Some(&index);
                let room = self.shown.get(place + 1).map_or(self.points.right(), |next| next.1);
                let across = Rangef::new(x + if is_bracketed { 18.0 } else { 10.0 }, room - 8.0);
                label(painter, self.path.point_name(index), across, self.points, colour);
            }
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
