//! Reading and writing files. Each format has a module, and `formats.rs` lists them all.

mod chan;
pub mod chan_options;
pub mod conversion;
pub mod convert;
pub mod csv_track;
pub mod detect;
pub mod disk;
mod export_mark;
pub mod file_names;
pub mod formats;
mod gltf_camera;
mod json_values;
mod level;
pub mod load;
pub mod open_file;
pub mod open_project;
mod options;
mod overwrite;
pub mod own_view;
pub mod preferences;
mod progress;
pub mod project;
mod project_sequence;
mod project_subjects;
mod project_view;
mod runtime;
pub mod save;
mod sound;
mod unfinished;
pub mod unreal_array;
mod usd_camera;

pub use conversion::{Conversion, ConvertOptions};
pub use open_file::PathOrSplit;
pub use options::{LoadOptions, PathSource};
pub use overwrite::{Guard, Objection, ResultKind};
pub use progress::Progress;
