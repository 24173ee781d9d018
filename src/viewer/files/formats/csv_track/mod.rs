//! Reads camera tracks from CSV. It accepts the output of `flyrail sample`, even after a spreadsheet has saved it
//! again, and the camera poses that EasySynth exports.

mod numbers;
mod units;
mod writer;

use std::cell::LazyCell;

use glam::{DQuat, DVec3, DVec4};

use super::conversion::{Track, TrackOptions};
use super::detect::FileStart;
use crate::camera::{DEFAULT_FOV, Rotator, Scalar, Scalars, Space};
use crate::diagnostic::{Code, Issue, quoted};
use crate::format::{MAX_POINTS, text};
use crate::rail::{Rail, RailConfig, RailPoint, RotationBlend};
use crate::viewer::math::rounded;
use numbers::Number;
use units::Quantity;

pub use writer::{clip_columns, write, write_samples};

/// How many lines are searched for the header row, which may come after some rows of titles.
const MOST_TITLES: usize = 20;
/// The number of columns that hold the time and the position. They come first in every layout.
const TIME_AND_POSITION: usize = 4;
/// The columns of a layout end with that of the FOV, which is the first scalar. Those of the optional scalars follow.
const FOV_COLUMN: usize = 7;
const COLUMN_COUNT: usize = FOV_COLUMN + Scalar::COUNT;

/// The optional scalar that is read from `column`, if it is past the layout's own.
fn optional_scalar(column: usize) -> Option<Scalar> {
    Scalar::optional().find(|scalar| FOV_COLUMN + scalar.index() == column)
}

#[derive(Clone, Copy, PartialEq)]
enum Layout {
    Rail,
    Spl,
    EasySynth,
}

impl Layout {
    /// Returns the names of the layout's columns: the time, the position, and then the rotation and any FOV.
    fn columns(self) -> [&'static str; 8] {
        match self {
            Self::Rail => ["time", "x", "y", "z", "pitch", "yaw", "roll", "fov"],
            Self::Spl => ["time", "x", "y", "z", "ax", "ay", "az", "fov"],
            Self::EasySynth => ["t", "tx", "ty", "tz", "qx", "qy", "qz", "qw"],
        }
    }

    fn name(self, column: usize) -> &'static str {
        optional_scalar(column).map_or_else(|| self.columns()[column], |scalar| scalar.key)
    }

    fn quantity(self, column: usize) -> Quantity {
        if let Some(scalar) = optional_scalar(column) {
            return Quantity::in_unit(scalar.unit.trim());
        }
        match (self, column) {
            (_, 0) => Quantity::Time,
            (Self::Spl, 1..TIME_AND_POSITION) => Quantity::Length(100.0),
            (Self::Rail | Self::EasySynth, 1..TIME_AND_POSITION) => Quantity::Length(1.0),
            (Self::Rail | Self::Spl, _) => Quantity::Angle,
            (Self::EasySynth, _) => Quantity::Plain,
        }
    }

    /// Builds a point from one row's values. Returns `None` if the rotation is a quaternion of length 0.
    fn point(self, values: [f64; COLUMN_COUNT]) -> Option<RailPoint> {
        let [time, x, y, z, a, b, c, d, ..] = values;
        let position = DVec3::new(x, y, z);
        let (location, rotation, fov) = match self {
            Self::Rail => (position, Rotator::new(a, b, c), d),
            Self::Spl => (Space::Unreal.position_from_world(position), Rotator::of_spl_angles([a, b, c]), d),
            Self::EasySynth => {
                (position, Rotator::from_quaternion(DQuat::from_vec4(DVec4::new(a, b, c, d).try_normalize()?)), 0.0)
            }
        };
        let scalars = Scalars::from_fn(|scalar| Some(values[FOV_COLUMN + scalar.index()]).filter(|&value| value > 0.0));
        Some(RailPoint::posed(time, location, rotation, Scalars { fov: Some(fov), ..scalars }))
    }
}

struct Header<'a> {
    line: &'a str,
    delimiter: u8,
    /// The name of each column, with its unit if the header gives one.
    names: Vec<(String, Option<String>)>,
    layout: Layout,
    /// How many of the layout's columns the header has.
    known: usize,
}

fn records(text: &str, delimiter: u8) -> csv::StringRecordsIntoIter<&[u8]> {
    let mut builder = csv::ReaderBuilder::new();
    builder.has_headers(false).flexible(true).delimiter(delimiter).from_reader(text.as_bytes()).into_records()
}

/// Finds the header. It tries each of the first lines with each delimiter, and picks the one that has the most column
/// names of a single layout.
fn header(text: &str) -> Option<Header<'_>> {
    let lines = text.lines().take(MOST_TITLES).filter(|line| line.len() < 1 << 16);
    let split = lines.flat_map(|line| b",;\t".map(|delimiter| (line, delimiter))).filter_map(|(line, delimiter)| {
        let cells = records(line, delimiter).next()?.ok()?;
        let names: Vec<_> = cells.iter().map(units::split).collect();
        let known =
            |layout: &Layout| layout.columns().iter().filter(|&name| names.iter().any(|own| own.0 == *name)).count();
        let layout = [Layout::EasySynth, Layout::Spl, Layout::Rail].into_iter().max_by_key(known)?;
        Some(Header { line, delimiter, known: known(&layout), layout, names })
    });
    split.filter(|header| header.known >= 2).min_by_key(|header| 8 - header.known)
}

/// Whether the file is a CSV track. The title of a `.SPL` may also list column names, so the header must include a name
/// that a `.SPL` has no use for, such as `time` or `fov`.
pub fn recognises(start: &FileStart) -> bool {
    let is_own = |(name, _): &(String, _)| ["time", "t", "fov", "qw"].contains(&name.as_str());
    start.plain_text().and_then(header).is_some_and(|header| header.known >= 4 && header.names.iter().any(is_own))
}

/// Where one of a layout's columns is in each row, and what its numbers are multiplied by.
#[derive(Clone, Copy)]
struct Column {
    place: usize,
    factor: f64,
}

impl Header<'_> {
    /// Locates each of the layout's columns, in the layout's order, and then those of the optional scalars. Of the
    /// layout's, only the FOV may be missing, and only if there is a default for it.
    fn columns(&self, has_default_fov: bool) -> Result<[Option<Column>; COLUMN_COUNT], Issue> {
        let wanted = self.layout.columns();
        let mut columns = [None; COLUMN_COUNT];
        for (index, column) in columns.iter_mut().enumerate() {
            let name = self.layout.name(index);
            let mut places: Vec<_> =
                (0..self.names.len()).filter(|&place| self.names[place].0.eq_ignore_ascii_case(name)).collect();
            // If there is both a plain `x` and an `x (m)`, the second is a column that the user added, and is ignored.
            if places.iter().any(|&place| self.names[place].1.is_none()) {
                places.retain(|&place| self.names[place].1.is_none());
            }
            let place = match places[..] {
                [] => continue,
                [place] => place,
                _ => return Err(Issue::new(Code::DuplicateKey, format!("two columns are called {}", quoted(name)))),
            };
            let quantity = self.layout.quantity(index);
            let unit = self.names[place].1.as_deref().unwrap_or_default();
            let factor = quantity.factor(unit).ok_or_else(|| {
                let message = format!(
                    "the column {} is in {}; its unit must be {}",
                    quoted(name),
                    quoted(unit),
                    quantity.units()
                );
                Issue::new(Code::InvalidValue, message)
            })?;
            *column = Some(Column { place, factor });
        }
        let lacking = wanted
            .iter()
            .zip(columns)
            .filter(|&(&name, column)| column.is_none() && (name != "fov" || !has_default_fov));
        let lacking: Vec<_> = lacking.map(|(&name, _)| quoted(name)).collect();
        if lacking.is_empty() {
            return Ok(columns);
        }
        let or = if lacking == [quoted("fov")] {
            ". Add it, with 90 in each row for the usual lens, or give --fov"
        } else {
            ""
        };
        let (what, verb) = if lacking.len() == 1 { ("column", "is") } else { ("columns", "are") };
        let message =
            format!("the {what} {} {verb} missing; a track needs {}{or}", lacking.join(", "), wanted.join(","));
        Err(Issue::new(Code::InvalidValue, message))
    }

    /// Whether an unclosed quote has pulled a whole row of numbers into one cell. A line break alone does not prove
    /// this, because a cell with a note may have several lines.
    fn has_swallowed_a_row(&self, row: &csv::StringRecord) -> bool {
        let numbers =
            |cell: &str| cell.split([char::from(self.delimiter), '\n']).filter(|part| numbers::is_one(part)).count();
        row.iter().any(|cell| cell.contains('\n') && numbers(cell) >= self.known)
    }

    /// Whether `row` is a comment or a spreadsheet's row of totals, both of which are skipped. A leading `#` is not
    /// enough to make a comment, because a note such as `#2` and a spreadsheet's `#REF!` start with one too.
    fn is_comment(&self, row: &csv::StringRecord) -> bool {
        if ["total", "totals", "sum"].contains(&row[0].trim().to_lowercase().as_str()) {
            return true;
        }
        row[0].starts_with('#')
            && (row.len() < self.names.len() || row[0].starts_with("# "))
            && row.iter().filter(|cell| numbers::is_one(cell)).count() < TIME_AND_POSITION
    }
}

/// Parses a CSV track into a linear rail. `fov` is used if the table has no FOV column.
pub fn read(text: &str, id: String, options: &TrackOptions) -> Result<Track, Issue> {
    let fov = options.fov;
    let header = header(text).ok_or_else(|| {
        let columns = Layout::Rail.columns().join(",");
        Issue::new(Code::Syntax, format!("no row names the columns; the first must be such as {columns}")).at(text, 0)
    })?;
    let Header { line, delimiter, ref names, layout, .. } = header;
    let start = text::offset_of(line, text);
    let mut columns = header.columns(fov.is_some()).map_err(|issue| issue.at(text, start))?;
    let places = columns.map(|column| Some(column?.place));
    let usual_mark = LazyCell::new(|| {
        let rows = records(&text[start..], delimiter).skip(1).flatten();
        let marks = rows.flat_map(|row| places.map(|place| numbers::own_mark(row.get(place?)?))).flatten();
        // A table that uses both decimal marks has no usual one.
        marks.map(Some).reduce(|all, mark| all.filter(|_| all == mark)).flatten()
    });

    let default_fov = fov.unwrap_or(DEFAULT_FOV);
    let mut points = Vec::<RailPoint>::new();
    let mut warnings = Vec::new();
    for (nth, row) in records(&text[start..], delimiter).enumerate() {
        let row = row.map_err(|error| Issue::new(Code::Syntax, error.to_string()))?;
        // The `csv` crate's position for a row is the start of any empty lines before it, so `fault` skips those.
        let rest = &text[start + row.position().map_or(0, |position| position.byte() as usize)..];
        let fault =
            |code, message| Issue::new(code, message).at(text, text.len() - rest.trim_start_matches('\n').len());
        if header.has_swallowed_a_row(&row) {
            let message =
                "a quote opens in this row and does not close, so later rows would be lost; close it, or remove it";
            return Err(fault(Code::Syntax, message.to_owned()));
        } else if nth == 0 || row.as_slice().trim().is_empty() || header.is_comment(&row) {
            continue;
        } else if points.is_empty() && !row.as_slice().contains(|c: char| c.is_ascii_digit()) {
            // A row without digits that comes before the first point gives the columns' units.
            for (index, column) in
                columns.iter_mut().enumerate().filter_map(|(index, own)| Some((index, own.as_mut()?)))
            {
                let (bare, bracketed) = units::split(row.get(column.place).unwrap_or_default());
                let unit = Some(bracketed.unwrap_or(bare)).filter(|unit| !unit.is_empty());
                column.factor = unit.and_then(|unit| layout.quantity(index).factor(&unit)).unwrap_or(column.factor);
            }
            continue;
        } else if row.iter().skip(names.len()).any(|cell| !cell.trim().is_empty()) {
            return Err(fault(Code::Syntax, format!("this row has {} cells under {} names", row.len(), names.len())));
        }

        let mut values = [0.0; COLUMN_COUNT];
        values[FOV_COLUMN] = default_fov;
        for (index, Column { place, factor }) in
            columns.iter().enumerate().filter_map(|(index, own)| Some((index, (*own)?)))
        {
            let name = layout.name(index);
            let cell = row.get(place).unwrap_or_default();
            if index > FOV_COLUMN && cell.trim().is_empty() {
                continue;
            }
            let Number { value, other_reading } = numbers::read(cell, delimiter, || *usual_mark).ok_or_else(|| {
                fault(Code::InvalidValue, format!("{name} is {}; it must be a finite number", quoted(cell)))
            })?;
            if let Some(other) = other_reading.filter(|_| warnings.is_empty()) {
                let message = format!(
                    "{name} is {}, which was read as {value}, as was any number like it; if it means {other}, write that",
                    quoted(cell)
                );
                warnings.push(fault(Code::AmbiguousNumber, message));
            }
            values[index] = value * factor;
        }
        let time = values[0];
        if let Some(last) = points.last().map(|point| point.time_seconds).filter(|&last| time <= last) {
            let message = format!("the time {time} is not after the {last} of the row before; times must increase");
            return Err(fault(Code::PointTimesNotIncreasing, message));
        } else if layout != Layout::EasySynth && values[FOV_COLUMN] <= 0.0 {
            return Err(fault(Code::InvalidPoint, format!("fov is {}; it must be more than 0", values[FOV_COLUMN])));
        } else if points.len() == MAX_POINTS {
            return Err(fault(Code::LimitExceeded, format!("the table is over the limit of {MAX_POINTS} rows")));
        }
        let no_turn = || fault(Code::InvalidPoint, "qx, qy, qz and qw are all 0, which is no rotation".to_owned());
        points.push(layout.point(values).ok_or_else(no_turn)?);
    }

    // EasySynth gives each row the time at which its frame ends, so its first row is the shot's start.
    let first = points.first().map_or(0.0, |point| point.time_seconds);
    let start_seconds = if layout == Layout::EasySynth { first } else { first.min(0.0) };
    if start_seconds != 0.0 {
        for point in points.iter_mut() {
            point.time_seconds = rounded(point.time_seconds - start_seconds, 12);
        }
    }
    let rotation_blend = if layout == Layout::EasySynth { RotationBlend::Slerp } else { RotationBlend::Rotator };
    let config = RailConfig { use_cubic_spline: false, default_fov, rotation_blend, ..RailConfig::new(id) };
    let delay_seconds = if layout == Layout::EasySynth { 0.0 } else { start_seconds };
    Ok(Track { delay_seconds, warnings, ..Track::new(Rail::new(config, points)) })
}
