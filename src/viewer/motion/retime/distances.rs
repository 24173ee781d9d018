//! A lookup table that converts between a time on a path and the distance travelled by then. The curve is divided into
//! short cells, and a lookup interpolates linearly within one cell.

use crate::camera::CameraPath;
use crate::math::lerp;
use crate::viewer::math::TimeSpan;
use crate::viewer::motion::arc_length;
use crate::viewer::motion::segments::{self, Played};

/// A short stretch of the curve, over which the speed counts as steady.
struct Cell {
    seconds: TimeSpan,
    /// The distances of the cell's two ends from the start of the path, in the file's units.
    distances: [f64; 2],
}

/// The cells of a path, in order. A segment between two points in the same place is left out, whether the camera waits
/// there or drifts.
pub struct DistanceTable(Vec<Cell>);

impl DistanceTable {
    /// Builds the table, or returns `None` if the camera never moves.
    pub fn of(path: &dyn CameraPath) -> Option<Self> {
        let steps = (8192 / path.segment_count()).clamp(1, 1024);
        let mut cells = Vec::new();
        let mut gone = 0.0;
        for Played { segment, until, .. } in segments::travelled(path)
            .filter(|played| played.segment.curve.start != played.segment.curve.end && played.until > 0.0)
        {
            let time = |u: f64| lerp(segment.start_seconds, segment.end_seconds, u);
            for step in 0..steps {
                let ends = [step, step + 1].map(|step| until * (step as f64 / steps as f64));
                let distances = [gone, gone + arc_length::gauss(&segment.curve, ends[0], ends[1])];
                cells.push(Cell { seconds: TimeSpan::new(time(ends[0]), time(ends[1])), distances });
                gone = distances[1];
            }
        }
        (gone > 0.0).then_some(Self(cells))
    }

    pub fn length(&self) -> f64 {
        self.0[self.0.len() - 1].distances[1]
    }

    pub fn distance(&self, time: f64) -> f64 {
        self.convert(time, |cell| (cell.seconds.ends(), cell.distances))
    }

    pub fn time(&self, distance: f64) -> f64 {
        self.convert(distance, |cell| (cell.distances, cell.seconds.ends()))
    }

    fn convert(&self, value: f64, sides: impl Fn(&Cell) -> ([f64; 2], [f64; 2])) -> f64 {
        let (from, to) = sides(&self.0[self.0.partition_point(|cell| sides(cell).0[1] < value).min(self.0.len() - 1)]);
        lerp(
            to[0],
            to[1],
            if from[1] > from[0] { ((value - from[0]) / (from[1] - from[0])).clamp(0.0, 1.0) } else { 0.0 },
        )
    }
}
