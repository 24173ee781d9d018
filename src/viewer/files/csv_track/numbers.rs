//! A table's numbers, as spreadsheets of any country write them.

use crate::math::is_usable;

/// The decimal mark that a number shows for certain. `1,250` and `1.250` show none, since either may be over a thousand.
pub fn own_mark(cell: &str) -> Option<char> {
    let digits = cell.trim().trim_start_matches('-');
    let (whole, rest) = digits.rsplit_once([',', '.']).filter(|_| digits.starts_with(|c: char| c.is_ascii_digit()))?;
    let mark = digits[whole.len()..].chars().next()?;
    let may_group = rest.len() == 3 && whole.len() <= 3 && !whole.starts_with('0');
    (!may_group && !whole.contains(mark)).then_some(mark)
}

pub struct Number {
    pub value: f64,
    /// What else it may mean, if nothing in the table tells the two apart.
    pub other_reading: Option<f64>,
}

fn with_mark(cell: &str, decimal_mark: char) -> Option<f64> {
    let bare = if decimal_mark == ',' { cell.replace('.', "").replace(',', ".") } else { cell.replace(',', "") };
    bare.parse().ok().filter(|&number| is_usable(number))
}

/// A mark that is not the decimal one groups the thousands. `usual` gives the decimal mark of the table's other numbers.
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
        // Commas divide the cells where the decimal mark is a point.
        ('.', b',') => (decimal?, None),
        (',', b',') if grouped.is_some() => (grouped?, decimal),
        _ => (decimal?, grouped),
    };
    Some(Number { value, other_reading })
}

/// Whether a cell is a number in any reading.
pub fn is_one(cell: &str) -> bool {
    read(cell, b';', || None).is_some()
}
