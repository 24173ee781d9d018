//! What the window can ask the user, as plain data. `dialogs/` shows it.

use super::request::{Purpose, Request, VideoSettings};
use super::widgets;
use crate::diagnostic::Issue;
use crate::viewer::editor::{Command, Edit, Editor, ShapeEdit, TimeEdit};

/// One value that the user is asked to type. Each has the index of its point or marker.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ask {
    PointName(usize),
    PointTime(usize),
    Hold(usize),
    MarkerName(usize),
    Duration,
}

impl Ask {
    /// It starts with the present value.
    pub fn dialog(self, editor: &Editor) -> Dialog {
        let document = &editor.document;
        let text = match self {
            Self::PointName(index) => {
                document.rail().and_then(|rail| rail.points.get(index)).map(|point| point.id.clone())
            }
            Self::PointTime(index) => document.path().map(|path| widgets::short(path.point(index).0)),
            Self::Hold(index) => document.path().map(|path| widgets::short(path.hold_seconds(index).unwrap_or(1.0))),
            Self::MarkerName(index) => document.time_grid().markers.get(index).map(|marker| marker.name.clone()),
            Self::Duration => Some(widgets::short(document.duration_seconds())),
        };
        Dialog::Asking(self, text.unwrap_or_default())
    }

    pub(super) fn prompt(self) -> (&'static str, &'static str) {
        match self {
            Self::PointName(_) => ("Rename the point", ""),
            Self::PointTime(_) => ("Set the point's time", "In seconds, or in frames as 48f."),
            Self::Hold(_) => (
                "Hold the camera at this point",
                "In seconds, or in frames as 48f. Later points move on by as much, and markers stay. 0 removes a hold.",
            ),
            Self::MarkerName(_) => ("Rename the marker", ""),
            Self::Duration => {
                ("Scale the path to a new duration", "In seconds, or in frames as 480f. Pinned points stay.")
            }
        }
    }

    pub(super) fn command(self, text: &str, editor: &Editor) -> Option<Command> {
        let seconds = || widgets::parse_seconds(text, editor.document.time_grid()).filter(|&seconds| seconds >= 0.0);
        Some(match self {
            Self::PointName(index) => ShapeEdit::Rename(index, text.to_owned()).into(),
            Self::PointTime(index) => TimeEdit::Set { index, time_seconds: seconds()? }.into(),
            Self::Hold(index) => TimeEdit::Hold { index, seconds: seconds()? }.into(),
            Self::Duration => TimeEdit::ScaleTo(seconds().filter(|&seconds| seconds > 0.0)?).into(),
            Self::MarkerName(index) => {
                let mut time_grid = editor.document.time_grid().clone();
                time_grid.markers.get_mut(index)?.name = text.to_owned();
                Edit::SetTimeGrid(time_grid).into()
            }
        })
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Dialog {
    Help,
    Issues(Vec<Issue>),
    /// `note` says why the user is typing, or why the last try failed.
    Typing {
        purpose: Purpose,
        text: String,
        note: Option<String>,
    },
    Asking(Ask, String),
    Video(VideoSettings),
    /// The first answer is the one that Enter gives. Cancel is always offered too.
    Question {
        title: &'static str,
        detail: String,
        answers: Vec<(&'static str, Request)>,
    },
}

impl Dialog {
    /// Whether its answer is about the document as it is now.
    pub fn awaits_answer(&self) -> bool {
        !matches!(self, Self::Help | Self::Issues(_))
    }
}
