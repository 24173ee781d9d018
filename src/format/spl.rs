//! Reads and writes `.SPL` files. A `.SPL` is a count of points, followed by six numbers for each point in any layout.
//!
//! A comma may be a separator or a decimal comma. The reader first treats commas as separators. If that does not give
//! exactly six numbers for each point, it tries them as decimal commas.

use glam::DVec3;

use super::json::write::push_number;
use super::text::offset_of;
use super::{Content, MAX_POINTS, Parsed};
use crate::diagnostic::{Blocked, Code, Issue, quoted};
use crate::math::{LARGEST, is_usable};
use crate::spl::SplPoint;

const COLUMNS: [&str; 6] = ["x", "y", "z", "ax", "ay", "az"];

/// How a comma between two digits is interpreted.
#[derive(Clone, Copy, PartialEq)]
enum Commas {
    Separate,
    /// It is a decimal comma, provided that white space or semicolons separate the numbers on its line.
    Decimal,
}

pub(crate) fn read(text: &str) -> Result<Parsed, Blocked> {
    let head = Head::find(text)?;
    let by_separators = Numbers::scan(text, &head, Commas::Separate);
    let is_exact = |numbers: &Numbers<'_>| numbers.total == head.count * 6;
    let numbers = if head.body.contains(',') && !by_separators.as_ref().is_ok_and(is_exact) {
        // `1,2,3, 4,5,6` has commas between digits that cannot be decimal.
        match (Numbers::scan(text, &head, Commas::Decimal), by_separators) {
            (Err(_), Ok(numbers)) if numbers.total % 6 == 0 => numbers,
            (by_decimals, _) => by_decimals?,
        }
    } else {
        by_separators?
    };
    let warnings = Vec::from_iter(numbers.check(text, &head)?);
    let point = |six: &[f64]| SplPoint::new(DVec3::from_slice(six), DVec3::from_slice(&six[3..]));
    let points = numbers.counted.chunks_exact(6).map(point).collect();
    let has_title = lines(&text[..offset_of(head.word, text)]).next().is_some();
    let has_comments = has_title || text.contains('#') || text.contains("//");
    Ok(Parsed { content: Content::Spl(points), warnings, has_comments })
}

/// A `.SPL` in canonical form: the count, and a line for each point.
pub fn write_spl(points: &[SplPoint]) -> String {
    let mut text = format!("{}\n", points.len());
    for point in points {
        let numbers = [point.position.to_array(), point.angles.to_array()];
        for (&number, after) in numbers.as_flattened().iter().zip([" ", " ", "  ", " ", " ", "\n"]) {
            push_number(number, &mut text);
            text.push_str(after);
        }
    }
    text
}

/// Returns each line that is not empty, with its comment removed.
pub(crate) fn lines(text: &str) -> impl Iterator<Item = &str> {
    let bare = text.lines().filter_map(|line| line.split('#').next()?.split("//").next());
    bare.map(str::trim).filter(|line| words(line, Commas::Separate).next().is_some())
}

fn is_divider(c: char) -> bool {
    c == ';' || c.is_whitespace()
}

fn words(line: &str, commas: Commas) -> impl Iterator<Item = &str> {
    let is_decimal = commas == Commas::Decimal && line.trim_matches(is_divider).contains(is_divider);
    let is_digit = move |at: usize| line.as_bytes().get(at).is_some_and(u8::is_ascii_digit);
    let divides = move |&(at, c): &(usize, char)| match c {
        ',' => !(is_decimal && at > 0 && is_digit(at - 1) && is_digit(at + 1)),
        // A spreadsheet may put its cells in quotes.
        c => c == '"' || is_divider(c),
    };
    let mut start = 0;
    line.char_indices().filter(divides).chain([(line.len(), ' ')]).filter_map(move |(at, c)| {
        let word = &line[start..at];
        start = at + c.len_utf8();
        (!word.is_empty()).then_some(word)
    })
}

fn number(word: &str) -> Option<f64> {
    word.parse().ok().or_else(|| word.replace(',', ".").replace('−', "-").parse().ok())
}

/// Splits numbers that fixed-width columns have run together, as `scanf` does: `-100.0-200.0`.
fn signed_parts(word: &str) -> impl Iterator<Item = &str> {
    let starts_number = |at: &usize| matches!(word.as_bytes()[at - 1..], [b'0'..=b'9' | b'.', b'-' | b'+', ..]);
    let mut start = 0;
    (1..word.len())
        .filter(starts_number)
        .chain([word.len()])
        .map(move |end| &word[std::mem::replace(&mut start, end)..end])
}

/// The count of points at the start of a file, and the text that follows it.
pub(crate) struct Head<'a> {
    word: &'a str,
    pub count: usize,
    /// Whether numbers follow the count on its own line.
    shares_line: bool,
    pub body: &'a str,
}

impl<'a> Head<'a> {
    pub(crate) fn find(text: &'a str) -> Result<Self, Issue> {
        let all = |line| words(line, Commas::Separate);
        let is_numbers = |line: &&'a str| all(line).all(|word| number(word).is_some());
        let Some(first) = lines(text).find(is_numbers) else {
            let message = "there is no line of numbers; a .SPL is a count, then x y z ax ay az for each point";
            return Err(Issue::new(Code::Syntax, message).at(text, 0));
        };
        // Lines above the count are a title. The exception is a last line such as `20 points`, which is itself the
        // count.
        let above = lines(&text[..offset_of(first, text)]).filter(|line| !is_column_names(line)).last();
        let labelled = above.filter(|_| all(first).count() % 6 == 0).and_then(|line| {
            let word = all(line).next().filter(|word| word.parse::<usize>().is_ok())?;
            Some((word, &line[line.len()..]))
        });
        let (word, rest) = labelled.unwrap_or_else(|| {
            let word = all(first).next().unwrap_or(first);
            (word, &first[offset_of(word, first) + word.len()..])
        });
        let fault = |code, problem: String| {
            Issue::new(code, format!("the count is {}; {problem}", quoted(word))).at(text, offset_of(word, text))
        };
        let shares_line = all(rest).next().is_some();
        match number(word).unwrap_or(f64::NAN) {
            count if count > MAX_POINTS as f64 => {
                Err(fault(Code::LimitExceeded, format!("the limit is {MAX_POINTS} points")))
            }
            count if count >= 0.0 && count.fract() == 0.0 => {
                Ok(Self { word, count: count as usize, shares_line, body: &text[offset_of(rest, text)..] })
            }
            _ => Err(fault(Code::Syntax, "a .SPL must start with its number of points, a whole number".to_owned())),
        }
    }
}

pub(crate) fn is_column_names(line: &str) -> bool {
    let mut names = words(line, Commas::Separate);
    COLUMNS.iter().all(|column| names.next().is_some_and(|name| name.eq_ignore_ascii_case(column)))
}

/// The numbers after the count.
struct Numbers<'a> {
    /// Only the numbers that the count asks for are stored, so a count that is too large or too small wastes no memory.
    counted: Vec<f64>,
    total: usize,
    lines: usize,
    /// Whether some line holds numbers of more than one point, and starts or ends in the middle of a point.
    is_out_of_step: bool,
    /// The first line that does not have six numbers, and how many it has.
    odd_line: Option<(&'a str, usize)>,
    first_extra: Option<&'a str>,
    /// How many numbers each line has, if the lines look like the rows of a table: they are all equally long, and their
    /// first column increases.
    row_length: Option<usize>,
}

impl<'a> Numbers<'a> {
    fn scan(text: &str, head: &Head<'a>, commas: Commas) -> Result<Self, Issue> {
        let mut numbers = Self {
            counted: Vec::new(),
            total: 0,
            lines: 0,
            is_out_of_step: false,
            odd_line: None,
            first_extra: None,
            row_length: None,
        };
        let mut last_start = f64::MIN;
        for line in lines(head.body) {
            let before = numbers.total;
            if before == 0 && is_column_names(line) {
                continue;
            }
            let mut start = 0.0;
            for word in words(line, commas).flat_map(signed_parts) {
                let value = number(word).filter(|&value| is_usable(value)).ok_or_else(|| {
                    let column = COLUMNS[numbers.total % 6];
                    let point = numbers.total / 6 + 1;
                    let (code, wanted) = match number(word) {
                        Some(_) => (Code::InvalidPoint, format!("a finite number within ±{LARGEST:e}")),
                        None => (Code::Syntax, "a number, such as -1.5".to_owned()),
                    };
                    let message = format!("{column} of point {point} is {}; it must be {wanted}", quoted(word));
                    Issue::new(code, message).at(text, offset_of(word, text))
                })?;
                if numbers.total == before {
                    start = value;
                }
                if numbers.total < head.count * 6 {
                    numbers.counted.push(value);
                } else {
                    numbers.first_extra.get_or_insert(word);
                }
                numbers.total += 1;
            }
            // What was taken for the count may be the first cell of the first row.
            let has_count = numbers.lines == 0 && head.shares_line;
            let length = numbers.total - before + usize::from(has_count);
            let start = if has_count { head.count as f64 } else { start };
            let goes_on = numbers.lines == 0 || (numbers.row_length == Some(length) && start > last_start);
            numbers.row_length = goes_on.then_some(length);
            last_start = start;
            numbers.lines += 1;
            if before < head.count * 6 && numbers.total - before != 6 {
                numbers.odd_line.get_or_insert((line, numbers.total - before));
            }
            let is_within_a_point = before / 6 == (numbers.total - 1) / 6;
            numbers.is_out_of_step |=
                before < head.count * 6 && !is_within_a_point && (before % 6, numbers.total % 6) != (0, 0);
        }
        Ok(numbers)
    }

    /// Compares the number of values with the count. Extra values give a warning, or an error if they suggest that the
    /// other values were misread.
    fn check(&self, text: &str, head: &Head<'_>) -> Result<Option<Issue>, Issue> {
        let count = head.count;
        let total = self.total;
        let at = |code, part: &str, message: String| Issue::new(code, message).at(text, offset_of(part, text));
        let found = match total % 6 {
            0 => format!("the count is {count}, but the file has {} points", total / 6),
            over => format!("the count is {count}, but the file has {} points and {over} numbers over", total / 6),
        };
        if let Some(length) = self.row_length.filter(|length| *length > 6 && length % 6 != 0 && self.lines > 1) {
            let message = format!(
                "each row has {length} numbers, and a .SPL has a count and then six for each point: x y z ax ay az. \
                 A .chan file has seven or eight in each row, and starts each with the frame's number"
            );
            return Err(at(Code::Syntax, self.odd_line.map_or(head.word, |(line, _)| line), message));
        }
        match (self.first_extra, self.odd_line.filter(|_| self.is_out_of_step)) {
            _ if total == count * 6 => Ok(None),
            _ if head.shares_line && total % 6 == 5 => {
                Err(at(Code::Syntax, head.word, format!("{found}; is the count missing? It must come first")))
            }
            (_, Some((line, numbers))) if !total.is_multiple_of(6) || self.lines == count => {
                let place = format!("this is a line of {numbers} numbers");
                Err(at(Code::Syntax, line, format!("{found}; each needs x y z ax ay az, and {place}")))
            }
            (Some(word), _) => {
                Ok(Some(at(Code::ExtraPoints, word, format!("{found}; those beyond the count are ignored"))))
            }
            (None, _) => {
                let advice = "each needs x y z ax ay az; correct the count, or add what is missing";
                Err(at(Code::TooFewPoints, head.word, format!("{found}; {advice}")))
            }
        }
    }
}
