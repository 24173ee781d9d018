//! The HUD of a split: its elements, and where each lies on a screen.
//!
//! Lengths are in the pixels of a design for 1920x1080, until an element is placed.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::DVec2;

use super::id::ItemId;
use super::opened::FileVersion;
use crate::camera::{Extras, Named};
use crate::split::{PixelRect, Screen};
use crate::viewer::math::{Area, rounded};
use crate::viewer::world::Mip;

/// The size that a HUD is designed for.
pub const DESIGN: DVec2 = DVec2::new(1920.0, 1080.0);
/// The names of the corners, the edges and the middle of a viewport, row by row.
pub const ANCHOR_NAMES: [[&str; 3]; 3] =
    [["top-left", "top", "top-right"], ["left", "middle", "right"], ["bottom-left", "bottom", "bottom-right"]];
/// The share of the screen's width and height that a HUD has to stay within.
const SAFE_SHARE: f64 = 0.9;

/// What a HUD grows and shrinks with.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum HudScale {
    /// The height of the whole screen.
    #[default]
    Screen,
    /// The width or the height of its viewport, whichever has less room.
    Viewport,
}

impl Named for HudScale {
    const NAMES: &'static [(Self, &'static str)] = &[(Self::Screen, "screen"), (Self::Viewport, "viewport")];
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Hud {
    pub scale: HudScale,
    /// Later ones are drawn over earlier ones.
    pub elements: Vec<HudElement>,
    pub extras: Extras,
}

#[derive(Clone, Debug, PartialEq)]
pub struct HudElement {
    pub id: String,
    /// A place in the viewport, from (0, 0) at its top left to (1, 1). The same place of the element is put there.
    pub anchor: DVec2,
    pub offset: DVec2,
    pub size: DVec2,
    /// With `None`, the element is a box with its id.
    pub image: Option<PathBuf>,
    /// The x, y, width and height of the part of the image that is shown, in the image's own pixels.
    pub crop: Option<[f64; 4]>,
    /// The height of its smallest text, if it has any.
    pub text_height: Option<f64>,
    /// Whether it is drawn once on the whole screen, and not in each viewport.
    pub is_shared: bool,
    pub extras: Extras,
}

impl HudElement {
    pub const OFFSETS: RangeInclusive<f64> = -100_000.0..=100_000.0;
    /// The widths and heights that an element and its text may have.
    pub const SIZES: RangeInclusive<f64> = 0.01..=100_000.0;

    /// A box in the top left corner.
    pub fn new(id: impl Into<String>, size: DVec2) -> Self {
        Self {
            id: id.into(),
            anchor: DVec2::ZERO,
            offset: DVec2::ZERO,
            size,
            image: None,
            crop: None,
            text_height: None,
            is_shared: false,
            extras: Extras::default(),
        }
    }

    /// Sets its anchor and its offset, so that its top left is at `corner` of a viewport of the size `room`.
    pub fn put(&mut self, corner: DVec2, room: DVec2, anchor: DVec2) {
        self.anchor = anchor;
        self.set_offset(corner - anchor * (room - self.size));
    }

    /// Keeps the offset short and within its range.
    pub fn set_offset(&mut self, offset: DVec2) {
        self.offset = offset.map(|part| short(part, Self::OFFSETS));
    }

    /// The corner, the middle of an edge or the centre of `room` that it is nearest to, with its top left at `corner`.
    pub fn nearest_anchor(&self, corner: DVec2, room: DVec2) -> DVec2 {
        ((corner + self.size / 2.0) / room * 2.0).round().clamp(DVec2::ZERO, DVec2::splat(2.0)) / 2.0
    }

    fn cropped_area(&self) -> Option<Area> {
        self.crop.map(|[x, y, width, height]| Area { min: DVec2::new(x, y), max: DVec2::new(x + width, y + height) })
    }

    pub fn set_crop(&mut self, part: Area) {
        self.crop = Some([part.min.x, part.min.y, part.size().x, part.size().y]);
    }

    /// Multiplies its size and the height of its text.
    pub fn resize(&mut self, factor: f64) {
        self.size = self.size.map(|side| short(side * factor, Self::SIZES));
        self.text_height = self.text_height.map(|height| short(height * factor, Self::SIZES));
    }
}

fn short(length: f64, range: RangeInclusive<f64>) -> f64 {
    rounded(length, 2).clamp(*range.start(), *range.end()) + 0.0
}

/// The part of the screen in which one player's HUD lies.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct HudViewport {
    /// The player's index in the split's list.
    pub player: usize,
    pub pixels: PixelRect,
    /// It is 1, unless the player is joining or leaving.
    pub opacity: f64,
}

/// An element on a screen. Its lengths are in that screen's pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PlacedElement {
    /// Its index in the HUD's list.
    pub index: usize,
    /// It is `None` for a shared element.
    pub player: Option<usize>,
    pub area: Area,
    /// Its viewport, or the whole screen if it is shared.
    pub room: Area,
    /// How many of the screen's pixels there are to a pixel of the design.
    pub magnification: f64,
    pub text_pixels: Option<f64>,
    pub opacity: f64,
}

impl Hud {
    pub const MOST_ELEMENTS: usize = 64;

    /// The part of `screen` that every television shows well.
    pub fn safe_area(screen: Screen) -> Area {
        Area::from(PixelRect::whole(screen)).middle_part(SAFE_SHARE)
    }

    /// Each element in each of `viewports`, or once if it is shared.
    pub fn placed(&self, viewports: &[HudViewport], screen: Screen) -> Vec<PlacedElement> {
        let mut all = Vec::new();
        for (index, element) in self.elements.iter().enumerate() {
            let whole = element.is_shared.then(|| (None, PixelRect::whole(screen), 1.0));
            let own = viewports.iter().filter(|_| !element.is_shared);
            for (player, pixels, opacity) in own.map(|own| (Some(own.player), own.pixels, own.opacity)).chain(whole) {
                let room = Area::from(pixels);
                let magnification = match self.scale {
                    HudScale::Screen => screen.size().y / DESIGN.y,
                    HudScale::Viewport => (room.size() / DESIGN).min_element(),
                };
                let size = element.size * magnification;
                let min = room.min + element.anchor * (room.size() - size) + element.offset * magnification;
                let text_pixels = element.text_height.map(|height| height * magnification);
                let area = Area { min, max: min + size };
                all.push(PlacedElement { index, player, area, room, magnification, text_pixels, opacity });
            }
        }
        all
    }

    /// The nearest element in the same image as the one at `index`, with which that could be joined.
    pub fn nearest_in_image(&self, index: usize) -> Option<usize> {
        let (own, image) = (self.elements[index].cropped_area()?, self.elements[index].image.as_ref()?);
        let others = self
            .elements
            .iter()
            .enumerate()
            .filter(|&(other, own)| other != index && own.image.as_ref() == Some(image));
        let gap_to = |other: Area| own.intersection(other).size().min(DVec2::ZERO).length();
        let gaps = others.filter_map(|(other, element)| Some((other, gap_to(element.cropped_area()?))));
        gaps.min_by(|a, b| a.1.total_cmp(&b.1)).map(|nearest| nearest.0)
    }

    /// Widens the crop of the element at `index` to take in that of its nearest, which is removed. What it showed stays
    /// where it is. Returns its new index.
    pub fn join_with_nearest(&mut self, index: usize) -> Option<usize> {
        let nearest = self.nearest_in_image(index)?;
        let (other, element) = (self.elements[nearest].cropped_area()?, &mut self.elements[index]);
        let own = element.cropped_area()?;
        let (both, zoom) = (own.union(other), element.size / own.size());
        let corner = element.offset - element.anchor * element.size + (both.min - own.min) * zoom;
        element.set_crop(both);
        element.size = (both.size() * zoom).map(|side| short(side, HudElement::SIZES));
        element.put(corner, DVec2::ZERO, element.anchor);
        self.elements.remove(nearest);
        Some(index - usize::from(nearest < index))
    }

    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.elements.iter().filter_map(|element| element.image.as_deref())
    }
}

/// The mipmaps of an image, whose colours have been multiplied by their opacity. Two are equal if they are one.
#[derive(Clone, Debug)]
pub struct HudPicture(pub Arc<[Mip]>);

impl PartialEq for HudPicture {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl HudPicture {
    pub fn size(&self) -> DVec2 {
        Screen::new(self.0[0].width, self.0[0].height).size()
    }

    /// The part that `element` shows, in the picture's pixels. It is `None` if that does not lie within the picture.
    pub fn part_for(&self, element: &HudElement) -> Option<Area> {
        let whole = Area { min: DVec2::ZERO, max: self.size() };
        let part = element.cropped_area().unwrap_or(whole);
        whole.holds(part).then_some(part)
    }
}

/// An image file of the HUD, as it was last read.
#[derive(Clone, Debug, PartialEq)]
pub struct HudImage {
    pub id: ItemId,
    pub source: FileVersion,
    /// The picture, or why there is none.
    pub picture: Result<HudPicture, String>,
}
