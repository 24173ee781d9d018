//! The colours, fonts and spacing of the panels.

use egui::{
    Color32, Context, CornerRadius, FontDefinitions, FontFamily, FontId, Frame, Margin, Stroke, TextStyle, vec2,
};

use crate::diagnostic::Severity;
use crate::viewer::draw::fonts::system_font;
use crate::viewer::draw::frame::Colour;

pub const PANEL: Color32 = Color32::from_rgb(29, 32, 39);
pub const WELL: Color32 = Color32::from_rgb(19, 21, 26);
pub const LINE: Color32 = Color32::from_rgb(52, 57, 68);
pub const TEXT: Color32 = Color32::from_rgb(226, 229, 236);
pub const FAINT: Color32 = Color32::from_rgb(158, 166, 182);
pub const ACCENT: Color32 = Color32::from_rgb(90, 200, 250);
pub const MARKER: Color32 = Color32::from_rgb(130, 220, 190);
const CHOSEN: Color32 = Color32::from_rgb(36, 98, 138);
const CONTROL: Color32 = Color32::from_rgb(48, 53, 64);
const WARNING: Color32 = Color32::from_rgb(250, 200, 90);
const ERROR: Color32 = Color32::from_rgb(255, 130, 120);

pub fn colour([red, green, blue, alpha]: Colour) -> Color32 {
    Color32::from_rgba_unmultiplied(red, green, blue, alpha)
}

pub fn severity(severity: Severity) -> Color32 {
    match severity {
        Severity::Error => ERROR,
        Severity::Warning => WARNING,
        Severity::Info | Severity::Note | Severity::Advice => ACCENT,
    }
}

/// A panel's frame. It has no fill, because the window's background is already the [`PANEL`] colour.
pub fn bar(above_and_below: i8) -> Frame {
    Frame::new().inner_margin(Margin::symmetric(8, above_and_below))
}

pub fn install(context: &Context) {
    // The monospace font is a fallback for the arrows and symbols that the proportional font lacks.
    let mut fonts = FontDefinitions::default();
    let fallbacks = fonts.families.get(&FontFamily::Monospace).cloned().unwrap_or_default();
    fonts.families.entry(FontFamily::Proportional).or_default().extend(fallbacks.into_iter().take(1));
    context.set_fonts(fonts);
    context.add_font_provider(std::sync::Arc::new(system_font));
    context.set_theme(egui::Theme::Dark);
    context.all_styles_mut(|style| {
        style.text_styles.extend([
            (TextStyle::Small, FontId::proportional(11.5)),
            (TextStyle::Body, FontId::proportional(13.0)),
            (TextStyle::Button, FontId::proportional(13.0)),
            (TextStyle::Heading, FontId::proportional(17.0)),
            (TextStyle::Monospace, FontId::monospace(12.0)),
        ]);
        style.spacing.item_spacing = vec2(6.0, 3.0);
        style.spacing.button_padding = vec2(6.0, 2.0);
        style.spacing.interact_size.y = 19.0;
        style.spacing.scroll = egui::style::ScrollStyle { bar_width: 5.0, ..egui::style::ScrollStyle::solid() };
        style.interaction.selectable_labels = false;

        let visuals = &mut style.visuals;
        visuals.panel_fill = PANEL;
        visuals.extreme_bg_color = WELL;
        visuals.window_fill = Color32::from_rgb(35, 39, 47);
        visuals.window_stroke = Stroke::new(1.0, LINE);
        visuals.warn_fg_color = WARNING;
        visuals.error_fg_color = ERROR;
        visuals.weak_text_color = Some(FAINT);
        visuals.selection.bg_fill = CHOSEN;
        visuals.selection.stroke.color = Color32::WHITE;
        // A blinking cursor would make a paused window redraw continually.
        visuals.text_cursor.blink = false;
        let widgets = &mut visuals.widgets;
        widgets.noninteractive.bg_stroke.color = LINE;
        for (state, fill) in [
            (&mut widgets.noninteractive, PANEL),
            (&mut widgets.inactive, CONTROL),
            (&mut widgets.hovered, Color32::from_rgb(66, 73, 88)),
            (&mut widgets.open, CONTROL),
            (&mut widgets.active, CHOSEN),
        ] {
            state.bg_fill = fill;
            state.weak_bg_fill = fill;
            state.fg_stroke.color = TEXT;
            state.corner_radius = CornerRadius::same(4);
        }
    });
}
