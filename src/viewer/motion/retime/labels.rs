//! Carries labels from a rail's old points over to its new ones. A label is a point's id, pin and own keys, from which
//! a game may fire events.

use crate::camera::Extras;
use crate::rail::RailPoint;
use crate::viewer::motion::any_path::AnyPath;

/// The name, the pin and the own keys of one old point.
pub(super) struct Label {
    /// The index of the old point.
    pub index: usize,
    /// The distance of the old point along the path.
    pub distance: f64,
    id: String,
    pinned: bool,
    extras: Extras,
}

impl Label {
    /// The label of point `index`, or `None` if it has no id, pin or own keys. An own key that is repeated within a
    /// hold belongs only to the earliest point that has it, unless this point is pinned.
    pub fn of(path: &AnyPath, index: usize, distance: f64) -> Option<Self> {
        let points = &path.rail()?.points;
        let pinned = points[index].pinned;
        let mut extras = points[index].extras.clone();
        if let Some(first) = path.camera().hold_of(index).filter(|_| !pinned) {
            for earlier in points[first..index].iter() {
                extras.remove_those_of(&earlier.extras);
            }
        }
        let id = points[index].id.clone();
        (!id.is_empty() || pinned || extras != Extras::default()).then_some(Self {
            index,
            distance,
            id,
            pinned,
            extras,
        })
    }

    pub fn put_on(&self, point: &mut RailPoint) {
        point.id.clone_from(&self.id);
        point.pinned = self.pinned;
        point.extras.clone_from(&self.extras);
    }
}

/// A new point's distance along the path, and the index of the old point that it keeps, if any.
pub(super) type Place = (f64, Option<usize>);

/// For each label, the index of the new point that receives it. That is the label's old point if it was kept, or else
/// the nearest new point.
///
/// If the nearest point already has a label from within the distance `crowded`, a free point nearby is used. Returns
/// `None` if a label cannot be placed, which means that more points are needed.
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
