//! The timeline's lanes of points, events and findings: where they are, and what is under the pointer.

mod drawing;

use egui::{Pos2, Rangef, Rect};

use super::clips::{self, ClipGrip, ClipLane};
use super::players::{self, PlayerGrip, PlayerLane};
use super::ruler::Axis;
use super::watches::{self, WatchLane};
use super::waveform;
use crate::rail::moves::Key;
use crate::viewer::document::ItemId;
use crate::viewer::editor::{Direction, Editor};
use crate::viewer::math::{PathTime, TimeSpan, TimelineTime};
use crate::viewer::motion::AnyPath;
use crate::viewer::motion::moves::KeyChannel;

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
}

/// A key that sets no channel, and only carries a name or an event, is shown with the places.
fn is_in_row(key: &Key, channel: KeyChannel) -> bool {
    key.sets(channel) || (channel == KeyChannel::Place && !KeyChannel::all().any(|other| key.sets(other)))
}
