//! What a move needs in order to aim at subjects, which are in a project and not in the move's own file.

use glam::DVec3;

use super::curve::{MoveCurve, MovePose, degrees_of};
use crate::diagnostic::{Code, Issue, quoted};
use crate::rail::RailPoint;
use crate::rail::moves::{Aim, FocusLink, Move};

/// A baked point still aims at its subject if it is off by no more than this many degrees.
const SAME_AIM_DEGREES: f64 = 0.01;

/// What to do with a move whose subject has changed since the bake.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum OnChange {
    /// Play the points as they are, as a game would, with the warning `StaleBake`.
    KeepPoints,
    BakeAgain,
}

impl Move {
    /// The id and the focus of each aim at a subject.
    pub(crate) fn subject_aims(&self) -> impl Iterator<Item = (&str, &FocusLink)> {
        self.keys.iter().filter_map(|key| match &key.aim {
            Some(Aim::Subject { id, focus, .. }) => Some((id.as_str(), focus)),
            Some(Aim::Place { .. } | Aim::Travel) | None => None,
        })
    }

    /// The error for the first subject that it aims at and that no project has supplied.
    pub(crate) fn unknown_subject(&self) -> Option<Issue> {
        let (id, _) = self.subject_aims().find(|(_, focus)| focus.0.is_none())?;
        let message = format!(
            "the move aims at the subject {}, which is not known here; open it with a project that has that subject",
            quoted(id)
        );
        Some(Issue::new(Code::UnknownSubject, message))
    }
}

/// Whether baked `points` turn as the move does. Only a subject can make them differ while the fingerprint holds.
pub(super) fn aims_like(points: &[RailPoint], curve: &MoveCurve, authored: &Move) -> bool {
    let is_alike = |(index, point): (usize, &RailPoint)| {
        // The times of the points are rounded, so the time that each was baked for is worked out again.
        let time = curve.span.start + curve.span.seconds() * index as f64 / (points.len() - 1).max(1) as f64;
        let wanted = curve.shaken_at(time, authored.shake.as_ref());
        degrees_of(MovePose { angles: DVec3::from(point.rotation.to_array()), ..wanted }.turn_to(&wanted))
            <= SAME_AIM_DEGREES
    };
    authored.subject_aims().next().is_none()
        || authored.unknown_subject().is_some()
        || points.iter().enumerate().all(is_alike)
}
