//! Holds the pointer while the user flies, so that a turn does not end at the edge of the screen.

use egui::Vec2;
use winit::dpi::PhysicalPosition;
use winit::window::{CursorGrabMode, Window};

/// A pointer that is not locked is moved back to the middle when it comes within this fraction of the window's size
/// from an edge.
const MARGIN: f32 = 0.12;

/// The ways to grab the pointer, in the order in which they are tried.
///
/// On Windows neither kind of grab will do. With a lock, `winit` reports the absolute positions of Remote Desktop, a
/// virtual machine or a pen as if they were motion. A confined pointer that is hidden is pinned to one pixel, so it
/// never moves. But no grab is needed there, because the window captures the pointer while a button is down.
const GRABS: &[CursorGrabMode] =
    if cfg!(windows) { &[CursorGrabMode::None] } else { &[CursorGrabMode::Locked, CursorGrabMode::Confined] };

/// Wayland and macOS lock the pointer in place, and then report the mouse's own motion. On X11 and Windows its position
/// is followed instead, and it is put back in the middle whenever it nears an edge.
#[derive(Default)]
pub struct PointerHold {
    /// Where the pointer was last seen, in pixels of the window.
    place: Vec2,
    held: Option<Held>,
}

struct Held {
    mode: CursorGrabMode,
    /// The position that the pointer returns to when it is released.
    home: Vec2,
    /// The position at which the pointer last came near an edge.
    edge: Option<Vec2>,
    /// Whether the pointer has been sent to the middle, but no event has reported it there yet.
    is_returning: bool,
}

fn put(window: &Window, place: Vec2) {
    _ = window.set_cursor_position(PhysicalPosition::new(place.x, place.y));
}

impl PointerHold {
    /// Grabs the pointer if `is_wanted` is true, and releases it otherwise.
    pub fn set(&mut self, window: &Window, is_wanted: bool) {
        if is_wanted && self.held.is_none() {
            let mode = GRABS.iter().copied().find(|&mode| window.set_cursor_grab(mode).is_ok());
            self.held = mode.map(|mode| Held { mode, home: self.place, edge: None, is_returning: false });
        } else if let Some(held) = self.held.take_if(|_| !is_wanted) {
            put(window, held.home);
            _ = window.set_cursor_grab(CursorGrabMode::None);
        }
    }

    pub fn is_held(&self) -> bool {
        self.held.is_some()
    }

    pub fn is_locked(&self) -> bool {
        self.held.as_ref().is_some_and(|held| held.mode == CursorGrabMode::Locked)
    }

    /// Records the pointer's new position. While the pointer is held, returns how far the user moved it, in pixels.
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
            // The program cannot move a tablet's pen, so a pen's pointer jumps back to where the pen really is.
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
