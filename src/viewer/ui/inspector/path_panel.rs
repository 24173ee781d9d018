//! The inspector's Path tab: the selected point, the evaluation at the playhead, and the path's settings.

use egui::{Label, RichText, Ui};

use super::{fixes, key_panel, move_panel, point_panel};
use crate::camera::{CameraPath, MIN_FOV, Sample};
use crate::diagnostic::Severity;
use crate::rail::RailConfig;
use crate::spl::{AngleRule, SplPath};
use crate::viewer::document::Opened;
use crate::viewer::editor::{Edit, Editor, Topic};
use crate::viewer::film::Film;
use crate::viewer::motion::AnyPath;
use crate::viewer::motion::Footage;
use crate::viewer::motion::sequence::SequencePath;
use crate::viewer::ui::request::Requests;
use crate::viewer::ui::theme;
use crate::viewer::ui::widgets::{self, LONGEST_SECONDS, choice, fixed, heading, number, reading, row, triple};
use crate::viewer::words::brief;

pub fn show(ui: &mut Ui, editor: &Editor, requests: &mut Requests) {
    let Some((opened, mut sample)) = editor.document().active().zip(editor.sample()) else {
        ui.add_space(6.0);
        ui.weak("No path is open.");
        return;
    };
    let path = &opened.content;
    let camera = opened.content.camera();

    // The playhead's time never leaves the loop, so only the playhead knows whether playback has wrapped.
    sample.looped = camera.is_looping() && editor.playhead().has_wrapped;
    if path.has_stale_bake() {
        widgets::buttons(ui, |ui| widgets::stale_bake_buttons(ui, requests));
    } else if path.as_move().is_none() && editor.document().is_shot_active() {
        ui.add_space(4.0);
        let help = "Make it a move, which turns and zooms without a jerk, and can be retimed without bending. You see it first";
        fixes::opener(ui, editor, Topic::Smooth, ["Make smooth…", help], requests);
    }
    if let Some(lead) = editor.selection().lead() {
        ui.push_id(("point", lead), |ui| match path.as_move() {
            Some(own) => key_panel::show(ui, editor, path.editable(), own, lead, requests),
            None => point_panel::show(ui, editor, path, lead, requests),
        });
    }
    match shown_in_its_place(editor) {
        Some((joined, whose)) => evaluation_of_shown(ui, joined, whose, editor.playhead().time.seconds()),
        None => evaluation(ui, opened, &sample),
    }
    issue_codes(ui, opened);
    let film = editor.document().film();
    match path {
        AnyPath::Rail(rail) => rail_settings(ui, path, &rail.rail().config, film, requests),
        AnyPath::Move(own, _) => {
            move_panel::show(ui, editor, own, requests);
            rail_settings(ui, path, &own.baked.rail().config, film, requests);
        }
        AnyPath::Spl(spl) => spl_settings(ui, spl, film, requests),
    }
    let mut width_mm = film.width_mm;
    row(ui, "Film width", "What focal lengths refer to. A project keeps it, and it changes no FOV", |ui| {
        number(ui, &mut width_mm, Film::WIDTHS_MM, 0.05, " mm")
    });
    if width_mm != film.width_mm {
        requests.edit(Edit::SetFilm(Film { width_mm }));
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
        format!("{} {}", brief(editor.document().line().length), path.unit()),
    );

    // The issues come last, so that no control moves when an issue appears or disappears.
    widgets::issues_and_notes(ui, opened.issues());
}

/// The camera that is shown, and whose it is, if that is not just the active path's at the playhead.
fn shown_in_its_place(editor: &Editor) -> Option<(&SequencePath, String)> {
    let timeline = editor.document().timeline();
    let sequence = timeline.joined_path().filter(|_| editor.document().is_shot_active())?;
    let time_seconds = editor.playhead().time.seconds().min(sequence.duration_seconds());
    let (shown, _) = sequence.shown(time_seconds);
    let name = sequence.reign_at(time_seconds).clip.map_or("gameplay", |clip| &clip.timing.id);
    // A lone path is the only clip of its own sequence.
    let is_own = shown.clip == editor.document().active_clip().or(Some(0)) && shown.blend == 1.0;
    (!is_own).then(|| (sequence, shown.described(name)))
}

/// It has as many rows as [`evaluation`], so that no control moves at a cut.
fn evaluation_of_shown(ui: &mut Ui, joined: &SequencePath, whose: String, time_seconds: f64) {
    let sample = joined.sample(time_seconds);
    heading(ui, "At the playhead");
    reading(ui, "Time", "The timeline's time", format!("{} s", fixed(sample.time_seconds, 3)));
    reading(ui, "Alpha", "The time as a share of the duration", fixed(sample.alpha, 4));
    reading(ui, "Shown", "The camera that is shown in place of this path", whose);
    pose_readings(ui, joined, &sample, "The position in the scaled world, in a rail's axes");
}

fn pose_readings(ui: &mut Ui, path: &dyn Footage, sample: &Sample, position_help: &str) {
    let [position, angles] = path.kind().reading_labels;
    let flags = match (sample.looped, sample.end_reached) {
        (true, _) => "looped",
        (_, true) => "end reached",
        _ => "none",
    };
    reading(ui, position, position_help, triple(sample.position.to_array()));
    reading(ui, angles, "The rotation, in degrees", triple(sample.rotation));
    for (scalar, value) in sample.scalars().iter() {
        reading(ui, scalar.name, scalar.help, format!("{}{}", fixed(value, 2), scalar.unit));
    }
    reading(ui, "Flags", "", flags.to_owned());
}

fn evaluation(ui: &mut Ui, opened: &Opened<AnyPath>, sample: &Sample) {
    let path = &opened.content;
    let points = path.editable();
    let last_segment = points.camera().segment_count() - 1;
    let segment = if path.as_move().is_some() {
        path.editable_point_at(sample.time_seconds).min(last_segment)
    } else {
        sample.segment
    };
    let ends = [0, 1].map(|end| points.point_name((segment + end) % points.camera().point_count()));
    heading(ui, "At the playhead");
    reading(ui, "Time", "", format!("{} s", fixed(sample.time_seconds, 3)));
    reading(ui, "Alpha", "The time as a share of the duration", fixed(sample.alpha, 4));
    reading(ui, "Segment", "Counted from 0", format!("{segment} ({} → {})", ends[0], ends[1]));
    pose_readings(ui, path, sample, "The position, in the file's own axes and units");
}

fn issue_codes(ui: &mut Ui, opened: &Opened<AnyPath>) {
    let mut codes: Vec<_> = opened
        .issues()
        .iter()
        .filter(|issue| issue.severity().is_fault())
        .map(|issue| issue.code.to_string())
        .collect();
    codes.dedup();
    reading(
        ui,
        "Issues",
        "They are explained at the foot of this panel",
        if codes.is_empty() { "none".to_owned() } else { codes.join(", ") },
    );
}

fn rail_settings(ui: &mut Ui, path: &AnyPath, current: &RailConfig, film: Film, requests: &mut Requests) {
    let duration_seconds = path.camera().duration_seconds();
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
        if ui.checkbox(&mut follows_points, format!("To the last {}", path.point_noun())).changed() {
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
    // A bake always has the plainest of these settings.
    if path.as_move().is_none() {
        interpolation(ui, &mut config);
    }
    row(ui, "Default FOV", "The FOV where the points or keys set none", |ui| {
        widgets::fov(ui, &mut config.default_fov, MIN_FOV, film)
    });
    let help = "The blend into the rail, which its camera mode carries to the game";
    row(ui, "Blend", help, |ui| number(ui, &mut config.blend_seconds, 0.0..=LONGEST_SECONDS, 0.01, " s"));
    if config != *current {
        requests.edit(Edit::SetRailConfig(config));
    }
}

fn interpolation(ui: &mut Ui, config: &mut RailConfig) {
    row(
        ui,
        "Spline",
        "Uniform knots are Catmull-Rom. Time knots keep the speed smooth, and are flyrail's addition",
        |ui| {
            ui.checkbox(&mut config.use_cubic_spline, "Cubic");
            ui.add_enabled_ui(config.use_cubic_spline, |ui| {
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
}

fn spl_settings(ui: &mut Ui, spl: &SplPath, film: Film, requests: &mut Requests) {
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
    row(ui, "Lens FOV", "Horizontal degrees on a 16:9 picture", |ui| widgets::fov(ui, &mut config.fov, MIN_FOV, film));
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
