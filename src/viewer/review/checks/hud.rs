//! Checks the HUD on each screen, in each layout that is shown with no blend.

use glam::DVec2;

use super::subjects::stretches_where;
use super::{Check, Scope};
use crate::diagnostic::{Code, quoted};
use crate::split::Screen;
use crate::viewer::document::hud::{DESIGN, Hud, HudViewport, PlacedElement};
use crate::viewer::document::{Limit, Players};
use crate::viewer::math::{TimeSpan, TimelineTime, rounded};
use crate::viewer::review::finding::{Finding, Message, during};
use crate::viewer::review::sight::Sight;
use crate::viewer::review::{ReviewInput, TOLERANCE};
use crate::viewer::words::{brief, counted};

/// An element may cover a subject for this many seconds.
const COVERED_SECONDS: f64 = 0.25;
const LOOKS_PER_SECOND: f64 = 20.0;

pub const CHECK: Check = Check {
    scope: Scope::Layout,
    run: review,
    kinds: &[
        (Code::HudOverlap, ["overlap in the HUD", "overlaps in the HUD"]),
        (Code::HudUnsafe, ["element outside the safe area", "elements outside the safe area"]),
        (Code::HudTextSmall, ["text too small to read", "texts too small to read"]),
        (Code::HudCoversSubject, ["subject under the HUD", "subjects under the HUD"]),
    ],
};

/// The viewports of one layout on one screen, and the first time at which they are shown.
pub struct Case {
    pub screen: Screen,
    pub viewports: Vec<HudViewport>,
    pub time_seconds: f64,
}

/// Each different way in which the screens are ever divided.
pub fn cases(input: &ReviewInput, players: &Players) -> Vec<Case> {
    let mut cases: Vec<Case> = Vec::new();
    for &screen in &input.screens {
        for (_, span) in players.settled_stages(input.end_seconds()) {
            let viewports = players.hud_viewports(span.start, screen);
            if !cases.iter().any(|own| (own.screen, &own.viewports) == (screen, &viewports)) {
                cases.push(Case { screen, viewports, time_seconds: span.start });
            }
        }
    }
    cases
}

/// The height that text needs on `screen`, in its pixels.
pub fn least_text_pixels(input: &ReviewInput, screen: Screen) -> f64 {
    input.limits[Limit::Text] * screen.size().y / DESIGN.y
}

pub fn review(input: &ReviewInput, found: &mut Vec<Finding>) {
    let (Some(hud), Some(players)) = (&input.hud, &input.players()) else { return };
    let mut faults: Vec<Finding> = Vec::new();
    // A fault that several players or layouts have is reported once for each screen, where it is worst.
    for new in cases(input, players).iter().flat_map(|case| faults_in(input, hud, players, case)) {
        let is_same =
            |old: &&mut Finding| (old.code, old.screen, &old.elements) == (new.code, new.screen, &new.elements);
        match faults.iter_mut().find(is_same) {
            Some(old) if new.amount > old.amount + TOLERANCE => *old = new,
            Some(_) => {}
            None => faults.push(new),
        }
    }
    found.extend(faults);
    for &screen in &input.screens {
        for player in players.seated() {
            covered_subject(input, hud, players, (player, screen), found);
        }
    }
}

fn finding(hud: &Hud, code: Code, message: Message, elements: Vec<usize>, screen: Screen) -> Finding {
    let mut finding = Finding { screen: Some(screen), ..Finding::new(code, message, glam::DVec3::ZERO) };
    finding.id.element = Vec::from_iter(elements.iter().map(|&index| &*hud.elements[index].id)).join(" and ");
    Finding { elements, ..finding }
}

fn faults_in(input: &ReviewInput, hud: &Hud, players: &Players, case: &Case) -> Vec<Finding> {
    let placed = hud.placed(&case.viewports, case.screen);
    let pixels = |length: f64| format!("{} px", brief(rounded(length, 1).max(0.1)));
    let name = |own: &PlacedElement| {
        let owner = own.player.map(|player| format!(" of player {}", quoted(&players.split().players[player].id)));
        format!("the HUD's {}{}", quoted(&hud.elements[own.index].id), owner.unwrap_or_default())
    };
    let mut faults = Vec::new();
    let mut add = |code, own: &[&PlacedElement], amount: f64, what: String, advice: &str| {
        let setting = format!("with {} on a {} screen", counted(case.viewports.len(), "player"), case.screen.spelt());
        let mut elements: Vec<_> = own.iter().map(|own| own.index).collect();
        elements.dedup();
        faults.push(Finding {
            moment: TimelineTime(case.time_seconds),
            player: own.iter().find_map(|own| own.player),
            amount,
            ..finding(hud, code, Message::new(format!("{what}, {setting}"), advice), elements, case.screen)
        });
    };
    let (safe_area, least_text) = (Hud::safe_area(case.screen), least_text_pixels(input, case.screen));
    for (nth, own) in placed.iter().enumerate() {
        let advice = "move it, make it smaller, or choose another layout";
        if !own.room.holds(own.area) {
            let (overhang, room) =
                (own.room.overhang_of(own.area), own.player.map_or("the screen", |_| "its viewport"));
            add(
                Code::HudOverlap,
                &[own],
                overhang,
                format!("{} leaves {room} by {}", name(own), pixels(overhang)),
                advice,
            );
        }
        for other in placed[nth + 1..].iter().filter(|other| other.area.overlaps(own.area)) {
            let depth = own.area.intersection(other.area).size().min_element();
            let what = format!("{} overlaps {} by {}", name(own), name(other), pixels(depth));
            add(Code::HudOverlap, &[own, other], depth, what, "move them apart, or choose another layout");
        }
        if !safe_area.holds(own.area) {
            let overhang = safe_area.overhang_of(own.area);
            let what = format!("{} reaches {} outside the middle 90% of the screen", name(own), pixels(overhang));
            add(Code::HudUnsafe, &[own], overhang, what, "move it inward, since a television may crop it");
        }
        if let Some(text) = own.text_pixels.filter(|&text| text < least_text * (1.0 - TOLERANCE)) {
            let what =
                format!("the text of {} is {} high, which is under {}", name(own), pixels(text), pixels(least_text));
            add(Code::HudTextSmall, &[own], least_text - text, what, "make it larger");
        }
    }
    faults
}

/// The pixel at which a follower's own camera shows their subject's focus, if that is in their viewport.
pub fn focus_pixel(players: &Players, player: usize, time_seconds: f64, screen: Screen) -> Option<DVec2> {
    let camera = players.camera(player, time_seconds);
    let view = players.shown.view_of(player, time_seconds, screen, || camera)?;
    let sight = Sight::new(players.followed(player)?, camera.pose(), time_seconds);
    let share = sight.screen(view.lens).filter(|_| sight.is_in_frame(view.lens))?;
    Some(view.pixels.min() + share * view.pixels.screen().size())
}

/// The times at which a follower's subject is looked for under the HUD.
pub fn look_times(span: TimeSpan) -> impl Iterator<Item = f64> {
    span.steps((span.length() * LOOKS_PER_SECOND).ceil().clamp(1.0, 20_000.0) as u32)
}

fn covered_subject(
    input: &ReviewInput,
    hud: &Hud,
    players: &Players,
    (player, screen): (usize, Screen),
    found: &mut Vec<Finding>,
) {
    let Some(actor) = players.followed(player) else { return };
    let covering = |time: f64| -> Vec<usize> {
        let Some(focus) = focus_pixel(players, player, time, screen) else { return Vec::new() };
        let placed = hud.placed(&players.hud_viewports(time, screen), screen);
        placed.iter().filter(|own| own.area.contains(focus)).map(|own| own.index).collect()
    };
    let in_play = players.spans_in_play(player, input.end_seconds()).into_iter();
    for covered in in_play.flat_map(|span| stretches_where(span, LOOKS_PER_SECOND, |time| !covering(time).is_empty())) {
        let mut indices: Vec<_> = look_times(covered).flat_map(covering).collect();
        indices.sort_unstable();
        indices.dedup();
        for index in indices {
            let spans = stretches_where(covered, LOOKS_PER_SECOND, |time| covering(time).contains(&index));
            for span in spans.into_iter().filter(|span| span.length() > COVERED_SECONDS) {
                let span = span.map(|time| rounded(time, 3));
                let problem = format!(
                    "the HUD's {} covers the subject {} {}, for player {} on a {} screen",
                    quoted(&hud.elements[index].id),
                    quoted(actor.id()),
                    during(span),
                    quoted(&players.split().players[player].id),
                    screen.spelt()
                );
                let message = Message::new(problem, "move it aside, or choose another layout");
                found.push(Finding {
                    span: Some(span.map(TimelineTime)),
                    moment: TimelineTime(span.middle()),
                    place: players.camera(player, span.middle()).pose().position,
                    player: Some(player),
                    subject: Some(actor.id().to_owned()),
                    ..finding(hud, Code::HudCoversSubject, message, vec![index], screen)
                });
            }
        }
    }
}
