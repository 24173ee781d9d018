//! Tests of the controls that make subjects, aim at them, watch them and follow them.

use serde_json::json;

use super::*;
use crate::viewer::math::TimelineTime;

use crate::viewer::document::Work;
use crate::viewer::editor::SubjectEdit;
use crate::viewer::testing::{Gltf, editor_of};

/// A camera that looks at the origin from 10 m along +Y, and 2 m up.
const OVERLOOK: &str = r#"{"move": {"keys": [
    {"keyId": "first", "timeSeconds": 0, "location": [0, 1000, 200], "rotation": [-11.3, -90, 0]},
    {"keyId": "last", "timeSeconds": 4, "location": [100, 1000, 200], "rotation": [-11.3, -90, 0]}]}}"#;

/// The camera over a floor, on which a cart drives from the origin to 8 m along +X.
fn yard() -> Window {
    let mut level = Gltf::square();
    let quarter = 0.5_f64.sqrt();
    level.json["nodes"] = json!([{"name": "Cart", "mesh": 0}, {"mesh": 0, "rotation": [-quarter, 0, 0, quarter], "scale": [30, 30, 1], "translation": [0, -1, 0]}]);
    level.json["scenes"][0]["nodes"] = json!([0, 1]);
    level.slide("Drive", 0, &[0.0, 4.0], &[[0.0; 3], [8.0, 0.0, 0.0]]);
    let mut editor = editor_of(&[OVERLOOK.as_bytes(), &level.glb()]);
    editor.view.viewing_mut().display.frame_edges = true;
    Window::of(editor)
}

impl Window {
    pub(super) fn work(&self) -> &Work {
        self.editor().document().work()
    }

    /// The place that is `x` and `y` heights of the view from its middle.
    fn off_middle(&self, x: f32, y: f32) -> Pos2 {
        let view = self.0.get_by_label("3D view").rect();
        view.center() + vec2(x, y) * view.width().min(view.height() * 16.0 / 9.0) * 9.0 / 16.0
    }
}

#[test]
fn a_mesh_becomes_a_subject_that_the_camera_keeps_on_a_third() {
    let mut window = yard();
    let middle = window.off_middle(0.0, 0.0);
    window.right_click(middle).click("Make Cart a subject");
    window.right_click(middle).click("Aim at this");
    let (from, to) = (window.off_middle(0.05, 0.0), window.off_middle(0.05 - 0.29, 0.0));
    window.drag(from, to);
    let aim = window.key("last").aim.unwrap();
    assert_eq!((aim.subject(), aim.at().map(|at| at.to_array())), (Some("Cart"), Some([0.333, 0.5])));

    // At the end the cart is 7 m to the right and 10 m ahead. The left third is a third of the way to the picture's
    // edge.
    let camera = window.editor().document().timeline().at(TimelineTime(4.0), Screen::default()).camera.pose();
    let way = glam::DVec3::new(8.0, 0.0, 0.0) - camera.position;
    near(way.dot(camera.right()) / way.dot(camera.forward), -0.334, 0.003);
    assert!(window.work().unsaved().contains(&Part::Project));
    (0..3).for_each(|_| window.0.state_mut().editor.apply(Command::Undo));
    assert!(window.work().subjects.is_empty());
    assert!(window.work().is_all_saved());
}

#[test]
fn a_route_is_clicked_along_the_floor_at_a_walking_pace_and_a_player_follows_it() {
    let mut window = yard();
    let spots = [-0.5, 0.0, 0.5].map(|x| window.off_middle(x, 0.3));
    window.right_click(spots[0]).click("Start a route here");
    window.click_at(spots[1]).click_at(spots[2]).press(Key::Escape);
    let route = window.work().routes().next().unwrap().content.clone();
    let ends = [0.0, f64::MAX].map(|time| route.camera().sample(time).position);
    assert_eq!((route.as_move().unwrap().keys().len(), ends[0].z.round(), ends[1].z.round()), (3, -100.0, -100.0));
    near(crate::viewer::motion::arc_length::length(route.camera()) / route.camera().duration_seconds(), 140.0, 2.0);
    assert!(window.editor().document().is_shot_active());

    window.click("Give it a player");
    near(
        window.editor().document().timeline().at(TimelineTime(0.0), Screen::default()).views()[0].mode.location.z,
        120.0,
        0.01,
    );
}

#[test]
fn the_level_tab_switches_an_animation_and_sets_its_start() {
    let mut window = yard();
    let cart_x = |window: &Window| window.editor().document().scene().levels[0].node_position(0, 2.0).x;
    window.0.state_mut().panels.inspector.tab = Tab::Level;
    near(cart_x(window.settle().enter("Start", "1")), 2.0, 1e-9);
    near(cart_x(window.click_part("Drive")), 0.0, 1e-9);
}

#[test]
fn a_route_keeps_to_the_floor_between_two_clicks() {
    let ridge = "v 0 0 -5\nv 0 0 5\nv 5 2 5\nv 5 2 -5\nv 10 0 -5\nv 10 0 5\nf 1 2 3 4\nf 4 3 6 5\n";
    let mut editor = editor(&[ridge]);
    editor.apply(SubjectEdit::StartRoute(glam::DVec3::ZERO));
    editor.apply(SubjectEdit::ExtendRoute(glam::DVec3::X * 10.0));
    let route = editor.document().path().unwrap();
    near(route.sample(route.duration_seconds() / 2.0).position.z, 200.0, 5.0);
}

#[test]
fn drawing_a_route_and_typing_its_pace_change_neither_the_view_nor_the_active_path() {
    for kind in [ViewKind::Fly, ViewKind::Orbit] {
        let mut window = yard();
        window.apply(Command::SetView(kind)).apply(Command::Seek(TimelineTime(1.0)));
        let state = |window: &Window| {
            let editor = window.editor();
            (editor.view.kind(), editor.viewpoint(), editor.document().active().map(|path| path.id), window.time())
        };
        let before = state(window.settle());
        let spots = [[0.0, -1.0, 3.0], [5.0, -1.0, 3.0]].map(glam::DVec3::from);
        for edit in [SubjectEdit::StartRoute(spots[0]), SubjectEdit::ExtendRoute(spots[1])] {
            window.0.state_mut().editor.apply(edit);
            assert_eq!(state(window.settle()), before);
        }
        assert_eq!(state(window.press(Key::Escape).enter("Pace", "250")), before);
        near(window.work().routes().next().unwrap().content.camera().duration_seconds(), 2.0, 0.002);
        assert_eq!(state(window.click("Draw on")), before);
    }
}
