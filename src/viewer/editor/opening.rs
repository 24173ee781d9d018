//! What the editor shows after files have been opened, or after its paths have been closed.

use glam::{DVec2, DVec3};

use super::{Editor, Selection};
use crate::camera::{Pose, Rotator};
use crate::viewer::document::view::ViewKind;
use crate::viewer::document::{Eye, OpenPaths, Work, eye};
use crate::viewer::motion::moves::OnChange;

impl Editor {
    /// Opens and shows `new` work: a path from its start, a split in the Split view, and a project as it was
    /// left.
    pub fn open(&mut self, new: &Work, open_paths: OpenPaths) {
        let had_camera = self.document.has_camera();
        let previous_active_id = self.document.active().map(|path| path.id);
        let replaces_paths = new.closes_shot(open_paths);
        if new.brings_split() {
            self.view.switch_to(ViewKind::Split);
        }
        // Opening is no edit, so each move keeps its points, here and in every step of the history.
        let mut cast = self.document.timeline().cast.clone();
        let mut open = |work: &mut Work| {
            work.open(new.clone(), open_paths);
            cast = work.link_subjects(&cast, OnChange::KeepPoints);
        };
        self.document.change_with_active(|work, active| {
            open(work);
            if let Some(id) = work.opening_path.filter(|_| new.named_paths().next().is_some()) {
                active.set(id);
            }
        });
        self.history.rebase(self.document.work(), open);
        self.settle();
        self.measures.note_opening(replaces_paths);
        self.banners.note_opening(new, replaces_paths);
        if replaces_paths || self.document.path().is_none() {
            self.restart();
            self.playhead.playing |= replaces_paths;
        } else if previous_active_id != self.document.active().map(|path| path.id) {
            self.selection = Selection::default();
        }
        if let Some(project) = &new.project {
            self.set_view_settings(&project.content.view);
        } else if !self.document.has_camera() && self.view.kind() != ViewKind::Split {
            self.view.switch_to(ViewKind::Orbit);
        } else if !had_camera && self.view.kind() == ViewKind::Orbit && self.document.path().is_some() {
            self.view.switch_to(ViewKind::Fly);
            self.view.free_eye();
            self.playhead.playing = true;
        }
    }

    /// Closes the paths but keeps the levels, so that the user can start a new rail from the view.
    pub fn start_afresh(&mut self) {
        self.fly(DVec2::ZERO, DVec3::ZERO);
        let eye = self.eye();
        self.rebase(Work::close_shot);
        self.restart();
        self.playhead.pause();
        // Without a level the scenery changes, so the eye starts at a standing person's height above the new ground.
        let standing = self.document.ground().map(|ground| {
            let pose = Pose::turned(DVec3::new(-6.0, ground + 1.7, 0.0), Rotator::default());
            Eye::from_shot(pose, eye::FOV, 6.0)
        });
        self.view.look_from(standing.or(Some(eye)));
    }
}
