//! Reads JSON leniently, as people write it by hand, and writes it in a canonical form.
//!
//! `serde_json` parses a copy of the text in which comments and trailing commas have been replaced by spaces. Every
//! value stays a slice of that copy until it is needed. As a result, each value has a known place in the file, a
//! million points need no tree in memory, and an unknown value keeps its exact spelling.

mod added;
mod record;
pub(crate) mod syntax;
mod value;
pub(crate) mod write;

use std::cell::RefCell;
use std::collections::HashSet;

use super::text::offset_of;
use crate::diagnostic::{Blocked, Code, Issue, Report};

pub(crate) use added::Added;
pub(crate) use record::{Record, Root, Unknown, is_one_of};
pub(crate) use syntax::looks_like_json;
pub(crate) use value::{FromJson, Value, unquote};

/// The version of our JSON formats that we write, and the newest that we read.
pub(crate) const VERSION: i32 = 1;

/// One file, and the issues found in it so far.
pub(crate) struct Source<'a> {
    text: &'a str,
    /// `text` as standard JSON. Every byte keeps its offset, so a place in one is the same place in the other.
    pub strict: &'a str,
    report: RefCell<Report>,
    /// The unknown JSON keys that have already been warned about.
    warned: RefCell<HashSet<String>>,
}

impl<'a> Source<'a> {
    fn new(text: &'a str, strict: &'a str) -> Self {
        Self { text, strict, report: RefCell::default(), warned: RefCell::default() }
    }

    /// An issue that points at `part`, a slice of the strict text.
    fn issue(&self, code: Code, part: &str, message: String) -> Issue {
        Issue::new(code, message).at(self.text, offset_of(part, self.strict))
    }

    fn report(&self, code: Code, part: &str, message: impl FnOnce() -> String) {
        self.report.borrow_mut().add_with(code, || self.issue(code, part, message()));
    }
}

/// Parses `text`, and calls `interpret` to build its content. If `interpret` fails, only its error is reported.
///
/// Returns the content, the warnings, and whether the text has comments.
pub(crate) fn read<T>(
    text: &str,
    interpret: impl FnOnce(Root<'_>) -> Result<T, Issue>,
) -> Result<(T, Vec<Issue>, bool), Blocked> {
    let (strict, has_comments) = syntax::to_strict(text, super::MAX_POINTS)?;
    let source = Source::new(text, &strict);
    let content = interpret(Root::parse(&source)?)?;
    Ok((content, source.report.into_inner().finish()?, has_comments))
}
