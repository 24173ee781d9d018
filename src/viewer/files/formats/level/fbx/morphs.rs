//! An FBX mesh's blend shapes, as morph targets.
//!
//! A blend channel has one weight, but may pass through several shapes as that grows: its in-betweens. Each shape is a
//! morph target of its own, which is fully there at one weight of the channel, and fades out toward the shapes on
//! either side. The mesh as it was modelled counts as a shape at 0, and beyond the outermost shapes the motion goes
//! straight on.

use glam::DVec4;
use ufbx::{BlendChannel, BlendShape, Mesh};

use crate::math::lerp;
use crate::viewer::world::rig::Keys;

#[derive(Clone, Copy)]
pub struct Morph<'a> {
    pub channel: &'a BlendChannel,
    /// Its place among the channel's shapes, which are in the order of their weights.
    index: usize,
}

pub fn of(mesh: &Mesh) -> impl Iterator<Item = Morph<'_>> {
    let channels = (&mesh.blend_deformers).into_iter().flat_map(|deformer| &deformer.channels);
    channels.flat_map(|channel| (0..channel.keyframes.len()).map(move |index| Morph { channel, index }))
}

impl<'a> Morph<'a> {
    pub fn shape(self) -> &'a BlendShape {
        &self.channel.keyframes[self.index].shape
    }

    pub fn weight_at_rest(self) -> f64 {
        self.channel.keyframes[self.index].effective_weight
    }

    /// The keys of its own weight, given those of its channel's percentage.
    pub fn keys(self, percentages: &Keys) -> Keys {
        let mut stops: Vec<_> = self.channel.keyframes.iter().map(|shape| shape.target_weight * 100.0).collect();
        let modelled = stops.partition_point(|&stop| stop < 0.0);
        stops.insert(modelled, 0.0);
        let own = self.index + usize::from(self.index >= modelled);
        let weight = |percentage: f64| {
            let next = stops.partition_point(|&stop| stop <= percentage).clamp(1, stops.len() - 1);
            let share = (percentage - stops[next - 1]) / (stops[next] - stops[next - 1]);
            let weight = [(next, share), (next - 1, 1.0 - share)].into_iter().find(|side| side.0 == own);
            weight.map(|side| side.1).filter(|weight| weight.is_finite()).unwrap_or(0.0)
        };

        // The weight has a corner wherever the channel passes this shape or one of its neighbours.
        let corners = &stops[own.saturating_sub(1).max(1)..(own + 2).min(stops.len() - 1)];
        let mut times = percentages.times.clone();
        let mut values: Vec<_> = percentages.values.iter().map(|value| value.x).collect();
        for key in 1..times.len() {
            for &corner in corners {
                let share = (corner - values[key - 1]) / (values[key] - values[key - 1]);
                if share > 0.0 && share < 1.0 && times[key - 1] < times[key] {
                    times.push(lerp(times[key - 1], times[key], share));
                    values.push(corner);
                }
            }
        }
        let mut keys: Vec<_> = times.into_iter().zip(values).collect();
        keys.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (times, values) = keys.into_iter().map(|(time, percentage)| (time, DVec4::X * weight(percentage))).unzip();
        Keys { times, values, interpolation: percentages.interpolation }
    }
}
