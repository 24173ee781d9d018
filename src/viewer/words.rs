//! Formats numbers, times and lists for people to read, and parses the numbers that they type.

use crate::math::is_usable;
use crate::viewer::math::{Bounds, rounded};

/// A number for a person to read: four figures or so, with no trailing zeros.
pub fn brief(value: f64) -> String {
    let decimals = match value.abs() {
        size if size >= 1e9 => return format!("{value:.2e}"),
        size if size >= 1000.0 => return format!("{value:.0}"),
        size if size < 0.0005 => return "0".to_owned(),
        size if size >= 100.0 => 1,
        size if size >= 1.0 => 2,
        _ => 3,
    };
    format!("{value:.decimals$}").trim_end_matches('0').trim_end_matches('.').to_owned()
}

/// A number, which may be written as a fraction such as `30000/1001`. `None` unless it is [usable](is_usable).
pub fn parse_ratio(text: &str) -> Option<f64> {
    let (over, under) = text.split_once('/').unwrap_or((text, "1"));
    Some(over.trim().parse::<f64>().ok()? / under.trim().parse::<f64>().ok()?).filter(|&number| is_usable(number))
}

impl Bounds {
    /// Formats the box's three side lengths for a person to read.
    pub(crate) fn brief_size(self) -> String {
        self.size().to_array().map(brief).join(" × ")
    }
}

/// A large count in a few letters, such as `12k` or `1.5M`.
pub fn roughly(count: f64) -> String {
    match count {
        ..1e3 => count.to_string(),
        ..1e6 => format!("{:.0}k", count / 1e3),
        _ => format!("{:.1}M", count / 1e6),
    }
}

/// "1 point", or "2 points".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// `stem`, and then `stem-2`, `stem-3` and so on, for finding a name that is free.
pub fn numbered(stem: &str) -> impl Iterator<Item = String> {
    [stem.to_owned()].into_iter().chain((2..).map(move |number| format!("{stem}-{number}")))
}

/// The first few of `names`, with commas between them.
pub fn listed(names: impl Iterator<Item = String>) -> String {
    const MOST: usize = 40;
    let mut names: Vec<_> = names.take(MOST + 1).collect();
    for name in names.iter_mut().skip(MOST) {
        "…".clone_into(name);
    }
    if names.is_empty() { "none".to_owned() } else { names.join(", ") }
}

/// A time for a person to read, to the millisecond.
pub fn seconds(time: f64) -> String {
    format!("{} s", rounded(time, 3))
}

/// The first few of `times`, in seconds.
pub fn listed_seconds(times: impl Iterator<Item = f64>) -> String {
    listed(times.map(|time| format!("{} s", rounded(time, 3))))
}
