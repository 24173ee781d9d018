//! The curve that a move's camera follows through space. It depends on the keys' locations alone.
//!
//! It is a cubic spline, so its curvature is continuous. Each piece gets a width of the square root of its chord, which
//! is known as centripetal spacing, and keeps close keys beside far ones from making a loop. Where the path turns right
//! back on itself no smooth curve makes sense, so the spline is broken there, and the camera has to stop.
//!
//! The timing needs the place at a given distance along the curve. Each piece is cut into cells, whose lengths are
//! measured once. A [`Spline`] then leads from distance back to the curve's own parameter.

use glam::DVec3;

use super::spline::{Piece, STEEPEST, Spline, sides, spline_slopes};
use crate::math::Cubic;
use crate::viewer::math::degrees_between;
use crate::viewer::motion::arc_length;

/// Two locations that are this near, in centimetres, are one place.
pub const SAME_PLACE_CM: f64 = 0.01;
/// The path turns back at a key where its direction changes by more than this.
pub const REVERSAL_DEGREES: f64 = 172.0;
const CELLS: u32 = 24;

#[derive(Clone, Debug)]
pub struct PlaceCurve {
    start: DVec3,
    pieces: Vec<Cubic>,
    /// From a distance along the curve to the index of a piece plus the parameter within it.
    parameter: Spline,
}

/// Where one of the locations lies on the curve.
#[derive(Clone, Copy, Debug)]
pub struct Waypoint {
    pub distance: f64,
    /// The angle between the chords on its two sides.
    pub turn_degrees: f64,
}

impl PlaceCurve {
    /// The curve through `locations`, of which there is at least one, and where each of them lies on it.
    pub fn through(locations: &[DVec3], is_closed: bool) -> (Self, Vec<Waypoint>) {
        let mut places = vec![locations[0]];
        let mut place_of = |&location: &DVec3| {
            if places[places.len() - 1].distance(location) > SAME_PLACE_CM {
                places.push(location);
            }
            places.len() - 1
        };
        let indices: Vec<_> = locations.iter().map(&mut place_of).collect();

        let piece = |[from, to]: &[DVec3; 2]| {
            let width = from.distance(*to).sqrt();
            Piece { width, mean_rate: (to - from) / width }
        };
        let chords: Vec<_> = places.array_windows().map(piece).collect();
        let turn = |place: usize| match sides(place, chords.len(), is_closed) {
            [Some(before), Some(after)] => degrees_between(chords[before].mean_rate, chords[after].mean_rate),
            _ => 0.0,
        };
        let turns: Vec<_> = (0..places.len()).map(turn).collect();
        let slopes = spline_slopes(&chords, is_closed, |place| turns[place] <= REVERSAL_DEGREES, |_, slope| slope);
        let cubic = |index: usize| {
            let [leaving, arriving] = slopes[index].map(|slope| slope * chords[index].width);
            Cubic::hermite(places[index], places[index + 1], leaving, arriving)
        };
        let pieces: Vec<_> = (0..chords.len()).map(cubic).collect();

        let (parameter, distances) = measure(&pieces);
        let waypoint = |&place: &usize| Waypoint { distance: distances[place], turn_degrees: turns[place] };
        (Self { start: locations[0], pieces, parameter }, indices.iter().map(waypoint).collect())
    }

    /// The location at `distance`, and a direction of travel there, of any length.
    pub fn at(&self, distance: f64) -> (DVec3, DVec3) {
        let Some(last) = self.pieces.len().checked_sub(1) else { return (self.start, DVec3::X) };
        let parameter = self.parameter.at(distance);
        let index = (parameter as usize).min(last);
        let u = parameter - index as f64;
        (self.pieces[index].value(u), self.pieces[index].derivative(u))
    }
}

/// The channel from distance to parameter, and the distance at each end of each piece.
fn measure(pieces: &[Cubic]) -> (Spline, Vec<f64>) {
    let mut parameter = Spline::starting_at(0.0, 0.0);
    let mut distances = vec![0.0];
    let mut gone = 0.0;
    for (index, piece) in pieces.iter().enumerate() {
        for cell in 0..CELLS {
            let ends = [cell, cell + 1].map(|cell| f64::from(cell) / f64::from(CELLS));
            let length = arc_length::gauss(piece, ends[0], ends[1]).max(f64::MIN_POSITIVE);
            let steepest = STEEPEST * (ends[1] - ends[0]) / length;
            gone += length;
            let slopes = ends.map(|u| piece.derivative(u).length().recip().min(steepest));
            parameter.push(gone, index as f64 + ends[1], slopes);
        }
        distances.push(gone);
    }
    (parameter, distances)
}
