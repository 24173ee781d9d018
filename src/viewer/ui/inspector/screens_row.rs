//! The list in which the project's screens are ticked.

use egui::{ComboBox, Ui};

use crate::split::Screen;
use crate::viewer::document::screens::{self, SCREENS};
use crate::viewer::editor::{Editor, SubjectEdit};
use crate::viewer::ui::request::Requests;
use crate::viewer::ui::widgets::row;

pub fn show(ui: &mut Ui, editor: &Editor, requests: &mut Requests) {
    let help = "The screens on which subjects, the HUD and the layouts are checked";
    row(ui, "Checked on", help, |ui| list(ui, editor, requests));
}

pub fn list(ui: &mut Ui, editor: &Editor, requests: &mut Requests) {
    let current = &editor.document().work().settings.screens;
    let shown = match current[..] {
        [] => "The Split tab's".to_owned(),
        [only] => screens::label(only),
        _ => format!("{} screens", current.len()),
    };
    let list = ComboBox::from_id_salt("screens").width(150.0).selected_text(shown);
    list.close_behavior(egui::PopupCloseBehavior::CloseOnClickOutside).show_ui(ui, |ui| {
        let known = SCREENS.map(|(_, screen)| screen);
        for screen in known.into_iter().chain(current.iter().copied().filter(|own| !known.contains(own))) {
            let mut is_checked = current.contains(&screen);
            if ui.checkbox(&mut is_checked, screens::label(screen)).changed() {
                let others = current.iter().copied().filter(|&own: &Screen| own != screen);
                requests.edit(SubjectEdit::SetScreens(others.chain(is_checked.then_some(screen)).collect()));
            }
        }
    });
}
