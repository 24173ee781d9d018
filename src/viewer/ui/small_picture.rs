//! A small picture of what a camera sees, for a panel to show.

use egui::{ColorImage, Context, TextureHandle, TextureOptions};

use crate::split::Screen;
use crate::stack::View;
use crate::viewer::document::view::{Display, Quality, ViewKind};
use crate::viewer::document::{Document, Viewing};
use crate::viewer::draw::frame::{Frame, FrameSource};
use crate::viewer::draw::render::Picture;
use crate::viewer::math::TimelineTime;

/// Has `draw` make the picture of a camera at a time, in which any `subject` can be seen. It is `None` if that fails.
pub fn texture(
    context: &Context,
    document: &Document,
    (time, camera): (TimelineTime, View),
    subject: Option<&str>,
    size: Screen,
    draw: impl FnOnce(&Frame) -> Option<Picture>,
) -> Option<TextureHandle> {
    let display = Display { quality: Quality::Draft, overlay: false, ..Display::default() };
    let mut source = FrameSource::new(document, time, Viewing { kind: ViewKind::Fly, size, display, eye: None });
    source.other_camera = Some(camera);
    source.marks.boxed_subject = subject;
    Some(upload(context, &draw(&Frame::new(&source, 1.0))?))
}

pub fn upload(context: &Context, picture: &Picture) -> TextureHandle {
    let size = [picture.size.width, picture.size.height].map(|side| side as usize);
    context.load_texture(
        "small picture",
        ColorImage::from_rgba_unmultiplied(size, &picture.rgba),
        TextureOptions::LINEAR,
    )
}
