//! The timeline, which is the bottom panel. This file lays it out, zooms and pans it, and handles the pointer on it.

mod blend;
mod clips;
mod curves;
mod difference;
mod drag;
mod lanes;
mod menu;
mod player_curves;
mod players;
mod polyline;
mod ruler;
mod thumbnails;
pub mod transport;
mod watches;
mod waveform;
mod without_path;

use egui::{Align2, CursorIcon, FontId, PointerButton, Pos2, Rangef, Rect, Response, Sense, Shape, Stroke, Ui, pos2};

use super::prompt::{Ask, Dialog, PointRef};
use super::request::Requests;
use super::theme;
use super::widgets::{self, canvas, fixed};
use crate::diagnostic::shortened;
use crate::viewer::document::ItemId;
use crate::viewer::editor::{ClipEdit, Command, Editor, KeyEdit, Topic};
use crate::viewer::math::{PathTime, TimeSpan, TimelineTime, rounded};
use crate::viewer::motion::AnyPath;
use crate::viewer::motion::Plot;
use crate::viewer::words::brief;
use curves::Curves;
use drag::Drag;
use lanes::{CHANNEL_HEIGHT, Grip, Lanes};

use clips::ClipGrip;
use players::PlayerGrip;
pub use ruler::Axis;
pub use thumbnails::Thumbnails;
use watches::WatchLane;

/// The width of the column on the left, which has the curves' names and values.
const GUTTER: f32 = 168.0;
/// The margin at each end, so that the first and last diamonds and their brackets are not cut off.
pub const PADDING: f32 = 16.0;
/// The time shown as a multiple of the path's length. The extra room lets the last point be dragged to a later time.
pub const HEADROOM: f64 = 1.05;
/// The same for a sequence, whose next clip needs room.
pub const SEQUENCE_HEADROOM: f64 = 1.15;
/// The shortest and longest time spans that zooming can show, as multiples of `Timeline::whole_seconds`.
const SPANS: [f64; 2] = [1e-6, 4.0];
/// The least height of the panel for a plain path, and how much a tall curve adds to it.
const LEAST_HEIGHT: f32 = 168.0;
const TALL_CURVE_HEIGHT: f32 = 110.0;

#[derive(Default)]
pub struct Timeline {
    /// The start and the length of the visible time span, in seconds. `None` shows the whole timeline.
    zoom: Option<(f64, f64)>,
    /// The length of the whole timeline. It is frozen during a drag, or the ruler would slide under the pointer.
    whole_seconds: f64,
    /// The playhead's time in the previous frame.
    followed: f64,
    drag: Option<Drag>,
    /// The item that the context menu was opened on, and the time that was clicked.
    menu: Option<(Grip, TimelineTime)>,
    /// The curve that takes the room of the other two.
    tall: Option<Plot>,
    without_path: without_path::WithoutPath,
    pub thumbnails: Thumbnails,
}

/// Whether the Shots lane is shown. It appears as soon as a path is dragged from the outline.
fn has_clips(ui: &Ui, editor: &Editor) -> bool {
    !editor.document().work().clips.is_empty() || egui::DragAndDrop::has_payload_of_type::<ItemId>(ui.ctx())
}

/// The parts of the timeline as they are laid out in this frame.
struct Layout<'a> {
    axis: Axis,
    lanes: Lanes<'a>,
    curves: Curves<'a>,
}

impl Layout<'_> {
    fn grip_at(&self, place: Pos2) -> Grip {
        self.curves.handle_at(place).map_or_else(|| self.lanes.grip_at(place), Grip::Speed)
    }
}

impl Timeline {
    pub fn is_zoomed(&self) -> bool {
        self.zoom.is_some()
    }

    /// Shows the whole timeline again.
    pub fn fit(&mut self) {
        *self = Self { thumbnails: std::mem::take(&mut self.thumbnails), ..Self::default() };
    }

    pub fn least_height(&self, ui: &Ui, editor: &Editor) -> f32 {
        let work = editor.document().work();
        let of_clips = if has_clips(ui, editor) { clips::height(work) } else { 0.0 };
        let of_sound = work.settings.sound.as_ref().map_or(0.0, |_| waveform::HEIGHT);
        let further_lanes = editor.document().active_move().map(|own| own.channels().count() - 1);
        let of_channels = further_lanes.map_or(0.0, |count| count as f32 * CHANNEL_HEIGHT + 30.0);
        LEAST_HEIGHT
            + of_channels
            + of_clips
            + of_sound
            + editor.other_shot().map_or(0.0, |_| difference::HEIGHT)
            + players::lanes(editor).len() as f32 * players::HEIGHT
            + watches::lanes(editor).len() as f32 * watches::HEIGHT
            + self.tall.map_or(0.0, |_| TALL_CURVE_HEIGHT)
    }

    pub fn show(&mut self, ui: &mut Ui, editor: &Editor, dialog: &mut Option<Dialog>, requests: &mut Requests) {
        let (whole, _) = ui.allocate_exact_size(ui.available_size(), Sense::hover());
        let Some(path) = editor.document().any_path() else {
            return self.without_path.show(ui, whole, editor, requests);
        };
        let (gutter, area) = whole.split_left_right_at_x(whole.left() + GUTTER);
        let response = canvas(ui, area, "Timeline");
        let axis = self.navigate(ui, &response, editor, path);
        let lanes = Lanes::new(editor, path.editable(), axis, area, has_clips(ui, editor));
        let frozen = self.drag.as_ref().filter(|drag| matches!(drag.grip, Grip::Speed(_))).map(|drag| drag.speed_scale);
        let of_difference = editor.other_shot().map_or(0.0, |_| difference::HEIGHT);
        let below_lanes = area.with_min_y(lanes.findings.bottom());
        let (difference_lane, curve_area) = below_lanes.split_top_bottom_at_y(below_lanes.top() + of_difference);
        let curves = Curves::new(editor, path, axis, curve_area, self.tall, frozen);
        let painter = ui.painter_at(area);

        painter.rect_filled(area, 4.0, theme::WELL);
        ruler::seconds(&painter, lanes.ruler, area.bottom(), axis);
        ruler::beats(
            &painter,
            Rangef::new(lanes.ruler.bottom(), lanes.markers.bottom()),
            axis,
            editor.document().time_grid(),
        );
        if let Some((track, lane)) = editor.document().work().settings.sound.as_ref().zip(lanes.sound) {
            waveform::draw(&painter, track, axis, lane);
        }
        let rows = lanes.rows.iter().map(|row| (row.name, row.rect));
        let rows = rows
            .chain(lanes.clips.as_ref().map(|clips| ("Shots", clips.rect)))
            .chain(lanes.sound.map(|lane| ("Sound", lane)));
        for (name, row) in
            rows.chain([("Seconds", lanes.ruler), ("Events", lanes.markers), ("Findings", lanes.findings)])
        {
            ui.painter().text(
                pos2(gutter.left(), row.center().y),
                Align2::LEFT_CENTER,
                name,
                FontId::proportional(12.0),
                theme::FAINT,
            );
        }
        let label = |name: String, watch: Option<&WatchLane>, rect: Rect| {
            let (font, y) = (FontId::proportional(12.0), rect.center().y);
            ui.painter().text(pos2(gutter.left(), y), Align2::LEFT_CENTER, name, font.clone(), theme::FAINT);
            if let Some((state, colour)) = watch.and_then(|watch| watch.state_at(editor, editor.playhead().time)) {
                ui.painter().text(pos2(gutter.right() - 8.0, y), Align2::RIGHT_CENTER, state, font, colour);
            }
        };
        for (lane, rect) in &lanes.watches {
            label(lane.name(), Some(lane), *rect);
            lane.draw(&painter, editor, axis, *rect);
        }
        for (lane, rect) in &lanes.players {
            label(lane.name(), lane.watch.as_ref(), *rect);
            lane.draw(&painter, editor, axis, *rect);
        }
        if editor.other_shot().is_some() {
            difference::draw(ui, editor, axis, (gutter.x_range(), difference_lane));
        }
        if editor.shows_player_curves() {
            player_curves::draw(ui, editor, axis, (gutter.x_range(), curve_area));
        } else {
            curves.draw(ui.painter(), gutter.x_range());
        }
        for &(curve, scale) in curves.scales.iter().filter(|_| !editor.shows_player_curves()) {
            let is_tall = self.tall == Some(curve);
            let name =
                canvas(ui, Rect::from_x_y_ranges(gutter.x_range(), scale.lane), &format!("{} curve", curve.name()));
            let help = if is_tall {
                "Click to share the room among the curves again"
            } else {
                "Click to make this curve tall"
            };
            if name.on_hover_cursor(CursorIcon::PointingHand).on_hover_text(help).clicked() {
                self.tall = (!is_tall).then_some(curve);
            }
        }
        lanes.draw_range(&painter, area.bottom());
        if let Some(shown) = editor.document().timeline().blended_path() {
            blend::draw(&painter, area.with_min_y(lanes.points.top()).with_max_y(lanes.findings.bottom()), axis, shown);
        }
        if let Some(clips) = &lanes.clips {
            clips.draw(&painter, &mut self.thumbnails);
            take_dropped_path(ui, &response, (clips.rect, axis), editor, requests);
        }
        lanes.draw_cuts(&painter, area.bottom());
        lanes.draw_markers(&painter, area.bottom());
        let x = axis.x(editor.playhead().time);
        painter.vline(x, area.y_range(), Stroke::new(1.5, theme::ACCENT));
        let head = [(-5.0, 0.0), (5.0, 0.0), (5.0, 5.0), (0.0, 10.0), (-5.0, 5.0)]
            .map(|(dx, dy)| pos2(x + dx, area.top() + dy));
        painter.add(Shape::convex_polygon(head.into(), theme::ACCENT, Stroke::NONE));
        lanes.draw_points(&painter);
        lanes.draw_findings(&painter);

        curves.draw_handles(&painter);
        let layout = Layout { axis, lanes, curves };
        self.follow_pointer(ui, &response, &layout, editor, dialog, requests);
        self.context_menu(&response, &layout, editor, dialog, requests);
        // A dragged key may have passed others, and so have another index by now.
        let held = self.drag.as_ref().map(|drag| match (drag.grip, editor.selection().points()) {
            (Grip::Point(_), &[only]) if editor.history.is_in_gesture() => Grip::Point(only),
            (grip, _) => grip,
        });
        if let Some(grip) = held.or(response.hover_pos().map(|place| layout.grip_at(place))) {
            describe(ui, response, grip, &layout.lanes, editor, path.editable());
        }
    }

    /// Zooms about the pointer, pans, and scrolls by a page when the playhead moves out of view.
    fn navigate(&mut self, ui: &Ui, response: &Response, editor: &Editor, path: &AnyPath) -> Axis {
        let camera = path.camera();
        let across = response.rect.x_range().shrink(PADDING);
        let playhead = editor.playhead().time.seconds();
        if self.drag.is_none() || self.whole_seconds == 0.0 {
            let markers = editor.document().time_grid().markers.iter().map(|marker| marker.time);
            let of_path = [camera.duration_seconds(), camera.point(camera.point_count() - 1).0];
            let of_path = of_path
                .into_iter()
                .chain(editor.ghost().map(|ghost| ghost.camera().duration_seconds()))
                .map(|time| editor.clock().timeline_time(PathTime(time)));
            let work = editor.document().work();
            let of_clips = (0..work.clips.len()).map(|clip| work.clip_span(clip).end);
            // Choosing a clip must not rescale the sequence, so its path does not count.
            let all = markers.chain(of_path.filter(|_| editor.document().active_clip().is_none())).chain(of_clips);
            self.whole_seconds = all.fold(editor.document().end(), TimelineTime::max).seconds()
                * if has_clips(ui, editor) { SEQUENCE_HEADROOM } else { HEADROOM };
        }
        let whole = self.whole_seconds;
        // Zooming out and panning reach all of the sound, and the playhead wherever it is.
        let reach = whole.max(editor.horizon().seconds() * HEADROOM);
        let (mut start, mut span) = self.zoom.unwrap_or((0.0, whole));
        let old_finish = start + span;
        let share = |points: f32| f64::from(points / across.span());
        if let Some(pointer) = response.hover_pos() {
            let (scroll, pinch) = ui.input(|input| (input.smooth_scroll_delta(), input.zoom_delta()));
            let new = (span * f64::from((-scroll.y * 0.005).exp() / pinch))
                .clamp(whole * SPANS[0], reach.max(whole * SPANS[1]));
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
        let reach = match &self.drag {
            Some(_) => reach.max(old_finish),
            None if playhead > reach => playhead + 0.9 * span,
            None => reach,
        };
        start = start.clamp(0.0, (reach - span).max(0.0));
        self.zoom = (span != whole || start != 0.0).then_some((start, span));
        self.followed = playhead;
        Axis { across, start: TimelineTime(start), seconds_per_point: span / f64::from(across.span()) }
    }

    fn follow_pointer(
        &mut self,
        ui: &Ui,
        response: &Response,
        layout: &Layout<'_>,
        editor: &Editor,
        dialog: &mut Option<Dialog>,
        requests: &mut Requests,
    ) {
        let (lanes, axis) = (&layout.lanes, layout.axis);
        let (keys, is_pressed, is_held) =
            ui.input(|input| (input.modifiers, input.pointer.primary_pressed(), input.pointer.primary_down()));
        let Some(place) = response.interact_pointer_pos() else {
            self.drag.take_if(|_| !is_held);
            return;
        };
        let time = axis.time(place.x);
        if is_pressed {
            self.drag =
                Some(Drag::start(layout.grip_at(place), place, (lanes, axis), layout.curves.speed_scale(), editor));
        }
        let Some(drag) = &self.drag else { return };
        if response.dragged() || response.drag_stopped() {
            drag.follow(ui, place, (lanes, axis), keys, editor, requests);
        } else {
            match drag.grip {
                Grip::Scrub | Grip::Player(PlayerGrip::Lane(_)) if !keys.shift => {
                    requests.edit(drag::seek(time, axis, editor))
                }
                _ if !response.clicked() => {}
                Grip::Clip(grip) => {
                    let is_within =
                        |span: &TimeSpan<TimelineTime>| (span.start..span.end).contains(&editor.playhead().time);
                    let span =
                        grip.time(editor.document().work()).map(|_| editor.document().work().clip_span(grip.clip()));
                    requests.edit(Command::Select(None));
                    requests.edit(Command::SelectClip(Some(grip.clip())));
                    if span.is_some_and(|span| !is_within(&span)) && !editor.playhead().playing {
                        requests.edit(Command::Seek(time));
                    }
                }
                Grip::Point(index) if response.double_clicked() && editor.document().has_point_times() => {
                    *dialog = Some(Ask::PointTime(PointRef::new(editor, index)).dialog(editor))
                }
                Grip::Point(index) if keys.command || keys.shift => {
                    requests.edit(Command::SetSelection(editor.selection().toggled(index)))
                }
                Grip::Point(index) | Grip::Speed(index) => requests.edit(Command::Select(Some(index))),
                Grip::Gap(Some(channel)) if response.double_clicked() => requests.edit(KeyEdit::Insert(
                    channel,
                    editor.clock().tidy_path_time(on_grid(time, editor)).max(PathTime::ZERO),
                )),
                Grip::Marker(id) if response.double_clicked() => *dialog = Some(Ask::MarkerName(id).dialog(editor)),
                Grip::Marker(_) | Grip::Range(_) | Grip::Player(_) => requests.edit(Command::Seek(drag.held_time)),
                Grip::Gap(_) => {
                    for command in [Command::Select(None), drag::seek(time, axis, editor)] {
                        requests.edit(command);
                    }
                }
                Grip::Finding(index) => requests.edit(Command::Choose(
                    editor.review.findings().get(index).map(|finding| Topic::Finding(finding.id.clone())),
                )),
                Grip::Scrub | Grip::Bracket(_) => {}
            }
        }
        self.drag.take_if(|_| !is_held);
    }

    fn context_menu(
        &mut self,
        response: &Response,
        layout: &Layout<'_>,
        editor: &Editor,
        dialog: &mut Option<Dialog>,
        requests: &mut Requests,
    ) {
        if let Some(place) = response.interact_pointer_pos().filter(|_| response.secondary_clicked()) {
            let grip = layout.grip_at(place);
            self.menu = Some((grip, on_grid(layout.axis.time(place.x), editor)));
            if let Grip::Point(index) | Grip::Speed(index) = grip
                && !editor.selection().contains(index)
            {
                requests.edit(Command::Select(Some(index)));
            }
        }
        response.context_menu(|ui| {
            menu::show(ui, self.menu.unwrap_or((Grip::Scrub, TimelineTime::ZERO)), editor, dialog, requests)
        });
    }
}

/// Shows only a ruler to scrub along, which leaves the room to the board.
pub fn ruler_alone(ui: &mut Ui, editor: &Editor, requests: &mut Requests) {
    let (area, _) = ui.allocate_exact_size(egui::vec2(ui.available_width(), 20.0), Sense::hover());
    let (response, painter) = (canvas(ui, area, "Timeline"), ui.painter_at(area));
    let across = area.x_range().shrink(PADDING);
    let seconds_per_point = editor.document().end().seconds().max(1e-3) / f64::from(across.span().max(1.0));
    let axis = Axis { across, start: TimelineTime::ZERO, seconds_per_point };
    painter.rect_filled(area, 4.0, theme::WELL);
    ruler::seconds(&painter, area, area.bottom(), axis);
    painter.vline(axis.x(editor.playhead().time), area.y_range(), Stroke::new(1.5, theme::ACCENT));
    if let Some(place) = response.interact_pointer_pos() {
        requests.edit(Command::Seek(axis.time(place.x)));
    }
}

/// Marks where a path that is dragged from the outline would start, and adds its clip when it is dropped.
fn take_dropped_path(
    ui: &Ui,
    response: &Response,
    (lane, axis): (Rect, Axis),
    editor: &Editor,
    requests: &mut Requests,
) {
    let Some((path, place)) = response.dnd_hover_payload::<ItemId>().zip(ui.ctx().pointer_latest_pos()) else { return };
    let work = editor.document().work();
    let Some(opened) = work.path(*path) else { return };
    let free = axis.time(place.x).max(TimelineTime::ZERO);
    let reach = 2.0 * drag::PULL * axis.seconds_per_point;
    // The first clip will be that of the present shot, so that one's end is a place to snap to.
    let first_end = editor
        .document()
        .shot()
        .filter(|_| work.clips.is_empty())
        .map(|shot| TimelineTime(shot.content.camera().duration_seconds()));
    let snapped = first_end
        .filter(|&end| (end - free).abs() <= reach)
        .unwrap_or_else(|| clips::snapped(work, free, &[0.0], &[], reach));
    let start = if editor.aids().snaps_times { snapped } else { TimelineTime(rounded(free.seconds(), 3)) };
    let across = axis.x(start)..=axis.x(start + opened.content.camera().duration_seconds());
    widgets::marquee(&ui.painter_at(lane), Rect::from_x_y_ranges(across, lane.y_range()));
    if response.dnd_release_payload::<ItemId>().is_some() {
        requests.edit(ClipEdit::Add(*path, start));
    }
}

/// A clicked time, on the nearest frame.
fn on_grid(time: TimelineTime, editor: &Editor) -> TimelineTime {
    editor.document().time_grid().nearest_frame(time.max(TimelineTime::ZERO))
}

/// Shows the name and the time of the item that is being dragged, or that is under the pointer.
fn describe(ui: &Ui, response: Response, grip: Grip, lanes: &Lanes<'_>, editor: &Editor, path: &AnyPath) {
    // A grip in a player's lane is where it was grabbed, so during a drag its present time is read from the lane.
    let dragged_to = response.interact_pointer_pos().filter(|_| response.dragged());
    let time = match (grip, dragged_to) {
        (Grip::Player(own), Some(place)) => own.time().and_then(|_| lanes.time_of_nearest_like(own, place.x)),
        _ => lanes.time_of(grip),
    };
    let Some(time) = time else { return };
    let time_grid = editor.document().time_grid();
    let name = match grip {
        Grip::Point(index) => path.point_name(index),
        Grip::Speed(index) => {
            let speed = editor
                .document()
                .active_move()
                .map_or(0.0, |own| own.curve.speed_at(editor.clock().path_time(time).seconds()));
            format!("{}, at {} cm/s", path.point_name(index), brief(speed))
        }
        Grip::Marker(id) => time_grid.marker(id).map(|marker| shortened(&marker.name, 24)).unwrap_or_default(),
        Grip::Finding(index) => editor.review.findings()[index].code.to_string(),
        Grip::Bracket(_) => "Stretch the group".to_owned(),
        Grip::Player(grip) => grip.description(editor),
        Grip::Clip(grip) => grip.description(editor.document().work()),
        Grip::Range(_) | Grip::Gap(_) | Grip::Scrub => "The range".to_owned(),
    };
    let text = format!(
        "{name}: {} s, frame {}",
        fixed(time.seconds(), 3),
        widgets::short(rounded(time.seconds() * time_grid.frames_per_second, 2))
    );
    ui.ctx().set_cursor_icon(match grip {
        Grip::Finding(_) => CursorIcon::PointingHand,
        Grip::Speed(_) => CursorIcon::ResizeVertical,
        Grip::Clip(ClipGrip::Body(_)) => CursorIcon::Grab,
        _ => CursorIcon::ResizeHorizontal,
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
