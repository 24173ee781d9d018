//! Bakes a sequence into one plain rail.
//!
//! Each take, which is the stretch between two cuts, is baked as a move is. Catmull-Rom takes a point's tangent from
//! its neighbours, so a take would swing toward the other side of its cut. To prevent that, the points on both sides of
//! a cut are written twice. The four points are at four times in a row that a 32-bit clock can have.

use super::SequencePath;
use crate::camera::path::CUT_SECONDS;
use crate::camera::{CameraPath, Extras};
use crate::rail::{PINNED, Rail, RailConfig, RailPoint};
use crate::viewer::math::{f32_before, shortest_f32};
use crate::viewer::motion::moves::{Label, MovePose, bake_motion};

/// A FOV that changes by more degrees than this within an instant makes a cut, even if the camera stays.
const FOV_JUMP: f64 = 0.05;

impl SequencePath {
    /// The start and the end of each take that lasts long enough to be seen. The last is kept in any case.
    fn takes(&self) -> Vec<[f64; 2]> {
        let camera: &dyn CameraPath = self;
        let mut takes = Vec::new();
        let mut start = 0.0;
        for (index, segment) in (0..camera.segment_count()).map(|index| (index, camera.segment(index))) {
            let zoom = || camera.sample(segment.end_seconds).fov - camera.sample(segment.start_seconds).fov;
            if segment.seconds() < CUT_SECONDS
                && (camera.is_cut(index) || zoom().abs() > FOV_JUMP + 100.0 * segment.seconds())
            {
                if segment.start_seconds - start > CUT_SECONDS.max(start * 1e-6) {
                    takes.push([start, segment.start_seconds]);
                }
                start = segment.end_seconds;
            }
        }
        takes.push([start, camera.duration_seconds()]);
        takes
    }

    /// The names and the game's own keys of the points that are passed while their clip wins. A loop gives those of one
    /// lap.
    fn labels(&self) -> Vec<Label> {
        let mut labels = Vec::new();
        for (reign, clip) in self.reigns().filter_map(|reign| Some((reign, reign.clip?))) {
            let [start, end] = [reign.seconds[0].max(clip.timing.start_seconds), reign.seconds[1]];
            let camera = clip.path.camera();
            let from =
                if camera.is_looping() { clip.path_seconds(start) } else { clip.timing.clock().path_seconds(start) };
            let is_last = end == self.duration_seconds();
            for point in clip.path.rail().into_iter().flat_map(|rail| &rail.points) {
                let ahead = point.time_seconds - from + 1e-9;
                let ahead = if camera.is_looping() { ahead.rem_euclid(camera.duration_seconds()) } else { ahead };
                let time = start + ahead / clip.timing.play_rate;
                let mut extras = point.extras.clone();
                extras.set_flag(PINNED, false);
                let is_passed = ahead >= 0.0 && time < end + if is_last { 1e-6 } else { 0.0 };
                if is_passed && (!point.id.is_empty() || extras != Extras::default()) {
                    labels.push(Label { id: point.id.clone(), time: time.min(end), extras });
                }
            }
        }
        labels.sort_by(|a, b| a.time.total_cmp(&b.time));
        labels
    }

    pub fn baked(&self) -> Rail {
        let pose_at = |time: f64| {
            let view = self.stack.sample(time).view;
            MovePose { location: view.location, angles: view.rotation.to_array().into(), fov: view.fov }
        };
        let labels = self.labels();
        let unnamed = |point: &RailPoint, time_seconds| RailPoint {
            id: String::new(),
            extras: Extras::default(),
            time_seconds,
            ..point.clone()
        };
        let mut points: Vec<RailPoint> = Vec::new();
        for [start, end] in self.takes() {
            let [first, last] = [start, end.next_up()].map(|time| labels.partition_point(|label| label.time < time));
            let second_tick = shortest_f32((start as f32).next_up().into());
            let mut take = bake_motion(&pose_at, [start, end], &labels[first..last]);
            if let Some(before) = points.last_mut() {
                before.time_seconds = f32_before(f32_before(start));
                let repeated = [unnamed(before, f32_before(start)), unnamed(&take[0], start)];
                points.extend(repeated);
                take[0].time_seconds = second_tick;
                take.retain(|_| end > second_tick + CUT_SECONDS / 2.0);
            }
            points.extend(take);
        }
        Rail::new(RailConfig::new(&self.id), points)
    }
}
