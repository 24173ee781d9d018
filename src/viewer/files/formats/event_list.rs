//! What becomes of a shot's events when it is converted: they are listed, or named as lost.

use super::conversion::{Conversion, refusal};
use crate::diagnostic::{Blocked, quoted};
use crate::format::MAX_POINTS;
use crate::rail::Rail;
use crate::viewer::motion::UncheckedPath;
use crate::viewer::motion::events::Event;
use crate::viewer::words::{counted, listed, seconds};

impl Conversion {
    /// Like [`rail`](Self::rail), with a list of all the shot's events.
    pub(super) fn rail_with_events(&self, tolerance: Option<f64>) -> Result<(Rail, Vec<String>), Blocked> {
        let (rail, notes) = self.rail(tolerance)?;
        if self.events.is_empty() && rail.extras.iter().next().is_none() {
            return Ok((rail, notes));
        }
        let listing = self.checked(UncheckedPath::Rail(rail.clone()))?.rail_listing(self.listable_events()?);
        Ok((listing.unwrap_or(rail), notes))
    }

    /// Fails if there are more events than a file may list.
    pub(super) fn listable_events(&self) -> Result<&[Event], Blocked> {
        let cause = || format!("it has over {MAX_POINTS} events, which is the limit; play its loops for fewer laps");
        if self.events.len() <= MAX_POINTS { Ok(&self.events) } else { Err(refusal(&self.origin, cause())) }
    }

    /// A note on the events that a format with no list of them loses. One with `point_labels` keeps those of points.
    pub fn lost_events(&self, point_labels: bool) -> Option<String> {
        let lost: Vec<_> = self.events.iter().filter(|event| !(point_labels && event.is_of_point)).collect();
        let named = lost.iter().map(|event| format!("{} at {}", quoted(&event.name), seconds(event.time_seconds)));
        (!lost.is_empty())
            .then(|| format!("this format has no place for {}: {}", counted(lost.len(), "event"), listed(named)))
    }
}
