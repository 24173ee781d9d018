//! The Split view: each player's picture, on the chosen screen drawn to scale.

use glam::DVec2;

use super::CameraView;
use super::shape::{OverlayShape, Tag, palette};
use super::source::FrameSource;
use crate::diagnostic::shortened;
use crate::split::{PixelRect, PlayerView, Screen};
use crate::viewer::document::Moment;

/// The room above each of two screens for its name, in points.
const TITLE: f64 = 22.0;

/// The shares of the screen that are safe for action and for titles.
pub const SAFE_AREAS: [(f64, &str); 2] = [(0.93, "93% action"), (0.9, "90% title")];

/// The largest rectangle of the shape of `screen`, in the middle of the room from `min` to `max`.
pub fn letterbox(screen: Screen, min: DVec2, max: DVec2) -> PixelRect {
    let shape = screen.size().max(DVec2::ONE);
    let room = (max - min).max(DVec2::ZERO);
    let size = (shape * (room / shape).min_element()).round();
    let corner = min + (room - size) / 2.0;
    PixelRect { x: corner.x as u32, y: corner.y as u32, width: size.x as u32, height: size.y as u32 }
}

/// The rectangles of the open split's screen and of the compared split's, if there is one. Two screens go side by side
/// or one above the other, whichever shows them larger.
pub fn screens(source: &FrameSource<'_>, scale: f64) -> (PixelRect, Option<PixelRect>) {
    let screen = source.viewing.display.screen;
    let room = source.viewing.size.size();
    if source.marks.compared_split.is_none() {
        return (letterbox(screen, DVec2::ZERO, room), None);
    }
    let [beside, above] = [DVec2::X, DVec2::Y].map(|axis| {
        let half = room - room * axis / 2.0;
        [room * axis / 2.0, DVec2::ZERO]
            .map(|min| letterbox(screen, min + DVec2::new(4.0, TITLE) * scale, min + half - 4.0 * scale))
    });
    let [own, kept] = if beside[0].width >= above[0].width { beside } else { above };
    (own, Some(kept))
}

/// The views, and the guides over them. A blocked split has none.
pub fn views(source: &FrameSource<'_>, scale: f64) -> (Vec<CameraView>, Vec<OverlayShape>) {
    let (own_screen, other_screen) = screens(source, scale);
    let mut shapes = Vec::new();
    let Some(((other, [other_title, own_title]), other_screen)) = source.marks.compared_split.zip(other_screen) else {
        return (of_players(source, &source.moment, own_screen, scale, &mut shapes), shapes);
    };
    let other = source.document.timeline().with_split_at(other, source.time, source.viewing.display.screen);
    let mut views = Vec::new();
    for (title, moment, screen) in [(own_title, &source.moment, own_screen), (other_title, &other, other_screen)] {
        let corner = screen.min() - DVec2::new(5.0, TITLE - 2.0) * scale;
        shapes.push(Tag::new(title, scale).text_at(corner, palette::PAPER));
        views.extend(of_players(source, moment, screen, scale, &mut shapes));
    }
    (views, shapes)
}

fn of_players(
    source: &FrameSource<'_>,
    moment: &Moment,
    screen: PixelRect,
    scale: f64,
    shapes: &mut Vec<OverlayShape>,
) -> Vec<CameraView> {
    let display = source.viewing.display;
    if display.overlay && display.safe_areas && moment.split_error().is_none() {
        shapes.extend(guides(screen, scale));
    }
    let view = |player: &PlayerView| {
        let own = player.viewport.pixels(screen.screen());
        let rect = PixelRect { x: own.x + screen.x, y: own.y + screen.y, ..own };
        of_player(source, player, rect, scale, shapes)
    };
    moment.views().iter().map(view).collect()
}

/// One player's view. The player's name is added to `shapes`, so that it is drawn over any guides, which would
/// otherwise strike it through.
pub fn of_player(
    source: &FrameSource<'_>,
    player: &PlayerView,
    rect: PixelRect,
    scale: f64,
    shapes: &mut Vec<OverlayShape>,
) -> CameraView {
    let mut view = CameraView::of_camera(source.document.scene(), rect, player.mode.pose(), player.lens);
    if source.viewing.display.overlay {
        let colour = palette::player(player.player_index);
        view.labels.extend(OverlayShape::border(rect.min(), rect.max(), scale.round(), colour));
        shapes.extend(name_tag(player, rect, scale).at(rect.min() + 6.0 * scale, colour));
    }
    view
}

/// The player's name, with their real angles if there is room.
fn name_tag(player: &PlayerView, rect: PixelRect, scale: f64) -> Tag {
    let name = shortened(&player.player_id, 16);
    let full = Tag::new(format!("{name} {:.1}° × {:.1}°", player.lens.horizontal_fov, player.lens.vertical_fov), scale);
    if full.size().x + 12.0 * scale <= f64::from(rect.width) { full } else { Tag::new(name, scale) }
}

/// A television crops the whole screen, so the guides are the screen's and not each view's.
fn guides(screen: PixelRect, scale: f64) -> Vec<OverlayShape> {
    let mut shapes = Vec::new();
    for (index, (share, name)) in SAFE_AREAS.into_iter().enumerate() {
        let colour = [palette::PAPER, palette::SELECTED][index];
        let inset = (screen.screen().size() * (1.0 - share) / 2.0).round();
        let min = screen.min() + inset;
        let max = screen.max() - inset;
        // A dark edge keeps it in sight on pale ground.
        shapes.extend(OverlayShape::border(min, max, 2.0 * scale.round(), palette::SHADE));
        shapes.extend(OverlayShape::border(min, max, scale.round(), colour));
        let tag = Tag::new(name, scale);
        let corner = screen.max() - screen.screen().size() * 0.05 - 4.0 * scale;
        shapes.extend(tag.at(corner - tag.size() - DVec2::Y * 20.0 * scale * index as f64, colour));
    }
    shapes
}
