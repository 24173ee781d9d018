//! The tools of the 3D view, and which of them is in hand.

use crate::viewer::document::ItemId;

/// What the pointer does to the selection in the 3D view.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tool {
    Move,
    Rotate,
    /// Aims the selection at the next spot that is clicked, and then returns to the previous tool.
    Aim,
    /// Leads a route on to each spot that is clicked.
    Route,
}

/// Move or Rotate is always chosen. Aim covers it for a while, and Route covers both.
pub(super) struct Tools {
    gizmo: Tool,
    is_aiming: bool,
    drawn_route: Option<ItemId>,
}

impl Default for Tools {
    fn default() -> Self {
        Self { gizmo: Tool::Move, is_aiming: false, drawn_route: None }
    }
}

impl Tools {
    pub fn in_hand(&self) -> Tool {
        if self.drawn_route.is_some() {
            Tool::Route
        } else if self.is_aiming {
            Tool::Aim
        } else {
            self.gizmo
        }
    }

    pub fn drawn_route(&self) -> Option<ItemId> {
        self.drawn_route
    }

    pub fn draw_route(&mut self, route: ItemId) {
        self.drawn_route = Some(route);
    }

    /// Takes up a tool other than Route. Aim is put down instead if it was already taken up.
    pub fn take_up(&mut self, tool: Tool) {
        self.drawn_route = None;
        match tool {
            Tool::Move | Tool::Rotate => (self.gizmo, self.is_aiming) = (tool, false),
            Tool::Aim => self.is_aiming = !self.is_aiming,
            Tool::Route => {}
        }
    }

    /// Goes back to the tool that Aim covered.
    pub fn stop_aiming(&mut self) {
        self.is_aiming = false;
    }

    /// Goes back to the tool that Route covered.
    pub fn stop_drawing_route(&mut self) {
        self.drawn_route = None;
    }

    /// Goes back to Move or Rotate, whichever was chosen last.
    pub fn return_to_gizmo(&mut self) {
        self.take_up(self.gizmo);
    }
}
