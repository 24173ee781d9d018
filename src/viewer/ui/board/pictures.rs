//! The board's live pictures, of which there is one for each layout on each screen.
//!
//! A software adapter cannot draw them all in one frame. So each frame draws as many as it has time for, all of one
//! time of the playhead, and they are shown together once the last is done.

use std::time::{Duration, Instant};

use egui::{Context, TextureHandle};

use crate::split::Screen;
use crate::viewer::draw::frame::{Frame, FrameSource};
use crate::viewer::draw::render::Picture;
use crate::viewer::editor::{Editor, MeasuredState};
use crate::viewer::math::TimelineTime;
use crate::viewer::review::comparison::{Candidate, candidates};
use crate::viewer::ui::small_picture;

/// A frame draws no further picture once this time has passed.
const TIME_FOR_EACH_FRAME: Duration = Duration::from_millis(30);

/// All that a set of pictures depends on.
#[derive(Clone, PartialEq)]
struct Basis {
    state: MeasuredState,
    time: TimelineTime,
    /// Each screen, and the size of its pictures in pixels.
    columns: Vec<(Screen, Screen)>,
}

#[derive(Default)]
pub struct Pictures {
    /// Each screen, and the size that the board now wants for its pictures.
    pub columns: Vec<(Screen, Screen)>,
    candidates: Option<(MeasuredState, Vec<Candidate>)>,
    /// The set that is shown, and the one that is being drawn. Each goes row by row.
    shown: Option<(Basis, Vec<TextureHandle>)>,
    next: Option<(Basis, Vec<TextureHandle>)>,
}

impl Pictures {
    /// The picture of the layout in `row` for `players` on `screen`, if one has been drawn.
    pub fn get(&self, players: usize, row: usize, screen: Screen) -> Option<&TextureHandle> {
        let mut sets = self.shown.iter().chain(&self.next).filter(|(basis, _)| basis.state.players == players);
        sets.find_map(|(basis, textures)| {
            textures.get(row * basis.columns.len() + basis.columns.iter().position(|own| own.0 == screen)?)
        })
    }

    /// Has the next few pictures drawn by `draw`, and returns whether any was missing or out of date.
    pub fn refresh(
        &mut self,
        context: &Context,
        editor: &Editor,
        mut draw: impl FnMut(&Frame) -> Option<Picture>,
    ) -> bool {
        let Some(state) = editor.wanted_comparison().filter(|_| !self.columns.is_empty()) else {
            *self = Self::default();
            return false;
        };
        let wanted = Basis { state, time: editor.playhead().time, columns: self.columns.clone() };
        if self.shown.as_ref().is_some_and(|(basis, _)| *basis == wanted) {
            return false;
        }
        self.next.take_if(|(basis, _)| (basis.state, &basis.columns) != (state, &wanted.columns));
        self.candidates.take_if(|own| own.0 != state);
        let make = || (state, candidates(editor.document().timeline(), &[state.players], &editor.compared_screens()));
        let (_, candidates) = self.candidates.get_or_insert_with(make);
        let (basis, textures) = self.next.get_or_insert((wanted, Vec::new()));
        let cells = candidates.iter().flat_map(|own| basis.columns.iter().map(move |&column| (own, column)));
        let started = Instant::now();
        for (candidate, (screen, size)) in cells.skip(textures.len()) {
            if started.elapsed() > TIME_FOR_EACH_FRAME {
                return true;
            }
            let source = FrameSource::of_layout(editor.document(), &candidate.timeline, basis.time, screen, size);
            let Some(picture) = draw(&Frame::new(&source, 1.0)) else { return false };
            textures.push(small_picture::upload(context, &picture));
        }
        self.shown = self.next.take();
        true
    }
}
