//! Following files that change on the disk.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use super::Session;
use crate::diagnostic::{Blocked, Code, Issue, printable};
use crate::viewer::document::{FileVersion, ItemId, Opened, Storable, Stored, Work, name_of};
use crate::viewer::editor::Notice;
use crate::viewer::files::{PathOrSplit, disk, open_file};
use crate::viewer::shell::jobs::background::Job;
use crate::viewer::shell::platform::watch::{Wake, Watcher};
use crate::viewer::ui::Request;

/// From the first sign of a change to the look at it. Most programs have finished writing by then.
const SETTLING: Duration = Duration::from_millis(120);
/// Between looks at a reload under way.
const WAITING: Duration = Duration::from_millis(25);
/// Between looks at files that the system will not watch.
const POLLING: Duration = Duration::from_millis(500);
const UNREADABLE: &str = "A file has changed on the disk, and its last good version is shown";

pub struct Reloading {
    watcher: Watcher,
    watched: Vec<PathBuf>,
    due: Option<Instant>,
    /// The versions that failed or were asked about, which are not read again.
    tried: HashMap<ItemId, Vec<FileVersion>>,
    job: Option<(ItemId, Vec<FileVersion>, Job<Stored>)>,
    /// Those whose files cannot be read as they are now.
    broken: HashSet<ItemId>,
    /// The version that the user is being asked about.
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

    /// Says whether it was broken.
    pub fn mended(&mut self, stored: &Stored) -> bool {
        self.broken.remove(&match stored {
            Stored::Path(opened) => opened.id,
            Stored::Split(opened) => opened.id,
            Stored::Level(opened) => opened.id,
            Stored::Project(opened) => opened.id,
        })
    }
}

fn present(sources: &[FileVersion]) -> Vec<FileVersion> {
    sources.iter().map(|source| disk::version(&source.file)).collect()
}

/// Reads the file of `id` again, to be played or placed as it is now.
fn read_again(work: &Work, id: ItemId, file: PathBuf) -> Job<Stored> {
    let playing = work.path(id).map(|path| path.content.playing());
    let placement = work.levels.iter().find(|level| level.id == id).map(|level| level.content.placement);
    Job::start(move |progress| {
        if !file.is_file() {
            return Err(Issue::new(Code::Unreadable, "the file is gone").in_file(&file.to_string_lossy()).into());
        }
        Ok(match (playing, placement) {
            (Some(playing), _) => Stored::Path(Opened { id, ..PathOrSplit::read(&file, playing)?.path()? }),
            (_, Some(placement)) => Stored::Level(Opened { id, ..open_file::level(&file, placement, None, progress)? }),
            _ => Stored::Split(Opened { id, ..PathOrSplit::read(&file, Default::default())?.split()? }),
        })
    })
}

/// Whether `new` differs from what was last saved, and whether taking it would lose edits.
fn weigh<T: Storable>(open: &Opened<T>, new: &Opened<T>) -> (bool, bool) {
    let is_new = !open.saved.as_ref().is_some_and(|saved| saved.is_stored_like(&new.content));
    (is_new, is_new && open.is_edited && !open.content.is_stored_like(&new.content))
}

impl Session {
    pub(super) fn follow_disk(&mut self, now: Instant) -> Option<Instant> {
        let own = &mut self.reloading;
        let work = self.editor.document.work();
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
        // Nothing is swapped from under a drag or a question. Their end is an event, and brings this round again.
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
                self.editor.notice = Some(Notice::blocked(UNREADABLE, &blocked));
                self.reloading.broken.insert(id);
                return;
            }
        };
        if self.reloading.mended(&stored) {
            self.editor.notice.take_if(|notice| notice.title == UNREADABLE);
        }
        let work = self.editor.document.work();
        let (is_new, loses_edits) = match &stored {
            Stored::Path(new) => work.path(id).map_or((false, false), |open| weigh(open, new)),
            Stored::Split(new) => weigh(&work.split, new),
            Stored::Level(_) | Stored::Project(_) => (true, false),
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
            self.status.message = Some(format!("Reloaded {name}"));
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
