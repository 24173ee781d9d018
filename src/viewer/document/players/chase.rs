//! The chase camera: a spring arm that trails its subject, and shortens to keep clear of the level.
//!
//! A game steps such a camera once a frame, so its result depends on the frame rate and on all that came before. This
//! one depends only on the time. It is stepped 60 times a second, and a time between two steps is one shorter step on
//! from the last. Both the lag and the arm forget their past exponentially. So a page of steps is worked out from a
//! fixed number of time constants before it, and not from the very start, and any time is quick to reach. Pages are
//! remembered.

use std::ops::Range;
use std::sync::Arc;

use glam::{DVec2, DVec3, DVec4};

use crate::camera::{Rotator, Space, View};
use crate::math::{sin_cos_degrees, wrap_degrees};
use crate::rail::moves::Focus;
use crate::split::screen::Adjustment;
use crate::viewer::document::actor::Actor;
use crate::viewer::document::following::Chase;
use crate::viewer::document::memo::Memo;
use crate::viewer::math::Bounds;
use crate::viewer::world::{Obstacle, PlacedLevel, Scenery, Sweep};

pub const CHASE_STEPS_PER_SECOND: f64 = 60.0;
const STEP_SECONDS: f64 = CHASE_STEPS_PER_SECOND.recip();
const PAGE_STEPS: usize = 32;
/// How many time constants the lag and the arm look back. They then forget under a millimetre in 1 km and in 3 m.
const LAG_MEMORY: f64 = 14.0;
const ARM_MEMORY: f64 = 8.0;

/// The usual chase camera behind `actor`, with no lag and through any wall.
pub fn rigid_chase(actor: &Actor, time_seconds: f64) -> View {
    behind(stance_of(actor, time_seconds), View::of(&Chase::usual_mode("")))
}

/// The arm's share of its full length, `seconds` after it was `earlier`, if the level leaves it the share `free`.
fn arm_after(chase: &Chase, earlier: f64, free: f64, seconds: f64) -> f64 {
    if free <= earlier || chase.return_seconds == 0.0 {
        free
    } else {
        free + (earlier - free) * (-seconds / chase.return_seconds).exp()
    }
}

/// The trail `seconds` after it was `earlier`, if the subject has gone steadily between two stances meanwhile. This
/// is the exact solution of the lag for that motion, so at a steady speed v the trail is v × lag.
fn trail_after(chase: &Chase, earlier: Stance, [from, to]: [Stance; 2], seconds: f64) -> Stance {
    let constants = seconds / chase.lag_seconds;
    let travel = (to - from).with_w(wrap_degrees(to.w - from.w));
    if chase.lag_seconds == 0.0 {
        Stance::ZERO
    } else if constants > 0.0 {
        earlier * (-constants).exp() + travel * ((-constants).exp_m1() / constants)
    } else {
        earlier
    }
}

/// A subject's feet in a rail's axes and centimetres, and then its heading as a yaw in degrees. A *trail* has the same
/// parts, and leads from the subject's stance to the one that the camera is set up for.
type Stance = DVec4;

fn stance_of(actor: &Actor, time_seconds: f64) -> Stance {
    let forward = Space::Unreal.position_from_world(actor.heading(time_seconds));
    Space::Unreal.position_from_world(actor.feet(time_seconds)).extend(forward.y.atan2(forward.x).to_degrees())
}

/// The camera that is at `base` as seen from a stance.
fn behind(stance: Stance, base: View) -> View {
    let (sine, cosine) = sin_cos_degrees(stance.w);
    let turned = DVec2::new(cosine, sine).rotate(base.location.truncate()).extend(base.location.z);
    let rotation = Rotator::new(base.rotation.pitch, base.rotation.yaw + wrap_degrees(stance.w), base.rotation.roll);
    View { location: stance.truncate() + turned, rotation, ..base }
}

type Pages<T> = Memo<Arc<[T; PAGE_STEPS]>, 20_000>;

/// All that decides where a chase camera is.
#[derive(Debug)]
pub(super) struct ChaseSetup {
    pub actor: Arc<Actor>,
    /// The player's base mode, which counts from the subject's feet and heading.
    pub base: View,
    pub adjustment: Adjustment,
    pub chase: Chase,
    pub levels: Arc<[PlacedLevel]>,
}

impl PartialEq for ChaseSetup {
    fn eq(&self, other: &Self) -> bool {
        self.actor.identity() == other.actor.identity()
            && (self.base, self.adjustment) == (other.base, other.adjustment)
            && (&self.chase, &self.levels) == (&other.chase, &other.levels)
    }
}

/// A chase camera's arm at one time.
#[derive(Clone, Copy, Debug)]
pub struct Arm {
    /// Where it starts, which is the subject's focus, in the world.
    pub focus: DVec3,
    /// Its length, as a share of its full length.
    pub share: f64,
    /// What the ball touches, if anything is in its way.
    pub obstacle: Option<Obstacle>,
}

#[derive(Debug)]
pub(super) struct ChaseCamera {
    pub setup: ChaseSetup,
    stances: Pages<Stance>,
    trails: Pages<Stance>,
    /// The share of its full length that the level leaves to the arm.
    free_shares: Pages<f64>,
    arm_shares: Pages<f64>,
    /// By the bits of their times. A review asks for the same times on each screen and in each layout.
    cameras: Memo<(View, Option<Arm>), 24_000>,
}

fn time_of(step: i64) -> f64 {
    step as f64 / CHASE_STEPS_PER_SECOND
}

/// The last step at or before a time, and the seconds since then. The camera has no past before time 0.
fn step_before(time_seconds: f64) -> Option<(i64, f64)> {
    let step = (time_seconds * CHASE_STEPS_PER_SECOND).floor() as i64;
    (time_seconds > 0.0).then(|| (step, (time_seconds - time_of(step)).clamp(0.0, STEP_SECONDS)))
}

/// The values at `steps`, which start from 0 or later. `page_from` works out the page that starts at a step.
fn values_at<T: Copy>(
    pages: &Pages<T>,
    steps: Range<i64>,
    page_from: impl Fn(i64) -> [T; PAGE_STEPS],
) -> impl Iterator<Item = T> {
    let size = PAGE_STEPS as i64;
    let page = move |index: i64| *pages.get(index, || Arc::new(page_from(index * size)));
    let all = (steps.start / size..=(steps.end - 1) / size).flat_map(page);
    all.skip((steps.start % size) as usize).take((steps.end - steps.start) as usize)
}

/// The steps of the page that starts at `first`, and those of the `seconds` before it.
fn with_past(first: i64, seconds: f64) -> Range<i64> {
    (first - (seconds * CHASE_STEPS_PER_SECOND).ceil() as i64 - 1).max(0)..first + PAGE_STEPS as i64
}

/// The last page's worth of `values`.
fn last_page<T: Copy>(values: impl Iterator<Item = T>) -> [T; PAGE_STEPS] {
    let values: Vec<_> = values.collect();
    std::array::from_fn(|index| values[values.len() - PAGE_STEPS + index])
}

impl ChaseCamera {
    pub fn new(setup: ChaseSetup) -> Self {
        let (stances, trails, free_shares, arm_shares, cameras) = Default::default();
        Self { setup, stances, trails, free_shares, arm_shares, cameras }
    }

    /// The camera, and its arm if there is any level for that to avoid.
    pub fn at(&self, time_seconds: f64) -> (View, Option<Arm>) {
        self.cameras.get(time_seconds.to_bits().cast_signed(), || self.worked_out_at(time_seconds))
    }

    fn worked_out_at(&self, time_seconds: f64) -> (View, Option<Arm>) {
        let wanted = self.wanted(self.lagging_stance(time_seconds));
        if !self.setup.chase.avoids_walls || self.setup.levels.is_empty() {
            return (wanted, None);
        }
        let mut arm = self.free_arm(time_seconds, wanted.location);
        if let Some((step, seconds)) = step_before(time_seconds) {
            let earlier = values_at(&self.arm_shares, step..step + 1, |first| self.arm_page(first));
            arm.share = earlier.fold(arm.share, |free, earlier| arm_after(&self.setup.chase, earlier, free, seconds));
        }
        let shortening = (wanted.location - Space::Unreal.position_from_world(arm.focus)) * (1.0 - arm.share);
        (View { location: wanted.location - shortening, ..wanted }, Some(arm))
    }

    /// Where the subject's feet seem to be to a camera that lags, in a rail's axes and centimetres.
    pub fn lagging_feet(&self, time_seconds: f64) -> DVec3 {
        self.lagging_stance(time_seconds).truncate()
    }

    fn lagging_stance(&self, time_seconds: f64) -> Stance {
        let now = stance_of(&self.setup.actor, time_seconds);
        let Some((step, seconds)) = step_before(time_seconds) else { return now };
        let last = self.stances(step..step + 1).zip(self.trails(step..step + 1));
        last.fold(now, |now, (stance, trail)| now + trail_after(&self.setup.chase, trail, [stance, now], seconds))
    }

    /// Where the camera would be with nothing in its way.
    fn wanted(&self, stance: Stance) -> View {
        self.setup.adjustment.applied_to(behind(stance, self.setup.base))
    }

    /// The longest arm toward the location `wanted` that the level allows at a time.
    fn free_arm(&self, time_seconds: f64, wanted: DVec3) -> Arm {
        let ChaseSetup { actor, chase, levels, .. } = &self.setup;
        let (focus, end) = (actor.focus_of(&actor.bounds(time_seconds)), Space::Unreal.position_to_world(wanted));
        let sweep = Sweep { from: focus, way: end - focus, radius: chase.radius / 100.0 };
        let scenery = Scenery::at(levels, time_seconds, Some(Bounds::around([focus, end]).widened(sweep.radius)));
        let (share, obstacle) = scenery.first_touch(sweep, actor.own_meshes()).unzip();
        Arm { focus, share: share.unwrap_or(1.0), obstacle }
    }

    fn stances(&self, steps: Range<i64>) -> impl Iterator<Item = Stance> {
        values_at(&self.stances, steps, |first| {
            std::array::from_fn(|nth| stance_of(&self.setup.actor, time_of(first + nth as i64)))
        })
    }

    fn trails(&self, steps: Range<i64>) -> impl Iterator<Item = Stance> {
        values_at(&self.trails, steps, |first| {
            let stances = self.stances(with_past(first, LAG_MEMORY * self.setup.chase.lag_seconds));
            last_page(stances.scan(None, |last: &mut Option<(Stance, Stance)>, stance| {
                let step_on = |(before, trail)| trail_after(&self.setup.chase, trail, [before, stance], STEP_SECONDS);
                Some(last.insert((stance, last.map_or(Stance::ZERO, step_on))).1)
            }))
        })
    }

    fn free_page(&self, first: i64) -> [f64; PAGE_STEPS] {
        let steps = first..first + PAGE_STEPS as i64;
        let lagging = self.stances(steps.clone()).zip(self.trails(steps.clone())).map(|(stance, trail)| stance + trail);
        last_page(
            steps.zip(lagging).map(|(step, stance)| self.free_arm(time_of(step), self.wanted(stance).location).share),
        )
    }

    fn arm_page(&self, first: i64) -> [f64; PAGE_STEPS] {
        let chase = &self.setup.chase;
        let steps = with_past(first, ARM_MEMORY * chase.return_seconds);
        last_page(values_at(&self.free_shares, steps, |first| self.free_page(first)).scan(1.0, |arm, free| {
            *arm = arm_after(chase, *arm, free, STEP_SECONDS);
            Some(*arm)
        }))
    }
}
