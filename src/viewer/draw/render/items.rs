//! Where each part of each instance of the levels stands, and which version of it a camera needs.

use glam::{DAffine3, DMat3, DVec3};

use super::geometry::Culler;
use super::parts::Parts;
use crate::viewer::math::Bounds;
use crate::viewer::world::{Alpha, Instance, Level, PlacedLevel, Scene, Tree};

/// Where things average fewer pixels across than this, so much of a view is outline that each must stray less.
const ROOMY_PIXELS: f64 = 32.0;
/// With this many pixels to a triangle, coarser versions save too little to risk a change.
const AMPLE_PIXELS: f64 = 32.0;
/// About this many items are looked at to tell how crowded a view is.
const POLLED: usize = 2048;

/// One part of one instance, in the scene's own coordinates.
pub struct Item {
    /// Its level's place among the uploaded ones.
    pub level: usize,
    pub mesh: usize,
    pub part: usize,
    pub is_mirrored: bool,
    pub scene_from_mesh: DAffine3,
    /// The most that it stretches any length, or a little more.
    stretch: f64,
    outlines: usize,
    triangles: usize,
    pub bounds: Bounds,
}

impl Item {
    /// How far its surface may stray unseen, in its mesh's units.
    pub fn leeway(&self, culler: &Culler) -> f64 {
        culler.leeway(&self.bounds) / self.stretch
    }

    /// Takes its mesh to where it is as seen from `origin`.
    pub fn relative_to(&self, origin: DVec3) -> DAffine3 {
        DAffine3 { translation: self.scene_from_mesh.translation - origin, ..self.scene_from_mesh }
    }
}

/// The largest row sum of AᵀA bounds its eigenvalues, and is exact where the axes are at right angles.
fn stretch(matrix: DMat3) -> f64 {
    ((matrix.transpose() * matrix).abs() * DVec3::ONE).max_element().sqrt()
}

#[derive(Default)]
pub struct Items {
    solid: Vec<Item>,
    blended: Vec<Item>,
    /// Of the solid ones, as is the tree.
    whole: Option<Bounds>,
    tree: Tree,
}

impl Items {
    /// `index` is the place of `placed`'s level among the uploaded ones.
    pub fn add(&mut self, scene: &Scene, placed: &PlacedLevel, index: usize, parts: &Parts) {
        let scene_from_world =
            DAffine3::from_scale(DVec3::splat(scene.unit_metres.recip())) * DAffine3::from_translation(-scene.origin);
        let level: &Level = &placed.level;
        for &Instance { mesh, level_from_mesh } in &level.instances {
            let scene_from_mesh = scene_from_world * placed.world_from_level * level_from_mesh;
            let is_blended = level.materials[level.meshes[mesh].material].alpha == Alpha::Blend;
            let items = if is_blended { &mut self.blended } else { &mut self.solid };
            items.extend(parts.of(level, mesh).iter().enumerate().map(|(part, own)| Item {
                level: index,
                mesh,
                part,
                is_mirrored: scene_from_mesh.matrix3.determinant() < 0.0,
                scene_from_mesh,
                stretch: stretch(scene_from_mesh.matrix3),
                outlines: own.outlines(),
                triangles: own.triangle_count(),
                bounds: own.bounds.moved(scene_from_mesh),
            }));
        }
        self.whole = self.solid.iter().map(|item| item.bounds).reduce(Bounds::union);
        self.tree = Tree::default();
    }

    pub fn of_kind(&self, is_blended: bool) -> &[Item] {
        if is_blended { &self.blended } else { &self.solid }
    }

    /// The share of their leeway that things may use in a view of `pixels`: none where there is little to save, and
    /// less in a crowd, so that as few pixels change there as in the open.
    pub fn share_of_leeway(&self, culler: &Culler, pixels: f64) -> f64 {
        // A mesh's parts repeat with each instance, and no fixed step would meet them all.
        let step = self.solid.len().div_ceil(POLLED).max(1);
        let polled = self
            .solid
            .chunks(step)
            .enumerate()
            .map(|(index, run)| &run[index.wrapping_mul(0x9E37_79B9) / 64 % run.len()]);
        let seen = polled.filter(|item| culler.sees(&item.bounds));
        let (outlines, triangles) =
            seen.fold((0, 0), |sums, item| (sums.0 + item.outlines * step, sums.1 + item.triangles * step));
        let need = (triangles as f64 * AMPLE_PIXELS / pixels - 1.0) / 2.0;
        ((pixels / outlines as f64).sqrt() / ROOMY_PIXELS).min(need).clamp(0.0, 1.0)
    }

    /// Gives `meet` the solid items in view and the boxes round groups of them, nearest first. It answers whether to look
    /// within a box.
    pub fn nearest_first<'a>(&'a self, culler: &Culler, mut meet: impl FnMut(&Bounds, Option<&'a Item>) -> bool) {
        let Some(whole) = self.whole else { return };
        let items = (self.solid.len(), whole, |index: usize| self.solid[index].bounds);
        self.tree.nearest_first(items, culler.eye, |bounds, index| {
            culler.sees(bounds) && meet(bounds, index.map(|index| &self.solid[index]))
        });
    }
}
