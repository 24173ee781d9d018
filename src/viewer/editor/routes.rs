//! Drawing a route by clicking along the floor, and setting its pace. Neither changes the view or the active path.

use glam::DVec3;

use super::Editor;
use super::refusal::{Outcome, Refusal};
use super::selection::Selection;
use crate::camera::{CameraPath, Space};
use crate::rail::moves::Key;
use crate::rail::{RailConfig, RailPoint};
use crate::spl::SplConfig;
use crate::viewer::document::subject::{Subject, SubjectKind};
use crate::viewer::document::view::ViewKind;
use crate::viewer::document::{ItemId, Opened};
use crate::viewer::math::rounded;
use crate::viewer::motion::key_edits::{baked, free_id};
use crate::viewer::motion::retime::{self, of_move};
use crate::viewer::motion::{AnyPath, UncheckedPath};

/// The pace of a new route, in centimetres a second.
const WALKING_SPEED: f64 = 140.0;

/// A walker steps up or down by this many metres, beyond what a slope explains.
const STEP_METRES: f64 = 0.3;
/// A route gets a key where the floor is further than this many metres from the line between two clicks.
const OFF_THE_FLOOR_METRES: f64 = 0.15;

/// The fewest of the inner `places` that keep a line through them near all the others. It takes the furthest place, and
/// then does the same on each side of that.
fn bends(places: &[DVec3]) -> Vec<DVec3> {
    let [from, .., to] = places[..] else { return Vec::new() };
    let off = |index: usize| (places[index] - from).reject_from(to - from).length();
    let furthest = (1..places.len() - 1)
        .filter(|&index| off(index) > OFF_THE_FLOOR_METRES)
        .max_by(|&a, &b| off(a).total_cmp(&off(b)));
    furthest
        .map(|index| [bends(&places[..=index]), vec![places[index]], bends(&places[index..])].concat())
        .unwrap_or_default()
}

impl Editor {
    /// Adds a subject with a route that starts at `spot`. A move needs two keys, so the first stands in for the second
    /// until the next click.
    pub(super) fn start_route(&mut self, spot: DVec3) -> Outcome {
        let id = self.free_subject_id("walker")?;
        let location = Some(Space::Unreal.position_from_world(spot).map(|part| rounded(part, 2)));
        let key = |id: &str, time| Key { id: id.to_owned(), time_seconds: Some(time), location, ..Key::default() };
        let route = Opened::fresh(
            baked(RailConfig::new(&id), vec![key("k1", 0.0), key("k2", 1.0)])?,
            &format!("{id}.rail.json"),
        );
        self.hold_picture();
        self.tools.draw_route(route.id);
        self.add_subject(id, SubjectKind::Route(route.id, None), Some(route));
        Ok(())
    }

    pub(super) fn draw_selected_route(&mut self) {
        let selected = self.document.work().subjects.iter().find(|subject| Some(&subject.id) == self.subject.as_ref());
        if let Some(&route) = selected.and_then(Subject::route) {
            self.hold_picture();
            self.tools.draw_route(route);
        }
    }

    /// Keeps the picture as it is while a route grows. A route cannot be drawn in Split, and without a shot Fly would
    /// go along with the walker. Orbit takes over from those two.
    fn hold_picture(&mut self) {
        if self.view.kind() != ViewKind::Fly || self.document.shot().is_none() {
            self.move_eye(|eye, _| eye);
        }
    }

    fn set_route(&mut self, id: ItemId, route: AnyPath) {
        self.document
            .change(|work| work.paths.iter_mut().filter(|path| path.id == id).for_each(|path| path.set(route.clone())));
    }

    /// Scales a route's times, so that it lasts `seconds`. Those up to the last pin of a move stay.
    pub(super) fn set_route_duration(&mut self, id: ItemId, seconds: f64) -> Outcome {
        let route = &self.document.work().path(id).ok_or(Refusal::NoPath)?.content;
        let checked = |unchecked| AnyPath::new(unchecked, route.camera().scale());
        let scaled = match (route.as_move(), route.unchecked()) {
            (Some(path), _) => {
                let origin = path.keys().iter().rposition(Key::is_pinned).map_or(0.0, |pin| path.leaving_seconds(pin));
                if origin >= path.baked.duration_seconds().min(seconds) {
                    return Err(Refusal::NothingToScale { pin_seconds: origin });
                }
                of_move::scaled(path, origin, seconds)?
            }
            (None, UncheckedPath::Rail(rail)) if rail.points.iter().any(RailPoint::is_pinned) => {
                return Err(Refusal::Pinned);
            }
            (None, UncheckedPath::Rail(_)) => checked(UncheckedPath::Rail(retime::scaled(route, seconds)?))?,
            (None, UncheckedPath::Spl(config, points)) => checked(UncheckedPath::Spl(
                SplConfig { segment_seconds: seconds / points.len() as f64, ..config },
                points,
            ))?,
        };
        self.hold_eye();
        self.set_route(id, scaled);
        Ok(())
    }

    /// Leads the route that is being drawn on to `spot`, at the pace that it has so far.
    pub(super) fn extend_route(&mut self, spot: DVec3) -> Outcome {
        let route = self.drawn_route().and_then(|id| self.document.work().path(id)).ok_or(Refusal::NoRouteToDraw)?;
        let (id, path) = (route.id, route.content.as_move().ok_or(Refusal::NoRouteToDraw)?);
        let location = (Space::Unreal.position_from_world(spot) / path.baked.scale()).map(|part| rounded(part, 2));
        let span = path.curve.span;
        let length = path.curve.distance_at(span.end);
        let mut keys = path.keys().to_vec();
        if path.curve.at(span.end).location.distance(location) < 1.0 {
            return Ok(());
        }
        let speed = if length > 0.0 { length / span.seconds() } else { WALKING_SPEED / path.baked.scale() };
        let pace = Some(rounded(speed, 1));
        if length == 0.0 {
            keys.truncate(1);
            keys[0].speed = pace;
        } else if let [.., last] = &mut keys[..]
            && !last.is_pinned()
            && last.hold_seconds == 0.0
        {
            last.time_seconds = None;
            last.speed = None;
        }
        let scale = path.baked.scale();
        let start = Space::Unreal.position_to_world(path.curve.at(span.end).location * scale);
        for place in self.over_the_floor(start, spot) {
            let location = (Space::Unreal.position_from_world(place) / scale).map(|part| rounded(part, 2));
            keys.push(Key { id: free_id(&keys), location: Some(location), ..Key::default() });
        }
        keys.push(Key { id: free_id(&keys), location: Some(location), speed: pace, ..Key::default() });
        let ending_at = |seconds: f64| {
            path.with_keys(|own| {
                own.clone_from(&keys);
                own[keys.len() - 1].time_seconds = Some(rounded(seconds, 3));
            })
        };
        // The new key bends the curve before it too, so the length is known only once the move has been solved.
        let start = if length > 0.0 { span.end } else { span.start };
        let rough = ending_at(start + (path.curve.at(span.end).location.distance(location) / speed).max(0.05))?;
        let added = rough.as_move().map_or(0.0, |rough| rough.curve.distance_at(f64::MAX) - length);
        self.set_route(id, ending_at(start + (added / speed).max(0.05))?);
        Ok(())
    }

    /// The places between two spots that a route must pass in order to stay on the floor.
    fn over_the_floor(&self, from: DVec3, to: DVec3) -> Vec<DVec3> {
        let steps = (from.distance(to) / 0.5).ceil().clamp(1.0, 400.0);
        let mut floor = vec![from];
        for step in 1..steps as u32 {
            let (place, last) = (from.lerp(to, f64::from(step) / steps), floor[floor.len() - 1]);
            let reach = STEP_METRES + from.distance(to) / steps;
            let found =
                self.document.scene().cast(self.playhead.time.seconds(), place.with_y(last.y + reach), DVec3::NEG_Y);
            floor.extend(found.filter(|spot| spot.y > last.y - 2.0 * reach));
        }
        floor.push(to);
        bends(&floor)
    }

    /// Ends the drawing of a route, and goes back to the camera's path if there is one.
    pub(super) fn finish_route(&mut self) {
        self.tools.stop_drawing_route();
        self.return_to_shot();
    }

    pub(super) fn return_to_shot(&mut self) {
        if let Some(id) = self.document.shot().filter(|_| !self.document.is_shot_active()).map(|shot| shot.id) {
            self.selection = Selection::default();
            self.document.activate(id);
            self.settle();
        }
    }
}
