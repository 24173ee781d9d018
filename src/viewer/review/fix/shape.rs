//! Fixes that change where the points are, or where they look.

use glam::DVec3;

use super::{Change, Fix, FixKind, NoFix, of_move, propose};
use crate::camera::Rotator;
use crate::diagnostic::Code;
use crate::math::wrap_degrees;
use crate::rail::RailPoint;
use crate::spl::ANGLES;
use crate::viewer::document::Limit;
use crate::viewer::math::{TimeSpan, bisect, rounded};
use crate::viewer::motion::moves::KeyChannel;
use crate::viewer::motion::{
    ANGLE_DECIMALS, AnyPath, UncheckedPath, arc_length, follow_end, inner_times, last_time, named, named_key,
};
use crate::viewer::review::ReviewInput;
use crate::viewer::review::checks::level;
use crate::viewer::review::finding::Finding;
use crate::viewer::words::{brief, counted};
use crate::viewer::world::Scenery;

/// A path that goes no deeper into the level than this, in metres, only grazes it.
const SHALLOW: f64 = 1.0;

/// The number of decimals to keep in a position: enough for a tenth of a millimetre, or more for a tiny path.
fn decimals(path: &AnyPath) -> i32 {
    let size = arc_length::bounds(path.camera()).size().length().max(1e-9);
    (4.0 + path.metres_per_unit().log10()).max(4.0 - size.log10()).ceil() as i32
}

/// Adds whole turns to a `.SPL`'s angles, so that each is within 180° of the one before. An angle is left alone if the
/// loop would then no longer close.
pub fn unwind(path: &AnyPath) -> Result<Fix, NoFix> {
    let UncheckedPath::Spl(config, mut points) = path.unchecked() else { return Err(NoFix::NothingToUnwind) };
    let original = points.clone();
    let mut winding = None;
    for (part, name) in ANGLES.into_iter().enumerate() {
        let mut angles: Vec<_> = original.iter().chain(original.first()).map(|point| point.angles[part]).collect();
        for index in 1..angles.len() {
            let turns =
                ((angles[index - 1] + wrap_degrees(angles[index] - angles[index - 1]) - angles[index]) / 360.0).round();
            angles[index] = if turns == 0.0 { angles[index] } else { rounded(angles[index] + turns * 360.0, 10) };
        }
        if (angles[points.len()] - angles[0]).abs() < 1.0 {
            for (point, angle) in points.iter_mut().zip(angles) {
                point.angles[part] = angle;
            }
        } else {
            winding = Some(name);
        }
    }
    let fix = (points != original).then(|| {
        propose(
            FixKind::Unwind,
            "Each point looks where it did; only whole turns change.",
            path,
            UncheckedPath::Spl(config, points),
        )
    });
    fix.flatten().ok_or(winding.map_or(NoFix::NothingToUnwind, |angle| NoFix::AngleWinds { angle }))
}

/// Rotates the points near a fast pan, so that the view turns steadily over more segments.
pub fn spread_turn(whole_path: &AnyPath, finding: &Finding) -> Vec<Fix> {
    let path = whole_path.editable();
    let camera = path.camera();
    // Turning a key would take away its aim.
    let has_aim = |index: usize| whole_path.as_move().is_some_and(|own| own.keys()[index].aim.is_some());
    let Some(span) = finding.span.filter(|_| !path.orients_to_tangent()) else {
        return Vec::new();
    };
    let [first, last] = span.in_seconds().widened(-1e-6).ends().map(|time| camera.sample(time).segment);
    let spread = |(early, late): (usize, usize)| {
        let from = first.checked_sub(early)?;
        let to = Some(last + 1 + late).filter(|&to| to < camera.point_count() && !(from + 1..to).any(has_aim))?;
        let angles = |index: usize| DVec3::from(path.rotator(index).to_array());
        let whole: DVec3 = (from..to).map(|index| (angles(index + 1) - angles(index)).map(wrap_degrees)).sum();
        let mut unchecked = path.unchecked();
        for index in from + 1..to {
            let time = |index: usize| camera.point(index).0;
            let [pitch, yaw, _] =
                (angles(from) + whole * (time(index) - time(from)) / (time(to) - time(from))).to_array();
            unchecked.turn_to(index, Rotator { pitch, yaw, ..path.rotator(index) });
        }
        propose(
            FixKind::SpreadTurn,
            format!(
                "The view goes round steadily from {} to {}. No time changes.",
                named_key(whole_path, from),
                named_key(whole_path, to)
            ),
            whole_path,
            unchecked,
        )
    };
    [(0, 0), (1, 0), (0, 1), (1, 1), (2, 1), (1, 2), (2, 0), (0, 2), (2, 2), (3, 3)]
        .into_iter()
        .filter_map(spread)
        .collect()
}

/// Gives the points around a fast roll a share of the roll that they have.
pub fn roll_less(whole_path: &AnyPath, finding: &Finding) -> Vec<Fix> {
    let path = whole_path.editable();
    let count = path.camera().point_count();
    let TimeSpan { start, end } = finding.seconds();
    let points = whole_path.editable_point_at(start + 1e-6)..=whole_path.editable_point_at(end - 1e-6) + 1;
    let with_share = |percent: f64| {
        let mut unchecked = path.unchecked();
        for index in points.clone().flat_map(|index| path.companions(index % count)) {
            let rotator = path.rotator(index);
            unchecked.turn_to(index, Rotator { roll: wrap_degrees(rotator.roll) * percent / 100.0, ..rotator });
        }
        propose(
            FixKind::RollLess,
            format!("The {}s there keep {percent}% of their roll.", whole_path.point_noun()),
            whole_path,
            unchecked,
        )
    };
    [70.0, 45.0, 20.0, 0.0].into_iter().filter_map(with_share).collect()
}

/// Pushes the path away from the surfaces that block its view, as if the clearance were as large as that distance.
pub fn move_back(input: &ReviewInput, path: &AnyPath, finding: &Finding) -> Vec<Fix> {
    let push_to = |share: f64| {
        let mut wider = input.clone();
        wider.limits[Limit::Clearance] = input.limits[Limit::ViewDistance] * share;
        push_clear(&wider, path, finding)
    };
    [0.6, 0.8, 1.0].into_iter().flat_map(push_to).map(|fix| Fix { kind: FixKind::MoveBack, ..fix }).collect()
}

pub fn close_loop(path: &AnyPath) -> Vec<Fix> {
    let Some(mut rail) = path.rail().cloned() else { return Vec::new() };
    let last = rail.points.len() - 1;
    let old_end = last_time(&rail);
    let first = rail.points[0].clone();
    if rail.config.duration_seconds < old_end {
        rail.config.duration_seconds = 0.0;
    }
    let gap = first.location.distance(rail.points[last].location);
    let onto_first = |point: &RailPoint| RailPoint {
        location: first.location,
        rotation: first.rotation,
        fov: first.fov,
        optional_scalars: first.optional_scalars,
        ..point.clone()
    };
    let mut moved = rail.clone();
    for index in path.companions(last).into_iter().filter(|&index| index > 0) {
        moved.points[index] = onto_first(&moved.points[index]);
    }
    let note = format!("Moves {} by {} cm, onto the pose of {}.", named(path, last), brief(gap), named(path, 0));
    let moved = propose(FixKind::EndOnFirstPose, note, path, moved).filter(|_| last > 1);

    let step = (old_end - first.time_seconds) / last as f64;
    rail.points.push(onto_first(&RailPoint::new(rounded(old_end + step, 6), DVec3::ZERO)));
    follow_end(&mut rail, old_end);
    let added = propose(FixKind::AddClosingPoint, format!("The way back takes {} s.", brief(step)), path, rail);
    let is_near = gap < 0.3 * arc_length::length(path.camera()) / last as f64;
    if is_near { [moved, added] } else { [added, moved] }.into_iter().flatten().collect()
}

/// Turns off `orientToTangent`, and gives each unpinned point the rotation that the camera had just before reaching it.
pub fn aim_by_hand(path: &AnyPath) -> Vec<Fix> {
    let Some(mut rail) = path.rail().cloned() else { return Vec::new() };
    rail.config.orient_to_tangent = false;
    for (index, point) in rail.points.iter_mut().enumerate().filter(|(_, point)| !point.is_pinned()) {
        let segment = path.camera().segment(index.saturating_sub(1));
        let time = point.time_seconds + segment.seconds() * if index == 0 { 1e-6 } else { -1e-6 };
        point.rotation =
            Rotator::from_array(path.camera().sample(time).rotation.map(|angle| rounded(angle, ANGLE_DECIMALS - 1)));
    }
    Vec::from_iter(propose(
        FixKind::AimAlongPath,
        "Turns off Orient to tangent, so the view blends from point to point.",
        path,
        rail,
    ))
}

pub fn remove_overshoot(path: &AnyPath, finding: &Finding) -> Vec<Fix> {
    let camera = path.camera();
    let index = finding.point.unwrap_or(0);
    let segment = camera.segment(index);
    let count = camera.point_count();
    let mut fixes = Vec::new();
    if segment.curve.start != segment.curve.end {
        fixes.extend([0.05, 0.1, 0.15, 0.2, 0.3, 0.4].into_iter().filter_map(|share| space_out(path, index, share)));
        fixes.extend([2.5, 1.5].into_iter().filter_map(|ratio| guide(path, index, ratio)));
    } else if let UncheckedPath::Rail(mut rail) = path.unchecked() {
        let inner = inner_times(segment.start_seconds, segment.end_seconds).into_iter().zip([index, index + 1]);
        rail.points.splice(
            index + 1..index + 1,
            inner.map(|(time_seconds, like)| RailPoint { time_seconds, ..path.pose_of(like) }),
        );
        fixes.extend(propose(FixKind::MakeHold, "The camera then stands truly still between the two.", path, rail));
    }
    // A `.SPL` has no hold and no straight lines.
    for gone in [(index + 1) % count, index].into_iter().filter(|_| !path.kind().has_times) {
        let mut unchecked = path.unchecked();
        unchecked.retain(|other| other != gone);
        fixes.extend(propose(FixKind::RemovePoint, format!("Removes {}.", named(path, gone)), path, unchecked));
    }
    if let UncheckedPath::Rail(mut rail) = path.unchecked() {
        rail.config.use_cubic_spline = false;
        fixes.extend(propose(FixKind::StraightLines, "The whole rail loses its spline.", path, rail));
    }
    fixes
}

/// Slides each end of segment `index` a `share` of the way to its other neighbour. No time changes, so this adds no
/// jump in speed.
fn space_out(path: &AnyPath, index: usize, share: f64) -> Option<Fix> {
    let camera = path.camera();
    let count = path.camera().point_count();
    let mut unchecked = path.unchecked();
    let decimals = decimals(path);
    let mut moves = Vec::new();
    for (end, beyond) in [(index + count, index + count - 1), (index + count + 1, index + count + 2)] {
        // The ends of a rail, the points of a hold and pinned points do not move.
        let is_inner = !path.kind().has_ends || (count + 1..2 * count - 1).contains(&end);
        let [from, to] = [end, beyond].map(|point| camera.point(point % count).1);
        if is_inner && !path.is_pinned(end % count) && camera.hold_of(end % count).is_none() {
            *unchecked.position_mut(end % count) = from.lerp(to, share).map(|part| rounded(part, decimals));
            moves.push(format!("{} by {} {}", named(path, end % count), brief(from.distance(to) * share), path.unit()));
        }
    }
    propose(FixKind::SpacePointsOut, format!("Moves {}, along the path.", moves.join(" and ")), path, unchecked)
        .filter(|_| !moves.is_empty())
}

/// Adds points on the segments on either side of segment `index`, with each gap `ratio` times as long as the one
/// before. A point's tangent depends on its neighbours, so a distant neighbour makes a short segment overshoot.
fn guide(path: &AnyPath, index: usize, ratio: f64) -> Option<Fix> {
    let camera = path.camera();
    let count = path.camera().segment_count();
    let mut unchecked = path.unchecked();
    let own = camera.segment(index).curve;
    let wraps = !path.kind().has_ends || path.is_closed_rail();
    let mut sides = [(index + 1, 0.0), (index + count - 1, 1.0)]
        .map(|(side, near)| (side % count, near, wraps || if near == 0.0 { side < count } else { index > 0 }));
    // Insert into the later segment first, so that the index of the earlier one stays valid.
    sides.sort_by_key(|side| std::cmp::Reverse(side.0));
    let mut added = 0;
    for (side, near, _) in sides.into_iter().filter(|side| side.2) {
        let segment = camera.segment(side);
        let chord = own.start.distance(own.end);
        let distance = |u: f64| segment.curve.value(u).distance(segment.curve.value(near));
        let reaches =
            (1..12).scan(0.0, |gone, nth| Some(*gone + chord * ratio.powi(nth)).inspect(|reach| *gone = *reach));
        let mut points: Vec<_> = (reaches.take_while(|reach| reach * (1.0 + 1.0 / ratio) < distance(1.0 - near)))
            .map(|reach| {
                segment.start_seconds + segment.seconds() * bisect(near, 1.0 - near, 30, |u| distance(u) < reach)
            })
            .map(|time| path.point_at(rounded(time, 6), decimals(path)))
            .collect();
        points.sort_by(|a, b| a.time_seconds.total_cmp(&b.time_seconds));
        added += points.len();
        unchecked.insert(side + 1, points);
    }
    let longer = format!(
        " Each takes a segment's time, so the loop gets {} s longer.",
        brief(added as f64 * camera.segment(0).seconds())
    );
    propose(
        FixKind::GuideCurve,
        format!(
            "Adds {added} on the curve beside it, and moves none.{}",
            if !path.kind().has_times { &longer } else { "" }
        ),
        path,
        unchecked,
    )
    .filter(|_| added > 0)
}

/// Repeatedly moves the two points around the worst place away from the level, until the stretch is clear. It gives up
/// after 40 rounds.
pub fn push_clear(input: &ReviewInput, path: &AnyPath, finding: &Finding) -> Vec<Fix> {
    let camera = path.camera();
    let span = finding.seconds();
    let moment = rounded(finding.moment.seconds(), 3);
    let (window, with_point) = if let Some(own) = path.as_move() {
        let around = own.keys_around(KeyChannel::Place, span);
        (
            TimeSpan::new(own.curve.key_times[around[0]], own.leaving_seconds(around[1])),
            of_move::with_floating_key(own, moment),
        )
    } else {
        let [first, last] = span.ends().map(|time| camera.segment(camera.sample(time).segment));
        let mut with_point = path.unchecked();
        with_point
            .insert(camera.sample(finding.moment.seconds()).segment + 1, vec![path.point_at(moment, decimals(path))]);
        let window =
            TimeSpan::new(first.start_seconds - first.seconds() / 2.0, last.end_seconds + last.seconds() / 2.0);
        (window, AnyPath::new(with_point, camera.scale()).ok().filter(|_| path.kind().has_times && !finding.is_error()))
    };
    let noun = path.point_noun();
    let push = |start: &AnyPath| {
        let mut pushed = start.clone();
        for _ in 0..40 {
            let Some((moment, by)) = needed_push(input, &pushed, window)? else {
                let is_placed = |&index: &usize| start.as_move().is_none_or(|own| own.keys()[index].location.is_some());
                let [old, new] = [start, &pushed].map(AnyPath::editable);
                let moves = (0..new.camera().point_count())
                    .filter(is_placed)
                    .map(|index| new.world_point(index).distance(old.world_point(index)));
                let count = moves.clone().filter(|&metres| metres > 0.0).count();
                let most = moves.fold(0.0, f64::max);
                let added =
                    if start.is_copy_of(path) { "Moves".to_owned() } else { format!("Adds a {noun}, and moves") };
                let note = format!("{added} {} by up to {}.", counted(count, noun), path.spoken(most));
                return (most < 4.0 * SHALLOW.max(input.limits[Limit::Clearance])).then_some(Fix::new(
                    FixKind::PushClear,
                    note,
                    Change::Path(pushed),
                ));
            };
            pushed = nudged(&pushed, moment, by)?;
        }
        None
    };
    [Some(path), with_point.as_ref()].into_iter().flatten().filter_map(push).collect()
}

/// The time within `window` at which the path most needs to move, and the displacement that it needs. Returns
/// `Some(None)` if the path is clear, and `None` if it goes too deep into the level or does not come out.
fn needed_push(input: &ReviewInput, path: &AnyPath, window: TimeSpan) -> Option<Option<(f64, DVec3)>> {
    let mut found = Vec::new();
    let clearance = input.limits[Limit::Clearance];
    level::of_path(input, path, &mut found);
    // The camera starts in the open, so crossings alternately enter and leave solid geometry. If it is already inside,
    // skip the crossing that leads out, so that the open stretch after it is not pushed into the level.
    let is_inside =
        found.iter().filter(|finding| finding.is_error() && finding.moment.seconds() < window.start).count() % 2 == 1;
    found.retain(|finding| window.contains(finding.moment.seconds()));
    let mut crossings = found.iter().filter(|finding| finding.code == Code::HitsLevel).skip(usize::from(is_inside));
    let Some(entry) = crossings.next() else {
        let worst =
            found.iter().filter(|finding| finding.code == Code::NearLevel).max_by(|a, b| a.amount.total_cmp(&b.amount));
        return Some(worst.map(|graze| (graze.moment.seconds(), graze.away * (graze.amount + 0.05 * clearance))));
    };
    let moment = entry.moment.seconds().midpoint(crossings.next()?.moment.seconds());
    let place = path.camera().pose_at(moment).position;
    let out = Scenery::around(&input.levels, moment, place, SHALLOW).nearest(place, SHALLOW)? - place;
    Some(Some((moment, out + out.try_normalize()? * clearance.max(0.01) * 1.05)))
}

/// Moves a segment's two points as little as possible, so that the curve at the time `moment` shifts by the world
/// vector `by`.
fn nudged(path: &AnyPath, moment: f64, by: DVec3) -> Option<AnyPath> {
    let camera = path.camera();
    if let Some(own) = path.as_move() {
        return of_move::nudged(own, moment, camera.space().position_from_world(by) / camera.scale());
    }
    let mut unchecked = path.unchecked();
    let decimals = decimals(path);
    let index = camera.sample(moment).segment;
    let u = camera.segment(index).parameter(moment);
    let ends =
        [(index, 1.0 - u), ((index + 1) % camera.point_count(), u)].map(|(end, weight)| (path.companions(end), weight));
    let free = || ends.iter().filter(|(group, _)| !group.iter().any(|&point| path.is_pinned(point)));
    let whole = Some(free().map(|(_, weight)| weight * weight).sum::<f64>()).filter(|&whole| whole > 0.02)?;
    for (&point, weight) in free().flat_map(|(group, weight)| group.iter().map(move |point| (point, weight))) {
        let old = camera.point(point).1;
        let shift = camera.space().position_from_world(by * weight / whole) / camera.scale();
        let new = (old + shift).map(|part| rounded(part, decimals));
        *unchecked.position_mut(point) =
            DVec3::select(shift.abs().cmplt(DVec3::splat(10_f64.powi(-decimals))), old, new);
    }
    AnyPath::new(unchecked, camera.scale()).ok()
}
