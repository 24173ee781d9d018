//! Finds the amounts of the mistakes that bring a model nearest to a copy's rows.

use glam::{DMat3, DVec3};

use super::Distances;
use super::model::Model;
use crate::viewer::motion::sampled_path::Keyframe;

/// A fit looks at no more rows than this.
const MOST_ROWS: usize = 240;
/// How late or early a copy may be, in seconds, and how many times as fast or as slow.
const MOST_SECONDS: f64 = 4.0;
const MOST_RATE: f64 = 4.0;

pub struct Fitter<'a> {
    rows: Vec<&'a Keyframe>,
    limits: Distances,
}

/// The value from −`most` to `most` at which `cost` is least. The first steps lie closer together near 0, since small
/// mistakes are the usual ones. The best step is then narrowed down by thirds.
fn least_at(most: f64, cost: impl Fn(f64) -> f64) -> f64 {
    const STEPS: i32 = 60;
    let value_of = |step: i32| most * f64::from(step * step.abs()) / f64::from(STEPS * STEPS);
    let costs = (-STEPS..=STEPS).map(|step| (cost(value_of(step)), step));
    let best = costs.min_by(|a, b| a.0.total_cmp(&b.0).then(a.1.abs().cmp(&b.1.abs()))).map_or(0, |own| own.1);
    let [mut low, mut high] = [best - 1, best + 1].map(value_of);
    for _ in 0..30 {
        let third = (high - low) / 3.0;
        if cost(low + third) < cost(high - third) { high -= third } else { low += third }
    }
    low.midpoint(high)
}

impl<'a> Fitter<'a> {
    pub fn new(rows: &'a [Keyframe], limits: Distances) -> Self {
        Self { rows: rows.iter().step_by(rows.len().div_ceil(MOST_ROWS).max(1)).collect(), limits }
    }

    /// The sum of the distances in multiples of their limits. Unlike their squares, it is hardly swayed by the few rows
    /// that are on the wrong side of a cut.
    fn cost(&self, model: &Model<'_>) -> f64 {
        let of_row = |row: &&Keyframe| {
            model.distances_from(row).into_iter().zip(self.limits).map(|(own, limit)| own / limit).sum::<f64>()
        };
        self.rows.iter().map(of_row).sum()
    }

    pub fn with_best_delay<'m>(&self, model: &Model<'m>) -> Model<'m> {
        let delayed = |seconds: f64| Model { late_seconds: model.late_seconds + seconds, ..model.clone() };
        delayed(least_at(MOST_SECONDS, |seconds| self.cost(&delayed(seconds))))
    }

    /// What the model shows at `pivot_seconds` stays.
    pub fn with_best_rate<'m>(&self, model: &Model<'m>, pivot_seconds: f64) -> Model<'m> {
        let faster = |power: f64| Model {
            rate: model.rate * power.exp(),
            late_seconds: pivot_seconds - (pivot_seconds - model.late_seconds) / power.exp(),
            ..model.clone()
        };
        faster(least_at(MOST_RATE.ln(), |power| self.cost(&faster(power))))
    }

    /// Fits the two in turn. About the middle of the rows, a change of one hardly calls for a change of the other.
    pub fn with_best_rate_and_delay<'m>(&self, model: &Model<'m>) -> Model<'m> {
        let middle = self.rows[self.rows.len() / 2].time_seconds;
        (0..4).fold(self.with_best_rate(model, 0.0), |model, _| {
            self.with_best_rate(&self.with_best_delay(&model), middle)
        })
    }

    /// The scale at which it is as far from the origin as the rows are, whatever their axes.
    pub fn with_best_scale<'m>(&self, model: &Model<'m>) -> Option<Model<'m>> {
        let of_rows: f64 = self.rows.iter().map(|row| row.view.location.length()).sum();
        let of_model: f64 = self.rows.iter().map(|row| model.location_at(row.time_seconds).length()).sum();
        Some(of_rows / of_model)
            .filter(|factor| factor.is_normal())
            .map(|factor| Model { scale: model.scale * factor, ..model.clone() })
    }

    /// Tries each way to swap and mirror the axes. Of those that do equally well, the one that changes least is taken.
    pub fn with_best_axes<'m>(&self, model: &Model<'m>) -> Model<'m> {
        let orders = [[0, 1, 2], [0, 2, 1], [1, 0, 2], [2, 1, 0], [1, 2, 0], [2, 0, 1]];
        let matrices = [0, 1, 2, 4, 3, 5, 6, 7].into_iter().flat_map(|mirrored: u8| {
            orders.map(|order| {
                let [x, y, z] =
                    [0, 1, 2].map(|axis| DVec3::AXES[order[axis]] * if mirrored >> axis & 1 == 1 { -1.0 } else { 1.0 });
                DMat3::from_cols(x, y, z)
            })
        });
        let all = matrices
            .flat_map(|axes| [false, true].map(|turns_with_axes| Model { axes, turns_with_axes, ..model.clone() }));
        let better = |best: (f64, Model<'m>), next: (f64, Model<'m>)| if next.0 < best.0 - 1e-6 { next } else { best };
        all.map(|own| (self.cost(&own), own)).fold((self.cost(model), model.clone()), better).1
    }
}
