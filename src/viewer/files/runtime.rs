//! Recognises and writes the formats that a game's runtime plays: rails, `.SPL` loops and splits. Their text is parsed
//! and printed by [`crate::format`].

use super::conversion::{Conversion, ConvertOptions, Written};
use super::detect::FileStart;
use crate::camera::{MAX_FOV, MIN_FOV};
use crate::diagnostic::Blocked;
use crate::format;
use crate::spl::AngleRule;
use crate::viewer::math::rounded;
use crate::viewer::motion::{AnyPath, PathSettings, SampledPath, UncheckedPath};

const SPL_POINTS_PER_SECOND: f64 = 4.0;

pub fn is_split(start: &FileStart) -> bool {
    start.has_any_key(&["players"])
}

pub fn is_rail(start: &FileStart) -> bool {
    start.has_any_key(&["points", "move"])
}

/// Always false. The title line of a `.SPL` can be any text, so the format has no signature. Instead, a file that no
/// format recognises is tried as a `.SPL`.
pub fn is_spl(_: &FileStart) -> bool {
    false
}

pub fn write_rail(shot: &Conversion, options: &ConvertOptions, _extension: &str) -> Result<Written, Blocked> {
    let rail = shot.rail(options.tolerance)?;
    let bytes = format::write_rail(&rail).into_bytes();
    Ok(Written::new(bytes, SampledPath::of_path(&shot.checked(UncheckedPath::Rail(rail))?)))
}

pub fn write_spl(shot: &Conversion, options: &ConvertOptions, _extension: &str) -> Result<Written, Blocked> {
    let count = options.points;
    let mut notes = Vec::new();
    let sampled = &shot.sampled;
    let (points, segment_seconds) = match (shot.unscaled().and_then(AnyPath::spl), count) {
        (Some(own), None) => (own.points().to_vec(), own.config().segment_seconds),
        // A move's points are at equal steps of time already, and a `.SPL` joins its points as they are joined.
        (None, None) if sampled.is_baked => {
            let (points, seconds) = sampled.spl_points((sampled.point_count - usize::from(sampled.is_loop)).max(8));
            (points, rounded(seconds, 7 - seconds.log10().ceil() as i32))
        }
        _ => {
            let steps = (sampled.duration_seconds() * SPL_POINTS_PER_SECOND).round().clamp(8.0, 100_000.0) as usize;
            sampled.spl_points(count.unwrap_or(steps + usize::from(!sampled.is_loop)))
        }
    };
    let bytes = format::write_spl(&points).into_bytes();
    let fov = rounded(sampled.at(0.0).fov, 4).clamp(MIN_FOV, MAX_FOV);
    // Angles that have wound through a full turn jump back at the seam, which makes the camera spin there.
    let is_wound = sampled.is_loop && (points[0].angles - points[points.len() - 1].angles).abs().max_element() > 180.0;
    let angle_rule = match shot.unscaled().and_then(AnyPath::spl) {
        Some(own) if count.is_none() => own.config().angle_rule,
        _ if is_wound => AngleRule::Shortest,
        _ => AngleRule::Written,
    };
    let shortest = if angle_rule == AngleRule::Shortest { " --spl-angles shortest" } else { "" };
    notes.push(format!("play it with --segment-seconds {segment_seconds} --fov {fov}{shortest}"));
    let lost = [
        (true, "a .SPL has no times or FOV, so those are lost from the file"),
        (sampled.zooms(), "the changes of FOV are lost"),
        (!sampled.cut_times.is_empty(), "a .SPL has no cuts, so the camera flies across each"),
        (
            !sampled.is_loop,
            "a .SPL has no ends, so one more segment flies back to the start, and bends the first and last",
        ),
        (is_wound, "the shot turns all the way round, so played as written the last segment spins back"),
    ];
    notes.extend(lost.into_iter().filter(|lost| lost.0).map(|lost| lost.1.to_owned()));
    let settings = PathSettings { segment_seconds, fov, angle_rule, ..PathSettings::default() };
    let copy = SampledPath::of_path(&shot.checked(settings.spl(sampled.name.clone(), points))?);
    let mut notes_on_error = Vec::new();
    if !sampled.is_loop && copy.point_count > 3 {
        let step = sampled.duration_seconds() / (copy.point_count - 1) as f64;
        let inner = sampled.error_within(&copy, step..=sampled.duration_seconds() - step);
        notes_on_error.push(format!("away from those two segments, the largest error is {inner}"));
    }
    Ok(Written { notes, notes_on_error, ..Written::new(bytes, copy) })
}
