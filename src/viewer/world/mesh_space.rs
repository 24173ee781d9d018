//! The coordinates in which a mesh stores its vertices.
//!
//! Vertices are `f32`s, which lie half a metre apart at the 5,000 km of a map's coordinates. So a mesh that is far from
//! its file's origin gets an origin of its own, and the offset goes into its instances' transforms, which are `f64`s.
//!
//! Whether a face's front is wound clockwise is also told from those transforms. So when joints mirror a mesh, its
//! vertices are stored mirrored back, and the mirror goes into the transforms too.

use glam::{DAffine3, DMat3, DVec3};

use crate::viewer::math::Bounds;

/// Within this many of its file's units from the origin, an `f32` is exact enough.
const NEAR: f64 = 1000.0;

/// Where a mesh's own coordinates lie in the outer ones: those of its file, or those into which its joints move it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct MeshSpace {
    origin: DVec3,
    /// Whether its X axis is reversed.
    is_mirrored: bool,
}

impl MeshSpace {
    /// The space for a mesh that has these `points`. It has another origin only if that is nearer to all of them.
    /// Of most meshes, only the first point has to be looked at.
    pub fn around(points: impl IntoIterator<Item = DVec3>) -> Self {
        let mut points = points.into_iter().peekable();
        if points.peek().is_none_or(|first| first.length() <= NEAR) {
            return Self::default();
        }
        let bounds = Bounds::around(points);
        let is_far = bounds.is_usable() && bounds.distance_to(DVec3::ZERO) > NEAR.max(bounds.size().length());
        Self { origin: if is_far { bounds.centre().round() } else { DVec3::ZERO }, is_mirrored: false }
    }

    /// The same space for a mesh that is moved by `joints`, each of which comes with the weight that it carries. The
    /// mesh is mirrored if most of that weight is.
    pub fn under(self, joints: impl Iterator<Item = (DMat3, f64)>) -> Self {
        let vote = |(joint, weight): (DMat3, f64)| match joint.determinant() {
            0.0 => 0.0,
            volume => weight.copysign(volume),
        };
        Self { is_mirrored: joints.map(vote).sum::<f64>() < 0.0, ..self }
    }

    pub fn outer_from_mesh(self) -> DAffine3 {
        DAffine3::from_mat3_translation(DMat3::from_diagonal(self.direction(DVec3::ONE)), self.origin)
    }

    pub fn mesh_from_outer(self) -> DAffine3 {
        DAffine3 { translation: self.position(DVec3::ZERO), ..self.outer_from_mesh() }
    }

    /// An outer position in the mesh's own coordinates.
    #[inline]
    pub fn position(self, outer: DVec3) -> DVec3 {
        self.direction(outer - self.origin)
    }

    /// An outer direction in the mesh's own coordinates.
    #[inline]
    pub fn direction(self, outer: DVec3) -> DVec3 {
        if self.is_mirrored { outer.with_x(-outer.x) } else { outer }
    }
}
