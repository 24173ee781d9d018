use glam::DVec3;

use crate::camera::{CameraMode, CameraPath, Pose};
use crate::split::{Screen, Split};
use crate::viewer::motion::{LinePoint, arc_length, polyline};

/// About as many stations as a picture can tell apart.
const LINE_POINTS: usize = 640;
/// No picture gets more than these.
const MOST_LINE_POINTS: usize = 6000;
/// The stand-in scene has something to see from this many moments of the path.
const LOOKOUTS: u32 = 8;

/// A path as it is drawn, measured once for each change.
#[derive(Clone, Debug, Default)]
pub struct PathLine {
    /// Without a path, one for each player.
    pub line_points: Vec<LinePoint>,
    /// The least and greatest speed, in the file's units a second.
    pub speeds: [f64; 2],
    /// In the file's units.
    pub length: f64,
    pub cut_times: Vec<f64>,
    /// All the places that the stations were thinned from.
    pub route: Vec<DVec3>,
}

/// The pose and FOV of each player who has a view, at time 0. There is always at least one.
pub fn player_cameras(split: &Split, path: Option<&dyn CameraPath>) -> Vec<(Pose, f64)> {
    let camera = |mode: &CameraMode| (mode.pose(), mode.fov);
    match split.evaluate(path, 0.0, Screen::default()) {
        Ok(evaluation) => evaluation.views.iter().map(|view| camera(&view.mode)).collect(),
        Err(_) => vec![camera(&CameraMode::new(""))],
    }
}

impl PathLine {
    pub fn of(path: &dyn CameraPath) -> Self {
        let all: Vec<_> = polyline::line_points(path, LINE_POINTS).collect();
        // The two ends of a cut stay, or a line would be drawn across it.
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

    /// What there is to look at without a path.
    pub fn of_players(split: &Split) -> Self {
        let line_point = |pose: Pose| LinePoint::at(pose.position);
        Self { line_points: lookouts(None, split).into_iter().map(line_point).collect(), ..Self::default() }
    }
}

/// Poses that the stand-in must leave room for, and give something to see.
pub fn lookouts(path: Option<&dyn CameraPath>, split: &Split) -> Vec<Pose> {
    let Some(path) = path else { return player_cameras(split, None).into_iter().map(|(pose, _)| pose).collect() };
    let time = |index: u32| path.duration_seconds() * f64::from(index) / f64::from(LOOKOUTS);
    let mut lookouts: Vec<_> = (0..LOOKOUTS).map(|index| path.pose(&path.sample(time(index)))).collect();
    if let Ok(evaluation) = split.evaluate(Some(path), 0.0, Screen::default()) {
        let fixed = evaluation.views.iter().filter(|view| split.players[view.player_index].base_camera_mode.is_some());
        lookouts.extend(fixed.map(|view| view.mode.pose()));
    }
    lookouts
}
