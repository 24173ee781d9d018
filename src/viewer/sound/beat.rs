//! Finds a steady beat among a sound's onsets.
//!
//! 1. The onsets are compared with themselves at each delay. A tempo scores by how alike they are after one, two and
//!    four of its beats, and usual tempos are favoured. That gives a few likely tempos, to within a percent or so.
//! 2. The onsets are folded: each is put at its place within the beat. At exactly the right tempo they pile up at one
//!    place throughout the piece, so the tempo with the highest pile is taken. The beat falls on that pile, or on
//!    one that is at least half as high and has louder notes.
//! 3. If the pile is no higher than chance would make it, there is no beat.
//! 4. The tempo is halved if every other beat is empty, and doubled if there is as much between the beats as on them.
//!    Where that would be too fast, and the two are about as loud, the music's first note decides which is the beat.

use super::onsets::Onsets;
use crate::viewer::math::rounded;

/// Only this much of a sound's start is listened to.
pub const HEARD_SECONDS: f64 = 360.0;
/// In beats a minute.
const TEMPOS: [f64; 2] = [50.0, 200.0];
const USUAL_TEMPO: f64 = 120.0;
/// A note within this many seconds of a beat is on it.
const ON_BEAT_SECONDS: f64 = 0.02;
/// A note's flux is at least this share of the sound's loudness. The ripple of a held note is less.
const LEAST_NOTE: f32 = 0.1;
const FEWEST_BEATS: f64 = 5.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Beat {
    pub beats_per_minute: f64,
    /// The first beat of the music, in the sound's own time.
    pub first_seconds: f64,
}

#[derive(Clone, Copy)]
struct Note {
    seconds: f64,
    /// How sharply it begins, which is its flux.
    strength: f64,
    /// How loud the sound gets just after that.
    amplitude: f64,
}

/// Beats at `phase`, and at each `period` before and after it. Both are in seconds.
#[derive(Clone, Copy)]
struct Grid {
    period: f64,
    phase: f64,
}

impl Grid {
    /// The number of the beat that is nearest to `note`, and how many seconds after it the note comes.
    fn nearest(self, note: &Note) -> (f64, f64) {
        let beat = ((note.seconds - self.phase) / self.period).round();
        (beat, note.seconds - self.phase - beat * self.period)
    }

    fn notes_on(self, notes: &[Note]) -> impl Iterator<Item = &Note> + Clone {
        notes.iter().filter(move |note| self.nearest(note).1.abs() <= ON_BEAT_SECONDS)
    }

    fn strength(self, notes: &[Note]) -> f64 {
        self.notes_on(notes).map(|note| note.strength).sum()
    }

    fn accent(self, notes: &[Note]) -> f64 {
        accent(self.strength(notes), self.notes_on(notes).map(|note| note.strength * note.amplitude).sum())
    }

    fn shifted(self, beats: f64) -> Self {
        Self { phase: self.phase + beats * self.period, ..self }
    }

    /// The grid that fits the notes on this one best, by least squares.
    fn fitted(self, notes: &[Note]) -> Self {
        let mean = |value: &dyn Fn((f64, f64)) -> f64| {
            self.notes_on(notes).map(|note| note.strength * value(self.nearest(note))).sum::<f64>()
                / self.strength(notes)
        };
        let [middle, lateness] = [mean(&|(beat, _)| beat), mean(&|(_, late)| late)];
        let drift = mean(&|(beat, late)| (beat - middle) * late) / mean(&|(beat, _)| (beat - middle).powi(2));
        if drift.is_finite() {
            Self { period: self.period + drift, phase: self.phase + lateness - drift * middle }
        } else {
            self
        }
    }
}

pub fn find(onsets: &Onsets) -> Option<Beat> {
    let notes = notes(onsets);
    let seconds = notes.last()?.seconds - notes[0].seconds;
    let exact = rough_periods(&notes, seconds).into_iter().filter_map(|rough| exact_period(&notes, rough, seconds));
    // A slower tempo has fewer beats, so the piles are compared by what they hold for each beat.
    let (_, period) = exact.max_by(|a, b| (a.0 * a.1).total_cmp(&(b.0 * b.1)))?;
    let grid = on_the_accent(&notes, period)?.fitted(&notes).fitted(&notes);
    is_beyond_chance(grid, &notes).then_some(())?;

    let grid = in_its_octave(grid, &notes);
    let on_beat = grid.notes_on(&notes);
    let mean = grid.strength(&notes) / on_beat.clone().count() as f64;
    let (first, _) = grid.nearest(on_beat.clone().find(|note| note.strength > mean / 4.0)?);
    Some(Beat {
        beats_per_minute: rounded(60.0 / grid.period, 3),
        first_seconds: rounded((onsets.silent_seconds + grid.shifted(first).phase).max(0.0), 3),
    })
}

/// The peaks of the flux.
fn notes(onsets: &Onsets) -> Vec<Note> {
    let flux = &onsets.strengths;
    let reach = (0.03 / onsets.step_seconds).ceil() as usize;
    let around = |index: usize, reach: usize| &flux[index.saturating_sub(reach)..(index + reach + 1).min(flux.len())];
    let note = |index: usize| {
        let is_peak =
            flux[index] > LEAST_NOTE * onsets.loudness && around(index, reach).iter().all(|&near| near <= flux[index]);
        let background = is_peak.then(|| around(index, 4 * reach))?;
        let background = background.iter().sum::<f32>() / background.len() as f32;
        // A note that begins between two windows is shared by them, so its neighbours count too.
        let [before, own, after] = [index.wrapping_sub(1), index, index + 1]
            .map(|near| flux.get(near).map_or(0.0, |flux| f64::from(flux - background).max(0.0)));
        let strength = before + own + after;
        (own > 0.0).then(|| Note {
            seconds: onsets.seconds(index as f64 + (after - before) / strength),
            strength,
            amplitude: onsets.amplitudes[index..].iter().take(reach).copied().fold(0.0, f32::max).into(),
        })
    };
    (0..flux.len()).filter_map(note).collect()
}

/// The few likeliest lengths of a beat, from the delays between pairs of notes. None is half or twice another.
fn rough_periods(notes: &[Note], seconds: f64) -> Vec<f64> {
    const STEP_SECONDS: f64 = 0.004;
    let mut likeness = vec![0.0; (4.1 * 60.0 / TEMPOS[0] / STEP_SECONDS) as usize];
    for (index, note) in notes.iter().enumerate() {
        for later in &notes[index + 1..] {
            let Some(sum) = likeness.get_mut(((later.seconds - note.seconds) / STEP_SECONDS).round() as usize) else {
                break;
            };
            *sum += note.strength * later.strength;
        }
    }
    let after = |delay: f64| {
        let nearby = |step: usize| likeness[step] * (1.0 - (step as f64 - delay / STEP_SECONDS).abs() / 5.0).max(0.0);
        let middle = (delay / STEP_SECONDS) as usize;
        (middle - 5..=middle + 5).map(nearby).sum::<f64>()
    };
    let score = |period: f64| {
        let octaves_off = (60.0 / period / USUAL_TEMPO).log2();
        (0.5 * after(period / 2.0) + after(period) + after(2.0 * period) + after(4.0 * period))
            * (-0.6 * octaves_off.powi(2)).exp()
    };
    let periods = std::iter::successors(Some(60.0 / TEMPOS[1]), |period| Some(period * 1.001));
    let periods =
        periods.take_while(|&period| period <= 60.0 / TEMPOS[0] && period * (FEWEST_BEATS - 1.0) <= seconds * 1.01);
    let mut scored: Vec<_> = periods.map(|period| (score(period), period)).collect();
    scored.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut likeliest: Vec<f64> = Vec::new();
    for &(_, period) in scored.iter().take_while(|(score, _)| *score > 0.7 * scored[0].0) {
        let is_new = |known: &f64| (0.05..0.95).contains(&(period / known).log2().rem_euclid(1.0));
        if likeliest.len() < 3 && likeliest.iter().all(is_new) {
            likeliest.push(period);
        }
    }
    likeliest
}

/// The period near `rough` at which the notes pile up highest, after the height of that pile.
fn exact_period(notes: &[Note], rough: f64, seconds: f64) -> Option<(f64, f64)> {
    // Each step moves the last beat by a quarter of the slack that a note has.
    let steps = (0.015 * seconds / (ON_BEAT_SECONDS / 4.0)).ceil();
    let periods = (-steps as i32..=steps as i32).map(|step| rough * (1.0 + 0.015 * f64::from(step) / steps));
    let highest = |period| (piles(notes, period, |note| note.strength).into_iter().fold(0.0, f64::max), period);
    periods.map(highest).max_by(|a, b| a.0.total_cmp(&b.0))
}

/// Folds the notes by `period`, and returns the sum of their weights at each of many evenly spaced places in the beat.
/// A note counts for less the further it is from a place, so no sum jumps when the notes move a little.
fn piles(notes: &[Note], period: f64, weight: impl Fn(&Note) -> f64) -> Vec<f64> {
    const REACH: usize = 5;
    let count = (period / ON_BEAT_SECONDS * REACH as f64).round() as usize;
    let mut sums = vec![0.0; count];
    for note in notes {
        let place = (note.seconds / period + 1.0) * count as f64;
        sums[place as usize % count] += weight(note) * (1.0 - place.fract());
        sums[(place as usize + 1) % count] += weight(note) * place.fract();
    }
    let pile = |place: usize| {
        let share = |nth: usize| sums[(place + count + nth - REACH) % count] * (REACH - nth.abs_diff(REACH)) as f64;
        (1..2 * REACH).map(share).sum()
    };
    (0..count).map(pile).collect()
}

/// How much a group of notes stands out, from the sum of their strengths and the sum of each strength times its
/// amplitude.
///
/// Strength alone is a poor guide. It grows only with the root of the amplitude, and a note that begins while another
/// still rings has less of it. So a soft kick just before a loud one is the stronger of the two.
fn accent(strength: f64, weighted_amplitude: f64) -> f64 {
    strength * (weighted_amplitude / strength).powi(3)
}

/// The grid of `period` whose beats are at the most accented of the high piles.
fn on_the_accent(notes: &[Note], period: f64) -> Option<Grid> {
    let heights = piles(notes, period, |note| note.strength);
    let amplitudes = piles(notes, period, |note| note.strength * note.amplitude);
    let highest = heights.iter().copied().fold(0.0, f64::max);
    let score = |place: usize| accent(heights[place], amplitudes[place]);
    let rivals = (0..heights.len()).filter(|&place| heights[place] > highest / 2.0);
    let place = rivals.max_by(|&a, &b| score(a).total_cmp(&score(b)))?;
    Some(Grid { period, phase: period * place as f64 / heights.len() as f64 })
}

/// Whether the notes keep to the beats, or to their halves or quarters, far more than notes at random times would.
fn is_beyond_chance(grid: Grid, notes: &[Note]) -> bool {
    let total: f64 = notes.iter().map(|note| note.strength).sum();
    let squares: f64 = notes.iter().map(|note| note.strength.powi(2)).sum();
    let stands_out = |parts: f64| {
        let finer = Grid { period: grid.period / parts, ..grid };
        let chance = 2.0 * ON_BEAT_SECONDS / finer.period;
        let excess = finer.strength(notes) - chance * total;
        excess > 5.5 * (squares * chance * (1.0 - chance)).sqrt() && excess > 0.12 * total
    };
    grid.notes_on(notes).count() as f64 >= FEWEST_BEATS && [1.0, 2.0, 4.0].into_iter().any(stands_out)
}

fn in_its_octave(grid: Grid, notes: &[Note]) -> Grid {
    let tempo = 60.0 / grid.period;
    let slower = Grid { period: 2.0 * grid.period, ..grid };
    let mut halves = [slower, slower.shifted(0.5)].map(|half| (half.strength(notes), half));
    halves.sort_by(|a, b| a.0.total_cmp(&b.0));
    let [(weak, _), (strong, slower)] = halves;
    let between = grid.shifted(0.5);
    let share_between = between.strength(notes) / grid.strength(notes);
    if weak < 0.35 * strong && tempo / 2.0 >= TEMPOS[0] {
        slower
    } else if share_between > 0.75 && 2.0 * tempo <= TEMPOS[1] {
        Grid { period: grid.period / 2.0, ..grid }
    } else if share_between > 0.6
        && between.accent(notes) > 0.5 * grid.accent(notes)
        && between.strength(&notes[..1]) > 0.0
    {
        between
    } else {
        grid
    }
}
