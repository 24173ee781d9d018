//! The take of one of a level's cameras.

use std::collections::HashMap;
use std::f64::consts::PI;

use glam::DAffine3;

use super::{Key, Take};
use crate::camera::{Lens, Pose, Space};
use crate::diagnostic::quoted;
use crate::math::shortest_f32;
use crate::scene::rig::{self, Animation, Keys, LevelCamera, Target};
use crate::scene::{Level, PlacedLevel};

/// How long the take of a camera that never moves lasts.
const STILL_SECONDS: f64 = 1.0;
const MOST_LISTED: usize = 40;

/// Which camera, moved by which animation.
#[derive(Clone, Debug, Default)]
pub struct Choice {
    /// A name, or else an index. With none, the first that is animated, or else the first.
    pub camera: Option<String>,
    /// With none, each that moves what no earlier one does, since Blender writes one for each object.
    pub animation: Option<String>,
}

/// An orthographic camera does not count.
pub fn first_animated(level: &Level) -> Option<usize> {
    level.cameras.iter().position(|camera| camera.is_animated && camera.vertical_radians.is_some())
}

fn listed(names: impl Iterator<Item = String>) -> String {
    let mut names: Vec<_> = names.take(MOST_LISTED + 1).collect();
    names.iter_mut().skip(MOST_LISTED).for_each(|name| "…".clone_into(name));
    if names.is_empty() { "none".to_owned() } else { names.join(", ") }
}

impl Choice {
    pub fn camera_of(&self, level: &Level) -> Result<usize, String> {
        let cameras = &level.cameras;
        if cameras.is_empty() {
            return Err("it has no camera; in Blender's exporter, tick Include > Cameras".to_owned());
        }
        let Some(wanted) = &self.camera else {
            let perspective = cameras.iter().position(|camera| camera.vertical_radians.is_some());
            let animated = cameras.iter().position(|camera| camera.is_animated);
            return Ok(first_animated(level).or(animated).or(perspective).unwrap_or(0));
        };
        let named = cameras.iter().position(|camera| camera.name == *wanted);
        named.or(wanted.parse().ok().filter(|&index| index < cameras.len())).ok_or_else(|| {
            let all = cameras.iter().enumerate().map(|(index, camera)| format!("{index} {}", quoted(&camera.name)));
            format!("it has no camera {}; its cameras are {}", quoted(wanted), listed(all))
        })
    }
}

/// The keys that play, for each of the `targets` that has any.
fn playing<'a>(
    level: &'a Level,
    is_target: impl Fn(Target) -> bool,
    wanted: Option<&str>,
) -> Result<HashMap<Target, &'a Keys>, String> {
    let own = |animation: &'a Animation| animation.channels.iter().filter(|channel| is_target(channel.0));
    let moving = || level.rig.animations.iter().filter(|animation| own(animation).next().is_some());
    let mut keys = HashMap::new();
    for animation in moving().filter(|animation| wanted.is_none_or(|wanted| animation.name == wanted)) {
        if own(animation).all(|channel| !keys.contains_key(&channel.0)) {
            for (target, own) in own(animation) {
                keys.insert(*target, own.as_ref().map_err(String::clone)?);
            }
        }
    }
    match wanted.filter(|_| keys.is_empty()) {
        Some(wanted) => Err(format!(
            "no animation {} moves that camera; those that do are: {}",
            quoted(wanted),
            listed(moving().map(|animation| quoted(&animation.name)))
        )),
        None => Ok(keys),
    }
}

/// A node that moves, and where its parent stands within the last one that does.
struct Link {
    above: DAffine3,
    at_rest: [glam::DVec4; 3],
    keys: [Option<Keys>; 3],
}

impl Take {
    /// Camera `index`, where the level stands in the world.
    pub fn of_camera(placed: &PlacedLevel, index: usize, animation: Option<&str>) -> Result<Self, String> {
        let LevelCamera { name, node, lens, vertical_radians, .. } = &placed.level.cameras[index];
        let radians = vertical_radians.ok_or_else(|| {
            format!("the camera {} is orthographic, and a rail needs a perspective one", quoted(name))
        })?;
        let nodes = &placed.level.rig.nodes;
        let chain: Vec<_> = std::iter::successors(Some(*node), |&node| nodes[node].parent).collect();
        let parts = chain.iter().flat_map(|&node| [0, 1, 2].map(|part| Target::Part(node, part)));
        let targets: std::collections::HashSet<_> = parts.chain([Target::Fov(*lens)]).collect();
        let keys = playing(&placed.level, |target| targets.contains(&target), animation)?;
        let zoom = keys.get(&Target::Fov(*lens)).copied().cloned();
        let angles = zoom.iter().flat_map(|zoom| zoom.times.iter().map(|&time| zoom.at(time).x));
        if let Some(angle) = angles.chain([radians]).find(|&angle| angle <= 0.0 || angle >= PI) {
            return Err(format!("the camera {} has a yfov of {angle}; it must be between 0 and π", quoted(name)));
        }

        let (mut links, mut below) = (Vec::new(), placed.world_from_level);
        for &node in chain.iter().rev() {
            match [0, 1, 2].map(|part| keys.get(&Target::Part(node, part)).copied().cloned()) {
                [None, None, None] => below *= nodes[node].at_rest,
                keys => links.push(Link { above: std::mem::take(&mut below), at_rest: nodes[node].parts, keys }),
            }
        }
        let key_at = move |time: f64| {
            let moved = |link: &Link| {
                let part = |part: usize| link.keys[part].as_ref().map_or(link.at_rest[part], |keys| keys.at(time));
                link.above * rig::transform([0, 1, 2].map(part))
            };
            let pose = Pose::of_gltf_node(links.iter().fold(DAffine3::IDENTITY, |all, link| all * moved(link)) * below);
            let fov = Lens::fov_of_vertical(zoom.as_ref().map_or(radians, |zoom| zoom.at(time).x).to_degrees());
            Key::new(time, Space::Unreal.position_from_world(pose.position), pose.rotator(), fov)
        };

        let mut times: Vec<_> = keys.values().flat_map(|keys| keys.times.iter().copied()).collect();
        times.sort_unstable_by(f64::total_cmp);
        times.dedup_by_key(|time| *time as f32);
        times.iter_mut().for_each(|time| *time = shortest_f32(*time));
        let point_count = times.len().max(1);
        if times.len() < 2 {
            times = vec![0.0, times.pop().filter(|&time| time > 0.0).unwrap_or(STILL_SECONDS)];
        }
        let name = if name.trim().is_empty() { "camera".to_owned() } else { name.clone() };
        Ok(Self { name, point_count, is_loop: false, times, key_at: Box::new(key_at) }.with_loop_told_from_its_ends())
    }
}
