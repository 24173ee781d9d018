//! JSON as people write it, and as we save it.
//!
//! `serde_json` does the parsing, on a copy of the text in which comments and trailing commas are
//! blanks. Every value stays a slice of that copy until it is wanted, so each has a place in the
//! file, a million points need no tree, and an unknown value keeps its exact spelling.

mod record;
pub(crate) mod syntax;
mod value;
pub(crate) mod write;

use std::cell::RefCell;
use std::collections::HashSet;

use super::text::offset_of;
use crate::diagnostic::{Blocked, Code, Issue, Report};

pub(crate) use record::{Record, Root, Unknown};
pub(crate) use syntax::looks_like_json;
pub(crate) use value::Value;

/// The version of our JSON formats that we write, and the newest that we read.
pub(crate) const VERSION: i32 = 1;

/// One file, and the issues found in it so far.
pub(crate) struct Source<'a> {
    text: &'a str,
    /// As long as `text`, byte for byte.
    pub strict: &'a str,
    report: RefCell<Report>,
    /// The unknown keys that have had their warning.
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

/// Parses `text` and has `interpret` make its content. An error from `interpret` is the only one told.
///
/// With the content come the warnings, and whether the text has comments.
pub(crate) fn read<T>(
    text: &str,
    interpret: impl FnOnce(Root<'_>) -> Result<T, Issue>,
) -> Result<(T, Vec<Issue>, bool), Blocked> {
    let (strict, has_comments) = syntax::to_strict(text, super::MAX_POINTS)?;
    let source = Source::new(text, &strict);
    let content = interpret(Root::parse(&source)?)?;
    Ok((content, source.report.into_inner().finish()?, has_comments))
}
