//! Edits of the project's sound, and of the beat that comes from it.

use super::refusal::{Outcome, Refusal};
use super::{Banner, Editor};
use crate::viewer::document::Soundtrack;
use crate::viewer::words::{brief, seconds};

impl Editor {
    /// When the sound moves in time, the beats move with it.
    pub(super) fn set_sound(&mut self, new: Option<Soundtrack>) {
        self.document.change(|work| {
            let settings = &mut work.settings;
            if let Some((old, new)) =
                settings.sound.as_ref().zip(new.as_ref()).filter(|(old, new)| old.start_seconds != new.start_seconds)
            {
                settings.time_grid = settings.time_grid.clone().with_beats_moved(new.start_seconds - old.start_seconds);
            }
            settings.sound = new;
        });
    }

    pub(super) fn find_beat(&mut self) -> Outcome {
        let track = self.document.work().settings.sound.as_ref().filter(|track| track.sound.is_some());
        let time_grid = track.ok_or(Refusal::NoSound)?.on_its_beat(self.document.time_grid()).ok_or(Refusal::NoBeat)?;
        self.messages.say(format!(
            "The tempo is {} beats a minute, from {}. The Timing tab can halve or double it.",
            brief(time_grid.beats_per_minute),
            seconds(time_grid.first_beat_seconds)
        ));
        self.banners.dismiss(Banner::Beat);
        self.document.change(|work| work.settings.time_grid = time_grid);
        Ok(())
    }
}
