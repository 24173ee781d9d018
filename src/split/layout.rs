//! Divides the screen into viewports, and converts those to rectangles of whole pixels.

use glam::DVec2;

use crate::camera::Named;

/// How the screen is divided.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename_all = "PascalCase"))]
pub enum SplitDirection {
    /// `Vertical` for two players, and `Grid` for more.
    #[default]
    Auto,
    /// Stacked from top to bottom.
    Horizontal,
    /// Side by side from left to right.
    Vertical,
    /// Two columns, and as many rows as it takes.
    Grid,
}

impl Named for SplitDirection {
    const NAMES: &'static [(Self, &'static str)] =
        &[(Self::Auto, "Auto"), (Self::Horizontal, "Horizontal"), (Self::Vertical, "Vertical"), (Self::Grid, "Grid")];
}

impl SplitDirection {
    /// Returns the direction that is used for this many `players`, and its numbers of columns and rows.
    pub(super) fn resolve(self, players: usize) -> (Self, usize, usize) {
        match (self, players) {
            (Self::Horizontal, _) => (Self::Horizontal, 1, players),
            (Self::Vertical, _) | (Self::Auto, ..=2) => (Self::Vertical, players, 1),
            (Self::Grid | Self::Auto, _) => (Self::Grid, 2, players.div_ceil(2)),
        }
    }
}

/// How three players share a grid.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename_all = "PascalCase"))]
pub enum ThreePlayerLayout {
    /// Each has a quarter of the screen, and the fourth quarter is empty.
    #[default]
    Grid,
    /// The first has the whole top half.
    FavorTop,
    /// The third has the whole bottom half.
    FavorBottom,
}

impl Named for ThreePlayerLayout {
    const NAMES: &'static [(Self, &'static str)] =
        &[(Self::Grid, "Grid"), (Self::FavorTop, "FavorTop"), (Self::FavorBottom, "FavorBottom")];
}

impl ThreePlayerLayout {
    /// The viewport of the player in `seat` 0, 1 or 2, less `padding` on each side.
    pub(super) fn viewport(self, seat: usize, padding: f64) -> Viewport {
        match (self, seat) {
            (Self::FavorTop, 0) => Viewport::cell(0, 1, 2, padding),
            (Self::FavorTop, _) => Viewport::cell(seat + 1, 2, 2, padding),
            (Self::FavorBottom, 2) => Viewport::cell(1, 1, 2, padding),
            (Self::Grid | Self::FavorBottom, _) => Viewport::cell(seat, 2, 2, padding),
        }
    }
}

/// The size of a screen or a picture, in pixels. The default is 1920x1080.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Screen {
    /// In pixels.
    pub width: u32,
    /// In pixels.
    pub height: u32,
}

impl Screen {
    /// A screen of this size.
    pub const fn new(width: u32, height: u32) -> Self {
        Self { width, height }
    }

    pub(crate) fn size(self) -> DVec2 {
        DVec2::new(self.width.into(), self.height.into())
    }
}

impl Default for Screen {
    fn default() -> Self {
        Self::new(1920, 1080)
    }
}

/// A rectangle of the screen, from (0, 0) at the top left to (1, 1) at the bottom right.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Viewport {
    /// Its top left corner.
    pub min: DVec2,
    /// Its bottom right corner.
    pub max: DVec2,
}

impl Viewport {
    /// Cell `index` of a grid, counted along the rows, less `padding` on each side.
    pub(crate) fn cell(index: usize, columns: usize, rows: usize, padding: f64) -> Self {
        let corner = DVec2::new((index % columns) as f64, (index / columns) as f64);
        let cells = DVec2::new(columns as f64, rows as f64);
        Self { min: corner / cells + padding, max: (corner + 1.0) / cells - padding }
    }

    /// Returns the viewport's pixels on `screen`. Edges are rounded, not sizes, so rounding never makes a gap or an
    /// overlap between neighbours.
    pub fn pixels(&self, screen: Screen) -> PixelRect {
        let edge = |share: DVec2| (share * screen.size() + 0.5).floor();
        let min = edge(self.min);
        let size = edge(self.max) - edge(self.min);
        PixelRect { x: min.x as u32, y: min.y as u32, width: size.x as u32, height: size.y as u32 }
    }
}

/// A rectangle of whole pixels, from the top left of the screen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PixelRect {
    /// Its left edge.
    pub x: u32,
    /// Its top edge.
    pub y: u32,
    /// In pixels.
    pub width: u32,
    /// In pixels.
    pub height: u32,
}

impl PixelRect {
    /// `[x, y, width, height]`.
    pub const fn to_array(self) -> [u32; 4] {
        [self.x, self.y, self.width, self.height]
    }

    /// Its width over its height; `None` if it holds no pixel.
    pub(crate) fn aspect(self) -> Option<f64> {
        (self.width > 0 && self.height > 0).then(|| f64::from(self.width) / f64::from(self.height))
    }
}
