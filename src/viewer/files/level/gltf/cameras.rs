//! Reads the cameras of a glTF scene, and the animation keys that move them or change their FOV.

use std::collections::{HashMap, HashSet};

use glam::DVec4;

use super::accessor::Elements;
use super::data::Data;
use super::layout::{self, Gltf, KeySampler};
use super::nodes::{self, NodeTree};
use super::{item, within};
use crate::diagnostic::{Issue, quoted};
use crate::math::is_usable;
use crate::viewer::files::level::invalid;
use crate::viewer::math::shortest_f32;
use crate::viewer::world::AnimationInfo;
use crate::viewer::world::rig::{Animation, Interpolation, Keys, LevelCamera, Rig, Target};

/// The limit on key values. It applies to all the channels together, because many channels can refer to the same bytes.
const MOST_VALUES: usize = 10_000_000;

/// Parses the target of an animation channel. Returns `None` for a property that cannot affect a camera.
fn target(target: &layout::Target) -> Option<Target> {
    let part = |node, name: &str| {
        Some(Target::Part(node, ["translation", "rotation", "scale"].iter().position(|part| *part == name)?))
    };
    match target.extensions.pointed.pointer.split('/').collect::<Vec<_>>()[..] {
        ["", "cameras", lens, "perspective", "yfov"] => lens.parse().ok().map(Target::Fov),
        ["", "nodes", node, name] => part(node.parse().ok()?, name),
        _ => part(target.node?, &target.path),
    }
}

fn name_of(index: usize, animation: &layout::Animation) -> String {
    animation.name.clone().unwrap_or_else(|| format!("animation {index}"))
}

/// Lists the name and duration of every animation in the file, whatever it moves. Keys that cannot be read add nothing
/// to the duration.
pub fn animations(data: &Data<'_>) -> Vec<AnimationInfo> {
    let mut last_times = HashMap::new();
    let mut last_time = |sampler: &KeySampler| {
        *last_times.entry(sampler.input).or_insert_with(|| {
            let last = Elements::of(data, sampler.input, 1, 1).map(|times| times.get::<1>(times.count - 1)[0]);
            last.ok().filter(|&time| is_usable(time)).map_or(0.0, shortest_f32)
        })
    };
    let info = |(index, animation): (usize, &layout::Animation)| AnimationInfo {
        name: name_of(index, animation),
        duration_seconds: animation.samplers.iter().map(&mut last_time).fold(0.0, f64::max),
    };
    data.gltf.animations.iter().enumerate().map(info).collect()
}

pub fn read(data: &Data<'_>, tree: &NodeTree) -> Result<(Vec<LevelCamera>, Rig), Issue> {
    let gltf = data.gltf;
    let cameras = list(gltf, tree)?;
    if cameras.is_empty() {
        return Ok(Default::default());
    }
    let mut carriers: HashSet<_> = cameras.iter().map(|camera| camera.node).collect();
    for node in tree.order.iter().rev() {
        carriers.extend(tree.parents[*node].filter(|_| carriers.contains(node)));
    }
    let matters = |target: &Target| !matches!(target, Target::Part(node, _) if !carriers.contains(node));
    let mut values_left = MOST_VALUES;
    let animation = |(index, own): (usize, &layout::Animation)| {
        let channel = |(number, channel): (usize, &layout::Channel)| {
            let target = target(&channel.target).filter(matters)?;
            let keys = item(&own.samplers, "samplers", channel.sampler)
                .and_then(|sampler| keys(data, sampler, target, &mut values_left));
            Some((target, keys.map_err(within(format_args!("animations[{index}].channels[{number}]")))))
        };
        Animation { name: name_of(index, own), channels: own.channels.iter().enumerate().filter_map(channel).collect() }
    };
    let rig = Rig {
        nodes: gltf.nodes.iter().zip(&tree.parents).map(|(node, &parent)| nodes::at_rest(node, parent)).collect(),
        animations: gltf.animations.iter().enumerate().map(animation).collect(),
    };
    Ok((cameras, rig))
}

fn list(gltf: &Gltf, tree: &NodeTree) -> Result<Vec<LevelCamera>, Issue> {
    let channels = gltf.animations.iter().flat_map(|animation| &animation.channels);
    let targets: HashSet<_> = channels.filter_map(|channel| target(&channel.target)).collect();
    let mut moves = vec![false; gltf.nodes.len()];
    for &node in &tree.order {
        moves[node] = tree.parents[node].is_some_and(|parent| moves[parent])
            || (0..3).any(|part| targets.contains(&Target::Part(node, part)));
    }
    let camera = |(node, own, lens): (usize, &layout::Node, usize)| {
        let camera = item(&gltf.cameras, "cameras", lens).map_err(within(format_args!("nodes[{node}]")))?;
        let perspective = camera.perspective.as_ref();
        Ok(LevelCamera {
            name: own.name.clone().or_else(|| camera.name.clone()).unwrap_or_else(|| format!("node {node}")),
            is_animated: moves[node] || targets.contains(&Target::Fov(lens)),
            node,
            lens,
            vertical_radians: perspective.map(|perspective| perspective.yfov),
            aspect: perspective.and_then(|perspective| perspective.aspect_ratio),
            near: perspective.and_then(|perspective| perspective.znear),
            far: perspective.and_then(|perspective| perspective.zfar),
        })
    };
    tree.in_scene(gltf).filter_map(|(index, node)| Some((index, node, node.camera?))).map(camera).collect()
}

fn keys(data: &Data<'_>, sampler: &KeySampler, target: Target, values_left: &mut usize) -> Result<Keys, Issue> {
    let (width, straight) = match target {
        Target::Part(_, Target::ROTATION) => (4, Interpolation::Spherical),
        Target::Part(..) => (3, Interpolation::Linear),
        Target::Fov(_) => (1, Interpolation::Linear),
    };
    let (interpolation, values_per_key) = match sampler.interpolation.as_deref() {
        None | Some("LINEAR") => (straight, 1),
        Some("STEP") => (Interpolation::Step, 1),
        Some("CUBICSPLINE") => (Interpolation::Cubic, 3),
        Some(other) => {
            return Err(invalid(format!("interpolation is {}; it must be LINEAR, STEP or CUBICSPLINE", quoted(other))));
        }
    };
    let input = Elements::of(data, sampler.input, 1, 1)?;
    let count = input.count.saturating_mul(values_per_key);
    let output = Elements::of(data, sampler.output, width, count)?;
    *values_left = values_left
        .checked_sub(count)
        .ok_or_else(|| invalid(format!("the cameras' keys are over the limit of {MOST_VALUES}")))?;
    let times: Vec<f64> = (0..input.count).map(|key| input.get::<1>(key)[0] + 0.0).collect();
    let values: Vec<_> = (0..count).map(|index| DVec4::from(output.get::<4>(index))).collect();
    let is_in_order = |key: usize| is_usable(times[key]) && times[key] >= times[key.saturating_sub(1)];
    if let Some(key) = (0..times.len()).find(|&key| !is_in_order(key)) {
        return Err(invalid(format!("key {key} is at {} s; times must run forward", times[key])));
    }
    match values.iter().position(|value| !value.is_finite()) {
        Some(index) => Err(invalid(format!("key {} has a number that is not finite", index / values_per_key))),
        None => Ok(Keys { times, values, interpolation }),
    }
}
