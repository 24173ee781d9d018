//! The inspector's Path tab: the selected point, the evaluation at the playhead, and the path's settings.

use egui::{Label, RichText, Ui};

use super::point_panel;
use crate::camera::{CameraPath, MAX_FOV, MIN_FOV, Sample};
use crate::diagnostic::Severity;
use crate::rail::RailConfig;
use crate::spl::{AngleRule, SplPath};
use crate::viewer::document::Opened;
use crate::viewer::editor::{Edit, Editor};
use crate::viewer::motion::AnyPath;
use crate::viewer::ui::request::Requests;
use crate::viewer::ui::theme;
use crate::viewer::ui::widgets::{self, LONGEST_SECONDS, choice, fixed, heading, number, reading, row, triple};
use crate::viewer::words::brief;

pub fn show(ui: &mut Ui, editor: &Editor, requests: &mut Requests) {
    let Some((opened, mut sample)) = editor.document.active().zip(editor.moment().sample) else {
        ui.add_space(6.0);
        ui.weak("No path is open.");
        return;
    };
    let path = &opened.content;
    let camera = opened.content.camera();

    // The playhead's time never leaves the loop, so only the playhead knows whether playback has wrapped.
    sample.looped = camera.is_looping() && editor.playhead.has_wrapped;
    if let Some(lead) = editor.selection.lead() {
        ui.push_id(("point", lead), |ui| point_panel::show(ui, editor, path, lead, requests));
    }
    evaluation(ui, opened, &sample);
    match path {
        AnyPath::Rail(rail) => rail_settings(ui, &rail.rail().config, camera.duration_seconds(), requests),
        AnyPath::Spl(spl) => spl_settings(ui, spl, requests),
    }
    let mut scale = camera.scale();
    let help = "Multiplies the positions in the world. The numbers shown stay in the file's units";
    row(ui, "Scale", help, |ui| number(ui, &mut scale, 1e-9..=1e9, camera.scale() * 0.01, "×"));
    if scale != camera.scale() {
        requests.edit(Edit::SetPathScale(scale));
    }
    reading(
        ui,
        "Length",
        "How far the camera travels",
        format!("{} {}", brief(editor.document.line().length), path.unit()),
    );

    // The issues come last, so that no control moves when an issue appears or disappears.
    widgets::issues_and_notes(ui, opened.issues());
}

fn evaluation(ui: &mut Ui, opened: &Opened<AnyPath>, sample: &Sample) {
    let path = &opened.content;
    let [position, angles] = path.kind().reading_labels;
    let ends = [0, 1].map(|end| path.point_name((sample.segment + end) % path.camera().point_count()));
    let flags = match (sample.looped, sample.end_reached) {
        (true, _) => "looped",
        (_, true) => "end reached",
        _ => "none",
    };
    let mut codes: Vec<_> = opened
        .issues()
        .iter()
        .filter(|issue| issue.severity() != Severity::Info)
        .map(|issue| issue.code.to_string())
        .collect();
    codes.dedup();

    heading(ui, "At the playhead");
    reading(ui, "Time", "", format!("{} s", fixed(sample.time_seconds, 3)));
    reading(ui, "Alpha", "The time as a share of the duration", fixed(sample.alpha, 4));
    reading(ui, "Segment", "Counted from 0", format!("{} ({} → {})", sample.segment, ends[0], ends[1]));
    reading(ui, position, "The position, in the file's own axes and units", triple(sample.position.to_array()));
    reading(ui, angles, "The rotation, in degrees", triple(sample.rotation));
    reading(ui, "FOV", "Horizontal degrees on a 16:9 picture", format!("{}°", fixed(sample.fov, 2)));
    reading(ui, "Flags", "", flags.to_owned());
    reading(
        ui,
        "Issues",
        "They are explained at the foot of this panel",
        if codes.is_empty() { "none".to_owned() } else { codes.join(", ") },
    );
}

fn rail_settings(ui: &mut Ui, current: &RailConfig, duration_seconds: f64, requests: &mut Requests) {
    let mut config = current.clone();
    heading(ui, "Rail");
    row(ui, "Id", "The id of the rail and of its camera mode", |ui| {
        if let Some(id) = widgets::required_name_field(ui, &current.id, 150.0) {
            config.id = id;
        }
    });
    row(ui, "Duration", "It cuts the rail short or holds its last pose, and never stretches it", |ui| {
        let mut typed_seconds = duration_seconds;
        number(ui, &mut typed_seconds, 0.0..=LONGEST_SECONDS, 0.05, " s");
        // In the file, a duration of 0 stands for the last point's time.
        let mut follows_points = current.duration_seconds == 0.0;
        if ui.checkbox(&mut follows_points, "To the last point").changed() {
            config.duration_seconds = if follows_points { 0.0 } else { duration_seconds };
        } else if typed_seconds != duration_seconds {
            config.duration_seconds = typed_seconds;
        }
    });
    row(ui, "Time", "", |ui| {
        ui.checkbox(&mut config.looping, "Loop")
            .on_hover_text("Times wrap round. If the ends meet, the curve closes smoothly");
        ui.checkbox(&mut config.clamp_time, "Clamp time")
            .on_hover_text("Whether a time past the end is reported as the end");
    });
    row(
        ui,
        "Spline",
        "Uniform knots are Catmull-Rom. Time knots keep the speed smooth, and are flyrail's addition",
        |ui| {
            ui.checkbox(&mut config.use_cubic_spline, "Cubic");
            ui.add_enabled_ui(current.use_cubic_spline, |ui| {
                ui.name_inputs("Knots", |ui| choice(ui, &mut config.spline_knots))
            });
        },
    );
    let help = "Rotator blends each angle on its own. Slerp turns about one axis, and is flyrail's addition";
    row(ui, "Rotation", help, |ui| choice(ui, &mut config.rotation_blend));
    row(ui, "", "", |ui| {
        ui.checkbox(&mut config.orient_to_tangent, "Orient to tangent")
            .on_hover_text("Look along the direction of travel")
    });
    row(ui, "Default FOV", "For each point that has no FOV", |ui| {
        number(ui, &mut config.default_fov, MIN_FOV..=MAX_FOV, 0.2, "°")
    });
    let help = "The blend into the rail, which its camera mode carries to the game";
    row(ui, "Blend", help, |ui| number(ui, &mut config.blend_seconds, 0.0..=LONGEST_SECONDS, 0.01, " s"));
    if config != *current {
        requests.edit(Edit::SetRailConfig(config));
    }
}

fn spl_settings(ui: &mut Ui, spl: &SplPath, requests: &mut Requests) {
    let mut config = spl.config().clone();
    let mut duration = spl.duration_seconds();
    heading(ui, "Playing this .SPL");
    row(ui, "Duration", "A .SPL has no times, so each segment gets an equal share", |ui| {
        number(ui, &mut duration, 0.01..=LONGEST_SECONDS, 0.1, " s");
        ui.weak(format!("{} s a segment", brief(config.segment_seconds)));
    });
    if duration != spl.duration_seconds() {
        config.segment_seconds = duration / spl.point_count() as f64;
    }
    row(ui, "Lens FOV", "Horizontal degrees on a 16:9 picture", |ui| {
        number(ui, &mut config.fov, MIN_FOV..=MAX_FOV, 0.2, "°")
    });
    let help = "As written, a segment from 170° to −170° spins the long way round. Shortest is flyrail's addition";
    row(ui, "Angles", help, |ui| choice(ui, &mut config.angle_rule));
    if let Some((segment, _)) = spl.long_way_spins(180.0).next() {
        let text = format!("Segment {segment} spins the long way round, since its end angles are over 180° apart.");
        ui.add(Label::new(RichText::new(text).small().color(theme::severity(Severity::Warning))).wrap());
        if ui.button("Take the shortest way").clicked() {
            config.angle_rule = AngleRule::Shortest;
        }
    }
    if config != *spl.config() {
        requests.edit(Edit::SetSplConfig(config));
    }
}
