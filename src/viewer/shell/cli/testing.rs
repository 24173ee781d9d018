//! Runs a command within a test, so that what it prints can be compared with the program's own values.

use std::cell::RefCell;
use std::io::{self, Write};
use std::path::PathBuf;

use clap::Parser;

use super::{Cli, Failure, carry_out};

thread_local! {
    static PRINTED: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
}

struct Captured;

impl Write for Captured {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        PRINTED.with_borrow_mut(|printed| printed.write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub(super) fn standard_output() -> impl Write {
    Captured
}

/// What the command prints on standard output. It may report findings, but must not fail in any other way.
pub fn output_of(arguments: impl Iterator<Item = PathBuf>) -> Vec<u8> {
    PRINTED.take();
    match carry_out(Cli::try_parse_from([PathBuf::from("flyrail")].into_iter().chain(arguments)).unwrap()) {
        Ok(()) | Err(Failure::Found | Failure::PipeClosed) => PRINTED.take(),
        Err(Failure::Blocked(blocked)) => panic!("{blocked}"),
        Err(Failure::Plain(message)) => panic!("{message}"),
    }
}
