//! The inputs from which a frame is made. The window gets them from its editor, and an export makes them without an
//! editor.

use crate::split::Split;
use crate::viewer::camera::Camera;
use crate::viewer::document::{Document, Moment, Viewing};
use crate::viewer::editor::{Editor, Selection, Tool};
use crate::viewer::motion::AnyPath;
use crate::viewer::review::Finding;
use crate::viewer::review::fix::Change;

pub struct FrameSource<'a> {
    pub document: &'a Document,
    pub moment: Moment,
    pub viewing: Viewing,
    pub marks: Marks<'a>,
}

/// What is drawn over the scene for the sake of editing and reviewing.
#[derive(Default)]
pub struct Marks<'a> {
    pub selection: Selection,
    /// The tool whose handles stand on the selection.
    pub gizmo: Option<Tool>,
    pub findings: &'a [Finding],
    pub chosen_finding: Option<&'a Finding>,
    /// The path as a fix would make it, or as it was before the drag under way.
    pub ghost: Option<&'a AnyPath>,
    pub is_ghost_a_fix: bool,
    /// The split that is shown beside the open one, with two titles: its own, and then the open split's.
    pub compared_split: Option<(&'a Split, [&'static str; 2])>,
}

impl<'a> FrameSource<'a> {
    /// `document` at one time, with nothing selected.
    pub fn new(document: &'a Document, time_seconds: f64, viewing: Viewing) -> Self {
        let work = document.work();
        let compared_split = work.kept_split.as_ref().map(|kept| (kept, ["A, kept", "B, being edited"]));
        let moment = work.moment(time_seconds, viewing.display.screen);
        Self { document, moment, viewing, marks: Marks { compared_split, ..Marks::default() } }
    }

    /// What the window shows.
    pub fn of_editor(editor: &'a Editor) -> Self {
        let source = Self::new(&editor.document, editor.playhead.time_seconds, editor.viewing());
        let fix = editor.previewed_fix();
        let marks = Marks {
            selection: editor.selection.clone(),
            gizmo: Some(editor.tool()).filter(|&tool| tool != Tool::Aim),
            findings: &editor.review.findings,
            chosen_finding: editor.chosen_finding(),
            ghost: editor.ghost(),
            is_ghost_a_fix: fix.is_some(),
            compared_split: match fix.map(|fix| &fix.change) {
                Some(Change::Split(split)) => Some((split, ["With the fix", "Now"])),
                Some(Change::Path(_)) | None => source.marks.compared_split,
            },
        };
        Self { marks, ..source }
    }

    pub(super) fn fly_camera(&self) -> Camera {
        self.viewing.fly_camera(self.document, &self.moment)
    }
}
