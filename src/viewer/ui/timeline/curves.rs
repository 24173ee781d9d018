//! The timeline's curves of speed, turn rate and scalars, and the handles on a move's speed curve.

use egui::{Align2, Color32, FontId, Mesh, Painter, Pos2, Rangef, Rect, Stroke, pos2};

use super::polyline::simplified;
use super::ruler::Axis;
use crate::camera::CameraPath;
use crate::viewer::draw::frame::palette;
use crate::viewer::editor::Editor;
use crate::viewer::math::PathClock;
use crate::viewer::motion::Footage;
use crate::viewer::motion::{AnyPath, Measures, Plot, measure};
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

fn colour_of(curve: Plot) -> Color32 {
    let [red, green, blue] = curve.colour();
    Color32::from_rgb(red, green, blue)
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

/// An x coordinate, and what the curves show there.
type Sample = (f32, Measures);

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
        let Measures { speed, turn_rate, scalars } = measure(path, time);
        (
            axis.x(time).max(axis.across.min),
            Measures { speed: speed * speed_factor, turn_rate: turn_rate * turn_factor, scalars },
        )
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
    /// The curves from top to bottom. The speed is the first.
    pub scales: Vec<(Plot, Scale)>,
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
        tall: Option<Plot>,
        frozen: Option<Scale>,
    ) -> Self {
        let (clock, axis) = (editor.clock(), playhead_axis.on_clock(editor.clock()));
        // The curves are those of the camera that is shown, unless a route is being edited.
        let joined = editor.document().timeline().joined_path().filter(|_| editor.document().is_shot_active());
        let shown: (&dyn Footage, _) =
            joined.map_or((path, editor.path_seconds()), |joined| (joined, editor.playhead().time.seconds()));
        let factors = |own: &AnyPath| [clock.rate * own.metres_per_unit() / shown.0.metres_per_unit(), clock.rate];
        let ghost = editor.ghost().map(|ghost| samples(ghost.camera(), axis, factors(ghost))).unwrap_or_default();
        let samples = samples(shown.0.camera(), playhead_axis.on_clock(PathClock::OWN), [1.0; 2]);
        let curves = Plot::all_of(shown.0.camera());
        let tall = tall.filter(|tall| curves.contains(tall));
        let height = |curve: Plot| match tall {
            Some(tall) if tall == curve => area.height() - (curves.len() - 1) as f32 * FOLDED_HEIGHT,
            Some(_) => FOLDED_HEIGHT,
            None => area.height() / curves.len() as f32,
        };
        let scale_of = |(nth, &curve): (usize, &Plot)| {
            let top = area.top() + curves[..nth].iter().copied().map(height).sum::<f32>();
            let shown_ghost = if shows_ghost(editor, curve) { &ghost[..] } else { &[] };
            let [least, most] = range(samples.iter().chain(shown_ghost), curve);
            // The scale of a rate starts at zero. That of a scalar spans only the values that it has.
            let values = match curve {
                Plot::Scalar(scalar) => [least - 4.0 * scalar.units_per_degree, most + 4.0 * scalar.units_per_degree],
                Plot::Speed if path.as_move().is_some() => [0.0, most.max(1e-3) * HANDLE_HEADROOM],
                Plot::Speed | Plot::TurnRate => [0.0, most.max(1e-3)],
            };
            let scale = Scale {
                lane: Rangef::new(top, top + height(curve)),
                values,
                shown_per_own: if curve == Plot::Speed { factors(path)[0] } else { 1.0 },
            };
            (curve, scale)
        };
        let mut scales: Vec<_> = curves.iter().enumerate().map(scale_of).collect();
        let speed_scale = frozen.unwrap_or(scales[0].1);
        scales[0].1 = speed_scale;
        let mut handles = Vec::new();
        if let Some(own) = path.as_move().filter(|_| !editor.shows_player_curves()) {
            let keys =
                own.keys().iter().zip(&own.curve.key_times).enumerate().filter(|(_, (key, _))| key.location.is_some());
            handles.extend(keys.map(|(index, (_, &time))| {
                (index, pos2(axis.x(time), speed_scale.y(own.curve.speed_at(time) * factors(path)[0])))
            }));
            handles.retain(|handle| area.x_range().contains(handle.1.x));
            handles.dedup_by(|later, earlier| later.1.x - earlier.1.x < 5.0);
        }
        Self { editor, path, shown, area, samples, ghost, scales, handles }
    }

    pub fn speed_scale(&self) -> Scale {
        self.scales[0].1
    }

    pub fn handle_at(&self, place: Pos2) -> Option<usize> {
        let near = self.handles.iter().map(|&(index, at)| (at.distance(place), index)).filter(|near| near.0 <= GRIP);
        near.min_by(|a, b| a.0.total_cmp(&b.0)).map(|near| near.1)
    }

    /// Draws each curve, with its name, its value at the playhead and its range in `gutter`.
    pub fn draw(&self, painter: &Painter, gutter: Rangef) {
        let now = measure(self.shown.0.camera(), self.shown.1);
        for &(curve, scale) in &self.scales {
            let lane = scale.lane;
            let shows_range = lane.span() >= TWO_LINES_HEIGHT;
            let baseline = lane.center() + if shows_range { 1.0 } else { 7.0 };
            painter.text(
                pos2(gutter.min, baseline),
                Align2::LEFT_BOTTOM,
                curve.name(),
                FontId::proportional(12.0),
                colour_of(curve),
            );
            let value = format!("{}{}", brief(curve.value(&now)), curve.unit(self.shown.0));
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
                simplified(samples.iter().map(|&(x, values)| pos2(x, scale.y(curve.value(&values)))))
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
            painter.add(fill_under(&line, lane.max, colour_of(curve).gamma_multiply(0.12)));
            painter.line(line, Stroke::new(1.3, colour_of(curve)));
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
            let colour = if self.editor.selection().contains(index) { theme::TEXT } else { colour_of(Plot::Speed) };
            let key = &path.keys()[index];
            let fill = if key.speed.is_some() || key.hold_seconds > 0.0 { colour } else { theme::WELL };
            painter.circle(at, 3.5, fill, Stroke::new(1.5, colour));
        }
    }
}

/// A drag changes mostly the speed, and a fix may change the turn too.
fn shows_ghost(editor: &Editor, curve: Plot) -> bool {
    curve == Plot::Speed || (curve == Plot::TurnRate && editor.previewed_fix().is_some())
}

fn range<'a>(samples: impl Iterator<Item = &'a Sample>, curve: Plot) -> [f64; 2] {
    samples
        .map(|sample| curve.value(&sample.1))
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
