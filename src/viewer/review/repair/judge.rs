//! Reviews a repaired shot, and sorts its findings into those that are still to be cleared and those that are new.

use crate::diagnostic::Code;
use crate::viewer::math::TimeSpan;
use crate::viewer::motion::AnyPath;
use crate::viewer::review::{Finding, ReviewInput, findings};

/// A finding that is within this many seconds of an old one of its kind is taken for that one.
const SAME_SECONDS: f64 = 0.5;

impl Finding {
    /// Whether it is of a kind that a repair clears.
    pub fn is_repairable(&self) -> bool {
        use Code::{HitsLevel, InsideLevel, NearLevel, SubjectHidden, SubjectOutOfFrame};
        self.player.is_none()
            && !self.is_of_blend
            && matches!(self.code, HitsLevel | NearLevel | InsideLevel | SubjectHidden | SubjectOutOfFrame)
    }

    pub(super) fn is_like(&self, other: &Self, seconds: f64) -> bool {
        (self.code, &self.subject) == (other.code, &other.subject)
            && self.seconds().widened(seconds).touches(other.seconds())
    }
}

impl ReviewInput {
    /// The findings of `path` in place of this one, without any players or blends. It watches what it aims at too.
    pub(super) fn findings_of(&self, path: &AnyPath) -> Vec<Finding> {
        let mut watched = self.watched.clone();
        for (id, aimed) in path.as_move().into_iter().flat_map(|own| own.curve.tracked_subjects()) {
            let mut known = watched.iter().filter(|own| own.0 == id).flat_map(|own| &own.1);
            if !known.any(|own| own.contains(aimed.start) && own.contains(aimed.end)) {
                watched.push((id.to_owned(), vec![aimed]));
            }
        }
        findings(&Self { path: Some(path.clone()), split: None, gameplay: None, watched, ..self.clone() })
    }
}

pub struct Judge<'a> {
    pub input: &'a ReviewInput,
    pub targets: Vec<Finding>,
    /// The findings that the shot had, and that it may keep.
    pub tolerated: Vec<Finding>,
}

pub struct Verdict {
    pub path: AnyPath,
    /// The findings that are still to be cleared.
    pub faults: Vec<Finding>,
    /// The other findings that the shot did not have before, with the advice.
    pub added: Vec<Finding>,
    pub crossings: Vec<f64>,
}

impl Verdict {
    /// A new finding with which the repair may not be offered: any warning, or a jerk.
    pub fn objection(&self) -> Option<&Finding> {
        self.added.iter().find(|own| !own.is_advice() || matches!(own.code, Code::TurnJump | Code::ZoomJump))
    }

    /// Less is better.
    pub fn rank(&self) -> (usize, bool, usize) {
        (self.faults.len(), self.objection().is_some(), self.added.len())
    }
}

impl Judge<'_> {
    /// `changed` has the times in which the camera takes a new way, and in which no fault of a target's kind may
    /// remain.
    pub fn review(&self, path: AnyPath, changed: &[TimeSpan]) -> Verdict {
        let found = self.input.findings_of(&path);
        let count = |all: &[Finding], code: Code| all.iter().filter(|own| own.code == code).count();
        let was_there = |finding: &Finding| self.tolerated.iter().any(|old| old.is_like(finding, SAME_SECONDS));
        let is_fault = |finding: &&Finding| {
            let is_changed = changed.iter().any(|&span| span.touches(finding.seconds()));
            let is_target =
                |target: &Finding| target.is_like(finding, 0.05) || (is_changed && target.code == finding.code);
            finding.is_repairable() && (!was_there(finding) || self.targets.iter().any(is_target))
        };
        let is_added = |finding: &&Finding| {
            !finding.is_repairable()
                && !was_there(finding)
                && count(&found, finding.code) > count(&self.tolerated, finding.code)
        };
        Verdict {
            faults: found.iter().filter(is_fault).cloned().collect(),
            added: found.iter().filter(is_added).cloned().collect(),
            crossings: found.iter().filter(|own| own.is_error()).map(|own| own.moment.seconds()).collect(),
            path,
        }
    }
}
