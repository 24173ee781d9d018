//! What the pointer does to the HUD in Split: it chooses an element, and drags it.

use egui::{CursorIcon, Rect, Response, Stroke, StrokeKind, Ui, Vec2};
use glam::DVec2;

use super::pointer;
use crate::split::PixelRect;
use crate::viewer::document::Moment;
use crate::viewer::document::hud::{HudElement, PlacedElement};
use crate::viewer::draw::frame::placed_hud;
use crate::viewer::editor::{Editor, SplitEdit};
use crate::viewer::ui::request::Requests;
use crate::viewer::ui::{Panels, theme};

/// An element gets the anchor that it is nearest to, along each axis on which it is dragged over this share of its
/// viewport.
const FAR: f64 = 1.0 / 3.0;

/// An element as it was when it was pressed, and the pixel at which that was.
pub struct HeldElement {
    element: HudElement,
    placed: PlacedElement,
    pixel: DVec2,
}

impl HeldElement {
    fn dragged_to(&self, pixel: DVec2) -> HudElement {
        let PlacedElement { area, room, magnification, .. } = self.placed;
        let (way, room_size) = (((pixel - self.pixel) / magnification).round(), room.size() / magnification);
        let corner = (area.min - room.min) / magnification + way;
        let mut element = self.element.clone();
        let anchor =
            DVec2::select(way.abs().cmpgt(room_size * FAR), element.nearest_anchor(corner, room_size), element.anchor);
        element.put(corner, room_size, anchor);
        element
    }
}

/// `screen` is where the view's pixels show the players' screen. Returns whether the pointer is busy with an element.
pub fn follow(
    ui: &Ui,
    response: &Response,
    (moment, screen): (&Moment, PixelRect),
    editor: &Editor,
    panels: &mut Panels,
    requests: &mut Requests,
) -> bool {
    let Some(hud) = &editor.document().work().settings.hud else { return false };
    let placed = placed_hud(hud, moment, screen);
    let pixel = ui.ctx().pointer_latest_pos().map(|place| pointer::pixel(ui, response.rect, place));
    let is_free = response.hovered() && panels.held_divider.is_none();
    let hovered = pixel.filter(|_| is_free).and_then(|pixel| {
        let &placed = placed.iter().rfind(|own| own.area.contains(pixel) && own.magnification > 0.0)?;
        Some(HeldElement { element: hud.elements[placed.index].clone(), placed, pixel })
    });
    let mut lit = hovered.as_ref().map(|own| own.placed.index);
    if response.hovered() && ui.input(|input| input.pointer.primary_pressed()) {
        panels.held_element = hovered;
        panels.inspector.show_hud_element(lit);
    } else if !response.is_pointer_button_down_on() && !response.drag_stopped() && !response.clicked() {
        panels.held_element = None;
    }
    if let Some((held, pixel)) = panels.held_element.as_ref().zip(pixel) {
        lit = Some(held.placed.index);
        let mut hud = hud.clone();
        if let Some(element) =
            hud.elements.get_mut(held.placed.index).filter(|_| response.dragged() || response.drag_stopped())
        {
            *element = held.dragged_to(pixel);
            requests.edit(SplitEdit::SetHud(Some(hud)));
        }
    }
    for own in placed.iter().filter(|own| [lit, panels.inspector.shown_hud_element()].contains(&Some(own.index))) {
        let [min, max] = [own.area.min, own.area.max]
            .map(|corner| response.rect.min + Vec2::new(corner.x as f32, corner.y as f32) / ui.pixels_per_point());
        let stroke = Stroke::new(1.5, theme::ACCENT);
        ui.painter_at(response.rect).rect_stroke(Rect::from_min_max(min, max), 2.0, stroke, StrokeKind::Outside);
    }
    if lit.is_some() {
        ui.ctx().set_cursor_icon(CursorIcon::Move);
    }
    lit.is_some()
}
