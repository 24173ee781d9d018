//! The strip at the top of the 3D view: a load's progress, or advice on a level that does not suit the path.

use egui::{Area, Frame, Id, Label, ProgressBar, Rect, Stroke, Ui, vec2};

use super::{Request, Requests, Status, theme};
use crate::diagnostic::Severity;
use crate::document::Mismatch;
use crate::editor::{Command, Editor};

pub fn show(ui: &Ui, view: Rect, editor: &Editor, status: &Status, requests: &mut Requests) {
    let mismatch = editor.mismatch().filter(|_| editor.notice.is_none());
    if status.loading.is_none() && mismatch.is_none() {
        return;
    }
    let width = (view.width() - 48.0).clamp(120.0, 460.0);
    let colour = theme::severity(if status.loading.is_some() { Severity::Info } else { Severity::Warning });
    Area::new(Id::unique("banner")).fixed_pos(view.center_top() + vec2(-width / 2.0 - 10.0, 12.0)).show(
        ui.ctx(),
        |ui| {
            Frame::popup(ui.style()).inner_margin(10).stroke(Stroke::new(1.0, colour)).show(ui, |ui| {
                ui.set_width(width);
                ui.spacing_mut().item_spacing.y = 6.0;
                match (&status.loading, mismatch) {
                    (Some((names, share)), _) => progress(ui, names, *share, requests),
                    (None, Some(mismatch)) => advice(ui, mismatch, requests),
                    (None, None) => {}
                }
            });
        },
    );
}

fn progress(ui: &mut Ui, names: &str, share: f32, requests: &mut Requests) {
    ui.add(Label::new(format!("Loading {names}")).truncate());
    ui.horizontal(|ui| {
        ui.add(ProgressBar::new(share).desired_width(ui.available_width() - 64.0).desired_height(8.0));
        if ui.button("Cancel").clicked() {
            requests.ask(Request::CancelLoading);
        }
    });
}

fn advice(ui: &mut Ui, mismatch: &Mismatch, requests: &mut Requests) {
    ui.add(Label::new(&mismatch.message).wrap());
    ui.horizontal_wrapped(|ui| {
        for (index, &remedy) in mismatch.remedies.iter().enumerate() {
            let name = match (remedy.factor, remedy.swaps_up) {
                (1.0, _) => "Change the level's up axis".to_owned(),
                (factor, true) => format!("Scale the level by {factor} and change its up axis"),
                (factor, false) => format!("Scale the level by {factor}"),
            };
            if ui.add(egui::Button::new(name).selected(index == 0)).clicked() {
                requests.edit(Command::ApplyRemedy(remedy));
            }
        }
        if ui.button("Leave as it is").clicked() {
            requests.edit(Command::DismissMismatch);
        }
    });
}
