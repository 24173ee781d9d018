//! Tests that the placeholder town stays where it is while a shot is worked on.

use std::collections::HashSet;

use super::*;
use crate::viewer::document::Part;
use crate::viewer::motion::smoothing::{SmoothOptions, smooth_path};
use crate::viewer::testing::{DESCENT, work_in};
use crate::viewer::world::Scene;

const CANAL: &str = include_str!("../../../../assets/CAMERA.SPL");

fn make_smooth(editor: &mut Editor) {
    let smooth = smooth_path(editor.document.any_path().unwrap(), SmoothOptions::default()).unwrap().path;
    editor.edit("fix", |editor| {
        editor.document.change_with_active(|work, active| Change::Path(smooth).apply(work, active));
        Ok(())
    });
}

#[track_caller]
fn assert_stands(town: &Arc<Scene>, editor: &Editor, after: &str) {
    assert!(Arc::ptr_eq(town, editor.document.scene()), "the town was built again after {after}");
}

#[test]
fn the_canal_stays_through_make_smooth_and_all_that_follows() {
    let mut editor = editor(&[CANAL]);
    let (town, spl) = (Arc::clone(editor.document.scene()), editor.document.paths()[0].id);
    make_smooth(&mut editor);
    assert_stands(&town, &editor, "Make smooth");
    assert_eq!(editor.document.work().unsaved(), [Part::Path(editor.document.paths()[1].id)]);
    let smooth = editor.document.paths()[1].id;
    for command in [
        Command::Undo,
        Command::Redo,
        Command::ActivatePath(spl),
        Command::ActivatePath(smooth),
        Edit::ClosePath(spl).into(),
        Command::Undo,
    ] {
        editor.apply(command.clone());
        assert_stands(&town, &editor, &format!("{command:?}"));
    }
}

#[test]
fn the_square_stays_when_a_camera_is_added_in_it() {
    let mut editor = editor(&[DESCENT]);
    let town = Arc::clone(editor.document.scene());
    times(
        &mut editor,
        [Command::Seek(TimelineTime(9.0)), Command::Orbit(DVec2::splat(1e-7)), ClipEdit::CutToView.into()],
    );
    assert_eq!(editor.document.paths().len(), 2);
    assert_stands(&town, &editor, "a cut to a new camera");
}

#[test]
fn the_square_stays_when_the_first_key_is_added_in_it() {
    let mut editor = editor(&[RAIL]);
    editor.start_afresh();
    let town = Arc::clone(editor.document.scene());
    editor.apply(ShapeEdit::AddFromView);
    assert_eq!(editor.document.paths().len(), 1);
    assert_eq!(editor.document.scene().origin, town.origin);
}

#[test]
fn an_edit_into_the_houses_changes_only_what_is_near_it_and_its_undo_changes_nothing() {
    let mut editor = editor(&[CANAL]);
    let old = Arc::clone(editor.document.scene());
    let sideways = 2.0 * old.unit_metres / editor.document.any_path().unwrap().metres_per_unit();
    times(&mut editor, [Command::Select(Some(3)), ShapeEdit::SetPosition(0, sideways).into()]);
    let new = Arc::clone(editor.document.scene());
    assert_ne!(old.vertices.len(), new.vertices.len());
    assert_eq!((new.origin, new.unit_metres), (old.origin, old.unit_metres));

    let edited = old.local(editor.document.any_path().unwrap().world_point(3));
    let far_off = |scene: &Scene| -> HashSet<_> {
        let places = scene.vertices.iter().map(|vertex| DVec3::from(vertex.position.map(f64::from)));
        let built = places.filter(|place| place.y > 0.1 && place.length() < 20.0 && (place.z - edited.z).abs() > 9.0);
        built.map(|place| place.to_array().map(f64::to_bits)).collect()
    };
    assert!(far_off(&old).len() > 500);
    assert_eq!(far_off(&old).symmetric_difference(&far_off(&new)).count(), 0);
    editor.apply(Command::Undo);
    assert_stands(&new, &editor, "the undo");
}

#[test]
fn another_file_gets_a_town_of_its_own() {
    let mut opened = editor(&[CANAL]);
    opened.open(&work_in(tempfile::tempdir().unwrap().path(), &[RAIL]), crate::viewer::document::OpenPaths::Close);
    assert!(opened.document.scene() == editor(&[RAIL]).document.scene());
}
