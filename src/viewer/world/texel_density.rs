//! How closely a texture's texels lie on a part of a mesh, which decides how fine a mipmap a view needs of it.
//!
//! On each triangle, a linear map leads from the surface to the texels. Its two singular values are the most and the
//! fewest texels that a step of one unit crosses. A part is judged by a few of its triangles, which are spread evenly
//! over its area, so a sliver with a careless mapping does not make a whole texture load.

use glam::{DMat3, DVec2};

use super::mesh::Mesh;

const SAMPLES: usize = 32;

/// A triangle at each of [`SAMPLES`] even steps through the area of `triangles`, without repeats.
pub(super) fn spread_by_area(mesh: &Mesh, triangles: &[[u32; 3]]) -> Vec<[u32; 3]> {
    let area = |triangle: &[u32; 3]| {
        let [a, b, c] = triangle.map(|corner| mesh.vertices[corner as usize].position());
        (b - a).cross(c - a).length()
    };
    let step = triangles.iter().map(area).sum::<f64>() / SAMPLES as f64;
    let mut passed = 0.0;
    let holds_a_sample = |triangle: &&[u32; 3]| {
        let before = passed;
        passed += area(triangle) / step;
        passed.round() > f64::round(before)
    };
    triangles.iter().filter(holds_a_sample).copied().collect()
}

/// The most and the fewest texels in one unit of length on `triangle`, once `transform` has placed its mesh. The
/// texture is the one in `slot` of the mesh's material, and has `size` texels.
pub fn texels_per_unit(mesh: &Mesh, triangle: [u32; 3], transform: DMat3, (slot, size): (usize, [u32; 2])) -> [f64; 2] {
    let [first, corners @ ..] = triangle.map(|corner| mesh.textured(corner));
    let [edge, other_edge] = corners.map(|own| transform * (own.vertex.position() - first.vertex.position()));
    let texel = |uv: [f32; 2]| DVec2::from(uv.map(f64::from)) * DVec2::from(size.map(f64::from));
    let [change, other_change] = corners.map(|own| texel(own.uvs[slot]) - texel(first.uvs[slot]));
    // The map's two columns: the change in texels for a unit along the first edge, and for one at right angles to it.
    let direction = edge.normalize();
    let along = change / edge.length();
    let across = (other_change - along * other_edge.dot(direction)) / other_edge.cross(direction).length();
    let [sum, difference] = [along - across.perp(), along + across.perp()].map(DVec2::length);
    [(sum + difference) / 2.0, (sum - difference).abs() / 2.0]
}

#[cfg(test)]
mod tests {
    use glam::DVec3;

    use super::*;
    use crate::viewer::testing::near;
    use crate::viewer::world::TexturedVertex;

    #[test]
    fn a_stretched_square_has_its_texels_closest_along_its_short_side() {
        let vertex = |[x, y]: [f32; 2]| {
            TexturedVertex::new(DVec3::new(x.into(), y.into(), 0.0), DVec3::Z, [1.0; 4], [[x, y]; 2])
        };
        let corners = [[1.0, 1.0], [0.0, 0.0], [1.0, 0.0], [1.0, 0.001]];
        let mesh = Mesh::new(corners.into_iter().map(vertex).collect(), vec![[0, 1, 2], [1, 2, 3]], 0);
        assert_eq!(spread_by_area(&mesh, &mesh.triangles.all()), [[0, 1, 2]]);
        let transform = DMat3::from_rotation_x(1.0) * DMat3::from_diagonal(DVec3::new(4.0, 50.0, 1.0));
        let [most, fewest] = texels_per_unit(&mesh, [0, 1, 2], transform, (0, [200, 100]));
        near(most, 200.0 / 4.0, 1e-9);
        near(fewest, 100.0 / 50.0, 1e-9);
    }
}
