//! Tests that use the panels as a person does: they find a control by its name, and then click or type.

mod drafts;
mod editing;
mod inspecting;
mod layouts;
mod messages;
mod moves;
mod notes;
mod outlining;
mod repairs;
mod review;
mod scenes;
mod sequences;
mod splits;
mod subjects;
mod timeline_lanes;

use egui::accesskit::Role;
use egui::{Event, Key, Modifiers, Pos2, vec2};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;

use super::*;
use crate::camera::AspectConstraint;
use crate::rail::{RailConfig, RotationBlend, SplineKnots};
use crate::split::{OffsetSpace, Screen, SplitDirection};
use crate::viewer::document::Part;
use crate::viewer::document::examples::SPLITS;
use crate::viewer::document::view::Quality;
use crate::viewer::document::view::ViewKind;
use crate::viewer::editor::Notice;
use crate::viewer::shell::jobs::review::Reviewer;
use crate::viewer::testing::{DESCENT, MOVE, RAIL, SPL, SPLIT, editor, near};

struct State {
    editor: Editor,
    panels: Panels,
    status: Status,
    /// The requests that were made of the application rather than of the editor.
    asked: Vec<Request>,
}

struct Window(Harness<'static, State>);

impl Window {
    fn new(texts: &[&str]) -> Self {
        Self::of(editor(texts))
    }

    fn of(editor: Editor) -> Self {
        let state = State { editor, panels: Panels::default(), status: Status::default(), asked: Vec::new() };
        let builder =
            Harness::builder().with_size([1280.0, 900.0]).with_step_dt(0.02).with_context_setup(theme::install);
        let show = |ui: &mut Ui, state: &mut State| {
            for request in state.panels.show(ui, &state.editor, TextureId::User(0), &state.status) {
                match request {
                    Request::Edit(command) => state.editor.apply(command),
                    other => state.asked.push(other),
                }
            }
            Reviewer::default().follow(&mut state.editor, std::time::Duration::MAX);
        };
        let mut window = Self(builder.build_ui_state(show, state));
        window.settle();
        window
    }

    fn settle(&mut self) -> &mut Self {
        self.0.run_steps(4);
        self
    }

    fn editor(&self) -> &Editor {
        &self.0.state().editor
    }

    fn time(&self) -> f64 {
        self.editor().playhead().time.seconds()
    }

    fn shows(&self, text: &str) -> bool {
        self.0.query_all_by_label_contains(text).next().is_some()
    }

    /// Opens all the sections of the inspector's page.
    fn unfold(&mut self) -> &mut Self {
        let folded = || egui_kittest::kittest::by().predicate(|node| node.data().is_expanded() == Some(false));
        while let Some(section) = self.0.query_by_label("Inspector").and_then(|page| page.query_all(folded()).next()) {
            section.click_accesskit();
            self.settle();
        }
        self
    }

    /// Hunts for the last control with this name in the inspector, by opening its sections and by scrolling.
    fn reveal(&mut self, name: &str) -> &mut Self {
        if self.0.query_all_by_label(name).next().is_none() {
            self.unfold();
        }
        let Some(page) = self.0.query_by_label("Inspector") else { return self };
        let is_cut_off = |rect: egui::Rect| !page.rect().y_range().contains(rect.center().y);
        if let Some(control) = page.query_all_by_label(name).last().filter(|control| is_cut_off(control.rect())) {
            control.scroll_to_me();
            self.0.run_steps(20);
        }
        self
    }

    /// Finds the last matching control, because a menu or a drop-down list is drawn after the panels.
    #[track_caller]
    fn click(&mut self, name: &str) -> &mut Self {
        self.reveal(name).0.get_all_by_label(name).last().unwrap().click();
        self.settle()
    }

    #[track_caller]
    fn click_part(&mut self, part: &str) -> &mut Self {
        self.0.get_all_by_label_contains(part).last().unwrap().click();
        self.settle()
    }

    #[track_caller]
    fn choose(&mut self, name: &str, option: &str) -> &mut Self {
        self.reveal(name).0.get_by_role_and_label(Role::ComboBox, name).click();
        self.settle().click(option)
    }

    #[track_caller]
    fn enter(&mut self, name: &str, text: &str) -> &mut Self {
        self.reveal(name);
        let mut fields = [Role::SpinButton, Role::TextInput].into_iter();
        fields
            .find_map(|role| self.0.query_by_role_and_label(role, name))
            .unwrap_or_else(|| panic!("no field {name}"))
            .click();
        self.settle().0.key_press_modifiers(Modifiers::COMMAND, Key::A);
        self.0.event(Event::Text(text.to_owned()));
        self.settle().press(Key::Enter)
    }

    fn press(&mut self, key: Key) -> &mut Self {
        self.0.key_press(key);
        self.settle()
    }

    /// The position on the timeline that is `share` of the way along the path, and `down` egui points below its top.
    fn on_timeline(&self, share: f32, down: f32) -> Pos2 {
        let across = self.0.get_by_label("Timeline").rect().shrink2(vec2(timeline::PADDING, 0.0));
        across.lerp_inside(vec2(share / timeline::HEADROOM as f32, 0.0)) + vec2(0.0, down)
    }

    fn click_at(&mut self, place: Pos2) -> &mut Self {
        self.0.hover_at(place);
        self.0.drag_at(place);
        self.0.drop_at(place);
        self.settle()
    }
}

#[test]
fn the_transport_plays_steps_and_sets_the_rate() {
    let mut window = Window::new(&[RAIL]);
    assert!(window.click("Play or pause").editor().playhead().playing);
    assert_eq!(window.click("Go to the end").click("Previous frame").time(), 119.0 / 30.0);
    assert!(window.shows("00:03.97"));
    assert!(window.shows("/ 00:04.00"));
    let playhead = window.enter("Play rate", "-0,5").click("Repeat").editor().playhead();
    assert_eq!((playhead.rate, playhead.repeat, playhead.playing), (-0.5, false, false));
}

#[test]
fn keys_are_shortcuts_except_in_a_field() {
    let mut window = Window::new(&[RAIL]);
    assert_eq!(window.press(Key::Period).press(Key::ArrowRight).time(), 61.0 / 30.0);
    assert_eq!(window.press(Key::Num2).editor().view.kind(), ViewKind::Orbit);
    window.0.get_by_role_and_label(Role::TextInput, "Name").click();
    let editor = window.settle().press(Key::Num3).press(Key::Space).editor();
    assert_eq!((editor.view.kind(), editor.playhead().playing), (ViewKind::Orbit, false));
    assert!(window.press(Key::F1).shows("Play backward"));
    assert!(!window.press(Key::F1).shows("Play backward"));
}

#[test]
fn a_scrub_follows_the_pointer_even_off_the_timeline() {
    let mut window = Window::new(&[RAIL]);
    window.0.hover_at(window.on_timeline(0.25, 90.0));
    window.0.drag_at(window.on_timeline(0.25, 90.0));
    near(window.settle().time(), 1.0, 1e-3);
    window.0.hover_at(window.on_timeline(0.8, -400.0));
    near(window.settle().time(), 3.2, 1e-3);
    assert_eq!(window.editor().view.kind(), ViewKind::Fly);
}

#[test]
fn the_wheel_zooms_the_ruler_about_the_pointer() {
    let mut window = Window::new(&[RAIL]);
    let [middle, right] = [0.5, 1.0].map(|share| window.on_timeline(share, 90.0));
    window.0.hover_at(middle);
    window.0.event(Event::Zoom(4.0));
    near(window.settle().click_at(middle).time(), 2.0, 1e-3);
    near(window.click_at(right).time(), 2.5, 1e-3);
    near(window.click("Fit").click_at(right).time(), 4.0, 1e-3);
}

#[test]
fn a_point_is_selected_by_its_diamond_its_row_or_its_dot() {
    let mut window = Window::new(&[RAIL]);
    let selected = |window: &Window| (window.editor().selection().lead(), window.time());
    let diamond = window.on_timeline(0.5, 28.0) + vec2(4.0, 0.0);
    assert_eq!(selected(window.click_at(diamond)), (Some(1), 2.0));
    assert_eq!(selected(window.click("exit 4.00 s")), (Some(2), 4.0));

    // Framing the point puts it in the middle of the view.
    let middle = window.press(Key::F).press(Key::Home).0.get_by_label("3D view").rect().center();
    assert_eq!(selected(window.click_at(middle - vec2(0.0, 200.0))), (None, 0.0));
    assert_eq!(selected(window.click_at(middle + vec2(3.0, 3.0))), (Some(2), 4.0));
}

#[test]
fn the_inspector_shows_the_evaluation_and_each_edit_at_once() {
    let mut window = Window::new(&[RAIL]);
    window.press(Key::Period).unfold();
    for reading in ["2.000 s", "0.5000", "1 (hall → exit)", "400.0     0.0   170.0", "-10.00   30.00   20.00", "60.00°"]
    {
        assert!(window.shows(reading), "{reading}");
    }
    assert!(window.enter("Point time", "1").shows("0.2500"));
    assert!(
        window
            .click("Timing tab")
            .enter("exit", "5 s")
            .click("Selection tab")
            .unfold()
            .press(Key::End)
            .shows("end reached")
    );
    assert!(!window.shows("EndReached"));

    window.enter("Id", "new").enter("Duration", "8").enter("Default FOV", "70").enter("Blend", "1.5");
    window.enter("Scale", "2");
    window.click("Loop").click("Clamp time").click("Cubic").click("Orient to tangent");
    let document = &window.choose("Knots", "Spaced by time").choose("Turns", "About one axis").editor().document();
    let expected = RailConfig {
        id: "new".to_owned(),
        duration_seconds: 8.0,
        looping: true,
        use_cubic_spline: true,
        clamp_time: false,
        orient_to_tangent: true,
        default_fov: 70.0,
        blend_seconds: 1.5,
        spline_knots: SplineKnots::Time,
        rotation_blend: RotationBlend::Slerp,
    };
    assert_eq!((&document.rail().unwrap().config, document.path().unwrap().scale()), (&expected, 2.0));
}

#[test]
fn a_field_keeps_its_number_unless_it_gets_another() {
    let mut window = Window::new(&[&RAIL.replace("\"timeSeconds\": 2", "\"timeSeconds\": 2.123456789")]);
    window.click("Timing tab").reveal("hall").0.get_by_role_and_label(Role::SpinButton, "hall").click();
    window
        .settle()
        .press(Key::Enter)
        .click("Selection tab")
        .enter("Blend", "nan")
        .enter("Duration", "soon")
        .enter("Id", " ");
    assert!(window.editor().document().work().unsaved().is_empty());
    assert!(window.editor().messages.notice().is_none());
}

#[test]
fn a_spl_offers_the_shortest_way_and_its_other_settings() {
    let mut window = Window::new(&[SPL]);
    let eighth = window.on_timeline(0.125, 90.0);
    assert!(window.click_at(eighth).shows(" 1.2"));
    assert!(window.shows("Segment 0 spins the long way"));
    assert!(window.click("Take the shortest way").shows("181."));
    assert!(!window.shows("Segment 0 spins"));
    near(window.enter("Duration", "10").enter("Lens FOV", "50").time(), 1.25, 1e-3);
    assert!(window.shows("50.00°"));
    assert!(window.shows("2.5 s a segment"));
}

#[test]
fn the_split_panel_gives_each_views_real_angles() {
    let mut window = Window::new(&[RAIL, SPLIT]);
    assert!(window.click("Split").shows("P1: 53.13° across, 58.72° down, 960×1080"));
    assert!(window.choose("Direction", "Stacked").shows("P1: 126.87° across, 58.72° down"));
    assert!(window.choose("A view keeps", "Its horizontal angle").shows("P1: 90.00° across, 31.42° down"));
    assert!(window.choose("Screen", "32:9  5120×1440").click("4 players").shows("5120×360"));
    assert_eq!(
        window.enter("Screen width", "800").click("Safe areas").editor().view.display().screen,
        Screen::new(800, 1440)
    );
    assert!(window.editor().view.display().safe_areas);

    window
        .enter("Padding", "0.7")
        .enter("Blend", "2")
        .click("Settings of P2")
        .enter("Time offset", "-3")
        .enter("Offset Y", "40");
    window
        .choose("Offset axes", "The camera's")
        .enter("Multiplier", "1.5")
        .click("Use a custom FOV")
        .enter("Custom FOV", "70");
    assert!(window.shows("P2: 70.00° across"));
    let split = &window.click("Use camera settings").editor().document().split().content;
    let (config, player) = (&split.config, &split.players[1]);
    assert_eq!((config.direction, config.aspect_constraint), (SplitDirection::Horizontal, AspectConstraint::MaintainX));
    assert_eq!(
        (config.safe_zone_padding, config.blend_seconds, config.use_per_player_camera_settings),
        (0.007, 2.0, false)
    );
    assert_eq!((player.time_offset_seconds, player.camera_offset.y, player.fov_multiplier), (-3.0, 40.0, 1.5));
    assert_eq!(player.offset_space, OffsetSpace::Camera);
}

#[test]
fn a_blocked_split_shows_its_issue_in_place_of_the_views_until_it_is_mended() {
    let mut window = Window::new(&[SPLIT]);
    assert!(window.click("Active").shows("This split screen cannot be shown"));
    assert!(window.shows("TooFewPlayers"));
    assert!(!window.click("Active").shows("cannot be shown"));
    assert!(!window.shows("TooFewPlayers"));
}

#[test]
fn menus_and_dialogs_ask_for_files() {
    let mut window = Window::new(&[RAIL]);
    window
        .click("File")
        .click_part("Examples")
        .click("Two players")
        .click("File")
        .click("Save path as…")
        .click("File")
        .click_part("Open…");
    window.0.state_mut().panels.dialog =
        Some(Dialog::Typing { purpose: Purpose::Open, text: "old".to_owned(), note: None });
    window.settle().0.event(Event::Text("a 1.spl".to_owned()));
    window.settle().press(Key::Enter).click("Full quality");
    let expected = [
        Request::OpenExample(&SPLITS[0]),
        Request::Browse(Purpose::Save(Part::Path(window.editor().document().paths()[0].id))),
        Request::Browse(Purpose::Open),
        Request::Typed(Purpose::Open, "a 1.spl".to_owned()),
    ];
    assert_eq!((&window.0.state().asked[..], window.editor().view.display().quality), (&expected[..], Quality::Draft));
}

#[test]
fn escape_closes_a_menu_and_enter_answers_a_question() {
    let mut window = Window::new(&[RAIL]);
    assert!(window.click("File").click_part("Examples").shows("Two players"));
    assert!(!window.press(Key::Escape).shows("Two players"));
    let answers = vec![("Yes", Request::Quit), ("No", Request::Type(Purpose::Open))];
    window.0.state_mut().panels.dialog = Some(Dialog::Question { title: "Sure?", detail: String::new(), answers });
    assert_eq!(window.settle().press(Key::Enter).0.state().asked, [Request::Quit]);
}

#[test]
fn dropped_files_are_opened_together() {
    #[derive(Debug)]
    struct Dropped(&'static str);
    impl egui::DroppedFile for Dropped {
        fn path(&self) -> &std::path::Path {
            self.0.as_ref()
        }

        fn bytes(&self) -> Result<Vec<u8>, String> {
            Err("the panels read no file".to_owned())
        }
    }
    let mut window = Window::new(&[RAIL]);
    window.0.input_mut().dropped_files =
        vec![std::sync::Arc::new(Dropped("a.spl")), std::sync::Arc::new(Dropped("b.json"))];
    assert_eq!(window.settle().0.state().asked, [Request::Open(vec!["a.spl".into(), "b.json".into()])]);
}

#[test]
fn a_level_in_centimetres_is_offered_its_scale_and_can_be_hidden_turned_and_closed() {
    let mut window = Window::new(&[RAIL, "v -2000 0 -2000\nv 2000 0 -2000\nv 0 600 2000\nf 1 2 3"]);
    assert!(window.shows("The level measures 4000 × 600 × 4000 m, and the path 10 × 0 × 0 m"));
    assert!(!window.click("Scale the level by 0.01").shows("The level measures"));
    assert!(window.click("1.json ").shows("40 × 6 × 40"));
    assert!(window.choose("Up axis", "Z").shows("40 × 40 × 6"));
    assert!(window.enter("Level scale", "0.02").shows("80 × 80 × 12"));
    let eye = window.press(Key::F).unfold().editor().eye();
    assert!(eye.distance_metres > 80.0, "F frames the level, and not the 10 m path");
    assert!(window.shows("-28.00  -62.00"), "F frames the level, and not the 10 m path");
    let drawn = |window: &Window| {
        (window.editor().document().scene().levels.len(), window.editor().document().scene().chunks.is_empty())
    };
    assert_eq!([drawn(&window), drawn(window.click("Hide 1.json"))], [(1, true), (0, true)]);
    assert_eq!(drawn(window.click("Close")), (0, false), "the stand-in comes back");
}

#[test]
fn a_load_shows_its_progress_and_can_be_cancelled() {
    let mut window = Window::new(&[RAIL]);
    window.0.state_mut().status.loading = Some(("town.glb".to_owned(), 0.5));
    assert!(window.settle().shows("Loading town.glb"));
    assert_eq!(
        window.click("Cancel").press(Key::Escape).0.state().asked,
        [Request::CancelLoading, Request::CancelLoading]
    );
}

#[test]
fn an_error_stays_until_it_is_dismissed() {
    let mut window = Window::new(&[RAIL]);
    window
        .0
        .state_mut()
        .editor
        .messages
        .report(Notice { title: "Not opened".to_owned(), detail: "a.spl:2:1".to_owned() });
    assert!(window.press(Key::Num2).press(Key::End).shows("a.spl:2:1"));
    assert!(!window.click("Dismiss").shows("a.spl:2:1"));
}

#[test]
fn a_window_of_any_size_keeps_a_view() {
    let mut window = Window::new(&[]);
    for (width, height) in
        [(17.0, 17.0), (440.0, 180.0), (440.0, 400.0), (660.0, 400.0), (920.0, 400.0), (3000.0, 20.0)]
    {
        window.0.set_size(vec2(width, height));
        for key in [Key::Num1, Key::Num2, Key::Num3] {
            let size = window.press(key).editor().view.size();
            assert!(size.width as f32 >= (width - 16.0) * 0.4, "{size:?} in {width}x{height}");
            assert!(size.height >= 1, "{size:?} in {width}x{height}");
        }
    }
}

#[test]
fn the_status_bar_says_when_textures_are_loading_and_when_full_quality_waits_for_a_rest() {
    let mut window = Window::new(&[RAIL]);
    window.0.state_mut().editor.view.viewing_mut().display.quality = crate::viewer::document::view::Quality::Full;
    for is_so in [true, false] {
        window.0.state_mut().status = Status { is_loading_textures: is_so, is_rough: is_so, ..Status::default() };
        window.settle();
        assert_eq!([window.shows("Loading textures"), window.shows("Full quality at rest")], [is_so; 2]);
    }
}
