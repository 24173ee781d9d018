use glam::DVec2;

use super::{Display, Editor, Eye, Notice, ViewKind};
use crate::diagnostic::Blocked;
use crate::document::{AnyPath, Placement, Remedy};
use crate::rail::{Rail, RailConfig, RailPath};
use crate::spl::{SplConfig, SplPath};
use crate::split::{Player, Screen, Split};

/// How far ahead of the camera the eye's pivot is when a drag leaves Fly, in scene units.
const PIVOT_AHEAD: f64 = 2.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Back,
    Forward,
}

impl Direction {
    pub(super) fn sign(self) -> f64 {
        if self == Self::Forward { 1.0 } else { -1.0 }
    }
}

/// Every change that a panel, a key or the pointer can ask for.
#[derive(Clone, Debug, PartialEq)]
pub enum Command {
    TogglePlay,
    Pause,
    Shuttle(Direction),
    SetRate(f64),
    SetRepeat(bool),
    Seek(f64),
    StepFrame(Direction),
    JumpToPoint(Direction),
    /// Selecting a point also moves the playhead to it.
    Select(Option<usize>),

    SetView(ViewKind),
    SetDisplay(Display),
    ResizeView(Screen),
    /// A drag, in points.
    Orbit(DVec2),
    /// A drag, in heights of the view.
    Pan(DVec2),
    /// The pointer is in heights of the view, from its middle.
    Zoom {
        factor: f64,
        pointer: DVec2,
    },
    /// Frames the selection, or else the path.
    Frame,
    DismissNotice,

    ActivatePath(usize),
    SetRailConfig(RailConfig),
    SetPointTime {
        index: usize,
        time_seconds: f64,
    },
    SetSplConfig(SplConfig),
    SetPathScale(f64),
    SetSplit(Split),
    /// Also adds players who ride the path, if the split has fewer than this.
    SetPlayerCount(usize),

    PlaceLevel(usize, Placement),
    FrameLevel(usize),
    CloseLevel(usize),
    ApplyRemedy(Remedy),
    DismissMismatch,
}

impl Editor {
    pub fn apply(&mut self, command: Command) {
        let end = self.end_seconds();
        let unit_metres = self.document.scene().unit_metres;
        match command {
            Command::TogglePlay if !self.playhead.playing => self.playhead.play(end),
            Command::TogglePlay | Command::Pause => self.playhead.pause(),
            Command::Shuttle(direction) => self.playhead.shuttle(direction, end),
            Command::SetRate(rate) => self.playhead.set_rate(rate),
            Command::SetRepeat(repeat) => self.playhead.repeat = repeat,
            Command::Seek(time_seconds) => self.playhead.seek(time_seconds, end),
            Command::StepFrame(direction) => self.playhead.step(direction, end),
            Command::JumpToPoint(direction) => self.jump_to_point(direction),
            Command::Select(index) => self.select(index),

            Command::SetView(view) => self.view = view,
            Command::SetDisplay(display) => self.display = display,
            Command::ResizeView(size) => self.view_size = size,
            Command::Orbit(drag) => {
                // A level may be looked at from below, but the stand-in's ground has no underside.
                let floor = self.document.ground().map_or(f64::MIN, |ground| ground + 0.02 * unit_metres);
                self.move_eye(|eye| eye.orbit(drag, floor));
            }
            Command::Pan(drag) => self.move_eye(|eye| eye.pan(drag)),
            Command::Zoom { factor, pointer } => self.move_eye(|eye| eye.zoom(factor, pointer, unit_metres)),
            Command::Frame => self.frame(),
            Command::DismissNotice => self.notice = None,

            Command::ActivatePath(index) => {
                self.restart();
                self.document.activate(index);
            }
            Command::SetRailConfig(config) => self.edit_rail(|rail| rail.config = config),
            Command::SetPointTime { index, time_seconds } => self.set_point_time(index, time_seconds),
            Command::SetSplConfig(config) => self.set_spl_config(config),
            Command::SetPathScale(scale) => self.edit_path(|path| Some(path.clone().with_scale(scale))),
            Command::SetSplit(split) => self.document.replace_split(split),
            Command::SetPlayerCount(count) => self.set_player_count(count),

            Command::PlaceLevel(index, new) => {
                self.document.place_levels(|at, old| if at == index { new } else { old })
            }
            Command::FrameLevel(index) => {
                let bounds = self.document.levels().get(index).and_then(|opened| opened.content.placed().bounds());
                (self.eye, self.view) = (bounds.map(|bounds| self.view_of_level(bounds)), ViewKind::Orbit);
            }
            Command::CloseLevel(index) => self.document.close_level(index),
            Command::ApplyRemedy(remedy) => {
                self.document.place_levels(|_, old| if old.is_visible { remedy.apply(old) } else { old })
            }
            Command::DismissMismatch => self.is_mismatch_dismissed = true,
        }
    }

    fn select(&mut self, index: Option<usize>) {
        let Some(path) = self.document.path() else { return };
        self.selection = index.filter(|&index| index < path.point_count());
        if let Some(index) = self.selection {
            self.playhead.seek(path.point(index).0, self.end_seconds());
        }
    }

    fn jump_to_point(&mut self, direction: Direction) {
        let Some(path) = self.document.path() else { return };
        let (time, end) = (self.playhead.time_seconds, self.end_seconds());
        let index = match direction {
            Direction::Back => path.points_before(time).checked_sub(1),
            Direction::Forward => Some(path.points_before(time.next_up())).filter(|&index| index < path.point_count()),
        };
        match index {
            Some(_) => self.select(index),
            None => self.playhead.seek(direction.sign() * end, end),
        }
    }

    /// From Fly, the eye starts as the very camera that was looked through.
    fn move_eye(&mut self, change: impl FnOnce(Eye) -> Eye) {
        let eye = if self.view == ViewKind::Fly && !self.document.has_camera() {
            self.overview()
        } else if self.view == ViewKind::Fly {
            let (pose, fov) = self.shot();
            Eye::from_shot(pose, fov, PIVOT_AHEAD * self.document.scene().unit_metres)
        } else {
            self.eye()
        };
        (self.eye, self.view) = (Some(change(eye)), ViewKind::Orbit);
    }

    fn frame(&mut self) {
        let selected = self.document.path().zip(self.selection).map(|(path, index)| {
            let whole = self.overview().distance_metres;
            let near = (whole / 2.0).min(5.0 * self.document.scene().unit_metres);
            self.eye().close_on(path.world_position(path.point(index).1), near)
        });
        // Framing a selection that is already framed shows the whole path again.
        (self.eye, self.view) =
            (selected.filter(|&eye| self.view != ViewKind::Orbit || self.eye != Some(eye)), ViewKind::Orbit);
    }

    /// An edit that would block is refused, so that there is always a path to show.
    fn edit_path(&mut self, edit: impl FnOnce(&AnyPath) -> Option<Result<AnyPath, Blocked>>) {
        let Some(opened) = self.document.active() else { return };
        let scale = opened.content.camera().scale();
        match edit(&opened.content) {
            Some(Ok(path)) => {
                if path.camera().scale() != scale {
                    self.eye = None;
                }
                self.document.replace_path(path);
                self.playhead.time_seconds = self.playhead.time_seconds.min(self.end_seconds());
            }
            Some(Err(blocked)) => self.notice = Some(Notice::blocked("That change was not made", &blocked)),
            None => {}
        }
    }

    fn edit_rail(&mut self, edit: impl FnOnce(&mut Rail)) {
        self.edit_path(|path| {
            let mut rail = path.rail()?.clone();
            edit(&mut rail);
            Some(RailPath::new(rail).and_then(|new| AnyPath::Rail(new).with_scale(path.camera().scale())))
        });
    }

    /// A point stops short of its neighbours, and takes along a playhead that stood on it.
    fn set_point_time(&mut self, index: usize, time_seconds: f64) {
        const GAP_SECONDS: f64 = 0.001;
        let Some(path) = self.document.path().filter(|path| index < path.point_count()) else { return };
        let now = path.point(index).0;
        let earliest = index.checked_sub(1).map_or(0.0, |before| path.point(before).0 + GAP_SECONDS);
        let latest = if index + 1 < path.point_count() { path.point(index + 1).0 - GAP_SECONDS } else { f64::MAX };
        let is_under_playhead = self.playhead.time_seconds == now.min(self.end_seconds());
        self.edit_rail(|rail| rail.points[index].time_seconds = time_seconds.clamp(earliest.min(now), latest.max(now)));
        if is_under_playhead {
            self.select(Some(index));
        }
    }

    /// The playhead keeps its place on the loop.
    fn set_spl_config(&mut self, config: SplConfig) {
        let share = self.playhead.time_seconds / self.document.duration_seconds();
        self.edit_path(|path| {
            let AnyPath::Spl(spl) = path else { return None };
            let new = SplPath::new(config, spl.points().to_vec());
            Some(new.and_then(|new| AnyPath::Spl(new).with_scale(path.camera().scale())))
        });
        self.playhead.time_seconds = (share * self.document.duration_seconds()).min(self.end_seconds());
    }

    fn set_player_count(&mut self, count: usize) {
        let mut split = self.document.split().content.clone();
        split.config.requested_player_count = i32::try_from(count).ok();
        for number in split.players.len() + 1.. {
            let id = format!("P{number}");
            if split.players.len() >= count {
                break;
            } else if split.players.iter().all(|player| player.id != id) {
                split.players.push(Player { time_offset_seconds: split.players.len() as f64, ..Player::new(id) });
            }
        }
        self.document.replace_split(split);
    }
}
