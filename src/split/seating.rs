//! Shares the screen among the players who have a viewport, by their weights.
//!
//! A layout is rows of viewports. A row's height is in proportion to the largest weight in it, and a viewport's width
//! to its weight within the row. `FavorLeft` and `FavorRight` are the same with columns in place of rows.

use glam::{DVec2, Vec2Swizzles};

use super::rules::LayoutSettings;
use super::{MAX_PLAYERS, SplitDirection, ThreePlayerLayout, Viewport};

/// The players who have a viewport, in the order of the file. A player's place among them is their seat.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Seating {
    players: [usize; MAX_PLAYERS],
    pub weights: [f64; MAX_PLAYERS],
    count: usize,
}

/// How seats are arranged: in lines, which are rows unless they are columns.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Arrangement {
    /// The seats in each line. A seat that comes twice leaves its second cell empty.
    pub lines: &'static [&'static [usize]],
    pub has_columns: bool,
}

impl LayoutSettings {
    pub(crate) fn arrangement(&self, count: usize) -> Arrangement {
        let rows = |lines| Arrangement { lines, has_columns: false };
        let columns = |lines| Arrangement { lines, has_columns: true };
        match (self.direction.resolve(count).0, count) {
            (_, ..=1) => rows(&[&[0]]),
            (SplitDirection::Horizontal, _) => Arrangement { lines: &ONE_IN_EACH[..count], has_columns: false },
            (_, 2) => rows(&[&[0, 1]]),
            (SplitDirection::Vertical, 3) => rows(&[&[0, 1, 2]]),
            (SplitDirection::Vertical, _) => rows(&[&[0, 1, 2, 3]]),
            (SplitDirection::Grid | SplitDirection::Auto, 3) => match self.three_player_layout {
                ThreePlayerLayout::Grid => rows(&[&[0, 1], &[2, 2]]),
                ThreePlayerLayout::FavorTop => rows(&[&[0], &[1, 2]]),
                ThreePlayerLayout::FavorBottom => rows(&[&[0, 1], &[2]]),
                ThreePlayerLayout::FavorLeft => columns(&[&[0], &[1, 2]]),
                ThreePlayerLayout::FavorRight => columns(&[&[0, 1], &[2]]),
            },
            (SplitDirection::Grid | SplitDirection::Auto, _) => rows(&[&[0, 1], &[2, 3]]),
        }
    }
}

const ONE_IN_EACH: &[&[usize]] = &[&[0], &[1], &[2], &[3]];

impl Seating {
    /// Seats the first four of `players`, each of whom is an index in the split's list with a weight above 0.
    pub fn of(players: impl IntoIterator<Item = (usize, f64)>) -> Self {
        let mut seating = Self::default();
        for (seat, (player, weight)) in players.into_iter().take(MAX_PLAYERS).enumerate() {
            (seating.players[seat], seating.weights[seat], seating.count) = (player, weight, seat + 1);
        }
        seating
    }

    pub fn players(&self) -> &[usize] {
        &self.players[..self.count]
    }

    pub fn seat_of(&self, player: usize) -> Option<usize> {
        self.players().iter().position(|&own| own == player)
    }

    /// The part of the screen that `seat` gets, before any padding.
    pub fn cell(&self, seat: usize, arrangement: Arrangement) -> Viewport {
        let largest = |line: &&[usize]| line.iter().map(|&seat| self.weights[seat]).fold(0.0, f64::max);
        let lines = arrangement.lines;
        let line = lines.iter().position(|line| line.contains(&seat)).unwrap_or(0);
        let place = lines[line].iter().position(|&own| own == seat).unwrap_or(0);
        let [top, bottom] = edges(lines.iter().map(largest), line);
        let [left, right] = edges(lines[line].iter().map(|&seat| self.weights[seat]), place);
        let [min, max] = [DVec2::new(left, top), DVec2::new(right, bottom)];
        if arrangement.has_columns { Viewport { min: min.yx(), max: max.yx() } } else { Viewport { min, max } }
    }
}

/// Where the part at `index` starts and ends, when the length 1 is shared in proportion to `weights`. Neighbours get
/// the very same number for their common edge.
fn edges(weights: impl Iterator<Item = f64> + Clone, index: usize) -> [f64; 2] {
    let sum_of = |count: usize| weights.clone().take(count).fold(0.0, |sum, weight| sum + weight);
    [index, index + 1].map(|count| sum_of(count) / sum_of(usize::MAX))
}
