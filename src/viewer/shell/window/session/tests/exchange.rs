//! Tests of importing, exporting, and the blend from a gameplay camera.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use glam::DVec3;
use serde_json::json;

use super::*;
use crate::camera::{BlendFunction, CameraMode, Rotator};
use crate::viewer::editor::{Direction, Selection};
use crate::viewer::files::project::read_file;
use crate::viewer::math::{PathTime, TimelineTime};
use crate::viewer::testing::near;
use crate::viewer::ui::VideoSettings;

/// A shot that moves 10 m along +X in 4 seconds, with a yaw of −170° and a blend of 2 seconds into it.
const LINE: &str = r#"{"useCubicSpline": false, "blendSeconds": 2, "points": [
    {"timeSeconds": 0, "location": [0, 0, 0], "rotation": [0, -170, 0]},
    {"timeSeconds": 4, "location": [1000, 0, 0], "rotation": [0, -170, 0]}]}"#;

fn export(session: &mut Session, purpose: Purpose, file: &Path) {
    session.handle(Request::Typed(purpose, file.to_string_lossy().into_owned()));
    session.follow_exports(Duration::MAX);
}

/// The text of an exported glTF camera, with a triangle added to its scene.
fn with_a_mesh(text: &str) -> String {
    let mut gltf: serde_json::Value = serde_json::from_str(text).unwrap();
    let corners: Vec<u8> = [0.0_f32, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0].map(f32::to_le_bytes).concat();
    let uri = format!("data:application/octet-stream;base64,{}", STANDARD.encode(corners));
    let mut add = |list: &str, item| {
        let list = gltf[list].as_array_mut().unwrap();
        list.push(item);
        list.len() - 1
    };
    let buffer = add("buffers", json!({"byteLength": 36, "uri": uri}));
    let view = add("bufferViews", json!({"buffer": buffer, "byteLength": 36}));
    let accessor = add("accessors", json!({"bufferView": view, "componentType": 5126, "count": 3, "type": "VEC3"}));
    add("nodes", json!({"mesh": 0}));
    gltf["meshes"] = json!([{"primitives": [{"attributes": {"POSITION": accessor}}]}]);
    gltf["scenes"][0]["nodes"] = json!([0, 1]);
    gltf.to_string()
}

#[test]
fn a_file_with_only_a_still_camera_opens_as_a_rail_and_says_why() {
    let (mut session, folder, _) = session(&[]);
    let gltf = json!({"asset": {"version": "2.0"}, "nodes": [{"name": "eye", "camera": 0, "translation": [1, 2, 3]}],
        "cameras": [{"type": "perspective", "perspective": {"yfov": 1, "znear": 0.1}}]});
    fs::write(folder.path().join("eye.gltf"), gltf.to_string()).unwrap();
    open(&mut session, folder.path().join("eye.gltf"));
    assert_eq!(session.title(), "eye.rail.json* - flyrail");
    assert_eq!(session.editor.document().path().unwrap().sample(0.0).position, DVec3::new(100.0, 300.0, 200.0));
    assert!(session.status.outcome.unwrap().starts_with("eye.gltf has no meshes"));
}

#[test]
fn an_imported_rail_is_marked_and_is_not_lost_without_a_question() {
    let (mut session, folder, _) = session(&[LINE]);
    export(&mut session, Purpose::Export, &folder.path().join("take.csv"));
    session.handle(Request::Import(vec![folder.path().join("take.csv")]));
    session.follow_loading(Duration::MAX);
    assert_eq!(session.title(), "take.rail.json* - flyrail");
    session.handle(Request::Quit);
    assert!(choose(&mut session, "Discard").contains("take.rail.json"));
}

#[test]
fn an_export_of_a_named_rail_is_replaced_until_it_has_been_edited() {
    let (mut session, folder, _) = session(&[RAIL]);
    let file = folder.path().join("out.rail.json");
    export(&mut session, Purpose::Export, &file);
    retime(&mut session);
    export(&mut session, Purpose::Export, &file);
    choose(&mut session, "Replace");
    session.follow_exports(Duration::MAX);
    assert!(fs::read_to_string(&file).unwrap().contains("2.5"));

    let mut other = session_in(folder.path(), load::nothing().unwrap(), Rc::default());
    open(&mut other, file.clone());
    assert_eq!(other.editor.document().active().unwrap().issues(), []);
    other.editor.apply(TimeEdit::Set { index: 1, time: PathTime(3.0) });
    other.handle(Request::SaveAll);
    export(&mut session, Purpose::Export, &file);
    assert!(session.editor.messages.notice().unwrap().detail.contains("has been edited since it was exported"));
}

#[test]
fn a_path_that_is_saved_under_another_formats_extension_is_written_in_that_format() {
    let (mut session, folder, _) = session(&[LINE]);
    let file = folder.path().join("line.SPL");
    let point_count = |file: &Path| fs::read_to_string(file).unwrap().lines().next().unwrap().to_owned();
    let purpose = path_of(&session);
    export(&mut session, purpose, &file);
    assert_eq!(point_count(&file), "5", "one for each of the 4 seconds, and one for the end");
    assert_eq!(session.title(), "0.json - flyrail");

    session.panels.spl_points = Some(17);
    export(&mut session, Purpose::Export, &folder.path().join("fine.spl"));
    assert_eq!(point_count(&folder.path().join("fine.spl")), "17");
}

#[test]
fn a_spl_with_three_segments_slowed_is_saved_as_a_spl_that_keeps_that_pace() {
    let (mut session, folder, _) = session(&[]);
    let original = session.editor.document().any_path().unwrap().clone();
    session.editor.apply(Command::SetSelection(Selection::of(3..=6)));
    session.editor.apply(TimeEdit::Stretch {
        edge: Direction::Forward,
        time: PathTime(9.0),
        ripples: true,
        snaps: true,
    });
    session.handle(Request::SaveAll);
    let file = folder.path().join("slow.SPL");
    session.answer(path_of(&session), Answer::Chosen(vec![file.clone()]));
    session.follow_exports(Duration::MAX);

    let mut next = session_in(folder.path(), load::nothing().unwrap(), Rc::default());
    open(&mut next, file);
    assert_eq!(next.editor.document().duration_seconds(), 23.0);
    for (time, point) in [(1.0, 1), (3.0, 3), (5.0, 4), (7.0, 5), (9.0, 6), (14.0, 11), (19.0, 16)] {
        let played = next.editor.document().path().unwrap().sample(time).position;
        // These points are about 2,700 units apart.
        near(played.distance(original.camera().point(point).1), 0.0, 100.0);
    }
}

#[test]
fn a_retimed_spl_may_replace_its_source_after_a_question() {
    let (mut session, folder, _) = session(&[]);
    let file = folder.path().join("CAMERA.SPL");
    fs::write(&file, SPL).unwrap();
    open(&mut session, file.clone());
    session.editor.apply(Command::SetSelection(Selection::of(1..=2)));
    session.editor.apply(TimeEdit::Stretch {
        edge: Direction::Forward,
        time: PathTime(4.0),
        ripples: true,
        snaps: true,
    });
    // The move is the active path again once its making has been redone.
    [Command::Undo, Command::Redo].into_iter().for_each(|command| session.editor.apply(command));
    let purpose = path_of(&session);
    export(&mut session, purpose, &file);
    assert!(choose(&mut session, "Replace").contains("CAMERA.SPL exists"));
    session.follow_exports(Duration::MAX);
    assert!(fs::read_to_string(&file).unwrap().starts_with("6\n"));
    assert!(session.status.outcome.unwrap().contains("CAMERA.rail.json itself is still not saved"));
}

#[test]
fn an_exported_camera_is_imported_played_and_listed() {
    let (mut session, folder, _) = session(&[LINE]);
    export(&mut session, Purpose::Export, &folder.path().join("shot"));
    assert!(session.status.outcome.as_ref().unwrap().contains("2 points became 2"));
    let file = folder.path().join("shot.glb");
    export(&mut session, Purpose::Export, &file);
    assert!(choose(&mut session, "Replace").contains("shot.glb exists"));
    session.follow_exports(Duration::MAX);
    export(&mut session, Purpose::Export, &folder.path().join("0.json"));
    assert!(session.editor.messages.dismiss_notice().unwrap().detail.contains("it is open"));

    // A file with a mesh is a level, whose camera is there to be taken.
    let level = folder.path().join("level.gltf");
    export(&mut session, Purpose::Export, &level);
    fs::write(&level, with_a_mesh(&fs::read_to_string(&level).unwrap())).unwrap();
    let file = level;
    let counts =
        |session: &Session| (session.editor.document().paths().len(), session.editor.document().levels().len());
    let take_camera = |session: &Session| Request::TakeCamera(session.editor.document().levels()[0].id, 0);
    let mut ask = |request: &dyn Fn(&Session) -> Request| {
        session.handle(request(&session));
        session.follow_loading(Duration::MAX);
        (counts(&session), session.editor.document().path().map(|path| path.sample(1.0).position.x.round()))
    };
    assert_eq!(ask(&|_| Request::Open(vec![file.clone()])), ((1, 1), Some(250.0)), "an open path stays the path");
    assert_eq!(ask(&take_camera), ((2, 1), Some(250.0)));
    assert_eq!(ask(&take_camera).0, (2, 1));
    assert_eq!(ask(&|_| Request::New.confirmed()), ((0, 1), None));
    assert_eq!(ask(&|_| Request::Open(vec![file.clone()])), ((1, 1), Some(250.0)), "with none, the camera is");
    assert_eq!(ask(&|_| Request::Import(vec![file.clone()])), ((2, 1), Some(250.0)));
}

#[test]
fn an_export_suggests_the_folder_and_the_format_of_the_last_one() {
    let (mut session, folder, _) = session(&[LINE]);
    let elsewhere = folder.path().join("for Blender");
    std::fs::create_dir(&elsewhere).unwrap();
    assert_eq!(session.suggestion(Purpose::Export), folder.path().join("0-camera.glb"));
    export(&mut session, Purpose::Export, &elsewhere.join("shot.usda"));
    assert_eq!(session.suggestion(Purpose::Export), elsewhere.join("0-camera.usda"));
    export(&mut session, Purpose::Export, &folder.path().join("refused.fbx"));
    assert_eq!(session.suggestion(Purpose::Export), elsewhere.join("0-camera.usda"));
    export(&mut session, Purpose::Export, &elsewhere.join("shot.json"));
    assert_eq!(session.suggestion(Purpose::Export), elsewhere.join("0-camera.rail.json"));
}

#[test]
fn a_chan_is_written_and_read_at_the_rate_that_the_menu_sets() {
    let (mut session, folder, _) = session(&[LINE]);
    let file = folder.path().join("shot.chan");
    session.panels.chan.frames_per_second = 30.0;
    export(&mut session, Purpose::Export, &file);
    assert_eq!(std::fs::read_to_string(&file).unwrap().lines().count(), 4 * 30 + 1);
    session.panels.chan.frames_per_second = 60.0;
    session.handle(Request::Import(vec![file]));
    session.follow_loading(Duration::MAX);
    near(session.editor.document().duration_seconds(), 2.0, 1e-6);
}

#[test]
fn a_video_is_of_the_range_and_a_cancelled_one_is_not_written() {
    let (mut session, folder, _) = session(&[LINE]);
    let video_settings = VideoSettings {
        extension: "gif",
        size: Screen::new(32, 18),
        burns_in: true,
        has_guides: false,
        is_draft_quality: true,
    };
    let sides = [Direction::Back, Direction::Forward];
    for (side, time) in sides.into_iter().zip([1.0, 1.2]) {
        session.editor.apply(Command::SetRange(side, Some(TimelineTime(time))));
    }
    export(&mut session, Purpose::Video(video_settings), &folder.path().join("a"));
    let decoder = gif::Decoder::new(fs::File::open(folder.path().join("a.gif")).unwrap()).unwrap();
    assert_eq!(decoder.into_iter().map(|frame| frame.unwrap().delay).collect::<Vec<_>>(), [3, 4, 3, 3, 4, 3]);

    sides.into_iter().for_each(|side| session.editor.apply(Command::SetRange(side, None)));
    session.editor.apply(TimeEdit::ScaleTo(1e5));
    session.handle(Request::Export(folder.path().join("b.gif"), Exported::Video(video_settings)));
    session.handle(Request::Quit);
    assert!(matches!(session.panels.dialog.take(), Some(Dialog::Question { title: "Stop the export?", .. })));
    session.handle(Request::CancelExport);
    session.follow_exports(Duration::MAX);
    assert_eq!((folder.path().join("b.gif").exists(), session.editor.messages.notice()), (false, None));

    session.editor.view.viewing_mut().size = Screen::new(32, 18);
    [Request::Screenshot, Request::Screenshot].into_iter().for_each(|request| session.handle(request));
    session.follow_exports(Duration::MAX);
    assert!(["0-001.png", "0-002.png"].iter().all(|name| folder.path().join(name).exists()));
}

#[test]
fn the_shot_blends_from_the_gameplay_camera_and_back_and_a_project_keeps_that() {
    let (mut session, folder, _) = session(&[LINE]);
    let gameplay = |blend_function| CameraMode {
        location: DVec3::new(0.0, 0.0, 800.0),
        rotation: Rotator::new(0.0, 170.0, 0.0),
        fov: 50.0,
        blend_seconds: 1.0,
        blend_function,
        blend_exponent: 2.0,
        ..CameraMode::new("gameplay")
    };
    // A quarter of the way.
    for (function, weight) in [
        (BlendFunction::Linear, 0.25),
        (BlendFunction::Cubic, 0.156_25),
        (BlendFunction::EaseIn, 0.0625),
        (BlendFunction::EaseOut, 0.5),
        (BlendFunction::EaseInOut, 0.125),
    ] {
        session.editor.apply(Edit::SetGameplay(Some(gameplay(function).into())));
        for (time, weight, x) in
            [(0.0, 0.0, 0.0), (0.5, weight, 1.25), (3.0, 1.0, 7.5), (4.25, 1.0 - weight, 10.0), (9.0, 0.0, 0.0)]
        {
            session.editor.apply(Command::Seek(TimelineTime(time)));
            let camera = session.editor.fly_camera();
            let (pose, fov) = (camera.pose(), camera.fov);
            near(pose.position.distance(DVec3::new(x * weight, 8.0 * (1.0 - weight), 0.0)), 0.0, 1e-9);
            near(pose.rotator().yaw.rem_euclid(360.0), 170.0 + 20.0 * weight, 1e-9);
            near(fov, 50.0 + 40.0 * weight, 1e-9);
        }
    }
    assert_eq!(session.editor.document().end().seconds(), 5.0);
    let mode =
        session.editor.document().timeline().mode_at(TimelineTime(session.editor.playhead().time.seconds())).unwrap();
    assert_eq!((mode.blend_function, mode.blend_seconds, &*mode.mode_type), (BlendFunction::EaseInOut, 2.0, "Rail"));

    assert_eq!(session.editor.document().work().unsaved(), [Part::Project]);
    let file = folder.path().join("shot.flyrail");
    session.handle(Request::SaveTo(vec![(Part::Project, file.clone())], ViewToSave::Present, None));
    let saved = read_file(&file).unwrap();
    assert_eq!(
        (saved.content.settings.gameplay, saved.warnings),
        (Some(gameplay(BlendFunction::EaseInOut)), Vec::new())
    );
}

/// Takes a screenshot into `folder`, and reads it back.
fn screenshot(session: &mut Session, folder: &Path) -> image::RgbaImage {
    session.handle(Request::Screenshot);
    session.follow_exports(Duration::MAX);
    let picture = image::open(folder.join("0-001.png")).unwrap().into_rgba8();
    fs::remove_file(folder.join("0-001.png")).unwrap();
    picture
}

#[test]
fn exports_have_the_shots_frame_the_players_screen_and_only_the_guides_that_were_asked_for() {
    let (mut session, folder, _) = session(&[LINE, SPLIT]);
    session.editor.view.viewing_mut().size = Screen::new(160, 160);
    session.editor.view.viewing_mut().display.screen = Screen::new(3200, 800);
    assert_eq!(screenshot(&mut session, folder.path()).dimensions(), (160, 40));
    session.editor.view.viewing_mut().kind = ViewKind::Fly;
    assert_eq!(screenshot(&mut session, folder.path()).dimensions(), (160, 90));

    session.editor.apply(TimeEdit::ScaleTo(0.1));
    let mut film = |view, thirds, has_guides| {
        session.editor.view.viewing_mut().kind = view;
        session.editor.view.viewing_mut().display.thirds = thirds;
        // The players' names are taller than their views here.
        session.editor.view.viewing_mut().display.overlay = view != ViewKind::Split;
        let (file, size) = (folder.path().join("a.gif"), Screen::new(64, 36));
        session.export(
            file.clone(),
            Exported::Video(VideoSettings { size, has_guides, is_draft_quality: true, ..VideoSettings::default() }),
            true,
        );
        session.follow_exports(Duration::MAX);
        let mut options = gif::DecodeOptions::new();
        options.set_color_output(gif::ColorOutput::RGBA);
        let frames = options.read_info(fs::File::open(file).unwrap()).unwrap().into_iter();
        Vec::from_iter(frames.map(|frame| frame.unwrap().buffer.into_owned()))
    };
    let plain = film(ViewKind::Fly, false, false);
    assert_eq!(plain.len(), 4, "a whole shot has its last frame");
    assert!(film(ViewKind::Fly, true, false) == plain);
    assert!(film(ViewKind::Fly, true, true) != plain);
    // The screen is four times as wide as it is tall, so it fills 16 of the 36 rows.
    let is_lit = |row: &&[u8]| row.chunks(4).any(|pixel| pixel[..3].iter().any(|&part| part > 20));
    assert_eq!(film(ViewKind::Split, false, false)[0].chunks(64 * 4).filter(is_lit).count(), 16);
}

#[test]
fn two_imports_of_one_name_are_told_apart() {
    let (mut session, folder, _) = session(&[LINE]);
    let track = folder.path().join("Camera.csv");
    fs::write(&track, "time,x,y,z,pitch,yaw,roll,fov\n0,0,0,0,0,0,0,90\n1,50,0,0,0,0,0,90\n").unwrap();
    for _ in 0..2 {
        session.handle(Request::Import(vec![track.clone()]));
        session.follow_loading(Duration::MAX);
    }
    let names: Vec<_> = session.editor.document().paths().iter().map(|path| path.name.as_str()).collect();
    assert_eq!(names, ["0.json", "Camera.rail.json", "Camera-2.rail.json"]);
}

#[test]
fn a_shot_is_compared_with_another_again_after_each_edit() {
    let (mut session, folder, _) = session(&[RAIL]);
    let copy = folder.path().join("copy.json");
    fs::write(&copy, RAIL).unwrap();
    let causes = |session: &mut Session| {
        session.follow_comparing(Duration::MAX);
        session.reviewer.follow(&mut session.editor, Duration::MAX);
        let difference = session.editor.measures.difference.as_ref()?.1.as_ref()?;
        Some(Vec::from_iter(difference.causes.iter().map(|own| own.message.clone())))
    };
    session.answer(Purpose::Compare, Answer::Chosen(vec![copy]));
    assert_eq!((causes(&mut session), session.editor.view.kind()), (Some(Vec::new()), ViewKind::Orbit));
    assert!(session.editor.document().work().is_all_saved());
    session.editor.apply(TimeEdit::ScaleTo(8.0));
    assert_eq!(causes(&mut session).unwrap(), ["copy.json is this shot, but plays at 2 times its speed"]);
    session.answer(Purpose::Compare, Answer::Chosen(vec![folder.path().join("none.csv")]));
    assert!(causes(&mut session).is_some() && session.editor.messages.notice().is_some());
    session.editor.apply(Command::StopComparing);
    assert_eq!(causes(&mut session), None);
}
