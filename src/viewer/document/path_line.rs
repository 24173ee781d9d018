//! The polyline with which a path is drawn, and the poses that the placeholder town is built around.

use glam::DVec3;

use super::timeline::Timeline;
use crate::camera::{CameraPath, Pose};
use crate::split::Screen;
use crate::viewer::math::TimelineTime;
use crate::viewer::motion::Footage;

use crate::viewer::motion::{LinePoint, arc_length, polyline};

/// The number of samples to take along a path. It is about as many as can be told apart in a picture.
const LINE_POINTS: usize = 640;
/// A line with more samples than this is thinned out before it is drawn.
const MOST_LINE_POINTS: usize = 6000;
/// The placeholder town provides something to look at from this many evenly spaced times along the path.
const LOOKOUTS: u32 = 8;

/// A path as it is drawn, measured once for each change.
#[derive(Clone, Debug, Default)]
pub struct PathLine {
    /// The samples that are drawn. If there is no path, there is one for each player.
    pub line_points: Vec<LinePoint>,
    /// The least and greatest speed, in the file's units a second.
    pub speeds: [f64; 2],
    /// The length of the path, in the file's units.
    pub length: f64,
    pub cut_times: Vec<f64>,
    /// The positions of all the samples, before they were thinned out to `line_points`.
    pub route: Vec<DVec3>,
}

impl PathLine {
    pub fn of(path: &dyn CameraPath) -> Self {
        let all: Vec<_> = polyline::line_points(path, LINE_POINTS).collect();
        // Keep the samples at both ends of a cut, or a line would be drawn across it.
        let stride = all.len().div_ceil(MOST_LINE_POINTS);
        let is_kept = |&index: &usize| {
            index % stride == 0 || all[index].is_after_cut || all.get(index + 1).is_none_or(|next| next.is_after_cut)
        };
        let line_points = (0..all.len()).filter(is_kept).map(|index| all[index]).collect();
        let speeds = all.iter().fold([f64::MAX, 0.0], |[least, most], at| [at.speed.min(least), at.speed.max(most)]);
        Self {
            line_points,
            speeds,
            length: arc_length::length(path),
            cut_times: path.cut_times().collect(),
            route: all.iter().map(|line_point| line_point.position).collect(),
        }
    }

    /// Builds a line from the players' positions, for use when no path is open.
    pub fn of_players(timeline: &Timeline) -> Self {
        let line_point = |pose: Pose| LinePoint::at(pose.position);
        Self { line_points: lookouts(timeline).into_iter().map(line_point).collect(), ..Self::default() }
    }
}

/// Returns the poses that the placeholder town must leave room for, and provide something to look at from.
pub fn lookouts(timeline: &Timeline) -> Vec<Pose> {
    let moment = timeline.at(TimelineTime::ZERO, Screen::default());
    let views = moment.views();
    let Some(path) = timeline.footage().map(Footage::camera) else {
        let poses = Vec::from_iter(views.iter().map(|view| view.mode.pose()));
        return if poses.is_empty() { vec![moment.camera.pose()] } else { poses };
    };
    let time = |index: u32| path.duration_seconds() * f64::from(index) / f64::from(LOOKOUTS);
    let along_path = (0..LOOKOUTS).map(|index| path.pose_at(time(index)));
    let fixed =
        views.iter().filter(|view| timeline.work.split.content.players[view.player_index].base_camera_mode.is_some());
    along_path.chain(fixed.map(|view| view.mode.pose())).collect()
}
