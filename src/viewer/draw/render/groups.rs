//! Groups of items that lie near each other and can be drawn in one call, such as the trees of one corner of a wood.
//!
//! A GPU draws a hundred thousand instances with ease, but the processor cannot look at each of them for every view.
//! So a view walks a tree of groups, and takes a distant group whole if all of its members need about the same version.

use glam::{DAffine3, DVec3};

use super::geometry::Culler;
use super::item::Item;
use crate::viewer::math::Bounds;
use crate::viewer::world::{Derived, Tree, morton_coder};

const MOST_MEMBERS: usize = 128;

/// An instance's three axes and its origin, as the shader takes them.
pub type Transform = [f32; 12];

pub fn transform_of(affine: DAffine3) -> Transform {
    affine.to_cols_array().map(|part| part as f32)
}

pub struct Group {
    pub bounds: Bounds,
    /// The indices of its items, of which it has at least one.
    pub members: Vec<u32>,
    /// Their transforms, measured from the centre of `bounds`.
    transforms: Vec<Transform>,
    /// The least and the most that any of them is stretched.
    stretch: [f64; 2],
    /// For each of their two textures, the texels of no member lie further apart than this says.
    pub least_texels_per_unit: [Derived<f32>; 2],
}

impl Group {
    fn new(items: &[Item], members: Vec<u32>) -> Self {
        let own = || members.iter().map(|&index| &items[index as usize]);
        let bounds = own().map(|item| item.bounds).reduce(Bounds::union).unwrap_or(Bounds::around([]));
        let stretch =
            own().fold([f64::MAX, 0.0], |[least, most], item| [item.stretch.min(least), item.stretch.max(most)]);
        let transforms = own().map(|item| transform_of(item.relative_to(bounds.centre()))).collect();
        Self { bounds, members, transforms, stretch, least_texels_per_unit: Default::default() }
    }

    pub fn most_stretch(&self) -> f64 {
        self.stretch[1]
    }

    /// The least and the most [leeway](Item::leeway) that a member can have, unless they are better taken one by one.
    /// That is so near the eye, where they would lose precision.
    pub fn leeways(&self, culler: &Culler) -> Option<[f64; 2]> {
        let is_afar = self.members.len() > 1 && self.bounds.distance_to(culler.eye) > self.bounds.size().length() / 8.0;
        is_afar.then(|| {
            let far = DVec3::select(self.bounds.centre().cmpgt(culler.eye), self.bounds.max, self.bounds.min);
            [
                culler.leeway(&self.bounds) / self.stretch[1],
                culler.leeway(&Bounds { min: far, max: far }) / self.stretch[0],
            ]
        })
    }

    /// The members' transforms, measured from `origin`.
    pub fn transforms(&self, origin: DVec3) -> impl Iterator<Item = Transform> {
        let shift = (self.bounds.centre() - origin).as_vec3();
        self.transforms.iter().map(move |&(mut transform)| {
            (0..3).for_each(|axis| transform[9 + axis] += shift[axis]);
            transform
        })
    }
}

pub struct Groups {
    all: Vec<Group>,
    whole: Bounds,
    tree: Tree,
}

impl Groups {
    /// All of `items` lie within `whole`.
    pub fn new(items: &[Item], whole: Bounds) -> Self {
        let code_of = morton_coder(whole, 16);
        let keyed = |(index, item): (u32, &Item)| (item.kind(), code_of(item.bounds.centre()), index);
        let mut order: Vec<_> = (0..).zip(items).map(keyed).collect();
        order.sort_unstable();
        let runs = order.chunk_by(|a, b| a.0 == b.0).flat_map(|of_kind| of_kind.chunks(MOST_MEMBERS));
        let all = runs.map(|run| Group::new(items, run.iter().map(|own| own.2).collect())).collect();
        Self { all, whole, tree: Tree::default() }
    }

    /// Calls `meet` with each group that is in view, nearest first.
    pub fn in_view<'a>(&'a self, culler: &Culler, mut meet: impl FnMut(&'a Group)) {
        let groups = (self.all.len(), self.whole, |index: usize| self.all[index].bounds);
        self.tree.nearest_first(groups, culler.eye, |bounds, index| {
            let is_seen = culler.sees(bounds);
            if is_seen && let Some(index) = index {
                meet(&self.all[index]);
            }
            is_seen
        });
    }
}
