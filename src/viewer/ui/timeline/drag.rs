//! What a drag on the timeline does, which depends on what was grabbed.

use egui::{Modifiers, Pos2, Rangef, Rect, Ui};

use super::curves::Scale;
use super::lanes::{Grip, Lanes};
use super::ruler::Axis;
use crate::viewer::document::TimeGrid;
use crate::viewer::editor::{Command, Direction, Edit, Editor, KeyEdit, Selection, TimeEdit};
use crate::viewer::math::{PathTime, TimeSpan, TimelineTime, rounded};
use crate::viewer::ui::request::Requests;
use crate::viewer::ui::widgets;

/// A dragged time snaps to a marker or a beat that is within this many egui points.
pub const PULL: f64 = 7.0;

/// The command that puts the playhead at the pointer's time. Just past the end of the shot, it stays on that end.
pub fn seek(time: TimelineTime, axis: Axis, editor: &Editor) -> Command {
    let end = editor.document().end();
    let is_just_past = (end..=end + PULL * axis.seconds_per_point).contains(&time);
    Command::Seek(if is_just_past { end } else { time.min(axis.time(axis.across.max).max(end)) })
}

/// The state of a drag on the timeline, recorded when the button was pressed.
pub struct Drag {
    pub grip: Grip,
    /// The time that the grabbed item had.
    pub held_time: TimelineTime,
    /// The scale of the speed curve.
    pub speed_scale: Scale,
    /// The time under the pointer, and the pointer's y coordinate.
    from_time: TimelineTime,
    from_y: f32,
    /// The move's speed at `held_time`.
    held_speed: f64,
    selection: Selection,
}

impl Drag {
    pub fn start(
        grip: Grip,
        place: Pos2,
        (lanes, axis): (&Lanes<'_>, Axis),
        speed_scale: Scale,
        editor: &Editor,
    ) -> Self {
        let from_time = axis.time(place.x);
        let held_time = lanes.time_of(grip).unwrap_or(from_time);
        let held_speed = editor
            .document()
            .active_move()
            .map_or(0.0, |path| path.curve.speed_at(editor.clock().path_time(held_time).seconds()));
        Self {
            grip,
            held_time,
            speed_scale,
            from_time,
            from_y: place.y,
            held_speed,
            selection: editor.selection().clone(),
        }
    }

    pub fn follow(
        &self,
        ui: &Ui,
        place: Pos2,
        (lanes, axis): (&Lanes<'_>, Axis),
        keys: Modifiers,
        editor: &Editor,
        requests: &mut Requests,
    ) {
        let pointer = axis.time(place.x);
        let time_grid = editor.document().time_grid();
        let free = self.held_time + (pointer - self.from_time);
        let snaps = editor.aids().snaps_times != keys.command;
        let ripples = editor.aids().ripples != keys.shift;
        // Round the time to no more decimals than the pointer can resolve at this zoom.
        let unsnapped = TimelineTime(rounded(free.seconds(), (-axis.seconds_per_point.log10()).ceil() as i32).max(0.0));
        let snapped = |time_grid: &TimeGrid| {
            if snaps { time_grid.snap(free, PULL * axis.seconds_per_point).max(TimelineTime::ZERO) } else { unsnapped }
        };
        let on_path = || editor.clock().tidy_path_time(snapped(time_grid)).max(PathTime::ZERO);
        match self.grip {
            Grip::Clip(grip) => {
                let reach = snaps.then_some(PULL * axis.seconds_per_point);
                grip.dragged(editor.document().work(), if snaps { free } else { unsnapped }, reach)
                    .into_iter()
                    .for_each(|edit| requests.edit(edit));
            }
            Grip::Player(grip) if let Some(edit) = grip.dragged(snapped(time_grid)) => requests.edit(edit),
            Grip::Scrub if keys.shift => {}
            Grip::Scrub | Grip::Finding(_) | Grip::Player(_) => requests.edit(seek(pointer, axis, editor)),
            Grip::Point(held) => {
                if !self.selection.contains(held) && !editor.history.is_in_gesture() {
                    requests.edit(Command::SetSelection(Selection::of([held])));
                }
                requests.edit(TimeEdit::Move { held, time: on_path(), ripples, snaps });
            }
            Grip::Speed(index) => {
                let speed = self.held_speed + self.speed_scale.change_over(self.from_y - place.y);
                let decimals = (-self.speed_scale.change_over(1.0).log10()).ceil() as i32;
                requests.edit(KeyEdit::Speed(index, Some(rounded(speed.max(0.0), decimals))));
            }
            Grip::Bracket(edge) => requests.edit(TimeEdit::Stretch { edge, time: on_path(), ripples, snaps }),
            Grip::Range(side) => {
                let [start, finish] = editor.playhead().range;
                let has_room = |time: &TimelineTime| {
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
                let time = snapped(&TimeGrid { markers: Vec::new(), ..*time_grid });
                let mut time_grid = time_grid.clone();
                if let Some(marker) = time_grid.marker_mut(id) {
                    marker.time = time;
                    requests.edit(Edit::SetTimeGrid(time_grid));
                }
            }
            Grip::Gap(_) => {
                let span = TimeSpan::new(self.from_time.min(pointer), self.from_time.max(pointer));
                let down = Rangef::new(self.from_y.min(place.y), self.from_y.max(place.y));
                let crossed = lanes
                    .rows
                    .iter()
                    .map(|row| row.rect)
                    .filter(|row| row.y_range().intersects(down))
                    .reduce(Rect::union);
                widgets::marquee(
                    ui.painter(),
                    Rect::from_x_y_ranges(
                        axis.x(span.start)..=axis.x(span.end),
                        crossed.unwrap_or(lanes.points).y_range(),
                    ),
                );
                let kept = self.selection.iter().filter(|_| keys.command || keys.shift);
                requests.edit(Command::SetSelection(Selection::of(lanes.points_within(span, down).rev().chain(kept))));
            }
        }
    }
}
