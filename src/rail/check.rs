//! Validates a rail's settings and points, and the playback state with which it is evaluated.

use super::{Rail, RailState};
use crate::camera::{AXES, MAX_FOV, MIN_FOV, Rotator};
use crate::diagnostic::{Code, Report, Wanted};

/// Two times closer than this count as equal, because dividing by a smaller difference could overflow a velocity.
const SHORTEST_SEGMENT_SECONDS: f64 = 1e-30;

pub(super) fn rail(rail: &Rail, report: &mut Report) {
    let config = &rail.config;
    if config.id.trim().is_empty() {
        report.add(Code::InvalidConfig, "railId is empty; give the rail a name");
    }
    report.number(Code::InvalidConfig, "durationSeconds", config.duration_seconds, Wanted::NotNegative);
    report.number(Code::InvalidConfig, "defaultFov", config.default_fov, Wanted::Positive);
    report.number(Code::InvalidConfig, "blendSeconds", config.blend_seconds, Wanted::NotNegative);

    let count = rail.points.len();
    if count == 0 && rail.authored.is_some() {
        report.add(Code::TooFewPoints, "the rail has a move but no points; run `flyrail bake` to make them");
    } else if count < 2 {
        report.add(Code::TooFewPoints, format_args!("points has {count}; a rail needs at least 2"));
    }
    let code = Code::InvalidPoint;
    for (i, point) in rail.points.iter().enumerate() {
        let time = point.time_seconds;
        report.number(code, format_args!("points[{i}].timeSeconds"), time, Wanted::NotNegative);
        report.triple(code, format_args!("points[{i}].location"), AXES, point.location.to_array());
        report.triple(code, format_args!("points[{i}].rotation"), Rotator::PARTS, point.rotation.to_array());
        for (scalar, value) in point.scalars().iter() {
            report.number(code, format_args!("points[{i}].{}", scalar.key), value, Wanted::NotNegative);
        }
        if let Some(before) = i.checked_sub(1)
            && let earlier = rail.points[before].time_seconds
            && time - earlier < SHORTEST_SEGMENT_SECONDS
        {
            report.add(
                Code::PointTimesNotIncreasing,
                format_args!(
                    "points[{i}].timeSeconds is {time:?}; it must be later than points[{before}]'s {earlier:?}"
                ),
            );
        }
    }
    clamped_fovs(rail, report);
}

/// Adds one warning for the whole rail, which names the first few FOVs that are out of bounds.
fn clamped_fovs(rail: &Rail, report: &mut Report) {
    const NAMED: usize = 5;
    let is_clamped = |fov: f64| fov > 0.0 && fov.is_finite() && !(MIN_FOV..=MAX_FOV).contains(&fov);
    let default = rail.config.default_fov;
    let uses_default = is_clamped(default) && rail.points.iter().any(|point| point.fov == 0.0);
    let mut points = rail.points.iter().enumerate().filter(|(_, point)| is_clamped(point.fov));

    let mut names = Vec::from_iter(uses_default.then(|| format!("defaultFov is {default:?}")));
    names.extend(points.by_ref().take(NAMED).map(|(i, point)| format!("points[{i}].fov is {:?}", point.fov)));
    match points.count() {
        0 if names.is_empty() => return,
        0 => {}
        more => names.push(format!("and {more} more")),
    }
    let names = names.join(", ");
    report.add(Code::FovClamped, format_args!("{names}; a FOV is clamped to {MIN_FOV} to {MAX_FOV}"));
}

pub(super) fn state(state: &RailState, report: &mut Report) {
    report.number(Code::InvalidState, "the time", state.time_seconds, Wanted::Any);
    report.number(Code::InvalidState, "the delta", state.delta_seconds, Wanted::NotNegative);
    report.number(Code::InvalidState, "the play rate", state.play_rate, Wanted::Any);
}
