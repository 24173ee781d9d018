//! What the pointer does in Split: it drags the dividers between viewports, which sets the players' weights.

use egui::{CursorIcon, Pos2, Rect, Response, Stroke, Ui, vec2};

use crate::split::Viewport;
use crate::split::changes::WEIGHTS;
use crate::split::seating::{Arrangement, Seating};
use crate::viewer::editor::{Editor, WeightEdit};
use crate::viewer::math::rounded;
use crate::viewer::ui::request::Requests;
use crate::viewer::ui::theme;

/// How near the pointer has to be to grab a divider, and to snap it, in egui points.
const GRIP: f32 = 7.0;
/// The shares of the room between its neighbours at which a divider snaps.
const SNAPS: [f64; 5] = [0.25, 1.0 / 3.0, 0.5, 2.0 / 3.0, 0.75];
/// Neither side of a divider gets less than this share of the room.
const LEAST_SHARE: f64 = 0.1;

/// The line between two rows or columns, or between two viewports within one.
#[derive(Clone, Copy)]
pub struct Divider {
    seating: Seating,
    arrangement: Arrangement,
    /// The seats before it and after it.
    sides: [&'static [usize]; 2],
    /// The seats of its own row or column, if it lies within one.
    line: Option<&'static [usize]>,
}

impl Divider {
    /// Those of the layout at the playhead. There are none during a blend, or while two players share one picture.
    fn all(editor: &Editor) -> Vec<Self> {
        let (Ok(players), now) = (&editor.document().timeline().players, editor.playhead().time.seconds()) else {
            return Vec::new();
        };
        let stage = players.stage_at(now);
        let shown = &players.shown.stages[*players.shown.running(now).end()];
        if !editor.document().work().has_own_split()
            || stage.is_merged
            || shown.seating != stage.seating
            || shown.weight(now) < 0.999
        {
            return Vec::new();
        }
        let settings = players.own.settings_in(stage, editor.view.display().screen);
        let (seating, arrangement) = (stage.seating, settings.arrangement(stage.seating.players().len()));
        let between = arrangement.lines.array_windows().map(|&sides| Self { seating, arrangement, sides, line: None });
        let within = arrangement.lines.iter().flat_map(|&line| {
            let pairs = line.windows(2).filter(|pair| pair[0] != pair[1]);
            pairs.map(move |pair| Self { seating, arrangement, sides: [&pair[..1], &pair[1..]], line: Some(line) })
        });
        between.chain(within).collect()
    }

    /// The axis of the screen along which it moves.
    fn axis(&self) -> usize {
        usize::from(self.line.is_none() != self.arrangement.has_columns)
    }

    /// The part of the screen that its two sides fill, and where it lies along its axis.
    fn room(&self) -> (Viewport, f64) {
        let [before, after] = self.sides.map(|seats| self.seating.cell(seats[0], self.arrangement));
        let mut room = Viewport { min: before.min, max: after.max };
        if self.line.is_none() {
            room.max[1 - self.axis()] = 1.0;
        }
        (room, before.max[self.axis()])
    }

    /// Its two ends on the `screen`, if it lay at `place` along its axis.
    fn ends(&self, screen: Rect, place: f64) -> [Pos2; 2] {
        let (room, _) = self.room();
        [room.min, room.max].map(|corner| {
            let end = if self.axis() == 0 { corner.with_x(place) } else { corner.with_y(place) };
            screen.lerp_inside(vec2(end.x as f32, end.y as f32))
        })
    }

    /// Each player's weight that puts it at `share` of the way through its room, and moves no other divider.
    fn weights(&self, share: f64) -> Vec<(usize, f64)> {
        let mut weights = self.seating.weights;
        let largest = |weights: &[f64], seats: &[usize]| seats.iter().map(|&seat| weights[seat]).fold(0.0, f64::max);
        let resize = |weights: &mut [f64], seats: &[usize], size: f64| {
            let factor = size / largest(weights, seats);
            weights.iter_mut().enumerate().filter(|(seat, _)| seats.contains(seat)).for_each(|(_, own)| *own *= factor);
        };
        let total: f64 = self.sides.iter().map(|seats| largest(&weights, seats)).sum();
        resize(&mut weights, self.sides[0], total * share);
        resize(&mut weights, self.sides[1], total * (1.0 - share));
        // A row's largest weight is its height, which must stay.
        if let Some(line) = self.line.filter(|_| self.arrangement.lines.len() > 1) {
            resize(&mut weights, line, largest(&self.seating.weights, line));
        }
        let tidy = weights.into_iter().map(|weight| rounded(weight, 4).clamp(*WEIGHTS.start(), *WEIGHTS.end()));
        self.seating.players().iter().copied().zip(tidy).collect()
    }
}

/// Lets the dividers of the players' `screen` be dragged. `held` is the one that was under the pointer when it was
/// pressed.
pub fn follow(
    ui: &Ui,
    response: &Response,
    screen: Rect,
    held: &mut Option<Divider>,
    editor: &Editor,
    requests: &mut Requests,
) {
    let hovered = response.hover_pos().and_then(|pointer| {
        let is_near = |divider: &Divider| {
            Rect::from_points(&divider.ends(screen, divider.room().1)).distance_to_pos(pointer) <= GRIP
        };
        Divider::all(editor).into_iter().find(is_near)
    });
    if ui.input(|input| input.pointer.primary_pressed()) {
        *held = hovered;
    } else if !response.is_pointer_button_down_on() && !response.drag_stopped() {
        *held = None;
    }
    let Some(divider) = held.or(hovered) else { return };
    let (axis, (room, mut place)) = (divider.axis(), divider.room());
    let dragged_to = response.interact_pointer_pos().filter(|_| response.dragged() || response.drag_stopped());
    if let Some(pointer) = dragged_to.filter(|_| held.is_some()) {
        let (start, size, points) = (room.min[axis], (room.max - room.min)[axis], f64::from(screen.size()[axis]));
        let share = (f64::from((pointer - screen.min)[axis]) / points - start) / size;
        let is_near = |snap: &f64| (snap - share).abs() * size * points <= GRIP.into();
        let snapped = SNAPS.into_iter().find(is_near).filter(|_| !ui.input(|input| input.modifiers.command));
        let share = snapped.unwrap_or(rounded(share, 3)).clamp(LEAST_SHARE, 1.0 - LEAST_SHARE);
        place = start + share * size;
        requests.edit(WeightEdit::AtPlayhead(divider.weights(share)));
    }
    ui.ctx().set_cursor_icon([CursorIcon::ResizeHorizontal, CursorIcon::ResizeVertical][axis]);
    ui.painter().line_segment(divider.ends(screen, place), Stroke::new(3.0, theme::ACCENT));
}
