//! Carrying the old points' names and own keys, from which a game may fire events, over to new points.

use crate::camera::Extras;
use crate::rail::RailPoint;
use crate::viewer::motion::any_path::AnyPath;

/// The name and the own keys of one old point.
pub(super) struct Label {
    /// Of the old point.
    pub index: usize,
    /// How far along the path that is.
    pub distance: f64,
    id: String,
    extras: Extras,
}

impl Label {
    /// `None` if point `index` has neither. A key that an earlier point of its hold has too is that point's alone.
    pub fn of(path: &AnyPath, index: usize, distance: f64) -> Option<Self> {
        let points = &path.rail()?.points;
        let mut extras = points[index].extras.clone();
        if let Some(first) = path.camera().hold_of(index).filter(|_| !points[index].is_pinned()) {
            for earlier in points[first..index].iter() {
                extras.remove_those_of(&earlier.extras);
            }
        }
        let id = points[index].id.clone();
        (!id.is_empty() || extras != Extras::default()).then_some(Self { index, distance, id, extras })
    }

    pub fn put_on(&self, point: &mut RailPoint) {
        point.id.clone_from(&self.id);
        point.extras.clone_from(&self.extras);
    }
}

/// A new point: how far along the path it is, and the old point that it is, if any.
pub(super) type Place = (f64, Option<usize>);

/// For each label, the index of the place that takes it: its own old point, or else the nearest place.
///
/// Labels that are within `crowded` of their nearest place may move on to the next free one. `None` if any other has
/// to, in which case more places are needed.
pub(super) fn assign(labels: &[Label], places: &[Place], crowded: f64) -> Option<Vec<usize>> {
    let own_place = |label: &Label| {
        let first = places.partition_point(|place| place.0 < label.distance);
        (first..places.len())
            .take_while(|&at| places[at].0 == label.distance)
            .find(|&at| places[at].1 == Some(label.index))
    };
    let mut owners: Vec<Option<f64>> = vec![None; places.len()];
    for label in labels.iter() {
        own_place(label).into_iter().for_each(|at| owners[at] = Some(label.distance));
    }
    let mut place = |label: &Label| {
        let next = places.partition_point(|place| place.0 < label.distance).min(places.len() - 1);
        let apart = |at: &usize| (places[*at].0 - label.distance).abs();
        let nearest = [next.saturating_sub(1), next].into_iter().min_by(|a, b| apart(a).total_cmp(&apart(b)))?;
        let at = match owners[nearest] {
            None => nearest,
            Some(owner) if (owner - label.distance).abs() <= crowded => {
                let onward = (nearest + 1..places.len()).take(3);
                onward.chain((0..nearest).rev().take(3)).find(|&at| owners[at].is_none())?
            }
            Some(_) => return None,
        };
        owners[at] = Some(label.distance);
        Some(at)
    };
    labels.iter().map(|label| own_place(label).or_else(|| place(label))).collect()
}
