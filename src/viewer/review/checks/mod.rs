//! The checks that a review runs.

pub mod level;
pub mod motion;
pub mod players;
pub mod turning;

pub use motion::sides;
pub use players::extremes;
