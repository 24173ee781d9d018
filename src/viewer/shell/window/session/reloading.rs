//! Reloads open files when they change on disk, and asks first if that would lose unsaved edits.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use super::Session;
use crate::diagnostic::{Blocked, Code, Issue, printable};
use crate::viewer::document::hud::HudImage;
use crate::viewer::document::{FileVersion, ItemId, Opened, Storable, Stored, Work, name_of};
use crate::viewer::editor::Notice;
use crate::viewer::files::formats::hud_image;
use crate::viewer::files::{PathOrSplit, disk, open_file};
use crate::viewer::shell::jobs::background::Job;
use crate::viewer::shell::platform::watch::{Wake, Watcher};
use crate::viewer::ui::Request;

/// The delay between the first sign of a change and checking the file. Most programs have finished writing by then.
const SETTLING: Duration = Duration::from_millis(120);
/// The interval between checks on a reload that is in progress.
const WAITING: Duration = Duration::from_millis(25);
/// The interval between checks on files that the system cannot watch.
const POLLING: Duration = Duration::from_millis(500);
const UNREADABLE: &str = "A file has changed on the disk, and its last good version is shown";

pub struct Reloading {
    watcher: Watcher,
    watched: Vec<PathBuf>,
    due: Option<Instant>,
    /// The file versions that were last read for each item. They are not read again, even if they failed or were
    /// declined.
    tried: HashMap<ItemId, Vec<FileVersion>>,
    job: Option<(ItemId, Vec<FileVersion>, Job<Stored>)>,
    /// The items whose files cannot be read in their current state.
    broken: HashSet<ItemId>,
    /// The version from disk that conflicts with unsaved edits, while the user is being asked about it.
    conflict: Option<Stored>,
}

impl Reloading {
    pub fn new(wake: Wake) -> Self {
        Self {
            watcher: Watcher::new(wake),
            watched: Vec::new(),
            due: None,
            tried: HashMap::new(),
            job: None,
            broken: HashSet::new(),
            conflict: None,
        }
    }

    pub fn is_broken(&self, id: ItemId) -> bool {
        self.broken.contains(&id)
    }

    /// Clears the broken mark of the item in `stored`. Returns whether the item was marked as broken.
    pub fn mended(&mut self, stored: &Stored) -> bool {
        self.broken.remove(&match stored {
            Stored::Path(opened) => opened.id,
            Stored::Split(opened) => opened.id,
            Stored::Level(opened) => opened.id,
            Stored::Project(opened) => opened.id,
            Stored::HudImage(image) => image.id,
        })
    }
}

fn present(sources: &[FileVersion]) -> Vec<FileVersion> {
    sources.iter().map(|source| disk::version(&source.file)).collect()
}

/// Starts reading the file of item `id` again, keeping the path's current settings or the level's current placement.
fn read_again(work: &Work, id: ItemId, file: PathBuf) -> Job<Stored> {
    let path_settings = work.path(id).map(|path| path.content.settings());
    let placement = work.levels.iter().find(|level| level.id == id).map(|level| level.content.placement.clone());
    let is_image = work.hud_images.iter().any(|image| image.id == id);
    Job::start(move |progress| {
        if is_image {
            return Ok(Stored::HudImage(HudImage { id, ..hud_image::read(&file) }));
        } else if !file.is_file() {
            return Err(Issue::new(Code::Unreadable, "the file is gone").in_file(&file.to_string_lossy()).into());
        }
        Ok(match (path_settings, placement) {
            (Some(path_settings), _) => Stored::Path(Opened { id, ..PathOrSplit::read(&file, path_settings)?.path()? }),
            (_, Some(placement)) => Stored::Level(Opened { id, ..open_file::level(&file, placement, None, progress)? }),
            _ => Stored::Split(Opened { id, ..PathOrSplit::read(&file, Default::default())?.split()? }),
        })
    })
}

/// Returns whether `new` differs from what was last saved, and whether loading it would lose edits.
fn compare_with_open<T: Storable>(open: &Opened<T>, new: &Opened<T>) -> (bool, bool) {
    let is_new = !open.saved.as_ref().is_some_and(|saved| saved.is_stored_like(&new.content));
    (is_new, is_new && open.is_edited && !open.content.is_stored_like(&new.content))
}

impl Session {
    /// Starts or finishes the reload of a file that has changed. Returns when to call this again.
    pub(super) fn follow_disk(&mut self, now: Instant) -> Option<Instant> {
        let own = &mut self.reloading;
        let work = self.editor.document().work();
        let files = || work.sources().flat_map(|(_, sources)| sources).map(|source| &source.file);
        if !files().eq(&own.watched) {
            own.watched = files().cloned().collect();
            own.due = Some(now);
        }
        if own.watcher.take_stirred() {
            own.due = Some(own.due.map_or(now + SETTLING, |due| due.min(now + SETTLING)));
        }
        if own.job.is_none() && own.due.take_if(|due| *due <= now).is_some() {
            own.due = (!own.watcher.watch(own.watched.iter().map(PathBuf::as_path))).then(|| now + POLLING);
            own.job = work.sources().find_map(|(id, sources)| {
                let present = present(sources);
                let is_changed = present != sources && own.tried.get(&id) != Some(&present);
                is_changed.then(|| (id, present, read_again(work, id, sources[0].file.clone())))
            });
        }
        let Some((_, _, job)) = &own.job else { return own.due };
        // Do not replace anything during a drag or while a question is open. Both end with an event, which causes
        // another call.
        if self.editor.history.is_in_gesture()
            || self.panels.dialog.as_ref().is_some_and(|dialog| dialog.awaits_answer())
        {
            return None;
        }
        if let Some((result, (id, read, _))) =
            job.finish(Duration::ZERO).and_then(|result| Some((result, own.job.take()?)))
        {
            own.due = Some(now);
            // A file that changed again meanwhile is read again.
            if present(&read) == read
                && work.sources().any(|(open, sources)| open == id && sources[0].file == read[0].file)
            {
                own.tried.insert(id, read);
                self.take_version(id, result);
            }
        }
        Some(now + WAITING)
    }

    fn take_version(&mut self, id: ItemId, result: Result<Stored, Blocked>) {
        let stored = match result {
            Ok(stored) => stored,
            Err(blocked) => {
                self.editor.messages.report(Notice::blocked(UNREADABLE, &blocked));
                self.reloading.broken.insert(id);
                return;
            }
        };
        if self.reloading.mended(&stored) {
            self.editor.messages.withdraw_notice(UNREADABLE);
        }
        let work = self.editor.document().work();
        let (is_new, loses_edits) = match &stored {
            Stored::Path(new) => work.path(id).map_or((false, false), |open| compare_with_open(open, new)),
            Stored::Split(new) => compare_with_open(&work.split, new),
            Stored::Level(_) | Stored::Project(_) | Stored::HudImage(_) => (true, false),
        };
        let name = printable(&name_of(&self.reloading.tried[&id][0].file));
        if loses_edits {
            let detail = format!(
                "{name} was changed by another program, and you have changes to it here that are not saved. If you load it, Undo brings yours back."
            );
            self.ask(
                "Which version do you want?",
                detail,
                vec![("Keep mine", Request::TakeFromDisk(false)), ("Load from the disk", Request::TakeFromDisk(true))],
            );
            self.reloading.conflict = Some(stored);
        } else if is_new {
            self.editor.reload(&stored);
            let advice =
                matches!(stored, Stored::HudImage(_)).then_some(". If its parts have moved or grown, open it again.");
            self.status.message = Some(format!("Reloaded {name}{}", advice.unwrap_or_default()));
        } else {
            self.editor.rebase(|work| work.rebase(&stored));
        }
    }

    pub(super) fn resolve_conflict(&mut self, takes_from_disk: bool) {
        match self.reloading.conflict.take() {
            Some(stored) if takes_from_disk => self.editor.reload(&stored),
            Some(stored) => self.editor.rebase(|work| work.rebase(&stored)),
            None => {}
        }
    }
}
