//! Works out when a sequence plays the events of its clips' paths.

use super::SequencePath;
use crate::format::MAX_POINTS;
use crate::viewer::math::rounded;
use crate::viewer::motion::AnyPath;
use crate::viewer::motion::events::Event;

impl SequencePath {
    /// Each event that is passed while its clip wins, in every lap. There is at most one more than a rail has room for.
    pub fn events(&self) -> Vec<Event> {
        let mut of_paths: Vec<(&AnyPath, Vec<Event>)> = Vec::new();
        let mut events = Vec::new();
        for stretch in self.stretches() {
            let path = stretch.clip.path;
            let known = of_paths.iter().position(|(known, _)| known.is_copy_of(path)).unwrap_or_else(|| {
                of_paths.push((path, path.events()));
                of_paths.len() - 1
            });
            let own = &of_paths[known].1;
            let passes = stretch.passes(own.iter().map(|event| event.time_seconds).collect());
            let played =
                passes.map(|pass| Event { time_seconds: rounded(pass.time_seconds, 9), ..own[pass.index].clone() });
            events.extend(played.take(MAX_POINTS + 1 - events.len()));
        }
        events
    }
}
