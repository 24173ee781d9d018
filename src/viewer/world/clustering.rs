//! Vertex clustering: a quick way to remove about half of a surface's triangles, in a single pass.
//!
//! `meshopt` collapses a few edges, ranks all of them again, and repeats that many times. This ranks them once:
//!
//! 1. Each vertex gets an error for merging it into each of its neighbours. Vertices on an open edge or a seam stay.
//! 2. A limit on the error is chosen, within which a fixed share of the vertices have a merge.
//! 3. Each of those vertices in turn is merged into a neighbour, which then has to stay. A neighbour that already has
//!    to stay is preferred, since that leaves more vertices free. A triangle vanishes if two of its corners end up
//!    together. Vertices move only along edges, so the two sides of a thin wall are never joined.
//! 4. A merge is undone if it turns a triangle over.
//!
//! A merge's error is the quadric error that `meshopt` also uses. It is the distance from the new position to the
//! planes of the vertex's triangles, as a root mean square that is weighted by their areas. Paint adds to it by as much
//! as the neighbour's paint differs from what those triangles would have there, if they reached that far.

use glam::{Mat3A, Vec3A};

use super::surfaces::on_open_edges;

/// The share of the free vertices that may be merged. More would remove more triangles, with a larger error.
const MERGED_SHARE: f32 = 0.7;
/// Two neighbours may be merged in opposite directions, which moves the surface further than either merge does alone.
/// The error is multiplied by this for that reason.
const COMPOUNDING: f32 = 1.5;
/// If more than this share of the vertices lies on open edges and seams, clustering is not tried. It would spoil the
/// rest of the surface to make up for those, whereas `meshopt` can simplify along a seam.
const MOST_FIXED_SHARE: f32 = 0.25;

/// A surface, scaled to a size of about 1.
pub struct Surface<'a> {
    pub positions: &'a [Vec3A],
    /// For each channel of paint, such as red, its value at each vertex. It is scaled so that it counts as a distance.
    pub paint: &'a [Vec<f32>],
    pub triangles: &'a [[u32; 3]],
}

/// For each vertex, the triangles around it. Each is given as its other two corners, in their winding order.
struct Fans {
    starts: Vec<u32>,
    far_edges: Vec<[u32; 2]>,
}

impl Fans {
    fn new(surface: &Surface<'_>) -> Self {
        let mut starts = vec![0; surface.positions.len() + 1];
        for &corner in surface.triangles.as_flattened() {
            starts[corner as usize] += 1;
        }
        // Each entry becomes the end of its fan, and moves back to the start as the fan is filled.
        let mut end = 0;
        for start in &mut starts {
            end += *start;
            *start = end;
        }
        let mut far_edges = vec![[0; 2]; end as usize];
        for &[a, b, c] in surface.triangles {
            for (vertex, edge) in [(a, [b, c]), (b, [c, a]), (c, [a, b])] {
                starts[vertex as usize] -= 1;
                far_edges[starts[vertex as usize] as usize] = edge;
            }
        }
        Self { starts, far_edges }
    }

    /// Where the fan of `vertex` lies in `far_edges`.
    fn of(&self, vertex: u32) -> std::ops::Range<usize> {
        self.starts[vertex as usize] as usize..self.starts[vertex as usize + 1] as usize
    }
}

/// Sums over the triangles of a vertex, each weighted by its area.
#[derive(Clone, Copy)]
struct Quadric {
    /// For a step `d` from the vertex, `d · (squares * d)` is the sum of the squares of its rises over the triangles'
    /// planes, and of the rises in their paint.
    squares: Mat3A,
    normal: Vec3A,
    area: f32,
}

/// `vector` times its own transpose, times `weight`.
fn squared(vector: Vec3A, weight: f32) -> Mat3A {
    let weighted = vector * weight;
    Mat3A::from_cols(vector * weighted.x, vector * weighted.y, vector * weighted.z)
}

impl Surface<'_> {
    /// The triangle's normal, with twice its area as its length.
    fn normal(&self, [a, b, c]: [u32; 3]) -> Vec3A {
        let position = |corner: u32| self.positions[corner as usize];
        (position(b) - position(a)).cross(position(c) - position(a))
    }

    /// Each vertex's quadric, and for each channel of paint the weighted sum of its gradients at each vertex.
    fn quadrics(&self) -> (Vec<Quadric>, Vec<Vec<Vec3A>>) {
        let mut quadrics = vec![Quadric { squares: Mat3A::ZERO, normal: Vec3A::ZERO, area: 0.0 }; self.positions.len()];
        let mut gradients = vec![vec![Vec3A::ZERO; self.positions.len()]; self.paint.len()];
        for &triangle in self.triangles {
            let normal = self.normal(triangle);
            let area = normal.length();
            if area == 0.0 {
                continue;
            }
            let corners @ [a, b, c] = [triangle[0] as usize, triangle[1] as usize, triangle[2] as usize];
            let mut squares = squared(normal, area.recip());
            for (values, sums) in self.paint.iter().zip(&mut gradients) {
                let along = (self.positions[c] - self.positions[a]) * (values[b] - values[a])
                    - (self.positions[b] - self.positions[a]) * (values[c] - values[a]);
                let gradient_times_area = along.cross(normal) / area;
                squares += squared(gradient_times_area, area.recip());
                for corner in corners {
                    sums[corner] += gradient_times_area;
                }
            }
            for corner in corners {
                let own = &mut quadrics[corner];
                *own = Quadric { squares: own.squares + squares, normal: own.normal + normal, area: own.area + area };
            }
        }
        (quadrics, gradients)
    }

    /// For each of the fans' far edges, the squared error of merging the fan's vertex into that edge's start. It is
    /// infinite for a vertex that must stay.
    fn squared_errors(&self, fans: &Fans, is_fixed: &[bool]) -> Vec<f32> {
        let (quadrics, gradients) = self.quadrics();
        let mut errors = vec![f32::INFINITY; fans.far_edges.len()];
        for (vertex, own) in quadrics.iter().enumerate() {
            // At a spike, or at the rim of a sheet, the normals cancel out and the planes say little about the outline.
            if is_fixed[vertex] || own.normal.length() <= own.area / 2.0 {
                continue;
            }
            for edge in fans.of(vertex as u32) {
                let target = fans.far_edges[edge][0] as usize;
                let step = self.positions[target] - self.positions[vertex];
                let mut sum = step.dot(own.squares * step);
                for (values, sums) in self.paint.iter().zip(&gradients) {
                    let rise = values[target] - values[vertex];
                    sum += rise * (rise * own.area - 2.0 * sums[vertex].dot(step));
                }
                errors[edge] = (sum / own.area).abs();
            }
        }
        errors
    }

    /// Returns the triangles that are left and their error, unless too many vertices must stay.
    pub fn clustered(&self) -> Option<(Vec<[u32; 3]>, f32)> {
        let mut stays = on_open_edges(self.positions.len(), self.triangles);
        if stays.iter().filter(|&&own| own).count() as f32 > MOST_FIXED_SHARE * stays.len() as f32 {
            return None;
        }
        let fans = Fans::new(self);
        let errors = self.squared_errors(&fans, &stays);
        let vertices = 0..self.positions.len() as u32;
        // The errors are not negative, so their bits are in the same order as they are, and NaN comes last.
        let least = |vertex: u32| errors[fans.of(vertex)].iter().map(|error| error.to_bits()).min();
        let mut leasts: Vec<_> =
            vertices.clone().filter_map(least).filter(|&own| own < f32::INFINITY.to_bits()).collect();
        let rank = (leasts.len().checked_sub(1)? as f32 * MERGED_SHARE) as usize;
        let limit = f32::from_bits(*leasts.select_nth_unstable(rank).1);

        let mut targets: Vec<_> = vertices.clone().collect();
        for vertex in vertices {
            if stays[vertex as usize] {
                continue;
            }
            let merges = fans.of(vertex).map(|edge| (errors[edge], fans.far_edges[edge][0]));
            let allowed = merges.filter(|&(error, target)| error <= limit && targets[target as usize] == target);
            if let Some((_, target)) = allowed.min_by_key(|&(error, target)| (!stays[target as usize], error.to_bits()))
            {
                targets[vertex as usize] = target;
                stays[target as usize] = true;
            }
        }
        Some((self.merged_without_folds(&fans, targets), limit.sqrt() * COMPOUNDING))
    }

    /// The triangles that are left when each vertex is merged into its target, except where one would turn over.
    fn merged_without_folds(&self, fans: &Fans, mut targets: Vec<u32>) -> Vec<[u32; 3]> {
        let merged = |[a, b, c]: [u32; 3], targets: &[u32]| {
            let [a, b, c] = [targets[a as usize], targets[b as usize], targets[c as usize]];
            (a != b && b != c && c != a).then_some([a, b, c])
        };
        let is_turned = |triangle: [u32; 3], targets: &[u32]| {
            merged(triangle, targets).is_some_and(|own| self.normal(own).dot(self.normal(triangle)) < 0.0)
        };
        let mut doubtful: Vec<_> = self.triangles.iter().copied().filter(|&own| is_turned(own, &targets)).collect();
        while let Some(triangle) = doubtful.pop() {
            if !is_turned(triangle, &targets) {
                continue;
            }
            for vertex in triangle {
                if std::mem::replace(&mut targets[vertex as usize], vertex) != vertex {
                    doubtful.extend(fans.far_edges[fans.of(vertex)].iter().map(|&[b, c]| [vertex, b, c]));
                }
            }
        }
        self.triangles.iter().filter_map(|&triangle| merged(triangle, &targets)).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::viewer::math::hash_to_unit;

    const SIDE: u32 = 40;

    /// A square of side 1 that faces +Z. Its inner vertices are shifted by up to `jitter` of their spacing.
    fn sheet(jitter: f32, height: impl Fn(f32, f32) -> f32) -> (Vec<Vec3A>, Vec<[u32; 3]>) {
        let position = |index: u32| {
            let cell = [index % (SIDE + 1), index / (SIDE + 1)];
            let jitter = if cell.iter().any(|own| own % SIDE == 0) { 0.0 } else { jitter };
            let shift = |axis: usize| (hash_to_unit([index as i32, axis as i32, 0]) as f32 * 2.0 - 1.0) * jitter;
            let [x, y] = [0, 1].map(|axis| (cell[axis] as f32 + shift(axis)) / SIDE as f32);
            Vec3A::new(x, y, height(x, y))
        };
        let corners = (0..SIDE * (SIDE + 1)).filter(|corner| corner % (SIDE + 1) < SIDE);
        let triangles = corners.flat_map(|at| [[at, at + 1, at + SIDE + 1], [at + 1, at + SIDE + 2, at + SIDE + 1]]);
        ((0..(SIDE + 1).pow(2)).map(position).collect(), triangles.collect())
    }

    #[test]
    fn an_uneven_flat_sheet_loses_over_half_of_its_triangles_and_has_no_fold_or_hole() {
        let (positions, triangles) = sheet(0.24, |_, _| 0.0);
        let surface = Surface { positions: &positions, paint: &[], triangles: &triangles };
        let (fewer, error) = surface.clustered().unwrap();
        assert!(error == 0.0, "{}", fewer.len());
        assert!(fewer.len() * 2 < triangles.len(), "{}", fewer.len());
        let areas = fewer.iter().map(|&triangle| surface.normal(triangle).z / 2.0);
        assert!(areas.clone().all(|area| area >= 0.0));
        assert!((areas.sum::<f32>() - 1.0).abs() < 1e-4);
    }

    #[test]
    fn the_error_on_a_bowl_is_about_how_far_a_chord_of_two_edges_sags_and_a_trough_has_none() {
        let error = |height: fn(f32, f32) -> f32| {
            let (positions, triangles) = sheet(0.0, height);
            Surface { positions: &positions, paint: &[], triangles: &triangles }.clustered().unwrap().1
        };
        let sag = 0.1 / (SIDE * SIDE) as f32;
        let [bowl, trough] = [error(|x, y| 0.1 * (x * x + y * y)), error(|x, _| 0.1 * x * x)];
        assert!((sag..3.0 * sag).contains(&bowl), "{bowl} and {trough} for {sag}");
        assert!(trough < sag / 100.0, "{bowl} and {trough} for {sag}");
    }

    #[test]
    fn a_painted_line_keeps_its_width_and_an_even_gradient_is_no_error() {
        let (positions, triangles) = sheet(0.0, |_, _| 0.0);
        let clustered = |paint: fn(&Vec3A) -> f32| {
            let paint = [positions.iter().map(paint).collect()];
            Surface { positions: &positions, paint: &paint, triangles: &triangles }.clustered().unwrap()
        };
        assert!(clustered(|position| position.x).1 < 1e-4);

        let (fewer, _) = clustered(|position| f32::from(position.x == 0.5));
        let across = fewer.iter().map(|triangle| triangle.map(|corner| positions[corner as usize].x - 0.5));
        let painted: Vec<_> = across.filter(|offsets| offsets.contains(&0.0)).flatten().collect();
        assert!(fewer.len() * 3 < triangles.len() * 2);
        assert!(!painted.is_empty());
        assert!(painted.iter().all(|offset| offset.abs() < 1.01 / SIDE as f32));
    }

    #[test]
    fn a_sheet_with_two_sides_and_one_with_many_seams_are_left_alone() {
        let (positions, triangles) = sheet(0.0, |_, _| 0.0);
        let both: Vec<_> = triangles.iter().flat_map(|&[a, b, c]| [[a, b, c], [c, b, a]]).collect();
        let holed: Vec<_> = (0..).zip(triangles).filter(|(index, _)| index % 10 > 0).map(|(_, own)| own).collect();
        for triangles in [both, holed] {
            assert_eq!(Surface { positions: &positions, paint: &[], triangles: &triangles }.clustered(), None);
        }
    }
}
