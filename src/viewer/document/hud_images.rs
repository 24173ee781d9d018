//! Finds the picture of each element of the HUD among the work's images, and warns where there is none.

use glam::DVec2;

use super::hud::{HudElement, HudImage, HudPicture};
use super::work::Work;
use crate::diagnostic::{Code, Issue, quoted};
use crate::viewer::math::Area;

impl Work {
    /// The picture of an element and the part of it that is shown, unless the element is drawn as a box.
    pub fn hud_picture(&self, element: &HudElement) -> Option<(&HudPicture, Area)> {
        let image = self.hud_images.iter().find(|image| Some(&image.source.file) == element.image.as_ref())?;
        let picture = image.picture.as_ref().ok()?;
        Some((picture, picture.part_for(element)?))
    }

    /// A warning for each of the HUD's images that cannot be used, and for each crop that lies outside its image.
    pub fn hud_warnings(&self) -> Vec<Issue> {
        let mut warnings = Vec::new();
        for HudImage { source, picture, .. } in &self.hud_images {
            let mut warn = |cause: String| {
                let message = format!("{cause}. A box is drawn in its place");
                warnings.push(Issue::new(Code::MissingResource, message).in_file(&source.file.to_string_lossy()));
            };
            let elements = self.settings.hud.iter().flat_map(|hud| &hud.elements);
            let users = elements.filter(|element| element.image.as_ref() == Some(&source.file));
            match picture {
                Err(cause) => warn(format!("this image of the HUD cannot be used: {cause}")),
                Ok(picture) => {
                    for element in users.filter(|element| picture.part_for(element).is_none()) {
                        let (id, DVec2 { x, y }) = (quoted(&element.id), picture.size());
                        warn(format!("the crop of the HUD's element {id} reaches outside this image of {x}x{y}"));
                    }
                }
            }
        }
        warnings
    }
}
