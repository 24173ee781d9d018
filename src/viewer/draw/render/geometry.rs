//! The placeholder town's geometry on the GPU, and the view-frustum culling that it shares with levels.

use std::sync::Arc;

use glam::{DMat4, DVec3, DVec4, Vec3};

use super::gpu::Gpu;
use crate::viewer::math::Bounds;
use crate::viewer::world::{Role, Scene};

/// The volume that a camera can see and the detail that it needs, in the scene's own coordinates.
pub struct Culler {
    /// The frustum's four side planes, and then the plane through the eye. Without that last plane, a wide box behind
    /// the eye would pass.
    sides: [DVec4; 5],
    pub eye: DVec3,
    /// A triangle that fills less of the view than this, in steradians, is left out.
    least_solid_angle: f32,
    /// The leeway is the largest error allowed in a simplified surface. These are its value at the eye, and its growth
    /// for each unit of distance.
    leeway: [f64; 2],
    /// A pixel's width at the eye, and its growth for each unit of depth.
    pixel: [f64; 2],
    /// The least depth of anything in view, as a share of its distance.
    least_depth_share: f64,
    /// The way that an orthographic view looks.
    forward: Option<Vec3>,
    /// All that is above this height is cut away. It is infinite if nothing is.
    cut_height: f64,
}

fn sides(clip_from_scene: DMat4) -> [DVec4; 5] {
    let [x, y, w] = [0, 1, 3].map(|row| clip_from_scene.row(row));
    [w + x, w - x, w + y, w - y, w]
}

impl Culler {
    pub fn new(clip_from_scene: DMat4, eye: DVec3, least_solid_angle: f64) -> Self {
        Self {
            sides: sides(clip_from_scene),
            eye,
            least_solid_angle: least_solid_angle as f32,
            leeway: [0.0; 2],
            pixel: [0.0; 2],
            least_depth_share: 0.0,
            forward: None,
            cut_height: f64::INFINITY,
        }
    }

    /// The culler of an orthographic view that looks along `forward`.
    pub fn along(self, forward: DVec3) -> Self {
        Self { forward: Some(forward.as_vec3()), ..self }
    }

    pub fn cut_above(self, height: Option<f64>) -> Self {
        Self { cut_height: height.unwrap_or(f64::INFINITY), ..self }
    }

    pub fn has_cut(&self) -> bool {
        self.cut_height.is_finite()
    }

    /// Whether some of what is within `bounds` is cut away.
    pub fn cuts(&self, bounds: &Bounds) -> bool {
        bounds.max.y > self.cut_height
    }

    /// A copy of this culler for a part of the view.
    pub fn narrowed(&self, clip_from_eye: DMat4) -> Self {
        Self { sides: sides(clip_from_eye * DMat4::from_translation(-self.eye)), ..*self }
    }

    pub fn with_leeway(self, at_eye: f64, per_unit: f64) -> Self {
        Self { leeway: [at_eye, per_unit], ..self }
    }

    pub fn with_pixel(self, at_eye: f64, per_unit: f64, least_depth_share: f64) -> Self {
        Self { pixel: [at_eye, per_unit], least_depth_share, ..self }
    }

    /// The least width that a pixel has on anything that is in view within `bounds`.
    pub fn least_pixel(&self, bounds: &Bounds) -> f64 {
        let ahead = self.sides[4];
        let nearest = DVec3::select(ahead.truncate().cmpgt(DVec3::ZERO), bounds.min, bounds.max);
        let depth = ahead.dot(nearest.extend(1.0)).max(bounds.distance_to(self.eye) * self.least_depth_share);
        self.pixel_at(depth)
    }

    /// The width of a pixel at this distance ahead.
    pub fn pixel_at(&self, depth: f64) -> f64 {
        self.pixel[0] + self.pixel[1] * depth
    }

    pub fn scale_leeway(&mut self, share: f64) {
        self.leeway = self.leeway.map(|own| own * share);
    }

    /// The largest error that a simplified surface within `bounds` may have without being noticed.
    pub fn leeway(&self, bounds: &Bounds) -> f64 {
        self.leeway[0] + self.leeway[1] * bounds.distance_to(self.eye)
    }

    pub fn sees(&self, bounds: &Bounds) -> bool {
        let innermost = |side: &DVec4| DVec3::select(side.truncate().cmpgt(DVec3::ZERO), bounds.max, bounds.min);
        self.sides.iter().all(|side| side.dot(innermost(side).extend(1.0)) >= 0.0) && bounds.min.y <= self.cut_height
    }
}

/// A triangle, as culling needs it.
struct Facet {
    corner: Vec3,
    /// The triangle's normal, scaled so that its length is the triangle's area.
    area: Vec3,
    /// The distance from `corner` to the farther of the other two corners.
    reach: f32,
}

impl Facet {
    /// Whether it faces `eye`, and may fill more than `least_solid_angle` from there.
    fn shows(&self, eye: Vec3, least_solid_angle: f32) -> bool {
        let to_eye = eye - self.corner;
        let nearest = (to_eye.length() - self.reach).max(0.0);
        self.area.dot(to_eye) > least_solid_angle * nearest * nearest * nearest
    }
}

pub struct Geometry {
    pub scene: Arc<Scene>,
    vertices: wgpu::Buffer,
    facets: Vec<Facet>,
}

impl Geometry {
    pub fn new(gpu: &Gpu, scene: &Arc<Scene>) -> Self {
        let facet = |triangle: &[u32; 3]| {
            let [a, b, c] = triangle.map(|index| Vec3::from(scene.vertices[index as usize].position));
            Facet { corner: a, area: (b - a).cross(c - a) / 2.0, reach: a.distance(b).max(a.distance(c)) }
        };
        Self {
            scene: Arc::clone(scene),
            vertices: gpu.buffer(bytemuck::cast_slice(&scene.vertices), wgpu::BufferUsages::VERTEX),
            facets: scene.indices.as_chunks().0.iter().map(facet).collect(),
        }
    }

    /// The triangles of `roles` that can show, nearest chunk first, so that few hidden pixels are shaded.
    ///
    /// A software adapter transforms vertices on one core, which costs far more than choosing here.
    pub fn choose(&self, culler: &Culler, roles: &[Role]) -> Vec<[u32; 3]> {
        let seen = self.scene.chunks.iter().filter(|chunk| roles.contains(&chunk.role) && culler.sees(&chunk.bounds));
        let mut chunks: Vec<_> = seen.map(|chunk| (chunk, chunk.bounds.centre().distance(culler.eye))).collect();
        chunks.sort_by(|a, b| (a.0.role == Role::Ground).cmp(&(b.0.role == Role::Ground)).then(a.1.total_cmp(&b.1)));
        let eye = culler.eye.as_vec3();
        let triangles = self.scene.indices.as_chunks().0;
        let candidates =
            chunks.iter().flat_map(|(chunk, _)| chunk.indices.start as usize / 3..chunk.indices.end as usize / 3);
        candidates
            .filter(|&index| match culler.forward {
                None => self.facets[index].shows(eye, culler.least_solid_angle),
                Some(forward) => self.facets[index].area.dot(forward) < 0.0,
            })
            .map(|index| triangles[index])
            .collect()
    }

    /// Draws the triangles that [`choose`](Self::choose) picks, and returns their number.
    pub fn draw(&self, gpu: &Gpu, pass: &mut wgpu::RenderPass<'_>, culler: &Culler, roles: &[Role]) -> usize {
        let triangles = self.choose(culler, roles);
        if triangles.is_empty() {
            return 0;
        }
        let indices = gpu.buffer(bytemuck::cast_slice(&triangles), wgpu::BufferUsages::INDEX);
        pass.set_vertex_buffer(0, self.vertices.slice(..));
        pass.set_index_buffer(indices.slice(..), wgpu::IndexFormat::Uint32);
        pass.draw_indexed(0..3 * triangles.len() as u32, 0, 0..1);
        triangles.len()
    }
}
