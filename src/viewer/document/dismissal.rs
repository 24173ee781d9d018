//! The ids of findings, and the dismissals by which a project remembers which of them are meant.

use glam::DVec3;

use crate::camera::{Extras, Space};

/// Identifies a finding by its code, point and player instead of its time, so that it is still recognised after an
/// edit.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct FindingId {
    pub code: String,
    /// The name of the point at or before the finding. It is empty for a finding about the split itself.
    pub point: String,
    /// The player that the finding is about. It is empty for a finding about the path itself.
    pub player: String,
    /// The subject that the finding is about, or an empty string.
    pub subject: String,
    /// The id of the clip that the finding is in, or an empty string.
    pub clip: String,
    /// The ids of the HUD's elements that the finding is about, with ` and ` between two, or an empty string.
    pub element: String,
    /// How many earlier findings have all of those the same.
    pub nth: usize,
}

/// A finding as it was when the user dismissed it. What a file does not say of it is `None`, and matches anything.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Dismissal {
    pub id: FindingId,
    /// Where a crossing was, in a rail's axes and whole centimetres. Other findings have `None`.
    pub place: Option<[i32; 3]>,
    /// The name of its mesh, which is empty if it named none.
    pub mesh: Option<String>,
    /// How long it lasted.
    pub seconds: Option<f64>,
    pub extras: Extras,
}

impl Dismissal {
    /// A crossing within this many metres of a dismissed crossing counts as the same one.
    const SAME_PLACE_METRES: f64 = 0.15;

    /// Whether it was made for the finding `id`, which is at `place` in the world and may have changed since.
    pub fn is_of(&self, id: &FindingId, place: DVec3) -> bool {
        let Some(own) = self.place else {
            // What was dismissed on a path alone stays dismissed in each of its clips.
            let clip = if self.id.clip.is_empty() { &self.id.clip } else { &id.clip };
            return self.id == FindingId { clip: clip.clone(), ..id.clone() };
        };
        (&self.id.code, &self.id.player) == (&id.code, &id.player)
            && Space::Unreal.position_to_world(own.map(f64::from).into()).distance(place) <= Self::SAME_PLACE_METRES
    }

    /// Whether it still holds for its finding, now that this is about `mesh` and lasts for `seconds`.
    pub fn allows(&self, mesh: Option<&str>, seconds: Option<f64>) -> bool {
        self.mesh.as_ref().is_none_or(|own| own == mesh.unwrap_or_default())
            && self.seconds.zip(seconds).is_none_or(|(then, now)| now <= 2.0 * then)
    }
}
