//! The Split view: each player's picture, on the chosen screen drawn to scale.

use glam::DVec2;

use super::View;
use super::shape::{Shape, Tag, palette};
use crate::diagnostic::shortened;
use crate::split::{PixelRect, PlayerView, Screen, Split};
use crate::viewer::editor::Editor;

/// The room above each of two screens for its name, in points.
const TITLE: f64 = 22.0;

/// The shares of the screen that are safe for action and for titles.
pub const SAFE_AREAS: [(f64, &str); 2] = [(0.93, "93% action"), (0.9, "90% title")];

/// The largest rectangle of the shape of `screen`, in the middle of the room from `min` to `max`.
fn letterbox(screen: Screen, min: DVec2, max: DVec2) -> PixelRect {
    let (shape, room) = (screen.size().max(DVec2::ONE), (max - min).max(DVec2::ZERO));
    let size = (shape * (room / shape).min_element()).round();
    let corner = min + (room - size) / 2.0;
    PixelRect { x: corner.x as u32, y: corner.y as u32, width: size.x as u32, height: size.y as u32 }
}

/// Where the split's screen is drawn, and that of one that it is compared with: beside it or above it, whichever is larger.
pub fn screens(editor: &Editor, scale: f64) -> (PixelRect, Option<PixelRect>) {
    let (screen, room) = (editor.display.screen, editor.view_size.size());
    if editor.compared_split().is_none() {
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
pub fn views(editor: &Editor, scale: f64) -> (Vec<View>, Vec<Shape>) {
    let (work, (own, kept)) = (editor.document.work(), screens(editor, scale));
    let (other, titles) = editor.compared_split().unzip();
    let titles = titles.unwrap_or_default();
    let (mut views, mut shapes) = (Vec::new(), Vec::new());
    for (title, split, screen) in [(titles[1], Some(&work.split.content), Some(own)), (titles[0], other, kept)] {
        let Some((split, screen)) = split.zip(screen) else { continue };
        if kept.is_some() {
            shapes.push(
                Tag::new(title, scale).text_at(screen.min() - DVec2::new(5.0, TITLE - 2.0) * scale, palette::PAPER),
            );
        }
        views.extend(of_split(editor, split, screen, scale, &mut shapes));
    }
    (views, shapes)
}

fn of_split(editor: &Editor, split: &Split, screen: PixelRect, scale: f64, shapes: &mut Vec<Shape>) -> Vec<View> {
    let display = editor.display;
    let Ok(split) = split.evaluate(editor.document.path(), editor.playhead.time_seconds, display.screen) else {
        return Vec::new();
    };
    if display.overlay && display.safe_areas {
        shapes.extend(guides(screen, scale));
    }
    let view = |player: &PlayerView| {
        let own = player.viewport.pixels(screen.screen());
        let rect = PixelRect { x: own.x + screen.x, y: own.y + screen.y, ..own };
        of_player(editor, player, rect, scale, shapes)
    };
    split.views.iter().map(view).collect()
}

/// Their name goes among `shapes`, and so over any guides, which would otherwise strike it through.
pub fn of_player(editor: &Editor, player: &PlayerView, rect: PixelRect, scale: f64, shapes: &mut Vec<Shape>) -> View {
    let mut view = View::of_camera(editor.document.scene(), rect, player.mode.pose(), player.lens);
    if editor.display.overlay {
        let colour = palette::player(player.player_index);
        view.labels.extend(Shape::border(rect.min(), rect.max(), scale.round(), colour));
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
fn guides(screen: PixelRect, scale: f64) -> Vec<Shape> {
    let mut shapes = Vec::new();
    for (index, (share, name)) in SAFE_AREAS.into_iter().enumerate() {
        let colour = [palette::PAPER, palette::SELECTED][index];
        let inset = (screen.screen().size() * (1.0 - share) / 2.0).round();
        let (min, max) = (screen.min() + inset, screen.max() - inset);
        // A dark edge keeps it in sight on pale ground.
        shapes.extend(Shape::border(min, max, 2.0 * scale.round(), palette::SHADE));
        shapes.extend(Shape::border(min, max, scale.round(), colour));
        let tag = Tag::new(name, scale);
        let corner = screen.max() - screen.screen().size() * 0.05 - 4.0 * scale;
        shapes.extend(tag.at(corner - tag.size() - DVec2::Y * 20.0 * scale * index as f64, colour));
    }
    shapes
}
