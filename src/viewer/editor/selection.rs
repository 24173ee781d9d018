//! Which points of the active path are selected.

use std::sync::Arc;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Selection {
    /// In order, and each once.
    points: Arc<[usize]>,
    lead: Option<usize>,
}

impl Selection {
    /// The last of `points` leads.
    pub fn of(points: impl IntoIterator<Item = usize>) -> Self {
        let mut points = Vec::from_iter(points);
        let lead = points.last().copied();
        points.sort_unstable();
        points.dedup();
        Self { points: points.into(), lead }
    }

    pub fn points(&self) -> &[usize] {
        &self.points
    }

    /// The one that was picked last, which the inspector shows and the gizmo stands on.
    pub fn lead(&self) -> Option<usize> {
        self.lead
    }

    pub fn contains(&self, index: usize) -> bool {
        self.points.binary_search(&index).is_ok()
    }

    /// With the lead last.
    pub fn iter(&self) -> impl Iterator<Item = usize> {
        self.points.iter().copied().filter(|&index| Some(index) != self.lead).chain(self.lead)
    }

    pub fn toggled(&self, index: usize) -> Self {
        Self::of(self.iter().filter(|&other| other != index).chain((!self.contains(index)).then_some(index)))
    }

    /// Every point from the lead to `index` is added.
    pub fn extended_to(&self, index: usize) -> Self {
        let from = self.lead.unwrap_or(index);
        Self::of(self.iter().chain(from.min(index)..=from.max(index)).chain([index]))
    }
}
