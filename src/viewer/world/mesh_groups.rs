//! Finds how many meshes and triangles lie within a view's frustum.
//!
//! An engine draws each mesh whose box is not wholly outside one of the frustum's planes. The boxes are kept in groups,
//! which are halved again and again, and each group knows its own sums. So a group that is wholly in view, or wholly
//! out of it, takes one test.

use std::ops::Add;

use glam::{DAffine3, DVec3};

use crate::camera::{Lens, Pose};
use crate::viewer::math::Bounds;

/// What a view costs to draw.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct DrawLoad {
    pub triangles: usize,
    pub meshes: usize,
}

impl Add for DrawLoad {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { triangles: self.triangles + other.triangles, meshes: self.meshes + other.meshes }
    }
}

/// The four sides of a view, and the plane of its eye. It has no far plane.
pub struct Frustum {
    eye: DVec3,
    /// Each points inward.
    normals: [DVec3; 5],
}

impl Frustum {
    pub fn new(pose: Pose, lens: Lens, level_from_world: DAffine3) -> Self {
        let [across, down] = lens.half_extent().to_array().map(|slope| pose.forward * slope);
        let normals = [across + pose.right(), across - pose.right(), down + pose.up, down - pose.up, pose.forward];
        Self {
            eye: level_from_world.transform_point3(pose.position),
            // A level is scaled alike along all axes, so a normal turns as any direction does.
            normals: normals.map(|normal| level_from_world.transform_vector3(normal)),
        }
    }

    /// How far within the planes a box is. With a `sign` of 1 its innermost corner counts, and with −1 its outermost.
    fn depth_of(&self, bounds: &Bounds, sign: f64) -> f64 {
        let (centre, reach) = (bounds.centre() - self.eye, bounds.size() / 2.0 * sign);
        self.normals.iter().map(|normal| normal.dot(centre) + normal.abs().dot(reach)).fold(f64::MAX, f64::min)
    }
}

/// One mesh, or two smaller groups, in the level's space.
#[derive(Clone, Debug)]
pub struct MeshGroup {
    bounds: Bounds,
    load: DrawLoad,
    halves: Option<Box<[Self; 2]>>,
}

impl MeshGroup {
    pub fn one(bounds: Bounds, triangles: usize) -> Self {
        Self { bounds, load: DrawLoad { triangles, meshes: 1 }, halves: None }
    }

    pub fn of(mut meshes: Vec<Self>) -> Option<Self> {
        if meshes.len() <= 1 {
            return meshes.pop();
        }
        let axis = Bounds::around(meshes.iter().map(|mesh| mesh.bounds.centre())).size().max_position();
        let middle = meshes.len() / 2;
        meshes.select_nth_unstable_by(middle, |a, b| a.bounds.centre()[axis].total_cmp(&b.bounds.centre()[axis]));
        let [second, first] = [Self::of(meshes.split_off(middle))?, Self::of(meshes)?];
        let (bounds, load) = (first.bounds.union(second.bounds), first.load + second.load);
        Some(Self { bounds, load, halves: Some(Box::new([first, second])) })
    }

    pub fn load_in(&self, frustum: &Frustum) -> DrawLoad {
        match self.halves.as_deref() {
            _ if frustum.depth_of(&self.bounds, 1.0) < 0.0 => DrawLoad::default(),
            Some([first, second]) if frustum.depth_of(&self.bounds, -1.0) < 0.0 => {
                first.load_in(frustum) + second.load_in(frustum)
            }
            Some(_) | None => self.load,
        }
    }
}
