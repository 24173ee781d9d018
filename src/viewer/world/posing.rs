//! Finds a level's [`MovingParts`], and works out where they are at any time.
//!
//! A search also needs to rule movers out without posing them. [`MovingParts::reach`] gives a box that holds a mover
//! throughout a stretch of time. It starts from the mesh's box and carries it up through the links. A link that only
//! slides adds the range of its keys to the box. A link that turns or scales could take the box anywhere within a ball,
//! so it replaces the box with that ball's radius.

use std::sync::{Arc, PoisonError};

use fnv::FnvHashMap;
use glam::{DAffine3, DVec3, DVec4, Vec4Swizzles};

use super::level::{AnimationInfo, Level};
use super::moving_parts::{Anchor, Clock, Link, Mover, MovingParts, RecentParts, Track};
use super::posed::{Deformation, PosedMesh};
use super::rig::{self, DEEPEST_CHAIN, Joint, Target};
use crate::viewer::math::{Bounds, TimeSpan, stretch};

impl Level {
    /// What moves when the animations with these indices play. No two of them may move the same thing.
    pub fn moving_parts(&self, animations: &[usize]) -> Arc<MovingParts> {
        const KEPT: usize = 8;
        let mut recent =
            self.recent_parts.0.get_or_init(RecentParts::default).lock().unwrap_or_else(PoisonError::into_inner);
        let known = recent.iter().position(|(own, _)| own == animations).map(|index| recent.remove(index));
        let entry = known.unwrap_or_else(|| (animations.to_vec(), Arc::new(MovingParts::new(self, animations))));
        recent.truncate(KEPT - 1);
        recent.insert(0, entry);
        Arc::clone(&recent[0].1)
    }
}

/// The tracks of `animations` that change anything. A node with a broken channel gets none from that animation.
fn tracks(level: &Level, animations: &[usize]) -> FnvHashMap<Target, Track> {
    let mut tracks = FnvHashMap::default();
    for &index in animations {
        let channels = &level.rig.animations[index].channels;
        let broken: fnv::FnvHashSet<_> = channels.iter().filter(|own| own.1.is_err()).map(|own| own.0.node()).collect();
        for (target, keys) in channels.iter().filter(|own| !broken.contains(&own.0.node())) {
            let Ok(keys) = keys else { continue };
            // Some exporters write keys for every node, whether or not it moves.
            let is_idle = matches!(*target, Target::Part(node, part)
if keys.range(TimeSpan::ALWAYS).iter().all(|end| end.abs_diff_eq(level.rig.nodes[node].parts[part], 1e-7)));
            if !is_idle && target.node().is_some() {
                let AnimationInfo { start_seconds, duration_seconds, .. } = level.animations[index];
                tracks.insert(*target, Track { keys: Arc::clone(keys), start_seconds, duration_seconds });
            }
        }
    }
    tracks
}

impl MovingParts {
    fn new(level: &Level, animations: &[usize]) -> Self {
        let tracks = tracks(level, animations);
        let mut own = Self::default();
        if tracks.is_empty() {
            return own;
        }
        let rig = &level.rig;
        own.anchors = vec![Anchor::LEVEL; rig.nodes.len()];
        for &node in &rig.order {
            let parent = rig.nodes[node].parent.map_or(Anchor::LEVEL, |parent| own.anchors[parent]);
            let inherits = rig.nodes[node].inherits_visibility;
            let parent =
                if inherits { parent } else { Anchor { is_shown: true, inherits_visibility: false, ..parent } };
            let link = Link {
                node,
                parent,
                depth: parent.link.map_or(0, |above| own.links[above].depth + 1),
                parts: [0, 1, 2].map(|part| tracks.get(&Target::Part(node, part)).cloned()),
                visibility: tracks.get(&Target::Visible(node)).cloned(),
            };
            own.anchors[node] = if link.tracks().next().is_some() && link.depth < DEEPEST_CHAIN {
                own.links.push(link);
                Anchor { link: Some(own.links.len() - 1), ..Anchor::LEVEL }
            } else {
                Anchor {
                    is_shown: parent.is_shown && rig.nodes[node].is_visible,
                    ..parent.then(rig.nodes[node].at_rest)
                }
            };
        }
        own.movers = (0..rig.attachments.len()).filter_map(|instance| own.mover(level, instance, &tracks)).collect();
        own.is_moving = vec![false; level.instances.len()];
        for mover in &own.movers {
            own.is_moving[mover.instance] = true;
        }
        own.reaches =
            (0..own.movers.len()).map(|mover| own.reach(level, mover, Clock::default(), TimeSpan::ALWAYS)).collect();
        let ends = tracks.values().map(|track| track.start_seconds + track.duration_seconds);
        own.end_seconds = ends.filter(|_| !own.movers.is_empty()).fold(0.0, f64::max);
        own
    }

    /// `None` if nothing about the instance is animated.
    fn mover(&self, level: &Level, instance: usize, tracks: &FnvHashMap<Target, Track>) -> Option<Mover> {
        let attachment = &level.rig.attachments[instance];
        let node = &level.rig.nodes[attachment.node];
        let anchor = self.anchors[attachment.node];
        let weight = |(target, &at_rest): (usize, &f64)| {
            (at_rest, tracks.get(&Target::Weight(attachment.node, target)).cloned())
        };
        let mut weights: Vec<_> = node.weights.iter().enumerate().map(weight).collect();
        let joint = |joint: &Joint| self.anchors[joint.node].then(joint.node_from_mesh);
        let mut joints: Vec<_> = node.skin.iter().flat_map(|skin| skin.iter()).map(joint).collect();
        let is_deformed = level.meshes[level.instances[instance].mesh].deformer.is_some()
            && (joints.iter().any(|joint| joint.link.is_some()) || weights.iter().any(|weight| weight.1.is_some()));
        if !is_deformed {
            joints.clear();
            weights.clear();
        }
        let node = attachment.node_from_mesh.as_ref().map_or(anchor, |copy| anchor.then(**copy));
        (is_deformed || anchor.link.is_some()).then_some(Mover { instance, node, joints, weights })
    }

    pub fn mover_count(&self) -> usize {
        self.movers.len()
    }

    pub fn is_moving(&self, instance: usize) -> bool {
        self.is_moving.get(instance) == Some(&true)
    }

    /// The index of the mover that `instance` is, if it is one.
    pub fn mover_of(&self, instance: usize) -> Option<usize> {
        self.movers.binary_search_by_key(&instance, |mover| mover.instance).ok()
    }

    pub fn instance_of(&self, mover: usize) -> usize {
        self.movers[mover].instance
    }

    /// Whether an animation moves `node` or one of the nodes above it.
    pub fn moves_node(&self, node: usize) -> bool {
        self.anchors.get(node).is_some_and(|anchor| anchor.link.is_some())
    }

    /// For each mover, a box in the level's own space that it never leaves.
    pub fn reaches(&self) -> &[Bounds] {
        &self.reaches
    }

    /// A box in the level's own space that holds a mover throughout `window`.
    pub fn reach(&self, level: &Level, mover: usize, clock: Clock, window: TimeSpan) -> Bounds {
        let mover = &self.movers[mover];
        let mesh = &level.meshes[level.instances[mover.instance].mesh];
        let carried = |anchor: &Anchor, bounds: Bounds| self.carried(level, anchor, bounds, clock, window);
        let fixed = mover.fixed_place(level);
        let placed = |bounds: Bounds| fixed.map_or_else(|| carried(&mover.node, bounds), |fixed| bounds.moved(fixed));
        let Some(deformer) = mesh.deformer.as_ref().filter(|_| mover.is_deformed()) else {
            return placed(mesh.bounds.moved(mesh.space.outer_from_mesh()));
        };
        let range = |(at_rest, track): &(f64, Option<Track>)| {
            track.as_ref().map_or([*at_rest; 2], |track| track.range(clock, window).map(|end| end.x))
        };
        placed(deformer.bounds(mover.weights.iter().map(range), |joint, bounds| carried(&mover.joints[joint], bounds)))
    }

    /// Where the points within `bounds` can be during `window`, if `anchor` carries them.
    fn carried(&self, level: &Level, anchor: &Anchor, bounds: Bounds, clock: Clock, window: TimeSpan) -> Bounds {
        // Every point is within `radius` of `core`.
        let mut core = bounds.moved(anchor.link_from_own);
        let mut radius = 0.0;
        let mut above = anchor.link;
        while let Some(link) = above.map(|index| &self.links[index]) {
            let node = &level.rig.nodes[link.node];
            let [slide, turn, scale] = [0, 1, 2].map(|part| {
                link.parts[part].as_ref().map_or([node.parts[part]; 2], |track| track.range(clock, window))
            });
            if turn[0] == turn[1] && scale[0] == scale[1] {
                let fixed = if link.is_placed_by_keys() {
                    rig::transform([DVec4::ZERO, turn[0], scale[0]])
                } else {
                    node.at_rest
                };
                core = core.moved(fixed);
                radius *= stretch(fixed.matrix3);
            } else {
                let largest = scale[0].abs().max(scale[1].abs()).xyz().max_element();
                radius = (core.min.abs().max(core.max.abs()).length() + radius) * largest;
                core = Bounds::around([DVec3::ZERO]);
            }
            if link.is_placed_by_keys() {
                core = Bounds { min: core.min + slide[0].xyz(), max: core.max + slide[1].xyz() };
            }
            core = core.moved(link.parent.link_from_own);
            radius *= stretch(link.parent.link_from_own.matrix3);
            above = link.parent.link;
        }
        core.widened(radius)
    }

    pub fn at<'a>(&'a self, level: &'a Level, clock: Clock, time_seconds: f64) -> Poser<'a> {
        Poser { parts: self, level, clock, time_seconds, links: FnvHashMap::default() }
    }
}

impl Link {
    fn tracks(&self) -> impl Iterator<Item = &Track> {
        self.parts.iter().chain([&self.visibility]).flatten()
    }

    /// If not, only its visibility is animated, and it may have a matrix in place of the three parts.
    fn is_placed_by_keys(&self) -> bool {
        self.parts.iter().any(Option::is_some)
    }
}

impl Mover {
    /// The transform into the level's space from the one in which its joints leave it, if its node does not move it.
    fn fixed_place(&self, level: &Level) -> Option<DAffine3> {
        let instance = &level.instances[self.instance];
        let node = &level.rig.nodes[level.rig.attachments[self.instance].node];
        (!node.moves_mesh).then(|| instance.level_from_mesh * level.meshes[instance.mesh].space.mesh_from_outer())
    }

    fn is_deformed(&self) -> bool {
        !self.joints.is_empty() || !self.weights.is_empty()
    }
}

/// Poses movers at one time, and remembers the links that it has evaluated.
pub struct Poser<'a> {
    parts: &'a MovingParts,
    level: &'a Level,
    clock: Clock,
    time_seconds: f64,
    /// Each link's transform into the level's space, and whether it is shown.
    links: FnvHashMap<usize, (DAffine3, bool)>,
}

impl Poser<'_> {
    fn anchored(&mut self, anchor: &Anchor) -> (DAffine3, bool) {
        let Some(index) = anchor.link else { return (anchor.link_from_own, anchor.is_shown) };
        let (level_from_link, is_shown) = self.links.get(&index).copied().unwrap_or_else(|| self.evaluate(index));
        (level_from_link * anchor.link_from_own, (is_shown || !anchor.inherits_visibility) && anchor.is_shown)
    }

    fn evaluate(&mut self, index: usize) -> (DAffine3, bool) {
        let link = &self.parts.links[index];
        let node = &self.level.rig.nodes[link.node];
        let (level_from_parent, is_parent_shown) = self.anchored(&link.parent);
        let value = |track: &Option<Track>| track.as_ref().map(|track| track.at(self.clock, self.time_seconds));
        let parts = [0, 1, 2].map(|part| value(&link.parts[part]).unwrap_or(node.parts[part]));
        let own = if link.is_placed_by_keys() { rig::transform(parts) } else { node.at_rest };
        let pose = (
            level_from_parent * own,
            is_parent_shown && value(&link.visibility).map_or(node.is_visible, |value| value.x != 0.0),
        );
        self.links.insert(index, pose);
        pose
    }

    /// The transform from a node's space into the level's.
    pub fn node(&mut self, node: usize) -> DAffine3 {
        let rig = &self.level.rig;
        match self.parts.anchors.get(node) {
            Some(anchor) => self.anchored(anchor).0,
            None => rig.lineage(node).fold(DAffine3::IDENTITY, |below, node| rig.nodes[node].at_rest * below),
        }
    }

    /// A mover's mesh as it stands, and whether it is shown. It is not shown if its keys shrink it to a point, or take
    /// it beyond the numbers that can be used.
    pub fn mover(&mut self, mover: usize) -> (PosedMesh, bool) {
        let level = self.level;
        let mover = &self.parts.movers[mover];
        let instance = level.instances[mover.instance];
        let mesh = &level.meshes[instance.mesh];
        let (level_from_node, is_shown) = self.anchored(&mover.node);
        let deformation = mesh.deformer.as_ref().filter(|_| mover.is_deformed()).map(|deformer| {
            let joints = mover.joints.iter().map(|joint| self.anchored(joint).0).collect();
            let weight = |(at_rest, track): &(f64, Option<Track>)| {
                track.as_ref().map_or(*at_rest, |track| track.at(self.clock, self.time_seconds).x)
            };
            Arc::new(Deformation::new(deformer, joints, mover.weights.iter().map(weight).collect()))
        });
        let space = deformation.as_ref().map_or(mesh.space, |own| own.space);
        let level_from_mesh = mover.fixed_place(level).unwrap_or(level_from_node) * space.outer_from_mesh();
        let posed = PosedMesh { instance: mover.instance, level_from_mesh, deformation };
        let bounds = posed.bounds(level);
        (posed, is_shown && bounds.is_usable() && bounds.min != bounds.max)
    }
}
