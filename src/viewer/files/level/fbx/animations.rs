//! Converts an FBX's takes into a level's animations.
//!
//! An FBX animates Euler angles about pivots, along curves, in layers. `ufbx` bakes all that into keys of translation,
//! rotation and scale that are joined by straight lines.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use glam::DVec4;
use ufbx::{AnimStack, BakedAnim, BakedVec3, ElementType, Scene};

use super::nodes::quaternion_parts;
use super::sampling::{Channels, MOST_SAMPLES_BETWEEN_KEYS, SAMPLES_PER_SECOND};
use super::{cameras, index_of, limited_memory, shape, vector};
use crate::diagnostic::{Code, Issue, quoted};
use crate::math::is_usable;
use crate::viewer::files::level::limits::KeyBudget;
use crate::viewer::files::level::{Reading, invalid};
use crate::viewer::math::shortest_f32;
use crate::viewer::world::rig::{self, Animation, Interpolation, Keys, Rig, Target};
use crate::viewer::world::{AnimationInfo, Level};

/// Adds an animation for each take. A take that cannot be used gives a warning, and moves nothing.
pub fn add(scene: &Scene, level: &mut Level, reading: &mut Reading<'_>) -> Result<(), Issue> {
    let mut budget = KeyBudget::default();
    let mut takes = Vec::new();
    for (index, stack) in scene.anim_stacks.iter().enumerate() {
        reading.progress.step([0.6, 0.7], index, scene.anim_stacks.len())?;
        let name = Some(stack.element.name.to_string()).filter(|name| !name.is_empty());
        let name = name.unwrap_or_else(|| format!("animation {index}"));
        match channels(scene, stack, &level.rig, &mut budget) {
            Ok(channels) => takes.extend((!channels.is_empty()).then_some((name, channels))),
            Err(issue) => {
                let message = format_args!("the animation {} is not played: {}", quoted(&name), issue.message);
                reading.warnings.add(Code::BadAnimation, message);
            }
        }
    }
    if scene.metadata.exporter == ufbx::Exporter::BlenderBinary {
        sort_out_blender_actions(scene, &level.rig, &mut takes);
    }
    for (name, channels) in takes {
        let last_seconds = channels.values().filter_map(|keys| keys.times.last().copied()).fold(0.0, f64::max);
        level.animations.push(AnimationInfo { name: name.clone(), duration_seconds: shortest_f32(last_seconds) });
        let mut channels: Vec<_> = channels.into_iter().map(|(target, keys)| (target, Ok(Arc::new(keys)))).collect();
        channels.sort_by_key(|channel| channel.0);
        level.rig.animations.push(Animation { name, channels });
    }
    Ok(())
}

fn channels(scene: &Scene, stack: &AnimStack, rig: &Rig, budget: &mut KeyBudget) -> Result<Channels, Issue> {
    let options = ufbx::BakeOpts {
        resample_rate: SAMPLES_PER_SECOND,
        max_keyframe_segments: MOST_SAMPLES_BETWEEN_KEYS,
        step_handling: ufbx::BakeStepHandling::IdenticalTime,
        temp_allocator: limited_memory(),
        result_allocator: limited_memory(),
        ..Default::default()
    };
    let baked = ufbx::bake_anim(scene, &stack.anim, options).map_err(|error| invalid(error.description.to_string()))?;
    let mut channels = Channels::new();
    for (target, keys) in of_nodes(&baked).chain(of_properties(scene, &baked)) {
        if !keys.times.iter().all(|&time| is_usable(time)) || !keys.times.is_sorted() {
            return Err(invalid("its times do not run forward"));
        } else if !keys.values.iter().all(|value| value.is_finite()) {
            return Err(invalid("a key has a number that is not finite"));
        }
        // Exporters write keys for every property of every node, whether or not it changes.
        if !keys.values.iter().all(|&value| is_at_rest(scene, rig, target, value)) {
            budget.spend(keys.values.len())?;
            channels.insert(target, keys);
        }
    }
    cameras::add_zooms(scene, stack, &baked, &mut channels, budget)?;
    cameras::add_aims(scene, stack, &baked, rig, &mut channels, budget)?;
    hold_other_parts(rig, &mut channels);
    Ok(channels)
}

/// Makes a take that moves a node at all hold the rest of that node's transform. Otherwise a take that only turns the
/// node could play together with another that only slides it, though takes are alternatives.
fn hold_other_parts(rig: &Rig, channels: &mut Channels) {
    let moved = channels.iter().filter_map(|(target, keys)| match *target {
        Target::Part(node, _) => Some((node, keys.times[0])),
        Target::Fov(_) | Target::Weight(..) | Target::Visible(_) => None,
    });
    let mut moved: Vec<_> = moved.collect();
    moved.sort_by(|a, b| a.1.total_cmp(&b.1));
    for (node, time_seconds) in moved {
        for (part, value) in rig.nodes[node].parts.into_iter().enumerate() {
            let held = || Keys { times: vec![time_seconds], values: vec![value], interpolation: Interpolation::Step };
            channels.entry(Target::Part(node, part)).or_insert_with(held);
        }
    }
}

fn keys_of(baked: &[BakedVec3], interpolation: Interpolation, scale: f64) -> Keys {
    let values = baked.iter().map(|key| vector(key.value).extend(0.0) * scale).collect();
    Keys { times: baked.iter().map(|key| key.time).collect(), values, interpolation }
}

fn of_nodes(baked: &BakedAnim) -> impl Iterator<Item = (Target, Keys)> {
    baked.nodes.iter().flat_map(|node| {
        let turns = Keys {
            times: node.rotation_keys.iter().map(|key| key.time).collect(),
            values: node.rotation_keys.iter().map(|key| quaternion_parts(key.value)).collect(),
            interpolation: Interpolation::Spherical,
        };
        let [slides, scales] =
            [&node.translation_keys, &node.scale_keys].map(|keys| keys_of(keys, Interpolation::Linear, 1.0));
        (0..).zip([slides, turns, scales]).map(|(part, keys)| (Target::Part(node.typed_id as usize, part), keys))
    })
}

/// The channels that hide a node or change a morph weight.
fn of_properties<'a>(scene: &'a Scene, baked: &'a BakedAnim) -> impl Iterator<Item = (Target, Keys)> + 'a {
    let mut weights: HashMap<u32, Vec<Target>> = HashMap::new();
    for node in &scene.nodes {
        for (nth, channel) in node.mesh.iter().flat_map(|mesh| shape::morph_channels(mesh)).enumerate() {
            weights.entry(channel.element.element_id).or_default().push(Target::Weight(index_of(&node.element), nth));
        }
    }
    let properties = baked.elements.iter().flat_map(|own| own.props.iter().map(|prop| (own.element_id, prop)));
    properties.flat_map(move |(id, prop)| {
        let element = &scene.elements[id as usize];
        let (targets, interpolation, scale) = match (element.type_, &*prop.name) {
            (ElementType::Node, "Visibility") => (vec![Target::Visible(index_of(element))], Interpolation::Step, 1.0),
            (ElementType::BlendChannel, "DeformPercent") => {
                (weights.remove(&id).unwrap_or_default(), Interpolation::Linear, 0.01)
            }
            _ => (Vec::new(), Interpolation::Linear, 1.0),
        };
        targets.into_iter().map(move |target| (target, keys_of(&prop.keys, interpolation, scale)))
    })
}

/// Whether `value` is what `target` has when nothing is animated. Keys are stored as 32-bit numbers, and so differ a
/// little from it.
fn is_at_rest(scene: &Scene, rig: &Rig, target: Target, value: DVec4) -> bool {
    const ROUNDING: f64 = 1e-6;
    match target {
        Target::Part(node, Target::ROTATION) => {
            let rest = DVec4::from(rig::quaternion(rig.nodes[node].parts[Target::ROTATION]));
            value.abs_diff_eq(rest, ROUNDING) || value.abs_diff_eq(-rest, ROUNDING)
        }
        Target::Part(node, part) => {
            value.abs_diff_eq(rig.nodes[node].parts[part], ROUNDING * value.abs().max_element().max(1.0))
        }
        Target::Visible(node) => (value.x != 0.0) == rig.nodes[node].is_visible,
        Target::Weight(node, nth) => {
            let channel = scene.nodes[node].mesh.as_ref().and_then(|mesh| shape::morph_channels(mesh).nth(nth));
            channel.is_some_and(|channel| (channel.weight - value.x).abs() <= ROUNDING)
        }
        Target::Fov(_) => false,
    }
}

/// Undoes the effect of All Actions, which is on by default in Blender's exporter. It writes a take for every action on
/// every animated object, and repeats each zoom and morph in all of them.
///
/// The first of two takes that move the same thing is the one that plays. So the takes that the objects really have are
/// put first. Those are the ones that pass through the pose in which the scene was exported.
fn sort_out_blender_actions(scene: &Scene, rig: &Rig, takes: &mut Vec<(String, Channels)>) {
    let is_of_node = |target: &Target| matches!(target, Target::Part(..));
    let passes_rest =
        |(&target, keys): (&Target, &Keys)| keys.values.iter().any(|&value| is_at_rest(scene, rig, target, value));
    takes.sort_by_cached_key(|(name, channels)| {
        let is_own = channels.iter().filter(|channel| is_of_node(channel.0)).all(passes_rest);
        let is_named_after_object = name.split_once('|').is_some_and(|(object, action)| action.starts_with(object));
        (!is_own, !is_named_after_object)
    });

    // A repeated channel stays in the takes that move its own node. If there are none, it stays in the first take.
    let carriers = |target: Target| match target {
        Target::Fov(lens) => scene.cameras[lens].element.instances.iter().map(|node| index_of(&node.element)).collect(),
        _ => Vec::from_iter(target.node()),
    };
    let moves = |channels: &Channels, target: Target| {
        carriers(target).iter().any(|&node| (0..3).any(|part| channels.contains_key(&Target::Part(node, part))))
    };
    let shared = |channels: &Channels| Vec::from_iter(channels.keys().copied().filter(|target| !is_of_node(target)));
    let mut placed: HashSet<_> = (takes.iter())
        .flat_map(|(_, channels)| shared(channels).into_iter().filter(|&target| moves(channels, target)))
        .collect();
    for (_, channels) in takes.iter_mut().filter(|(name, _)| name.contains('|')) {
        for target in shared(channels) {
            if !moves(channels, target) && !placed.insert(target) {
                channels.remove(&target);
            }
        }
    }
    takes.retain(|(_, channels)| !channels.is_empty());
}
