//! The operating system: its dialogs, its disk and its terminal.

pub mod dialog;
pub mod state;
pub mod watch;

use std::io::Write;

/// Prints a line on standard error. Unlike `eprintln!`, it does not panic if that is closed.
pub fn tell(line: impl std::fmt::Display) {
    _ = writeln!(std::io::stderr(), "{line}");
}
