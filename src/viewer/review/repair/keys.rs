//! Finds a few keys with which a move follows its guides.
//!
//! The freed keys go onto the guides first. Then a key is added at the post that the move misses worst, measured
//! against that post's slack, and so on until it misses none. Last, each new key is taken out again if the move can do
//! without it. A new key floats unless its guide is timed, so the pace stays even between the designer's own keys.

use glam::DVec3;

use super::stretch::{Guide, Post};
use crate::camera::CameraPath;
use crate::math::lerp;
use crate::rail::moves::{Key, Move};
use crate::viewer::math::rounded;
use crate::viewer::motion::key_edits::free_id;
use crate::viewer::motion::moves::{MoveCurve, MovePath};

const MOST_NEW_KEYS: usize = 120;
/// A new key is at least this many seconds from any other that has a place.
const LEAST_APART_SECONDS: f64 = 0.06;
/// A freed key that would move by less than this many metres stays.
const SAME_METRES: f64 = 0.02;

/// A key, with its time on the guides.
#[derive(Clone)]
struct Placed {
    time: f64,
    key: Key,
    is_new: bool,
}

struct Fit<'a> {
    old: &'a MovePath,
    /// All posts in order of time, each with whether its guide is timed.
    posts: Vec<(Post, bool)>,
}

impl Fit<'_> {
    /// The post that a move of `keys` misses worst, and by how many times its slack. `None` if the keys make no move.
    fn worst_miss(&self, keys: &[Placed]) -> Option<(usize, f64)> {
        let baked = &self.old.baked;
        let authored = Move { keys: keys.iter().map(|own| own.key.clone()).collect(), ..Move::default() };
        let curve = MoveCurve::solve(&authored, &baked.rail().config, baked.scale()).ok()?;
        let located: Vec<_> = keys
            .iter()
            .enumerate()
            .filter_map(|(index, own)| Some((index, self.old.in_world(own.key.location?))))
            .collect();
        let mut worst = (0, 0.0);
        for &[(from, start), (to, end)] in located.array_windows() {
            let seconds = [keys[from].time + keys[from].key.hold_seconds, keys[to].time];
            let [first, beyond] = seconds.map(|time| self.posts.partition_point(|(post, _)| post.time <= time));
            let places = self.posts[first..beyond.max(first)].iter().map(|(post, _)| post.place);
            let chain: Vec<_> = [start].into_iter().chain(places).chain([end]).collect();
            let metres: f64 = chain.array_windows().map(|[a, b]| a.distance(*b)).sum();
            let distances = [from, to].map(|index| curve.distance_at(curve.key_times[index]));
            let mut gone = 0.0;
            for (index, &[before, place, after]) in (first..).zip(chain.array_windows()) {
                let (post, is_timed) = self.posts[index];
                gone += before.distance(place);
                let by_length = || lerp(distances[0], distances[1], gone / metres.max(1e-9));
                let distance = if is_timed { curve.distance_at(post.time) } else { by_length() };
                let miss = self.old.in_world(curve.location_after(distance)) - place;
                // To be a little early or late matters less than to be off to one side.
                let along = (after - before).normalize_or_zero();
                let miss = (miss - along * miss.dot(along) * if is_timed { 0.5 } else { 0.8 }).length() / post.slack;
                let has_room = (seconds[0] + LEAST_APART_SECONDS..seconds[1] - LEAST_APART_SECONDS)
                    .contains(&post.time)
                    && (is_timed || place.distance(start).min(place.distance(end)) > SAME_METRES);
                if has_room && miss > worst.1 {
                    worst = (index, miss);
                }
            }
        }
        Some(worst)
    }
}

/// The keys of `old`, with those between each guide's anchors moved onto it.
fn on_guides(old: &MovePath, guides: &[Guide]) -> Vec<Placed> {
    let placed = |(key, &time): (&Key, &f64)| Placed { time, key: key.clone(), is_new: false };
    let mut keys: Vec<_> = old.keys().iter().zip(&old.curve.key_times).map(placed).collect();
    for guide in guides {
        // Two keys in one place make a wait, and have to stay together.
        let mut last: Option<[DVec3; 2]> = None;
        for (index, Placed { time, key, .. }) in keys.iter_mut().enumerate().take(guide.keys[1] + 1).skip(guide.keys[0])
        {
            let Some(location) = &mut key.location else { continue };
            if guide.is_timed {
                key.time_seconds.get_or_insert(rounded(*time, 3));
            }
            let (before, wanted) = (*location, guide.place_at(*time));
            if !guide.keys.contains(&index) {
                let is_far = wanted.distance(old.place_at(*time)) > SAME_METRES;
                let own = if is_far { old.location_of(wanted) } else { before };
                *location = last.filter(|last| last[0] == before).map_or(own, |last| last[1]);
                last = Some([before, *location]);
            }
        }
    }
    keys
}

/// The keys that take `old` along `guides`, which are in order. `care` is the share of each slack that may be used.
pub fn following(old: &MovePath, guides: &[Guide], care: f64) -> Vec<Key> {
    let posts = guides.iter().flat_map(|guide| guide.posts.iter().map(|&post| (post, guide.is_timed)));
    let fit = Fit { old, posts: posts.collect() };
    let mut keys = on_guides(old, guides);
    let mut miss = fit.worst_miss(&keys);
    for _ in 0..MOST_NEW_KEYS {
        let Some((post, is_timed)) = miss.filter(|miss| miss.1 > care).map(|miss| fit.posts[miss.0]) else { break };
        let location = Some(old.location_of(post.place));
        let key = Key { location, time_seconds: is_timed.then(|| rounded(post.time, 2)), ..Key::default() };
        let time = key.time_seconds.unwrap_or(post.time);
        let index = keys.partition_point(|own| own.time <= time);
        keys.insert(index, Placed { time, key, is_new: true });
        miss = fit.worst_miss(&keys);
        if miss.is_none() {
            keys.remove(index);
        }
    }
    for index in (0..keys.len()).rev() {
        let without = keys[index].is_new.then(|| [&keys[..index], &keys[index + 1..]].concat());
        if let Some(without) = without.filter(|keys| fit.worst_miss(keys).is_some_and(|miss| miss.1 <= care)) {
            keys = without;
        }
    }
    let new: Vec<_> = (0..keys.len()).filter(|&index| keys[index].is_new).collect();
    let mut keys: Vec<_> = keys.into_iter().map(|own| own.key).collect();
    for index in new {
        keys[index].id = free_id(&keys);
    }
    keys
}
