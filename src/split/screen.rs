//! Works out each player's viewport and camera at one time, without allocating.

use glam::{DVec2, DVec3};

use super::{OffsetSpace, PixelRect, Player, Screen, Split, SplitDirection, Viewport};
use crate::camera::{CameraPath, DEFAULT_FOV, Lens, MAX_FOV, MIN_FOV, Rotator};
use crate::diagnostic::{Blocked, Issue, Report};

/// A split that has passed its checks.
#[derive(Clone, Debug, PartialEq)]
pub struct SplitScreen {
    split: Split,
    layout: Layout,
    issues: Vec<Issue>,
}

/// How many viewports there are, and how they are arranged.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Layout {
    pub count: usize,
    /// Never `Auto`.
    pub direction: SplitDirection,
    pub columns: usize,
    pub rows: usize,
}

/// One player's viewport and camera at one time. The camera is in [`Space::Unreal`](crate::camera::Space::Unreal).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ViewSample {
    /// The player's place in [`Split::players`].
    pub player_index: usize,
    /// The view's share of the screen.
    pub viewport: Viewport,
    /// The view's pixels.
    pub pixels: PixelRect,
    /// The angles that those pixels really show.
    pub lens: Lens,
    /// In centimetres.
    pub location: DVec3,
    /// In degrees.
    pub rotation: Rotator,
    /// Horizontal degrees on a 16:9 picture, after clamping.
    pub fov: f64,
    pub(super) unclamped_fov: f64,
}

impl SplitScreen {
    /// Checks `split`.
    ///
    /// # Errors
    /// Every issue of its settings and players, if any of them blocks.
    pub fn new(split: Split) -> Result<Self, Blocked> {
        let mut report = Report::default();
        let layout = split.check(&mut report);
        Ok(Self { split, layout, issues: report.finish()? })
    }

    /// The split as it was written.
    pub fn split(&self) -> &Split {
        &self.split
    }

    /// Its warnings and information. A FOV that is clamped depends on the time, so only [`Split::evaluate`] reports it.
    pub fn issues(&self) -> &[Issue] {
        &self.issues
    }

    /// Evaluates it without allocating, and gives the views from left to right and top to bottom. A time that is not
    /// finite counts as 0.
    ///
    /// A player with no camera of their own rides `path`. If there is no path, that player stands at the origin.
    pub fn sample(
        &self,
        path: Option<&dyn CameraPath>,
        time_seconds: f64,
        screen: Screen,
    ) -> impl Iterator<Item = ViewSample> {
        self.split.views(self.layout, path, if time_seconds.is_finite() { time_seconds } else { 0.0 }, screen)
    }
}

impl Split {
    pub(super) fn views(
        &self,
        layout: Layout,
        path: Option<&dyn CameraPath>,
        time_seconds: f64,
        screen: Screen,
    ) -> impl Iterator<Item = ViewSample> {
        let config = &self.config;
        self.active_players().take(layout.count).enumerate().map(move |(seat, (player_index, player))| {
            let (location, rotation, unclamped_fov) = self.camera(player, path, time_seconds);
            let fov = unclamped_fov.clamp(MIN_FOV, MAX_FOV);
            let viewport = match (layout.count, layout.direction) {
                (3, SplitDirection::Grid) => config.three_player_layout.viewport(seat, config.safe_zone_padding),
                _ => Viewport::cell(seat, layout.columns, layout.rows, config.safe_zone_padding),
            };
            let pixels = viewport.pixels(screen);
            // A viewport that is too small to hold a pixel still needs an aspect ratio, so use its unrounded size.
            let size = (viewport.max - viewport.min) * screen.size().max(DVec2::ONE);
            let lens = Lens::new(fov, pixels.aspect().unwrap_or(size.x / size.y), config.aspect_constraint);
            ViewSample { player_index, viewport, pixels, lens, location, rotation, fov, unclamped_fov }
        })
    }

    /// The location, the rotation and the unclamped FOV of a player's camera.
    fn camera(&self, player: &Player, path: Option<&dyn CameraPath>, time_seconds: f64) -> (DVec3, Rotator, f64) {
        let (location, rotation, fov) = match (&player.base_camera_mode, path) {
            (Some(base), _) => (base.location, base.rotation, base.fov),
            (None, Some(path)) => {
                let sample = path.sample(time_seconds + player.time_offset_seconds);
                let (location, rotation) = path.space().mode_pose(&sample, path.scale());
                (location, rotation, sample.fov)
            }
            (None, None) => (DVec3::ZERO, Rotator::default(), DEFAULT_FOV),
        };
        if !self.config.use_per_player_camera_settings {
            return (location, rotation, fov);
        }
        let own = player.camera_offset;
        let offset = match player.offset_space {
            OffsetSpace::World => own,
            OffsetSpace::Camera => {
                let [forward, right, up] = rotation.basis();
                forward * own.x + right * own.y + up * own.z
            }
        };
        (
            location + offset,
            rotation,
            if player.use_custom_fov { player.custom_fov } else { fov * player.fov_multiplier },
        )
    }
}
