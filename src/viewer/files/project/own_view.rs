//! Remembers how one person left a project: its view and its active path.
//!
//! These are kept in the person's state folder and not in the project, where everyone who shares it would change the
//! same lines. A view that someone has since put in the project on purpose takes the place of the remembered one.

use std::hash::Hasher;
use std::io;
use std::path::{Path, PathBuf};

use fnv::FnvHasher;

use super::view::{read_view, write_view};
use crate::format::json::write::Object;
use crate::format::json::{self, VERSION};
use crate::format::{read_bytes, text};
use crate::viewer::document::Work;
use crate::viewer::document::project::Project;
use crate::viewer::document::view::ViewSettings;
use crate::viewer::files::disk;

const KEYS: &[&str] = &["view", "version", "activePath", "projectView"];

fn hash(bytes: &[u8]) -> String {
    let mut hasher = FnvHasher::default();
    hasher.write(bytes);
    format!("{:016x}", hasher.finish())
}

/// A name for `file` that is the same however its file path is spelt.
fn identity(file: &Path) -> String {
    hash(file.canonicalize().as_deref().unwrap_or(file).as_os_str().as_encoded_bytes())
}

fn file_for(project_file: &Path, state_folder: &Path) -> PathBuf {
    state_folder.join("views").join(identity(project_file)).with_extension("json")
}

/// A hash of the view that a project's file holds.
fn shared_view(project: &Project) -> String {
    hash(write_view(&project.view).finish().as_bytes())
}

/// Remembers `view` and the active path for the open project, if it has a file.
pub fn remember(work: &Work, view: &ViewSettings, state_folder: &Path) -> io::Result<()> {
    let stored = work.project.as_ref().and_then(|project| project.file.as_ref().zip(project.saved.as_ref()));
    let Some((file, saved)) = stored else { return Ok(()) };
    let object = Object::block()
        .with("version", &VERSION)
        .with("projectView", &shared_view(saved))
        .with_any("activePath", work.opening_shot().and_then(|path| path.file.as_deref()).map(identity))
        .with("view", &write_view(view));
    disk::write_bytes(&file_for(file, state_folder), object.finish())
}

/// Makes the project of `work` open as this person left it. The file holds none of their work, so one that is missing
/// or broken is passed over.
pub fn restore(work: &mut Work, state_folder: &Path) -> Option<()> {
    let project = work.project.as_mut().filter(|project| project.content.recovery_of.is_none())?;
    let bytes = read_bytes(&file_for(project.file.as_ref()?, state_folder)).ok()?;
    let (remembered, ..) = json::read(&text::decode(&bytes)?, |root| {
        let record = root.record(KEYS)?;
        let text = |key| record.value(key).and_then(|value| value.read::<String>());
        Ok((text("projectView"), text("activePath"), record.value("view").and_then(read_view)))
    })
    .ok()?;
    let (Some(shared), active, Some(view)) = remembered else { return None };
    (shared == shared_view(&project.content)).then_some(())?;
    project.content.view = ViewSettings { extras: project.content.view.extras.clone(), ..view };
    // A path that was named beside the project stays the active one.
    let file = work.paths.iter().find(|path| Some(path.id) == work.opening_path)?.file.as_ref()?;
    project.content.paths.iter().find(|entry| entry.file == *file)?;
    let remembered = work.shots().find(|path| path.file.as_deref().map(identity) == active)?.id;
    work.opening_path = Some(remembered);
    Some(())
}
