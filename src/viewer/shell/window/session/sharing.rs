//! Exports a review page, or a video with its cut for an editor.

use std::path::PathBuf;

use super::Session;
use super::exporting::failure;
use crate::viewer::document::{frame_count, name_of};
use crate::viewer::draw::render::Renderer;
use crate::viewer::files::Guard;
use crate::viewer::shell::jobs::pictures;
use crate::viewer::shell::sharing::{Cut, Shared};
use crate::viewer::shell::video::VIDEO;
use crate::viewer::ui::VideoSettings;

impl Session {
    /// The caller has made sure that `file` may be written.
    pub(super) fn share(&mut self, file: PathBuf, shared: Shared, settings: VideoSettings) {
        let (document, mut viewing) = self.video_snapshot(settings);
        viewing.kind = document.view_to_share(viewing.kind);
        if let Some(video) = shared.video_beside(&file) {
            // The user has been asked only about `file`, so the video may replace only the one that came with it.
            let objection =
                Guard::new(VIDEO, document.work().level_files()).objection(&video).map(|own| own.to_string());
            if let Some(objection) = objection.or((video.exists() && !file.exists()).then(|| "exists".to_owned())) {
                return self
                    .not_exported(&file, &format!("its video {} {objection}; choose another name", name_of(&video)));
            }
        }
        let frames_per_second = document.time_grid().frames_per_second;
        let (span, has_end) = self.filmed_span();
        let first = (span.start.seconds() * frames_per_second).round() as u64;
        let frames = first..(frame_count(span.end.seconds(), frames_per_second, has_end) as u64).max(first + 1);
        self.start_export(file, move |file, progress| {
            let cut = Cut { document: &document, viewing, frames_per_second, frames, end: document.end() };
            shared.objection(&cut).map_or(Ok(()), |objection| Err(failure(objection)))?;
            let mut renderer = Renderer::headless(viewing.display.quality).map_err(failure)?;
            let burn_in = settings.burns_in.then_some(frames_per_second);
            let frames = renderer.pictures(pictures::frames(&document, viewing, cut.times(), burn_in));
            let is_wanted = |done| progress.reach(done as f32 / cut.frame_count() as f32);
            shared.write(&cut, file, frames, is_wanted).map(Some).map_err(failure)
        });
    }
}
