//! Reads a glTF's animations: the keys that move its nodes, morph and hide its meshes, and zoom its cameras.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use glam::DVec4;

use super::accessor::Elements;
use super::data::Data;
use super::layout::{self, Gltf, KeySampler};
use super::nodes::{NodeTree, morph_count};
use super::{item, within};
use crate::diagnostic::{Code, Issue, quoted};
use crate::math::is_usable;
use crate::viewer::files::formats::level::limits::KeyBudget;
use crate::viewer::files::formats::level::{Reading, invalid};
use crate::viewer::math::shortest_f32;
use crate::viewer::world::AnimationInfo;
use crate::viewer::world::rig::{Animation, DEEPEST_CHAIN, Interpolation, Keys, Target};

/// What one channel of the file animates.
#[derive(Clone, Copy)]
enum Animated {
    One(Target),
    /// All the morph weights of a node, whose values take turns in one list.
    Weights(usize),
}

/// Returns `None` for a property that flyrail does not animate, such as a material's colour.
fn animated(target: &layout::Target) -> Option<Animated> {
    let property = |node, name: &str| match ["translation", "rotation", "scale"].iter().position(|part| *part == name) {
        Some(part) => Some(Animated::One(Target::Part(node, part))),
        None => (name == "weights").then_some(Animated::Weights(node)),
    };
    let one = |target| Some(Animated::One(target));
    match target.extensions.pointed.pointer.split('/').collect::<Vec<_>>()[..] {
        ["", "cameras", lens, "perspective", "yfov"] => one(Target::Fov(lens.parse().ok()?)),
        ["", "nodes", node, "extensions", "KHR_node_visibility", "visible"] => one(Target::Visible(node.parse().ok()?)),
        ["", "nodes", node, "weights", morph] => one(Target::Weight(node.parse().ok()?, morph.parse().ok()?)),
        ["", "nodes", node, name] => property(node.parse().ok()?, name),
        _ => property(target.node?, &target.path),
    }
}

/// Whether any animation shows or hides a node.
pub fn changes_visibility(gltf: &Gltf) -> bool {
    let mut channels = gltf.animations.iter().flat_map(|animation| &animation.channels);
    channels.any(|channel| matches!(animated(&channel.target), Some(Animated::One(Target::Visible(_)))))
}

/// How many animations have a channel that flyrail does not play.
pub fn unsupported_count(gltf: &Gltf) -> usize {
    gltf.animations.iter().filter(|own| own.channels.iter().any(|channel| animated(&channel.target).is_none())).count()
}

fn name_of(index: usize, animation: &layout::Animation) -> String {
    animation.name.clone().unwrap_or_else(|| format!("animation {index}"))
}

/// Lists the name and duration of every animation in the file, whatever it moves. Keys that cannot be read add nothing
/// to the duration.
pub fn list(data: &Data<'_>) -> Vec<AnimationInfo> {
    let mut last_times = HashMap::new();
    let mut last_time = |sampler: &KeySampler| {
        *last_times.entry(sampler.input).or_insert_with(|| {
            let last = Elements::of(data, sampler.input, 1, 1).map(|times| times.get::<1>(times.count - 1)[0]);
            last.ok().filter(|&time| is_usable(time)).map_or(0.0, shortest_f32)
        })
    };
    let info = |(index, animation): (usize, &layout::Animation)| AnimationInfo {
        name: name_of(index, animation),
        start_seconds: 0.0,
        duration_seconds: animation.samplers.iter().map(&mut last_time).fold(0.0, f64::max),
    };
    data.gltf.animations.iter().enumerate().map(info).collect()
}

/// Reads every animation, and warns of each that has a broken channel.
pub fn read(data: &Data<'_>, tree: &NodeTree, reading: &mut Reading<'_>) -> Result<Vec<Animation>, Issue> {
    let gltf = data.gltf;
    let mut carries_camera: HashSet<_> =
        tree.in_scene(gltf).filter(|(_, node)| node.camera.is_some()).map(|own| own.0).collect();
    for node in tree.order.iter().rev() {
        carries_camera.extend(tree.parents[*node].filter(|_| carries_camera.contains(node)));
    }
    let mut animations: Vec<_> = (gltf.animations.iter().enumerate())
        .map(|(index, own)| Animation { name: name_of(index, own), channels: Vec::new() })
        .collect();
    let mut causes = vec![None; animations.len()];
    let mut budget = KeyBudget::default();
    // The cameras' keys are read first, so that the limit on the others can never cost a shot.
    for reads_cameras in [true, false] {
        for (index, own) in gltf.animations.iter().enumerate() {
            reading.progress.step([0.1; 2], 0, 1)?;
            for (number, channel) in own.channels.iter().enumerate() {
                let Some(animated) = animated(&channel.target) else { continue };
                let (first, node) = match animated {
                    Animated::One(target) => (target, target.node()),
                    Animated::Weights(node) => (Target::Weight(node, 0), Some(node)),
                };
                if reads_cameras != node.is_none_or(|node| carries_camera.contains(&node)) {
                    continue;
                }
                let read = node.map(|node| item(&gltf.nodes, "nodes", node)).transpose().and_then(|node| {
                    let count = node
                        .filter(|_| matches!(animated, Animated::Weights(_)))
                        .map_or(1, |node| morph_count(gltf, node));
                    keys(data, item(&own.samplers, "samplers", channel.sampler)?, first, count, &mut budget)
                });
                let channels = &mut animations[index].channels;
                match read.map_err(within(format_args!("animations[{index}].channels[{number}]"))) {
                    Ok(all) => channels.extend(all.into_iter().enumerate().map(|(nth, keys)| match animated {
                        Animated::One(target) => (target, Ok(Arc::new(keys))),
                        Animated::Weights(node) => (Target::Weight(node, nth), Ok(Arc::new(keys))),
                    })),
                    Err(issue) => {
                        causes[index].get_or_insert_with(|| issue.message.clone());
                        channels.push((first, Err(issue)));
                    }
                }
            }
        }
    }
    for (animation, cause) in animations.iter().zip(causes).filter_map(|(animation, cause)| Some((animation, cause?))) {
        let name = quoted(&animation.name);
        reading.warnings.add(Code::BadAnimation, format_args!("the animation {name} leaves a node at rest: {cause}"));
    }
    warn_of_deep_chain(tree, &animations, reading);
    Ok(animations)
}

fn warn_of_deep_chain(tree: &NodeTree, animations: &[Animation], reading: &mut Reading<'_>) {
    let animated: HashSet<_> = animations.iter().flat_map(|own| &own.channels).filter_map(|own| own.0.node()).collect();
    let mut depths = vec![0; if animated.len() > DEEPEST_CHAIN { tree.parents.len() } else { return }];
    for &node in &tree.order {
        depths[node] = tree.parents[node].map_or(0, |parent| depths[parent]) + usize::from(animated.contains(&node));
        if depths[node] > DEEPEST_CHAIN {
            let message = format_args!(
                "nodes[{node}] is below {DEEPEST_CHAIN} animated nodes, which is the limit, so its own animation may not play"
            );
            return reading.warnings.add(Code::BadAnimation, message);
        }
    }
}

/// Reads a sampler whose output holds the values of `count` targets in turn. `target` is the first of them.
fn keys(
    data: &Data<'_>,
    sampler: &KeySampler,
    target: Target,
    count: usize,
    budget: &mut KeyBudget,
) -> Result<Vec<Keys>, Issue> {
    let (width, straight) = match target {
        Target::Part(_, Target::ROTATION) => (4, Interpolation::Spherical),
        Target::Part(..) => (3, Interpolation::Linear),
        Target::Fov(_) | Target::Weight(..) => (1, Interpolation::Linear),
        Target::Visible(_) => (1, Interpolation::Step),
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
    let length = input.count.saturating_mul(values_per_key);
    let output = Elements::of(data, sampler.output, width, length.saturating_mul(count))?;
    budget.spend(length.saturating_mul(count.max(1)))?;
    let times: Vec<f64> = (0..input.count).map(|key| input.get::<1>(key)[0] + 0.0).collect();
    let is_in_order = |key: usize| is_usable(times[key]) && times[key] >= times[key.saturating_sub(1)];
    if let Some(key) = (0..times.len()).find(|&key| !is_in_order(key)) {
        return Err(invalid(format!("key {key} is at {} s; times must run forward", times[key])));
    }
    let of_target = |nth: usize| {
        let values: Vec<_> = (0..length).map(|index| DVec4::from(output.get::<4>(index * count + nth))).collect();
        match values.iter().position(|value| !value.is_finite()) {
            Some(index) => Err(invalid(format!("key {} has a number that is not finite", index / values_per_key))),
            None => Ok(Keys { times: times.clone(), values, interpolation }),
        }
    };
    (0..count).map(of_target).collect()
}
