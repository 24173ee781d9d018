//! Parses the numbers of a CSV, whether the decimal mark is a point or a comma, and with or without thousands
//! separators.
//!
//! A cell such as `1,250` is ambiguous. The mark is decided by the cell itself if possible, then by the table's other
//! numbers, and last by a guess from the delimiter. After an uncertain guess, the other reading is returned too, so
//! that the user can be warned.

use crate::math::is_usable;

/// Returns the decimal mark of a number, if it is unambiguous. `1,250` and `1.250` give `None`, because in both the
/// mark could be a thousands separator.
pub fn own_mark(cell: &str) -> Option<char> {
    let digits = cell.trim().trim_start_matches('-');
    let (whole, rest) = digits.rsplit_once([',', '.']).filter(|_| digits.starts_with(|c: char| c.is_ascii_digit()))?;
    let mark = digits[whole.len()..].chars().next()?;
    let may_group = rest.len() == 3 && whole.len() <= 3 && !whole.starts_with('0');
    (!may_group && !whole.contains(mark)).then_some(mark)
}

pub struct Number {
    pub value: f64,
    /// The other value that the cell could mean, if nothing in the table settles which mark is the decimal one.
    pub other_reading: Option<f64>,
}

fn with_mark(cell: &str, decimal_mark: char) -> Option<f64> {
    let bare = if decimal_mark == ',' { cell.replace('.', "").replace(',', ".") } else { cell.replace(',', "") };
    bare.parse().ok().filter(|&number| is_usable(number))
}

/// Parses one cell. A point or comma that is not the decimal mark is treated as a thousands separator. `usual` returns
/// the decimal mark of the table's other numbers.
pub fn read(cell: &str, delimiter: u8, usual: impl FnOnce() -> Option<char>) -> Option<Number> {
    let cell = cell.trim().trim_matches('"').replace('\u{2212}', "-").replace([' ', '\u{A0}', '\u{202F}'], "");
    let certain = |mark| with_mark(&cell, mark).map(|value| Number { value, other_reading: None });
    let Some(mark) = cell.chars().find(|c| matches!(c, ',' | '.')) else { return certain('.') };
    if let Some(decimal_mark) = own_mark(&cell).or_else(usual) {
        return certain(decimal_mark);
    }
    let other_mark = if mark == ',' { '.' } else { ',' };
    let mut groups = cell.split(mark).skip(1);
    let may_group = groups.clone().all(|group| group.len() == 3) && !cell.trim_start_matches('-').starts_with(mark);
    let decimal = with_mark(&cell, mark);
    let grouped = with_mark(&cell, other_mark).filter(|_| may_group);
    let (value, other_reading) = match (mark, delimiter) {
        _ if groups.nth(1).is_some() => (grouped?, None),
        // Countries that use a comma as the delimiter use a point as the decimal mark.
        ('.', b',') => (decimal?, None),
        (',', b',') if grouped.is_some() => (grouped?, decimal),
        _ => (decimal?, grouped),
    };
    Some(Number { value, other_reading })
}

/// Whether a cell can be read as a number with either decimal mark.
pub fn is_one(cell: &str) -> bool {
    read(cell, b';', || None).is_some()
}
