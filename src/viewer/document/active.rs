//! Which of the open paths is shown and edited. That is a selection, so it is no part of the [`Work`].

use super::id::ItemId;
use super::opened::Opened;
use super::subject::Subject;
use super::work::Work;
use crate::viewer::motion::AnyPath;

/// By default, and once the path that it names has been closed, it stands for the path that the work opens on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Active {
    path: Option<ItemId>,
    /// The camera's path that was last active.
    last_shot: Option<ItemId>,
}

impl Active {
    pub fn set(&mut self, id: ItemId) {
        self.path = Some(id);
    }

    /// The same paths by their own ids, so that they stay chosen when `work` changes.
    pub(super) fn settled(self, work: &Work) -> Self {
        Self { path: self.path(work).map(|path| path.id), last_shot: self.shot(work).map(|path| path.id) }
    }

    /// The active path's place among the paths, or 0 if there are none.
    pub fn index(self, work: &Work) -> usize {
        let place = |id: Option<ItemId>| work.paths.iter().position(|path| Some(path.id) == id);
        place(self.path).or_else(|| place(work.opening_path)).unwrap_or(0)
    }

    pub fn path(self, work: &Work) -> Option<&Opened<AnyPath>> {
        work.paths.get(self.index(work))
    }

    /// The subject whose route is the active path, if that is a route.
    pub fn walker(self, work: &Work) -> Option<&Subject<ItemId>> {
        work.walker_of(self.path(work)?.id)
    }

    /// The path that the camera is on: the active path, or while a route is edited, the one that was active before.
    pub fn shot(self, work: &Work) -> Option<&Opened<AnyPath>> {
        let active = self.path(work).filter(|_| self.walker(work).is_none());
        active.or_else(|| work.shots().find(|path| Some(path.id) == self.last_shot)).or_else(|| work.shots().next())
    }

    pub fn set_content(self, work: &mut Work, content: AnyPath) {
        let index = self.index(work);
        if let Some(path) = work.paths.get_mut(index) {
            path.set(content);
        }
    }

    /// Opens `path` beside the others, in no clip, and makes it the active one.
    pub fn add(&mut self, work: &mut Work, path: Opened<AnyPath>) {
        self.set(path.id);
        work.paths.push(path);
    }

    /// Closes a path. If it was active, the next path becomes active, or the previous path if there is no next one.
    pub fn close(&mut self, work: &mut Work, id: ItemId) {
        let index = self.index(work);
        let was_active = self.path(work).is_some_and(|path| path.id == id);
        work.close_path(id);
        if was_active {
            self.path = work.paths.get(index).or(work.paths.last()).map(|path| path.id);
        }
    }
}
