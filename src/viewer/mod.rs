//! The `flyrail` program, which is all the code that needs the `viewer` feature. `docs/architecture.md` says what each
//! folder is for, and which other folders it may use.

mod cache;
mod camera;
pub mod document;
pub mod draw;
pub mod editor;
pub mod files;
mod film;
pub mod math;
mod memory;
pub mod motion;
mod parallel;
pub mod pixels;
pub mod review;
pub mod shell;
pub mod sound;
pub mod ui;
pub mod words;
pub mod world;

/// The `flyrail` program. It is public only so that the binary can call it.
pub fn run_program() -> std::process::ExitCode {
    memory::keep_between_frames();
    shell::cli::run()
}

#[cfg(test)]
mod testing;
