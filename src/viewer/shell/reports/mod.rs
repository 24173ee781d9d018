//! What the commands print, and the review's HTML page.

pub mod findings;
pub mod html;

pub mod results;

pub use findings::Reviewed;
