//! The status bar, which shows the project's name, the counts of findings and issues, a hint, and the quality.

use egui::{Align, Button, Label, Layout, RichText, Ui};

use super::prompt::Dialog;
use super::request::Requests;
use super::{Panels, Tab, hints, names, theme};
use crate::diagnostic::{Code, Issue, Severity, shortened};
use crate::viewer::document::view::{Display, Quality};
use crate::viewer::editor::{Command, Editor, Topic, Verdict};
use crate::viewer::files::formats::level::late_warnings;
use crate::viewer::review::Finding;
use crate::viewer::words::{counted, roughly};

const FINDINGS: &str = "A finding is a fault of the shot, such as a collision or a hidden subject.";
const ADVICE: &str = "Advice is about taste, such as a jerk or a fast turn. It does not fail the review.";
const ISSUES: &str = "An issue is an error or a warning about an open file, such as a missing texture.";
const REMARKS: &str = "A remark says how an open file was read. Nothing needs to be done about it.";

/// The application's state that the panels show but cannot read from the editor.
#[derive(Clone, Debug, Default)]
pub struct Status {
    pub adapter: String,
    pub frame_milliseconds: f64,
    /// The number of triangles that the last frame drew.
    pub triangles: usize,
    /// Whether a level's coarser versions are still being made.
    pub is_simplifying: bool,
    pub is_loading_textures: bool,
    /// Whether the last frame was drawn more cheaply than was chosen, to keep up.
    pub is_rough: bool,
    /// Whether the desktop does not tell the window of files that are dropped on it.
    pub ignores_dropped_files: bool,
    /// The result of the last file operation.
    pub message: Option<String>,
    /// The names of the files being loaded, and the progress from 0 to 1.
    pub loading: Option<(String, f32)>,
    /// The name of the file being written, and the progress from 0 to 1.
    pub exporting: Option<(String, f32)>,
    /// A report on the last import or export, which is shown until it is dismissed.
    pub outcome: Option<String>,
}

impl Status {
    /// What is being done to a level in the background, and a line of help about it.
    pub fn work_on_the_level(&self) -> Option<(&'static str, &'static str)> {
        if self.is_loading_textures {
            Some(("Loading textures…", "Some surfaces are grey or blurred for now. You can work meanwhile."))
        } else if self.is_simplifying {
            Some(("Preparing the level…", "Far-off versions are being made, for speed. You can work meanwhile."))
        } else {
            None
        }
    }
}

pub fn show(ui: &mut Ui, editor: &Editor, status: &Status, panels: &mut Panels, requests: &mut Requests) {
    let document = editor.document();
    let small = |text: String| RichText::new(text).small().color(theme::FAINT);
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = theme::SPACE_L;
        ui.label(RichText::new(shortened(&names::of_project(document), 40)).small());

        let mut issues = document.active().map(|path| document.work().issues_of(path)).unwrap_or_default();
        issues.extend_from_slice(editor.moment().split_issues());
        issues.extend(document.levels().iter().flat_map(|level| level.warnings.clone()));
        issues.extend(document.levels().iter().flat_map(late_warnings));
        issues.extend(document.work().project.iter().flat_map(|project| project.warnings.clone()));
        issues.extend(document.timeline().subject_errors());
        issues.extend(document.timeline().sequence.errors(None));
        issues.extend(document.work().settings.sound.as_ref().and_then(|track| track.warning.clone()));
        issues.extend(document.work().hud_warnings());
        issues.extend(
            editor
                .banners
                .mismatch(editor.document())
                .map(|mismatch| Issue::new(Code::PathMissesLevel, &mismatch.message)),
        );
        issues.retain(|issue| issue.severity() != Severity::Info);
        let findings = editor.review.findings();
        let advice = findings.iter().filter(|finding| finding.is_advice()).count();
        let worst = if findings.iter().any(Finding::is_error) { Severity::Error } else { Severity::Warning };
        let faults = findings.len() - advice;
        let counter = |ui: &mut Ui, text: String, severity: Severity, help: &str| {
            let button = Button::new(RichText::new(text).small().color(theme::severity(severity))).small();
            ui.add(button).on_hover_text(format!("{help} Click to list them.")).clicked()
        };
        for (count, text, severity, help) in [
            (faults, counted(faults, "finding"), worst, FINDINGS),
            (advice, counted(advice, "piece") + " of advice", Severity::Advice, ADVICE),
        ] {
            if count > 0 && counter(ui, text, severity, help) {
                panels.inspector.tab = Tab::Review;
            }
        }
        if editor.needs_repair() && ui.add(Button::new(small("Repair…".to_owned())).small()).clicked() {
            panels.inspector.tab = Tab::Review;
            requests.edit(Command::Choose(Some(Topic::Repair)));
        }
        let unchecked = match editor.verdict() {
            Verdict::Failed => Some(("The review failed", theme::severity(Severity::Error))),
            Verdict::WithoutLevel => Some(("Collisions not checked", theme::FAINT)),
            Verdict::LevelLeftOut(_) => Some(("A level was not checked", theme::FAINT)),
            Verdict::UnderWay if findings.is_empty() => Some(("Reviewing…", theme::FAINT)),
            Verdict::UnderWay
            | Verdict::NothingOpen
            | Verdict::RouteActive
            | Verdict::SplitBlocked
            | Verdict::Complete => None,
        };
        if let Some((text, colour)) = unchecked {
            ui.label(RichText::new(text).small().color(colour));
        } else if issues.is_empty() && findings.is_empty() && editor.verdict() == Verdict::Complete {
            ui.label(small("No findings or issues".to_owned())).on_hover_text(format!("{FINDINGS}\n{ISSUES}"));
        }
        let count = |severity| issues.iter().filter(|issue| issue.severity() == severity).count();
        if let Some(worst) =
            [Severity::Error, Severity::Warning, Severity::Note].into_iter().find(|&own| count(own) > 0)
        {
            let (text, help) = match issues.len() - count(Severity::Note) {
                0 => (counted(issues.len(), "remark"), REMARKS),
                faults => (counted(faults, "issue"), ISSUES),
            };
            if counter(ui, text, worst, help) {
                panels.dialog = Some(Dialog::Issues(issues));
            }
        }
        if ui.available_width() < 340.0 {
            return;
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            quality(ui, editor, status, requests);
            if let Some((work, help)) = status.work_on_the_level() {
                ui.label(small(work.to_owned()).color(theme::ACCENT)).on_hover_text(help);
            }
            let hint = hints::of(editor, panels.is_flying(), panels.preferences.hides_panels);
            let message = status.message.clone().map(|message| small(message).color(theme::ACCENT));
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                ui.add(Label::new(message.unwrap_or_else(|| small(hint))).truncate())
            });
        });
    });
}

fn quality(ui: &mut Ui, editor: &Editor, status: &Status, requests: &mut Requests) {
    let (name, other, help) = match editor.view.display().quality {
        Quality::Draft => (
            "Draft quality",
            Quality::Full,
            "Click for shadows, focus and smooth edges. If that is slow, they show when the view rests.",
        ),
        Quality::Full if status.is_rough => (
            "Full quality at rest",
            Quality::Draft,
            "Full quality is too slow here while the view moves, so it comes back when the view rests.",
        ),
        Quality::Full => {
            ("Full quality", Quality::Draft, "Click for faster frames, with no shadows, focus or smooth edges.")
        }
    };
    let help = format!(
        "{help}\nThe last frame drew {} triangles in {:.1} ms, on {}.",
        roughly(status.triangles as f64),
        status.frame_milliseconds,
        shortened(&status.adapter, 60)
    );
    let button = Button::new(RichText::new(name).small().color(theme::FAINT)).small().frame_when_inactive(false);
    if ui.add(button).on_hover_text(help).clicked() {
        requests.edit(Command::SetDisplay(Display { quality: other, ..editor.view.display() }));
    }
}

/// The message that explains why the list of findings is empty.
pub fn without_findings(editor: &Editor) -> String {
    let text = match editor.verdict() {
        Verdict::NothingOpen => "No path or split is open, so there is nothing to review.",
        Verdict::UnderWay => "Reviewing…",
        Verdict::RouteActive => "Only routes are open, and a route is not reviewed as a camera.",
        Verdict::Failed => {
            "The review failed, so this shot has not been checked. That is a fault in flyrail. The next edit starts another."
        }
        Verdict::SplitBlocked => "The split has an error, so its players were not checked. The Split tab says why.",
        Verdict::WithoutLevel => "Nothing was found, but no level is shown, so collisions were not checked.",
        Verdict::LevelLeftOut(note) => return format!("Nothing was found, but {note}."),
        Verdict::Complete if editor.review.dismissed().is_empty() => {
            "Nothing is wrong with this shot. It was checked for collisions, a blocked view, hidden subjects, jerks and \
             fast turns."
        }
        Verdict::Complete => "Nothing was found but what you have dismissed.",
    };
    text.to_owned()
}
