//! Camera tracks as CSV: what `sample` writes, as a spreadsheet may have saved it, and EasySynth's poses.

use std::cell::LazyCell;
use std::path::Path;

use glam::{DQuat, DVec3, DVec4};

use super::{MAX_POINTS, check_size, read_bytes, stem, text, wrong_kind};
use crate::camera::{DEFAULT_FOV, Rotator, Space};
use crate::diagnostic::{Blocked, Code, Issue, quoted};
use crate::math::is_usable;
use crate::rail::{Rail, RailConfig, RailPoint, RotationBlend};

/// The names of the columns may stand under this many rows of titles.
const MOST_TITLES: usize = 20;

#[derive(Clone, Copy, PartialEq)]
enum Layout {
    Rail,
    Spl,
    EasySynth,
}

impl Layout {
    /// The time, the position, and then the rest.
    fn columns(self) -> [&'static str; 8] {
        match self {
            Self::Rail => ["time", "x", "y", "z", "pitch", "yaw", "roll", "fov"],
            Self::Spl => ["time", "x", "y", "z", "ax", "ay", "az", "fov"],
            Self::EasySynth => ["t", "tx", "ty", "tz", "qx", "qy", "qz", "qw"],
        }
    }

    /// `None` for a quaternion of length 0.
    fn point(self, [time, x, y, z, a, b, c, d]: [f64; 8]) -> Option<RailPoint> {
        let position = DVec3::new(x, y, z);
        let (location, rotation, fov) = match self {
            Self::Rail => (position, Rotator::new(a, b, c), d),
            Self::Spl => (Space::Unreal.position_from_world(position), Rotator::of_spl_angles([a, b, c]), d),
            Self::EasySynth => {
                (position, Rotator::from_quaternion(DQuat::from_vec4(DVec4::new(a, b, c, d).try_normalize()?)), 0.0)
            }
        };
        Some(RailPoint { rotation, fov, ..RailPoint::new(time, location) })
    }
}

struct Header<'a> {
    line: &'a str,
    delimiter: u8,
    names: Vec<String>,
    layout: Layout,
    /// How many of the layout's columns it has.
    known: usize,
}

fn records(text: &str, delimiter: u8) -> csv::StringRecordsIntoIter<&[u8]> {
    let mut builder = csv::ReaderBuilder::new();
    builder.has_headers(false).flexible(true).delimiter(delimiter).from_reader(text.as_bytes()).into_records()
}

/// The row that has the most of one layout's names.
fn header(text: &str) -> Option<Header<'_>> {
    let lines = text.lines().take(MOST_TITLES).filter(|line| line.len() < 1 << 16);
    let split = lines.flat_map(|line| b",;\t".map(|delimiter| (line, delimiter))).filter_map(|(line, delimiter)| {
        let cells = records(line, delimiter).next()?.ok()?;
        let name = |cell: &str| cell.trim_matches([' ', '"', '#', '\u{A0}']).to_lowercase();
        let names: Vec<_> = cells.iter().map(name).collect();
        let known =
            |layout: &Layout| layout.columns().iter().filter(|&name| names.iter().any(|own| own == name)).count();
        let layout = [Layout::EasySynth, Layout::Spl, Layout::Rail].into_iter().max_by_key(known)?;
        Some(Header { line, delimiter, known: known(&layout), layout, names })
    });
    split.filter(|header| header.known >= 2).min_by_key(|header| 8 - header.known)
}

/// A `.SPL` may have its columns' names for a title, so only names that it has no use for count.
pub(super) fn looks_like_one(text: &str) -> bool {
    let is_own = |name: &String| ["time", "t", "fov", "qw"].contains(&name.as_str());
    header(text).is_some_and(|header| header.known >= 4 && header.names.iter().any(is_own))
}

/// A linear rail with a point for each row. `fov` is for a table that has none.
pub fn read_file(file: &Path, fov: Option<f64>) -> Result<Rail, Blocked> {
    let (name, bytes) = (file.to_string_lossy(), read_bytes(file)?);
    let text = text::decode(&bytes).ok_or_else(|| wrong_kind("this is not a text file"));
    let rail = check_size(bytes.len() as u64).and(text).and_then(|text| read(&text, stem(&name), fov));
    Ok(rail.map_err(|issue| issue.in_file(&name))?)
}

fn read(text: &str, id: String, fov: Option<f64>) -> Result<Rail, Issue> {
    let Header { line, delimiter, names, layout, .. } = header(text).ok_or_else(|| {
        let columns = Layout::Rail.columns().join(",");
        Issue::new(Code::Syntax, format!("no row names the columns; the first must be such as {columns}")).at(text, 0)
    })?;
    let start = text::offset_of(line, text);
    let columns = layout.columns();
    let places = columns.map(|column| names.iter().position(|name| name == column));
    let lacking =
        columns.iter().zip(places).filter(|&(&name, place)| place.is_none() && (name != "fov" || fov.is_none()));
    if let lacking @ [_, ..] = &lacking.map(|(&name, _)| quoted(name)).collect::<Vec<_>>()[..] {
        let or = if lacking == [quoted("fov")] {
            ". Add it, with 90 in each row for the usual lens, or give --fov"
        } else {
            ""
        };
        let (what, verb) = if lacking.len() == 1 { ("column", "is") } else { ("columns", "are") };
        let message =
            format!("the {what} {} {verb} missing; a track needs {}{or}", lacking.join(", "), columns.join(","));
        return Err(Issue::new(Code::InvalidValue, message).at(text, start));
    }
    if let Some(twice) = columns.iter().find(|&column| names.iter().filter(|name| name == column).count() > 1) {
        return Err(Issue::new(Code::DuplicateKey, format!("two columns are called {}", quoted(twice))).at(text, start));
    }

    let usual_mark = LazyCell::new(|| {
        let rows = records(&text[start..], delimiter).skip(1).flatten();
        let marks = rows.flat_map(|row| places.map(|place| own_mark(row.get(place?)?))).flatten();
        // A table that has both has no usual one.
        marks.map(Some).reduce(|all, mark| all.filter(|_| all == mark)).flatten()
    });
    let (default_fov, mut points) = (fov.unwrap_or(DEFAULT_FOV), Vec::<RailPoint>::new());
    for row in records(&text[start..], delimiter).skip(1) {
        let row = row.map_err(|error| Issue::new(Code::Syntax, error.to_string()))?;
        // A spreadsheet's errors start as a comment does, so a whole row is never taken for one.
        let is_comment = row[0].starts_with('#') && row.len() < names.len();
        let is_of_units = points.is_empty() && !row.as_slice().contains(|c: char| c.is_ascii_digit());
        if row.as_slice().trim().is_empty() || is_comment || is_of_units {
            continue;
        }
        // A row's position is that of any empty lines before it.
        let rest = &text[start + row.position().map_or(0, |position| position.byte() as usize)..];
        let fault =
            |code, message| Issue::new(code, message).at(text, text.len() - rest.trim_start_matches('\n').len());
        if row.iter().skip(names.len()).any(|cell| !cell.trim().is_empty()) {
            return Err(fault(Code::Syntax, format!("this row has {} cells under {} names", row.len(), names.len())));
        }
        let mut numbers = [default_fov; 8];
        for (index, place) in places.iter().enumerate().filter_map(|(index, place)| Some((index, (*place)?))) {
            let cell = row.get(place).unwrap_or_default();
            numbers[index] = number(cell, || *usual_mark).ok_or_else(|| {
                fault(Code::InvalidValue, format!("{} is {}; it must be a finite number", columns[index], quoted(cell)))
            })?;
        }
        let time = numbers[0];
        if let Some(last) = points.last().map(|point| point.time_seconds).filter(|&last| time <= last) {
            let message = format!("the time {time} is not after the {last} of the row before; times must increase");
            return Err(fault(Code::PointTimesNotIncreasing, message));
        } else if time < 0.0 {
            return Err(fault(Code::InvalidPoint, format!("the time is {time}; it must be 0 or more")));
        } else if layout != Layout::EasySynth && numbers[7] <= 0.0 {
            return Err(fault(Code::InvalidPoint, format!("fov is {}; it must be more than 0", numbers[7])));
        } else if points.len() == MAX_POINTS {
            return Err(fault(Code::LimitExceeded, format!("the table is over the limit of {MAX_POINTS} rows")));
        }
        let no_turn = || fault(Code::InvalidPoint, "qx, qy, qz and qw are all 0, which is no rotation".to_owned());
        points.push(layout.point(numbers).ok_or_else(no_turn)?);
    }
    let rotation_blend = if layout == Layout::EasySynth { RotationBlend::Slerp } else { RotationBlend::Rotator };
    Ok(Rail::new(RailConfig { use_cubic_spline: false, default_fov, rotation_blend, ..RailConfig::new(id) }, points))
}

/// The decimal mark that a number shows for certain. `1,250` and `1.250` show none, since either may be over a thousand.
fn own_mark(cell: &str) -> Option<char> {
    let digits = cell.trim().trim_start_matches('-');
    let (whole, rest) = digits.rsplit_once([',', '.']).filter(|_| digits.starts_with(|c: char| c.is_ascii_digit()))?;
    let mark = digits[whole.len()..].chars().next()?;
    let may_group = rest.len() == 3 && whole.len() <= 3 && !whole.starts_with('0');
    (!may_group && !whole.contains(mark)).then_some(mark)
}

/// A mark that is not the decimal one groups the thousands. `usual` gives the decimal mark of the table's other numbers.
fn number(cell: &str, usual: impl FnOnce() -> Option<char>) -> Option<f64> {
    let cell = cell.trim().trim_matches('"').replace('\u{2212}', "-").replace([' ', '\u{A0}', '\u{202F}'], "");
    let bare = match own_mark(&cell).or_else(usual) {
        Some(',') => cell.replace('.', "").replace(',', "."),
        Some(_) => cell.replace(',', ""),
        None => cell.replace(',', "."),
    };
    bare.parse().ok().filter(|&number| is_usable(number))
}
