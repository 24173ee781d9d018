//! Services of the operating system: file dialogs, the state folder, file watching, sound and the console.

pub mod console;
pub mod dialog;
pub mod speaker;
pub mod state;
pub mod watch;

use std::io::Write;

/// Prints a line on standard error. Unlike `eprintln!`, this does not panic if the stream is closed.
pub fn tell(line: impl std::fmt::Display) {
    _ = writeln!(std::io::stderr(), "{line}");
}
