//! Thirds and a letterbox, over a shot.

use glam::DVec2;

use super::Shape;
use crate::editor::Display;
use crate::split::PixelRect;

/// The guides belong to the 16:9 picture, which is as tall as `rect` and may be wider or narrower.
pub fn over_shot(display: &Display, rect: PixelRect, scale: f64) -> Vec<Shape> {
    let (min, max, height) = (rect.min(), rect.max(), f64::from(rect.height));
    let picture = DVec2::new(height * 16.0 / 9.0, height);
    let size = display.letterbox.map_or(picture, |aspect| picture.min(DVec2::new(height * aspect, picture.x / aspect)));
    let corner = min.midpoint(max) - size / 2.0;
    let bar = |from: DVec2, to: DVec2, colour| {
        let (min, max) = (from.round().clamp(min, max), to.round().clamp(min, max));
        min.cmplt(max).all().then_some(Shape::Rect { min, max, corner_radius: 0.0, colour })
    };
    let mut shapes = Vec::new();
    if display.overlay && display.letterbox.is_some() {
        let end = corner + size;
        let bars = [
            (min, max.with_y(corner.y)),
            (min.with_y(end.y), max),
            (corner.with_x(min.x), end.with_x(corner.x)),
            (corner.with_x(end.x), end.with_x(max.x)),
        ];
        shapes.extend(bars.into_iter().filter_map(|(from, to)| bar(from, to, [0, 0, 0, 225])));
    }
    // A dark line beside the pale one keeps it in sight on any ground.
    for (colour, beside) in [([0, 0, 0, 110], scale.round()), ([255, 255, 255, 190], 0.0)]
        .into_iter()
        .filter(|_| display.overlay && display.thirds)
    {
        for third in [1.0, 2.0].map(|nth| corner + size * nth / 3.0 + beside) {
            shapes.extend(bar(corner.with_x(third.x), (corner + size).with_x(third.x + scale.round()), colour));
            shapes.extend(bar(corner.with_y(third.y), (corner + size).with_y(third.y + scale.round()), colour));
        }
    }
    shapes
}
