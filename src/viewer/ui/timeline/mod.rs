//! The timeline, which is the bottom panel. This file lays it out, zooms and pans it, and handles the pointer on it.

mod blend;
mod curves;
mod lanes;
mod ruler;
pub mod transport;

use egui::{
    Align2, CursorIcon, FontId, Modifiers, PointerButton, Pos2, Rangef, Rect, Response, Sense, Shape, Stroke, Ui, pos2,
};

use super::actions::Action;
use super::prompt::{Ask, Dialog, PointRef};
use super::request::Requests;
use super::theme;
use super::widgets::{self, canvas, fixed};
use crate::diagnostic::shortened;
use crate::viewer::document::TimeGrid;
use crate::viewer::editor::{Command, Direction, Edit, Editor, Selection, TimeEdit, Topic};
use crate::viewer::math::rounded;
use crate::viewer::motion::AnyPath;
use lanes::{Grip, Lanes};

pub use ruler::Axis;

/// The width of the column on the left, which has the curves' names and values.
const GUTTER: f32 = 168.0;
/// The margin at each end, so that the first and last diamonds and their brackets are not cut off.
pub const PADDING: f32 = 16.0;
/// The time shown as a multiple of the path's length. The extra room lets the last point be dragged to a later time.
pub const HEADROOM: f64 = 1.05;
/// The shortest and longest time spans that zooming can show, as multiples of `Timeline::whole_seconds`.
const SPANS: [f64; 2] = [1e-6, 4.0];
/// A dragged time snaps to a marker or a beat that is within this many egui points.
const PULL: f64 = 7.0;

/// The state of a drag on the timeline, recorded when the button was pressed.
struct Drag {
    grip: Grip,
    /// The time under the pointer at the press. `held_seconds` is the time that the grabbed item had then.
    from_seconds: f64,
    held_seconds: f64,
    /// The selection at the press.
    selection: Selection,
}

#[derive(Default)]
pub struct Timeline {
    /// The start and the length of the visible time span, in seconds. `None` shows the whole timeline.
    zoom: Option<[f64; 2]>,
    /// The length of the whole timeline. It is frozen during a drag, or the ruler would slide under the pointer.
    whole_seconds: f64,
    /// The playhead's time in the previous frame.
    followed: f64,
    drag: Option<Drag>,
    /// The item that the context menu was opened on.
    menu: Option<Grip>,
}

impl Timeline {
    pub fn is_zoomed(&self) -> bool {
        self.zoom.is_some()
    }

    pub fn show(&mut self, ui: &mut Ui, editor: &Editor, dialog: &mut Option<Dialog>, requests: &mut Requests) {
        let (whole, _) = ui.allocate_exact_size(ui.available_size(), Sense::hover());
        let Some(path) = editor.document.any_path() else {
            let text = "No path is open. Press P to start a rail from the view, open one with Ctrl+O, or choose one under Examples.";
            ui.painter().text(whole.center(), Align2::CENTER_CENTER, text, FontId::proportional(13.0), theme::FAINT);
            return;
        };
        let (gutter, area) = whole.split_left_right_at_x(whole.left() + GUTTER);
        let response = canvas(ui, area, "Timeline");
        let axis = self.navigate(ui, &response, editor, path);
        let lanes = Lanes::new(editor, path, axis, area);
        let painter = ui.painter_at(area);

        painter.rect_filled(area, 4.0, theme::WELL);
        ruler::seconds(&painter, lanes.ruler, area.bottom(), axis);
        ruler::beats(
            &painter,
            Rangef::new(lanes.points.top(), lanes.markers.bottom()),
            axis,
            editor.document.time_grid(),
        );
        for (name, row) in [
            ("Seconds", lanes.ruler),
            ("Points", lanes.points),
            ("Markers", lanes.markers),
            ("Findings", lanes.findings),
        ] {
            ui.painter().text(
                pos2(gutter.left(), row.center().y),
                Align2::LEFT_CENTER,
                name,
                FontId::proportional(12.0),
                theme::FAINT,
            );
        }
        curves::show(ui.painter(), gutter.x_range(), area.with_min_y(lanes.findings.bottom()), axis, editor, path);
        lanes.draw_range(&painter, area.bottom());
        if let Some(shown) = editor.document.shown_blend() {
            blend::draw(&painter, area.with_min_y(lanes.points.top()).with_max_y(lanes.findings.bottom()), axis, shown);
        }
        lanes.draw_cuts(&painter, area.bottom());
        lanes.draw_markers(&painter, area.bottom());
        let x = axis.x(editor.playhead.time_seconds);
        painter.vline(x, area.y_range(), Stroke::new(1.5, theme::ACCENT));
        let head = [(-5.0, 0.0), (5.0, 0.0), (5.0, 5.0), (0.0, 10.0), (-5.0, 5.0)]
            .map(|(dx, dy)| pos2(x + dx, area.top() + dy));
        painter.add(Shape::convex_polygon(head.into(), theme::ACCENT, Stroke::NONE));
        lanes.draw_points(&painter);
        lanes.draw_findings(&painter);

        self.follow_pointer(ui, &response, (&lanes, axis), editor, dialog, requests);
        self.context_menu(&response, &lanes, editor, dialog, requests);
        let grip = self.drag.as_ref().map(|drag| drag.grip).or(response.hover_pos().map(|place| lanes.grip_at(place)));
        if let Some(grip) =
            grip.filter(|grip| !matches!(grip, Grip::Point(index) if *index >= path.camera().point_count()))
        {
            describe(ui, response, grip, &lanes, editor, path);
        }
    }

    /// Zooms about the pointer, pans, and scrolls by a page when the playhead moves out of view.
    fn navigate(&mut self, ui: &Ui, response: &Response, editor: &Editor, path: &AnyPath) -> Axis {
        let camera = path.camera();
        let across = response.rect.x_range().shrink(PADDING);
        let playhead = editor.playhead.time_seconds;
        if self.drag.is_none() || self.whole_seconds == 0.0 {
            let markers = editor.document.time_grid().markers.iter().map(|marker| marker.time_seconds);
            let markers = markers.chain(editor.ghost().map(|ghost| ghost.camera().duration_seconds()));
            self.whole_seconds = markers.fold(
                editor
                    .document
                    .end_seconds()
                    .max(camera.duration_seconds())
                    .max(camera.point(camera.point_count() - 1).0),
                f64::max,
            ) * HEADROOM;
        }
        let whole = self.whole_seconds;
        let [mut start, mut span] = self.zoom.unwrap_or([0.0, whole]);
        let share = |points: f32| f64::from(points / across.span());
        if let Some(pointer) = response.hover_pos() {
            let (scroll, pinch) = ui.input(|input| (input.smooth_scroll_delta(), input.zoom_delta()));
            let new = (span * f64::from((-scroll.y * 0.005).exp() / pinch)).clamp(whole * SPANS[0], whole * SPANS[1]);
            start = start + share(pointer.x - across.min) * (span - new) - share(scroll.x) * new;
            span = new;
        }
        let is_empty_handed = self.drag.as_ref().is_none_or(|drag| matches!(drag.grip, Grip::Scrub));
        if response.dragged_by(PointerButton::Middle) || (is_empty_handed && ui.input(|input| input.modifiers.shift)) {
            start -= share(response.drag_delta().x) * span;
        }
        if playhead != self.followed && !(start..=start + span).contains(&playhead) && self.drag.is_none() {
            start = playhead - span * if playhead > self.followed { 0.1 } else { 0.9 };
        }
        start = start.clamp(0.0, (whole - span).max(0.0));
        self.zoom = (span != whole).then_some([start, span]);
        self.followed = playhead;
        Axis { across, start_seconds: start, seconds_per_point: span / f64::from(across.span()) }
    }

    fn follow_pointer(
        &mut self,
        ui: &Ui,
        response: &Response,
        (lanes, axis): (&Lanes<'_>, Axis),
        editor: &Editor,
        dialog: &mut Option<Dialog>,
        requests: &mut Requests,
    ) {
        let (keys, is_pressed, is_held) =
            ui.input(|input| (input.modifiers, input.pointer.primary_pressed(), input.pointer.primary_down()));
        let Some(place) = response.interact_pointer_pos() else {
            self.drag.take_if(|_| !is_held);
            return;
        };
        let time = axis.time(place.x);
        if is_pressed {
            let grip = lanes.grip_at(place);
            self.drag = Some(Drag {
                grip,
                from_seconds: time,
                held_seconds: lanes.time_of(grip).unwrap_or(time),
                selection: editor.selection.clone(),
            });
        }
        let Some(drag) = &self.drag else { return };
        if response.dragged() || response.drag_stopped() {
            drag.follow(ui, place, (lanes, axis), keys, editor, requests);
        } else {
            match drag.grip {
                Grip::Scrub if !keys.shift => requests.edit(Command::Seek(time)),
                _ if !response.clicked() => {}
                Grip::Point(index) if response.double_clicked() && editor.document.has_point_times() => {
                    *dialog = Some(Ask::PointTime(PointRef::new(editor, index)).dialog(editor))
                }
                Grip::Point(index) if keys.command || keys.shift => {
                    requests.edit(Command::SetSelection(editor.selection.toggled(index)))
                }
                Grip::Point(index) => requests.edit(Command::Select(Some(index))),
                Grip::Marker(id) if response.double_clicked() => *dialog = Some(Ask::MarkerName(id).dialog(editor)),
                Grip::Marker(_) | Grip::Range(_) => requests.edit(Command::Seek(drag.held_seconds)),
                Grip::Gap => {
                    for command in [Command::Select(None), Command::Seek(time)] {
                        requests.edit(command);
                    }
                }
                Grip::Finding(index) => requests.edit(Command::Choose(
                    editor.review.findings.get(index).map(|finding| Topic::Finding(finding.id.clone())),
                )),
                Grip::Scrub | Grip::Bracket(_) => {}
            }
        }
        self.drag.take_if(|_| !is_held);
    }

    fn context_menu(
        &mut self,
        response: &Response,
        lanes: &Lanes<'_>,
        editor: &Editor,
        dialog: &mut Option<Dialog>,
        requests: &mut Requests,
    ) {
        if let Some(place) = response.interact_pointer_pos().filter(|_| response.secondary_clicked()) {
            self.menu = Some(lanes.grip_at(place));
            if let Some(Grip::Point(index)) =
                self.menu.filter(|grip| !matches!(grip, Grip::Point(index) if editor.selection.contains(*index)))
            {
                requests.edit(Command::Select(Some(index)));
            }
        }
        response.context_menu(|ui| {
            let mut ask = |ui: &mut Ui, name: &str, ask: Ask| {
                if ui.button(name).clicked() {
                    *dialog = Some(ask.dialog(editor));
                }
            };
            let mut time_grid = editor.document.time_grid().clone();
            let actions = match self.menu {
                Some(Grip::Point(index)) if editor.document.has_point_times() => {
                    ask(ui, "Set the time…", Ask::PointTime(PointRef::new(editor, index)));
                    ask(ui, "Hold…", Ask::Hold(PointRef::new(editor, index)));
                    ask(ui, "Rename…", Ask::PointName(PointRef::new(editor, index)));
                    &[Action::Pin, Action::Duplicate, Action::Delete][..]
                }
                Some(Grip::Point(_)) => &[Action::Duplicate, Action::Delete],
                Some(Grip::Marker(id)) if let Some(marker) = editor.document.time_grid().marker(id) => {
                    if ui.button("Land the playhead's moment here").clicked() {
                        requests.edit(TimeEdit::Land(marker.time_seconds));
                    }
                    ask(ui, "Rename…", Ask::MarkerName(id));
                    if ui.button("Delete").clicked() {
                        time_grid.markers.retain(|marker| marker.id != id);
                        requests.edit(Edit::SetTimeGrid(time_grid));
                    }
                    &[]
                }
                _ => &[Action::Insert, Action::Marker, Action::Land],
            };
            for action in actions.iter() {
                action.button(ui, egui::Button::new(action.name()), editor, requests);
            }
        });
    }
}

impl Drag {
    fn follow(
        &self,
        ui: &Ui,
        place: Pos2,
        (lanes, axis): (&Lanes<'_>, Axis),
        keys: Modifiers,
        editor: &Editor,
        requests: &mut Requests,
    ) {
        let pointer = axis.time(place.x);
        let time_grid = editor.document.time_grid();
        let free = self.held_seconds + pointer - self.from_seconds;
        let snaps = editor.aids.snaps_times != keys.command;
        // Round the time to no more decimals than the pointer can resolve at this zoom.
        let unsnapped = rounded(free, (-axis.seconds_per_point.log10()).ceil() as i32).max(0.0);
        let snapped = |time_grid: &TimeGrid| {
            if snaps { time_grid.snap(free, PULL * axis.seconds_per_point).max(0.0) } else { unsnapped }
        };
        match self.grip {
            Grip::Scrub if keys.shift => {}
            Grip::Scrub | Grip::Finding(_) => requests.edit(Command::Seek(pointer)),
            Grip::Point(held) => {
                if !editor.selection.contains(held) {
                    requests.edit(Command::SetSelection(Selection::of([held])));
                }
                requests.edit(TimeEdit::Move {
                    held,
                    time_seconds: snapped(time_grid),
                    ripples: editor.aids.ripples != keys.shift,
                    snaps,
                });
            }
            Grip::Bracket(edge) => requests.edit(TimeEdit::Stretch { edge, time_seconds: snapped(time_grid), snaps }),
            Grip::Range(side) => {
                let [start, finish] = editor.playhead.range;
                let has_room = |time: &f64| {
                    if side == Direction::Back {
                        finish.is_none_or(|out| *time < out)
                    } else {
                        start.is_none_or(|start| *time > start)
                    }
                };
                if let Some(time) = Some(snapped(time_grid)).filter(has_room) {
                    requests.edit(Command::SetRange(side, Some(time)));
                }
            }
            Grip::Marker(id) => {
                // A marker snaps to beats and frames, but not to itself or to another.
                let time_seconds = snapped(&TimeGrid { markers: Vec::new(), ..*time_grid });
                let mut time_grid = time_grid.clone();
                if let Some(marker) = time_grid.marker_mut(id) {
                    marker.time_seconds = time_seconds;
                    requests.edit(Edit::SetTimeGrid(time_grid));
                }
            }
            Grip::Gap => {
                let [from, to] = [self.from_seconds.min(pointer), self.from_seconds.max(pointer)];
                widgets::marquee(
                    ui.painter(),
                    Rect::from_x_y_ranges(axis.x(from)..=axis.x(to), lanes.points.y_range()),
                );
                let within = editor
                    .document
                    .path()
                    .map_or(0..0, |path| path.points_before(from)..path.points_before(to.next_up()));
                let kept = self.selection.iter().filter(|_| keys.command || keys.shift);
                requests.edit(Command::SetSelection(Selection::of(within.rev().chain(kept))));
            }
        }
    }
}

/// Shows the name and the time of the item that is being dragged, or that is under the pointer.
fn describe(ui: &Ui, response: Response, grip: Grip, lanes: &Lanes<'_>, editor: &Editor, path: &AnyPath) {
    let Some(time) = lanes.time_of(grip) else { return };
    let time_grid = editor.document.time_grid();
    let name = match grip {
        Grip::Point(index) => path.point_name(index),
        Grip::Marker(id) => time_grid.marker(id).map(|marker| shortened(&marker.name, 24)).unwrap_or_default(),
        Grip::Finding(index) => editor.review.findings[index].code.to_string(),
        Grip::Bracket(_) => "Stretch the group".to_owned(),
        Grip::Range(_) | Grip::Gap | Grip::Scrub => "The range".to_owned(),
    };
    let text = format!(
        "{name}: {} s, frame {}",
        fixed(time, 3),
        widgets::short(rounded(time * time_grid.frames_per_second, 2))
    );
    ui.ctx().set_cursor_icon(if let Grip::Finding(_) = grip {
        CursorIcon::PointingHand
    } else {
        CursorIcon::ResizeHorizontal
    });
    if let Some(place) = response.interact_pointer_pos().filter(|_| response.dragged()) {
        // During a drag the text goes on the ruler, where it hides neither the diamonds nor the curves.
        let text = ui.painter().layout_no_wrap(text, FontId::proportional(12.0), theme::TEXT);
        let left =
            (place.x - text.size().x / 2.0).min(lanes.ruler.right() - text.size().x - 6.0).max(lanes.ruler.left());
        let plate = Rect::from_min_size(pos2(left, lanes.ruler.top() + 1.0), text.size());
        ui.painter().rect_filled(plate.expand2(egui::vec2(5.0, 1.0)), 3.0, theme::LINE);
        ui.painter().galley(plate.min, text, theme::TEXT);
    } else {
        response.on_hover_text_at_pointer(text);
    }
}
