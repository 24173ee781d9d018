//! The timeline's lanes of points, markers and findings: how they are drawn, and what is under the pointer.

use egui::{Color32, FontId, Painter, Pos2, Rangef, Rect, Shape, Stroke, pos2};

use super::clips::{self, ClipGrip, ClipLane};
use super::players::{self, PlayerGrip, PlayerLane};
use super::ruler::Axis;
use super::watches::{self, WatchLane};
use super::waveform;
use crate::camera::CameraPath;
use crate::diagnostic::shortened;
use crate::rail::moves::Key;
use crate::viewer::document::ItemId;
use crate::viewer::draw::frame::palette;
use crate::viewer::editor::{Direction, Editor};
use crate::viewer::math::{PathTime, TimeSpan, TimelineTime};
use crate::viewer::motion::AnyPath;
use crate::viewer::motion::moves::KeyChannel;
use crate::viewer::ui::theme;
use crate::viewer::words::brief;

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
    /// The empty space between the diamonds in a lane of points. For a move, it has the lane's channel.
    Gap(Option<KeyChannel>),
    /// A key's handle on the speed curve.
    Speed(usize),
    Clip(ClipGrip),
    Player(PlayerGrip),
    Scrub,
}

/// The heights of the lanes for a move's view and lens, each.
pub const CHANNEL_HEIGHT: f32 = 15.0;

/// One lane of diamonds. A plain path has one, and a move has one for each channel.
pub struct Row {
    pub name: &'static str,
    pub rect: Rect,
    channel: Option<KeyChannel>,
    /// The index and x coordinate of each point that is drawn. Points too close to tell apart are left out, but the
    /// lead is always included.
    shown: Vec<(usize, f32)>,
}

pub struct Lanes<'a> {
    editor: &'a Editor,
    /// The path whose points are edited.
    path: &'a AnyPath,
    axis: Axis,
    /// The same axis in the path's own time.
    pub path_axis: Axis<f64>,
    pub ruler: Rect,
    pub clips: Option<ClipLane<'a>>,
    pub sound: Option<Rect>,
    /// All the `rows` together.
    pub points: Rect,
    pub rows: Vec<Row>,
    pub markers: Rect,
    pub watches: Vec<(WatchLane, Rect)>,
    pub players: Vec<(PlayerLane<'a>, Rect)>,
    pub findings: Rect,
}

const SIDES: [Direction; 2] = [Direction::Back, Direction::Forward];

impl<'a> Lanes<'a> {
    /// The lanes fill the top of `area`.
    pub fn new(editor: &'a Editor, path: &'a AnyPath, playhead_axis: Axis, area: Rect, has_clips: bool) -> Self {
        let axis = playhead_axis.on_clock(editor.clock());
        let work = editor.document().work();
        let camera = path.camera();
        let mut bottom = area.top();
        let mut lane = |height: f32| {
            bottom += height;
            Rect::from_x_y_ranges(area.x_range(), bottom - height..=bottom)
        };
        let ruler = lane(18.0);
        let clips = has_clips.then(|| ClipLane::new(editor.document(), playhead_axis, lane(clips::height(work))));
        let sound = work.settings.sound.as_ref().map(|_| lane(waveform::HEIGHT));
        let row = |channel: Option<KeyChannel>| {
            let is_own = |&index: &usize| {
                editor
                    .document()
                    .active_move()
                    .zip(channel)
                    .is_none_or(|(own, channel)| is_in_row(&own.keys()[index], channel))
            };
            let mut shown = Vec::new();
            let mut next = camera.points_before(axis.time(area.left()));
            while let Some(index) = (next..camera.point_count()).find(is_own)
                && let x = axis.x(camera.point(index).0)
                && x <= area.right()
            {
                shown.push((camera.anchor(index), x));
                next = camera.points_before(axis.time(x + 5.0)).max(index + 1);
            }
            if let Some(lead) =
                editor.selection().lead().filter(|lead| is_own(lead) && shown.iter().all(|(index, _)| index != lead))
            {
                shown.insert(shown.partition_point(|&(index, _)| index < lead), (lead, axis.x(camera.point(lead).0)));
            }
            let height = if matches!(channel, None | Some(KeyChannel::Place)) { 20.0 } else { CHANNEL_HEIGHT };
            Row { name: channel.map_or("Points", KeyChannel::name), rect: lane(height), channel, shown }
        };
        let channels = editor.document().active_move().map_or(vec![None], |own| own.channels().map(Some).collect());
        let rows: Vec<_> = channels.into_iter().map(row).collect();
        let points = rows[0].rect.union(rows[rows.len() - 1].rect);
        let markers = lane(15.0);
        let watches = watches::lanes(editor).into_iter().map(|own| (own, lane(watches::HEIGHT))).collect();
        let players = players::lanes(editor).into_iter().map(|own| (own, lane(players::HEIGHT))).collect();
        Self {
            editor,
            path,
            axis: playhead_axis,
            path_axis: axis,
            ruler,
            clips,
            sound,
            points,
            rows,
            markers,
            watches,
            players,
            findings: lane(13.0),
        }
    }

    /// The points between two times, in the lanes that reach into `down`.
    pub fn points_within(&self, span: TimeSpan<TimelineTime>, down: Rangef) -> impl DoubleEndedIterator<Item = usize> {
        let camera = self.path.camera();
        let is_crossed = move |&index: &usize| {
            let has_it = |row: &Row| {
                self.editor
                    .document()
                    .active_move()
                    .zip(row.channel)
                    .is_none_or(|(own, channel)| is_in_row(&own.keys()[index], channel))
            };
            self.rows.iter().any(|row| row.rect.y_range().intersects(down) && has_it(row))
        };
        let [from, to] = span.ends().map(|time| self.editor.clock().path_time(time).seconds());
        (camera.points_before(from)..camera.points_before(to.next_up())).filter(is_crossed)
    }

    /// The playhead's time at the item that `grip` refers to.
    pub fn time_of(&self, grip: Grip) -> Option<TimelineTime> {
        let group = self.editor.selection().points();
        let point = |index: usize| self.editor.clock().timeline_time(PathTime(self.path.camera().point(index).0));
        match grip {
            Grip::Point(index) | Grip::Speed(index) => (index < self.path.camera().point_count()).then(|| point(index)),
            Grip::Bracket(_) if group.len() < 2 => None,
            Grip::Bracket(side) => Some(point(group[if side == Direction::Back { 0 } else { group.len() - 1 }])),
            Grip::Marker(id) => self.editor.document().time_grid().marker(id).map(|marker| marker.time),
            Grip::Range(side) => self.editor.playhead().range[usize::from(side == Direction::Forward)],
            Grip::Finding(index) => self.editor.review.findings().get(index).map(|finding| finding.moment),
            Grip::Player(grip) => grip.time(),
            Grip::Clip(grip) => grip.time(self.editor.document().work()),
            Grip::Gap(_) | Grip::Scrub => None,
        }
    }

    /// The time of the grip in the players' lanes that is of the same kind as `grip`, and nearest to `x`.
    pub fn time_of_nearest_like(&self, grip: PlayerGrip, x: f32) -> Option<TimelineTime> {
        let alike = self.players.iter().flat_map(|(lane, _)| lane.grips()).filter(|own| own.is_like(grip));
        let distance = |time: &TimelineTime| (self.axis.x(*time) - x).abs();
        alike.filter_map(PlayerGrip::time).min_by(|a, b| distance(a).total_cmp(&distance(b)))
    }

    fn x_of(&self, grip: Grip) -> Option<f32> {
        let x = self.axis.x(self.time_of(grip)?);
        Some(match grip {
            Grip::Bracket(Direction::Back) => x - BRACKET_GAP,
            Grip::Bracket(Direction::Forward) => x + BRACKET_GAP,
            _ => x,
        })
    }

    /// The index and horizontal extent of each visible finding. The worst come last, so that they are drawn on top. Of
    /// several findings in the same place, only one is kept.
    fn bars(&self) -> Vec<(usize, Rangef)> {
        let mut bars = [Vec::new(), Vec::new(), Vec::new()];
        for (index, finding) in self.editor.review.findings().iter().enumerate() {
            let Some([left, right]) = finding.span.map(|span| span.ends().map(|time| self.axis.x(time))) else {
                continue;
            };
            let (bar, kind): (_, &mut Vec<(usize, Rangef)>) = (
                Rangef::new(left, right).expand((3.0 - (right - left) / 2.0).max(0.0)),
                &mut bars[usize::from(!finding.is_advice()) + usize::from(finding.is_error())],
            );
            if bar.intersects(self.findings.x_range())
                && kind.last().is_none_or(|last| (last.1.min - bar.min).abs() + (last.1.max - bar.max).abs() > 2.0)
            {
                kind.push((index, bar));
            }
        }
        for kind in &mut bars[..2] {
            kind.sort_by(|a, b| b.1.span().total_cmp(&a.1.span()));
        }
        bars.concat()
    }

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

    pub fn grip_at(&self, place: Pos2) -> Grip {
        if let Some(grip) = self.clips.as_ref().and_then(|clips| clips.grip_at(place)) {
            return Grip::Clip(grip);
        }
        if let Some((lane, _)) = self.watches.iter().find(|(_, rect)| rect.y_range().contains(place.y)) {
            return lane.finding_at(self.editor, self.axis.time(place.x)).map_or(Grip::Scrub, Grip::Finding);
        }
        if let Some((lane, _)) = self.players.iter().find(|(_, rect)| rect.y_range().contains(place.y)) {
            let grip = lane.grip_at(self.axis, place);
            let finding = lane.finding_at(self.editor, self.axis.time(place.x)).filter(|_| grip.time().is_none());
            return finding.map_or(Grip::Player(grip), Grip::Finding);
        }
        if self.findings.y_range().contains(place.y) {
            return self
                .bars()
                .into_iter()
                .rfind(|bar| bar.1.expand(2.0).contains(place.x))
                .map_or(Grip::Scrub, |bar| Grip::Finding(bar.0));
        }
        let (grips, otherwise): (Vec<_>, _) =
            if let Some(row) = self.rows.iter().find(|row| row.rect.y_range().contains(place.y)) {
                (
                    row.shown.iter().map(|&(index, _)| Grip::Point(index)).chain(SIDES.map(Grip::Bracket)).collect(),
                    Grip::Gap(row.channel),
                )
            } else if self.markers.y_range().contains(place.y) {
                (
                    self.editor.document().time_grid().markers.iter().map(|marker| Grip::Marker(marker.id)).collect(),
                    Grip::Scrub,
                )
            } else {
                (
                    SIDES.map(Grip::Range).into_iter().filter(|_| self.ruler.y_range().contains(place.y)).collect(),
                    Grip::Scrub,
                )
            };
        let distances = grips.into_iter().filter_map(|grip| Some(((self.x_of(grip)? - place.x).abs(), grip)));
        // Among crowded diamonds, a bracket would never be the nearest.
        let rank = |&(distance, grip): &(f32, Grip)| distance - if let Grip::Bracket(_) = grip { 3.0 } else { 0.0 };
        distances
            .filter(|near| near.0 <= GRIP)
            .min_by(|a, b| rank(a).total_cmp(&rank(b)))
            .map_or(otherwise, |near| near.1)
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

/// A key that sets no channel, and only carries a name or an event, is shown with the places.
fn is_in_row(key: &Key, channel: KeyChannel) -> bool {
    key.sets(channel) || (channel == KeyChannel::Place && !KeyChannel::all().any(|other| key.sets(other)))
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
