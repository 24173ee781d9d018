//! The outside of the program: its window, its commands, its background jobs and the operating system.

pub mod cli;
pub mod jobs;
pub mod platform;
pub mod reports;
pub mod video;
pub mod window;
