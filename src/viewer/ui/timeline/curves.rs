//! The timeline's curves of speed, turn rate and FOV.
//!
//! Each curve is sampled every few pixels and then simplified, because a software adapter is slow to draw many short
//! lines. The simplification (a "sleeve" or slope-window method) makes one pass from left to right. It keeps the
//! interval of slopes for which a line from the last corner passes within a tolerance of every sample since that
//! corner. If the next sample's slope is in the interval, that sample replaces the end of the current line, and the
//! interval narrows. If not, the current end becomes a corner and the interval starts again. So every sample that is
//! replaced lies within the tolerance of the line, measured vertically.

use egui::{Align2, Color32, FontId, Mesh, Painter, Pos2, Rangef, Rect, Stroke, pos2};

use super::ruler::Axis;
use crate::camera::CameraPath;
use crate::viewer::draw::frame::palette;
use crate::viewer::editor::Editor;
use crate::viewer::motion::{AnyPath, measure};
use crate::viewer::ui::theme;
use crate::viewer::words::brief;

/// The distance between a curve's samples, in egui points.
const STRIDE: f32 = 2.0;

/// Samples the visible part of the path. Each sample has its x coordinate, and the speed, turn rate and FOV there.
fn samples(path: &dyn CameraPath, axis: Axis) -> Vec<(f32, [f64; 3])> {
    let steps = (axis.across.span() / STRIDE).ceil().max(1.0);
    let end = path.duration_seconds().next_down();
    let places = (0..=steps as u32).map(|step| axis.across.min + axis.across.span() * step as f32 / steps);
    let mut times: Vec<_> = places.map(|x| axis.time(x)).collect();
    // A curve can have a corner or a jump at a point of the path, so sample on both sides of each point.
    let [first, last] = [axis.across.min, axis.across.max].map(|x| path.points_before(axis.time(x)));
    if last - first < times.len() / 4 {
        times.extend((first..last).map(|index| path.point(index).0).flat_map(|time| [time.next_down(), time]));
        times.sort_by(f64::total_cmp);
    }
    times.truncate(times.partition_point(|&time| time < end) + 1);
    let within = times.into_iter().map(|time| time.clamp(0.0, end));
    within.map(|time| (axis.x(time).max(axis.across.min), measure(path, time))).collect()
}

/// Draws a lane for each curve in `area`, with its name, its value at the playhead and its range in `gutter`.
pub fn show(painter: &Painter, gutter: Rangef, area: Rect, axis: Axis, editor: &Editor, path: &AnyPath) {
    let lanes = [
        ("Speed", format!(" {}/s", path.unit()), Color32::from_rgb(255, 165, 95)),
        ("Turn rate", "°/s".to_owned(), Color32::from_rgb(195, 150, 255)),
        ("FOV", "°".to_owned(), Color32::from_rgb(115, 215, 160)),
    ];
    let ghost = editor.ghost().map(|ghost| samples(ghost.camera(), axis)).unwrap_or_default();
    let samples = samples(path.camera(), axis);
    let now = measure(path.camera(), editor.playhead.time_seconds);

    for (index, (name, unit, colour)) in lanes.into_iter().enumerate() {
        let height = area.height() / 3.0;
        let top = area.top() + height * index as f32;
        let lane = Rangef::new(top, top + height);
        painter.text(
            pos2(gutter.min, lane.center() + 1.0),
            Align2::LEFT_BOTTOM,
            name,
            FontId::proportional(12.0),
            colour,
        );
        let value = format!("{}{unit}", brief(now[index]));
        painter.text(
            pos2(gutter.max - 8.0, lane.center() + 1.0),
            Align2::RIGHT_BOTTOM,
            value,
            FontId::monospace(11.5),
            theme::TEXT,
        );
        painter.hline(
            area.x_range(),
            painter.round_to_pixel_center(lane.min),
            Stroke::new(1.0, theme::LINE.gamma_multiply(0.6)),
        );

        let values = samples.iter().map(|(_, values)| values[index]);
        let least = values.clone().fold(f64::MAX, f64::min);
        let most = values.fold(0.0, f64::max);
        // The scale of a rate starts at zero. The scale of the FOV spans only the values that the FOV has.
        let is_fix = editor.previewed_fix().is_some();
        let ghost = if name == "Speed" || (is_fix && name != "FOV") { &ghost[..] } else { &[] };
        let highest = ghost.iter().fold(most, |most, (_, values)| values[index].max(most));
        let (floor, ceiling) = if name == "FOV" { (least - 4.0, most + 4.0) } else { (0.0, highest.max(1e-3)) };
        let y = |value: f64| lane.max - 1.5 - (height - 5.0) * ((value - floor) / (ceiling - floor)) as f32;
        painter.line(
            simplified(ghost.iter().map(|&(x, values)| pos2(x, y(values[index])))),
            if is_fix { Stroke::new(1.3, theme::colour(palette::PREVIEW)) } else { Stroke::new(1.0, theme::FAINT) },
        );
        let line = simplified(samples.iter().map(|&(x, values)| pos2(x, y(values[index]))));
        painter.add(fill_under(&line, lane.max, colour.gamma_multiply(0.12)));
        painter.line(line, Stroke::new(1.3, colour));

        let range = if brief(least) == brief(most) {
            "steady".to_owned()
        } else {
            format!("{} to {}", brief(least), brief(most))
        };
        painter.text(
            pos2(gutter.max - 8.0, lane.center() + 1.0),
            Align2::RIGHT_TOP,
            range,
            FontId::proportional(10.5),
            theme::FAINT,
        );
    }
}

/// Simplifies a polyline to far fewer segments, while staying within a fraction of a pixel of the original.
fn simplified(points: impl Iterator<Item = Pos2>) -> Vec<Pos2> {
    const TOLERANCE: f32 = 0.12;
    let mut line: Vec<Pos2> = Vec::new();
    // The slopes for which a line from the last corner passes within the tolerance of every point since that corner.
    let mut slopes = Rangef::EVERYTHING;
    for point in points {
        let slope_from = |corner: Pos2, lift: f32| (point.y + lift - corner.y) / (point.x - corner.x).max(1e-3);
        match line[..] {
            // Skip a repeated point, because a segment of zero length has no direction and cannot be stroked.
            [.., last] if last.distance(point) < TOLERANCE => continue,
            [.., corner, _] if slopes.contains(slope_from(corner, 0.0)) => _ = line.pop(),
            _ => slopes = Rangef::EVERYTHING,
        }
        if let Some(&corner) = line.last() {
            slopes = slopes.intersection(Rangef::new(slope_from(corner, -TOLERANCE), slope_from(corner, TOLERANCE)));
        }
        line.push(point);
    }
    line
}

fn fill_under(line: &[Pos2], bottom: f32, colour: Color32) -> Mesh {
    let mut mesh = Mesh::default();
    for (index, point) in (0..).zip(line) {
        mesh.colored_vertex(*point, colour);
        mesh.colored_vertex(pos2(point.x, bottom), colour);
        if index > 0 {
            mesh.add_triangle(2 * index - 2, 2 * index - 1, 2 * index);
            mesh.add_triangle(2 * index - 1, 2 * index + 1, 2 * index);
        }
    }
    mesh
}
