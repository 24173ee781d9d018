//! The panel over the view that plays each draft of a shot as a small picture, and adds the one that is clicked.

use std::time::Duration;

use egui::{Button, Context, Image, Label, Rect, RichText, TextureHandle, Ui, vec2};

use crate::diagnostic::{Severity, printable, shortened};
use crate::math::lerp;
use crate::split::Screen;
use crate::viewer::document::Cameras;
use crate::viewer::draw::frame::Frame;
use crate::viewer::draw::render::Picture;
use crate::viewer::editor::{Command, Edit, Editor, Topic};
use crate::viewer::motion::AnyPath;
use crate::viewer::review::fix::Change;
use crate::viewer::review::repair::draft::ShotKind;
use crate::viewer::ui::request::Requests;
use crate::viewer::ui::{small_picture, theme, widgets};

const SIZE: Screen = Screen::new(176, 99);
const FRAMES: u8 = 48;
const FRAMES_PER_SECOND: f64 = 8.0;

/// The frames of each draft that have been drawn so far.
#[derive(Default)]
pub struct DraftFilms(Vec<(AnyPath, Vec<TextureHandle>)>);

fn drafts(editor: &Editor) -> impl Iterator<Item = &AnyPath> {
    let fixes = editor.offer().into_iter().flatten().flatten();
    fixes.filter_map(|fix| if let Change::NewPath(path) = &fix.change { Some(path) } else { None })
}

impl DraftFilms {
    /// Has the next frame of each film drawn by `draw`, and returns whether any was missing.
    pub fn refresh(
        &mut self,
        context: &Context,
        editor: &Editor,
        mut draw: impl FnMut(&Frame) -> Option<Picture>,
    ) -> bool {
        let is_current = drafts(editor).count() == self.0.len()
            && drafts(editor).zip(&self.0).all(|(path, own)| path.is_copy_of(&own.0));
        if !is_current {
            self.0 = drafts(editor).map(|path| (path.clone(), Vec::new())).collect();
        }
        let mut has_drawn = false;
        for (path, frames) in self.0.iter_mut().filter(|own| own.1.len() < FRAMES.into()) {
            let camera = path.camera();
            let time = lerp(camera.point(0).0, camera.duration_seconds(), frames.len() as f64 / f64::from(FRAMES - 1));
            let view = (time, Cameras::of_path(camera).at(time).camera);
            let frame = small_picture::texture(context, &editor.document, view, SIZE, &mut draw);
            has_drawn |= frame.is_some();
            frames.extend(frame);
        }
        has_drawn
    }

    pub fn show(&self, ui: &Ui, view: Rect, editor: &Editor, requests: &mut Requests) {
        let Some(Topic::Draft { subject, .. }) = &editor.review.topic else { return };
        let width = ((view.width() - 130.0) / ShotKind::ALL.len() as f32).clamp(60.0, SIZE.width as f32);
        widgets::over_view(ui, "drafts", view, 5.0 * width + 90.0, 10, theme::severity(Severity::Info), |ui| {
            ui.horizontal(|ui| {
                ui.label(format!("Click a shot of {} to add it.", shortened(subject, 32)));
                if editor.offer().is_some() && ui.button("Close").clicked() {
                    requests.edit(Command::Choose(None));
                }
            });
            match editor.offer() {
                None => widgets::searching(ui, "Trying sides and distances…", requests),
                Some(Err(cause)) => _ = ui.add(Label::new(printable(&cause.to_string())).wrap()),
                Some(Ok(_)) => {
                    _ = ui.horizontal_top(|ui| {
                        ShotKind::ALL.map(|kind| ui.vertical(|ui| self.card(ui, editor, kind, width, requests)))
                    })
                }
            }
        });
    }

    fn card(&self, ui: &mut Ui, editor: &Editor, kind: ShotKind, width: f32, requests: &mut Requests) {
        ui.set_width(width + 8.0);
        let mut fixes = editor.offer().into_iter().flatten().flatten();
        let Some(index) = fixes.position(|fix| fix.title == kind.title()) else {
            let cause = if kind == ShotKind::Follow {
                "it stands still, or there is no room behind it"
            } else {
                "there is no room for one here"
            };
            ui.add(Label::new(RichText::new(format!("{}: {cause}.", kind.title())).weak()).wrap());
            return;
        };
        let frames = self.0.get(index).map_or(&[][..], |own| &own.1);
        let due = (ui.input(|input| input.time) * FRAMES_PER_SECOND) as usize % usize::from(FRAMES);
        let shown = if frames.len() < FRAMES.into() { frames.last() } else { frames.get(due) };
        let size = vec2(width, width * 9.0 / 16.0);
        let picture = match shown {
            Some(frame) => {
                ui.ctx().request_repaint_after(Duration::from_secs_f64(FRAMES_PER_SECOND.recip()));
                ui.add(Button::image(Image::new((frame.id(), size))).frame(false))
            }
            None => ui.allocate_response(size, egui::Sense::click()),
        };
        let card = picture
            .union(ui.add(Button::new(kind.title()).selected(index == editor.review.previewed)))
            .on_hover_text(kind.description());
        if card.clicked() {
            requests.edit(Edit::Fix(index));
        } else if card.hovered() && index != editor.review.previewed {
            requests.edit(Command::PreviewFix(index));
        }
    }
}
