//! What Orbit draws over the scene: paths, points, ticks, frustums, findings and the legend.

use glam::{DVec2, DVec3};

use super::CameraView;
use super::aim_mark::crosshair;
use super::projector::Projector;
use super::shape::{Colour, OverlayShape, Tag, palette};
use super::source::FrameSource;
use crate::camera::{CameraPath, Lens, Pose};
use crate::diagnostic::{Severity, shortened};
use crate::viewer::document::PathLine;
use crate::viewer::editor::Selection;
use crate::viewer::math::{TimeSpan, round_step};
use crate::viewer::motion::Footage;
use crate::viewer::motion::moves::MovePath;
use crate::viewer::motion::{AnyPath, LinePoint, polyline};
use crate::viewer::review::Finding;
use crate::viewer::words::brief;

/// A path with more points than this shows only every nth point.
const MOST_POINTS: usize = 250;
const MOST_LABELS: usize = 60;
const MOST_FINDINGS: usize = 150;
const MOST_TICKS: f64 = 600.0;
/// The colour of a path that is shown only for comparison.
pub const FAINT: Colour = [225, 230, 240, 255];
/// The gap round the inset and the legend, in points.
pub const MARGIN: f64 = 10.0;

/// The index and place of each point in view, starting with the lead. A hold shows as its first point.
pub fn shown_points(
    path: &dyn CameraPath,
    projector: &Projector,
    lead: Option<usize>,
) -> impl Iterator<Item = (usize, DVec3)> {
    let others = (0..path.point_count()).step_by(path.point_count().div_ceil(MOST_POINTS));
    let is_other = move |&index: &usize| Some(index) != lead && path.hold_of(index).is_none_or(|first| first == index);
    let indices = lead.into_iter().chain(others.filter(is_other));
    indices.filter_map(move |index| Some((index, projector.point(path.world_position(path.point(index).1))?)))
}

/// The speeds at the two ends of the colour scale. The scale spans at least a fifth of the top speed, so that a steady
/// path does not look uneven.
fn speed_range(line: &PathLine) -> [f64; 2] {
    let [least, most] = line.speeds;
    let least = least.min(most * 0.8);
    [least, if most > 0.0 { most } else { 1.0 }]
}

pub struct OrbitOverlay<'a> {
    view: &'a mut CameraView,
    projector: Projector,
    scale: f64,
    /// The rectangles that no label may cover, each as two corners.
    taken: Vec<[DVec2; 2]>,
    /// Pixels along the path and the gizmo. A label goes where it covers the fewest of them.
    route: Vec<DVec2>,
}

fn colour_of(finding: &Finding) -> Colour {
    match finding.code.severity() {
        Severity::Error => palette::ERROR,
        Severity::Warning => palette::WARNING,
        Severity::Info | Severity::Note | Severity::Advice => palette::ADVICE,
    }
}

impl<'a> OrbitOverlay<'a> {
    /// `taken` has the rectangles that no label may cover.
    pub fn new(view: &'a mut CameraView, projector: Projector, scale: f64, taken: Vec<[DVec2; 2]>) -> Self {
        Self { view, projector, scale, taken, route: Vec::new() }
    }

    /// Makes later labels avoid `pixels` where they can.
    pub fn avoid(&mut self, pixels: impl Iterator<Item = DVec2>) {
        self.route.extend(pixels);
    }

    /// Draws a broad band along each stretch of the path that has a finding. The path is drawn over the bands
    /// afterwards.
    pub fn finding_stretches(&mut self, source: &FrameSource<'_>) {
        let timeline = source.document.timeline();
        let shown = timeline.blended_path().map(|path| path as _).or(timeline.footage());
        let Some(path) = shown.map(Footage::camera) else { return };
        let last = path.duration_seconds().next_down();
        for finding in source.marks.findings.iter().filter(|finding| finding.player.is_none()).take(MOST_FINDINGS) {
            let Some(span) = finding.span.map(TimeSpan::in_seconds).filter(|span| span.start < span.end.min(last))
            else {
                continue;
            };
            let position = |time: f64| path.pose_at(time.min(last)).position;
            let line_points: Vec<_> = span.steps(32).map(|time| LinePoint::at(position(time))).collect();
            self.band(&line_points, 11.0, colour_of(finding));
        }
    }

    /// Draws a line of one colour that is `width` points wide.
    pub fn band(&mut self, line_points: &[LinePoint], width: f64, colour: Colour) {
        let line =
            |([from, to], _): ([DVec3; 2], f64)| OverlayShape::Line { from, to, width: width * self.scale, colour };
        let lines: Vec<_> = self.pieces(line_points).into_iter().map(line).collect();
        self.view.marks.extend(lines);
    }

    /// Draws a badge that points to where each finding is at its worst. Badges show through the level, because a
    /// crossing lies inside it.
    pub fn finding_places(&mut self, source: &FrameSource<'_>) {
        let chosen = source.marks.chosen_finding;
        let scale = self.scale;
        let mut badges: Vec<DVec2> = Vec::new();
        // A plain rail has advice at almost every point, and a badge for each would hide its faults.
        let others = source.marks.findings.iter().filter(|finding| !finding.is_advice()).take(MOST_FINDINGS);
        for finding in chosen.into_iter().chain(others.clone().filter(|finding| finding.is_error())).chain(others) {
            let Some(at) = self.projector.point(finding.place).map(DVec3::truncate) else { continue };
            let badge = at + DVec2::Y * 20.0 * scale;
            let colour = colour_of(finding);
            if badges.iter().any(|other| other.distance(badge) < 12.0 * scale) {
                continue;
            }
            badges.push(badge);
            let [from, to] = [at, badge].map(|end| end.extend(1.0));
            for (extra, colour) in [(3.0, palette::INK), (0.0, colour)] {
                self.view.labels.extend([
                    OverlayShape::Line { from, to, width: (2.0 + extra) * scale, colour },
                    OverlayShape::dot(to, (15.0 + extra) * scale, colour),
                ]);
            }
            let mark = Tag::new("!", scale);
            self.view.labels.push(mark.text_at(badge - mark.size() / 2.0, palette::INK));
            self.taken.push([badge - 6.0 * scale, badge + 6.0 * scale]);
            if Some(finding) == chosen {
                let name = Tag::new(finding.code.to_string(), scale);
                self.view.labels.extend(name.at(badge + DVec2::new(12.0, -9.0) * scale, colour));
            }
        }
    }

    /// Draws a faint copy of the path, either as it was before a drag or, with its points, as a fix would make it.
    pub fn ghost(&mut self, path: &AnyPath, is_fix: bool) {
        let line_points: Vec<_> = polyline::line_points(path.camera(), 640).collect();
        if is_fix {
            self.band(&line_points, 5.0, [16, 18, 24, 150]);
            self.band(&line_points, 2.6, palette::PREVIEW);
            self.dots(path.editable().camera(), 6.0, palette::PREVIEW);
        } else {
            self.faint(&line_points, FAINT);
        }
    }

    /// A small dot on each point of `path`. The `diameter` is in points.
    pub fn dots(&mut self, path: &dyn CameraPath, diameter: f64, colour: Colour) {
        let dots = shown_points(path, &self.projector, None);
        self.view.marks.extend(dots.map(|(_, at)| OverlayShape::dot(at, diameter * self.scale, colour)));
    }

    /// Marks each spot that a move aims at, with a line to it from each selected key. `keys` is the move's editable
    /// path.
    pub fn aims(&mut self, keys: &AnyPath, path: &MovePath, selection: &Selection) {
        let mut marked = Vec::new();
        for (index, spot) in
            path.keys().iter().enumerate().filter_map(|(index, key)| Some((index, key.spot()?))).take(MOST_POINTS)
        {
            let spot = keys.camera().world_position(spot);
            if selection.contains(index) {
                self.faint(&[keys.world_point(index), spot].map(LinePoint::at), palette::SELECTED);
            }
            if let Some(at) = self.projector.point(spot).filter(|_| !marked.contains(&spot)) {
                self.view.labels.extend(crosshair(at.truncate(), 6.0 * self.scale, self.scale));
                marked.push(spot);
            }
        }
    }

    /// Lines over a dark casing, which sets them off from any background.
    fn cased(&mut self, lines: &[([DVec3; 2], Colour)], width: f64) {
        let line = |[from, to]: [DVec3; 2], width: f64, colour| OverlayShape::Line {
            from,
            to,
            width: width * self.scale,
            colour,
        };
        self.view.marks.extend(lines.iter().map(|&(ends, _)| line(ends, width + 2.0, palette::INK)));
        self.view.marks.extend(lines.iter().map(|&(ends, colour)| line(ends, width, colour)));
    }

    /// Draws a thin line from each point down to the ground. Without it, a height cannot be told from a distance.
    pub fn stalks(&mut self, path: &dyn CameraPath, ground: f64) {
        if path.point_count() <= MOST_LABELS {
            let tops = (0..path.point_count()).map(|index| path.world_position(path.point(index).1));
            let ends = tops.filter_map(|top| self.projector.line(top, top.with_y(ground)));
            let width = self.scale;
            let colour = [16, 18, 24, 130];
            self.view.marks.extend(ends.flat_map(|[from, to]| {
                [OverlayShape::Line { from, to, width, colour }, OverlayShape::dot(to, 4.0 * width, colour)]
            }));
        }
    }

    /// The pieces of a line through `line_points` that are in view, each with its speed.
    fn pieces(&self, line_points: &[LinePoint]) -> Vec<([DVec3; 2], f64)> {
        let mut pieces = Vec::new();
        let mut from = line_points.first().map_or(DVec3::ZERO, |line_point| line_point.position);
        for (index, line_point) in line_points.iter().enumerate().skip(1) {
            if line_point.is_after_cut {
                from = line_point.position;
                continue;
            }
            let ends = self.projector.line(from, line_point.position);
            // Pieces too short to see are joined to the next.
            let is_short = ends.is_some_and(|[a, b]| (a - b).truncate().length() < 5.0 * self.scale);
            if !is_short || line_points.get(index + 1).is_none_or(|next| next.is_after_cut) {
                pieces.extend(ends.map(|ends| (ends, line_point.speed)));
                from = line_point.position;
            }
        }
        pieces
    }

    pub fn path(&mut self, line: &PathLine) {
        let [least, most] = speed_range(line);
        let coloured = |(ends, speed): ([DVec3; 2], f64)| (ends, palette::speed((speed - least) / (most - least)));
        let lines: Vec<_> = self.pieces(&line.line_points).into_iter().map(coloured).collect();
        self.route = lines.iter().map(|([from, _], _)| from.truncate()).collect();
        self.cased(&lines, 3.5);
    }

    pub fn faint(&mut self, line_points: &[LinePoint], colour: Colour) {
        let pieces = self.pieces(line_points);
        for (width, colour) in [(3.0, [16, 18, 24, 70]), (1.4, colour)] {
            let line = |&([from, to], _): &([DVec3; 2], f64)| OverlayShape::Line {
                from,
                to,
                width: width * self.scale,
                colour,
            };
            self.view.marks.extend(pieces.iter().map(line));
        }
    }

    pub fn name(&mut self, name: &str, place: DVec3, colour: Colour) {
        if let Some(at) = self.projector.point(place) {
            self.label(&Tag::new(shortened(name, 24), self.scale), at.truncate(), colour);
        }
    }

    fn tick_seconds(path: &dyn CameraPath) -> f64 {
        round_step(path.duration_seconds() / MOST_TICKS).max(1.0)
    }

    /// A bar across the path at each second.
    pub fn ticks(&mut self, path: &dyn CameraPath) {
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

    pub fn points(&mut self, path: &AnyPath, selection: &Selection) {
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
            self.view.marks.push(OverlayShape::dot(at, diameter + 3.0 * self.scale, palette::INK));
            self.view.marks.push(OverlayShape::dot(at, diameter, colour(index)));
        }
        let reach = 5.0 * self.scale;
        self.taken.extend(drawn.iter().map(|(_, at)| [at.truncate() - reach, at.truncate() + reach]));
        for &(index, at) in drawn.iter().step_by(drawn.len().div_ceil(MOST_LABELS).max(1)) {
            self.label(&Tag::new(path.point_name(index), self.scale), at.truncate(), colour(index));
        }
    }

    /// Puts `tag` at the free corner of `at` where it covers the least of the path, if any is free.
    fn label(&mut self, tag: &Tag, at: DVec2, colour: Colour) {
        let size = tag.size();
        let gap = 7.0 * self.scale;
        let before = at - gap - size;
        let after = at + gap;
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
    pub fn frustum(&mut self, pose: Pose, lens: Lens, points: f64, colour: Colour) {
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

    pub fn legend(&mut self, line: &PathLine, unit: &str) {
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
        labels.push(OverlayShape::Rect { min, max: min + size, corner_radius: 5.0 * scale, colour: palette::SHADE });
        labels.push(Tag::new(format!("Speed, {unit}/s"), scale).text_at(at(4.0, 3.0), palette::PAPER));
        labels.extend((0..BANDS).map(|band| {
            let [left, right] = [band, band + 1].map(|edge| 9.0 + 150.0 * f64::from(edge) / f64::from(BANDS));
            let colour = palette::speed(f64::from(band) / f64::from(BANDS - 1));
            OverlayShape::Rect { min: at(left, 24.0), max: at(right, 32.0), corner_radius: 0.0, colour }
        }));
        let [slow, fast] = speed_range(line).map(|speed| Tag::new(brief(speed), scale));
        labels.push(slow.text_at(at(4.0, 34.0), palette::PAPER));
        labels.push(fast.text_at(at(164.0, 34.0) - fast.size().with_y(0.0), palette::PAPER));
    }
}
