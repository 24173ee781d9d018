//! The public library. Expected values are worked by hand, or by another formula than the code's.

mod added_keys;
mod format;
mod properties;
mod rail;
mod severity;
mod spl;
mod split;
mod split_changes;
mod stack;
mod structure;

use flyrail::DVec3;
use flyrail::diagnostic::{Code, Issue};
use flyrail::rail::{Rail, RailConfig, RailPath, RailPoint};

#[track_caller]
fn near(actual: f64, expected: f64, within: f64) {
    assert!((actual - expected).abs() <= within, "{actual} is not within {within} of {expected}");
}

#[track_caller]
fn near3(actual: impl Into<DVec3>, expected: impl Into<DVec3>) {
    let (actual, expected) = (actual.into(), expected.into());
    assert!(actual.abs_diff_eq(expected, 1e-9), "{actual} is not {expected}");
}

fn codes(issues: &[Issue]) -> Vec<Code> {
    issues.iter().map(|issue| issue.code).collect()
}

/// A rail of `(time, location)` keys, after `change`.
fn rail_of(keys: &[(f64, [f64; 3])], change: impl FnOnce(&mut Rail)) -> Rail {
    let points = keys.iter().map(|&(time, location)| RailPoint::new(time, location.into())).collect();
    let mut rail = Rail::new(RailConfig::new("test"), points);
    change(&mut rail);
    rail
}

fn path_of(keys: &[(f64, [f64; 3])], change: impl FnOnce(&mut Rail)) -> RailPath {
    RailPath::new(rail_of(keys, change)).unwrap()
}
