//! The timeline's curves of speed, turn rate and FOV, and the handles on a move's speed curve.

use egui::{Align2, Color32, FontId, Mesh, Painter, Pos2, Rangef, Rect, Stroke, pos2};

use super::polyline::simplified;
use super::ruler::Axis;
use crate::camera::CameraPath;
use crate::viewer::draw::frame::palette;
use crate::viewer::editor::Editor;
use crate::viewer::math::PathClock;
use crate::viewer::motion::Footage;
use crate::viewer::motion::{AnyPath, measure};
use crate::viewer::ui::theme;
use crate::viewer::words::brief;

/// The distance between a curve's samples, in egui points.
const STRIDE: f32 = 2.0;
/// The height of the other curves while one is tall.
const FOLDED_HEIGHT: f32 = 18.0;
/// A curve that is at least this tall has room for its range below its value.
const TWO_LINES_HEIGHT: f32 = 27.0;
/// How near the pointer has to be to grab a handle.
const GRIP: f32 = 7.0;
/// A move's speed curve leaves this much room above its peak, so that the top handle can be dragged higher.
const HANDLE_HEADROOM: f64 = 1.2;

/// The curves, in the order in which [`measure`] gives their values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Curve {
    Speed,
    TurnRate,
    Fov,
}

impl Curve {
    pub const ALL: [Self; 3] = [Self::Speed, Self::TurnRate, Self::Fov];

    pub fn name(self) -> &'static str {
        ["Speed", "Turn rate", "FOV"][self as usize]
    }

    fn colour(self) -> Color32 {
        [Color32::from_rgb(255, 165, 95), Color32::from_rgb(195, 150, 255), Color32::from_rgb(115, 215, 160)]
            [self as usize]
    }

    fn unit(self, path: &dyn Footage) -> String {
        match self {
            Self::Speed => format!(" {}/s", path.kind().unit),
            Self::TurnRate => "°/s".to_owned(),
            Self::Fov => "°".to_owned(),
        }
    }
}

/// Converts between a curve's values and y coordinates.
#[derive(Clone, Copy)]
pub struct Scale {
    pub lane: Rangef,
    /// The values at the bottom and the top of the lane.
    values: [f64; 2],
    /// What a value of the active path is multiplied by to be shown.
    shown_per_own: f64,
}

impl Scale {
    fn y(&self, value: f64) -> f32 {
        let share = ((value - self.values[0]) / (self.values[1] - self.values[0])).min(1.0);
        self.lane.max - 3.0 - (self.lane.span() - 7.0) * share as f32
    }

    /// How much the value changes over `points` upward.
    pub fn change_over(&self, points: f32) -> f64 {
        f64::from(points / (self.lane.span() - 7.0).max(1.0)) * (self.values[1] - self.values[0]) / self.shown_per_own
    }
}

/// An x coordinate, and the speed, turn rate and FOV there.
type Sample = (f32, [f64; 3]);

/// Samples the visible part of the path. Its speeds are multiplied by `speed_factor`.
fn samples(path: &dyn CameraPath, axis: Axis<f64>, [speed_factor, turn_factor]: [f64; 2]) -> Vec<Sample> {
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
    let sample = |time: f64| {
        let [speed, turn_rate, fov] = measure(path, time);
        (axis.x(time).max(axis.across.min), [speed * speed_factor, turn_rate * turn_factor, fov])
    };
    times.into_iter().map(|time| sample(time.clamp(0.0, end))).collect()
}

pub struct Curves<'a> {
    editor: &'a Editor,
    path: &'a AnyPath,
    /// The camera whose curves these are, and its time at the playhead.
    shown: (&'a dyn Footage, f64),
    area: Rect,
    samples: Vec<Sample>,
    ghost: Vec<Sample>,
    pub scales: [Scale; 3],
    /// The index and the place of the handle of each key that has a speed.
    handles: Vec<(usize, Pos2)>,
}

impl<'a> Curves<'a> {
    /// Lays the curves out in `area`. While a handle is dragged, the speed keeps the scale `frozen`.
    pub fn new(
        editor: &'a Editor,
        path: &'a AnyPath,
        playhead_axis: Axis,
        area: Rect,
        tall: Option<Curve>,
        frozen: Option<Scale>,
    ) -> Self {
        let (clock, axis) = (editor.clock(), playhead_axis.on_clock(editor.clock()));
        // The curves are those of the camera that is shown, unless a route is being edited.
        let joined = editor.document.timeline().joined_path().filter(|_| editor.document.is_shot_active());
        let shown: (&dyn Footage, _) =
            joined.map_or((path, editor.path_seconds()), |joined| (joined, editor.playhead.time.seconds()));
        let factors = |own: &AnyPath| [clock.rate * own.metres_per_unit() / shown.0.metres_per_unit(), clock.rate];
        let ghost = editor.ghost().map(|ghost| samples(ghost.camera(), axis, factors(ghost))).unwrap_or_default();
        let samples = samples(shown.0.camera(), playhead_axis.on_clock(PathClock::OWN), [1.0; 2]);
        let height = |curve: Curve| match tall {
            Some(tall) if tall == curve => area.height() - 2.0 * FOLDED_HEIGHT,
            Some(_) => FOLDED_HEIGHT,
            None => area.height() / 3.0,
        };
        let mut scales = Curve::ALL.map(|curve| {
            let top = area.top() + Curve::ALL[..curve as usize].iter().copied().map(height).sum::<f32>();
            let shown_ghost = if shows_ghost(editor, curve) { &ghost[..] } else { &[] };
            let [least, most] = range(samples.iter().chain(shown_ghost), curve);
            // The scale of a rate starts at zero. The scale of the FOV spans only the values that the FOV has.
            let values = match curve {
                Curve::Fov => [least - 4.0, most + 4.0],
                Curve::Speed if path.as_move().is_some() => [0.0, most.max(1e-3) * HANDLE_HEADROOM],
                Curve::Speed | Curve::TurnRate => [0.0, most.max(1e-3)],
            };
            Scale {
                lane: Rangef::new(top, top + height(curve)),
                values,
                shown_per_own: if curve == Curve::Speed { factors(path)[0] } else { 1.0 },
            }
        });
        scales[0] = frozen.unwrap_or(scales[0]);
        let mut handles = Vec::new();
        if let Some(own) = path.as_move() {
            let keys =
                own.keys().iter().zip(&own.curve.key_times).enumerate().filter(|(_, (key, _))| key.location.is_some());
            handles.extend(keys.map(|(index, (_, &time))| {
                (index, pos2(axis.x(time), scales[0].y(own.curve.speed_at(time) * factors(path)[0])))
            }));
            handles.retain(|handle| area.x_range().contains(handle.1.x));
            handles.dedup_by(|later, earlier| later.1.x - earlier.1.x < 5.0);
        }
        Self { editor, path, shown, area, samples, ghost, scales, handles }
    }

    pub fn handle_at(&self, place: Pos2) -> Option<usize> {
        let near = self.handles.iter().map(|&(index, at)| (at.distance(place), index)).filter(|near| near.0 <= GRIP);
        near.min_by(|a, b| a.0.total_cmp(&b.0)).map(|near| near.1)
    }

    /// Draws each curve, with its name, its value at the playhead and its range in `gutter`.
    pub fn draw(&self, painter: &Painter, gutter: Rangef) {
        let now = measure(self.shown.0.camera(), self.shown.1);
        for (curve, scale) in Curve::ALL.into_iter().zip(self.scales) {
            let lane = scale.lane;
            let shows_range = lane.span() >= TWO_LINES_HEIGHT;
            let baseline = lane.center() + if shows_range { 1.0 } else { 7.0 };
            painter.text(
                pos2(gutter.min, baseline),
                Align2::LEFT_BOTTOM,
                curve.name(),
                FontId::proportional(12.0),
                curve.colour(),
            );
            let value = format!("{}{}", brief(now[curve as usize]), curve.unit(self.shown.0));
            painter.text(
                pos2(gutter.max - 8.0, baseline),
                Align2::RIGHT_BOTTOM,
                value,
                FontId::monospace(11.5),
                theme::TEXT,
            );
            painter.hline(
                self.area.x_range(),
                painter.round_to_pixel_center(lane.min),
                Stroke::new(1.0, theme::LINE.gamma_multiply(0.6)),
            );
            let line_of = |samples: &[Sample]| {
                simplified(samples.iter().map(|&(x, values)| pos2(x, scale.y(values[curve as usize]))))
            };
            if shows_ghost(self.editor, curve) {
                let is_fix = self.editor.previewed_fix().is_some();
                let stroke = if is_fix {
                    Stroke::new(1.3, theme::colour(palette::PREVIEW))
                } else {
                    Stroke::new(1.0, theme::FAINT)
                };
                painter.line(line_of(&self.ghost), stroke);
            }
            let line = line_of(&self.samples);
            painter.add(fill_under(&line, lane.max, curve.colour().gamma_multiply(0.12)));
            painter.line(line, Stroke::new(1.3, curve.colour()));
            if shows_range {
                let [least, most] = range(self.samples.iter(), curve).map(brief);
                let range = if least == most { "steady".to_owned() } else { format!("{least} to {most}") };
                painter.text(
                    pos2(gutter.max - 8.0, baseline),
                    Align2::RIGHT_TOP,
                    range,
                    FontId::proportional(10.5),
                    theme::FAINT,
                );
            }
        }
    }

    /// A handle is filled if its key has a speed of its own, and hollow if the speed is automatic.
    pub fn draw_handles(&self, painter: &Painter) {
        let Some(path) = self.path.as_move() else { return };
        for &(index, at) in &self.handles {
            let colour = if self.editor.selection.contains(index) { theme::TEXT } else { Curve::Speed.colour() };
            let key = &path.keys()[index];
            let fill = if key.speed.is_some() || key.hold_seconds > 0.0 { colour } else { theme::WELL };
            painter.circle(at, 3.5, fill, Stroke::new(1.5, colour));
        }
    }
}

/// A drag changes mostly the speed, and a fix may change the turn too.
fn shows_ghost(editor: &Editor, curve: Curve) -> bool {
    curve == Curve::Speed || (curve == Curve::TurnRate && editor.previewed_fix().is_some())
}

fn range<'a>(samples: impl Iterator<Item = &'a Sample>, curve: Curve) -> [f64; 2] {
    samples
        .map(|sample| sample.1[curve as usize])
        .fold([f64::MAX, 0.0], |[least, most], value| [value.min(least), value.max(most)])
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
