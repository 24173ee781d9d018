//! Giving a move another pace. Only its keys' times and speeds change, so its shape stays exactly as it is.

use super::error::{RetimeError, ViewChange};
use crate::camera::CameraPath;
use crate::math::lerp;
use crate::viewer::math::rounded;
use crate::viewer::motion::any_path::{AnyPath, named_key};
use crate::viewer::motion::moves::{MovePath, degrees_of};

/// Scales every time after `origin_seconds`, so that the move lasts `seconds`.
pub fn scaled(path: &MovePath, origin_seconds: f64, seconds: f64) -> Result<AnyPath, RetimeError> {
    let factor = (seconds - origin_seconds) / (path.baked.duration_seconds() - origin_seconds);
    let new_time =
        |time: f64| if time <= origin_seconds { time } else { origin_seconds + (time - origin_seconds) * factor };
    path.with_times(new_time).map_err(RetimeError::InvalidResult)
}

/// Lets both ends start from rest and come to rest.
pub fn eased(path: &MovePath) -> Result<AnyPath, RetimeError> {
    if path.baked.is_looping() {
        return Err(RetimeError::LoopHasNoEnds);
    }
    let ends = [0, path.keys().len() - 1];
    let eased = path.with_keys(|keys| {
        for end in ends {
            keys[end].speed = keys[end].speed.filter(|_| keys[end].is_pinned());
        }
    });
    eased.map_err(RetimeError::InvalidResult)
}

/// Lets the inner keys among `indices` float, so that the camera keeps an even pace past them. A key that is pinned,
/// holds, or shares its place with another keeps its time.
pub fn floated(path: &MovePath, indices: std::ops::RangeInclusive<usize>) -> Result<AnyPath, RetimeError> {
    let floated = path.with_keys(|keys| {
        let placed: Vec<_> = (0..keys.len()).filter(|&index| keys[index].location.is_some()).collect();
        for &[before, index, after] in placed.array_windows().filter(|three| indices.contains(&three[1])) {
            let is_alone = [before, after].iter().all(|&other| keys[other].location != keys[index].location);
            let key = &mut keys[index];
            if is_alone && !key.is_pinned() && key.hold_seconds == 0.0 {
                key.time_seconds = None;
                key.speed = None;
            }
        }
    });
    floated.map_err(RetimeError::InvalidResult)
}

/// Gives each key the time at which a steady camera reaches it. The ends and the pinned keys keep their times, and
/// holds are removed. `whole` is the path that has the move.
pub fn constant_speed(path: &MovePath, whole: &AnyPath) -> Result<AnyPath, RetimeError> {
    let curve = &path.curve;
    let keys = path.keys();
    let last = keys.len() - 1;
    let distances: Vec<_> = curve.key_times.iter().map(|&time| curve.distance_at(time)).collect();
    if distances[last] == 0.0 {
        return Err(RetimeError::NoTravel);
    } else if let Some(index) = (0..last)
        .find(|&index| distances[index] == distances[index + 1] && curve.key_times[index] < curve.key_times[index + 1])
    {
        let [from, to] = [index, index + 1].map(|index| curve.at(curve.key_times[index]));
        let zoom = (to.fov - from.fov).abs();
        let turn = degrees_of(from.turn_to(&to));
        let change = if zoom > turn { ViewChange::Zoom(zoom) } else { ViewChange::Turn(turn) };
        let [from, to] = [index, index + 1].map(|index| named_key(whole, index));
        return Err(RetimeError::ChangesOnTheSpot { change, from, to });
    }

    let anchors: Vec<_> = (0..=last).filter(|&index| index == 0 || index == last || keys[index].is_pinned()).collect();
    let kept_hold = |index: usize| if keys[index].is_pinned() { keys[index].hold_seconds } else { 0.0 };
    let retimed = path.with_keys(|new| {
        for &[from, to] in anchors.array_windows() {
            let start = curve.key_times[from] + kept_hold(from);
            let end = if to == last { curve.span.end - kept_hold(last) } else { curve.key_times[to] };
            let length = distances[to] - distances[from];
            for index in (from..=to).filter(|&index| !keys[index].is_pinned() && length > 0.0) {
                let key = &mut new[index];
                let time = lerp(start, end, (distances[index] - distances[from]) / length);
                key.time_seconds = key.time_seconds.map(|_| rounded(time, 6));
                key.hold_seconds = 0.0;
                let is_open_end = (index == 0 || index == last) && !curve.span.is_closed;
                key.speed = is_open_end.then(|| rounded(length / (end - start), 3));
            }
        }
    });
    retimed.map_err(RetimeError::InvalidResult)
}
