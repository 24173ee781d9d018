//! Bakes a sequence into one plain rail.
//!
//! Each take, which is the stretch between two cuts, is baked as a move is. Catmull-Rom takes a point's tangent from
//! its neighbours, so a take would swing toward the other side of its cut. To prevent that, the points on both sides of
//! a cut are written twice. The four points are at four times in a row that a 32-bit clock can have.

use super::SequencePath;
use super::labels::{self, Label};
use crate::camera::CameraPath;
use crate::camera::path::CUT_SECONDS;
use crate::format::MAX_POINTS;
use crate::rail::{Rail, RailConfig, RailPoint};
use crate::viewer::math::{TimeSpan, f32_after, f32_before};
use crate::viewer::motion::moves::Take;

/// To give crowded labels a point each, a take's steps may be as short as this. Shorter ones could be taken for cuts.
const SHORTEST_STEP_SECONDS: f64 = 2.0 * CUT_SECONDS;

pub struct BakedSequence {
    pub rail: Rail,
    /// What became of the names and events that could not be kept as they were.
    pub notes: Vec<String>,
}

/// How many equal steps a take gets. If a count that follows the motion has a point at the exact time of each event,
/// the least such count is used. It is then doubled until each label has a point near its time.
fn step_count(take: &Take<'_>, span: TimeSpan, labels: &[Label<'_>]) -> usize {
    /// Testing how well a count follows the motion is slow, so only this many are tried.
    const MOST_TRIED: usize = 4;
    let counts = take.step_counts();
    let is_exact = |&count: &usize| {
        let step = span.length() / count as f64;
        labels.iter().filter(|label| label.is_event()).all(|label| {
            let steps = (label.time_seconds - span.start) / step;
            (steps - steps.round()).abs() * step < 1e-5
        })
    };
    let fewest = *counts.start();
    let exact = counts.filter(is_exact).take(MOST_TRIED).find(|&count| count == fewest || take.is_followed_by(count));
    let has_room = |count: usize| {
        let times: Vec<_> = span.steps(count as u32).collect();
        labels::places(labels, &times).iter().all(Option::is_some)
    };
    let most = ((span.length() / SHORTEST_STEP_SECONDS) as usize).min(MAX_POINTS - 1);
    let mut count = exact.unwrap_or(fewest);
    while 2 * count <= most && !has_room(count) {
        count *= 2;
    }
    count
}

impl SequencePath {
    /// The start and the end of each take that lasts long enough to be seen. The last is kept in any case.
    fn takes(&self) -> Vec<TimeSpan> {
        let camera: &dyn CameraPath = self;
        let mut takes = Vec::new();
        let mut start = 0.0;
        for segment in
            (0..camera.segment_count()).filter(|&index| camera.is_jump(index)).map(|index| camera.segment(index))
        {
            if segment.start_seconds - start > CUT_SECONDS.max(start * 1e-6) {
                takes.push(TimeSpan::new(start, segment.start_seconds));
            }
            start = segment.end_seconds;
        }
        takes.push(TimeSpan::new(start, camera.duration_seconds()));
        takes
    }

    pub fn baked(&self) -> BakedSequence {
        let pose_at = |time: f64| self.stack.sample(time).view;
        let labels = self.labels();
        let repeated = |point: &RailPoint, time_seconds| RailPoint { time_seconds, ..point.clone() };
        let mut points: Vec<RailPoint> = Vec::new();
        for span @ TimeSpan { start, end } in self.takes() {
            let [first, last] =
                [start, end.next_up()].map(|time| labels.partition_point(|label| label.time_seconds < time));
            let take = Take::new(&pose_at, span);
            let mut own = take.points(step_count(&take, span, &labels[first..last]));
            if let Some(before) = points.last_mut() {
                before.time_seconds = f32_before(f32_before(start));
                let inner = [repeated(before, f32_before(start)), repeated(&own[0], start)];
                points.extend(inner);
                own[0].time_seconds = f32_after(start);
                own.retain(|_| end > f32_after(start) + CUT_SECONDS / 2.0);
            }
            points.extend(own);
        }
        let notes = labels::put_on(&mut points, &labels);
        BakedSequence { rail: Rail::new(RailConfig::new(&self.id), points), notes }
    }
}
