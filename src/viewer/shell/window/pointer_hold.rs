//! Holds the pointer while the user flies, so that a turn does not end at the edge of the screen.

use egui::Vec2;
use winit::dpi::PhysicalPosition;
use winit::window::{CursorGrabMode, Window};

/// A confined pointer goes back to the middle once it is within this share of the window from an edge.
const MARGIN: f32 = 0.12;

/// Most systems can lock the pointer in place, and then report the mouse's own motion. X11 can only confine it to the
/// window, so there it is put back in the middle whenever it nears an edge.
#[derive(Default)]
pub struct PointerHold {
    /// Where the pointer was last seen, in pixels of the window.
    place: Vec2,
    held: Option<Held>,
}

struct Held {
    mode: CursorGrabMode,
    /// Where the pointer goes when it is let go.
    home: Vec2,
    /// Where it last neared an edge.
    edge: Option<Vec2>,
    /// Whether it has been sent to the middle, and has not yet been seen there.
    is_returning: bool,
}

fn put(window: &Window, place: Vec2) {
    _ = window.set_cursor_position(PhysicalPosition::new(place.x, place.y));
}

impl PointerHold {
    /// Takes hold of the pointer, or lets it go.
    pub fn set(&mut self, window: &Window, is_wanted: bool) {
        if is_wanted && self.held.is_none() {
            let mut modes = [CursorGrabMode::Locked, CursorGrabMode::Confined].into_iter();
            let mode = modes.find(|&mode| window.set_cursor_grab(mode).is_ok());
            self.held = mode.map(|mode| Held { mode, home: self.place, edge: None, is_returning: false });
        } else if let Some(held) = self.held.take_if(|_| !is_wanted) {
            put(window, held.home);
            _ = window.set_cursor_grab(CursorGrabMode::None);
        }
    }

    pub fn is_locked(&self) -> bool {
        self.held.as_ref().is_some_and(|held| held.mode == CursorGrabMode::Locked)
    }

    /// Takes note of the pointer's new place. While it is held, gives how far the user moved it, in pixels.
    pub fn follow(&mut self, window: &Window, place: PhysicalPosition<f64>) -> Option<Vec2> {
        let place = Vec2::new(place.x as f32, place.y as f32);
        let last = std::mem::replace(&mut self.place, place);
        let held = self.held.as_mut()?;
        if held.mode == CursorGrabMode::Locked {
            return Some(Vec2::ZERO);
        }
        let size = window.inner_size();
        let middle = (Vec2::new(size.width as f32, size.height as f32) / 2.0).round();
        let distance = |other: Vec2| (place - other).length();
        let from = match held.edge {
            Some(_) if held.is_returning && distance(middle) < distance(last) => {
                held.is_returning = false;
                middle
            }
            // A pen cannot be moved for its user, and shows up again where it really is.
            Some(edge) if last == middle && distance(edge) < distance(middle) / 8.0 => edge,
            _ => last,
        };
        if !held.is_returning && ((place - middle) / middle).abs().max_elem() > 1.0 - 2.0 * MARGIN {
            held.edge = Some(place);
            held.is_returning = true;
            put(window, middle);
        }
        Some(place - from)
    }
}
