//! Keeps the players' curves, the comparison of their layouts and the difference from another shot up to date, while
//! the window shows them.

use std::time::Duration;

use super::background::Job;
use crate::viewer::editor::{Editor, Latest, MeasuredState};
use crate::viewer::files::formats::conversion::DEFAULT_TOLERANCE_CM;
use crate::viewer::files::{Conversion, Progress};
use crate::viewer::motion::difference::{ComparedShot, Difference};
use crate::viewer::parallel::apart_from_frames;
use crate::viewer::review::comparison::{self, NoComparison, Outcome};
use crate::viewer::review::player_measures::{self, PlayerCurves};

type Running<T> = Option<(MeasuredState, Job<T>)>;

#[derive(Default)]
pub struct Measurer {
    difference: Running<Option<Difference>>,
    curves: Running<PlayerCurves>,
    comparison: Running<Result<Vec<Outcome>, NoComparison>>,
}

impl Measurer {
    /// Starts what is wanted, and waits up to `patience` for it. Returns whether the editor received a new result.
    pub fn follow(&mut self, editor: &mut Editor, patience: Duration) -> bool {
        // A drag would outdate each result before it was done, and needs the processor for its own frames.
        let is_resting = !editor.history.is_in_gesture();
        let [for_curves, for_board, for_difference] =
            [editor.wanted_curves(), editor.wanted_comparison(), editor.wanted_difference()]
                .map(|wanted| wanted.filter(|_| is_resting));
        if for_curves.or(for_board).or(for_difference).is_none() {
            *self = Self::default();
            return false;
        }
        let (screen, screens) = (editor.view.display().screen, editor.compared_screens());
        let [first, second, third] = [(); 3].map(|()| editor.document().timeline().clone());
        let curves = move |_, keeps_going: &(dyn Fn() -> bool + Sync)| {
            player_measures::curves(&first, screen, keeps_going).unwrap_or_default()
        };
        let compare = move |state: MeasuredState, keeps_going: &(dyn Fn() -> bool + Sync)| {
            comparison::compare(&second, &[state.players], &screens, keeps_going)
        };
        let other = editor.other_shot().cloned();
        let difference = move |_, _: &(dyn Fn() -> bool + Sync)| {
            let own = ComparedShot { name: "this shot".to_owned(), ..Conversion::of_timeline(&third)?.into_compared() };
            Some(Difference::between(&own, &other?.shot, DEFAULT_TOLERANCE_CM))
        };
        let measures = &mut editor.measures;
        follow(&mut self.curves, (&mut measures.curves, for_curves), patience, curves, Vec::new())
            | follow(&mut self.difference, (&mut measures.difference, for_difference), patience, difference, None)
            | follow(
                &mut self.comparison,
                (&mut measures.comparison, for_board),
                patience,
                compare,
                Err(NoComparison::Stopped),
            )
    }

    pub fn is_busy(&self) -> bool {
        self.curves.is_some() || self.comparison.is_some() || self.difference.is_some()
    }
}

/// Runs `work` unless `latest` is for the state that is `wanted`. If that fails, the result is `failed`.
fn follow<T: Send + 'static>(
    running: &mut Running<T>,
    (latest, wanted): (&mut Latest<T>, Option<MeasuredState>),
    patience: Duration,
    work: impl FnOnce(MeasuredState, &(dyn Fn() -> bool + Sync)) -> T + Send + 'static,
    failed: T,
) -> bool {
    running.take_if(|(state, _)| Some(*state) != wanted);
    let Some(state) = wanted.filter(|&wanted| latest.as_ref().is_none_or(|own| own.0 != wanted)) else { return false };
    let start =
        || Job::start(move |progress: &Progress| Ok(apart_from_frames(|| work(state, &|| progress.reach(0.0)))));
    let Some(result) = running.get_or_insert_with(|| (state, start())).1.finish(patience) else { return false };
    (*running, *latest) = (None, Some((state, result.unwrap_or(failed))));
    true
}
