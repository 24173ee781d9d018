//! Pastes a whole array of points.

use std::collections::HashMap;

use super::Editor;
use super::refusal::{Outcome, Refusal};
use super::selection::Selection;
use crate::camera::Extras;
use crate::rail::{Rail, RailConfig, RailPoint};
use crate::viewer::document::Opened;
use crate::viewer::motion::{AnyPath, UncheckedPath, follow_end, last_time};
use crate::viewer::words::{counted, numbered};

impl Editor {
    /// Replaces the points of the active rail, and keeps its settings. Nothing is replaced in a move, a `.SPL` or a
    /// rail with pins, so there the points become a new rail.
    pub(super) fn paste_points(&mut self, mut points: Vec<RailPoint>) -> Outcome {
        let count = counted(points.len(), "point");
        let plain = self.document.any_path().and_then(AnyPath::rail).filter(|rail| rail.authored.is_none());
        if let Some(old) = plain.filter(|rail| !rail.points.iter().any(RailPoint::is_pinned)) {
            // Unreal drops the keys that its own points lack, so each point gets back those of its namesake.
            let named = old.points.iter().filter(|point| !point.id.is_empty());
            let mut own_keys: HashMap<_, _> = named.map(|point| (&point.id, &point.extras)).collect();
            for point in points.iter_mut().filter(|point| point.extras == Extras::default()) {
                point.extras = own_keys.remove(&point.id).cloned().unwrap_or_default();
            }
            let mut rail = Rail { extras: old.extras.clone(), ..Rail::new(old.config.clone(), points) };
            if rail.points.len() < 2 {
                return Err(Refusal::TooFewPasted);
            }
            follow_end(&mut rail, last_time(old));
            self.replace_path(UncheckedPath::Rail(rail))?;
            self.messages.say(format!("Pasted {count} in place of the rail's own."));
        } else {
            let is_free = |id: &String| self.document.paths().iter().all(|path| path.name != format!("{id}.rail.json"));
            let id = numbered("pasted").find(is_free).unwrap_or_default();
            let path = AnyPath::new(UncheckedPath::Rail(Rail::new(RailConfig::new(&id), points)), 1.0)?;
            self.document
                .change_with_active(|work, active| active.add(work, Opened::fresh(path, &format!("{id}.rail.json"))));
            self.messages.say(format!("Pasted {count} as a new rail."));
        }
        self.selection = Selection::default();
        Ok(())
    }
}
