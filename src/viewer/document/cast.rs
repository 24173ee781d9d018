//! The cast: each subject, matched with the level's node or the route that it stands for.

use std::sync::Arc;

use super::actor::{Actor, Body};
use super::id::ItemId;
use super::level::OpenLevel;
use super::opened::Opened;
use super::subject::{Follow, Subject, SubjectKind};
use crate::camera::Space;
use crate::diagnostic::{Code, Issue, quoted};
use crate::rail::moves::FocusLink;
use crate::viewer::math::PathClock;
use crate::viewer::motion::AnyPath;
use crate::viewer::motion::moves::OnChange;
use crate::viewer::words::listed;
use crate::viewer::world::PlacedLevel;

#[derive(Clone, Debug, Default)]
pub struct Cast {
    pub actors: Vec<Arc<Actor>>,
    /// The id of each subject whose node cannot be found, and why.
    pub lost: Vec<(String, Issue)>,
}

fn unknown(message: String) -> Issue {
    Issue::new(Code::UnknownSubject, message)
}

/// The one node of `levels` that `name` stands for.
fn find_node(id: &str, name: &str, levels: &[Opened<OpenLevel>]) -> Result<(PlacedLevel, usize), Issue> {
    // A level's file name and a colon choose among several levels.
    let own_name = |level: &Opened<OpenLevel>| {
        name.strip_prefix(&level.name).and_then(|rest| rest.strip_prefix(':')).unwrap_or(name)
    };
    let found = levels
        .iter()
        .flat_map(|level| level.content.level.rig.find(own_name(level)).into_iter().map(move |node| (level, node)));
    let found: Vec<_> = found.take(6).collect();
    let start = format!("the subject {} is the node {}", quoted(id), quoted(name));
    match found[..] {
        [(level, node)] => Ok((level.content.placed(), node)),
        [] => {
            let names = levels.iter().flat_map(|level| &level.content.level.rig.nodes).map(|node| &node.name);
            let nearest = names
                .filter(|own| own.len().abs_diff(name.len()) <= 2)
                .find(|own| !own.is_empty() && strsim::osa_distance(own, name) <= 2);
            let hint = nearest.map(|own| format!("; is it {}?", quoted(own))).unwrap_or_default();
            Err(unknown(format!("{start}, and no level has that{hint}")))
        }
        _ => {
            let paths = listed(found.iter().take(5).map(|&(level, node)| quoted(&node_name(levels, level, node))));
            Err(unknown(format!("{start}, and several nodes have that name; give one by its path, such as {paths}")))
        }
    }
}

/// The shortest text by which a subject can name `node` of `level`, which is one of `levels`.
pub fn node_name(levels: &[Opened<OpenLevel>], level: &Opened<OpenLevel>, node: usize) -> String {
    let name = level.content.level.rig.unique_name(node);
    let is_taken = levels.iter().any(|other| other.id != level.id && !other.content.level.rig.find(&name).is_empty());
    if is_taken { format!("{}:{name}", level.name) } else { name }
}

impl Cast {
    /// The cast of `subjects`. Each actor of this one is kept if nothing about it has changed.
    pub fn updated<'a>(
        &self,
        subjects: &[Subject<ItemId>],
        route_of: impl Fn(ItemId) -> Option<&'a AnyPath>,
        levels: &[Opened<OpenLevel>],
    ) -> Self {
        let mut cast = Self::default();
        for subject in subjects {
            let route = subject.route().and_then(|&id| route_of(id));
            let is_current = |actor: &&Arc<Actor>| {
                actor.subject == *subject
                    && match &*actor.body {
                        Body::Standing(_) => true,
                        Body::Node(placed, _) => levels.iter().any(|level| level.content.placed() == **placed),
                        Body::Walking(own, _) => route.is_some_and(|route| route.is_copy_of(own)),
                    }
            };
            if let Some(actor) = self.actors.iter().find(is_current) {
                cast.actors.push(Arc::clone(actor));
                continue;
            }
            let body = match &subject.kind {
                SubjectKind::Location(location) => Ok(Body::Standing(Space::Unreal.position_to_world(*location))),
                SubjectKind::Node(name) => find_node(&subject.id, name, levels).map(|(placed, node)| {
                    let group = placed.group_of(node);
                    Body::Node(placed.into(), group)
                }),
                SubjectKind::Route(..) => route
                    .cloned()
                    .map(Body::walking)
                    .ok_or_else(|| unknown(format!("the route of the subject {} is not open", quoted(&subject.id)))),
            };
            match body {
                Ok(body) => cast.actors.push(Arc::new(Actor::new(subject.clone(), body))),
                Err(issue) => cast.lost.push((subject.id.clone(), issue)),
            }
        }
        cast
    }

    pub fn actor(&self, id: &str) -> Option<&Arc<Actor>> {
        self.actors.iter().find(|actor| actor.id() == id)
    }

    /// The actor that the player with this id follows, if they follow one.
    pub fn followed_by(&self, follows: &[Follow], player: &str) -> Option<&Arc<Actor>> {
        self.actor(&follows.iter().find(|follow| follow.player == player)?.subject)
    }

    pub fn focus(&self, id: &str) -> FocusLink {
        FocusLink(self.actor(id).map(|actor| Arc::clone(actor) as _))
    }

    /// The same subjects as they move in the own time of a path that plays by `clock`.
    pub fn on_clock(&self, clock: PathClock) -> Self {
        Self { actors: self.actors.iter().map(|actor| actor.on_clock(clock)).collect(), lost: self.lost.clone() }
    }

    /// Gives the aims of `path`, which plays by `clock`, the subjects that they name.
    pub fn supply(&self, path: &mut Opened<AnyPath>, clock: PathClock, on_change: OnChange) {
        let focus_of = |id: &str| FocusLink(self.actor(id).map(|actor| actor.on_clock(clock) as _));
        let Some(linked) = path.content.linked(focus_of, on_change) else { return };
        // A file with no points is baked as it opens, which is no edit.
        if !path.is_edited && path.content.as_move().is_some_and(|own| own.is_provisional) {
            path.saved = Some(linked.clone());
        }
        path.set(linked);
    }

    /// An error for each subject that is lost, or that is named and does not exist. `project` is the project's file, if
    /// there is one. Without it, a baked move that aims at a subject simply plays.
    pub fn errors<'a>(
        &self,
        paths: impl Iterator<Item = &'a Opened<AnyPath>>,
        follows: &[Follow],
        project: Option<&str>,
    ) -> Vec<Issue> {
        let in_project = |issue: Issue| if let Some(file) = project { issue.in_file(file) } else { issue };
        let ids = || self.actors.iter().map(|actor| actor.id()).chain(self.lost.iter().map(|(id, _)| id.as_str()));
        let lacking = |who: String, id: &str| {
            let known = || listed(ids().map(quoted));
            ids().all(|own| own != id).then(|| {
                unknown(format!(
                    "{who} the subject {}, which does not exist; the project's subjects are: {}",
                    quoted(id),
                    known()
                ))
            })
        };
        let mut errors: Vec<_> = self.lost.iter().map(|(_, issue)| in_project(issue.clone())).collect();
        errors.extend(
            follows
                .iter()
                .filter_map(|follow| lacking(format!("player {} follows", quoted(&follow.player)), &follow.subject))
                .map(in_project),
        );
        for path in paths {
            errors.extend(
                path.watches
                    .iter()
                    .find_map(|watch| lacking(format!("{} watches", path.name), &watch.subject))
                    .map(in_project),
            );
            let of_aims = path.content.as_move().and_then(|own| match project {
                Some(_) => own.authored.subject_aims().find_map(|(id, _)| lacking("the move aims at".to_owned(), id)),
                None => own.authored.unknown_subject().filter(|_| own.is_provisional),
            });
            errors.extend(of_aims.map(|issue| issue.in_file(&path.origin())));
        }
        errors
    }
}
