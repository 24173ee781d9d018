//! Handles the syntax of JSON. It removes what we allow beyond the standard, such as comments and trailing commas,
//! splits objects and lists into members, and explains syntax errors.

use std::borrow::Cow;
use std::fmt;

use serde::de::{Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;

use crate::diagnostic::{Code, Issue};

const MAX_DEPTH: usize = 128;

/// Whether the first thing after any comments opens an object, or a list that is not a `[title]`.
pub fn looks_like_json(text: &str) -> bool {
    let mut rest = text.trim_start();
    while let Some(length) = comment_length(rest) {
        rest = rest[length.unwrap_or(rest.len())..].trim_start();
    }
    let opens_list = |rest: &str| rest.trim_start().starts_with(['{', '[', ']']) || rest.trim_end().ends_with(']');
    rest.starts_with('{') || rest.strip_prefix('[').is_some_and(opens_list)
}

/// Returns `None` if `text` does not start with a comment, `Some(None)` if the comment never ends, and otherwise the
/// comment's length in bytes.
fn comment_length(text: &str) -> Option<Option<usize>> {
    if text.starts_with("//") || text.starts_with('#') {
        Some(Some(text.find('\n').unwrap_or(text.len())))
    } else {
        text.strip_prefix("/*").map(|body| body.find("*/").map(|end| end + 4))
    }
}

/// The index after the string that opens at `start`, or the end of its line if it does not close.
fn string_end(bytes: &[u8], start: usize) -> usize {
    let mut at = start + 1;
    while let Some(&byte) = bytes.get(at) {
        match byte {
            b'"' | b'\n' => return at + 1,
            b'\\' => at += 2,
            _ => at += 1,
        }
    }
    bytes.len()
}

/// Converts `text` to standard JSON of the same length, and also returns whether it had comments.
///
/// This quick first pass also enforces two limits: the depth of nesting, and `most_members` in any list or object.
pub(crate) fn to_strict(text: &str, most_members: usize) -> Result<(Cow<'_, str>, bool), Issue> {
    let mut strict = Cow::from(text);
    let mut blank =
        |start: usize, length: usize| strict.to_mut().replace_range(start..start + length, &" ".repeat(length));
    let bytes = text.as_bytes();
    let mut at = 0;
    let mut has_comments = false;
    // Where each open list or object starts, and how many members it has had before its last.
    let mut open: Vec<(usize, usize)> = Vec::new();
    // `last` is the first byte of the previous token. `comma` is that token's offset, if it is a comma that follows a
    // value.
    let mut last = b',';
    let mut comma = None;
    while let Some(&byte) = bytes.get(at) {
        if matches!(byte, b' ' | b'\n' | b'\t') {
            at += 1;
            continue;
        }
        if matches!(byte, b'/' | b'#')
            && let Some(length) = comment_length(&text[at..])
        {
            let unclosed = || Issue::new(Code::Syntax, "this comment never ends; close it with */").at(text, at);
            let length = length.ok_or_else(unclosed)?;
            blank(at, length);
            at += length;
            has_comments = true;
            continue;
        }
        // Text pasted from a web page is often indented with no-break spaces.
        if byte == 0xC2 && bytes[at..].starts_with("\u{A0}".as_bytes()) {
            blank(at, 2);
            at += 2;
            continue;
        }
        if let Some((start, earlier)) = open.last_mut().filter(|_| comma.is_some() && !matches!(byte, b'}' | b']')) {
            *earlier += 1;
            if *earlier == most_members {
                let message = format!("this has more entries than the limit of {most_members} points");
                return Err(Issue::new(Code::LimitExceeded, message).at(text, *start));
            }
        }
        match byte {
            b'{' | b'[' if open.len() == MAX_DEPTH => {
                let message = format!("the JSON is nested deeper than the limit of {MAX_DEPTH}");
                return Err(Issue::new(Code::LimitExceeded, message).at(text, at));
            }
            b'{' | b'[' => open.push((at, 0)),
            b'}' | b']' => {
                open.pop();
                if let Some(comma) = comma {
                    blank(comma, 1);
                }
            }
            _ => {}
        }
        comma = (byte == b',' && !b",:[{".contains(&last)).then_some(at);
        last = byte;
        at = if byte == b'"' { string_end(bytes, at) } else { at + 1 };
    }
    Ok((strict, has_comments))
}

/// Strict JSON with no white space outside its strings.
pub(crate) fn compact(json: &str) -> String {
    let mut compact = String::new();
    let mut rest = json;
    while !rest.is_empty() {
        let (between, string) = rest.split_at(rest.find('"').unwrap_or(rest.len()));
        let (string, after) = string.split_at(string_end(string.as_bytes(), 0));
        compact.extend(between.split_ascii_whitespace().chain([string]));
        rest = after;
    }
    compact
}

/// The parts of an object or a list: the text of each key, empty in a list, and of its value.
pub(crate) type Members<'a> = Vec<(&'a str, &'a str)>;

/// Splits an object or a list into its members.
pub(crate) fn members(json: &str) -> serde_json::Result<Members<'_>> {
    let mut parser = serde_json::Deserializer::from_str(json);
    let members = parser.deserialize_any(Collect)?;
    parser.end().map(|()| members)
}

struct Collect;

impl<'a> Visitor<'a> for Collect {
    type Value = Members<'a>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object or a list")
    }

    fn visit_map<A: MapAccess<'a>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        let mut members = Vec::with_capacity(8);
        while let Some((key, value)) = map.next_entry::<&RawValue, &RawValue>()? {
            members.push((key.get(), value.get()));
        }
        Ok(members)
    }

    fn visit_seq<A: SeqAccess<'a>>(self, mut list: A) -> Result<Self::Value, A::Error> {
        let mut members = Vec::new();
        while let Some(value) = list.next_element::<&RawValue>()? {
            members.push(("", value.get()));
        }
        Ok(members)
    }
}

/// Turns the parser's `error` on the `strict` form of `text` into an issue that names the likely cause.
pub(crate) fn explain(error: &serde_json::Error, text: &str, strict: &str) -> Issue {
    if error.is_eof() {
        let message =
            "the file ends in the middle of its JSON; it is cut short, or a closing bracket or quote is missing";
        return Issue::new(Code::Syntax, message).at(text, text.trim_end().len());
    }
    let line_start: usize = strict.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
    let at = strict.floor_char_boundary((line_start + error.column()).saturating_sub(1));
    let cause = error.to_string();
    let cause = cause.split(" at line ").next().unwrap_or_default();
    let word = strict[strict[..at].trim_end_matches(char::is_alphabetic).len()..].chars().take(3);
    let word = word.collect::<String>().to_lowercase();
    let advice = match strict[at..].chars().next().unwrap_or(' ') {
        '\'' | '“' | '”' | '‘' | '’' => "; JSON takes only straight double quotes",
        _ if word == "nan" || word == "inf" => "; a number must be finite",
        _ if cause.starts_with("key must") && strict[at..].starts_with(|c: char| c.is_ascii_digit()) => {
            "; write a decimal point, not a comma"
        }
        _ if cause.starts_with("key must") => "; put it in double quotes",
        _ if cause.starts_with("control character") => "; is a closing quote missing?",
        _ if cause.starts_with("expected `,`") => "; is a comma or a closing bracket missing before this?",
        _ if cause.starts_with("trailing characters") => "; the file must hold one object",
        '+' | '.' => "; start a number with a digit or a minus sign",
        _ if cause.starts_with("expected value") => "; write a number, true, false, or text in double quotes",
        _ => "",
    };
    Issue::new(Code::Syntax, format!("this is not valid JSON: {cause}{advice}")).at(text, at)
}
