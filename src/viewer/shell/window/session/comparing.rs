//! Reads the shot that the open one is to be compared with.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use super::Session;
use crate::viewer::document::name_of;
use crate::viewer::editor::{Notice, OtherShot};
use crate::viewer::files::{LoadOptions, convert};
use crate::viewer::motion::difference::ComparedShot;
use crate::viewer::shell::jobs::background::Job;

impl Session {
    pub(super) fn compare_with(&mut self, file: PathBuf) {
        let options = LoadOptions { chan: self.panels.chan, scale: None, level_scale: None, ..self.options.clone() };
        self.comparing = Some(Job::start(move |progress| {
            let shot = convert::read(&file, &options, progress)?;
            Ok(OtherShot {
                ghost: shot.import()?.content,
                shot: ComparedShot { name: name_of(&file), ..shot.into_compared() },
            })
        }));
    }

    /// Waits up to `patience` for that shot, and returns whether it has come or has failed to.
    pub(super) fn follow_comparing(&mut self, patience: Duration) -> bool {
        let Some(result) = self.comparing.as_ref().and_then(|job| job.finish(patience)) else { return false };
        self.comparing = None;
        match result {
            Ok(other) => self.editor.compare_with(Some(Arc::new(other))),
            Err(blocked) => self.editor.messages.report(Notice::not_opened(&blocked)),
        }
        true
    }
}
