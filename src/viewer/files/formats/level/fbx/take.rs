//! One take of an FBX, as keys that are joined by straight lines and that end where the take does.
//!
//! An FBX animates Euler angles about pivots, along curves, in layers. `ufbx` bakes all that into keys of translation,
//! rotation and scale. Whatever has a curve that goes on beyond its keys is sampled again here.

use std::collections::HashMap;

use glam::DVec4;
use ufbx::{Anim, AnimCurve, AnimRoot, AnimStack, BakedAnimRoot, BakedNode, BakedVec3, Element, ElementType, Scene};

use super::nodes::{parts_of, quaternion_parts};
use super::sampling::{INSTANT_SECONDS, MOST_SAMPLES_BETWEEN_KEYS, SAMPLES_PER_SECOND, Samples};
use super::{extrapolation, is_on, limited_memory, number, vector};
use crate::diagnostic::Issue;
use crate::math::{is_usable, lerp};
use crate::viewer::files::formats::level::invalid;
use crate::viewer::files::formats::level::limits::KeyBudget;
use crate::viewer::math::TimeSpan;
use crate::viewer::world::rig::{Interpolation, Keys, Target};

/// How many properties are followed, where each is driven by the next.
const LONGEST_CHAIN: usize = 8;

pub struct Take<'a> {
    scene: &'a Scene,
    stack: &'a AnimStack,
    /// Its layers without the muted ones, if it has any of those.
    unmuted: Option<AnimRoot>,
    baked: BakedAnimRoot,
    /// The times at which it starts and ends, if the file states them.
    pub range: Option<TimeSpan>,
    /// The curves that go on beyond their keys, each with the name of its property. They are listed by the id of their
    /// element, or under `None` if they weigh a layer and so can change anything.
    extrapolated: HashMap<Option<u32>, Vec<(&'a str, &'a AnimCurve)>>,
}

/// The layers that play, if those are not all of the take's. The base layer always plays.
fn unmuted(scene: &Scene, stack: &AnimStack) -> Result<Option<AnimRoot>, Issue> {
    let has_solo = stack.layers.iter().any(|layer| is_on(&layer.element, "Solo"));
    let plays = |layer: &Element| !is_on(layer, "Mute") && (!has_solo || is_on(layer, "Solo"));
    let layers = stack.layers.iter().enumerate().filter(|(index, layer)| *index == 0 || plays(&layer.element));
    let ids: Vec<_> = layers.map(|(_, layer)| layer.element.typed_id).collect();
    if ids.len() == stack.layers.len() {
        return Ok(None);
    }
    ufbx::create_anim(scene, ufbx::AnimOpts { layer_ids: ids.into(), ..Default::default() }).map(Some).map_err(refusal)
}

fn refusal(error: ufbx::Error) -> Issue {
    invalid(error.description.to_string())
}

/// The property that is plugged into this one, if any is. Before version 7, that is how a mesh drives its blend shapes.
fn driver<'a>(&(element, name): &(&'a Element, &'a str)) -> Option<(&'a Element, &'a str)> {
    let link = element.connections_dst.iter().find(|link| link.dst_prop == name && !link.src_prop.is_empty())?;
    Some((&link.src, &link.src_prop))
}

fn straight_keys(baked: &[BakedVec3]) -> Keys {
    let values = baked.iter().map(|key| vector(key.value).extend(0.0)).collect();
    Keys { times: baked.iter().map(|key| key.time).collect(), values, interpolation: Interpolation::Linear }
}

impl<'a> Take<'a> {
    pub fn bake(scene: &'a Scene, stack: &'a AnimStack) -> Result<Self, Issue> {
        let options = ufbx::BakeOpts {
            resample_rate: SAMPLES_PER_SECOND,
            max_keyframe_segments: MOST_SAMPLES_BETWEEN_KEYS,
            step_handling: ufbx::BakeStepHandling::IdenticalTime,
            temp_allocator: limited_memory(),
            result_allocator: limited_memory(),
            ..Default::default()
        };
        let unmuted = unmuted(scene, stack)?;
        let baked = ufbx::bake_anim(scene, unmuted.as_deref().unwrap_or(&stack.anim), options).map_err(refusal)?;
        let mut extrapolated: HashMap<_, Vec<_>> = HashMap::new();
        for property in (&stack.layers).into_iter().flat_map(|layer| &layer.anim_props) {
            let id = (property.element.type_ != ElementType::AnimLayer).then_some(property.element.element_id);
            for curve in property.anim_value.curves.iter().flatten().filter(|curve| extrapolation::goes_on(curve)) {
                extrapolated.entry(id).or_default().push((&*property.prop_name, &**curve));
            }
        }
        let range = Some(TimeSpan::new(stack.time_begin, stack.time_end)).filter(|range| range.lasts());
        Ok(Self { scene, stack, unmuted, baked, range, extrapolated })
    }

    fn anim(&self) -> &Anim {
        self.unmuted.as_deref().unwrap_or(&self.stack.anim)
    }

    /// The value of a property that is one number. `ufbx` would take it as 0 in each layer that has no curve for it.
    fn value(&self, element: &Element, name: &str, time_seconds: f64) -> f64 {
        let mut value = number(element, name).unwrap_or(0.0);
        for (index, layer) in self.anim().layers.iter().enumerate() {
            let Some(property) = ufbx::find_anim_prop(layer, element, name) else { continue };
            let own = &property.anim_value;
            let stated = own.element.props.props.iter().find(|own| own.name.starts_with("d|"));
            let own = match own.curves[0].as_deref() {
                Some(curve) => ufbx::evaluate_curve(curve, time_seconds, own.default_value.x),
                // Maya repeats an object's visibility in each of its layers, and does not mean it to be added.
                None if index > 0 && name == "Visibility" => continue,
                None if let Some(stated) = stated => stated.value_vec4.x,
                None if self.scene.metadata.version < 7000 => own.default_value.x,
                None => continue,
            };
            let weight = || {
                let keyed = ufbx::find_anim_prop(layer, &layer.element, "Weight");
                let curve = keyed.and_then(|keyed| keyed.anim_value.curves[0].as_deref());
                curve
                    .map_or(layer.weight, |curve| ufbx::evaluate_curve(curve, time_seconds, 100.0) / 100.0)
                    .clamp(0.0, 1.0)
            };
            value = match (index > 0 && layer.blended, layer.additive) {
                (true, true) => value + own * weight(),
                (true, false) => lerp(value, own, weight()),
                (false, _) => own,
            };
        }
        value
    }

    /// The keys of a property that is one number, if the take has it.
    pub fn property<'b>(
        &self,
        element: &'b Element,
        name: &'b str,
        budget: &mut KeyBudget,
    ) -> Result<Option<Keys>, Issue> {
        let all = &self.baked.elements;
        let with_keys = |(element, name): (&'b Element, &'b str)| {
            let own = all.binary_search_by_key(&element.element_id, |own| own.element_id).ok()?;
            Some((element, name, all[own].props.iter().find(|own| own.name == name)?))
        };
        let chain = std::iter::successors(Some((element, name)), driver).take(LONGEST_CHAIN);
        let Some((element, name, baked)) = chain.filter_map(with_keys).last() else { return Ok(None) };
        let keys = straight_keys(&baked.keys);
        let samples = self.samples(&[element.element_id], |own| own == name, &[&keys], budget)?;
        let samples = samples.unwrap_or_else(|| Samples::only_at(&keys.times));
        let values = samples.values(|time| DVec4::X * self.value(element, name, time));
        samples.keys(values, keys.interpolation).map(|keys| self.trimmed(keys)).transpose()
    }

    /// The nodes whose transforms the take has keys for.
    pub fn nodes(&self) -> &[BakedNode] {
        &self.baked.nodes
    }

    /// The keys of a node's translation, rotation and scale.
    pub fn transform(&self, baked: &BakedNode, budget: &mut KeyBudget) -> Result<Vec<(Target, Keys)>, Issue> {
        let turns = Keys {
            times: baked.rotation_keys.iter().map(|key| key.time).collect(),
            values: baked.rotation_keys.iter().map(|key| quaternion_parts(key.value)).collect(),
            interpolation: Interpolation::Spherical,
        };
        let mut parts = [straight_keys(&baked.translation_keys), turns, straight_keys(&baked.scale_keys)];

        // Where a node opts out of a scale, `ufbx` has moved that scale to a helper, and applies it to the nodes below.
        let node = &self.scene.nodes[baked.typed_id as usize];
        let scalers = std::iter::successors(node.parent.as_deref(), |above| above.inherit_scale_node.as_deref());
        let helpers = scalers.map_while(|above| above.scale_helper.as_deref());
        let ids: Vec<_> = helpers.chain([node]).map(|own| own.element.element_id).collect();
        if let Some(samples) = self.samples(&ids, |name| name != "Visibility", &parts.each_ref(), budget)? {
            let poses = samples.values(|time| parts_of(ufbx::evaluate_transform(self.anim(), node, time)));
            for (part, keys) in parts.iter_mut().enumerate() {
                if let Some(sampled) = samples.keys(poses.iter().map(|pose| pose[part]).collect(), keys.interpolation) {
                    *keys = sampled;
                }
            }
        }
        let channel = |(part, keys)| Ok((Target::Part(baked.typed_id as usize, part), self.trimmed(keys)?));
        parts.into_iter().enumerate().map(channel).collect()
    }

    /// The samples to replace the `baked` keys, if a curve that they come from goes on beyond its keys. Those are the
    /// curves of the elements `ids`, for the properties that `counts`.
    fn samples(
        &self,
        ids: &[u32],
        counts: impl Fn(&str) -> bool,
        baked: &[&Keys],
        budget: &mut KeyBudget,
    ) -> Result<Option<Samples>, Issue> {
        let of = |id: Option<u32>| self.extrapolated.get(&id).into_iter().flatten();
        let curves = ids.iter().flat_map(|&id| of(Some(id))).filter(|own| counts(own.0)).chain(of(None));
        let range = self.range.unwrap_or(TimeSpan::new(self.baked.key_time_min, self.baked.key_time_max));
        let mut times = Vec::new();
        for (_, curve) in curves {
            times.extend(extrapolation::times(curve, range, budget)?);
        }
        if times.is_empty() {
            return Ok(None);
        }
        times.extend(baked.iter().flat_map(|keys| &keys.times));
        // A curve that jumps back just as the take ends would leave its first pose as the one to hold.
        let TimeSpan { start, end } = range;
        let first = times.iter().copied().fold(end, f64::min).max(start);
        times.retain(|&time| time > start - INSTANT_SECONDS && time < end + INSTANT_SECONDS);
        times.extend([first, end]);
        Ok(Some(Samples::at(&times, 1, budget)?.ending_before_jump()))
    }

    /// Checks `keys`, cuts off what lies outside the take, and holds their last value until it ends.
    fn trimmed(&self, mut keys: Keys) -> Result<Keys, Issue> {
        if !keys.times.iter().all(|&time| is_usable(time)) || !keys.times.is_sorted() {
            return Err(invalid("its times do not run forward"));
        } else if !keys.values.iter().all(|value| value.is_finite()) {
            return Err(invalid("a key has a number that is not finite"));
        }
        let Some(TimeSpan { start, end }) = self.range else { return Ok(keys) };
        let [at_start, at_end] = [start, end].map(|time| keys.at(time));
        let kept = keys.times.partition_point(|&time| time <= end + INSTANT_SECONDS);
        keys.times.truncate(kept);
        keys.values.truncate(kept);
        let early = keys.times.partition_point(|&time| time <= start);
        if early > 0 {
            keys.times.splice(..early, [start]);
            keys.values.splice(..early, [at_start]);
        }
        if keys.times.last().is_none_or(|&last| last < end - INSTANT_SECONDS) {
            keys.times.push(end);
            keys.values.push(at_end);
        }
        keys.times.shrink_to_fit();
        keys.values.shrink_to_fit();
        Ok(keys)
    }
}
