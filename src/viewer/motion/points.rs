//! Questions about a path's points: where and when they are, and which of them make a cut or a hold.

use glam::DVec3;

use crate::camera::path::CUT_SECONDS;
use crate::camera::{CameraPath, Curve, Rotator, Segment, Space};
use crate::spl::{AngleRule, SplPath};
use crate::viewer::math::degrees_between_bases;

/// In a cut, the camera moves or turns at over this many times the rate on either side.
pub const CUT_RATIO: f64 = 10.0;
/// A FOV that changes by more degrees than this within an instant jumps.
const FOV_JUMP: f64 = 0.05;

impl dyn CameraPath + '_ {
    /// Converts a position from the axes and units of the path's file to the world, applying the path's scale.
    pub(crate) fn world_position(&self, position: DVec3) -> DVec3 {
        self.space().position_to_world(position * self.scale())
    }

    /// The time of point `index`, and its position in the file's axes and units.
    pub(crate) fn point(&self, index: usize) -> (f64, DVec3) {
        let segment = self.segment(index.min(self.segment_count() - 1));
        if index < self.segment_count() {
            (segment.start_seconds, segment.curve.start)
        } else {
            (segment.end_seconds, segment.curve.end)
        }
    }

    /// How many points come before `time_seconds`.
    pub(crate) fn points_before(&self, time_seconds: f64) -> usize {
        let mut low = 0;
        let mut high = self.point_count();
        while low < high {
            let middle = low.midpoint(high);
            if self.point(middle).0 < time_seconds { low = middle + 1 } else { high = middle }
        }
        low
    }

    /// The rotation of point `index`, as a rail would have it.
    pub(crate) fn point_rotator(&self, index: usize) -> Rotator {
        match self.space() {
            Space::Unreal => Rotator::from_array(self.point_angles(index)),
            Space::World => Rotator::of_spl_angles(self.point_angles(index)),
        }
    }

    /// The angle of the single rotation that takes the orientation of point `index` to that of the next point.
    fn degrees_turned(&self, index: usize) -> f64 {
        degrees_between_bases(self.point_rotator(index).basis(), self.point_rotator(index + 1).basis())
    }

    /// Whether segment `index` is a [cut](CUT_SECONDS).
    pub(crate) fn is_cut(&self, index: usize) -> bool {
        let segment = self.segment(index);
        if !segment.is_brief_enough_to_cut() {
            return false;
        }
        let rates = |index: usize| {
            let segment = self.segment(index);
            [segment.curve.start.distance(segment.curve.end), self.degrees_turned(index)]
                .map(|step| step / segment.seconds())
        };
        let own = rates(index);
        let sides = [index.checked_sub(1), Some(index + 1).filter(|&next| next < self.segment_count())];
        let beside = sides.map(|side| side.map_or([0.0; 2], rates));
        // Two equal rotations may differ by a rounding error, which must not count as a turn.
        let least = [0.0, 1e-6 / segment.seconds()];
        (0..2).any(|part| own[part] > least[part].max(CUT_RATIO * beside[0][part].max(beside[1][part])))
    }

    /// Whether the picture changes at once in segment `index`: it is a cut, or the lens alone is switched.
    pub(crate) fn is_jump(&self, index: usize) -> bool {
        let segment = self.segment(index);
        let fov = |time: f64| self.sample(time.min(self.duration_seconds().next_down())).fov;
        let zoom = || (fov(segment.end_seconds) - fov(segment.start_seconds)).abs();
        segment.is_brief_enough_to_cut() && (self.is_cut(index) || zoom() > FOV_JUMP + 100.0 * segment.seconds())
    }

    /// If point `index` only repeats one end of a [jump](Self::is_jump), as in a sequence's rail, this returns that
    /// end.
    pub(crate) fn repeated_at_cut(&self, index: usize) -> Option<usize> {
        let is_jump = |segment: usize| segment < self.segment_count() && self.is_jump(segment);
        if index == 0 || index >= self.segment_count() {
            return None;
        }
        let leads = self.segment(index).is_instant() && is_jump(index + 1);
        let trails = self.segment(index - 1).is_instant() && index > 1 && is_jump(index - 2);
        let end = leads.then_some(index + 1).or(trails.then_some(index - 1))?;
        (!is_jump(index - 1) && !is_jump(index)).then_some(end)
    }

    /// The time of each cut within the duration. A cut's time is that of the point that it jumps to.
    pub(crate) fn cut_times(&self) -> impl Iterator<Item = f64> {
        let cuts = (0..self.segment_count()).filter(|&index| self.is_cut(index));
        cuts.map(|index| self.point(index + 1).0).take_while(|&time| time <= self.duration_seconds())
    }

    /// The first of the four points of the hold that point `index` is in, if it is in one.
    pub(crate) fn hold_of(&self, index: usize) -> Option<usize> {
        let has_shape = |&first: &usize| {
            first + 2 < self.segment_count()
                && (0..3).all(|step| self.segment(first + step).is_instant() == (step != 1))
                && self.point(first).1 == self.point(first + 3).1
        };
        // The wait between two holds in the same place has that shape too, so in a chain of such shapes only every
        // other one is a hold. The count goes back at most 32 shapes, which is more than a real path has.
        let is_hold = |first: &usize| {
            has_shape(first) && (0..=*first).rev().step_by(2).take(32).take_while(has_shape).count() % 2 == 1
        };
        (index.saturating_sub(3)..=index).find(is_hold)
    }

    /// How long the hold that point `index` is in lasts.
    pub(crate) fn hold_seconds(&self, index: usize) -> Option<f64> {
        self.hold_of(index).map(|first| self.point(first + 3).0 - self.point(first).0)
    }

    /// Maps each of a hold's two inner points to the nearer end of the hold, and a repeat at a cut to the point that it
    /// repeats. Any other point maps to itself.
    pub(crate) fn anchor(&self, index: usize) -> usize {
        let of_hold = self.hold_of(index).map(|first| if index < first + 2 { first } else { first + 3 });
        of_hold.or_else(|| self.repeated_at_cut(index)).unwrap_or(index)
    }
}

impl Segment {
    fn is_brief_enough_to_cut(&self) -> bool {
        // Times that were typed a millisecond apart may differ by slightly less after rounding.
        self.seconds() < CUT_SECONDS * (1.0 - 1e-9)
    }

    /// Whether the segment ends where it starts, and is so short that no `f32` time falls within it. A hold has such a
    /// segment at each end.
    pub(crate) fn is_instant(&self) -> bool {
        self.curve.start == self.curve.end
            && self.seconds() <= self.end_seconds.max(1.0) * 2.0 * f64::from(f32::EPSILON)
    }
}

impl SplPath {
    /// Finds the segments that spin because an angle differs by over `degrees` between their two ends. Yields the index
    /// of each segment, and the index of the angle that differs most.
    pub(crate) fn long_way_spins(&self, degrees: f64) -> impl Iterator<Item = (usize, usize)> {
        let apart =
            |index: usize| (DVec3::from(self.point_angles(index + 1)) - DVec3::from(self.point_angles(index))).abs();
        let spins = move |&index: &usize| {
            self.config().angle_rule == AngleRule::Written && apart(index).max_element() > degrees
        };
        (0..self.points().len()).filter(spins).map(move |index| (index, apart(index).max_position()))
    }
}
