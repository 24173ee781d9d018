//! The state of the 3D view: which view it is, what it shows, and where the eye is.

use crate::split::Screen;
use crate::viewer::document::view::{Display, Quality, ViewKind, ViewSettings};
use crate::viewer::document::{Document, Eye, Viewing};
use crate::viewer::math::TimelineTime;
use crate::viewer::review::Finding;

/// The eye is either held at a place, or free. A free eye frames the path at whatever size the view has.
pub struct ViewState {
    viewing: Viewing,
    /// The number of players whose layouts are compared, while that board takes the place of Split.
    board: Option<usize>,
}

impl ViewState {
    pub(super) fn first_of(document: &Document) -> Self {
        Self { viewing: Viewing::first_of(document), board: None }
    }

    pub fn viewing(&self) -> Viewing {
        self.viewing
    }

    #[cfg(test)]
    pub fn viewing_mut(&mut self) -> &mut Viewing {
        &mut self.viewing
    }

    pub fn kind(&self) -> ViewKind {
        self.viewing.kind
    }

    pub(super) fn board(&self) -> Option<usize> {
        self.board.filter(|_| self.viewing.kind == ViewKind::Split)
    }

    pub(super) fn show_board(&mut self, players: Option<usize>) {
        self.switch_to(ViewKind::Split);
        self.board = players;
    }

    /// The size of the 3D view, in pixels.
    pub fn size(&self) -> Screen {
        self.viewing.size
    }

    pub fn display(&self) -> Display {
        self.viewing.display
    }

    /// Chooses the quality that suits the adapter.
    pub fn set_quality(&mut self, quality: Quality) {
        self.viewing.display.quality = quality;
    }

    pub fn show_frame_edges(&mut self) {
        self.viewing.display.frame_edges = true;
    }

    pub(super) fn show_players(&mut self) {
        self.viewing.display.players = true;
    }

    pub(super) fn set_display(&mut self, display: Display) {
        self.viewing.display = display;
    }

    pub(super) fn resize(&mut self, size: Screen) {
        self.viewing.size = size;
    }

    /// Once Split has been seen, the other views show the players too.
    pub(super) fn switch_to(&mut self, kind: ViewKind) {
        self.viewing.display.players |= kind == ViewKind::Split;
        (self.viewing.kind, self.board) = (kind, None);
    }

    /// Switches to Orbit, with the eye held at a place, or else free.
    pub(super) fn look_from(&mut self, eye: Option<Eye>) {
        (self.viewing.kind, self.viewing.eye) = (ViewKind::Orbit, eye);
    }

    /// Looks from `eye`, unless Orbit does so already. In that case it shows the whole path again.
    pub(super) fn toggle_framing(&mut self, eye: Option<Eye>) {
        let is_framed = self.viewing.kind == ViewKind::Orbit && self.viewing.eye == eye;
        self.look_from(eye.filter(|_| !is_framed));
    }

    /// In Orbit, holds the eye where it is, so that it no longer reframes the path.
    pub(super) fn hold_eye(&mut self, document: &Document) {
        if self.viewing.kind == ViewKind::Orbit {
            self.viewing.eye = Some(self.viewing.eye(document));
        }
    }

    /// Holds a free eye at the place that `find` gives, if it gives one. An eye that is held stays where it is.
    pub(super) fn suggest_eye(&mut self, find: impl FnOnce(Screen) -> Option<Eye>) {
        self.viewing.eye = self.viewing.eye.or_else(|| find(self.viewing.size));
    }

    pub(super) fn free_eye(&mut self) {
        self.viewing.eye = None;
    }

    /// Shows the view as a project left it.
    pub(super) fn restore(&mut self, settings: &ViewSettings, document: &Document) {
        (self.viewing, self.board) = (self.viewing.with_settings(settings, document), None);
    }

    /// Turns to a finding, and returns the time at which it is seen best.
    pub(super) fn show_finding(&mut self, finding: &Finding, document: &Document) -> TimelineTime {
        self.board = None;
        finding.show_in(&mut self.viewing, document)
    }
}
