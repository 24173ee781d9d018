//! The set of selected points on the active path. One of them, the last to be picked, is called the lead.

use std::sync::Arc;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Selection {
    /// The indices of the points, sorted and without duplicates.
    points: Arc<[usize]>,
    lead: Option<usize>,
}

impl Selection {
    /// Selects `points`. The last of them becomes the lead.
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

    /// The point that was picked last. The inspector shows it, and the gizmo is drawn on it.
    pub fn lead(&self) -> Option<usize> {
        self.lead
    }

    pub fn contains(&self, index: usize) -> bool {
        self.points.binary_search(&index).is_ok()
    }

    /// Iterates over the selected points, with the lead last.
    pub fn iter(&self) -> impl Iterator<Item = usize> {
        self.points.iter().copied().filter(|&index| Some(index) != self.lead).chain(self.lead)
    }

    pub fn toggled(&self, index: usize) -> Self {
        Self::of(self.iter().filter(|&other| other != index).chain((!self.contains(index)).then_some(index)))
    }

    /// Returns this selection with every point from the lead to `index` added.
    pub fn extended_to(&self, index: usize) -> Self {
        let from = self.lead.unwrap_or(index);
        Self::of(self.iter().chain(from.min(index)..=from.max(index)).chain([index]))
    }
}
