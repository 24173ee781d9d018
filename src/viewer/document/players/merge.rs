//! A split that merges: two followers share one picture while they are near each other, and part along a divider.
//!
//! Both cameras have the first player's chase offset, rotation and FOV, in the world's axes. Each chases a place that
//! lies from its own subject toward the other: half of the way, but no more than half of the merging distance. So up to
//! that distance they are one camera, and they part with no jump. Each pixel then shows the picture of the player whose
//! focus is nearer to it. That must be judged in pixels, since a right angle in shares of the screen is not one on the
//! screen.

use glam::{DVec2, DVec3};

use super::chase::ChaseCamera;
use crate::camera::{Lens, View};
use crate::split::{PlayerView, Screen};

/// The divider fades in over this share of the distance, once the subjects are further apart than that.
const FADE_SHARE: f64 = 0.25;

/// The line between the pictures of two players, in the pixels of their screen.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Divider {
    pub point: DVec2,
    /// It has a length of 1, and points toward the second player's side.
    pub normal: DVec2,
    /// How strongly it is drawn, from 0 to 1.
    pub opacity: f64,
}

/// Two players who share the screen at one time.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Merged {
    /// Their indices in the split's list.
    pub players: [usize; 2],
    /// It is 1, unless the view is blending from another layout or to one.
    pub share: f64,
    /// It is `None` while their cameras are one. Otherwise it divides the part of the screen that both viewports cover.
    pub divider: Option<Divider>,
}

/// The cameras of two merging players at one time.
pub(super) struct Pair {
    pub cameras: [View; 2],
    /// Each subject's focus, in the world.
    foci: [DVec3; 2],
    /// How far the divider has faded in.
    fade: f64,
}

impl Pair {
    pub fn at(chasers: [&ChaseCamera; 2], distance: f64, time_seconds: f64) -> Self {
        let [first, second] = chasers.map(|chaser| chaser.lagging_feet(time_seconds));
        let apart = first.distance(second);
        let inward = (second - first) * (distance / apart / 2.0);
        let places = if apart <= distance { [first.midpoint(second); 2] } else { [first + inward, second - inward] };
        let rig = chasers[0].setup.adjustment.applied_to(chasers[0].setup.base);
        Self {
            cameras: places.map(|place| View { location: place + rig.location, ..rig }),
            foci: chasers.map(|chaser| chaser.setup.actor.focus_of(&chaser.setup.actor.bounds(time_seconds))),
            fade: ((apart / distance - 1.0) / FADE_SHARE).clamp(0.0, 1.0),
        }
    }

    /// The divider between the players' `views`, of which `share` is merged. The less that is, the more it turns into
    /// the line between the two viewports.
    pub fn divider(&self, views: [&PlayerView; 2], share: f64, screen: Screen) -> Divider {
        let lens = Lens::keeping_width(views[0].mode.fov, screen.aspect(), views[0].keeps_width);
        let foci = [0, 1].map(|nth| {
            let pose = self.cameras[nth].pose();
            let offset = self.foci[nth] - pose.position;
            // A focus that is beside or behind its camera counts as far off to its side of the picture.
            let ahead = offset.dot(pose.forward).max(0.05 * offset.length()).max(f64::MIN_POSITIVE);
            let across = DVec2::new(offset.dot(pose.right()), -offset.dot(pose.up)) / ahead / lens.half_extent();
            (across + 1.0) / 2.0 * screen.size()
        });
        let middles = views.map(|view| view.viewport.min.midpoint(view.viewport.max) * screen.size());
        let normal = (foci[1] - foci[0]).normalize_or(DVec2::X);
        let turn = normal.angle_to((middles[1] - middles[0]).normalize_or(normal));
        Divider {
            point: foci[0].midpoint(foci[1]).lerp(middles[0].midpoint(middles[1]), 1.0 - share),
            normal: if share == 1.0 { normal } else { DVec2::from_angle(turn * (1.0 - share)).rotate(normal) },
            opacity: self.fade.max(1.0 - share),
        }
    }
}
