//! The Orbit view: the path coloured by speed, its points and ticks, the frustum, and the shot in an inset.

use glam::{DVec2, DVec3};

use super::project::Projector;
use super::shape::Tag;
use super::{Colour, Shape, View, near_metres, palette};
use crate::camera::{CameraPath, Lens, Pose};
use crate::diagnostic::shortened;
use crate::document::{AnyPath, Track};
use crate::editor::{Editor, Eye, Selection};
use crate::fit::{self, Station};
use crate::math::{brief, round_step};
use crate::split::PixelRect;

/// A denser path shows only every so many of its points.
const MOST_POINTS: usize = 250;
const MOST_LABELS: usize = 60;
const MOST_TICKS: f64 = 600.0;
/// Of a path that is only there to be compared with.
const FAINT: Colour = [225, 230, 240, 255];
/// The gap round the inset and the legend, in points.
const MARGIN: f64 = 10.0;

pub(super) fn eye_view(editor: &Editor) -> (View, Projector) {
    let eye = editor.eye();
    let view = View {
        rect: PixelRect::whole(editor.view_size),
        pose: eye.pose(),
        lens: Eye::lens(eye.fov, editor.view_size),
        focus_metres: eye.distance_metres,
        marks: Vec::new(),
        labels: Vec::new(),
    };
    let projector = Projector::new(&view, near_metres(editor.document.scene()));
    (view, projector)
}

/// Where Orbit shows the shot, if it does.
pub fn inset_rect(editor: &Editor, scale: f64) -> Option<PixelRect> {
    let room = editor.view_size.size();
    let step = (room.x * 0.3 / 16.0).min(room.y * 0.4 / 9.0).floor();
    let size = DVec2::new(16.0, 9.0) * step;
    let corner = room - size - MARGIN * scale;
    let rect = PixelRect { x: corner.x as u32, y: corner.y as u32, width: size.x as u32, height: size.y as u32 };
    (editor.display.overlay && editor.display.inset && editor.document.has_camera() && step >= 4.0 * scale)
        .then_some(rect)
}

pub fn views(editor: &Editor, scale: f64) -> Vec<View> {
    let (mut view, projector) = eye_view(editor);
    let inset = inset_rect(editor, scale);
    if editor.display.overlay && editor.document.has_camera() {
        let taken = Vec::from_iter(inset.map(|rect| [rect.min(), rect.max()]));
        let mut overlay = Overlay { view: &mut view, projector, scale, taken, route: Vec::new() };
        editor.document.other_tracks().for_each(|(_, track)| overlay.faint(&track.stations));
        if let Some(ghost) = editor.ghost() {
            overlay.faint(&fit::stations(ghost.camera(), 640).collect::<Vec<_>>());
        }
        if let Some(opened) = editor.document.active() {
            let track = editor.document.track();
            if let Some(ground) = editor.document.ground() {
                overlay.stalks(opened.content.camera(), ground);
            }
            overlay.path(track);
            overlay.ticks(opened.content.camera());
            overlay.legend(track, opened.content.unit());
            overlay.points(&opened.content, &editor.selection);
        }
        for (opened, track) in editor.document.other_tracks() {
            overlay.name(&opened.name, track.stations[track.stations.len() / 2].position, FAINT);
        }
        let split = editor
            .display
            .players
            .then(|| editor.document.evaluate_split(editor.playhead.time_seconds, editor.display.screen));
        for player in split.into_iter().flatten().flat_map(|split| split.views) {
            let colour = palette::player(player.player_index);
            overlay.frustum(player.mode.pose(), player.lens, 44.0, colour);
            overlay.name(&player.player_id, player.mode.pose().position, colour);
        }
        let (pose, fov) = editor.shot();
        // It keeps out of the way of the gizmo's handles.
        let is_at_lead = editor
            .document
            .any_path()
            .zip(editor.selection.lead())
            .is_some_and(|(path, lead)| path.world_point(lead) == pose.position);
        overlay.frustum(pose, Lens::authored(fov), if is_at_lead { 30.0 } else { 62.0 }, palette::CAMERA);
    }
    let inset = inset.map(|rect| {
        let mut inset = View::of_shot(editor, rect, scale);
        inset.labels.extend(Shape::border(rect.min(), rect.max(), (1.5 * scale).round(), palette::CAMERA));
        inset
    });
    [view].into_iter().chain(inset).collect()
}

/// Every point that Orbit shows between two corners.
pub fn points_within(editor: &Editor, [a, b]: [DVec2; 2]) -> Vec<usize> {
    let (Some(path), projector) = (editor.document.any_path(), eye_view(editor).1) else { return Vec::new() };
    let is_within = |at: DVec3| at.truncate().cmpge(a.min(b)).all() && at.truncate().cmple(a.max(b)).all();
    (0..path.camera().point_count())
        .filter(|&index| projector.point(path.world_point(index)).is_some_and(is_within))
        .collect()
}

/// The point that Orbit draws at or near `pixel`.
pub fn point_at(editor: &Editor, pixel: DVec2, scale: f64) -> Option<usize> {
    let is_on_inset = inset_rect(editor, scale).is_some_and(|rect| rect.contains(pixel));
    let path = editor.document.path().filter(|_| editor.display.overlay && !is_on_inset)?;
    let projector = eye_view(editor).1;
    let distances = shown_points(path, &projector, None).map(|(index, at)| (at.truncate().distance(pixel), index));
    distances
        .filter(|&(distance, _)| distance <= 12.0 * scale)
        .min_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, index)| index)
}

/// The index and place of each point in view, starting with the lead. A hold shows as its first point.
fn shown_points(
    path: &dyn CameraPath,
    projector: &Projector,
    lead: Option<usize>,
) -> impl Iterator<Item = (usize, DVec3)> {
    let others = (0..path.point_count()).step_by(path.point_count().div_ceil(MOST_POINTS));
    let is_other = move |&index: &usize| Some(index) != lead && path.hold_of(index).is_none_or(|first| first == index);
    let indices = lead.into_iter().chain(others.filter(is_other));
    indices.filter_map(move |index| Some((index, projector.point(path.world_position(path.point(index).1))?)))
}

/// The speeds at the two ends of the colours. A steady path is not made to look uneven.
fn speed_range(track: &Track) -> [f64; 2] {
    let [least, most] = track.speeds;
    let least = least.min(most * 0.8);
    [least, if most > 0.0 { most } else { 1.0 }]
}

struct Overlay<'a> {
    view: &'a mut View,
    projector: Projector,
    scale: f64,
    /// The corners of what no label may cover.
    taken: Vec<[DVec2; 2]>,
    /// Pixels along the path, which a label would rather not cover.
    route: Vec<DVec2>,
}

impl Overlay<'_> {
    /// Lines over a dark casing, which sets them off from any background.
    fn cased(&mut self, lines: &[([DVec3; 2], Colour)], width: f64) {
        let line =
            |[from, to]: [DVec3; 2], width: f64, colour| Shape::Line { from, to, width: width * self.scale, colour };
        self.view.marks.extend(lines.iter().map(|&(ends, _)| line(ends, width + 2.0, palette::INK)));
        self.view.marks.extend(lines.iter().map(|&(ends, colour)| line(ends, width, colour)));
    }

    /// A thread from each point down to the ground, without which a height cannot be told from a distance.
    fn stalks(&mut self, path: &dyn CameraPath, ground: f64) {
        if path.point_count() <= MOST_LABELS {
            let tops = (0..path.point_count()).map(|index| path.world_position(path.point(index).1));
            let ends = tops.filter_map(|top| self.projector.line(top, top.with_y(ground)));
            let (width, colour) = (self.scale, [16, 18, 24, 130]);
            self.view.marks.extend(
                ends.flat_map(|[from, to]| {
                    [Shape::Line { from, to, width, colour }, Shape::dot(to, 4.0 * width, colour)]
                }),
            );
        }
    }

    /// The pieces of a line through `stations` that are in view, each with its speed.
    fn pieces(&self, stations: &[Station]) -> Vec<([DVec3; 2], f64)> {
        let mut pieces = Vec::new();
        let mut from = stations.first().map_or(DVec3::ZERO, |station| station.position);
        for (index, station) in stations.iter().enumerate().skip(1) {
            let ends = self.projector.line(from, station.position);
            // Pieces too short to see are joined to the next.
            let is_short = ends.is_some_and(|[a, b]| (a - b).truncate().length() < 5.0 * self.scale);
            if !is_short || index + 1 == stations.len() {
                pieces.extend(ends.map(|ends| (ends, station.speed)));
                from = station.position;
            }
        }
        pieces
    }

    fn path(&mut self, track: &Track) {
        let [least, most] = speed_range(track);
        let coloured = |(ends, speed): ([DVec3; 2], f64)| (ends, palette::speed((speed - least) / (most - least)));
        let lines: Vec<_> = self.pieces(&track.stations).into_iter().map(coloured).collect();
        self.route = lines.iter().map(|([from, _], _)| from.truncate()).collect();
        self.cased(&lines, 3.5);
    }

    fn faint(&mut self, stations: &[Station]) {
        let pieces = self.pieces(stations);
        for (width, colour) in [(3.0, [16, 18, 24, 70]), (1.4, FAINT)] {
            let line =
                |&([from, to], _): &([DVec3; 2], f64)| Shape::Line { from, to, width: width * self.scale, colour };
            self.view.marks.extend(pieces.iter().map(line));
        }
    }

    fn name(&mut self, name: &str, place: DVec3, colour: Colour) {
        if let Some(at) = self.projector.point(place) {
            self.label(&Tag::new(shortened(name, 24), self.scale), at.truncate(), colour);
        }
    }

    fn tick_seconds(path: &dyn CameraPath) -> f64 {
        round_step(path.duration_seconds() / MOST_TICKS).max(1.0)
    }

    /// A bar across the path at each second.
    fn ticks(&mut self, path: &dyn CameraPath) {
        let step = Self::tick_seconds(path);
        let mut lines: Vec<([DVec3; 2], Colour)> = Vec::new();
        for tick in 0..=(path.duration_seconds() / step) as u32 {
            let sample = path.sample(f64::from(tick) * step);
            let position = path.world_position(sample.position);
            let heading = path.world_position(sample.velocity).normalize_or(DVec3::Y);
            let onward = position + heading * self.projector.metres_per_pixel(position);
            let Some([at, next]) = self.projector.line(position, onward) else { continue };
            let across = ((next - at).truncate().perp().normalize_or(DVec2::X) * 6.5 * self.scale).extend(0.0);
            let is_crowded = |([a, b], _): &([DVec3; 2], Colour)| a.midpoint(*b).distance(at) < 9.0 * self.scale;
            if !lines.last().is_some_and(is_crowded) {
                lines.push(([at - across, at + across], palette::PAPER));
            }
        }
        self.cased(&lines, 1.5);
    }

    fn points(&mut self, path: &AnyPath, selection: &Selection) {
        let mut drawn: Vec<(usize, DVec3)> = Vec::new();
        for (index, at) in shown_points(path.camera(), &self.projector, selection.lead()) {
            // A dense path keeps its dots well apart, or they would hide its colours.
            let (rivals, gap) = if path.camera().point_count() > MOST_LABELS { (drawn.len(), 28.0) } else { (1, 7.0) };
            if drawn.iter().rev().take(rivals).all(|(_, other)| other.distance(at) >= gap * self.scale) {
                drawn.push((index, at));
            }
        }
        let colour = |index| if selection.contains(index) { palette::SELECTED } else { palette::PAPER };
        for &(index, at) in drawn.iter().rev() {
            let diameter = if selection.contains(index) { 13.0 } else { 8.0 } * self.scale;
            self.view.marks.push(Shape::dot(at, diameter + 3.0 * self.scale, palette::INK));
            self.view.marks.push(Shape::dot(at, diameter, colour(index)));
        }
        let reach = 5.0 * self.scale;
        self.taken.extend(drawn.iter().map(|(_, at)| [at.truncate() - reach, at.truncate() + reach]));
        for &(index, at) in drawn.iter().step_by(drawn.len().div_ceil(MOST_LABELS).max(1)) {
            self.label(&Tag::new(path.point_name(index), self.scale), at.truncate(), colour(index));
        }
    }

    /// Puts `tag` at the free corner of `at` where it covers the least of the path, if any is free.
    fn label(&mut self, tag: &Tag, at: DVec2, colour: Colour) {
        let (size, gap) = (tag.size(), 7.0 * self.scale);
        let (before, after) = (at - gap - size, at + gap);
        let is_free = |&min: &DVec2| {
            let overlaps = |[low, high]: &[DVec2; 2]| min.cmplt(*high).all() && (min + size).cmpgt(*low).all();
            self.view.rect.contains(min) && self.view.rect.contains(min + size) && !self.taken.iter().any(overlaps)
        };
        let covered = |&min: &DVec2| {
            self.route.iter().filter(|on| on.cmpgt(min - 3.0).all() && on.cmplt(min + size + 3.0).all()).count()
        };
        let corners = [after.with_y(before.y), before, after, before.with_y(after.y)];
        if let Some(min) = corners.into_iter().filter(is_free).min_by_key(covered) {
            self.taken.push([min - self.scale, min + size + self.scale]);
            self.view.labels.extend(tag.at(min, colour));
        }
    }

    /// A camera's pyramid, whose edges are `points` long in the picture, with a peak on its top edge.
    fn frustum(&mut self, pose: Pose, lens: Lens, points: f64, colour: Colour) {
        let extent = lens.half_extent();
        let reach = points * self.scale * self.projector.metres_per_pixel(pose.position) / extent.extend(1.0).length();
        let corner = |x: f64, y: f64| {
            pose.position + (pose.forward + pose.right() * x * extent.x + pose.up * y * extent.y) * reach
        };
        let rim = [corner(-1.0, 1.0), corner(1.0, 1.0), corner(1.0, -1.0), corner(-1.0, -1.0)];
        let sides = (0..4).flat_map(|i| [(pose.position, rim[i]), (rim[i], rim[(i + 1) % 4])]);
        let peak = [-0.35, 0.35].map(|x| (corner(x, 1.0), corner(0.0, 1.55)));
        let lines = sides.chain(peak).filter_map(|(from, to)| Some((self.projector.line(from, to)?, colour)));
        self.cased(&lines.collect::<Vec<_>>(), 1.6);
    }

    fn legend(&mut self, track: &Track, unit: &str) {
        const BANDS: u32 = 32;
        let scale = self.scale;
        let size = DVec2::new(168.0, 56.0) * scale;
        let room = self.view.rect.max();
        if room.cmplt(size * 2.4).any() {
            return;
        }
        let min = DVec2::new(MARGIN * scale, room.y - MARGIN * scale - size.y).round();
        let at = |x: f64, y: f64| (min + DVec2::new(x, y) * scale).round();
        self.taken.push([min, min + size]);
        let labels = &mut self.view.labels;
        labels.push(Shape::Rect { min, max: min + size, corner_radius: 5.0 * scale, colour: palette::SHADE });
        labels.push(Tag::new(format!("Speed, {unit}/s"), scale).text_at(at(4.0, 3.0), palette::PAPER));
        labels.extend((0..BANDS).map(|band| {
            let [left, right] = [band, band + 1].map(|edge| 9.0 + 150.0 * f64::from(edge) / f64::from(BANDS));
            let colour = palette::speed(f64::from(band) / f64::from(BANDS - 1));
            Shape::Rect { min: at(left, 24.0), max: at(right, 32.0), corner_radius: 0.0, colour }
        }));
        let [slow, fast] = speed_range(track).map(|speed| Tag::new(brief(speed), scale));
        labels.push(slow.text_at(at(4.0, 34.0), palette::PAPER));
        labels.push(fast.text_at(at(164.0, 34.0) - fast.size().with_y(0.0), palette::PAPER));
    }
}
