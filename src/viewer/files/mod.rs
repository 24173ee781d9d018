//! Reading and writing files. Each format has a module, and `formats.rs` lists them all.

pub mod convert;
mod csv_track;
pub mod detect;
pub mod disk;
mod gltf_camera;
mod json_values;
mod level;
pub mod load;
pub mod open_project;
mod overwrite;
pub mod preferences;
pub mod project;
pub mod save;

pub use convert::{Conversion, ConvertOptions, Format, named_points_at_stake};
pub use detect::{Kind, kind_of_file};
pub use level::Progress;
pub use load::{LoadOptions, PathSource};
pub use overwrite::{Guard, Written};
