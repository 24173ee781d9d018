//! The part of a view that is left to another view, which is how two pictures share the screen along a slanted line.

use glam::DVec2;

use crate::split::PixelRect;

/// All that is both `within` a rectangle and beyond a line. It is in the pixels of the frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cutout {
    /// A point of the line.
    pub point: DVec2,
    /// It is at right angles to the line, and points into the cutout.
    pub normal: DVec2,
    pub within: PixelRect,
}

impl Cutout {
    fn depth_of(&self, place: DVec2) -> f64 {
        (place - self.point).dot(self.normal)
    }

    pub fn contains(&self, place: DVec2) -> bool {
        self.within.contains(place) && self.depth_of(place) > 0.0
    }

    /// Where the line crosses the edges of `rect`, which is at two places or at none.
    pub fn crossings(&self, rect: PixelRect) -> impl Iterator<Item = DVec2> {
        let corners = corners(rect);
        (0..4).filter_map(move |edge| {
            let [from, to] = [corners[edge], corners[(edge + 1) % 4]];
            let [start, end] = [from, to].map(|corner| self.depth_of(corner));
            ((start > 0.0) != (end > 0.0)).then(|| from.lerp(to, start / (start - end)))
        })
    }

    /// The parts of the edges of `rect` that are outside the cutout, and beyond which `within` goes on.
    pub fn edges_left_within(&self, rect: PixelRect) -> impl Iterator<Item = [DVec2; 2]> {
        let corners = corners(rect);
        (0..4).filter_map(move |edge| {
            let [from, to] = [corners[edge], corners[(edge + 1) % 4]];
            let just_outside = from.midpoint(to) - (to - from).normalize().perp() / 2.0;
            let [start, end] = [from, to].map(|corner| self.depth_of(corner));
            let kept =
                |corner: DVec2, depth: f64| if depth > 0.0 { from.lerp(to, start / (start - end)) } else { corner };
            (self.within.contains(just_outside) && start.min(end) < 0.0).then(|| [kept(from, start), kept(to, end)])
        })
    }

    /// A rectangle around what is left of `rect`, if anything is. Drawing only that saves most of a second view's cost.
    pub fn rest_of(&self, rect: PixelRect) -> Option<PixelRect> {
        if rect.intersection(self.within) != Some(rect) {
            return Some(rect);
        }
        let kept = corners(rect).into_iter().filter(|&corner| self.depth_of(corner) <= 0.0).chain(self.crossings(rect));
        let (min, max) = kept.map(|place| (place, place)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))?;
        let size = max.ceil() - min.floor();
        rect.intersection(PixelRect { x: min.x as u32, y: min.y as u32, width: size.x as u32, height: size.y as u32 })
    }
}

fn corners(rect: PixelRect) -> [DVec2; 4] {
    let (min, max) = (rect.min(), rect.max());
    [min, min.with_x(max.x), max, min.with_y(max.y)]
}
