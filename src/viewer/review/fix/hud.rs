//! Fixes that move the elements of a HUD, or change their size.
//!
//! An element has one offset, which must suit every screen and every layout. Each of those allows the moves within one
//! rectangle, which keep the element in its viewport and in the safe area. Each neighbour forbids the moves within
//! another. The shortest move that is left lies where edges of those rectangles meet, so only such places are tried.

use glam::DVec2;

use super::vet::note_new_findings;
use super::{Change, Fix, FixKind, NoFix, Offer, Rejection};
use crate::diagnostic::{Code, quoted};
use crate::viewer::document::Players;
use crate::viewer::document::hud::Hud;
use crate::viewer::math::Area;
use crate::viewer::review::checks::hud::{Case, cases, focus_pixel, least_text_pixels, look_times, review};
use crate::viewer::review::{Finding, ReviewInput, with_ids};
use crate::viewer::words::brief;

/// The room that is left beside a neighbour and around a subject's focus, in pixels of the design.
const GAP: f64 = 8.0;
const ROOM_FOR_SUBJECT: f64 = 60.0;
/// Only this many of the nearest edges are tried along each axis.
const MOST_EDGES: usize = 48;
/// The sizes that are tried, where moving alone does not help.
const SIZES: [f64; 8] = [1.0, 0.9, 0.8, 0.7, 0.6, 0.5, 0.4, 0.3];

/// Everything that an element has to keep clear of, but for the other elements.
struct Surroundings<'a> {
    input: &'a ReviewInput,
    cases: Vec<Case>,
    /// For each case, the place at which each follower's subject is first seen, and the boxes around all the places
    /// at which one is covered.
    subjects: Vec<Vec<Area>>,
}

impl<'a> Surroundings<'a> {
    fn new(input: &'a ReviewInput, players: &Players, found: &[Finding]) -> Self {
        let cases = cases(input, players);
        let box_around = |finding: &Finding, case: &Case| {
            let player = finding.player.filter(|_| finding.code == Code::HudCoversSubject)?;
            let is_in_case = |&time: &f64| players.hud_viewports(time, case.screen) == case.viewports;
            let times = look_times(finding.seconds()).filter(is_in_case);
            let pixels = times.filter_map(|time| focus_pixel(players, player, time, case.screen));
            pixels.map(|pixel| Area { min: pixel, max: pixel }).reduce(Area::union)
        };
        let subjects_in = |case: &Case| {
            let first_seen =
                players.seated().filter_map(|player| focus_pixel(players, player, case.time_seconds, case.screen));
            let covered = found.iter().filter_map(|own| box_around(own, case));
            first_seen.map(|pixel| Area { min: pixel, max: pixel }).chain(covered).collect()
        };
        let subjects = cases.iter().map(subjects_in).collect();
        Self { input, cases, subjects }
    }

    /// What the element at `index` has to be multiplied by, for its text to be just large enough everywhere.
    fn least_factor(&self, hud: &Hud, index: usize) -> f64 {
        let of_case = |case: &Case| {
            let placed = hud.placed(&case.viewports, case.screen).into_iter().filter(|own| own.index == index);
            let least = least_text_pixels(self.input, case.screen);
            placed.filter_map(|own| Some(least / own.text_pixels?)).fold(0.0, f64::max)
        };
        // The size is rounded afterward, which must not take it under the limit.
        self.cases.iter().map(of_case).fold(0.0, f64::max) * 1.001
    }

    /// Multiplies the size of a `group` of elements by `factor`, but never leaves their text too small. The gaps within
    /// the group change alike.
    fn resize(&self, hud: &mut Hud, group: &[usize], factor: f64) {
        let least = group.iter().map(|&index| self.least_factor(hud, index)).fold(0.0, f64::max);
        let factor = if factor == 1.0 && least <= 1.002 { 1.0 } else { factor.max(least) };
        let origin = hud.elements[group[0]].offset;
        for &index in group {
            let element = &mut hud.elements[index];
            element.resize(factor);
            element.set_offset(origin.lerp(element.offset, factor));
        }
    }

    /// The shortest move that leaves a `group` of elements with no fault, in pixels of the design. They need not keep
    /// clear of each other, or of those that are `ignored`.
    fn shortest_move(&self, hud: &Hud, group: &[usize], ignored: &[usize]) -> Option<DVec2> {
        let mut allowed = Area { min: DVec2::MIN, max: DVec2::MAX };
        let mut forbidden: Vec<Area> = Vec::new();
        for (case, subjects) in self.cases.iter().zip(&self.subjects) {
            let placed = hud.placed(&case.viewports, case.screen);
            let others = placed.iter().filter(|other| !group.contains(&other.index) && !ignored.contains(&other.index));
            for own in placed.iter().filter(|own| group.contains(&own.index)) {
                let in_design = |area: Area| area.map(|corner| corner / own.magnification);
                let room = own.room.intersection(Hud::safe_area(case.screen));
                allowed = allowed
                    .intersection(in_design(Area { min: room.min - own.area.min, max: room.max - own.area.max }));
                let around = others.clone().map(|other| (other.area, GAP));
                for (area, gap) in around.chain(subjects.iter().map(|&area| (area, ROOM_FOR_SUBJECT))) {
                    let touching = in_design(Area { min: area.min - own.area.max, max: area.max - own.area.min });
                    // Two that are apart already may stay as near as they are.
                    let gap = if touching.overlaps(Area { min: DVec2::splat(-0.001), max: DVec2::splat(0.001) }) {
                        gap
                    } else {
                        0.0
                    };
                    forbidden.push(Area { min: touching.min - gap, max: touching.max + gap });
                }
            }
        }
        forbidden.retain(|area| area.intersection(allowed).size().min_element() >= 0.0);
        let [across, down] = [0, 1].map(|axis| {
            let before = forbidden.iter().map(|area| area.min[axis]).chain([allowed.max[axis]]).map(f64::floor);
            let after = forbidden.iter().map(|area| area.max[axis]).chain([allowed.min[axis]]).map(f64::ceil);
            let is_allowed = |edge: &f64| (allowed.min[axis] - 1e-7..=allowed.max[axis] + 1e-7).contains(edge);
            let mut edges: Vec<_> = before.chain(after).chain([0.0]).filter(is_allowed).collect();
            edges.sort_by(|a, b| a.abs().total_cmp(&b.abs()).then(a.total_cmp(b)));
            edges.dedup();
            edges.truncate(MOST_EDGES);
            edges
        });
        let mut moves: Vec<_> = across.iter().flat_map(|&x| down.iter().map(move |&y| DVec2::new(x, y))).collect();
        moves.sort_by(|a, b| a.length_squared().total_cmp(&b.length_squared()));
        let is_within = |area: &Area, step: DVec2| step.cmpgt(area.min).all() && step.cmplt(area.max).all();
        moves.into_iter().find(|&step| !forbidden.iter().any(|area| is_within(area, step)))
    }

    /// `hud` with each of `groups` multiplied by `factor`, and then moved as one to where it has no fault. It may come
    /// to lie over the elements that are `ignored`.
    fn rearranged(&self, hud: &Hud, groups: &[Vec<usize>], factor: f64, ignored: &[usize]) -> Option<Hud> {
        let mut hud = hud.clone();
        groups.iter().for_each(|group| self.resize(&mut hud, group, factor));
        for (nth, group) in groups.iter().enumerate() {
            let step = self.shortest_move(&hud, group, &[&groups[nth + 1..].concat(), ignored].concat())?;
            for &index in group {
                let element = &mut hud.elements[index];
                element.set_offset(element.offset + step);
            }
        }
        Some(hud)
    }
}

/// A group for each element.
fn singly(indices: &[usize]) -> Vec<Vec<usize>> {
    indices.iter().map(|&index| vec![index]).collect()
}

/// The elements that have one anchor were arranged together, so they are a group.
fn by_anchor(hud: &Hud) -> Vec<Vec<usize>> {
    let place = |index: usize| (hud.elements[index].anchor, hud.elements[index].is_shared);
    let mut groups: Vec<Vec<usize>> = Vec::new();
    for index in 0..hud.elements.len() {
        match groups.iter_mut().find(|group| place(group[0]) == place(index)) {
            Some(group) => group.push(index),
            None => groups.push(vec![index]),
        }
    }
    groups
}

/// Says how each element differs, or how many do if there are several.
fn note_on(old: &Hud, new: &Hud) -> String {
    let changed: Vec<_> = old.elements.iter().zip(&new.elements).filter(|(old, new)| old != new).collect();
    let percent = |old: DVec2, new: DVec2| (new.x / old.x * 100.0).round();
    if changed.len() > 2 {
        let least = changed.iter().map(|(old, new)| percent(old.size, new.size)).fold(100.0, f64::min);
        let sizes = if least < 100.0 { format!(", and some get {least}% of their size") } else { String::new() };
        return format!("{} elements move{sizes}.", changed.len());
    }
    let sentences = changed.iter().map(|(old, new)| {
        let step = new.offset - old.offset;
        let ways = [(step.x, ["left", "right"]), (step.y, ["up", "down"])].into_iter().filter(|way| way.0.abs() >= 0.5);
        let moves = ways
            .map(|(length, sides)| format!("moves {} px {}", brief(length.abs()), sides[usize::from(length > 0.0)]));
        let size = (old.size != new.size).then(|| format!("gets {}% of its size", percent(old.size, new.size)));
        format!("{} {}.", quoted(&new.id), Vec::from_iter(size.into_iter().chain(moves)).join(" and "))
    });
    Vec::from_iter(sentences).join(" ")
}

/// Whether an image gets smaller whose text, if it has any, has not been measured.
fn shrinks_unknown_text(old: &Hud, new: &Hud) -> bool {
    let mut pairs = old.elements.iter().zip(&new.elements);
    pairs.any(|(old, new)| new.size.x < old.size.x && new.image.is_some() && new.text_height.is_none())
}

/// The fixes for a finding of the HUD. One that mends all of the HUD's findings comes first.
pub fn for_finding(input: &ReviewInput, found: &[Finding], finding: &Finding) -> Offer {
    let (Some(hud), Some(players)) = (&input.hud, &input.players()) else { return Err(NoFix::NoneKnown) };
    let of_hud = |hud: &Hud| {
        let mut found = Vec::new();
        review(&ReviewInput { hud: Some(hud.clone()), ..input.clone() }, &mut found);
        with_ids(input, found)
    };
    let (surroundings, before) = (Surroundings::new(input, players, found), of_hud(hud));
    let is_open = |own: &Finding| !own.is_dismissed(&input.timeline);
    let is_same =
        |own: &Finding| (own.code, &own.elements, own.screen) == (finding.code, &finding.elements, finding.screen);
    let propose = |kind: FixKind, groups: &[Vec<usize>], sizes: &[f64], ignored: &[usize]| {
        let at_size = |&factor: &f64| {
            let fixed = surroundings.rearranged(hud, groups, factor, ignored)?;
            let after = of_hud(&fixed);
            let is_left = |own: &Finding| is_same(own) || (kind == FixKind::MendHud && is_open(own));
            let mut note = note_on(hud, &fixed);
            if shrinks_unknown_text(hud, &fixed) {
                note += " Text is checked only once it has a Text height.";
            }
            let mut fix = Fix::new(kind, note, Change::Hud(fixed));
            let adds_findings = note_new_findings(&mut fix, &before, Some(finding), &after);
            (!after.iter().any(is_left)).then_some((fix, adds_findings))
        };
        let mut cleared = sizes.iter().filter_map(at_size);
        let (first, adds_findings) = cleared.next()?;
        Some(if adds_findings { cleared.find(|own| !own.1).map_or(first, |own| own.0) } else { first })
    };
    let kind = match finding.code {
        Code::HudUnsafe => FixKind::MoveIntoSafeArea,
        Code::HudTextSmall => FixKind::EnlargeText,
        Code::HudCoversSubject => FixKind::MoveOffSubject,
        _ if finding.elements.len() == 1 => FixKind::MoveIntoViewport,
        _ => FixKind::MoveApart,
    };
    let (own, all) = (singly(&finding.elements), Vec::from_iter(0..hud.elements.len()));
    let (same_size, smaller_sizes) = SIZES.split_at(1);
    let strangers = Vec::from_iter(all.iter().copied().filter(|index| !finding.elements.contains(index)));
    let moved = (own.chunks(1).rev().find_map(|one| propose(kind, one, same_size, &[])))
        .or_else(|| propose(kind, &own, same_size, &[]))
        .or_else(|| propose(kind, &own, same_size, &strangers));
    let may_shrink = finding.code == Code::HudOverlap || moved.is_none();
    let smaller = may_shrink.then(|| propose(FixKind::ShrinkElements, &own, smaller_sizes, &[])).flatten();
    let is_faulty = |index: &usize| before.iter().any(|own| is_open(own) && own.elements.contains(index));
    let mut faulty = by_anchor(hud);
    faulty.retain(|group| group.iter().any(is_faulty));
    let whole = propose(FixKind::MendHud, &faulty, &SIZES[..4], &[])
        .or_else(|| propose(FixKind::MendHud, &singly(&faulty.concat()), same_size, &[]))
        .or_else(|| propose(FixKind::MendHud, &by_anchor(hud), &SIZES, &[]))
        .or_else(|| propose(FixKind::MendHud, &singly(&all), &SIZES, &[]));
    let mut fixes: Vec<_> = moved.into_iter().chain(smaller).collect();
    fixes.dedup_by(|later, earlier| later.change == earlier.change);
    if let Some(whole) = whole.filter(|whole| fixes.first().is_none_or(|first| first.change != whole.change)) {
        fixes.insert(0, whole);
    }
    if fixes.is_empty() { Err(NoFix::AllRejected(vec![Rejection::DoesNotClear])) } else { Ok(fixes) }
}
