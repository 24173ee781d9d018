//! The checks that a review runs.

pub mod level;
pub mod motion;
pub mod players;
pub mod turning;

use super::ReviewInput;
use super::finding::Finding;
use crate::diagnostic::Code;
use crate::viewer::motion::{AnyPath, named};

pub use motion::sides;
pub use players::extremes;

/// Of two findings at one time, that of the earlier check comes first.
pub const CHECKS: &[Check] = &[level::CHECK, motion::CHECK, turning::CHECK, players::CHECK];

pub struct Check {
    /// Adds what it finds to the list, in any order.
    pub run: fn(&ReviewInput, &mut Vec<Finding>),
    /// Each code that it can give, with what a designer would call one such finding, and several.
    pub kinds: &'static [(Code, [&'static str; 2])],
}

/// Every code that a review can give, in the order in which [`Code`] has them.
pub fn finding_codes() -> impl Iterator<Item = Code> + Clone {
    let mut codes: Vec<_> = CHECKS.iter().flat_map(|check| check.kinds).map(|&(code, _)| code).collect();
    codes.sort_by_key(|&code| code as usize);
    codes.into_iter()
}

/// So many findings of one code, as a designer would say it.
pub fn in_words(code: Code, count: usize) -> String {
    let kind = CHECKS.iter().flat_map(|check| check.kinds).find(|kind| kind.0 == code);
    let [one, several] = kind.map_or(["finding", "findings"], |kind| kind.1);
    if count == 1 { format!("one {one}") } else { format!("{count} {several}") }
}

/// The points on either side of a `span` of time, and the index of the first.
fn between(path: &AnyPath, [start, end]: [f64; 2]) -> (usize, String) {
    let camera = path.camera();
    let [first, last] = [start, (end - 1e-9).max(start)].map(|time| camera.sample(time).segment);
    (first, format!("between {} and {}", named(path, first), named(path, last + 1)))
}
