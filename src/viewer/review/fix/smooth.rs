//! Fixes that turn a plain rail or a `.SPL` into a move.

use super::{Change, Fix, FixKind};
use crate::rail::moves::MAX_KEYS;
use crate::viewer::motion::AnyPath;
use crate::viewer::motion::retime::of_move;
use crate::viewer::motion::smoothing::{FEW_KEYS, SmoothError, SmoothOptions, Smoothed, smooth_path};
use crate::viewer::words::counted;

fn fix(kind: FixKind, path: &AnyPath, smoothed: Smoothed, ends: &str) -> Fix {
    let keys = counted(smoothed.key_count, "key");
    let mut note = match smoothed.fit_error {
        Some(error) => format!("A move of {keys}, within {error}."),
        None if path.camera().is_looping() => format!("A move of {keys}, through the same points at the same times."),
        None => format!("A move of {keys}, through the same points at the same times. {ends}"),
    };
    if smoothed.lost_names > 0 {
        note += &format!(" The names of {} are lost.", counted(smoothed.lost_names, "point"));
    }
    if path.rail().is_none() {
        note += " It opens beside the .SPL, and File > Export the path makes a .SPL of it again.";
    }
    Fix::new(kind, note, Change::Path(smoothed.path))
}

fn usual_fix(path: &AnyPath, smoothed: Smoothed) -> Fix {
    fix(FixKind::MakeSmooth, path, smoothed, "It starts and ends at rest.")
}

pub fn make_smooth(path: &AnyPath) -> Result<Fix, SmoothError> {
    Ok(usual_fix(path, smooth_path(path, SmoothOptions::default())?))
}

/// A move whose inner keys float, which evens out the pace as well.
pub fn with_even_pace(smooth: &Fix) -> Option<Fix> {
    let Change::Path(path) = &smooth.change else { return None };
    let floated = of_move::floated(path.as_move()?, 0..=MAX_KEYS).ok()?;
    let note = "A move through the same places, whose times float between its ends, holds and pins.".to_owned();
    Some(Fix::new(FixKind::MakeSmoothAtEvenPace, note, Change::Path(floated)))
}

/// Each way to make `path` a move, starting with the usual one.
pub fn all_ways(path: &AnyPath) -> Result<Vec<Fix>, SmoothError> {
    let usual = smooth_path(path, SmoothOptions::default())?;
    let is_fitted = usual.fit_error.is_some();
    let has_many_keys = usual.key_count > FEW_KEYS;
    let other = |kind, options, ends| Some(fix(kind, path, smooth_path(path, options).ok()?, ends));
    let fitted = |kind, most_keys| other(kind, SmoothOptions { most_keys: Some(most_keys), keeps_moving: true }, "");
    let mut ways = vec![usual_fix(path, usual)];
    if !is_fitted && !path.camera().is_looping() {
        let options = SmoothOptions { most_keys: None, keeps_moving: true };
        ways.extend(other(FixKind::MakeSmoothWithMovingEnds, options, "Its ends keep their speed."));
    }
    if has_many_keys {
        ways.extend((!is_fitted).then(|| fitted(FixKind::FitKeys, MAX_KEYS)).flatten());
        ways.extend(fitted(FixKind::FitFewKeys, FEW_KEYS));
    }
    Ok(ways)
}
