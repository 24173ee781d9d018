//! Sizes and rectangles in pixels.

use glam::DVec2;

use crate::split::{PixelRect, Screen};

/// The longest side of a screen or a picture that the program takes, in pixels.
pub const MAX_SIDE: u32 = 16_384;

impl PixelRect {
    pub(crate) fn whole(screen: Screen) -> Self {
        Self { x: 0, y: 0, width: screen.width, height: screen.height }
    }

    pub(crate) fn min(self) -> DVec2 {
        DVec2::new(self.x.into(), self.y.into())
    }

    pub(crate) fn max(self) -> DVec2 {
        self.min() + self.screen().size()
    }

    pub(crate) fn screen(self) -> Screen {
        Screen::new(self.width, self.height)
    }

    pub(crate) fn contains(self, point: DVec2) -> bool {
        point.cmpge(self.min()).all() && point.cmplt(self.max()).all()
    }

    /// Returns the overlap of the two rectangles, or `None` if they share no pixel.
    pub(crate) fn intersection(self, other: Self) -> Option<Self> {
        let min = self.min().max(other.min());
        let size = self.max().min(other.max()) - min;
        let shared = Self { x: min.x as u32, y: min.y as u32, width: size.x as u32, height: size.y as u32 };
        shared.aspect().map(|_| shared)
    }
}

/// Parses a size such as `1280x720`, whose sides are each from 1 to `most`.
pub fn width_and_height(text: &str, most: u32) -> Option<Screen> {
    let side = |text: &str| text.trim().parse().ok().filter(|side| (1..=most).contains(side));
    let (width, height) = text.split_once(['x', 'X', '×'])?;
    Some(Screen::new(side(width)?, side(height)?))
}

impl Screen {
    /// Its size as it is typed, such as `1280x720`.
    pub(crate) fn spelt(self) -> String {
        format!("{}x{}", self.width, self.height)
    }
}
