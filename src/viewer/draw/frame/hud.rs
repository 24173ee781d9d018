//! The HUD over the players' views, as images or as boxes with their ids.

use glam::DVec2;

use super::shape::{Colour, OverlayShape, palette};
use super::source::FrameSource;
use crate::diagnostic::{printable, shortened};
use crate::split::PixelRect;
use crate::viewer::document::Moment;
use crate::viewer::document::hud::{Hud, HudElement, PlacedElement};
use crate::viewer::draw::fonts::TextLine;
use crate::viewer::math::Area;

/// The height of a box's label if its element has no text, in pixels of the design.
const LABEL_HEIGHT: f64 = 26.0;

/// The elements of `hud` in the pixels of a frame, in which the players' screen is drawn in `screen`.
pub fn placed_in(hud: &Hud, moment: &Moment, screen: PixelRect) -> Vec<PlacedElement> {
    let zoom = screen.screen().size() / moment.screen.size();
    let in_frame = |area: Area| area.map(|corner| screen.min() + corner * zoom);
    let shown = |own: PlacedElement| PlacedElement {
        area: in_frame(own.area),
        room: in_frame(own.room),
        magnification: own.magnification * zoom.y,
        text_pixels: own.text_pixels.map(|pixels| pixels * zoom.y),
        ..own
    };
    hud.placed(&moment.hud_viewports, moment.screen).into_iter().map(shown).collect()
}

/// A game draws its HUD too, so that does not count as an overlay. The outlines of a finding and of its fix do.
pub fn shapes(source: &FrameSource<'_>, moment: &Moment, screen: PixelRect, scale: f64) -> Vec<OverlayShape> {
    let work = source.document.work();
    let Some(hud) = work.settings.hud.as_ref().filter(|_| moment.split_error().is_none()) else { return Vec::new() };
    let (placed, whole) = (placed_in(hud, moment, screen), Area::from(screen));
    let mut shapes = Vec::new();
    for own in placed.iter().filter(|own| own.area.overlaps(whole)) {
        let (element, area) = (&hud.elements[own.index], own.area.intersection(whole));
        match work.hud_picture(element) {
            Some((picture, part)) => {
                let part = area.map(|corner| part.min + (corner - own.area.min) / own.area.size() * part.size());
                shapes.push(OverlayShape::Image { area, picture: picture.clone(), part, opacity: own.opacity });
            }
            None => shapes.extend(labelled_box(element, own, area, scale)),
        }
    }
    let outline = |own: &PlacedElement, colour| {
        let Area { min, max } = own.area.map(DVec2::round);
        OverlayShape::border(min - 2.0 * scale, max + 2.0 * scale, (2.0 * scale).round(), colour)
    };
    if let Some(finding) = source.marks.chosen_finding.filter(|_| source.viewing.display.overlay) {
        let at_fault = placed.iter().filter(|own| finding.elements.contains(&own.index));
        shapes.extend(at_fault.flat_map(|own| outline(own, palette::WARNING)));
        let fixed = source.marks.fixed_hud.map(|fixed| placed_in(fixed, moment, screen)).unwrap_or_default();
        shapes.extend(fixed.iter().filter(|own| !placed.contains(own)).flat_map(|own| outline(own, palette::PREVIEW)));
    }
    shapes
}

/// `area` is the part of the element that is on the screen. Its label is as high as its text, if that fits.
fn labelled_box(element: &HudElement, placed: &PlacedElement, area: Area, scale: f64) -> Vec<OverlayShape> {
    let faded = |[red, green, blue, alpha]: Colour| [red, green, blue, (f64::from(alpha) * placed.opacity) as u8];
    let edge = faded(placed.player.map_or(palette::PAPER, palette::player));
    let Area { min, max } = area;
    let mut shapes = vec![OverlayShape::Rect { min, max, corner_radius: 0.0, colour: faded([16, 18, 24, 170]) }];
    shapes.extend(OverlayShape::border(min, max, scale.round().min(area.size().min_element() / 2.0), edge));
    let text = printable(&shortened(&element.id, 32));
    let width = TextLine::new(&text).width;
    let wanted = placed.text_pixels.unwrap_or(LABEL_HEIGHT * placed.magnification);
    let size = wanted.min(area.size().y * 0.8).min(area.size().x * 0.9 / width).min(200.0).round();
    if size >= 4.0 {
        let origin = min.midpoint(max) + DVec2::new(-width / 2.0, 0.35) * size;
        shapes.push(OverlayShape::Text { origin, size, text, colour: faded(palette::PAPER) });
    }
    shapes
}
