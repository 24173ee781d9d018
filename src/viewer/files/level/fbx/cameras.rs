//! Lists an FBX's cameras, and works out the two things that `ufbx` leaves to us: zooms, and looking at a target.
//!
//! A camera that has a target ignores its own rotation. It looks at the target, with its top toward a second target if
//! it has one and otherwise upright, and then rolls by its `Roll` property. That is turned into ordinary rotation keys.

use glam::{DAffine3, DVec3, DVec4};
use ufbx::{AnimStack, ApertureMode, BakedAnim, Camera, ElementType, Node, Scene};

use super::index_of;
use super::nodes::name_of;
use super::sampling::{Channels, sample_times};
use crate::camera::Pose;
use crate::camera::lens::half_tangent;
use crate::diagnostic::Issue;

use crate::viewer::files::level::limits::KeyBudget;
use crate::viewer::world::rig::{self, Interpolation, Keys, LevelCamera, Rig, Target};

/// The names of the viewport cameras that MotionBuilder and older exporters put in every file.
const VIEWPORT_PREFIX: &str = "Producer ";

fn cameras(scene: &Scene) -> impl Iterator<Item = (&Node, &Camera)> {
    let all = (&scene.nodes).into_iter().filter_map(|node| Some((node, node.camera.as_deref()?)));
    all.filter(|(node, _)| !name_of(node).starts_with(VIEWPORT_PREFIX))
}

pub fn list(scene: &Scene, rig: &Rig) -> Vec<LevelCamera> {
    let channels = rig.animations.iter().flat_map(|animation| &animation.channels);
    let animated: std::collections::HashSet<_> = channels.map(|channel| channel.0).collect();
    let convert = |(own, camera): (&Node, &Camera)| {
        let node = index_of(&own.element);
        let lens = index_of(&camera.element);
        let moves = |node| (0..3).any(|part| animated.contains(&Target::Part(node, part)));
        let is_perspective = camera.projection_mode == ufbx::ProjectionMode::Perspective;
        let tangents = camera.field_of_view_tan;
        LevelCamera {
            name: Some(name_of(own)).filter(|name| !name.is_empty()).map_or(format!("node {node}"), str::to_owned),
            is_animated: rig.lineage(node).any(moves) || animated.contains(&Target::Fov(lens)),
            node,
            lens,
            vertical_radians: is_perspective.then(|| 2.0 * tangents.y.atan()),
            aspect: Some(tangents.x / tangents.y).filter(|aspect| aspect.is_normal()),
            // Exporters do not agree on the unit of these.
            near: None,
            far: None,
        }
    };
    cameras(scene).map(convert).collect()
}

/// The times of the keys that a take has for one property of a camera.
fn key_times(baked: &BakedAnim, camera: &Camera, property: &str) -> Vec<f64> {
    let element = baked.elements.iter().find(|own| own.element_id == camera.element.element_id);
    let own = element.and_then(|element| element.props.iter().find(|own| own.name == property));
    own.iter().filter(|own| !own.constant_value).flat_map(|own| own.keys.iter().map(|key| key.time)).collect()
}

/// Adds a channel of the vertical angle for each camera that zooms.
pub fn add_zooms(
    scene: &Scene,
    stack: &AnimStack,
    baked: &BakedAnim,
    channels: &mut Channels,
    budget: &mut KeyBudget,
) -> Result<(), Issue> {
    const MILLIMETRES_PER_INCH: f64 = 25.4;
    for camera in &scene.cameras {
        // The aperture mode says which property sets the lens. The others may be out of date.
        let property = match camera.aperture_mode {
            ApertureMode::FocalLength => "FocalLength",
            ApertureMode::HorizontalAndVertical => "FieldOfViewY",
            ApertureMode::Horizontal | ApertureMode::Vertical => "FieldOfView",
        };
        let vertical_tangent = |value: f64| match camera.aperture_mode {
            ApertureMode::FocalLength => camera.aperture_size_inch.y * MILLIMETRES_PER_INCH / 2.0 / value,
            ApertureMode::Horizontal => half_tangent(value) / camera.aspect_ratio,
            ApertureMode::HorizontalAndVertical | ApertureMode::Vertical => half_tangent(value),
        };
        let angle_at = |&time: &f64| {
            let value = ufbx::evaluate_prop(&stack.anim, &camera.element, property, time).value_vec4.x;
            DVec4::X * 2.0 * vertical_tangent(value).atan()
        };
        let times = sample_times(key_times(baked, camera, property), 1, budget)?;
        let values: Vec<_> = times.iter().map(angle_at).collect();
        if !values.is_empty() && values.iter().all(|angle| angle.is_finite()) {
            let keys = Keys { times, values, interpolation: Interpolation::Linear };
            channels.insert(Target::Fov(index_of(&camera.element)), keys);
        }
    }
    Ok(())
}

/// A camera that looks at a target. All three are nodes.
struct Aim<'a> {
    camera: &'a Camera,
    node: usize,
    target: usize,
    up_target: Option<usize>,
}

fn aims(scene: &Scene) -> impl Iterator<Item = Aim<'_>> {
    cameras(scene).filter_map(|(node, camera)| {
        let linked = |property: &str| {
            let mut links = node.element.connections_dst.iter();
            let link = links.find(|link| link.dst_prop == property && link.src.type_ == ElementType::Node);
            link.map(|link| index_of(&link.src))
        };
        let target = linked("LookAtProperty")?;
        Some(Aim { camera, node: index_of(&node.element), target, up_target: linked("UpVectorProperty") })
    })
}

impl Aim<'_> {
    /// The camera's rotation relative to its parent, at a time of `channels`. It is `None` if there is no direction to
    /// look in.
    fn rotation(&self, rig: &Rig, channels: &Channels, time_seconds: f64, roll_degrees: f64) -> Option<DVec4> {
        let own = |node: usize| {
            let keys = |part| channels.get(&Target::Part(node, part));
            rig::transform(
                [0, 1, 2].map(|part| keys(part).map_or(rig.nodes[node].parts[part], |own| own.at(time_seconds))),
            )
        };
        let level_from = |node: usize| rig.lineage(node).fold(DAffine3::IDENTITY, |below, node| own(node) * below);
        let eye = level_from(self.node).translation;
        let forward = (level_from(self.target).translation - eye).try_normalize()?;
        let top = self.up_target.map_or(DVec3::Y, |node| level_from(node).translation - eye);
        let right = forward.cross(top).try_normalize()?;
        let (sine, cosine) = roll_degrees.to_radians().sin_cos();
        let up = right.cross(forward) * cosine + right * sine;

        let parent_from_level = rig.nodes[self.node].parent.map_or(DAffine3::IDENTITY, level_from).matrix3.inverse();
        let forward = (parent_from_level * forward).try_normalize()?;
        let up = (parent_from_level * up).reject_from_normalized(forward).try_normalize()?;
        Some(Pose { position: DVec3::ZERO, forward, up }.gltf_rotation().into())
    }
}

/// Turns each camera that has a target toward it.
pub fn aim_at_rest(scene: &Scene, rig: &mut Rig) {
    for aim in aims(scene) {
        let roll = aim.camera.element.props.find_prop("Roll").map_or(0.0, |roll| roll.value_vec4.x);
        if let Some(rotation) = aim.rotation(rig, &Channels::new(), 0.0, roll) {
            let node = &mut rig.nodes[aim.node];
            node.parts[Target::ROTATION] = rotation;
            node.at_rest = rig::transform(node.parts);
        }
    }
}

/// Gives each camera that has a target the rotation keys that keep it on that target.
pub fn add_aims(
    scene: &Scene,
    stack: &AnimStack,
    baked: &BakedAnim,
    rig: &Rig,
    channels: &mut Channels,
    budget: &mut KeyBudget,
) -> Result<(), Issue> {
    for aim in aims(scene) {
        let turning = Target::Part(aim.node, Target::ROTATION);
        channels.remove(&turning);
        let involved = [aim.node, aim.target].into_iter().chain(aim.up_target).flat_map(|node| rig.lineage(node));
        let involved: std::collections::BTreeSet<_> = involved.collect();
        let parts = involved.iter().flat_map(|&node| [0, 1, 2].map(|part| Target::Part(node, part)));
        let times = parts.filter_map(|part| channels.get(&part)).flat_map(|keys| keys.times.iter().copied());
        let times = sample_times(times.chain(key_times(baked, aim.camera, "Roll")).collect(), involved.len(), budget)?;

        let mut last = rig.nodes[aim.node].parts[Target::ROTATION];
        let rotation_at = |&time: &f64| {
            let roll = ufbx::evaluate_prop(&stack.anim, &aim.camera.element, "Roll", time).value_vec4.x;
            last = aim.rotation(rig, channels, time, roll).unwrap_or(last);
            last
        };
        let values: Vec<_> = times.iter().map(rotation_at).collect();
        if !values.is_empty() {
            channels.insert(turning, Keys { times, values, interpolation: Interpolation::Spherical });
        }
    }
    Ok(())
}
