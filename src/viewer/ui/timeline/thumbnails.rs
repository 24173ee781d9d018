//! The small picture of each clip, which shows its middle.

use std::collections::{BTreeSet, HashMap};
use std::sync::{Arc, Weak};

use egui::{Context, TextureHandle, TextureId};

use crate::split::Screen;
use crate::stack::View;
use crate::viewer::document::Document;
use crate::viewer::draw::frame::Frame;
use crate::viewer::draw::render::Picture;
use crate::viewer::math::TimelineTime;
use crate::viewer::ui::small_picture;
use crate::viewer::world::Scene;

const SIZE: Screen = Screen::new(112, 63);

struct Thumbnail {
    /// What it was drawn from.
    view: (TimelineTime, View),
    scene: Weak<Scene>,
    texture: TextureHandle,
}

#[derive(Default)]
pub struct Thumbnails {
    by_clip: HashMap<usize, Thumbnail>,
    /// The clips that have room for a picture in this frame.
    wanted: BTreeSet<usize>,
}

/// The time and the camera of a clip's picture.
fn view_of(document: &Document, clip: usize) -> Option<(TimelineTime, View)> {
    let work = document.work();
    let path = work.path_of(clip)?.content.camera();
    let time = work.clip_span(clip).middle();
    Some((time, View::on(path, work.clips[clip].clock()?.path_time(time).seconds())))
}

impl Thumbnails {
    /// The picture of a clip, once it has been drawn. It may be a little out of date.
    pub(super) fn of(&mut self, clip: usize) -> Option<TextureId> {
        self.wanted.insert(clip);
        self.by_clip.get(&clip).map(|own| own.texture.id())
    }

    /// Has one picture that is missing or out of date drawn by `draw`, and returns whether there was one.
    pub fn refresh(
        &mut self,
        context: &Context,
        document: &Document,
        draw: impl FnOnce(&Frame) -> Option<Picture>,
    ) -> bool {
        let wanted = std::mem::take(&mut self.wanted);
        self.by_clip.retain(|&clip, _| wanted.contains(&clip) && view_of(document, clip).is_some());
        let scene = Arc::downgrade(document.scene());
        let is_due = |(clip, view): &(usize, _)| {
            self.by_clip.get(clip).is_none_or(|own| own.view != *view || !own.scene.ptr_eq(&scene))
        };
        let Some((clip, view)) = wanted.iter().filter_map(|&clip| Some((clip, view_of(document, clip)?))).find(is_due)
        else {
            return false;
        };
        let Some(texture) = small_picture::texture(context, document, view, None, SIZE, draw) else { return false };
        self.by_clip.insert(clip, Thumbnail { view, scene, texture });
        true
    }
}
